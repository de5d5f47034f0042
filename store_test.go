package storetools_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/testutil"
)

const jacket = "gid://shopify/ProductVariant/11" // five at $120

func newStore(t *testing.T) *storetools.Store {
	s := testutil.Must(memory.New(backendtest.Data()))(t)
	s.Payments, s.Shipping = paytest.NewGateway(memory.NewRecords()), checkout.Rates{{ID: "post", Title: "Post"}}
	return s
}

// buy takes one jacket from a cart to its payment.
func buy(t *testing.T, s *storetools.Store, token string) *checkout.Checkout {
	t.Helper()
	ctx, service := t.Context(), s.CheckoutService()
	made := testutil.Must(s.CartService().Edit(ctx, "", cart.Add(cart.Entry{VariantID: jacket, Quantity: 1})))(t)
	c := testutil.Must(service.FromCart(ctx, made.ID, "ada", nil))(t)
	c = testutil.Must(service.Update(ctx, c.ID, func(d *checkout.Details) {
		d.Buyer, d.OptionID = order.Contact{Email: "ada@example.com"}, "post"
		d.Destinations = []checkout.Destination{{Address: order.Address{Street: "1 Quay St", City: "Cork", Country: "IE"}}}
	}))(t)
	testutil.Equal(t, "the checkout's total against the cart's", made.Total.Amount, c.Totals.Total)
	return testutil.Must(service.Complete(ctx, c.ID, checkout.Payment{Instrument: paytest.Instrument(token), Quote: c.Quote, Shopper: "ada"}))(t)
}

func jackets(t *testing.T, s *storetools.Store) catalog.Variant {
	return testutil.Must(s.Catalog().Items(t.Context(), []string{jacket}))(t)[jacket].Variant
}

func runFor(t *testing.T, s *storetools.Store, d time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	defer cancel()
	testutil.Check(t, s.Run(ctx))
}

type wrappedCarts struct{ cart.Backend }

func TestAssignmentsInAnyOrder(t *testing.T) {
	data := backendtest.Data()
	data.Products[0].Variants[0].Price.Amount = 500
	steps := map[rune]func(*storetools.Store){
		'P': func(s *storetools.Store) { s.Products = testutil.Must(memory.New(data))(t).Products },
		'K': func(s *storetools.Store) { s.Keep(memory.NewRecords()) },
		'W': func(s *storetools.Store) { s.Carts = wrappedCarts{s.RecordCarts()} },
	}
	for _, sequence := range []string{"PKW", "PWK", "KPW", "KWP", "WPK", "WKP"} {
		s := newStore(t)
		for _, step := range sequence {
			steps[step](s)
		}
		buy(t, s, paytest.Approve)
		o := testutil.Must(s.OrderFinder().OrderByNumber(t.Context(), "1001"))(t)
		v := jackets(t, s)
		found := testutil.Must(s.SiteSearch().Search(t.Context(), "jacket", 1))(t).Products[0].Variants[0]
		testutil.Equal(t, sequence+": the variant in a search", v, found)
		testutil.Equal(t, sequence+": price, total and stock", []int64{500, 500, 4}, []int64{v.Price.Amount, o.Totals.Total, int64(*v.Stock)})
	}
}

func TestCheck(t *testing.T) {
	full := newStore(t)
	for want, s := range map[string]*storetools.Store{
		"Payments is set, but Records":    {Products: full.Products, Payments: full.Payments},
		"Inventory is set, but Products":  {Records: full.Records, Inventory: full.Stock()},
		"OnEvent is set, but Records":     {OnEvent: func(context.Context, event.Event) error { return nil }},
		"Orders and OrderSystem are both": {Records: full.Records, Orders: full.OrderBook(), OrderSystem: full.OrderBook()},
	} {
		testutil.Contains(t, fmt.Sprint(s.Run(t.Context())), want)
	}
}

func TestRunSuitsEveryStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		full := newStore(t)
		for _, s := range []*storetools.Store{{}, {Products: full.Products}, {Products: full.Products, Carts: full.RecordCarts(), Records: full.Records}, full} {
			var log strings.Builder
			calls := 0
			s.Logger = slog.New(slog.NewTextHandler(&log, nil))
			s.Background = append(s.Background, func(ctx context.Context) error {
				if calls++; calls == 1 {
					panic("no feed")
				}
				<-ctx.Done()
				return ctx.Err()
			})
			runFor(t, s, time.Minute)
			testutil.Equal(t, "calls, and lines in the log", []int{2, 1}, []int{calls, strings.Count(log.String(), "\n")})
		}
	})
}

func TestOnlyWorkThatNobodyDoesIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		ctx, s := t.Context(), newStore(t)
		s.Logger = slog.New(slog.NewTextHandler(&log, nil))
		reminders := func(job string) int { return strings.Count(log.String(), job+" are waiting") }

		buy(t, s, paytest.Timeout)
		testutil.Equal(t, "with nothing that settles", 1, reminders("payments"))
		for range 15 { // the app's own loop, in place of Run
			testutil.Check(t, s.CheckoutService().Settle(ctx))
			time.Sleep(time.Minute)
		}
		buy(t, s, paytest.Timeout)
		testutil.Equal(t, "with a loop around Settle", 1, reminders("payments"))

		desk := s.Conversations()
		testutil.Must(desk.Start(ctx, conversation.Conversation{ID: "1"}))(t)
		testutil.Must(desk.Webhooks().Add(ctx, "http://127.0.0.1/bot", []webhook.EventType{webhook.ConversationCreated}, &webhook.Options{AllowLoopback: true}))(t)
		_, err := desk.Start(ctx, conversation.Conversation{ID: "1"})
		testutil.Equal(t, "the refusal of a repeated seed", true, errors.Is(err, conversation.ErrExists))
		testutil.Equal(t, "with nothing queued", 0, reminders("webhooks"))
		testutil.Must(desk.Start(ctx, conversation.Conversation{ID: "2"}))(t)
		testutil.Equal(t, "with a webhook queued", 1, reminders("webhooks"))
	})
}

// ownSystems moves a store's stock and orders to a database of the app's.
func ownSystems(s *storetools.Store) {
	db := memory.NewRecords()
	book := stock.NewBook(db, "app", s.Products)
	s.Products, s.Inventory, s.OrderSystem = book.Products(), book, order.NewBook(db, &catalog.Shop{ID: "app"})
}

func TestOwnSystemsPassTheSuite(t *testing.T) {
	backendtest.Run(t, func(t *testing.T, data memory.Data) *storetools.Store {
		s := testutil.Must(memory.New(data))(t)
		ownSystems(s)
		return s
	})
}

func TestEventsArriveAtLeastOnce(t *testing.T) {
	for name, setUp := range map[string]func(*storetools.Store){"built in": func(*storetools.Store) {}, "the app's own": ownSystems} {
		synctest.Test(t, func(t *testing.T) {
			s := newStore(t)
			setUp(s)
			var log strings.Builder
			var mu sync.Mutex
			var heard []string
			attempts := map[string]int{}
			s.Logger = slog.New(slog.NewTextHandler(&log, nil))
			s.OnEvent = func(_ context.Context, e event.Event) error {
				mu.Lock()
				defer mu.Unlock()
				if attempts[e.ID]++; attempts[e.ID] == 1 {
					panic("not ready")
				} else if attempts[e.ID] < 8 { // past the end of the list of pauses
					return errors.New("still not ready")
				}
				var c order.Change
				err := e.Decode(&c)
				heard = append(heard, fmt.Sprint(e.Type, " ", c.Order.Number, " ", c.Order.Status))
				return err
			}
			buy(t, s, paytest.Approve)
			buy(t, s, paytest.Decline)
			testutil.Equal(t, name+": status after a timeout", checkout.InProgress, buy(t, s, paytest.Timeout).Status)
			testutil.Equal(t, name+": reminders", 1, strings.Count(log.String(), "events are waiting, but no process is running Store.Run"))
			runFor(t, s, time.Minute) // which settles the last payment
			for range 2 {
				testutil.Must(s.OrderService().RefundOrder(t.Context(), "1001", order.Refund{ID: "a", Amount: 100}))(t)
				testutil.Must(s.OrderService().RefundOrder(t.Context(), "1002", order.Refund{ID: "b", Amount: 12000, Cancel: true}))(t)
			}
			for range 20 { // a month, in which the store hardly ever runs
				time.Sleep(36 * time.Hour)
				runFor(t, s, time.Second)
			}
			slices.Sort(heard)
			testutil.Equal(t, name, []string{"order.canceled 1002 canceled", "order.placed 1001 confirmed", "order.placed 1002 confirmed", "order.refunded 1001 confirmed"}, heard)
			testutil.Equal(t, name+": jackets left", 3, *jackets(t, s).Stock)
		})
	}
}

// cutOff is an order system whose process loses its records just as an order is placed.
type cutOff struct {
	order.System
	record.DB
	away *atomic.Bool
	once *sync.Once
}

func (c cutOff) PlaceOrder(ctx context.Context, key string, o *order.Order) (*order.Order, error) {
	defer c.once.Do(func() { c.away.Store(true) })
	return c.System.PlaceOrder(ctx, key, o)
}

func (c cutOff) Update(ctx context.Context, fn func(record.Tx) error) error {
	if c.away.Load() {
		return errors.New("the records are away")
	}
	return c.DB.Update(ctx, fn)
}

func TestAnEventOutlivesAFailureAfterTheAppsWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStore(t)
		ownSystems(s)
		c := cutOff{s.OrderSystem, s.Records, new(atomic.Bool), new(sync.Once)}
		s.OrderSystem, s.Records, s.Logger = c, c, slog.New(slog.DiscardHandler)
		var heard atomic.Int64
		s.OnEvent = func(context.Context, event.Event) error { heard.Add(1); return nil }
		testutil.Equal(t, "the status", checkout.InProgress, buy(t, s, paytest.Approve).Status)
		c.away.Store(false)
		runFor(t, s, 2*time.Minute)
		orders := testutil.Must(c.History(t.Context(), order.Query{Shopper: "ada"}))(t)
		testutil.Equal(t, "orders and events", []int{1, 1}, []int{len(orders), int(heard.Load())})
	})
}

func TestRunDeliversWebhooks(t *testing.T) {
	key := []byte("twenty-four bytes of key")
	heard := make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mac := hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "%s.%s.%s", r.Header.Get("Webhook-Id"), r.Header.Get("Webhook-Timestamp"), body)
		var e event.Event
		err := json.Unmarshal(body, &e)
		heard <- fmt.Sprint(r.URL.Path, " ", e.Type, " ", r.Header.Get("Webhook-Signature") == "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), err)
	}))
	defer receiver.Close()

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	s := newStore(t)
	var log strings.Builder
	s.Logger, s.Webhooks = slog.New(slog.NewTextHandler(&log, nil)), &webhook.Options{AllowLoopback: true}
	s.OnEvent = testutil.Must(event.Webhook(receiver.URL+"/app", "whsec_"+base64.StdEncoding.EncodeToString(key)))(t)
	hooks := s.Conversations().Webhooks()
	_, err := hooks.Add(ctx, receiver.URL+"/bot", []webhook.EventType{webhook.EventType(event.OrderPlaced)}, s.Webhooks)
	testutil.Equal(t, "a bot's subscription to orders", catalog.CodeInvalid, catalog.CodeOf(err))
	testutil.Must(hooks.Add(ctx, receiver.URL+"/bot", webhook.EventTypes(), s.Webhooks))(t)
	buy(t, s, paytest.Approve)
	testutil.Must(s.Conversations().Start(ctx, conversation.Conversation{ID: "1"}))(t)
	testutil.Contains(t, log.String(), "webhooks are waiting", "events are waiting")

	var got []string
	go func() {
		got = append(got, <-heard, <-heard)
		stop()
	}()
	testutil.Check(t, s.Run(ctx))
	slices.Sort(got)
	testutil.Equal(t, "deliveries, and whether the app's key signed them", []string{"/app order.placed true <nil>", "/bot conversation.created false <nil>"}, got)
}

func TestOrdersBesideTheBuiltInOnes(t *testing.T) {
	ctx, s := t.Context(), newStore(t)
	theirs := order.NewBook(memory.NewRecords(), &catalog.Shop{ID: "warehouse"})
	s.Orders = theirs
	for range 3 {
		buy(t, s, paytest.Approve)
	}
	testutil.Check(t, theirs.Import(ctx,
		order.Order{Number: "1001", Status: order.Shipped, Buyer: order.Contact{Email: "ada@example.com"}},
		order.Order{Number: "1002", Status: order.Delivered, Buyer: order.Contact{Email: "stranger@example.com"}}))

	want := map[string]order.Status{"1001": order.Shipped, "1002": order.Confirmed, "1003": order.Confirmed}
	history, tracked := map[string]order.Status{}, map[string]order.Status{}
	for _, o := range testutil.Must(s.OrderService().History(ctx, order.Query{Shopper: "ada"}))(t) {
		history[o.Number] = o.Status
		tracker := order.Tracker{Orders: s.OrderFinder(), Records: s.Records, ShopID: s.Shop.ID}
		found, _, err := tracker.Track(ctx, order.Claim{Number: o.Number, Email: "ada@example.com"})
		testutil.Check(t, err)
		tracked[o.Number] = found.Status
	}
	testutil.Equal(t, "what the agent sees", want, history)
	testutil.Equal(t, "what the bot sees", want, tracked)
}
