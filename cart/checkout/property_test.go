package checkout_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// A replica is one process's way to the database, the stock, the orders and the
// gateway. Each call takes a while, so that replicas interleave. It may fail before
// or after it has had its effect, and the process may die there, after which none
// of its calls has any.
type replica struct {
	record.DB
	order.System
	*world

	mu   sync.Mutex
	rand *rand.Rand
	dead bool
}

var errFault = errors.New("a fault")

func (p *replica) call(fn func() error) error {
	p.mu.Lock()
	delay, luck, dead := p.rand.Int64N(int64(50*time.Millisecond)), p.rand.IntN(100), p.dead
	p.dead = p.dead || luck < 2
	p.mu.Unlock()
	time.Sleep(time.Duration(delay))
	if dead || luck < 6 && luck%2 == 0 {
		return errFault
	}
	if err := fn(); luck >= 6 {
		return err
	}
	return errFault
}

func returning[T any](p *replica, fn func() (T, error)) (v T, err error) {
	var zero T
	if err := p.call(func() (err error) { v, err = fn(); return err }); err != nil {
		return zero, err
	}
	return v, nil
}

func (p *replica) Update(ctx context.Context, fn func(record.Tx) error) error {
	return p.call(func() error { return p.DB.Update(ctx, fn) })
}

func (p *replica) Reserve(ctx context.Context, id string, lines []stock.Line) error {
	return p.call(func() error { return p.store.Stock().Reserve(ctx, id, lines) })
}

func (p *replica) Commit(ctx context.Context, id string, lines []stock.Line) error {
	return p.call(func() error { return p.store.Stock().Commit(ctx, id, lines) })
}

func (p *replica) Release(ctx context.Context, id string) error {
	return p.call(func() error { return p.store.Stock().Release(ctx, id) })
}

func (p *replica) Restock(ctx context.Context, id string, lines []stock.Line) error {
	return p.call(func() error { return p.store.Stock().Restock(ctx, id, lines) })
}

func (p *replica) PlaceOrder(ctx context.Context, key string, o *order.Order) (*order.Order, error) {
	return returning(p, func() (*order.Order, error) { return p.System.PlaceOrder(ctx, key, o) })
}

func (p *replica) RefundOrder(ctx context.Context, number string, r order.Refund) (*order.Order, error) {
	return returning(p, func() (*order.Order, error) { return p.System.RefundOrder(ctx, number, r) })
}

func (p *replica) Handler() checkout.Handler { return p.gateway.Handler() }

func (p *replica) Charge(ctx context.Context, c checkout.Charge) (string, error) {
	p.charging(c)
	return returning(p, func() (string, error) { return p.gateway.Charge(ctx, c) })
}

func (p *replica) Settle(ctx context.Context, id string) (string, error) {
	return returning(p, func() (string, error) { return p.gateway.Settle(ctx, id) })
}

func (p *replica) Check(ctx context.Context, id string) (string, error) {
	return returning(p, func() (string, error) { return p.gateway.Check(ctx, id) })
}

func (p *replica) Refund(ctx context.Context, c checkout.Credit) (string, error) {
	return returning(p, func() (string, error) { return p.gateway.Refund(ctx, c) })
}

// A world is a store, and the carts that all its buyers share.
type world struct {
	t       *testing.T
	store   *storetools.Store
	gateway *paytest.Gateway
	carts   [3]string

	lock    sync.Mutex
	shown   map[string]int64  // by checkout: the last total that its buyer got
	owner   map[string]string // by checkout: its buyer's e-mail address
	charges []string
}

// service returns the checkout rules in a new process.
func (w *world) service(r *rand.Rand) *checkout.Service {
	p := &replica{DB: w.store.Records, System: w.store.OrderBook(), world: w, rand: rand.New(rand.NewPCG(r.Uint64(), 0))}
	s := w.store.CheckoutService()
	s.Records, s.Inventory, s.Payments, s.Challenges, s.Refunds = p, p, p, p, p
	s.Orders = &order.Service{Records: p, Shop: s.Shop, System: p}
	return s
}

func (w *world) charging(c checkout.Charge) {
	w.lock.Lock()
	defer w.lock.Unlock()
	w.charges = append(w.charges, c.ID)
	if shown, known := w.shown[c.CheckoutID]; known && shown != c.Amount.Amount || c.Buyer.Email != w.owner[c.CheckoutID] {
		w.t.Errorf("%s is charged %d, after %s was shown %v", c.Buyer.Email, c.Amount.Amount, w.owner[c.CheckoutID], shown)
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// chat makes the calls of one conversation, which knows only its own checkout.
func (w *world) chat(r *rand.Rand, shopper, email string) {
	ctx, id := w.t.Context(), ""
	details := func(d *checkout.Details) {
		fill(d)
		d.Buyer.Email, d.Codes = email, pick(r, nil, []string{"FEW"}, []string{"GIFT", "SHIP"})
	}
	see := func(c *checkout.Checkout, err error) {
		w.lock.Lock()
		defer w.lock.Unlock()
		if err != nil {
			delete(w.shown, id) // the answer was lost on its way, so what it said is unknown
			return
		}
		if c.Buyer.Email != email {
			w.t.Errorf("%s reads the contact %s", email, c.Buyer.Email)
		}
		id, w.shown[c.ID], w.owner[c.ID] = c.ID, c.Totals.Total, email
	}
	for range 30 {
		s, basket := w.service(r), &w.carts[r.IntN(len(w.carts))]
		agent, number := s.ForAgent(shopper), fmt.Sprint(1001+r.IntN(6))
		w.lock.Lock()
		cartID, chargeID := *basket, w.charges[max(0, len(w.charges)-1-r.IntN(3))]
		w.lock.Unlock()
		switch r.IntN(16) {
		case 0, 1:
			edit := cart.Replace(some("cap", 1+r.IntN(3)), some(pick(r, "bread", "ebook"), 1))
			c, err := w.store.CartService().Edit(ctx, cartID, edit)
			if err != nil {
				c, err = w.store.CartService().Edit(ctx, "", edit)
			}
			if err == nil {
				w.lock.Lock()
				*basket = c.ID
				w.lock.Unlock()
			}
		case 2, 3:
			see(agent.FromCart(ctx, cartID, "the same", details))
		case 4:
			d := checkout.Details{Entries: []cart.Entry{some("cap", 1+r.IntN(3))}}
			details(&d)
			see(agent.Create(ctx, d))
		case 5:
			see(agent.Update(ctx, id, details))
		case 6:
			see(agent.Checkout(ctx, id))
		case 7, 8, 9, 10:
			token := pick(r, paytest.Approve, paytest.Approve, paytest.Challenge, paytest.Challenge, paytest.Decline, paytest.Timeout, paytest.Lost)
			_, _ = agent.Complete(ctx, id, checkout.Payment{Instrument: paytest.Instrument(token)})
		case 11:
			_, _ = w.gateway.Confirm(ctx, chargeID, r.IntN(3) > 0)
			_ = s.SettleCharge(ctx, chargeID)
		case 12:
			_, _ = agent.Cancel(ctx, id)
		case 13:
			_, _ = s.Refund(ctx, number, pick(r, units(pick(r, "a", "b", "c"), 0, 1), checkout.RefundRequest{}))
		case 14:
			_, _ = s.CancelOrder(ctx, number, "")
		case 15:
			time.Sleep(pick(r, time.Minute, time.Minute, 2*time.Hour))
			_ = s.Settle(ctx)
		}
	}
}

// Guests and shoppers share carts and make every call, while anything may fail and
// any process may die. Once all is settled, the books must balance.
func TestTheBooksBalanceWhateverFails(t *testing.T) {
	const caps = 20
	var orders, refunds int
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			ctx := t.Context()
			store := open(t, []catalog.Discount{{Code: "FEW", Percent: 33, Limit: 2}, {Code: "GIFT", Percent: 100}, {Code: "SHIP", FreeShipping: true}},
				item("cap", catalog.Variant{Price: usd(1333), Stock: new(caps)}))
			w := &world{t: t, store: store, gateway: paytest.NewGateway(store.Records), shown: map[string]int64{}, owner: map[string]string{}, charges: []string{""}}
			store.Logger, store.OnEvent = slog.New(slog.DiscardHandler), func(context.Context, event.Event) error { return nil }
			store.Payments, store.Challenges, store.Refunds, w.gateway.Logger = w.gateway, w.gateway, w.gateway, store.Logger
			var wg sync.WaitGroup
			for i, shopper := range []string{"", "", "", "ada", "ada", "bob"} {
				wg.Go(func() { w.chat(rand.New(rand.NewPCG(seed, uint64(i))), shopper, fmt.Sprintf("chat%d@example.com", i)) })
			}
			wg.Wait()
			for range 2 {
				time.Sleep(time.Hour)
				testutil.Check(t, store.CheckoutService().Settle(ctx))
			}

			var kept int64
			left, coded, events, payments := caps, 0, map[event.Type]int{}, map[string]bool{}
			for _, o := range testutil.Must(store.OrderBook().List(ctx, order.Query{Limit: 1000}))(t) {
				if o.AmountRefunded() > o.Totals.Total || o.PaymentID != "" && payments[o.PaymentID] {
					t.Errorf("seed %d: order %s is refunded too much, or shares its payment", seed, o.Number)
				}
				payments[o.PaymentID] = true
				kept += o.Totals.Total - o.AmountRefunded()
				if slices.Contains(o.Codes, "FEW") {
					coded++
				}
				isCap := func(line int) bool { return o.Lines[line].VariantID == "cap" }
				for i, l := range o.Lines {
					if isCap(i) {
						left -= l.Quantity
					}
				}
				events[event.OrderPlaced]++
				for _, r := range o.Refunds {
					events[map[bool]event.Type{true: event.OrderCanceled, false: event.OrderRefunded}[r.Cancel]]++
					for _, l := range r.Lines {
						if isCap(l.Line) {
							left += l.Quantity
						}
					}
				}
				orders, refunds = orders+1, refunds+len(o.Refunds)
			}
			in, out := total(testutil.Must(w.gateway.Charged(ctx))(t)), total(testutil.Must(w.gateway.Refunded(ctx))(t))
			what := fmt.Sprint("seed ", seed, ": ")
			testutil.Equal(t, what+"money in less money out", kept, in-out)
			testutil.Equal(t, what+"caps on sale", left, *testutil.Must(store.Catalog().Product(ctx, "cap"))(t).Variants[0].Stock)
			testutil.Equal(t, what+"events", events, (&scene{T: t, store: store}).events())

			d := oneHat()
			d.Codes = []string{"FEW"}
			usedUp := strings.Contains(summary(store.CheckoutService().Create(ctx, d)), checkout.CodeDiscountUsedUp)
			if coded > 2 || usedUp != (coded == 2) {
				t.Errorf("%s%d orders have the code, and it is used up: %t", what, coded, usedUp)
			}
			for _, queue := range []string{"checkout-due", "checkout-task"} {
				testutil.Equal(t, what+"work left", nil, testutil.Must(store.Records.List(ctx, record.Range{Prefix: record.Prefix(queue)}))(t))
			}
		})
	}
	if t.Logf("%d orders and %d refunds", orders, refunds); orders < 100 || refunds < 50 {
		t.Error("too little happened to show anything")
	}
}
