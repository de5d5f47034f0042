package catalogfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/storetools/storetools/catalog"
)

// google is a Google Merchant feed. Each row is a variant. It has the few
// columns that Meta's catalogs add, since shops often keep one feed for both.
var google = &format{
	columns: [fieldCount][]string{
		fieldVariantID:     {"id"},
		fieldParent:        {"item_group_id"},
		fieldTitle:         {"title"},
		fieldDescription:   {"description"},
		fieldSummary:       {"summary", "content"},
		fieldLink:          {"link"},
		fieldImage:         {"image_link"},
		fieldMoreImages:    {"additional_image_link"},
		fieldVendor:        {"brand"},
		fieldType:          {"product_type"},
		fieldCategory:      {"google_product_category"},
		fieldSKU:           {"mpn"},
		fieldBarcodes:      {"gtin"},
		fieldPrice:         {"price"},
		fieldCurrency:      currencyColumns,
		fieldSalePrice:     {"sale_price"},
		fieldSaleDates:     {"sale_price_effective_date"},
		fieldAvailable:     {"availability"},
		fieldAvailableFrom: {"availability_date"},
		fieldExpires:       {"expiration_date"},
		fieldQuantity:      {"quantity"},
		fieldStatus:        {"status"},
		fieldVisibility:    {"visibility"},
		fieldGrams:         {"shipping_weight"},
		fieldColor:         {"color", "colour"},
		fieldSize:          {"size"},
		fieldMaterial:      {"material"},
		fieldPattern:       {"pattern"},
		fieldGender:        {"gender"},
		fieldAgeGroup:      {"age_group"},
		fieldCondition:     {"condition"},
		fieldSubscription:  {"subscription_cost", "subscription_cost(period:period_length:amount)"},
	},
	required:   []field{fieldVariantID, fieldTitle, fieldPrice},
	repeatable: []field{fieldMoreImages, fieldType, fieldBarcodes, fieldSummary},
	group:      groupByItemGroup,
	product:    (*builder).googleProduct,
}

// traits are the attributes by which the items of a group may differ.
var traits = []struct {
	field       field
	option, key string
}{
	{fieldColor, "Color", "color"}, {fieldSize, "Size", "size"}, {fieldMaterial, "Material", "material"},
	{fieldPattern, "Pattern", "pattern"}, {fieldGender, "Gender", "gender"},
	{fieldAgeGroup, "Age group", "age_group"}, {fieldCondition, "Condition", "condition"},
}

func groupByItemGroup(t *table, rows []*row) [][]*row {
	return groupBy(rows, func(r *row) string {
		if r.get(fieldVariantID) == "" {
			t.reject(r, fieldVariantID, "the item has no id")
			return ""
		}
		return cmp.Or(r.get(fieldParent), r.get(fieldVariantID))
	})
}

func (b *builder) googleProduct(rows []*row) *catalog.Product {
	p := &catalog.Product{ID: cmp.Or(b.code(rows[0], fieldParent), b.code(rows[0], fieldVariantID))}
	if b.tooMany(rows, fieldParent, p.ID) {
		return nil
	}
	rows = slices.DeleteFunc(b.withoutParent(rows), func(r *row) bool { return !b.googleSells(r) })
	if len(rows) == 0 {
		return nil
	}
	get := func(f field) string { return rowWith(rows, f).get(f) }
	p.Title, p.Vendor = withoutEntities(sharedTitle(column(rows, fieldTitle))), withoutEntities(get(fieldVendor))
	p.Description = description(cmp.Or(get(fieldDescription), get(fieldSummary)))
	p.URL = pageLink(get(fieldLink))
	if category := get(fieldCategory); strings.Trim(category, "0123456789") != "" { // a number says nothing to a shopper
		p.Category = category
	}
	setCategories(p, rowWith(rows, fieldType).all(fieldType))

	var images []string
	p.Variants = make([]catalog.Variant, len(rows))
	for i, r := range rows {
		b.googleVariant(p, i, r)
		images = append(images, r.get(fieldImage))
		for _, list := range r.all(fieldMoreImages) {
			images = append(images, splitURLs(list)...)
		}
	}
	addImages(p, images)
	addTraits(p, rows)
	tellApart(p, rows)
	return p
}

// withoutParent drops the row that some feeds have for a group as a whole. It has
// the group's id as its own, and cannot be bought.
func (b *builder) withoutParent(rows []*row) []*row {
	member := rowWith(rows, fieldParent)
	if member.get(fieldParent) == "" {
		return rows
	}
	return slices.DeleteFunc(rows, func(r *row) bool {
		if r.get(fieldParent) != "" {
			return false
		}
		if !strings.Contains(member.get(fieldTitle), r.get(fieldTitle)) {
			b.reject(r, fieldVariantID, "line %d gives this id to a group of other items", member.line)
		}
		return true
	})
}

// googleSells reports whether an item can be bought at its price. One on a contract
// cannot, and shops write a price of zero for "ask us".
func (b *builder) googleSells(r *row) bool {
	for _, f := range []field{fieldStatus, fieldVisibility} {
		switch keyword(r.get(f)) {
		case "archived", "draft", "hidden", "staging", "inactive", "disabled":
			return false
		case "", "active", "published", "publish", "visible", "enabled":
		default:
			b.reject(r, f, "%.40q is not active, published, archived or hidden", r.get(f))
		}
	}
	if r.get(fieldTitle) == "" {
		b.reject(r, fieldTitle, "the item has no title")
	}
	if r.get(fieldPrice) == "" && keyword(r.get(fieldAvailable)) != "outofstock" {
		b.reject(r, fieldPrice, "the item has no price")
	}
	return b.money(r, fieldPrice).Amount > 0 && !strings.ContainsAny(r.get(fieldSubscription), "123456789")
}

func (b *builder) googleVariant(p *catalog.Product, i int, r *row) {
	v := &p.Variants[i]
	*v = catalog.Variant{
		ID: b.code(r, fieldVariantID), SKU: b.code(r, fieldSKU), Price: b.money(r, fieldPrice),
		URL: pageLink(r.get(fieldLink)), Image: catalog.Image{URL: withoutEntities(r.get(fieldImage))},
	}
	b.claim("variant "+v.ID, r, fieldVariantID, "id")
	b.setBarcodes(v, r)
	if strings.ContainsFunc(r.get(fieldGrams), func(c rune) bool { return c > '9' }) { // with no unit, it is not known
		v.Grams = b.grams(r, "")
	}
	if r.get(fieldQuantity) != "" {
		v.Stock = new(b.count(r, fieldQuantity))
	}
	switch word := keyword(r.get(fieldAvailable)); word {
	case "instock", "limitedavailability":
	case "outofstock", "discontinued":
		v.SoldOut = true
	case "preorder", "backorder", "availablefororder", "buildtoorder":
		v.Stock, v.Backorder = new(0), true
		setField(&v.Fields, "availability", strings.ToLower(r.get(fieldAvailable)))
		setField(&v.Fields, "availability_date", r.get(fieldAvailableFrom))
	default:
		if r.get(fieldAvailable) != "" || v.Stock == nil && (b.has[fieldAvailable] || b.has[fieldQuantity]) {
			b.reject(r, fieldAvailable, "%.40q is not in_stock, out_of_stock, preorder or backorder", r.get(fieldAvailable))
		}
	}

	o := offer{variant: i, expires: b.time(r, fieldExpires, r.get(fieldExpires), endOfDay)}
	if sale := b.money(r, fieldSalePrice); sale.Amount > 0 { // feeds write zero for no sale
		o.sale = sale
		if dates := r.get(fieldSaleDates); strings.Count(dates, "/") == 1 {
			from, until, _ := strings.Cut(dates, "/")
			o.from, o.until = b.time(r, fieldSaleDates, from, startOfDay), b.time(r, fieldSaleDates, until, endOfDay)
		} else if dates != "" {
			b.reject(r, fieldSaleDates, "%.60q is not a start and an end, such as 2026-01-01/2026-01-31", dates)
		}
	}
	b.checkUnknown(r, v)
	b.addOffer(p, o)
}

// addTraits makes an option of what differs among the items. Color and size are
// options even if they do not, because shoppers ask for them as such.
func addTraits(p *catalog.Product, rows []*row) {
	for _, trait := range traits {
		values := spellAlike(column(rows, trait.field))
		differs := slices.ContainsFunc(values, func(value string) bool { return value != values[0] })
		if differs || values[0] != "" && (trait.field == fieldColor || trait.field == fieldSize) {
			for i := range values {
				values[i] = cmp.Or(values[i], "Unspecified")
			}
			addOption(p, trait.option, values)
		} else if trait.field != fieldCondition || !strings.EqualFold(values[0], "new") {
			setField(&p.Fields, trait.key, values[0])
		}
	}
}

// spellAlike gives values that differ only in how they were typed, such as
// "Suede" and "SUEDE.", the spelling of the first.
func spellAlike(values []string) []string {
	first := map[string]string{}
	for i, value := range values {
		key := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(value)), ".")
		first[key] = cmp.Or(first[key], value)
		values[i] = first[key]
	}
	return values
}

// sharedTitle returns the words that all the titles have, since a feed's titles
// name each item's color and size. If they share too little, it is the first.
func sharedTitle(titles []string) string {
	if len(titles) == 1 {
		return titles[0]
	}
	const joints = " -–—,/|:"
	words := strings.Fields(titles[0])
	all := len(words)
	for _, title := range titles[1:] {
		has := map[string]bool{}
		for word := range strings.FieldsSeq(title) {
			has[strings.Trim(word, joints)] = true
		}
		words = slices.DeleteFunc(words, func(word string) bool { return !has[strings.Trim(word, joints)] })
	}
	shared := strings.Trim(strings.Join(slices.Compact(words), " "), joints)
	if len(words) == all || shared == "" || 3*len(words) < all {
		return titles[0]
	}
	return shared
}

// pageLink drops what is not a web address, since shoppers are sent to it.
func pageLink(link string) string {
	if isWebAddress(link) {
		return withoutEntities(link)
	}
	return ""
}

func isWebAddress(s string) bool {
	scheme, _, found := strings.Cut(s, "://")
	return found && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

var nextURL = regexp.MustCompile(`, ?(https?://)`)

// splitURLs cuts a list only where an address starts: image servers put commas in theirs.
func splitURLs(list string) []string {
	if !strings.Contains(list, "://") {
		return splitList(list)
	}
	return strings.Split(nextURL.ReplaceAllString(list, "\n$1"), "\n")
}
