package support

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A lookup runs a productSearch against one store's catalog.
type lookup struct {
	store   *storetools.Store
	search  *productSearch
	request catalog.Request
	notes   []string // where the result is not quite what was asked for
}

func (l *lookup) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

func newLookup(ctx context.Context, store *storetools.Store, s *productSearch) (*lookup, error) {
	l := &lookup{store: store, search: s}
	r := &l.request
	r.SKU, r.Barcode, r.Availability, r.Sort = s.SKU, s.Barcode, availabilities[s.Availability], sorts[s.Sort]
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		if a := (catalog.Attribute{Name: name, Values: s.Attributes[name]}); name == "brand" && len(s.Handles) == 0 {
			r.Attributes = append(r.Attributes, a)
		} else {
			r.Wanted = append(r.Wanted, a)
		}
	}
	if r.Availability == catalog.InStock && slices.ContainsFunc(r.Wanted, isSizeOrColor) {
		// A size or color must be in stock to match anyway. As a filter, in_stock would
		// also hide the sold-out variant that the customer is asking about.
		r.Availability = catalog.AnyAvailability
	}
	kind, err := l.findCollection(ctx)
	if err != nil {
		return nil, err
	}
	// A code or a handle identifies the product, so a name beside it is ignored. The
	// kind comes last, because the search reads its last words as the kind of product.
	if s.SKU+s.Barcode == "" && len(s.Handles) == 0 {
		r.Text = words(s.Features, s.Name, kind)
	} else {
		r.Text = s.Features
	}
	return l, l.boundPrices(ctx)
}

func isSizeOrColor(a catalog.Attribute) bool { return a.Name == "size" || a.Name == "color" }

// findCollection returns the words for the kind of product, which include the name
// of a collection that the store does not have.
func (l *lookup) findCollection(ctx context.Context) (kind string, err error) {
	s, r := l.search, &l.request
	if s.Collection == "" {
		return s.Kind, nil
	}
	all, err := toolset.Collections(ctx, l.store)
	if err != nil {
		return "", err
	}
	r.Collection = collectionNamed(all, s.Collection)
	switch sort, whole := wholeCatalog[catalog.Handle(s.Collection)]; {
	case r.Collection != "":
		if others := collectionsAlike(all, s.Collection, r.Collection); others != nil {
			l.note("These collections may have more of them: %q.", toolset.First(others, 10))
		}
	case whole:
		r.Sort = cmp.Or(r.Sort, sort)
	case s.namesProduct() && (s.Relation != "" || s.Name == ""):
		l.note("No single collection is called %.100q, so it was not applied.", s.Collection)
	default:
		l.note("No single collection is called %.100q, so these products were found by those words.", s.Collection)
		return words(s.Collection, s.Kind), nil
	}
	return s.Kind, nil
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
	l.request.MinPrice = minorUnits(s.MinPrice, currency, math.Ceil)
	l.request.MaxPrice = minorUnits(s.MaxPrice, currency, math.Floor)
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
