// Command connector serves one store as a connector for chat products: product
// cards, sign-in, and payment through Stripe. See docs/connector.md.
package main

import (
	"context"
	"database/sql"
	"errors"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the "sqlite" driver

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/backend/stripepay"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/transport"
	"github.com/storetools/storetools/transport/oauth"
)

func main() {
	pool, err := sql.Open("sqlite", "connector.db")
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	if err := mount(context.Background(), mux, pool, nil); err != nil {
		log.Fatal(err)
	}
	log.Fatal((&http.Server{Addr: "127.0.0.1:8080", Handler: mux, ReadHeaderTimeout: 10 * time.Second}).ListenAndServe())
}

func mount(ctx context.Context, mux *http.ServeMux, pool *sql.DB, stripe *stripepay.Options) error {
	feed := &catalogfile.Source{Location: os.Getenv("FEED"), Currency: "USD"}
	load := func(ctx context.Context, _ string) ([]*catalog.Product, error) { return feed.Load(ctx) }
	data := memory.Data{Shop: catalog.Shop{ID: "shop", Name: "My store", URL: strings.TrimSuffix(os.Getenv("SHOP_URL"), "/")}, Currency: feed.Currency}
	store, feedErr := memory.Mirror(ctx, data, memory.Source{Load: load, Every: 5 * time.Minute, Next: feed.NextChange})
	bearer, issuerErr := oauth.Protect(ctx, mux, oauth.Config{Issuer: os.Getenv("ISSUER"), URL: data.Shop.URL + "/mcp"})
	db, dbErr := sqlstore.New(ctx, pool, nil)
	if err := errors.Join(feedErr, issuerErr, dbErr); err != nil {
		return err
	}
	store.Keep(db)
	store.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500}}
	pay := stripepay.New(store, os.Getenv("STRIPE_SECRET_KEY"), stripe)
	store.Payments, store.Challenges, store.Refunds = pay, pay, pay

	tools, err := tool.NewRegistry(shopper.Tools(store, &shopper.Options{
		OneStore:            true,
		Cards:               true,
		Accounts:            account.NewBook(db), // addresses and saved cards; or give your own account.Finder
		RequireConfirmation: true,
	})...)
	if err != nil {
		return err
	}
	_, host, _ := strings.Cut(data.Shop.URL, "://") // which the proxy in front passes on
	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Name: data.Shop.Name, Bearer: bearer, Hosts: []string{host}}))
	mux.Handle("POST /stripe", pay.Webhook(os.Getenv("STRIPE_WEBHOOK_SECRET")))
	go func() { _ = store.Run(ctx) }() // its only error is one that NewRegistry has reported
	return nil
}
