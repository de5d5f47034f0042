package support

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// newLookup turns a search into a query of one store.
func newLookup(ctx context.Context, store *storetools.Store, s *productSearch) (*lookup, error) {
	if s.Lacks != "" {
		return nil, tool.Errorf("primarySearchCriteria has nothing to go by. Pass %s.", s.Lacks)
	}
	l := &lookup{store: store, search: s}
	q := &l.query
	q.SKU, q.Barcode, q.Availability, q.Sort = s.SKU, s.Barcode, availabilities[s.Availability], sorts[s.Sort]
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		q.Attributes = append(q.Attributes, catalog.Attribute{Name: name, Values: withSynonyms(name, s.Attributes[name])})
	}

	kind := s.Kind
	if s.Collection != "" {
		all, err := toolset.Collections(ctx, store)
		if err != nil {
			return nil, err
		}
		q.Collection = collectionNamed(all, s.Collection)
		switch sort, whole := wholeCatalog[catalog.Handle(s.Collection)]; {
		case q.Collection != "":
			if others := collectionsAlike(all, s.Collection, q.Collection); others != nil {
				l.note("These collections may have more of them: %q.", toolset.First(others, 10))
			}
		case whole:
			q.Sort = cmp.Or(q.Sort, sort)
		default:
			kind = words(s.Collection, kind)
			l.note("No single collection is called %.100q, so these products were found by those words.", s.Collection)
		}
	}
	// The search takes its last words for the thing that is wanted. A code says
	// all, and a name that is a little off must not hide its product.
	if s.SKU+s.Barcode == "" {
		q.Text = words(s.Features, s.Name, kind)
	}
	l.worded = q.Text != ""
	switch {
	case q.Sort != catalog.Relevance:
	case l.worded && q.Text == kind:
		q.Sort = catalog.BestSelling // ranking would go on to products that only mention the kind
	case q.Text+q.Collection+q.SKU+q.Barcode == "":
		// Searching for a word that every match has spares a scan of the catalog.
		if i := slices.IndexFunc(q.Attributes, func(a catalog.Attribute) bool { return a.Name != "size" && len(a.Values) == 1 }); i >= 0 {
			q.Text = q.Attributes[i].Values[0]
		}
	}
	return l, l.boundPrices(ctx)
}

func (l *lookup) boundPrices(ctx context.Context) error {
	s := l.search
	bounded := s.MinPrice != nil || s.MaxPrice != nil
	if !bounded && s.Currency == "" {
		return nil
	}
	if s.MinPrice != nil && s.MaxPrice != nil && *s.MinPrice > *s.MaxPrice {
		return tool.Errorf("minPrice is above maxPrice.")
	}
	currency, err := l.store.Catalog().Currency(ctx)
	if err != nil {
		return err
	}
	switch asked, err := catalog.ParseCurrency(cmp.Or(s.Currency, currency)); {
	case err != nil:
		return err
	case asked != currency && bounded:
		return tool.Errorf("The store cannot price in %s: its prices are in %s, and are not converted. Ask the customer for a price range in %[2]s.", asked, currency)
	case asked != currency:
		l.note("The store cannot price in %s. These prices are in %s.", asked, currency)
	}
	l.query.MinPrice = minorUnits(s.MinPrice, currency, math.Ceil)
	l.query.MaxPrice = minorUnits(s.MaxPrice, currency, math.Floor)
	return nil
}

// minorUnits rounds a bound inward. It first drops the error of binary
// fractions, by which 19.99 comes to 1998.9999999999998.
func minorUnits(bound *float64, currency string, round func(float64) float64) *int64 {
	if bound == nil {
		return nil
	}
	thousandths := math.Round(min(*bound, 1e12) * math.Pow10(catalog.Places(currency)+3))
	return new(int64(round(thousandths / 1000)))
}
