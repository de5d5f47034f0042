package stock

import (
	"context"

	"github.com/storetools/storetools/cart/record"
)

// Units is a quantity of one variant, ready to be taken or given back.
type Units = units

// Prepare reads the catalog for quantities by variant id.
func (b *Book) Prepare(ctx context.Context, quantities map[string]int) ([]Units, error) {
	var lines []Line
	for id, n := range quantities {
		lines = append(lines, Line{id, n})
	}
	return b.lookUp(ctx, lines)
}

// Take counts units as sold.
func (b *Book) Take(ctx context.Context, tx record.Tx, all []Units) error {
	return b.change(ctx, tx, all, func(s shelves) error {
		for _, u := range all {
			if left := s.tally(u).left(); left < u.Quantity && !u.Backorder {
				return &Shortage{u.VariantID, max(0, left), u}
			}
			s.set(u, s.tally(u).selling(u.Quantity))
		}
		return nil
	})
}

// Return gives back units that were taken.
func (b *Book) Return(ctx context.Context, tx record.Tx, all []Units) error {
	return b.change(ctx, tx, all, func(s shelves) error { s.putBack(all); return nil })
}
