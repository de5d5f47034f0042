package sentence

import (
	"slices"
	"strings"
)

var (
	sizeWords   = set("size sizes sized sz mondo mondopoint waist length inseam leg")
	lengthWords = set("length inseam leg")
	colorWords  = set("color colour colored coloured")
	// tones narrow a color.
	tones = set("light dark pale deep bright")
)

// value reads the brand, gender, color or size at i, with its alternatives, and returns
// its end. Unless sure that there is a value, it leaves those that may be plain words
// to bareValue.
func (r *reader) value(i int, sure bool) (v Value, end int) {
	v.Attribute, v.Any, end = r.oneValue(i, sure, "")
	for end > i && r.free(end) {
		next := r.alternative(end, true)
		if gap := r.tokens[end].gap; next == end && gap != '/' && gap != ',' {
			break
		}
		attribute, values, nextEnd := r.oneValue(next, true, v.Attribute)
		if nextEnd == next || attribute != v.Attribute || lengthWords[r.text(next)] || lengthWords[r.text(nextEnd-1)] {
			break
		}
		if both := v.Attribute == Color && !sure && (r.text(end) == "and" || r.tokens[end].gap == '/'); both {
			v.Any[len(v.Any)-1] = r.span(i, nextEnd) // "black and white" is one color
		} else {
			v.Any = append(v.Any, values...)
		}
		end = nextEnd
	}
	return v, end
}

// oneValue reads a single value. If it is an alternative, like is the attribute of the one before.
func (r *reader) oneValue(i int, sure bool, like string) (attribute string, values []string, end int) {
	if !r.free(i) {
		return "", nil, i
	}
	w := r.text(i)
	if r.is(i, isSizeWord) {
		at := i + 1
		for r.text(at) == "is" || r.text(at) == "of" || r.text(at) == "=" {
			at++
		}
		if size, end := r.size(at, true); end > at && (!r.joined(at) || !r.joined(i)) && (filler[w] || r.isNumber(at) && !r.joined(i)) {
			return Size, []string{r.namedSize(w, size)}, end
		}
	}
	if r.is(i, isColorWord) {
		if end := r.color(i+1, true); end > i+1 {
			return Color, []string{r.span(i+1, end)}, end
		}
	}
	sure = sure || r.text(i-1) == "in"
	brand, color := r.brand(i), r.color(i, sure || r.is(i+1, isColorWord))
	switch {
	case brand > i && (brand > color || r.text(i-1) == "by" || r.text(i-1) == "from"):
		return Brand, []string{r.span(i, brand)}, brand
	case color > i:
		r.Doubtful = r.Doubtful || r.content(color) && r.content(color+1)
		return Color, []string{r.span(i, color)}, color
	case audience(w) != 0 && !r.store.Bare() && (w != "man" && w != "boy" && w != "girl" && w != "male" && w != "female" || !r.content(i-1) && !r.joined(i+1)):
		return Gender, []string{audience(w).String()}, i + 1
	}
	if !sure && !r.is(i+1, isSizeWord) && !r.is(i+2, isSizeWord) {
		return "", nil, i
	}
	size, end := r.size(i, like == Size || r.isNumber(i) && r.text(i+1) == "waist")
	if end > i && r.is(end, isSizeWord) && !r.idle(end) && r.isNumber(i) {
		return Size, []string{r.namedSize(r.text(end), size)}, end + 1 // "32 waist"
	}
	if end > i && (sure || r.is(end, isSizeWord) && r.idle(end) && !r.isNumber(end+1)) && (i == 0 || !r.isNumber(i-2) || like == Size) {
		return Size, []string{size}, end
	}
	return "", nil, i
}

// longest returns the end of the longest run of tokens at i that is a brand or a color of the store's.
func (r *reader) longest(i int, attribute string, has func(attribute, key string) bool) int {
	best, key, start := i, "", Start+Brand
	if attribute == Color {
		start = Start + Color
	}
	for j := i; j < i+maxPhrase && r.free(j) && (j == i || r.tokens[j].gap != ','); j++ {
		t := r.tokens[j].term
		if r.tokens[j].class == symbol || t == "and" && j > i {
			continue
		}
		if key != "" {
			t = key + " " + t
		}
		if key = t; has(attribute, key) {
			best = j + 1
		} else if !r.store.Has(start, key) {
			break
		}
	}
	return best
}

// Keys returns the key under which [Store.Has] is asked for a value with these terms.
// For each of the starts, it is asked under the attribute with [Start] before it.
func Keys(terms []string) (key string, starts []string) {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t string) bool { return t == "and" })
	for n := 1; n < min(len(terms), maxPhrase); n++ {
		starts = append(starts, strings.Join(terms[:n], " "))
	}
	return strings.Join(terms, " "), starts
}

// brand returns the end of the brand at i. One that is also an everyday word, such
// as "On" or "Bell", needs a sign that the brand is meant.
func (r *reader) brand(i int) int {
	end := r.longest(i, Brand, r.store.Has)
	if end != i+1 || r.text(i-1) == "by" || r.text(i-1) == "from" && !r.idle(i) {
		return end
	}
	if r.idle(i) {
		if first := r.sentence[r.tokens[i].start]; first < 'A' || first > 'Z' || !r.content(end) {
			return i
		}
	}
	if r.store.Kinds(r.tokens[i].term, false) != nil {
		for j := range r.tokens {
			if j != i && r.content(j) && r.store.Kinds(r.tokens[j].term, false) != nil {
				return end
			}
		}
		return i
	}
	return end
}

// color returns the end of the color at i. Unless sure, it has a basic color in it.
func (r *reader) color(i int, sure bool) int {
	if !r.content(i) || r.store.Bare() {
		return i
	}
	isBasic := func(t token) bool { return IsColor(t.term) }
	switch end := r.longest(i, Color, r.store.Has); {
	case end > i && (sure && r.tokens[i].class == word || slices.ContainsFunc(r.tokens[i:end], isBasic)) &&
		(end == i+1 || sure || r.store.Kinds(r.tokens[end-1].term, false) == nil):
		return end
	case isBasic(r.tokens[i]) && (r.text(i) != "navy" || r.text(i+1) != "blue"):
		return i + 1
	case (tones[r.text(i)] || r.text(i) == "navy") && r.free(i+1) && isBasic(r.tokens[i+1]) && r.store.Kinds(r.tokens[i].term, false) == nil:
		return i + 2
	}
	return i
}

// either reads words that are alternatives, as in "wool or cashmere". Beside a value, a word
// is one more, which the store lacks: "Norda or Acme".
func (r *reader) either(i int, kinds []string) {
	if r.tokens[i].text != "or" || i == 0 || i+1 == len(r.tokens) || r.store.Bare() || r.joined(i) && r.joined(i+1) {
		return
	}
	isWord := func(j int) bool { return r.content(j) && r.tokens[j].gap != 0 || j == 0 && r.content(0) }
	plain := func(j int) bool { return isWord(j) && !slices.Contains(kinds, r.tokens[j].term) && !r.isKind(j) }
	if plain(i-1) && plain(i+1) && (kinds != nil || r.content(i+2)) {
		r.Values = append(r.Values, Value{Attribute: Word, Any: []string{r.span(i-1, i), r.span(i+1, i+2)}})
		r.take(i-1, i+2)
		return
	}
	for n := range r.Values {
		v := &r.Values[n]
		if v.Not || v.Attribute != Brand && v.Attribute != Color && v.Attribute != Size {
			continue
		}
		for _, side := range [][2]int{{i - 1, i + 1}, {i + 1, i - 1}} {
			value, other := r.span(side[0], side[0]+1), side[1]
			if plain(other) && slices.ContainsFunc(v.Any, func(s string) bool { return slices.Contains(strings.Fields(s), value) }) {
				v.Any = append(v.Any, r.span(other, other+1))
				r.take(min(i, other), max(i, other)+1)
			}
		}
	}
}

// bareValue reads a size or color that nothing marks as one, such as the "158" of
// "158 snowboard". It is one only if products of the wanted kind come in it.
func (r *reader) bareValue(i int, kinds []string) {
	if !r.content(i) || r.store.Bare() || i > 0 && r.free(i-1) && r.tokens[i].gap == 0 || len(kinds) > 0 && slices.Contains(kinds, r.tokens[i].term) {
		return
	}
	has := func(attribute, key string) bool { return r.store.KindHas(kinds, attribute, key) }
	if r.store.Has(Size, "") {
		size, end := r.size(i, false)
		// The 9 of "Clifton 9" is part of its name, and "a large dog" tells of the dog.
		inName := r.joined(i) && (r.joined(end) || end == i+1 && r.isNumber(i) && r.content(i-1) && !r.store.Has(Type, r.tokens[i-1].term))
		if key := SizeKey(size); end > i && !inName && (r.background&(1<<i) == 0 || !r.content(end)) &&
			(hasSize(has, key) || has(Size, BareSize(key)) || IsLetterSize(key) && has(Size, "m")) {
			r.add(Value{Attribute: Size, Any: []string{size}}, i, end)
			return
		}
	}
	if end := r.longest(i, Color, has); end > i && len(kinds) > 0 && r.background&(1<<i) == 0 && !slices.Contains(kinds, r.tokens[end-1].term) {
		r.add(Value{Attribute: Color, Any: []string{r.span(i, end)}}, i, end)
	}
}
