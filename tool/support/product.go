package support

import (
	"cmp"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A summary is a product without its variants. Prices are decimals in strings,
// which no client rounds.
type summary struct {
	ProductID   string         `json:"productId"`
	Title       string         `json:"title"`
	Handle      string         `json:"handle"`
	ProductURL  string         `json:"productUrl"`
	Description string         `json:"description,omitempty"`
	Image       string         `json:"image,omitempty"`
	Price       string         `json:"price"`
	MaxPrice    string         `json:"maxPrice,omitempty"`
	Currency    string         `json:"currency"`
	Available   bool           `json:"available"`
	Fields      map[string]any `json:"fields,omitempty"`

	lowest int64 // Price in minor units
}

type product struct {
	summary
	Vendor           string              `json:"vendor,omitempty"`
	ProductType      string              `json:"productType,omitempty"`
	Inventory        *int                `json:"inventory"` // null if it is not counted
	Options          map[string][]string `json:"options,omitempty"`
	Variants         []variant           `json:"variants"`
	VariantsNotShown int                 `json:"variantsNotShown,omitempty"`
	Note             string              `json:"note,omitempty"`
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
}

func summarize(shop *catalog.Shop, p *catalog.Product) summary {
	s := summary{
		ProductID: p.ID, Title: toolset.Clip(p.Title, 300), Handle: p.Handle, ProductURL: shop.ProductURL(p),
		Image: shop.Absolute(p.Image().URL), Available: p.Available(),
	}
	s.setPrices(p.PriceRange())
	return s
}

func (s *summary) setPrices(low, high catalog.Money) {
	s.lowest, s.Price, s.MaxPrice, s.Currency = low.Amount, low.Decimal(), "", low.Currency
	if high != low {
		s.MaxPrice = high.Decimal()
	}
}

func variantTitle(p *catalog.Product, v *catalog.Variant) string { return cmp.Or(v.Title, p.Title) }

// showProducts shows each product with the variants that meet f, and reports
// whether it left some of those out.
func showProducts(shop *catalog.Shop, products []*catalog.Product, f *catalog.Filter) (shown []product, cut bool) {
	matches := make([][]*catalog.Variant, len(products))
	shown = make([]product, len(products))
	for i, p := range products {
		out := product{summary: summarize(shop, p), Vendor: p.Vendor, ProductType: p.Type, Options: map[string][]string{}}
		out.Description = toolset.Clip(p.Description, max(300, 1500/len(products)))
		for _, o := range p.Options {
			out.Options[o.Name] = toolset.First(o.Values, 100)
		}
		if matches[i] = f.Variants(p); len(matches[i]) == 0 {
			matches[i], _ = p.Select(nil)
			if p.Summary == nil {
				out.Note = "No variant has the attributes that were asked for. These are the ones that it comes in."
			}
		}
		if p.Summary == nil {
			out.describe(matches[i])
		}
		shown[i] = out
	}
	most := variantsEach(matches)
	for i, p := range products {
		out, variants := &shown[i], matches[i]
		if len(variants) > most { // what can be bought is shown first
			soldOut := slices.DeleteFunc(slices.Clone(variants), (*catalog.Variant).Available)
			variants = append(slices.DeleteFunc(variants, func(v *catalog.Variant) bool { return !v.Available() }), soldOut...)
		}
		for _, v := range toolset.First(variants, most) {
			out.Variants = append(out.Variants, showVariant(p, v))
		}
		out.VariantsNotShown = len(variants) - len(out.Variants) + p.VariantCount() - len(p.Variants)
		cut = cut || out.VariantsNotShown > 0
	}
	return shown, cut
}

// describe gives the product the prices and stock of the variants that were asked
// about, so that a sold-out size does not read as available.
func (p *product) describe(variants []*catalog.Variant) {
	low, high := variants[0].Price, variants[0].Price
	p.Available, p.Inventory = false, new(0)
	for _, v := range variants {
		low.Amount, high.Amount = min(low.Amount, v.Price.Amount), max(high.Amount, v.Price.Amount)
		p.Available = p.Available || v.Available()
		if v.Stock == nil {
			p.Inventory = nil
		} else if p.Inventory != nil {
			*p.Inventory += max(0, *v.Stock)
		}
	}
	p.setPrices(low, high)
}

// variantsEach returns how many variants a product can show, for the page to be
// likely to fit: fewer variants serve a search better than fewer products.
func variantsEach(matches [][]*catalog.Variant) int {
	const productSize, variantSize, least = 950, 220, 4
	room := (toolset.MaxResult - productSize*len(matches)) / variantSize
	for most := min(room, 80); most > least; most-- {
		total := 0
		for _, m := range matches {
			total += min(len(m), most)
		}
		if total <= room {
			return most
		}
	}
	return least
}

func showVariant(p *catalog.Product, v *catalog.Variant) variant {
	out := variant{
		ID: v.ID, Title: variantTitle(p, v), Options: make(map[string]string, len(v.Choices)), Price: v.Price.Decimal(),
		SKU: v.SKU, Barcode: v.Barcode, Available: v.Available(),
	}
	if v.ListPrice.Amount > v.Price.Amount {
		out.CompareAtPrice = v.ListPrice.Decimal()
	}
	if v.Stock != nil {
		out.Inventory = new(max(0, *v.Stock))
	}
	for _, c := range v.Choices {
		out.Options[c.Name] = c.Value
	}
	return out
}
