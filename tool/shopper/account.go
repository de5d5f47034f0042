package shopper

import (
	"context"
	"errors"

	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

const accountDescription = "Read the signed-in shopper's contact details, saved addresses and ways to pay. " +
	"An address can be sent as a checkout's destination just as it is. No card number is returned."

type accountDoc struct {
	Buyer               ucp.Buyer         `json:"buyer"`
	Addresses           []ucp.Destination `json:"addresses"`
	PreferredAddress    string            `json:"preferred_address_id,omitempty"`
	Instruments         []instrumentDoc   `json:"selectable_instruments"`
	PreferredInstrument string            `json:"preferred_instrument_id,omitempty"`
	Next                []string          `json:"next"`
}

type instrumentDoc struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Display struct {
		Brand       string `json:"brand,omitempty"`
		LastDigits  string `json:"last_digits,omitempty"`
		ExpiryMonth int    `json:"expiry_month,omitempty"`
		ExpiryYear  int    `json:"expiry_year,omitempty"`
	} `json:"display"`
}

// account returns the caller's account, which is empty if they have saved nothing.
func (s *set) account(ctx context.Context) (*account.Account, error) {
	a, err := s.Accounts.Account(ctx, tool.CallerFrom(ctx).ID)
	if errors.Is(err, catalog.ErrNotFound) {
		return &account.Account{}, nil
	}
	return a, err
}

func (s *set) getAccount(ctx context.Context, _ struct{}) (*accountDoc, error) {
	a, err := s.account(ctx)
	if err != nil {
		return nil, err
	}
	doc := &accountDoc{
		Buyer: ucp.Buyer(a.Contact), Addresses: []ucp.Destination{}, Instruments: []instrumentDoc{},
		PreferredAddress: a.PreferredAddress, PreferredInstrument: a.PreferredInstrument,
		Next: advice(ctx, "Confirm the address and the way to pay with the shopper before you use them."),
	}
	if len(a.Instruments) > 0 {
		doc.Next = append(doc.Next, advice(ctx, `Call complete_checkout with the payment {"instruments":[{"id":"…"}]} and no credential to pay with a saved card.`)...)
	}
	for _, address := range a.Addresses {
		doc.Addresses = append(doc.Addresses, ucp.ShipTo(address.ID, address.Address))
	}
	for _, saved := range a.Instruments {
		in := instrumentDoc{ID: saved.ID, Type: "card"}
		d := &in.Display
		d.Brand, d.LastDigits, d.ExpiryMonth, d.ExpiryYear = saved.Brand, saved.LastDigits, saved.ExpiryMonth, saved.ExpiryYear
		doc.Instruments = append(doc.Instruments, in)
	}
	return doc, nil
}
