package shopper

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

// purchase passes a cart or checkout operation on. To a remote merchant all our
// shoppers are one agent, so the rules that keep them apart are applied here.
func (m *remote) purchase(ctx context.Context, operation string, r ucp.Request, token string) (*ucp.Resource, error) {
	home, err := m.home(ctx)
	if err != nil {
		return nil, err
	}
	if operation == ucp.CompleteCheckout {
		return m.complete(ctx, home, r)
	}
	if r.CartID != "" {
		// The merchant would return the cart's open checkout, which may be another
		// shopper's, and would put the cart's buyer in place of this one.
		c, err := m.call(ctx, home, ucp.GetCart, ucp.Request{ID: r.CartID}, "")
		if err != nil || c.Failed() {
			return c, err
		}
		r = fromCart(*r.Checkout, c)
	}
	doc, err := m.call(ctx, home, operation, r, token)
	if err != nil || doc.Failed() {
		return doc, err
	}
	switch {
	case r.Cart != nil:
		compareUnits(r.Cart.LineItems, doc)
	case r.Checkout != nil:
		compareUnits(r.Checkout.LineItems, doc)
	}
	if ucp.CapabilityOf(operation) == ucp.CapCheckout {
		m.show(ctx, home, doc)
	} else if r.Cart == nil || r.Cart.Buyer.IsZero() {
		doc.DropBuyer() // anyone with the cart's id may have given it
	}
	return doc, nil
}

// compareUnits warns of each quantity that was stated in a unit, such as kilograms,
// and that the merchant has taken for a number of items.
func compareUnits(asked []ucp.LineRequest, doc *ucp.Resource) {
	for _, want := range asked {
		for _, l := range doc.LineItems {
			if !want.Item.Unit.Each() && l.Item.Unit.Each() && l.Item.ID == want.Item.ID && l.Quantity == want.Quantity {
				doc.Add(ucp.Warning("unit_not_applied", "The merchant did not apply the quantity_unit, and has %d whole items of %.200q.", l.Quantity, l.Item.Title))
				break
			}
		}
	}
}

// fromCart returns the request for a checkout with a cart's lines and codes.
func fromCart(r ucp.CheckoutRequest, c *ucp.Resource) ucp.Request {
	r.LineItems = make([]ucp.LineRequest, len(c.LineItems))
	for i, l := range c.LineItems {
		r.LineItems[i] = ucp.LineRequest{Quantity: l.Quantity, Attributes: l.Attributes}
		r.LineItems[i].Item.ID, r.LineItems[i].Item.Unit = l.Item.ID, l.Item.Unit
	}
	r.Discounts.Codes = business.AllCodes(c.Codes(), r.Discounts.Codes)
	if r.Context == (ucp.Context{}) && c.Context != nil {
		r.Context = c.Context.Market()
	}
	return ucp.Request{Checkout: &r}
}

// call sends an operation. Tries under one key are identical, since a merchant
// compares their bytes. An empty key is for a call that will not be repeated.
func (m *remote) call(ctx context.Context, home *storetools.Store, operation string, r ucp.Request, key string) (*ucp.Resource, error) {
	reads := operation == ucp.GetCart || operation == ucp.GetCheckout
	if key != "" {
		if err := keepSignals(ctx, home, r, key); err != nil {
			return nil, err
		}
	} else if !reads {
		key = uuid.NewString()
	}
	encoded, err := m.send(ctx, operation, r, key)
	var doc *ucp.Resource
	if err == nil {
		doc, err = ucp.ParseResource(encoded)
	}
	if err == nil || catalog.CodeOf(err) != "" {
		return doc, err
	}
	home.Log().WarnContext(ctx, "shopper: a merchant failed", "shop", m.Domain, "error", err)
	switch {
	case reads:
		return nil, catalog.Errorf(ucp.MerchantUnavailable, "%s gave no usable answer. It is safe to try again.", m.Domain)
	case operation == ucp.CompleteCheckout:
		return nil, m.mayHavePaid()
	}
	return nil, catalog.Errorf(ucp.OutcomeUnknown, "%s gave no usable answer, so the change may or may not have been made. Repeat it with the same idempotency key.", m.Domain)
}

// keepSignals gives r the signals of the first try under this key.
func keepSignals(ctx context.Context, home *storetools.Store, r ucp.Request, key string) error {
	_, signals := r.Hints()
	var first ucp.Signals
	err := business.Records(home).Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, record.Key("shopper-signals", home.Shop.ID, key), remoteMemory, func(stored **ucp.Signals) error {
			*stored = cmp.Or(*stored, signals)
			first = **stored
			return nil
		})
	})
	*signals = first
	return err
}
