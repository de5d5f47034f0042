//go:build soak

package sqlstore_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
)

// A filled store has ten orders for each conversation, and 50 for each shopper.
type filled struct {
	*storetools.Store
	orders int
}

func (f filled) anyOrder() string        { return strconv.Itoa(rand.N(f.orders)) }
func (f filled) anyShopper() string      { return fmt.Sprint("shopper-", rand.N(f.orders/50)) }
func (f filled) anyConversation() string { return conversationID(rand.N(f.orders / 10)) }

// conversationID scatters its results, as random ids would be.
func conversationID(n int) string { return catalog.ShortID(catalog.StableID("", strconv.Itoa(n))) }

func fill(b *testing.B, at target, orders int) filled {
	f := filled{at.tunedShop(b), orders}
	for first := 0; first < orders; first += 1000 {
		batch := make([]order.Order, 1000)
		for i := range batch {
			n := first + i
			batch[i] = order.Order{
				Number: strconv.Itoa(n), Shopper: fmt.Sprint("shopper-", n%(orders/50)), Buyer: buyer, Address: address,
				Lines:     []order.Line{{VariantID: "hat", Title: "Wool Hat", Quantity: 1, Price: catalog.Money{Amount: 1000, Currency: "USD"}}},
				Totals:    order.Totals{Currency: "USD", Subtotal: 1000, Total: 1000},
				Shipments: []order.Shipment{{Carrier: "Post", TrackingNumber: fmt.Sprint("T", n)}},
			}
		}
		testutil.Check(b, f.OrderBook().Import(b.Context(), batch...))
	}
	const writers = 4
	testutil.Together(b, writers, func(writer int) (err error) {
		for n := writer; n < orders/10 && err == nil; n += writers {
			_, err = f.Conversations().Start(b.Context(), conversation.Conversation{ID: conversationID(n)},
				conversation.Message{From: conversation.FromCustomer, Text: "Where is my order?"},
				conversation.Message{From: conversation.FromBot, Text: "It left the warehouse today."})
		}
		return err
	})
	return f
}

// warm reads every record, which brings the database into the system's cache.
func (f filled) warm(b *testing.B) {
	for r := (record.Range{Limit: 10_000}); ; {
		page := testutil.Must(f.Records.List(b.Context(), r))(b)
		if len(page) == 0 {
			return
		}
		r.After = page[len(page)-1].Key
	}
}

func errorOf[T any](_ T, err error) error { return err }

var lookups = []struct {
	name string
	run  func(context.Context, filled) error
}{
	{"OrderByNumber", func(ctx context.Context, f filled) error {
		return errorOf(f.OrderFinder().OrderByNumber(ctx, f.anyOrder()))
	}},
	{"OrderByTracking", func(ctx context.Context, f filled) error {
		return errorOf(f.OrderFinder().OrderByTracking(ctx, "T"+f.anyOrder()))
	}},
	{"OrderHistoryPage", func(ctx context.Context, f filled) error {
		return errorOf(f.OrderBook().History(ctx, order.Query{Shopper: f.anyShopper()}))
	}},
	{"Conversation", func(ctx context.Context, f filled) error {
		return errorOf(f.Conversations().Conversation(ctx, f.anyConversation()))
	}},
	{"Messages", func(ctx context.Context, f filled) error {
		return errorOf(f.Conversations().Messages(ctx, f.anyConversation()))
	}},
	{"ConversationsFirstPage", func(ctx context.Context, f filled) error {
		return errorOf(f.Conversations().List(ctx, conversation.Query{}))
	}},
	{"ConversationsAnyPage", func(ctx context.Context, f filled) error {
		return errorOf(f.Conversations().List(ctx, conversation.Query{After: f.anyConversation()}))
	}},
}

// BenchmarkScale compares a store of a million orders and 100,000 conversations
// with one of a hundredth of that. It takes them by turns, so that other load on
// the machine falls on both. Both are cached in memory: without that, the large
// one measures the disk. Filling takes minutes, and a few GB.
func BenchmarkScale(b *testing.B) {
	for _, d := range databases {
		b.Run(d.name, func(b *testing.B) {
			stores := [2]filled{fill(b, d.create(b), 10_000), fill(b, d.create(b), 1_000_000)}
			stores[1].warm(b)
			stores[0].warm(b)
			for _, lookup := range lookups {
				b.Run(lookup.name, func(b *testing.B) {
					var spent [2]time.Duration
					for b.Loop() {
						for i, f := range stores {
							start := time.Now()
							testutil.Check(b, lookup.run(b.Context(), f))
							spent[i] += time.Since(start)
						}
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(float64(spent[0].Microseconds())/float64(b.N), "small-µs")
					b.ReportMetric(float64(spent[1].Microseconds())/float64(b.N), "large-µs")
					b.ReportMetric(float64(spent[1])/float64(spent[0]), "large/small")
				})
			}
		})
	}
}
