// Package memory is a backend that serves a catalog from memory.
//
//	store, err := memory.New(memory.Data{
//		Shop: catalog.Shop{Name: "Acme", URL: "https://acme.example"},
//		Products: []*catalog.Product{{
//			Title:    "Wool Hat",
//			Variants: []catalog.Variant{{Price: catalog.Money{Amount: 2400, Currency: "USD"}}},
//		}},
//	})
//
// Carts, orders and all else that changes start in memory too, and end with the
// process. To make them last, give [storetools.Store.Keep] a database from
// backend/sqlstore.
package memory

import (
	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
)

// Data is what a store starts with. [New] does not modify it.
//
// What can be worked out may be left empty: ids, handles, variant titles, a
// product's options and collections, and the shop's id, which is then
// [catalog.DefaultShopID] of its URL. Ids that are given are kept as they are.
type Data struct {
	Shop     catalog.Shop
	Currency string // of every price; by default that of the first, or USD
	Products []*catalog.Product

	// Collections take in products by their rules. If nil, there is one for
	// each product type.
	Collections []catalog.Collection

	// Synonyms holds groups of names for one thing, such as {"duvet", "comforter"}.
	Synonyms [][]string

	Documents  []catalog.Document
	Discounts  []catalog.Discount
	SizeGuides []catalog.SizeGuide
}

// New returns a store with this data. It fails on a product that has no title
// or no variant, on a repeated id or handle, and on a price in another currency.
func New(data Data) (*storetools.Store, error) {
	c, err := NewCatalog(data)
	if err != nil {
		return nil, err
	}
	return c.Store(), nil
}
