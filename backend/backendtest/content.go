package backendtest

import (
	"slices"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
)

var collectionChecks = []check{
	{"List", func(t *testing.T, s *storetools.Store) {
		var got []string
		for _, c := range must(s.Collections.Collections(t.Context()))(t) {
			got = append(got, c.Handle+": "+c.Title)
		}
		slices.Sort(got)
		equal(t, "collections", []string{"hats: Hats", "kitchen: Kitchen", "outerwear: Outerwear"}, got)
	}},
	{"Products", func(t *testing.T, s *storetools.Store) {
		page := must(s.Catalog().ListProducts(t.Context(), catalog.Query{Collection: "kitchen", Sort: catalog.Newest, Limit: 2}))(t)
		equal(t, "products", []string{"чайник", "iron-pan"}, handles(page.Products))
		if !page.More || page.Collection == nil || page.Collection.Title != "Kitchen" {
			t.Errorf("got more %v and collection %v, want true and Kitchen", page.More, page.Collection)
		}
		equal(t, "text within a collection", []string{"iron-pan"}, list(t, s, catalog.Query{Collection: "kitchen", Text: "pan"}))
		equal(t, "text outside it", nil, list(t, s, catalog.Query{Collection: "kitchen", Text: "jacket"}))
		equal(t, "membership", []string{"hats"}, must(s.Catalog().Product(t.Context(), "wool-hat"))(t).Collections)
		_, err := s.Catalog().ListProducts(t.Context(), catalog.Query{Collection: "shoes", Limit: 1})
		notFound(t, "an unknown collection", err)
	}},
}

var searchChecks = []check{
	{"Kinds", func(t *testing.T, s *storetools.Store) {
		titles := func(text string, limit int) (got []string) {
			r := must(s.SiteSearch().Search(t.Context(), text, limit))(t)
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
		equal(t, "wool", []string{"product Wool Hat", "article Washing wool"}, titles("wool", 5))
		equal(t, "outerwear", []string{"collection Outerwear"}, titles("outerwear", 5))
		equal(t, "wrapping", []string{"page Gift wrapping"}, titles("wrapping", 5))
		equal(t, "nonsense", nil, titles("zzyzxqua", 5))
		equal(t, "one product and one collection", 2, len(titles("hats", 1)))
	}},
}

var recommenderChecks = []check{
	{"Others", func(t *testing.T, s *storetools.Store) {
		if got := handles(must(s.Recommendations().Recommend(t.Context(), "wool-hat", catalog.Similar))(t)); !slices.Contains(got, "sun-hat") || slices.Contains(got, "wool-hat") {
			t.Errorf("similar to wool-hat: got %q, want sun-hat and not itself", got)
		}
		if got := handles(must(s.Recommendations().Recommend(t.Context(), "wool-hat", catalog.Complementary))(t)); slices.Contains(got, "wool-hat") {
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
		equal(t, "documents", texts(Data().Documents), texts(must(s.Knowledge.Library(t.Context()))(t).Documents()))
	}},
}

var discountChecks = []check{
	{"PrivateCodes", func(t *testing.T, s *storetools.Store) {
		titles := func(codes ...string) (got []string) {
			for _, d := range must(s.Discounts.Discounts(t.Context(), codes))(t) {
				got = append(got, d.Title)
			}
			slices.Sort(got)
			return got
		}
		equal(t, "with no code", []string{"Free shipping over $200"}, titles())
		equal(t, "with wrong codes", []string{"Free shipping over $200"}, titles("STAFF", "*"))
		equal(t, "with the code, in lower case", []string{"Free shipping over $200", "Staff"}, titles("staff40"))
	}},
}
