package shopify_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestStockCounts(t *testing.T) {
	shop := fakeshopify.Start(t, backendtest.Data())
	counts := func(store *storetools.Store) (got []string) {
		items := testutil.Must(store.Products.Items(t.Context(), []string{greenS, purpleS, hat, mug}))(t)
		for _, id := range []string{greenS, purpleS, hat, mug} {
			v, count := items[id].Variant, "?"
			if v.Stock != nil {
				count = fmt.Sprint(*v.Stock)
			}
			got = append(got, fmt.Sprint(count, " ", v.Available()))
		}
		return append(got, sent(shop))
	}
	unknown := []string{"? true", "? false", "? true", "? true", "Items"}
	store := shop.Store(shopify.Options{PrivateToken: fakeshopify.PrivateToken, CacheTTL: -1})
	testutil.Equal(t, "tracked, sold out, untracked, on backorder", []string{"5 true", "0 false", "? true", "0 true", "Items"}, counts(store))
	testutil.Equal(t, "with no token", unknown, counts(shop.Store(shopify.Options{})))

	shop.Set(fakeshopify.Rules{Untracked: 2})
	testutil.Equal(t, "a count that Shopify sells past", 9, testutil.Must(store.CartService().Edit(t.Context(), "", cart.Add(units(9, hat))))(t).Count())
	shop.Requests()

	var log strings.Builder
	store.Logger = slog.New(slog.NewTextHandler(&log, nil))
	shop.Set(fakeshopify.Rules{Denied: []string{"quantityAvailable"}})
	testutil.Equal(t, "without the scope", unknown, counts(store))
	testutil.Equal(t, "and again", unknown, counts(store))
	testutil.Equal(t, "warnings", 1, strings.Count(log.String(), "unauthenticated_read_product_inventory"))
}

type metafield = fakeshopify.Metafield

func text(value string) metafield { return metafield{Type: "multi_line_text_field", Value: value} }

func page(body string) metafield {
	return metafield{Type: "page_reference", Value: "gid://shopify/Page/1", References: []fakeshopify.Reference{{Title: "Page", Body: body}}}
}

func metaobjects(objects ...map[string]metafield) metafield {
	m := metafield{Type: "list.metaobject_reference", Value: `["gid://shopify/Metaobject/1"]`}
	for _, fields := range objects {
		m.References = append(m.References, fakeshopify.Reference{Fields: fields})
	}
	return m
}

const richAnswer = `{"type":"root","children":[{"type":"heading","children":[{"type":"text","value":"Is it warm"}]},
	{"type":"paragraph","children":[{"type":"text","value":"Yes, "},{"type":"link","children":[{"type":"text","value":"very."}]}]}]}`

// hatWith returns the hat of a shop where it and its variant have a metafield that is named for every use.
func hatWith(t *testing.T, m metafield) *catalog.Product {
	shop := fakeshopify.Start(t, backendtest.Data())
	shop.Set(fakeshopify.Rules{Metafields: map[string]metafield{"gid://shopify/Product/2 custom.x": m, hat + " $app:own.x": m}})
	store := shop.Store(shopify.Options{
		PublicToken: fakeshopify.PublicToken, SizeGuideMetafield: "custom.x", FAQMetafield: "custom.x",
		Fields: map[string]string{"private": "custom.a", "shown": "custom.x"}, VariantFields: map[string]string{"shown": "$app:own.x"},
	})
	p := testutil.Must(store.Products.Product(t.Context(), "wool-hat"))(t)
	card := testutil.Must(store.Search.Search(t.Context(), "wool", 1))(t).Products[0]
	testutil.Equal(t, "the variant's, a card's, and requests", []any{p.Fields, p.Fields, "Product Search"}, []any{p.Variants[0].Fields, card.Fields, sent(shop)})
	return p
}

func TestMetafields(t *testing.T) {
	for _, c := range []struct {
		metafield
		want string
	}{
		{text("100"), `{"shown":"100"}`},
		{metafield{Type: "number_decimal", Value: "10.50"}, `{"shown":10.50}`},
		{metafield{Type: "boolean", Value: "false"}, `{"shown":false}`},
		{metafield{Type: "date", Value: "2026-03-01"}, `{"shown":"2026-03-01"}`},
		{metafield{Type: "list.single_line_text_field", Value: `["a","b"]`}, `{"shown":["a","b"]}`},
		{metafield{Type: "weight", Value: `{"value":2.5,"unit":"KILOGRAMS"}`}, `{"shown":{"unit":"KILOGRAMS","value":2.5}}`},
		{metafield{Type: "rich_text_field", Value: richAnswer}, `{"shown":"# Is it warm\nYes, very."}`},
		{page("<p>Hand wash</p>"), `{"shown":"Hand wash"}`},
		{metaobjects(map[string]metafield{"label": text("Wool")}), `{"shown":[{"label":"Wool"}]}`},
		{metafield{Type: "metaobject_reference", Value: "gid://shopify/Metaobject/2"}, "null"}, // a draft
	} {
		testutil.Equal(t, c.Type, c.want, string(testutil.Must(json.Marshal(hatWith(t, c.metafield).Fields))(t)))
	}
}

func TestSizeGuides(t *testing.T) {
	for _, c := range []struct {
		metafield
		want string
	}{
		{page("<p>In cm</p><table><tr><th>Size</th><th>Head</th></tr><tr><td>S</td><td>54</td></tr></table>"), "[Size Head] [[S 54] [In cm]]"},
		{text("| Size | Head |\n|---|---|\n| S | 54 |"), "[Size Head] [[S 54]]"},
		{text("One size fits all."), "[Size guide] [[One size fits all.]]"},
		{metafield{Type: "json", Value: `[["Size","Head"],["S",54]]`}, "[Size Head] [[S 54]]"},
		{metafield{Type: "json", Value: `{"rows":[["S",54]],"columns":["Size","Head"]}`}, "[Size Head] [[S 54]]"},
		{metaobjects(map[string]metafield{"size": text("S"), "head": {Type: "dimension", Value: `{"value":54,"unit":"CENTIMETERS"}`}}), "[size head] [[S 54 centimeters]]"},
	} {
		guide := hatWith(t, c.metafield).SizeChart
		testutil.Equal(t, c.Type, c.want, fmt.Sprint(guide.Columns, guide.Rows))
	}
}

func TestProductFAQs(t *testing.T) {
	for _, m := range []metafield{
		metaobjects(map[string]metafield{"question": text("Is it warm"), "answer": text("Yes, very.")}),
		{Type: "json", Value: `[{"question":"Is it warm","answer":"Yes, very."}]`},
		{Type: "rich_text_field", Value: richAnswer},
		page("<h1>Questions</h1><h2>Is it warm</h2><p>Yes, very.</p>"),
		text("Is it warm?\nYes, very."),
	} {
		var got []string
		for _, d := range hatWith(t, m).FAQs {
			got = append(got, strings.TrimSuffix(d.Title, "?"), d.Text)
		}
		testutil.Equal(t, m.Type, []string{"Is it warm", "Yes, very."}, got)
	}
}
