package catalogfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
)

// A builder makes products of a table's rows, and reports bad ones to the table.
type builder struct {
	*table
	contents
	numbers *numberStyle
	zone    *time.Location // of times that name none
	lines   map[string]int // where each handle and id was first seen
}

func build(t *table, currency string, zone *time.Location) *contents {
	b := &builder{table: t, numbers: newNumberStyle(t, currency), zone: zone, lines: map[string]int{}}
	for _, rows := range t.groups {
		if p := t.format.product(b, rows); p != nil {
			b.products = append(b.products, p)
		}
	}
	b.giveHandles()
	built := b.contents // a copy, which lets go of the table
	return &built
}

// claim reports whether key, which must be unique in the file, was still free.
func (b *builder) claim(key string, r *row, f field, what string) bool {
	line, taken := b.lines[key]
	if taken {
		b.reject(r, f, "this repeats the %s of line %d", what, line)
	} else {
		b.lines[key] = r.line
	}
	return !taken
}

// giveHandles names the products of a feed, which has ids but no handles. Those
// that share a title are told apart by their ids, and not by their order.
func (b *builder) giveHandles() {
	if !slices.ContainsFunc(b.products, func(p *catalog.Product) bool { return p.Handle == "" }) {
		return
	}
	uses := make(map[string]int, 2*len(b.products))
	for _, p := range b.products {
		p.Handle = cmp.Or(catalog.Handle(p.Title), "product")
		uses[p.Handle]++
		if p.ID != p.Handle {
			uses[p.ID]++
		}
	}
	for _, p := range b.products {
		if uses[p.Handle] == 1 {
			continue
		}
		stem := p.Handle + "-" + catalog.Handle(p.ID)
		for p.Handle = stem; uses[p.Handle] > 0; uses[stem]++ {
			p.Handle = stem + "-" + strconv.Itoa(uses[stem])
		}
		uses[p.Handle]++
	}
}

// tooMany reports a product with more variants than the limit.
func (b *builder) tooMany(variants []*row, f field, product string) bool {
	if len(variants) > maxVariants {
		b.reject(variants[maxVariants], f, "the product %.80q has more than the limit of %d variants", product, maxVariants)
	}
	return len(variants) > maxVariants
}

// addOption gives p an option, of which each variant has the value at its index.
func addOption(p *catalog.Product, name string, values []string) {
	p.Options = append(p.Options, catalog.Option{Name: name, Values: distinct(values)})
	for i, value := range values {
		v := &p.Variants[i]
		v.Choices = append(v.Choices, catalog.Choice{Name: name, Value: value})
		v.Title = strings.TrimPrefix(v.Title+" / "+value, " / ")
	}
}

// tellApart adds an option if two of p's variants have the same choices, which
// feeds allow. Its values are the rows' titles if those differ, and else the ids.
func tellApart(p *catalog.Product, rows []*row) {
	differ := func(suffixes []string) bool {
		names := make([]string, len(rows))
		for i := range names {
			names[i] = strings.ToLower(p.Variants[i].Title + "\x00" + suffixes[i])
		}
		return len(distinct(names)) == len(names)
	}
	if len(rows) == 1 || differ(make([]string, len(rows))) {
		return
	}
	values := column(rows, fieldTitle)
	if slices.Contains(values, "") || !differ(values) {
		for i := range values {
			values[i] = p.Variants[i].ID
		}
	}
	addOption(p, "Item", values)
}

// addImages gives p these pictures, each once.
func addImages(p *catalog.Product, urls []string) {
	for i := range urls {
		urls[i] = withoutEntities(urls[i])
	}
	for _, url := range distinct(urls) {
		p.Images = append(p.Images, catalog.Image{URL: url})
	}
}

// setField records a fact for which the catalog has no field of its own.
func setField(fields *map[string]any, name, value string) {
	if value == "" {
		return
	}
	if *fields == nil {
		*fields = map[string]any{}
	}
	(*fields)[name] = value
}

// setCategories takes paths such as "Kitchen > Mugs". The end of the first is
// the product's type, and the other names become tags, so that search finds them.
func setCategories(p *catalog.Product, paths []string) {
	for i, path := range paths {
		path = withoutEntities(path)
		names := strings.Split(path, ">")
		if i == 0 {
			p.Category, p.Type = cmp.Or(p.Category, path), strings.TrimSpace(names[len(names)-1])
			names = names[:len(names)-1]
		}
		p.Tags = append(p.Tags, names...)
	}
	p.Tags = distinct(p.Tags)
}
