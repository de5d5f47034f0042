package transport

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/internal/panics"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

// mounted is a Registry on a server.
type mounted struct {
	tools    *tool.Registry
	byName   map[string]*tool.Tool
	identify func(context.Context, mcp.Request) (string, error)
}

func mount(server *mcp.Server, tools *tool.Registry, opts *MountOptions) {
	m := &mounted{tools: tools, byName: make(map[string]*tool.Tool), identify: cmp.Or(opts, &MountOptions{}).Identify}
	for _, t := range tools.All() {
		m.byName[t.Name()] = t
	}
	server.AddReceivingMiddleware(m.filter)
	for _, t := range tools.All() {
		server.AddTool(describe(t), m.call)
	}
}

func describe(t *tool.Tool) *mcp.Tool {
	d := &mcp.Tool{Name: t.Name(), Title: t.Title(), Description: t.Description(), InputSchema: t.InputSchema()}
	if schema := t.OutputSchema(); schema != nil {
		d.OutputSchema = schema
	}
	hints := mcp.ToolAnnotations{ReadOnlyHint: t.Is(tool.ReadOnly), IdempotentHint: t.Is(tool.Idempotent)}
	// Clients take these two to be true when they are left out.
	if t.Declares(tool.Destructive) {
		hints.DestructiveHint = new(t.Is(tool.Destructive))
	}
	if t.Declares(tool.OpenWorld) {
		hints.OpenWorldHint = new(t.Is(tool.OpenWorld))
	}
	if hints != (mcp.ToolAnnotations{}) {
		d.Annotations = &hints
	}
	return d
}

// filter removes from each page of a list the tools that are off.
func (m *mounted) filter(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		res, err := next(ctx, method, req)
		page, ok := res.(*mcp.ListToolsResult)
		if err != nil || !ok || page == nil || ctx.Value(unfilteredKey{}) != nil {
			return res, err
		}
		ctx, done, refusal := m.enter(ctx, req)
		if refusal != nil {
			return nil, wireError(ctx, refusal)
		}
		defer done()

		on := make(map[*tool.Tool]bool)
		for _, t := range m.tools.List(ctx) {
			on[t] = true
		}
		// The app's middleware may have cached the page.
		filtered := *page
		filtered.CacheScope = "private"
		filtered.Tools = slices.DeleteFunc(slices.Clone(page.Tools), func(t *mcp.Tool) bool {
			ours := m.byName[t.Name]
			return ours != nil && !on[ours]
		})
		return &filtered, nil
	}
}

func (m *mounted) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	res, err := m.run(ctx, req)
	if e, ok := errors.AsType[*tool.Error](err); ok {
		return nil, wireError(ctx, e)
	}
	if err != nil {
		// In go-sdk's words, so that a tool that is off looks like one that does not exist.
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", req.Params.Name)}
	}
	out := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: res.Text}}, IsError: res.IsError}
	if res.Structured {
		out.StructuredContent = json.RawMessage(res.Text)
	}
	return out, nil
}

func (m *mounted) run(ctx context.Context, req *mcp.CallToolRequest) (*tool.Result, error) {
	if ex := exchangeFrom(ctx); ex != nil && ex.failed != nil {
		return nil, ex.failed
	}
	if jsonenc.DeeperThan(req.Params.Arguments, jsonenc.MaxDepth) { // The app may serve its server without our guards.
		return nil, gate.ErrTooDeep
	}
	ctx, done, refusal := m.enter(ctx, req)
	if refusal != nil {
		return nil, refusal
	}
	defer done()
	return m.tools.Call(ctx, req.Params.Name, req.Params.Arguments)
}

// enter returns the context in which the Registry serves req. Unless it
// refuses, done must be called afterwards.
func (m *mounted) enter(ctx context.Context, req mcp.Request) (_ context.Context, done func(), refusal *tool.Error) {
	caller := callerOf(ctx, req)
	if m.identify != nil {
		if caller.ID, refusal = m.ask(ctx, req); refusal != nil {
			return ctx, nil, refusal
		}
	}
	caller.Anonymous = caller.Anonymous && caller.ID == tool.CallerFrom(ctx).ID
	ctx = tool.WithCaller(ctx, caller)
	ex := exchangeFrom(ctx)
	if ex == nil {
		return ctx, func() {}, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(ex.ctx, cancel)
	// A tool that calls a server of its own with this context starts afresh there.
	return context.WithValue(ctx, exchangeKey{}, nil), func() { stop(); cancel() }, nil
}

// ask runs the app's Identify. Unlike net/http, go-sdk lets a panic end the process.
func (m *mounted) ask(ctx context.Context, req mcp.Request) (id string, refusal *tool.Error) {
	defer func() {
		if v := recover(); v != nil {
			slog.ErrorContext(ctx, "MountOptions.Identify panicked", "panic", v, "stack", string(debug.Stack()))
			refusal = &tool.Error{Code: jsonrpc.CodeInternalError, Status: http.StatusInternalServerError, Message: "internal error"}
		}
	}()
	id, err := m.identify(ctx, req)
	if err != nil {
		return "", gate.Unidentified(err)
	}
	return id, nil
}

func callerOf(ctx context.Context, req mcp.Request) tool.Caller {
	var caller tool.Caller
	// In an HTTP session, the context is that of whoever opened it.
	if req.GetSession().ID() == "" {
		caller = tool.CallerFrom(ctx)
	}
	if extra := req.GetExtra(); extra != nil && exchangeFrom(ctx) == nil {
		caller.Header = extra.Header
		if extra.TokenInfo != nil {
			caller.ID = cmp.Or(extra.TokenInfo.UserID, caller.ID)
		}
	}
	if r, ok := req.(interface{ ClientInfo() *mcp.Implementation }); ok {
		if info := r.ClientInfo(); info != nil {
			caller.Client = info.Name
		}
	}
	if call, ok := req.(*mcp.CallToolRequest); ok {
		caller.Meta = call.Params.Meta
	}
	return caller
}

// wireError turns an error of the Registry into a JSON-RPC error, and notes its
// HTTP status for the handler.
func wireError(ctx context.Context, e *tool.Error) error {
	wire := &jsonrpc.Error{Code: int64(cmp.Or(e.Code, codeRefused)), Message: e.Message}
	if e.Data != nil {
		var err error
		if wire.Data, err = encodeData(e.Data); err != nil {
			slog.ErrorContext(ctx, "encoding the Data of a tool.Error failed", "error", err)
			return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the error's data could not be encoded"}
		}
	}
	if ex := exchangeFrom(ctx); ex != nil {
		ex.protocolError.Store(e)
	}
	return wire
}

// encodeData runs the app's MarshalJSON methods, whose panic go-sdk would not recover from.
func encodeData(data any) (_ json.RawMessage, err error) {
	defer panics.Catch(&err)
	return json.Marshal(data)
}
