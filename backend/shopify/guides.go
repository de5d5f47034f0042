package shopify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// SizeGuides returns none, since each product carries its own.
func (s *shop) SizeGuides(context.Context) ([]catalog.SizeGuide, error) { return nil, nil }

// sizeGuide reads a metafield's value as a table, or returns nil if it is empty.
func sizeGuide(p *catalog.Product, value any) *catalog.SizeGuide {
	rows := tableOf(value)
	if len(rows) == 0 {
		return nil
	}
	guide := &catalog.SizeGuide{Title: p.Title, ProductIDs: []string{p.ID}}
	// Text around a table often gives its unit, so it stays, in rows of one cell.
	if header := slices.IndexFunc(rows, func(row []string) bool { return len(row) > 1 }); header >= 0 {
		guide.Columns, guide.Rows = rows[header], slices.Concat(rows[header+1:], rows[:header])
	} else {
		guide.Columns, guide.Rows = []string{"Size guide"}, rows
	}
	return guide
}

func tableOf(value any) (rows [][]string) {
	switch v := value.(type) {
	case nil:
	case map[string]any: // a metaobject that holds the table, or its columns and rows
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if list, ok := v[key].([]any); ok && (key == "columns" || key == "headers") {
				rows = slices.Insert(rows, 0, cells(list))
			} else {
				rows = append(rows, tableOf(v[key])...)
			}
		}
	case []any:
		columns := columnsOf(v)
		if columns != nil {
			rows = append(rows, columns)
		}
		for _, item := range v {
			switch item := item.(type) {
			case []any:
				rows = append(rows, cells(item))
			case map[string]any:
				row := make([]any, len(columns))
				for i, column := range columns {
					row[i] = item[column]
				}
				rows = append(rows, cells(row))
			default:
				rows = append(rows, tableOf(item)...)
			}
		}
	default:
		for line := range strings.Lines(textOf(v)) {
			if strings.Trim(line, "|-: \t\r\n") == "" { // blank, or a Markdown table's rule
				continue
			}
			line = strings.Trim(strings.TrimPrefix(strings.Trim(line, " \r\n"), "# "), "|")
			row := strings.Split(strings.ReplaceAll(line, "\t", "|"), "|")
			for i := range row {
				row[i] = strings.TrimSpace(row[i])
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// columnsOf returns the keys of a list's objects, with "size" first.
func columnsOf(list []any) []string {
	keys := map[string]any{}
	for _, item := range list {
		object, _ := item.(map[string]any)
		maps.Copy(keys, object)
	}
	columns := slices.Sorted(maps.Keys(keys))
	if i := slices.IndexFunc(columns, func(key string) bool { return strings.EqualFold(key, "size") }); i > 0 {
		columns = slices.Concat(columns[i:i+1], columns[:i], columns[i+1:])
	}
	return columns
}

func cells(values []any) []string {
	row := make([]string, len(values))
	for i, v := range values {
		row[i] = textOf(v)
	}
	return row
}

func textOf(value any) string {
	if measure, ok := value.(map[string]any); ok && measure["unit"] != nil {
		return fmt.Sprint(measure["value"], " ", strings.ToLower(textOf(measure["unit"])))
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// faqs reads a metafield's value as questions and answers.
func faqs(p *catalog.Product, value any) (list []catalog.Document) {
	add := func(question, answer string) {
		list = append(list, catalog.Document{Kind: catalog.KindFAQ, Title: question, Text: answer, ProductIDs: []string{p.ID}})
	}
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			list = append(list, faqs(p, item)...)
		}
	case map[string]any:
		if v["question"] != nil && v["answer"] != nil {
			add(textOf(v["question"]), textOf(v["answer"]))
			break
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			list = append(list, faqs(p, v[key])...)
		}
	case string:
		for line := range strings.Lines(v) {
			line, heading := strings.CutPrefix(strings.TrimSpace(line), "# ")
			switch last := len(list) - 1; {
			case line == "":
			case heading || strings.HasSuffix(line, "?") && (last < 0 || list[last].Text != ""):
				add(line, "")
			case last < 0:
				add(p.Title, line)
			default:
				list[last].Text = strings.TrimSpace(list[last].Text + "\n" + line)
			}
		}
	}
	return slices.DeleteFunc(list, func(d catalog.Document) bool { return d.Text == "" })
}
