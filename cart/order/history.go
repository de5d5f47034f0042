package order

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
)

// A Query selects among one shopper's orders.
type Query struct {
	Shopper  string
	From, To time.Time         // placed at or after From, and before To; zero for no bound
	Keep     func(*Order) bool // nil keeps all
	After    string            // the [Order.Cursor] of the last order of the page before
	Limit    int               // zero means 25
}

// Cursor returns the order's place in a history. Cursors sort as the times of
// their orders do, also between shops. They hold no secret.
func (o *Order) Cursor() string {
	return fmt.Sprintf("%s_%.8x", record.Time(o.Placed), sha256.Sum256([]byte(cmp.Or(o.ID, o.Number))))
}

// Page returns those of a shopper's orders that q selects, the newest first. It is
// for a [System] that has read them all, or all between q.From and q.To. It does
// not look at their Shopper, and it reorders the slice.
func (q Query) Page(orders []*Order) []*Order {
	slices.SortFunc(orders, newestFirst)
	var page []*Order
	for _, o := range orders {
		inTime := !o.Placed.Before(q.From) && (q.To.IsZero() || o.Placed.Before(q.To))
		if inTime && (q.After == "" || o.Cursor() < q.After) && (q.Keep == nil || q.Keep(o)) {
			if page = append(page, o); len(page) == q.limit() {
				break
			}
		}
	}
	return page
}

func (q Query) limit() int { return cmp.Or(max(q.Limit, 0), 25) }

func newestFirst(a, b *Order) int {
	if c := b.Placed.Compare(a.Placed); c != 0 {
		return c
	}
	return cmp.Compare(b.Cursor(), a.Cursor())
}

// History returns a shopper's orders, the newest first. A guest has none.
func (b *Book) History(ctx context.Context, q Query) ([]*Order, error) {
	if q.Shopper == "" {
		return nil, nil
	}
	limit := cmp.Or(max(q.Limit, 0), 25)
	r := record.Range{Prefix: record.Prefix("order-shopper", b.shop.ID, q.Shopper), Reverse: true, Limit: limit}
	if end := record.Time(q.To); !q.To.IsZero() && (q.After == "" || end < q.After) {
		q.After = end
	}
	if q.After != "" {
		r.After = b.key("order-shopper", q.Shopper, q.After)
	}
	var list []*Order
	for {
		index, err := b.db.List(ctx, r)
		if err != nil {
			return nil, err
		}
		orders, err := b.loadIndexed(ctx, index)
		if err != nil {
			return nil, err
		}
		for _, o := range orders {
			if o == nil {
				continue
			}
			switch b.link(o); {
			case o.Placed.Before(q.From):
				return list, nil
			case q.Keep == nil || q.Keep(o):
				if list = append(list, o); len(list) == limit {
					return list, nil
				}
			}
		}
		if len(index) < r.Limit {
			return list, nil
		}
		r.After, r.Limit = index[len(index)-1].Key, min(2*r.Limit, 500)
	}
}

func (b *Book) loadIndexed(ctx context.Context, index []record.Record) ([]*Order, error) {
	ids, err := record.Decode[string](index)
	if err != nil {
		return nil, err
	}
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = b.key("order", id)
	}
	return record.LoadAll[Order](ctx, b.db, keys...)
}
