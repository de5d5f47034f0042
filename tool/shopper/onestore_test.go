package shopper_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport"
	"github.com/storetools/storetools/transport/modelapi"
)

func oneStore(o *shopper.Options) { o.OneStore, o.Approvals = true, nil }

func TestOneStoreDefinitions(t *testing.T) {
	a := newAgent(t, func(o *shopper.Options) { oneStore(o); o.Cards = true })
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json")
	w := httptest.NewRecorder()
	transport.Handler(a.tools, nil).ServeHTTP(w, r)
	list := w.Body.String()
	ucptest.Parse(t, list).Want("result.tools.*.name", "complete_checkout,create_cart,create_checkout,get_account,get_cart,get_checkout,"+
		"get_product,lookup_catalog,search_catalog,search_orders,update_cart,update_checkout")
	testutil.Contains(t, list, "saved card", "ui://")
	if t.Log(len(list), "bytes"); len(list) > 14_000 || strings.Contains(list, `"shop"`) || strings.Contains(list, "signals") {
		t.Errorf("the list has %d bytes, and must have at most 14,000, with no shop and no signals: %s", len(list), list)
	}
	tooltest.Snapshot(t, a.tools, "testdata/onestore.json")
	for _, api := range []modelapi.API{modelapi.OpenAIChat, modelapi.Anthropic, modelapi.Gemini} {
		testutil.Must(modelapi.Tools[json.RawMessage](t.Context(), a.tools, api))(t)
	}
	if _, err := tool.NewRegistry(shopper.Tools(a.home, &shopper.Options{OneStore: true, Shops: []string{"kiln.example"}})...); err == nil {
		t.Error("one store was accepted together with other shops")
	}
}

func TestBuyAtOneStore(t *testing.T) {
	a := newAgent(t, oneStore)
	a.call("search_catalog", `{"catalog":{"filters":{"categories":["Kitchen"],"price":{"max":4600}},"sort":"price_desc"}}`).Want("products.0.title", `12" Iron Pan`)
	a.call("search_catalog", `{"catalog":{"sort":"price_asc","pagination":{"limit":1}}}`).Want("products.*.title", "Café Mug", "pagination.has_next_page", "true")
	a.call("lookup_catalog", `{"catalog":{"ids":["wool-hat"]}}`).Want("products.*.title", "Wool Hat")
	a.call("get_product", `{"catalog":{"id":"trail-jacket","selected":[{"name":"Color","label":"Purple"}]}}`).Want("product.variants.0.title", "Purple / M")
	a.fail("invalid", "create_cart", `{"cart":{"line_items":[{"item":{"id":%q,"quantity_unit":{"unit":"KGM","scale":1}},"quantity":5}]}}`, ucptest.Variant(21))

	// Each document can be sent back as it came.
	c := a.call("create_cart", `{"cart":{"line_items":[{"item":{"id":%q},"quantity":1,"attributes":{"initials":"AL"}}],"buyer":{"email":"ada@example.com"}}}`, ucptest.Variant(21))
	a.call("get_cart", `{"id":%q}`, c.At("id")).Want("buyer.email", "ada@example.com")
	a.fail("missing", "update_cart", `{"id":%q,"cart":{}}`, c.At("id"))
	a.call("update_cart", `{"id":%q,"cart":%s}`, c.At("id"), c.Text).Want("line_items", c.At("line_items"), "ignored_arguments", "")
	me := a.call("get_account", `{}`)
	c = a.call("create_checkout", `{"checkout":{"cart_id":%q,"buyer":%s,"fulfillment":{"methods":[{"destinations":%s}]}}}`, c.At("id"), me.At("buyer"), me.At("addresses"))
	chosen := strings.Replace(c.Text, `"options":`, `"selected_option_id":"standard","options":`, 1)
	a.call("update_checkout", `{"id":%q,"checkout":%s}`, c.At("id"), chosen).Want("status", "ready_for_complete", "ignored_arguments", "")
	a.call("complete_checkout", savedCard, c.At("id")).Want("status", "completed")
	a.call("search_orders", `{}`).Want("orders.0.line_items.0.attributes.initials", "AL")
}

func TestOneStoresCartTakesANote(t *testing.T) {
	a, hat := newAgent(t, oneStore), ucptest.Lines(21, 1)
	id := a.call("create_cart", `{"cart":{%s,"note":"Ring twice"}}`, hat).Want("note", "Ring twice").At("id")
	a.call("update_cart", `{"id":%q,"cart":{%s}}`, id, hat).Want("note", "Ring twice")
	a.call("create_checkout", `{"checkout":{"cart_id":%q}}`, id).Want("note", "Ring twice")
	a.call("update_cart", `{"id":%q,"cart":{%s,"note":""}}`, id, hat).Want("note", "")
	a.fail("too_long", "update_cart", `{"id":%q,"cart":{%s,"note":%q}}`, id, hat, strings.Repeat("x", 5001))
}

const savedCard = `{"id":%q,"checkout":{"payment":{"instruments":[{"id":"visa"}]}}}`

func TestTheShopperConfirmsASavedCard(t *testing.T) {
	for _, test := range []struct {
		why            string
		insist, canAsk bool
		answers        []bool
		want           string
	}{
		{"they agree", true, true, []bool{true}, `"completed"`},
		{"they refuse", false, true, []bool{false}, "not_confirmed"},
		{"the total changes while they decide", false, true, []bool{true, false}, "not_confirmed"},
		{"the client cannot ask", false, false, nil, `"completed"`},
		{"and the app insists", true, false, nil, "confirmation_required"},
	} {
		t.Run(test.why, func(t *testing.T) {
			a := newAgent(t, func(o *shopper.Options) { oneStore(o); o.RequireConfirmation = test.insist })
			id := a.call("create_checkout", `{"checkout":{%s,%s}}`, ucptest.Lines(21, 1), ucptest.Details).At("id")
			ctx, asked := tool.WithCaller(t.Context(), a.caller), []string{}
			if test.canAsk {
				ctx = tool.WithAsker(ctx, func(_ context.Context, q tool.Question) tool.Answer {
					if asked = append(asked, q.Message); len(test.answers) > 1 {
						a.home.Tax = checkout.TaxRates{"US": 20}
					}
					return tool.Answer{Accepted: test.answers[len(asked)-1]}
				})
			}
			result := testutil.Must(a.tools.Call(ctx, "complete_checkout", fmt.Appendf(nil, savedCard, id)))(t)
			testutil.Contains(t, result.Text, test.want)
			testutil.Equal(t, "questions", len(test.answers), len(asked))
			testutil.Equal(t, "charged", test.want == `"completed"`, len(ucptest.Charged(t, a.home)) == 1)
			for i, question := range asked {
				testutil.Contains(t, question, []string{"31.40", "33.80"}[i], "4242", "1 × Wool Hat", "1 Main St, Oakland, CA 94607, US")
			}
		})
	}
}

// Looking at a checkout in order to ask must not count as showing it.
func TestASavedCardPaysNoUnseenTotal(t *testing.T) {
	a := newAgent(t, oneStore)
	id := a.call("create_checkout", `{"checkout":{%s,%s}}`, ucptest.Lines(21, 1), ucptest.Details).At("id")
	a.home.Tax = checkout.TaxRates{"US": 20}
	a.call("complete_checkout", savedCard, id).Want("messages.*.code", "price_changed")
}

func TestAnotherReplicaTakesTheConfirmation(t *testing.T) {
	a := newAgent(t, oneStore)
	args := fmt.Appendf(nil, savedCard, a.call("create_checkout", `{"checkout":{%s,%s}}`, ucptest.Lines(21, 1), ucptest.Details).At("id"))
	ctx := tool.WithCaller(t.Context(), a.caller)
	question := testutil.Must(a.tools.Step(ctx, "complete_checkout", args, tool.Answer{}))(t).Question
	if question == nil {
		t.Fatal("no question was asked")
	}
	other := tooltest.Registry(t, shopper.Tools(a.home, a.opts)...)
	result := testutil.Must(other.Step(ctx, "complete_checkout", args, tool.Answer{Accepted: true, State: question.State}))(t)
	ucptest.Parse(t, result.Text).Want("status", "completed")
}
