package business

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// extras is what a UCP cart holds besides its lines, for its checkout to take over.
type extras struct {
	Buyer    ucp.Buyer   `json:"buyer,omitzero"`
	Shopper  string      `json:"shopper,omitempty"` // if set, Buyer is for them alone
	Context  ucp.Context `json:"context,omitzero"`
	Codes    []string    `json:"codes,omitempty"`
	Canceled bool        `json:"canceled,omitempty"`
}

func (x extras) empty() bool {
	return x.Buyer == ucp.Buyer{} && x.Context == ucp.Context{} && len(x.Codes) == 0 && !x.Canceled
}

func (b *Business) extrasKey(cartID string) string {
	return record.Key("ucp-cart", b.Store.Shop.ID, cartID)
}

func (b *Business) loadExtras(ctx context.Context, cartID string) (x extras, err error) {
	if b.Store.Records != nil {
		x, _, err = record.Load[extras](ctx, b.Store.Records, b.extrasKey(cartID))
	}
	if x.Shopper != "" && x.Shopper != tool.CallerFrom(ctx).ID {
		x.Buyer = ucp.Buyer{}
	}
	return x, err
}

func (b *Business) saveExtras(ctx context.Context, cartID string, had, x extras) error {
	if b.Store.Records == nil || had.empty() && x.empty() {
		return nil
	}
	return b.Store.Records.Update(ctx, func(tx record.Tx) error { return record.Save(tx, b.extrasKey(cartID), x, cart.IdleLimit) })
}

// readCart finds no canceled cart, unless the shopper has filled it again on
// the store's own pages.
func (b *Business) readCart(ctx context.Context, id string) (*cart.Cart, extras, error) {
	x, err := b.loadExtras(ctx, id)
	if err != nil {
		return nil, x, err
	}
	c, err := b.Store.CartService().Cart(WithHints(ctx, ucp.Hints{Context: x.Context}), id)
	if err == nil && x.Canceled && len(c.Lines) == 0 {
		err = catalog.NotFoundf("The cart was canceled.")
	}
	return c, x, err
}

func (b *Business) getCart(ctx context.Context, id string) (*ucp.Resource, error) {
	c, x, err := b.readCart(ctx, id)
	if err != nil {
		return nil, err
	}
	return b.cart(c, x), nil
}

// putCart replaces a cart's contents, or makes a cart if id is empty.
func (b *Business) putCart(ctx context.Context, id string, r *ucp.CartRequest) (*ucp.Resource, error) {
	var had extras
	var err error
	if id != "" {
		if had, err = b.loadExtras(ctx, id); had.Canceled {
			_, _, err = b.readCart(ctx, id)
		}
	}
	if err != nil {
		return nil, err
	}
	c, err := b.Store.CartService().Edit(ctx, id, cart.Replace(entries(r.LineItems)...))
	switch {
	case err != nil:
		return nil, err
	case c.ID == "" && len(r.LineItems) == 0:
		return nil, catalog.Errorf("missing", "A new cart needs at least one item.")
	case c.ID == "":
		return nil, c.SoldOutError()
	}
	x := extras{Buyer: r.Buyer, Shopper: tool.CallerFrom(ctx).ID, Context: r.Context, Codes: r.Discounts.Codes}
	return b.cart(c, x), b.saveExtras(ctx, c.ID, had, x)
}

// cancelCart returns the cart as it was.
func (b *Business) cancelCart(ctx context.Context, id string) (*ucp.Resource, error) {
	doc, err := b.getCart(ctx, id)
	if err != nil {
		return nil, err
	}
	if _, err := b.Store.CartService().Edit(ctx, id, cart.Clear()); err != nil {
		return nil, err
	}
	doc.ContinueURL, doc.ExpiresAt = "", ""
	return doc, b.saveExtras(ctx, id, extras{}, extras{Canceled: true})
}

func entries(lines []ucp.LineRequest) []cart.Entry {
	list := make([]cart.Entry, len(lines))
	for i, l := range lines {
		list[i] = cart.Entry{LineID: l.ID, VariantID: strings.TrimSpace(l.Item.ID), Quantity: l.Quantity}
	}
	return list
}

func (b *Business) cart(c *cart.Cart, x extras) *ucp.Resource {
	doc := &ucp.Resource{
		UCP: ucp.Success(ucp.CapCart), ID: c.ID, Currency: c.Total.Currency, Buyer: unlessZero(x.Buyer), Context: unlessZero(x.Context),
		LineItems: make([]ucp.Line, len(c.Lines)), Links: []ucp.Link{}, ContinueURL: c.CheckoutURL, ExpiresAt: ucp.Time(c.Expires),
	}
	for i := range c.Lines {
		l := &c.Lines[i]
		item := ucp.Item{ID: l.VariantID, Title: l.Item.Name(), Price: l.Item.Variant.Price.Amount, ImageURL: b.lineImage(l.Item.Image().URL, len(c.Lines))}
		doc.LineItems[i] = line(l.LineID, item, l.Quantity, l.Total.Amount)
	}
	doc.Totals = bill(c.Subtotal.Amount, c.Total.Amount, "discount")
	for _, m := range c.Messages {
		message := ucp.Message{Type: m.Type, Code: m.Code, Content: m.Text}
		if i := slices.IndexFunc(c.Lines, func(l cart.Line) bool { return l.VariantID == m.VariantID }); i >= 0 {
			message.Path = "$.line_items[" + strconv.Itoa(i) + "]"
		}
		if m.Type == "error" {
			message.Severity = ucp.Recoverable
		}
		doc.Messages = append(doc.Messages, message)
	}
	if len(x.Codes) > 0 && b.Has(ucp.CapDiscount) {
		doc.Discounts = &ucp.Discounts{Codes: x.Codes}
		doc.Messages = append(doc.Messages, ucp.Info("discount_deferred", "Discount codes are checked and applied at checkout."))
	} else if len(x.Codes) > 0 {
		doc.Messages = append(doc.Messages, noCodes)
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
