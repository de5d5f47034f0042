package catalog

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog/internal/sentence"
)

// vocabulary answers a sentence's questions about an index, whose lock the caller holds.
type vocabulary struct{ *Index }

func (x vocabulary) Has(attribute, text string) bool { return x.count(attribute, text) > 0 }

func (x vocabulary) KindHas(kinds []string, attribute, text string) bool {
	have := x.listed[attribute][text]
	for _, kind := range kinds {
		for _, field := range []string{asType, asHead, asTag} {
			if overlap(have, x.listed[field][kind]) {
				return true
			}
		}
	}
	return len(kinds) == 0 && len(have) > 0
}

func (x vocabulary) KindSays(kinds []string, term string, anywhere bool) bool {
	for _, kind := range kinds {
		for _, field := range []string{asType, asHead, asTag} {
			if x.text.AnyHas(x.listed[field][kind], term, anywhere) {
				return true
			}
		}
	}
	named, all := x.text.Count(term)
	return len(kinds) == 0 && (named > 0 || anywhere && all > 0)
}

func (x vocabulary) Share(term string) float64 {
	_, all := x.text.Count(term)
	if x.partial || all == 0 {
		return 0
	}
	return float64(all) / float64(len(x.byID))
}

// overlap reports whether two sorted lists share a slot.
func overlap(a, b []int32) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, slot := range a {
		i, found := slices.BinarySearch(b, slot)
		if b = b[i:]; found {
			return true
		}
	}
	return false
}

// lookalikes are searched for as synonyms, but a store that sells both tells them apart.
var lookalikes = []string{"coat", "jacket", "hoodie", "sweatshirt"}

func (x vocabulary) Kinds(term string, widely bool) (kinds []string) {
	if x.isKind(term) {
		kinds = append(kinds, term)
	}
	if widely && len(x.slots) > 0 && (kinds == nil || !slices.Contains(lookalikes, term)) {
		for _, other := range x.text.Meanings(term) {
			if x.isKind(other) || kinds != nil {
				kinds = append(kinds, other)
			}
		}
	}
	return kinds
}

// isKind reports whether a term is the noun of a type or a tag, or of at least a
// third of the titles that have it.
func (x *Index) isKind(term string) bool {
	heads := x.count(asHead, term)
	return x.count(asType, term) > 0 || x.count(asTag, term) > 0 || heads > 0 && 3*heads >= x.count(inTitle, term)
}

func (x vocabulary) Follows(first, second string) bool { return x.pairs[pairKey(first, second)] > 0 }

func (x vocabulary) Bare() bool { return len(x.byID) > 0 && len(x.values) == 0 && !x.hasTypes() }

func (x vocabulary) IsTitle(terms []string) bool { return x.pairs[titleKey(terms)] > 0 }

func titleKey(terms []string) (k uint64) {
	for _, term := range terms {
		k = 31*k + maphash.String(pairSeed, term)
	}
	return k
}

var pairSeed = maphash.MakeSeed()

func pairKey(first, second string) uint64 {
	return maphash.Comparable(pairSeed, [2]string{first, second})
}

// kindTest returns the test for a kind of product, asked for with these terms, in a
// sentence that has all those.
//
// A product is of a kind if that is the noun of its type. It also is if that is the noun
// of its title, or a tag, unless the store has a type for the kind and the product is
// clearly of another: a "Krypto Chain" among the locks is no chain.
func (x *Index) kindTest(v sentence.Value, terms, all []string) *test {
	t := &test{attribute: sentence.Kind, label: "kind " + strings.Join(v.Any, " or "), names: v.Names, keys: make([]key, 0, 4*len(v.Kinds))}
	typed := x.typed(v.Kinds)
	for _, kind := range v.Kinds {
		t.keys = append(t.keys, key{asType, kind}, key{asHead, kind}, key{asTag, kind}, key{inTitle, kind})
	}
	// Where there are "Ski Boots", a snowboard boot that mentions skis is none. Nor is a
	// "Floor Lamp" that looks good beside a table a table lamp.
	var modifiers []string
	for _, term := range terms {
		sorts := func(kind string) bool {
			return x.typePairs[pairKey(term, kind)] > 0 || (x.count(asType, term) > 0 || sentence.IsTrade(term)) && vocabulary{x}.Follows(term, kind)
		}
		if len(v.Any) == 1 && x.hasTypes() && !slices.Contains(v.Kinds, term) && slices.ContainsFunc(v.Kinds, sorts) && sentence.AudienceOf(term) == 0 {
			modifiers = append(modifiers, term)
		}
	}
	if modifiers != nil && !hasAny(sentence.Terms(v.Any[0]), modifiers) {
		t.label = "kind " + strings.Join(modifiers, " ") + " " + v.Any[0]
	}
	if t.not = v.Not; t.not {
		t.label = "not " + t.label
	}
	t.has = func(p *Product, f *facts) bool {
		typ, category := &f.shelf.typ, &f.shelf.category
		if len(f.title.Terms) > 1 && hasRun(all, f.title.Terms) && hasAny(f.title.Terms, v.Kinds) {
			return true // it was asked for by name
		}
		for _, m := range modifiers {
			named := slices.Contains(typ.Terms, m) || slices.Contains(category.Terms, m) || slices.Contains(f.title.Terms, m)
			if !named && !tagged(p, m, v.Kinds, typ.Heads == nil || sentence.IsTrade(m) && !x.typed([]string{m})) {
				return false
			}
		}
		titled := hasAny(f.title.Heads, v.Kinds)
		for _, name := range []*sentence.Name{typ, category} {
			if hasAny(name.Heads, v.Kinds) {
				// A scarf among the "Hats & Scarves" is no hat, nor a "Saddle Bag" among the saddles a saddle.
				return titled || (!name.Several || !hasAny(name.Heads, f.title.Heads)) && !x.describes(&f.title, v.Kinds)
			}
		}
		if len(typ.Heads) == 0 && !titled && x.mayName(f.title.Terms, v.Kinds) {
			return true
		}
		if !titled && (typed && typ.Heads != nil || !hasAny(f.tagKinds, v.Kinds) || x.describes(&f.title, v.Kinds)) {
			return false
		}
		return titled && !typed || !slices.ContainsFunc(typ.Heads, x.isClear)
	}
	return t
}

// tagged reports whether a product has a tag such as "ski boots", with a modifier and one of
// the kinds. If alone is set, the modifier is enough.
func tagged(p *Product, modifier string, kinds []string, alone bool) bool {
	return slices.ContainsFunc(p.Tags, func(tag string) bool {
		if !alone && !strings.ContainsAny(tag, " -_") {
			return false
		}
		terms := sentence.Terms(tag)
		return slices.Contains(terms, modifier) && (alone || hasAny(terms, kinds))
	})
}

// describes reports whether a title has one of the kinds only to describe its own noun,
// which is another that the store has a type or tag for.
func (x *Index) describes(title *sentence.Name, kinds []string) bool {
	if len(title.Heads) == 0 {
		return false
	}
	noun := title.Heads[0]
	at := slices.Index(title.Terms, noun)
	return at > 0 && slices.Contains(kinds, title.Terms[at-1]) && x.count(asType, noun)+x.count(asTag, noun) > 0
}

// mayName gives a title the benefit of the doubt, since titles often go on past their
// noun: it has one of the kinds, not after "for" and not right before another kind.
func (x *Index) mayName(title, kinds []string) bool {
	for i, term := range title {
		if term == "for" || term == "with" {
			break
		}
		if slices.Contains(kinds, term) && (i+1 == len(title) || !x.isKind(title[i+1])) {
			return true
		}
	}
	return false
}

// typed reports whether the store has a type for one of the kinds.
func (x *Index) typed(kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return x.count(asType, kind) > 0 })
}

// isClear reports whether the noun of a type says what its products are, as "lock"
// does and "apparel" does not: it is the noun of most of their titles too.
func (x *Index) isClear(noun string) bool { return 2*x.count(asBoth, noun) > x.count(asType, noun) }
