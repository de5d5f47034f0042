package business

import (
	"cmp"
	"context"
	"fmt"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

func (b *Business) checkouts(ctx context.Context) *checkout.Service {
	// Anyone can get another cookie, so a guest's must not bring its own allowance of guesses.
	var shopper string
	if caller := tool.CallerFrom(ctx); caller.SignedIn() {
		shopper = caller.ID
	}
	s := b.Store.CheckoutService().ForAgent(shopper)
	if !b.Has(ucp.CapFulfillment) {
		s.Shipping = nil // the caller could not select an option
	}
	return s
}

// visitor says whose checkout of a cart a call gets. The protocol has a repeat
// return the same one to guests too, and all that tells those apart is their
// agent and their address on the network.
func (b *Business) visitor(ctx context.Context) string {
	return cmp.Or(tool.CallerFrom(ctx).ID, fmt.Sprintf("guest %q %q", b.Agent, catalog.BuyerFrom(ctx).IP))
}

func (b *Business) createCheckout(ctx context.Context, r *ucp.CheckoutRequest, cartID string) (*checkout.Checkout, error) {
	if err := b.checkMethods(r); err != nil {
		return nil, err
	}
	if cartID == "" {
		var d checkout.Details
		b.replace(&d, r)
		return b.checkouts(ctx).Create(ctx, d)
	}
	_, x, err := b.readCart(ctx, cartID)
	if err != nil {
		return nil, err
	}
	// The cart's own contents win, and its open checkout loses nothing.
	return b.checkouts(ctx).FromCart(WithHints(ctx, ucp.Hints{Context: x.Context}), cartID, b.visitor(ctx), func(d *checkout.Details) {
		had := *d
		b.replace(d, r)
		d.Entries = had.Entries
		if x.Buyer != (ucp.Buyer{}) {
			d.Buyer = cmp.Or(had.Buyer, order.Contact(x.Buyer))
		}
		d.Buyer = cmp.Or(d.Buyer, had.Buyer)
		d.Buyer.Email = cmp.Or(d.Buyer.Email, r.Buyer.Email)
		if len(r.Fulfillment.Methods) == 0 {
			d.Destinations, d.DestinationID, d.OptionID = had.Destinations, had.DestinationID, had.OptionID
		}
		if r.Discounts.Codes == nil {
			if d.Codes = had.Codes; len(d.Codes) == 0 && b.Has(ucp.CapDiscount) {
				d.Codes = x.Codes
			}
		}
	})
}

func (b *Business) updateCheckout(ctx context.Context, id string, r *ucp.CheckoutRequest) (*checkout.Checkout, error) {
	if err := b.checkMethods(r); err != nil {
		return nil, err
	}
	return b.checkouts(ctx).Update(ctx, id, func(d *checkout.Details) { b.replace(d, r) })
}

// checkMethods refuses a delivery that could only be made by changing it.
func (b *Business) checkMethods(r *ucp.CheckoutRequest) error {
	methods := r.Fulfillment.Methods
	if len(methods) == 0 || !b.Has(ucp.CapFulfillment) {
		return nil
	}
	if m := methods[0]; len(methods) > 1 || len(m.Groups) > 1 || m.Type != "" && m.Type != "shipping" {
		return catalog.Errorf("invalid", `The store ships all lines together to one address. Send one method, of type "shipping", with one group at most.`)
	}
	return nil
}

// replace makes d what r asks for, apart from what belongs to an extension that
// is not active.
func (b *Business) replace(d *checkout.Details, r *ucp.CheckoutRequest) {
	d.Entries, d.Buyer = entries(r.LineItems), order.Contact(r.Buyer)
	if b.Has(ucp.CapDiscount) {
		d.Codes = r.Discounts.Codes
	}
	if !b.Has(ucp.CapFulfillment) {
		return
	}
	d.OptionID = ""
	if len(r.Fulfillment.Methods) == 0 {
		d.Destinations, d.DestinationID = nil, ""
		return
	}
	m := r.Fulfillment.Methods[0]
	if len(m.Groups) > 0 {
		d.OptionID = m.Groups[0].OptionID
	}
	// A method without destinations selects among those sent before.
	if m.Destinations != nil {
		d.Destinations, d.DestinationID = nil, ""
	}
	for _, to := range m.Destinations {
		d.Destinations = append(d.Destinations, checkout.Destination{ID: to.ID, Address: order.Address(to.Address)})
	}
	d.DestinationID = cmp.Or(m.DestinationID, d.DestinationID)
}

func (b *Business) completeCheckout(ctx context.Context, id string, r *ucp.Completion) (*checkout.Checkout, error) {
	var p checkout.Payment
	if in := r.Selected(); in != nil {
		p.Instrument = checkout.Instrument{ID: in.ID, HandlerID: in.HandlerID, Type: in.Type, Credential: in.Credential, Billing: order.Address(in.Billing), Saved: in.Saved}
	}
	return b.checkouts(ctx).Complete(ctx, id, p)
}
