package search_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/search"
)

// TestRealCatalogs checks the first results in real stores against a pattern for their title, type and keywords.
func TestRealCatalogs(t *testing.T) {
	for _, store := range []struct {
		file    string
		found   map[string]string
		notSold []string
	}{
		{"old-fashion.csv", map[string]string{
			"black dresses":          `dress.*black`,
			"dress black":            `dress.*black`,
			"leather jacket":         `leather.*(jacket|bomber)`,
			"tshirt":                 `t-shirt|\btee\b`,
			"jeans":                  `^[^|]*jean`,
			"shorts":                 `shorts? \|`,
			"scarves":                `scarf \|`,
			"earings":                `earrings? \|`,
			"cardigen":               `cardigan \|`,
			"blazer size 42":         `blazer.*\b42\b`,
			"summer dress under 200": `dress \|`,
			"hat OR status:draft":    `hat \|`,
		}, []string{"leather sofa", "red lawn mower", "washing machine", "coffee table", "dog food", "toaster", "asdfgh"}},
		{"old-bicycles.csv", map[string]string{
			"bike":             `\| [^|]*(bike|bicycle) \|`,
			"helmets for kids": `helmet \|`,
			"helmit":           `helmet \|`,
			"u-lock":           `u.lock \|`,
			"seat post":        `seatpost`,
			"tyres":            `^[^|]*tire`,
			"pedals":           `^[^|]*pedals`,
			"pump":             `pump \|`,
		}, []string{"wedding dress", "toaster", "rice cooker", "laptop", "piano", "sofa"}},
		{"old-arabic-2026.csv", map[string]string{"عطر": `^عطر`, "العطور": `^عطر`}, []string{"سيارة"}},
	} {
		t.Run(store.file, func(t *testing.T) {
			products, err := catalogfile.Load(refdata.Path(t, "data/catalogs/"+store.file), "USD")
			if err != nil {
				t.Fatal(err)
			}
			var docs []search.Doc
			for _, p := range products {
				keywords := append([]string{p.Vendor}, p.Tags...)
				for _, o := range p.Options {
					keywords = append(keywords, o.Values...)
				}
				docs = append(docs, search.Doc{Title: p.Title, Type: p.Type, Keywords: strings.Join(keywords, ", "), Body: p.Description})
			}
			x := newIndex(docs)
			const first = 3
			for query, pattern := range store.found {
				ids := x.Search(query, first, nil)
				if len(ids) < first {
					t.Errorf("Search(%q) = %q, want %d", query, titles(docs, ids), first)
				}
				for _, id := range ids {
					if d := docs[id]; !regexp.MustCompile("(?i)" + pattern).MatchString(d.Title + " | " + d.Type + " | " + d.Keywords) {
						t.Errorf("Search(%q) found %q (%s), want %s", query, d.Title, d.Type, pattern)
					}
				}
			}
			for _, query := range store.notSold {
				if ids := x.Search(query, first, nil); len(ids) > 0 {
					t.Errorf("Search(%q) = %q, want nothing", query, titles(docs, ids))
				}
			}
		})
	}
}
