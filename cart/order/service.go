package order

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// keepAnnounced is how long a repeated write to the app's system is known to have
// had its event. After that the event comes again, which a handler allows for.
const keepAnnounced = 30 * 24 * time.Hour

// A Service is a shop's orders, wherever they are kept. It is a [System] that holds
// no state of its own, and queues an event for each write.
type Service struct {
	Records record.DB
	Shop    *catalog.Shop
	System  System       // if nil, a [Book] in Records keeps the orders
	Finder  Finder       // if set, it is asked before that Book
	Events  *event.Queue // may be nil
}

func (s *Service) book() *Book { return &Book{s.Events, s.Records, s.Shop} }

// finders returns the places where an order may be, in the order to ask them.
func (s *Service) finders() []Finder {
	switch {
	case s.System != nil:
		return []Finder{s.System}
	case s.Finder != nil:
		return []Finder{s.Finder, s.book()}
	}
	return []Finder{s.book()}
}

// OrderByNumber implements [Finder].
func (s *Service) OrderByNumber(ctx context.Context, number string) (*Order, error) {
	return s.find(func(f Finder) (*Order, error) { return f.OrderByNumber(ctx, number) })
}

// OrderByTracking implements [Finder].
func (s *Service) OrderByTracking(ctx context.Context, trackingNumber string) (*Order, error) {
	return s.find(func(f Finder) (*Order, error) { return f.OrderByTracking(ctx, trackingNumber) })
}

func (s *Service) find(ask func(Finder) (*Order, error)) (*Order, error) {
	var miss error
	for _, f := range s.finders() {
		o, err := ask(f)
		if !isMiss(err) {
			return s.linked(o), err
		}
		miss = cmp.Or(miss, err)
	}
	return nil, miss
}

// isMiss reports whether a finder looked for an order and found none.
func isMiss(err error) bool {
	return errors.Is(err, catalog.ErrNotFound) || catalog.CodeOf(err) == catalog.CodeTooBroad
}

// linked returns an order of the app's system with an id and a page.
func (s *Service) linked(o *Order) *Order {
	if o == nil || s.System == nil {
		return o
	}
	o = new(*o)
	o.ID = cmp.Or(o.ID, o.Number)
	o.URL = s.Shop.Absolute(cmp.Or(o.URL, s.Shop.OrderURL(o.ID)))
	return o
}

// Placed returns the order that PlaceOrder gave this number, as it is now. Unlike
// OrderByNumber it never asks Finder, whose order of that number may be another.
func (s *Service) Placed(ctx context.Context, number string) (*Order, error) {
	if s.System == nil {
		return s.book().exactly(ctx, s.Records, number)
	}
	return s.OrderByNumber(ctx, number)
}

// PlaceOrder implements [System].
func (s *Service) PlaceOrder(ctx context.Context, key string, o *Order) (*Order, error) {
	if s.System == nil {
		return s.book().PlaceOrder(ctx, key, o)
	}
	placed, err := s.System.PlaceOrder(ctx, key, o)
	if err != nil {
		return nil, err
	}
	if placed == nil || placed.Number == "" {
		return nil, fmt.Errorf("order: PlaceOrder of %T returned no order number", s.System)
	}
	placed = s.linked(placed)
	return placed, s.announceOnce(ctx, event.OrderPlaced, key, Change{Order: placed})
}

// RefundOrder implements [System]. It only keeps the record. To move the money and
// the stock as well, use package checkout.
func (s *Service) RefundOrder(ctx context.Context, number string, r Refund) (*Order, error) {
	if s.System == nil {
		return s.book().RefundOrder(ctx, number, r)
	}
	o, err := s.System.RefundOrder(ctx, number, r)
	if err != nil {
		return nil, err
	}
	c := Change{s.linked(o), &r}
	return c.Order, s.announceOnce(ctx, c.eventType(), r.ID, c)
}

// announceOnce queues the event of a write to the app's system. If that fails, so
// does the write, and its caller repeats both.
func (s *Service) announceOnce(ctx context.Context, typ event.Type, key string, c Change) error {
	if s.Events == nil {
		return nil
	}
	defer s.Events.Remind(ctx)
	key = record.Key("order-announced", s.Shop.ID, string(typ), key)
	return s.Records.Update(ctx, func(tx record.Tx) error {
		if _, done, err := record.Load[bool](ctx, tx, key); done || err != nil {
			return err
		}
		return errors.Join(record.Save(tx, key, true, keepAnnounced), s.Events.Add(tx, typ, c.Order.Number, c))
	})
}

// History implements [System]. It includes the orders that the shopper placed with
// other merchants; see [Book.Remember]. A guest has none.
//
// With a Finder, an order in Records has the status and the shipments of the
// Finder's order of that number, if that is the same buyer's.
func (s *Service) History(ctx context.Context, q Query) ([]*Order, error) {
	switch {
	case q.Shopper == "":
		return nil, nil
	case s.System != nil:
		return s.merged(ctx, q)
	case s.Finder != nil:
		return s.refreshed(ctx, q)
	}
	return s.book().History(ctx, q)
}

func (s *Service) merged(ctx context.Context, q Query) ([]*Order, error) {
	q.Limit = q.limit()
	own, err := s.System.History(ctx, q)
	if err != nil {
		return nil, err
	}
	all, err := s.book().History(ctx, q.and(func(o *Order) bool { return o.Merchant.URL != "" }))
	if err != nil {
		return nil, err
	}
	for _, o := range own {
		all = append(all, s.linked(o))
	}
	slices.SortFunc(all, newestFirst)
	return all[:min(len(all), q.Limit)], nil
}

func (s *Service) refreshed(ctx context.Context, q Query) ([]*Order, error) {
	var failure error
	keep := q.Keep
	q.Keep = func(o *Order) bool {
		if failure == nil && o.Merchant.URL == "" {
			switch theirs, err := s.Finder.OrderByNumber(ctx, o.Number); {
			case err == nil && o.sameBuyer(theirs):
				o.Status, o.Shipments = cmp.Or(theirs.Status, o.Status), theirs.Shipments
			case err != nil && !isMiss(err):
				failure = err
			}
		}
		return failure != nil || keep == nil || keep(o) // a failure fills the page, to end it
	}
	list, err := s.book().History(ctx, q)
	if err = cmp.Or(failure, err); err != nil {
		return nil, err
	}
	return list, nil
}

func (o *Order) sameBuyer(other *Order) bool {
	return o.ID == other.ID || o.Shopper != "" && o.Shopper == other.Shopper || o.belongsTo(other.Buyer.Email, other.Buyer.Phone)
}
