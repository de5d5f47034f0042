package shopper

import (
	"cmp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// judge holds a remote merchant's products to the words and conditions of a query,
// which the merchant need not have understood. It marks and orders them in place,
// and returns a run that has only their order and the messages on how far they were
// checked. A merchant that says which conditions it applied is taken at its word.
func (m *remote) judge(products []ucp.Product, query string, answer *ucp.Listing) *run {
	list, listed, partial := make([]*catalog.Product, len(products)), map[*catalog.Product]*ucp.Product{}, false
	for i := range products {
		var whole bool
		list[i], whole = toCatalog(&products[i])
		listed[list[i]], partial = &products[i], partial || !whole
	}
	found := catalog.Sift(list, catalog.Request{Query: catalog.Query{Text: query}})
	judged := &run{sort: found.Sort}
	for _, said := range answer.Messages {
		if (said.Code == business.CodeApplied || said.Code == business.CodeAvailable) && len(judged.messages) < 5 {
			judged.messages = append(judged.messages, ucp.Info(said.Code, "%s", toolset.Clip(said.Content, 1000)))
		}
	}
	if len(judged.messages) > 0 {
		return judged
	}
	for _, match := range found.Matches {
		p := listed[match.Product]
		p.Lacks = match.Lacks
		if i := slices.IndexFunc(p.Variants, func(v ucp.Variant) bool { return v.ID == match.Variant.ID }); i > 0 {
			p.Variants[0], p.Variants[i] = p.Variants[i], p.Variants[0]
		}
	}
	slices.SortStableFunc(products, func(a, b ucp.Product) int {
		return cmp.Or(min(len(a.Lacks), 1)-min(len(b.Lacks), 1), byPrice(&a, &b, found.Sort))
	})
	// We can order only by price, and only the page that we were given.
	byAmount := found.Sort == catalog.PriceAscending || found.Sort == catalog.PriceDescending
	unordered := found.Sort != catalog.Relevance && (!byAmount || answer.Pagination != nil && answer.Pagination.More)
	if judged.messages = business.Understood(found); len(found.Applied) > 0 && (partial || unordered) {
		judged.messages = append(business.Understood(&catalog.Found{Notes: found.Notes}), ucp.Warning("conditions_unchecked", "%s lists too little of its products to check these conditions in full, so one without lacks may still not meet them: %s.", m.Domain, toolset.Clip(strings.Join(found.Applied, "; "), 1000)))
	}
	return judged
}

// toCatalog converts a listed product, and reports whether all its variants were
// listed. The others are taken to be in stock at its lowest and highest price, so
// that it is never said to lack what it may have.
func toCatalog(doc *ucp.Product) (p *catalog.Product, whole bool) {
	const most = 200 // combinations of options
	p = &catalog.Product{ID: doc.ID, Title: doc.Title, Description: doc.Description.Plain, Tags: doc.Tags, Type: kindOf(doc), Vendor: doc.Variants[0].Seller.Name}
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
