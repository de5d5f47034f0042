package site

import (
	"slices"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
)

// checkout shows the checkout that an agent left at a continue_url, or that of
// the cart in the address, or else that of the visitor's own cart.
func (s *site) checkout(v *visit) error {
	checkouts := s.Store.CheckoutService()
	switch id, cartID := v.FormValue("checkout"), v.FormValue("cart"); {
	case checkouts == nil || id == "" && cartID == "":
		return s.checkOutOwnCart(v)
	case id == "":
		return s.checkOutCart(v, cartID)
	default:
		return s.resumeCheckout(v, id)
	}
}

// resumeCheckout shows one checkout, which does not follow its cart.
func (s *site) resumeCheckout(v *visit, id string) error {
	c, err := s.Store.CheckoutService().Checkout(v.Context(), id)
	if err != nil {
		return err
	}
	if c.Status == checkout.Completed {
		return v.redirect(orderURL(c.Order))
	}
	own, err := s.session(v.shopper).Cart(v.Context())
	if err != nil {
		return err
	}
	page := newCheckoutPage(v, c)
	page.Outdated = c.CartID != "" && c.CartID == own.ID && !slices.EqualFunc(c.Entries, own.Entries(), func(a, b cart.Entry) bool {
		return a.VariantID == b.VariantID && a.Quantity == b.Quantity
	})
	return s.render(v, "checkout", "Checkout", page)
}

func (s *site) checkOutCart(v *visit, cartID string) error {
	c, err := s.Store.CheckoutService().FromCart(v.Context(), cartID, v.shopper, nil)
	switch code := catalog.CodeOf(err); {
	case code == catalog.CodeMissing || code == catalog.CodeOutOfStock: // there is nothing to buy
		return v.redirect("/cart")
	case code == catalog.CodeNotFound: // an order ends its cart, and Back leads here
		paid, err := s.purchases(v, func(p purchase) bool { return p.CartID == cartID })
		if err != nil {
			return err
		}
		if len(paid) == 0 || paid[0].Order == nil {
			v.tell("That cart has been checked out, or has expired.")
			return v.redirect("/cart")
		}
		c = paid[0]
	case err != nil:
		return err
	}
	return s.render(v, "checkout", "Checkout", newCheckoutPage(v, c))
}

// checkOutOwnCart leads to Shopify's checkout when that is the backend.
func (s *site) checkOutOwnCart(v *visit) error {
	c, err := s.session(v.shopper).Cart(v.Context())
	if err != nil {
		return err
	}
	if len(c.Lines) == 0 {
		return v.redirect("/cart")
	}
	return v.redirect(c.CheckoutURL)
}

// submitCheckout saves the form, and then does what its button says.
func (s *site) submitCheckout(v *visit) error {
	checkouts, id, here := s.Store.CheckoutService(), v.PostFormValue("id"), v.URL.RequestURI()
	if checkouts == nil {
		return errNoPage
	}
	if v.PostFormValue("cancel") != "" {
		if _, err := checkouts.Cancel(v.Context(), id); err != nil {
			return err
		}
		return v.redirect(s.Store.Shop.ResumeURL(id))
	}

	c, err := checkouts.Update(v.Context(), id, v.readDetails)
	switch {
	case catalog.CodeOf(err) == catalog.CodeInvalid:
		return s.refuseForm(v, id)
	case err != nil:
		return err
	case !isOpen(c): // as after a double click
		return s.leaveCheckout(v, c)
	case v.PostFormValue("pay") != "":
		return s.pay(v, c)
	}
	if c, err = s.prepare(v, c, v.URL.Query().Has("cart")); err != nil {
		return err
	}
	switch {
	case v.PostFormValue("sign_in") != "":
		return v.askToSignIn()
	case c.Status == checkout.Ready && len(c.Messages) == 0:
		return v.redirect(here + "#summary") // on a phone, it is below the form
	}
	return v.redirect(here)
}

// prepare readies a saved form for payment. With followCart, it moves on to the
// checkout of the cart as it is now, which another tab may have changed.
func (s *site) prepare(v *visit, c *checkout.Checkout, followCart bool) (*checkout.Checkout, error) {
	checkouts := s.Store.CheckoutService()
	if followCart {
		current, err := checkouts.FromCart(v.Context(), c.CartID, v.shopper, v.readDetails)
		if err == nil {
			c = current
		} else if catalog.CodeOf(err) == "" { // the next page tells of an empty cart
			return nil, err
		}
	}
	if len(c.Options) == 0 || slices.ContainsFunc(c.Options, func(o checkout.ShippingOption) bool { return o.ID == c.OptionID }) {
		return c, nil
	}
	return checkouts.Update(v.Context(), c.ID, func(d *checkout.Details) { d.OptionID = c.Options[0].ID })
}

// pay passes on the quote of the page that the buyer saw. Complete charges
// nothing if the amounts, the discount codes or the cart are no longer as shown.
func (s *site) pay(v *visit, c *checkout.Checkout) error {
	c, err := s.Store.CheckoutService().Complete(v.Context(), c.ID, checkout.Payment{
		Instrument: paytest.Instrument(v.PostFormValue("card")),
		Quote:      v.PostFormValue("quote"),
		Buyer:      c.Buyer,
		Shopper:    v.account,
	})
	if err != nil {
		return err
	}
	if !isOpen(c) || has(c, checkout.CodeChallenge) && !has(c, checkout.CodePriceChanged) {
		if err := s.rememberPurchase(v, c); err != nil {
			s.Store.Log().ErrorContext(v.Context(), "remembering a purchase failed", "error", err) // the payment stands
		}
		return s.leaveCheckout(v, c)
	}

	for _, m := range c.Messages {
		if fieldOf(m) == "" {
			v.tell(wordCheckout(m))
		}
	}
	if len(v.notices) == 0 {
		v.tell("Nothing was charged. Please check your details.")
	}
	next, changed := v.URL.RequestURI(), has(c, checkout.CodeCartChanged)
	if changed {
		next = s.Store.Shop.CheckoutURL(c.CartID)
	}
	if _, err := s.prepare(v, c, changed); err != nil {
		return err
	}
	return v.redirect(next)
}

// leaveCheckout leads to the order, to the bank, or to a page that says why there is neither.
func (s *site) leaveCheckout(v *visit, c *checkout.Checkout) error {
	switch {
	case c.Status == checkout.Completed:
		return v.redirect(orderURL(c.Order))
	case c.Challenge != nil:
		return v.redirect(c.ContinueURL)
	}
	return v.redirect(s.Store.Shop.ResumeURL(c.ID))
}

func isOpen(c *checkout.Checkout) bool {
	return c.Status == checkout.Incomplete || c.Status == checkout.Ready || c.Status == checkout.RequiresEscalation
}

func has(c *checkout.Checkout, code string) bool {
	return slices.ContainsFunc(c.Messages, func(m checkout.Message) bool { return m.Code == code })
}
