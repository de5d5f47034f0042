package sentence

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/storetools/storetools/internal/search"
)

// size returns the size at i and its end. If sure, the store need not have it.
func (r *reader) size(i int, sure bool) (string, int) {
	last := i
	for last < i+maxPhrase && r.free(last) && (last == i || r.tokens[last].gap != ',') {
		last++
	}
	for end := last; end > i; end-- {
		splits := r.free(end) && r.tokens[end].gap == 0 && r.tokens[end].class != symbol || r.text(end-1) == "in" && r.free(end)
		size := r.marked(i, end)
		if key := SizeKey(size); !splits && (hasSize(r.store.Has, key) || IsLetterSize(key) && (sure || r.text(i-1) == "in")) {
			return r.andAHalf(size, end)
		}
	}
	for end := last; end > i+2 && (sure || r.store.Has(Size, "")); end-- {
		if _, _, ok := sides(SizeKey(r.marked(i, end))); ok {
			return r.marked(i, end), end
		}
	}
	at := i
	if sizeSystems[r.text(i)] {
		at++
	}
	if n := numberWords[r.text(at)]; n > 0 && sure {
		return r.andAHalf(strconv.FormatInt(n, 10), at+1)
	}
	if !r.isNumber(at) {
		return "", i
	}
	end := at + 1
	if r.free(end) && (r.tokens[end].gap == 0 || units[r.text(end)] && r.text(end) != "in" || sizeSystems[r.text(end)]) {
		end++
	}
	if size := r.marked(i, end); sure || r.text(i-1) == "in" || r.store.Has(Size, BareSize(SizeKey(size))) && end > i+1 && (!units[r.text(end-1)] || r.text(end-1) == "cm") {
		return r.andAHalf(size, end)
	}
	return "", i
}

// andAHalf returns a size that ends at i, with the "and a half" that may follow.
func (r *reader) andAHalf(size string, i int) (string, int) {
	if r.text(i) == "and" && r.text(i+1) == "a" && r.text(i+2) == "half" {
		return size + ".5", i + 3
	}
	return size, i
}

// marked returns tokens as they were typed, with the sign for feet or inches that follows.
func (r *reader) marked(start, end int) string {
	rest := strings.TrimLeft(r.sentence[r.tokens[end-1].end:], `"”'’`)
	if r.tokens[end-1].class != number {
		return r.span(start, end)
	}
	return r.sentence[r.tokens[start].start : len(r.sentence)-len(rest)]
}

// hasSize reports whether products come in a size, which may be the values of two options.
func hasSize(has func(attribute, key string) bool, key string) bool {
	waist, leg, ok := sides(key)
	return has(Size, key) || ok && has(Size, waist) && has(Length, "x"+leg)
}

// namedSize returns a size as it is to be looked for, given the word that said that it is
// one: the 34 of "inseam 34" is no waist.
func (r *reader) namedSize(word, size string) string {
	if bare := BareSize(SizeKey(size)); lengthWords[word] && len(bare) == 2 && r.store.Has(Size, "x"+bare) {
		return "L" + bare
	}
	return size
}

// addSize records sizes. Those of different forms, such as "M" and "6 ft", are values of
// different options, and must both hold.
func (r *reader) addSize(v Value, start, end int) {
	if waist, leg, ok := sides(SizeKey(v.Any[0])); ok && len(v.Any) == 1 && r.store.Has(Length, "x"+leg) {
		r.Values = append(r.Values, Value{Attribute: Size, Any: []string{waist}}, Value{Attribute: Size, Any: []string{"L" + leg}})
		r.take(start, end)
		return
	}
	r.merge(v, start, end, func(have Value) bool {
		return have.Range == nil && (start > 0 && r.tokens[start-1].text == "or" || SizeForm(SizeKey(have.Any[0])) == SizeForm(SizeKey(v.Any[0])))
	})
}

// quantity reads the number at i and its unit, if it has one.
func (r *reader) quantity(i int) (n float64, unit string, end int) {
	if !r.isNumber(i) {
		return 0, "", i
	}
	end = i + 1
	if w := r.text(end); w != "" && !r.tokens[end].pause() && search.Unit(w, r.tokens[end].gap == 0) != "" &&
		(w != "in" || r.tokens[end].gap == 0) && (r.currency != "GBP" && r.currency != "" || currencies[w] == nil) {
		end++
	}
	n, unit, ok := measure(SizeKey(r.marked(i, end)))
	if !ok {
		return 0, "", i
	}
	return n, unit, end
}

// sizeRange reads bounds on the size that start at i, such as "longer than 180cm",
// "size 10 and up" and "170-180 cm". A bound with no sign of a size is left for a price.
func (r *reader) sizeRange(i int) bool {
	not, at := r.phrase(i, negation, negation)
	m, at := r.phrase(at, smaller, between)
	sure := m == smaller || m == larger
	if r.is(at, isSizeWord) {
		sure, at = true, at+1
	}
	if !r.isNumber(at) || r.store.Bare() || not != nothing && (m == nothing || m > atLeast) {
		return false
	}
	n, unit, end := r.quantity(at)
	if end == at {
		return false
	}
	bounds := &Range{low: 0, high: math.Inf(1), unit: unit}
	after, afterEnd := r.phrase(end, orSmaller, orMore)
	if _, another := r.amount(afterEnd); another || r.text(afterEnd) == "to" || r.text(end) == "plus" || r.text(end) == "budget" {
		after = nothing
	}
	next := end
	if w := r.text(end); w == "to" || w == "and" && m == between {
		next++
	}
	high, highUnit, highEnd := r.quantity(next)
	switch upper := m == smaller || m == below || m == atMost; {
	case highEnd > next && high > n && (next > end || r.tokens[end].gap == '-'):
		if r.store.Has(Size, SizeKey(r.span(at, highEnd))) || r.free(highEnd) && r.store.Has(Size, SizeKey(r.span(at, highEnd+1))) {
			return false // "6-12 months" is one size
		}
		bounds.low, bounds.high, bounds.unit, end = n, high, cmp.Or(highUnit, unit), highEnd
		sure = sure || m == nothing && high-n <= 4 && r.store.Has(Size, r.text(at)) && r.store.Has(Size, r.text(next))
	case m == about && unit != "":
		bounds.low, bounds.high = n*0.97, n*1.03
	case m != nothing && m <= atLeast:
		negated := not != nothing
		bounds.set(n, upper != negated, (m != atMost && m != atLeast) != negated)
	case after != nothing:
		bounds.set(n, after == orLess || after == orSmaller, false)
		sure, end = sure || after == orSmaller || after == orLarger, afterEnd
	default:
		return false
	}
	if !sure && bounds.unit == "" || currencies[r.text(at-1)] != nil || currencies[r.text(end)] != nil && !r.isNumber(end+1) || r.isName(i, end) {
		return false
	}
	if r.is(i, isSizeWord) {
		r.take(i, i+1)
		i++
	}
	if r.ranges++; r.ranges > maxRanges {
		r.Ignored = append(r.Ignored, r.marked(i, end))
	} else {
		r.Values = append(r.Values, Value{Attribute: Size, Any: []string{r.marked(i, end)}, Range: bounds})
	}
	if r.take(i, end); r.oneOf(end, "long", "wide", "tall") {
		r.take(end, end+1)
	}
	return true
}
