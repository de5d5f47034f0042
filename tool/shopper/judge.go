package shopper

import (
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// judge holds a remote merchant's products to the conditions of a search, which
// the merchant need not have understood. It puts the full matches first, and
// returns the messages that say how far they were checked.
func (m *remote) judge(products []ucp.Product, r ucp.SearchRequest) []ucp.Message {
	if len(products) == 0 {
		return nil
	}
	list, listed, partial := make([]*catalog.Product, len(products)), map[*catalog.Product]*ucp.Product{}, false
	for i := range products {
		var whole bool
		list[i], whole = atBest(&products[i])
		listed[list[i]], partial = &products[i], partial || !whole
	}
	found := catalog.Sift(list, catalog.Request{Query: catalog.Query{Text: r.Query, Limit: len(list)}})
	if len(found.Applied) == 0 {
		return nil
	}
	for _, match := range found.Matches {
		p := listed[match.Product]
		p.Lacks = match.Lacks
		if i := slices.IndexFunc(p.Variants, func(v ucp.Variant) bool { return v.ID == match.Variant.ID }); i > 0 {
			p.Variants[0], p.Variants[i] = p.Variants[i], p.Variants[0]
		}
	}
	slices.SortStableFunc(products, func(a, b ucp.Product) int { return min(len(a.Lacks), 1) - min(len(b.Lacks), 1) })
	if partial {
		return []ucp.Message{ucp.Warning("conditions_unchecked", "%s lists only some variants of its products, so one without lacks may still not meet these conditions: %s.", m.Domain, toolset.Clip(strings.Join(found.Applied, "; "), 1000))}
	}
	return business.Understood(found)
}

// atBest returns a listed product as the catalog would have it, and whether all
// its variants were listed. Those that were not are taken to be in stock at either
// end of its prices, so that it is never said to lack what it may have.
func atBest(doc *ucp.Product) (p *catalog.Product, whole bool) {
	const most = 200 // combinations of options
	p = &catalog.Product{ID: doc.ID, Title: doc.Title, Description: doc.Description.Plain, Tags: doc.Tags, Type: kindOf(doc)}
	for _, v := range toolset.First(doc.Variants, most) {
		variant := catalog.Variant{ID: v.ID, Title: v.Title, Price: v.Price, SKU: v.SKU, SoldOut: v.SoldOut()}
		if v.ListPrice != nil {
			variant.ListPrice = *v.ListPrice
		}
		for _, c := range v.Options {
			variant.Choices = append(variant.Choices, catalog.Choice{Name: c.Name, Value: c.Label})
		}
		p.Variants = append(p.Variants, variant)
	}
	combinations := [][]catalog.Choice{nil}
	for _, o := range toolset.First(doc.Options, 10) {
		option := catalog.Option{Name: o.Name}
		var longer [][]catalog.Choice
		for _, value := range toolset.First(o.Values, most) {
			option.Values = append(option.Values, value.Label)
			for _, choices := range combinations {
				if len(longer) < most && (value.Available == nil || *value.Available) {
					longer = append(longer, append(slices.Clip(choices), catalog.Choice{Name: o.Name, Value: value.Label}))
				}
			}
		}
		p.Options, combinations = append(p.Options, option), longer
	}
	given, whole := p.Variants, true
	for _, choices := range combinations {
		if !slices.ContainsFunc(given, func(v catalog.Variant) bool { return v.Has(choices...) }) {
			whole = false
			for _, price := range []catalog.Money{doc.PriceRange.Min, doc.PriceRange.Max} {
				p.Variants = append(p.Variants, catalog.Variant{Choices: choices, Price: price, ListPrice: given[0].ListPrice})
			}
		}
	}
	return p, whole
}
