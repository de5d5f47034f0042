package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words returns the folded, singular terms of s, as the index sees them.
//
// Letters and digits are separate terms. A measure is its number and then the number with a standard unit, so
// `12"` and "12 inches" are both "12", "12inch". Likewise "C++" is "c", "c++". British spellings become American ones,
// and scripts written without spaces give overlapping pairs of characters.
func Words(s string) []string {
	tokens := tokenize(make([]token, 0, 16), s)
	words := slices.Grow([]string(nil), len(tokens))
	for _, t := range tokens {
		words = append(words, t.text)
	}
	return words
}

type kind uint8

const (
	word    kind = iota
	stop         // a word such as "the" that says nothing of a product
	number       // 12, 1.5, 3/4
	measure      // a number with its unit, or a name with its + or #; it follows the bare token
	gram         // one or two characters of a script written without spaces
)

type token struct {
	text string
	kind kind
	// aside marks the start of a qualifier, as "with", "for" and "(" do: what follows is not the thing itself.
	aside bool
	// opens marks the first token of a text, a line or an item of a list.
	opens bool
	// The token's place in the folded text. Only queries use it, and they are short enough.
	start, end uint16
}

// maxTermBytes cuts runs of letters or digits that are no word in any language.
const maxTermBytes = 64

// tokenize appends the tokens of text to dst.
func tokenize(dst []token, text string) []token { return tokenizeFolded(dst, Fold(text)) }

func tokenizeFolded(dst []token, text string) []token {
	t := tokenizer{text: text, tokens: dst, opens: true}
	for t.pos < len(t.text) {
		t.start = t.pos
		switch r, size := utf8.DecodeRuneInString(t.text[t.pos:]); {
		case r == ' ':
			t.pos++
		case isDigit(r):
			t.number()
		case isLetter(r):
			t.word()
		case isUnspaced(r):
			t.grams()
		default:
			t.aside = t.aside || strings.ContainsRune("(,|:;–—", r) || r == '-' && t.at(t.pos-1) == ' '
			t.opens = t.opens || strings.ContainsRune("\n,;&/>|", r)
			t.pos += size
		}
	}
	return t.tokens
}

type tokenizer struct {
	text   string
	start  int // of the token being read
	pos    int
	aside  bool
	opens  bool
	tokens []token
}

func (t *tokenizer) emit(text string, k kind) {
	// Filling the token in place is much quicker than copying one that was just put together.
	t.tokens = append(t.tokens, token{})
	tok := &t.tokens[len(t.tokens)-1]
	tok.text, tok.kind, tok.aside, tok.opens = text[:min(len(text), maxTermBytes)], k, t.aside, t.opens
	tok.start, tok.end = uint16(t.start), uint16(t.pos)
	t.aside, t.opens = false, false
}

// at returns the byte at i, or 0 outside the text.
func (t *tokenizer) at(i int) rune {
	if i < 0 || i >= len(t.text) {
		return 0
	}
	return rune(t.text[i])
}

// letters returns the run of letters that starts at i.
func (t *tokenizer) letters(i int) string {
	rest, ascii := t.text[i:], 0
	for ascii < len(rest) && rest[ascii]-'a' < 26 {
		ascii++
	}
	if ascii == len(rest) || rest[ascii] < utf8.RuneSelf {
		return rest[:ascii]
	}
	return rest[:len(rest)-len(strings.TrimLeftFunc(rest, isLetter))]
}

func (t *tokenizer) word() {
	w := t.letters(t.pos)
	hyphenated := t.at(t.pos-1) == '-' || t.at(t.pos+len(w)) == '-'
	t.pos += len(w)
	if t.at(t.pos) == '\'' {
		rest := t.letters(t.pos + 1)
		if isElided(w, rest) {
			t.pos++
			t.emit(t.text[t.start:t.pos], stop)
			return
		}
		if t.pos += 1 + len(rest); rest != "s" {
			w += rest // "o'neill" is also typed "oneill"
		}
	}
	switch n := numeral(w); {
	case n != "":
		t.emit(n, number)
		t.unit(n)
	case isStopWord(w):
		t.aside = t.aside || !hyphenated && startsAside(w)
		t.emit(w, stop)
	default:
		t.emit(Term(w), word)
		t.signs()
	}
}

// Term returns the term of one folded word: its singular, in American spelling.
func Term(w string) string {
	if w == "" {
		return ""
	}
	return americanSpelling(singular(w))
}

// signs reads the end of "C#", "C++" or "S9+", but not the plus that joins "shampoo+conditioner".
func (t *tokenizer) signs() {
	end := t.pos
	for end < t.pos+3 && (t.at(end) == '+' || t.at(end) == '#') {
		end++
	}
	if next := t.at(end); end == t.pos || end == t.pos+1 && (isDigit(next) || 'a' <= next && next <= 'z') {
		return
	}
	t.pos = end
	t.emit(t.text[t.start:end], measure)
}

func (t *tokenizer) number() {
	start := t.pos
	if t.at(start-1) == '.' && (start == 1 || t.at(start-2) == ' ') {
		start--
	}
	for isDigit(t.at(t.pos)) || strings.ContainsRune("./,", t.at(t.pos)) && isDigit(t.at(t.pos+1)) {
		t.pos++
	}
	n := t.text[start:t.pos]
	// Lists, such as the sizes "36,38,40" or "8/10/12", are several numbers.
	if strings.Count(n, "/") > 1 || strings.Contains(n, ",") && !isOneNumber(n) {
		for part := range strings.FieldsFuncSeq(n, func(r rune) bool { return r == ',' || r == '/' }) {
			t.emit(part, number)
		}
		return
	}
	n = plainNumber(n)
	if f := t.fraction(); f != "" && !strings.ContainsAny(n, "./") {
		t.pos += 1 + len(f)
		t.emit(n, number)
		t.emit(f, number)
		t.unit(n + "-" + f)
		return
	}
	t.emit(n, number)
	t.signs()
	t.unit(n)
}

// fraction returns the "1/2" that follows the 1 in "1-1/2" and "1 1/2", or "".
func (t *tokenizer) fraction() string {
	if t.at(t.pos) != '-' && t.at(t.pos) != ' ' {
		return ""
	}
	end := t.pos + 1
	for isDigit(t.at(end)) || t.at(end) == '/' {
		end++
	}
	f := t.text[t.pos+1 : end]
	if _, under, ok := strings.Cut(f, "/"); ok && isDigit(rune(f[0])) && (under == "2" || under == "4" || under == "8" || under == "16" || under == "32") {
		return f
	}
	return ""
}

// unit reads the unit after the number n, if there is one, and the "x" of "4 x 6".
func (t *tokenizer) unit(n string) {
	start := t.pos
	if t.at(start) == ' ' || t.at(start) == '-' {
		start++
	}
	name := t.letters(start)
	for _, mark := range []string{`"`, `''`, `'`} {
		if name == "" && start == t.pos && strings.HasPrefix(t.text[start:], mark) && t.at(start+len(mark)) != 's' {
			name = mark
		}
	}
	if isDigit(t.at(start+len(name))) && len(name) > 1 {
		name = strings.TrimSuffix(name, "x") // 4ftx8ft
	}
	if u := Unit(name, start == t.pos); u != "" {
		t.pos = start + len(name)
		t.emit(n+u, measure)
	}
	rest := strings.TrimLeft(t.text[t.pos:], ". ")
	for _, by := range []string{"x", "*", "by"} {
		if after, ok := strings.CutPrefix(rest, by); ok {
			if after = strings.TrimPrefix(after, " "); after != "" && isDigit(rune(after[0])) {
				t.pos = len(t.text) - len(after)
			}
		}
	}
}

// grams reads a run with no spaces to split at. Each pair of characters is a term, and so is each character
// that can be a word alone.
func (t *tokenizer) grams() {
	first, prev := t.pos, -1
	for {
		r, size := utf8.DecodeRuneInString(t.text[t.pos:])
		if !isUnspaced(r) {
			return
		}
		here := t.pos
		if t.pos += size; prev >= 0 {
			t.start = prev
			t.emit(t.text[prev:t.pos], gram)
		}
		next, _ := utf8.DecodeRuneInString(t.text[t.pos:])
		if unicode.In(r, unicode.Han, unicode.Hangul) || here == first && !isUnspaced(next) {
			t.start = here
			t.emit(t.text[here:t.pos], gram)
		}
		prev = here
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z'
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !isUnspaced(r)
}

func isUnspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
