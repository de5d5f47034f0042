package checkout

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/quota"
)

// A Service applies the checkout rules for one shop. It holds no state of its
// own, and Store.CheckoutService makes one from a store's fields.
//
// Every method that takes a checkout's id returns [catalog.ErrNotFound] for an
// unknown one.
type Service struct {
	Records   record.DB
	Shop      *catalog.Shop
	Carts     *cart.Service
	Stock     *stock.Book     // the stock in Records; nil if there is an Inventory
	Inventory stock.Inventory // the app's own stock
	Orders    *order.Service

	Discounts   catalog.Discounts // if nil, no code is valid
	Shipping    Shipper           // if nil, a checkout of physical goods escalates
	Tax         Taxer             // if nil, there is no tax
	TaxIncluded bool              // the prices of products and shipping already hold the tax
	Payments    Gateway           // if nil, every checkout escalates
	Challenges  Challenger        // if nil, a passed challenge is noticed only by SettleCharge, or when its time is up
	Refunds     Refunder          // if nil, no money can be given back

	// Logger receives the failures that no caller hears of. Nil means [slog.Default].
	Logger *slog.Logger

	agent   bool
	shopper string
}

func (s *Service) log() *slog.Logger { return cmp.Or(s.Logger, slog.Default()) }

func (s *Service) inventory() stock.Inventory {
	if s.Inventory != nil {
		return s.Inventory
	}
	return s.Stock
}

// ForAgent returns a copy of the service for the agent of a shopper, or of a guest
// if shopper is empty. The copy differs in two ways:
//
//   - Another signed-in shopper's checkout is [catalog.ErrNotFound].
//   - It records each checkout that Create, FromCart, Checkout or Update returns as
//     seen by the agent. Complete charges nothing if the lines, the amounts, the
//     address or the contact have changed since then.
func (s *Service) ForAgent(shopper string) *Service {
	agent := *s
	agent.agent, agent.shopper = true, shopper
	return &agent
}

// Create starts a checkout. Its entries follow the rules of carts. If one breaks a
// rule, the error is a [*cart.Refusal]. If there is too little stock, the quantity
// is lowered, with a warning. If there is nothing to buy, or DestinationID names no
// destination, the error is a [catalog.Error].
func (s *Service) Create(ctx context.Context, d Details) (*Checkout, error) {
	if err := quota.Admit(ctx, s.Records, quota.Start); err != nil {
		return nil, err
	}
	return s.change(ctx, newState(), nil, func(details *Details) { *details = d })
}

// Checkout returns a checkout at today's prices. If its payment has no outcome
// yet, it asks the gateway first. Reading a checkout leaves its challenge open.
func (s *Service) Checkout(ctx context.Context, id string) (*Checkout, error) {
	return retry(ctx, func() (*Checkout, error) {
		st, err := s.current(ctx, id)
		if err != nil {
			return nil, err
		}
		c, err := s.view(ctx, st)
		if err != nil || !s.agent || !st.open() && !st.challenged() || st.shown == c.shown() {
			return c, err
		}
		st.shown = c.shown()
		return c, s.commit(ctx, st, nil)
	})
}

// Peek is like [Service.Checkout], but does not record the checkout as seen. It is
// for a tool that does not show the result to its agent; see [Service.ForAgent].
func (s *Service) Peek(ctx context.Context, id string) (*Checkout, error) {
	st, err := s.current(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.view(ctx, st)
}

// Update runs change on the details of a checkout, perhaps more than once, and
// fails as [Service.Create] does. If the checkout has a challenge, its charge is
// voided first, unless the change is refused or alters nothing. A checkout that is
// no longer open stays as it is, and has a [CodeClosed] message.
func (s *Service) Update(ctx context.Context, id string, change func(*Details)) (*Checkout, error) {
	return retry(ctx, func() (*Checkout, error) {
		st, err := s.current(ctx, id)
		if err != nil {
			return nil, err
		}
		if st.challenged() {
			if alters, err := s.alters(ctx, *st, change); err != nil {
				return nil, err
			} else if !alters {
				return s.view(ctx, st)
			}
			if st, err = s.settle(ctx, st); err != nil {
				return nil, err
			}
		}
		if !st.open() {
			return s.closed(ctx, st)
		}
		return s.change(ctx, st, st.Details.Codes, change)
	})
}

// Cancel ends an open checkout, and voids the charge of its challenge if it has
// one. A checkout that is paid, or may be, stays as it is, and has a [CodeClosed]
// message. To undo its order, call [Service.CancelOrder].
func (s *Service) Cancel(ctx context.Context, id string) (*Checkout, error) {
	return retry(ctx, func() (*Checkout, error) {
		st, err := s.current(ctx, id)
		if err == nil && st.challenged() {
			st, err = s.settle(ctx, st)
		}
		switch {
		case err != nil:
			return nil, err
		case st.Frozen != nil:
			return s.closed(ctx, st)
		case st.open():
			st.Canceled = true
			if err := s.commit(ctx, st, nil); err != nil {
				return nil, err
			}
		}
		return s.view(ctx, st)
	})
}

// smallDetails is how many bytes a guest's checkout can grow to without the quota
// being asked.
const smallDetails = 2 << 10

// change revises and stores an open checkout. The codes in checked have been
// looked up before, so they do not count as guesses.
func (s *Service) change(ctx context.Context, st *state, checked []string, change func(*Details)) (*Checkout, error) {
	before := st.Details.size()
	warnings, err := s.revise(ctx, st, change)
	if err != nil {
		return nil, err
	}
	if st.Version > 0 && st.Details.size() > max(before, smallDetails) {
		if err := quota.Admit(ctx, s.Records, quota.Continue); err != nil {
			return nil, err
		}
	}
	if err := s.limitGuesses(ctx, st, checked); err != nil {
		return nil, err
	}
	c, err := s.price(ctx, st)
	if err != nil {
		return nil, err
	}
	for _, m := range warnings {
		line := slices.IndexFunc(c.Entries, func(e cart.Entry) bool { return e.VariantID == m.VariantID })
		c.Messages = append(c.Messages, Message{Message: m, Part: PartLine, Index: line})
	}
	if s.agent {
		st.shown, st.Shopper = c.shown(), cmp.Or(st.Shopper, s.shopper)
	}
	if err := s.commit(ctx, st, func(tx record.Tx) error { return saveLink(ctx, tx, st) }); err != nil {
		return nil, err
	}
	return c, nil
}
