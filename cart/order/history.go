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

// A Query selects orders.
type Query struct {
	Shopper  string            // whose they are; [Book.List] does not need one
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
	return b.list(ctx, q, record.Prefix("order-shopper", b.shop.ID, q.Shopper))
}

// List returns the shop's orders for the merchant, the newest first. Guests' orders
// are among them, and those remembered from other merchants are not. If q.Shopper
// is set, it returns only that shopper's.
func (b *Book) List(ctx context.Context, q Query) ([]*Order, error) {
	if q.Shopper != "" {
		return b.History(ctx, q.and(func(o *Order) bool { return o.Merchant.URL == "" }))
	}
	if err := b.Reindex(ctx); err != nil {
		return nil, err
	}
	return b.list(ctx, q, record.Prefix("order-time", b.shop.ID))
}

// and returns the query with a further condition, which is tested first.
func (q Query) and(keep func(*Order) bool) Query {
	also := q.Keep
	q.Keep = func(o *Order) bool { return keep(o) && (also == nil || also(o)) }
	return q
}

// list reads an index whose keys are the prefix and a cursor.
func (b *Book) list(ctx context.Context, q Query, prefix string) ([]*Order, error) {
	r := record.Range{Prefix: prefix, Reverse: true, Limit: q.limit()}
	if end := record.Time(q.To); !q.To.IsZero() && (q.After == "" || end < q.After) {
		q.After = end
	}
	if q.After != "" {
		r.After = prefix + record.Key(q.After)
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
			switch {
			case o.Placed.Before(q.From):
				return list, nil
			case q.Keep == nil || q.Keep(o):
				if list = append(list, o); len(list) == q.limit() {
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
