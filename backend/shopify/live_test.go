//go:build live

package shopify_test

import (
	"errors"
	"os"
	"testing"

	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
)

// TestLive reads from a real shop, and changes nothing in it:
//
//	SHOPIFY_DOMAIN=acme.myshopify.com go test -tags live -run Live -v ./backend/shopify
func TestLive(t *testing.T) {
	domain := os.Getenv("SHOPIFY_DOMAIN")
	if domain == "" {
		t.Fatal("set SHOPIFY_DOMAIN to your own shop's domain")
	}
	store := must(shopify.New(domain, &shopify.Options{
		PublicToken:  os.Getenv("SHOPIFY_PUBLIC_TOKEN"),
		PrivateToken: os.Getenv("SHOPIFY_PRIVATE_TOKEN"),
		AdminToken:   os.Getenv("SHOPIFY_ADMIN_TOKEN"),
	}))(t)
	ctx := t.Context()
	list := func(q catalog.Query) []*catalog.Product {
		t.Helper()
		return must(store.Catalog().ListProducts(ctx, q))(t).Products
	}
	mayLack := func(_ any, err error) {
		t.Helper()
		if err != nil && !errors.Is(err, catalog.ErrNotFound) {
			t.Error(err)
		}
	}

	cards := list(catalog.Query{Sort: catalog.Oldest, Limit: 3, Brief: true})
	if len(cards) == 0 {
		t.Fatal("the shop has no products on sale")
	}
	p := must(store.Catalog().Product(ctx, cards[0].Handle))(t)
	v := p.DefaultVariant()
	equal(t, "a card against its product", []any{p.ID, p.VariantCount(), v.ID}, []any{cards[0].ID, cards[0].VariantCount(), cards[0].DefaultVariant().ID})
	equal(t, "currency", v.Price.Currency, must(store.Catalog().Currency(ctx))(t))
	equal(t, "item", v.Price, must(store.Catalog().Items(ctx, []string{v.ID}))(t)[v.ID].Variant.Price)
	if len(cards) == 3 {
		equal(t, "a product by offset", cards[2].ID, list(catalog.Query{Sort: catalog.Oldest, Offset: 2, Limit: 90})[0].ID)
	}

	finds := map[string]catalog.Query{
		"its title":               {Text: p.Title},
		"its title, newest first": {Text: p.Title, Sort: catalog.Newest},
		"its price":               {Filter: catalog.Filter{MinPrice: &v.Price.Amount, MaxPrice: &v.Price.Amount}},
	}
	if v.SKU != "" {
		finds["its SKU"] = catalog.Query{Filter: catalog.Filter{SKU: v.SKU}}
	}
	if len(p.Collections) > 0 {
		finds["its collection"] = catalog.Query{Collection: p.Collections[0], Sort: catalog.Newest}
	}
	for by, q := range finds {
		if q.Limit = 1; len(list(q)) == 0 {
			t.Errorf("nothing is found by %s, for %q", by, p.Title)
		}
	}

	t.Log("found by title:", len(must(store.SiteSearch().Search(ctx, p.Title, 10))(t).Products))
	t.Log("similar:", len(must(store.Recommendations().Recommend(ctx, p.ID, catalog.Similar))(t)))
	t.Log("collections:", len(must(store.Collections.Collections(ctx))(t)))
	t.Log("documents:", len(must(store.Knowledge.Library(ctx))(t).Documents()))
	mayLack(store.Carts.Cart(ctx, "gid://shopify/Cart/missing?key=missing"))
	mayLack(store.Profile.Profile(ctx))
	if store.Orders != nil {
		t.Log("offers:", len(must(store.Discounts.Discounts(ctx, []string{"WELCOME"}))(t)))
		mayLack(store.OrderFinder().OrderByNumber(ctx, "1001"))
	}
}
