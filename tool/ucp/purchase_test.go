package ucp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/refdata"
	docs "github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/internal/ucp/ucptest"
)

func TestCart(t *testing.T) {
	s := open(t)
	c := s.call("create_cart", `"cart":{%s,"buyer":{"email":"ada@example.com"}}`, ucptest.Lines(12, 5)).Want(
		"line_items.*.quantity", "3", "messages.*.code", "not_enough_stock", "messages.0.path", "$.line_items[0]", "totals.*.amount", "36000,36000", "buyer.email", "ada@example.com")
	id := c.At("id")

	// An agent sends the response back, with a price that must not count.
	echo := strings.NewReplacer(`"quantity":3`, `"quantity":2`, `"price":12000`, `"price":1`).Replace(c.Text)
	s.call("update_cart", `"id":%q,"cart":%s`, id, echo).Want("line_items.0.id", c.At("line_items.0.id"), "totals.*.amount", "24000,24000")
	s.call("update_cart", `"id":%q,"cart":{%s}`, id, ucptest.Lines(999, 1)).Want("messages.0.code", "unknown_variant", "messages.0.severity", "recoverable")
	s.call("get_cart", `"id":%q`, id).Want("line_items.*.quantity", "2", "buyer", "")
	s.call("update_cart", `"id":%q,"cart":{%s}`, id, ucptest.Lines(21, 1)).Want("line_items.*.item.title", "Wool Hat", "buyer", "")

	s.call("cancel_cart", `"id":%q`, id).Want("line_items.*.item.title", "Wool Hat")
	s.call("get_cart", `"id":%q`, id).Want("messages.*.code", "not_found")
	s.call("update_cart", `"id":%q,"cart":{%s}`, id, ucptest.Lines(21, 1)).Want("messages.*.code", "not_found")
	s.call("create_cart", `"cart":{%s}`, ucptest.Lines(31, 1)).Want("messages.*.code", "out_of_stock", "continue_url", s.url)
	s.call("create_cart", `"cart":{"line_items":[]}`).Want("messages.*.code", "missing")
}

func TestCheckoutStepByStep(t *testing.T) {
	s := open(t)
	lines := ucptest.Lines(11, 2)
	cartID := s.call("create_cart", `"cart":{%s,"buyer":{"email":"stranger@example.com"},"discounts":{"codes":["staff40"]}}`, lines).At("id")
	c := s.call("create_checkout", `"checkout":{"line_items":[],"cart_id":%q,"buyer":{"email":"ada@example.com"},"discounts":{"codes":["NOPE"]}}`, cartID).Want(
		"status", "incomplete", "buyer.email", "ada@example.com", "messages.*.code", "missing,discount_code_invalid",
		"messages.*.path", "$.fulfillment.methods[0].destinations,$.discounts.codes[1]", "links.*.type", "refund_policy,shipping_policy")
	id := c.At("id")
	s.call("create_checkout", `"checkout":{"line_items":[],"cart_id":%q}`, cartID).Want("buyer", "", "discounts.codes", `["staff40"]`)

	const rest = `"buyer":{"email":"ada@example.com"},"discounts":{"codes":["STAFF40"]},"fulfillment":{"methods":[%s]}`
	update := func(method string) ucptest.Doc {
		t.Helper()
		return s.call("update_checkout", `"id":%q,"checkout":{%s,`+rest+`}`, id, lines, method)
	}
	const address = `{"destinations":[{"street_address":"1 Main St","address_locality":"Oakland","address_region":"CA","postal_code":"94607","address_country":%q}]}`
	update(fmt.Sprintf(address, "FR")).Want("status", "incomplete", "messages.*.code", "address_undeliverable")
	update(fmt.Sprintf(address, "usa")).Want("status", "incomplete", "fulfillment.methods.0.groups.0.options.*.id", "standard,express")
	update(fmt.Sprintf(address, "United States")).Want("fulfillment.methods.0.groups.0.options.*.id", "standard,express")
	c = update(`{"id":"shipping","groups":[{"id":"all","selected_option_id":"express"}]}`).Want(
		"status", "ready_for_complete", "messages", "",
		"totals.*.type", "subtotal,items_discount,discount,fulfillment,tax,total",
		"totals.*.amount", "24000,-9600,-1500,1500,1440,15840",
		"line_items.0.totals.*.amount", "24000,-9600,14400", "discounts.applied.*.amount", "9600,1500")
	s.call("update_checkout", `"id":%q,"checkout":%s`, id, c.Text).Want("status", "ready_for_complete", "totals", c.At("totals"))

	s.call("complete_checkout", `"id":%q,"checkout":%s`, id, ucptest.Pay(paytest.Approve)).Want(
		"status", "completed", "order.label", "#1001", "totals", c.At("totals"), "continue_url", "")
	s.call("get_cart", `"id":%q`, cartID).Want("messages.*.code", "not_found")
	update(`{}`).Want("status", "completed", "messages.*.code", "checkout_closed,test_payment", "totals", c.At("totals"))
	s.call("cancel_checkout", `"id":%q`, id).Want("status", "completed", "messages.*.code", "checkout_closed,test_payment")
	if got := ucptest.Charged(t, s.store); len(got) != 1 || got[0].Amount != 15840 {
		t.Errorf("charged %v", got)
	}
}

func TestCompletionOutcomes(t *testing.T) {
	s := open(t)
	id := s.ready(51)
	complete := func(payment string) ucptest.Doc {
		t.Helper()
		return s.call("complete_checkout", `"id":%q,"checkout":%s`, id, payment)
	}
	complete(`{"payment":{}}`).Want("messages.*.code", "payment_required")
	complete(`{"payment":{"instruments":[{"id":"someone-elses-saved-card"}]}}`).Want("messages.*.code", "payment_required")
	complete(strings.Replace(ucptest.Pay(paytest.Approve), `"test"`, `"gpay"`, 1)).Want("messages.*.code", "payment_failed")
	card := `{"selected":%t,"credential":{"token":"test_approve"}}`
	complete(fmt.Sprintf(`{"payment":{"instruments":[`+card+`,`+card+`]}}`, true, false)).Want("status", "ready_for_complete", "messages.*.code", "payment_failed")
	complete(ucptest.Pay(paytest.Decline)).Want("status", "ready_for_complete", "messages.*.code", "payment_failed")

	complete(ucptest.Pay(paytest.Timeout)).Want("status", "complete_in_progress", "order", "")
	complete(ucptest.Pay(paytest.Timeout)).Want("status", "completed", "order.id", "1001")
	if got := ucptest.Charged(t, s.store); len(got) != 1 {
		t.Errorf("charged %v", got)
	}
}

func TestOpenObjectsTakeOtherMembers(t *testing.T) {
	open(t).call("create_checkout", `"checkout":{%s,"buyer":{"consent":{}},"context":{"eligibility":["com.example.gold"]},"signals":{"com.example.device":"1"}}`,
		ucptest.Lines(21, 1)).Want("status", "incomplete")
}

func TestCancelCheckout(t *testing.T) {
	s := open(t)
	id := s.ready(21)
	s.call("cancel_checkout", `"id":%q`, id).Want("status", "canceled", "continue_url", "")
	s.call("complete_checkout", `"id":%q,"checkout":%s`, id, ucptest.Pay(paytest.Approve)).Want("status", "canceled", "messages.*.code", "checkout_closed")
}

func TestWithoutAGatewayTheBuyerFinishes(t *testing.T) {
	s := open(t)
	s.store.Payments = nil
	c := s.call("create_checkout", `"checkout":{%s,%s}`, ucptest.Lines(21, 1), ucptest.Details)
	s.call("complete_checkout", `"id":%q,"checkout":%s`, c.At("id"), ucptest.Pay(paytest.Approve)).Want(
		"status", "requires_escalation", "messages.*.severity", "requires_buyer_input", "ucp.payment_handlers", "{}",
		"continue_url", s.url+"/checkout?checkout="+c.At("id"), "order", "")
}

func TestIdempotencyKeys(t *testing.T) {
	s, key := open(t), uuid.NewString()
	first := s.callWithKey(key, "create_cart", `"cart":{%s}`, ucptest.Lines(21, 2))
	again := s.callWithKey(key, "create_cart", `"cart":{"line_items":[{"quantity":2,"item":{"id":%q}}]}`, ucptest.Variant(21))
	if again.Text != first.Text {
		t.Errorf("a repeat got %s, want %s", again.Text, first.Text)
	}
	status, reply := s.raw("create_cart", s.meta(key)+`,"cart":{`+ucptest.Lines(21, 3)+`}`)
	if reply.Want("error.code", "-32000"); status != http.StatusConflict {
		t.Errorf("other arguments got status %d", status)
	}
	s.become(docs.NewProfile("", everything))
	if other := s.callWithKey(key, "create_cart", `"cart":{%s}`, ucptest.Lines(21, 2)); other.At("id") == first.At("id") {
		t.Error("another agent got the first one's cart")
	}
}

// Each request in the specification must get past the arguments' checks.
func TestTheSpecificationsRequests(t *testing.T) {
	var examples []struct {
		Schema, Direction, Op string
		Value                 json.RawMessage
	}
	if err := json.Unmarshal(refdata.Read(t, "data/ucp/examples.json"), &examples); err != nil {
		t.Fatal(err)
	}
	s, sent := open(t), 0
	for _, e := range examples {
		operation, argument := map[string]string{"search": "search_catalog", "lookup": "lookup_catalog", "get_product": "get_product"}[e.Op], "catalog"
		if strings.HasSuffix(e.Schema, "checkout.json") || strings.HasSuffix(e.Schema, "/checkout") {
			operation, argument = e.Op+"_checkout", "checkout"
		} else if strings.HasSuffix(e.Schema, "cart.json") {
			operation, argument = e.Op+"_cart", "cart"
		}
		if e.Direction == "request" && operation != "" {
			s.call(operation, `"id":"x",%q:%s`, argument, e.Value)
			sent++
		}
	}
	if sent < 25 {
		t.Errorf("found only %d requests", sent)
	}
}
