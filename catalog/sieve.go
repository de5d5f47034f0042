package catalog

import (
	"slices"

	"github.com/storetools/storetools/internal/search"
)

func (x *Index) newSet() search.Set { return make(search.Set, (len(x.slots)+63)/64) }

// intersect returns b without what a lacks. A nil a has everything.
func intersect(a, b search.Set) search.Set {
	for i := 0; a != nil && i < len(b); i++ {
		if i < len(a) {
			b[i] &= a[i]
		} else {
			b[i] = 0
		}
	}
	return b
}

// candidates returns a set that has every slot that matches and few others, or nil for all.
// It also sets m.suspects.
func (x *Index) candidates(m *matcher) (among search.Set) {
	union := func(s search.Set, keys ...key) search.Set {
		for _, k := range keys {
			for _, i := range x.listed[k.field][k.text] {
				s.Add(int(i))
			}
		}
		return s
	}
	if codes := codeKeys(m.sku, m.barcode); codes != nil {
		among = union(x.newSet(), key{asCode, codes[0]})
	}
	m.suspects = make([]search.Set, len(m.tests))
	for n, t := range m.tests {
		if t.keys == nil || t.worded != nil && (t.worded.index != x || t.worded.version != x.version) {
			continue
		}
		s := x.newSet()
		if t.worded != nil {
			copy(s, t.worded.set)
		}
		for _, name := range t.names {
			union(s, x.rarest(inTitle, name))
		}
		if union(s, t.keys...); t.not {
			m.suspects[n] = s
		} else {
			among = intersect(among, s)
		}
	}
	return among
}

// admits reports whether a product with this extent may be within the limits.
func (l *limits) admits(e *extent) bool {
	return e.high >= l.low && e.low <= l.high && (!l.onSale || e.reduced) && (!l.fullPrice || e.normal) &&
		(l.stock != InStock || e.inStock) && (l.stock != OutOfStock || e.soldOut)
}

// fewWithin reports whether a sample finds no product within the limits. One pass over
// the extents in memory order is then quicker than a walk in the order of a listing.
func (x *Index) fewWithin(l *limits) bool {
	const sample = 256
	for i := 0; i < len(x.ranges); i += 1 + len(x.ranges)/sample {
		if l.admits(&x.ranges[i]) {
			return false
		}
	}
	return true
}

// within returns the slots whose extents the matcher admits, and the unsure ones.
func (x *Index) within(m *matcher, unsure map[string]bool) search.Set {
	s, l := x.setOf(unsure), m.limits
	for i := range x.ranges {
		if l.admits(&x.ranges[i]) {
			s.Add(i)
		}
	}
	return s
}

func (x *Index) setOf(ids map[string]bool) search.Set {
	s := x.newSet()
	for id := range ids {
		if i, ok := x.byID[id]; ok {
			s.Add(i)
		}
	}
	return s
}

// sieve returns the test of whether a slot matches. Its extent mostly settles that,
// which spares reading its variants.
func (x *Index) sieve(m *matcher, unsure map[string]bool) func(i int) bool {
	stock, anyStock := m.stock, search.Set(nil)
	if stock != AnyAvailability && len(unsure) > 0 {
		anyStock = x.setOf(unsure)
	}
	// If there are only exclusions, most products pass unread.
	onlyExcludes := m.limits == noLimits && !slices.ContainsFunc(m.suspects, func(s search.Set) bool { return s == nil })
	return func(i int) bool {
		if onlyExcludes && !slices.ContainsFunc(m.suspects, func(s search.Set) bool { return s.Has(i) }) {
			return true
		}
		if m.stock = stock; anyStock.Has(i) {
			m.stock = AnyAvailability
		}
		e := &x.ranges[i]
		if !m.admits(e) {
			return false
		}
		if len(m.tests) > 0 && !m.begin(x.slots[i].product, x.slots[i].facts) {
			return false
		}
		open := 0 // conditions that some variants meet and others do not
		for _, mixed := range [...]bool{m.onSale && e.normal, m.fullPrice && e.reduced, m.stock != AnyAvailability && e.inStock && e.soldOut} {
			if mixed {
				open++
			}
		}
		if open <= 1 && m.percentOff == 0 && len(m.verdicts) == 0 && m.low <= e.low && e.high <= m.high && m.sku == "" && m.barcode == "" {
			return true
		}
		variants := x.slots[i].product.Variants
		for j := range variants {
			if m.meets(&variants[j]) {
				return true
			}
		}
		return false
	}
}
