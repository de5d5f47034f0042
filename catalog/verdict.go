package catalog

import (
	"slices"
	"unique"

	"github.com/storetools/storetools/internal/search"
)

// A test is one condition on a product's text or options. Filters and sentences
// both come down to tests.
type test struct {
	attribute string
	label     string // such as "size M"
	not       bool
	names     [][]string // see [sentence.Value]

	// choose, if set, returns the choices that have the attribute. It reads only a
	// product's options, so its answer holds for all products with the same ones.
	choose func(f *facts) []Choice
	// has says whether a product with no such choice has the attribute as a whole.
	has func(p *Product, f *facts) bool
	// inTitle, if set, is a term that makes any product with it in its title pass.
	inTitle string

	// A product that has the attribute is listed under one of keys or is among
	// worded. If keys is nil, it may be any product.
	keys   []key
	worded *mentions
}

// A verdict is what a test makes of a product.
type verdict struct {
	fails   bool
	choices []Choice // if there are any, a variant needs one of them
	not     bool     // or must have none of them
}

// knownChoices remembers what tests chose among sets of options. It may be nil.
type knownChoices map[optionsTest][]Choice

type optionsTest struct {
	options unique.Handle[string]
	test    *test
}

func (known knownChoices) of(t *test, f *facts) []Choice {
	if t.choose == nil {
		return nil
	}
	choices, ok := known[optionsTest{f.options, t}]
	if !ok {
		if choices = t.choose(f); known != nil {
			known[optionsTest{f.options, t}] = choices
		}
	}
	return choices
}

func (t *test) on(p *Product, f *facts, known knownChoices) verdict {
	if t.inTitle != "" && slices.Contains(f.title.Terms, t.inTitle) {
		return verdict{}
	}
	if choices := known.of(t, f); choices != nil {
		return verdict{choices: choices, not: t.not}
	}
	if t.not {
		return verdict{fails: t.has(p, f)}
	}
	return verdict{fails: !t.has(p, f) && !slices.ContainsFunc(t.names, func(name []string) bool { return hasRun(f.title.Terms, name) })}
}

func (v *verdict) allows(variant *Variant) bool {
	if v.choices == nil {
		return !v.fails
	}
	for _, c := range variant.Choices {
		if slices.Contains(v.choices, c) {
			return !v.not
		}
	}
	return v.not
}

// mentions tells which products have all the words of one of some phrases.
type mentions struct {
	phrases [][]string
	set     search.Set // of index at version
	index   *Index
	version int
}

func (x *Index) mentions(phrases []string) *mentions {
	m := &mentions{index: x, version: x.version}
	for _, phrase := range phrases {
		if words := search.Keywords(phrase); len(words) > 0 {
			m.phrases = append(m.phrases, words)
		}
	}
	m.set = x.text.Containing(m.phrases)
	return m
}

func (m *mentions) in(p *Product, f *facts) bool {
	if len(f.denied) > 0 && !slices.ContainsFunc(m.phrases, func(words []string) bool { return !slices.Contains(f.denied, words[0]) }) {
		return false // "no leather" does not mention leather
	}
	if f.index == m.index && f.version <= m.version {
		return m.set.Has(f.slot)
	}
	d := document(p)
	have := slices.Concat(search.Words(d.Title), search.Words(d.Type), search.Words(d.Keywords), search.Words(d.Body))
	return slices.ContainsFunc(m.phrases, func(words []string) bool { return hasAll(have, words) })
}

func hasAll(have, want []string) bool {
	for _, w := range want {
		if !slices.Contains(have, w) {
			return false
		}
	}
	return true
}

func hasAny(have, want []string) bool {
	return slices.ContainsFunc(want, func(w string) bool { return slices.Contains(have, w) })
}

func hasRun(have, run []string) bool {
	for i := 0; i+len(run) <= len(have); i++ {
		if slices.Equal(have[i:i+len(run)], run) {
			return true
		}
	}
	return false
}
