package catalog

import (
	"context"
	"time"
)

// Products is the part of a backend that every tool set needs. Prices are for
// the [Buyer] in the context. Products that are not for sale do not exist.
type Products interface {
	// Product returns the product with this id or handle, with all its
	// variants, or [ErrNotFound]. It may also know a product by the URL of its page.
	Product(ctx context.Context, idOrHandle string) (*Product, error)

	// ListProducts returns one page of the products that match q. No match is
	// an empty page, but an unknown collection is [ErrNotFound].
	ListProducts(ctx context.Context, q Query) (*Page, error)

	// Items returns variants under the ids asked for, which may be short (see
	// [ShortID]). An unknown or malformed id is left out, and is no error.
	Items(ctx context.Context, variantIDs []string) (map[string]Item, error)

	// Currency returns the code of the currency that the prices are in.
	Currency(ctx context.Context) (string, error)
}

// A Product is something for sale, in one or more variants.
type Product struct {
	ID          string
	Handle      string // its name in URLs
	Title       string
	Description string // plain text
	Vendor      string
	Type        string
	Category    string // a taxonomy path, such as "Apparel > Hats"
	Tags        []string
	URL         string // empty for the shop's usual path; see [Shop.ProductURL]
	Images      []Image
	Options     []Option // empty if there is nothing to choose
	Variants    []Variant
	Collections []string // handles of the collections that hold it
	Created     time.Time
	Sales       int // ranks best sellers; only the order matters

	// Fields holds the app's own facts about the product, such as "material".
	// Tools show them, so the values encode as JSON and hold nothing private.
	Fields map[string]any

	// SizeChart and FAQs are the product's own, on a backend that keeps them with
	// it. Only [Products.Product] need fill them.
	SizeChart *SizeGuide
	FAQs      []Document

	// PlanRequired reports that the product is sold only on a [SellingPlan].
	PlanRequired bool

	// Loaded is when a backend that serves a copy, such as a file, read it. It is
	// zero if the backend reads its source on every call.
	Loaded time.Time

	// Summary is set when Variants holds only some of the variants, the
	// default one among them, as it may in search results and brief listings.
	Summary *Summary
}

// A Summary stands in for the variants that a backend left out.
type Summary struct {
	VariantCount       int
	MinPrice, MaxPrice Money
}

// An Option is one way in which a product's variants differ, such as size.
type Option struct {
	Name   string
	Values []string
}

// A Choice is one value of an [Option].
type Choice struct{ Name, Value string }

// An Image is a picture, and the text that stands in for it.
type Image struct{ URL, Alt string }

// A Variant is a form of a product that can be put in a cart.
type Variant struct {
	ID        string
	Title     string // such as "Purple / M"; empty if the product has no options
	Choices   []Choice
	Price     Money
	ListPrice Money // the price before a sale; zero unless it is above Price
	SKU       string
	Barcode   string
	Image     Image  // zero to use the product's
	URL       string // empty for the product's page; see [Shop.VariantURL]
	Grams     int
	Digital   bool // needs no shipping
	TaxExempt bool
	Plans     []SellingPlan
	Fields    map[string]any // as [Product.Fields]

	Stock     *int // units on hand; nil if they are not tracked or not known
	Backorder bool // sells on when Stock runs out
	SoldOut   bool // cannot be bought, whatever Stock says

	// SharedStock reports that Stock is one count for all the product's variants
	// that have this set, so that a sale of one leaves fewer of the others.
	SharedStock bool

	// Counted is when Stock was counted, if that is known. The built-in inventory
	// takes a later time as a new count of the shelf; see package cart/stock.
	Counted time.Time

	// Recount is set by a backend that serves a copy, if the variant has been counted
	// since [Product.Loaded].
	Recount *Recount
}

// A Recount is what a copy of the catalog knew before a variant's last count. It keeps
// the built-in inventory from taking one count twice.
type Recount struct {
	// Loaded is the Stock that the copy started with, and may again after a restart.
	Loaded *int

	// After is the earliest that the count can have been made. Another replica that
	// has given the same quantity since then has seen the same count.
	After time.Time
}

// An Item is a variant together with its product, whose description and other
// variants may be left out.
type Item struct {
	Product *Product
	Variant Variant
}

// Available reports whether at least one unit can be bought.
func (v *Variant) Available() bool { return v.Supply(1) == 1 }

// Supply returns how many of n wanted units can be bought.
func (v *Variant) Supply(n int) int {
	switch {
	case v.SoldOut:
		return 0
	case v.Stock == nil || v.Backorder:
		return n
	}
	return max(0, min(n, *v.Stock))
}

// StockKey returns a text that is the same for items that draw on one count.
func (it Item) StockKey() string {
	if it.Variant.SharedStock {
		return "product " + it.Product.ID
	}
	return it.Variant.ID
}

// Name returns the product's title with the variant's: "Cap (Red / S)".
func (it Item) Name() string {
	if it.Variant.Title == "" {
		return it.Product.Title
	}
	return it.Product.Title + " (" + it.Variant.Title + ")"
}

// Available reports whether the variant can be bought.
func (it Item) Available() bool { return it.Variant.Available() }

// Image returns the variant's own picture, or else the product's.
func (it Item) Image() Image {
	if it.Variant.Image.URL != "" {
		return it.Variant.Image
	}
	return it.Product.Image()
}

// Image returns the first picture, or the zero Image.
func (p *Product) Image() Image {
	if len(p.Images) == 0 {
		return Image{}
	}
	return p.Images[0]
}

// DefaultVariant returns the first available variant, or else the first.
// Every product has at least one.
func (p *Product) DefaultVariant() *Variant {
	for i := range p.Variants {
		if p.Variants[i].Available() {
			return &p.Variants[i]
		}
	}
	return &p.Variants[0]
}

// Available reports whether any variant can be bought.
func (p *Product) Available() bool { return p.DefaultVariant().Available() }

// VariantCount returns the number of variants, counting those left out.
func (p *Product) VariantCount() int {
	if p.Summary != nil {
		return p.Summary.VariantCount
	}
	return len(p.Variants)
}

// PriceRange returns the lowest and the highest price of the variants.
func (p *Product) PriceRange() (low, high Money) {
	if p.Summary != nil {
		return p.Summary.MinPrice, p.Summary.MaxPrice
	}
	low, high = p.Variants[0].Price, p.Variants[0].Price
	for i := range p.Variants {
		low.Amount = min(low.Amount, p.Variants[i].Price.Amount)
		high.Amount = max(high.Amount, p.Variants[i].Price.Amount)
	}
	return low, high
}
