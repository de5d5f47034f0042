package shopper_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
)

// A script is a remote merchant that answers each operation with a fixed document.
type script struct {
	docs  map[string]string // by operation, without the envelope
	fail  func(operation string) error
	calls map[string][]string // the key and the arguments of each
}

func (s *script) Call(_ context.Context, _, operation string, args json.RawMessage, key string) (json.RawMessage, error) {
	s.calls[operation] = append(s.calls[operation], key+" "+string(args))
	if s.fail != nil {
		if err := s.fail(operation); err != nil {
			return nil, err
		}
	}
	return []byte(`{"ucp":{"version":"2026-08-25","payment_handlers":{}},` + s.docs[operation] + `}`), nil
}

func scripted(t *testing.T, docs map[string]string) (agent, *script) {
	s := &script{docs: docs, calls: map[string][]string{}}
	return newAgent(t, func(o *shopper.Options) { o.Remote, o.Shops = s, []string{"far.example"} }), s
}

func checkoutOf(status string, subtotal, total int) string {
	return fmt.Sprintf(`"id":"c1","status":%q,"currency":"USD","line_items":[],"links":[],"continue_url":"https://far.example/c1","com.example.points":12345678901234567890,
		"totals":[{"type":"subtotal","amount":%d},{"type":"total","amount":%d}]`, status, subtotal, total)
}

const (
	readFar = `{"shop":"far.example","id":"c1"}`
	payFar  = `{"shop":"far.example","id":"c1","checkout":%s}`
)

func TestTotalsThatDoNotAddUpAreNotPaid(t *testing.T) {
	a, merchant := scripted(t, map[string]string{"get_checkout": checkoutOf("ready_for_complete", 1000, 9000)})
	for _, c := range []ucptest.Doc{a.call("get_checkout", readFar), a.complete("far.example", "c1", paytest.Approve)} {
		c.Want("status", "requires_escalation", "totals.*.amount", "1000,9000", "messages.*.severity", "requires_buyer_review")
		testutil.Contains(t, c.Text, "Do not complete", "12345678901234567890")
	}
	testutil.Equal(t, "completions", nil, merchant.calls["complete_checkout"])
}

func TestARemoteTotalIsPaidOnlyAsShown(t *testing.T) {
	a, merchant := scripted(t, map[string]string{"get_checkout": checkoutOf("ready_for_complete", 1000, 1000)})
	a.complete("far.example", "c1", paytest.Approve).Want("messages.*.code", "price_changed")
	a.call("get_checkout", readFar)
	merchant.docs["get_checkout"] = checkoutOf("ready_for_complete", 2000, 2000)
	a.as("bob").call("get_checkout", readFar)
	a.complete("far.example", "c1", paytest.Approve).Want("messages.*.code", "price_changed")
	testutil.Equal(t, "completions", nil, merchant.calls["complete_checkout"])
}

func TestARetriedCompletionIsIdentical(t *testing.T) {
	ready := checkoutOf("ready_for_complete", 1000, 1000)
	a, merchant := scripted(t, map[string]string{"get_checkout": ready, "complete_checkout": ready})
	a.call("get_checkout", readFar)
	for i, failure := range []error{io.ErrUnexpectedEOF, catalog.Errorf("merchant_refused", "No."), io.ErrUnexpectedEOF} {
		merchant.fail = func(operation string) error { return map[string]error{"complete_checkout": failure}[operation] }
		a.caller.Addr = fmt.Sprint("192.0.2.", i)
		a.fail("outcome_unknown", "complete_checkout", payFar, ucptest.Pay(paytest.Approve))
	}
	merchant.fail = nil
	a.complete("far.example", "c1", paytest.Approve)
	a.complete("far.example", "c1", paytest.Approve) // the merchant has answered, so this one is new
	sent := merchant.calls["complete_checkout"]
	testutil.Equal(t, "the retries", slices.Repeat(sent[:1], 4), sent[:4])
	if sent[4][:36] == sent[0][:36] {
		t.Errorf("a new try kept the key: %s", sent[4])
	}
}

func TestARemoteCartsCheckoutIsTheCallers(t *testing.T) {
	a, merchant := scripted(t, map[string]string{
		"get_cart": `"id":"k1","currency":"USD","buyer":{"email":"eve@example.com"},"discounts":{"codes":["TEN"]},
			"totals":[{"type":"subtotal","amount":0},{"type":"total","amount":0}],"line_items":[{"id":"l1","item":{"id":"v1","title":"Nuts","price":0},"quantity":2,"totals":[]}]`,
		"create_checkout": checkoutOf("incomplete", 0, 0),
	})
	a.call("get_cart", `{"shop":"far.example","id":"k1"}`).Want("buyer", "")
	a.call("create_checkout", `{"shop":"far.example","checkout":{"line_items":[],"cart_id":"k1"}}`)
	testutil.Equal(t, "the request", `{"checkout":{"line_items":[{"item":{"id":"v1"},"quantity":2}],"discounts":{"codes":["TEN"]}}}`, merchant.calls["create_checkout"][0][37:])

	a.call("create_checkout", `{"shop":"far.example","checkout":{"line_items":[{"item":{"id":"v1","quantity_unit":{"unit":"KGM","scale":1,"display_text":"kg"}},"quantity":5}]}}`)
	testutil.Contains(t, merchant.calls["create_checkout"][1], `"quantity_unit":{"unit":"KGM","scale":1,"display_text":"kg"}`)
}

func TestDisclosuresStayWithTheirProducts(t *testing.T) {
	const price = `{"amount":100,"currency":"USD"}`
	variant := func(id string) string {
		return fmt.Sprintf(`{"id":%q,"title":"Jar","description":{"plain":""},"price":%s}`, id, price)
	}
	notice := func(path, text string) string {
		return fmt.Sprintf(`{"type":"warning","code":"allergens","presentation":"disclosure","path":%q,"content":%q,"url":"https://far.example/a","image_url":"https://far.example/a.svg"}`, path, text)
	}
	var products, notices []string
	long := strings.Repeat("Contains nuts. ", 50)
	for i := range 7 {
		products = append(products, fmt.Sprintf(`{"id":"p%d","title":"Nut Mug","description":{"plain":""},"price_range":{"min":%s,"max":%[2]s},"variants":[%s,%s,%s]}`, i, price, variant("a"), variant("b"), variant("c")))
		notices = append(notices, notice(fmt.Sprintf("$.products[%d]", i), fmt.Sprint("p", i, " ", long)))
	}
	notices = append(notices, notice("$['products'][0].variants[2].title", "p0 c"))
	a, _ := scripted(t, map[string]string{
		"search_catalog": fmt.Sprintf(`"products":[%s],"messages":[%s]`, strings.Join(products, ","), strings.Join(notices, ",")),
		"get_product":    fmt.Sprintf(`"product":%s,"messages":[%s]`, products[1], notice("$.product.variants[1]", long)),
	})
	seen := 0
	for cursor := ""; ; {
		page := a.call("search_catalog", `{"catalog":{"query":"mug","pagination":{"limit":5,"cursor":%q}}}`, cursor)
		testutil.Contains(t, page.At("next.0"), "disclosure")
		for i := 0; page.At(fmt.Sprint("messages.", i)) != ""; i++ {
			at := func(member string) string { return page.At(fmt.Sprint("messages.", i, ".", member)) }
			if at("presentation") == "disclosure" {
				seen++
				subject := strings.NewReplacer("$.", "", "[", ".", "]", "").Replace(at("path"))
				if id := page.At(subject + ".id"); at("content") != id+" "+long && at("content") != "p0 "+id || at("url") == "" || at("image_url") == "" {
					t.Errorf("%s is tied to %q", page.At(fmt.Sprint("messages.", i)), id)
				}
			}
		}
		if cursor = page.At("pagination.cursor"); cursor == "" {
			break
		}
	}
	testutil.Equal(t, "disclosures", 8, seen)
	a.call("get_product", `{"catalog":{"id":"p1"}}`).Want("messages.*.path", "$.product.variants[1]", "messages.0.content", long)
}

func TestAnotherMerchantsProductIsFoundByItsID(t *testing.T) {
	b := newBusiness(t, nil)
	a := newAgent(t, func(o *shopper.Options) { o.Remote = b.client })
	// The home store has a product with the same id.
	id := a.call("lookup_catalog", `{"catalog":{"ids":[%q]}}`, b.server.URL+"/products/wool-hat").At("products.0.id")
	a.call("get_product", `{"catalog":{"id":%q}}`, id).Want("product.id", id, "product.variants.0.seller.domain", b.domain, "messages", "")
	a.call("lookup_catalog", `{"catalog":{"ids":[%q]}}`, id).Want("products.*.variants.0.inputs.0.id", id, "messages.*.code", "shortened")
}

func TestDeadShopsCountAgainstTheirCaller(t *testing.T) {
	a, merchant := scripted(t, map[string]string{"get_checkout": checkoutOf("incomplete", 0, 0)})
	merchant.fail = func(string) error { return catalog.Errorf("merchant_unavailable", "No.") }
	for i := range 400 {
		testutil.Must(a.tools.Call(tool.WithCaller(t.Context(), a.caller), "get_checkout", fmt.Appendf(nil, `{"shop":"%d.example","id":"c1"}`, i)))(t)
	}
	testutil.Equal(t, "requests", 300, len(merchant.calls["get_checkout"]))
	merchant.fail = nil
	a.call("get_checkout", readFar)
	a.as("bob").call("get_checkout", `{"shop":"other.example","id":"c1"}`)
}

func TestARemoteMerchantsUnitsAreCompared(t *testing.T) {
	const grams = `,"quantity_unit":{"unit":"GRM","display_text":"g"}`
	nuts := func(unit string) string {
		line := `"line_items":[{"id":"l1","item":{"id":"v1","title":"Nuts","price":200` + unit + `},"quantity":5,"totals":[]}]`
		return strings.Replace(checkoutOf("ready_for_complete", 1000, 1000), `"line_items":[]`, line, 1)
	}
	a, merchant := scripted(t, map[string]string{"create_checkout": nuts(""), "get_checkout": nuts(grams), "get_cart": nuts(grams)})
	a.call("create_checkout", `{"shop":"far.example","checkout":{"line_items":[{"item":{"id":"v1"%s},"quantity":5}]}}`, grams).Want("messages.*.code", "unit_not_applied")
	a.complete("far.example", "c1", paytest.Approve).Want("messages.*.code", "price_changed") // five items were shown, and not five grams

	a.call("create_checkout", `{"shop":"far.example","checkout":{"line_items":[],"cart_id":"k1"}}`)
	testutil.Contains(t, merchant.calls["create_checkout"][1], grams)
}
