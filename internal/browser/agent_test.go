package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
)

func TestBrowserTrip(t *testing.T) {
	d := startDemo(t)
	b := visit(t, d)

	handle := b.call("search_catalog", `{"catalog":{"query":"hoodie"}}`).at("products.0.handle")
	b.call("get_product", fmt.Sprintf(`{"catalog":{"id":%q,"navigate":true}}`, handle))
	b.waitFor("h1", "Trail Hoodie")

	// The tool takes the product from the page.
	variant := b.call("show_variant", `{"catalog":{"selected_options":[{"name":"color","value":"purple"}]}}`).at("variant_id")
	b.waitFor("[aria-current]", "Purple")
	b.Wait(`document.querySelector('.product img[src$="purple.png"]').naturalWidth > 0`)
	b.call("create_cart", cartOf(variant, 1)).expect(map[string]string{"item_count": "1"})
	b.waitFor("#cart-count", "1")

	b.click(`header a[href="/cart"]`)
	b.waitFor("#cart", "Purple / S")
	b.fill("#cart [name=quantity]", "3\r")
	b.waitFor("#cart", "$234.00")

	b.call("update_cart", cartOf(variant, 2)).expect(map[string]string{"messages.0.code": "cart_changed", "line_items.0.quantity": "3"})
	Eval[bool](b.Browser, `window.samePage = true`)
	b.call("update_cart", cartOf(variant, 4)).expect(map[string]string{"item_count": "4"})
	b.waitFor("#cart", "$312.00")
	if !Eval[bool](b.Browser, `window.samePage === true`) {
		t.Error("the cart was reloaded, not redrawn")
	}

	b.call("proceed_to_checkout", `{}`).expect(map[string]string{"navigated": "true"})
	b.waitFor("h1", "Checkout")
	b.waitFor("main", "4 × $78.00")

	b.call("manage_orders", `{}`).expect(map[string]string{"navigated": "true"})
	b.waitFor("h1", "Sign in")
	b.click("main button")
	b.waitFor("main", "Order #1002")
	b.call("get_cart", `{}`).expect(map[string]string{"item_count": "4"})
}

func TestBrowserGetsEveryNavigatingResult(t *testing.T) {
	b := visit(t, startDemo(t))
	for i := range 50 {
		name, arguments, arrived := "get_product", `{"catalog":{"id":"trail-hoodie","navigate":true}}`, "/products/trail-hoodie"
		switch i % 5 {
		case 1:
			name, arguments, arrived = "show_variant", `{"catalog":{"selected_options":[{"name":"Color","value":"Purple"}]}}`, "?variant="
		case 2:
			name, arguments, arrived = "browse_store", `{"collection":"bags","navigate":true}`, "/collections/bags"
		case 3:
			b.call("cancel_cart", `{}`)
			b.call("create_cart", cartOf(purpleHoodie, 1))
			name, arguments, arrived = "proceed_to_checkout", `{}`, "/checkout"
		case 4:
			name, arguments, arrived = "manage_orders", `{}`, "/account/login"
		}
		b.call(name, arguments).expect(map[string]string{"navigated": "true"})
		b.Wait(fmt.Sprintf(`location.href.includes(%q)`, arrived))
	}
}

func TestBrowsersShareNoCart(t *testing.T) {
	d := startDemo(t)
	one := visit(t, d)
	other := tab{one.NewVisitor(t), t}
	other.Open(d)

	one.call("create_cart", cartOf(purpleHoodie, 2)).expect(map[string]string{"item_count": "2"})
	other.call("get_cart", `{}`).expect(map[string]string{"item_count": "0"})
	other.call("create_cart", cartOf(purpleHoodie, 5)).expect(map[string]string{"item_count": "5"})
	one.call("get_cart", `{}`).expect(map[string]string{"item_count": "2"})
	other.call("cancel_cart", `{}`)
	one.Open(d + "/cart")
	one.waitFor("#cart", "$156.00")
}

func TestBrowserKeepsMarkupAsText(t *testing.T) {
	const title = `<script>document.title='ran'</script><img id=planted>`
	file := filepath.Join(t.TempDir(), "products.csv")
	testutil.Check(t, os.WriteFile(file, []byte("Handle,Title,Type,Option1 Name,Option1 Value,Variant Price\nodd,"+strings.Repeat(title+",", 4)+"5.00\n"), 0o600))
	d := startDemo(t, "-catalog", file)
	b := visit(t, d)
	staysText := func(selector string) {
		t.Helper()
		b.waitFor(selector, title)
		if Eval[bool](b.Browser, `document.querySelector("#planted, body script") !== null`) {
			t.Errorf("the title became markup in %s", selector)
		}
	}
	staysText("main")
	variant := b.call("get_product", `{"catalog":{"id":"odd","navigate":true}}`).expect(map[string]string{"title": title}).at("variants.0.id")
	staysText("h1")

	b.Open(d + "/cart")
	b.call("create_cart", cartOf(variant, 1))
	staysText("#cart")
	b.click("#panel [value=get_cart]")
	b.click("#panel button")
	staysText("#panel pre")
	b.call("proceed_to_checkout", `{}`)
	b.waitFor("h1", "Checkout")
	staysText("main")
}

func TestPanelWithoutWebMCP(t *testing.T) {
	b := visit(t, startDemo(t), WithoutWebMCP)
	b.waitFor("#panel .support", "lacks WebMCP")
	b.waitFor("#panel .count", "12")
	try := func(name string) {
		t.Helper()
		b.try(name)
		b.waitFor("#panel .outcome", name+" returned")
	}
	try("search_catalog")
	b.waitFor("#panel pre", "Merino Pom Beanie")
	try("ask_business")
	b.waitFor("#panel pre", "refund-policy")
	try("show_variant")
	b.waitFor("[aria-current]", "Purple")
	b.waitFor("#panel pre", `"navigated": true`) // the result outlasts the move
	try("create_cart")
	b.waitFor("#cart-count", "1")

	b.fill("#panel textarea", "{oops")
	b.click("#panel button")
	b.waitFor("#panel .outcome", "create_cart failed")
}
