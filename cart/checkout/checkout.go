// Package checkout turns lines into a paid order. It adds the buyer, shipping,
// discounts and tax, takes the stock and the money exactly once, and gives them
// back in a refund.
//
//	store.Payments = myGateway
//	store.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500}}
//
//	checkouts := store.CheckoutService()
//	c, err := checkouts.FromCart(ctx, cartID, shopperID, func(d *checkout.Details) {
//		d.Buyer.Email = "ada@example.com"
//		d.Destinations = []checkout.Destination{{Address: address}}
//		d.OptionID = "standard"
//	})
//	if err != nil {
//		return err
//	}
//	// Show c to the buyer, and then:
//	c, err = checkouts.Complete(ctx, c.ID, checkout.Payment{Instrument: card, Quote: c.Quote})
//
// What stands in the way of an order, such as a missing address or a declined
// card, is a [Message] on the checkout and not an error. Package cart/paytest
// has a [Gateway] for tests, and a test suite for real ones.
package checkout

import (
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/order"
)

// Status is where a checkout stands. The values are those of the Universal
// Commerce Protocol.
type Status string

// The statuses. The first three are open: the checkout can be changed, and is
// priced anew on every read, unless it has a [Challenge].
const (
	Incomplete         Status = "incomplete"          // an error message says what to change
	RequiresEscalation Status = "requires_escalation" // the buyer must go on at ContinueURL
	Ready              Status = "ready_for_complete"
	InProgress         Status = "complete_in_progress" // the payment's outcome is not known yet
	Completed          Status = "completed"
	Canceled           Status = "canceled" // or expired
)

// Details is what the buyer decides.
//
// The note may have 5,000 characters, and any other text 255. A longer one is kept
// whole, with a [CodeTooLong] message that stops the order until it is replaced.
// Control characters become spaces. More than 20 destinations or codes, or more
// than 128 KiB in all, is an error.
type Details struct {
	Entries       []cart.Entry  `json:"entries"`
	Buyer         order.Contact `json:"buyer,omitzero"`
	Destinations  []Destination `json:"destinations,omitempty"`
	DestinationID string        `json:"destination,omitempty"` // may be empty if there is only one
	OptionID      string        `json:"option,omitempty"`      // of a [ShippingOption]
	Codes         []string      `json:"codes,omitempty"`       // discount codes
	Note          string        `json:"note,omitempty"`        // for the merchant
}

// A Destination is an address that the goods could go to.
type Destination struct {
	ID string `json:"id"` // given by the service if empty
	order.Address
}

// A Checkout is a purchase, with its current prices and what it still needs.
type Checkout struct {
	ID      string `json:"id"` // a secret, since it gives access
	Status  Status `json:"status"`
	Details `json:"details"`

	Lines     []Line           `json:"lines"`
	Address   order.Address    `json:"address,omitzero"`  // the selected destination, once it is valid
	Options   []ShippingOption `json:"options,omitempty"` // for Address
	Discounts []Discount       `json:"discounts,omitempty"`
	Totals    order.Totals     `json:"totals"`

	// Quote is a digest of the lines, the address, the amounts and the rejected
	// codes. Pass it in a [Payment] to pay only while they stay the same.
	Quote string `json:"quote"`

	Messages []Message `json:"-"`
	CartID   string    `json:"-"` // of the cart that it was made from, if any

	// Challenge is set while the payment waits for the buyer's action.
	Challenge *Challenge `json:"-"`

	// ContinueURL is where the buyer can go on, until the checkout ends: the page
	// of its Challenge, or else the shop's page for it.
	ContinueURL string `json:"-"`

	Expires time.Time    `json:"expires"`         // six hours after it was started
	Order   *order.Order `json:"order,omitempty"` // as it was placed, once Completed

	uses    []use // of the limited discounts that apply
	foreign bool  // it is priced in a currency that the buyer chose over the store's own
}

// A Line is one of a checkout's entries, with its price and discounts.
type Line struct {
	ID string `json:"id"`
	order.Line
	Grams     int  `json:"grams,omitempty"` // of one unit
	Digital   bool `json:"digital,omitempty"`
	TaxExempt bool `json:"taxExempt,omitempty"`
}

// Subtotal returns the price of the line's units before discounts.
func (l *Line) Subtotal() int64 { return l.Price.Times(l.Quantity).Amount }

// Total returns the price of the line's units after discounts.
func (l *Line) Total() int64 { return l.Subtotal() - l.Discount }

// A Discount is an offer that has been applied.
type Discount struct {
	Code     string `json:"code,omitempty"` // empty for an automatic one
	Title    string `json:"title"`
	Amount   int64  `json:"amount"`             // above zero
	Shipping bool   `json:"shipping,omitempty"` // it is off the shipping, not the lines
}

// NeedsShipping reports whether any line is a physical thing.
func (c *Checkout) NeedsShipping() bool {
	for i := range c.Lines {
		if !c.Lines[i].Digital {
			return true
		}
	}
	return false
}
