package order

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// indexKeys returns the keys of the records that lead to o. Each holds its id.
func (b *Book) indexKeys(o *Order) []string {
	var keys []string
	if o.Shopper != "" {
		keys = append(keys, b.key("order-shopper", o.Shopper, o.Cursor()))
	}
	if o.Merchant != (catalog.Link{}) {
		return keys
	}
	keys = append(keys, b.key("order-number", NumberKey(o.Number)))
	for _, s := range o.Shipments {
		if k := TrackingKey(s.TrackingNumber); k != "" {
			keys = append(keys, b.key("order-tracking", k))
		}
	}
	return append(keys, b.laterIndexKeys(o)...)
}

// laterIndexKeys returns those of the indexes that format 1 lacks.
func (b *Book) laterIndexKeys(o *Order) []string {
	if o.Merchant != (catalog.Link{}) {
		return nil
	}
	keys := []string{b.key("order-time", o.Cursor())}
	if s := spell(o.Number); s.digits != NumberKey(o.Number) {
		keys = append(keys, b.key("order-digits", s.indexPart(), NumberKey(o.Number)))
	}
	return keys
}

// A counter numbers orders. It also shows whether all of them are indexed: a
// version that does not know the later indexes, which may still be running during
// a deploy, advances Last and not Indexed.
type counter struct {
	Last     int64 `json:"-"`        // the highest number, which has a record of its own
	Indexed  int64 `json:"indexed"`  // how far writes that kept every index have advanced Last
	Repaired int64 `json:"repaired"` // how much of the rest Reindex has covered
	Scanned  bool  `json:"scanned"`  // Reindex has run
}

func (b *Book) loadCounter(ctx context.Context, g record.Getter) (c counter, err error) {
	values, err := g.Get(ctx, b.key("order-counter"), b.key("order-indexed"))
	for i, into := range []any{&c.Last, &c} {
		if err == nil && values[i] != nil {
			err = json.Unmarshal(values[i], into)
		}
	}
	return c, err
}

// advance stores the counter with last as its highest number.
func (b *Book) advance(tx record.Tx, c counter, last int64) error {
	c.Indexed += last - c.Last
	return errors.Join(record.Save(tx, b.key("order-counter"), last, 0), record.Save(tx, b.key("order-indexed"), c, 0))
}

// Reindex adds the orders that an earlier version stored to the indexes that it
// lacked. It costs one read if there are none. Store.Run calls it, and so does
// whatever needs those indexes, so an app does not have to.
func (b *Book) Reindex(ctx context.Context) error {
	before, err := b.loadCounter(ctx, b.db)
	unindexed := before.Last - before.Indexed
	if err != nil || before.Scanned && before.Repaired >= unindexed {
		return err
	}
	for r := (record.Range{Prefix: record.Prefix("order", b.shop.ID), Limit: batch}); ; {
		records, err := b.db.List(ctx, r)
		if err == nil {
			err = b.db.Update(ctx, func(tx record.Tx) error { return b.reindex(ctx, tx, records) })
		}
		if err != nil {
			return err
		}
		if len(records) < r.Limit {
			break
		}
		r.After = records[len(records)-1].Key
	}
	return b.db.Update(ctx, func(tx record.Tx) error {
		c, err := b.loadCounter(ctx, tx)
		if err != nil {
			return err
		}
		c.Scanned, c.Repaired = true, max(c.Repaired, unindexed)
		return record.Save(tx, b.key("order-indexed"), c, 0)
	})
}

// reindex reads the orders again, since they may have changed since the listing.
func (b *Book) reindex(ctx context.Context, tx record.Tx, listed []record.Record) error {
	keys := make([]string, len(listed))
	for i, r := range listed {
		keys[i] = r.Key
	}
	orders, err := record.LoadAll[Order](ctx, tx, keys...)
	for _, o := range slices.DeleteFunc(orders, func(o *Order) bool { return o == nil }) {
		for _, key := range b.laterIndexKeys(o) {
			err = errors.Join(err, record.Save(tx, key, o.ID, 0))
		}
	}
	return err
}

// loadIndexed returns the orders that index records lead to.
func (b *Book) loadIndexed(ctx context.Context, index []record.Record) ([]*Order, error) {
	ids, err := record.Decode[string](index)
	if err != nil {
		return nil, err
	}
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = b.key("order", id)
	}
	orders, err := record.LoadAll[Order](ctx, b.db, keys...)
	orders = slices.DeleteFunc(orders, func(o *Order) bool { return o == nil })
	for _, o := range orders {
		b.link(o)
	}
	return orders, err
}
