package catalog

import (
	"slices"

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
	if q.Text != "" && q.plan != nil {
		words = x.text.Parse(q.Text, q.plan.hints...)
	} else if q.Text != "" {
		words = x.text.Parse(q.Text)
	}
	matches := x.matches(&q, words, offset+limit+1)
	matches = matches[min(offset, len(matches)):]
	page := &Page{Index: x, More: len(matches) > limit, Products: make([]*Product, min(limit, len(matches)))}
	for n := range page.Products {
		page.Products[n] = x.slots[matches[n]].product
	}
	if q.plan != nil {
		entries := make([]entry, len(page.Products))
		for n, p := range page.Products {
			entries[n] = entry{product: p, facts: x.slots[matches[n]].facts, variants: p.Variants}
			if words != nil && q.Sort == Relevance && !q.plan.allWords {
				entries[n].lacks = words.Lacks(matches[n])
			}
		}
		q.plan.listed.add(entries)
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
	if q.plan != nil && q.Sort.byPrice() {
		return x.byVariantPrice(order, n, q, m, func(i int) bool { return (among == nil || among.Has(i)) && keep(i) })
	}
	matches := make([]int, 0, min(n, len(order)))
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
	if p.title != nil {
		n = max(n, shortlist)
	}
	if others := keep; p.allWords {
		keep = func(i int) bool { return (others == nil || others(i)) && words.Has(i) }
	}
	words.LackingLast = true
	return x.titledFirst(words.Search(n, keep), p.title)
}

// shortlist is among how many matches a product that was asked for by its title goes first.
const shortlist = 32

// titledFirst moves to the front the matches whose title has just these terms.
func (x *Index) titledFirst(matches []int, title []string) []int {
	if title == nil {
		return matches
	}
	front := 0
	for at, i := range matches[:min(len(matches), shortlist)] {
		if slices.Equal(x.slots[i].facts.title.Terms, title) {
			copy(matches[front+1:], matches[front:at])
			matches[front], front = i, front+1
		}
	}
	return matches
}
