package business

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
)

// Checkouts returns the store's checkouts as the caller can use them.
func (b *Business) Checkouts(ctx context.Context) *checkout.Service {
	s := b.Store.CheckoutService().ForAgent(Shopper(ctx))
	if !b.Has(ucp.CapFulfillment) {
		s.Shipping = nil // the caller could not select an option
	}
	return s
}

// createCheckout always makes a new checkout. The protocol would return the
// cart's open one, but a cart's id gets passed around, and whoever then changed
// that checkout would change what someone else is about to pay.
func (b *Business) createCheckout(ctx context.Context, r *ucp.CheckoutRequest, cartID string) (*checkout.Checkout, error) {
	if err := b.check(r); err != nil {
		return nil, err
	}
	if cartID == "" {
		var d checkout.Details
		b.replace(&d, r)
		return b.Checkouts(ctx).Create(ctx, d)
	}
	c, where, err := b.readCart(ctx, cartID)
	if err != nil {
		return nil, err
	}
	return b.Checkouts(ctx).FromCart(WithHints(ctx, ucp.Hints{Context: where}), cartID, "", func(d *checkout.Details) {
		lines := d.Entries
		b.replace(d, r)
		d.Entries = lines
		if r.Buyer.Email == "" {
			own := contact(c.Buyer)
			d.Buyer = order.Contact{FirstName: cmp.Or(r.Buyer.FirstName, own.FirstName), LastName: cmp.Or(r.Buyer.LastName, own.LastName), Email: own.Email, Phone: cmp.Or(r.Buyer.Phone, own.Phone)}
		}
		if b.Has(ucp.CapDiscount) {
			d.Codes = AllCodes(c.Codes, r.Discounts.Codes)
		}
	})
}

// AllCodes returns a cart's discount codes, and then the others that were given.
func AllCodes(ofCart, given []string) []string {
	return append(slices.Clip(ofCart), slices.DeleteFunc(slices.Clone(given), func(code string) bool {
		return slices.ContainsFunc(ofCart, func(had string) bool { return strings.EqualFold(had, strings.TrimSpace(code)) })
	})...)
}

func (b *Business) updateCheckout(ctx context.Context, id string, r *ucp.CheckoutRequest) (*checkout.Checkout, error) {
	if err := b.check(r); err != nil {
		return nil, err
	}
	return b.Checkouts(ctx).Update(ctx, id, func(d *checkout.Details) { b.replace(d, r) })
}

// check refuses a request that could only be met by changing what it means.
func (b *Business) check(r *ucp.CheckoutRequest) error {
	if err := checkUnits(r.LineItems); err != nil {
		return err
	}
	methods := r.Fulfillment.Methods
	if len(methods) == 0 || !b.Has(ucp.CapFulfillment) {
		return nil
	}
	if m := methods[0]; len(methods) > 1 || len(m.Groups) > 1 || m.Type != "" && m.Type != "shipping" {
		return catalog.Errorf(catalog.CodeInvalid, `The store ships all lines together to one address. Send one method, of type "shipping", with one group at most.`)
	}
	return nil
}

// replace makes d what r asks for, apart from what belongs to an extension that
// is not active.
func (b *Business) replace(d *checkout.Details, r *ucp.CheckoutRequest) {
	d.Entries, d.Buyer = entries(r.LineItems), order.Contact(r.Buyer.Buyer)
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
		to.Country = ucp.CountryCode(to.Country)
		d.Destinations = append(d.Destinations, checkout.Destination{ID: to.ID, Address: order.Address(to.Address)})
	}
	d.DestinationID = cmp.Or(m.DestinationID, d.DestinationID)
}

func (b *Business) completeCheckout(ctx context.Context, id string, r *ucp.Completion) (*checkout.Checkout, error) {
	p, instruments := checkout.Payment{Quote: r.Quote}, r.Payment.Instruments
	if len(instruments) == 1 && (instruments[0].Selected == nil || *instruments[0].Selected) {
		in := instruments[0]
		in.Billing.Country = ucp.CountryCode(in.Billing.Country)
		p.Instrument = checkout.Instrument{ID: in.ID, HandlerID: in.HandlerID, Type: in.Type, Credential: in.Credential, Billing: order.Address(in.Billing), Saved: in.Saved}
	}
	c, err := b.Checkouts(ctx).Complete(ctx, id, p)
	for i := 0; err == nil && len(instruments) > 1 && i < len(c.Messages); i++ {
		if m := &c.Messages[i]; m.Code == checkout.CodePaymentRequired {
			m.Code, m.Text = checkout.CodePaymentFailed, "The store takes one payment instrument, and was sent several. Nothing was charged."
		}
	}
	return c, err
}
