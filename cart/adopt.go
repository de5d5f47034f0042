package cart

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/storetools/storetools/internal/wait"
)

// adoptTime bounds one [Session.Adopt], and so how long a crash in it holds up the next.
const adoptTime = 15 * time.Second

// Adopt moves the cart of the shopper whose ID is guest into this session's cart. Call
// it when a guest signs in.
//
// Quantities add up, and no line is dropped or reduced. If too little is in stock, the
// cart has a warning whenever it is read. Only a variant that has left the catalog is
// dropped. The guest's discount codes and note are added to this cart's. If the merged
// cart would break a rule of [Service.Edit], the error is a [*Refusal] and neither cart
// changes.
//
// Calls for the same guest run one at a time, across replicas, so the cart moves once.
func (s *Session) Adopt(ctx context.Context, guest string) (err error) {
	from := &Session{Service: s.Service, Shopper: guest}
	if c, err := from.Cart(ctx); err != nil || len(c.Lines) == 0 || guest == s.Shopper {
		return err
	}
	release, err := from.reserve(ctx)
	if err != nil {
		return err
	}
	// Stopping halfway would leave the lines in both carts.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), adoptTime)
	defer cancel()
	defer func() { err = errors.Join(err, release(ctx)) }()

	theirs, err := from.Cart(ctx)
	if err != nil || len(theirs.Lines) == 0 {
		return err
	}
	ours, err := s.Cart(ctx)
	if err != nil || ours.ID == theirs.ID {
		return err
	}
	if _, err := s.Edit(ctx, merge(theirs, ours.Details)); err != nil {
		return err
	}
	_, err = from.Edit(ctx, Remove(theirs.Entries()...).WithCodes().WithNote(""))
	return err
}

// merge returns the edit that adds c to a cart with these details.
func merge(c *Cart, have Details) Edit {
	var entries []Entry
	for _, line := range c.Lines {
		if line.Item.Product.ID != "" {
			entries = append(entries, line.Entry)
		}
	}
	e := Add(entries...)
	e.anyStock = true
	if len(c.Codes) > 0 {
		e = e.WithCodes(slices.Concat(have.Codes, c.Codes)...)
	}
	if c.Note != "" && have.Note != "" && c.Note != have.Note {
		return e.WithNote(have.Note + "\n" + c.Note)
	} else if c.Note != "" {
		return e.WithNote(c.Note)
	}
	return e
}

// reserve waits until no other call is moving the shopper's cart, and keeps
// others from doing so until it is released.
func (s *Session) reserve(ctx context.Context) (release func(context.Context) error, err error) {
	for {
		var reserved bool
		err := s.Service.Shoppers.UpdateShopper(ctx, s.Shopper, func(state *Shopper) {
			now := time.Now()
			if reserved = state.MovingUntil < now.UnixMilli(); reserved {
				state.MovingUntil = now.Add(adoptTime).UnixMilli()
			}
		})
		if err != nil || reserved {
			return func(ctx context.Context) error {
				return s.Service.Shoppers.UpdateShopper(ctx, s.Shopper, func(state *Shopper) { state.MovingUntil = 0 })
			}, err
		}
		if err := wait.For(ctx, 25*time.Millisecond); err != nil {
			return nil, err
		}
	}
}
