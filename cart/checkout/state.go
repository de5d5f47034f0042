package checkout

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
)

// lifetime is how long a checkout stays open.
const lifetime = 6 * time.Hour

// How long a checkout can still be read.
const (
	keepExpired   = 24 * time.Hour
	keepCompleted = 30 * 24 * time.Hour
)

// state is a checkout as it is stored. It goes through these stages:
//
//	open       no Frozen; it can be changed, canceled, or expire
//	paying     Frozen and an Attempt, which may have a Challenge; a decline reopens it
//	paid       the Attempt is Paid, and the stock and the order are still to be written
//	completed  Frozen and a Receipt
type state struct {
	ID       string    `json:"id"`
	Version  int       `json:"version"` // counts the writes
	Shopper  string    `json:"shopper,omitempty"`
	Details  Details   `json:"details"`
	Expires  time.Time `json:"expires"`
	Canceled bool      `json:"canceled,omitempty"`
	Returned bool      `json:"returned,omitempty"` // it was canceled because its payment is refunded
	locale
	source
	shown

	Unchecked string `json:"unchecked,omitempty"` // a digest of the codes that the last change lost to the limit on guesses
	Payer     string `json:"payer,omitempty"`     // the shopper who last tried to pay for it on a page
	Tried     bool   `json:"tried,omitempty"`     // it has had an attempt
	Declined  string `json:"declined,omitempty"`  // why the last one failed

	// For a new checkout of a cart, the key that is to lead to it, and the id
	// that is there now.
	link, follows string

	Frozen  *Checkout `json:"frozen,omitempty"` // what is being paid for, or was; see freeze
	Attempt *attempt  `json:"attempt,omitempty"`
	Receipt *receipt  `json:"receipt,omitempty"`
}

// locale is whom a checkout is priced for.
type locale struct {
	Country  string `json:"country,omitempty"`
	Region   string `json:"region,omitempty"`
	Language string `json:"language,omitempty"`
	Currency string `json:"currency,omitempty"`
}

// An attempt is written before any outside call, so that a crash at any later
// point leaves enough to finish or to undo the purchase. Its charge's id is also
// the id of its hold and the key of its order.
type attempt struct {
	ChargeID string    `json:"charge"`
	Shopper  string    `json:"shopper,omitempty"`
	Uses     []use     `json:"uses,omitempty"`
	Started  time.Time `json:"started"`
	Over     time.Time `json:"over"` // when the call of Charge has surely ended
	Due      time.Time `json:"due"`  // when Settle should next look at it

	Challenge *Challenge `json:"challenge,omitempty"`
	Lapsed    bool       `json:"lapsed,omitempty"`    // it no longer holds the stock and the cart
	UsesFreed bool       `json:"usesFreed,omitempty"` // nor its Uses

	Paid      bool       `json:"paid,omitempty"`
	PaymentID string     `json:"payment,omitempty"`
	Cart      []cartLine `json:"cart,omitempty"` // the cart's lines when it was known to be paid

	// An attempt of format 1 has no hold. It counted these units as sold, unless it
	// has since released them.
	Units    []stock.Line `json:"units,omitempty"`
	Released bool         `json:"released,omitempty"`
}

// A receipt is what a completed checkout's order has that the checkout lacks.
type receipt struct {
	ID        string       `json:"id"`
	Number    string       `json:"number"`
	Placed    time.Time    `json:"placed"`
	Status    order.Status `json:"status"`
	URL       string       `json:"url,omitempty"` // unless it is the shop's usual page
	PaymentID string       `json:"payment,omitempty"`
}

func newState() *state {
	return &state{ID: "chk_" + rand.Text(), Expires: time.Now().Add(lifetime).UTC().Truncate(time.Second)}
}

func (st *state) open() bool {
	return st.Frozen == nil && !st.Canceled && time.Now().Before(st.Expires)
}

func (st *state) challenged() bool { return st.Attempt != nil && st.Attempt.Challenge != nil }

func (st *state) hasCharge(id string) bool { return st.Attempt != nil && st.Attempt.ChargeID == id }

// freeze keeps c's prices, without what st.Details already holds.
func (st *state) freeze(c *Checkout) {
	st.Frozen = &Checkout{Lines: slices.Clone(c.Lines), Address: c.Address, Options: c.Options, Discounts: c.Discounts, Totals: c.Totals, Quote: c.Quote}
	for i := range st.Frozen.Lines {
		st.Frozen.Lines[i].Attributes = nil
	}
}

// thaw undoes freeze.
func (st *state) thaw() *Checkout {
	c := *st.Frozen
	c.ID, c.Details, c.CartID, c.Expires, c.Lines = st.ID, st.Details, st.CartID, st.Expires, slices.Clone(c.Lines)
	for i, e := range c.Entries {
		c.Lines[i].Attributes = e.Attributes.Map()
	}
	return &c
}

func (s *Service) key(id string) string { return record.Key("checkout", s.Shop.ID, id) }

// dueKey is the key of a checkout in the index of attempts, which sorts by Due.
func (s *Service) dueKey(st *state) string {
	return record.Key("checkout-due", s.Shop.ID, record.Time(st.Attempt.Due), st.ID)
}

var errNoCheckout = catalog.NotFoundf("There is no such checkout, or it has expired.")

func (s *Service) load(ctx context.Context, g record.Getter, id string) (*state, error) {
	st, found, err := record.Load[*state](ctx, g, s.key(id))
	if !found {
		return nil, cmp.Or(err, errNoCheckout)
	}
	return st, nil
}

// current loads a checkout for the caller, with its payment taken as far as it can be.
func (s *Service) current(ctx context.Context, id string) (*state, error) {
	st, err := s.load(ctx, s.Records, id)
	switch {
	case err != nil:
		return nil, err
	case s.agent && st.Shopper != "" && st.Shopper != s.shopper:
		return nil, errNoCheckout
	case st.Attempt != nil && !time.Now().Before(st.Attempt.Over):
		return s.advance(ctx, st)
	}
	return st, nil
}

// errRaced ends a write whose checkout has changed since it was read. Pricing
// calls outside services, so a read and its write cannot share one update.
var errRaced = errors.New("checkout: changed meanwhile")

func retry(ctx context.Context, fn func() (*Checkout, error)) (*Checkout, error) {
	for ctx.Err() == nil {
		switch c, err := fn(); {
		case err == nil:
			return c, nil
		case !errors.Is(err, errRaced):
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// commit stores st in place of the version that it was read as, together with
// what also writes.
func (s *Service) commit(ctx context.Context, st *state, also func(record.Tx) error) error {
	var next state
	err := s.Records.Update(ctx, func(tx record.Tx) error {
		old, _, err := record.Load[state](ctx, tx, s.key(st.ID))
		if err != nil || old.Version != st.Version {
			return cmp.Or(err, errRaced)
		}
		next = *st
		if also != nil {
			if err := also(tx); err != nil {
				return err
			}
		}
		return s.save(tx, &old, &next)
	})
	if err == nil {
		*st = next
	}
	return err
}

// step runs fn in one update on the checkout of from, if that still has the same
// attempt. It then tries the tasks that fn queued, and returns the checkout as the
// update left it.
func (s *Service) step(ctx context.Context, from *state, fn func(record.Tx, *state) ([]*task, error)) (st *state, err error) {
	var tasks []*task
	err = s.Records.Update(ctx, func(tx record.Tx) error {
		old, err := s.load(ctx, tx, from.ID)
		st, tasks = old, nil // those of a run that was discarded were never stored
		if err != nil || !old.hasCharge(from.Attempt.ChargeID) {
			return err
		}
		st = new(*old)
		st.Attempt = new(*old.Attempt)
		if tasks, err = fn(tx, st); err != nil {
			return err
		}
		return s.save(tx, old, st)
	})
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		s.try(ctx, t)
	}
	return st, nil
}

// save writes a checkout and keeps the index of attempts in step.
func (s *Service) save(tx record.Tx, old, st *state) error {
	st.Version = old.Version + 1
	if old.Attempt != nil {
		tx.Delete(s.dueKey(old))
	}
	ttl := max(time.Until(st.Expires), 0) + keepExpired
	if st.Attempt != nil {
		ttl = 0
		if err := record.Save(tx, s.dueKey(st), st.ID, 0); err != nil {
			return err
		}
	} else if st.Frozen != nil {
		ttl = keepCompleted
	}
	return record.Save(tx, s.key(st.ID), st, ttl)
}
