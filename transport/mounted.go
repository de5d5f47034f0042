package transport

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"runtime/debug"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/internal/panics"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

// mounted is a Registry on a server.
type mounted struct {
	tools     *tool.Registry
	byName    map[string]*tool.Tool
	resources map[string]tool.Resource // by URI
	identify  func(context.Context, mcp.Request) (string, error)
}

func mount(server *mcp.Server, tools *tool.Registry, opts *MountOptions) {
	m := &mounted{tools: tools, byName: make(map[string]*tool.Tool), resources: resourcesOf(tools.All()), identify: cmp.Or(opts, &MountOptions{}).Identify}
	for _, t := range tools.All() {
		m.byName[t.Name()] = t
	}
	server.AddReceivingMiddleware(m.amend)
	for _, t := range tools.All() {
		server.AddTool(describe(t), m.call)
	}
	for _, r := range m.resources {
		server.AddResource(&mcp.Resource{URI: r.URI, Name: r.Name, Title: r.Title, Description: r.Description, MIMEType: r.MIMEType}, m.read)
	}
}

func resourcesOf(tools []*tool.Tool) map[string]tool.Resource {
	resources := make(map[string]tool.Resource)
	for _, t := range tools {
		for _, r := range t.Resources() {
			resources[r.URI] = r
		}
	}
	return resources
}

// amend removes from each page of a list what is switched off, and declares the
// views. It changes copies, as the app's middleware may have cached a result.
func (m *mounted) amend(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		// go-sdk would send an unknown URI back, at up to six times its size.
		if read, ok := req.GetParams().(*mcp.ReadResourceParams); ok && read != nil && len(read.URI) > gate.Small && exchangeFrom(ctx) != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the URI is longer than the limit of 64 KiB"}
		}
		res, err := next(ctx, method, req)
		if err != nil || method == methodCall || ctx.Value(unfilteredKey{}) != nil {
			return res, err
		}
		switch res := res.(type) {
		case *mcp.ListToolsResult:
			if res != nil {
				return m.filterTools(ctx, req, *res)
			}
		case *mcp.ListResourcesResult:
			if res != nil && len(m.resources) > 0 {
				return m.filterResources(ctx, req, *res)
			}
		case *mcp.InitializeResult:
			if res != nil {
				amended := *res
				amended.Capabilities = m.declare(res.Capabilities)
				return &amended, nil
			}
		case *mcp.DiscoverResult:
			if res != nil {
				amended := *res
				amended.Capabilities = m.declare(res.Capabilities)
				return &amended, nil
			}
		}
		return res, nil
	}
}

func (m *mounted) declare(capabilities *mcp.ServerCapabilities) *mcp.ServerCapabilities {
	for _, r := range m.resources {
		if r.MIMEType == tool.ViewType && capabilities != nil && capabilities.Extensions[appsExtension] == nil {
			with := *capabilities
			with.Extensions = maps.Clone(with.Extensions)
			with.AddExtension(appsExtension, map[string]any{"mimeTypes": []string{tool.ViewType}})
			return &with
		}
	}
	return capabilities
}

func (m *mounted) filterTools(ctx context.Context, req mcp.Request, page mcp.ListToolsResult) (mcp.Result, error) {
	listed, err := m.list(ctx, req)
	if err != nil {
		return nil, err
	}
	on := make(map[*tool.Tool]bool, len(listed))
	for _, t := range listed {
		on[t] = true
	}
	page.CacheScope = "private"
	page.Tools = slices.DeleteFunc(slices.Clone(page.Tools), func(t *mcp.Tool) bool {
		ours := m.byName[t.Name]
		return ours != nil && !on[ours]
	})
	return &page, nil
}

func (m *mounted) filterResources(ctx context.Context, req mcp.Request, page mcp.ListResourcesResult) (mcp.Result, error) {
	listed, err := m.list(ctx, req)
	if err != nil {
		return nil, err
	}
	on := resourcesOf(listed)
	page.CacheScope = "private"
	page.Resources = slices.DeleteFunc(slices.Clone(page.Resources), func(r *mcp.Resource) bool {
		_, ours := m.resources[r.URI]
		_, isOn := on[r.URI]
		return ours && !isOn
	})
	return &page, nil
}

func (m *mounted) list(ctx context.Context, req mcp.Request) ([]*tool.Tool, error) {
	inner, done, refusal := m.enter(ctx, req)
	if refusal != nil {
		return nil, m.wireError(ctx, refusal)
	}
	defer done()
	return m.tools.List(inner), nil
}

func (m *mounted) read(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	inner, done, refusal := m.enter(ctx, req)
	if refusal != nil {
		return nil, m.wireError(ctx, refusal)
	}
	defer done()
	text, meta, err := m.tools.Read(inner, req.Params.URI)
	if e, ok := errors.AsType[*tool.Error](err); ok {
		return nil, m.wireError(ctx, e)
	} else if err != nil {
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	}
	res := &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: text, Meta: meta}}}
	res.CacheScope = "private"
	return res, nil
}

func (m *mounted) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	res, err := m.run(ctx, req)
	if e, ok := errors.AsType[*tool.Error](err); ok {
		return nil, m.wireError(ctx, e)
	}
	if err != nil {
		// In go-sdk's words, so that a tool that is off looks like one that does not exist.
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", req.Params.Name)}
	}
	if ex := exchangeFrom(ctx); ex != nil && ex.wantsSignIn(res, ex.caller) {
		message := cmp.Or(res.Err.Message, tool.ErrSignIn.Error())
		return nil, m.wireError(ctx, &tool.Error{Status: http.StatusUnauthorized, Message: message, Scopes: res.Err.Scopes})
	}
	return resultOf(res), nil
}

func (m *mounted) run(ctx context.Context, req *mcp.CallToolRequest) (*tool.Result, error) {
	ex := exchangeFrom(ctx)
	if ex != nil && ex.ran {
		return ex.result, ex.err
	}
	if ex == nil { // The app serves its server without our guards.
		if refusal := gate.Excess(req.Params.Arguments); refusal != nil {
			return nil, refusal
		}
	}
	inner, done, refusal := m.enter(ctx, req)
	if refusal != nil {
		return nil, refusal
	}
	defer done()
	switch token := progressToken(req.Params.Meta); {
	case token == nil:
	case ex != nil && ex.response.request != nil:
		inner = tool.WithProgress(inner, ex.response.progress(token))
	default:
		inner = tool.WithProgress(inner, func(done, total float64, message string) {
			// A report that is lost does not fail the call.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total, Message: message})
		})
	}
	if canAsk(req) {
		return m.tools.Step(inner, req.Params.Name, req.Params.Arguments, answerIn(req.Params))
	}
	return m.tools.Call(inner, req.Params.Name, req.Params.Arguments)
}

// enter returns the context in which the Registry serves req. Unless it
// refuses, done must be called afterwards.
func (m *mounted) enter(ctx context.Context, req mcp.Request) (_ context.Context, done func(), refusal *tool.Error) {
	caller := callerOf(ctx, req)
	if m.identify != nil {
		if caller.ID, refusal = m.identified(ctx, req); refusal != nil {
			return ctx, nil, refusal
		}
	}
	if caller.ID != tool.CallerFrom(ctx).ID { // what the context says is about someone else
		caller.Anonymous, caller.Scopes = false, nil
	}
	if extra := req.GetExtra(); extra != nil && extra.TokenInfo != nil {
		caller.Scopes = extra.TokenInfo.Scopes
	}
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

// identified runs the app's Identify. Unlike net/http, go-sdk lets a panic end the process.
func (m *mounted) identified(ctx context.Context, req mcp.Request) (id string, refusal *tool.Error) {
	defer func() {
		if v := recover(); v != nil {
			m.tools.Logger().ErrorContext(ctx, "MountOptions.Identify panicked", "panic", v, "stack", string(debug.Stack()))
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
func (m *mounted) wireError(ctx context.Context, e *tool.Error) error {
	wire := &jsonrpc.Error{Code: int64(cmp.Or(e.Code, codeRefused)), Message: e.Message}
	if e.Data != nil {
		var err error
		if wire.Data, err = encodeData(e.Data); err != nil {
			m.tools.Logger().ErrorContext(ctx, "encoding the Data of a tool.Error failed", "error", err)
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
