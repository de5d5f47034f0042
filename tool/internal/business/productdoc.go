package business

import (
	"cmp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
)

// product returns the document of p with these of its variants.
func (b *Business) product(p *catalog.Product, variants ...*catalog.Variant) ucp.Product {
	shop := &b.Store.Shop
	doc := ucp.Product{ID: p.ID, Handle: p.Handle, Title: p.Title, Description: ucp.Text{Plain: p.Description}, URL: shop.ProductURL(p), Tags: p.Tags, PlanRequired: p.PlanRequired, Metadata: p.Fields}
	doc.PriceRange.Min, doc.PriceRange.Max = p.PriceRange()
	if p.Type != "" {
		doc.Categories = append(doc.Categories, ucp.Category{Value: p.Type, Taxonomy: "merchant"})
	}
	if p.Category != "" {
		doc.Categories = append(doc.Categories, ucp.Category{Value: p.Category})
	}
	for _, image := range p.Images {
		doc.Media = append(doc.Media, b.media(image))
	}
	soldOut := map[catalog.Choice]bool{}
	for _, o := range p.SoldOutOptions() {
		for _, label := range o.Values {
			soldOut[catalog.Choice{Name: o.Name, Value: label}] = true
		}
	}
	for _, o := range p.Options {
		values := make([]ucp.Value, len(o.Values))
		for i, label := range o.Values {
			if values[i].Label = label; soldOut[catalog.Choice{Name: o.Name, Value: label}] {
				values[i].Available = new(false)
			}
		}
		doc.Options = append(doc.Options, ucp.Option{Name: o.Name, Values: values})
	}
	seller := Seller(b.Store)
	for _, v := range variants {
		doc.Variants = append(doc.Variants, b.variant(p, v, seller))
	}
	return doc
}

func (b *Business) variant(p *catalog.Product, v *catalog.Variant, seller *ucp.Seller) ucp.Variant {
	doc := ucp.Variant{
		ID: v.ID, SKU: v.SKU, Title: cmp.Or(v.Title, p.Title), URL: b.Store.Shop.VariantURL(p, v), Price: v.Price,
		Description:  ucp.Text{Plain: catalog.Item{Product: p, Variant: *v}.Name()},
		Availability: &ucp.Availability{Available: new(v.Available()), Status: "in_stock"},
		Options:      choices(v.Choices),
		Seller:       seller,
		Metadata:     v.Fields,
	}
	if b.Store.Carts != nil { // only a platform's carts can hold a plan
		for _, plan := range v.Plans {
			doc.Plans = append(doc.Plans, ucp.Plan{ID: catalog.PlanVariantID(v.ID, plan.ID), Name: plan.Name, Price: plan.Price})
		}
	}
	if !v.Available() {
		doc.Availability.Status = "out_of_stock"
	} else if v.Stock != nil && *v.Stock <= 0 {
		doc.Availability.Status = "backorder"
	}
	if v.ListPrice.Amount > 0 {
		doc.ListPrice = &v.ListPrice
	}
	if isGTIN(v.Barcode) {
		doc.Barcodes = []ucp.Barcode{{Type: "GTIN", Value: v.Barcode}}
	}
	if v.Image.URL != "" && v.Image.URL != p.Image().URL {
		doc.Media = []ucp.Media{b.media(v.Image)}
	}
	return doc
}

func (b *Business) media(image catalog.Image) ucp.Media {
	return ucp.Media{Type: "image", URL: b.Store.Shop.Absolute(image.URL), Alt: image.Alt}
}

func choices(list []catalog.Choice) []ucp.Choice {
	docs := make([]ucp.Choice, len(list))
	for i, c := range list {
		docs[i] = ucp.Choice{Name: c.Name, Label: c.Value}
	}
	return docs
}

func isGTIN(code string) bool {
	digits := strings.ReplaceAll(strings.ReplaceAll(code, "-", ""), " ", "")
	return 8 <= len(digits) && len(digits) <= 14 && strings.Trim(digits, "0123456789") == ""
}

// featured picks the variant to stand for others: the first that can be bought, or
// else the first. It is nil if there are none.
func featured(variants []*catalog.Variant) *catalog.Variant {
	if len(variants) == 0 {
		return nil
	}
	return variants[max(0, slices.IndexFunc(variants, (*catalog.Variant).Available))]
}
