package transport

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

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
