package catalog_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

// unindexed is a backend like an app's own: it has no index to show, and counts its calls.
type unindexed struct {
	catalog.Products
	calls int
}

func (u *unindexed) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	u.calls++
	q.Survey = false
	page, err := u.Products.ListProducts(ctx, q)
	if err == nil {
		page.Index = nil
	}
	return page, err
}

// onBothBackends runs a test over a backend with an index, and over one without.
func onBothBackends(t *testing.T, products []*catalog.Product, test func(*testing.T, catalog.Products)) {
	t.Helper()
	store := testutil.Must(memory.New(memory.Data{Products: products}))(t)
	t.Run("indexed", func(t *testing.T) { test(t, store.Catalog()) })
	t.Run("unindexed", func(t *testing.T) { test(t, &unindexed{Products: store.Catalog()}) })
}

func ask(t testing.TB, products catalog.Products, text string) *catalog.Found {
	t.Helper()
	return testutil.Must(catalog.Search(t.Context(), products, catalog.Request{Query: catalog.Query{Text: text, Limit: 10}}))(t)
}

// summary lists matches as "handle", or as "handle[what it lacks]".
func summary(found *catalog.Found) string {
	var parts []string
	for _, m := range found.Matches {
		if parts = append(parts, m.Product.Handle); m.Lacks != nil {
			parts[len(parts)-1] += "[" + strings.Join(m.Lacks, ", ") + "]"
		}
	}
	return strings.Join(parts, " ")
}

func TestReportedSentences(t *testing.T) {
	products := testutil.Must(catalogfile.Load(refdata.Path(t, "data/cases/sentences.csv"), "USD"))(t)
	onBothBackends(t, products, func(t *testing.T, store catalog.Products) {
		for text, want := range map[string]string{
			"belts under $50":                "canvas junior ridge[price under $50.00]",
			"a belt for 50 dollars or less":  "canvas junior ridge[price up to $50.00]",
			"belts from 20 to 100":           "ridge canvas junior[price from $20.00 up to $100.00]",
			"cheapest belt":                  "junior canvas ridge",
			"belts on sale":                  "canvas ridge[on sale] junior[on sale]",
			"belt size 85":                   "ridge canvas[size 85 (sold out)] junior[size 85]",
			"black belt in 95":               "canvas ridge[size 95] junior[color black, size 95]",
			"Norda belts, not the kids' one": "ridge junior[not for kids] canvas[brand Norda]",
			"belt without leather":           "canvas junior ridge[without leather]",
			"heated belt":                    "ridge[heated] canvas[heated] junior[heated]",
			"belt sander":                    "ridge[sander] canvas[sander] junior[sander]",
		} {
			testutil.Equal(t, text, sorted(want), sorted(summary(ask(t, store, text))))
		}
		testutil.Equal(t, "cheapest", "junior canvas ridge", summary(ask(t, store, "cheapest belt")))
		testutil.Equal(t, "variant", "85cm / Black", ask(t, store, "belt size 85").Matches[0].Variant.Title)
		found := ask(t, store, "belt size 120")
		testutil.Equal(t, "existing", "[{size [85cm 95cm 60cm]}]", fmt.Sprint(found.Existing))
		testutil.Equal(t, "applied", []string{"kind belt", "size 120", "in stock"}, found.Applied)
	})
}

var entry = regexp.MustCompile(`[^ \[]+(\[[^]]*])?`)

func sorted(summary string) []string {
	return slices.Sorted(slices.Values(entry.FindAllString(summary, -1)))
}

func TestReportedWords(t *testing.T) {
	for file, firsts := range map[string]map[string]string{
		"elision":  {"huile olive": "Huile d'olive", "argile": "Savon à l’argile"},
		"compound": {"jacke": "Regenjacke", "tasse": "Kaffeetasse"},
		"plurals":  {"bocaux": "Bocal en verre", "jeux": "Jeu de cartes", "lápices": "Lápiz negro", "luces": "Luz de mesa", "hüte": "Hut"},
		"kana":     {"リンゴ": "りんごジュース", "たおる": "タオル"},
		"symbols":  {"learning c++": "Learning C++", "nova s9+": "Nova S9+ Case"},
		"stopword": {"on shoe": "On Road Shoe"},
		"codes":    {"zet040430": "Wide Hinge", "zz77": "Felt Pad", "2001234567893": "Oat Bar"},
	} {
		store, _ := realProducts(t, "../cases/search-"+file+".csv")
		for text, want := range firsts {
			found := ask(t, store, text)
			if m := found.Matches; len(m) == 0 || m[0].Lacks != nil || m[0].Product.Title != want {
				t.Errorf("%q gave %s, want %s first", text, summary(found), want)
			}
		}
	}
}

// A scan remembers what it made of a set of options, which must not carry over another product's title.
func TestAMatchDoesNotDependOnItsNeighbors(t *testing.T) {
	lined := func(fabric string, price int64) catalog.Variant {
		return catalog.Variant{Price: catalog.Money{Amount: price}, Choices: []catalog.Choice{{Name: "Lining", Value: fabric}}}
	}
	jacket := func(title string, sales int) *catalog.Product {
		return &catalog.Product{Title: title, Type: "Jacket", Sales: sales, Variants: []catalog.Variant{lined("Twill", 1000), lined("Ripstop", 9000)}}
	}
	for _, neighbors := range []int{3, 300} {
		var products []*catalog.Product
		for n := range neighbors {
			products = append(products, jacket(fmt.Sprint("Work Jacket ", n), 1))
		}
		store := testutil.Must(memory.New(memory.Data{Products: append(products, jacket("Ripstop Field Jacket", 0))}))(t)
		request := catalog.Request{Query: catalog.Query{Text: "ripstop under $20", Sort: catalog.BestSelling, Limit: 1}}
		first := testutil.Must(catalog.Search(t.Context(), store.Catalog(), request))(t).Matches[0]
		testutil.Equal(t, fmt.Sprint("among ", neighbors), "Ripstop Field Jacket []", fmt.Sprint(first.Product.Title, " ", first.Lacks))
	}
}

// A title that the sentence happens to contain does not make a product the kind that it asks for.
func TestATitleIsNoKind(t *testing.T) {
	product := func(title, kind string) *catalog.Product {
		return &catalog.Product{Title: title, Type: kind, Description: "Enough for a belt.", Variants: []catalog.Variant{{}}}
	}
	onBothBackends(t, []*catalog.Product{product("Soft Wool", "Yarn"), product("Soft Wool Belt", "Belts")}, func(t *testing.T, store catalog.Products) {
		testutil.Equal(t, "matches", "soft-wool-belt", summary(ask(t, store, "soft wool belt")))
	})
}

func TestTheCheapestMayComeLateInABackendsOrder(t *testing.T) {
	var lines strings.Builder
	for i := range 40 {
		fmt.Fprintf(&lines, "h%d|Hat %d|Pell|Hats|||S/Red/%d; M/Red/%d\n", i, i, 1+i, 100-i)
	}
	onBothBackends(t, parseShop(lines.String()), func(t *testing.T, store catalog.Products) {
		testutil.Equal(t, "first", "h39", ask(t, store, "cheapest hats size M").Matches[0].Product.Handle)
	})
}

func TestEitherOfTwoKinds(t *testing.T) {
	shop := parseShop("hat|Sun Hat|Pell|Hats|||S/Red/5\nbelt|Web Belt|Pell|Belts|||S/Red/5\nboth|Hat Belt|Pell|Belts|||S/Red/5\n")
	onBothBackends(t, shop, func(t *testing.T, store catalog.Products) {
		testutil.Equal(t, "matches", []string{"belt", "both", "hat"}, sorted(summary(ask(t, store, "hats or belts"))))
	})
}

func TestSizeRangesBeyondThreeAreNoted(t *testing.T) {
	onBothBackends(t, parseShop("belt|Web Belt|Pell|Belts|||85cm/Red/5\n"), func(t *testing.T, store catalog.Products) {
		found := ask(t, store, "belts over 10cm over 20cm over 30cm over 90cm")
		testutil.Equal(t, "applied", []string{"kind belts", "size over 10cm", "size over 20cm", "size over 30cm", "in stock"}, found.Applied)
		testutil.Equal(t, "notes", []string{`Products were not checked for "over 90cm".`}, found.Notes)
	})
}
