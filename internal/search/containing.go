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

func (s Set) add(id int) { s[id>>6] |= 1 << (id & 63) }

// Containing returns the documents that may have all the [Words] of one of the phrases, for a caller that then looks
// closer. None that has them is missing.
//
// It reports false if a phrase has no word that would rule a document out.
func (x *Index) Containing(phrases []string) (Set, bool) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	size := (len(x.docs) + 63) / 64
	found, all, one := make(Set, size), make(Set, size), make(Set, size)
	for _, phrase := range phrases {
		// A body's stop words are not indexed.
		tokens := slices.DeleteFunc(tokenize(nil, phrase), func(t token) bool { return t.kind == stop || isStopWord(t.text) })
		if len(tokens) == 0 {
			return nil, false
		}
		if slices.ContainsFunc(tokens, func(t token) bool { _, known := x.ids[t.text]; return !known }) {
			continue
		}
		x.holders(all, tokens[0].text)
		for _, t := range tokens[1:min(len(tokens), maxWants)] {
			x.holders(one, t.text)
			for i := range all {
				all[i] &= one[i]
			}
		}
		for i := range found {
			found[i] |= all[i]
		}
	}
	return found, true
}

// holders makes s the documents that have a known term.
func (x *Index) holders(s Set, text string) {
	clear(s)
	t := &x.terms[x.ids[text]]
	for _, p := range t.postings {
		s.add(p.doc())
	}
	for high, block := range t.mentions {
		for _, low := range block {
			s.add(high<<16 | int(low))
		}
	}
}
