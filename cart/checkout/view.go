package checkout

import (
	"cmp"
	"context"

	"github.com/storetools/storetools/cart/order"
)

// view returns a checkout in any state.
func (s *Service) view(ctx context.Context, st *state) (*Checkout, error) {
	switch {
	case st.Attempt != nil:
		return s.paying(st), nil
	case st.Frozen != nil:
		return s.completed(st), nil
	}
	c, err := s.price(ctx, st)
	if err != nil || st.open() {
		return c, err
	}
	c.Status, c.ContinueURL, c.Messages = Canceled, "", nil
	if st.Returned {
		c.note("info", CodePaymentReturned, PartPayment, -1, "The payment went through after another order had taken this cart or its discount, so it is being refunded. This checkout has no order.")
	} else if !st.Canceled {
		c.note("info", CodeExpired, "", -1, "The checkout has expired. Start a new one.")
	}
	return c, nil
}

func (s *Service) paying(st *state) *Checkout {
	c, a := st.thaw(), st.Attempt
	c.Status, c.ContinueURL = InProgress, s.Shop.ResumeURL(c.ID)
	switch {
	case a.Paid:
		c.note("info", CodeOrderPending, PartPayment, -1, "The payment went through, and the order is being placed. Do not pay again: read the checkout in a moment.")
	case a.Challenge != nil:
		c.Challenge = &Challenge{s.Shop.Absolute(a.Challenge.URL), a.Challenge.Data}
		c.ContinueURL = cmp.Or(c.Challenge.URL, c.ContinueURL)
		c.escalate(CodeChallenge, PartPayment, "The bank asks the buyer to confirm this payment. Send them to the checkout's continue URL, and then read the checkout. They can also pay another way, or cancel.")
	default:
		c.note("info", CodePaymentPending, PartPayment, -1, "It is not known yet whether the payment went through. Do not pay again: read the checkout in a moment.")
	}
	return c
}

func (s *Service) completed(st *state) *Checkout {
	c := st.thaw()
	c.Status = Completed
	r := st.Receipt
	if r == nil { // format 1 stored the whole order
		c.Order.URL = s.Shop.OrderURL(c.Order.ID)
		return c
	}
	o := c.order(st.Shopper, r.PaymentID)
	o.ID, o.Number, o.Placed, o.Status, o.URL = r.ID, r.Number, r.Placed, r.Status, cmp.Or(r.URL, s.Shop.OrderURL(r.ID))
	c.Order = o
	return c
}

// order returns the order that a paid checkout becomes.
func (c *Checkout) order(shopper, paymentID string) *order.Order {
	o := &order.Order{Shopper: shopper, Buyer: c.Buyer, Totals: c.Totals, PaymentID: paymentID, CartID: c.CartID, Note: c.Note}
	if option := c.option(); option != nil {
		o.Address, o.Delivery = c.Address, option.Title
		if o.Address.FirstName+o.Address.LastName == "" {
			o.Address.FirstName, o.Address.LastName = c.Buyer.FirstName, c.Buyer.LastName
		}
	}
	for i := range c.Lines {
		o.Lines = append(o.Lines, c.Lines[i].Line)
	}
	for _, d := range c.Discounts {
		if d.Code != "" {
			o.Codes = append(o.Codes, d.Code)
		}
	}
	return o
}

// closed returns a checkout that a call could not act on.
func (s *Service) closed(ctx context.Context, st *state) (*Checkout, error) {
	c, err := s.view(ctx, st)
	if err != nil {
		return nil, err
	}
	why := map[Status]string{Completed: "its order has been placed", Canceled: "it is canceled"}
	c.note("error", CodeClosed, "", -1, "The checkout was not changed, because %s.", cmp.Or(why[c.Status], "its payment is under way"))
	return c, nil
}
