package shopify_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestSearchTakesTheStartOfAWord(t *testing.T) {
	_, store := open(t, backendtest.Data())
	testutil.Equal(t, "site search", 1, len(testutil.Must(store.Search.Search(t.Context(), "trail jack", 5))(t).Products))
	for _, sort := range []catalog.Sort{catalog.Relevance, catalog.Newest} {
		page := testutil.Must(store.Products.ListProducts(t.Context(), catalog.Query{Text: "trail jack", Sort: sort, Limit: 5}))(t)
		testutil.Equal(t, "listing", []string{"Trail Jacket", "more: false"}, titles(page))
	}
}

func TestLanguagesThatPredictiveSearchRefuses(t *testing.T) {
	ctx := catalog.WithBuyer(t.Context(), catalog.Buyer{Language: "ja"})
	for name, refusal := range map[string]fakeshopify.Fault{
		"the field":   {},
		"the request": fakeshopify.Code("BAD_REQUEST", "Unsupported buyer locale"),
		"a status":    fakeshopify.Status(http.StatusExpectationFailed, "Unsupported buyer locale"),
	} {
		t.Run(name, func(t *testing.T) {
			shop, store := open(t, backendtest.Data())
			shop.Set(fakeshopify.Rules{PredictiveRefusal: refusal})
			found := testutil.Must(store.Search.Search(ctx, "hats", 5))(t)
			testutil.Equal(t, "products and collections", []int{2, 1}, []int{len(found.Products), len(found.Collections)})
			shop.Requests()
			testutil.Must(store.Search.Search(ctx, "jacket", 5))(t)
			testutil.Equal(t, "requests from then on", "Search", sent(shop))
			testutil.Equal(t, "a barcode", 1, len(testutil.Must(store.Search.Search(ctx, "0012345678905", 5))(t).Products))
			page := testutil.Must(store.Products.ListProducts(ctx, catalog.Query{Filter: catalog.Filter{SKU: "AC-21"}, Limit: 5}))(t)
			testutil.Equal(t, "a SKU", []string{"Wool Hat", "more: false"}, titles(page))
		})
	}
}

func TestSomeWordsStandInForAll(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	for _, c := range []struct {
		query catalog.Query
		want  []string
	}{
		{catalog.Query{Text: "wool hat"}, []string{"Wool Hat", "more: false"}},
		{catalog.Query{Text: "wool hat", Offset: 1}, []string{"more: false"}},
		{catalog.Query{Text: "warm wool hat"}, []string{"Wool Hat", "Sun Hat", "more: false"}},
		{catalog.Query{Text: "warm wool hat", Offset: 1}, []string{"Sun Hat", "more: false"}},
		{catalog.Query{Text: "warm hat", Filter: catalog.Filter{Availability: catalog.OutOfStock}}, []string{"Sun Hat", "more: false"}},
	} {
		c.query.Limit = 5
		testutil.Equal(t, c.query.Text, c.want, titles(testutil.Must(store.Products.ListProducts(t.Context(), c.query))(t)))
		if requests := sent(shop); c.query.Offset == 0 && strings.Count(requests, "Search") > 2 {
			t.Errorf("%s took the requests %s", c.query.Text, requests)
		}
	}
}

func TestASearchAndItsListShareARequest(t *testing.T) {
	shop, store := open(t, tiles(50))
	list := func(offset, limit int) []string {
		return titles(testutil.Must(store.Products.ListProducts(t.Context(), catalog.Query{Text: "tile", Offset: offset, Limit: limit}))(t))
	}
	first := list(0, 29)
	found := testutil.Must(store.Search.Search(t.Context(), "Tile", 5))(t)
	testutil.Equal(t, "products and requests", []any{5, first[4], "Search"}, []any{len(found.Products), found.Products[4].Title, sent(shop)})
	second := list(29, 29)
	testutil.Equal(t, "requests for the next page", "SearchProducts", sent(shop))
	testutil.Equal(t, "both pages", list(0, 50), append(first[:29], second...))
	testutil.Equal(t, "the largest search", 50, len(testutil.Must(store.Search.Search(t.Context(), "tile", 250))(t).Products))
}
