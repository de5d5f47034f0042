package catalog

import (
	"math"
	"slices"
	"strings"

	"github.com/storetools/storetools/internal/search"
)

// Availability selects variants by whether they can be bought.
type Availability int

// The availabilities.
const (
	AnyAvailability Availability = iota
	InStock
	OutOfStock
)

// A Filter holds conditions on a product, which one and the same variant must
// meet. The zero Filter matches everything.
type Filter struct {
	SKU, Barcode       string // whole codes, in any case
	MinPrice, MaxPrice *int64 // inclusive, in minor units of [Products.Currency]
	OnSale             bool   // the variant has a list price
	Availability       Availability
	Categories         []string // any of them, in the product's type or category
	Attributes         []Attribute

	// plan holds what [Search] read, on its way to the [Index] that it was read for.
	plan *plan
}

// An Attribute asks for any of some values. If the product has an option of that
// name, the variant must have the value. Otherwise:
//
//   - "brand" or "vendor" is the product's vendor, or starts its title.
//   - "gender" is whom its title, type or tags say that it is for.
//   - "kind" is the noun of its type or title, so ski boots are not skis.
//   - "size" is a value of another option, or is in its text.
//   - Anything else must be mentioned somewhere in its text.
//
// Sizes and colors match as people say them: "medium" finds "M" and "S/M", "158"
// finds "158cm", and "blue" finds "Navy" in a product that has no plain blue.
type Attribute struct {
	Name   string
	Values []string
}

// IsZero reports whether the filter has no conditions.
func (f *Filter) IsZero() bool {
	return f.SKU == "" && f.Barcode == "" && f.MinPrice == nil && f.MaxPrice == nil && !f.OnSale &&
		f.Availability == AnyAvailability && len(f.Categories) == 0 && len(f.Attributes) == 0 && f.plan == nil
}

// Match reports whether some variant of p meets the filter.
func (f *Filter) Match(p *Product) bool { return len(f.variants(p, 1)) > 0 }

// Variants returns the variants of p that meet the filter.
func (f *Filter) Variants(p *Product) []*Variant { return f.variants(p, len(p.Variants)) }

func (f *Filter) variants(p *Product, limit int) []*Variant {
	x := noIndex
	if f.plan != nil {
		x = f.plan.index
	}
	return x.variants(x.lockedMatcher(f), p, limit)
}

func (x *Index) lockedMatcher(f *Filter) *matcher {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.matcher(f)
}

// variants returns up to limit variants of p that match.
func (x *Index) variants(m *matcher, p *Product, limit int) (matches []*Variant) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if len(m.tests) > 0 && !m.begin(p, x.factsOf(p)) {
		return nil
	}
	for i := 0; i < len(p.Variants) && len(matches) < limit; i++ {
		if v := &p.Variants[i]; m.meets(v) {
			matches = append(matches, v)
		}
	}
	return matches
}

// Matcher returns [Filter.Match] as the index applies it, which is with what it knows of the
// store's kinds of product. It is for checking copies of its products that have other stock.
// The function is not safe for concurrent use.
func (x *Index) Matcher(f *Filter) func(*Product) bool {
	m := x.lockedMatcher(f)
	return func(p *Product) bool { return len(x.variants(m, p, 1)) > 0 }
}

// BarcodeKey returns what two spellings of one barcode share. A UPC, an EAN
// and a GTIN-14 differ only in leading zeros, and an ISBN in its hyphens.
func BarcodeKey(code string) string {
	code = strings.ReplaceAll(strings.ReplaceAll(code, "-", ""), " ", "")
	return strings.ToUpper(strings.TrimLeft(code, "0"))
}

// limits are the conditions on a variant's own fields.
type limits struct {
	sku, barcode      string
	low, high         int64
	onSale, fullPrice bool
	percentOff        int64 // the least discount, as a store would round it
	stock             Availability
}

var noLimits = limits{high: math.MaxInt64}

// These read a variant only if they have something to ask of it.

func (l *limits) priced(v *Variant) bool {
	return l.low == 0 && l.high == math.MaxInt64 || l.low <= v.Price.Amount && v.Price.Amount <= l.high
}

func (l *limits) reduced(v *Variant) bool {
	if l.onSale {
		off := v.ListPrice.Amount - v.Price.Amount
		return off > 0 && 200*off >= (2*l.percentOff-1)*v.ListPrice.Amount && !l.fullPrice
	}
	return !l.fullPrice || v.ListPrice.Amount <= v.Price.Amount
}

func (l *limits) stocked(v *Variant) bool {
	return l.stock == AnyAvailability || v.Available() == (l.stock == InStock)
}

// A matcher is a filter made ready for one product after another.
type matcher struct {
	limits
	tests    []*test
	verdicts []verdict // on the product that was begun

	// These keep a scan of a whole index quick.
	suspects []search.Set // for each exclusion, the slots that it may rule out; nil if any
	begun    int
	known    knownChoices
}

// matcher prepares a filter. The caller holds x.mu.
func (x *Index) matcher(f *Filter) *matcher {
	m := &matcher{limits: noLimits}
	if f.plan != nil {
		m.limits, m.tests = f.plan.limits, slices.Clip(f.plan.tests)
	}
	m.sku, m.barcode, m.stock, m.onSale = f.SKU, f.Barcode, f.Availability, m.onSale || f.OnSale
	if f.MinPrice != nil {
		m.low = max(m.low, *f.MinPrice)
	}
	if f.MaxPrice != nil {
		m.high = min(m.high, *f.MaxPrice)
	}
	if len(f.Categories) > 0 {
		m.tests = append(m.tests, categoryTest(f.Categories))
	}
	for _, a := range f.Attributes {
		m.tests = append(m.tests, x.attributeTest(a))
	}
	return m
}

// begin turns to a product, and reports whether any variant of it may match.
func (m *matcher) begin(p *Product, f *facts) bool {
	m.verdicts = m.verdicts[:0]
	const scan = 64 // products, after which choices are worth remembering
	if m.begun++; m.begun == scan {
		m.known = knownChoices{}
	}
	for i, t := range m.tests {
		if i < len(m.suspects) && m.suspects[i] != nil && !m.suspects[i].Has(f.slot) {
			continue
		}
		v := t.on(p, f, m.known)
		if v.fails {
			return false
		}
		if v.choices != nil {
			m.verdicts = append(m.verdicts, v)
		}
	}
	return true
}

// meets reports whether a variant of the product that was begun matches.
func (m *matcher) meets(v *Variant) bool {
	for i := range m.verdicts {
		if !m.verdicts[i].allows(v) {
			return false
		}
	}
	return m.priced(v) && m.reduced(v) && m.stocked(v) && (m.sku == "" || strings.EqualFold(m.sku, v.SKU)) &&
		(m.barcode == "" || v.Barcode != "" && BarcodeKey(m.barcode) == BarcodeKey(v.Barcode))
}
