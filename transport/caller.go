package transport

import (
	"cmp"
	"context"
	"net/http"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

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
