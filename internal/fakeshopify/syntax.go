package fakeshopify

import (
	"slices"
	"strings"
	"unicode"
)

// A query in Shopify's search syntax is clauses that must all hold, each of
// terms of which one must.
type query [][]term

type term struct {
	not                      bool
	field, comparator, value string // the first two are empty for a plain word
	group                    query
}

// words returns the values of a query's terms.
func (q query) words() string {
	var values []string
	for _, t := range slices.Concat(q...) {
		values = append(values, t.value)
	}
	return strings.Join(values, " ")
}

func (q query) holds(test func(term) bool) bool {
	return !slices.ContainsFunc(q, func(clause []term) bool {
		return !slices.ContainsFunc(clause, func(t term) bool {
			if t.group != nil {
				return t.group.holds(test) != t.not
			}
			return test(t) != t.not
		})
	})
}

func parseQuery(text string) query {
	p := parser(text)
	return p.query()
}

// A parser is the text that is left.
type parser []rune

func (p *parser) eat(prefix string) bool {
	n := len(prefix)
	if len(*p) < n || string((*p)[:n]) != prefix {
		return false
	}
	*p = (*p)[n:]
	return true
}

func (p *parser) query() query {
	q := query{}
	for or := false; len(*p) > 0 && !p.eat(")"); {
		switch {
		case unicode.IsSpace((*p)[0]):
			*p = (*p)[1:]
		case p.eat("AND "):
		case p.eat("OR "):
			or = len(q) > 0
		case or:
			q[len(q)-1], or = append(q[len(q)-1], p.term()), false
		default:
			q = append(q, []term{p.term()})
		}
	}
	return q
}

func (p *parser) term() term {
	t := term{not: p.eat("-") || p.eat("NOT ")}
	if p.eat("(") {
		t.group = p.query()
		return t
	}
	t.value = p.value()
	for _, comparator := range []string{":>=", ":<=", ":>", ":<", ":"} {
		if p.eat(comparator) {
			t.field, t.comparator, t.value = t.value, comparator, p.value()
			break
		}
	}
	return t
}

func (p *parser) value() string {
	ends := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":()", r) }
	for _, quote := range []string{`"`, `'`} {
		if p.eat(quote) {
			ends = func(r rune) bool { return string(r) == quote }
			defer p.eat(quote)
			break
		}
	}
	var value []rune
	for ; len(*p) > 0 && !ends((*p)[0]); *p = (*p)[1:] {
		if (*p)[0] == '\\' && len(*p) > 1 {
			*p = (*p)[1:]
		}
		value = append(value, (*p)[0])
	}
	return string(value)
}
