package transport

import (
	"context"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
)

const (
	methodList = "tools/list"
	methodCall = "tools/call"
)

// MountOptions configures [Mount]. A nil pointer and the zero value give the
// defaults.
type MountOptions struct {
	// Identify names the caller of a list, or of a call to a mounted tool. This
	// request's headers and token are in req.GetExtra(), which is nil without
	// HTTP. The context will not do for that: in a session, it holds the values of
	// the first HTTP request. An error refuses the request, as for
	// [Options.Identify].
	//
	// By default the caller is the one that [ServerHandler] found, or else the
	// UserID of the request's token. Failing that, outside an HTTP session, it is
	// the [tool.Caller] that the app put in the context.
	Identify func(ctx context.Context, req mcp.Request) (id string, err error)
}

// Mount adds the tools to a server of the app's own, beside what it already has.
//
// They become ordinary tools of that server: its middleware sees their calls,
// whenever it was added, and its page size applies. A tool that is switched off
// for a request is left out of the list and cannot be called, and lists are
// marked as private to the caller.
//
// If the server has a tool of the same name, Mount adds nothing and returns an
// error. To find out, it sends one tools/list, with no credentials, through the
// middleware added so far; add any that would refuse that afterwards. Other
// middleware is best added first, which lets results be encoded faster.
func Mount(server *mcp.Server, tools *tool.Registry, opts *MountOptions) error {
	taken, err := toolNames(server)
	if err != nil {
		return fmt.Errorf("transport: listing the server's tools (call Mount before adding middleware that refuses a list): %w", err)
	}
	for _, t := range tools.All() {
		if taken[t.Name()] {
			return fmt.Errorf("transport: the server already has a tool named %q; give one set a prefix with tool.Adapt", t.Name())
		}
	}
	mount(server, tools, opts)
	return nil
}

// unfilteredKey marks the list that toolNames asks for, which must also hold
// the tools of earlier mounts that are switched off.
type unfilteredKey struct{}

// toolNames lists the server's tools, for which go-sdk has no method.
func toolNames(server *mcp.Server) (map[string]bool, error) {
	handle := outermost(server)
	ctx := context.WithValue(context.Background(), unfilteredKey{}, true)
	unused, _ := mcp.NewInMemoryTransports()
	session, err := server.Connect(ctx, unused, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()

	names := make(map[string]bool)
	for cursor := ""; ; {
		res, err := handle(ctx, methodList, &mcp.ListToolsRequest{
			Session: session,
			Params:  &mcp.ListToolsParams{Cursor: cursor},
			Extra:   &mcp.RequestExtra{Header: http.Header{}},
		})
		if err != nil {
			return nil, err
		}
		page, ok := res.(*mcp.ListToolsResult)
		if !ok {
			return nil, fmt.Errorf("the result is a %T", res)
		}
		for _, t := range page.Tools {
			names[t.Name] = true
		}
		if cursor = page.NextCursor; cursor == "" {
			return names, nil
		}
	}
}

// outermost returns the server's whole chain of receiving middleware.
func outermost(server *mcp.Server) (chain mcp.MethodHandler) {
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		chain = next
		return next
	})
	return chain
}
