package sentence

import (
	"slices"
	"strings"
)

// narrower holds the kinds of product that a general word covers. Those after the
// semicolon count only in a store that has no type of the general name.
var narrower = func() map[string][2][]string {
	const (
		shoes  = "sneaker trainer loafer oxford brogue moccasin espadrille footwear "
		tops   = "shirt tshirt tee blouse tank camisole polo "
		pants  = "jeans chino jogger legging sweatpants "
		coats  = "parka anorak raincoat windbreaker "
		others = "top pants trousers shorts skirt dress sweater hoodie sweatshirt cardigan jacket coat vest"
	)
	m := map[string][2][]string{}
	for line := range strings.Lines(`shoe: ` + shoes + `; heel pump flat mule clog sandal boot slipper
		footwear: ` + shoes + `shoe heel pump flat mule clog sandal boot slipper;
		top: ; ` + tops + `
		pants trousers: ; ` + pants + `
		bottom: ; pants trousers shorts skirt ` + pants + `
		coat jacket: ; ` + coats + `
		outerwear: ; jacket coat vest ` + coats + `
		clothes clothing apparel: ; ` + tops + pants + coats + others + `
		knitwear: ; sweater jumper pullover cardigan
		hat headwear: ; hat beanie cap fedora beret
		glove: ; mitten mitt
		bag: ; backpack tote duffel handbag purse clutch satchel
		handbag purse: ; bag clutch tote satchel
		lead: ; leash
		carpet: ; rug
		jewelry: ; ring necklace earring bracelet pendant brooch anklet
		board: ; snowboard surfboard skateboard
		light lighting: ; lamp sconce chandelier lantern headlamp
		furniture: ; sofa couch chair armchair table desk bed bench stool dresser bookcase
		chair: armchair recliner;
		sofa couch: sectional loveseat;
		cookware: ; pan pot skillet saucepan wok
		pan: skillet saucepan;`) {
		general, kinds, _ := strings.Cut(line, ":")
		always, untyped, _ := strings.Cut(kinds, ";")
		for _, term := range Terms(general) {
			m[term] = [2][]string{Terms(always), Terms(untyped)}
		}
	}
	return m
}()

// CutGeneral splits off the last of some words if it may cover other kinds of product in a store
// of which only a part is known.
func CutGeneral(words string, store Store) (rest, general string) {
	at := strings.LastIndexByte(words, ' ') + 1
	if terms := Terms(words[at:]); len(terms) == 1 {
		if lists, ok := narrower[terms[0]]; ok && (len(lists[0]) > 0 || !store.Has(Type, terms[0])) {
			return strings.TrimSpace(words[:at]), words[at:]
		}
	}
	return words, ""
}

// covered returns the store's kinds that a more general term covers, as "shoes" does sneakers.
func (r *reader) covered(term string) (kinds []string) {
	lists, ok := narrower[term]
	if !ok || r.store.Bare() || len(r.AllTerms) > 1 && r.store.IsTitle(r.AllTerms) {
		return nil
	}
	typed := r.store.Has(Type, term)
	for i, list := range lists {
		for _, kind := range list {
			if kind != term && (i == 0 || !typed) && (r.store.Has(Type, kind) || !typed && r.store.Kinds(kind, false) != nil) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// isKind reports whether the token at i is a word for a kind of product that the store has.
func (r *reader) isKind(i int) bool {
	return r.content(i) && r.tokens[i].class == word && !r.has(i, isAnimal) && (r.store.Kinds(r.tokens[i].term, false) != nil || r.covered(r.tokens[i].term) != nil)
}

var containers = set("bag bags box bottle bottles jar tin can cans tub pouch sack pack tube")

// holds reports whether the token at i only holds what is wanted, as in "a 15 lb bag of rice".
func (r *reader) holds(i int) bool {
	if !containers[r.text(i)] || i < 2 || r.tokens[i-2].class != number || !units[r.tokens[i-1].text] || r.joined(i) {
		return false
	}
	for j := range i {
		if r.isKind(j) {
			return true
		}
	}
	return r.text(i+1) == "of"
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

// kind finds the word from a place on that names what is wanted: the last one before any
// qualifier that the store has a kind of product for.
func (r *reader) kind(from int) []string {
	v := Value{Attribute: Kind}
	var heads []int
	seen, general := false, false
	for i := from; i < len(r.tokens); i++ {
		t := &r.tokens[i]
		qualifies := asides[t.text] && t.gap != '-' && (!r.isNumber(i+1) || r.tokens[i+1].gap != 0) || t.pause() && t.gap != '.' && !r.listsKind(i)
		if seen && qualifies && (heads != nil || r.free(i) && r.content(i+1)) || heads != nil && r.has(i, isPersonal) && !r.joined(i) {
			break
		}
		if !r.content(i) || t.class != word || r.has(i, isAnimal) || groupings[r.text(i+1)] {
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
			kinds = append(kinds, r.store.Kinds(r.tokens[i].term, true)...) // a "trench coat" is not only a "trenchcoat"
		}
		if kinds == nil {
			start, kinds = i, r.store.Kinds(r.tokens[i].term, !r.content(i+1) || r.tokens[i+1].class != word)
		}
		var covered []string
		if start == i && (kinds != nil || !r.content(i+1)) {
			covered = r.covered(t.term)
		}
		if covered != nil {
			kinds = slices.Concat(kinds, covered, []string{t.term})
		}
		if kinds == nil || start == i && bundles[r.text(i)] && len(heads) > 0 {
			continue
		}
		if heads == nil || !r.alternates(heads[len(heads)-1], start) {
			heads, v.Any, v.Kinds = nil, nil, nil
		}
		heads, v.Any, v.Kinds = append(heads, i), append(v.Any, r.span(start, i+1)), append(v.Kinds, kinds...)
		v.Names, general = r.names(start, i+1, false), covered != nil
	}
	if len(heads) > 1 || general { // no product has all the words of "hats or gloves", and a sneaker need not say "shoe"
		r.take(heads[0], heads[len(heads)-1]+1)
	} else if heads != nil {
		r.KindInWords = true
	}
	if len(heads) == 1 && general {
		r.General = v.Any[0]
	}
	if heads != nil {
		r.Values = append(r.Values, v)
	}
	return v.Kinds
}
