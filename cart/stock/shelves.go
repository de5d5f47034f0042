package stock

import (
	"context"
	"slices"

	"github.com/storetools/storetools/cart/record"
)

// shelves are the records of some products, by product id. A product that has
// never been reserved or counted has none.
type shelves map[string]shelf

func (b *Book) key(productID string) string { return record.Key("stock", b.shopID, productID) }

// load reads the shelves of products at once, since on SQL each read is a round
// trip. It sorts them, so that two updates cannot wait on each other.
func (b *Book) load(ctx context.Context, g record.Getter, productIDs []string) (shelves, error) {
	slices.Sort(productIDs)
	productIDs = slices.Compact(productIDs)
	keys := make([]string, len(productIDs))
	for i, id := range productIDs {
		keys[i] = b.key(id)
	}
	records, err := record.LoadAll[shelf](ctx, g, keys...)
	s := shelves{}
	for i, r := range records {
		if r != nil {
			s[productIDs[i]] = *r
		}
	}
	return s, err
}

func (s shelves) tally(u units) tally { return s[u.ProductID][tallyKey(u.VariantID, u.Shared)] }

func (s shelves) has(u units) bool {
	_, ok := s[u.ProductID][tallyKey(u.VariantID, u.Shared)]
	return ok
}

func (s shelves) set(u units, t tally) {
	if s[u.ProductID] == nil {
		s[u.ProductID] = shelf{}
	}
	s[u.ProductID][tallyKey(u.VariantID, u.Shared)] = t
}

// hold adds all to the held units, or with a sign of −1 takes them off.
func (s shelves) hold(all []units, sign int) {
	for _, u := range all {
		t := s.tally(u)
		t.Held += sign * u.Quantity
		s.set(u, t)
	}
}

func (s shelves) putBack(all []units) {
	for _, u := range all {
		t := s.tally(u)
		t.Sold -= u.Quantity
		s.set(u, t)
	}
}
