package shopper_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

func TestSearchOrders(t *testing.T) {
	near := storeOf(t, "https://near.example", numbered(1, "Hat")...)
	a := newAgent(t, with(near))
	placed := func(number, shopper, when, title string, status order.Status) order.Order {
		at, _ := time.Parse(time.DateTime, when)
		return order.Order{Number: number, Shopper: shopper, Placed: at, Status: status, Lines: []order.Line{{Title: title, Quantity: 1}}}
	}
	shipped := placed("3", "ada", "2026-03-02 00:00:00", "Wool Hat", "")
	shipped.Ship(order.Shipment{Carrier: "UPS", TrackingNumber: "1Z 999"})
	if err := a.home.OrderBook().Import(t.Context(), placed("1", "ada", "2026-01-01 00:00:00", "Café Mug", order.Delivered), shipped,
		placed("9", "bob", "2026-03-03 00:00:00", "Wool Hat", "")); err != nil {
		t.Fatal(err)
	}
	if err := near.OrderBook().Import(t.Context(), placed("2", "ada", "2026-03-01 23:59:59", "Straw Hat", order.Canceled)); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ why, args, want string }{
		{"newest first, across merchants", `{}`, "3,2,1"},
		{"active", `{"activity":"active"}`, "3"},
		{"past", `{"activity":"past"}`, "2,1"},
		{"dates are inclusive", `{"date_from":"2026-01-01","date_to":"2026-03-01"}`, "2,1"},
		{"an item, without its accent", `{"query":"cafe"}`, "1"},
		{"an item, in the plural", `{"query":"hats"}`, "3,2"},
		{"a merchant and an item", `{"query":"acme hat"}`, "3"},
		{"a number", `{"query":"#2"}`, "2"},
		{"a number as people say it", `{"query":"order #2"}`, "2"},
		{"a tracking number", `{"query":"1z999"}`, "3"},
		{"another shopper's number", `{"query":"9"}`, ""},
	} {
		if got := a.call("search_orders", "%s", test.args).At("orders.*.order_number"); got != test.want {
			t.Errorf("%s: got orders %q, want %q", test.why, got, test.want)
		}
	}
	first := a.call("search_orders", `{"pagination":{"limit":2}}`).Want("orders.0.shipments.0.tracking_number", "1Z 999", "pagination.has_next_page", "true")
	a.call("search_orders", `{"pagination":{"limit":2,"cursor":%q}}`, first.At("pagination.cursor")).Want("orders.*.order_number", "1", "pagination.has_next_page", "false")
	a.fail("invalid", "search_orders", `{"date_from":"2026-02-01","date_to":"2026-01-01"}`)
	a.fail("invalid", "search_orders", `{"pagination":{"cursor":"nonsense"}}`)
	a.as("bob").call("get_account", `{}`).Want("buyer", "{}", "addresses", "[]", "selectable_instruments", "[]")
}

func TestARemoteOrderIsNotActiveForEver(t *testing.T) {
	a := newAgent(t, nil)
	for number, days := range map[string]int{"new": 29, "old": 31} {
		o := order.Order{ID: number, Number: number, Shopper: "ada", Placed: time.Now().AddDate(0, 0, -days), Merchant: catalog.Link{URL: "https://far.example"}}
		if err := a.home.OrderBook().Remember(t.Context(), o); err != nil {
			t.Fatal(err)
		}
	}
	a.call("search_orders", `{"activity":"active"}`).Want("orders.*.order_number", "new")
	a.call("search_orders", `{"activity":"past"}`).Want("orders.*.order_number", "old", "orders.0.messages.*.code", "status_unknown")
}

const kiln = `{"approval":{"business":{"name":"Kiln","url":"https://kiln.example"},"currency":"USD","context":{"intent":"A gift"},
	"line_items":[{"item":{"title":"Vase","price":4000},"quantity":1}],"totals":[{"type":"total","amount":4400}]},"meta":{"idempotency-key":%q}}`

func TestApproval(t *testing.T) {
	a, key := newAgent(t, nil), uuid.NewString()
	created := a.call("create_approval", kiln, key).Want("status", "pending", "approval_limit", "4400", "instrument_id", "visa", "context.intent", "A gift")
	id := created.At("id")
	a.call("create_approval", kiln, key).Want("id", id, "continue_url", "https://acme.example/approvals/"+id)
	decide := func(revision int) {
		t.Helper()
		if _, err := a.opts.Approvals.Decide(t.Context(), "ada", id, revision, true); err != nil {
			t.Fatal(err)
		}
	}
	a.call("update_approval", `{"id":%q,"approval":{"approval_limit":4400,"status":"approved"}}`, id).Want("status", "pending")
	a.fail("no_card", "complete_approval", `{"id":%q,"result":{"status":"success"}}`, id)

	decide(1)
	a.call("update_approval", `{"id":%q,"approval":{"approval_limit":5000}}`, id).Want("status", "pending", "line_items.*.item.title", "Vase")
	a.call("get_approval", `{"id":%q}`, id).Want("card", "")

	decide(2)
	a.as("bob").fail("not_found", "get_approval", `{"id":%q}`, id)
	number := a.call("get_approval", `{"id":%q}`, id).Want("status", "consumed", "card.name", "TEST CARD NO FUNDS", "card.number", "4242424242424242").At("card.number")
	a.call("get_approval", `{"id":%q}`, id).Want("status", "consumed", "card", "")
	a.fail("missing", "complete_approval", `{"id":%q,"result":{"status":"error"}}`, id)
	a.call("complete_approval", `{"id":%q,"result":{"status":"success","order":{"id":"K7"}}}`, id).Want("result", `{"order":{"id":"K7"},"status":"success"}`)

	records, _ := a.home.Records.List(t.Context(), record.Range{})
	for _, r := range records {
		if bytes.Contains(r.Value, []byte(number)) {
			t.Errorf("the card is stored under %s", r.Key)
		}
	}
	a.call("cancel_approval", `{"id":%q}`, a.call("create_approval", kiln, uuid.NewString()).At("id")).Want("status", "canceled")
}

func TestNoChangeOfTermsIsDropped(t *testing.T) {
	a := newAgent(t, nil)
	created := a.call("create_approval", kiln, uuid.NewString())
	id := created.At("id")
	if _, err := a.opts.Approvals.Decide(t.Context(), "ada", id, 1, true); err != nil {
		t.Fatal(err)
	}
	const update = `{"id":%q,"approval":%s}`
	a.call("update_approval", update, id, created.Text).Want("status", "approved")
	a.fail("invalid_approval", "update_approval", update, id, `{"instrument_id":"someone-elses"}`)
	a.call("update_approval", update, id, `{"business":{"name":"Kama","url":"https://kama.example"},"currency":"JPY","approval_limit":700000,"context":{"intent":"Tea"}}`).
		Want("status", "pending", "business.name", "Kama", "currency", "JPY", "approval_limit", "700000", "context.intent", "Tea")
}

func TestOrdersThatCannotBeListedAreNotDenied(t *testing.T) {
	a := newAgent(t, nil)
	a.call("search_orders", `{}`).Want("orders", "[]", "messages", "")
	a.home.Carts, a.home.Payments = a.home.CartService().Carts, nil // a platform takes the payment
	a.call("search_orders", `{}`).Want("orders", "[]", "messages.*.code", "orders_not_listed")
}
