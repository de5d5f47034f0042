package sentence

import (
	"slices"
	"strconv"
	"strings"
)

var (
	sizeWords  = set("size sizes sized sz")
	colorWords = set("color colour colored coloured")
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
		if nextEnd == next || attribute != v.Attribute {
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
		if size, end := r.size(at, true); end > at && (!r.joined(at) || !r.joined(i)) {
			sizes, end := r.sizeRange(size, end)
			return Size, sizes, end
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
	case audience(w) != 0 && (w != "man" && w != "boy" && w != "girl" && w != "male" && w != "female" || !r.content(i-1) && !r.joined(i+1)):
		return Gender, []string{audience(w).String()}, i + 1
	}
	if !sure && !r.is(i+1, isSizeWord) && !r.is(i+2, isSizeWord) {
		return "", nil, i
	}
	if size, end := r.size(i, like == Size); end > i && (sure || r.is(end, isSizeWord)) && (i == 0 || !r.isNumber(i-2) || like == Size) {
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

// size returns the size at i and its end. If sure, the store need not have it.
func (r *reader) size(i int, sure bool) (string, int) {
	last := i
	for last < i+maxPhrase && r.free(last) && (last == i || r.tokens[last].gap != ',') {
		last++
	}
	for end := last; end > i; end-- {
		cuts := r.free(end) && r.tokens[end].gap == 0 && r.tokens[end].class != symbol || r.text(end-1) == "in" && r.free(end)
		size := r.span(i, end)
		if strings.HasPrefix(r.sentence[r.tokens[end-1].end:], `"`) {
			size += `"`
		}
		if key := SizeKey(size); !cuts && (r.store.Has(Size, key) || IsLetterSize(key) && (sure || r.text(i-1) == "in")) {
			return size, end
		}
	}
	at := i
	if sizeSystems[r.text(i)] {
		at++
	}
	if n := numberWords[r.text(at)]; n > 0 && sure {
		return strconv.FormatInt(n, 10), at + 1
	}
	if !r.isNumber(at) {
		return "", i
	}
	end := at + 1
	if r.free(end) && (r.tokens[end].gap == 0 || units[r.text(end)] && r.text(end) != "in" || sizeSystems[r.text(end)]) {
		end++
	}
	if size := r.span(i, end); sure || r.text(i-1) == "in" || r.store.Has(Size, BareSize(SizeKey(size))) && end > i+1 && !units[r.text(end-1)] {
		return size, end
	}
	return "", i
}

// sizeRange reads the "to 11" that may follow a size at i, and returns the sizes in between.
func (r *reader) sizeRange(first string, i int) (sizes []string, end int) {
	const longest = 12
	at := i
	if r.text(i) == "to" {
		at++
	} else if !r.free(i) || r.tokens[i].gap != '-' {
		return []string{first}, i
	}
	low, lowErr := strconv.ParseFloat(first, 64)
	high, highErr := strconv.ParseFloat(r.text(at), 64)
	if lowErr != nil || highErr != nil || !r.isNumber(at) || high <= low || high > low+longest {
		return []string{first}, i
	}
	for halves := range int(2*(high-low)) + 1 {
		sizes = append(sizes, strconv.FormatFloat(low+float64(halves)/2, 'f', -1, 64))
	}
	return sizes, at + 1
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
		inName := r.joined(i) && r.joined(end)
		if end > i && !inName && (has(Size, SizeKey(size)) || has(Size, BareSize(SizeKey(size))) || IsLetterSize(SizeKey(size)) && has(Size, "m")) {
			r.add(Value{Attribute: Size, Any: []string{size}}, i, end)
			return
		}
	}
	if end := r.longest(i, Color, has); end > i && len(kinds) > 0 && !slices.Contains(kinds, r.tokens[end-1].term) {
		r.add(Value{Attribute: Color, Any: []string{r.span(i, end)}}, i, end)
	}
}

// listsKind reports whether the token at i goes on with a list such as "hats, caps".
func (r *reader) listsKind(i int) bool {
	return r.tokens[i].gap == ',' && r.free(i-1) && r.store.Kinds(r.tokens[i-1].term, false) != nil && r.store.Kinds(r.tokens[i].term, false) != nil
}

// alternates reports whether the nouns at two places are alternatives, as in "hats & caps".
func (r *reader) alternates(first, second int) bool {
	if second == first+1 {
		return strings.ContainsRune("&/,", r.tokens[second].gap)
	}
	return r.alternative(first+1, true) == second && (!r.joined(second) || !r.joined(second-1))
}

// kind finds the word that names what is wanted: the last one before any qualifier
// that the store has a kind of product for.
func (r *reader) kind() []string {
	v := Value{Attribute: Kind}
	var heads []int
	seen := false
	for i := range r.tokens {
		if t := &r.tokens[i]; seen && (asides[t.text] && t.gap != '-' || t.pause() && t.gap != '.' && !r.listsKind(i)) && (heads != nil || r.free(i) && r.content(i+1)) {
			break
		}
		if !r.content(i) || r.tokens[i].class != word {
			continue
		}
		seen = true
		start, kinds := i, []string(nil)
		if r.free(i-1) && r.tokens[i-1].class == word && !r.is(i-1, isGlue) {
			start, kinds = i-1, r.store.Kinds(r.text(i-1)+r.tokens[i].term, false) // "t-shirt", "head set"
		}
		if kinds != nil || start < i && r.text(start) == "t" {
			kinds = r.store.Kinds(r.text(start)+r.tokens[i].term, true)
		}
		if kinds != nil && len(r.text(start)) > 1 {
			kinds = append(kinds, r.store.Kinds(r.tokens[i].term, false)...) // a "trench coat" is not only a "trenchcoat"
		}
		if kinds == nil {
			start, kinds = i, r.store.Kinds(r.tokens[i].term, !r.content(i+1) || r.tokens[i+1].class != word)
		}
		if kinds == nil || start == i && bundles[r.text(i)] && len(heads) > 0 {
			continue
		}
		if heads == nil || !r.alternates(heads[len(heads)-1], start) {
			heads, v.Any, v.Kinds = nil, nil, nil
		}
		heads, v.Any, v.Kinds = append(heads, i), append(v.Any, r.span(start, i+1)), append(v.Kinds, kinds...)
		v.Names = r.names(start, i+1, false)
	}
	if len(heads) > 1 { // no product has all the words of "hats or gloves"
		r.take(heads[0], heads[len(heads)-1]+1)
	}
	if heads != nil {
		r.Values = append(r.Values, v)
	}
	return v.Kinds
}
