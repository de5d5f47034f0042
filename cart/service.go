package cart

import (
	"cmp"
	"context"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A Service applies the rules of carts over a [Backend]. It holds no state of its own.
// A store's CartService method returns one that is ready to use.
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
// nil. A backend whose platform has no transactions can keep a lock there, so that
// replicas change a cart one at a time.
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

// Cart returns the cart with this id, or [catalog.ErrNotFound]. Its Messages warn of
// lines that are no longer in stock in the quantity that the cart has.
func (s *Service) Cart(ctx context.Context, id string) (*Cart, error) {
	c, err := s.Carts.Cart(s.withRecords(ctx), id)
	if err != nil {
		return nil, err
	}
	c.noteUnavailable()
	return c, nil
}

// Edit applies e to the cart with this id, and returns the resulting cart. An unknown
// id is [catalog.ErrNotFound]. If id is empty, Edit creates a cart, unless it would
// have no lines: the result then has no ID, and nothing is stored.
//
// An edit that breaks one of these rules changes nothing, and the error is a
// [*Refusal]:
//
//   - A variant that is added must be in the catalog. So must its selling plan, which
//     is required for a product that is sold only on a plan.
//   - A line has at most MaxQuantity units, and 2,000 bytes of attributes as JSON.
//   - A cart has at most 500 lines, and an edit at most 500 entries.
//   - A cart has at most 20 discount codes, and a note of 5,000 characters. A code,
//     and each name or contact of the buyer, has at most 255 characters.
//
// Too little stock breaks no rule. The cart gets the units that there are, and one of
// its Messages says so.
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
