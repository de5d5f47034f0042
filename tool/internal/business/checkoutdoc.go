package business

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

func (b *Business) checkout(ctx context.Context, c *checkout.Checkout) *ucp.Resource {
	doc := &ucp.Resource{
		ID: c.ID, Status: string(c.Status), Currency: c.Totals.Currency, Buyer: unlessZero(ucp.Buyer(c.Buyer)),
		LineItems: make([]ucp.Line, len(c.Lines)), Links: b.policies(ctx), ContinueURL: c.ContinueURL, Note: c.Note,
	}
	var itemsDiscount int64
	for i := range c.Lines {
		l := &c.Lines[i]
		item := ucp.Item{ID: l.VariantID, Title: l.Title, Price: l.Price.Amount, ImageURL: b.lineImage(l.ImageURL, len(c.Lines))}
		doc.LineItems[i] = line(l.ID, item, l.Quantity, l.Total())
		doc.LineItems[i].Attributes = l.Attributes
		itemsDiscount += l.Discount
	}
	shipped := slices.ContainsFunc(c.Options, func(o checkout.ShippingOption) bool { return o.ID == c.OptionID })
	doc.Totals = Totals(c.Totals, itemsDiscount, shipped)
	for _, m := range c.Messages {
		doc.Messages = append(doc.Messages, message(m))
	}
	if o := c.Order; o != nil {
		doc.Order = &ucp.Confirmation{ID: o.Number, Label: "#" + o.Number, URL: o.URL}
		if pay := b.Store.Payments; pay != nil && pay.Handler().Test {
			doc.Messages = append(doc.Messages, ucp.Warning("test_payment", "This is a test order. No money was taken."))
		}
	} else {
		doc.ExpiresAt = ucp.Time(c.Expires)
	}

	used := []string{ucp.CapCheckout}
	if b.Has(ucp.CapFulfillment) {
		used, doc.Fulfillment = append(used, ucp.CapFulfillment), fulfillment(c, shipped)
	}
	if b.Has(ucp.CapDiscount) {
		used, doc.Discounts = append(used, ucp.CapDiscount), discounts(c)
	}
	doc.UCP = ucp.Success(used...)
	doc.UCP.Handlers = new(Handlers(b.Store))
	return doc
}

// Totals returns the rows of a bill, where itemsDiscount is the part of the
// discount that shows on the lines.
func Totals(t order.Totals, itemsDiscount int64, shipped bool) []ucp.Total {
	rows := []ucp.Total{{Type: "subtotal", Amount: t.Subtotal}}
	add := func(show bool, typ string, amount int64) {
		if show {
			rows = append(rows, ucp.Total{Type: typ, Amount: amount})
		}
	}
	add(itemsDiscount > 0, "items_discount", -itemsDiscount)
	add(t.Discount > itemsDiscount, "discount", itemsDiscount-t.Discount)
	add(shipped || t.Shipping > 0, "fulfillment", t.Shipping)
	add(t.Tax > 0 && !t.TaxIncluded, "tax", t.Tax)
	add(true, "total", t.Total)
	if t.Tax > 0 && t.TaxIncluded { // as a row of its own, it would be counted twice
		rows[len(rows)-1].Text = fmt.Sprintf("Total, including %s of tax", t.Money(t.Tax))
	}
	return rows
}

func fulfillment(c *checkout.Checkout, shipped bool) *ucp.Fulfillment {
	m := ucp.Method{ID: "shipping", Type: "shipping", LineItemIDs: []string{}}
	for i := range c.Lines {
		if !c.Lines[i].Digital {
			m.LineItemIDs = append(m.LineItemIDs, c.Lines[i].ID)
		}
	}
	if len(m.LineItemIDs)+len(c.Destinations) == 0 {
		return nil
	}
	for _, d := range c.Destinations {
		m.Destinations = append(m.Destinations, ucp.ShipTo(d.ID, d.Address))
		if d.ID == c.DestinationID {
			m.DestinationID = d.ID
		}
	}
	g := ucp.Group{ID: "all", LineItemIDs: m.LineItemIDs}
	for _, o := range c.Options {
		g.Options = append(g.Options, ucp.Delivery{
			ID: o.ID, Title: cmp.Or(o.Title, o.ID), Description: unlessZero(ucp.Text{Plain: o.Description}), Carrier: o.Carrier,
			Totals: []ucp.Total{{Type: "total", Amount: o.Price}},
		})
	}
	if shipped {
		g.OptionID = c.OptionID
	}
	if len(g.Options) > 0 {
		m.Groups = []ucp.Group{g}
	}
	return &ucp.Fulfillment{Methods: []ucp.Method{m}}
}

func discounts(c *checkout.Checkout) *ucp.Discounts {
	if len(c.Codes)+len(c.Discounts) == 0 {
		return nil
	}
	doc := &ucp.Discounts{Codes: append([]string{}, c.Codes...)}
	for _, d := range c.Discounts {
		doc.Applied = append(doc.Applied, ucp.Discount{Code: d.Code, Title: d.Title, Amount: d.Amount, Automatic: d.Code == ""})
	}
	return doc
}

var paths = map[checkout.Part]string{
	checkout.PartLine:        "$.line_items",
	checkout.PartEmail:       "$.buyer.email",
	checkout.PartBuyer:       "$.buyer",
	checkout.PartNote:        "$.note",
	checkout.PartDestination: "$.fulfillment.methods[0].destinations",
	checkout.PartOption:      "$.fulfillment.methods[0].groups[0].selected_option_id",
	checkout.PartCode:        "$.discounts.codes",
	checkout.PartPayment:     "$.payment",
}

// members are the protocol's names for the fields of a buyer or a destination.
var members = map[checkout.Field]string{
	checkout.FieldFirstName: "first_name", checkout.FieldLastName: "last_name", checkout.FieldPhone: "phone_number",
	checkout.FieldStreet: "street_address", checkout.FieldExtended: "extended_address", checkout.FieldCity: "address_locality",
	checkout.FieldRegion: "address_region", checkout.FieldPostalCode: "postal_code", checkout.FieldCountry: "address_country",
}

func message(m checkout.Message) ucp.Message {
	doc := ucp.Message{Type: m.Type, Code: catalog.Code(m.Code), Path: paths[m.Part], Content: m.Text}
	if doc.Path != "" && m.Index >= 0 {
		doc.Path += fmt.Sprintf("[%d]", m.Index)
	}
	if name := members[m.Field]; name != "" && (m.Part == checkout.PartBuyer || m.Index >= 0) {
		doc.Path += "." + name
	}
	if m.Escalate {
		doc.Severity, doc.Path = ucp.NeedsBuyer, ""
	} else if m.Type == "error" {
		doc.Severity = ucp.Recoverable
	}
	return doc
}

// policies returns the links that an agent must show with a checkout. An order
// may have been placed by now, so a failure only leaves them out.
func (b *Business) policies(ctx context.Context) []ucp.Link {
	links := []ucp.Link{}
	library, err := toolset.Library(ctx, b.Store)
	if err != nil {
		return links
	}
	documents := library.Documents()
	for i := 0; i < len(documents) && len(links) < 10; i++ {
		if d := &documents[i]; d.Kind == catalog.KindPolicy {
			links = append(links, ucp.Link{Type: strings.ReplaceAll(d.Handle, "-", "_"), URL: b.Store.Shop.DocumentURL(d), Title: d.Title})
		}
	}
	return links
}
