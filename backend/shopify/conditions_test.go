package shopify_test

import (
	"slices"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func TestSentences(t *testing.T) {
	for _, c := range []struct {
		sentence string
		want     []string // the variants of the full matches
		requests int      // at most
	}{
		{"wool hat", []string{"21"}, 1},
		{"hats under $20", []string{"31"}, 3},
		{"hats in stock", []string{"21"}, 1},
		{"cheapest hat in stock", []string{"21"}, 1},
		{"purple jacket size M", []string{"14"}, 1},
		{"purple jacket size S", nil, 1},
		{"medium green jacket", []string{"12"}, 4},
		{"jacket on sale", []string{"11"}, 1},
		{"kiln mug", []string{"41"}, 2},
		{"kitchen not kiln", []string{"51", "61"}, 2},
		{"hat without wool", []string{"31"}, 2},
		{"newest hats", []string{"21", "31"}, 1},
		{"under $15", []string{"41"}, 3},
	} {
		shop, store := open(t, backendtest.Data())
		found := testutil.Must(catalog.Search(t.Context(), store.Products, catalog.Request{Query: catalog.Query{Text: c.sentence, Limit: 5}}))(t)
		var got []string
		for _, m := range found.Matches {
			if len(m.Lacks) == 0 {
				got = append(got, catalog.ShortID(m.Variant.ID))
			}
		}
		slices.Sort(got)
		testutil.Equal(t, c.sentence, c.want, got)
		if n := len(shop.Requests()); n > c.requests {
			t.Errorf("%s took %d requests, want at most %d", c.sentence, n, c.requests)
		}
	}
}
