package catalog

import (
	"slices"
	"strings"
	"unique"

	"github.com/storetools/storetools/catalog/internal/sentence"
	"github.com/storetools/storetools/internal/search"
)

// facts are what conditions ask about a product, worked out once from its text.
// They do not depend on its prices or stock.
type facts struct {
	title    sentence.Name
	head     [1]string // holds title.Heads if it can, so that a search reads less memory
	sizes    []string  // the keys of those that the title names
	vendor   []string
	shelf    *shelf
	tagKinds []string // the tags that are one plural word, such as "Shirts"
	colors   []string // the basic ones that it has, if it has no color option
	denied   []string // see [sentence.Prose]
	audience sentence.Audience
	values   []*value
	options  unique.Handle[string] // equal for equal values

	index   *Index // nil unless it is in one
	slot    int
	version int // of the index when it was added
}

// A shelf is a type and a category, which many products share.
type shelf struct {
	typ, category sentence.Name
	words         [2][]string // of each, for [Filter.Categories]
	audience      sentence.Audience
	users         int
}

// A value is a value of an option, which many products share.
type value struct {
	Choice
	attribute string
	terms     []string
	sizes     []string // see [sentence.SizeKeys]
	users     int
}

// shared holds the shelves, values and title terms in use. A nil map holds nothing.
type shared struct {
	shelves map[[2]string]*shelf
	values  map[Choice]*value
	terms   map[string]*titleTerm
}

// A titleTerm is the one copy of a term that titles have.
type titleTerm struct {
	text  string
	users int
}

// title takes a product's title apart.
func (s shared) title(p *Product) sentence.Name {
	name := sentence.ParseTitle(p.Title)
	for i := 0; s.terms != nil && i < len(name.Terms); i++ {
		t := s.terms[name.Terms[i]]
		if t == nil {
			t = &titleTerm{text: strings.Clone(name.Terms[i])}
			s.terms[t.text] = t
		}
		t.users++
		name.Terms[i] = t.text
	}
	for i, head := range name.Heads {
		if at := slices.Index(name.Terms, head); at >= 0 {
			name.Heads[i] = name.Terms[at]
		}
	}
	return name
}

func (s shared) shelf(p *Product) *shelf {
	key := [2]string{p.Type, p.Category}
	sh := s.shelves[key]
	if sh == nil {
		sh = &shelf{
			typ: sentence.ParseType(p.Type), category: sentence.ParseType(p.Category),
			words:    [2][]string{search.Words(p.Type), search.Words(p.Category)},
			audience: sentence.AudienceOf(p.Type, p.Category),
		}
	}
	if sh.users++; s.shelves != nil {
		s.shelves[key] = sh
	}
	return sh
}

func (s shared) value(c Choice) *value {
	v := s.values[c]
	if v == nil {
		v = &value{Choice: c, attribute: sentence.Attribute(c.Name), terms: sentence.Terms(c.Value)}
		if v.attribute != sentence.Color {
			v.sizes = sentence.SizeKeys(v.attribute, c.Value)
		}
	}
	if v.users++; s.values != nil {
		s.values[c] = v
	}
	return v
}

// release forgets what only f used.
func (s shared) release(p *Product, f *facts) {
	if f.shelf.users--; f.shelf.users == 0 {
		delete(s.shelves, [2]string{p.Type, p.Category})
	}
	for _, text := range f.title.Terms {
		t := s.terms[text]
		if t.users--; t.users == 0 {
			delete(s.terms, text)
		}
	}
	for _, v := range f.values {
		if v.users--; v.users == 0 {
			delete(s.values, v.Choice)
		}
	}
}

func (s shared) facts(p *Product) *facts {
	f := &facts{title: s.title(p), vendor: sentence.Terms(p.Vendor), shelf: s.shelf(p)}
	f.title.Heads = append(f.head[:0], f.title.Heads...)
	f.audience = f.shelf.audience | sentence.AudienceOf(p.Title) | sentence.AudienceOf(p.Tags...)
	var options strings.Builder
	for _, o := range p.Options {
		for _, name := range o.Values {
			f.values = append(f.values, s.value(Choice{o.Name, name}))
			options.WriteString(o.Name + "\x00" + name + "\x00")
		}
	}
	f.options = unique.Make(options.String())
	if !f.offers(sentence.Size) {
		f.sizes = sentence.SizesIn(p.Title)
	}
	colors := slices.Clone(f.title.Terms)
	for _, tag := range p.Tags {
		terms := sentence.Terms(tag)
		if colors = append(colors, terms...); len(terms) == 1 && terms[0] != search.Fold(tag) && sentence.AudienceOf(tag) == 0 {
			f.tagKinds = append(f.tagKinds, terms[0])
		}
	}
	prose := sentence.ParseProse(p.Description)
	if f.denied = slices.Concat(prose.Denied, sentence.ParseProse(p.Title).Denied); f.audience == 0 {
		f.audience = prose.Audience
	}
	if !f.offers(sentence.Color) {
		// The "Red" of the brand "Red Wing" is no color.
		f.colors = slices.Clone(slices.DeleteFunc(colors, func(t string) bool { return !sentence.IsShade(t) || slices.Contains(f.vendor, t) }))
		if len(f.colors) == 0 && len(prose.Colors) == 1 && !slices.Contains(f.vendor, prose.Colors[0]) {
			f.colors = prose.Colors
		}
	}
	return f
}

// offers reports whether the product has an option for an attribute.
func (f *facts) offers(attribute string) bool {
	for _, v := range f.values {
		if v.attribute == attribute {
			return true
		}
	}
	return false
}

// A key is something that an [Index] lists products under. Its field is one of the
// attributes of package sentence, or one of these.
type key struct{ field, text string }

const (
	inTitle    = "title term"
	inVendor   = "vendor term"
	inValue    = "value term" // of any option, or among a product's colors
	inCategory = "category word"
	asType     = sentence.Type
	asHead     = sentence.Kind // the noun of the title
	asTag      = "tag noun"
	asBoth     = "noun of type and title"
	anySize    = "size anywhere"
	asCode     = "code"
	isDated    = "dated"
	asDenied   = sentence.Denied
)

// keys calls add with each key of a product, some more than once.
func (f *facts) keys(p *Product, add func(key)) {
	each := func(field string, lists ...[]string) {
		for _, texts := range lists {
			for _, text := range texts {
				add(key{field, text})
			}
		}
	}
	phrase := func(attribute string, terms []string) (starts []string) {
		whole, starts := sentence.Keys(terms)
		add(key{attribute, whole})
		each(sentence.Start+attribute, starts)
		return starts
	}
	each(inTitle, f.title.Terms)
	each(inVendor, f.vendor)
	each(inValue, f.colors)
	each(inCategory, f.shelf.words[:]...)
	each(asType, f.shelf.typ.Heads, f.shelf.category.Heads)
	each(asHead, f.title.Heads)
	each(asTag, f.tagKinds)
	each(anySize, f.sizes)
	each(asDenied, f.denied)
	if !p.Created.IsZero() {
		add(key{field: isDated})
	}
	for _, head := range f.shelf.typ.Heads {
		if slices.Contains(f.title.Heads, head) {
			add(key{asBoth, head})
		}
	}
	if len(f.vendor) > 0 {
		// Shoppers leave the "Cycles" off "Pure Fix Cycles".
		if starts := phrase(sentence.Brand, f.vendor); len(starts) > 1 {
			each(sentence.Brand, slices.DeleteFunc(starts[1:], sentence.EndsIdly))
		}
	}
	for a := sentence.Women; a <= sentence.Boys; a <<= 1 {
		if f.audience&a != 0 {
			add(key{sentence.Gender, a.String()})
		}
	}
	for _, o := range p.Options {
		each(sentence.Option, sentence.Terms(o.Name))
	}
	sized := f.offers(sentence.Size)
	for _, v := range f.values {
		each(inValue, v.terms)
		each(anySize, v.sizes)
		switch v.attribute {
		case sentence.Size:
			each(sentence.Size, v.sizes, []string{""})
		case sentence.Color:
			phrase(sentence.Color, v.terms)
			if len(v.terms) > 1 && sentence.IsShade(v.terms[0]) { // shoppers leave the "Green" off "Olive Green"
				add(key{sentence.Color, v.terms[0]})
			}
		case sentence.Gender:
			add(key{sentence.Gender, ""})
		default:
			// A measure is a size, whatever the option is called: "Length: 163cm".
			for _, size := range v.sizes {
				if sentence.BareSize(v.sizes[0]) != "" && (!sized || sentence.SizeForm(size) != "") {
					each(sentence.Size, []string{size, ""})
				}
			}
			if sized && v.attribute == sentence.Length {
				each(sentence.Length, v.sizes)
			}
			if len(v.terms) == 1 {
				add(key{sentence.Word, v.terms[0]})
			}
		}
	}
	for i := range p.Variants {
		each(asCode, codeKeys(p.Variants[i].SKU, p.Variants[i].Barcode))
	}
}

// codeKeys returns the keys of a SKU and a barcode. The filter decides in the end,
// so the two kinds may share keys.
func codeKeys(sku, barcode string) (keys []string) {
	if sku != "" {
		keys = append(keys, strings.ToUpper(sku))
	}
	if barcode != "" {
		keys = append(keys, BarcodeKey(barcode))
	}
	return keys
}

// document returns what a product is searched by.
func document(p *Product) search.Doc {
	keywords := append([]string{p.Vendor, p.Category}, p.Tags...)
	for _, o := range p.Options {
		keywords = append(keywords, o.Values...)
	}
	var codes []string
	for i := range p.Variants {
		v := &p.Variants[i]
		if v.SKU != "" {
			keywords, codes = append(keywords, v.SKU), append(codes, v.SKU)
		}
		if v.Barcode != "" {
			codes = append(codes, v.Barcode)
		}
	}
	return search.Doc{Title: p.Title, Type: p.Type, Keywords: strings.Join(keywords, "\n "), Codes: codes, Body: p.Description}
}
