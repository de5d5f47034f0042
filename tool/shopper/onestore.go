package shopper

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

// The tools of one store take the same requests as those of many, in smaller
// schemas: they leave out what only a platform between many merchants would send,
// and the limits that the store checks anyway.

// storeTools returns the tools for the catalog, carts and checkouts of [Options.OneStore].
func (s *set) storeTools() []*tool.Tool {
	pay := "Pay for a checkout that is ready_for_complete, once the shopper has agreed to its total and address. "
	if s.Accounts != nil {
		pay += `For a saved card, send one instrument with only an id from get_account's selectable_instruments. `
	}
	pay += "The order exists only if the status is completed. If the outcome is unclear, call get_checkout, and do not pay again."
	const replaces = "Whatever is left out is removed, so send back all that should stay."
	carts := []*tool.Tool{
		tool.New(ucp.CreateCart, "Put variants in a new cart. Read messages: it holds only what is in stock.", s.createStoreCart, tool.Title("Create a cart")),
		tool.New(ucp.GetCart, getCartDescription, s.getAtStore(ucp.GetCart), reads("Get a cart")...),
		tool.New(ucp.UpdateCart, "Replace a cart's contents. "+replaces, s.updateStoreCart, tool.Title("Replace a cart")),
	}
	checkouts := []*tool.Tool{
		tool.New(ucp.CreateCheckout, "Start a checkout from line_items or a cart_id. Nothing is bought yet. Its messages say what it still needs. Send an address to get the shipping options.", s.createStoreCheckout, tool.Title("Start a checkout")),
		tool.New(ucp.GetCheckout, "Read a checkout at today's prices, or learn the outcome of its payment.", s.getAtStore(ucp.GetCheckout), reads("Get a checkout")...),
		tool.New(ucp.UpdateCheckout, "Replace a checkout's details. "+replaces, s.updateStoreCheckout, tool.Title("Replace a checkout")),
		tool.New(ucp.CompleteCheckout, pay, s.completeAtStore, tool.Title("Pay and place the order")),
	}
	can := func(a storetools.Ability) tool.Option {
		return s.home.Needs(func(store *storetools.Store) bool { return store.Can(a) })
	}
	return slices.Concat([]*tool.Tool{
		tool.New(ucp.SearchCatalog, `Search the store in the shopper's words, such as "red boots size 9 under 100", or browse by filters and sort with no query. `+
			"A product with lacks is only a near match. Prices are in minor units.", s.searchStore, reads("Search for products")...),
		tool.New(ucp.LookupCatalog, "Find products by their ids, variant ids, barcodes or URLs.", s.lookupInStore, reads("Look up products")...),
		tool.New(ucp.GetProduct, "Get one product in full. Its first variant has the selected options, unless messages say otherwise.", s.getStoreProduct, reads("Get a product")...),
	}, tool.Defaults(carts, can(storetools.Carts)), tool.Defaults(checkouts, can(storetools.Checkout)))
}

type inMarket struct {
	Context struct {
		Country  string `json:"address_country,omitempty" jsonschema:"maxLength=60"`
		Language string `json:"language,omitempty" jsonschema:"maxLength=35"`
		Currency string `json:"currency,omitempty" jsonschema:"maxLength=3"`

		_ struct{} `ignore:"address_region,postal_code,intent"`
	} `json:"context,omitzero"`
}

func (m inMarket) hints() ucp.Hints {
	return ucp.Hints{Context: ucp.Context{Country: m.Context.Country, Language: m.Context.Language, Currency: m.Context.Currency}}
}

var sorts = map[string]catalog.Sort{
	"best_selling": catalog.BestSelling, "price_asc": catalog.PriceAscending, "price_desc": catalog.PriceDescending, "newest": catalog.Newest,
}

type storeSearchArgs struct {
	Catalog struct {
		Query      string      `json:"query,omitempty" jsonschema:"maxLength=2000"`
		Like       []reference `json:"like,omitempty" jsonschema:"maxItems=2"`
		Filters    ucp.Filters `json:"filters,omitzero"`
		Sort       string      `json:"sort,omitempty" jsonschema:"enum=relevance,enum=best_selling,enum=price_asc,enum=price_desc,enum=newest"`
		Pagination ucp.Paging  `json:"pagination,omitzero"`
		inMarket
	} `json:"catalog"`
}

func (s *set) searchStore(ctx context.Context, a storeSearchArgs) (json.RawMessage, error) {
	c := a.Catalog
	return s.search(ctx, ucp.SearchRequest{Query: c.Query, Filters: c.Filters, Sort: sorts[c.Sort], Pagination: c.Pagination, Hints: c.hints()}, c.Like, nil, "")
}

type storeLookupArgs struct {
	Catalog struct {
		IDs []string `json:"ids" jsonschema:"minItems=1,maxItems=50,maxLength=2000"`
		inMarket
	} `json:"catalog"`
}

func (s *set) lookupInStore(ctx context.Context, a storeLookupArgs) (json.RawMessage, error) {
	var full lookupArgs
	full.Catalog.IDs, full.Catalog.Hints = a.Catalog.IDs, a.Catalog.hints()
	return s.lookupCatalog(ctx, full)
}

type storeProductArgs struct {
	Catalog struct {
		ID          string       `json:"id" jsonschema:"minLength=1,maxLength=2000"`
		Selected    []ucp.Choice `json:"selected,omitempty" jsonschema:"maxItems=20"`
		Preferences []string     `json:"preferences,omitempty" jsonschema:"maxItems=20" jsonschema_description:"Option names, most important first."`
		inMarket
	} `json:"catalog"`
}

func (s *set) getStoreProduct(ctx context.Context, a storeProductArgs) (json.RawMessage, error) {
	var full productArgs
	c := a.Catalog
	full.Catalog.Selection, full.Catalog.Hints = ucp.Selection{ID: c.ID, Selected: c.Selected, Preferences: c.Preferences}, c.hints()
	return s.getProduct(ctx, full)
}
