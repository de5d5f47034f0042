package business

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/internal/plaintext"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const (
	maxVariants = 100 // more never fit in a result
	maxValues   = 100 // of one option
)

// A brevity is a way to make a list shorter, with the message that owns up to it.
type brevity struct {
	apply func(*ucp.Product)
	note  string
}

// brevities are applied in order, each after those before it.
var brevities = []brevity{
	{func(p *ucp.Product) {
		trim(p, 200, 1, 15)
		p.Tags = nil
		// Only a lookup needs more than the featured variant, and a notice needs its own.
		if rest := p.Variants[1:]; p.Variants[0].Inputs == nil {
			p.Variants = append(p.Variants[:1], slices.DeleteFunc(rest, func(v ucp.Variant) bool { return v.Notices == nil })...)
		}
	}, "Each product is shortened to its featured variant and the start of its text and options. get_product has the rest."},
	{func(p *ucp.Product) {
		p.Description.Plain = toolset.Clip(p.Description.Plain, 60)
		p.Handle, p.Categories, p.Media, p.Options, p.Metadata = "", nil, nil, nil, nil
		for i := range p.Variants {
			v := &p.Variants[i]
			v.Description.Plain, v.URL, v.Media, v.Options, v.Plans, v.Metadata = "", "", nil, nil, nil, nil
		}
	}, "This list is long, so its products lack their options, pictures and most text. get_product has them."},
	{func(p *ucp.Product) {
		p.Description.Plain, p.Rating = "", nil
		for i := range p.Variants {
			v := &p.Variants[i]
			v.SKU, v.Barcodes, v.Seller = "", nil, &ucp.Seller{Domain: v.Seller.Domain}
			if v.Availability != nil && v.Availability.Available != nil {
				v.Availability = &ucp.Availability{Available: v.Availability.Available}
			}
		}
	}, "This list is long, so its products have little but their names and prices. get_product has the rest."},
	{func(p *ucp.Product) { // only for a lookup, which has no next page
		p.Title, p.URL = toolset.Clip(p.Title, 60), ""
		for i := range p.Variants {
			v := &p.Variants[i]
			if v.Title = toolset.Clip(v.Title, 30); !v.SoldOut() {
				v.Availability = nil
			}
			for j := range v.Inputs {
				if v.Inputs[j].ID == p.ID || v.Inputs[j].ID == v.ID { // the id itself shows the kind of match
					v.Inputs[j].Match = ""
				}
			}
		}
	}, "This list is long, so its products have only the start of their names and their prices, and availability only if they are sold out. get_product has the rest."},
}

// trim bounds the parts of a product that a merchant can make as long as it
// likes, and reports whether an option lost values or any metadata was left out.
func trim(p *ucp.Product, text, media, values int) (cut bool) {
	fields := func(all map[string]any, room int) map[string]any {
		kept := firstFields(all, room)
		cut = cut || len(kept) < len(all)
		return kept
	}
	p.Metadata, p.Lacks = fields(p.Metadata, 3*text), toolset.First(p.Lacks, 10)
	p.Title, p.Description = toolset.Clip(p.Title, 300), plain(p.Description, text)
	p.Media, p.Tags = firstMedia(p.Media, media), toolset.First(p.Tags, 20)
	p.Categories = toolset.First(p.Categories, 3)
	for i := range p.Options {
		o := &p.Options[i]
		cut = cut || len(o.Values) > values
		o.Values = toolset.First(o.Values, values)
	}
	for i := range p.Variants {
		v := &p.Variants[i]
		v.Description, v.Media = plain(v.Description, 120), firstMedia(v.Media, 1)
		v.Plans, v.Metadata = toolset.First(v.Plans, values), fields(v.Metadata, max(text, 600))
	}
	return cut
}

// firstFields returns the fields that fit in so many bytes, by the order of their names.
func firstFields(all map[string]any, room int) map[string]any {
	if len(all) == 0 {
		return nil
	}
	kept := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if value, err := jsonenc.Append([]byte(name), all[name]); err == nil && len(value) < room {
			kept[name], room = all[name], room-len(value)-len(`"":,`)
		}
	}
	return kept
}

// firstMedia leaves out a picture that is held in its own URL.
func firstMedia(all []ucp.Media, n int) (kept []ucp.Media) {
	for _, m := range toolset.First(all, n) {
		if m.Alt = toolset.Clip(m.Alt, 200); len(m.URL) <= 1000 {
			kept = append(kept, m)
		}
	}
	return kept
}

func plain(t ucp.Text, n int) ucp.Text {
	if t.Plain == "" && t.Markdown == "" {
		t.Plain = plaintext.Description(t.HTML)
	} else if t.Plain == "" {
		t.Plain = t.Markdown
	}
	return ucp.Text{Plain: toolset.Clip(t.Plain, n)}
}

// fitListing encodes a list within the size of a result. A long one loses
// detail first, and then products: finish is told how many are kept, and
// completes the document to say how to get the others.
func fitListing(ctx context.Context, list *ucp.Listing, ways []brevity, finish func(doc *ucp.Listing, kept int)) (json.RawMessage, error) {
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

// FitSearch encodes a page of a search. cursor gives the place after so many of
// its products, or "" if nothing there is worth another page.
func FitSearch(ctx context.Context, list *ucp.Listing, more bool, cursor func(kept int) string) (json.RawMessage, error) {
	return fitListing(ctx, list, brevities[:len(brevities)-1], func(doc *ucp.Listing, kept int) {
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
	return fitListing(ctx, list, brevities, func(doc *ucp.Listing, kept int) {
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
