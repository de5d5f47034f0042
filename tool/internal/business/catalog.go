package business

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// NotApplied returns the warning for a filter that had no effect.
func NotApplied(format string, args ...any) ucp.Message {
	return ucp.Warning("filter_not_applied", format, args...)
}

// UnknownFilters warns of the filters that nobody here knows.
func UnknownFilters(names []string) []ucp.Message {
	if len(names) == 0 {
		return nil
	}
	return []ucp.Message{NotApplied("These filters are not supported, and were not applied: %.40q.", toolset.First(names, 10))}
}

// Filter converts a request's filters, and warns of those that it cannot apply.
func (b *Business) Filter(ctx context.Context, f ucp.Filters, c ucp.Context) (*catalog.Filter, []ucp.Message, error) {
	filter := &catalog.Filter{MinPrice: f.Price.Min, MaxPrice: f.Price.Max, Categories: f.Categories}
	if f.InStock() {
		filter.Availability = catalog.InStock
	}
	for _, a := range f.Attributes {
		filter.Attributes = append(filter.Attributes, catalog.Attribute(a))
	}
	messages := UnknownFilters(f.Unknown)
	if c.Currency == "" || f.Price.Min == nil && f.Price.Max == nil {
		return filter, messages, nil
	}
	currency, err := b.Store.Catalog().Currency(ctx)
	if err == nil && !strings.EqualFold(currency, c.Currency) {
		filter.MinPrice, filter.MaxPrice = nil, nil
		messages = append(messages, NotApplied("%s has its prices in %s, so the price filter in %s was not applied.", Seller(b.Store).Name, currency, c.Currency))
	}
	return filter, messages, err
}

// Search returns a run of the products that match, and ignores r.Pagination.
func (b *Business) Search(ctx context.Context, r ucp.SearchRequest, offset, limit int) (*ucp.Listing, error) {
	ctx = WithHints(ctx, r.Hints)
	filter, messages, err := b.Filter(ctx, r.Filters, r.Context)
	if err != nil {
		return nil, err
	}
	page, err := b.Store.Catalog().ListProducts(ctx, catalog.Query{Text: r.Query, Filter: *filter, Sort: r.Sort, Offset: offset, Limit: limit})
	if err != nil {
		return nil, err
	}
	list := &ucp.Listing{UCP: ucp.Success(ucp.CapSearch), Pagination: &ucp.Pagination{More: page.More}, Messages: messages}
	for _, p := range page.Products {
		docs := b.Listed([]*catalog.Product{p}, filter, r.Query)
		if len(docs) == 0 { // the backend matches in its own way, and offsets must stay true
			docs = append(docs, b.product(p, p.DefaultVariant()))
		}
		list.Products = append(list.Products, docs...)
	}
	return list, nil
}

// Product returns a product with every variant that has the effective selections.
func (b *Business) Product(ctx context.Context, r ucp.ProductRequest) (*ucp.Detail, error) {
	ctx = WithHints(ctx, r.Hints)
	filter, messages, err := b.Filter(ctx, r.Filters, r.Context)
	if err != nil {
		return nil, err
	}
	p, named, err := b.find(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	var selected []catalog.Choice
	if named != nil {
		selected = named.Choices
	} else {
		selected, messages = relax(p, r.Selection, messages)
	}
	variants, err := p.Select(selected)
	if err != nil {
		return nil, err
	}
	allowed := map[*catalog.Variant]bool{}
	for _, v := range filter.Variants(p) {
		allowed[v] = true
	}
	variants = slices.DeleteFunc(variants, func(v *catalog.Variant) bool { return !allowed[v] || named != nil && v != named })
	if len(variants) == 0 {
		return nil, catalog.NotFoundf("No variant of %s with these options meets the filters.", p.Title)
	}
	if len(r.Selected) == 0 {
		selected = variants[0].Choices
	}
	if len(variants) > maxVariants+1 {
		variants = variants[:maxVariants+1] // one more, to show that some are left out
	}

	doc := b.product(p, variants...)
	doc.Selected = choices(selected)
	for i, o := range p.Options {
		mark(doc.Options[i].Values, p, o.Name, selected)
	}
	return &ucp.Detail{UCP: ucp.Success(ucp.CapLookup), Product: doc, Messages: messages}, nil
}

// relax returns as many of the selections as some variant has, giving up the
// least preferred first.
func relax(p *catalog.Product, s ucp.Selection, messages []ucp.Message) ([]catalog.Choice, []ucp.Message) {
	var selected []catalog.Choice
	for _, c := range s.Selected {
		resolved, err := p.Resolve([]catalog.Choice{{Name: c.Name, Value: c.Label}})
		if err != nil {
			messages = append(messages, ucp.Warning("selection_relaxed", "%s", toolset.Clip(err.Error(), 500)))
		}
		selected = append(selected, resolved...)
	}
	rank := func(c catalog.Choice) int {
		if i := slices.IndexFunc(s.Preferences, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), c.Name) }); i >= 0 {
			return i
		}
		return len(s.Preferences)
	}
	kept := slices.Clone(selected)
	slices.SortStableFunc(kept, func(a, b catalog.Choice) int { return rank(a) - rank(b) })
	for len(kept) > 0 && !slices.ContainsFunc(p.Variants, func(v catalog.Variant) bool { return v.Has(kept...) }) {
		last := kept[len(kept)-1]
		kept = kept[:len(kept)-1]
		messages = append(messages, ucp.Warning("selection_relaxed", "No variant has %s %s with the other selections, so that one was dropped.", last.Name, last.Value))
	}
	return slices.DeleteFunc(selected, func(c catalog.Choice) bool { return !slices.Contains(kept, c) }), messages
}

// mark says of each value of an option what it gives with the other selections.
func mark(values []ucp.Value, p *catalog.Product, option string, selected []catalog.Choice) {
	others := slices.DeleteFunc(slices.Clone(selected), func(c catalog.Choice) bool { return c.Name == option })
	available := map[string]bool{} // has a key for each value that exists
	for i := range p.Variants {
		v := &p.Variants[i]
		for _, c := range v.Choices {
			if c.Name == option && v.Has(others...) {
				available[c.Value] = available[c.Value] || v.Available()
			}
		}
	}
	for i := range values {
		is, exists := available[values[i].Label]
		values[i].Available, values[i].Exists = &is, &exists
	}
}
