package transport

import (
	"cmp"
	"log/slog"
	"math"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
)

// Options configures [Handler], [ServerHandler] and [ServeStdio]. A nil pointer
// and the zero value give the defaults.
type Options struct {
	// Name and Version describe the server to clients. They default to
	// "storetools" and "1".
	Name, Version string

	// Instructions tell a model how the tools are meant to be used together.
	Instructions string

	// Identify names the caller of an HTTP request. The name becomes the ID of
	// the [tool.Caller]; the empty string is a guest. It runs on every request,
	// after Bearer has checked any token.
	//
	// An error refuses the request with status 401. The error's text is neither
	// sent nor logged, unless it is a [tool.Error], whose Message, Status and
	// Header are used, or has a method Public() string.
	//
	// By default the caller is the UserID of the request's [auth.TokenInfo], or
	// else the [tool.Caller] that the app's middleware put in the context.
	Identify func(*http.Request) (id string, err error)

	// Bearer, if set, checks the bearer token of each request that has one, and
	// lets the others through as guests.
	Bearer *Bearer

	// Hosts are the public host names under which a reverse proxy on the same
	// machine forwards requests, such as "shop.example". Against DNS rebinding,
	// a request that arrives on a loopback address is refused unless its Host is
	// one of them or a loopback name. Ports are ignored.
	Hosts []string

	// CrossOrigin decides which browser requests are taken. By default those from
	// any other origin are refused.
	CrossOrigin *http.CrossOriginProtection

	// Logger gets the failures of Bearer's Verifier. It defaults to the Registry's
	// logger, or for [ServerHandler] to [slog.Default].
	Logger *slog.Logger
}

func (o *Options) withDefaults() Options {
	opts := *cmp.Or(o, &Options{})
	opts.Name = cmp.Or(opts.Name, "storetools")
	opts.Version = cmp.Or(opts.Version, "1")
	return opts
}

func (o *Options) implementation() *mcp.Implementation {
	return &mcp.Implementation{Name: o.Name, Version: o.Version}
}

// newServer returns a server of the tools, for apps that bring none.
func (o *Options) newServer(tools *tool.Registry) *mcp.Server {
	// Switches are read when a request comes, so no change of a list can be announced.
	capabilities := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	if len(resourcesOf(tools.All())) > 0 {
		capabilities.Resources = &mcp.ResourceCapabilities{}
	}
	server := mcp.NewServer(o.implementation(), &mcp.ServerOptions{
		Instructions: o.Instructions,
		Capabilities: capabilities,
		// Some clients read only the first page of a list.
		PageSize: math.MaxInt32 - 1,
	})
	mount(server, tools, nil)
	return server
}
