package site

import (
	"net/http"
	"strconv"

	"github.com/storetools/storetools/cart"
)

func (s *site) cart(v *visit) error {
	c, err := s.session(v.shopper).Cart(v.Context())
	if err != nil {
		return err
	}
	for _, m := range c.Messages {
		v.tell(wordCart(m))
	}
	return s.render(v, "cart", "Your cart", c)
}

// editCart uses Session.Edit, which leaves the agent's picture of the cart as it
// was. So the agent's next update_cart is refused, and cannot undo this change.
func (s *site) editCart(v *visit) error {
	var c *cart.Cart
	edit, err := editFromForm(v.Request)
	if err == nil {
		c, err = s.session(v.shopper).Edit(v.Context(), edit)
	}
	if err == nil {
		for _, m := range c.Messages {
			v.tell(wordCart(m))
		}
		return v.redirect("/cart")
	}
	if err := v.refuse(err); err != nil {
		return err
	}
	return s.cart(v)
}

func editFromForm(r *http.Request) (cart.Edit, error) {
	entry := cart.Entry{LineID: r.PostFormValue("line"), VariantID: r.PostFormValue("variant"), PlanID: r.PostFormValue("plan")}
	if r.PostFormValue("remove") != "" {
		return cart.Remove(entry), nil
	}
	var err error
	if entry.Quantity, err = strconv.Atoi(r.PostFormValue("quantity")); err != nil {
		return cart.Edit{}, &cart.Refusal{Code: cart.CodeInvalidQuantity}
	}
	if entry.LineID == "" {
		return cart.Add(entry), nil
	}
	return cart.Set(entry), nil
}
