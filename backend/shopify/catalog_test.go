package shopify_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

func titles(page *catalog.Page) []string {
	var list []string
	for _, p := range page.Products {
		list = append(list, p.Title)
	}
	return append(list, fmt.Sprint("more: ", page.More))
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func TestQueriesAgreeWithMemory(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var data memory.Data
	for i := range 320 {
		p := &catalog.Product{
			Title: fmt.Sprint(pick(r, "Wool", "Linen", "Silk"), " no", i), Type: pick(r, "Hats", "Scarves"), Vendor: pick(r, "Acme", "Kiln"),
			Created: time.Unix(r.Int64N(1e9), 0), Sales: r.IntN(1e6),
		}
		for _, color := range []string{"Red", "Blue"}[:1+r.IntN(2)] {
			p.Variants = append(p.Variants, catalog.Variant{
				Choices: []catalog.Choice{{Name: "Color", Value: color}}, Price: catalog.Money{Amount: r.Int64N(9000)},
				SKU: fmt.Sprint("S-", i, color[:1]), Stock: new(r.IntN(3)),
			})
		}
		data.Products = append(data.Products, p)
	}
	reference := testutil.Must(memory.New(data))(t)
	shop, store := open(t, data)
	for i := range 80 {
		shop.Set(fakeshopify.Rules{NoFilters: i%5 == 0})
		q := catalog.Query{
			Text: pick(r, "", "", "wool"), Collection: pick(r, "", "hats"), Sort: catalog.Sort(r.IntN(8)),
			Offset: pick(r, 0, 0, 7, 100, 250, 310, 400), Limit: pick(r, 1, 10, 120), Brief: r.IntN(2) == 0,
			Filter: pick(r, catalog.Filter{}, catalog.Filter{}, catalog.Filter{},
				catalog.Filter{Availability: pick(r, catalog.InStock, catalog.OutOfStock)},
				catalog.Filter{MinPrice: new(r.Int64N(5000)), MaxPrice: new(4000 + r.Int64N(5000)), Availability: catalog.InStock},
				catalog.Filter{Attributes: []catalog.Attribute{{Name: "color", Values: []string{"blue"}}, {Name: "brand", Values: []string{"kiln"}}}},
				catalog.Filter{SKU: fmt.Sprint("s-", r.IntN(320), "r")}),
		}
		if q.Text != "" && q.Sort == catalog.Relevance { // each has its own idea of that
			q.Sort = catalog.PriceAscending
		}
		want, got := testutil.Must(reference.Products.ListProducts(t.Context(), q))(t), testutil.Must(store.Catalog().ListProducts(t.Context(), q))(t)
		testutil.Equal(t, fmt.Sprintf("%+v", q), titles(want), titles(got))
		testutil.Equal(t, "has the collection", want.Collection != nil, got.Collection != nil)
	}
}

func TestRealProductsSurviveTheTrip(t *testing.T) {
	for _, name := range []string{"old-bicycles.csv", "old-arabic-2026.csv"} {
		data := memory.Data{Products: testutil.Must(catalogfile.Load(refdata.Path(t, "data/catalogs/"+name), "USD"))(t)}
		q := catalog.Query{Limit: 1000}
		_, store := open(t, data)
		want, got := testutil.Must(testutil.Must(memory.New(data))(t).Products.ListProducts(t.Context(), q))(t), testutil.Must(store.Catalog().ListProducts(t.Context(), q))(t)
		if diff := cmp.Diff(want.Products, got.Products, cmpopts.EquateEmpty(),
			cmpopts.IgnoreFields(catalog.Product{}, "URL", "Loaded"),
			cmpopts.IgnoreFields(catalog.Variant{}, "Stock", "Counted", "Backorder", "SoldOut", "Image")); diff != "" {
			t.Errorf("%s (-want +got):\n%.3000s", name, diff)
		}
		for i := 0; i < len(want.Products); i += 9 {
			q := catalog.Query{Filter: catalog.Filter{SKU: want.Products[i].Variants[0].SKU}, Limit: 1}
			if found := testutil.Must(store.Catalog().ListProducts(t.Context(), q))(t); len(found.Products) == 0 {
				t.Errorf("%s: nothing has the SKU %q", name, q.SKU)
			}
		}
	}
}

func TestDeepPagesAreNotWalkedTwice(t *testing.T) {
	shop, store := open(t, tiles(1200))
	for _, c := range []struct {
		reason           string
		offset, requests int
	}{
		{"the first page", 0, 1},
		{"the next has its cursor", 30, 1},
		{"a jump skips 250 at a time", 900, 5},
		{"and goes on from there", 930, 1},
		{"a jump back was walked already", 600, 1},
		{"a whole number of skips", 750, 1},
		{"a jump on starts from the last skip", 1170, 2},
	} {
		page := testutil.Must(store.Catalog().ListProducts(t.Context(), catalog.Query{Sort: catalog.PriceAscending, Offset: c.offset, Limit: 30, Brief: true}))(t)
		testutil.Equal(t, c.reason, []any{fmt.Sprint("Tile ", c.offset), c.offset < 1170, c.requests}, []any{page.Products[0].Title, page.More, len(shop.Requests())})
	}
	for _, offset := range []int{1200, 1201, 30_000_000} {
		testutil.Equal(t, "past the end", []string{"more: false"}, titles(testutil.Must(store.Catalog().ListProducts(t.Context(), catalog.Query{Offset: offset, Limit: 30}))(t)))
	}
}

func TestShopifysOwnDepthLimitIsSaid(t *testing.T) {
	// An endless shop, of which only the cursors are real.
	page := `{"data":{"products":{"pageInfo":{"hasNextPage":true,"endCursor":"c"},"edges":[{"cursor":"c"}`
	for range 249 {
		page += `,{"cursor":"c"}`
	}
	client := &http.Client{Transport: stub(func(*http.Request) string { return page + `]}}}` })}
	store := testutil.Must(shopify.New("acme.example", &shopify.Options{HTTPClient: client}))(t)
	for _, offset := range []int{25_000, 25_001, 1 << 40} {
		_, err := store.Catalog().ListProducts(t.Context(), catalog.Query{Offset: offset, Limit: 30})
		failsWith(t, err, "too_deep", "25,000")
	}
}

func TestScanSaysWhenItGivesUp(t *testing.T) {
	data := tiles(2600)
	for _, i := range []int{5, 2400, 2550} {
		data.Products[i].Vendor = "Kiln"
	}
	shop, store := open(t, data)
	q := catalog.Query{Sort: catalog.PriceAscending, Limit: 2, Filter: catalog.Filter{Attributes: []catalog.Attribute{{Name: "brand", Values: []string{"kiln"}}}}}
	testutil.Equal(t, "a page that is whole", []string{"Tile 5", "Tile 2400", "more: true"}, titles(testutil.Must(store.Catalog().ListProducts(t.Context(), q))(t)))

	shop.Requests()
	q.Offset = 1
	_, err := store.Catalog().ListProducts(t.Context(), q)
	failsWith(t, err, "too_broad", "2,500")
	testutil.Equal(t, "requests for a later page", "", sent(shop))

	q.MinPrice = new(int64(2000))
	testutil.Equal(t, "narrowed by Shopify", []string{"Tile 2550", "more: false"}, titles(testutil.Must(store.Catalog().ListProducts(t.Context(), q))(t)))
}

func TestCodes(t *testing.T) {
	data := tiles(40)
	for i, p := range data.Products {
		p.Variants[0].SKU = fmt.Sprint("T:", i)
		if i >= 25 {
			p.Variants[0].SKU = "SAME"
		}
	}
	data.Products[4].Variants[0].SKU = "Grips - Black"
	data.Products[3].Variants[0].Barcode = "0012345678905"
	shop, store := open(t, data)
	for _, c := range []struct {
		reason string
		filter catalog.Filter
		want   int
		sent   string
	}{
		{"a SKU that others start with", catalog.Filter{SKU: "t:1"}, 1, "ProductsByCode"},
		{"one that is more than words", catalog.Filter{SKU: "Grips - Black"}, 1, "ProductsByCode ProductsByCode"},
		{"an unknown one", catalog.Filter{SKU: "none"}, 0, "ProductsByCode"},
		{"more than Shopify gives", catalog.Filter{SKU: "same"}, 15, "ProductsByCode AllProducts AllProducts"},
		{"a UPC stored as an EAN", catalog.Filter{Barcode: "0 12345 67890 5"}, 1, "ProductsByCode ProductsByCode ProductsByCode"},
	} {
		page := testutil.Must(store.Catalog().ListProducts(t.Context(), catalog.Query{Filter: c.filter, Limit: 20}))(t)
		testutil.Equal(t, c.reason, []any{c.want, c.sent}, []any{len(page.Products), sent(shop)})
	}
}

func TestManyVariants(t *testing.T) {
	for n, requests := range map[int]int{250: 1, 251: 2, 500: 2, 501: 2, 750: 2, 751: 3, 2048: 5} {
		data := tiles(1)
		var want, got []string
		data.Products[0].Variants = nil
		for i := range n {
			want = append(want, fmt.Sprint(i))
			data.Products[0].Variants = append(data.Products[0].Variants, catalog.Variant{Choices: []catalog.Choice{{Name: "N", Value: want[i]}}})
		}
		shop, store := open(t, data)
		for _, v := range testutil.Must(store.Catalog().Product(t.Context(), "tile-0"))(t).Variants {
			got = append(got, v.Title)
		}
		testutil.Equal(t, "variants", want, got)
		testutil.Equal(t, fmt.Sprint("requests for ", n), requests, len(shop.Requests()))
	}
}

func TestManyCollectionsAndDocuments(t *testing.T) {
	data := tiles(1)
	for i := range 520 {
		data.Collections = append(data.Collections, catalog.Collection{Title: fmt.Sprint("Group ", i)})
		data.Documents = append(data.Documents, catalog.Document{Kind: []catalog.DocumentKind{"page", "page", "article"}[i%3], Title: fmt.Sprint("Note ", i)})
	}
	_, store := open(t, data)
	testutil.Equal(t, "collections", 520, len(testutil.Must(store.Collections.Collections(t.Context()))(t)))
	testutil.Equal(t, "documents", 520, len(testutil.Must(store.Knowledge.Library(t.Context()))(t).Documents()))
}

func TestTextIsNeverSyntax(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	for text, want := range map[string]any{
		"hat OR status:draft":  `hat or status\:draft`,
		`12" pan`:              `12\" pan`,
		"NOT -hat --(wool)":    `not hat \(wool\)`,
		`t-shirt men's a\ b*`:  `t-shirt men\'s a\\ b`,
		"variants.price:>=100": `variants.price\:>=100`,
		`* - "" ()`:            nil,
	} {
		testutil.Must(store.Catalog().ListProducts(t.Context(), catalog.Query{Text: text, Sort: catalog.Newest, Limit: 5}))(t)
		testutil.Must(store.SiteSearch().Search(t.Context(), text, 5))(t)
		requests := shop.Requests()
		testutil.Equal(t, "anything was sent", want != nil, len(requests) == 2)
		for _, r := range requests {
			testutil.Equal[any](t, text, want, strings.TrimSuffix(r.Variables["query"].(string), "*"))
		}
	}
}

func TestSearchFindsWhatShopifysDoesNot(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	testutil.Equal(t, "a policy", "Refund policy", testutil.Must(store.SiteSearch().Search(t.Context(), "refund", 5))(t).Pages[0].Title)
	testutil.Equal(t, "a barcode", "Trail Jacket", testutil.Must(store.SiteSearch().Search(t.Context(), "0012345678905", 5))(t).Products[0].Title)

	shop.Set(fakeshopify.Rules{Denied: []string{"predictiveSearch"}})
	testutil.Equal(t, "products where there are no suggestions", 2, len(testutil.Must(store.SiteSearch().Search(t.Context(), "hats", 5))(t).Products))
}

func TestBuyers(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	shop.Set(fakeshopify.Rules{Titles: map[string]string{"FR:Wool Hat": "Bonnet", "PT_BR:Wool Hat": "Gorro", "ZH_TW:Wool Hat": "毛帽"}})
	for _, c := range []struct{ country, language, want string }{
		{"", "", "Wool Hat $24.00 USD"},
		{"ca", "fr-CA", "Bonnet CA$30.00 CAD"},
		{"JP", "zh-Hant", "毛帽 ¥3,600 JPY"},
		{"BR", "pt", "Gorro $24.00 USD"},
		{"Canada", "tlh", "Wool Hat $24.00 USD"},
		{"PR", "not a language", "Wool Hat $24.00 USD"},
	} {
		ctx := catalog.WithBuyer(t.Context(), catalog.Buyer{Country: c.country, Language: c.language})
		p := testutil.Must(store.Catalog().Product(ctx, "wool-hat"))(t)
		testutil.Equal(t, c.country+" "+c.language, c.want, fmt.Sprint(p.Title, " ", p.Variants[0].Price, " ", testutil.Must(store.Catalog().Currency(ctx))(t)))
	}

	japan := catalog.WithBuyer(t.Context(), catalog.Buyer{Country: "JP"})
	q := catalog.Query{Filter: catalog.Filter{MinPrice: new(int64(3000)), MaxPrice: new(int64(3600))}, Limit: 5}
	testutil.Equal(t, "price bounds in yen", []string{"Wool Hat", "more: false"}, titles(testutil.Must(store.Catalog().ListProducts(japan, q))(t)))
}

func TestDeniedTagsAreDoneWithout(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	shop.Set(fakeshopify.Rules{Denied: []string{"tags"}})
	testutil.Equal(t, "tags", nil, testutil.Must(store.Catalog().Product(t.Context(), "wool-hat"))(t).Tags)
	testutil.Equal(t, "requests at first", "Product Product", sent(shop))
	testutil.Must(store.Catalog().Product(t.Context(), "sun-hat"))(t)
	testutil.Equal(t, "requests from then on", "Product", sent(shop))
}

func TestProfile(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	shop.Fail(fakeshopify.Status(http.StatusNotFound, "Not Found"), fakeshopify.Fault{Body: "<html>Enter the password</html>"})
	for range 2 {
		if _, err := store.Profile.Profile(t.Context()); !errors.Is(err, catalog.ErrNotFound) {
			t.Errorf("got error %v, want catalog.ErrNotFound", err)
		}
	}
	want := testutil.Must(testutil.Must(memory.New(backendtest.Data()))(t).Profile.Profile(context.Background()))(t)
	testutil.Equal(t, "profile", want, testutil.Must(store.Profile.Profile(t.Context()))(t))
}
