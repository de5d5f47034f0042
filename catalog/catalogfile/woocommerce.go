package catalogfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// wooCommerce is the CSV of WooCommerce's own exporter. A product's row is also
// its only variant, unless rows of variations name it as their parent.
var wooCommerce = &format{
	columns: [fieldCount][]string{
		fieldProductID:      {"ID"},
		fieldKind:           {"Type"},
		fieldSKU:            {"SKU"},
		fieldBarcode:        {"GTIN, UPC, EAN, or ISBN"},
		fieldTitle:          {"Name"},
		fieldPublished:      {"Published"},
		fieldVisibility:     {"Visibility in catalog", "Visibility in catalogue"},
		fieldSummary:        {"Short description"},
		fieldDescription:    {"Description"},
		fieldSaleStart:      {"Date sale price starts"},
		fieldSaleEnd:        {"Date sale price ends"},
		fieldTaxed:          {"Tax status"},
		fieldAvailable:      {"In stock?"},
		fieldQuantity:       {"Stock"},
		fieldBackorder:      {"Backorders allowed?"},
		fieldGrams:          {"Weight (kg)", "Weight (g)", "Weight (lbs)", "Weight (oz)"},
		fieldSalePrice:      {"Sale price"},
		fieldPrice:          {"Regular price"},
		fieldCurrency:       currencyColumns,
		fieldCategory:       {"Categories"},
		fieldTags:           {"Tags"},
		fieldVendor:         {"Brands"},
		fieldImage:          {"Images"},
		fieldParent:         {"Parent"},
		fieldAttributeName:  {"Attribute 1 name"},
		fieldAttributeValue: {"Attribute 1 value(s)", "Attribute 1 value"},
		fieldAttributeShown: {"Attribute 1 visible"},
	},
	required: []field{fieldTitle, fieldPrice},
	group:    groupByParent,
	product:  (*builder).wooProduct,
}

// isKind reports whether a row's type, which is a list, includes kind.
func isKind(r *row, kind string) bool {
	return strings.Contains(strings.ToLower(r.get(fieldKind)), kind)
}

// unescaped returns a cell without the apostrophe that the exporter puts before
// what a spreadsheet would take for a formula, such as -1.
func unescaped(r *row, f field) string { return strings.TrimPrefix(r.get(f), "'") }

// postID undoes a spreadsheet's number format. WooCommerce's ids are whole numbers.
func postID(text string) string {
	whole, _, _ := strings.Cut(text, ".")
	if ifWhole(text) == "" || len(text)-len(whole) > len(".00") {
		return text
	}
	return whole
}

// groupByParent returns each product's row, followed by those of its variations.
func groupByParent(t *table, rows []*row) [][]*row {
	var groups [][]*row
	var variations []*row
	at := map[string]int{}
	for _, r := range rows {
		if isKind(r, "variation") || r.get(fieldKind) == "" && r.get(fieldParent) != "" {
			variations = append(variations, r)
			continue
		}
		at["id:"+postID(r.get(fieldProductID))], at[unescaped(r, fieldSKU)] = len(groups), len(groups)
		groups = append(groups, []*row{r})
	}
	for _, r := range variations {
		parent := unescaped(r, fieldParent)
		if parent == "" {
			continue // left over from a deleted product
		}
		if i, ok := at[parent]; ok {
			groups[i] = append(groups[i], r)
		} else {
			t.reject(r, fieldParent, "no product in the file has the SKU or id %.40q; export the variable products with their variations", parent)
		}
	}
	return groups
}

func (b *builder) wooProduct(rows []*row) *catalog.Product {
	head, variants := rows[0], rows[:1]
	if !b.wooPublished(head) || keyword(head.get(fieldVisibility)) == "hidden" || !soldAtItsPrice(head) {
		return nil
	}
	if isKind(head, "variable") || head.get(fieldKind) == "" && len(rows) > 1 {
		variants = rows[1:]
	}
	variants = slices.DeleteFunc(slices.Clone(variants), func(r *row) bool { return r.get(fieldPrice) == "" || !b.wooPublished(r) })
	if len(variants) == 0 || b.tooMany(variants, fieldParent, head.get(fieldTitle)) {
		return nil
	}

	// The exporter writes a line break as \n, and a literal \n with a second backslash.
	text := wooLineBreaks.Replace(head.get(fieldSummary) + "<br>" + head.get(fieldDescription))
	p := &catalog.Product{
		ID: b.wooID(head), Title: withoutEntities(unescaped(head, fieldTitle)), Description: description(text),
		Vendor: strings.Join(splitList(withoutEntities(head.get(fieldVendor))), ", "), Tags: splitList(withoutEntities(head.get(fieldTags))),
		Variants: make([]catalog.Variant, len(variants)),
	}
	if p.Title == "" {
		b.reject(head, fieldTitle, "the product has no name")
	}
	b.claim(p.ID, head, fieldProductID, "id")
	setCategories(p, splitList(head.get(fieldCategory)))
	images := splitURLs(head.get(fieldImage))
	for i, r := range variants {
		b.wooVariant(p, i, r, head)
		if own := splitURLs(r.get(fieldImage)); r != head && len(own) > 0 {
			p.Variants[i].Image.URL, images = own[0], append(images, own...)
		}
	}
	addImages(p, images)
	addAttributes(p, head, variants)
	tellApart(p, variants)
	return p
}

var wooLineBreaks = strings.NewReplacer(`\\n`, `\n`, `\n`, "<br>")

// soldAtItsPrice reports whether a product's type lets it be bought as listed.
// Grouped and external products cannot, nor can an extension's subscriptions.
func soldAtItsPrice(r *row) bool {
	return !slices.ContainsFunc(splitList(strings.ToLower(r.get(fieldKind))), func(kind string) bool {
		return !slices.Contains([]string{"simple", "variable", "virtual", "downloadable"}, kind)
	})
}

func (b *builder) wooPublished(r *row) bool {
	if strings.ContainsAny(r.get(fieldPublished), "0123456789") {
		return b.count(r, fieldPublished) == 1 // -1 is a draft, 0 is private and 2 is pending review
	}
	return b.flag(r, fieldPublished, true)
}

// wooID returns a row's id. A file that was written for import may have none.
func (b *builder) wooID(r *row) string {
	if id := cmp.Or(postID(b.code(r, fieldProductID)), b.code(r, fieldSKU)); id != "" {
		return id
	}
	name := r.get(fieldTitle)
	if parent := r.get(fieldParent); parent != "" {
		name = parent + " " + strings.Join(r.all(fieldAttributeValue), " ")
	}
	return cmp.Or(catalog.Handle(name), name)
}

func (b *builder) wooVariant(p *catalog.Product, i int, r, parent *row) {
	v := &p.Variants[i]
	*v = catalog.Variant{ID: b.wooID(r), SKU: b.code(r, fieldSKU), Price: b.money(r, fieldPrice), Digital: isKind(r, "virtual")}
	b.claim("variant "+v.ID, r, fieldProductID, "id")
	b.setBarcodes(v, r)
	inherited := func(f field) *row {
		if text := r.get(f); text == "" || text == "parent" {
			return parent
		}
		return r
	}
	v.Grams = b.grams(inherited(fieldGrams), strings.TrimPrefix(keyword(b.names[fieldGrams]), "weight"))
	tax := keyword(inherited(fieldTaxed).get(fieldTaxed))
	v.TaxExempt = tax == "none" || tax == "shipping"

	if counted := inherited(fieldQuantity); counted.get(fieldQuantity) != "" {
		v.Stock, v.SharedStock = new(b.count(counted, fieldQuantity)), counted != r
		v.Backorder = keyword(counted.get(fieldBackorder)) == "notify" || b.flag(counted, fieldBackorder, false)
	}
	if status := inherited(fieldAvailable); keyword(status.get(fieldAvailable)) == "backorder" {
		v.Stock, v.Backorder = cmp.Or(v.Stock, new(0)), true
		setField(&v.Fields, "availability", "backorder")
	} else {
		v.SoldOut = !b.flag(status, fieldAvailable, true)
	}
	b.checkUnknown(r, v)
	if r != parent {
		b.checkUnknown(parent, v)
	}

	if r.get(fieldSalePrice) != "" {
		b.addOffer(p, offer{
			variant: i, sale: b.money(r, fieldSalePrice),
			from:  b.time(r, fieldSaleStart, r.get(fieldSaleStart), startOfDay),
			until: b.time(r, fieldSaleEnd, r.get(fieldSaleEnd), endOfDay),
		})
	}
}

// attributes returns a row's attributes, each with its list of values as one text.
// One that the shop does not show has no value.
func attributes(r *row) []catalog.Choice {
	var values [100]string
	for _, c := range r.cells {
		if c.field == fieldAttributeValue {
			values[c.number] = strings.Join(splitList(strings.TrimPrefix(c.text, "'")), ", ")
		}
	}
	for _, c := range r.cells {
		if c.field == fieldAttributeShown && !flags[flagWord(c.text)] && r.get(fieldParent) == "" {
			values[c.number] = ""
		}
	}
	var all []catalog.Choice
	for _, c := range r.cells {
		if c.field == fieldAttributeName {
			all = append(all, catalog.Choice{Name: withoutEntities(c.text), Value: withoutEntities(values[c.number])})
		}
	}
	return all
}

// addAttributes makes options of the attributes that variations name, and fields
// of the others. A variation that leaves one blank stands for any value of it.
func addAttributes(p *catalog.Product, head *row, variants []*row) {
	const maxAttributes = 100
	var names []string
	values := map[string][]string{}
	for i, r := range variants {
		if r == head {
			break
		}
		for _, a := range attributes(r) {
			key := strings.ToLower(a.Name)
			if values[key] == nil && len(names) < maxAttributes {
				names, values[key] = append(names, a.Name), slices.Repeat([]string{"Any"}, len(variants))
			}
			if a.Value != "" && values[key] != nil {
				values[key][i] = a.Value
			}
		}
	}
	for _, name := range names {
		addOption(p, name, values[strings.ToLower(name)])
	}
	for _, a := range attributes(head) {
		if chosen := values[strings.ToLower(a.Name)]; chosen == nil || slices.Contains(chosen, "Any") {
			setField(&p.Fields, a.Name, a.Value)
		}
	}
}
