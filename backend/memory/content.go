package memory

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
)

// content is the part of a catalog that never changes.
type content struct {
	library       *catalog.Library
	discounts     []catalog.Discount
	sizeGuides    []catalog.SizeGuide
	documentIndex *search.Index
}

func newContent(data Data) *content {
	return &content{
		library:    catalog.NewLibrary(data.Documents),
		discounts:  data.Discounts,
		sizeGuides: data.SizeGuides,
		documentIndex: search.NewIndex(len(data.Documents), func(i int) search.Doc {
			return search.Doc{Title: data.Documents[i].Title, Body: data.Documents[i].Text}
		}),
	}
}

func (c *content) SizeGuides(ctx context.Context) ([]catalog.SizeGuide, error) {
	return c.sizeGuides, ctx.Err()
}

func (c *content) Discounts(ctx context.Context, codes []string) ([]catalog.Discount, error) {
	var found []catalog.Discount
	for _, d := range c.discounts {
		if d.Code == "" || d.Public || slices.ContainsFunc(codes, func(code string) bool { return strings.EqualFold(code, d.Code) }) {
			found = append(found, d)
		}
	}
	return found, ctx.Err()
}

// Profile offers nothing, because this backend serves no UCP endpoint by itself.
func (c *content) Profile(context.Context) (json.RawMessage, error) {
	return json.RawMessage(`{"ucp":{"version":"2026-08-25","services":{},"capabilities":{},"payment_handlers":{}}}`), nil
}
