package shopify_test

import (
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func adasOrder() order.Order {
	return order.Order{
		Number: "1001", Placed: day(1), URL: "https://acme.example/orders/x",
		Buyer:     order.Contact{FirstName: "Ada", Email: "ada@example.com", Phone: "+15555550100"},
		Address:   order.Address{FirstName: "Ada", Street: "1 Main St", City: "Portland"},
		Lines:     []order.Line{{Title: "Jacket M", Quantity: 1, Price: usd(12000)}},
		Totals:    order.Totals{Currency: "USD", Subtotal: 12000, Total: 12000},
		Shipments: []order.Shipment{{TrackingNumber: "T1"}},
	}
}

func TestProtectedCustomerData(t *testing.T) {
	for _, denied := range []string{"firstName", "address1 zip", "shippingAddress billingAddress", "phone", "email", "statusPageUrl", "statusPageUrl lastName"} {
		shop, store := open(t, backendtest.Data())
		shop.AddOrders(adasOrder())
		shop.Set(fakeshopify.Rules{Protected: strings.Fields(denied)})
		if _, err := store.Orders.OrderByNumber(t.Context(), "1001"); err != nil {
			t.Errorf("without %s: %v", denied, err)
			continue
		}
		shop.Requests()
		o := testutil.Must(store.Orders.OrderByNumber(t.Context(), "1001"))(t)
		testutil.Equal(t, "without "+denied, []any{"Jacket M", denied != "email", "Orders"}, []any{o.Lines[0].Title, o.Buyer.Email != "", sent(shop)})
	}

	shop, store := open(t, backendtest.Data())
	shop.AddOrders(adasOrder())
	shop.Set(fakeshopify.Rules{Protected: []string{"email", "phone"}})
	_, err := store.Orders.OrderByNumber(t.Context(), "1001")
	failsWith(t, err, "access_denied", "protected customer data")
	testutil.Equal(t, "by tracking number, which needs no contact", "1001", testutil.Must(store.Orders.OrderByTracking(t.Context(), "T1"))(t).Number)
}

func TestReturnedItems(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	old := []order.Line{{Title: "Jacket S", Quantity: 1, Price: usd(12000)}}
	shop.AddOrder(fakeshopify.Order{Order: adasOrder(), Returned: old})
	o := testutil.Must(store.Orders.OrderByNumber(t.Context(), "1001"))(t)
	testutil.Equal(t, "after an exchange", []any{adasOrder().Lines, adasOrder().Totals}, []any{o.Lines, o.Totals})

	shop.AddOrder(fakeshopify.Order{Order: order.Order{Number: "1002", Status: order.Refunded}, Returned: old})
	o = testutil.Must(store.Orders.OrderByNumber(t.Context(), "1002"))(t)
	testutil.Equal(t, "after a full refund", []any{old, int64(12000)}, []any{o.Lines, o.Totals.Total})
}

func TestFulfilmentProgress(t *testing.T) {
	for progress, want := range map[string]string{
		"LABEL_PRINTED":              "confirmed label_printed",
		"LABEL_PURCHASED DELAYED":    "partially_shipped label_printed delayed",
		"LABEL_VOIDED":               "confirmed",
		"ATTEMPTED_DELIVERY":         "shipped delivery_attempted",
		"FAILURE":                    "delivery_failed delivery_failed",
		"DELIVERED NOT_DELIVERED":    "delivery_failed delivered delivery_failed",
		"READY_FOR_PICKUP":           "ready_for_pickup ready_for_pickup",
		"PICKED_UP":                  "delivered delivered",
		"CARRIER_PICKED_UP":          "shipped shipped",
		"DELIVERED OUT_FOR_DELIVERY": "shipped delivered shipped",
	} {
		shop, store := open(t, backendtest.Data())
		steps := strings.Fields(progress)
		shop.AddOrder(fakeshopify.Order{Order: order.Order{Number: "1", Status: order.Shipped, Shipments: make([]order.Shipment, len(steps))}, Progress: steps})
		o := testutil.Must(store.Orders.OrderByNumber(t.Context(), "1"))(t)
		got := string(o.Status)
		for _, s := range o.Shipments {
			got += " " + string(s.Status)
		}
		testutil.Equal(t, progress, want, got)
	}
}

func TestOrderNumbersAsPeopleGiveThem(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	shop.Set(fakeshopify.Rules{OrderPrefix: "#EN-", TimeZone: "America/Los_Angeles"})
	shop.AddOrder(fakeshopify.Order{Order: adasOrder(), Confirmation: "XPAV284CT"})
	shop.AddOrders(order.Order{Number: "10011"})
	for i, given := range []string{"1001", "#1001", "EN-1001", "en1001", "#xpav284ct"} {
		o, err := store.Orders.OrderByNumber(t.Context(), given)
		if err != nil {
			t.Errorf("%s: %v", given, err)
			continue
		}
		testutil.Equal(t, given, []any{"EN-1001", "2026-02-28"}, []any{o.Number, o.Placed.Format(time.DateOnly)})
		if requests := sent(shop); i > 0 {
			testutil.Equal(t, "requests, once the prefix is known", "Orders", requests)
		}
	}
	for _, other := range []string{"100", "FR1001", "XPAV"} {
		_, err := store.Orders.OrderByNumber(t.Context(), other)
		failsWith(t, err, catalog.CodeNotFound, "")
	}
}
