package catalogfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// optionNames returns the name in each option column, or nil if the product has
// nothing to choose.
func (b *builder) optionNames(rows, variants []*row) []string {
	if only := variants[0]; len(variants) == 1 && only.get(fieldOptionValue+1)+only.get(fieldOptionValue+2) == "" {
		if value := only.get(fieldOptionValue); value == "" || strings.EqualFold(value, defaultTitle) {
			return nil
		}
	}
	names := make([]string, maxOptions)
	for i := range field(maxOptions) {
		named, used := rowWith(rows, fieldOptionName+i), rowWith(variants, fieldOptionValue+i)
		switch name := named.get(fieldOptionName + i); {
		case used.get(fieldOptionValue+i) == "":
		case name == "":
			b.reject(named, fieldOptionName+i, "the option with the value %.40q has no name", used.get(fieldOptionValue+i))
			names[i] = "?" // so that its variants are not also reported as repeats
		case slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }):
			b.reject(named, fieldOptionName+i, "two options are named %.40q", name)
			fallthrough
		default:
			names[i] = name
		}
	}
	return names
}

func (b *builder) addVariants(p *catalog.Product, optionNames []string, rows []*row) {
	images := make(map[string]catalog.Image, len(p.Images))
	for _, image := range p.Images {
		images[image.URL] = image
	}
	p.Variants = make([]catalog.Variant, len(rows))
	for i, r := range rows {
		p.Variants[i] = b.variant(r)
		p.Variants[i].Image = images[r.get(fieldVariantImage)]
	}

	for i, name := range optionNames {
		if name == "" {
			continue
		}
		f := fieldOptionValue + field(i)
		for _, r := range rows {
			if r.get(f) == "" {
				b.reject(r, f, "the variant has no value for the option %.40q", name)
			}
		}
		addOption(p, name, column(rows, f))
	}
	for i, r := range rows {
		v := &p.Variants[i]
		stable := catalog.StableID("ProductVariant", p.Handle, v.Title)
		v.ID = cmp.Or(b.id(r, fieldVariantID, "ProductVariant"), stable)
		if b.claim(stable, r, fieldOptionValue, "option values") && v.ID != stable {
			b.claim(v.ID, r, fieldVariantID, "id")
		}
	}
}

func (b *builder) variant(r *row) catalog.Variant {
	if r.get(fieldPrice) == "" {
		b.reject(r, fieldPrice, "the variant has no price; write 0 if it is free")
	}
	v := catalog.Variant{
		Price:     b.money(r, fieldPrice),
		SKU:       b.code(r, fieldSKU),
		Grams:     b.grams(r, "g"),
		Digital:   !b.flag(r, fieldShipped, true),
		TaxExempt: !b.flag(r, fieldTaxed, true),
		Backorder: b.backorder(r),
		SoldOut:   !b.flag(r, fieldAvailable, true),
	}
	b.setBarcodes(&v, r)
	if list := b.money(r, fieldListPrice); list.Amount > v.Price.Amount {
		v.ListPrice = list
	}
	b.setStock(&v, r)
	b.checkUnknown(r, &v)
	return v
}

func (b *builder) setStock(v *catalog.Variant, r *row) {
	counted := r.get(fieldQuantity) != ""
	// In a file with no tracker column, a quantity means that stock is tracked.
	if r.get(fieldTracker) == "" && (b.has[fieldTracker] || !counted) {
		return
	}
	switch {
	case counted || b.has[fieldQuantity]: // a blank cell is zero
		v.Stock = new(b.count(r, fieldQuantity))
		// A variant that Shopify calls available with no stock is on backorder.
		v.Backorder = v.Backorder || *v.Stock <= 0 && b.flag(r, fieldAvailable, false)
	case b.separator != 0 && !v.Backorder:
		b.rejectOnce(r, fieldTracker, "stock is tracked, but the file has no quantities, as in an export from a shop with several locations; "+
			"add a column named Variant Inventory Qty, or load the shop's products.json or Google Merchant feed")
	}
}

func (b *builder) backorder(r *row) bool {
	text := r.get(fieldBackorder)
	word := flagWord(text)
	yes, known := flags[word]
	if !known && text != "" && word != "continue" && word != "deny" {
		b.reject(r, fieldBackorder, "%.40q is not deny or continue", text)
	}
	return yes || word == "continue"
}
