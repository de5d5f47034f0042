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
// A [Service] works on carts by id. A [Session] works on the one cart of a
// shopper, and remembers what their agent last saw of it.
package cart

import (
	"context"
	"time"

	"github.com/storetools/storetools/catalog"
)

// A Cart is what a shopper means to buy, at today's prices.
type Cart struct {
	ID          string // a secret, since it gives access; empty until something is added
	Lines       []Line // oldest first
	Subtotal    catalog.Money
	Total       catalog.Money // after whatever the backend applies before checkout
	CheckoutURL string
	Expires     time.Time // zero if the backend does not say
	Messages    []Message // about this read or change; they are not stored
	Details
}

// An Entry is a line without its prices: what a backend stores, and what a
// caller asks for.
type Entry struct {
	LineID    string `json:"line"` // empty for a line that is not in the cart yet
	VariantID string `json:"variant"`
	Quantity  int    `json:"quantity"`

	Attributes Attributes `json:"attributes,omitzero"`
	PlanID     string     `json:"plan,omitempty"` // of a [catalog.SellingPlan]

	// Custom is set by a backend on a line that carries something which the fields
	// above cannot say, so that no other units of its variant are merged into it.
	Custom bool `json:"custom,omitempty"`
}

// alike reports whether units of e and of other belong on one line.
func (e Entry) alike(other Entry) bool {
	return e.VariantID == other.VariantID && e.Attributes == other.Attributes && e.PlanID == other.PlanID && !e.Custom && !other.Custom
}

// A Line is an entry with what it stands for.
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

	// ChangeCart runs the change's plan on the cart, stores the entries that it
	// returns and returns the cart as it then is, which may have a new id. No
	// other change comes between the plan and the write. An unknown cart is
	// [catalog.ErrNotFound].
	ChangeCart(ctx context.Context, c Change) (*Cart, error)
}

// A Change is one write to a cart.
type Change struct {
	// CartID is empty to make a cart. If the plan then returns no entries, none
	// is made, and the result is the zero Cart.
	CartID string

	// VariantIDs are the variants that the plan may add, so that a backend can
	// fetch them together with the cart.
	VariantIDs []string

	// Plan returns the entries that the cart should have: those that stay, in
	// their order, and then new ones. To change nothing it returns have. Items
	// is what [catalog.Products.Items] gives for VariantIDs and for the variants
	// in have. Plan is quick, and may be run more than once.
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
