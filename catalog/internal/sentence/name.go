package sentence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/storetools/storetools/internal/search"
)

var (
	// asides start a qualifier: a "case for phones" is no phone.
	asides = set("for with without in by from w")
	// bundles leave a thing what it is: a "grip set" is grips.
	bundles = set("set sets pack packs pair pairs bundle")
	// cuts do so in a title: a "Base Layer Top" is a base layer.
	cuts = set("top tops bottom bottoms crew")
	// editions may follow the noun of a title: "Trail Shoe GTX".
	editions = set("pro plus max lite gtx mips iii deluxe premium classic wide petite")
	// groupings name no kind of product: "Glow Series".
	groupings = set("series collection")
)

// A Name is a product's title or type, taken apart.
type Name struct {
	Terms []string
	// Heads are the nouns that it names. In English that is the last word before
	// any qualifier: "case" in "Leather Case for Phones". "Hats & Caps" has two, and
	// "T-Shirt" has both "shirt" and "tshirt".
	Heads []string
	// Several reports that it names more than one thing.
	Several bool
}

// ParseTitle takes a product's title apart.
func ParseTitle(title string) Name { return parseName(title, false) }

// ParseType takes a product's type apart, or the last step of a path of categories.
func ParseType(typ string) Name { return parseName(typ[strings.LastIndexByte(typ, '>')+1:], true) }

func parseName(name string, isType bool) Name {
	var buffer [24]token
	tokens := lex(buffer[:0], name)
	n := Name{Terms: termsOf(tokens)}
	head := -1
	keep := func() {
		if head < 0 || head > 0 && groupings[tokens[head].text] {
			return
		}
		n.Several = n.Heads != nil
		n.Heads = append(n.Heads, tokens[head].term)
		if gap := tokens[head].gap; head > 0 && tokens[head-1].class == word && (gap == ' ' || gap == '-') && !glue[tokens[head-1].text] {
			before := &tokens[head-1]
			if w := tokens[head].text; bundles[w] || cuts[w] && !isType {
				n.Heads = append(n.Heads, before.term)
			}
			if isType || len(before.text) == 1 || tokens[head].gap == '-' {
				n.Heads = append(n.Heads, before.text+tokens[head].term)
			}
		}
		head = -1
	}
	for i := range tokens {
		t := &tokens[i]
		if isType && (t.pause() || t.gap == '&' || t.gap == '/' || t.text == "and") {
			keep()
		} else if head >= 0 && (t.pause() && t.gap != '.' || asides[t.text] && t.gap != '-') {
			break
		}
		describes := IsColor(t.term) || audience(t.text) != 0 || letterSizes[t.text] != "" || editions[t.text] && head >= 0 ||
			i > 0 && tokens[i-1].class == number && units[t.text]
		if t.class == word && (len(t.text) > 2 || t.text == "tv") && !describes && !glue[t.text] {
			head = i
		}
	}
	keep()
	return n
}

// Prose is what a product's description says that bears on conditions.
type Prose struct {
	Audience Audience // after "for", or as a possessive
	Colors   []string // the basic ones
	Denied   []string // the terms in "no leather", "without nuts" and "gluten-free"
}

// ParseProse reads a description.
func ParseProse(text string) (p Prose) {
	before, start := "", -1
	text = strings.ToLower(text) + " "
	for i, r := range text {
		if 'a' <= r && r <= 'z' || r > unicode.MaxASCII && unicode.IsLetter(r) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start < 0 {
			continue
		}
		w := text[start:i]
		switch {
		case before == "no" || before == "non" || before == "without":
			p.Denied = append(p.Denied, search.Term(strings.Clone(w)))
		case w == "free" && before != "" && text[start-1] == '-':
			p.Denied = append(p.Denied, search.Term(strings.Clone(before)))
		case before == "for" || w == "mens" || w == "womens":
			p.Audience |= audience(w)
		case w == "s" && (before == "men" || before == "women" || before == "children"):
			p.Audience |= audience(before)
		}
		if IsColor(w) || w == "grey" {
			if color := search.Term(strings.Clone(w)); !slices.Contains(p.Colors, color) {
				p.Colors = append(p.Colors, color)
			}
		}
		before, start = w, -1
	}
	return p
}
