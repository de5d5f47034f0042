package transport

import (
	"context"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
)

const (
	methodList   = "tools/list"
	methodCall   = "tools/call"
	methodListen = "subscriptions/listen"
)

// MountOptions configures [Mount]. A nil pointer and the zero value give the
// defaults.
type MountOptions struct {
	// Identify names the caller of a list, or of a call to a mounted tool. This
	// request's headers and token are in req.GetExtra(), which is nil without
	// HTTP. Do not read them from the context, which in a session holds the values of
	// the first HTTP request. An error refuses the request, as for [Options.Identify].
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
// The resources that the tools carry are added in the same way, and the server
// declares the MCP Apps extension if one of them is a view.
//
// If the server has a tool of the same name or a resource of the same URI, Mount
// adds nothing and returns an error. To find out it lists them, with no
// credentials, through the middleware added so far. If that middleware refuses
// the list, Mount returns its error.
func Mount(server *mcp.Server, tools *tool.Registry, opts *MountOptions) error {
	resources := resourcesOf(tools.All())
	taken, err := namesOn(server, len(resources) > 0)
	if err != nil {
		return fmt.Errorf("transport: listing what the server has (call Mount before adding middleware that refuses a list): %w", err)
	}
	for _, t := range tools.All() {
		if taken[t.Name()] {
			return fmt.Errorf("transport: the server already has a tool named %q; give one set a prefix with tool.Adapt", t.Name())
		}
	}
	for uri := range resources {
		if taken[uri] {
			return fmt.Errorf("transport: the server already has the resource %q; give one set a prefix with tool.Adapt", uri)
		}
	}
	mount(server, tools, opts)
	return nil
}

// unfilteredKey marks the lists that namesOn asks for, which must also hold
// what earlier mounts have switched off.
type unfilteredKey struct{}

// namesOn returns the names of the server's tools, and if asked the URIs of its
// resources. go-sdk has no method for either.
func namesOn(server *mcp.Server, withResources bool) (map[string]bool, error) {
	handle := outermost(server)
	ctx := context.WithValue(context.Background(), unfilteredKey{}, true)
	unused, _ := mcp.NewInMemoryTransports()
	session, err := server.Connect(ctx, unused, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()

	names := make(map[string]bool)
	walk := func(method string, request func(cursor string) mcp.Request) error {
		for cursor := ""; ; {
			res, err := handle(ctx, method, request(cursor))
			if err != nil {
				return err
			}
			switch page := res.(type) {
			case *mcp.ListToolsResult:
				for _, t := range page.Tools {
					names[t.Name] = true
				}
				cursor = page.NextCursor
			case *mcp.ListResourcesResult:
				for _, r := range page.Resources {
					names[r.URI] = true
				}
				cursor = page.NextCursor
			default:
				return fmt.Errorf("the result is a %T", res)
			}
			if cursor == "" {
				return nil
			}
		}
	}
	extra := &mcp.RequestExtra{Header: http.Header{}}
	err = walk(methodList, func(cursor string) mcp.Request {
		return &mcp.ListToolsRequest{Session: session, Params: &mcp.ListToolsParams{Cursor: cursor}, Extra: extra}
	})
	if err == nil && withResources {
		err = walk("resources/list", func(cursor string) mcp.Request {
			return &mcp.ListResourcesRequest{Session: session, Params: &mcp.ListResourcesParams{Cursor: cursor}, Extra: extra}
		})
	}
	return names, err
}

// outermost returns the server's whole chain of receiving middleware.
func outermost(server *mcp.Server) (chain mcp.MethodHandler) {
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		chain = next
		return next
	})
	return chain
}
