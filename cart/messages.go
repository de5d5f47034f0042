package cart

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// Alternatives cost a product read each, and a model's attention.
const (
	maxProductsConsulted = 5
	maxAlternatives      = 5
)

// A Message is a warning or a notice about a cart, such as that an item is sold out.
// Its Text is written for an agent, and may hold ids. A page for shoppers writes or
// translates its own text from the Code and the other fields.
type Message struct {
	Type string // "error", "warning" or "info"
	Code string // the kind of message, in snake_case; a backend may add its own
	Text string

	// The remaining fields are set if the message is about one variant.
	VariantID string
	Name      string `json:",omitempty"` // as [catalog.Item.Name] gives it
	Wanted    int    `json:",omitempty"` // the units that were asked for, or that the cart has
	Granted   int    `json:",omitempty"` // how many of them the cart got, or can still be bought
}

// The codes of a cart's [Message].
const (
	CodeOutOfStock  = "out_of_stock"      // none of the Wanted units were added
	CodeNotEnough   = "not_enough_stock"  // the cart has only the Granted units
	CodeAdjusted    = "quantity_adjusted" // the platform changed the quantity to Granted
	CodeUnavailable = "item_unavailable"  // a line can no longer be bought
	CodeStockFell   = "stock_fell"        // the cart has Wanted units, and Granted are left
	CodeNotStored   = "not_stored"        // the backend left out attributes or details
	CodeReplaced    = "cart_replaced"     // the cart has a new id
	CodeExpired     = "cart_expired"      // the shopper's earlier cart is gone
)

func (c *Cart) note(m Message) { c.Messages = append(c.Messages, m) }

func (c *Cart) mentions(variantID string) bool {
	return slices.ContainsFunc(c.Messages, func(m Message) bool { return m.VariantID == variantID })
}

// SoldOutError returns the error to report when none of the items that were asked for
// could be added to c. It is a [*catalog.Error] with [catalog.CodeOutOfStock], whose
// message repeats the cart's first ten messages.
func (c *Cart) SoldOutError() error {
	text := "None of the items can be bought."
	for _, m := range c.Messages[:min(len(c.Messages), 10)] {
		text += " " + m.Text
	}
	return &catalog.Error{Code: catalog.CodeOutOfStock, Message: text}
}

// noteDifferences compares what was asked with what the cart holds, so that it
// also catches what a platform changed by itself.
func (s *Service) noteDifferences(ctx context.Context, c *Cart, asked []Entry, items map[string]catalog.Item) {
	wanted, given := units(asked), units(c.Entries())
	consulted := 0
	for _, e := range asked {
		want, pending := wanted[e.VariantID]
		got := given[e.VariantID]
		item, known := items[e.VariantID]
		if !pending || !known || got == want {
			continue
		}
		delete(wanted, e.VariantID)
		if c.mentions(e.VariantID) { // the backend has said why
			continue
		}

		code, why := CodeAdjusted, "the store changed the quantity"
		if got == 0 {
			code, why = CodeOutOfStock, "it is sold out"
		} else if got < want {
			code, why = CodeNotEnough, "no more are available"
		}
		text := fmt.Sprintf("Asked for %d of %s and the cart has %d: %s.", want, item.Name(), got, why)
		if got < want && consulted < maxProductsConsulted {
			consulted++
			text += s.alternatives(ctx, item)
		}
		c.note(Message{Type: "warning", Code: code, Text: text, VariantID: e.VariantID, Name: item.Name(), Wanted: want, Granted: got})
	}
}

// alternatives names the variants in stock that are most like item. The change
// has been made by now, so a failure here only leaves them out.
func (s *Service) alternatives(ctx context.Context, item catalog.Item) string {
	p, err := s.Products.Product(ctx, item.Product.ID)
	if err != nil {
		return ""
	}
	variants, _ := p.Select(nil)
	variants = slices.DeleteFunc(variants, func(v *catalog.Variant) bool {
		return v.ID == item.Variant.ID || !v.Available()
	})
	if len(variants) == 0 {
		return ""
	}
	shared := func(v *catalog.Variant) (n int) {
		for _, c := range item.Variant.Choices {
			if v.Has(c) {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(variants, func(a, b *catalog.Variant) int { return shared(b) - shared(a) })
	var names []string
	for _, v := range variants[:min(len(variants), maxAlternatives)] {
		names = append(names, v.Title+" ("+v.ID+")")
	}
	return " In stock: " + strings.Join(names, ", ") + "."
}

// noteLost warns of what an edit asked for and the backend did not store.
func (c *Cart) noteLost(asked []Entry, details detailsEdit) {
	lost := details.lost(c.Details)
	if slices.ContainsFunc(asked, func(e Entry) bool {
		return e.Attributes != Attributes{} && e.LineID == "" &&
			slices.ContainsFunc(c.Lines, func(l Line) bool { return l.VariantID == e.VariantID }) &&
			!slices.ContainsFunc(c.Lines, func(l Line) bool { return l.Attributes != Attributes{} })
	}) {
		lost = append(lost, "the lines' attributes")
	}
	if len(lost) > 0 && c.ID != "" {
		c.note(Message{Type: "warning", Code: CodeNotStored, Text: "The store did not keep " + strings.Join(lost, " or ") + "."})
	}
}

// noteUnavailable warns of lines whose stock has run out or short since they were added.
func (c *Cart) noteUnavailable() {
	var inCart, taken map[string]int
	for i := range c.Lines {
		item, id := &c.Lines[i].Item, c.Lines[i].VariantID
		if item.Variant.Stock == nil && !item.Variant.SoldOut {
			continue
		}
		if inCart == nil {
			inCart, taken = units(c.Entries()), map[string]int{}
		}
		wanted, before := inCart[id], taken[item.StockKey()]
		left := max(0, item.Variant.Supply(before+wanted)-before)
		inCart[id], taken[item.StockKey()] = 0, before+wanted // its other lines are now counted
		if left == wanted || c.mentions(id) {
			continue
		}
		m := Message{Type: "warning", VariantID: id, Name: item.Name(), Wanted: wanted, Granted: left}
		m.Code, m.Text = CodeUnavailable, m.Name+" can no longer be bought. Remove it before checkout."
		if left > 0 {
			m.Code, m.Text = CodeStockFell, fmt.Sprintf("The cart has %d of %s, and only %d can be bought now. Lower the quantity before checkout.", wanted, m.Name, left)
		}
		c.note(m)
	}
}

func units(entries []Entry) map[string]int {
	byVariant := make(map[string]int, len(entries))
	for _, e := range entries {
		byVariant[e.VariantID] += e.Quantity
	}
	return byVariant
}
