package main

import (
	"context"

	"github.com/storetools/storetools/tool/ucp"
	"github.com/storetools/storetools/transport"
)

// mountUCP makes the store a business that any UCP agent can buy from.
func (a *app) mountUCP(context.Context) error {
	const path = "/ucp/mcp"
	opts := &ucp.Options{Endpoint: a.home.String() + path, AllowLoopback: a.allowLoopback}
	tools, err := a.registry(ucp.Tools(a.store, opts))
	if err != nil {
		return err
	}
	a.serve(endpoint{"ucp", path, map[string]string{}}, tools, transport.Options{})

	profile := ucp.NewProfile(a.store, opts)
	a.mux.Handle("/.well-known/ucp", profile)
	if a.store.CheckoutService() != nil { // a Shopify store has a profile of its own
		a.store.Profile = profile
	}
	return nil
}
