package support_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func (b *bot) importOrder() {
	testutil.Check(b.t, b.store.OrderBook().Import(b.t.Context(), miasOrder()))
}

func miasOrder() order.Order {
	return order.Order{
		Number: "1001", Placed: day(1), Status: order.Shipped, URL: "https://acme.example/o/secret",
		Buyer:     order.Contact{FirstName: "Mia", Email: "mia@example.com", Phone: "+14155550123"},
		Address:   order.Address{FirstName: "Mia", Street: "1 Elm St", City: "Oakland", PostalCode: "94601", Country: "US"},
		Lines:     []order.Line{{ProductID: hatID, Title: "Wool Hat", Quantity: 2, Price: catalog.Money{Amount: 2400, Currency: "USD"}}},
		Totals:    order.Totals{Currency: "USD", Subtotal: 4800, Total: 4800},
		Shipments: []order.Shipment{{Status: order.Shipped, Carrier: "UPS", TrackingNumber: "1Z999"}},
	}
}

func TestOrderStatus(t *testing.T) {
	b := memoryBot(t)
	b.importOrder()
	const (
		faqs   = `"deliveryFaqs":[{"question":"Shipping policy","answer":"Shipping to Canada takes five to eight working days."}]`
		status = `"orderNumber":"1001","status":"shipped","placedAt":"2026-03-01T12:00:00Z","tracking":[{"status":"shipped","carrier":"UPS","trackingNumber":"1Z999"}]`
	)
	for _, args := range []string{
		`{"searchMethod":"track_by_order_number","orderInfo":{"orderNumber":"1001","email":"mia@example.com"}}`,
		`{"orderInfo":{"orderNumber":" #1001","email":" Mia@Example.com "}}`,
		`{"orderInfo":{"orderNumber":1001,"phone":"(415) 555-0123"}}`,
		`{"orderInfo":{"trackingNumber":"1z 999","email":"mia@example.com"}}`,
	} {
		b.wantJSON("check_order_status", args, `{`+faqs+`,"order":{`+status+`,"total":"48.00","currency":"USD","url":"https://acme.example/o/secret",
			"items":[{"title":"Wool Hat","quantity":2,"price":"24.00","productId":"`+hatID+`"}],
			"address":{"firstName":"Mia","street":"1 Elm St","city":"Oakland","postalCode":"94601","country":"US"}}}`)
	}
	for _, args := range []string{
		`{"orderInfo":{"trackingNumber":"1Z999"}}`,
		`{"orderInfo":{"orderNumber":"1001","trackingNumber":"1Z999"}}`,
		`{"searchMethod":"track_by_tracking_number","orderInfo":{"orderNumber":"1001","trackingNumber":"1Z999","email":"other@example.com"}}`,
	} {
		b.wantJSON("check_order_status", args, `{`+faqs+`,"order":{`+status+`,
			"items":[{"title":"Wool Hat","quantity":2}],"address":{"city":"Oakland","country":"US"}}}`, "note")
	}

	const noNumber, noContact = "Order number is required for order lookup", "Email or phone number is required for order verification"
	for args, want := range map[string]string{
		`{}`: noNumber + ". " + noContact,
		`{"searchMethod":"track_by_order_number","orderInfo":{"trackingNumber":"1Z999"}}`: noNumber + ". " + noContact,
		`{"orderInfo":{"orderNumber":"1001","email":" "}}`:                                noContact,
		`{"orderInfo":{"orderNumber":"#","phone":"4155550123"}}`:                          noNumber,
		`{"searchMethod":"track_by_tracking_number"}`:                                     "Tracking number is required for tracking lookup",
	} {
		testutil.Equal(t, args, want, b.failure("check_order_status", args))
	}

	b.store.Knowledge = nil
	if got := call[object](b, "check_order_status", `{"orderInfo":{"trackingNumber":"1Z999"}}`); got["deliveryFaqs"] != nil {
		t.Errorf("with no shipping content, got deliveryFaqs %v", got["deliveryFaqs"])
	}
}

func TestOrderAsTyped(t *testing.T) {
	b := memoryBot(t)
	b.store.Shop.TimeZone = time.FixedZone("NZDT", 13*60*60)
	b.importOrder()
	o := miasOrder()
	o.Number, o.Buyer.Phone, o.Shipments = "EN-1042", "+52 1 55 1234 5678", nil
	testutil.Check(t, b.store.OrderBook().Import(t.Context(), o))
	for _, number := range []string{"EN1042", "1042"} {
		got := call[string](b, "check_order_status", object{"orderInfo": object{"orderNumber": number, "phone": "+52 55 1234 5678"}})
		testutil.Contains(t, got, `"orderNumber":"EN-1042"`, `"placedAt":"2026-03-02T01:00:00+13:00"`)
	}
	const another = `"orderInfo":{"orderNumber":"EN-1042","trackingNumber":"1Z999"`
	for args, want := range map[string]string{
		`{` + another + `}}`: "Email or phone number is required for order verification",
		`{"searchMethod":"track_by_tracking_number",` + another + `}}`: order.ErrMismatch.Error(),
	} {
		testutil.Equal(t, args, want, b.failure("check_order_status", args))
	}
	testutil.Contains(t, call[string](b, "check_order_status", `{`+another+`,"email":"mia@example.com"}}`), `"orderNumber":"EN-1042"`)
}

func TestNewChatsGiveNoNewGuesses(t *testing.T) {
	b := memoryBot(t)
	b.importOrder()
	chat := func(shopper, addr string) *bot {
		// The guesser gives the victim's address as their own.
		c := conversation.Conversation{Customer: conversation.Customer{Email: "mia@example.com"}}
		return b.in(testutil.Must(b.store.Conversations().Start(storetools.WithVisitor(t.Context(), shopper, addr), c))(t).ID)
	}
	const right, wrong = `{"orderInfo":{"orderNumber":"1001","email":"mia@example.com"}}`, `{"orderInfo":{"orderNumber":"7","email":"mia@example.com"}}`
	for _, shopper := range []string{"", "eve"} {
		for i := range 50 {
			guesser := chat(shopper, fmt.Sprintf("[2001:db8::%x]:443", i))
			testutil.Contains(t, guesser.failure("check_order_status", wrong), "No order matches")
			call[string](guesser, "discount_lookup", `{"codes":["A","B","C","D"]}`)
		}
		guesser := chat(shopper, "[2001:db8::ffff]:443")
		testutil.Equal(t, "in a new chat", order.ErrThrottled.Error(), guesser.failure("check_order_status", right))
		testutil.Contains(t, call[string](guesser, "customer_support", afterSale(conversation.ReturnRefund, "1001", "mia@example.com", true)), `"orderChecked":false`)
		testutil.Contains(t, guesser.failure("discount_lookup", `{"codes":["A"]}`), "Too many")
		testutil.Equal(t, "the bot sees the address", false, strings.Contains(call[string](guesser.withExtras(), "get_conversation", nil), "db8"))
	}
	for _, other := range []*bot{chat("", "192.0.2.1:443"), chat("mia", "[2001:db8::1]:443"), b.in("unknown"), b} {
		testutil.Contains(t, call[string](other, "check_order_status", right), "1 Elm St")
		testutil.Equal(t, "a code", "No discounts found.", call[string](other, "discount_lookup", `{"codes":["A"]}`))
	}
}

func TestOrderGuesses(t *testing.T) {
	b := memoryBot(t)
	b.importOrder()
	guess := func(chat int, number, email string) string {
		return b.in(fmt.Sprint(chat)).failure("check_order_status", object{"orderInfo": object{"orderNumber": number, "email": email}})
	}
	for chat := range 15 {
		testutil.Equal(t, "a wrong address and an unknown order", guess(chat, "2002", "mia@example.com"), guess(chat, "1001", "a@x.example"))
		for range 3 {
			testutil.Contains(t, guess(chat, "1001", "b@x.example"), "No order matches")
		}
		testutil.Equal(t, "the right details, after five guesses", order.ErrThrottled.Error(), guess(chat, "1001", "mia@example.com"))
	}
	testutil.Contains(t, call[string](b.in("mia"), "check_order_status", `{"orderInfo":{"orderNumber":"1001","email":"mia@example.com"}}`), "1 Elm St")
}

func TestOrdersOnShopify(t *testing.T) {
	server := fakeshopify.Start(t, backendtest.Data())
	server.AddOrders(miasOrder())
	open := func(adminToken string) *bot { return newBot(t, server.Store(shopify.Options{AdminToken: adminToken})) }
	b := open(fakeshopify.AdminToken)
	testutil.Contains(t, call[string](b, "check_order_status", `{"orderInfo":{"orderNumber":"#1001","phone":"415 555 0123"}}`), "1 Elm St", "1Z999")
	testutil.Contains(t, b.failure("check_order_status", `{"orderInfo":{"orderNumber":"1001","email":"a@x.example"}}`), "No order matches")
	text := call[string](b, "check_order_status", `{"orderInfo":{"trackingNumber":"1Z999"}}`)
	if !strings.Contains(text, "Wool Hat") || strings.Contains(text, "Elm") || strings.Contains(text, "Mia") || strings.Contains(text, `"url"`) {
		t.Errorf("a tracking number alone gave %s", text)
	}
	listed := names(open("").tools.List(t.Context()))
	if len(listed) != 14 || slices.Contains(listed, "check_order_status") || slices.Contains(listed, "discount_lookup") {
		t.Errorf("with no Admin token, got the tools %v", listed)
	}
}
