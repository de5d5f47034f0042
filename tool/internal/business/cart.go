package business

import (
	"cmp"
	"context"
	"strings"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/quota"
	"github.com/storetools/storetools/internal/ucp"
)

// extras is what the protocol adds to a cart.
type extras struct {
	Context  ucp.Context `json:"context,omitzero"`
	Canceled bool        `json:"canceled,omitempty"`

	// Older records hold what is now in [cart.Details]. They count until the cart
	// is next replaced.
	Buyer   ucp.Buyer `json:"buyer,omitzero"`
	Shopper string    `json:"shopper,omitempty"`
	Codes   []string  `json:"codes,omitempty"`
}

func (b *Business) extrasKey(cartID string) string {
	return record.Key("ucp-cart", b.Store.Shop.ID, cartID)
}

func (b *Business) loadExtras(ctx context.Context, cartID string) (x extras, found bool, err error) {
	if b.Store.Records != nil && cartID != "" {
		x, found, err = record.Load[extras](ctx, b.Store.Records, b.extrasKey(cartID))
	}
	x.Context = x.Context.Market()
	return x, found, err
}

func (b *Business) saveExtras(ctx context.Context, cartID string, x extras) error {
	if b.Store.Records == nil {
		return nil
	}
	return Records(b.Store).Update(ctx, func(tx record.Tx) error { return record.Save(tx, b.extrasKey(cartID), x, cart.IdleLimit) })
}

// admitExtras holds a guest to the quota before a cart gets its first extras. That
// matters where a platform has the carts, so that nothing else is stored for them.
func (b *Business) admitExtras(ctx context.Context, found bool) error {
	if found || b.Store.Carts == nil {
		return nil
	}
	return quota.Admit(ctx, Records(b.Store), quota.Continue)
}

// readCart returns a cart with only the buyer that the caller may see. It finds
// no canceled cart, unless the shopper has filled it again on the store's own pages.
func (b *Business) readCart(ctx context.Context, id string) (*cart.Cart, ucp.Context, error) {
	x, _, err := b.loadExtras(ctx, id)
	if err != nil {
		return nil, x.Context, err
	}
	c, err := b.Store.CartService().Cart(WithHints(ctx, ucp.Hints{Context: x.Context}), id)
	if err != nil {
		return nil, x.Context, err
	}
	if x.Canceled && len(c.Lines) == 0 {
		return nil, x.Context, catalog.NotFoundf("The cart was canceled.")
	}
	if len(c.Codes) == 0 {
		c.Codes = x.Codes
	}
	c.Buyer = cmp.Or(c.Buyer, cartBuyer(x.Buyer, x.Shopper)).For(Shopper(ctx))
	return c, x.Context, nil
}

func cartBuyer(b ucp.Buyer, shopper string) cart.Buyer {
	if b == (ucp.Buyer{}) {
		return cart.Buyer{}
	}
	return cart.Buyer{FirstName: b.FirstName, LastName: b.LastName, Email: b.Email, Phone: b.Phone, Shopper: shopper}
}

func contact(b cart.Buyer) ucp.Buyer {
	return ucp.Buyer{FirstName: b.FirstName, LastName: b.LastName, Email: b.Email, Phone: b.Phone}
}

func (b *Business) getCart(ctx context.Context, id string) (*ucp.Resource, error) {
	c, where, err := b.readCart(ctx, id)
	if err != nil {
		return nil, err
	}
	return b.cart(c, contact(c.Buyer), where), nil
}

// putCart replaces a cart's contents, or makes a cart if id is empty. A nil note stays as it is.
func (b *Business) putCart(ctx context.Context, id string, r *ucp.CartRequest, note *string) (*ucp.Resource, error) {
	if err := checkUnits(r.LineItems); err != nil {
		return nil, err
	}
	had, found, err := b.loadExtras(ctx, id)
	where := r.Context.Market()
	if had.Canceled {
		_, _, err = b.readCart(ctx, id)
	} else if err == nil && where != (ucp.Context{}) {
		err = b.admitExtras(ctx, found)
	}
	if err != nil {
		return nil, err
	}
	edit := cart.Replace(entries(r.LineItems)...).WithBuyer(cartBuyer(r.Buyer.Buyer, Shopper(ctx))).WithCodes(r.Discounts.Codes...)
	if note != nil {
		edit = edit.WithNote(*note)
	}
	c, err := b.Store.CartService().Edit(ctx, id, edit)
	switch {
	case err != nil:
		return nil, err
	case c.ID == "" && len(r.LineItems) == 0:
		return nil, catalog.Errorf(catalog.CodeMissing, "A new cart needs at least one item.")
	case c.ID == "":
		return nil, c.SoldOutError()
	}
	if found || where != (ucp.Context{}) {
		err = b.saveExtras(ctx, c.ID, extras{Context: where})
	}
	return b.cart(c, r.Buyer.Buyer, r.Context), err
}

// cancelCart returns the cart as it was.
func (b *Business) cancelCart(ctx context.Context, id string) (*ucp.Resource, error) {
	doc, err := b.getCart(ctx, id)
	if err == nil {
		err = b.admitExtras(ctx, doc.Context != nil)
	}
	if err != nil {
		return nil, err
	}
	if _, err := b.Store.CartService().Edit(ctx, id, cart.Clear().WithBuyer(cart.Buyer{}).WithCodes()); err != nil {
		return nil, err
	}
	doc.ContinueURL, doc.ExpiresAt = "", ""
	return doc, b.saveExtras(ctx, id, extras{Canceled: true})
}

// checkUnits refuses a quantity that is said to count anything but whole items.
func checkUnits(lines []ucp.LineRequest) error {
	for i, l := range lines {
		if !l.Item.Unit.Each() {
			return catalog.Errorf(catalog.CodeInvalid, "line_items[%d] has a quantity_unit, and the store sells only whole items. Give their number, with no quantity_unit.", i)
		}
	}
	return nil
}

func entries(lines []ucp.LineRequest) []cart.Entry {
	list := make([]cart.Entry, len(lines))
	for i, l := range lines {
		list[i] = cart.Entry{LineID: l.ID, VariantID: strings.TrimSpace(l.Item.ID), Quantity: l.Quantity, Attributes: cart.NewAttributes(l.Attributes)}
	}
	return list
}
