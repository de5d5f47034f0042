package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns s with case, accents and width folded, for comparing names. Hiragana becomes katakana.
// Marks that make another letter, as in Japanese, Thai or Hindi, are kept.
func Fold(s string) string {
	n := span(s, true)
	if n == len(s) {
		return strings.ToLower(s)
	}
	// Most text is ASCII with a stray quote or accent, so only those runs take the slow path.
	var b strings.Builder
	b.Grow(len(s))
	for ; s != ""; n = span(s, true) {
		b.WriteString(strings.ToLower(s[:n]))
		s = s[n:]
		n = span(s, false)
		b.WriteString(foldUnicode(s[:n]))
		s = s[n:]
	}
	return b.String()
}

// span returns the length of the run of ASCII, or of other, bytes that starts s.
func span(s string, ascii bool) int {
	for i := range len(s) {
		if (s[i] < utf8.RuneSelf) != ascii {
			return i
		}
	}
	return len(s)
}

var (
	caseFolder = cases.Fold()

	// Decomposing these would run them into their neighbors: "Acme™" into "acmetm", "1½" into "11/2".
	beforeDecomposing = strings.NewReplacer("™", "", "®", "", "©", "", "´", "'", "¼", " 1/4", "½", " 1/2", "¾", " 3/4")

	ligatures = strings.NewReplacer("æ", "ae", "œ", "oe", "þ", "th")
)

func foldUnicode(s string) string {
	s = norm.NFKD.String(beforeDecomposing.Replace(strings.ToValidUTF8(s, " ")))
	return norm.NFC.String(ligatures.Replace(strings.Map(plainRune, caseFolder.String(s))))
}

// plainRune returns what people type for r, or -1 if they leave it out.
func plainRune(r rune) rune {
	switch r {
	case 'ø':
		return 'o'
	case 'ł':
		return 'l'
	case 'đ', 'ð':
		return 'd'
	case 'ı':
		return 'i'
	case '‘', '’', '′', 'ʼ':
		return '\''
	case '“', '”':
		return '"'
	case '⁄':
		return '/'
	case '×':
		return '*'
	case '‐':
		return '-'
	case 'ة':
		return 'ه'
	case 'ى', 'ی':
		return 'ي'
	case 'ک':
		return 'ك'
	case 'ـ': // stretches an Arabic word
		return -1
	}
	switch {
	case 'ぁ' <= r && r <= 'ゖ':
		return 'ァ' + r - 'ぁ'
	case '٠' <= r && r <= '٩':
		return '0' + r - '٠'
	case '۰' <= r && r <= '۹':
		return '0' + r - '۰'
	case r < 0x700 && unicode.Is(unicode.Mn, r): // Latin, Greek and Cyrillic accents; Hebrew and Arabic vowel points
		return -1
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	}
	return r
}
