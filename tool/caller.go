package tool

import (
	"context"
	"net"
	"net/http"
)

// A Caller is who a request comes from. A transport fills it in, and a tool
// reads it with [CallerFrom]: identity is never an argument.
type Caller struct {
	// ID is the identity that the app gave the caller, or "" for a guest.
	ID string
	// Anonymous reports that ID identifies only a browser, as a guest's does over
	// WebMCP. Such an ID can own a cart, but nobody has signed in, and the caller can
	// get a new one at will.
	Anonymous bool
	// Scopes are the OAuth scopes that the caller has granted to the client.
	Scopes []string
	// Header holds the headers of the HTTP request, if there is one.
	Header http.Header
	// Addr is the caller's network address, with or without a port.
	Addr string
	// Client is the name that the calling program gives itself.
	Client string
	// Meta is the _meta of an MCP call, as the client sent it.
	Meta map[string]any
}

// SignedIn reports whether the app has said who the caller is. A guest in a
// browser has an ID too, so check this before doing anything that needs trust.
func (c Caller) SignedIn() bool { return c.ID != "" && !c.Anonymous }

// IP returns Addr without its port.
func (c Caller) IP() string {
	if host, _, err := net.SplitHostPort(c.Addr); err == nil {
		return host
	}
	return c.Addr
}

type callerKey struct{}

// WithCaller returns a context that carries c.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerFrom returns the caller of this request, or the zero Caller.
func CallerFrom(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}
