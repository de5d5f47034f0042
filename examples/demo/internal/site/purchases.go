package site

import (
	"errors"
	"slices"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A purchase is a checkout that a browser has paid for, or has begun to. A real
// store keeps these in its sessions.
type purchase struct {
	CheckoutID, CartID string
	Guest              bool
}

const maxPurchases = 50

func (v *visit) purchasesKey() string { return record.Key("demo-purchases", v.browser) }

func (s *site) rememberPurchase(v *visit, c *checkout.Checkout) error {
	return s.DB.Update(v.Context(), func(tx record.Tx) error {
		return record.Change(v.Context(), tx, v.purchasesKey(), s.sessions.TTL, func(all *[]purchase) error {
			*all = first(maxPurchases, slices.Compact(slices.Insert(*all, 0, purchase{c.ID, c.CartID, !v.signedIn})))
			return nil
		})
	})
}

func (s *site) forgetPurchases(v *visit) error {
	return s.DB.Update(v.Context(), func(tx record.Tx) error {
		tx.Delete(v.purchasesKey())
		return nil
	})
}

// purchases returns the checkouts of those of the browser's purchases that match, newest first.
func (s *site) purchases(v *visit, match func(purchase) bool) (found []*checkout.Checkout, err error) {
	all, _, err := record.Load[[]purchase](v.Context(), s.DB, v.purchasesKey())
	for _, p := range all {
		if !match(p) {
			continue
		}
		c, err := s.Store.CheckoutService().Checkout(v.Context(), p.CheckoutID)
		if err == nil {
			found = append(found, c)
		} else if !errors.Is(err, catalog.ErrNotFound) {
			return nil, err
		}
	}
	return found, err
}

// claimOrders gives a shopper the orders that this browser placed as a guest.
func (s *site) claimOrders(v *visit, shopper string) error {
	book := s.Store.OrderBook()
	if book == nil {
		return nil
	}
	paid, err := s.purchases(v, func(p purchase) bool { return p.Guest })
	if err != nil {
		return err
	}
	var ids []string
	for _, c := range paid {
		if c.Order != nil {
			ids = append(ids, c.Order.ID)
		}
	}
	return book.Claim(v.Context(), shopper, ids...)
}
