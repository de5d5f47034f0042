package catalogfile

import (
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

var newline = []byte("\n")

// readText returns UTF-8 whose lines end in "\n".
func readText(r io.Reader, limit int64) ([]byte, error) {
	text, err := readAtMost(transform.NewReader(r, textunicode.BOMOverride(transform.Nop)), limit)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), newline), []byte("\r"), newline)
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) {
			return nil, &RowError{Line: number, Problem: `this is not UTF-8 text; save the file again as UTF-8 (in a spreadsheet, as "CSV UTF-8")`}
		}
	}
	return text, nil
}

// tidy makes values that look alike equal, so that they group together and give
// the same ids: one line, single spaces, composed accents.
func tidy(s string) string {
	s = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), r == '\u200b', r == '\ufeff':
			return -1
		}
		return r
	}, s)
	if strings.Contains(s, "  ") {
		s = strings.Join(strings.Fields(s), " ")
	}
	return norm.NFC.String(strings.TrimSpace(s))
}

// keyword reduces a column name or a setting to its letters and digits.
func keyword(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(s))
}
