package catalogfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strings"
)

// A scanner reads CSV records strictly, except that it takes a quote in an
// unquoted cell (12" pan) as text. Making the whole file's quotes lazy would let
// one that is never closed swallow the rows below it.
type scanner struct {
	text       []byte
	linesAbove int
	separator  rune
	width      int // cells in the header, once that is known
	csv        *csv.Reader
	ownLine    int // of the last record, if csv did not read it
}

func newScanner(text []byte, linesAbove int, separator rune) *scanner {
	s := &scanner{text: text, linesAbove: linesAbove, separator: separator}
	s.restartAt(0)
	return s
}

func (s *scanner) restartAt(offset int64) {
	s.linesAbove += bytes.Count(s.text[:offset], newline)
	s.text = s.text[offset:]
	s.csv = csv.NewReader(bytes.NewReader(s.text))
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.ReuseRecord = s.separator, -1, true
	s.csv.TrimLeadingSpace = s.separator != '\t' // which is a space itself
}

func (s *scanner) next() ([]string, error) {
	start := s.csv.InputOffset()
	if record := s.unquotedTSV(start); record != nil {
		return record, nil
	}
	s.ownLine = 0
	s.csv.LazyQuotes = false
	record, err := s.csv.Read()
	if errors.Is(err, csv.ErrBareQuote) {
		s.restartAt(start)
		s.csv.LazyQuotes = true
		if record, err = s.csv.Read(); err == nil {
			record, err = s.checkQuoted(record)
		}
	}
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		s.ownLine = parse.StartLine
	}
	return record, err
}

// unquotedTSV returns the next line's cells if it is a whole row of a tab-separated
// file whose quotes can only be text, as in `"Big" Mug`. Feeds often quote nothing.
func (s *scanner) unquotedTSV(start int64) []string {
	if s.separator != '\t' {
		return nil
	}
	line, _, _ := bytes.Cut(s.text[start:], newline)
	if !bytes.Contains(line, []byte(`"`)) || bytes.Count(line, []byte("\t")) != s.width-1 {
		return nil
	}
	cells := strings.Split(string(line), "\t")
	for i, cell := range cells {
		inner, quoted := strings.CutPrefix(cell, `"`)
		inner = strings.ReplaceAll(inner, `""`, "")
		closing := strings.Index(inner, `"`)
		// A quoted last cell may go on in the next line.
		if quoted && (closing < 0 && i < len(cells)-1 || 0 <= closing && closing < len(inner)-1) {
			s.restartAt(start + int64(len(line)))
			s.ownLine = 1
			return cells
		}
	}
	return nil
}

// checkQuoted fails a lazily read record at a cell of several lines that is not
// quoted as it should be, and so may hold other rows.
func (s *scanner) checkQuoted(record []string) ([]string, error) {
	raw := string(s.text[:s.csv.InputOffset()])
	for i, cell := range record {
		if !strings.Contains(cell, "\n") {
			continue
		}
		var found bool
		if _, raw, found = strings.Cut(raw, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`); !found {
			return record[:i], &csv.ParseError{StartLine: s.lineOf(0) - s.linesAbove, Err: csv.ErrQuote}
		}
	}
	return record, nil
}

// lineOf returns the line on which a cell of the last record starts.
func (s *scanner) lineOf(column int) int {
	if s.ownLine > 0 {
		return s.linesAbove + s.ownLine
	}
	line, _ := s.csv.FieldPos(column)
	return s.linesAbove + line
}

// unterminated reports whether the text ends in the last record, with no line end.
func (s *scanner) unterminated() bool {
	return s.csv.InputOffset() == int64(len(s.text)) && !bytes.HasSuffix(s.text, newline)
}
