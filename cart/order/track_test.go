package order_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func newTracker(t *testing.T, buyer order.Contact) *order.Tracker {
	db := memory.NewRecords()
	book := order.NewBook(db, &catalog.Shop{ID: "acme"})
	if err := book.Import(t.Context(), order.Order{Number: "A1", Buyer: buyer, Shipments: []order.Shipment{{TrackingNumber: "T1"}}}); err != nil {
		t.Fatal(err)
	}
	return &order.Tracker{Orders: book, Records: db, ShopID: "acme"}
}

func TestTrackMatchesContactsAsTyped(t *testing.T) {
	for _, tt := range []struct {
		stored      string
		same, other []string
	}{
		{
			"Mia.Lee@example.com",
			[]string{" MIA.lee@Example.COM\n", "mia.lee@example.com.", "Mia Lee <mia.lee@example.com>", "mailto:mia.lee@example.com", "mia.lee @ example.com", "mia.lee＠example.com\u200b"},
			[]string{"mialee@example.com", "mia.lee@example.co", "mía.lee@example.com", "@example.com", "."},
		},
		{
			"+1 415-555-0123",
			[]string{"(415) 555-0123", "14155550123", "001 415 555 0123", "415.555.0123 ext. 12", "４１５５５５０１２３", "٤١٥٥٥٥٠١٢٣"},
			[]string{"555-0123", "15 555 0123", "+44 415 555 0123", "+41 5555 0123", "415 555 0124", "n/a"},
		},
		{"+447700900123", []string{"07700 900123", "+44 (0)7700 900123", "0044 7700 900123"}, []string{"700 900123", "+33 7700 900123"}},
		{"07700 900123", []string{"+44 7700 900123", "447700900123"}, []string{"900123"}},
		{"+52 1 55 1234 5678", []string{"+52 55 1234 5678", "55 1234 5678", "044 55 1234 5678"}, []string{"+1 55 1234 5678", "1234 5678"}},
		{"+52 55 1234 5678", []string{"+52 1 55 1234 5678", "1 55 1234 5678"}, []string{"+52 2 55 1234 5678"}},
		{"+54 9 11 2345 6789", []string{"+54 11 2345 6789", "011 2345 6789", "9 11 2345 6789"}, []string{"+52 11 2345 6789"}},
		{"+7 912 345 67 89", []string{"8 912 345-67-89", "912 345 67 89"}, []string{"+8 912 345 67 89", "5 912 345 67 89"}},
		{"8 (912) 345-67-89", []string{"+7 912 345 67 89", "912 345 67 89"}, []string{"+1 912 345 67 89"}},
		{"", nil, []string{"", " ", "0000000"}},
	} {
		for want, typings := range map[bool][]string{true: tt.same, false: tt.other} {
			for _, typed := range typings {
				buyer, claim := order.Contact{Phone: tt.stored}, order.Claim{Number: "#a1", Phone: typed}
				if strings.Contains(tt.stored, "@") {
					buyer, claim.Email, claim.Phone = order.Contact{Email: tt.stored}, typed, ""
				}
				if _, verified, err := newTracker(t, buyer).Track(t.Context(), claim); verified != want || errors.Is(err, catalog.ErrNotFound) == want {
					t.Errorf("%q typed as %q: got %t, %v; want %t", tt.stored, typed, verified, err, want)
				}
			}
		}
	}
}

func TestTrackThrottlesOnlyTheGuesser(t *testing.T) {
	const email = "mia@example.com"
	for reason, guess := range map[string]func(n string) order.Claim{
		"at one order":             func(n string) order.Claim { return order.Claim{Number: "## a1 ", Email: n} },
		"with one address":         func(n string) order.Claim { return order.Claim{Number: "B" + n, Email: email} },
		"at tracking numbers":      func(n string) order.Claim { return order.Claim{TrackingNumber: n} },
		"at the buyer of a parcel": func(n string) order.Claim { return order.Claim{TrackingNumber: "T1", Email: n} },
		"at a parcel's order":      func(n string) order.Claim { return order.Claim{TrackingNumber: "T1", Number: "B" + n} },
	} {
		synctest.Test(t, func(t *testing.T) {
			tracker := newTracker(t, order.Contact{Email: email})
			track := func(chat string, c order.Claim) error {
				c.Caller, c.Session = "bot", chat
				_, _, err := tracker.Track(t.Context(), c)
				return err
			}
			var answered atomic.Int32
			var wg sync.WaitGroup
			for i := range 400 {
				wg.Go(func() {
					if !errors.Is(track(fmt.Sprint("stranger ", i%20), guess(fmt.Sprint(i+1))), order.ErrThrottled) {
						answered.Add(1)
					}
				})
			}
			wg.Wait()
			testutil.Equal(t, reason+": guesses answered in 20 chats", 100, answered.Load())

			for _, right := range []order.Claim{{Number: "A1", Email: email}, {TrackingNumber: "t-1"}} {
				for range 10 { // right claims do not count
					testutil.Check(t, track("mia", right))
				}
				testutil.Equal(t, reason+": a guesser's right claim is throttled", true, errors.Is(track("stranger 0", right), order.ErrThrottled))
			}
			time.Sleep(15 * time.Minute)
			testutil.Check(t, track("stranger 0", order.Claim{Number: "A1", Email: email}))
		})
	}
}

func TestTrackByNumberAndParcel(t *testing.T) {
	db := memory.NewRecords()
	book := order.NewBook(db, &catalog.Shop{ID: "acme"})
	by := func(number, email, parcel string) order.Order {
		return order.Order{Number: number, Buyer: order.Contact{Email: email}, Shipments: []order.Shipment{{TrackingNumber: parcel}}}
	}
	testutil.Check(t, book.Import(t.Context(), by("1001", "a@x.example", "T1"), by("1002", "b@x.example", "T2"),
		by("EN-1042", "a@x.example", "T3"), by("FR-1042", "b@x.example", "T4"), by("000000042", "a@x.example", "T5")))
	for i, tt := range []struct {
		number, parcel, email string
		want                  string // a number, or an error's code
	}{
		{"1002", "T1", "", "order_mismatch"},
		{"1002", "T1", "b@x.example", "order_mismatch"},
		{"9999", "T1", "", "order_mismatch"},
		{"1001", "T1", "", "1001"},
		{"1001", "mistyped", "a@x.example", "1001"},
		{"1001", "mistyped", "", "not_found"},
		{"1001", "", "", "not_found"},
		{"en1042", "", "a@x.example", "EN-1042"},
		{"1042", "", "a@x.example", "EN-1042"},
		{"1042", "", "b@x.example", "FR-1042"},
		{"1042", "T4", "", "FR-1042"},
		{"FR1042", "", "a@x.example", "not_found"},
		{"42", "", "a@x.example", "000000042"},
		{"01001", "", "a@x.example", "1001"},
		{"EN1001", "", "a@x.example", "not_found"},
	} {
		tracker := order.Tracker{Orders: book, Records: db, ShopID: "acme"}
		o, _, err := tracker.Track(t.Context(), order.Claim{Number: tt.number, TrackingNumber: tt.parcel, Email: tt.email, Session: fmt.Sprint(i)})
		got := string(catalog.CodeOf(err))
		if err == nil {
			got = o.Number
		}
		testutil.Equal(t, fmt.Sprint(tt), tt.want, got)
	}
	testutil.Equal(t, "a number that means one order", "EN-1042", testutil.Must(book.OrderByNumber(t.Context(), "en 1042"))(t).Number)
	_, err := book.OrderByNumber(t.Context(), "1042")
	testutil.Equal(t, "a number that means two", catalog.CodeNotFound, catalog.CodeOf(err))
}

type failingOrders struct {
	order.Finder
	err error
}

func (f failingOrders) OrderByTracking(context.Context, string) (*order.Order, error) {
	return nil, f.err
}

func TestTrackCountsMissesButNotOutages(t *testing.T) {
	for failure, sixth := range map[error]error{
		context.DeadlineExceeded: context.DeadlineExceeded,
		catalog.Errorf(catalog.CodeTooBroad, "Not among the recent orders."): order.ErrThrottled,
	} {
		tracker := newTracker(t, order.Contact{})
		tracker.Orders = failingOrders{err: failure}
		for i, want := range []error{failure, failure, failure, failure, failure, sixth} {
			if _, _, err := tracker.Track(t.Context(), order.Claim{TrackingNumber: "T2", Session: "chat"}); !errors.Is(err, want) {
				t.Errorf("attempt %d: got %v, want %v", i+1, err, want)
			}
		}
	}
}
