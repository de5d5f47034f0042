package catalog

import (
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog/internal/sentence"
	"github.com/storetools/storetools/internal/search"
)

// CodeInvalidOption is the code of the error for a choice that a product does not offer.
const CodeInvalidOption Code = "invalid_option"

// Variant returns the variant with this id, long or short, or nil.
func (p *Product) Variant(id string) *Variant {
	for i := range p.Variants {
		if v := &p.Variants[i]; v.ID == id || ShortID(v.ID) == id {
			return v
		}
	}
	return nil
}

// Select returns the variants that have all the choices, the available ones
// first. Names and values match trimmed and in any case, and a size in any of
// its spellings. A choice with no name belongs to the first option that has its
// value and is still open. With no choices, every variant matches.
//
// A name, value or combination that the product lacks is an [Error] that says
// what it has.
func (p *Product) Select(choices []Choice) ([]*Variant, error) {
	choices, err := p.Resolve(choices)
	if err != nil {
		return nil, err
	}
	var available, soldOut []*Variant
	for i := range p.Variants {
		switch v := &p.Variants[i]; {
		case !v.Has(choices...):
		case v.Available():
			available = append(available, v)
		default:
			soldOut = append(soldOut, v)
		}
	}
	if len(available)+len(soldOut) == 0 {
		var asked []string
		for _, c := range choices {
			asked = append(asked, c.Name+" "+c.Value)
		}
		return nil, Errorf(CodeInvalidOption, "%s does not come in %s together. Leave one of them out to see what there is.", p.Title, list(asked))
	}
	return append(available, soldOut...), nil
}

// Resolve returns the choices as the product spells them, matching as
// [Product.Select] does. Choices with no value are dropped.
func (p *Product) Resolve(choices []Choice) ([]Choice, error) {
	var resolved []Choice
	for _, c := range choices {
		if strings.TrimSpace(c.Value) == "" {
			continue
		}
		r, err := p.resolve(c, resolved)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(resolved, r) {
			resolved = append(resolved, r)
		}
	}
	return resolved, nil
}

func (p *Product) resolve(c Choice, made []Choice) (Choice, error) {
	if len(p.Options) == 0 {
		return c, Errorf(CodeInvalidOption, "%s has no options to choose from.", p.Title)
	}
	unnamed := strings.TrimSpace(c.Name) == ""
	var offered []string
	for _, o := range p.Options {
		offered = append(offered, o.Name+" ("+list(o.Values)+")")
		open := unnamed && !slices.ContainsFunc(made, func(m Choice) bool { return m.Name == o.Name })
		if !open && !sameName(o.Name, c.Name) && !p.standsFor(o, c.Name) {
			continue
		}
		// The exact spelling goes first, for options that have both "m" and "M".
		i := slices.Index(o.Values, c.Value)
		if i < 0 {
			i = slices.IndexFunc(o.Values, func(v string) bool { return sameName(v, c.Value) })
		}
		if i < 0 && sentence.Attribute(o.Name) == sentence.Size {
			i = slices.IndexFunc(o.Values, func(v string) bool { return sentence.SizeKey(v) == sentence.SizeKey(c.Value) })
		}
		if i < 0 && sentence.Attribute(o.Name) == sentence.Color {
			i = slices.IndexFunc(o.Values, func(v string) bool { return slices.Equal(sentence.Terms(v), sentence.Terms(c.Value)) })
		}
		if i >= 0 {
			return Choice{o.Name, o.Values[i]}, nil
		}
	}
	asked := strings.TrimSpace(c.Name + " " + c.Value)
	return c, Errorf(CodeInvalidOption, "%s does not come in %.80q. Its options are %s.", p.Title, asked, strings.Join(offered, "; "))
}

// standsFor reports whether a name that no option has means o, as "colour" does "Frame Color".
func (p *Product) standsFor(o Option, name string) bool {
	return sentence.Attribute(o.Name) == sentence.Attribute(name) && !slices.ContainsFunc(p.Options, func(o Option) bool { return sameName(o.Name, name) })
}

// SelectText is [Product.Select] for choices written as text, such as "Black / 2" or
// "Color: Black, Size: 2". A product with no options ignores the text.
func (p *Product) SelectText(text string) (variants []*Variant, err error) {
	if len(p.Options) == 0 {
		return p.Select(nil)
	}
	// A value may hold a separator itself, so each reading is tried in turn.
	split := false // the error is about the first reading that has several parts
	for _, parts := range [][]string{{text}, strings.Split(text, " / "), strings.Split(text, ","), strings.Split(text, "/"), strings.Split(text, " - "), strings.Fields(text)} {
		choices := make([]Choice, len(parts))
		for i, part := range parts {
			choices[i].Value = strings.TrimSpace(part)
			name, value, named := strings.Cut(choices[i].Value, ":")
			if named && slices.ContainsFunc(p.Options, func(o Option) bool { return sameName(o.Name, name) || p.standsFor(o, name) }) {
				choices[i] = Choice{name, value}
			}
		}
		if _, unknown := p.Resolve(choices); unknown == nil {
			return p.Select(choices)
		} else if err == nil || !split && len(parts) > 1 {
			err, split = unknown, len(parts) > 1
		}
	}
	return nil, err
}

// Relax returns as many of the choices as some variant has, spelled as the product
// does, and a sentence on each that it gave up. The options named in keepFirst are
// given up last, and otherwise later choices go before earlier ones.
func (p *Product) Relax(choices []Choice, keepFirst []string) (kept []Choice, reasons []string) {
	for _, c := range choices {
		resolved, err := p.Resolve([]Choice{c})
		if err != nil {
			reasons = append(reasons, err.Error())
		}
		kept = append(kept, resolved...)
	}
	rank := func(c Choice) int {
		if i := slices.IndexFunc(keepFirst, func(name string) bool { return sameName(name, c.Name) }); i >= 0 {
			return i
		}
		return len(keepFirst)
	}
	ranked := slices.SortedStableFunc(slices.Values(kept), func(a, b Choice) int { return rank(a) - rank(b) })
	for len(ranked) > 0 && !slices.ContainsFunc(p.Variants, func(v Variant) bool { return v.Has(ranked...) }) {
		last := ranked[len(ranked)-1]
		ranked = ranked[:len(ranked)-1]
		reasons = append(reasons, "No variant has "+last.Name+" "+last.Value+" with the other selections, so that one was dropped.")
	}
	return slices.DeleteFunc(kept, func(c Choice) bool { return !slices.Contains(ranked, c) }), reasons
}

// SoldOutOptions returns the option values that no variant in stock has, leaving out
// the options that have none. It returns nil for a product with a [Summary].
func (p *Product) SoldOutOptions() (soldOut []Option) {
	if p.Summary != nil {
		return nil
	}
	for i, available := range p.AvailableOptions(nil) {
		if all := p.Options[i].Values; len(available.Values) < len(all) {
			gone := slices.DeleteFunc(slices.Clone(all), func(value string) bool { return slices.Contains(available.Values, value) })
			soldOut = append(soldOut, Option{available.Name, gone})
		}
	}
	return soldOut
}

// Has reports whether the variant has all the choices, spelled as its product does.
func (v *Variant) Has(choices ...Choice) bool {
	for _, c := range choices {
		if !slices.Contains(v.Choices, c) {
			return false
		}
	}
	return true
}

// AvailableOptions returns, for each option, the values that can be bought
// together with the choices made for the other options. The choices are
// spelled as [Product.Resolve] returns them.
func (p *Product) AvailableOptions(choices []Choice) []Option {
	options := make([]Option, len(p.Options))
	for i, o := range p.Options {
		others := slices.DeleteFunc(slices.Clone(choices), func(c Choice) bool { return c.Name == o.Name })
		inStock := map[Choice]bool{}
		for j := range p.Variants {
			if v := &p.Variants[j]; v.Available() && v.Has(others...) {
				for _, c := range v.Choices {
					inStock[c] = true
				}
			}
		}
		options[i] = Option{o.Name, slices.DeleteFunc(slices.Clone(o.Values), func(value string) bool {
			return !inStock[Choice{o.Name, value}]
		})}
	}
	return options
}

func sameName(a, b string) bool {
	return a == b || search.Fold(strings.TrimSpace(a)) == search.Fold(strings.TrimSpace(b))
}

// list joins names for a message, which must stay short.
func list(names []string) string {
	const most = 30
	if len(names) > most {
		return strings.Join(names[:most], ", ") + ", and more"
	}
	return strings.Join(names, ", ")
}
