package catalogfile

import (
	"slices"
)

// A table is the rows of a file, whether it was CSV, XML or JSON.
type table struct {
	format *format
	groups [][]*row           // the rows of each product
	names  [fieldCount]string // what the file calls each field
	has    [fieldCount]bool   // the file has a column for the field

	unknown []unknown // the columns that the format lacks

	separator  rune   // of a CSV
	mark       string // the decimal mark, if the kind of file settles it
	usualPoint bool   // the kind of file is written with decimal points, unless a spreadsheet saved it

	problems []*RowError
	unlisted int             // problems beyond maxProblems
	said     map[string]bool // the problems that are reported only once
}

func newTable(f *format) *table {
	t := &table{format: f}
	for i, names := range f.columns {
		if names != nil {
			t.names[i] = names[0]
		}
	}
	return t
}

// groupBy gathers the rows with the same key, in the order in which the keys
// first appear. It drops those whose key is empty.
func groupBy(rows []*row, key func(*row) string) [][]*row {
	var groups [][]*row
	at := map[string]int{}
	for _, r := range rows {
		k := key(r)
		if i, ok := at[k]; ok {
			groups[i] = append(groups[i], r)
		} else if k != "" {
			at[k], groups = len(groups), append(groups, []*row{r})
		}
	}
	return groups
}

// A row holds a variant, an image, facts of the whole product, or all three.
type row struct {
	line  int
	path  string // in JSON, what leads to the row's fields
	cells []cell // those that are not blank
}

type cell struct {
	field  field
	number uint16 // of a numbered column, such as "Attribute 2 name", or an index in table.unknown
	line   int32  // differs from the row's after a cell of several lines
	text   string
}

func (r *row) add(c cell) {
	if c.field != fieldDescription && c.field != fieldSummary {
		c.text = tidy(c.text)
	}
	if c.text != "" {
		r.cells = append(r.cells, c)
	}
}

func (r *row) cell(f field) cell {
	for _, c := range r.cells {
		if c.field == f {
			return c
		}
	}
	return cell{field: f, line: int32(r.line)}
}

func (r *row) get(f field) string { return r.cell(f).text }

// all returns the values of a field that may be repeated.
func (r *row) all(f field) []string {
	var values []string
	for _, c := range r.cells {
		if c.field == f {
			values = append(values, c.text)
		}
	}
	return values
}

// column returns each row's value of f.
func column(rows []*row, f field) []string {
	values := make([]string, len(rows))
	for i, r := range rows {
		values[i] = r.get(f)
	}
	return values
}

func (r *row) isVariant() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return fieldOptionValue <= c.field && c.field <= fieldBarcodes })
}

// rowWith returns the first of a product's rows that has f, or else its first
// row. Shopify puts a product's own fields first, but sorting moves them.
func rowWith(rows []*row, f field) *row {
	return rows[max(0, slices.IndexFunc(rows, func(r *row) bool { return r.get(f) != "" }))]
}
