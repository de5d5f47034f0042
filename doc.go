// Package storetools gives AI agents the tools to work a store. Pick a backend,
// pick a tool set, and mount it in the server that you already have:
//
//	store, err := shopify.New("acme.myshopify.com", nil)
//	if err != nil {
//		log.Fatal(err)
//	}
//	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
//	if err != nil {
//		log.Fatal(err)
//	}
//	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Identify: shopperID}))
//
// This package holds [Store], the struct of interfaces that a backend fills and
// a tool set reads.
//
// # Tool sets
//
//   - [github.com/storetools/storetools/tool/storefront]: 12 tools for a
//     shopper's agent at one store, over MCP or inside the page.
//   - [github.com/storetools/storetools/tool/support]: 17 tools for a store's
//     support bot, with conversations and webhooks.
//   - [github.com/storetools/storetools/tool/shopper]: 17 tools for buying
//     from one store or many, with checkout, orders and approvals.
//   - [github.com/storetools/storetools/tool/ucp]: a store as a Universal
//     Commerce Protocol business.
//
// A tool of your own is a Go function with a tagged argument struct; see
// [github.com/storetools/storetools/tool].
//
// # Backends
//
//   - [github.com/storetools/storetools/backend/memory]: a catalog from Go
//     values, a product file or feed, or a table of your own.
//   - [github.com/storetools/storetools/backend/shopify]: a live Shopify shop.
//   - [github.com/storetools/storetools/backend/sqlstore]: SQLite or
//     PostgreSQL for all that changes; see [Store.Keep].
//   - [github.com/storetools/storetools/backend/stripepay]: payments through Stripe.
//
// A backend of your own starts with the four methods of [catalog.Products]. An app
// that keeps its own stock and orders sets Inventory and OrderSystem in its [Store].
// [Store.Run] does the background work of any store.
//
// # Transports
//
//   - [github.com/storetools/storetools/transport]: MCP over HTTP, over stdio,
//     or on your own server.
//   - [github.com/storetools/storetools/transport/oauth]: sign-in with your
//     OAuth or OpenID Connect issuer.
//   - [github.com/storetools/storetools/transport/webmcp]: in the shopper's
//     browser.
//   - [github.com/storetools/storetools/transport/modelapi]: function calling
//     with OpenAI, Anthropic and Gemini.
//
// # Terms
//
// A [Store] is what a backend can do, and its [catalog.Shop] says who it is and
// where its pages are. A merchant is the seller as a shopper's agent sees it,
// here or elsewhere.
//
// A shopper is a person as the app knows them, by an id. A buyer is whom one
// request is priced for or one order goes to, and a customer is the other side
// of a support conversation. Neither needs to be known to the app.
//
// A type named Book stores one kind of thing in the store's database. A type named
// Service applies rules, wherever the things are stored.
package storetools
