package sentence

import (
	"slices"
	"strings"
)

// A Store says which names and values its products have.
type Store interface {
	// Has reports whether a product has a value: the [SizeKey] of a size, or the terms
	// of a brand or a color, joined by spaces. For [Word] it is a value of any other option,
	// for [Option] a term of an option's name, and for [Kind] and [Type] the noun of a title and of a type.
	Has(attribute, key string) bool

	// KindHas is Has among the products of some kinds, or all if there are none.
	KindHas(kinds []string, attribute, key string) bool

	// KindSays reports whether a product of some kinds, or any if there are none, has a term in its
	// title, type, tags or options. If anywhere is set, its description counts too.
	KindSays(kinds []string, term string, anywhere bool) bool

	// Share returns the part of all the store's products that have a term anywhere, or 0 if that is not known.
	Share(term string) float64

	// Kinds returns the store's terms for the kind of product that a term names, if it names
	// one. If widely is set, it also tries synonyms and corrections.
	Kinds(term string, widely bool) []string

	// Follows reports whether a title or brand has the second term right after the first.
	Follows(first, second string) bool

	// Bare reports whether the store's products have only text: no types and no options.
	// Colors and genders are then plain words.
	Bare() bool

	// IsTitle reports whether some terms are a product's whole title.
	IsTitle(terms []string) bool
}

// An Order is a way to sort that a sentence asks for.
type Order uint8

// The orders.
const (
	Unsorted Order = iota
	Cheapest
	Dearest
	Newest
	BestSelling
)

// A Reading is what a sentence asks for.
type Reading struct {
	Words    string   // the sentence without its conditions, but with the kind of product
	General  string   // a kind that Words leaves out, because it covers others
	Terms    []string // of the words in Words that say something
	AllTerms []string // of the whole sentence
	Values   []Value
	Prices   []Price
	Foreign  []string // bounds in another currency, as they were typed
	Ignored  []string // words that tell of the shopper, and size ranges beyond the limit, as they were typed
	Hints    []string // words that no product needs, but that raise one which has them
	Order    Order

	PercentOff                           int // the least discount, if Reduced is set
	Reduced, FullPrice, InStock, SoldOut bool

	// KindInWords reports that Values has a kind to look for, and Words still names it.
	KindInWords bool

	// Doubtful reports that Words lost words which a store could have in a name.
	Doubtful bool
}

// A Value asks for an attribute to be any of some values, or none of them.
type Value struct {
	Attribute string
	Any       []string // as they were typed
	Not       bool
	Kinds     []string // for a kind, what [Store.Kinds] returned
	Range     *Range   // for sizes between bounds
	Implied   bool     // for a gender that follows from who will get the product

	// Names holds the value's terms together with a word beside it. A product with one of
	// them in its title was asked for by name, as the red "Black Diamond Jacket" is.
	Names [][]string
}

// A sentence is read up to these limits, which bound the work.
const (
	maxBytes  = 1024
	maxTokens = 64
	maxPhrase = 6 // tokens in a brand or a value
	maxRanges = 3 // of sizes, each of which may be tried on every product
)

// minName is the fewest terms of a title that is read only as a name. "Black Belt" may
// be a title, but the shopper would take other black belts too.
const minName = 3

type reader struct {
	Reading
	sentence   string
	tokens     []token
	taken      uint64 // a bit for each token that is part of a condition
	background uint64 // a bit for each token that may tell of the shopper; see [reader.findRequest]
	store      Store
	currency   string
	places     int
	ranges     int // how many of sizes have been read
}

// A Sentence is a text taken apart into words, which can then be read for any store.
type Sentence struct {
	text   string
	tokens []token
	terms  []string
}

// Parse takes a sentence apart.
func Parse(text string) Sentence {
	text = strings.ToValidUTF8(text[:min(len(text), maxBytes)], " ")
	tokens := lex(make([]token, 0, min(strings.Count(text, " ")+2, maxTokens)), text)
	if len(tokens) > maxTokens {
		text, tokens = text[:tokens[maxTokens].start], tokens[:maxTokens]
	}
	for i := range tokens {
		tokens[i].usage = usages[tokens[i].text]
	}
	return Sentence{text, tokens, termsOf(tokens)}
}

// Read reads s for a store whose currency has so many decimal places.
func (s Sentence) Read(store Store, currency string, places int) Reading {
	typed := s.text
	s = s.corrected(store)
	r := reader{sentence: s.text, tokens: s.tokens, store: store, currency: currency, places: places}
	r.Doubtful = s.text != typed
	if r.AllTerms = s.terms; len(r.AllTerms) >= minName && store.IsTitle(r.AllTerms) {
		r.KindInWords = r.kind(0) != nil
		r.taken = 0
		r.finish()
		return r.Reading
	}
	for i := range r.tokens {
		if r.free(i) && (r.tokens[i].class != word || r.tokens[i].usage != nil) {
			_ = r.age(i) || r.owned(i) || r.discount(i) || r.round(i) || r.sizeRange(i) || r.price(i)
		}
	}
	for i := range r.tokens {
		if r.free(i) {
			r.condition(i)
		}
	}
	if r.taken != 0 || r.hasContent() {
		r.dropFiller()
	}
	kinds := r.kind(r.findRequest())
	for i := range r.tokens {
		r.bareValue(i, kinds)
	}
	r.dropBackground(kinds)
	for i := range r.tokens {
		r.either(i, kinds)
	}
	r.finish()
	return r.Reading
}

func (r *reader) free(i int) bool { return 0 <= i && i < len(r.tokens) && r.taken&(1<<i) == 0 }

// text returns the token at i, or "" if there is none or it is taken.
func (r *reader) text(i int) string {
	if !r.free(i) {
		return ""
	}
	return r.tokens[i].text
}

// oneOf reports whether the token at i is free and is one of some words.
func (r *reader) oneOf(i int, words ...string) bool { return slices.Contains(words, r.text(i)) }

func (r *reader) take(start, end int) {
	for i := start; i < end; i++ {
		r.taken |= 1 << i
	}
}

// span returns tokens as they were typed.
func (r *reader) span(start, end int) string {
	return r.sentence[r.tokens[start].start:r.tokens[end-1].end]
}

func (r *reader) content(i int) bool { return r.free(i) && r.tokens[i].class != symbol && !r.idle(i) }

func (r *reader) hasContent() bool {
	for i := range r.tokens {
		if r.content(i) {
			return true
		}
	}
	return false
}

// joined reports whether a name in the store has the token at i right after the one before.
func (r *reader) joined(i int) bool {
	return 0 < i && i < len(r.tokens) && r.store.Follows(r.tokens[i-1].term, r.tokens[i].term)
}

// isName reports whether tokens that look like a condition are part of a name: the
// store has them in a row with a word beside them, or they are all that was said.
func (r *reader) isName(start, end int) bool {
	r.Doubtful = true
	for i := start + 1; i < end; i++ {
		if !r.joined(i) {
			return false
		}
	}
	return r.content(start-1) && r.joined(start) || r.content(end) && r.joined(end) || end-start == len(r.tokens) && end > 1
}

// condition reads the fixed phrase or the value that starts at i.
func (r *reader) condition(i int) bool {
	if r.holds(i) {
		r.take(i, i+1)
		return true
	}
	if r.briefExclusion(i) {
		return true
	}
	m, end := r.phrase(i, negation, aside)
	if brandEnd := r.brand(i); brandEnd > i && brandEnd >= end {
		m = nothing // "New Balance"
	}
	switch m {
	case nothing:
		v, end := r.value(i, false)
		if end > i {
			r.add(v, i, end)
		}
		return end > i
	case negation:
		return r.exclusion(i, end)
	}
	doubtful := r.Doubtful
	if r.isName(i, end) {
		return false
	}
	r.Doubtful = doubtful || end == i+1 && !strings.HasSuffix(r.text(i), "est") && r.content(end)
	if r.text(i) == "new" && end == i+1 && (r.oneOf(i-1, "a", "some") || r.has(i-1, asks) && r.text(i-1) != "any") {
		m = aside // "I need a new harness"
	}
	r.apply(m, false)
	if m >= cheapest && m <= bestSelling && (r.isNumber(i-1) && len(r.text(i-1)) < 3 || numberWords[r.text(i-1)] > 0) && (!r.content(i-2) || r.text(i-2) == "top") {
		if i--; r.text(i-1) == "top" { // "top 3 cheapest"
			i--
		}
	}
	r.take(i, end)
	return true
}

func (r *reader) apply(m meaning, negated bool) {
	switch m {
	case onSale, fullPrice:
		r.Reduced = (m == onSale) != negated
		r.FullPrice = !r.Reduced
	case inStock, soldOut:
		r.InStock = (m == inStock) != negated
		r.SoldOut = !r.InStock
	case cheapest, dearest, newest, bestSelling:
		if !negated && r.Order != Cheapest && r.Order != Dearest { // "from cheapest to dearest"
			r.Order = Cheapest + Order(m-cheapest)
		} else if negated && m == dearest {
			r.Order = Cheapest // "not too expensive"
		}
	case forWomen, forMen, forGirls, forBoys:
		r.Values = append(r.Values, Value{Attribute: Gender, Any: []string{(Women << (m - forWomen)).String()}, Not: negated, Implied: !negated})
	case forAdults:
		r.Values = append(r.Values, Value{Attribute: Gender, Any: []string{Kids.String()}, Not: !negated})
	}
}

// alternative returns where the next of several values starts, after an "or" at i, or else i.
func (r *reader) alternative(i int, orAnd bool) int {
	if w := r.text(i); w != "or" && w != "nor" && (w != "and" || !orAnd) {
		return i
	}
	for i++; r.text(i) == "a" || r.text(i) == "in" || r.text(i) == "by" || r.text(i) == "from"; {
		i++
	}
	return i
}

// add records a value. Two of one attribute are alternatives, since a variant has only one.
func (r *reader) add(v Value, start, end int) {
	if v.Attribute == Size && !v.Not {
		r.addSize(v, start, end)
	} else {
		r.merge(v, start, end, func(have Value) bool { return !have.Implied })
	}
}

// merge records a value, as an alternative to an earlier one of its attribute that is alike.
func (r *reader) merge(v Value, start, end int, alike func(Value) bool) {
	if !v.Not {
		v.Names = r.names(start, end, true)
	}
	r.take(start, end)
	i := slices.IndexFunc(r.Values, func(have Value) bool { return have.Attribute == v.Attribute && have.Not == v.Not && alike(have) })
	if i < 0 {
		r.Values = append(r.Values, v)
		return
	}
	r.Values[i].Any, r.Values[i].Names = append(r.Values[i].Any, v.Any...), append(r.Values[i].Names, v.Names...)
}

// names returns the runs of terms that titles in the store make of some tokens and a neighbor.
func (r *reader) names(start, end int, leftToo bool) (names [][]string) {
	if leftToo && start > 0 && !glue[r.tokens[start-1].text] && r.joined(start) {
		names = append(names, termsOf(r.tokens[start-1:end]))
	}
	if r.joined(end) && (!glue[r.tokens[end].text] || r.joined(end+1)) {
		names = append(names, termsOf(r.tokens[start:end+1]))
	}
	return names
}

// dropFiller takes the words that say nothing, unless they are part of a name or a code.
func (r *reader) dropFiller() {
	var drop uint64
	for i := range r.tokens {
		w := r.text(i)
		if !r.is(i, isFiller) || i > 0 && r.tokens[i].gap == 0 || r.free(i+1) && r.tokens[i+1].gap == 0 {
			continue
		}
		left, right := r.joined(i), r.joined(i+1)
		inName := left && (r.content(i-1) || r.joined(i-1) && r.free(i-2)) || right && (r.content(i+1) || r.joined(i+2) && r.free(i+2))
		means := (w == "gift" || w == "one") && r.content(i+1) ||
			nouns[w] && (r.store.Has(Type, r.tokens[i].term) && w != "wear" || r.taken == 0 && (r.content(i-1) || r.content(i+1)) && r.store.Has(Kind, r.tokens[i].term))
		if !inName && !means {
			drop |= 1 << i
			if !r.has(i, isPersonal|asks) && (r.content(i-1) || r.content(i+1)) {
				r.Hints = append(r.Hints, w)
			}
		}
	}
	r.taken |= drop
}

// finish sets Words to what is left of the sentence.
func (r *reader) finish() {
	isTaken := func(i int) bool { return 0 <= i && i < len(r.tokens) && !r.free(i) }
	for i := range r.tokens {
		if r.is(i, isGlue) && isTaken(i-1) && (r.text(i) != "for" && r.text(i) != "with" || r.taken&(1<<i-1) == 1<<i-1) {
			r.take(i, i+1)
		}
	}
	for i := len(r.tokens) - 1; i >= 0; i-- {
		if r.is(i, isGlue) && (isTaken(i+1) || i+1 == len(r.tokens) && r.taken != 0) {
			r.take(i, i+1)
		}
	}
	var runs []string
	r.Terms = make([]string, 0, len(r.tokens))
	for i := 0; i < len(r.tokens); i++ {
		start := i
		for ; r.free(i); i++ {
			if r.content(i) {
				r.Terms = append(r.Terms, r.tokens[i].term)
			}
		}
		if i > start && r.taken != 0 {
			end := r.tokens[i-1].end
			end += len(r.sentence[end:]) - len(strings.TrimLeft(r.sentence[end:], `"#`))
			runs = append(runs, r.sentence[r.tokens[start].start:end])
		}
	}
	if r.Words = strings.Join(runs, " "); r.taken == 0 {
		r.Words = strings.TrimSpace(r.sentence)
	}
}
