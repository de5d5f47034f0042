package cart

import (
	"cmp"
	"context"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A Service applies the cart rules over a backend. It holds no state of its own.
type Service struct {
	Carts    Backend
	Products catalog.Products
	Shoppers Shoppers // needed only by a [Session]

	// MaxQuantity is the most units on one line. Zero means 10,000.
	MaxQuantity int

	// Records, if set, is passed to Carts with each call; see [RecordsFrom].
	Records record.DB
}

type recordsKey struct{}

// RecordsFrom returns the Records of the [Service] that is calling a [Backend], or
// nil. A backend whose platform has no transactions can take turns through them.
func RecordsFrom(ctx context.Context) record.DB {
	db, _ := ctx.Value(recordsKey{}).(record.DB)
	return db
}

func (s *Service) withRecords(ctx context.Context) context.Context {
	if s.Records == nil {
		return ctx
	}
	return context.WithValue(ctx, recordsKey{}, s.Records)
}

// Cart returns the cart with this id, or [catalog.ErrNotFound].
func (s *Service) Cart(ctx context.Context, id string) (*Cart, error) {
	c, err := s.Carts.Cart(s.withRecords(ctx), id)
	if err != nil {
		return nil, err
	}
	c.noteUnavailable()
	return c, nil
}

// Edit changes the cart with this id, or makes a cart if id is empty and there
// is something to put in it.
//
// An edit that breaks a rule changes nothing, and the error is a [*Refusal].
// Too little stock breaks no rule: the cart gets what there is, and a warning
// says so. An unknown id is [catalog.ErrNotFound].
func (s *Service) Edit(ctx context.Context, id string, e Edit) (*Cart, error) {
	if len(e.entries) > maxLines {
		e = Edit{guard: func(string, []Entry) *Refusal {
			return refuse(CodeTooManyLines, "One change can name at most %d lines.", maxLines).limited(maxLines)
		}}
	}
	e.entries = withPlans(e.entries)
	var (
		asked   []Entry
		known   map[string]catalog.Item
		refusal *Refusal
	)
	change := Change{CartID: id, Plan: func(have []Entry, items map[string]catalog.Item) []Entry {
		known = withLongIDs(items)
		if asked, refusal = e.plan(id, have, known, cmp.Or(s.MaxQuantity, 10_000)); refusal != nil {
			return have
		}
		if e.anyStock {
			return asked
		}
		return inStock(asked, have, known)
	}}
	if e.details != (detailsEdit{}) {
		change.Details = func(have Details) Details {
			if refusal != nil {
				return have
			}
			return e.details.apply(have)
		}
	}
	for _, entry := range e.entries {
		if entry.VariantID != "" {
			change.VariantIDs = append(change.VariantIDs, entry.VariantID)
		}
	}

	c, err := s.Carts.ChangeCart(s.withRecords(ctx), change)
	if err == nil && c.Total.Currency == "" {
		c, err = s.noCart(ctx)
	}
	if err != nil {
		return nil, err
	}
	if refusal != nil {
		c.noteUnavailable()
		refusal.Cart = c
		return nil, refusal
	}
	s.noteDifferences(ctx, c, asked, known)
	c.noteLost(asked, e.details)
	c.noteUnavailable()
	if id != "" && c.ID != id {
		c.note(Message{Type: "info", Code: CodeReplaced, Text: "The store gave the cart a new id. Use that one from now on."})
	}
	return c, nil
}

// noCart returns what a shopper has before they add anything.
func (s *Service) noCart(ctx context.Context) (*Cart, error) {
	currency, err := s.Products.Currency(ctx)
	if err != nil {
		return nil, err
	}
	zero := catalog.Money{Currency: currency}
	return &Cart{Subtotal: zero, Total: zero}, nil
}
