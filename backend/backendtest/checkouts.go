package backendtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
)

var checkoutChecks = []check{
	{"CompleteOnce", checkCompleteOnce},
	{"LastUnit", checkLastUnit},
	{"Decline", checkDecline},
	{"UnknownOutcome", checkUnknownOutcome},
	{"OnePerCart", checkOneCheckoutPerCart},
}

var orderChecks = []check{
	{"Import", checkImportOrders},
	{"History", checkOrderHistory},
}

// A till is a store's checkout with a test gateway.
type till struct {
	*checkout.Service
	t       *testing.T
	store   *storetools.Store
	gateway *paytest.Gateway
}

func openTill(t *testing.T, s *storetools.Store) till {
	gateway := paytest.NewGateway(s.Records)
	s.Payments, s.Shipping = gateway, checkout.Rates{{ID: "post", Title: "Post", Price: 500}}
	return till{s.CheckoutService(), t, s, gateway}
}

// lastPan returns a checkout for the one pan in stock.
func (k till) lastPan() *checkout.Checkout {
	c := must(k.Create(k.t.Context(), checkout.Details{
		Entries:      []cart.Entry{entry(k.t, k.store, "iron-pan", 0, 1)},
		Buyer:        order.Contact{Email: "ada@example.com"},
		Destinations: []checkout.Destination{{Address: order.Address{Street: "1 Quay St", City: "Cork", Country: "IE"}}},
		OptionID:     "post",
	}))(k.t)
	equal(k.t, "status", checkout.Ready, c.Status)
	return c
}

func (k till) pay(c *checkout.Checkout, token string) (*checkout.Checkout, error) {
	return k.Complete(k.t.Context(), c.ID, checkout.Payment{Instrument: paytest.Instrument(token), Quote: c.Quote, Shopper: "ada"})
}

// sold checks that so many pans have been charged for, ordered and taken from stock.
func (k till) sold(n int) {
	k.t.Helper()
	ctx := k.t.Context()
	charges, orders := must(k.gateway.Charged(ctx))(k.t), must(k.Orders.History(ctx, order.Query{Shopper: "ada"}))(k.t)
	left := *must(k.store.Catalog().Product(ctx, "iron-pan"))(k.t).Variants[0].Stock
	equal(k.t, "charges, orders and units taken", []int{n, n, n}, []int{len(charges), len(orders), 1 - left})
}

func checkCompleteOnce(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	c := k.lastPan()
	together(t, 50, func(int) error {
		c, err := k.pay(c, paytest.Approve)
		if err == nil && c.Status != checkout.Completed && c.Status != checkout.InProgress {
			err = fmt.Errorf("a completion ended as %s: %v", c.Status, c.Messages)
		}
		return err
	})
	k.sold(1)
	equal(t, "totals", order.Totals{Currency: "USD", Subtotal: 4500, Shipping: 500, Total: 5000}, must(k.Orders.OrderByNumber(t.Context(), "1001"))(t).Totals)
}

func checkLastUnit(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	buyers := make([]*checkout.Checkout, 50)
	for i := range buyers {
		buyers[i] = k.lastPan()
	}
	var tooLate atomic.Int64
	together(t, len(buyers), func(i int) error {
		c, err := k.pay(buyers[i], paytest.Approve)
		if err == nil && c.Status == checkout.Incomplete && c.Messages[0].Code == "out_of_stock" {
			tooLate.Add(1)
		}
		return err
	})
	k.sold(1)
	equal(t, "buyers who were told that it is sold out", 49, tooLate.Load())
}

func checkDecline(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	c := k.lastPan()
	equal(t, "status after a decline", checkout.Ready, must(k.pay(c, paytest.Decline))(t).Status)
	k.sold(0)
	equal(t, "status after another try", checkout.Completed, must(k.pay(c, paytest.Approve))(t).Status)
	k.sold(1)
}

func checkUnknownOutcome(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	c := k.lastPan()
	for i, step := range []struct {
		token string
		want  checkout.Status
	}{{paytest.Lost, checkout.Ready}, {paytest.Timeout, checkout.Completed}} {
		equal(t, "status after "+step.token, checkout.InProgress, must(k.pay(c, step.token))(t).Status)
		together(t, 10, func(int) error { _, err := k.Checkout(t.Context(), c.ID); return err })
		equal(t, "status once that is settled", step.want, must(k.Checkout(t.Context(), c.ID))(t).Status)
		k.sold(i)
	}
}

func checkOneCheckoutPerCart(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	cartID := must(s.CartService().Edit(t.Context(), "", cart.Add(entry(t, s, "wool-hat", 0, 1))))(t).ID
	ids := make([]string, 10)
	together(t, len(ids), func(i int) error {
		c, err := k.FromCart(t.Context(), cartID, "ada", nil)
		if err == nil {
			ids[i] = c.ID
		}
		return err
	})
	equal(t, "checkouts", ids[:1], slices.Compact(ids))
}

func checkImportOrders(t *testing.T, s *storetools.Store) {
	ctx, book := t.Context(), s.OrderBook()
	together(t, 5, func(int) error {
		return book.Import(ctx, order.Order{Number: "#2000", Shopper: "bob"}, order.Order{Number: "web-7", Shopper: "bob"})
	})
	for _, tracking := range []string{"1Z 111", "1Z 222"} {
		must(book.Update(ctx, "WEB-7", func(o *order.Order) error {
			o.Shipments = nil
			o.Ship(order.Shipment{TrackingNumber: tracking})
			return nil
		}))(t)
	}
	equal(t, "error of a later import", nil, book.Import(ctx, order.Order{Number: "web-7"}))
	equal(t, "orders", 2, len(must(book.History(ctx, order.Query{Shopper: "bob"}))(t)))
	equal(t, "status", order.Shipped, must(book.OrderByTracking(ctx, "1z-222"))(t).Status)
	_, err := book.OrderByTracking(ctx, "1Z 111")
	notFound(t, "a tracking number that was replaced", err)

	var placed order.Order
	equal(t, "error of Place", nil, s.Records.Update(ctx, func(tx record.Tx) error { return book.Place(ctx, tx, &placed) }))
	s.Shop.URL = "https://moved.example"
	o := must(book.Order(ctx, placed.ID))(t)
	equal(t, "the number after the imported ones", "2001", o.Number)
	equal(t, "the page, once the shop has moved", s.Shop.OrderURL(o.ID), o.URL)
}

func checkOrderHistory(t *testing.T, s *storetools.Store) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	orders := []order.Order{{Number: "99", Shopper: "ada/2", Placed: day(5)}}
	for n := 1; n <= 9; n++ {
		orders = append(orders, order.Order{Number: fmt.Sprint(n), Shopper: "ada", Placed: day(n)})
	}
	equal(t, "error of Import", nil, s.OrderBook().Import(t.Context(), orders...))
	q := order.Query{Shopper: "ada", From: day(2), To: day(9), Limit: 2, Keep: func(o *order.Order) bool { return o.Placed.Day()%3 == 2 }}
	var pages []string
	for page := must(s.OrderBook().History(t.Context(), q))(t); len(page) > 0; page = must(s.OrderBook().History(t.Context(), q))(t) {
		for _, o := range page {
			pages, q.After = append(pages, o.Number), o.Cursor()
		}
		pages = append(pages, "|")
	}
	equal(t, "pages", []string{"8", "5", "|", "2", "|"}, pages)
}

func checkIdempotency(t *testing.T, db record.DB) {
	var runs atomic.Int64
	do := func(args string) (int64, error) {
		return idempotency.Do(t.Context(), idempotency.NewBook(db, "acme"), idempotency.Call{Key: "key", Args: args}, func(context.Context, string) (int64, idempotency.Outcome, error) {
			time.Sleep(20 * time.Millisecond)
			return runs.Add(1), idempotency.Done, nil
		})
	}
	together(t, 20, func(int) error {
		n, err := do("same")
		if err == nil && n != 1 {
			err = fmt.Errorf("got the result of run %d", n)
		}
		return err
	})
	if _, err := do("other"); !errors.Is(err, idempotency.ErrConflict) {
		t.Errorf("other arguments: got error %v, want a conflict", err)
	}
}
