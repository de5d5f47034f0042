package search

import (
	"cmp"
	"slices"
	"sync"
)

// A hit is a document that has some of what a query wants.
type hit struct {
	doc   int32
	score float32
	share float32 // of the query that it satisfies
	gain  float32 // what the latest want added to score
	has   uint32  // the wants that it satisfies
	want  uint8   // the latest want
	flags uint8
}

const (
	namesHead  = 1 << iota // the title or keywords have the query's head
	isHead                 // the query's head is the document's head or type
	headWanted             // the query has the document's head or type
	namesAny               // the title or keywords have some word of the query
	titlesHead             // the title has the query's head before any qualifier
	hasSeveral             // the document has more than one word of the query
	kept                   // keep said yes
	dropped                // keep said no
)

// A matcher holds the working memory of one search.
type matcher struct {
	hits     []hit
	ranks    []rank
	postings []posting
	keep     func(id int) bool
	floor    float32 // if not 0, enough hits are above this score, and no new one could be

	// If seen has doc, hits[at[doc]] is its hit. The set is small enough to stay in the processor's cache.
	seen Set
	at   []uint32

	typed    Set    // the documents that have a type
	required uint32 // the wants of a full match
	english  bool   // the catalog is not in another language, so a title's noun is known
	isType   bool   // the query's head is the type of some product
	notSold  bool   // no title or keyword has the query's head
	isKind   bool   // the query's head names a kind of product in this catalog
}

var matchers = sync.Pool{New: func() any { return new(matcher) }}

func (m *matcher) release() {
	if len(m.hits) < len(m.seen)/8 {
		for i := range m.hits {
			m.seen[m.hits[i].doc/64] = 0
		}
	} else {
		clear(m.seen)
	}
	m.hits, m.keep, m.typed = m.hits[:0], nil, nil
	matchers.Put(m)
}

// match scores documents by the words that they have. The hits include at least the n best acceptable ones,
// or every full match if n is 0.
func (x *Index) match(wants []want, n int, keep func(id int) bool) *matcher {
	m := matchers.Get().(*matcher)
	if len(m.at) < len(x.docs) {
		m.at, m.seen = make([]uint32, cap(x.docs)), make(Set, cap(x.docs)/64+1)
	}
	m.keep, m.floor, m.notSold, m.isKind, m.isType = keep, 0, false, false, false
	m.typed, m.required, m.english = x.typed, 0, x.language() <= english

	// Rare words go first. The best documents are then soon known, and common words only add to their scores.
	order := make([]*want, 0, maxWants)
	var reach float32 // the most that a document not yet seen can score
	for i := range wants {
		w := &wants[i]
		order = append(order, w)
		reach += w.most()
		if !w.optional {
			m.required |= w.bit
		}
		if w.head {
			m.notSold, m.isKind, m.isType = w.named == 0, w.nounness > 0.3, w.isType
		}
	}
	slices.SortStableFunc(order, func(a, b *want) int { return cmp.Compare(a.docs(), b.docs()) })
	seenFull := false // every full match is among the hits, since they all have the first required want
	for i, w := range order {
		m.closeIfBeaten(n, reach, seenFull)
		for _, r := range w.readings {
			m.add(uint8(i), w, r, r.postings)
		}
		reach -= w.most()
		for _, r := range w.readings {
			if len(r.mentions) > 0 && !r.isGuess() {
				m.closeIfBeaten(n, reach+w.weight*w.worth()[inBody], seenFull)
				m.postings = r.mentions.appendPostings(m.postings[:0])
				m.add(uint8(i), w, r, m.postings)
			}
		}
		seenFull = seenFull || !w.optional
	}
	return m
}

// closeIfBeaten sets the floor if n acceptable hits already have more than a new one could reach.
// While a new one may still be a full match, only full matches beat it.
func (m *matcher) closeIfBeaten(n int, reach float32, seenFull bool) {
	reach += 0.01 // covers rounding
	if n == 0 {
		if seenFull {
			m.floor = reach
		}
		return
	}
	for i := 0; m.floor == 0 && i+n <= len(m.hits); i++ {
		if h := &m.hits[i]; h.score > reach && (seenFull || m.isFull(h)) && m.accepts(h) {
			if n--; n == 0 {
				m.floor = reach
			}
		}
	}
}

// lengthCost makes the shorter of two fields win a tie.
const lengthCost = 0.002

// add credits the documents in list with r, a reading of w, the ith want.
func (m *matcher) add(i uint8, w *want, r reading, list []posting) {
	var flags [8]uint8 // by place
	for at := inKeywords; at <= inHeadAndType && !w.optional; at++ {
		flags[at] = namesAny
		if at >= asType {
			flags[at] |= headWanted
		}
		if w.head {
			flags[at] |= namesHead
		}
		if w.head && at >= inTitle {
			flags[at] |= titlesHead
		}
		if w.head && at >= asType && !r.loose {
			flags[at] |= isHead
		}
	}
	worth, weight, share := w.worth(), w.weight*r.trust, w.share
	if r.isGuess() {
		share *= 0.9
	}
	bit := w.bit
	if r.loose {
		bit = 0
	}
	hits, at, seen, closed := m.hits, m.at, m.seen, m.floor > 0
	for _, p := range list {
		doc := uint32(p.doc())
		isNew := seen[doc/64]&(1<<(doc%64)) == 0
		if isNew && closed {
			continue
		}
		gain := weight * worth[p.place()] * (1 - lengthCost*float32(p.length()))
		if isNew {
			seen[doc/64] |= 1 << (doc % 64)
			at[doc] = uint32(len(hits))
			hits = append(hits, hit{})
			h := &hits[len(hits)-1]
			h.doc, h.score, h.share, h.gain, h.want, h.flags = int32(doc), gain, share, gain, i, flags[p.place()]
			h.has = bit
			continue
		}
		h := &hits[at[doc]]
		h.flags |= flags[p.place()]
		h.has |= bit
		if h.want != i {
			h.want, h.gain = i, 0
			h.share += share
			h.flags |= hasSeveral
		}
		if gain > h.gain { // a want counts once, by its best reading
			h.score += gain - h.gain
			h.gain = gain
		}
	}
	m.hits = hits
}

// accepts reports whether h matches enough of the query, and passes the caller's filter.
func (m *matcher) accepts(h *hit) bool {
	if !m.isEnough(h) && !m.isFull(h) {
		return false
	}
	if m.keep != nil && h.flags&(kept|dropped) == 0 {
		if m.keep(int(h.doc)) {
			h.flags |= kept
		} else {
			h.flags |= dropped
		}
	}
	return h.flags&dropped == 0
}

// isFull reports whether h has every required word, and is the kind of thing that the query names.
func (m *matcher) isFull(h *hit) bool { return m.required&^h.has == 0 && !m.isOtherKind(h) }

// isOtherKind reports whether the query names a kind of product, and h is of another. Without a type to go by, a title
// that has the noun before any qualifier gets the benefit of the doubt.
func (m *matcher) isOtherKind(h *hit) bool {
	switch {
	case h.flags&isHead != 0 || !m.isType && !m.isKind:
		return false
	case h.flags&titlesHead == 0:
		return true
	}
	return (m.isType || m.english) && m.typed.Has(int(h.doc))
}

// isEnough tells a partial match that is the right kind of thing from one that only shares a word: a "leather sofa"
// may be another sofa, but not a leather belt.
func (m *matcher) isEnough(h *hit) bool {
	const several = namesAny | hasSeveral
	switch {
	case h.flags&namesHead != 0:
		return true
	case h.flags&headWanted != 0 && !m.isKind:
		return h.share > 0.3
	case h.flags&several == several && m.notSold:
		return h.share > 0.65
	case h.flags&several == several:
		return h.share > 0.4
	}
	return h.share > 0.8
}

// most returns the most that w can add to a score.
func (w *want) most() float32 {
	var trust float32
	for _, r := range w.readings {
		trust = max(trust, r.trust)
	}
	return w.weight * trust * w.worth()[inHead]
}

// worth returns what a match for w is worth in each place.
func (w *want) worth() [8]float32 {
	if w.head {
		return [8]float32{inBody: 0.35, inKeywords: 0.7, inAside: 0.98, inTitle: 1, asType: 1.18, inHead: 1.21, inHeadAndType: 1.21}
	}
	return [8]float32{inBody: 0.35, inKeywords: 0.7, inAside: 0.9, inTitle: 1, asType: 1, inHead: 1.1, inHeadAndType: 1.1}
}
