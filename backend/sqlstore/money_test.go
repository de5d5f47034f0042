package sqlstore_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/rpc"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// A market is a store whose gateway, and perhaps whose stock and orders, are in
// tables of their own. No commit spans two of them, so a kill can come between any.
type market struct {
	*storetools.Store
	gateway *paytest.Gateway
}

// marketConfig names the tables. App is zero for the built-in stock and orders.
type marketConfig struct{ Store, Gateway, App target }

func codeLimit() int { return 3 * crashRounds }

type limitedCode struct{}

func (limitedCode) Discounts(context.Context, []string) ([]catalog.Discount, error) {
	return []catalog.Discount{{ID: "few", Title: "For a few", Code: "FEW", Public: true, Percent: 15, Limit: codeLimit()}}, nil
}

func (config marketConfig) open(ctx context.Context) (m market, closeAll func(), err error) {
	var pools []*sql.DB
	shop := func(at target) (*storetools.Store, error) {
		pool, err := sql.Open(at.Driver, at.DSN)
		if err != nil {
			return nil, err
		}
		pools = append(pools, pool)
		db, err := sqlstore.New(ctx, pool, &sqlstore.Options{Prefix: at.Prefix})
		if err != nil {
			return nil, err
		}
		return newShop(db)
	}
	store, err1 := shop(config.Store)
	bank, err2 := shop(config.Gateway)
	if err := errors.Join(err1, err2); err != nil {
		return m, nil, err
	}
	if config.App != (target{}) {
		app, err := shop(config.App)
		if err != nil {
			return m, nil, err
		}
		store.Products, store.Inventory, store.OrderSystem = app.Catalog(), app.Stock(), app.OrderBook()
	}
	g := paytest.NewGateway(bank.Records)
	store.Payments, store.Challenges, store.Refunds, store.Discounts = g, g, g, limitedCode{}
	store.Logger = slog.New(slog.DiscardHandler)
	store.OnEvent, g.Logger = func(context.Context, event.Event) error { return nil }, store.Logger
	return market{store, g}, func() {
		for _, pool := range pools {
			pool.Close()
		}
	}, nil
}

func (m market) buy(ctx context.Context, token string, codes ...string) (*checkout.Checkout, error) {
	c, err := m.CheckoutService().ForAgent("ada").Create(ctx, checkout.Details{
		Entries: oneOfEach("hat", "hat", "hat", "mug"), Buyer: buyer, Codes: codes,
		Destinations: []checkout.Destination{{Address: address}}, OptionID: "post",
	})
	if err != nil {
		return nil, err
	}
	return pay(ctx, m.Store, c.ID, token)
}

// trade takes one purchase down a random path, as far as refunds that race.
func (m market) trade(ctx context.Context, random *rand.Rand) error {
	tokens := []string{paytest.Approve, paytest.Approve, paytest.Challenge, paytest.Challenge, paytest.Decline, paytest.Timeout, paytest.Lost}
	c, err := m.buy(ctx, tokens[random.IntN(len(tokens))], []string{"FEW"}[:random.IntN(2)]...)
	if err != nil {
		return err
	}
	service := m.CheckoutService()
	if c.Challenge != nil {
		chargeID := c.Challenge.URL[len(c.Challenge.URL)-36:]
		switch path := random.IntN(5); path {
		case 0: // the buyer walks away
		case 1:
			c, err = service.Cancel(ctx, c.ID)
		case 2:
			c, err = pay(ctx, m.Store, c.ID, paytest.Approve)
		default:
			if _, err = m.gateway.Confirm(ctx, chargeID, path == 3); err == nil {
				err = service.SettleCharge(ctx, chargeID)
			}
			if err == nil {
				c, err = service.Checkout(ctx, c.ID)
			}
		}
	}
	if err != nil || c.Order == nil {
		return err
	}
	errs := make([]error, random.IntN(4))
	var wg sync.WaitGroup
	for i := range errs {
		cancel, units := random.IntN(3) == 0, 1+random.IntN(2)
		wg.Go(func() {
			if cancel {
				_, errs[i] = service.CancelOrder(ctx, c.Order.Number, "")
			} else {
				_, errs[i] = service.Refund(ctx, c.Order.Number, checkout.RefundRequest{ID: fmt.Sprint(i), Lines: []order.RefundLine{{Quantity: units}}})
			}
			if code := catalog.CodeOf(errs[i]); code == checkout.CodeNotRefundable || code == checkout.CodeNotCancelable {
				errs[i] = nil // another has won
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

// Trade takes a seed, and makes one trade on the replica's market.
func (r *Replica) Trade(args []string, _ *string) error {
	seed, err := strconv.ParseUint(args[0], 10, 64)
	if err != nil {
		return err
	}
	return r.market.trade(r.ctx, rand.New(rand.NewPCG(seed, 0)))
}

func TestKilledWhileTrading(t *testing.T) {
	for _, d := range databases {
		for _, books := range []string{"built-in", "the app's"} {
			t.Run(d.name+"/"+books, func(t *testing.T) {
				config := marketConfig{Store: d.create(t), Gateway: d.create(t)}
				if books != "built-in" {
					config.App = d.create(t)
				}
				for round := range crashRounds {
					tradeUntilKilled(t, startProcess(t, replicaConfig{Target: config.Store, Market: config}), round)
				}
				later := time.Now().Add(45 * time.Minute) // when every challenge has run out
				synctest.Test(t, func(t *testing.T) {
					time.Sleep(time.Until(later))
					m, closeAll, err := config.open(t.Context())
					testutil.Check(t, err)
					defer closeAll()
					testutil.Check(t, m.CheckoutService().Settle(t.Context()))
					m.audit(t)
				})
			})
		}
	}
}

// tradeUntilKilled kills p while six buyers are at work, once each has made two trades.
func tradeUntilKilled(t *testing.T, p *process, round int) {
	var begun, ended sync.WaitGroup
	for buyer := range 6 {
		begun.Add(1)
		ended.Go(func() {
			started := sync.OnceFunc(begun.Done)
			defer started()
			var err error
			for n := 0; err == nil; n++ {
				if _, err = p.call("Trade", fmt.Sprint(round*1_000_000+buyer*10_000+n)); n == 1 {
					started()
				}
			}
			if _, answered := errors.AsType[rpc.ServerError](err); answered {
				t.Errorf("round %d: %v", round, err)
			}
		})
	}
	begun.Wait()
	p.kill()
	ended.Wait()
}

func (m market) audit(t *testing.T) {
	ctx := t.Context()
	var kept int64
	sold, uses, wantEvents := map[string]int{}, 0, map[string]bool{}
	orders := testutil.Must(m.OrderService().History(ctx, order.Query{Shopper: "ada", Limit: plenty}))(t)
	for _, o := range orders {
		kept += o.Totals.Total
		uses += min(1, int(o.Totals.Discount))
		wantEvents[o.Number] = true
		for _, l := range o.Lines {
			sold[l.VariantID] += l.Quantity
		}
		for _, r := range o.Refunds {
			kept -= r.Amount
			wantEvents[o.Number+r.ID] = true
			for _, l := range r.Lines {
				sold[o.Lines[l.Line].VariantID] -= l.Quantity
			}
		}
	}
	charged, refunded := testutil.Must(m.gateway.Charged(ctx))(t), testutil.Must(m.gateway.Refunded(ctx))(t)
	testutil.Equal(t, "money in, less money out", kept, sum(charged)-sum(refunded))
	testutil.Equal(t, "charges", len(orders), len(charged))
	testutil.Equal(t, "units off sale", []int{sold["hat"], sold["mug"]}, []int{plenty - stockOf(t, m.Store, "hat"), plenty - stockOf(t, m.Store, "mug")})

	var mu sync.Mutex
	events := map[string]bool{}
	delivering, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	m.Events().Deliver(delivering, func(_ context.Context, e event.Event) error {
		c := order.Change{Order: &order.Order{}, Refund: &order.Refund{}}
		err := e.Decode(&c)
		mu.Lock()
		defer mu.Unlock()
		events[c.Order.Number+c.Refund.ID] = true
		return err
	})
	testutil.Equal(t, "events", wantEvents, events)

	// Every use that no order has must have been given back.
	for ; uses <= codeLimit(); uses++ {
		if c := testutil.Must(m.buy(ctx, paytest.Approve, "FEW"))(t); c.Order == nil || c.Totals.Discount == 0 {
			break
		}
	}
	testutil.Equal(t, "uses of the code", codeLimit(), uses)
	t.Logf("%d kills, %d orders and %d refunds", crashRounds, len(orders), len(refunded))
}

func sum(amounts []catalog.Money) (total int64) {
	for _, m := range amounts {
		total += m.Amount
	}
	return total
}
