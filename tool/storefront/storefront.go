// Package storefront is the 12 tools with which a shopper's agent uses one
// store: search, browse, pick a variant, fill the cart and reach checkout.
//
//	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
//	if err != nil {
//		return err
//	}
//	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Identify: shopperID}))
//
// Their names and arguments are those of Shopify's in-page tools, so an agent
// that knows those knows these.
//
// The cart belongs to the caller that the app names; see [tool.Caller]. For a
// guest with no id, the cart tools fail and say why, or start sign-in if the
// transport has one.
//
// In a browser page the tools know which product is open, and move the page.
// Elsewhere they return the address, with "navigated": false.
package storefront

import (
	"context"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/cards"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// CartEvent is the DOM event that a page's document gets after a tool has
// changed the cart.
const CartEvent = "storetools:cart"

// Options configures [Tools]. A nil pointer and the zero value give the defaults.
//
// CartID and OnNewCart tie the tools to a cart that the app's own pages use. An app
// whose pages use a [cart.Session] with the same shopper ids needs neither.
type Options struct {
	// CartID returns the id of the cart that the shopper already has, or "".
	CartID func(ctx context.Context) (string, error)

	// OnNewCart is told when the shopper gets a new cart.
	OnNewCart func(ctx context.Context, cartID string)

	// Cards shows products and the cart as interactive cards, in chat products that
	// support MCP Apps. The results themselves do not change.
	Cards bool

	// PictureHosts are hosts that the cards may load pictures from, such as
	// "*.cdn.example". The shop's own host, and those that its best-selling and
	// newest products use, need not be listed.
	PictureHosts []string
}

// Tools returns the set. A tool is listed only for a store that has what it
// needs. opts may be nil.
func Tools(source storetools.Source, opts *Options) []*tool.Tool {
	carts := newCartTools(opts)
	stores := toolset.From(source)
	var (
		products  = stores.Needs(func(s *storetools.Store) bool { return s.Products != nil })
		selling   = stores.Needs(func(s *storetools.Store) bool { return s.Can(storetools.Sessions) })
		knowledge = stores.Needs(toolset.Answers)
		profile   = stores.Needs(func(s *storetools.Store) bool { return s.Profile != nil })
		site      = stores.Needs(func(s *storetools.Store) bool { return s.Shop.URL != "" })
	)
	tools := tool.Defaults([]*tool.Tool{
		tool.New("search_catalog", searchDescription, toolset.Bind(stores, searchCatalog), products, tool.Title("Search the store"), tool.ReadOnly),
		tool.New("browse_store", browseDescription, toolset.Bind(stores, browseStore), products, tool.Title("Browse collections")),
		tool.New("get_product", productDescription, toolset.Bind(stores, getProduct), products, tool.Title("Get a product"), tool.ReadOnly),
		tool.New("show_variant", variantDescription, toolset.Bind(stores, showVariant), products, tool.Title("Show a variant")),
		tool.New("get_cart", getCartDescription, toolset.Bind(stores, carts.get), selling, tool.Title("Get the cart"), tool.ReadOnly),
		tool.New("create_cart", createCartDescription, toolset.Bind(stores, carts.create), selling, tool.Title("Start a cart")),
		tool.New("update_cart", updateCartDescription, toolset.Bind(stores, carts.update), selling, tool.Title("Replace the cart's lines"), tool.Destructive),
		tool.New("cancel_cart", cancelCartDescription, toolset.Bind(stores, carts.cancel), selling, tool.Title("Empty the cart"), tool.Destructive),
		tool.New("proceed_to_checkout", checkoutDescription, toolset.Bind(stores, carts.checkout), selling, tool.Title("Go to checkout")),
		tool.New("manage_orders", ordersDescription, toolset.Bind(stores, manageOrders), site, tool.Title("Go to order history")),
		tool.New("ask_business", askDescription, toolset.Bind(stores, askBusiness), knowledge, tool.Title("Ask the store"), tool.ReadOnly),
		tool.New("get_ucp_profile", profileDescription, toolset.Bind(stores, getProfile), profile, tool.Title("Get the UCP profile"), tool.ReadOnly),
	}, tool.Not(tool.ReadOnly), tool.Not(tool.Destructive), tool.Idempotent, tool.Not(tool.OpenWorld), tool.Untrusted, toolset.Checked(source))
	if carts.Cards {
		return cards.Add(cards.Storefront, tools, stores, carts.PictureHosts)
	}
	return tools
}
