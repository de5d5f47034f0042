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
	CodeApplied   = "conditions_applied"
	CodeAvailable = "options_available"
)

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
	list := &ucp.Listing{UCP: ucp.Success(ucp.CapSearch), Pagination: &ucp.Pagination{More: found.More}, Messages: append(messages, Understood(found)...)}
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
