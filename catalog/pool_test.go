package catalog_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func noted(found *catalog.Found, words string) bool {
	return slices.ContainsFunc(found.Notes, func(note string) bool { return strings.Contains(note, words) })
}

// checkUnindexed pages through a search of a backend that hides its index, and returns the
// number of full matches. They are compared with Sift's only if the request is plain, which
// is that it means the same in any part of the store as in the whole.
func (m *model) checkUnindexed(products []*catalog.Product, req catalog.Request, plain bool) int {
	t, what := m.t, string(testutil.Must(json.Marshal(req))(m.t))
	want, got := wanted(products, req), map[string]string{}
	var last catalog.Match
	var found *catalog.Found
	warned := false // of the order, on the page of the last match
	for r := req; found == nil || found.More; r.Offset += r.Limit {
		found = testutil.Must(catalog.Search(t.Context(), &unindexed{Products: m.store.Catalog()}, r))(t)
		for _, match := range found.Matches {
			switch id := match.Product.ID; {
			case match.Lacks != nil:
				continue
			case got[id] != "":
				t.Errorf("%s: match %d is repeated", what, len(got))
			case plain && want[id] != match.Variant.ID:
				t.Errorf("%s: match %d is not a full one", what, len(got))
			case plain && len(got) > 0 && req.Text != "" && !warned && compareMatches(found.Sort, last, match) > 0:
				t.Errorf("%s: match %d is out of order", what, len(got))
			}
			got[match.Product.ID], last, warned = match.Variant.ID, match, noted(found, "later page")
		}
		if found.More && len(got) != r.Offset+r.Limit {
			t.Errorf("%s: More is set at offset %d, after %d full matches", what, r.Offset, len(got))
			return 0
		}
	}
	if plain && len(got) != len(want) && !noted(found, "may match too") {
		t.Errorf("%s: the pages end with no note after %d of %d full matches", what, len(got), len(want))
	}
	return len(got)
}

func TestSearchWithNoIndexAgainstAModel(t *testing.T) {
	// Which products are of a kind, and whether a bare word is a value, is learned from those that are read.
	learned := strings.Split(strings.ToLower(someWords+"|"+someKinds+"|shoes|harvest|158|k-7"), "|")
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m, matches := newModel(t, seed), 0
			products := m.fresh()
			for _, text := range []string{"most expensive", "most expensive hat", "newest hats or belts", "cheapest in M", "red shoes"} {
				if m.checkUnindexed(products, catalog.Request{Query: catalog.Query{Text: text, Limit: 50}}, true) == 0 {
					t.Errorf("%q found nothing", text)
				}
			}
			for range 30 {
				req := m.request()
				plain := !slices.ContainsFunc(learned, func(word string) bool { return strings.Contains(req.Text, word) }) &&
					!slices.ContainsFunc(slices.Concat(req.Attributes, req.Wanted), func(a catalog.Attribute) bool { return a.Name == "Kind" })
				matches += m.checkUnindexed(products, req, plain)
			}
			if matches < 100 {
				t.Errorf("the requests had only %d matches, which proves little", matches)
			}
		})
	}
}

func TestAGeneralWordWithNoIndex(t *testing.T) {
	const sneaker, runner, hat = "court|Court|Pell|Sneakers|||9/Red/50\n", "road|Road Shoe|Pell|Shoes|||9/Red/50\n", "hat|Sun Hat|Pell|Hats|||S/Red/5\n"
	for _, c := range []struct {
		shop, text, want string
		noted            bool
	}{
		{sneaker + hat, "shoes", "court", false},
		{sneaker + runner, "shoes", "road", true},
		{hat, "shoes", "", true},
		{hat, "hats", "hat", false},
	} {
		store := testutil.Must(memory.New(memory.Data{Products: parseShop(c.shop)}))(t)
		found := ask(t, &unindexed{Products: store.Catalog()}, c.text)
		testutil.Equal(t, c.shop, fmt.Sprint(c.want, c.noted), fmt.Sprint(summary(found), noted(found, "may match too")))
	}
}

// The one product that has both words does not show that the store has belts.
func TestAlternativesThatTheBackendTookTogether(t *testing.T) {
	shop := parseShop("both|Belt Loop Hat|Pell|Hats|||S/Red/5\nhat|Sun Hat|Pell|Hats|||S/Red/5\nbelt|Web Belt|Pell|Belts|||S/Red/5\n")
	store := testutil.Must(memory.New(memory.Data{Products: shop}))(t)
	found := ask(t, &unindexed{Products: store.Catalog()}, "newest hats or belts")
	if len(found.Matches) < len(shop) && !noted(found, "may match too") {
		t.Errorf("got only %s, with no note", summary(found))
	}
}
