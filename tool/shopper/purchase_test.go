package shopper_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/tooltest"
)

// atBoth runs a test at a merchant in this process, and at a second store over UCP.
func atBoth(t *testing.T, test func(t *testing.T, a agent, shop string, store *storetools.Store)) {
	t.Run("Local", func(t *testing.T) {
		a := newAgent(t, nil)
		test(t, a, "acme.example", a.home)
	})
	t.Run("OverUCP", func(t *testing.T) {
		b := newBusiness(t, nil)
		test(t, newAgent(t, b.join), b.domain, b.store)
	})
}

func TestBuy(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, store *storetools.Store) {
		found := a.call("search_catalog", `{"catalog":{"query":"iron pan","filters":{"shops":[%q]}}}`, shop).Want("products.*.variants.0.seller.domain", shop)
		lines := fmt.Sprintf(`"line_items":[{"item":{"id":%q},"quantity":1}]`, found.At("products.0.variants.0.id"))
		cartID := a.call("create_cart", `{"shop":%q,"cart":{%s}}`, shop, ucptest.Lines(21, 1)).At("id")
		a.call("update_cart", `{"shop":%q,"id":%q,"cart":{%s}}`, shop, cartID, lines)
		a.call("get_cart", `{"shop":%q,"id":%q}`, shop, cartID).Want("line_items.*.item.title", `12" Iron Pan`)

		me := a.call("get_account", `{}`).Want("preferred_address_id", "home", "selectable_instruments.0.display.last_digits", "4242")
		c := a.call("create_checkout", `{"shop":%q,"checkout":{%s,"cart_id":%q,"buyer":%s,"fulfillment":{"methods":[{"type":"shipping","destinations":%s}]}}}`,
			shop, lines, cartID, me.At("buyer"), me.At("addresses")).Want("status", "incomplete", "fulfillment.methods.0.selected_destination_id", "home")
		id := c.At("id")
		chosen := strings.Replace(c.Text, `"options":`, `"selected_option_id":"standard","options":`, 1)
		a.call("update_checkout", `{"shop":%q,"id":%q,"checkout":%s}`, shop, id, chosen).Want("status", "ready_for_complete", "totals.*.amount", "4500,500,450,5450")

		for range 2 {
			a.complete(shop, id, paytest.Decline).Want("status", "ready_for_complete", "messages.*.code", "payment_failed")
		}
		a.complete(shop, id, paytest.Approve).Want("status", "completed", "order.label", "#1001", "messages.*.code", "test_payment")
		a.call("get_checkout", `{"shop":%q,"id":%q}`, shop, id).Want("status", "completed")

		a.call("search_orders", `{"query":"pan"}`).Want("orders.*.order_number", "1001", "orders.0.merchant.domain", shop, "orders.0.totals.*.amount", "4500,500,450,5450")
		a.as("bob").call("search_orders", `{}`).Want("orders", "[]")
		a.fail("out_of_stock", "create_cart", `{"shop":%q,"cart":{%s}}`, shop, lines)
		if o, err := store.OrderFinder().OrderByNumber(t.Context(), "#1001"); err != nil || o.Address != homeAddress || len(ucptest.Charged(t, store)) != 1 {
			t.Errorf("the merchant has the order %+v, %v, and charged %v", o, err, ucptest.Charged(t, store))
		}
		if _, err := a.home.OrderFinder().OrderByNumber(t.Context(), "1001"); store != a.home && err == nil {
			t.Error("another merchant's order passes for the home store's")
		}
	})
}

func TestCompletingManyTimesAtOnce(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, store *storetools.Store) {
		a = a.as("")
		args := fmt.Sprintf(`{"shop":%q,"id":%q,"checkout":%s}`, shop, a.ready(shop, 51), ucptest.Pay(paytest.Approve))
		var wg sync.WaitGroup
		for range 50 {
			wg.Go(func() {
				if res, err := a.tools.Call(t.Context(), "complete_checkout", json.RawMessage(args)); err != nil || !strings.Contains(res.Text, `"label":"#1001"`) {
					t.Errorf("got %+v, %v", res, err)
				}
			})
		}
		if wg.Wait(); len(ucptest.Charged(t, store)) != 1 {
			t.Errorf("charged %v", ucptest.Charged(t, store))
		}
	})
}

func TestAChangedTotalIsNotCharged(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, store *storetools.Store) {
		id := a.ready(shop, 21)
		store.Tax = checkout.TaxRates{"US": 20}
		for range 2 { // a blind retry is no consent
			a.complete(shop, id, paytest.Approve).Want("status", "incomplete", "messages.*.code", "price_changed")
		}
		a.call("get_checkout", `{"shop":%q,"id":%q}`, shop, id).Want("status", "ready_for_complete", "totals.*.amount", "2400,500,480,3380")
		a.complete(shop, id, paytest.Approve).Want("status", "completed")
		if got := ucptest.Charged(t, store); len(got) != 1 || got[0].Amount != 3380 {
			t.Errorf("charged %v", got)
		}
	})
}

func TestKeysBelongToTheCaller(t *testing.T) {
	atBoth(t, func(_ *testing.T, a agent, shop string, _ *storetools.Store) {
		key := uuid.NewString()
		const create = `{"shop":%q,"cart":{%s},"meta":{"idempotency-key":%q}}`
		a.fail("unknown_variant", "create_cart", create, shop, ucptest.Lines(999, 1), key)
		id := a.call("create_cart", create, shop, ucptest.Lines(21, 1), key).At("id")
		a.caller.Addr = "192.0.2.9:1" // the signals of a retry may differ
		a.call("create_cart", create, shop, ucptest.Lines(21, 1), key).Want("id", id)
		a.fail("idempotency_conflict", "create_cart", create, shop, ucptest.Lines(21, 2), key)
		if a.as("bob").call("create_cart", create, shop, ucptest.Lines(21, 1), key).At("id") == id {
			a.t.Error("Bob got Ada's cart")
		}
	})
}

func TestACheckoutIsItsShoppers(t *testing.T) {
	a := newAgent(t, nil)
	id := a.ready("acme.example", 21)
	const saved = `{"shop":"acme.example","id":%q,"checkout":{"payment":{"instruments":[{"id":"visa"}]}}}`
	for _, other := range []agent{a.as("bob"), a.as("")} {
		other.fail("not_found", "get_checkout", `{"shop":"acme.example","id":%q}`, id)
		other.call("complete_checkout", saved, other.ready("acme.example", 21)).Want("messages.*.code", "payment_required")
	}
	a.call("complete_checkout", saved, id).Want("status", "completed")
}

func TestASharedCartHidesItsCheckout(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, _ *storetools.Store) {
		for _, pair := range [][2]string{{"ada", "bob"}, {"ada", ""}, {"", "bob"}, {"", ""}} {
			owner, other := a.as(pair[0]), a.as(pair[1])
			cartID := owner.call("create_cart", `{"shop":%q,"cart":{%s}}`, shop, ucptest.Lines(21, 1)).At("id")
			const create = `{"shop":%q,"checkout":{"cart_id":%q,%s}}`
			id := owner.call("create_checkout", create, shop, cartID, `"line_items":[],`+ucptest.Details).At("id")
			if c := other.call("create_checkout", create, shop, cartID, `"line_items":[]`).Want("buyer", "", "fulfillment.methods.0.destinations", ""); c.At("id") == id {
				t.Errorf("%q got the checkout of %q", pair[1], pair[0])
			}
			if owner.call("create_checkout", create, shop, cartID, `"line_items":[]`).At("id") == id {
				t.Errorf("a second chat of %q got the checkout of the first", pair[0])
			}
			owner.call("get_checkout", `{"shop":%q,"id":%q}`, shop, id).Want("status", "ready_for_complete")
		}
	})
}

func TestASharedCartHidesItsShopper(t *testing.T) {
	a := newAgent(t, nil)
	id := a.call("create_cart", `{"shop":"acme.example","cart":{%s,"buyer":{"email":"ada@example.com"}}}`, ucptest.Lines(21, 1)).At("id")
	for shopper, email := range map[string]string{"ada": "ada@example.com", "bob": "", "": ""} {
		a.as(shopper).call("get_cart", `{"shop":"acme.example","id":%q}`, id).Want("buyer.email", email)
		a.as(shopper).call("create_checkout", `{"shop":"acme.example","checkout":{"line_items":[],"cart_id":%q}}`, id).Want("buyer.email", email)
	}
}

func TestShop(t *testing.T) {
	a := newAgent(t, nil)
	const create = `{"shop":%q,"checkout":{%s}}`
	a.call("create_checkout", create, "ACME.example", ucptest.Lines(21, 1))
	a.fail("invalid", "create_checkout", create, "https://acme.example/", ucptest.Lines(21, 1))
	a.fail("not_found", "create_checkout", create, "other.example", ucptest.Lines(21, 1))
	a.home.Carts, a.home.Payments = a.home.CartService().Carts, nil
	a.fail("capabilities_incompatible", "create_checkout", create, "acme.example", ucptest.Lines(21, 1))
}

// recordCalls passes on each request's arguments to see, and loses the answer if that says so.
func recordCalls(t *testing.T, see func(call ucptest.Doc) (lose bool)) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			if see(ucptest.Parse(t, string(body))) {
				next.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
			next.ServeHTTP(w, r)
		})
	}
}

func TestALostAnswerIsUnknown(t *testing.T) {
	var completions atomic.Int64
	b := newBusiness(t, recordCalls(t, func(call ucptest.Doc) bool {
		return call.At("params.name") == "complete_checkout" && completions.Add(1) == 1
	}))
	a := newAgent(t, func(o *shopper.Options) { o.Remote = b.client })
	id := a.ready(b.domain, 21)
	a.fail("outcome_unknown", "complete_checkout", `{"shop":%q,"id":%q,"checkout":%s}`, b.domain, id, ucptest.Pay(paytest.Approve))
	a.complete(b.domain, id, paytest.Approve).Want("status", "completed") // as reading it shows
	if n := completions.Load(); n != 1 || len(ucptest.Charged(t, b.store)) != 1 {
		t.Errorf("the completion was sent %d times, and the charges are %v", n, ucptest.Charged(t, b.store))
	}
	a.call("search_orders", `{}`).Want("orders.*.order_number", "1001")
	for _, store := range []*storetools.Store{a.home, b.store} {
		for _, r := range testutil.Must(store.Records.List(t.Context(), record.Range{}))(t) {
			if bytes.Contains(r.Value, []byte(`"token":"`+paytest.Approve)) {
				t.Errorf("the credential is stored in %s", r.Value)
			}
		}
	}
}

func TestAnotherCardAfterAnUnknownOutcome(t *testing.T) {
	atBoth(t, func(_ *testing.T, a agent, shop string, _ *storetools.Store) {
		id := a.ready(shop, 21)
		a.complete(shop, id, paytest.Lost).Want("status", "complete_in_progress")
		a.call("get_checkout", `{"shop":%q,"id":%q}`, shop, id).Want("messages.*.code", "payment_failed")
		a.complete(shop, id, paytest.Approve).Want("status", "completed")
	})
}

func TestACrashAfterTheChargeIsNoRefusal(t *testing.T) {
	b := newBusiness(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("complete_checkout")) {
				_, _ = io.WriteString(w, `{"result":{"isError":true,"content":[{"text":"TypeError: order is undefined"}]}}`)
				w = httptest.NewRecorder()
			}
			next.ServeHTTP(w, r)
		})
	})
	a := newAgent(t, b.join)
	id := a.ready(b.domain, 21)
	a.fail("outcome_unknown", "complete_checkout", `{"shop":%q,"id":%q,"checkout":%s}`, b.domain, id, ucptest.Pay(paytest.Approve))
}

func TestAKeyOutlastsABusyMerchant(t *testing.T) {
	var calls atomic.Int64
	b := newBusiness(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch calls.Add(1) {
			case 1:
				next.ServeHTTP(httptest.NewRecorder(), r)
				w.WriteHeader(http.StatusGatewayTimeout)
			case 2:
				w.WriteHeader(http.StatusTooManyRequests)
			default:
				next.ServeHTTP(w, r)
			}
		})
	})
	a := newAgent(t, b.join)
	args := fmt.Sprintf(`{"shop":%q,"cart":{%s},"meta":{"idempotency-key":%q}}`, b.domain, ucptest.Lines(21, 1), uuid.NewString())
	a.fail("outcome_unknown", "create_cart", "%s", args)
	a.caller.Addr = "192.0.2.9:1" // the merchant must not see these signals as another request
	a.fail("throttled", "create_cart", "%s", args)
	a.call("create_cart", "%s", args)
	if carts, err := b.store.Records.List(t.Context(), record.Range{Prefix: record.Prefix("cart")}); len(carts) != 1 {
		t.Errorf("the merchant has %d carts, %v", len(carts), err)
	}
}

func TestSignals(t *testing.T) {
	sent := make(chan string, 1)
	b := newBusiness(t, recordCalls(t, func(call ucptest.Doc) bool {
		sent <- call.At("params.arguments.cart.signals")
		return false
	}))
	a := newAgent(t, b.join)
	proxied := http.Header{"X-Forwarded-For": {"198.51.100.7, 192.0.2.1"}, "User-Agent": {"Browser"}}
	for _, test := range []struct {
		why           string
		caller        tool.Caller
		given, ip, ua string
	}{
		{"the request itself", tool.Caller{Addr: "192.0.2.1:99", Client: "cli"}, `{}`, "192.0.2.1", "cli"},
		{"behind a proxy", tool.Caller{Addr: "192.0.2.1:99", Client: "cli", Header: proxied}, `{}`, "198.51.100.7", "Browser"},
		{"what the platform observed wins", tool.Caller{Header: proxied}, `{"dev.ucp.buyer_ip":"203.0.113.5"}`, "203.0.113.5", "Browser"},
	} {
		a.caller = test.caller
		a.call("create_cart", `{"shop":%q,"cart":{%s,"signals":%s}}`, b.domain, ucptest.Lines(21, 1), test.given)
		if got, want := <-sent, fmt.Sprintf(`{"dev.ucp.buyer_ip":%q,"dev.ucp.user_agent":%q}`, test.ip, test.ua); got != want {
			t.Errorf("%s: sent %s, want %s", test.why, got, want)
		}
	}
}

func TestAHomeStoreThatSellsNothing(t *testing.T) {
	b := newBusiness(t, nil)
	a := newAgent(t, b.join)
	home := &storetools.Store{Shop: catalog.Shop{ID: "app"}}
	home.Keep(memory.NewRecords())
	a.tools = tooltest.Registry(t, shopper.Tools(home, a.opts)...)
	a.call("search_catalog", `{"catalog":{"query":"mug"}}`).Want("products.*.variants.0.seller.domain", b.domain)
	a.complete(b.domain, a.ready(b.domain, 21), paytest.Approve)
	a.call("search_orders", `{}`).Want("orders.*.merchant.domain", b.domain)
}

func TestANewCookieGivesNoMoreGuessesAtCodes(t *testing.T) {
	a := newAgent(t, nil)
	for try := range 25 {
		a.caller = tool.Caller{ID: fmt.Sprint("guest-", try), Anonymous: true, Addr: "192.0.2.1:4000"}
		codes := make([]string, 20)
		for i := range codes {
			codes[i] = fmt.Sprintf(`"GUESS-%d-%d"`, try, i)
		}
		doc := a.call("create_checkout", `{"shop":"acme.example","checkout":{%s,"discounts":{"codes":[%s]}}}`, ucptest.Lines(21, 1), strings.Join(codes, ","))
		if strings.Contains(doc.At("messages.*.code"), checkout.CodeDiscountThrottled) {
			testutil.Equal(t, "the first try is let through", true, try > 0)
			return
		}
	}
	t.Error("one address made 500 guesses")
}

func TestAChallenge(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, store *storetools.Store) {
		id := a.ready(shop, 21)
		c := a.complete(shop, id, paytest.Challenge).Want("status", "requires_escalation", "order", "", "messages.*.severity", "requires_buyer_input")
		testutil.Contains(t, c.At("next"), "bank", "get_checkout")
		a.call("get_checkout", `{"shop":%q,"id":%q}`, shop, id).Want("continue_url", c.At("continue_url"))
		page := testutil.Must(url.Parse(c.At("continue_url")))(t)
		testutil.Must(store.Payments.(*paytest.Gateway).Confirm(t.Context(), page.Query().Get("charge"), true))(t)
		a.call("get_checkout", `{"shop":%q,"id":%q}`, shop, id).Want("status", "completed")

		id = a.ready(shop, 21)
		a.complete(shop, id, paytest.Challenge)
		a.complete(shop, id, paytest.Approve).Want("status", "completed")
		testutil.Equal(t, "charges", 2, len(ucptest.Charged(t, store)))
	})
}

func TestIncludedTaxAndRefunds(t *testing.T) {
	a := newAgent(t, nil)
	a.home.TaxIncluded = true
	a.complete("acme.example", a.ready("acme.example", 21), paytest.Approve).Want(
		"totals.*.type", "subtotal,fulfillment,total", "totals.*.amount", "2400,500,2900", "totals.2.display_text", "Total, including $2.18 of tax")
	refund := checkout.RefundRequest{ID: "r1", Lines: []order.RefundLine{{Line: 0, Quantity: 1}}}
	testutil.Must(a.home.CheckoutService().Refund(t.Context(), "1001", refund))(t)
	a.call("search_orders", `{}`).Want("orders.0.totals.*.amount", "2400,500,2900", "orders.0.amount_refunded", "2400", "orders.0.refunds.*.line_items.*.item.title", "Wool Hat")
}

func TestADeclineKeepsItsKey(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, store *storetools.Store) {
		const pay = `{"shop":%q,"id":%q,"checkout":%s,"meta":{"idempotency-key":%q}}`
		id, key := a.ready(shop, 21), uuid.NewString()
		first := a.call("complete_checkout", pay, shop, id, ucptest.Pay(paytest.Decline), key).Want("messages.*.code", "payment_failed")
		testutil.Equal(t, "the repeat", first.Text, a.call("complete_checkout", pay, shop, id, ucptest.Pay(paytest.Decline), key).Text)
		a.fail("idempotency_conflict", "complete_checkout", pay, shop, id, ucptest.Pay(paytest.Approve), key)
		testutil.Equal(t, "charges", 0, len(ucptest.Charged(t, store)))
		a.call("complete_checkout", pay, shop, id, ucptest.Pay(paytest.Approve), uuid.NewString()).Want("status", "completed")
	})
}

func TestGuestsWhoShareAKey(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, _ *storetools.Store) {
		a = a.as("")
		const meta = `"meta":{"idempotency-key":"550e8400-e29b-41d4-a716-446655440000"}`
		newCheckout := func() string {
			return a.call("create_checkout", `{"shop":%q,"checkout":{%s},%s}`, shop, ucptest.Lines(21, 1), meta).At("id")
		}
		if first := newCheckout(); first == newCheckout() {
			t.Error("two guests got one checkout")
		}
		for why, touch := range map[string]func(id string){
			"a buyer": func(id string) {
				a.call("update_cart", `{"shop":%q,"id":%q,"cart":{%s,"buyer":{"email":"eve@example.com"}}}`, shop, id, ucptest.Lines(21, 1))
				a.call("get_cart", `{"shop":%q,"id":%q}`, shop, id).Want("buyer", "")
			},
			"a checkout": func(id string) {
				a.call("create_checkout", `{"shop":%q,"checkout":{"line_items":[],"cart_id":%q}}`, shop, id)
			},
		} {
			key := uuid.NewString()
			newCart := func() string {
				return a.call("create_cart", `{"shop":%q,"cart":{%s},"meta":{"idempotency-key":%q}}`, shop, ucptest.Lines(21, 1), key).At("id")
			}
			id := newCart()
			testutil.Equal(t, "the repeat of an untouched cart", id, newCart())
			if touch(id); newCart() == id {
				t.Errorf("a cart with %s was handed out again", why)
			}
		}
	})
}

func TestARepeatShowsWhatWouldBeCharged(t *testing.T) {
	atBoth(t, func(_ *testing.T, a agent, shop string, _ *storetools.Store) {
		const update = `{"shop":%q,"id":%q,"checkout":{%s,%s},"meta":{"idempotency-key":%q}}`
		id, key := a.ready(shop, 21), uuid.NewString()
		a.call("update_checkout", update, shop, id, ucptest.Lines(21, 1), ucptest.Details, key)
		a.call("update_checkout", update, shop, id, ucptest.Lines(21, 2), ucptest.Details, uuid.NewString())
		a.call("update_checkout", update, shop, id, ucptest.Lines(21, 1), ucptest.Details, key).Want("line_items.*.quantity", "2", "messages.*.code", "changed_since")
	})
}

func TestGuestsKeysCountAgainstTheStoresLimit(t *testing.T) {
	a := newAgent(t, nil).as("")
	a.home.MaxGuestBytes = 20_000
	const update = `{"shop":"acme.example","id":%q,"cart":{%s},"meta":{"idempotency-key":%q}}`
	id, first := a.call("create_cart", `{"shop":"acme.example","cart":{%s}}`, ucptest.Lines(21, 1)).At("id"), uuid.NewString()
	a.call("update_cart", update, id, ucptest.Lines(21, 1), first)
	for range 100 {
		testutil.Must(a.tools.Call(t.Context(), "update_cart", fmt.Appendf(nil, update, id, ucptest.Lines(21, 1), uuid.NewString())))(t)
	}
	a.fail("store_full", "update_cart", update, id, ucptest.Lines(21, 1), uuid.NewString())
	a.call("update_cart", update, id, ucptest.Lines(21, 1), first)
	a.call("update_cart", update, id, ucptest.Lines(21, 2), "")
	a.as("ada").call("update_cart", update, id, ucptest.Lines(21, 1), uuid.NewString())
}

func TestKeysOfFormat1StillReturnTheirCheckout(t *testing.T) {
	const shop = "acme.example"
	a := newAgent(t, nil)
	create := func(key string) ucptest.Doc {
		return a.call("create_checkout", `{"shop":%q,"checkout":{%s,%s},"meta":{"idempotency-key":%q}}`, shop, ucptest.Lines(21, 1), ucptest.Details, key)
	}
	open, paid, changed := uuid.NewString(), uuid.NewString(), uuid.NewString()
	openID, paidID, changedID := create(open).At("id"), create(paid).At("id"), create(changed).At("id")
	a.complete(shop, paidID, paytest.Approve)
	a.call("update_checkout", `{"shop":%q,"id":%q,"checkout":{%s,%s}}`, shop, changedID, ucptest.Lines(21, 2), ucptest.Details)
	origins := testutil.Must(a.home.Records.List(t.Context(), record.Range{Prefix: record.Prefix("ucp-origin")}))(t)
	testutil.Equal(t, "the records that format 1 lacks", 3, len(origins))
	testutil.Check(t, a.home.Records.Update(t.Context(), func(tx record.Tx) error {
		for _, r := range origins {
			tx.Delete(r.Key)
		}
		return nil
	}))

	create(open).Want("id", openID)
	create(paid).Want("id", paidID)
	if create(changed).At("id") == changedID {
		t.Error("a checkout that had changed was given out again")
	}
	a.complete(shop, changedID, paytest.Approve).Want("order.label", "#1002")
}

func TestTwoChatsThatShareAKey(t *testing.T) {
	atBoth(t, func(t *testing.T, a agent, shop string, store *storetools.Store) {
		var key string
		create := func() ucptest.Doc {
			return a.call("create_checkout", `{"shop":%q,"checkout":{%s,%s},"meta":{"idempotency-key":%q}}`, shop, ucptest.Lines(21, 1), ucptest.Details, key)
		}
		twice := func() string {
			key = uuid.NewString()
			first := create()
			testutil.Equal(t, "the repeat", first.Text, create().Text)
			return first.At("id")
		}
		update := func(id string) ucptest.Doc { // it keeps the address
			const rest = `"buyer":{"email":"ada@example.com"},"fulfillment":{"methods":[{"groups":[{"selected_option_id":"standard"}]}]}`
			return a.call("update_checkout", `{"shop":%q,"id":%q,"checkout":{%s,%s},"meta":{"idempotency-key":%q}}`, shop, id, ucptest.Lines(21, 2), rest, key)
		}

		// A retry makes no second order, before the payment or after it.
		a.complete(shop, twice(), paytest.Approve).Want("order.label", "#1001")
		a.complete(shop, create().At("id"), paytest.Approve).Want("order.label", "#1001")

		// One chat's change is not charged to the other.
		id := twice()
		moved := update(id).Want("status", "ready_for_complete", "messages.*.code", "checkout_replaced").At("id")
		a.complete(shop, id, paytest.Approve).Want("status", "canceled", "messages.*.code", "changed_since")
		if update(id).At("id") == moved {
			t.Error("both chats got the copy")
		}
		a.complete(shop, moved, paytest.Approve).Want("order.label", "#1002")

		// A checkout that has changed is not given out again, until it is paid for.
		key = uuid.NewString()
		id = create().At("id")
		if update(id).Want("id", id); create().At("id") == id {
			t.Error("the second chat got a checkout that the first had changed")
		}
		a.complete(shop, id, paytest.Approve).Want("order.label", "#1003")
		create().Want("id", id)

		// Nor is a new price that only one of them has read charged.
		id = twice()
		store.Tax = checkout.TaxRates{"US": 20}
		a.call("get_checkout", `{"shop":%q,"id":%q}`, shop, id).Want("status", "canceled", "messages.*.code", "changed_since")
		a.complete(shop, id, paytest.Approve).Want("status", "canceled")
		create().Want("status", "ready_for_complete", "totals.*.amount", "2400,500,480,3380")
		testutil.Equal(t, "charges", 3, len(ucptest.Charged(t, store)))
	})
}

func TestWhatAPurchaseIgnoresIsNamed(t *testing.T) {
	a, hat := newAgent(t, nil), ucptest.Lines(21, 1)
	id := a.call("create_cart", `{"shop":"acme.example","cart":{%s}}`, hat).At("id")
	for checkout, want := range map[string]string{
		hat + `,"note":"Ring twice"`:                               "checkout.note",
		hat + `,"buyer":{"email":"ada@example.com","phone":"555"}`: "checkout.buyer.phone",
		ucptest.Lines(21, 2) + fmt.Sprintf(`,"cart_id":%q`, id):    "checkout.line_items",
		hat + fmt.Sprintf(`,"cart_id":%q`, id):                     "",
		fmt.Sprintf(`"line_items":[],"cart_id":%q`, id):            "",
	} {
		got, _, _ := strings.Cut(a.call("create_checkout", `{"shop":"acme.example","checkout":{%s}}`, checkout).At("ignored_arguments.0"), ":")
		testutil.Equal(t, checkout, want, got)
	}
}
