package backendtest

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var inventoryChecks = []check{
	{"Repeats", checkInventoryRepeats},
	{"AllOrNothing", checkReserveAllOrNothing},
	{"OutOfOrder", checkInventoryOutOfOrder},
	{"Race", checkReserveRace},
}

// RunInventory checks a store's [stock.Inventory] on the app's own sample data,
// which needs two tracked variants with at least three units each. For each promise
// it calls open, which returns a new store. [Run] makes the same checks.
func RunInventory(t *testing.T, open func(*testing.T) *storetools.Store) {
	for _, c := range inventoryChecks {
		t.Run(c.name, func(t *testing.T) { c.run(t, open(t)) })
	}
}

// A shelf is an inventory with two of its variants.
type shelf struct {
	stock.Inventory
	t     *testing.T
	store *storetools.Store
	a, b  catalog.Variant
}

func openShelf(t *testing.T, s *storetools.Store) shelf {
	inventory := s.Inventory
	if book := s.Stock(); book != nil {
		inventory = book
	}
	if inventory == nil {
		t.Fatal("the store has no inventory")
	}
	var stocked []catalog.Variant
	for _, p := range testutil.Must(s.Catalog().ListProducts(t.Context(), catalog.Query{Limit: 100}))(t).Products {
		for _, v := range p.Variants {
			if v.Stock != nil && *v.Stock >= 3 && !v.Backorder && !v.SoldOut {
				stocked = append(stocked, v)
			}
		}
	}
	if len(stocked) < 2 {
		t.Fatal("the store needs two tracked variants with at least three units each")
	}
	return shelf{inventory, t, s, stocked[0], stocked[1]}
}

func units(v catalog.Variant, n int) []stock.Line {
	return []stock.Line{{VariantID: v.ID, Quantity: n}}
}

// gone checks how many units of each variant the catalog has taken off sale.
func (s shelf) gone(when string, a, b int) {
	s.t.Helper()
	items := testutil.Must(s.store.Catalog().Items(s.t.Context(), []string{s.a.ID, s.b.ID}))(s.t)
	got := []int{*s.a.Stock - *items[s.a.ID].Variant.Stock, *s.b.Stock - *items[s.b.ID].Variant.Stock}
	testutil.Equal(s.t, "units off sale "+when, []int{a, b}, got)
}

func checkInventoryRepeats(t *testing.T, store *storetools.Store) {
	ctx, s := t.Context(), openShelf(t, store)
	both := append(units(s.a, 2), units(s.b, 1)...)
	for _, step := range []struct {
		what string
		call func() error
		a, b int
	}{
		{"Reserve", func() error { return s.Reserve(ctx, "one", both) }, 2, 1},
		{"a second Reserve", func() error { return s.Reserve(ctx, "two", units(s.b, 2)) }, 2, 3},
		{"Commit", func() error { return s.Commit(ctx, "one", both) }, 2, 3},
		{"Release", func() error { return s.Release(ctx, "two") }, 2, 1},
		{"Reserve of a committed id", func() error { return s.Reserve(ctx, "one", both) }, 2, 1},
		{"Release of a committed id", func() error { return s.Release(ctx, "one") }, 2, 1},
		{"Commit after that", func() error { return s.Commit(ctx, "one", both) }, 2, 1},
		{"Restock", func() error { return s.Restock(ctx, "refund", units(s.a, 1)) }, 1, 1},
	} {
		testutil.Together(t, 5, func(int) error { return step.call() })
		s.gone("after five calls of "+step.what, step.a, step.b)
	}
}

func checkReserveAllOrNothing(t *testing.T, store *storetools.Store) {
	ctx, s := t.Context(), openShelf(t, store)
	lines := append(units(s.a, 1), append(units(s.b, *s.b.Stock), units(s.b, 1)...)...) // too many only together
	err := s.Reserve(ctx, "short", lines)
	if short, ok := errors.AsType[*stock.Shortage](err); !ok || short.VariantID != s.b.ID || short.Left > *s.b.Stock {
		t.Errorf("got error %v, want a shortage of variant %s", err, s.b.ID)
	}
	s.gone("after a shortage", 0, 0)
	testutil.Check(t, s.Release(ctx, "short"))
	s.gone("after its release", 0, 0)

	lines = append(units(s.a, 1), stock.Line{VariantID: "999999999", Quantity: 1})
	testutil.Check(t, errors.Join(s.Reserve(ctx, "unknown", lines), s.Commit(ctx, "unknown", lines)))
	s.gone("after a sale with an unknown variant", 1, 0)
}

func checkInventoryOutOfOrder(t *testing.T, store *storetools.Store) {
	ctx, s := t.Context(), openShelf(t, store)
	testutil.Check(t, s.Release(ctx, "late"))
	if err := s.Reserve(ctx, "late", units(s.a, 1)); !errors.Is(err, stock.ErrReleased) {
		t.Errorf("Reserve after Release: got error %v, want stock.ErrReleased", err)
	}
	s.gone("after a late Reserve", 0, 0)

	testutil.Together(t, 5, func(int) error { return s.Commit(ctx, "late", units(s.a, 1)) })
	s.gone("after Commit of a released id", 1, 0)

	// The buyer has paid, though another now holds every unit.
	testutil.Check(t, errors.Join(s.Reserve(ctx, "all", units(s.b, *s.b.Stock)), s.Commit(ctx, "unreserved", units(s.b, 2)), s.Release(ctx, "all")))
	s.gone("after Commit with no hold", 1, 2)
}

func checkReserveRace(t *testing.T, store *storetools.Store) {
	ctx, s := t.Context(), openShelf(t, store)
	if spare := *s.a.Stock - 3; spare > 0 {
		testutil.Check(t, s.Reserve(ctx, "spare", units(s.a, spare)))
	}
	var held atomic.Int64
	testutil.Together(t, 20, func(i int) error {
		err := s.Reserve(ctx, fmt.Sprint("buyer-", i), units(s.a, 1))
		if _, short := errors.AsType[*stock.Shortage](err); short {
			return nil
		}
		held.Add(1)
		return err
	})
	testutil.Equal(t, "buyers who hold one of the last three units", 3, held.Load())
	s.gone("after the race", *s.a.Stock, 0)
}
