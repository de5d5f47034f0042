package catalogfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// readCSV reads a table of any format. The header says which it is.
func readCSV(text []byte) (*table, error) {
	h, body, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	t := h.table
	var rows []*row
	var scratch row
	s := newScanner(body, h.line, h.separator)
	s.width = len(h.names)
	for count, allFull := 0, true; ; count++ {
		record, err := s.next()
		switch {
		case errors.Is(err, io.EOF):
			t.groups = t.format.group(t, rows)
			return t, nil
		case err != nil: // past a broken quote, no row can be told from the next
			return nil, &RowError{Line: s.lineOf(0), Column: h.name(len(record)), Problem: `a quoted cell does not end, or has a " inside it that is not doubled`}
		case count == maxRows:
			return nil, fmt.Errorf("the file has more than the limit of %d rows", maxRows)
		case !slices.ContainsFunc(record, func(cell string) bool { return strings.TrimSpace(cell) != "" }):
			continue
		case len(record) > len(h.names):
			t.report(&RowError{Line: s.lineOf(0), Problem: fmt.Sprintf("the row has %d cells and the header %d; put quotes around any value with %q in it", len(record), len(h.names), h.separator)})
			continue
		case len(record) < len(h.names) && allFull && count > 0 && s.unterminated():
			t.report(&RowError{Line: s.lineOf(0), Column: h.name(len(record) - 1), Problem: "the file ends in the middle of this row"})
			continue
		}
		allFull = allFull && len(record) == len(h.names)

		scratch.cells = scratch.cells[:0]
		for i, text := range record {
			if c := h.columns[i]; c.field != fieldUnknown {
				// The clone lets go of the rest of the record, which is mostly unused.
				c.line, c.text = int32(s.lineOf(i)), strings.Clone(text)
				scratch.add(c)
			} else if text != "" {
				t.addUnknown(&scratch, int(c.number), s.lineOf(i), text)
			}
		}
		rows = append(rows, &row{line: s.lineOf(0), cells: slices.Clone(scratch.cells)})
	}
}
