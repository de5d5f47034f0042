package backendtest

import (
	"slices"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var collectionChecks = []check{
	{"List", func(t *testing.T, s *storetools.Store) {
		var got []string
		for _, c := range testutil.Must(s.Collections.Collections(t.Context()))(t) {
			got = append(got, c.Handle+": "+c.Title)
		}
		slices.Sort(got)
		testutil.Equal(t, "collections", []string{"hats: Hats", "kitchen: Kitchen", "outerwear: Outerwear"}, got)
	}},
	{"Products", func(t *testing.T, s *storetools.Store) {
		page := testutil.Must(s.Catalog().ListProducts(t.Context(), catalog.Query{Collection: "kitchen", Sort: catalog.Newest, Limit: 2}))(t)
		testutil.Equal(t, "products", []string{"чайник", "iron-pan"}, handles(page.Products))
		if !page.More || page.Collection == nil || page.Collection.Title != "Kitchen" {
			t.Errorf("got more %v and collection %v, want true and Kitchen", page.More, page.Collection)
		}
		testutil.Equal(t, "text within a collection", []string{"iron-pan"}, list(t, s, catalog.Query{Collection: "kitchen", Text: "pan"}))
		testutil.Equal(t, "text outside it", nil, list(t, s, catalog.Query{Collection: "kitchen", Text: "jacket"}))
		testutil.Equal(t, "membership", []string{"hats"}, testutil.Must(s.Catalog().Product(t.Context(), "wool-hat"))(t).Collections)
		_, err := s.Catalog().ListProducts(t.Context(), catalog.Query{Collection: "shoes", Limit: 1})
		notFound(t, "an unknown collection", err)
	}},
}

var searchChecks = []check{
	{"Kinds", func(t *testing.T, s *storetools.Store) {
		titles := func(text string, limit int) (got []string) {
			r := testutil.Must(s.SiteSearch().Search(t.Context(), text, limit))(t)
			for _, p := range r.Products {
				got = append(got, "product "+p.Title)
			}
			for _, c := range r.Collections {
				got = append(got, "collection "+c.Title)
			}
			for _, d := range r.Articles {
				got = append(got, "article "+d.Title)
			}
			for _, d := range r.Pages {
				got = append(got, "page "+d.Title)
			}
			return got
		}
		testutil.Equal(t, "wool", []string{"product Wool Hat", "article Washing wool"}, titles("wool", 5))
		testutil.Equal(t, "outerwear", []string{"collection Outerwear"}, titles("outerwear", 5))
		testutil.Equal(t, "wrapping", []string{"page Gift wrapping"}, titles("wrapping", 5))
		testutil.Equal(t, "nonsense", nil, titles("zzyzxqua", 5))
		testutil.Equal(t, "one product and one collection", 2, len(titles("hats", 1)))
	}},
}

var recommenderChecks = []check{
	{"Others", func(t *testing.T, s *storetools.Store) {
		if got := handles(testutil.Must(s.Recommendations().Recommend(t.Context(), "wool-hat", catalog.Similar))(t)); !slices.Contains(got, "sun-hat") || slices.Contains(got, "wool-hat") {
			t.Errorf("similar to wool-hat: got %q, want sun-hat and not itself", got)
		}
		if got := handles(testutil.Must(s.Recommendations().Recommend(t.Context(), "wool-hat", catalog.Complementary))(t)); slices.Contains(got, "wool-hat") {
			t.Errorf("wool-hat complements itself: %q", got)
		}
		_, err := s.Recommendations().Recommend(t.Context(), "no-such-thing", catalog.Similar)
		notFound(t, "an unknown product", err)
	}},
}

var knowledgeChecks = []check{
	{"Documents", func(t *testing.T, s *storetools.Store) {
		texts := func(documents []catalog.Document) map[string]string {
			m := map[string]string{}
			for _, d := range documents {
				m[string(d.Kind)+" "+d.Handle+": "+d.Title] = d.Text
			}
			return m
		}
		testutil.Equal(t, "documents", texts(Data().Documents), texts(testutil.Must(s.Knowledge.Library(t.Context()))(t).Documents()))
	}},
}

var discountChecks = []check{
	{"PrivateCodes", func(t *testing.T, s *storetools.Store) {
		titles := func(codes ...string) (got []string) {
			for _, d := range testutil.Must(s.Discounts.Discounts(t.Context(), codes))(t) {
				got = append(got, d.Title)
			}
			slices.Sort(got)
			return got
		}
		testutil.Equal(t, "with no code", []string{"Free shipping over $200"}, titles())
		testutil.Equal(t, "with wrong codes", []string{"Free shipping over $200"}, titles("STAFF", "*"))
		testutil.Equal(t, "with the code, in lower case", []string{"Free shipping over $200", "Staff"}, titles("staff40"))
	}},
}
