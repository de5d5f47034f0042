package site

import (
	"slices"

	"github.com/storetools/storetools/catalog"
)

type productPage struct {
	catalog.Item
	Pickers   []picker
	Left      int // units in stock, if they are few
	SizeGuide *catalog.SizeGuide
	Related   []*catalog.Product
}

// A picker offers the values of an option, each as a link to a variant.
type picker struct {
	Name   string
	Values []pick
}

type pick struct {
	Value, VariantID    string
	Selected, Available bool
}

func (s *site) product(v *visit) error {
	ctx := v.Context()
	p, err := s.Store.Catalog().Product(ctx, v.PathValue("handle"))
	if err != nil {
		return err
	}
	variant := p.Variant(v.FormValue("variant"))
	if variant == nil {
		variant = p.DefaultVariant()
	}
	page := &productPage{Item: catalog.Item{Product: p, Variant: *variant}, Pickers: pickers(p, variant)}
	if n := variant.Supply(6); n < 6 {
		page.Left = n
	}
	if s.Store.SizeGuides != nil {
		guides, err := s.Store.SizeGuides.SizeGuides(ctx)
		if err != nil {
			return err
		}
		page.SizeGuide = p.SizeGuide(guides)
	}
	related, err := s.Store.Recommendations().Recommend(ctx, p.ID, catalog.Complementary)
	if err != nil {
		return err
	}
	page.Related = first(4, related)
	return s.render(v, "product", p.Title, page)
}

// pickers links each value to the variant that has it and is otherwise most
// like the selected one.
func pickers(p *catalog.Product, selected *catalog.Variant) []picker {
	likeness := func(v *catalog.Variant) int {
		n := 0
		for _, c := range selected.Choices {
			if slices.Contains(v.Choices, c) {
				n++
			}
		}
		return n
	}
	nearest := map[catalog.Choice]*catalog.Variant{}
	for i := range p.Variants {
		v := &p.Variants[i]
		for _, c := range v.Choices {
			if nearest[c] == nil || likeness(v) > likeness(nearest[c]) {
				nearest[c] = v
			}
		}
	}
	all := make([]picker, len(p.Options))
	for i, option := range p.Options {
		all[i].Name = option.Name
		for _, value := range option.Values {
			choice := catalog.Choice{Name: option.Name, Value: value}
			if v := nearest[choice]; v != nil {
				all[i].Values = append(all[i].Values, pick{value, v.ID, selected.Has(choice), v.Available()})
			}
		}
	}
	return all
}
