package shopify_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/tool/tooltest"
)

func cartOf(pairs ...any) string {
	var items []string
	for i := 0; i < len(pairs); i += 2 {
		items = append(items, fmt.Sprintf(`{"quantity":%d,"item":{"id":%q}}`, pairs[i], pairs[i+1]))
	}
	return `{"cart":{"line_items":[` + strings.Join(items, ",") + `]}}`
}

// A trip is a call, and the operations that it should send.
type trip struct{ tool, args, want string }

func countTrips(t *testing.T, shop *fakeshopify.Server, set []*tool.Tool, trips []trip) {
	tools := tooltest.Registry(t, set...)
	connections := map[string]bool{}
	for _, c := range trips {
		tooltest.Call[string](t, tools, c.tool, c.args)
		var got []string
		for _, r := range shop.Requests() {
			got, connections[r.From] = append(got, r.Operation), true
		}
		testutil.Equal(t, c.tool+" "+c.args, c.want, strings.Join(got, " "))
	}
	testutil.Equal(t, "connections", 1, len(connections))
}

func TestStorefrontRoundTrips(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	countTrips(t, shop, storefront.Tools(store, nil), []trip{
		{"search_catalog", `{"catalog":{"query":"hat"}}`, "Search"},
		{"search_catalog", `{"catalog":{"query":" HAT"}}`, ""},
		{"browse_store", `{}`, "Collections"},
		{"browse_store", `{"collection":"hats"}`, "CollectionProducts"},
		{"browse_store", `{"collection":"all","sort_by":"created-descending"}`, "AllProducts"},
		{"get_product", `{"catalog":{"id":"gid://shopify/Product/2"}}`, "Product"},
		{"get_product", `{"catalog":{"id":"/products/trail-jacket"}}`, "Product"},
		{"show_variant", `{"catalog":{"handle":"trail-jacket","variant_id":14}}`, ""},
		{"show_variant", `{"catalog":{"handle":"sun-hat","variant_id":31}}`, "Product"},
		{"ask_business", `{"ask":{"query":"What is your return policy?"}}`, "Documents"},
		{"ask_business", `{"ask":{"query":"Do you offer gift wrapping?"}}`, ""},
		{"manage_orders", `{}`, ""},

		{"get_cart", `{}`, "Market"},
		{"create_cart", cartOf(1, hat), "Items CreateCart"},
		{"get_cart", `{}`, "Cart"},
		{"get_cart", `{}`, "Cart"},
		{"update_cart", cartOf(2, hat, 2, mug), "Cart ChangeLines"},
		{"update_cart", cartOf(1, mug), "Cart ChangeLines"},
		{"update_cart", cartOf(1, greenS), "Cart ChangeLines ChangeLines"},
		{"update_cart", cartOf(1, greenS), "Cart"},
		{"proceed_to_checkout", `{}`, "Cart"},
		{"cancel_cart", `{}`, "Cart ChangeLines"},
	})
}

func TestSupportRoundTrips(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	shop.AddOrders(order.Order{Number: "1001", Buyer: order.Contact{Email: "ada@example.com"}, Shipments: []order.Shipment{{TrackingNumber: "1Z999AA10123456784"}}})
	err := store.Conversations().UpdateSettings(t.Context(), func(s *conversation.Settings) {
		s.Enable(conversation.Products, conversation.Collections, conversation.Discounts)
	})
	if err != nil {
		t.Fatal(err)
	}
	change := func(action, item string) string {
		return fmt.Sprintf(`{"action":%q,"cartId":%q,"lineItems":[%s]}`, action, shop.AddCart(line{VariantID: hat, Quantity: 2}), item)
	}
	countTrips(t, shop, support.Tools(store, nil), []trip{
		{"faq_retrieval", `{"query":"What is your return policy?"}`, "Documents"},
		{"product_lookup", `{"attributes":"productName:wool hat"}`, "Search"},
		{"product_lookup", `{"attributes":"productType:jacket, color:green","availability":"in_stock"}`, "Search"},
		{"product_lookup", `{"attributes":"productType:hat","maxPrice":50}`, "Market SearchProducts"},
		{"product_lookup", `{"sku":"AC-12"}`, "ProductsByCode"},
		{"product_lookup", `{"productHandles":["wool-hat"]}`, "Product"},
		{"collection_lookup", `{}`, "Collections"},
		{"product_lookup", `{"productCollection":"Kitchen","sortBy":"newest"}`, "CollectionProducts"},
		{"discount_lookup", `{}`, "Discounts"},
		{"check_order_status", `{"orderInfo":{"orderNumber":"1001","email":"ada@example.com"}}`, "Orders"},
		{"check_order_status", `{"orderInfo":{"trackingNumber":"1Z999AA10123456784"}}`, "RecentParcels Orders"},
		{"manage_cart", change("get", ""), "Cart"},
		{"manage_cart", change("add", `{"variantId":"`+mug+`"}`), "Cart ChangeLines"},
		{"manage_cart", change("remove", `{"variantId":"`+hat+`","quantity":1}`), "Cart ChangeLines"},
	})
}

// slowShop takes a second over each request, and counts them.
func slowShop(t *testing.T, ttl time.Duration) (*storetools.Store, *atomic.Int32) {
	var requests atomic.Int32
	return testutil.Must(shopify.New("acme.example", &shopify.Options{CacheTTL: ttl, HTTPClient: &http.Client{Transport: handled(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		select {
		case <-time.After(time.Second):
		case <-r.Context().Done():
		}
		fmt.Fprint(w, `{"data":{"collections":{"nodes":[{"title":"Hats"}]}}}`)
	})}}))(t), &requests
}

func TestCacheExpires(t *testing.T) {
	for ttl, want := range map[time.Duration]int32{0: 2, time.Minute: 1, -1: 3} {
		synctest.Test(t, func(t *testing.T) {
			store, requests := slowShop(t, ttl)
			for range 3 {
				testutil.Must(store.Collections.Collections(t.Context()))(t)
				time.Sleep(20 * time.Second)
			}
			testutil.Equal(t, fmt.Sprint("requests with a TTL of ", ttl), want, requests.Load())
		})
	}
}

func TestReadsInFlightAreMerged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, requests := slowShop(t, -1)
		var wg sync.WaitGroup
		hasty, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		wg.Go(func() {
			if _, err := store.Collections.Collections(hasty); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("the first caller got error %v, want its deadline's", err)
			}
		})
		synctest.Wait()
		for range 20 {
			wg.Go(func() {
				if got, err := store.Collections.Collections(t.Context()); len(got) != 1 {
					t.Errorf("a patient caller got %v, %v", got, err)
				}
			})
		}
		wg.Wait()
		testutil.Equal(t, "requests: the one given up, and one for all the rest", 2, requests.Load())
	})
}

func TestCacheIsBounded(t *testing.T) {
	requests, megabyte := 0, `{"data":{"product":null}}`+strings.Repeat(" ", 1<<20)
	store := testutil.Must(shopify.New("acme.example", &shopify.Options{CacheTTL: time.Hour, HTTPClient: &http.Client{Transport: stub(func(*http.Request) string {
		requests++
		return megabyte
	})}}))(t)
	read := func(i int) { _, _ = store.Catalog().Product(t.Context(), fmt.Sprint("p", i)) }
	for i := range 34 {
		read(i)
	}
	read(33)
	read(0)
	testutil.Equal(t, "requests, of which only the oldest is made again", 35, requests)
}

// The shop's own time is in the figures of a cold cache.
func BenchmarkTools(b *testing.B) {
	for name, ttl := range map[string]time.Duration{"cold": -1, "cached": time.Hour} {
		shop, _ := open(b, tiles(1000))
		tools := tooltest.Registry(b, storefront.Tools(shop.Store(shopify.Options{CacheTTL: ttl}), nil)...)
		for tool, args := range map[string]string{"browse_store": `{"collection":"all"}`, "get_product": `{"catalog":{"id":"tile-7"}}`} {
			b.Run(name+"/"+tool, func(b *testing.B) {
				for b.Loop() {
					tooltest.Call[string](b, tools, tool, args)
				}
			})
		}
	}
}
