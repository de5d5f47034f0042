package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

func cartOf(variant string, quantity int) string {
	return fmt.Sprintf(`{"cart":{"line_items":[{"item":{"id":%q},"quantity":%d}]}}`, variant, quantity)
}

// An agent searches a real store, picks a variant, fills a cart and gets a
// checkout URL, at which a person can pay.
func TestShoppingARealCatalog(t *testing.T) {
	d := start(t, "-catalog", refdata.Path(t, "data/catalogs/old-fashion.csv"))
	a := d.agent(t, "storefront")
	found := a.call("search_catalog", `{"catalog":{"query":"black dress"}}`)
	title := found.at("products.0.title")
	if !strings.Contains(title, "Dress") {
		t.Errorf("the best match is %q", title)
	}
	shown := a.call("show_variant", fmt.Sprintf(`{"catalog":{"handle":%q,"selected_options":[{"name":"color","value":"black"}]}}`, found.at("products.0.handle")))
	a.call("create_cart", cartOf(shown.at("variant_id"), 1)).expect(map[string]string{"line_items.0.item.title": title})

	v := d.visitor(t)
	v.get(shown.at("url")).shows(200, `aria-current="true">Black`)
	p := v.get(a.call("proceed_to_checkout", `{}`).at("navigating_to")).shows(200, title)
	v.submit(v.submit(p, nil), paying("test_approve")).shows(200, "Order #1004", title)
	a.call("get_cart", `{}`).expect(map[string]string{"item_count": "0"})
	v.signIn().shows(200, "Order #1002", "Order #1001")
}

func TestOwnCatalogAndKnowledge(t *testing.T) {
	products := writeFile(t, "products.csv", "Handle,Title,Type,Variant Price\n抹茶-100%,抹茶,お茶,1500\n")
	knowledge := filepath.Dir(writeFile(t, "returns.md", "# Returns\n\nSend it back within 9 days for a refund.\n"))
	d := start(t, "-catalog", products, "-currency", "jpy", "-knowledge", knowledge)

	a, v := d.agent(t, "storefront"), d.visitor(t)
	v.get(a.call("search_catalog", `{"catalog":{"query":"抹茶"}}`).at("products.0.url")).shows(200, "抹茶", "¥1,500")
	v.get(a.call("ask_business", `{"ask":{"query":"Can I get a refund?"}}`).at("links.0.url")).shows(200, "9 days")
	v.get("/policies/shipping-policy").shows(404)
	if got := crawl(t, d); got != 1 {
		t.Errorf("reached %d products, want 1", got)
	}
}

func TestFollowingAFeed(t *testing.T) {
	feed := func(price string) string {
		return "id\ttitle\tdescription\tlink\tprice\tavailability\nmug-1\tBlue Mug\tA mug.\thttps://mugs.example/p/1\t" + price + " USD\tin_stock\n"
	}
	file := writeFile(t, "feed.tsv", feed("12.00"))
	d := start(t, "-catalog", file)
	v := d.visitor(t)

	// Over MCP a product's link is the feed's. The tools in the pages stay in the demo.
	const search = `{"catalog":{"query":"mug"}}`
	d.agent(t, "storefront").call("search_catalog", search).expect(map[string]string{"products.0.url": "https://mugs.example/p/1"})
	answer, err := v.client.Post(d.url+"/webmcp/call", "application/json", strings.NewReader(`{"name":"search_catalog","arguments":`+search+`}`))
	testutil.Check(t, err)
	defer answer.Body.Close()
	address := document{t, string(testutil.Must(io.ReadAll(answer.Body))(t))}.at("result.products.0.url")
	if !strings.HasPrefix(address, d.url) {
		t.Fatalf("the page's tools lead to %s", address)
	}
	v.add(v.get(address).shows(200, "Blue Mug", "$12.00").field("variant"), "1")
	shown := v.submit(v.get("/checkout"), nil)

	testutil.Check(t, os.Rename(writeFile(t, "next.tsv", feed("15.00")), file))
	for deadline := time.Now().Add(time.Minute); !strings.Contains(v.get(address).html, "$15.00"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the page never got the new price")
		}
	}
	v.submit(v.submit(shown, paying("test_approve")).shows(200, "Nothing was charged", "$21.60"), paying("test_approve")).shows(200, "Order #1004")
}

func TestBadFlags(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing", "file")
	for _, test := range []struct {
		args []string
		want string
	}{
		{[]string{"products.csv"}, "goes after -catalog"},
		{[]string{"-catalog", missing}, "-catalog: "},
		{[]string{"-catalog", writeFile(t, "bad.csv", "Handle,Title,Variant Price\na,A,free\n")}, "line 2"},
		{[]string{"-catalog", missing, "-shopify", "acme.invalid"}, "give one of them"},
		{[]string{"-currency", "euros"}, "not a currency code"},
		{[]string{"-currency", "EUR"}, "there is none"},
		{[]string{"-knowledge", missing}, missing},
		{[]string{"-db", "mysql://db.invalid/store"}, "postgres://"},
		{[]string{"-db", missing}, "-db: "},
		{[]string{"-url", "shop.invalid"}, "not like https://"},
		{[]string{"-client-config", missing}, "-client-config: "},
	} {
		err := run(t.Context(), append([]string{"-addr", "127.0.0.1:0"}, test.args...), io.Discard)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want an error with %q", test.args, err, test.want)
		}
	}
	if _, err := os.Stat(missing); err == nil {
		t.Error("a failed start left a file behind")
	}
}
