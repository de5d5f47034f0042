package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/storetools/storetools/internal/search"
)

// List returns a page of the products that match q, as [Products.ListProducts] does. It
// takes a collection's members from [Product.Collections], and leaves it to the caller
// to check that the collection exists and to set Page.Collection.
func (x *Index) List(q Query) *Page {
	if q.Survey {
		return &Page{Index: x, More: true}
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	offset, limit := min(max(0, q.Offset), len(x.slots)), min(max(0, q.Limit), len(x.slots))
	var words *search.Query
	if q.Text != "" {
		words = x.text.Parse(q.Text)
	}
	matches := x.matches(&q, words, offset+limit+1)
	matches = matches[min(offset, len(matches)):]
	page := &Page{Index: x, More: len(matches) > limit, Products: make([]*Product, min(limit, len(matches)))}
	for n := range page.Products {
		p := x.slots[matches[n]].product
		if page.Products[n] = p; q.plan != nil && words != nil {
			q.plan.noteLacks(p.ID, words.Lacks(matches[n]))
		}
	}
	return page
}

// matches returns, in order, the first n slots that match q, or more.
func (x *Index) matches(q *Query, words *search.Query, n int) []int {
	l := listing{q.Collection, q.Sort}
	m := x.matcher(&q.Filter)
	among := x.candidates(m)
	keep := x.sieve(m, q.Unsure)

	switch {
	case words != nil && q.Sort == Relevance:
		if l.collection == "" && len(m.tests) == 0 && m.limits == noLimits {
			return x.ranked(words, q.plan, n, nil)
		}
		return x.ranked(words, q.plan, n, func(i int) bool {
			return (among == nil || among.Has(i)) && keep(i) && (l.collection == "" || l.holds(x.slots[i].product))
		})
	case words != nil && q.plan != nil:
		among = intersect(among, words.Full())
	case words != nil:
		best := x.newSet()
		for _, i := range x.text.Matches(q.Text, nil) {
			best.Add(i)
		}
		among = intersect(among, best)
	}
	if q.plan != nil && q.Sort == PriceDescending {
		l.sort = highestDescending
	}

	if among == nil && x.fewWithin(&m.limits) {
		among = x.within(m, q.Unsure)
	}

	var order []int32
	if among != nil && among.Len() < len(x.slots)/256 { // sorting these beats walking past the rest
		for i := range among.All() {
			if p := x.slots[i].product; p != nil && l.holds(p) {
				order = append(order, int32(i))
			}
		}
		slices.SortFunc(order, x.compare(l.sort))
	} else {
		order = x.ordered(l)
	}
	if q.plan != nil && (q.Sort == PriceAscending || q.Sort == PriceDescending) {
		return x.byVariantPrice(order, n, q.Sort, m, func(i int) bool { return (among == nil || among.Has(i)) && keep(i) })
	}
	var matches []int
	for _, i := range order {
		if (among == nil || among.Has(int(i))) && keep(int(i)) {
			if matches = append(matches, int(i)); len(matches) == n {
				break
			}
		}
	}
	return matches
}

// ranked returns the first n matches by relevance, or more. A nil keep takes all.
func (x *Index) ranked(words *search.Query, p *plan, n int, keep func(int) bool) []int {
	if p == nil {
		return words.Search(n, keep)
	}
	const shortlist = 32 // among which a product that was asked for by its title goes first
	if p.title != nil {
		n = max(n, shortlist)
	}
	if others := keep; p.allWords {
		keep = func(i int) bool { return (others == nil || others(i)) && words.Has(i) }
	}
	matches := words.Search(n, keep)
	if p.title != nil {
		front := 0
		for at, i := range matches[:min(len(matches), shortlist)] {
			if slices.Equal(x.slots[i].facts.title.Terms, p.title) {
				copy(matches[front+1:], matches[front:at])
				matches[front], front = i, front+1
			}
		}
	}
	return matches
}

// byVariantPrice returns the first n matches by the price of the variant that each is
// shown with. No such price comes before the product's own place in the order.
func (x *Index) byVariantPrice(order []int32, n int, sort Sort, m *matcher, keep func(int) bool) []int {
	type priced struct {
		price int64 // negated for the dearest first
		slot  int
	}
	var found []priced
	var matches []int
	settle := func(upTo int64, all bool) {
		slices.SortStableFunc(found, func(a, b priced) int { return cmp.Compare(a.price, b.price) })
		for len(found) > 0 && (all || found[0].price <= upTo) {
			matches, found = append(matches, found[0].slot), found[1:]
		}
	}
	for next, at := n, 0; at < len(order) && len(matches) < n; at++ {
		i := int(order[at])
		if !keep(i) {
			continue
		}
		e, sign, bound := &x.ranges[i], int64(1), max(x.ranges[i].low, m.low)
		if sort == PriceDescending {
			sign, bound = -1, min(e.high, m.high)
		}
		price := bound
		if s := &x.slots[i]; e.low != e.high && m.begin(s.product, s.facts) {
			var best *Variant
			for j := range s.product.Variants {
				if v := &s.product.Variants[j]; m.meets(v) && (best == nil || compareVariants(v, best, sort) < 0) {
					best, price = v, v.Price.Amount
				}
			}
		}
		if found = append(found, priced{sign * price, i}); len(found)+len(matches) >= next {
			settle(sign*bound, false)
			next *= 2
		}
	}
	settle(0, true)
	return matches
}

// compareVariants puts first the variant that a product is best shown with.
func compareVariants(a, b *Variant, sort Sort) int {
	switch {
	case a.Available() && !b.Available():
		return -1
	case b.Available() && !a.Available():
		return 1
	case sort == PriceAscending:
		return cmp.Compare(a.Price.Amount, b.Price.Amount)
	case sort == PriceDescending:
		return cmp.Compare(b.Price.Amount, a.Price.Amount)
	}
	return 0
}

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
// It also gives the matcher its suspects.
func (x *Index) candidates(m *matcher) (among search.Set) {
	union := func(s search.Set, keys ...key) search.Set {
		for _, k := range keys {
			for _, i := range x.listed[k] {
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
			union(s, key{inTitle, slices.MinFunc(name, func(a, b string) int { return x.count(inTitle, a) - x.count(inTitle, b) })})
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
	return func(i int) bool {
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
		if open <= 1 && len(m.verdicts) == 0 && m.low <= e.low && e.high <= m.high && m.sku == "" && m.barcode == "" {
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

// highestDescending orders products by their highest price.
const highestDescending Sort = -1

// A listing is a collection, or the whole catalog, in one order.
type listing struct {
	collection string
	sort       Sort
}

func (l listing) holds(p *Product) bool {
	return l.collection == "" || slices.Contains(p.Collections, l.collection)
}

// compare orders slots. Ties keep the catalog's order, so pages never overlap.
func (x *Index) compare(sort Sort) func(a, b int32) int {
	return func(a, b int32) (order int) {
		switch sort {
		case TitleAscending:
			order = strings.Compare(x.slots[a].title, x.slots[b].title)
		case TitleDescending:
			order = strings.Compare(x.slots[b].title, x.slots[a].title)
		case PriceAscending:
			order = cmp.Compare(x.ranges[a].low, x.ranges[b].low)
		case PriceDescending:
			order = cmp.Compare(x.ranges[b].low, x.ranges[a].low)
		case highestDescending:
			order = cmp.Compare(x.ranges[b].high, x.ranges[a].high)
		default:
			order = sort.Compare(x.slots[a].product, x.slots[b].product)
		}
		return cmp.Or(order, int(a-b))
	}
}

// An order is a listing's slots.
type order struct {
	sorted sync.Once // or every call that came during the first sort would sort too
	slots  []int32
}

// ordered returns a listing's slots, which are sorted on first use and from
// then on kept in order by reorder. The caller holds x.mu.
func (x *Index) ordered(l listing) []int32 {
	value, ok := x.orders.Load(l)
	if !ok {
		value, _ = x.orders.LoadOrStore(l, new(order))
	}
	o := value.(*order)
	o.sorted.Do(func() {
		for i, s := range x.slots {
			if s.product != nil && l.holds(s.product) {
				o.slots = append(o.slots, int32(i))
			}
		}
		slices.SortFunc(o.slots, x.compare(l.sort))
	})
	return o.slots
}

// reorder runs edit on each sorted listing that holds slot i, at its place.
func (x *Index) reorder(i int, edit func(order []int32, at int) []int32) {
	for key, value := range x.orders.Range {
		if l, o := key.(listing), value.(*order); l.holds(x.slots[i].product) {
			at, _ := slices.BinarySearchFunc(o.slots, int32(i), x.compare(l.sort))
			o.slots = edit(o.slots, at)
		}
	}
}
