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
		var reasons []string
		for _, c := range r.Selected {
			selected = append(selected, catalog.Choice{Name: c.Name, Value: c.Label})
		}
		selected, reasons = p.Relax(selected, r.Preferences)
		for _, reason := range reasons {
			messages = append(messages, ucp.Warning("selection_relaxed", "%s", toolset.Clip(reason, 500)))
		}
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
