package business

import (
	"context"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// The codes of the messages that say how a search was understood.
const (
	CodeApplied   catalog.Code = "conditions_applied"
	CodeAvailable catalog.Code = "options_available"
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
	q := catalog.Query{Text: r.Query, Filter: *filter, Sort: r.Sort, Offset: offset, Limit: limit}
	found, err := catalog.Search(ctx, b.Store.Catalog(), catalog.Request{Query: q})
	if err != nil {
		return nil, err
	}
	return b.Listing(found, messages), nil
}

// Listing returns the response for what a search found.
func (b *Business) Listing(found *catalog.Found, messages []ucp.Message) *ucp.Listing {
	list := &ucp.Listing{UCP: ucp.Success(ucp.CapSearch), Pagination: &ucp.Pagination{More: found.More}, Sort: found.Sort, Messages: append(messages, Understood(found)...)}
	for _, m := range found.Matches {
		doc := b.product(m.Product, m.Variant)
		doc.Lacks = m.Lacks
		list.Products = append(list.Products, doc)
	}
	return list
}

// Understood returns the messages that say which conditions a search applied,
// which it did not, and what exists in place of an option that nothing has.
func Understood(found *catalog.Found) (messages []ucp.Message) {
	for _, note := range found.Notes {
		messages = append(messages, NotApplied("%s", note))
	}
	if len(found.Applied) > 0 {
		messages = append(messages, ucp.Info(CodeApplied, "Conditions applied: %s.", toolset.Clip(strings.Join(found.Applied, "; "), 1000)))
	}
	for _, o := range found.Existing {
		messages = append(messages, ucp.Info(CodeAvailable, "Nothing in stock has the %s asked for. These are in stock: %s.", o.Name, toolset.Clip(strings.Join(o.Values, ", "), 500)))
	}
	return messages
}
