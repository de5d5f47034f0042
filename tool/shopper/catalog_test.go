package shopper_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/catalog/photo"
	"github.com/storetools/storetools/examples/demo/sample"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/tool/tooltest"
)

func storeOf(t testing.TB, url string, products ...*catalog.Product) *storetools.Store {
	store, err := memory.New(memory.Data{Shop: catalog.Shop{URL: url}, Products: products})
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func numbered(n int, title string) (products []*catalog.Product) {
	for i := range n {
		products = append(products, &catalog.Product{
			Title: fmt.Sprint(title, " ", i), Type: "Hats", Description: strings.Repeat("Warm and soft. ", 40),
			Variants: []catalog.Variant{{Price: catalog.Money{Amount: 100}, SoldOut: i%3 == 0}},
		})
	}
	return products
}

func with(stores ...*storetools.Store) func(*shopper.Options) {
	return func(o *shopper.Options) { o.Merchants = stores }
}

// pages returns the URLs of all the products of a search.
func (a agent) pages(catalog string, limit int) (urls []string) {
	a.t.Helper()
	for cursor := ""; ; {
		page := a.call("search_catalog", `{"catalog":{%s,"pagination":{"limit":%d,"cursor":%q}}}`, catalog, limit, cursor)
		urls = append(urls, strings.FieldsFunc(page.At("products.*.url"), func(r rune) bool { return r == ',' })...)
		if cursor = a.small(page).At("pagination.cursor"); cursor == "" {
			return urls
		}
	}
}

func (a agent) small(d ucptest.Doc) ucptest.Doc {
	a.t.Helper()
	if n := utf8.RuneCountInString(d.Text); n > 24_000 {
		a.t.Errorf("a result has %d characters: %.200s", n, d.Text)
	}
	return d
}

func TestPagesHoldEveryMerchantsProductsOnce(t *testing.T) {
	b := newBusiness(t, nil)
	b.store = storeOf(t, b.server.URL, numbered(60, "Felt Hat")...)
	a := newAgent(t, func(o *shopper.Options) {
		b.join(o)
		o.Merchants = append(o.Merchants, storeOf(t, "https://near.example", numbered(45, "Straw Hat")...))
	})
	for _, test := range []struct {
		catalog     string
		limit, want int
	}{
		{`"query":"hat","filters":{"available":false}`, 7, 2 + 60 + 45},
		{`"query":"hat","filters":{"available":false}`, 50, 2 + 60 + 45}, // pages are cut short to fit
		{`"query":"hat"`, 10, 1 + 40 + 30},                               // only what can be bought
		{`"like":[{"id":"gid://shopify/Product/2"}],"filters":{"available":false}`, 20, 1 + 60 + 45},
	} {
		urls := a.pages(test.catalog, test.limit)
		if distinct := slices.Compact(slices.Sorted(slices.Values(urls))); len(urls) != test.want || len(distinct) != test.want {
			t.Errorf("%s by %d: got %d products, %d of them distinct, want %d", test.catalog, test.limit, len(urls), len(distinct), test.want)
		}
	}
	a.call("search_catalog", `{"catalog":{"query":"hat","pagination":{"limit":3}}}`).Want("products.*.variants.0.seller.domain", "acme.example,near.example,"+b.domain)
	a.fail("invalid", "search_catalog", `{"catalog":{"query":"hat","pagination":{"cursor":"nonsense"}}}`)
}

type stuck struct {
	catalog.Products
	until chan struct{}
}

// ListProducts ignores its context, as a careless backend would.
func (s stuck) ListProducts(context.Context, catalog.Query) (*catalog.Page, error) {
	<-s.until
	panic("too late")
}

func TestSlowAndBrokenMerchantsBecomeMessages(t *testing.T) {
	slow, until := storeOf(t, "https://slow.example", numbered(1, "Mug")...), make(chan struct{})
	slow.Products = stuck{slow.Products, until}
	down := newBusiness(t, func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	})
	a := newAgent(t, func(o *shopper.Options) {
		down.join(o)
		o.Merchants, o.Timeout = append(o.Merchants, slow), time.Second
	})
	search := func() {
		t.Helper()
		a.call("search_catalog", `{"catalog":{"query":"mug"}}`).Want("products.*.title", "Café Mug", "messages.*.code", "merchant_unavailable,merchant_unavailable,conditions_applied,shortened")
	}
	search()
	close(until) // from now on it panics
	search()
	a.fail("merchant_unavailable", "get_product", `{"catalog":{"id":"nothing"}}`)
}

func TestSearchArguments(t *testing.T) {
	near := storeOf(t, "https://near.example", numbered(2, "Straw Hat")...) // the first is sold out
	a := newAgent(t, func(o *shopper.Options) {
		o.Merchants, o.Catalogs = append(o.Merchants, near), map[string][]string{"summer": {"near.example"}}
	})
	a.call("search_catalog", `{"catalog":{"query":"hat","catalog_id":"summer"}}`).Want("products.*.title", "Straw Hat 1")
	a.call("search_catalog", `{"catalog":{"query":"hat","filters":{"shops":["Acme","gone.example"],"condition":["new"]}}}`).Want(
		"products.*.variants.0.seller.name", "Acme", "messages.*.code", "not_found,filter_not_applied,conditions_applied,shortened")
	a.call("search_catalog", `{"catalog":{"query":"jacket","filters":{"attributes":[{"name":"Color","values":["Purple"]}]}}}`).Want("products.*.variants.*.title", "Purple / M")
	a.call("search_catalog", `{"catalog":{"query":"straw","like":[{"id":"gid://shopify/Product/2"}]}}`).Want("products.*.title", "Straw Hat 1")
	a.fail("missing", "search_catalog", `{"catalog":{"query":" "}}`)
	a.fail("not_found", "search_catalog", `{"catalog":{"query":"hat","catalog_id":"winter"}}`)
	a.fail("not_found", "search_catalog", `{"catalog":{"like":[{"id":"nothing"}]}}`)
	a.fail("invalid", "search_catalog", `{"catalog":{"like":[{}]}}`)
	a.fail("invalid", "search_catalog", `{"catalog":{"like":[{"image":{"content_type":"image/png","data":"AAAA"}}]}}`)
}

func TestSearchByPhoto(t *testing.T) {
	store, err := memory.New(sample.Data("https://fern.example"))
	if err != nil {
		t.Fatal(err)
	}
	page, err := store.Catalog().ListProducts(t.Context(), catalog.Query{Limit: 5})
	if err != nil {
		t.Fatal(err)
	}
	index := photo.NewIndex(nil)
	var file []byte
	for _, p := range page.Products {
		if file, err = sample.Picture(strings.TrimPrefix(p.Image().URL, "https://fern.example")); err != nil || index.Add(t.Context(), p.ID, file) != nil {
			t.Fatal("a picture could not be indexed:", err)
		}
	}
	store.Photos = index
	want := page.Products[len(page.Products)-1]
	var snapshot bytes.Buffer
	if picture, err := png.Decode(bytes.NewReader(file)); err != nil || jpeg.Encode(&snapshot, picture, &jpeg.Options{Quality: 50}) != nil {
		t.Fatal("the picture could not be recompressed:", err)
	}
	a := newAgent(t, with(store))
	const like = `{"catalog":{"like":[{"image":{"content_type":"image/jpeg","data":%q}}]}}`
	a.call("search_catalog", like, base64.StdEncoding.EncodeToString(snapshot.Bytes())).Want("products.0.id", want.ID, "messages.0.code", "like_not_applied")
	a.fail("invalid", "search_catalog", like, "https://fern.example/a.jpg")
	a.fail("invalid_image", "search_catalog", like, base64.StdEncoding.EncodeToString([]byte("no picture")))
}

func TestLookupSpansMerchants(t *testing.T) {
	b := newBusiness(t, nil)
	page := b.server.URL + "/products/wool-hat"
	a := newAgent(t, b.join)
	a.call("lookup_catalog", `{"catalog":{"ids":["0012345678905",%q,"nothing"]}}`, page).Want(
		"products.*.title", "Trail Jacket,Trail Jacket,Wool Hat",
		"products.*.variants.0.seller.domain", "acme.example,"+b.domain+","+b.domain,
		"messages.*.code", "shortened,not_found")
	a.call("get_product", `{"catalog":{"id":"gid://shopify/Product/2"}}`).Want("product.variants.0.seller.domain", "acme.example", "messages.*.code", "ambiguous_id")
	a.call("get_product", `{"catalog":{"id":"gid://shopify/Product/2","filters":{"shops":[%q]}}}`, b.domain).Want("product.variants.0.seller.name", "Far Away", "messages", "")

	// A business that is not configured is asked only about its own pages.
	a = newAgent(t, func(o *shopper.Options) { o.Remote = b.client })
	a.call("lookup_catalog", `{"catalog":{"ids":["0012345678905",%q]}}`, page).Want("products.*.variants.0.seller.domain", "acme.example,"+b.domain)
	a.call("get_product", `{"catalog":{"id":%q}}`, page).Want("product.title", "Wool Hat", "messages", "")
}

func TestResultsOnRealCatalogsStaySmall(t *testing.T) {
	for file, query := range map[string]string{"old-fashion.csv": "black", "old-bicycles.csv": "bike", "old-arabic-2026.csv": "عطر", "products-json-admin-rest.json": ""} {
		products, err := catalogfile.Load(refdata.Path(t, "data/catalogs/"+file), "USD")
		if err != nil {
			t.Fatal(err)
		}
		a := newAgent(t, with(storeOf(t, "https://a-shop-with-a-long-name.example", products...)))
		search := fmt.Sprintf(`"query":%q,"filters":{"shops":["a-shop-with-a-long-name.example"]}`, query+" "+map[bool]string{true: products[0].Vendor}[query == ""])
		few, many := a.pages(search, 15), a.pages(search, 50)
		if diff := cmp.Diff(few, many); diff != "" || len(few) == 0 {
			t.Errorf("%s: %d products by pages of 15, and by pages of 50 (-want +got):\n%s", file, len(few), diff)
		}

		ids, _ := json.Marshal(few[:min(50, len(few))])
		list := a.small(a.call("lookup_catalog", `{"catalog":{"ids":%s}}`, ids))
		for _, url := range few[:min(50, len(few))] {
			if !strings.Contains(list.At("products.*.variants.*.inputs")+list.At("messages.*.content"), url) {
				t.Errorf("%s: the lookup does not account for %s", file, url)
			}
		}
		slices.SortFunc(products, func(a, b *catalog.Product) int { return len(b.Variants) - len(a.Variants) })
		for _, p := range products[:10] {
			d := a.small(a.call("get_product", `{"catalog":{"id":%q}}`, p.ID))
			if shown := strings.Count(d.At("product.variants.*.id"), ",") + 1; shown < len(p.Variants) {
				d.Want("messages.*.code", "truncated")
			}
		}
	}
}

func TestOneHugeProductStopsNoSearch(t *testing.T) {
	products := numbered(3, "Cap")
	products[1].ID = strings.Repeat("x", 30_000)
	if urls := newAgent(t, with(storeOf(t, "https://near.example", products...))).pages(`"query":"cap","filters":{"available":false}`, 10); len(urls) != 2 {
		t.Errorf("found %q, want the other two", urls)
	}
}

// Such a cursor must not read as a search that matched nothing.
func TestACursorMustNameAMerchantOfTheSearch(t *testing.T) {
	a := newAgent(t, nil)
	for _, cursor := range []string{`null`, `{}`, `{"other.example":{"s":10}}`} {
		a.fail("invalid", "search_catalog", `{"catalog":{"query":"hat","pagination":{"cursor":%q}}}`, base64.RawURLEncoding.EncodeToString([]byte(cursor)))
	}
}

func TestALookupIsShortenedBeforeItIsCut(t *testing.T) {
	products := testutil.Must(catalogfile.Load(refdata.Path(t, "data/catalogs/old-fashion.csv"), "USD"))(t)
	a := agentAt(t, storeOf(t, "https://fashion.example", products...))
	for _, n := range []int{41, 50} {
		ids := strings.Split(a.call("search_catalog", `{"catalog":{"pagination":{"limit":25}}}`).At("products.*.id"), ",")
		ids = append(ids, strings.Split(a.call("search_catalog", `{"catalog":{"sort":"price_desc","pagination":{"limit":25}}}`).At("products.*.id"), ",")...)
		ids = slices.Compact(slices.Sorted(slices.Values(ids)))
		ids = ids[:min(n, len(ids))]
		list := a.small(a.call("lookup_catalog", `{"catalog":{"ids":%s}}`, testutil.Must(json.Marshal(ids))(t)))
		list.Want("products.*.id", strings.Join(ids, ","), "messages.*.code", "shortened")
		t.Log(len(ids), "products in", len(list.Text), "bytes")
	}
}

func TestAProductHasItsOwnGuide(t *testing.T) {
	data := backendtest.Data()
	data.Shop.URL = "https://acme.example"
	jacket := data.Products[0]
	jacket.Fields = map[string]any{"care": "Wash cold"}
	jacket.SizeChart = &catalog.SizeGuide{Columns: []string{"Size", "Chest"}, Rows: [][]string{{"M", "100"}}}
	for range 9 {
		jacket.FAQs = append(jacket.FAQs, catalog.Document{Title: "Is it lined?", Text: "Yes."})
	}
	for _, opts := range []*shopper.Options{nil, {OneStore: true}} {
		a := agent{t: t, tools: tooltest.Registry(t, shopper.Tools(testutil.Must(memory.New(data))(t), opts)...)}
		a.call("get_product", `{"catalog":{"id":%q}}`, jacket.ID).Want(
			"product.metadata.size_chart", `[["Size","Chest"],["M","100"]]`,
			"product.metadata.faqs.7", `{"answer":"Yes.","question":"Is it lined?"}`,
			"product.metadata.care", "Wash cold",
			"messages.*.code", "truncated")
		a.call("search_catalog", `{"catalog":{"query":"jacket"}}`).Want("products.0.metadata", `{"care":"Wash cold"}`)
	}
}
