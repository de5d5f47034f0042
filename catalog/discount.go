package catalog

import (
	"context"
	"slices"
	"time"
)

// Discounts is the part of a backend that knows the store's offers.
type Discounts interface {
	// Discounts returns the automatic and the public discounts, and those with
	// one of these codes, in any case. An unknown code is no error. The caller
	// checks [Discount.Active].
	Discounts(ctx context.Context, codes []string) ([]Discount, error)
}

// A Discount is an offer. It gives one of Percent, Amount and FreeShipping, or
// else something that only Summary describes.
type Discount struct {
	ID      string
	Title   string
	Summary string // the terms in the store's words, if it has any
	Code    string // empty if it applies automatically
	Public  bool   // the code may be told to someone who did not name it

	Percent      float64 // 15 for 15% off
	Amount       Money   // off the eligible lines together
	FreeShipping bool

	MinSubtotal Money // of the eligible lines
	MinQuantity int
	// ProductIDs and Collections name the eligible products. With neither, all are.
	ProductIDs   []string
	Collections  []string  // handles
	Starts, Ends time.Time // zero for no bound

	// Limit is how many orders can have the discount, and LimitPerBuyer how many of
	// one signed-in shopper's. Zero means any number. A guest cannot have a discount
	// with a LimitPerBuyer. Package checkout counts the orders, under Code or, if
	// that is empty, under ID or else Title.
	Limit, LimitPerBuyer int
}

// Active reports whether the discount runs at time t.
func (d *Discount) Active(t time.Time) bool {
	return !t.Before(d.Starts) && (d.Ends.IsZero() || t.Before(d.Ends))
}

// Covers reports whether p is eligible.
func (d *Discount) Covers(p *Product) bool {
	return len(d.ProductIDs)+len(d.Collections) == 0 || p.in(d.ProductIDs, d.Collections)
}

func (p *Product) in(ids, collections []string) bool {
	return slices.Contains(ids, p.ID) ||
		slices.ContainsFunc(p.Collections, func(h string) bool { return slices.Contains(collections, h) })
}
