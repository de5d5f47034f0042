package main

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/refdata"
)

func variantID(handle, title string) string { return catalog.StableID("ProductVariant", handle, title) }

var (
	purpleHoodie = variantID("trail-hoodie", "Purple / S")
	lastHoodies  = variantID("trail-hoodie", "Purple / XL") // 3 are left
)

func (v *visitor) add(variant, quantity string) page {
	v.t.Helper()
	return v.post("/cart", url.Values{"variant": {variant}, "quantity": {quantity}})
}

func (v *visitor) signIn() page {
	v.t.Helper()
	return v.post("/account/login", nil).shows(200, "Your orders")
}

func TestPages(t *testing.T) {
	v := start(t).visitor(t)
	for _, test := range []struct {
		why, path string
		status    int
		texts     []string
	}{
		{"best sellers lead", "/", 200, []string{"Trail Hoodie", "Enamel Camp Mug", "From $289.00"}},
		{"every collection", "/collections", 200, []string{"<h1>Collections", "Camping"}},
		{"sorted", "/collections/camping?sort_by=price-descending", 200, []string{"Hollow Dome Tent", "Nightjar", "Compass", "Sold out"}},
		{"the next page keeps the order", "/collections/all?sort_by=title-ascending", 200, []string{"Boardwalk", `href="?page=2&amp;sort_by=title-ascending"`}},
		{"the last page", "/collections/all?sort_by=title-ascending&page=2", 200, []string{"Woodshed", `rel="prev"`}},
		{"past the last page", "/collections/all?page=99999999999999999999", 200, []string{"No products here"}},
		{"junk gives the defaults", "/collections/all?page=-1&sort_by=x", 200, []string{"Trail Hoodie", "Page 1"}},
		{"search finds articles too", "/search?q=wool", 200, []string{"How to wash wool", "Wool Blanket"}},
		{"search reads conditions", "/search?q=purple+hoodie+under+%2490", 200, []string{"Looking for: hoodie · purple · under $90.00", "hoodie-purple.png", "Trail Hoodie"}},
		{"near misses are marked", "/search?q=hoodie+under+%2420", 200, []string{"Nothing matches all", "Close matches", "Trail Hoodie", "Does not match: under $20.00"}},
		{"the colors that exist", "/search?q=red+hoodie", 200, []string{"In stock instead: Forest, Purple, Charcoal", "Does not match: red"}},
		{"an exclusion", "/search?q=hoodie+not+purple", 200, []string{"Looking for: hoodie · not purple"}},
		{"a condition that was not applied", "/search?q=hoodie+under+20+euros", 200, []string{"was not applied", "Trail Hoodie"}},
		{"search is paged", "/search?q=in+stock", 200, []string{`rel="next" href="?page=2&amp;q=in`}},
		{"a query stays text", "/search?q=%3Cb%3Ezzz", 200, []string{"&lt;b&gt;zzz", "No products here"}},
		{"the URL picks the variant", "/products/trail-hoodie?variant=" + catalog.ShortID(variantID("trail-hoodie", "Purple / XL")), 200,
			[]string{"hoodie-purple.png", `aria-current="true">Purple`, `aria-current="true">XL`, "Only 3 left", "Size guide"}},
		{"an unknown variant", "/products/trail-hoodie?variant=1", 200, []string{`aria-current="true">Forest`}},
		{"sold out", "/products/brass-pocket-compass", 200, []string{"disabled>Sold out"}},
		{"on sale", "/products/firefly-lantern", 200, []string{"$44.00", "$55.00"}},
		{"no cart yet", "/cart", 200, []string{"Your cart is empty"}},
		{"a policy", "/policies/refund-policy", 200, []string{"30 days", ">Exchanges</h2>"}},
		{"a page", "/pages/about-us", 200, []string{"repair bench"}},
		{"an FAQ, as ask_business links to it", "/pages/do-you-offer-gift-wrapping", 200, []string{"recycled paper"}},
		{"an article", "/blogs/news/how-to-wash-wool", 200, []string{"Soak it"}},
		{"orders need a sign-in", "/account/orders", 200, []string{"<h1>Sign in"}},
		{"guidance for the bot is private", "/pages/a-parcel-is-late", 404, nil},
		{"an order's number does not open it", "/account/orders?order=1001", 404, nil},
		{"unknown product", "/products/nope", 404, []string{"Not found"}},
		{"unknown collection", "/collections/nope", 404, []string{"Not found"}},
		{"unknown page", "/nope", 404, []string{"Not found"}},
	} {
		t.Run(test.why, func(t *testing.T) {
			p := (&visitor{t, v.url, v.client}).get(test.path).shows(test.status, test.texts...)
			if policy := p.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("Content-Security-Policy is %q", policy)
			}
		})
	}
}

// crawl follows the site's own links from the home page, and returns the number
// of product pages that it met. It leaves out other variants, and pictures.
func crawl(t *testing.T, d *demo) (products int) {
	t.Helper()
	v, link := d.visitor(t), regexp.MustCompile(`(?:href|src)="([/?][^"]*)"`)
	v.signIn()
	seen := map[string]bool{"/": true}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		p := v.get(queue[0]).shows(200)
		if strings.HasPrefix(queue[0], "/products/") {
			products++
		}
		for _, match := range link.FindAllStringSubmatch(p.html, -1) {
			u, err := p.url.Parse(html.UnescapeString(match[1]))
			if err != nil {
				t.Fatal(err)
			}
			if next := u.RequestURI(); u.Host == p.url.Host && !seen[next] && !u.Query().Has("variant") && !strings.HasPrefix(next, "/pictures/") {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return products
}

func TestEveryLinkWorks(t *testing.T) {
	if got := crawl(t, start(t)); got != 41 {
		t.Errorf("reached %d products, want 41", got)
	}
}

func TestPagesOfRealCatalogs(t *testing.T) {
	for _, name := range []string{
		"catalogs/old-arabic-2026.csv", "catalogs/old-apparel.csv", "catalogs/new-template.csv", "catalogs/products-json-public.json",
		"cases/google-feed-variants.csv", "feeds/woocommerce-starter.csv",
	} {
		t.Run(name, func(t *testing.T) {
			if crawl(t, start(t, "-catalog", refdata.Path(t, "data/"+name))) == 0 {
				t.Error("reached no product")
			}
		})
	}
}

func TestCartPage(t *testing.T) {
	v := start(t).visitor(t)
	line := v.add(purpleHoodie, "2").shows(200, "Purple / S", "$156.00").field("line")
	v.post("/cart", url.Values{"line": {line}, "quantity": {"3"}}).shows(200, "$234.00")
	v.post("/cart", url.Values{"line": {line}, "quantity": {"two"}}).shows(422, "whole number", "$234.00")
	v.post("/cart", url.Values{"line": {line}, "quantity": {"-1"}}).shows(422, `role="alert"`, "$234.00")
	v.add("nope", "1").shows(422, "no longer sold", "$234.00").speaksToShoppers()
	v.post("/cart", url.Values{"line": {line}, "quantity": {"3"}, "remove": {"1"}}).shows(200, "Your cart is empty")
	v.add(variantID("cedar-smoke-candle", ""), "5").shows(200, "We have only 3 of Cedar Smoke Candle", "not 5", "$78.00")
	v.post("/cart", url.Values{"line": {line}, "remove": {"1"}}).shows(422, "had already left your cart")
}

func TestReloadingAfterAWarningAddsNothing(t *testing.T) {
	v := start(t).visitor(t)
	p := v.add(lastHoodies, "5").shows(200, "We have only 3 of Trail Hoodie (Purple / XL)").speaksToShoppers()
	if p.method != http.MethodGet {
		t.Error("the warning is on the answer to the form, which a reload sends again")
	}
	v.get("/cart").lacks("We have only")
}

func TestCartWarnsWhenStockFalls(t *testing.T) {
	d := start(t)
	v, other := d.visitor(t), d.visitor(t)
	v.add(lastHoodies, "3")
	other.add(lastHoodies, "2")
	other.buy()
	const warning = "Your cart has 3 of Trail Hoodie (Purple / XL), and we have only 1 left."
	v.get("/cart").shows(200, warning)
	v.signIn().shows(200, warning)
	v.get("/checkout").shows(200, "only 1").speaksToShoppers()
}

func TestSignInMovesTheCartOnce(t *testing.T) {
	d := start(t)
	d.agent(t, "storefront").call("create_cart", cartOf(lastHoodies, 1))
	v := d.visitor(t)
	v.add(purpleHoodie, "2")
	var signIns sync.WaitGroup
	for range 4 {
		signIns.Go(func() { v.signIn() })
	}
	signIns.Wait()
	d.agent(t, "storefront").call("get_cart", `{}`).expect(map[string]string{"item_count": "3"})

	later := d.visitor(t)
	later.add(lastHoodies, "3")
	later.signIn().shows(200, "now has 6 in all", "Your cart has 4 of Trail Hoodie (Purple / XL), and we have only 3 left.")
}

func TestSignIn(t *testing.T) {
	d := start(t)
	v := d.visitor(t)
	v.add(purpleHoodie, "2")
	if p := v.signIn().shows(200, "Order #1002", "Order #1001"); strings.Contains(p.html, "#1003") {
		t.Error("the history shows another buyer's order")
	}
	// The guest's cart came along, and is now the one that the shopper's agent has.
	d.agent(t, "storefront").call("get_cart", `{}`).expect(map[string]string{"item_count": "2"})

	home, _ := url.Parse(d.url)
	signedIn := v.client.Jar.Cookies(home)
	v.post("/account/logout", nil)
	v.get("/cart").shows(200, "Your cart is empty")
	v.client.Jar.SetCookies(home, signedIn)
	v.get("/account/orders").shows(200, "<h1>Sign in")
}

func TestSignInReturnsOnlyToThisSite(t *testing.T) {
	v := start(t).visitor(t)
	v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for returnTo, want := range map[string]string{
		"/cart?x=1":              "/cart?x=1",
		"https://other.invalid/": "/account/orders",
		"//other.invalid":        "/account/orders",
		`/\other.invalid`:        "/account/orders",
		`/a/../\other.invalid`:   "/account/orders",
		`/#/../\other.invalid`:   "/account/orders",
		"/\t/other.invalid":      "/account/orders",
	} {
		if got := v.post("/account/login", url.Values{"return_to": {returnTo}}).header.Get("Location"); got != want {
			t.Errorf("return_to %q leads to %q, want %q", returnTo, got, want)
		}
	}
}

func TestCrossSiteFormsAreRefused(t *testing.T) {
	v := start(t).visitor(t)
	v.client.Transport = withHeaders{"Sec-Fetch-Site": "cross-site"}
	v.add(purpleHoodie, "1").shows(403)
	v.post("/account/login", nil).shows(403)
}

func TestLocalhostLeadsToTheShopsAddress(t *testing.T) {
	d := start(t)
	v := d.visitor(t)
	v.url = strings.Replace(d.url, "127.0.0.1", "localhost", 1)
	if got, want := fmt.Sprint(v.get("/cart?x=1").url), d.url+"/cart?x=1"; got != want {
		t.Errorf("ended at %s, want %s", got, want)
	}
}
