package shopify_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

// Variants of backendtest.Data.
const (
	greenS  = "gid://shopify/ProductVariant/11" // 5 in stock
	greenM  = "gid://shopify/ProductVariant/12" // 3 in stock
	purpleS = "gid://shopify/ProductVariant/13" // sold out
	hat     = "gid://shopify/ProductVariant/21"
	mug     = "gid://shopify/ProductVariant/41"
)

func open(t testing.TB, data memory.Data) (*fakeshopify.Server, *storetools.Store) {
	shop := fakeshopify.Start(t, data)
	return shop, shop.Store(shopify.Options{AdminToken: fakeshopify.AdminToken})
}

func TestAGatewayDoesNotSellPastShopify(t *testing.T) {
	_, store := open(t, backendtest.Data())
	store.Payments = paytest.NewGateway(store.Records)
	testutil.Check(t, store.Check())
	testutil.Equal(t, "it has a checkout of its own", false, store.CheckoutService() != nil)

	store.Carts = nil // the app takes only the catalog from Shopify
	testutil.Equal(t, "it has one with carts of its own", true, store.CheckoutService() != nil)
}

// failsWith checks what the model would be told.
func failsWith(t *testing.T, err error, code catalog.Code, part string) {
	t.Helper()
	if e, ok := errors.AsType[*catalog.Error](err); !ok || e.Code != code || !strings.Contains(e.Message, part) {
		t.Errorf("got error %v, want one with code %s that says %q", err, code, part)
	}
}

// sent returns the operations that the shop received since it was last asked.
func sent(shop *fakeshopify.Server) string {
	var names []string
	for _, r := range shop.Requests() {
		names = append(names, r.Operation)
	}
	return strings.Join(names, " ")
}

// tiles returns a shop of n products, priced in order, whose variants are
// numbered from 1000.
func tiles(n int) memory.Data {
	var data memory.Data
	for i := range n {
		data.Products = append(data.Products, &catalog.Product{
			Title:    fmt.Sprint("Tile ", i),
			Type:     "Tiles",
			Variants: []catalog.Variant{{ID: fmt.Sprint("gid://shopify/ProductVariant/", 1000+i), Price: catalog.Money{Amount: int64(100 + i)}}},
		})
	}
	return data
}

func TestBackend(t *testing.T) {
	for name, opts := range map[string]shopify.Options{
		"no token": {},
		"public":   {PublicToken: fakeshopify.PublicToken, CacheTTL: -1},
		"private":  {PrivateToken: fakeshopify.PrivateToken, AdminToken: fakeshopify.AdminToken},
	} {
		t.Run(name, func(t *testing.T) {
			backendtest.Run(t, func(t *testing.T, data memory.Data) *storetools.Store { return fakeshopify.Start(t, data).Store(opts) })
		})
	}
}

// stub answers in place of the network.
type stub func(*http.Request) string

func (s stub) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(s(r)))}, nil
}

func TestDomains(t *testing.T) {
	for domain, want := range map[string]string{
		"acme.myshopify.com":                              "https://acme.myshopify.com",
		"  HTTPS://Acme.MyShopify.com/\r\n":               "https://acme.myshopify.com",
		"http://acme.myshopify.com/products/hat?a=b":      "https://acme.myshopify.com",
		"https://admin.shopify.com/store/acme/orders/123": "https://acme.myshopify.com",
		"shop.acme.example.":                              "https://shop.acme.example",
		"http://127.0.0.1:8080/":                          "http://127.0.0.1:8080",
	} {
		var got string
		client := &http.Client{Transport: stub(func(r *http.Request) string { got = r.URL.String(); return `{"data":{}}` })}
		store := testutil.Must(shopify.New(domain, &shopify.Options{HTTPClient: client}))(t)
		testutil.Must(store.Catalog().Currency(t.Context()))(t)
		testutil.Equal(t, domain, []string{want, want + "/api/2026-10/graphql.json"}, []string{store.Shop.URL, got})
	}
}

func TestBadSettings(t *testing.T) {
	for _, c := range []struct {
		domain string
		opts   shopify.Options
		want   string
	}{
		{domain: "", want: "acme.myshopify.com"},
		{domain: "shpat_secret", want: "acme.myshopify.com"},
		{domain: "my shop.example", want: "acme.myshopify.com"},
		{domain: "https://key:secret@acme.myshopify.com", want: "domain"},
		{domain: "ftp://acme.myshopify.com", want: "domain"},
		{domain: "admin.shopify.com", want: "domain"},
		{"acme.myshopify.com", shopify.Options{PrivateToken: "two\nsecret lines"}, "copy it again"},
		{"shop.acme.example", shopify.Options{AdminToken: "secret"}, "myshopify.com domain"},
		{"shop.acme.example", shopify.Options{ClientID: "id", ClientSecret: "secret"}, "myshopify.com domain"},
		{"acme.myshopify.com", shopify.Options{ClientSecret: "secret"}, "both"},
		{"acme.myshopify.com", shopify.Options{ClientID: "id", ClientSecret: "secret", AdminToken: "secret"}, "only one"},
		{"acme.myshopify.com", shopify.Options{FAQMetafield: "custom.faqs"}, "PrivateToken"},
		{"acme.myshopify.com", shopify.Options{PublicToken: "t", Fields: map[string]string{"a": `custom.a"}`}}, "custom.material"},
	} {
		if _, err := shopify.New(c.domain, &c.opts); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got error %v, want one that says %q and no secret", c.domain, err, c.want)
		}
	}
}

func TestAbilitiesFollowTheTokens(t *testing.T) {
	store := testutil.Must(shopify.New("acme.myshopify.com", nil))(t)
	testutil.Equal(t, "shop", catalog.Shop{ID: "acme.myshopify.com", Name: "acme", URL: "https://acme.myshopify.com"}, store.Shop)
	if store.Discounts != nil || store.Orders != nil || store.Stock() != nil || store.Conversations() == nil {
		t.Errorf("want conversations, and no discounts, orders or stock of its own; got %+v", store)
	}
}

func TestLinks(t *testing.T) {
	shop := fakeshopify.Start(t, backendtest.Data())
	links := func(opts *shopify.Options) []string {
		store := testutil.Must(shopify.New(shop.URL, opts))(t)
		found := testutil.Must(store.SiteSearch().Search(t.Context(), "wool", 1))(t)
		return []string{store.Shop.ProductURL(found.Products[0]), store.Shop.DocumentURL(&found.Articles[0])}
	}
	testutil.Equal(t, "Shopify's, on the primary domain", []string{"https://acme.example/products/wool-hat", "https://acme.example/blogs/news/washing-wool"}, links(nil))
	testutil.Equal(t, "the app's own", []string{"https://app.example/p/wool-hat", "https://app.example/blogs/news/washing-wool"},
		links(&shopify.Options{Shop: catalog.Shop{URL: "https://app.example", Paths: catalog.Paths{Product: "/p/{handle}"}}}))
	shop.Set(fakeshopify.Rules{Password: true})
	testutil.Equal(t, "when Shopify gives none", []string{shop.URL + "/products/wool-hat", shop.URL + "/blogs/news/washing-wool"},
		links(&shopify.Options{PublicToken: fakeshopify.PublicToken}))
}

func TestDefaultShopIDs(t *testing.T) {
	for domain, want := range map[string]string{
		"https://Acme.myshopify.com/":           "acme.myshopify.com",
		"https://admin.shopify.com/store/alice": "alice.myshopify.com",
		"https://admin.shopify.com/store/bob":   "bob.myshopify.com",
		"http://127.0.0.1:8081":                 "127.0.0.1:8081",
	} {
		store := testutil.Must(shopify.New(domain, &shopify.Options{Shop: catalog.Shop{URL: "https://mall.example"}}))(t)
		testutil.Equal(t, domain, want, store.Shop.ID)
	}
}
