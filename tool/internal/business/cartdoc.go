package business

import (
	"slices"
	"strconv"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

func (b *Business) cart(c *cart.Cart, buyer ucp.Buyer, where ucp.Context) *ucp.Resource {
	doc := &ucp.Resource{
		UCP: ucp.Success(ucp.CapCart), ID: c.ID, Currency: c.Total.Currency, Buyer: unlessZero(buyer), Context: unlessZero(where), Note: c.Note,
		LineItems: make([]ucp.Line, len(c.Lines)), Links: []ucp.Link{}, ContinueURL: c.CheckoutURL, ExpiresAt: ucp.Time(c.Expires),
	}
	for i := range c.Lines {
		l := &c.Lines[i]
		item := ucp.Item{ID: l.VariantID, Title: l.Item.Name(), Price: l.Item.Variant.Price.Amount, ImageURL: b.lineImage(l.Item.Image().URL, len(c.Lines))}
		var planName string
		if l.PlanID != "" {
			item.ID, planName = catalog.PlanVariantID(l.VariantID, l.PlanID), "A selling plan"
			if plan := l.Item.Variant.Plan(l.PlanID); plan != nil {
				planName, item.Price = plan.Name, plan.Price.Amount
			}
		}
		doc.LineItems[i] = line(l.LineID, item, l.Quantity, l.Total.Amount)
		doc.LineItems[i].Attributes, doc.LineItems[i].Plan = l.Attributes.Map(), planName
	}
	doc.Totals = bill(c.Subtotal.Amount, c.Total.Amount, "discount")
	for _, m := range c.Messages {
		message := ucp.Message{Type: m.Type, Code: catalog.Code(m.Code), Content: m.Text}
		if i := slices.IndexFunc(c.Lines, func(l cart.Line) bool { return l.VariantID == m.VariantID }); i >= 0 {
			message.Path = "$.line_items[" + strconv.Itoa(i) + "]"
		}
		if m.Type == "error" {
			message.Severity = ucp.Recoverable
		}
		doc.Messages = append(doc.Messages, message)
	}
	if len(c.Codes) > 0 {
		doc.Discounts = &ucp.Discounts{Codes: c.Codes}
		if b.Has(ucp.CapDiscount) || !b.Store.Can(storetools.Checkout) {
			doc.Add(ucp.Info("discount_deferred", "A discount code that the totals do not show yet is checked at checkout."))
		} else {
			doc.Add(noCodes)
		}
	}
	return doc
}

var noCodes = ucp.Warning("discount_code_not_applicable", "Discount codes were not applied. The buyer can enter them at continue_url.")

// lineImage leaves pictures out of a long list of lines. The lines themselves
// must all stay, since an update that lacks one removes it.
func (b *Business) lineImage(url string, lines int) string {
	if lines > toolset.MaxResult/1000 {
		return ""
	}
	return b.Store.Shop.Absolute(url)
}

// line returns the document of a line that costs total after its discounts.
func line(id string, item ucp.Item, quantity int, total int64) ucp.Line {
	return ucp.Line{ID: id, Item: item, Quantity: quantity, Totals: bill(item.Price*int64(quantity), total, "items_discount")}
}

// bill accounts for the way from a subtotal to a total, so that the rows add up.
func bill(subtotal, total int64, discount string) []ucp.Total {
	rows := append(make([]ucp.Total, 0, 3), ucp.Total{Type: "subtotal", Amount: subtotal})
	if total < subtotal {
		rows = append(rows, ucp.Total{Type: discount, Amount: total - subtotal})
	} else if total > subtotal {
		rows = append(rows, ucp.Total{Type: "fee", Text: "Taxes and fees", Amount: total - subtotal})
	}
	return append(rows, ucp.Total{Type: "total", Amount: total})
}

func unlessZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
