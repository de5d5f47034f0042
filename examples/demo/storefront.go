package main

import (
	"context"

	"github.com/storetools/storetools/examples/demo/internal/site"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/transport"
)

// mountStorefront serves a shopper's agent over MCP.
func (a *app) mountStorefront(context.Context) error {
	tools, err := a.registry(storefront.Tools(a.store, &storefront.Options{Cards: true}))
	if err != nil {
		return err
	}
	const path = "/mcp/storefront"
	a.serve(endpoint{"storefront", path, authorization(a.shopperToken)}, tools, transport.Options{Bearer: a.bearer(path)})
	return nil
}

// mountPages serves the shopper, and the same tools to the agent in their browser.
func (a *app) mountPages(context.Context) error {
	// A feed's products have pages on their own site. The tools in these pages stay here.
	store := *a.pagesStore
	store.Shop.Links = site.Links{}
	tools, err := a.registry(storefront.Tools(&store, nil))
	if err != nil {
		return err
	}
	a.mux.Handle("/", site.New(site.Config{
		Store: &store, Tools: tools, Accounts: a.accounts, Approvals: a.approvals, Bank: a.gateway, DB: a.db, URL: a.home,
	}))
	return nil
}
