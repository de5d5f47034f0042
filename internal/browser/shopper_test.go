package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/storetools/storetools/internal/testutil"
)

// phone returns a new visitor with a small screen.
func (b tab) phone(t *testing.T) tab {
	p := tab{b.NewVisitor(t), t}
	p.Do(chromedp.EmulateViewport(375, 667))
	return p
}

// sees waits until an element holds some text and is wholly on the screen.
func (b tab) sees(selector, text string) {
	b.t.Helper()
	b.waitFor(selector, text)
	b.Wait(fmt.Sprintf(`(r => r.height > 0 && r.top >= 0 && r.bottom <= innerHeight)(document.querySelector(%q).getBoundingClientRect())`, selector))
	testutil.Equal(b.t, "the page is wider than the screen", false, Eval[bool](b.Browser, `document.documentElement.scrollWidth > innerWidth`))
}

// screenshot saves the screen in the folder that $SCREENSHOTS names, if it is set.
func (b tab) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		png := testutil.Must(chromedp.Run(b.Context, chromedp.CaptureScreenshot()))(b.t)
		testutil.Check(b.t, os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600))
	}
}

func (b tab) value(name string) string {
	b.t.Helper()
	return Eval[string](b.Browser, fmt.Sprintf(`document.querySelector("main [name=%s]").value`, name))
}

// beginCheckout adds a hoodie, and types an address without its state and postal code.
func (b tab) beginCheckout(demo string) {
	b.t.Helper()
	b.Open(demo + "/products/trail-hoodie")
	b.click(".product form button")
	b.waitFor("h1", "Your cart")
	b.click("#cart .card a")
	b.waitFor("h1", "Checkout")
	for name, text := range map[string]string{"email": "sam@example.com", "street": "1 Main Street", "city": "Albany"} {
		b.fill("[name="+name+"]", text)
	}
}

func (b tab) back() { Eval[any](b.Browser, `void setTimeout(() => history.back())`) }

func TestOnAPhone(t *testing.T) {
	d := startDemo(t)
	browser := visit(t, d)

	t.Run("picking a size keeps the place", func(t *testing.T) {
		b := browser.phone(t)
		b.Open(d + "/products/trail-hoodie")
		b.fill("[name=quantity]", "2")
		before := Eval[int](b.Browser, `(scrollTo(0, 500), Math.round(scrollY))`)
		b.click(`[aria-label=Size] a:last-child`)
		b.sees(`[aria-label=Size] [aria-current]`, "XL")
		testutil.Equal(t, "scrolled to", before, Eval[int](b.Browser, `Math.round(scrollY)`))
		testutil.Equal(t, "quantity", "2", b.value("quantity"))
		b.screenshot("phone-product")
		testutil.Contains(t, b.Call("get_product", `{}`), "Trail Hoodie")
		b.click(".product form button")
		b.waitFor("#cart", "Forest / XL")
	})

	t.Run("a near miss says what it lacks", func(t *testing.T) {
		b := browser.phone(t)
		b.Open(d)
		b.fill("[name=q]", "purple hoodie under $50\r")
		b.waitFor(".lacks", "under $50.00")
		b.screenshot("phone-search")
		b.click(".grid a")
		b.waitFor("[aria-current]", "Purple")
	})

	t.Run("a guest pays and signs in", func(t *testing.T) {
		b := browser.phone(t)
		b.beginCheckout(d)
		b.click("#details button")
		b.sees("#region-problem", "fill this in")
		b.screenshot("phone-missing")
		b.fill("[name=region]", "NY")
		b.fill("[name=postal_code]", "banana\r")
		b.sees("#postal_code-problem", "like 12345")
		b.fill("[name=postal_code]", "12207\r")
		b.sees("[name=pay]", "Pay $87.12")
		b.screenshot("phone-pay")

		pay := func(card string) {
			Eval[string](b.Browser, fmt.Sprintf(`document.querySelector("[name=card]").value = %q`, card))
			b.click("[name=pay]")
		}
		pay("test_challenge")
		b.sees("[value=fail]", "Fail")
		b.screenshot("phone-bank")
		b.click("main .after a")
		b.sees("#checkout .card", "Confirm with your bank")
		b.screenshot("phone-challenge")
		pay("test_decline")
		b.sees(".notice", "declined")
		pay("test_approve")
		b.waitFor("h1", "Order #1004")
		b.screenshot("phone-order")

		b.click(".yours a")
		b.waitFor("h1", "Sign in")
		b.click("main button")
		b.waitFor(".yours", "Orders")
		b.click(".yours a")
		b.waitFor("h1", "Your orders")
		b.waitFor("main", "Order #1004")
	})

	t.Run("signing in keeps the form", func(t *testing.T) {
		b := browser.phone(t)
		b.beginCheckout(d)
		b.fill("[name=codes]", "WELCOME10")
		b.click("[name=sign_in]")
		b.waitFor("h1", "Sign in")
		b.click("main button")
		b.waitFor("h1", "Checkout")
		testutil.Equal(t, "the form", []string{"1 Main Street", "WELCOME10"}, []string{b.value("street"), b.value("codes")})
		b.fill("[name=region]", "NY")
		b.fill("[name=postal_code]", "12207\r")
		b.sees("[name=pay]", "Pay")
		b.click("[name=pay]")
		b.waitFor("h1", "Order #")
		b.back()
		b.sees("#checkout", "This has been paid for")
	})

	t.Run("a refusal's reason is in view", func(t *testing.T) {
		b := browser.phone(t)
		b.Open(d + "/products/trail-hoodie")
		b.fill("[name=quantity]", "500\r")
		b.sees(".notice", "We have only")
		b.screenshot("phone-cart")
		b.click("#panel summary")
		b.try("update_cart")
		b.sees("#panel .outcome", "was refused. The cart has changed")
		b.screenshot("phone-panel")
	})
}

// try calls a tool from the panel, with its example.
func (b tab) try(name string) {
	b.t.Helper()
	b.click("#panel [value=" + name + "]")
	b.Wait(`document.querySelector("#panel textarea").value`)
	b.click("#panel button")
}

func TestPanel(t *testing.T) {
	d := startDemo(t)
	b := visit(t, d)
	b.Do(chromedp.EmulateViewport(1400, 900))

	// The examples work on a page with no product, and on one whose product has no color.
	for _, path := range []string{"/cart", "/products/gift-card"} {
		for _, name := range []string{"get_product", "show_variant"} {
			b.Open(d + path)
			Eval[any](b.Browser, `window.before = true`)
			b.try(name)
			b.Wait(`!window.before`)
			b.waitFor("#panel .outcome", name+" returned")
		}
	}
	b.Open(d + "/cart")
	b.try("create_cart")
	b.waitFor("#cart", "$78.00")

	b.fill("#cart [name=quantity]", "3\r")
	b.waitFor("#cart", "$234.00")
	b.click("#panel [value=update_cart]")
	b.Wait(`document.querySelector("#panel textarea").value`)
	// The second click of a double click comes after the answer to the first.
	b.click("#panel button")
	b.sees("#panel .outcome", "was refused")
	calls := Eval[int](b.Browser, `{
		let submits = 0;
		document.querySelector("#panel form").addEventListener("submit", () => submits++);
		document.querySelector("#panel button").dispatchEvent(new MouseEvent("click", {detail: 2, cancelable: true}));
		submits;
	}`)
	testutil.Equal(t, "calls that the second click made", 0, calls)
	b.screenshot("panel-refusal")
	b.click("#panel button")
	b.waitFor("#cart", "$156.00")

	b.Open(d + "/account/orders")
	b.click("main button")
	b.waitFor("h1", "Your orders")
	b.try("get_cart")
	b.waitFor("#panel pre", "Trail Hoodie")
	b.click("main .heading button")
	b.waitFor(".yours", "Sign in")
	b.waitFor("#panel .count", "12")
	testutil.Equal(t, "the result after a sign-out", "", Eval[string](b.Browser, `document.querySelector("#panel pre").textContent`))
	if strings.Contains(Eval[string](b.Browser, `sessionStorage.panel`), "Hoodie") {
		t.Error("the result is still stored")
	}
}

func TestToolsRedrawTheWholeCheckout(t *testing.T) {
	d := startDemo(t)
	b := visit(t, d)
	b.beginCheckout(d)
	b.call("get_cart", `{}`)
	b.call("update_cart", cartOf(purpleHoodie, 2))
	b.waitFor("#summary", "2 × $78.00")
	testutil.Equal(t, "the street, which was not saved yet", "1 Main Street", b.value("street"))
	b.screenshot("checkout")

	b.call("update_cart", cartOf(giftCard, 1))
	b.waitFor("#summary", "Gift Card")
	testutil.Equal(t, "a gift card needs an address", false, Eval[bool](b.Browser, `document.querySelector("[name=street]") !== null`))
	b.click("#details button")
	b.waitFor("[name=pay]", "Pay $50.00")

	b.call("cancel_cart", `{}`)
	b.waitFor("main", "Your cart is empty")
}
