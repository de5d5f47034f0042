package fakeshopify

import (
	"cmp"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// A market is a country that the shop sells to.
type market struct {
	country, currency string
	rate              float64
}

func (e *execution) marketFor(country string) market {
	switch country {
	case "CA":
		return market{"CA", "CAD", 1.25}
	case "JP":
		return market{"JP", "JPY", 150}
	}
	return market{"US", e.currency, 1}
}

func (m market) price(home catalog.Money) catalog.Money {
	scale := math.Pow10(catalog.Places(m.currency) - catalog.Places(home.Currency))
	return catalog.Money{Amount: int64(math.Round(float64(home.Amount) * m.rate * scale)), Currency: m.currency}
}

// money writes amounts as Shopify does: "12.5", and "1500.0" even for yen.
func money(m catalog.Money) object {
	whole, fraction, _ := strings.Cut(m.Decimal(), ".")
	return object{"amount": whole + "." + cmp.Or(strings.TrimRight(fraction, "0"), "0"), "currencyCode": m.Currency}
}

func (e *execution) image(i catalog.Image) object {
	if i.URL == "" {
		return nil
	}
	return object{"url": e.home().Absolute(i.URL), "altText": orNull(i.Alt)}
}

// toHTML undoes plaintext.FromHTML.
func toHTML(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		tag := "p"
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			tag, line = "h2", heading
		}
		b.WriteString("<" + tag + ">" + html.EscapeString(line) + "</" + tag + ">")
	}
	return b.String()
}

func (e *execution) product(p *catalog.Product) object {
	options := p.Options
	if len(options) == 0 {
		options = []catalog.Option{{Name: "Title", Values: []string{"Default Title"}}}
	}
	var category object
	if path := reversed(strings.Split(p.Category, " > ")); p.Category != "" {
		category = object{"name": path[0], "ancestors": each(path[1:], field("name"))}
	}
	variant := func(v catalog.Variant) object { return e.variant(catalog.Item{Product: p, Variant: v}) }
	return object{
		"__typename":      "Product",
		"id":              p.ID,
		"handle":          p.Handle,
		"title":           cmp.Or(e.rules.Titles[e.language+":"+p.Title], p.Title),
		"descriptionHtml": func(arguments) any { return toHTML(p.Description) },
		"vendor":          p.Vendor,
		"productType":     p.Type,
		"category":        category,
		"tags":            p.Tags,
		"createdAt":       p.Created,
		"onlineStoreUrl":  e.onlineStoreURL(e.home().ProductURL(p)),
		"featuredImage":   e.image(p.Image()),
		"images":          paged(p.Images, e.image),
		"collections":     paged(p.Collections, field("handle")),
		"variants":        paged(p.Variants, variant),
		"variantsCount":   object{"count": len(p.Variants)},
		"options": func(arguments) any {
			return each(options, func(o catalog.Option) object {
				return object{"name": o.Name, "optionValues": each(o.Values, field("name"))}
			})
		},
		"priceRange": func(arguments) any {
			low, high := priceRange(p)
			return object{"minVariantPrice": money(e.market.price(low)), "maxVariantPrice": money(e.market.price(high))}
		},
		"selectedOrFirstAvailableVariant": func(arguments) any { return variant(p.Variants[max(0, slices.IndexFunc(p.Variants, e.available))]) },
		"requiresSellingPlan":             p.PlanRequired,
		"metafields":                      e.metafields(p.ID),
	}
}

func priceRange(p *catalog.Product) (low, high catalog.Money) {
	byPrice := func(a, b catalog.Variant) int { return cmp.Compare(a.Price.Amount, b.Price.Amount) }
	return slices.MinFunc(p.Variants, byPrice).Price, slices.MaxFunc(p.Variants, byPrice).Price
}

// sellable returns how many units of v the shop would sell to a country.
func (e *execution) sellable(v catalog.Variant, country string) int {
	switch {
	case v.SoldOut || country == e.rules.NoShipping:
		return 0
	case v.Stock == nil || v.Backorder:
		return math.MaxInt
	}
	return max(0, *v.Stock)
}

func (e *execution) available(v catalog.Variant) bool { return e.sellable(v, e.market.country) > 0 }

func planOf(v catalog.Variant, id string) *catalog.SellingPlan {
	if i := slices.IndexFunc(v.Plans, func(p catalog.SellingPlan) bool { return p.ID == id }); i >= 0 {
		return &v.Plans[i]
	}
	return nil
}

// allocation has no adjustment for a plan without a price of its own.
func allocation(plan catalog.SellingPlan, m market) object {
	adjustments := []object{}
	if plan.Price.Amount > 0 {
		adjustments = append(adjustments, object{"price": money(m.price(plan.Price))})
	}
	return object{"sellingPlan": object{"id": plan.ID, "name": plan.Name}, "priceAdjustments": adjustments}
}

// onlineStoreURL is null on a shop that has a password.
func (e *execution) onlineStoreURL(address string) any {
	if e.rules.Password {
		return nil
	}
	return address
}

func (e *execution) variant(item catalog.Item) object {
	v := item.Variant
	if len(v.Choices) == 0 {
		v.Title, v.Choices = "Default Title", []catalog.Choice{{Name: "Title", Value: "Default Title"}}
	}
	var compareAt object
	if v.ListPrice.Amount > 0 {
		compareAt = money(e.market.price(v.ListPrice))
	}
	quantity := e.rules.Untracked
	if v.Stock != nil {
		quantity = *v.Stock
	}
	return object{
		"__typename":             "ProductVariant",
		"id":                     v.ID,
		"title":                  v.Title,
		"sku":                    orNull(v.SKU),
		"barcode":                orNull(v.Barcode),
		"availableForSale":       e.available(v),
		"quantityAvailable":      quantity,
		"currentlyNotInStock":    v.Stock != nil && quantity <= 0 && e.available(v),
		"metafields":             e.metafields(v.ID),
		"sellingPlanAllocations": paged(v.Plans, func(p catalog.SellingPlan) object { return allocation(p, e.market) }),
		"requiresShipping":       !v.Digital,
		"taxable":                !v.TaxExempt,
		"weight":                 float64(v.Grams) / 1000,
		"weightUnit":             "KILOGRAMS",
		"price":                  money(e.market.price(v.Price)),
		"compareAtPrice":         compareAt,
		"selectedOptions":        each(v.Choices, func(c catalog.Choice) object { return object{"name": c.Name, "value": c.Value} }),
		"image":                  e.image(item.Image()), // which falls back to the product's
		"product":                func(arguments) any { return e.product(item.Product) },
	}
}

func (e *execution) collection(c catalog.Collection) object {
	return object{
		"id":             c.ID,
		"handle":         c.Handle,
		"title":          c.Title,
		"description":    c.Description,
		"image":          e.image(c.Image),
		"onlineStoreUrl": e.onlineStoreURL(e.home().CollectionURL(&c)),
		"products":       func(args arguments) any { return e.list(args, c.Handle) },
	}
}

func (e *execution) document(d catalog.Document) object {
	body := func(arguments) any { return toHTML(d.Text) }
	o := object{"handle": d.Handle, "title": d.Title, "onlineStoreUrl": e.onlineStoreURL(e.home().DocumentURL(&d))}
	switch {
	case policyField(d) != "":
		o["body"], o["url"] = body, e.home().DocumentURL(&d)
	case d.Kind == catalog.KindArticle:
		o["__typename"], o["contentHtml"], o["blog"] = "Article", body, object{"handle": "news"}
	default:
		o["__typename"], o["body"] = "Page", body
	}
	return o
}

// policyField returns the field of Shop that holds d, if one does. Shopify has
// no other policies, and no FAQs, so those become pages.
func policyField(d catalog.Document) string {
	if d.Kind != catalog.KindPolicy {
		return ""
	}
	return map[string]string{
		"refund-policy": "refundPolicy", "shipping-policy": "shippingPolicy", "privacy-policy": "privacyPolicy",
		"terms-of-service": "termsOfService", "terms-of-sale": "termsOfSale", "legal-notice": "legalNotice",
		"contact-information": "contactInformation", "subscription-policy": "subscriptionPolicy",
	}[d.Handle]
}
