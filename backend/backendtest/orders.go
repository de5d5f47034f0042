package backendtest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var orderSystemChecks = []check{
	{"Place", checkPlaceOrder},
	{"Refund", checkRefundOrder},
	{"History", checkSystemHistory},
}

var orderBookChecks = []check{
	{"Import", checkImportOrders},
	{"History", checkOrderHistory},
	{"ListAndClaim", checkListAndClaim},
}

// RunOrderSystem checks a store's [order.System] on the app's own sample data, which
// needs one product. For each promise it calls open, which returns a new store.
// [Run] makes the same checks.
func RunOrderSystem(t *testing.T, open func(*testing.T) *storetools.Store) {
	for _, c := range orderSystemChecks {
		t.Run(c.name, func(t *testing.T) { c.run(t, open(t)) })
	}
}

// openOrders returns a store's order system, and a paid order of a shopper for it.
func openOrders(t *testing.T, s *storetools.Store) (order.System, func(shopper string) *order.Order) {
	system := s.OrderSystem
	if book := s.OrderBook(); book != nil {
		system = book
	}
	products := testutil.Must(s.Catalog().ListProducts(t.Context(), catalog.Query{Limit: 1}))(t).Products
	if system == nil || len(products) == 0 {
		t.Fatal("the store needs an order system and a product")
	}
	return system, func(shopper string) *order.Order {
		return &order.Order{
			Shopper: shopper, PaymentID: "pay_1", Delivery: "Post",
			Buyer:   order.Contact{Email: "ada@example.com"},
			Address: order.Address{FirstName: "Ada", LastName: "Byron", Street: "1 Quay St", City: "Salem", Region: "OR", PostalCode: "97301", Country: "US"},
			Lines:   []order.Line{{VariantID: products[0].Variants[0].ID, Title: "A thing", Quantity: 2, Price: usd(1000)}},
			Totals:  order.Totals{Currency: "USD", Subtotal: 2000, Shipping: 500, Total: 2500},
		}
	}
}

func checkPlaceOrder(t *testing.T, s *storetools.Store) {
	ctx := t.Context()
	system, paid := openOrders(t, s)
	given, numbers := paid("backendtest"), make([]string, 12)
	testutil.Together(t, len(numbers), func(i int) error {
		o, err := system.PlaceOrder(ctx, fmt.Sprint("key-", i%3), given)
		if err == nil {
			numbers[i] = o.Number
		}
		return err
	})
	testutil.Equal(t, "the order that was passed in", paid("backendtest"), given)
	testutil.Equal(t, "numbers by key", slices.Repeat(numbers[:3], 4), numbers)
	testutil.Equal(t, "different numbers", 3, len(slices.Compact(slices.Sorted(slices.Values(numbers)))))

	facts := func(o *order.Order) []any {
		all := []any{o.Shopper, o.PaymentID, o.Buyer.Email, o.Address, o.Totals}
		for _, l := range o.Lines {
			all = append(all, l.VariantID, l.Title, l.Quantity, l.Price)
		}
		return all
	}
	o := testutil.Must(system.OrderByNumber(ctx, "#"+strings.ToLower(numbers[0])))(t)
	testutil.Equal(t, "the stored order", facts(given), facts(o))
	testutil.Equal(t, "its status", order.Confirmed, o.Status)
	testutil.Equal(t, "it was placed just now", true, time.Since(o.Placed).Abs() < time.Minute)
	checkUnknownOrders(t, system)
}

func checkUnknownOrders(t *testing.T, f order.Finder) {
	for _, unknown := range []string{"987654321", "", `' OR ''='`} {
		_, err := f.OrderByNumber(t.Context(), unknown)
		notFound(t, fmt.Sprintf("the number %q", unknown), err)
		if _, err = f.OrderByTracking(t.Context(), unknown); catalog.CodeOf(err) != catalog.CodeTooBroad {
			notFound(t, fmt.Sprintf("the tracking number %q", unknown), err)
		}
	}
}

func checkRefundOrder(t *testing.T, s *storetools.Store) {
	ctx := t.Context()
	system, paid := openOrders(t, s)
	first := testutil.Must(system.PlaceOrder(ctx, "first", paid("")))(t).Number
	second := testutil.Must(system.PlaceOrder(ctx, "second", paid("")))(t).Number
	for _, step := range []struct {
		number   string
		refund   order.Refund
		status   order.Status
		refunded int64
	}{
		{first, order.Refund{ID: "part", Amount: 1000, Lines: []order.RefundLine{{Quantity: 1}}}, order.Confirmed, 1000},
		{first, order.Refund{ID: "rest", Amount: 1500}, order.Refunded, 2500},
		{second, order.Refund{ID: "cancel", Amount: 2500, Cancel: true}, order.Canceled, 2500},
	} {
		testutil.Together(t, 5, func(int) error {
			_, err := system.RefundOrder(ctx, step.number, step.refund)
			return err
		})
		returned := testutil.Must(system.RefundOrder(ctx, step.number, step.refund))(t)
		for _, o := range []*order.Order{returned, testutil.Must(system.OrderByNumber(ctx, step.number))(t)} {
			testutil.Equal(t, "status and amount after the refund "+step.refund.ID, []any{step.status, step.refunded}, []any{o.Status, o.AmountRefunded()})
		}
	}
	_, err := system.RefundOrder(ctx, "987654321", order.Refund{ID: "stray", Amount: 1})
	notFound(t, "a refund of an unknown order", err)
}

func checkSystemHistory(t *testing.T, s *storetools.Store) {
	ctx := t.Context()
	system, paid := openOrders(t, s)
	var want []*order.Order
	for i, shopper := range []string{"backendtest", "", "backendtest", "backendtest/2", "backendtest", "backendtest"} {
		if o := testutil.Must(system.PlaceOrder(ctx, fmt.Sprint("key-", i), paid(shopper)))(t); shopper == "backendtest" {
			want = append(want, o)
		}
	}
	slices.SortFunc(want, func(a, b *order.Order) int { return strings.Compare(b.Cursor(), a.Cursor()) })
	all := numbersOf(want)
	for _, c := range []struct {
		reason string
		query  order.Query
		want   []string
	}{
		{"all", order.Query{}, all},
		{"the first page", order.Query{Limit: 3}, all[:3]},
		{"the next", order.Query{Limit: 3, After: want[2].Cursor()}, all[3:]},
		{"Keep comes before Limit", order.Query{Limit: 1, Keep: func(o *order.Order) bool { return o.Number == all[3] }}, all[3:]},
		{"from tomorrow", order.Query{From: time.Now().AddDate(0, 0, 1)}, nil},
		{"until yesterday", order.Query{To: time.Now().AddDate(0, 0, -1)}, nil},
	} {
		c.query.Shopper = "backendtest"
		testutil.Equal(t, c.reason, c.want, numbersOf(testutil.Must(system.History(ctx, c.query))(t)))
	}
}

func numbersOf(orders []*order.Order) (numbers []string) {
	for _, o := range orders {
		numbers = append(numbers, o.Number)
	}
	return numbers
}

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

func checkListAndClaim(t *testing.T, s *storetools.Store) {
	ctx, book := t.Context(), s.OrderBook()
	testutil.Check(t, book.Import(ctx, order.Order{Number: "9", Placed: day(1)}, order.Order{Number: "10", Shopper: "bob", Placed: day(2)}, order.Order{Number: "11", Placed: day(3)}))
	testutil.Check(t, book.Remember(ctx, order.Order{ID: "far", Number: "7", Shopper: "bob", Merchant: catalog.Link{URL: "https://far.example"}}))
	numbers := func(list func(context.Context, order.Query) ([]*order.Order, error), q order.Query) []string {
		return numbersOf(testutil.Must(list(ctx, q))(t))
	}
	all := testutil.Must(book.List(ctx, order.Query{}))(t)
	testutil.Equal(t, "the shop's orders", []string{"11", "10", "9"}, numbersOf(all))
	testutil.Equal(t, "a later page", []string{"10"}, numbers(book.List, order.Query{After: all[0].Cursor(), Limit: 1}))

	testutil.Check(t, book.Claim(ctx, "ada", all[2].ID, all[1].ID, all[0].Number, "unknown"))
	testutil.Check(t, book.Claim(ctx, "eve", all[2].ID))
	for shopper, want := range map[string][]string{"ada": {"9"}, "bob": {"7", "10"}, "eve": nil} {
		testutil.Equal(t, "the history of "+shopper, want, numbers(book.History, order.Query{Shopper: shopper}))
	}
	testutil.Equal(t, "the shop's orders after a claim", []string{"11", "10", "9"}, numbers(book.List, order.Query{}))
}

func checkImportOrders(t *testing.T, s *storetools.Store) {
	ctx, book := t.Context(), s.OrderBook()
	testutil.Together(t, 5, func(int) error {
		return book.Import(ctx, order.Order{Number: "#2000", Shopper: "bob"}, order.Order{Number: "web-7", Shopper: "bob"})
	})
	for _, tracking := range []string{"1Z 111", "1Z 222"} {
		testutil.Must(book.Update(ctx, "WEB-7", func(o *order.Order) error {
			o.Shipments = nil
			o.Ship(order.Shipment{TrackingNumber: tracking})
			return nil
		}))(t)
	}
	testutil.Equal(t, "error of a later import", nil, book.Import(ctx, order.Order{Number: "web-7"}))
	testutil.Equal(t, "orders", 2, len(testutil.Must(book.History(ctx, order.Query{Shopper: "bob"}))(t)))
	testutil.Equal(t, "status", order.Shipped, testutil.Must(book.OrderByTracking(ctx, "1z-222"))(t).Status)
	_, err := book.OrderByTracking(ctx, "1Z 111")
	notFound(t, "a tracking number that was replaced", err)

	placed := testutil.Must(book.PlaceOrder(ctx, "key", &order.Order{}))(t)
	s.Shop.URL = "https://moved.example"
	o := testutil.Must(book.Order(ctx, placed.ID))(t)
	testutil.Equal(t, "the number after the imported ones", "2001", o.Number)
	testutil.Equal(t, "the page, once the shop has moved", s.Shop.OrderURL(o.ID), o.URL)
}

func checkOrderHistory(t *testing.T, s *storetools.Store) {
	orders := []order.Order{{Number: "99", Shopper: "ada/2", Placed: day(5)}}
	for n := 1; n <= 9; n++ {
		orders = append(orders, order.Order{Number: fmt.Sprint(n), Shopper: "ada", Placed: day(n)})
	}
	testutil.Equal(t, "error of Import", nil, s.OrderBook().Import(t.Context(), orders...))
	q := order.Query{Shopper: "ada", From: day(2), To: day(9), Limit: 2, Keep: func(o *order.Order) bool { return o.Placed.Day()%3 == 2 }}
	var pages []string
	for page := testutil.Must(s.OrderBook().History(t.Context(), q))(t); len(page) > 0; page = testutil.Must(s.OrderBook().History(t.Context(), q))(t) {
		for _, o := range page {
			pages, q.After = append(pages, o.Number), o.Cursor()
		}
		pages = append(pages, "|")
	}
	testutil.Equal(t, "pages", []string{"8", "5", "|", "2", "|"}, pages)
}
