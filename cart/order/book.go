package order

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

const (
	firstNumber = 1001
	batch       = 200 // orders in one update
)

// A Book keeps one shop's orders in records, where they never expire. It is a
// [System].
type Book struct {
	// Events is told of each [Change], in the update that makes it. It may be nil.
	Events *event.Queue

	db   record.DB
	shop *catalog.Shop
}

// NewBook keeps the orders of shop in db.
func NewBook(db record.DB, shop *catalog.Shop) *Book { return &Book{db: db, shop: shop} }

func (b *Book) key(kind string, parts ...string) string {
	return record.Key(append([]string{kind, b.shop.ID}, parts...)...)
}

// PlaceOrder implements [System]. Orders are numbered from 1001.
func (b *Book) PlaceOrder(ctx context.Context, key string, o *Order) (placed *Order, err error) {
	if key == "" {
		return nil, errNoKey
	}
	index := b.key("order-key", key)
	err = b.db.Update(ctx, func(tx record.Tx) (err error) {
		if placed, err = b.follow(ctx, tx, index); !errors.Is(err, catalog.ErrNotFound) {
			return err
		}
		c, err := b.loadCounter(ctx, tx)
		if err != nil {
			return err
		}
		last := max(c.Last+1, firstNumber)
		placed = new(*o)
		placed.ID, placed.Number, placed.Placed, placed.Status, placed.URL = "", strconv.FormatInt(last, 10), time.Time{}, "", ""
		b.complete(placed)
		return errors.Join(b.advance(tx, c, last), b.save(tx, placed), record.Save(tx, index, placed.ID, 0), announce(tx, b.Events, Change{Order: placed}))
	})
	if err != nil {
		return nil, err
	}
	b.Events.Remind(ctx)
	return placed, nil
}

// RefundOrder implements [System].
func (b *Book) RefundOrder(ctx context.Context, number string, r Refund) (*Order, error) {
	if r.ID == "" {
		return nil, errNoKey
	}
	return b.Update(ctx, number, func(o *Order) error {
		o.AddRefund(r)
		return nil
	})
}

// Import adds orders from before the book, or from another sales channel. Each
// needs a number, and one whose number is taken is left as it is, so an import
// can be repeated. New orders are numbered past the imported ones.
func (b *Book) Import(ctx context.Context, orders ...Order) error {
	if i := slices.IndexFunc(orders, func(o Order) bool { return NumberKey(o.Number) == "" }); i >= 0 {
		return fmt.Errorf("order: order %d of the import has no number", i+1)
	}
	for some := range slices.Chunk(orders, batch) {
		if err := b.db.Update(ctx, func(tx record.Tx) error { return b.importBatch(ctx, tx, some) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *Book) importBatch(ctx context.Context, tx record.Tx, orders []Order) error {
	c, err := b.loadCounter(ctx, tx)
	if err != nil {
		return err
	}
	last := c.Last
	keys := make([]string, len(orders))
	for i := range orders {
		keys[i] = b.key("order-number", NumberKey(orders[i].Number))
	}
	taken, err := tx.Get(ctx, keys...)
	if err != nil {
		return err
	}
	for i, o := range orders {
		if taken[i] != nil || slices.Contains(keys[:i], keys[i]) {
			continue
		}
		o.ID, o.Number = "", strings.TrimPrefix(strings.TrimSpace(o.Number), "#")
		if n, err := strconv.ParseInt(NumberKey(o.Number), 10, 62); err == nil {
			last = max(last, n)
		}
		b.complete(&o)
		if err := b.save(tx, &o); err != nil {
			return err
		}
	}
	return b.advance(tx, c, last)
}

// Remember adds an order that a shopper placed with another merchant to their
// [Book.History]. It is not found by number, since the number is not this
// shop's. It needs a Merchant, a Shopper and an ID, and is remembered once.
func (b *Book) Remember(ctx context.Context, o Order) error {
	if o.Merchant.URL == "" || o.Shopper == "" || o.ID == "" {
		return errors.New("order: a remembered order needs a merchant's URL, a shopper and an id")
	}
	b.complete(&o)
	return b.db.Update(ctx, func(tx record.Tx) error {
		if _, found, err := record.Load[Order](ctx, tx, b.key("order", o.ID)); found || err != nil {
			return err
		}
		return b.save(tx, &o)
	})
}

func (b *Book) complete(o *Order) {
	if o.ID == "" {
		o.ID = rand.Text()
	}
	b.link(o)
	if o.Placed.IsZero() {
		o.Placed = time.Now().UTC()
	}
	o.Status = cmp.Or(o.Status, Confirmed)
}

// link gives an order the shop's usual page, unless it has another.
func (b *Book) link(o *Order) {
	if o.URL == "" && o.Merchant == (catalog.Link{}) {
		o.URL = b.shop.OrderURL(o.ID)
	}
}

// save writes an order and its index records, apart from those under skip.
func (b *Book) save(tx record.Tx, o *Order, skip ...string) error {
	for _, key := range b.indexKeys(o) {
		if slices.Contains(skip, key) {
			continue
		}
		if err := record.Save(tx, key, o.ID, 0); err != nil {
			return err
		}
	}
	stored := *o
	if o.URL == b.shop.OrderURL(o.ID) {
		stored.URL = "" // so that it follows a shop that moves
	}
	return record.Save(tx, b.key("order", o.ID), stored, 0)
}

// Update runs fn on the order with this number, and stores and returns the
// result, with no other update in between. It may run fn more than once. An
// order keeps its id and number. An unknown number is [catalog.ErrNotFound].
//
// A status of [Canceled] or [Refunded] that fn sets is announced as a [Change], but
// moves neither money nor stock. Package checkout does all three.
func (b *Book) Update(ctx context.Context, number string, fn func(*Order) error) (o *Order, err error) {
	var changes []Change
	err = b.db.Update(ctx, func(tx record.Tx) (err error) {
		if o, err = b.exactly(ctx, tx, number); err != nil {
			return err
		}
		status, refunds := o.Status, len(o.Refunds)
		if err := b.rewrite(ctx, tx, o, fn); err != nil {
			return err
		}
		changes = changesSince(o, status, refunds)
		return announce(tx, b.Events, changes...)
	})
	if err != nil {
		return nil, err
	}
	if len(changes) > 0 {
		b.Events.Remind(ctx)
	}
	return o, nil
}

// Claim gives a shopper who has just signed in the orders that they placed as a
// guest. An order's id is the proof, so keep the ids in the session of the browser
// that paid, and never take them from a request. An order that is unknown, or
// that already has a shopper, is skipped.
func (b *Book) Claim(ctx context.Context, shopper string, orderIDs ...string) error {
	if shopper == "" {
		return errors.New("order: a guest cannot claim orders")
	}
	return b.db.Update(ctx, func(tx record.Tx) error {
		for _, id := range orderIDs {
			o, err := b.load(ctx, tx, id)
			if err == nil && o.Shopper == "" {
				err = b.rewrite(ctx, tx, o, func(o *Order) error {
					o.Shopper = shopper
					return nil
				})
			}
			if err != nil && !errors.Is(err, catalog.ErrNotFound) {
				return err
			}
		}
		return nil
	})
}

// rewrite runs fn on a stored order, and stores it with its index records.
func (b *Book) rewrite(ctx context.Context, tx record.Tx, o *Order, fn func(*Order) error) error {
	id, number, oldKeys := o.ID, o.Number, b.indexKeys(o)
	if err := fn(o); err != nil {
		return err
	}
	o.ID, o.Number = id, number
	holders, err := record.LoadAll[string](ctx, tx, oldKeys...)
	if err != nil {
		return err
	}
	var passedOn []string // carriers reuse tracking numbers, and the later order keeps one
	for i, holder := range holders {
		if holder != nil && *holder != id {
			passedOn = append(passedOn, oldKeys[i])
		} else {
			tx.Delete(oldKeys[i])
		}
	}
	return b.save(tx, o, passedOn...)
}

// Order returns the order with this id, or [catalog.ErrNotFound].
func (b *Book) Order(ctx context.Context, id string) (*Order, error) { return b.load(ctx, b.db, id) }

// OrderByTracking implements [Finder]. Case, spaces and hyphens do not matter.
// A number that a carrier has reused finds the order that got it last.
func (b *Book) OrderByTracking(ctx context.Context, trackingNumber string) (*Order, error) {
	return b.follow(ctx, b.db, b.key("order-tracking", TrackingKey(trackingNumber)))
}

var (
	errNoOrder = catalog.NotFoundf("There is no such order.")
	errNoKey   = errors.New("order: a write needs a key or an id, to be safe to repeat")
)

func (b *Book) follow(ctx context.Context, g record.Getter, indexKey string) (*Order, error) {
	id, found, err := record.Load[string](ctx, g, indexKey)
	if !found {
		return nil, cmp.Or(err, errNoOrder)
	}
	return b.load(ctx, g, id)
}

func (b *Book) load(ctx context.Context, g record.Getter, id string) (*Order, error) {
	o, found, err := record.Load[*Order](ctx, g, b.key("order", id))
	if !found {
		return nil, cmp.Or(err, errNoOrder)
	}
	b.link(o)
	return o, nil
}
