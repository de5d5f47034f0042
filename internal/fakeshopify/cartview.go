package fakeshopify

import (
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

func (e *execution) readCart(args arguments) any {
	if p := checkID(args.text("id")); p != nil {
		return p
	}
	c, hasKey := e.findCart(args.text("id"))
	if c == nil {
		return nil
	}
	o := e.cart(c)
	if !hasKey {
		o["id"], o["buyerIdentity"] = "gid://shopify/Cart/"+c.token, object{"countryCode": e.marketFor(c.country).country}
	}
	return o
}

// cart prices a cart for its own country, whatever the request's.
func (e *execution) cart(c *storedCart) object {
	m := e.marketFor(c.country)
	subtotal := catalog.Money{Currency: m.currency}
	var lines []object
	for _, line := range slices.Backward(e.transform(c.lines)) {
		if _, ok := e.variants[line.VariantID]; ok {
			o, total := e.line(line, m)
			lines = append(lines, o)
			subtotal.Amount += total
		}
	}
	total := subtotal
	codes := each(c.codes, func(code string) object {
		d := e.applicable(code, subtotal)
		if d != nil {
			total.Amount -= min(total.Amount, d.Amount.Amount+int64(float64(subtotal.Amount)*d.Percent/100))
		}
		return object{"code": code, "applicable": d != nil}
	})
	giftCards := []object{}
	if used := min(c.giftCard, total.Amount); used > 0 {
		giftCards = append(giftCards, object{"presentmentAmountUsed": money(catalog.Money{Amount: used, Currency: m.currency})})
		total.Amount -= used
	}
	return object{
		"id":               c.id(),
		"checkoutUrl":      e.home().Absolute("/cart/c/" + c.token + "?key=" + c.key),
		"buyerIdentity":    object{"countryCode": m.country, "email": orNull(c.email), "phone": orNull(c.phone)},
		"note":             c.note,
		"discountCodes":    codes,
		"appliedGiftCards": giftCards,
		"cost":             object{"subtotalAmount": money(subtotal), "totalAmount": money(total)},
		"lines":            paged(lines, func(o object) object { return o }),
	}
}

func (e *execution) applicable(code string, subtotal catalog.Money) *catalog.Discount {
	for i, d := range e.discounts {
		if d.Code != "" && strings.EqualFold(d.Code, code) && running(&d) && subtotal.Amount >= d.MinSubtotal.Amount {
			return &e.discounts[i]
		}
	}
	return nil
}

func (e *execution) line(line Line, m market) (o object, total int64) {
	item := e.variants[line.VariantID]
	o = object{"__typename": "CartLine", "id": line.ID, "quantity": line.Quantity}
	o["attributes"] = each(slices.Sorted(maps.Keys(line.Attributes)), func(key string) object {
		return object{"key": key, "value": line.Attributes[key]}
	})
	unit := m.price(item.Variant.Price)
	if plan := planOf(item.Variant, line.SellingPlan); plan != nil {
		o["sellingPlanAllocation"], unit = allocation(*plan, m), m.price(plan.Price)
	}
	if !line.free {
		total = unit.Amount * int64(line.Quantity)
	}
	if line.parts != nil {
		o["__typename"] = "ComponentizableCartLine"
		o["lineComponents"] = each(line.parts, func(part Line) object { o, _ := e.line(part, m); return o })
	}
	o["cost"] = object{"amountPerQuantity": money(unit), "totalAmount": money(catalog.Money{Amount: total, Currency: m.currency})}
	o["merchandise"] = func(arguments) any { return e.variant(item) }
	return o, total
}

// transform merges the lines of a bundle's parts, if the cart has as many of each.
func (e *execution) transform(lines []Line) []Line {
	bundle := Line{VariantID: e.rules.Bundle.Parent}
	var others []Line
	for _, line := range lines {
		if slices.Contains(e.rules.Bundle.Parts, line.VariantID) && line.Quantity > 0 && (bundle.parts == nil || line.Quantity == bundle.Quantity) {
			bundle.ID, bundle.Quantity, bundle.parts = bundleID(line), line.Quantity, append(bundle.parts, line)
		} else {
			others = append(others, line)
		}
	}
	if len(bundle.parts) == 0 || len(bundle.parts) != len(e.rules.Bundle.Parts) {
		return lines
	}
	return append(others, bundle)
}

func bundleID(last Line) string { return strings.Replace(last.ID, "CartLine/", "CartLine/bundle-", 1) }

// split puts the free units of a buy-X-get-Y offer on a new line, as is done after every write.
func (c *storedCart) split(variantID string) {
	offered := func(l Line) bool { return l.VariantID == variantID }
	first := slices.IndexFunc(c.lines, offered)
	if first < 0 {
		return
	}
	units := 0
	for _, line := range c.lines {
		if offered(line) {
			units += line.Quantity
		}
	}
	c.lines = append(c.lines[:first+1], slices.DeleteFunc(c.lines[first+1:], offered)...)
	c.lines[first].Quantity, c.lines[first].free = units-units/3, false
	if units >= 3 {
		c.add(Line{VariantID: variantID, Quantity: units / 3, free: true})
	}
}
