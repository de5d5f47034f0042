package sqlstore_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/testutil"
)

// The fixture is what the release of format 1 stored, on synctest's clock. That
// always starts at the same instant, so its records never expire.
const fixturePath = "testdata/format-1.db"

// What the fixture holds.
var (
	epoch        = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	savedAccount = account.Account{
		Contact: buyer, Addresses: []account.Address{{ID: "home", Address: address}}, PreferredAddress: "home",
		Instruments: []account.Instrument{{ID: "card", Brand: "visa", LastDigits: "4242", ExpiryMonth: 1, ExpiryYear: 2040}}, PreferredInstrument: "card",
	}
	shipment = order.Shipment{Status: order.Shipped, Carrier: "Post", TrackingNumber: "TRACK1", TrackingURL: "https://post.example/1", Shipped: epoch}
	member   = conversation.Member{ID: "sam", Email: "sam@shop.example", FirstName: "Sam", LastName: "Lee", Role: "admin", Away: true}
	settings = conversation.Settings{
		Plan: conversation.Pro, Switches: map[conversation.Feature]bool{conversation.Products: true}, TimeZone: "UTC",
		Hours:    []conversation.Hours{{Days: []time.Weekday{time.Monday}, From: "09:00", To: "17:00"}},
		Handover: conversation.Flow{Method: conversation.ByEmail, Contact: "help@shop.example"},
	}
	chat = conversation.Conversation{
		ID: "chat", Test: true, State: conversation.Open, Customer: conversation.Customer{ID: "c1", Name: "Ada", Email: buyer.Email},
		MemberID: "sam", Tags: []string{"vip"}, LastMessage: "Hello.", Created: epoch, Updated: epoch.Add(time.Second),
	}
	question = conversation.Message{ID: "question", From: conversation.FromCustomer, Text: "Hello?", Created: epoch}
	answer   = conversation.Message{ID: "answer", From: conversation.FromBot, Text: "Hello.", Created: epoch.Add(time.Second)}
	note     = conversation.Message{ID: "note", From: conversation.FromMember, Text: "A regular.", Created: epoch}
	repeated = idempotency.Call{Scope: []string{"ada"}, Key: "key", Args: 1}
)

// fixtureIDs are the values that were chosen at random. They are a record too.
type fixtureIDs struct{ Cart, Open, Paid, Unsettled, Approval, Secret string }

func readFixture(t *testing.T, store *storetools.Store, in *inbox) {
	ctx, desk, checkouts := t.Context(), store.Conversations(), store.CheckoutService()
	ids, _, err := record.Load[fixtureIDs](ctx, store.Records, "fixture")
	testutil.Check(t, err)

	testutil.Check(t, checkouts.Settle(ctx))
	testutil.Equal(t, "hats, vases and charges", []int{plenty - 1, 0, 2}, []int{stockOf(t, store, "hat"), stockOf(t, store, "vase"), charges(t, store)})
	testutil.Equal(t, "the settled order", "1002", testutil.Must(store.OrderFinder().OrderByNumber(ctx, "1002"))(t).Number)
	testutil.Equal(t, "orders", 2, len(ordersOf(t, store, "ada")))
	testutil.Equal(t, "the merchant's list", 2, len(testutil.Must(store.OrderBook().List(ctx, order.Query{Limit: 10}))(t)))
	o := testutil.Must(store.OrderFinder().OrderByNumber(ctx, "1001"))(t)
	testutil.Equal(t, "order",
		[]any{buyer, address.Street, "hat", order.Totals{Currency: "USD", Subtotal: 1000, Shipping: 500, Total: 1500}, []order.Shipment{shipment}, epoch},
		[]any{o.Buyer, o.Address.Street, o.Lines[0].VariantID, o.Totals, o.Shipments, o.Placed})
	testutil.Equal(t, "order by tracking number", o, testutil.Must(store.OrderFinder().OrderByTracking(ctx, "TRACK1"))(t))
	testutil.Equal(t, "the paid checkout's order", o.ID, testutil.Must(checkouts.Checkout(ctx, ids.Paid))(t).Order.ID)
	open := testutil.Must(checkouts.FromCart(ctx, ids.Cart, "ada", nil))(t)
	testutil.Equal(t, "the cart's checkout", []any{ids.Open, buyer}, []any{open.ID, open.Buyer})

	c := testutil.Must(session(store, "ada").Replace(ctx, ids.Cart, nil))(t) // which needs the cart as last seen
	if diff := cmp.Diff(oneOfEach("hat", "mug"), c.Entries(), cmpopts.IgnoreFields(cart.Entry{}, "LineID")); diff != "" {
		t.Errorf("cart (-want +got):\n%s", diff)
	}
	testutil.Equal(t, "a repeated call", "first", testutil.Must(once(ctx, store, "second"))(t))
	testutil.Equal(t, "account", &savedAccount, testutil.Must(account.NewBook(store.Records).Account(ctx, "ada"))(t))
	a := testutil.Must(approval.NewService(store.Records, nil, "", nil).Approval(ctx, "ada", ids.Approval))(t)
	testutil.Equal(t, "approval", []any{approval.Approved, terms}, []any{a.Status, a.Terms})

	keys := apikey.NewBook(store.Records)
	testutil.Equal(t, "keys", []apikey.Key{*testutil.Must(keys.Verify(ctx, ids.Secret))(t)}, testutil.Must(keys.List(ctx, store.Shop.ID))(t))
	testutil.Equal(t, "settings", &settings, testutil.Must(desk.Settings(ctx))(t))
	testutil.Equal(t, "team", []conversation.Member{member}, testutil.Must(desk.Members(ctx))(t))
	testutil.Equal(t, "member", &member, testutil.Must(desk.MemberByEmail(ctx, member.Email))(t))
	if _, err := conversation.NewDesk(store.Records, "other").Start(ctx, conversation.Conversation{MemberID: member.ID}); !errors.Is(err, conversation.ErrOtherShop) {
		t.Errorf("assigning to the member from another shop: got %v, want ErrOtherShop", err)
	}
	testutil.Equal(t, "tags", chat.Tags, testutil.Must(desk.Tags(ctx))(t))
	for _, q := range []conversation.Query{{}, {TestOnly: true}, {Sort: conversation.Oldest}, {Sort: conversation.Oldest, TestOnly: true}} {
		testutil.Equal(t, "conversations", []conversation.Conversation{chat}, testutil.Must(desk.List(ctx, q))(t).Conversations)
	}
	testutil.Equal(t, "messages", []conversation.Message{question, answer}, testutil.Must(desk.Messages(ctx, chat.ID))(t))
	testutil.Equal(t, "notes", []conversation.Message{note}, testutil.Must(desk.Notes(ctx, chat.ID))(t))
	for _, m := range []conversation.Message{question, answer} {
		if _, err := desk.Post(ctx, chat.ID, m); !errors.Is(err, conversation.ErrExists) {
			t.Errorf("posting a message again: got %v, want ErrExists", err)
		}
	}
	if _, err := desk.AddNote(ctx, chat.ID, note); !errors.Is(err, conversation.ErrExists) {
		t.Errorf("adding a note again: got %v, want ErrExists", err)
	}
	testutil.Must(desk.Start(ctx, conversation.Conversation{Customer: chat.Customer, MemberID: member.ID}))(t)
	deliverFor(t, store, time.Second)
	testutil.Equal(t, "deliveries", map[string]int{question.ID: 1, answer.ID: 1}, in.await(2))
}

func once(ctx context.Context, store *storetools.Store, result string) (string, error) {
	return idempotency.Do(ctx, idempotency.NewBook(store.Records, store.Shop.ID), repeated, func(context.Context, string) (string, idempotency.Outcome, error) {
		return result, idempotency.Done, nil
	})
}

func deliverFor(t *testing.T, store *storetools.Store, d time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	defer cancel()
	webhook.Deliver(ctx, store.Records, &webhook.Options{AllowLoopback: true, Retries: []time.Duration{time.Minute}, Poll: 300 * time.Millisecond, Logger: slog.New(slog.DiscardHandler)})
}

func TestFormat1(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		restoreFixture(t, at)
		in := newInbox(t, http.StatusOK)
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(10 * time.Minute)
			db := &witness{DB: at.open(t)}
			all := testutil.Must(db.DB.List(t.Context(), record.Range{}))(t)
			testutil.Equal(t, "unexpired records", at.rows(t), len(all))
			readdress(t, db.DB, all, in.url)

			readFixture(t, testutil.Must(newShop(db))(t), in)
			for _, r := range all {
				// Wrong guesses were counted against their target, for 15 minutes.
				if _, ok := db.read.Load(r.Key); !ok && !strings.HasPrefix(r.Key, "order-guesses/") {
					t.Errorf("nothing reads the record %s", r.Key)
				}
			}
		})
	})
}

// restoreFixture copies the file, or makes PostgreSQL's format-1 tables from it.
func restoreFixture(t *testing.T, at target) {
	file := at
	if at.Driver != "sqlite" {
		file = newSQLite(t)
	}
	testutil.Check(t, os.WriteFile(file.DSN, testutil.Must(os.ReadFile(fixturePath))(t), 0o600))
	if at == file {
		return
	}
	pool := at.pool(t)
	testutil.Must(pool.Exec(string(bytes.ReplaceAll(testutil.Must(os.ReadFile("testdata/format-1.postgres.sql"))(t), []byte(file.Prefix), []byte(at.Prefix)))))(t)
	rows, err := file.pool(t).Query("SELECT key, value, expires FROM storetools_records")
	testutil.Check(t, err)
	defer rows.Close()
	for rows.Next() {
		var key, value []byte
		var expires *int64
		testutil.Check(t, rows.Scan(&key, &value, &expires))
		testutil.Must(pool.Exec("INSERT INTO "+at.Prefix+"records VALUES ($1, $2, $3)", key, value, expires))(t)
	}
	testutil.Check(t, rows.Err())
}

// readdress points the subscription at this run's receiver.
func readdress(t *testing.T, db record.DB, records []record.Record, url string) {
	old := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) error {
		for _, r := range records {
			r.Value = old.ReplaceAllLiteral(r.Value, []byte(url))
			tx.Put(r)
		}
		return nil
	}))
}

// A witness notes the keys that are read.
type witness struct {
	record.DB
	read sync.Map
}

func (w *witness) note(keys ...string) {
	for _, key := range keys {
		w.read.Store(key, true)
	}
}

func (w *witness) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	w.note(keys...)
	return w.DB.Get(ctx, keys...)
}

func (w *witness) List(ctx context.Context, r record.Range) ([]record.Record, error) {
	records, err := w.DB.List(ctx, r)
	for _, r := range records {
		w.note(r.Key)
	}
	return records, err
}

func (w *witness) Update(ctx context.Context, fn func(record.Tx) error) error {
	return w.DB.Update(ctx, func(tx record.Tx) error { return fn(witnessTx{tx, w}) })
}

type witnessTx struct {
	record.Tx
	witness *witness
}

func (tx witnessTx) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	tx.witness.note(keys...)
	return tx.Tx.Get(ctx, keys...)
}
