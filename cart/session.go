package cart

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strconv"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/keylock"
)

// A Session works on a shopper's current cart. The cart is created when something is
// first added, and again after it has expired. A Session holds no state of its own,
// so make one for each request.
//
// The shopper's own pages call Cart, Edit and Adopt. Their agent's tools call Show,
// Change, Start, Replace and Cancel. These record the cart that they return, even
// inside a [Refusal], as the one that the agent has seen. That is how Replace can
// refuse to overwrite a change that the agent does not know of.
type Session struct {
	Service *Service
	Shopper string // the shopper's ID; every method fails if it is empty

	// CartID, if set, is the id of a cart that the app already has for the shopper,
	// such as one from a cookie. The session switches to that cart whenever the value
	// differs from the last one that it was given.
	CartID string
	// OnNewCart, if set, is called when the shopper gets a new cart, or their cart a
	// new id.
	OnNewCart func(ctx context.Context, cartID string)
}

// Cart returns the shopper's cart, which is empty if they have none.
func (s *Session) Cart(ctx context.Context) (*Cart, error) { return s.run(ctx, false, nil) }

// Edit changes the shopper's cart, as [Service.Edit] does.
func (s *Session) Edit(ctx context.Context, e Edit) (*Cart, error) {
	return s.run(ctx, false, func(Shopper) Edit { return e })
}

// Show is like [Session.Cart], and records that the agent has seen the cart.
func (s *Session) Show(ctx context.Context) (*Cart, error) { return s.run(ctx, true, nil) }

// Change is like [Session.Edit], and records that the agent has seen the resulting
// cart. A tool that calls it must therefore return that cart.
func (s *Session) Change(ctx context.Context, e Edit) (*Cart, error) {
	return s.run(ctx, true, func(Shopper) Edit { return e })
}

// Start adds entries to an empty cart. If the cart has lines, it refuses with
// [CodeNotEmpty].
func (s *Session) Start(ctx context.Context, entries []Entry) (*Cart, error) {
	e := Add(entries...)
	e.guard = func(_ string, have []Entry) *Refusal {
		if len(have) > 0 {
			return refuse(CodeNotEmpty, "The cart already has items.")
		}
		return nil
	}
	return s.Change(ctx, e)
}

// Replace replaces the cart's lines with entries, as the function [Replace] describes.
// If entries is nil, the lines stay as they are.
//
// It refuses with [CodeWrongCart] if cartID is neither empty nor the id of the
// shopper's cart, and with [CodeStale] if the lines have changed since the agent last
// saw them.
func (s *Session) Replace(ctx context.Context, cartID string, entries []Entry) (*Cart, error) {
	var e Edit
	if entries != nil {
		e = Replace(entries...)
	}
	return s.run(ctx, true, func(state Shopper) Edit {
		e.guard = func(id string, have []Entry) *Refusal {
			switch {
			case cartID != "" && cartID != id:
				return refuse(CodeWrongCart, "That id is not the shopper's current cart.")
			case digest(id, have) != state.Seen:
				return refuse(CodeStale, "The cart has changed since it was last returned.")
			}
			return nil
		}
		return e
	})
}

// Cancel empties the cart, and returns the number of units that it held.
func (s *Session) Cancel(ctx context.Context) (removed int, err error) {
	e := Clear()
	e.guard = func(_ string, have []Entry) *Refusal {
		removed = 0
		for _, entry := range have {
			removed += entry.Quantity
		}
		return nil
	}
	_, err = s.Change(ctx, e)
	return removed, err
}

// making lets one call at a time make a shopper's cart, which spares the
// backend carts that nobody will use. Between replicas, remember settles it.
var making keylock.Locks

// run reads the cart if edit is nil, and otherwise edits it.
func (s *Session) run(ctx context.Context, shown bool, edit func(Shopper) Edit) (*Cart, error) {
	if s.Shopper == "" {
		return nil, catalog.Errorf("no_shopper", "The store does not know who the shopper is, so there is no cart to use. The app has to identify them first.")
	}
	locked := false
	for {
		state, err := s.Service.Shoppers.Shopper(ctx, s.Shopper)
		if err != nil {
			return nil, err
		}
		id := s.cartID(state)
		c, err := s.attempt(ctx, id, state, edit, locked)
		if errors.Is(err, errMustLock) {
			unlock, err := making.Lock(ctx, s.Shopper)
			if err != nil {
				return nil, err
			}
			defer unlock()
			locked = true
			continue
		}

		current := cartOf(c, err)
		if current == nil {
			return nil, err
		}
		kept, keepErr := s.remember(ctx, state, current, shown)
		if keepErr != nil {
			return nil, keepErr
		}
		if kept {
			return c, err
		}
	}
}

// cartOf returns the cart that a call ended with, even if it was refused. After
// any other error it is nil.
func cartOf(c *Cart, err error) *Cart {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Cart
	}
	return c
}

// errMustLock asks run to take the lock for making a cart, and to start over.
var errMustLock = errors.New("cart: a cart must be made")

// attempt uses the cart with this id or, if it is gone, starts from nothing.
func (s *Session) attempt(ctx context.Context, id string, state Shopper, edit func(Shopper) Edit, mayMake bool) (c *Cart, err error) {
	if id != "" {
		if edit == nil {
			c, err = s.Service.Cart(ctx, id)
		} else {
			c, err = s.Service.Edit(ctx, id, edit(state))
			// The app may spell the id otherwise than the backend, as a theme's cookie does.
			if r, ok := errors.AsType[*Refusal](err); ok && r.Cart.ID != "" && r.Cart.ID != id {
				c, err = s.Service.Edit(ctx, r.Cart.ID, edit(state))
			}
		}
		if !errors.Is(err, catalog.ErrNotFound) {
			return c, err
		}
	}
	switch {
	case edit == nil:
		c, err = s.Service.noCart(ctx)
	case !mayMake:
		return nil, errMustLock
	default:
		c, err = s.Service.Edit(ctx, "", edit(state))
	}
	if current := cartOf(c, err); id != "" && current != nil {
		current.note(Message{Type: "info", Code: CodeExpired, Text: "The shopper's earlier cart has expired or been checked out."})
	}
	return c, err
}

func (s *Session) cartID(state Shopper) string {
	if s.CartID != "" && s.CartID != state.AppCartID {
		return s.CartID
	}
	return state.CartID
}

// remember stores what became of the cart that the shopper had in old. It
// reports false if another call has meanwhile given them a different cart.
func (s *Session) remember(ctx context.Context, old Shopper, c *Cart, shown bool) (kept bool, err error) {
	update := func(state *Shopper) {
		if kept = state.CartID == old.CartID || state.CartID == c.ID; !kept {
			return
		}
		state.CartID = c.ID
		if s.CartID != "" {
			state.AppCartID = s.CartID
		}
		if shown {
			state.Seen = digest(c.ID, c.Entries())
		}
	}
	next := old
	if update(&next); next == old {
		return true, nil
	}
	if err := s.Service.Shoppers.UpdateShopper(ctx, s.Shopper, update); err != nil {
		return false, err
	}
	if kept && s.OnNewCart != nil && c.ID != "" && c.ID != s.cartID(old) {
		s.OnNewCart(ctx, c.ID)
	}
	return kept, nil
}

// digest identifies a cart's contents. All empty carts are alike, so a shopper
// whose agent has seen nothing yet counts as having seen an empty one.
func digest(cartID string, entries []Entry) string {
	if len(entries) == 0 {
		return ""
	}
	b := []byte(cartID)
	for _, e := range entries {
		b = append(append(b, 0), e.LineID...)
		b = append(append(b, 0), e.VariantID...)
		b = strconv.AppendInt(append(b, 0), int64(e.Quantity), 10)
	}
	sum := sha256.Sum256(b)
	return base64.RawStdEncoding.EncodeToString(sum[:16])
}
