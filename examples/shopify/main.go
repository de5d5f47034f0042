// Command shopify serves the storefront tools for a live Shopify shop, over MCP.
//
//	go run ./examples/shopify acme.myshopify.com
//
// No token is needed. If there is one in SHOPIFY_PRIVATE_TOKEN or
// SHOPIFY_PUBLIC_TOKEN, it is used.
//
// All callers share one cart, so it is for trying the tools on your own machine. To
// put a shop in a chat for the public, see docs/connector.md.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/transport"
)

func newHandler(domain string) (http.Handler, error) {
	store, err := shopify.New(domain, &shopify.Options{
		PublicToken:  os.Getenv("SHOPIFY_PUBLIC_TOKEN"),
		PrivateToken: os.Getenv("SHOPIFY_PRIVATE_TOKEN"),
	})
	if err != nil {
		return nil, err
	}
	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
	if err != nil {
		return nil, err
	}
	// Everyone shares one cart here. Your login goes in its place.
	shopper := func(*http.Request) (string, error) { return "me", nil }
	mcp := transport.Handler(tools, &transport.Options{Name: store.Shop.Name, Identify: shopper})

	// Prices and titles follow the buyer in the request's context.
	mux := http.NewServeMux()
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		buyer := catalog.Buyer{Country: r.URL.Query().Get("country"), Language: r.URL.Query().Get("language")}
		mcp.ServeHTTP(w, r.WithContext(catalog.WithBuyer(r.Context(), buyer)))
	})
	return mux, nil
}

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "where to listen")
	flag.Parse()
	handler, err := newHandler(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving http://%s/mcp; for another market, add ?country=CA&language=fr", *addr)
	server := &http.Server{Addr: *addr, Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
