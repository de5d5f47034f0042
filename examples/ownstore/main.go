// Command ownstore puts agents in front of a shop that was there before storetools.
// Its SQLite tables stay the only source of its products, stock and orders.
//
//	go run ./examples/ownstore -db shop.db -client-config mcp.json
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/examples/internal/devserver"
	"github.com/storetools/storetools/examples/internal/sqlite"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/transport"
)

//go:embed schema.sql
var schema string

var file = flag.String("db", "ownstore.db", "SQLite `FILE` with the shop's tables")

func main() { devserver.Main(run) }

func run(ctx context.Context, server *devserver.Server) error {
	db, err := sqlite.Open(ctx, *file, schema)
	if err != nil {
		return err
	}
	defer db.Close()
	store, err := openStore(ctx, db, server.URL)
	if err != nil {
		return err
	}

	keys := apikey.NewBook(store.Records)
	gate := support.NewGate(keys, support.Stores(store))
	key, _, keyErr := keys.Create(ctx, store.Shop.ID, "bot")
	shopperTools, shopperErr := tool.NewRegistry(shopper.Tools(store, nil)...)
	supportTools, supportErr := tool.NewRegistry(support.Tools(gate, nil)...)
	pageTools, pageErr := tool.NewRegistry(append(storefront.Tools(store, nil), addEngraved(store))...)
	if err := errors.Join(keyErr, shopperErr, supportErr, pageErr); err != nil {
		return err
	}
	token, login := devserver.Login("ada")
	server.Handle("store", token, transport.Handler(shopperTools, &transport.Options{Identify: login}))
	server.Handle("support", key, transport.Handler(supportTools, &transport.Options{Identify: gate.Identify}))
	server.Mux.Handle("/mcp/storefront", transport.Handler(pageTools, &transport.Options{Identify: login}))
	return server.Serve(ctx, store.Run)
}

// addEngraved is a cart tool of the shop's own, which answers as the built-in ones do.
func addEngraved(store *storetools.Store) *tool.Tool {
	type args struct {
		VariantID string `json:"variant_id"`
		Text      string `json:"text" jsonschema:"maxLength=20"`
	}
	return tool.New("add_engraved", "Put one item in the cart, with an engraving.", func(ctx context.Context, a args) (any, error) {
		engraving := cart.NewAttributes(map[string]string{"Engraving": a.Text})
		return storefront.ChangeCart(ctx, store, nil, cart.Add(cart.Entry{VariantID: a.VariantID, Quantity: 1, Attributes: engraving}))
	})
}

func openStore(ctx context.Context, db sqlite.DB, url string) (*storetools.Store, error) {
	records, err := sqlstore.New(ctx, db.DB, nil) // carts and checkouts, in tables of their own
	if err != nil {
		return nil, err
	}
	store, err := memory.Mirror(ctx, memory.Data{
		Shop:      catalog.Shop{ID: "own", Name: "Own Store", URL: url, Paths: catalog.Paths{Product: "/p/{handle}", Orders: "/my/orders"}},
		Discounts: []catalog.Discount{{Title: "Welcome", Code: "WELCOME10", Percent: 10}},
	}, memory.Source{Load: products{db}.all, Reload: products{db}.byID, Currencies: []string{"EUR"}})
	if err != nil {
		return nil, err
	}
	store.Keep(records)
	store.Inventory, store.OrderSystem = inventory{db}, orders{db}
	store.Shipping = checkout.Rates{
		{ID: "standard", Title: "Standard", Price: 500, Countries: []string{"US"}},
		{ID: "standard", Title: "Standard", Price: 450, Countries: []string{"US"}, Currency: "EUR"},
	}
	gateway := paytest.NewGateway(records)
	store.Payments, store.Challenges, store.Refunds = gateway, gateway, gateway
	store.OnEvent = func(ctx context.Context, e event.Event) error { // a repeat has the same id
		_, err := db.ExecContext(ctx, `INSERT OR IGNORE INTO events VALUES (?, ?, ? ->> '$.order.number')`, e.ID, e.Type, string(e.Data))
		return err
	}
	return store, store.Conversations().UpdateSettings(ctx, func(s *conversation.Settings) {
		s.Enable(conversation.Products, conversation.Collections, conversation.Discounts, conversation.SizeGuide)
	})
}
