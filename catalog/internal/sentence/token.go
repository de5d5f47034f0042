// Package sentence reads the conditions in what a shopper typed: "black belts
// under $50, not leather". It knows English and how sizes, colors and prices are
// written. What a store sells, it asks of a [Store].
package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/storetools/storetools/internal/search"
)

type class uint8

const (
	word class = iota
	number
	symbol // a currency sign, or one of < > + ~ and their like
)

type token struct {
	text       string // folded, without apostrophes
	term       string // what the singular and the plural share
	class      class
	start, end int    // in the sentence
	gap        rune   // the punctuation before it, ' ' for only space, or 0 for nothing
	usage      *usage // in a sentence; nil for a word that the reader does not know
}

// pause reports whether punctuation sets the token off from the one before.
func (t *token) pause() bool { return t.gap != 0 && strings.ContainsRune(",;:.!?()|—", t.gap) }

// lex appends the tokens of text to tokens.
func lex(tokens []token, text string) []token {
	var gap rune
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		t := token{start: i, end: i + size, gap: gap}
		switch {
		case unicode.IsDigit(r):
			t.class, t.end = number, runEnd(text, i, unicode.IsDigit, ".,")
			t.text = search.Fold(text[i:t.end])
			t.term = t.text
			for _, plural := range []string{"'s", "’s"} { // the "s" of "1940's" is no size
				if strings.HasPrefix(text[t.end:], plural) {
					t.end += len(plural)
				}
			}
		case unicode.IsLetter(r):
			t.end = runEnd(text, i, isLetter, "'’")
			t.text = search.Fold(text[i:t.end])
			stem := strings.TrimSuffix(t.text, "'s")
			t.text, t.term = strings.ReplaceAll(t.text, "'", ""), search.Term(strings.ReplaceAll(stem, "'", ""))
		case unicode.Is(unicode.Sc, r) || strings.ContainsRune("<>≤≥=+~%½", r):
			t.class, t.text, t.term = symbol, text[i:t.end], text[i:t.end]
		default:
			switch isDash := r == '-' || r == '–' || r == '—'; {
			case isDash && gap == 0 && r != '—':
				gap = '-'
			case isDash:
				gap = '—'
			case unicode.IsSpace(r) || r == '\'' || r == '’':
				if gap == 0 {
					gap = ' '
				}
			default:
				gap = r
			}
			i += size
			continue
		}
		tokens, gap, i = append(tokens, t), 0, t.end
	}
	return tokens
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || r > unicode.MaxLatin1 && unicode.IsMark(r) }

// runEnd returns the end of the run of in that starts at i. A joiner belongs to
// the run if the run goes on after it.
func runEnd(text string, i int, in func(rune) bool, joiners string) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !in(r) {
			if next, _ := utf8.DecodeRuneInString(text[i+size:]); !in(next) || !strings.ContainsRune(joiners, r) {
				break
			}
		}
		i += size
	}
	return i
}

// Terms returns the words and numbers of a name, as a [Store] is asked about them.
func Terms(name string) []string {
	var buffer [16]token
	return termsOf(lex(buffer[:0], name))
}

func termsOf(tokens []token) []string {
	terms := make([]string, 0, len(tokens))
	for i := range tokens {
		if tokens[i].class != symbol {
			terms = append(terms, tokens[i].term)
		}
	}
	return terms
}

// set returns the words of a list.
func set(list string) map[string]bool {
	m := map[string]bool{}
	for w := range strings.FieldsSeq(list) {
		m[w] = true
	}
	return m
}
