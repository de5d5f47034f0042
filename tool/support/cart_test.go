package support_test

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

type cartResult struct {
	CartID, Total, CheckoutURL string
	LineItems                  []struct {
		ID          string
		Quantity    int
		Merchandise struct{ ID string }
	}
	Warnings []string
}

// String gives the lines as quantity×variant.
func (c cartResult) String() string {
	var lines []string
	for _, l := range c.LineItems {
		lines = append(lines, fmt.Sprint(l.Quantity, "×", catalog.ShortID(l.Merchandise.ID)))
	}
	return strings.Join(lines, " ")
}

func cartCall(action, cartID, items string) string {
	return fmt.Sprintf(`{"action":%q,"cartId":%q,"lineItems":[%s]}`, action, cartID, items)
}

func (b *bot) cart(action, cartID, items string) cartResult {
	b.t.Helper()
	return call[cartResult](b, "manage_cart", cartCall(action, cartID, items))
}

const noVariants = "No valid product variants found. Use product_lookup first to get variantId."

func TestAddToCart(t *testing.T) {
	data := backendtest.Data()
	jacket := data.Products[0]
	jacket.Options[0].Values = append(jacket.Options[0].Values, "Black/White")
	jacket.Variants = append(jacket.Variants, catalog.Variant{
		ID: "gid://shopify/ProductVariant/15", Price: jacket.Variants[0].Price,
		Choices: []catalog.Choice{{Name: "Color", Value: "Black/White"}, {Name: "Size", Value: "M"}},
	})
	onEachBackend(t, data, func(t *testing.T, b *bot) {
		for _, tt := range []struct{ reason, items, want, warning string }{
			{"one by default", `{"variantId":"gid://shopify/ProductVariant/11"}`, "1×11", ""},
			{"a variant id wins", `{"variantId":"gid://shopify/ProductVariant/11","productId":"gid://shopify/Product/2","quantity":"2"}`, "2×11", ""},
			{"a product with one variant", `{"productId":"gid://shopify/Product/2","productHandle":"cafe-mug","variantOptions":"Default Title"}`, "1×21", ""},
			{"a handle", `{"productHandle":"cafe-mug","quantity":3,"price":"0.01"}`, "3×41", ""},
			{"options", `{"productId":"gid://shopify/Product/1","variantOptions":"Purple / M"}`, "1×14", ""},
			{"in any order and case", `{"productHandle":"trail-jacket","variantOptions":"m/green"}`, "1×12", ""},
			{"with names", `{"productHandle":"trail-jacket","variantOptions":"Size: S, color: Green"}`, "1×11", ""},
			{"a slash in a value", `{"productHandle":"trail-jacket","variantOptions":"Black/White / M"}`, "1×15", ""},
			{"enough to leave one", `{"productHandle":"trail-jacket","variantOptions":"Black/White"}`, "1×15", ""},
			{"more than there is", `{"variantId":"gid://shopify/ProductVariant/12","quantity":5}`, "3×12", "Asked for 5"},
			{"one unknown item", `{"variantId":"gid://shopify/ProductVariant/99"},{"productHandle":"wool-hat"}`, "1×21", "lineItems[0]"},
			{"one unknown variant", `{"variantId":"gid://shopify/ProductVariant/21"},{"variantId":"x"}`, "1×21", "lineItems[1]"},
			{"one open choice", `{"productHandle":"trail-jacket"},{"productHandle":"wool-hat"}`, "1×21", "Size (S, M)"},
		} {
			c := b.cart("add", "", tt.items)
			testutil.Equal(t, tt.reason, tt.want, c.String())
			testutil.Equal(t, tt.reason+": warned", tt.warning != "", len(c.Warnings) > 0)
			testutil.Contains(t, fmt.Sprint(c.Warnings), tt.warning)
		}
		for _, items := range []string{``, `{}`, `{"variantId":"gid://shopify/Product/2"}`, `{"productId":"gid://shopify/Product/99"},{"productHandle":"nope"}`} {
			testutil.Equal(t, items, noVariants, b.failure("manage_cart", cartCall("add", "", items)))
		}
		for items, want := range map[string]string{
			`{"productId":"gid://shopify/Product/1"}`:                        "which Color (Green, Purple, Black/White) and Size (S, M)",
			`{"productHandle":"trail-jacket","variantOptions":"Green"}`:      "which Size (S, M)",
			`{"productHandle":"trail-jacket","variantOptions":"Orange / M"}`: `does not come in "Orange"`,
			`{"variantId":"gid://shopify/ProductVariant/13"}`:                "sold out. In stock: ",
			`{"productHandle":"wool-hat","quantity":0}`:                      "from 1 to",
			`{"productHandle":"wool-hat","quantity":1.5}`:                    "quantity",
		} {
			testutil.Contains(t, b.failure("manage_cart", cartCall("add", "", items)), want)
		}
		c := b.cart("add", "gid://shopify/Cart/gone?key=1", `{"productHandle":"wool-hat"}`)
		testutil.Contains(t, fmt.Sprint(c, c.Warnings), "1×21", "this is a new one")
	})
}

func TestChangeCart(t *testing.T) {
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		c := b.cart("add", "", `{"variantId":"gid://shopify/ProductVariant/14","quantity":2}`)
		id, line := c.CartID, c.LineItems[0].ID
		b.wantJSON("manage_cart", fmt.Sprintf(`{"action":"get","cartId":%q}`, id), fmt.Sprintf(`{"cartId":%q,"checkoutUrl":%q,
			"itemCount":2,"subtotal":"250.00","total":"250.00","currency":"USD","lineItems":[{"id":%q,"quantity":2,"total":"250.00",
			"merchandise":{"id":"gid://shopify/ProductVariant/14","title":"Purple / M","price":"125.00",
			"product":{"id":"gid://shopify/Product/1","title":"Trail Jacket","handle":"trail-jacket"}}}]}`, id, c.CheckoutURL, line))
		if !regexp.MustCompile(`^gid://shopify/CartLine/[\w-]+\?cart=.+`).MatchString(line) || !strings.HasPrefix(c.CheckoutURL, "http") {
			t.Errorf("got the line id %q and the checkout URL %q", line, c.CheckoutURL)
		}

		byLine := fmt.Sprintf(`{"lineItemId":%q`, line)
		for _, step := range []struct{ action, items, want string }{
			{"add", `{"variantId":"gid://shopify/ProductVariant/14"},{"productHandle":"wool-hat"}`, "3×14 1×21"},
			{"update", byLine + `}`, "1×14 1×21"},
			{"update", byLine + `,"quantity":7}`, "7×14 1×21"},
			{"remove", byLine + `,"quantity":2}`, "5×14 1×21"},
			{"remove", `{"variantId":"gid://shopify/ProductVariant/14","quantity":1}`, "4×14 1×21"},
			{"update", `{"productId":"gid://shopify/Product/1","quantity":2},{"productHandle":"wool-hat","quantity":4}`, "2×14 4×21"},
			{"add", `{"productHandle":"trail-jacket","variantOptions":"Green / S"},{"productHandle":"cafe-mug"}`, "2×14 4×21 1×11 1×41"},
			{"update", `{"productHandle":"cafe-mug","quantity":0}`, "2×14 4×21 1×11"},
			{"remove", `{"productHandle":"wool-hat","quantity":9}`, "2×14 1×11"},
		} {
			testutil.Equal(t, step.action+step.items, step.want, b.cart(step.action, id, step.items).String())
		}
		shortened, _, _ := strings.Cut(line, "?")
		for items, want := range map[string]string{
			byLine + `},{"lineItemId":"` + shortened + `"}`: "whole line id",
			byLine + `,"quantity":0}`:                       "at least 1",
			`{"productHandle":"trail-jacket"}`:              "matches 2 lines",
			`{"productHandle":"wool-hat"}`:                  "matches 0 lines",
			``:                                              `lineItems is required for "remove".`,
		} {
			testutil.Contains(t, b.failure("manage_cart", cartCall("remove", id, items)), want)
		}
		testutil.Equal(t, "failures changed nothing", "1×11", b.cart("remove", id, byLine+`}`).String())

		for _, action := range []string{"get", "update", "remove"} {
			testutil.Equal(t, action, `cartId is required for "`+action+`".`, b.failure("manage_cart", object{"action": action}))
			testutil.Equal(t, action, "Cart not found or expired", b.failure("manage_cart", cartCall(action, "gid://shopify/Cart/gone?key=1", byLine+`}`)))
		}
	})
}

func TestCartDetails(t *testing.T) {
	b := memoryBot(t)
	engraved := cart.Entry{VariantID: "gid://shopify/ProductVariant/41", Quantity: 1, Attributes: cart.NewAttributes(map[string]string{"engraving": "Mia"})}
	edit := cart.Add(engraved).WithCodes("HELLO10").WithNote("Ring twice").WithBuyer(cart.Buyer{Email: "mia@example.com", Shopper: "bot"})
	c := testutil.Must(b.store.CartService().Edit(t.Context(), "", edit))(t)
	got := call[string](b, "manage_cart", cartCall("get", c.ID, ""))
	testutil.Contains(t, got, `"attributes":{"engraving":"Mia"}`, `"discountCodes":["HELLO10"]`, `"note":"Ring twice"`)
	testutil.Equal(t, "the buyer is shown", false, strings.Contains(got, "mia@"))
}

func TestSubscriptions(t *testing.T) {
	data := backendtest.Data()
	mug := data.Products[3]
	mug.PlanRequired = true
	mug.Variants[0].Plans = []catalog.SellingPlan{{ID: "gid://shopify/SellingPlan/7", Name: "Every month", Price: catalog.Money{Amount: 1200, Currency: "USD"}}}
	b := newBot(t, openShopify(t, data))
	const onPlan = "gid://shopify/ProductVariant/41?selling_plan=7"
	testutil.Contains(t, call[string](b, "product_lookup", `{"attributes":"productType:mug"}`), `"requiresSellingPlan":true`, "pass its handle")
	testutil.Contains(t, call[string](b, "product_lookup", `{"productHandles":["cafe-mug"]}`), `"sellingPlans":[{"variantId":"`+onPlan+`","name":"Every month","price":"12.00"}]`)
	testutil.Contains(t, b.failure("manage_cart", cartCall("add", "", `{"productHandle":"cafe-mug"}`)), onPlan)
	for _, others := range []string{``, `,{"productHandle":"wool-hat"}`} {
		testutil.Contains(t, call[string](b, "manage_cart", cartCall("add", "", `{"variantId":"`+onPlan+`"}`+others)), `"total":"12.00"`, `"price":"12.00"`, `"sellingPlan":"Every month"`)
	}
}

func TestConcurrentAdds(t *testing.T) {
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		const hat = `{"productHandle":"wool-hat"}`
		id := b.cart("add", "", hat).CartID
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() { b.cart("add", id, hat) })
		}
		wg.Wait()
		testutil.Equal(t, "cart", "21×21", b.cart("get", id, "").String())
	})
}
