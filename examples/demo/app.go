package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/examples/demo/internal/secret"
	"github.com/storetools/storetools/examples/demo/internal/site"
	"github.com/storetools/storetools/examples/demo/sample"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport"
)

// An app is the store with everything that is mounted on it.
type app struct {
	home          *url.URL
	db            record.DB
	log           *slog.Logger
	gateway       *paytest.Gateway
	store         *storetools.Store
	pagesStore    *storetools.Store // differs from store only in its links, on Shopify
	accounts      *account.Book
	approvals     *approval.Service
	allowLoopback bool

	tokens       secret.Keeper
	shopperToken string

	mux       *http.ServeMux
	endpoints []endpoint
}

// An endpoint is an MCP server, and the headers that a client sends to it.
type endpoint struct {
	name, path string
	headers    map[string]string
}

func newApp(ctx context.Context, f *flags, home *url.URL, db record.DB, log *slog.Logger) (*app, error) {
	a := &app{
		home: home, db: db, log: log, allowLoopback: f.allowLoopback,
		tokens:   secret.Keeper{DB: db, Kind: "token"},
		accounts: account.NewBook(db),
		mux:      http.NewServeMux(),
	}
	a.approvals = approval.NewService(db, new(paytest.Issuer), home.String()+site.ApprovalsPath, &approval.Options{Accounts: a.accounts})
	err := a.openStore(ctx, f)
	if err != nil {
		return nil, err
	}
	a.takePayments()
	if a.shopperToken, err = a.tokens.Issue(ctx, sample.ShopperID); err != nil {
		return nil, err
	}
	if err := sample.Seed(ctx, a.store, a.accounts); err != nil {
		return nil, fmt.Errorf("adding the sample data: %w", err)
	}
	steps := []func(context.Context) error{a.mountStorefront, a.mountSupport, a.mountShopper, a.mountUCP, a.mountPages}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return a, a.store.Check()
}

// registry returns a registry of tools that writes to the app's log.
func (a *app) registry(tools []*tool.Tool) (*tool.Registry, error) {
	registry, err := tool.NewRegistry(tools...)
	if err == nil {
		registry.SetLogger(a.log)
	}
	return registry, err
}

// serve mounts tools as an MCP endpoint.
func (a *app) serve(e endpoint, tools *tool.Registry, opts transport.Options) {
	opts.Name, opts.Hosts = "storetools-demo-"+e.name, []string{a.home.Hostname()}
	a.mux.Handle(e.path, transport.Handler(tools, &opts))
	a.endpoints = append(a.endpoints, e)
}
