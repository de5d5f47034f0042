package business

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// fitListing encodes a list within the size of a result. A long one loses
// detail first, and then products: finish is told how many are kept, and
// completes the document to say how to get the others.
func fitListing(ctx context.Context, list *ucp.Listing, ways []shortening, finish func(doc *ucp.Listing, kept int)) (json.RawMessage, error) {
	n, note := len(list.Products), ""
	document := func(kept int) any {
		doc := *list
		doc.Products, doc.Messages = toolset.First(list.Products, kept), firstMessages(list.Messages)
		for i := range doc.Products {
			doc.Messages = append(doc.Messages, doc.Products[i].Attached(fmt.Sprintf("$.products[%d]", i))...)
		}
		if n > 0 {
			doc.Messages = append(doc.Messages, ucp.Info("shortened", "%s", tool.Mention(ctx, note)))
		}
		finish(&doc, kept)
		return &doc
	}
	for i, b := range ways {
		for j := range list.Products {
			b.apply(&list.Products[j])
		}
		if note = b.note; i == 0 && n > 15 {
			continue // whether or not it fits, it would be too much to read
		}
		if whole, err := jsonenc.Append(nil, document(n)); err != nil || utf8.RuneCount(whole) <= toolset.MaxResult {
			return whole, err
		}
	}
	return toolset.Fit(n, document)
}

// firstMessages returns every disclosure, and the first twenty other messages.
func firstMessages(all []ucp.Message) []ucp.Message {
	others := 0
	return slices.DeleteFunc(slices.Clone(all), func(m ucp.Message) bool {
		if !m.IsDisclosure() {
			others++
		}
		return !m.IsDisclosure() && others > 20
	})
}

// ErrCursor refuses a cursor that no page gave.
var ErrCursor = catalog.Errorf(catalog.CodeInvalid, "pagination.cursor is not from a page of this search. Copy it whole, or leave it out.")

// FitSearch encodes a page of a search. cursor returns the cursor for what follows
// the products that are kept, or "" if no full match follows.
func FitSearch(ctx context.Context, list *ucp.Listing, more bool, cursor func(kept int) string) (json.RawMessage, error) {
	return fitListing(ctx, list, shortenings[:len(shortenings)-1], func(doc *ucp.Listing, kept int) {
		if kept == 0 && len(list.Products) > 0 {
			kept = 1 // or else no page would ever get past it
			doc.Messages = append(doc.Messages, ucp.Warning(ucp.Truncated, "The product %.200q is too large to list.", list.Products[0].ID))
		}
		doc.Pagination = &ucp.Pagination{}
		if more || kept < len(list.Products) {
			doc.Pagination.Cursor = cursor(kept)
		}
		if doc.Pagination.More = doc.Pagination.Cursor != ""; doc.Pagination.More && kept < len(list.Products) {
			doc.Messages = append(doc.Messages, ucp.Info(ucp.Truncated, "Only %d products fit in this result. Pass pagination.cursor for the rest.", len(doc.Products)))
		}
	})
}

// FitLookup encodes the result of a lookup, and accounts for each of its ids.
func FitLookup(ctx context.Context, list *ucp.Listing, ids []string) (json.RawMessage, error) {
	last := map[string]int{} // the last product that an id led to
	for i := range list.Products {
		for _, v := range list.Products[i].Variants {
			for _, input := range v.Inputs {
				last[input.ID] = i
			}
		}
	}
	return fitListing(ctx, list, shortenings, func(doc *ucp.Listing, kept int) {
		var left []string
		for i, id := range ids {
			switch at, found := last[id]; {
			case slices.Contains(ids[:i], id):
			case !found:
				doc.Messages = append(doc.Messages, ucp.Info(catalog.CodeNotFound, "%s", toolset.Clip(id, 200)))
			case at >= kept:
				left = append(left, toolset.Clip(id, 200))
			}
		}
		if len(left) > 0 {
			doc.Messages = append(doc.Messages, ucp.Info(ucp.Truncated, "These were found, and did not fit in this result. Look them up again: %s", strings.Join(left, " ")))
		}
	})
}

// FitDetail encodes a product with as many of its variants as fit.
func FitDetail(d *ucp.Detail) (json.RawMessage, error) {
	if trim(&d.Product, 4000, 8, maxValues) {
		d.Messages = append(d.Messages, ucp.Info(ucp.Truncated, "Some metadata is too long to show, or an option has more than the %d values shown. Any of its values can be given in selected.", maxValues))
	}
	all := d.Product.Variants
	return toolset.Fit(min(len(all), maxVariants), func(kept int) any {
		doc := *d
		doc.Product.Variants = toolset.First(all, max(kept, 1))
		doc.Messages = append(firstMessages(d.Messages), doc.Product.Attached("$.product")...)
		if len(doc.Product.Variants) < len(all) {
			doc.Messages = append(doc.Messages, ucp.Info(ucp.Truncated, "Only the first %d variants fit in this result. Give options in selected to reach the others.", max(kept, 1)))
		}
		return &doc
	})
}
