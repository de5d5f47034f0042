package checkout_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// order returns the scene's first order.
func (s *scene) order() *order.Order {
	s.Helper()
	return testutil.Must(s.store.OrderFinder().OrderByNumber(s.Context(), "1001"))(s)
}

func (s *scene) change(fn func(*order.Order)) {
	s.Helper()
	testutil.Must(s.store.OrderBook().Update(s.Context(), "1001", func(o *order.Order) error { fn(o); return nil }))(s)
}

func (s *scene) giveBack(r checkout.RefundRequest) string {
	return outcome(s.checkouts().Refund(s.Context(), "#1001", r))
}

func (s *scene) cancel() string {
	return outcome(s.checkouts().CancelOrder(s.Context(), "1001", "Changed my mind."))
}

func outcome(o *order.Order, err error) string {
	if err != nil {
		return "error " + string(catalog.CodeOf(err))
	}
	return fmt.Sprint(o.Status, " ", o.AmountRefunded())
}

func units(id string, line, n int) checkout.RefundRequest {
	return checkout.RefundRequest{ID: id, Lines: []order.RefundLine{{Line: line, Quantity: n}}}
}

// sold plays a scene with an order for two hats and a loaf, at 15% off: the hats
// come to 3398 and 246 of tax, the loaf to 425, and shipping to 500.
func sold(t *testing.T, test func(*scene)) {
	play(t, func(s *scene) {
		s.store.OnEvent = func(context.Context, event.Event) error { return nil }
		s.c = s.create(func(d *checkout.Details) {
			d.Entries, d.Codes = []cart.Entry{some("hat", 2), some("bread", 1)}, []string{"ONCE"}
		})
		s.is(s.pay(s.Context(), paytest.Approve))("completed 4498-675+500+246=4569")
		test(s)
	})
}

// events delivers the queued events, and counts them by type.
func (s *scene) events() map[event.Type]int {
	var mu sync.Mutex
	counts := map[event.Type]int{}
	ctx, cancel := context.WithTimeout(s.Context(), 10*time.Second)
	defer cancel()
	s.store.Events().Deliver(ctx, func(_ context.Context, e event.Event) error {
		mu.Lock()
		defer mu.Unlock()
		counts[e.Type]++
		return nil
	})
	return counts
}

func TestRefundingLineByLine(t *testing.T) {
	sold(t, func(s *scene) {
		damaged := units("b", 0, 1)
		damaged.NoRestock = true
		for _, step := range []struct {
			request checkout.RefundRequest
			want    string
		}{
			{units("a", 0, 1), "confirmed 1822"},
			{units("a", 0, 1), "confirmed 1822"},
			{units("a", 1, 1), "error refund_conflict"},
			{units("", 0, 1), "error missing"},
			{units("x", 0, 2), "error not_refundable"},
			{units("x", 2, 1), "error invalid"},
			{units("x", 0, -1), "error invalid"},
			{damaged, "confirmed 3644"},
			{checkout.RefundRequest{ID: "c", Shipping: true}, "confirmed 4144"},
			{checkout.RefundRequest{ID: "x", Shipping: true}, "error not_refundable"},
			{checkout.RefundRequest{}, "refunded 4569"},
			{checkout.RefundRequest{}, "refunded 4569"},
			{checkout.RefundRequest{ID: "x"}, "error not_refundable"},
		} {
			testutil.Equal(s, fmt.Sprint(step.request), step.want, s.giveBack(step.request))
		}
		s.refunded(4569)
		s.books(1, 1, 2)
		testutil.Equal(s, "events", map[event.Type]int{event.OrderPlaced: 1, event.OrderRefunded: 4}, s.events())
	})
}

func TestRefundingAnOrderWithoutShares(t *testing.T) {
	sold(t, func(s *scene) {
		s.change(func(o *order.Order) {
			for i := range o.Lines {
				o.Lines[i].Discount, o.Lines[i].Tax = 0, 0
			}
		})
		testutil.Equal(s, "the loaf, with its part of the tax by value", "confirmed 452", s.giveBack(units("a", 1, 1)))
		testutil.Equal(s, "shipping", "confirmed 952", s.giveBack(checkout.RefundRequest{ID: "b", Shipping: true}))
		testutil.Equal(s, "the hats", "refunded 4569", s.giveBack(units("c", 0, 2)))
	})
}

func TestRefundingTaxThatIsIncluded(t *testing.T) {
	play(t, func(s *scene) {
		s.store.TaxIncluded = true
		s.c = s.create(nil)
		s.must(s.pay(s.Context(), paytest.Approve))
		testutil.Equal(s, "the hat", "confirmed 1999", s.giveBack(units("a", 0, 1)))
	})
}

func TestCancelingAnOrder(t *testing.T) {
	sold(t, func(s *scene) {
		s.giveBack(units("a", 0, 1))
		for range 2 {
			testutil.Equal(s, "order", "canceled 4569", s.cancel())
		}
		s.refunded(4569)
		s.books(1, 1, 3)
		testutil.Equal(s, "events", map[event.Type]int{event.OrderPlaced: 1, event.OrderRefunded: 1, event.OrderCanceled: 1}, s.events())
	})
	ship := func(o *order.Order) { o.Ship(order.Shipment{}) }
	sold(t, func(s *scene) {
		s.change(ship)
		testutil.Equal(s, "a shipped order", "error not_cancelable", s.cancel())
		s.refunded(0)
	})
	sold(t, func(s *scene) {
		s.refund = func(ctx context.Context, c checkout.Credit) (string, error) {
			s.change(ship)
			return s.test.Refund(ctx, c)
		}
		testutil.Equal(s, "an order that is shipped meanwhile", "refunded 4569", s.cancel())
		s.books(1, 1, 1)
		testutil.Contains(s, s.log.String(), "shipped while")
	})
	sold(t, func(s *scene) {
		s.store.Refunds = nil
		testutil.Equal(s, "without Refunds", "error not_refundable", s.cancel())
		s.books(1, 1, 1)
	})
}

func TestADeclinedRefundChangesNothing(t *testing.T) {
	sold(t, func(s *scene) {
		s.refund = func(context.Context, checkout.Credit) (string, error) { return "", &checkout.Decline{} }
		testutil.Equal(s, "declined", "error refund_declined", s.cancel())
		s.refund = nil
		s.settleAfter(time.Hour)
		s.books(1, 1, 1)
		testutil.Equal(s, "asked again", "canceled 4569", s.cancel())
	})
}

func TestARefundWhoseAnswerIsLostIsFinished(t *testing.T) {
	sold(t, func(s *scene) {
		s.refund = func(ctx context.Context, c checkout.Credit) (string, error) {
			testutil.Must(s.test.Refund(ctx, c))(s)
			return "", hang(ctx)
		}
		testutil.Equal(s, "refund", "error refund_pending", s.giveBack(units("a", 0, 2)))
		s.refund = nil
		testutil.Equal(s, "the same units meanwhile", "error not_refundable", s.giveBack(units("b", 0, 1)))
		s.settleAfter(time.Minute)
		testutil.Equal(s, "order", "confirmed 3644", outcome(s.order(), nil))
		s.refunded(3644)
		s.books(1, 1, 3)
	})
}

func TestRefundsThatRaceStayWithinThePayment(t *testing.T) {
	sold(t, func(s *scene) {
		// This gateway would pay out anything, so only the service can hold the limit.
		var mu sync.Mutex
		credits := map[string]int64{}
		s.refund = func(_ context.Context, c checkout.Credit) (string, error) {
			time.Sleep(time.Second)
			mu.Lock()
			defer mu.Unlock()
			credits[c.ID] = c.Amount.Amount
			return c.ID, nil
		}
		var wg sync.WaitGroup
		for i := range 20 {
			wg.Go(func() { s.giveBack(units(fmt.Sprint(i/2), 0, 1)) })
		}
		synctest.Wait()
		for i := range 10 {
			wg.Go(func() { s.cancel() })
			wg.Go(func() { s.giveBack(checkout.RefundRequest{ID: fmt.Sprint("all", i)}) })
		}
		wg.Wait()
		var out int64
		for _, amount := range credits {
			out += amount
		}
		testutil.Equal(s, "paid out and recorded", []int64{4569, 4569}, []int64{out, s.order().AmountRefunded()})
		s.books(1, 1, 3)
	})
}
