package checkout_test

import (
	"context"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// sum is what the scene's checkout comes to.
const sum = " 1999-0+500+145=2644"

// A scene is a store with a checkout for one of its three hats, on a fake clock.
type scene struct {
	*testing.T
	store *storetools.Store
	test  *paytest.Gateway
	c     *checkout.Checkout
	log   strings.Builder

	// These stand in for the gateway's methods, if set.
	charge func(context.Context, checkout.Charge) (string, error)
	settle func(context.Context) error
	refund func(context.Context, checkout.Credit) (string, error)

	last checkout.Charge // if the test gateway was called directly
}

func (s *scene) Handler() checkout.Handler { return s.test.Handler() }

func (s *scene) Charge(ctx context.Context, c checkout.Charge) (string, error) {
	if s.charge != nil {
		return s.charge(ctx, c)
	}
	s.last = c
	return s.test.Charge(ctx, c)
}

func (s *scene) Settle(ctx context.Context, id string) (string, error) {
	if s.settle != nil {
		return "", s.settle(ctx)
	}
	return s.test.Settle(ctx, id)
}

func (s *scene) Refund(ctx context.Context, c checkout.Credit) (string, error) {
	if s.refund != nil {
		return s.refund(ctx, c)
	}
	return s.test.Refund(ctx, c)
}

func play(t *testing.T, test func(*scene)) {
	synctest.Test(t, func(t *testing.T) {
		s := &scene{T: t, store: open(t, []catalog.Discount{
			{Code: "GIFT", Percent: 100}, {Code: "SHIP", FreeShipping: true, Public: true},
			{Code: "ONCE", Percent: 15, Limit: 1}, {Code: "HELLO", Amount: usd(100), LimitPerBuyer: 1},
		})}
		s.test = paytest.NewGateway(s.store.Records)
		s.store.Shop.URL, s.store.Logger = "https://shop.example", slog.New(slog.NewTextHandler(&s.log, nil))
		s.store.Payments, s.store.Challenges, s.store.Refunds, s.test.Logger = s, s.test, s, s.store.Logger
		s.c = s.create(nil)
		test(s)
	})
}

func (s *scene) checkouts() *checkout.Service { return s.store.CheckoutService() }

func (s *scene) must(c *checkout.Checkout, err error) *checkout.Checkout {
	s.Helper()
	return testutil.Must(c, err)(s)
}

// create starts a checkout for one hat, or for what change makes of that.
func (s *scene) create(change func(*checkout.Details)) *checkout.Checkout {
	s.Helper()
	d := oneHat()
	if change != nil {
		change(&d)
	}
	return s.must(s.checkouts().Create(s.Context(), d))
}

// fill gives a cart's checkout all that it lacks.
func fill(d *checkout.Details) {
	hat := oneHat()
	d.Buyer, d.Destinations, d.OptionID = hat.Buyer, hat.Destinations, hat.OptionID
}

func withCodes(codes ...string) func(*checkout.Details) {
	return func(d *checkout.Details) { d.Codes = codes }
}

func some(variantID string, n int) cart.Entry { return cart.Entry{VariantID: variantID, Quantity: n} }

// edit changes a cart, or makes one, and returns its id.
func (s *scene) edit(id string, e cart.Edit) string {
	s.Helper()
	return testutil.Must(s.store.CartService().Edit(s.Context(), id, e))(s).ID
}

func (s *scene) pay(ctx context.Context, token string) (*checkout.Checkout, error) {
	return s.checkouts().Complete(ctx, s.c.ID, checkout.Payment{Instrument: paytest.Instrument(token), Quote: s.c.Quote, Shopper: "ada"})
}

func (s *scene) read() (*checkout.Checkout, error) {
	return s.checkouts().Checkout(s.Context(), s.c.ID)
}

func (s *scene) is(c *checkout.Checkout, err error) func(string) {
	return func(want string) {
		s.Helper()
		testutil.Equal(s, "checkout", want, summary(c, err))
	}
}

// books checks the store without touching the checkout, which would settle it.
func (s *scene) books(charges, orders, hatsLeft int) {
	s.Helper()
	charged := testutil.Must(s.test.Charged(s.Context()))(s)
	placed := testutil.Must(s.store.OrderBook().List(s.Context(), order.Query{}))(s)
	hat := testutil.Must(s.store.Catalog().Product(s.Context(), "hat"))(s)
	testutil.Equal(s, "charges, orders and hats left", []int{charges, orders, hatsLeft}, []int{len(charged), len(placed), *hat.Variants[0].Stock})
}

func total(amounts []catalog.Money) (sum int64) {
	for _, m := range amounts {
		sum += m.Amount
	}
	return sum
}

func (s *scene) refunded(want int64) {
	s.Helper()
	testutil.Equal(s, "refunded by the gateway", want, total(testutil.Must(s.test.Refunded(s.Context()))(s)))
}

func (s *scene) settleAfter(d time.Duration) {
	s.Helper()
	time.Sleep(d)
	testutil.Check(s, s.checkouts().Settle(s.Context()))
}

// die ends a completion inside the gateway call, as a killed process would.
func (s *scene) die(token string) {
	s.charge = func(ctx context.Context, c checkout.Charge) (string, error) {
		defer runtime.Goexit()
		s.last = c
		return s.test.Charge(ctx, c)
	}
	go func() { s.Error(s.pay(s.Context(), token)) }() // it never returns
	synctest.Wait()
	s.charge = nil
}

// hang is a gateway call that gets no answer.
func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}
