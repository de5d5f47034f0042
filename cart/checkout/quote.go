package checkout

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/storetools/storetools/cart/order"
)

// quote covers the codes that were rejected or left unchecked, so that nobody pays
// the full price before being shown that their code did not apply.
func (c *Checkout) quote(unchecked string) string {
	h := sha256.New()
	for i := range c.Lines {
		l := &c.Lines[i]
		fmt.Fprintf(h, "%q %d %d\n", l.VariantID, l.Quantity, l.Price.Amount)
		if len(l.Attributes) > 0 {
			fmt.Fprintf(h, "%q\n", l.Attributes)
		}
	}
	t := &c.Totals
	fmt.Fprintf(h, "%q %q {%s %d %d %d %d %d}%s", c.Address, c.OptionID, t.Currency, t.Subtotal, t.Discount, t.Shipping, t.Tax, t.Total, unchecked)
	for i := range c.Messages {
		if m := &c.Messages[i]; m.Part == PartCode {
			fmt.Fprintf(h, "%q %q", m.Code, m.Value)
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

// shown is what an agent was last shown of a checkout. The contact and the note are
// not in the quote, since a page takes them together with the payment.
type shown struct {
	Quote    string `json:"seen,omitempty"`
	Personal string `json:"seenPersonal,omitempty"` // a digest of those two; format 1 has none
}

func (c *Checkout) shown() shown { return shown{c.Quote, digest(c.Buyer, c.Note)} }

// covers reports whether c is as it was shown.
func (was shown) covers(c *Checkout) bool {
	now := c.shown()
	return was.Quote == now.Quote && (was.Personal == "" || was.Personal == now.Personal)
}

// agreed reports whether c is what its payer was shown, and blocks it if not.
func (s *Service) agreed(st *state, c *Checkout, p Payment) bool {
	was := shown{Quote: p.Quote}
	if s.agent {
		was.Quote = cmp.Or(p.Quote, st.Quote)
		if p.Buyer == (order.Contact{}) {
			was.Personal = st.Personal
		}
	}
	if was.covers(c) {
		return true
	}
	total := c.Totals.Money(c.Totals.Total)
	c.block(CodePriceChanged, "", -1, "The checkout has changed since it was last read, and now comes to %s. Nothing was charged. Read it again, and complete it if the buyer agrees.", total).Amount = total
	return false
}

// forgetSeen makes an agent read a checkout again, if Complete is about to show it
// an unpaid one that differs from what it had seen. Otherwise a price that went
// back would be charged, although it was not the last one shown.
func (s *Service) forgetSeen(ctx context.Context, c *Checkout) error {
	if !s.agent || c.Status != Incomplete && c.Status != Ready {
		return nil
	}
	_, err := retry(ctx, func() (*Checkout, error) {
		st, err := s.load(ctx, s.Records, c.ID)
		if err != nil {
			return nil, err
		}
		if st.Quote == "" || st.covers(c) {
			return c, nil
		}
		st.Quote = ""
		return c, s.commit(ctx, st, nil)
	})
	return err
}
