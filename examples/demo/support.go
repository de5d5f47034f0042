package main

import (
	"context"

	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/transport"
)

// mountSupport serves the store's support bot, which comes with an API key.
func (a *app) mountSupport(ctx context.Context) error {
	keys := apikey.NewBook(a.db)
	key, _, err := keys.Create(ctx, a.store.Shop.ID, "demo")
	if err != nil {
		return err
	}
	gate := support.NewGate(keys, support.Stores(a.store))
	tools, err := a.registry(support.Tools(gate, &support.Options{AllowLoopback: a.allowLoopback}))
	if err != nil {
		return err
	}
	a.serve(endpoint{"support", "/mcp/support", authorization(key)}, tools, transport.Options{Identify: gate.Identify})
	a.mux.Handle("GET /chat/conversations", gate.Conversations())
	a.store.Webhooks = &webhook.Options{AllowLoopback: a.allowLoopback}
	return nil
}
