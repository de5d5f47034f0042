package shopper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const (
	codeDeclined    catalog.Code = "not_confirmed"
	codeMustConfirm catalog.Code = "confirmation_required"
)

// useSavedCard lets a completion pay with a card from the shopper's account, if it
// names one. The shopper confirms first, and it then pays only what they confirmed.
func (s *set) useSavedCard(ctx context.Context, m merchant, id string, pay *ucp.Completion) error {
	in := pay.Payment.Instruments
	if len(in) != 1 || business.Shopper(ctx) == "" || s.Accounts == nil {
		return nil
	}
	saved, err := s.account(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(saved.Instruments, func(card account.Instrument) bool { return card.ID == in[0].ID })
	if i < 0 {
		return nil
	}
	c, err := m.payable(toolset.Observe(ctx), id)
	if c == nil {
		return err
	}
	switch err := tool.Confirm(ctx, confirmation(m.seller().Name, c, saved.Instruments[i]), c.ID, c.Quote); {
	case err == nil:
		pay.Quote = c.Quote
	case errors.Is(err, tool.ErrDeclined):
		return catalog.Errorf(codeDeclined, "The shopper did not confirm the payment, so nothing was charged. Do not try again unless they ask.")
	case !errors.Is(err, tool.ErrCannotAsk):
		return err
	case s.RequireConfirmation:
		f := ucp.Fail(codeMustConfirm, ucp.NeedsReview, "The shopper must confirm a payment with a saved card, and this client cannot ask them. Nothing was charged. Give them continue_url to pay there.")
		f.ContinueURL = c.ContinueURL
		return failed(f, f.Messages)
	}
	in[0].Saved = true
	return nil
}

// confirmation returns the question to ask. An agent wrote the address and the
// e-mail address, so they come last and are kept to one line each.
func confirmation(seller string, c *checkout.Checkout, card account.Instrument) string {
	line := func(parts ...string) string {
		return strings.Join(strings.Fields(strings.Join(slices.DeleteFunc(parts, func(p string) bool { return strings.TrimSpace(p) == "" }), ", ")), " ")
	}
	with := "your saved " + cmp.Or(card.Brand, "card")
	if card.LastDigits != "" {
		with += " ending in " + card.LastDigits
	}
	var items []string
	for _, l := range toolset.First(c.Lines, 5) {
		items = append(items, fmt.Sprintf("%d × %s", l.Quantity, toolset.Clip(l.Title, 80)))
	}
	if more := len(c.Lines) - len(items); more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	text := fmt.Sprintf("Pay %s to %s with %s?\nItems: %s", c.Totals.Money(c.Totals.Total), seller, with, line(items...))
	if a := c.Address; c.NeedsShipping() {
		text += "\nShip to: " + line(strings.TrimSpace(a.FirstName+" "+a.LastName), a.Street, a.Extended, a.City, strings.TrimSpace(a.Region+" "+a.PostalCode), a.Country)
	}
	return text + "\nReceipt to: " + line(c.Buyer.Email)
}
