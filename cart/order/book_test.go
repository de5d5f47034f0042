package order_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func TestAReusedTrackingNumberStaysWithItsLastOrder(t *testing.T) {
	ctx, book := t.Context(), order.NewBook(memory.NewRecords(), &catalog.Shop{ID: "acme"})
	parcel := []order.Shipment{{TrackingNumber: "T1"}}
	if err := book.Import(ctx, order.Order{Number: "1", Shipments: parcel}, order.Order{Number: "2"}); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		reason, number string
		change         func(*order.Order)
		want           string
	}{
		{"the carrier uses the number again", "2", func(o *order.Order) { o.Ship(parcel[0]) }, "2"},
		{"a refund of the old order takes nothing back", "1", func(o *order.Order) { o.Status = order.Refunded }, "2"},
		{"nor does dropping its shipment", "1", func(o *order.Order) { o.Shipments = nil }, "2"},
		{"a new shipment does", "1", func(o *order.Order) { o.Ship(parcel[0]) }, "1"},
	} {
		if _, err := book.Update(ctx, step.number, func(o *order.Order) error { step.change(o); return nil }); err != nil {
			t.Fatal(err)
		}
		o, err := book.OrderByTracking(ctx, "T1")
		if err != nil {
			t.Fatal(err)
		}
		if o.Number != step.want {
			t.Errorf("%s: got order %s, want %s", step.reason, o.Number, step.want)
		}
	}
}

// Whatever the cursor, a history holds its own shopper's orders, the newest first.
func FuzzHistoryCursor(f *testing.F) {
	book := order.NewBook(memory.NewRecords(), &catalog.Shop{ID: "acme"})
	for i, shopper := range []string{"ad", "ada", "ada", "ada", "ada/", "adb"} {
		o := order.Order{Number: fmt.Sprint(i), Shopper: shopper, Placed: time.Date(2026, 1, 1+i, 0, 0, 0, 0, time.UTC)}
		if err := book.Import(f.Context(), o); err != nil {
			f.Fatal(err)
		}
		f.Add(o.Cursor())
	}
	for _, cursor := range []string{"", "~", "../adb/~", "\x00", strings.Repeat("9", 2000)} {
		f.Add(cursor)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		orders, err := book.History(t.Context(), order.Query{Shopper: "ada", After: cursor})
		var numbers string
		for _, o := range orders {
			numbers += o.Number
		}
		if err != nil || !slices.Contains([]string{"321", "21", "1", ""}, numbers) {
			t.Errorf("after %q: got orders %q, %v; want an end of 321", cursor, numbers, err)
		}
	})
}

func TestOrdersOfFormat1AreListed(t *testing.T) {
	ctx, db := t.Context(), memory.NewRecords()
	book := order.NewBook(db, &catalog.Shop{ID: "acme"})
	// place stores an order as format 1 did.
	place := func(number string, counter int) {
		testutil.Check(t, db.Update(ctx, func(tx record.Tx) error {
			id := "id-" + number
			return errors.Join(
				record.Save(tx, "order/acme/"+id, map[string]any{"id": id, "number": number, "placed": time.Now()}, 0),
				record.Save(tx, "order-number/acme/"+number, id, 0),
				record.Save(tx, "order-counter/acme", counter, 0))
		}))
	}
	count := func() int { return len(testutil.Must(book.List(ctx, order.Query{Limit: 1000}))(t)) }
	place("EN-7", 0)
	for n := 1001; n <= 1450; n++ {
		place(fmt.Sprint(n), n)
	}
	testutil.Equal(t, "the next number", "1451", testutil.Must(book.PlaceOrder(ctx, "a", &order.Order{}))(t).Number)
	testutil.Equal(t, "a number as it is typed", "EN-7", testutil.Must(book.OrderByNumber(ctx, "en7"))(t).Number)
	testutil.Equal(t, "orders", 452, count())

	place("1452", 1452) // by a replica that has not been upgraded yet
	testutil.Must(book.PlaceOrder(ctx, "b", &order.Order{}))(t)
	testutil.Equal(t, "orders after a rolling deploy", 454, count())
}

func TestSearch(t *testing.T) {
	o := &order.Order{Number: "EN-1042", Lines: []order.Line{{Title: "Café Mug"}}, Shipments: []order.Shipment{{TrackingNumber: "1Z 99"}, {}}}
	for query, want := range map[string]bool{
		" ": true, "#en-1042": true, "EN1042": true, "1042": true, "1z99": true, "mug cafe mug": true, "acme mu": true,
		"FR1042": false, "mug hat": false, "-": false,
	} {
		testutil.Equal(t, query, want, order.NewSearch(query).Matches(o, "Acme"))
	}
}

// A query of 500 characters that matches none of 5,000 orders.
func BenchmarkSearchHistory(b *testing.B) {
	book := order.NewBook(memory.NewRecords(), &catalog.Shop{ID: "acme"})
	orders := make([]order.Order, 5000)
	for i := range orders {
		orders[i] = order.Order{Number: fmt.Sprint(i + 1), Shopper: "ada", Lines: []order.Line{{Title: "Trail Jacket (Purple / M)"}, {Title: "Wool Hat"}}}
	}
	testutil.Check(b, book.Import(b.Context(), orders...))
	var query string
	for i := 0; len(query) < 495; i++ {
		query += fmt.Sprint("w", i, " ")
	}
	for b.Loop() {
		search := order.NewSearch(query)
		testutil.Must(book.History(b.Context(), order.Query{Shopper: "ada", Keep: func(o *order.Order) bool { return search.Matches(o, "Acme") }}))(b)
	}
}

func TestRefundingAFreeOrder(t *testing.T) {
	o := &order.Order{Status: order.Confirmed, Lines: []order.Line{{Quantity: 2}}}
	for _, want := range []order.Status{order.Confirmed, order.Refunded} {
		o.AddRefund(order.Refund{ID: string(want), Lines: []order.RefundLine{{Quantity: 1}}})
		testutil.Equal(t, "status after a unit is refunded", want, o.Status)
	}
}
