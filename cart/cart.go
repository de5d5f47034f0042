// Package cart holds carts and the rules for changing them, for every tool set
// and every backend.
//
//	carts := store.CartService()
//	c, err := carts.Edit(ctx, "", cart.Add(cart.Entry{VariantID: id, Quantity: 2}))
//	if err != nil {
//		return err
//	}
//	fmt.Println(c.Total, c.CheckoutURL)
//
// An [Edit] describes a change: [Add], [Set], [Remove], [Replace] or [Clear]. A
// [Service] applies it to the cart with a given id. A [Session] applies it to a
// shopper's current cart, and remembers what their agent last saw of that cart.
//
// To keep carts in a system of your own, implement [Backend]. The rules stay in
// this package.
package cart

import (
	"context"
	"time"

	"github.com/storetools/storetools/catalog"
)

// A Cart is what a shopper means to buy, at today's prices.
type Cart struct {
	// ID is a secret: anyone who has it can read and change the cart. It is empty
	// until something is added.
	ID string

	Lines       []Line        // oldest first
	Subtotal    catalog.Money // the price of the lines
	Total       catalog.Money // Subtotal, with any discounts or charges that the backend applies before checkout
	CheckoutURL string        // the page on which the shopper pays
	Expires     time.Time     // zero if the backend does not say
	Messages    []Message     // warnings about this read or change; they are not stored
	Details
}

// An Entry is a line without its prices: what a backend stores, and what a
// caller asks for.
type Entry struct {
	LineID    string `json:"line"` // empty for a line that is not in the cart yet
	VariantID string `json:"variant"`
	Quantity  int    `json:"quantity"`

	Attributes Attributes `json:"attributes,omitzero"`
	PlanID     string     `json:"plan,omitempty"` // the ID of a [catalog.SellingPlan], such as a subscription

	// Custom reports that the backend keeps further data on the line, which the
	// fields above cannot hold. Other units of the variant are never merged into such
	// a line. Only a backend sets it.
	Custom bool `json:"custom,omitempty"`
}

// alike reports whether units of e and of other belong on one line.
func (e Entry) alike(other Entry) bool {
	return e.VariantID == other.VariantID && e.Attributes == other.Attributes && e.PlanID == other.PlanID && !e.Custom && !other.Custom
}

// A Line is an [Entry] with its product, its variant and the price of all its units.
type Line struct {
	Entry
	Item  catalog.Item
	Total catalog.Money
}

// Backend is the part of a backend that stores carts. It applies no rules of
// its own, apart from those that an outside platform forces on it.
type Backend interface {
	// Cart returns a cart, or [catalog.ErrNotFound] if the id is unknown,
	// malformed or expired.
	Cart(ctx context.Context, id string) (*Cart, error)

	// ChangeCart calls c.Plan with the cart's entries, stores the entries that it
	// returns, and returns the resulting cart, which may have a new id. No other change
	// to the cart may come between the read and the write. If c.CartID is not empty
	// and names no cart, the error is [catalog.ErrNotFound].
	ChangeCart(ctx context.Context, c Change) (*Cart, error)
}

// A Change is one write to a cart, as a [Service] hands it to a [Backend].
type Change struct {
	// CartID names the cart to change, or is empty to create one. If Plan then
	// returns no entries, no cart is created, and ChangeCart returns an empty Cart.
	CartID string

	// VariantIDs are the variants that the plan may add, so that a backend can
	// fetch them together with the cart.
	VariantIDs []string

	// Plan is given the entries that the cart has, and returns those that it should
	// have: first the ones that stay, in their order, and then the new ones, which have
	// no LineID. To change nothing it returns have.
	//
	// The backend passes as items what [catalog.Products.Items] returns for VariantIDs
	// and for the variants in have. Plan does not block, and the backend may call it
	// more than once.
	Plan func(have []Entry, items map[string]catalog.Item) []Entry

	// Details, if not nil, is called after Plan, and returns the details that the
	// cart should have. A backend leaves out those that it cannot store.
	Details func(have Details) Details
}

// Count returns the number of units in the cart.
func (c *Cart) Count() int {
	n := 0
	for i := range c.Lines {
		n += c.Lines[i].Quantity
	}
	return n
}

// Entries returns the cart's lines without their prices.
func (c *Cart) Entries() []Entry {
	entries := make([]Entry, len(c.Lines))
	for i := range c.Lines {
		entries[i] = c.Lines[i].Entry
	}
	return entries
}
