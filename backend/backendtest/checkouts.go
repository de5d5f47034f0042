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
	"github.com/storetools/storetools/internal/testutil"
)

var checkoutChecks = []check{
	{"CompleteOnce", checkCompleteOnce},
	{"LastUnit", checkLastUnit},
	{"Decline", checkDecline},
	{"UnknownOutcome", checkUnknownOutcome},
	{"OnePerCart", checkOneCheckoutPerCart},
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
	c := testutil.Must(k.Create(k.t.Context(), checkout.Details{
		Entries:      []cart.Entry{entry(k.t, k.store, "iron-pan", 0, 1)},
		Buyer:        order.Contact{Email: "ada@example.com"},
		Destinations: []checkout.Destination{{Address: order.Address{Street: "1 Quay St", City: "Cork", Country: "IE"}}},
		OptionID:     "post",
	}))(k.t)
	testutil.Equal(k.t, "status", checkout.Ready, c.Status)
	return c
}

func (k till) pay(c *checkout.Checkout, token string) (*checkout.Checkout, error) {
	return k.Complete(k.t.Context(), c.ID, checkout.Payment{Instrument: paytest.Instrument(token), Quote: c.Quote, Shopper: "ada"})
}

// sold checks that so many pans have been charged for, ordered and taken from stock.
func (k till) sold(n int) {
	k.t.Helper()
	ctx := k.t.Context()
	charges, orders := testutil.Must(k.gateway.Charged(ctx))(k.t), testutil.Must(k.store.OrderService().History(ctx, order.Query{Shopper: "ada"}))(k.t)
	left := *testutil.Must(k.store.Catalog().Product(ctx, "iron-pan"))(k.t).Variants[0].Stock
	testutil.Equal(k.t, "charges, orders and units taken", []int{n, n, n}, []int{len(charges), len(orders), 1 - left})
}

func checkCompleteOnce(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	c := k.lastPan()
	testutil.Together(t, 50, func(int) error {
		c, err := k.pay(c, paytest.Approve)
		if err == nil && c.Status != checkout.Completed && c.Status != checkout.InProgress {
			err = fmt.Errorf("a completion ended as %s: %v", c.Status, c.Messages)
		}
		return err
	})
	k.sold(1)
	testutil.Equal(t, "totals", order.Totals{Currency: "USD", Subtotal: 4500, Shipping: 500, Total: 5000}, testutil.Must(s.OrderService().History(t.Context(), order.Query{Shopper: "ada"}))(t)[0].Totals)
}

func checkLastUnit(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	buyers := make([]*checkout.Checkout, 50)
	for i := range buyers {
		buyers[i] = k.lastPan()
	}
	var tooLate atomic.Int64
	testutil.Together(t, len(buyers), func(i int) error {
		c, err := k.pay(buyers[i], paytest.Approve)
		if err == nil && c.Status == checkout.Incomplete && c.Messages[0].Code == "out_of_stock" {
			tooLate.Add(1)
		}
		return err
	})
	k.sold(1)
	testutil.Equal(t, "buyers who were told that it is sold out", 49, tooLate.Load())
}

func checkDecline(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	c := k.lastPan()
	testutil.Equal(t, "status after a decline", checkout.Ready, testutil.Must(k.pay(c, paytest.Decline))(t).Status)
	k.sold(0)
	testutil.Equal(t, "status after another try", checkout.Completed, testutil.Must(k.pay(c, paytest.Approve))(t).Status)
	k.sold(1)
}

func checkUnknownOutcome(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	c := k.lastPan()
	for i, step := range []struct {
		token string
		want  checkout.Status
	}{{paytest.Lost, checkout.Ready}, {paytest.Timeout, checkout.Completed}} {
		testutil.Equal(t, "status after "+step.token, checkout.InProgress, testutil.Must(k.pay(c, step.token))(t).Status)
		testutil.Together(t, 10, func(int) error { _, err := k.Checkout(t.Context(), c.ID); return err })
		testutil.Equal(t, "status once that is settled", step.want, testutil.Must(k.Checkout(t.Context(), c.ID))(t).Status)
		k.sold(i)
	}
}

func checkOneCheckoutPerCart(t *testing.T, s *storetools.Store) {
	k := openTill(t, s)
	cartID := testutil.Must(s.CartService().Edit(t.Context(), "", cart.Add(entry(t, s, "wool-hat", 0, 1))))(t).ID
	ids := make([]string, 10)
	testutil.Together(t, len(ids), func(i int) error {
		c, err := k.FromCart(t.Context(), cartID, "ada", nil)
		if err == nil {
			ids[i] = c.ID
		}
		return err
	})
	testutil.Equal(t, "checkouts", ids[:1], slices.Compact(ids))
}

func checkIdempotency(t *testing.T, db record.DB) {
	var runs atomic.Int64
	do := func(args string) (int64, error) {
		return idempotency.Do(t.Context(), idempotency.NewBook(db, "acme"), idempotency.Call{Key: "key", Args: args}, func(context.Context, string) (int64, idempotency.Outcome, error) {
			time.Sleep(20 * time.Millisecond)
			return runs.Add(1), idempotency.Done, nil
		})
	}
	testutil.Together(t, 20, func(int) error {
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
