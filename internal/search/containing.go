package search

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set holds document ids.
type Set []uint64

// Has reports whether id is in the set.
func (s Set) Has(id int) bool { return id>>6 < len(s) && s[id>>6]&(1<<(id&63)) != 0 }

// All yields the ids in order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, block := range s {
			for ; block != 0; block &= block - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(block)) {
					return
				}
			}
		}
	}
}

// Add adds an id that the set has room for.
func (s Set) Add(id int) { s[id>>6] |= 1 << (id & 63) }

// Len returns the number of ids in the set.
func (s Set) Len() (n int) {
	for _, block := range s {
		n += bits.OnesCount64(block)
	}
	return n
}

// Keywords returns the first [Words] of a phrase without its stop words, which an index does not keep of a body.
func Keywords(phrase string) (words []string) {
	for _, t := range tokenize(nil, phrase) {
		if t.kind != stop && !isStopWord(t.text) && len(words) < maxWants {
			words = append(words, t.text)
		}
	}
	return words
}

// Containing returns the documents that have all of one of the lists of [Keywords].
func (x *Index) Containing(phrases [][]string) Set {
	x.mu.RLock()
	defer x.mu.RUnlock()
	size := (len(x.docs) + 63) / 64
	found, all, one := make(Set, size), make(Set, size), make(Set, size)
	for _, words := range phrases {
		if slices.ContainsFunc(words, func(w string) bool { _, known := x.ids[w]; return !known }) {
			continue
		}
		x.holders(all, words[0])
		for _, w := range words[1:] {
			x.holders(one, w)
			for i := range all {
				all[i] &= one[i]
			}
		}
		for i := range found {
			found[i] |= all[i]
		}
	}
	return found
}

// Count returns how many documents have a term in their title or keywords, and how many have it anywhere.
func (x *Index) Count(term string) (named, all int) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	id, ok := x.ids[term]
	if !ok {
		return 0, 0
	}
	t := &x.terms[id]
	return len(t.postings), len(t.postings) + t.mentions.len()
}

// AnyHas reports whether one of some documents has a term in its title or keywords, or, if anywhere is set, its body.
func (x *Index) AnyHas(docs []int32, term string, anywhere bool) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	id, ok := x.ids[term]
	return ok && slices.ContainsFunc(docs, func(doc int32) bool {
		_, named := find(x.terms[id].postings, int(doc))
		return named || anywhere && x.terms[id].mentions.has(int(doc))
	})
}

// holders makes s the documents that have a known term.
func (x *Index) holders(s Set, text string) {
	clear(s)
	t := &x.terms[x.ids[text]]
	for _, p := range t.postings {
		s.Add(p.doc())
	}
	for high, block := range t.mentions {
		for _, low := range block {
			s.Add(high<<16 | int(low))
		}
	}
}
