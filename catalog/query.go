package catalog

import (
	"cmp"
	"strings"

	"github.com/storetools/storetools/internal/search"
)

// A Query selects and orders products. All of its conditions must hold.
type Query struct {
	Text       string // words to search for; never query syntax
	Collection string // a handle; empty for the whole catalog
	Filter
	Sort   Sort
	Offset int  // matches to skip
	Limit  int  // most products to return; at least 1
	Brief  bool // the caller can do with a [Summary] and no description

	// Survey asks for [Page.Index] in place of products. A backend that has no
	// [Index] ignores it.
	Survey bool

	// Unsure holds the ids of products whose stock the caller knows better, and will
	// check itself. An [Index] lists them whatever Availability asks for.
	Unsure map[string]bool
}

// A Page is a run of the products that match a [Query].
type Page struct {
	Products   []*Product
	More       bool        // further products match
	Collection *Collection // the one that the query named, if any

	// Index is the index that made the page, if one did. [Search] learns the store's
	// sizes, colors, brands and kinds from it.
	Index *Index
}

// Sort is an order of products.
type Sort int

// The orders. Prices are compared by each product's lowest.
const (
	Relevance Sort = iota // to the query's text; with none, as BestSelling
	BestSelling
	PriceAscending
	PriceDescending
	TitleAscending
	TitleDescending
	Newest
	Oldest
)

// Compare orders two products, for a backend that sorts them itself.
func (s Sort) Compare(a, b *Product) int {
	switch s {
	case PriceAscending:
		x, _ := a.PriceRange()
		y, _ := b.PriceRange()
		return cmp.Compare(x.Amount, y.Amount)
	case TitleAscending:
		return strings.Compare(search.Fold(a.Title), search.Fold(b.Title))
	case Oldest:
		return a.Created.Compare(b.Created)
	case PriceDescending:
		return PriceAscending.Compare(b, a)
	case TitleDescending:
		return TitleAscending.Compare(b, a)
	case Newest:
		return Oldest.Compare(b, a)
	}
	return cmp.Compare(b.Sales, a.Sales)
}
