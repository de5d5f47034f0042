package support

import (
	"cmp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A summary is a product without its variants. Prices are decimals in strings,
// which no client rounds.
type summary struct {
	ProductID      string         `json:"productId"`
	Title          string         `json:"title"`
	Lacks          []string       `json:"lacks,omitempty"`
	Handle         string         `json:"handle"`
	ProductURL     string         `json:"productUrl"`
	Description    string         `json:"description,omitempty"`
	Image          string         `json:"image,omitempty"`
	Price          string         `json:"price"`
	MaxPrice       string         `json:"maxPrice,omitempty"`
	CompareAtPrice string         `json:"compareAtPrice,omitempty"` // what Price was before a sale
	Currency       string         `json:"currency"`
	Available      bool           `json:"available"`
	Fields         map[string]any `json:"fields,omitempty"`
}

type product struct {
	summary
	Vendor              string              `json:"vendor,omitempty"`
	ProductType         string              `json:"productType,omitempty"`
	Inventory           *int                `json:"inventory"` // null if it is not counted
	Options             map[string][]string `json:"options,omitempty"`
	SoldOutOptions      map[string][]string `json:"soldOutOptions,omitempty"`
	RequiresSellingPlan bool                `json:"requiresSellingPlan,omitempty"`
	Variants            []variant           `json:"variants"`
	VariantsNotShown    int                 `json:"variantsNotShown,omitempty"`
	Note                string              `json:"note,omitempty"`
}

type variant struct {
	ID             string            `json:"id"`
	Title          string            `json:"title"`
	Options        map[string]string `json:"options"`
	Price          string            `json:"price"`
	CompareAtPrice string            `json:"compareAtPrice,omitempty"`
	SKU            string            `json:"sku"`
	Barcode        string            `json:"barcode"`
	Available      bool              `json:"available"`
	Inventory      *int              `json:"inventory"`
	URL            string            `json:"url,omitempty"`
	SellingPlans   []sellingPlan     `json:"sellingPlans,omitempty"`
	Fields         map[string]any    `json:"fields,omitempty"`
}

type sellingPlan struct {
	VariantID string `json:"variantId"` // for manage_cart
	Name      string `json:"name"`
	Price     string `json:"price"`
}

func summarize(shop *catalog.Shop, p *catalog.Product) summary {
	s := summary{
		ProductID: p.ID, Title: toolset.Clip(p.Title, 300), Handle: p.Handle, ProductURL: shop.ProductURL(p),
		Image: shop.Absolute(p.Image().URL), Available: p.Available(),
	}
	s.setPrices(p.PriceRange())
	for i := range p.Variants {
		s.noteSale(&p.Variants[i])
	}
	return s
}

func (s *summary) setPrices(low, high catalog.Money) {
	s.Price, s.MaxPrice, s.CompareAtPrice, s.Currency = low.Decimal(), "", "", low.Currency
	if high != low {
		s.MaxPrice = high.Decimal()
	}
}

// noteSale takes the list price of a variant that is on sale at the summary's price.
func (s *summary) noteSale(v *catalog.Variant) {
	if s.CompareAtPrice == "" && v.ListPrice.Amount > v.Price.Amount && v.Price.Decimal() == s.Price {
		s.CompareAtPrice = v.ListPrice.Decimal()
	}
}

func variantTitle(p *catalog.Product, v *catalog.Variant) string { return cmp.Or(v.Title, p.Title) }

// A listing is a product of a result, which can be shown in more or less detail.
type listing struct {
	product  // with no variants
	source   *catalog.Product
	variants []*catalog.Variant
}

// list gives a product the prices and stock of the variants that were asked about, so
// that a size which is sold out, or which it does not come in, never reads as available.
func (l *lookup) list(m catalog.Match) listing {
	p := m.Product
	out := listing{source: p, variants: m.Variants, product: product{
		summary: summarize(&l.store.Shop, p), Vendor: p.Vendor, ProductType: p.Type, RequiresSellingPlan: p.PlanRequired,
		Options: byName(p.Options), SoldOutOptions: byName(p.SoldOutOptions()),
	}}
	out.Lacks, out.Fields = m.Lacks, p.Fields
	if p.Summary == nil {
		out.describe(m.Variants)
	}
	asked := l.request.Filter
	asked.Attributes = slices.DeleteFunc(slices.Clone(l.request.Wanted), func(a catalog.Attribute) bool {
		return !isSizeOrColor(a) && !slices.ContainsFunc(p.Options, func(o catalog.Option) bool { return strings.EqualFold(o.Name, a.Name) })
	})
	if len(asked.Attributes) == 0 {
		return out
	}
	switch exact := asked.Variants(p); {
	case !isFull(m) && !slices.Contains(exact, m.Variant):
		out.Available, out.Inventory = false, new(0)
		out.Note = "No variant has the attributes that were asked for, which is why available is false. These are the closest."
	case availabilities[l.search.Availability] != catalog.InStock:
		soldOut := slices.DeleteFunc(exact, func(v *catalog.Variant) bool { return v.Available() || !m.Variant.Available() })
		out.variants = slices.Concat(m.Variants, soldOut)
	}
	return out
}

func byName(options []catalog.Option) map[string][]string {
	values := make(map[string][]string, len(options))
	for _, o := range options {
		values[o.Name] = toolset.First(o.Values, 100)
	}
	return values
}

// unitsOnSale returns the stock of a tracked variant. What a shop has but has
// marked as sold out does not count.
func unitsOnSale(v *catalog.Variant) int {
	if v.SoldOut {
		return 0
	}
	return max(0, *v.Stock)
}

// describe sets the prices and stock from these variants alone.
func (p *product) describe(variants []*catalog.Variant) {
	low, high := variants[0].Price, variants[0].Price
	p.Available, p.Inventory = false, new(0)
	counted := false // whether the variants' shared stock has been added
	for _, v := range variants {
		low.Amount, high.Amount = min(low.Amount, v.Price.Amount), max(high.Amount, v.Price.Amount)
		p.Available = p.Available || v.Available()
		if v.Stock == nil {
			p.Inventory = nil
		} else if p.Inventory != nil && (!v.SharedStock || !counted) {
			*p.Inventory += unitsOnSale(v)
			counted = counted || v.SharedStock
		}
	}
	p.setPrices(low, high)
	for _, v := range variants {
		p.noteSale(v)
	}
}

// A detail is how much of each product a result shows.
type detail struct {
	variants    int
	description int  // characters
	bare        bool // no picture, vendor, type, fields or list of options
}

// details are in the order in which a long result tries them.
var details = []detail{{80, 300, false}, {30, 300, false}, {12, 300, false}, {6, 300, false}, {4, 200, false}, {2, 100, false}, {1, 0, false}, {1, 0, true}}

func (l *listing) show(shop *catalog.Shop, d detail) product {
	out, p := l.product, l.source
	if d.description > 0 {
		out.Description = toolset.Clip(p.Description, d.description)
	}
	for _, v := range toolset.First(l.variants, d.variants) {
		out.Variants = append(out.Variants, showVariant(shop, p, v))
	}
	out.VariantsNotShown = len(l.variants) - len(out.Variants) + p.VariantCount() - len(p.Variants)
	if d.bare {
		out.Image, out.Vendor, out.ProductType, out.Fields, out.Options, out.Variants[0].Fields = "", "", "", nil, nil, nil
	}
	return out
}

func showVariant(shop *catalog.Shop, p *catalog.Product, v *catalog.Variant) variant {
	out := variant{
		ID: v.ID, Title: variantTitle(p, v), Options: make(map[string]string, len(v.Choices)), Price: v.Price.Decimal(),
		SKU: v.SKU, Barcode: v.Barcode, Available: v.Available(), Fields: v.Fields,
	}
	if v.ListPrice.Amount > v.Price.Amount {
		out.CompareAtPrice = v.ListPrice.Decimal()
	}
	if v.Stock != nil {
		out.Inventory = new(unitsOnSale(v))
	}
	if v.URL != "" || shop.Links != nil {
		out.URL = shop.VariantURL(p, v)
	}
	for _, c := range v.Choices {
		out.Options[c.Name] = c.Value
	}
	for _, plan := range v.Plans {
		out.SellingPlans = append(out.SellingPlans, sellingPlan{catalog.PlanVariantID(v.ID, plan.ID), plan.Name, plan.Price.Decimal()})
	}
	return out
}
