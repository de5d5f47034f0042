package cart

import (
	"context"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/quota"
	"github.com/storetools/storetools/internal/visitor"
)

// Shoppers is the part of a backend that remembers which cart is each shopper's. It is
// separate from [Backend] because a platform such as Shopify stores carts, but not
// whose they are.
type Shoppers interface {
	// Shopper returns a shopper's state, or the zero Shopper if none is stored.
	Shopper(ctx context.Context, id string) (Shopper, error)

	// UpdateShopper runs fn on a shopper's state and stores the result, with no
	// other update in between. It may run fn more than once.
	UpdateShopper(ctx context.Context, id string, fn func(*Shopper)) error
}

// A Shopper is the state that a [Session] keeps between calls. An implementation of
// [Shoppers] stores all of it, for example as JSON.
type Shopper struct {
	CartID    string `json:"cart,omitempty"`    // the shopper's current cart
	AppCartID string `json:"appCart,omitempty"` // the last value of [Session.CartID]; that cart may since have been replaced
	Seen      string `json:"seen,omitempty"`    // a digest of the cart that their agent last saw

	// MovingUntil is when the lock that [Session.Adopt] holds on the cart expires, in
	// Unix milliseconds. It is zero if there is no lock.
	MovingUntil int64 `json:"movingUntil,omitempty"`
}

// NewShoppers returns a [Shoppers] that keeps one shop's shoppers in db. A shopper is
// forgotten after [IdleLimit] without use.
func NewShoppers(db record.DB, shopID string) Shoppers { return &shoppers{db, shopID} }

type shoppers struct {
	db     record.DB
	shopID string
}

type storedShopper struct {
	Shopper
	Used time.Time `json:"used"`
}

func (s *shoppers) key(id string) string { return record.Key("shopper", s.shopID, id) }

func (s *shoppers) Shopper(ctx context.Context, id string) (Shopper, error) {
	stored, found, err := record.Load[storedShopper](ctx, s.db, s.key(id))
	if found && dueForRenewal(stored.Used) {
		err = s.UpdateShopper(ctx, id, func(*Shopper) {})
	}
	return stored.Shopper, err
}

func (s *shoppers) UpdateShopper(ctx context.Context, id string, fn func(*Shopper)) error {
	if err := s.admit(ctx, id); err != nil {
		return err
	}
	return s.db.Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, s.key(id), IdleLimit, func(stored *storedShopper) error {
			quota.Renew(tx, s.key(id), stored.Used.Add(IdleLimit))
			fn(&stored.Shopper)
			stored.Used = time.Now()
			return nil
		})
	})
}

// admit holds new guests to the quota, which matters where a platform has their carts.
func (s *shoppers) admit(ctx context.Context, id string) error {
	if !visitor.IsGuest(ctx) {
		return nil
	}
	if values, err := s.db.Get(ctx, s.key(id)); err != nil || values[0] != nil {
		return err
	}
	return quota.Admit(ctx, s.db, quota.Continue)
}
