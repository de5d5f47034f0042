package sentence

import (
	"slices"
	"strings"
)

// briefExclusion reads one at i that has no word such as "not": "hoodie -nike", "any saddle
// but Brooks", or "wool-free". The last is words to find in a store that says so of a product.
func (r *reader) briefExclusion(i int) bool {
	t := &r.tokens[i]
	switch {
	case t.class == word && strings.HasSuffix(r.sentence[:t.start], " -"):
		return r.exclusion(i, i)
	case t.text == "but" && r.content(i+1):
		_, end := r.value(i+1, true)
		isAny := func(t token) bool { return t.text == "any" || t.text == "all" || t.text == "every" }
		return end > i+1 && slices.ContainsFunc(r.tokens[max(0, i-4):i], isAny) && r.exclusion(i, i+1)
	case r.text(i+1) != "free" || !r.content(i) || r.joined(i+1) || r.isKind(i):
		return false
	case r.store.Has(Denied, t.term) || r.store.Share(t.term) == 0 || r.store.KindSays(nil, "free", false):
		return false
	}
	r.add(Value{Attribute: Word, Any: []string{r.span(i, i+1)}, Not: true}, i, i+2)
	return true
}

// exclusion reads what follows a word such as "not", which spans start to at.
func (r *reader) exclusion(start, at int) bool {
	if !r.free(at) {
		return false
	}
	// "No. 5", "no-show socks" and "Not Your Average Tee" are names.
	r.Doubtful = true
	if r.joined(at) && (!r.idle(at) || r.joined(at+1)) || r.text(start) == "no" && r.isNumber(at) {
		return false
	}
	for ; r.free(at); at++ {
		if m, end := r.phrase(at, onSale, forAdults); m != nothing && r.brand(at) < end {
			r.apply(m, true)
			r.take(start, end)
			return true
		}
		if v, end := r.value(at, true); end > at {
			v.Not = true
			r.add(v, start, end)
			if next := r.alternative(end, false); next > end { // "not red or leather"
				r.exclusion(end, next)
			}
			return true
		}
		if !r.idle(at) && !holding[r.text(at)] {
			break
		}
	}
	if !r.content(at) {
		return false
	}
	// In "non-leather belts" the thing that is wanted is yet to come.
	named := false
	for i := range start {
		named = named || r.content(i)
	}
	v := Value{Attribute: Word, Not: true}
	for {
		end := at + 1
		for named && r.content(end) && !r.tokens[end].pause() && !r.startsCondition(end) {
			end++
		}
		v.Any = append(v.Any, r.span(at, end))
		if at = r.alternative(end, true); at == end || !r.content(at) || r.startsCondition(at) {
			// "Not boots" rules out a kind, where "no hood" rules out a part.
			if w := r.text(start); len(v.Any) == 1 && w != "no" && w != "non" && w != "without" {
				if v.Kinds = r.store.Kinds(r.tokens[end-1].term, false); v.Kinds != nil && r.store.Has(Type, v.Kinds[0]) {
					v.Attribute = Kind
				}
			}
			r.Values = append(r.Values, v)
			if r.take(start, end); at > end && r.text(end) != "and" {
				r.exclusion(end, at)
			}
			return true
		}
	}
}

func (r *reader) startsCondition(i int) bool {
	m, _ := r.phrase(i, negation, aside)
	_, end := r.value(i, false)
	return m != nothing || end > i
}
