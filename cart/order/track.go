package order

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guess"
	"github.com/storetools/storetools/internal/visitor"
)

// CodeMismatch is the code of [ErrMismatch].
const CodeMismatch catalog.Code = "order_mismatch"

// The errors of a [Tracker], besides [catalog.ErrNotFound].
var (
	ErrThrottled = catalog.Errorf(catalog.CodeThrottled, "Too many failed attempts to find an order. Try again in 15 minutes.")
	ErrMismatch  = catalog.Errorf(CodeMismatch, "The tracking number does not belong to that order.")
)

var errNoMatch = catalog.NotFoundf("No order matches those details. Check them with the customer.")

const wrongGuesses = 5

// A Tracker finds orders for people who have not signed in, by what they know.
type Tracker struct {
	Orders  Finder
	Records record.DB // counts wrong guesses, for every replica
	ShopID  string
}

// A Claim is what someone says about an order, as they typed it.
type Claim struct {
	Number, TrackingNumber string // at least one of them
	Email, Phone           string // either proves that the order is theirs

	// Caller is the program that asks, and Session the chat that it asks for. Both
	// are optional. They serve only to count guesses, and only where the context
	// does not say who is asking; see storetools.WithVisitor.
	Caller, Session string
}

// Track returns the order that a claim is about, and whether its e-mail address
// or phone number is the buyer's.
//
// By number, an order that is someone else's is the same [catalog.ErrNotFound]
// as one that does not exist. By tracking number it is returned with only its
// number, status, shipments, unpriced lines, and the city that it goes to. A number
// together with another order's tracking number is [ErrMismatch].
//
// Whoever asks has 5 wrong guesses in 15 minutes, and after that even their right
// claim is [ErrThrottled]. Guesses never count against the order or the contact
// details, so they cannot lock the buyer out.
func (t *Tracker) Track(ctx context.Context, c Claim) (o *Order, verified bool, err error) {
	c.Number, c.TrackingNumber = NumberKey(strings.TrimLeft(c.Number, "# ")), strings.TrimSpace(c.TrackingNumber)
	if _, observed := visitor.From(ctx); !observed && c.Caller != "" {
		ctx = visitor.With(ctx, visitor.Visitor{ID: c.Caller, Relay: true})
	}
	limit := guess.Limit{DB: t.Records, ShopID: t.ShopID, Kind: "order", Most: wrongGuesses, Conversation: c.Session}
	if err := limit.Check(ctx); err != nil {
		return nil, false, throttled(err)
	}
	o, err = t.find(ctx, c)
	if err != nil && !isMiss(err) && !errors.Is(err, ErrMismatch) {
		return nil, false, err
	}
	verified = err == nil && o.belongsTo(c.Email, c.Phone)
	wrong := 0
	if err != nil || !verified && c.Email+c.Phone != "" {
		wrong = 1
	}
	switch countErr := limit.Count(ctx, wrong); {
	case countErr != nil:
		return nil, false, throttled(countErr)
	case errors.Is(err, catalog.ErrNotFound):
		return nil, false, errNoMatch
	case err != nil:
		return nil, false, err
	case verified:
		return o, true, nil
	}
	return o.anonymous(), false, nil
}

func throttled(err error) error {
	if errors.Is(err, guess.ErrThrottled) {
		return ErrThrottled
	}
	return err
}

// find returns the buyer's order of the claimed number, or else the order of the
// claimed parcel.
func (t *Tracker) find(ctx context.Context, c Claim) (*Order, error) {
	var numbered []*Order
	var miss error
	if c.Number != "" {
		if numbered, miss = candidates(ctx, t.Orders, c.Number); miss != nil && !isMiss(miss) {
			return nil, miss
		}
	}
	var own *Order
	if i := slices.IndexFunc(numbered, func(o *Order) bool { return o.belongsTo(c.Email, c.Phone) }); i >= 0 {
		own = numbered[i]
	}
	switch {
	case own != nil && (c.TrackingNumber == "" || own.hasParcel(TrackingKey(c.TrackingNumber))):
		return own, nil
	case c.TrackingNumber == "":
		return nil, cmp.Or(miss, errNoMatch)
	}
	o, err := t.Orders.OrderByTracking(ctx, c.TrackingNumber)
	switch {
	case isMiss(err) && own != nil:
		return own, nil
	case err != nil:
		return nil, err
	case c.Number == "", SameNumber(c.Number, o.Number), slices.ContainsFunc(numbered, func(n *Order) bool { return n.Number == o.Number }):
		return o, nil
	}
	return nil, ErrMismatch
}

// candidates returns the orders that a typed number can mean. A Finder gives one at
// most. This package's own can give more, for the buyer's details to choose from.
func candidates(ctx context.Context, f Finder, number string) (all []*Order, miss error) {
	switch f := f.(type) {
	case *Book:
		return f.alike(ctx, number)
	case *Service:
		for _, inner := range f.finders() {
			orders, err := candidates(ctx, inner, number)
			if err != nil && !isMiss(err) {
				return nil, err
			}
			for _, o := range orders {
				all = append(all, f.linked(o))
			}
			miss = cmp.Or(miss, err)
		}
		return all, miss
	}
	o, err := f.OrderByNumber(ctx, number)
	if err != nil {
		return nil, err
	}
	return []*Order{o}, nil
}

func (o *Order) hasParcel(trackingKey string) bool {
	return slices.ContainsFunc(o.Shipments, func(s Shipment) bool { return TrackingKey(s.TrackingNumber) == trackingKey })
}

// anonymous returns what anyone who has seen the parcel's label may know.
func (o *Order) anonymous() *Order {
	lines := make([]Line, len(o.Lines))
	for i, l := range o.Lines {
		lines[i] = Line{Title: l.Title, Quantity: l.Quantity}
	}
	return &Order{
		Number: o.Number, Placed: o.Placed, Status: o.Status, Delivery: o.Delivery, Shipments: o.Shipments, Lines: lines,
		Address: Address{City: o.Address.City, Region: o.Address.Region, Country: o.Address.Country},
	}
}
