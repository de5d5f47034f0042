package catalogfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// defaultTitle is the option value that Shopify gives a product with no options.
const defaultTitle = "Default Title"

// shopify is Shopify's product CSV, with each column's older name and then its
// newer one. It also serves for a plain list of titles and prices.
var shopify = &format{
	columns: [fieldCount][]string{
		fieldHandle:          {"Handle", "URL handle"},
		fieldTitle:           {"Title"},
		fieldDescription:     {"Body (HTML)", "Description"},
		fieldVendor:          {"Vendor"},
		fieldCategory:        {"Product Category"},
		fieldType:            {"Type"},
		fieldTags:            {"Tags"},
		fieldPublished:       {"Published", "Published on online store"},
		fieldStatus:          {"Status"},
		fieldOptionName:      {"Option1 Name"},
		fieldOptionName + 1:  {"Option2 Name"},
		fieldOptionName + 2:  {"Option3 Name"},
		fieldImage:           {"Image Src", "Product image URL"},
		fieldImageAlt:        {"Image Alt Text"},
		fieldImagePosition:   {"Image Position"},
		fieldOptionValue:     {"Option1 Value"},
		fieldOptionValue + 1: {"Option2 Value"},
		fieldOptionValue + 2: {"Option3 Value"},
		fieldPrice:           {"Variant Price", "Price"},
		fieldListPrice:       {"Variant Compare At Price", "Compare-at price"},
		fieldSKU:             {"Variant SKU", "SKU"},
		fieldBarcode:         {"Variant Barcode", "Barcode"},
		fieldBarcodes:        {"Variant Barcodes", "Barcodes"},
		fieldCurrency:        currencyColumns,
		fieldQuantity:        {"Variant Inventory Qty", "Inventory quantity"},
		fieldTracker:         {"Variant Inventory Tracker", "Inventory tracker"},
		fieldBackorder:       {"Variant Inventory Policy", "Continue selling when out of stock"},
		fieldGrams:           {"Variant Grams", "Weight value (grams)"},
		fieldShipped:         {"Variant Requires Shipping", "Requires shipping"},
		fieldTaxed:           {"Variant Taxable", "Charge tax"},
		fieldVariantImage:    {"Variant Image", "Variant image URL"},
	},
	required: []field{fieldTitle, fieldPrice},
	group:    groupByHandle,
	product:  (*builder).shopifyProduct,
}

// A title needs no handle, so a spreadsheet's last row could pass for a product.
var totalsLabel = regexp.MustCompile(`^((grand|sub)-?)?(totals?|totale|totaal|sum|summe|gesamt|合計|合计|итого)$`)

func groupByHandle(t *table, rows []*row) [][]*row {
	return groupBy(rows, func(r *row) string {
		handle := handleOf(r)
		if handle == "" {
			t.reject(r, fieldHandle, "the row has no handle, so it belongs to no product")
		} else if r.get(fieldHandle) == "" && totalsLabel.MatchString(handle) {
			t.reject(r, fieldTitle, "this looks like a row of totals; remove it, or give it a handle if it is a product")
			return ""
		}
		return handle
	})
}

// handleOf returns the handle that Shopify would give a row's product.
func handleOf(r *row) string {
	handle := strings.ToLower(strings.TrimPrefix(r.get(fieldHandle), "'"))
	if handle == "" || strings.ContainsAny(handle, " /?#") {
		return catalog.Handle(cmp.Or(handle, r.get(fieldTitle)))
	}
	return handle
}

func (b *builder) forSale(rows []*row) bool {
	r := rowWith(rows, fieldStatus)
	switch status := r.get(fieldStatus); keyword(status) {
	case "draft", "archived", "unlisted":
		return false
	case "active", "":
	default:
		b.reject(r, fieldStatus, "%.40q is not active, draft, archived or unlisted", status)
	}
	return b.flag(rowWith(rows, fieldPublished), fieldPublished, true)
}

func (b *builder) shopifyProduct(rows []*row) *catalog.Product {
	if !b.forSale(rows) {
		return nil
	}
	get := func(f field) string { return rowWith(rows, f).get(f) }
	head := rowWith(rows, fieldTitle)
	p := &catalog.Product{
		Handle:      handleOf(head),
		Title:       head.get(fieldTitle),
		Description: description(get(fieldDescription)),
		Vendor:      get(fieldVendor),
		Type:        get(fieldType),
		Category:    get(fieldCategory),
		Tags:        distinct(splitList(get(fieldTags))),
		Created:     b.time(head, fieldCreated, head.get(fieldCreated), startOfDay),
		Images:      b.images(rows),
	}
	p.ID = cmp.Or(b.id(head, fieldProductID, "Product"), catalog.StableID("Product", p.Handle))
	switch {
	case p.Title == "":
		b.reject(head, fieldTitle, "the product %.80q has no title", p.Handle)
		return p
	case p.Handle == "":
		b.reject(head, fieldHandle, "the product %.80q has no handle", p.Title)
	case b.claim(p.Handle, head, fieldHandle, "handle"):
		b.claim(p.ID, head, fieldProductID, "id")
	}

	var variants []*row
	for _, r := range rows {
		if title := r.get(fieldTitle); title != "" && title != p.Title {
			b.reject(r, fieldTitle, "line %d gave the handle %.80q to %.80q; each product needs its own", head.line, p.Handle, p.Title)
		} else if r.isVariant() {
			variants = append(variants, r)
		}
	}
	switch {
	case len(variants) == 0:
		b.reject(head, fieldPrice, "the product %.80q has no variant with a price", p.Handle)
	case !b.tooMany(variants, fieldOptionValue, p.Handle):
		b.addVariants(p, b.optionNames(rows, variants), variants)
	}
	return p
}

// images returns those with a position in its order, then the others, then any
// that only a variant names.
func (b *builder) images(rows []*row) []catalog.Image {
	const last = 1 << 30
	type placed struct {
		catalog.Image
		position int
	}
	var all []placed
	for _, r := range rows {
		if url := r.get(fieldImage); url != "" {
			all = append(all, placed{catalog.Image{URL: url, Alt: r.get(fieldImageAlt)}, cmp.Or(b.count(r, fieldImagePosition), last)})
		}
		if url := r.get(fieldVariantImage); url != "" {
			all = append(all, placed{catalog.Image{URL: url}, last + 1})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return a.position - b.position })
	var images []catalog.Image
	seen := map[string]bool{}
	for _, image := range all {
		if !seen[image.URL] {
			seen[image.URL], images = true, append(images, image.Image)
		}
	}
	return images
}
