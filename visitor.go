package storetools

import (
	"context"
	"net"

	"github.com/storetools/storetools/internal/visitor"
)

// WithVisitor returns a context that says whom one of the app's own pages is
// serving: a signed-in shopper, or a guest if shopper is empty, at a network
// address such as [net/http.Request.RemoteAddr]. Wrong guesses at codes and orders
// then count against that visitor, and what a guest stores counts against
// Store.MaxGuestBytes. Tool sets do the same for their callers.
func WithVisitor(ctx context.Context, shopper, addr string) context.Context {
	if host, _, err := net.SplitHostPort(addr); err == nil {
		addr = host
	}
	return visitor.With(ctx, visitor.Visitor{ID: shopper, Addr: addr})
}
