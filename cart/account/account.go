// Package account holds what a signed-in shopper has saved: who they are, where
// they live and how they pay.
//
//	accounts := account.NewBook(db)
//	err := accounts.Update(ctx, shopperID, func(a *account.Account) error {
//		a.Contact.Email = "ada@example.com"
//		return nil
//	})
//
// An app that has accounts of its own implements [Finder] instead.
package account

import (
	"context"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// An Account is one shopper's saved details.
type Account struct {
	Contact             order.Contact `json:"contact"`
	Addresses           []Address     `json:"addresses,omitempty"`
	PreferredAddress    string        `json:"preferredAddress,omitempty"` // an Address's ID
	Instruments         []Instrument  `json:"instruments,omitempty"`
	PreferredInstrument string        `json:"preferredInstrument,omitempty"` // an Instrument's ID
}

// An Address is a saved address.
type Address struct {
	ID string `json:"id"`
	order.Address
}

// An Instrument describes a saved card. Its number stays with the app's payment
// provider, which knows it by ID.
type Instrument struct {
	ID          string `json:"id"`
	Brand       string `json:"brand,omitempty"`
	LastDigits  string `json:"lastDigits,omitempty"`
	ExpiryMonth int    `json:"expiryMonth,omitempty"`
	ExpiryYear  int    `json:"expiryYear,omitempty"`
}

// A Finder is the part of a backend that reads accounts.
type Finder interface {
	// Account returns a shopper's account, or [catalog.ErrNotFound].
	Account(ctx context.Context, shopper string) (*Account, error)
}

// A Book keeps accounts in records. It is a [Finder]. Accounts belong to the
// app and not to a shop, so one Book serves any number of merchants.
type Book struct{ db record.DB }

// NewBook returns a Book that keeps accounts in db.
func NewBook(db record.DB) *Book { return &Book{db} }

const codeNoShopper catalog.Code = "no_shopper"

func key(shopper string) string { return record.Key("account", shopper) }

// Account implements [Finder].
func (b *Book) Account(ctx context.Context, shopper string) (*Account, error) {
	a, found, err := record.Load[*Account](ctx, b.db, key(shopper))
	if err == nil && !found {
		err = catalog.NotFoundf("The shopper has no saved details.")
	}
	return a, err
}

// Update runs fn on a shopper's account, which is empty the first time, and stores the
// result with no other update in between. It may run fn more than once. If fn returns an
// error, nothing is stored. A guest, whose ID is empty, cannot have an account.
func (b *Book) Update(ctx context.Context, shopper string, fn func(*Account) error) error {
	if shopper == "" {
		return catalog.Errorf(codeNoShopper, "A guest cannot have an account.")
	}
	return b.db.Update(ctx, func(tx record.Tx) error { return record.Change(ctx, tx, key(shopper), 0, fn) })
}

// Delete forgets a shopper's account.
func (b *Book) Delete(ctx context.Context, shopper string) error {
	return b.db.Update(ctx, func(tx record.Tx) error {
		tx.Delete(key(shopper))
		return nil
	})
}
