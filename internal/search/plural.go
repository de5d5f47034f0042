package search

import (
	"slices"
	"strings"
)

// A plural is the ending of a word in the singular and in the plural, as Fold leaves them.
type plural struct{ one, many string }

// Plurals other than the English ones, which every term has lost. They are applied to the query, in both directions,
// and only a form that the catalog has is used. A stemmer would have to know each word's language beforehand.
var (
	// No pair of English words differs by these.
	plainPlurals = plurals("al:aux ail:aux eau:eaux eu:eux ou:oux au:aux z:ces ao:oes ao:aes ung:ungen heit:heiten heid:heden")

	familyPlurals = [romance + 1][]plural{
		germanic: plurals(":e :en :n :er :ar :r :eren :nen :se a:or e:ar um:en s:zen f:ven"),
		romance: plurals(":es o:i a:e e:i a:i io:i co:chi go:ghi ca:che ga:ghe cia:ce o:a " +
			"al:ais el:eis ol:ois ul:uis il:is m:ns a:y :y :i :uri"),
	}
)

func plurals(list string) []plural {
	var all []plural
	for _, pair := range strings.Fields(list) {
		one, many, _ := strings.Cut(pair, ":")
		all = append(all, plural{one, many})
	}
	return all
}

// readPlurals reads the singular and plural forms of w in a catalog of the given language. It returns the terms that
// it tried, for they may also end a compound.
func (x *Index) readPlurals(w *want, lang language) []string {
	f := forms{written: w.written, minStem: 1}
	f.apply(plainPlurals)
	f.minStem = 2
	if lang > english {
		f.inflect(lang)
	}
	if lang != english && len(w.readings) == 0 {
		f.minStem = 4 // or "cape" would find a cap
		f.inflect(germanic)
		f.inflect(romance)
		f.minStem = 3
		f.apply(likelyPlurals)
	}
	for _, term := range f.terms {
		if r := x.read(w, term, pluralTrust); r != nil {
			r.loose = lang == unknown && (w.text == term+"er" || term == w.text+"er") // a sander is not sand
		}
	}
	return f.terms
}

// likelyPlurals are safe for short words too, in a catalog that may be English.
var likelyPlurals = plurals(":es :en o:i")

// forms collects the terms of the other forms of a word.
type forms struct {
	written string
	minStem int
	terms   []string
}

func (f *forms) add(word string) {
	if term := Term(word); len(term) > 2 && !slices.Contains(f.terms, term) {
		f.terms = append(f.terms, term)
	}
}

func (f *forms) apply(rules []plural) {
	for _, p := range rules {
		f.swap(p.one, p.many)
		f.swap(p.many, p.one)
	}
}

func (f *forms) swap(from, to string) {
	if stem, ok := strings.CutSuffix(f.written, from); ok && len(stem) >= f.minStem {
		f.add(stem + to)
	}
}

var umlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

func (f *forms) inflect(lang language) {
	f.apply(familyPlurals[lang])
	if lang != germanic {
		return
	}
	f.respellDutch()
	if plain := umlauts.Replace(f.written); plain != f.written { // "huete" for "Hüte"
		other := forms{plain, f.minStem, f.terms}
		other.add(plain)
		other.apply(familyPlurals[lang])
		f.terms = other.terms
	}
}

// respellDutch adds the forms whose spelling changes before -en: "tas" and "tassen", "doos" and "dozen".
func (f *forms) respellDutch() {
	stem, many := strings.CutSuffix(f.written, "en")
	n := len(stem)
	if n < 3 || isVowel(stem[n-1]) || stem[n-1] > 'z' {
		return
	}
	last := stem[n-1:]
	switch {
	case many && stem[n-1] == stem[n-2]:
		f.add(stem[:n-1])
	case many && isVowel(stem[n-2]):
		f.add(stem[:n-1] + stem[n-2:n-1] + unvoiced.Replace(last))
	case !many && isVowel(stem[n-2]) && stem[n-2] == stem[n-3]:
		f.add(stem[:n-2] + last + "en")
		f.add(stem[:n-2] + voiced.Replace(last) + "en")
	case !many && isVowel(stem[n-2]):
		f.add(stem + last + "en")
	}
}

var voiced, unvoiced = strings.NewReplacer("s", "z", "f", "v"), strings.NewReplacer("z", "s", "v", "f")
