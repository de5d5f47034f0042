package catalogfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	maxHeaderLine = 50
	maxHeaderSize = 1 << 20
	maxUnknown    = 10_000 // columns
)

// A header says what each column of a CSV holds.
type header struct {
	*table
	line    int
	names   []string
	columns []cell // with no text
	known   int
}

// findHeader returns the first line that names columns, and the text below it.
func findHeader(text []byte) (*header, []byte, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil, errors.New("the file is empty")
	}
	var nearMiss error
	var widest []string
	for number := 1; number <= maxHeaderLine; number++ {
		var line []byte
		line, text, _ = bytes.Cut(text, newline)
		for _, separator := range ",;\t|" {
			names, _ := newScanner(line[:min(len(line), maxHeaderSize)], 0, separator).next()
			h := &header{table: newTable(formatOf(names)), line: number, names: names}
			h.separator, h.usualPoint = separator, separator == ',' || h.format == google
			err := h.locate()
			if err == nil {
				return h, text, nil
			}
			if nearMiss == nil && h.known > 1 {
				nearMiss = err
			}
			if len(names) > len(widest) {
				widest = names
			}
		}
	}
	return nil, nil, cmp.Or(otherExport(widest), nearMiss,
		fmt.Errorf("the file is not %s: no line names columns such as Title and Price, or Name and Regular price, in English", formatNames))
}

// naming returns a function that reports whether any of its arguments is among
// the columns.
func naming(columns []string) func(...string) bool {
	keys := map[string]bool{}
	for _, name := range columns {
		key, _ := columnKey(name)
		keys[key] = true
	}
	return func(wanted ...string) bool {
		return slices.ContainsFunc(wanted, func(key string) bool { return keys[key] })
	}
}

// formatOf tells the formats apart by the columns that only one of them has.
func formatOf(columns []string) *format {
	switch has := naming(columns); {
	case has("handle", "urlhandle", "variantprice", "option1value"):
		return shopify
	case has("regularprice", "visibilityincatalog") && !has("title"):
		return wooCommerce
	case has("id") && has("availability", "itemgroupid", "saleprice"):
		return google
	case has("id") && has("link", "imagelink") && !slices.ContainsFunc(columns, onlyShopifyHas):
		return google
	}
	return shopify
}

func onlyShopifyHas(column string) bool {
	key, _ := columnKey(column)
	_, inShopify := fieldsByKey()[shopify][key]
	_, inGoogle := fieldsByKey()[google][key]
	return inShopify && !inGoogle
}

// otherExport names the files that a shop's admin offers beside the right one.
func otherExport(columns []string) error {
	var kind string
	switch has := naming(columns); {
	case has("lineitemname", "financialstatus", "ordernumber", "orderid"):
		kind = "orders"
	case has("email") && has("firstname", "lastname"):
		kind = "customers"
	case has("handle") && has("location", "hscode", "onhand"):
		kind = "inventory, which has no prices"
	default:
		return nil
	}
	return fmt.Errorf("the file is an export of %s; export the products instead", kind)
}

var numberedColumn = regexp.MustCompile(`^attribute(\d\d?)(name|values?|visible)$`)

// columnKey reduces a column's name to what all its spellings share, and returns
// the number that it had, if it is one of a series.
func columnKey(name string) (string, uint16) {
	key := keyword(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "g:"))
	if match := numberedColumn.FindStringSubmatch(key); match != nil {
		n, _ := strconv.ParseUint(match[1], 10, 8)
		return "attribute" + match[2], uint16(n)
	}
	return key, 0
}

// fieldsByKey has, for each format, the field of each column key.
var fieldsByKey = sync.OnceValue(func() map[*format]map[string]field {
	all := map[*format]map[string]field{shopify: {}, google: {}, wooCommerce: {}}
	for format, fields := range all {
		for f, names := range format.columns {
			for _, name := range names {
				key, _ := columnKey(name)
				fields[key] = field(f)
			}
		}
	}
	return all
})

func (h *header) locate() (err error) {
	fields := fieldsByKey()[h.format]
	first := map[cell]int{}
	for i, name := range h.names {
		h.names[i] = tidy(name)
		key, number := columnKey(name)
		f, known := fields[key]
		if !known {
			h.columns = append(h.columns, cell{field: fieldUnknown})
			continue
		}
		c := cell{field: f, number: number}
		h.columns = append(h.columns, c)
		if at, repeated := first[c]; !repeated {
			first[c], h.has[f], h.table.names[f] = i, true, h.names[i]
		} else if !slices.Contains(h.format.repeatable, f) {
			err = &RowError{Line: h.line, Column: h.names[i], Problem: fmt.Sprintf("columns %d and %d hold the same thing; remove one", at+1, i+1)}
		}
	}
	h.known = len(first)
	for _, f := range h.format.required {
		if !h.has[f] {
			return &RowError{Line: h.line, Problem: "the header has no column named " + strings.Join(h.format.columns[f], " or ")}
		}
	}
	if len(h.names)-h.known > maxUnknown {
		return &RowError{Line: h.line, Problem: fmt.Sprintf("the header has more than the limit of %d unknown columns", maxUnknown)}
	}
	for i, name := range h.names {
		if c := &h.columns[i]; c.field == fieldUnknown {
			c.number, h.unknown = uint16(len(h.unknown)), append(h.unknown, classify(name))
		}
	}
	return err
}

func (h *header) name(column int) string { return h.names[min(column, len(h.names)-1)] }
