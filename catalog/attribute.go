package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog/internal/sentence"
	"github.com/storetools/storetools/internal/search"
)

// attributeTest returns the test of an explicit attribute.
func (x *Index) attributeTest(a Attribute) *test {
	v := sentence.Value{Attribute: sentence.Attribute(a.Name), Any: a.Values}
	if v.Attribute == sentence.Kind {
		var terms []string
		for _, name := range a.Values {
			for _, head := range sentence.ParseType(name).Heads {
				v.Kinds = append(append(v.Kinds, head), vocabulary{x}.Kinds(head, true)...)
			}
			terms = append(terms, sentence.Terms(name)...)
		}
		return x.kindTest(v, terms, nil)
	}
	return x.test(v, true)
}

// test returns the test of any attribute but a kind. An explicit one is taken more
// literally among option values, and is also looked for in the description.
func (x *Index) test(v sentence.Value, explicit bool) *test {
	t := &test{attribute: v.Attribute, not: v.Not, names: v.Names, keys: []key{}}
	t.label = strings.TrimSpace(v.Attribute + " " + strings.Join(v.Any, " or "))
	switch {
	case v.Range != nil:
		rangeTest(t, v.Range)
	case v.Attribute == sentence.Size:
		x.sizeTest(t, v.Any, explicit)
	case v.Attribute == sentence.Brand:
		brandTest(t, v.Any)
	case v.Attribute == sentence.Gender && sentence.AudienceOf(v.Any...) != 0:
		t.label = "for " + strings.Join(v.Any, " or ")
		// What is unisex is for men too, so "men or unisex" asks only for men.
		named := slices.DeleteFunc(slices.Clone(v.Any), func(name string) bool { return sentence.AudienceOf(name) == both })
		genderTest(t, cmp.Or(sentence.AudienceOf(named...), both), len(named) == 0)
	default:
		x.valueTest(t, v.Any, explicit)
	}
	if t.not && v.Attribute == sentence.Word {
		t.label = "without " + t.label
	} else if t.not {
		t.label = "not " + t.label
	}
	return t
}

// choose returns the choices of the values that fit.
func (f *facts) choose(choices []Choice, fits func(*value) bool) []Choice {
	for _, v := range f.values {
		if fits(v) {
			choices = append(choices, v.Choice)
		}
	}
	return choices
}

func (x *Index) sizeTest(t *test, sizes []string, explicit bool) {
	var wanted [][3]string // a size's key, the number that a store may give alone, and its form
	var numeric []string
	for _, size := range sizes {
		k := sentence.SizeKey(size)
		wanted = append(wanted, [3]string{k, cmp.Or(sentence.BareSize(k), k), sentence.SizeForm(k)})
		if strings.Contains(k, "x") {
			wanted[len(wanted)-1][1] = k // an 8x10 is no 8
		}
		t.keys = append(t.keys, key{anySize, k}, key{anySize, sentence.BareSize(k)})
		if !sentence.IsLetterSize(k) { // "grown at 1,800 m" is no medium
			numeric = append(numeric, size)
		}
	}
	if explicit && numeric != nil {
		t.worded = x.mentions(numeric)
	}
	t.choose = func(f *facts) (choices []Choice) {
		sized := f.offers(sentence.Size)
		for _, w := range wanted {
			counts := func(v *value) bool {
				return v.sizes != nil && (!sized || v.attribute == sentence.Size || w[2] != "" && slices.Contains(v.sizes, w[0]))
			}
			n := len(choices)
			if choices = f.choose(choices, func(v *value) bool { return counts(v) && v.sizes[0] == w[0] }); len(choices) == n {
				choices = f.choose(choices, func(v *value) bool { return counts(v) && (slices.Contains(v.sizes, w[0]) || v.sizes[0] == w[1]) })
			}
		}
		return choices
	}
	t.has = func(p *Product, f *facts) bool {
		return slices.ContainsFunc(wanted, func(w [3]string) bool { return slices.Contains(f.sizes, w[0]) }) ||
			t.worded != nil && !f.offers(sentence.Size) && t.worded.in(p, f)
	}
}

func rangeTest(t *test, sizes *sentence.Range) {
	t.keys = nil
	fits := func(size string, named bool) bool { return (named || sentence.SizeForm(size) != "") && sizes.Has(size) }
	t.choose = func(f *facts) []Choice {
		sized := f.offers(sentence.Size)
		return f.choose(nil, func(v *value) bool { return v.sizes != nil && fits(v.sizes[0], !sized || v.attribute == sentence.Size) })
	}
	t.has = func(_ *Product, f *facts) bool {
		return slices.ContainsFunc(f.sizes, func(size string) bool { return fits(size, false) })
	}
}

// optionTest holds a product to the variants that a term names, if it has it in a value of
// an option and not in its title, and all of that value is among the terms. Any other
// product passes.
func optionTest(term string, terms []string) *test {
	return &test{
		attribute: inValue, label: term, inTitle: term,
		choose: func(f *facts) []Choice {
			return f.choose(nil, func(v *value) bool { return slices.Contains(v.terms, term) && hasAll(terms, v.terms) })
		},
		has: func(*Product, *facts) bool { return true },
	}
}

// rarest returns the key of the term that the fewest products have in a field.
func (x *Index) rarest(field string, terms []string) key {
	return key{field, slices.MinFunc(terms, func(a, b string) int { return x.count(field, a) - x.count(field, b) })}
}

// valueTest tests for a color, a value of a named option, or words.
func (x *Index) valueTest(t *test, values []string, explicit bool) {
	isColor := t.attribute == sentence.Color
	var wanted, shades [][]string
	for _, v := range values {
		terms := slices.DeleteFunc(sentence.Terms(v), func(term string) bool { return term == "and" })
		if slices.Equal(terms, []string{"navy", "blue"}) {
			terms = terms[:1]
		}
		var others []string
		if isColor && len(terms) == 1 {
			others = sentence.Shades(terms[0])
		}
		if len(terms) > 0 {
			wanted, shades = append(wanted, terms), append(shades, others)
			t.keys = append(t.keys, x.rarest(inValue, terms), x.rarest(inTitle, terms))
			for _, term := range others {
				t.keys = append(t.keys, key{inValue, term}, key{inTitle, term})
			}
		}
	}
	if explicit || !isColor {
		t.worded = x.mentions(values)
	}
	t.choose = func(f *facts) (choices []Choice) {
		offered := f.offers(t.attribute)
		counts := func(v *value) bool { return !offered || v.attribute == t.attribute }
		for i, terms := range wanted {
			n := len(choices)
			if explicit {
				choices = f.choose(choices, func(v *value) bool { return counts(v) && slices.Equal(v.terms, terms) })
			}
			if len(choices) == n {
				choices = f.choose(choices, func(v *value) bool { return counts(v) && (hasAll(v.terms, terms) || isShade(v.terms, shades[i])) })
			}
		}
		return choices
	}
	t.has = func(p *Product, f *facts) bool {
		offered := f.offers(t.attribute)
		for i, terms := range wanted {
			if isColor && len(terms) == 1 && sentence.IsColor(terms[0]) {
				if slices.Contains(f.colors, terms[0]) || hasAny(f.colors, shades[i]) {
					return true
				}
			} else if (!offered || !explicit && !slices.ContainsFunc(terms, sentence.IsColor)) && hasAll(f.title.Terms, terms) && !hasAll(f.denied, terms) {
				return true // every variant of a "Denim Jacket" is denim, unless an option says which are
			}
		}
		return !offered && t.worded != nil && t.worded.in(p, f)
	}
}

// isShade reports whether a color is one of some shades. "Mint Blue" is no green.
func isShade(terms, shades []string) bool {
	for i, term := range terms {
		if slices.Contains(shades, term) && (i+1 == len(terms) || !sentence.IsColor(terms[i+1])) {
			return true
		}
	}
	return false
}

func brandTest(t *test, brands []string) {
	var wanted [][]string
	for _, brand := range brands {
		if terms := slices.DeleteFunc(sentence.Terms(brand), func(term string) bool { return term == "and" }); len(terms) > 0 {
			wanted = append(wanted, terms)
			t.keys = append(t.keys, key{inVendor, terms[0]}, key{inTitle, terms[0]})
		}
	}
	t.has = func(_ *Product, f *facts) bool {
		return slices.ContainsFunc(wanted, func(terms []string) bool {
			return hasAll(f.vendor, terms) || slices.Equal(f.title.Terms[:min(len(terms), len(f.title.Terms))], terms)
		})
	}
}

const both = sentence.Women | sentence.Men

func genderTest(t *test, wanted sentence.Audience, unisex bool) {
	t.keys = append(t.keys, key{sentence.Gender, ""})
	for a := sentence.Women; a <= sentence.Boys; a <<= 1 {
		if wanted&a != 0 {
			t.keys = append(t.keys, key{sentence.Gender, a.String()})
		}
	}
	t.choose = func(f *facts) []Choice {
		return f.choose(nil, func(v *value) bool { return v.attribute == sentence.Gender && sentence.AudienceOf(v.Value)&wanted != 0 })
	}
	t.has = func(_ *Product, f *facts) bool {
		switch adults := f.audience & both; {
		case f.offers(sentence.Gender):
			return false
		case unisex:
			return adults == both
		case t.not && adults == both: // "not women's" leaves what is also for men
			return f.audience&wanted&sentence.Kids != 0
		}
		return f.audience&wanted != 0
	}
}

// deniedTest keeps a product that says "no leather" from matching the word "leather".
func deniedTest(term string) *test {
	return &test{attribute: asDenied, label: term, not: true, keys: []key{{asDenied, term}}, has: func(_ *Product, f *facts) bool {
		return slices.Contains(f.denied, term) && !slices.Contains(f.title.Terms, term)
	}}
}

func categoryTest(categories []string) *test {
	t := &test{label: "category " + strings.Join(categories, " or "), keys: []key{}}
	var wanted [][]string
	for _, category := range categories {
		if words := search.Words(category); len(words) > 0 {
			wanted, t.keys = append(wanted, words), append(t.keys, key{inCategory, words[0]})
		}
	}
	t.has = func(_ *Product, f *facts) bool {
		return slices.ContainsFunc(wanted, func(words []string) bool { return hasAll(f.shelf.words[0], words) || hasAll(f.shelf.words[1], words) })
	}
	return t
}
