package business

import (
	"context"
	"maps"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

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
		allowed[v] = named == nil || v == named
	}
	variants = slices.DeleteFunc(variants, func(v *catalog.Variant) bool { return !allowed[v] })
	if len(variants) == 0 {
		return nil, catalog.NotFoundf("No variant of %s with these options meets the filters.", p.Title)
	}
	if len(r.Selected) == 0 {
		selected = variants[0].Choices
	}
	doc := b.product(p, toolset.First(variants, maxVariants+1)...) // one more, to show that some are left out
	doc.Selected = choices(selected)
	for i, o := range p.Options {
		mark(doc.Options[i].Values, p, o.Name, selected)
	}
	guide, cut := toolset.GuideOf(p)
	if doc.Metadata = withGuide(doc.Metadata, guide); cut {
		messages = append(messages, ucp.Info(ucp.Truncated, "The size chart or the FAQs were cut for size. The product's url has them all."))
	}
	return &ucp.Detail{UCP: ucp.Success(ucp.CapLookup), Product: doc, Messages: messages}, nil
}

// withGuide returns a product's metadata with its size chart and FAQs, for which
// the protocol has no members. The app's own fields of those names come first.
func withGuide(fields map[string]any, g toolset.Guide) map[string]any {
	all := map[string]any{}
	if g.SizeChart != nil {
		all["size_chart"] = g.SizeChart
	}
	if g.FAQs != nil {
		all["faqs"] = g.FAQs
	}
	maps.Copy(all, fields)
	return all
}

// mark sets whether each value of an option exists, and is in stock, together with
// the selections for the other options.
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
