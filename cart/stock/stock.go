// Package stock keeps a store from selling what it does not have.
//
// Checkout reserves units in an [Inventory], and then commits or releases them.
// An app that counts its own stock sets Store.Inventory, and its numbers are the
// only ones. Any other store gets a [Book], which counts in records:
//
//	err := store.Stock().Set(ctx, variantID, 40) // a delivery came in
//
// # Counts
//
// A Book knows the units on hand, and how many of those are held for payments
// under way. The difference is on sale. The units on hand start at the catalog's
// quantity, fall with each sale, and are replaced by a new count of the shelf.
// A count includes held units, and never changes a hold. These are new counts:
//
//   - A call of [Book.Set].
//   - A quantity with a later [catalog.Variant.Counted] than the last.
//     Package memory dates each quantity that changes while it serves, whether by
//     Put, by Replace or in a mirrored source.
//   - A quantity with no such date that differs from the catalog's last.
//
// So a restart with the same product file restores nothing, and time alone
// changes nothing. Four rules keep an old number from passing for a new count:
//
//   - A count that is older than the one in force is ignored. A file is as old as
//     its loading, so replicas that still run on the old file share the new count.
//   - A change that reaches several replicas is one count, as of the first that the
//     Book hears it from.
//   - Sales made after a count, but before the Book saw it, are taken off it, up
//     to the latest 16.
//   - A restart on a file with the previous quantity cannot be told from a
//     rollback. It can lower the units on hand, but not raise them.
package stock

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A Book is the [Inventory] that keeps one shop's stock in records. For a sale
// outside checkout, such as at a till, call Commit with an id of your own.
type Book struct {
	db     record.DB
	shopID string
	source catalog.Products
}

// NewBook counts in db the stock of the products in source.
func NewBook(db record.DB, shopID string, source catalog.Products) *Book {
	return &Book{db, shopID, source}
}

// keepReleased is how long a released id is remembered, which is far longer than
// any call of Reserve lasts.
const keepReleased = 7 * 24 * time.Hour

// A movement is what has been done under an id.
type movement struct {
	State state   `json:"state"`
	Held  []units `json:"held,omitempty"`
}

type state string

const (
	held      state = "held"
	committed state = "committed"
	released  state = "released"
	restocked state = "restocked"
)

// units are a line of a tracked variant.
type units struct {
	ProductID string `json:"product"`
	Line
	Shared bool `json:"shared,omitempty"` // see [catalog.Variant.SharedStock]

	backorder bool
	reading   *reading // nil for units that come from a record
}

// Reserve implements [Inventory].
func (b *Book) Reserve(ctx context.Context, id string, lines []Line) error {
	return b.move(ctx, id, lines, func(m *movement, all []units, s shelves) error {
		if m.State == released {
			return ErrReleased
		} else if m.State != "" {
			return nil
		}
		for i, u := range all {
			if left := s.tally(u).left(); left < u.Quantity && !u.backorder {
				return &Shortage{VariantID: u.VariantID, Left: max(0, left)}
			}
			s.hold(all[i:i+1], +1) // a later variant may share the count
		}
		*m = movement{held, all}
		return nil
	})
}

// Commit implements [Inventory].
func (b *Book) Commit(ctx context.Context, id string, lines []Line) error {
	return b.move(ctx, id, lines, func(m *movement, all []units, s shelves) error {
		switch m.State {
		case committed:
			return nil
		case held:
			all = m.Held
			s.hold(all, -1)
		}
		for _, u := range all {
			s.set(u, s.tally(u).selling(u.Quantity))
		}
		*m = movement{State: committed}
		return nil
	})
}

// Release implements [Inventory].
func (b *Book) Release(ctx context.Context, id string) error {
	return b.move(ctx, id, nil, func(m *movement, _ []units, s shelves) error {
		if m.State == held || m.State == "" {
			s.hold(m.Held, -1)
			*m = movement{State: released}
		}
		return nil
	})
}

// Restock implements [Inventory].
func (b *Book) Restock(ctx context.Context, id string, lines []Line) error {
	return b.move(ctx, id, lines, func(m *movement, all []units, s shelves) error {
		if m.State == "" {
			s.putBack(all)
			m.State = restocked
		}
		return nil
	})
}

// Adopt turns lines that were already counted as sold into a hold under id, unless
// the id is known. Payments that are pending in a database of format 1 took
// their units so, and checkout adopts them before it commits or releases.
func (b *Book) Adopt(ctx context.Context, id string, lines []Line) error {
	return b.move(ctx, id, lines, func(m *movement, all []units, s shelves) error {
		if m.State == "" {
			// A count since then already includes them.
			s.putBack(slices.DeleteFunc(slices.Clone(all), func(u units) bool { return !s.tally(u).At.IsZero() }))
			s.hold(all, +1)
			*m = movement{held, all}
		}
		return nil
	})
}

// Set records that a variant has n units on hand, as after a delivery. Units that
// are held for payments under way are among the n. A variant that is unknown or
// not tracked is [catalog.ErrNotFound].
func (b *Book) Set(ctx context.Context, variantID string, n int) error {
	all, err := b.lookUp(ctx, []Line{{variantID, 1}})
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return catalog.NotFoundf("The store tracks no stock for variant %.100q.", variantID)
	}
	return b.db.Update(ctx, func(tx record.Tx) error {
		return b.change(ctx, tx, all, func(s shelves) error {
			t := s.tally(all[0])
			t.Sales = nil
			s.set(all[0], t.counting(n, time.Now().UTC()))
			return nil
		})
	})
}

// lookUp reads the catalog, which cannot be done during an update. It returns the
// tracked variants of lines, each once.
func (b *Book) lookUp(ctx context.Context, lines []Line) ([]units, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	ids := make([]string, len(lines))
	for i, l := range lines {
		if l.Quantity <= 0 {
			return nil, fmt.Errorf("stock: the quantity of variant %.100q is %d, and must be positive", l.VariantID, l.Quantity)
		}
		ids[i] = l.VariantID
	}
	started := time.Now().UTC()
	items, err := b.source.Items(ctx, ids)
	if err != nil {
		return nil, err
	}
	var all []units
	at := map[string]int{}
	for _, l := range lines {
		it, ok := items[l.VariantID]
		if !ok || it.Variant.Stock == nil {
			continue
		}
		if i, ok := at[it.Variant.ID]; ok {
			all[i].Quantity += l.Quantity
			continue
		}
		at[it.Variant.ID] = len(all)
		all = append(all, units{it.Product.ID, Line{it.Variant.ID, l.Quantity}, it.Variant.SharedStock, it.Variant.Backorder, new(read(it.Product, &it.Variant, started))})
	}
	return all, nil
}

// move runs fn on an id's movement, the tracked units of lines, and the shelves of
// those and of what the id holds.
func (b *Book) move(ctx context.Context, id string, lines []Line, fn func(*movement, []units, shelves) error) error {
	if id == "" {
		return errors.New("stock: the id is empty")
	}
	all, err := b.lookUp(ctx, lines)
	if err != nil {
		return err
	}
	key := record.Key("stock-move", b.shopID, id)
	return b.db.Update(ctx, func(tx record.Tx) error {
		m, _, err := record.Load[movement](ctx, tx, key)
		if err != nil {
			return err
		}
		if err := b.change(ctx, tx, slices.Concat(all, m.Held), func(s shelves) error { return fn(&m, all, s) }); err != nil {
			return err
		}
		if m.State == released {
			return record.Save(tx, key, m, keepReleased)
		}
		return record.Save(tx, key, m, 0)
	})
}

// change runs fn on the shelves of all, brought up to date with their readings.
func (b *Book) change(ctx context.Context, tx record.Tx, all []units, fn func(shelves) error) error {
	ids := make([]string, len(all))
	for i, u := range all {
		ids[i] = u.ProductID
	}
	s, err := b.load(ctx, tx, ids)
	if err != nil {
		return err
	}
	before := map[string]marks{}
	for id, sh := range s {
		before[id] = sh.marks()
	}
	for _, u := range all {
		switch {
		case u.reading == nil:
		case s.has(u):
			t, _ := s.tally(u).after(*u.reading)
			s.set(u, t)
		default:
			s.set(u, newTally(*u.reading))
		}
	}
	if err := fn(s); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(s)) {
		b.mark(tx, id, before[id], s[id].marks())
		if err := record.Save(tx, b.key(id), s[id], 0); err != nil {
			return err
		}
	}
	return nil
}
