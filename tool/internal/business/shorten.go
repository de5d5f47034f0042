package business

import (
	"maps"
	"slices"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/internal/plaintext"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const (
	maxVariants = 100 // more never fit in a result
	maxValues   = 100 // of one option
)

// A shortening makes each product of a list shorter. Its note tells the caller what is left out.
type shortening struct {
	apply func(*ucp.Product)
	note  string
}

// shortenings are applied one after another, until a list fits.
var shortenings = []shortening{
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
