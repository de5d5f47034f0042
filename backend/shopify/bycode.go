package shopify

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// maxByCode is the most products that Shopify gives for a SKU or barcode.
const maxByCode = 10

// byCode returns the products that have the filter's SKU or barcode, and whether
// those are all of them. Shopify returns at most ten, among which may be products
// whose codes only start the same.
func (s *shop) byCode(ctx context.Context, f catalog.Filter) (found []*catalog.Product, complete bool, err error) {
	exact, field, spellings := catalog.Filter{SKU: f.SKU}, "VARIANTS_SKU", []string{f.SKU}
	if f.SKU == "" {
		exact, field, spellings = catalog.Filter{Barcode: f.Barcode}, "VARIANTS_BARCODE", barcodeSpellings(f.Barcode)
	}
	complete = true
	for _, code := range codeQueries(spellings) {
		v := vars{"code": code, "field": field}
		near, err := cached(ctx, s.cache, key(ctx, "code", v), briefly, func(ctx context.Context) ([]*catalog.Product, error) {
			var data struct {
				ByCode *struct{ Products []wireProduct }
			}
			err := s.query(ctx, "ProductsByCode", v, &data)
			if code := catalog.CodeOf(err); data.ByCode == nil && (err == nil || code == codeBadRequest || code == codeDenied) {
				return nil, nil // the buyer's language has no predictive search
			} else if err != nil {
				return nil, err
			}
			return s.products(ctx, data.ByCode.Products)
		})
		if err != nil || near == nil {
			return nil, false, err
		}
		found = slices.DeleteFunc(slices.Clone(near), func(p *catalog.Product) bool { return !exact.Match(p) })
		if len(found) > 0 {
			return found, len(found) < maxByCode, nil
		}
		complete = complete && len(near) < maxByCode
	}
	return nil, complete, nil
}

// codeQueries returns searches for codes. One such as "Grips - Black" loses
// something as words, so it is then tried as a phrase too.
func codeQueries(codes []string) []string {
	var queries []string
	for _, code := range codes {
		words := searchWords(code)
		if words != "" {
			queries = append(queries, words)
		}
		if code != "" && !strings.EqualFold(strings.ReplaceAll(words, `\`, ""), code) {
			queries = append(queries, quote(code))
		}
	}
	return queries
}

// barcodeSpellings returns a barcode as given, bare, and as an EAN-13, a UPC, a
// GTIN-14 and an EAN-8.
func barcodeSpellings(code string) []string {
	spellings, digits := []string{code}, catalog.BarcodeKey(code)
	for _, width := range []int{len(digits), 13, 12, 14, 8} {
		if width >= len(digits) {
			if s := strings.Repeat("0", width-len(digits)) + digits; !slices.Contains(spellings, s) {
				spellings = append(spellings, s)
			}
		}
	}
	return spellings
}
