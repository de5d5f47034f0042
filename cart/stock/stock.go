// Package stock counts the units that a store has sold, and shows a read-only
// catalog with those units taken off.
//
//	err := store.Stock().Set(ctx, variantID, 40) // a delivery came in
//
// Sales are counted against the quantity that the catalog gave at the time. So
// a restart with the same product file restores nothing, and a file with a new
// quantity is taken as a new count of the shelf.
//
// A checkout takes its own units. For a sale elsewhere, such as at a till, call
// [Book.Prepare], and then [Book.Take] in the update that records the sale.
package stock

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A Book keeps one shop's stock in records.
type Book struct {
	db     record.DB
	shopID string
	source catalog.Products
}

// NewBook counts in db the sales of the products in source. If source is the
// view of another Book, the new one takes that book's place.
func NewBook(db record.DB, shopID string, source catalog.Products) *Book {
	if view, ok := source.(products); ok {
		source = view.source
	}
	return &Book{db, shopID, source}
}

// Units is a quantity of one variant, ready to be taken or given back.
type Units struct {
	ProductID string `json:"product"`
	VariantID string `json:"variant"`
	Name      string `json:"name"`
	Quantity  int    `json:"quantity"`
	Counted   int    `json:"counted"` // the catalog's own quantity
	Backorder bool   `json:"backorder,omitempty"`
}

// A Shortage is the error for units that are not there.
type Shortage struct {
	Units Units
	Left  int
}

func (s *Shortage) Error() string { return "stock: not enough of " + s.Units.Name }

func (b *Book) key(productID string) string { return record.Key("stock", b.shopID, productID) }

// Prepare reads the catalog for quantities by variant id, which [Book.Take]
// cannot do during an update. Variants whose stock is not tracked are left out.
func (b *Book) Prepare(ctx context.Context, quantities map[string]int) ([]Units, error) {
	items, err := b.source.Items(ctx, slices.Collect(maps.Keys(quantities)))
	if err != nil {
		return nil, err
	}
	var units []Units
	for id, it := range items {
		if v := it.Variant; v.Stock != nil {
			units = append(units, Units{it.Product.ID, v.ID, it.Name(), quantities[id], *v.Stock, v.Backorder})
		}
	}
	// One order for all updates, so that two cannot wait on each other.
	slices.SortFunc(units, func(x, y Units) int {
		return cmp.Or(cmp.Compare(x.ProductID, y.ProductID), cmp.Compare(x.VariantID, y.VariantID))
	})
	return units, nil
}

// Take counts units as sold. If some are not there it returns a [*Shortage],
// and the update must fail.
func (b *Book) Take(ctx context.Context, tx record.Tx, units []Units) error {
	return b.change(ctx, tx, units, func(u Units, t tally) (tally, error) {
		left := t.left(u.Counted)
		if left < u.Quantity && !u.Backorder {
			return t, &Shortage{u, max(0, left)}
		}
		return t.leaving(u.Counted, left-u.Quantity), nil
	})
}

// Return gives back units that were taken.
func (b *Book) Return(ctx context.Context, tx record.Tx, units []Units) error {
	return b.change(ctx, tx, units, func(u Units, t tally) (tally, error) {
		if t.knows(u.Counted) {
			t.Sold -= u.Quantity
		}
		return t, nil
	})
}

// Set records that a variant has n units on hand, as after a delivery. A
// variant that is unknown or not tracked is [catalog.ErrNotFound].
func (b *Book) Set(ctx context.Context, variantID string, n int) error {
	units, err := b.Prepare(ctx, map[string]int{variantID: n})
	if err != nil {
		return err
	}
	if len(units) == 0 {
		return catalog.NotFoundf("The store tracks no stock for variant %.100q.", variantID)
	}
	return b.db.Update(ctx, func(tx record.Tx) error {
		return b.change(ctx, tx, units, func(u Units, t tally) (tally, error) { return t.leaving(u.Counted, n), nil })
	})
}

// change reads all its records at once, since on SQL each read is a round trip.
func (b *Book) change(ctx context.Context, tx record.Tx, units []Units, fn func(Units, tally) (tally, error)) error {
	ids := make([]string, len(units))
	for i, u := range units {
		ids[i] = u.ProductID
	}
	byProduct, err := b.tallies(ctx, tx, slices.Compact(ids))
	if err != nil {
		return err
	}
	for _, u := range units {
		if byProduct[u.ProductID] == nil {
			byProduct[u.ProductID] = map[string]tally{}
		}
		tallies := byProduct[u.ProductID]
		if tallies[u.VariantID], err = fn(u, tallies[u.VariantID]); err != nil {
			return err
		}
	}
	for id, tallies := range byProduct {
		if err := record.Save(tx, b.key(id), tallies, 0); err != nil {
			return err
		}
	}
	return nil
}
