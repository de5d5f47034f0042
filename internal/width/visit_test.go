package width_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
)

// values returns what $name stands for in the forms, apart from those that
// change with each call.
func (s *shop) values() map[string]string {
	list := func(n int, item func(i int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	text := strings.Repeat(strings.Join(slices.Concat(materials, styles, uses, kinds), " ")+" ", 10)
	return map[string]string{
		"server":       s.server.URL,
		"count":        fmt.Sprint(s.lines),
		"variants":     fmt.Sprint(s.variants),
		"lastPage":     fmt.Sprint((s.products + 29) / 30),
		"deepCursor":   fmt.Sprint(s.products / 2),
		"firstVariant": variantID(0, 0),
		"lastVariant":  variantID(s.lines-1, 0),
		"lines":        lineItems(0, s.lines, 1),
		"doubled":      lineItems(0, s.lines, 2),
		"additions":    list(s.lines, func(n int) string { return fmt.Sprintf(`{"variantId":%q,"quantity":1}`, variantID(n, 0)) }),
		"ids":          list(min(s.lines, 50), func(n int) string { return `"` + productID(n) + `"` }),
		"phrases":      list(20, func(n int) string { return `"` + materials[n%len(materials)] + ` qiviut"` }),
		"text1000":     text[:1000],
		"text2000":     text[:2000],
		"details":      ucptest.Details,
		"payment":      ucptest.Pay(paytest.Approve),
		"photo":        base64.StdEncoding.EncodeToString(picture(7, 800)),
	}
}

// lineItems returns a cart's lines, for n products from the first.
func lineItems(first, n, quantity int) string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"item":{"id":%q},"quantity":%d}`, variantID(first+i, 0), quantity)
	}
	return `"line_items":[` + strings.Join(lines, ",") + "]"
}

// A visit is Ada's use of one tool set.
type visit struct {
	testing.TB
	shop   *shop
	set    string
	values map[string]string
	calls  int
}

// expand fills in a form's text.
func (v *visit) expand(text string) string {
	return os.Expand(text, func(name string) string {
		switch {
		case name == "digit":
			return fmt.Sprint(v.calls % 10)
		case name == "at" && v.set == "shopper":
			return `"shop":"acme.example",` + v.expand("$meta")
		case name == "meta" && v.set == "shopper":
			return fmt.Sprintf(`"meta":{"idempotency-key":%q}`, uuid.NewString())
		case name == "at", name == "meta":
			return fmt.Sprintf(`"meta":{"ucp-agent":{"profile":%q},"idempotency-key":%q}`, agentProfile, uuid.NewString())
		}
		return v.values[name]
	})
}

// time makes one call, checks its result, and returns how long it took.
func (v *visit) time(r route, f form) time.Duration {
	v.calls++
	v.values["key"] = fmt.Sprint("call-", v.calls)
	if f.prepare != nil {
		f.prepare(v)
	}
	name, args := f.tool(), v.expand(f.args)
	start := time.Now()
	reply, err := r.send(name, args)
	elapsed := time.Since(start)
	var result string
	if err == nil {
		result, err = r.read(reply)
	}
	if err != nil {
		v.Fatalf("%s: %v", r.name, err)
	}
	if want := v.expand(f.want); !strings.Contains(result, want) {
		v.Fatalf("%s: %s is missing from %.700s", r.name, want, result)
	}
	return elapsed
}

// do makes a call that prepares for another. The id in its result becomes $id.
func (v *visit) do(set, name, args string) {
	var result struct{ ID string }
	testutil.Check(v, json.Unmarshal([]byte(testutil.Must(v.shop.byRegistry(set).call(name, v.expand(args)))(v)), &result))
	v.values["id"] = result.ID
}

func (v *visit) emptyCart()      { v.do("storefront", "cancel_cart", `{}`) }
func (v *visit) createCart()     { v.do(v.set, "create_cart", newCart) }
func (v *visit) createCheckout() { v.do(v.set, "create_checkout", newCheckout) }
func (v *visit) askApproval()    { v.do(v.set, "create_approval", newApproval) }

func (v *visit) fillCart() {
	v.emptyCart()
	v.do("storefront", "create_cart", `{"cart":{$lines}}`)
}

func (v *visit) approve() {
	v.askApproval()
	testutil.Must(v.shop.approvals.Decide(v.Context(), ada, v.values["id"], 1, true))(v)
}

func (v *visit) takeCard() {
	v.approve()
	v.do(v.set, "get_approval", `{"id":"$id"}`)
}

func (v *visit) removeWebhooks() {
	hooks := v.shop.store.Conversations().Webhooks()
	for _, hook := range testutil.Must(hooks.List(v.Context()))(v) {
		testutil.Check(v, hooks.Remove(v.Context(), hook.ID))
	}
}
