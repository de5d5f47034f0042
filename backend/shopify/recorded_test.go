package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

// The recorded queries were not ours, so a response's field is given the name
// that ours would have asked for, and its edges are also given as nodes. The
// rest is as a live shop sent it.
func TestRecordedResponses(t *testing.T) {
	var recordings []struct {
		Name     string
		Response struct{ Body any }
	}
	if err := json.Unmarshal(refdata.Read(t, "data/shopify/storefront-recorded-2026-04.json"), &recordings); err != nil {
		t.Fatal(err)
	}
	product := func(ctx context.Context, s *shop) (any, error) {
		p, err := s.Product(ctx, "any")
		if err != nil {
			return nil, err
		}
		v := p.Variants[0]
		return []any{p.Description, p.Type, p.Tags, p.Created.Year(), p.Options, v.Title, v.Price, v.ListPrice, v.Digital, v.Available()}, nil
	}
	read := func(ctx context.Context, s *shop) (any, error) {
		c, err := s.Cart(ctx, "gid://shopify/Cart/any?key=any")
		if err != nil {
			return nil, err
		}
		facts := []any{c.Subtotal, c.Total}
		for _, l := range c.Lines {
			facts = append(facts, l.Quantity, len(l.Attributes.Map()) > 0, l.Item.Variant.Price, l.Total)
		}
		return facts, nil
	}
	write := func(ctx context.Context, s *shop) (any, error) {
		w, warnings, err := s.mutate(ctx, "ChangeLines", vars{})
		if err != nil {
			return nil, err
		}
		return []any{len(w.entries()), s.cart(&reading{now: w}).Count(), len(emptyLines(w)), warnings}, nil
	}
	search := func(ctx context.Context, s *shop) (any, error) {
		r, err := s.Search(ctx, "any", 5)
		if err != nil {
			return nil, err
		}
		return r.Collections[0].Handle, nil
	}
	collection := func(ctx context.Context, s *shop) (any, error) {
		r, err := s.fetch(ctx, listing{operation: "CollectionProducts", vars: vars{"handle": "any"}}, "", 2, cursors)
		if err != nil {
			return nil, err
		}
		return []any{r.collection.Title, r.collection.Image.Alt, len(r.cursors), r.next == r.cursors[1]}, nil
	}

	for _, c := range []struct {
		name, from, to string
		call           func(context.Context, *shop) (any, error)
		want           string
	}{
		{"storefrontCatalogReady", "byId", "product", product,
			"[Storefront cart fixture 20260728013240 Cart Fixture [storefront-cart] 2026 [{Color [Blue]}] Blue CA$12.50 CA$15.00 true true]"},
		{"storefrontDeletedRead", "byId", "product", product, "not_found"},
		{"storefrontInvalidId", "", "", product, "bad_request"},
		{"storefrontInvalidLimit", "", "", search, "bad_request"},
		{"storefrontDiscovery", "predictiveEach", "byName", search, "aurora-discovery-collection-20260720085214"},
		{"storefrontInitial", "byId", "collection", collection, "[Storefront Collections Alpha 20260716033642 Storefront collection image 20260716033642 2 true]"},
		{"storefrontCollectionDeleted", "byId", "collection", collection, "not_found"},
		{"cartReadAfterCreate", "", "", read, "[CA$25.00 CA$25.00 2 true CA$12.50 CA$25.00]"},
		{"cartReadEmpty", "", "", read, "[CA$0.00 CA$0.00]"},
		{"cartReadMissing", "", "", read, "not_found"},
		{"cartCreate", "cartCreate", "created", write, "[1 2 0 []]"},
		{"cartLinesAddMerge", "cartLinesAdd", "added", write, "[1 3 0 []]"},
		{"cartLinesUpdate", "cartLinesUpdate", "updated", write, "[2 5 0 []]"},
		{"cartLinesAddOutOfStock", "cartLinesAdd", "added", write, "[2 5 1 []]"},
		{"cartLinesRemoveAll", "cartLinesRemove", "removed", write, "[0 0 0 []]"},
		{"cartLinesUpdateStale", "cartLinesUpdate", "updated", write, "INVALID_MERCHANDISE_LINE"},
		{"cartLinesAddInvalidMerchandise", "cartLinesAdd", "added", write, "INVALID"},
		{"cartLinesAddInvalidSellingPlan", "cartLinesAdd", "added", write, "SELLING_PLAN_NOT_APPLICABLE"},
		{"cartLinesTooMany", "", "", write, "bad_request"},
		{"cartNoteUpdateMissing", "cartNoteUpdate", "updated", write, "not_found"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for _, r := range recordings {
				if r.Name == c.name {
					body, _ := json.Marshal(withNodes(r.Response.Body))
					fmt.Fprint(w, strings.Replace(string(body), `"`+c.from+`"`, `"`+c.to+`"`, 1))
				}
			}
		}))
		store, err := New(server.URL, nil)
		if err != nil {
			t.Fatal(err)
		}
		got, err := c.call(t.Context(), store.Products.(*shop))
		if e, ok := errors.AsType[*catalog.Error](err); ok {
			got = e.Code
		} else if e, ok := errors.AsType[*userError](err); ok {
			got = e.Code
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v (error %v), want %s", c.name, got, err, c.want)
		}
		server.Close()
	}
}

func withNodes(value any) any {
	object, _ := value.(map[string]any)
	for _, field := range object {
		withNodes(field)
	}
	if edges, ok := object["edges"].([]any); ok {
		nodes := make([]any, len(edges))
		for i, e := range edges {
			nodes[i] = withNodes(e.(map[string]any)["node"])
		}
		object["nodes"] = nodes
	}
	return value
}

func TestOperationsFitTheSchemas(t *testing.T) {
	for name, source := range map[string]string{"storefront": storefrontSource, "admin": adminSource} {
		schema := gqlparser.MustLoadSchema(&ast.Source{Input: string(refdata.Read(t, "data/shopify/"+name+"-"+apiVersion+".graphql"))})
		file, errs := gqlparser.LoadQueryWithRules(schema, source, nil)
		if errs != nil {
			t.Fatal(errs)
		}
		all := (&Options{PublicToken: "t", Fields: map[string]string{"a": "b.c"}, VariantFields: map[string]string{"a": "b.c"}, SizeGuideMetafield: "b.c", FAQMetafield: "b.c"}).extras()
		all[extraStatusPage] = ""
		for _, sent := range []map[string]string{operations(source, nil), operations(source, all)} {
			for _, op := range file.Operations {
				if doc, errs := gqlparser.LoadQueryWithRules(schema, sent[op.Name], nil); errs != nil || len(doc.Operations) != 1 {
					t.Errorf("%s, as it is sent: %v", op.Name, errs)
				}
			}
		}
		if name == "admin" {
			continue
		}
		for enum, ours := range map[string]map[string]bool{"CountryCode": countries, "LanguageCode": languages} {
			var want []string
			for _, v := range schema.Types[enum].EnumValues {
				if v.Name != "ZZ" { // unknown
					want = append(want, v.Name)
				}
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(maps.Keys(ours))); diff != "" {
				t.Errorf("%s (-want +got):\n%s", enum, diff)
			}
		}
	}
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]int64{"19.99 USD": 1999, "1500.0 JPY": 1500, "1.25 KWD": 1250, "3.335 USD": 334, "99.5 JPY": 100} {
		amount, currency, _ := strings.Cut(text, " ")
		var got money
		if err := json.Unmarshal(fmt.Appendf(nil, `{"amount":%q,"currencyCode":%q}`, amount, currency), &got); err != nil || got != (money{want, currency}) {
			t.Errorf("%s: got %v, %v; want %d", text, got, err, want)
		}
	}
}

// The scenario's queries were not ours, so their fields are given the names that ours have.
func TestRecordedScenarios(t *testing.T) {
	decode := func(file, path string, into any, renames ...string) {
		t.Helper()
		var at any
		testutil.Check(t, json.Unmarshal(refdata.Read(t, "data/shopify-scenarios/"+file), &at))
		for step := range strings.FieldsSeq(path) {
			at = at.(map[string]any)[step]
		}
		text := strings.NewReplacer(renames...).Replace(string(testutil.Must(json.Marshal(withNodes(at)))(t)))
		testutil.Check(t, json.Unmarshal([]byte(text), into))
	}
	s := &shop{variantFields: newFieldSet(map[string]string{"shown": "custom.any"})}

	var product wireProduct
	decode("catalog-enrichment.json", "setup merchandisingRead response body data byHandle", &product, "selectedVariantMetafields", "fields")
	v := s.product(&product).Variants[0]
	testutil.Equal(t, "variant", "0 CA$126.65 map[shown:visible variant 20260719124200]", fmt.Sprint(*v.Stock, " ", v.Plans[0].Price, " ", v.Fields))

	var source struct{ DraftFeatured wireMetafield }
	var target wireReference
	decode("custom-data.json", "storefrontRead response body data source", &source)
	decode("custom-data.json", "storefrontRead response body data byHandle", &target, `"title":{`, `"other":{`)
	testutil.Equal(t, "a draft, and a metaobject", []any{nil, "Visible Storefront Entry 20260729045747"}, []any{source.DraftFeatured.value(), target.value().(map[string]any)["title"]})

	for exchange, want := range map[string]string{
		"cartGiftCardCodesAdd response body data cartGiftCardCodesAdd cart":            "CA$25.00 CA$20.00 1",
		"cartDiscountCodesUpdateMixed response body data cartDiscountCodesUpdate cart": "CA$25.00 CA$20.00 3",
	} {
		var w wireCart
		decode("cart-lifecycle.json", exchange, &w)
		c := s.cart(&reading{now: &w})
		testutil.Equal(t, "subtotal, total and messages", want, fmt.Sprint(c.Subtotal, " ", c.Total, " ", len(c.Messages)))
	}
}
