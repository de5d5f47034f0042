package search

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Search returns the ids of the documents that match query: at most limit of them, or all if limit is not positive.
// Those that have every word and are the kind of thing that it names come first, then higher scores, then lower ids.
// A smaller limit gives the start of the same list.
//
// Only documents that keep accepts are listed. It may be nil, is called at most once for a document, and must not
// call the Index.
func (x *Index) Search(query string, limit int, keep func(id int) bool) []int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.search(x.parse(query).wants, limit, keep, false)
}

func (x *Index) search(wants []want, limit int, keep func(id int) bool, lackingLast bool) []int {
	if limit <= 0 || limit > x.count {
		limit = x.count
	}
	n := max(limit, shortlist)
	m := x.match(wants, n, keep)
	defer m.release()

	top := m.best(n, lackingLast)
	if len(top) > shortlist {
		slices.Sort(top)
	}
	x.addPhrasing(top[:min(len(top), shortlist)], wants)
	top = least(top, limit)
	slices.Sort(top[:min(len(top), shortlist)])

	ids := slices.Grow([]int(nil), len(top))
	for _, r := range top {
		ids = append(ids, r.doc())
	}
	return ids
}

// Matches returns, in any order, the documents that match query as fully as the best ones do. It is for callers that
// sort by price or date, where a weak match must not come first. If there are bikes, "bike" leaves out a bell that
// "fits any bike", and a "Bike Light" whose type is something else. keep is as for Search.
func (x *Index) Matches(query string, keep func(id int) bool) []int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	m := x.match(x.parse(query).wants, max(x.count, 1), keep)
	defer m.release()

	aptness := func(h *hit) int {
		switch {
		case h.flags&namesHead == 0:
			return 0
		case m.isKind && h.flags&isHead == 0 && x.typed.Has(int(h.doc)):
			return 1
		}
		return 2
	}
	var ids []int
	best := &hit{}
	for i := range m.hits {
		h := &m.hits[i]
		order := cmp.Or(cmp.Compare(h.share, best.share), aptness(h)-aptness(best))
		if order < 0 || !m.accepts(h) {
			continue
		}
		if order > 0 {
			best, ids = h, ids[:0]
		}
		ids = append(ids, int(h.doc))
	}
	return ids
}

// A rank is a tier, a score and a document in one number, which sorts by them in that order.
type rank uint64

// The bits of a rank's tier. A full match has neither.
const (
	partial rank = 1 << 55 // the sign of the score, inverted
	lacking rank = 1 << 56 // clear if having every word counts for more than the score
	tier         = partial | lacking
)

// newRank returns a rank in the last tier.
func newRank(score float32, doc int) rank {
	return lacking | rank(^math.Float32bits(score))<<24 | rank(doc)
}

func (r rank) score() float32 { return math.Float32frombits(^uint32((r | partial) >> 24)) }
func (r rank) doc() int       { return int(r % maxDocs) }

// best returns the n best acceptable hits, in any order.
func (m *matcher) best(n int, lackingLast bool) []rank {
	top := m.ranks[:0]
	bar := newRank(m.floor, 0) // the nth best so far, once there are that many
	for i := range m.hits {
		h := &m.hits[i]
		r := newRank(h.score, int(h.doc))
		if r&^tier > bar {
			continue
		}
		if m.isFull(h) {
			r &^= tier
		} else if lackingLast && m.required&^h.has == 0 {
			r &^= lacking
		}
		if r > bar || !m.accepts(h) {
			continue
		}
		if top = append(top, r); len(top) == 2*n {
			top = least(top, n)
			bar = top[n-1]
		}
	}
	m.ranks = top
	return least(top, n)
}

// least returns the n least of some distinct ranks, which it reorders. If it leaves any out, the greatest of the n is last.
func least(ranks []rank, n int) []rank {
	if len(ranks) <= n {
		return ranks
	}
	for low, high := 0, len(ranks)-1; low < high; {
		at := low + rand.IntN(high-low+1)
		pivot, end := ranks[at], low
		ranks[at] = ranks[high]
		for i := low; i < high; i++ {
			// Swapping every time spares a branch that cannot be predicted.
			r := ranks[i]
			ranks[i], ranks[end] = ranks[end], r
			_, less := bits.Sub64(uint64(r), uint64(pivot), 0)
			end += int(less)
		}
		ranks[high] = ranks[end]
		ranks[end] = pivot
		switch {
		case end < n-1:
			low = end + 1
		case end > n-1:
			high = end - 1
		default:
			return ranks[:n]
		}
	}
	return ranks[:n]
}
