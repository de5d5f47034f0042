package site

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
)

// adoptCart moves a guest's cart, and what they typed at its checkout, to the
// shopper whom they have signed in as. It says what that changed, and returns the
// page to show in place of next, which may be the checkout of the old cart.
func (s *site) adoptCart(v *visit, shopper, next string) (string, error) {
	ctx := v.Context()
	guests, err := s.session(v.shopper).Cart(ctx)
	if err != nil || len(guests.Lines) == 0 {
		return next, err
	}
	begun, returning, err := s.begunCheckout(v, guests.ID, next)
	if err != nil {
		return "", err
	}
	if begun != nil && (begun.Challenge != nil || begun.Status == checkout.InProgress) {
		v.tell("A payment for your cart is under way, so its items were not added to your account's cart.")
		return s.Store.Shop.ResumeURL(begun.ID), nil //nolint:nilerr // a Challenge is an error only to a gateway
	}

	err = s.session(shopper).Adopt(ctx, v.shopper)
	if refusal, ok := errors.AsType[*cart.Refusal](err); ok {
		v.tell("The items that you chose as a guest could not be added to your account's cart. " + wordRefusal(refusal) + " Sign out to get back to them.")
		return "/cart", nil
	} else if err != nil {
		return "", err
	}
	merged, err := s.session(shopper).Cart(ctx)
	if err != nil {
		return "", err
	}
	v.tellOfMerge(guests, merged)

	if begun != nil && (begun.Buyer.Email != "" || len(begun.Destinations)+len(begun.Codes) > 0) {
		_, err := s.Store.CheckoutService().FromCart(ctx, merged.ID, shopper, func(d *checkout.Details) {
			entries := d.Entries
			*d = begun.Details
			d.Entries = entries
		})
		if err != nil && catalog.CodeOf(err) == "" {
			return "", err
		}
	}
	if returning {
		return "/checkout", nil
	}
	return next, nil
}

// begunCheckout returns the guest's checkout of a cart, if it can have one, and
// reports whether the address next shows it.
func (s *site) begunCheckout(v *visit, cartID, next string) (c *checkout.Checkout, shown bool, err error) {
	checkouts := s.Store.CheckoutService()
	page, err := url.Parse(next)
	if checkouts == nil || err != nil {
		return nil, false, err
	}
	if c, err := checkouts.Checkout(v.Context(), page.Query().Get("checkout")); err == nil && c.CartID == cartID {
		return c, true, nil
	}
	if c, err = checkouts.FromCart(v.Context(), cartID, v.shopper, nil); catalog.CodeOf(err) != "" {
		c, err = nil, nil // nothing in it can be bought, or another sign-in has just moved it
	}
	return c, page.Query().Get("cart") == cartID, err
}

func (v *visit) tellOfMerge(guests, merged *cart.Cart) {
	moved := 0
	for _, line := range guests.Lines {
		if line.Item.Product.ID == "" {
			v.tell("An item that is no longer sold was left out of your cart.")
		} else {
			moved += line.Quantity
		}
	}
	if earlier := merged.Count() - moved; earlier > 0 {
		v.tell(fmt.Sprintf("Your account's cart already had items, so your cart now has %d in all.", merged.Count()))
	}
	for _, m := range merged.Messages {
		v.tell(wordCart(m))
	}
}
