package search

import (
	"cmp"
	"math"
	"slices"
)

// A Hit says how well a document matches a query.
type Hit struct {
	Doc int
	// Lacks holds the words of the query that the document does not have, folded and otherwise as they were typed.
	// Stop words and filler are never among them.
	Lacks []string
	// OtherKind is set if the query names a kind of product and this is another, as ski boots are for "skis".
	OtherKind bool
}

// Full reports whether the document is all that the query asks for.
func (h Hit) Full() bool { return len(h.Lacks) == 0 && !h.OtherKind }

// Rank returns a page of the documents that match query, and whether more follow it. Full matches come first, then
// higher scores, then lower ids. The page skips offset documents, and has at most limit, or all the rest if limit is
// not positive. Pages of any size are cut from the same list.
//
// Only documents that keep accepts are listed. It may be nil, is called at most once for a document, and must not
// call the Index.
func (x *Index) Rank(query string, offset, limit int, keep func(id int) bool) (hits []Hit, more bool) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	q := x.parse(query)
	m, page, more := x.page(q, offset, limit, keep)
	defer m.release()
	hits = slices.Grow(hits, len(page))
	for _, r := range page {
		hits = append(hits, m.explain(q, r.doc()))
	}
	return hits, more
}

// Search returns the ids on the first page of [Index.Rank].
func (x *Index) Search(query string, limit int, keep func(id int) bool) []int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.search(x.parse(query), limit, keep)
}

func (x *Index) search(q query, limit int, keep func(id int) bool) []int {
	m, page, _ := x.page(q, 0, limit, keep)
	defer m.release()
	ids := slices.Grow([]int(nil), len(page))
	for _, r := range page {
		ids = append(ids, r.doc())
	}
	return ids
}

// page returns ranks that are valid until the matcher is released.
func (x *Index) page(q query, offset, limit int, keep func(id int) bool) (m *matcher, page []rank, more bool) {
	if limit <= 0 || limit > x.count {
		limit = x.count
	}
	offset = min(max(offset, 0), x.count)
	end := offset + limit
	n := max(end+1, shortlist)
	m = x.match(q.wants, n, keep)

	top := m.best(n)
	first := top[:min(len(top), shortlist)]
	x.addPhrasing(first, q.wants)
	slices.Sort(first)
	return m, top[min(len(top), offset):min(len(top), end)], len(top) > end
}

// Full returns the documents that match query fully, for a caller that counts them or has an order of its own.
func (x *Index) Full(query string) Set {
	x.mu.RLock()
	defer x.mu.RUnlock()
	m := x.match(x.parse(query).wants, 0, nil)
	defer m.release()
	full := make(Set, (len(x.docs)+63)/64)
	for i := range m.hits {
		if h := &m.hits[i]; m.isFull(h) {
			full.Add(int(h.doc))
		}
	}
	return full
}

// Explain says how well each of the given documents matches query, whether or not [Index.Rank] would list it.
func (x *Index) Explain(query string, ids []int) []Hit {
	x.mu.RLock()
	defer x.mu.RUnlock()
	q := x.parse(query)
	m := x.match(q.wants, x.count+1, nil)
	defer m.release()
	hits := make([]Hit, len(ids))
	for i, id := range ids {
		hits[i] = m.explain(q, id)
	}
	return hits
}

func (m *matcher) explain(q query, id int) Hit {
	if id < 0 || id >= len(m.docs) || m.at[id] < m.base {
		return Hit{Doc: id, Lacks: q.lacks(m.required)}
	}
	h := &m.hits[m.at[id]-m.base]
	return Hit{id, q.lacks(m.required &^ h.has), m.isOtherKind(h)}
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
		case m.isKind && h.flags&isHead == 0 && x.docs[h.doc].hasType():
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

// A rank is a score and a document in one number, which sorts full matches first, then by score, then by id.
type rank uint64

// partial is the bit of a rank that a full match lacks. It is the sign of the score, inverted.
const partial rank = 1 << 63

func newRank(score float32, doc int) rank { return rank(^math.Float32bits(score))<<32 | rank(doc) }
func (r rank) score() float32             { return math.Float32frombits(^uint32((r | partial) >> 32)) }
func (r rank) doc() int                   { return int(uint32(r)) }

// best returns the n best acceptable hits, in order.
func (m *matcher) best(n int) []rank {
	top := m.ranks[:0]
	bar := newRank(m.floor, 0) // the nth best so far, once there are that many
	for i := range m.hits {
		h := &m.hits[i]
		r := newRank(h.score, int(h.doc))
		if m.isFull(h) {
			r &^= partial
		}
		if r > bar || !m.accepts(h) {
			continue
		}
		if top = append(top, r); len(top) == 2*n {
			slices.Sort(top)
			top, bar = top[:n], top[n-1]
		}
	}
	slices.Sort(top)
	m.ranks = top
	return top[:min(n, len(top))]
}
