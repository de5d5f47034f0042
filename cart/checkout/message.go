package checkout

import (
	"fmt"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
)

// A Message is a [cart.Message] that also points into the checkout. Its text is
// worded for an agent. A page words or translates its own from the code and the
// other fields.
type Message struct {
	cart.Message
	Part  Part  // what it is about
	Index int   // which of the lines, destinations or codes; -1 for none
	Field Field // of the buyer or the destination, if it is about one

	// The comment on each code says which of these it sets.
	Value  string
	Amount catalog.Money
	Limit  int

	// Escalate marks an error that the buyer must resolve at ContinueURL.
	Escalate bool
}

// The codes of a [Message]. A message about a line can also have the code of a
// cart's, and one about a destination can have that of a [Shipper] or a [Taxer].
const (
	CodeMissing       = "missing"               // the Part, or its Field, was not given
	CodeInvalid       = "invalid"               // the Part, or its Field, cannot be used; for a postal code, Value is an example
	CodeTooLong       = "too_long"              // it has more than Limit characters
	CodeUndeliverable = "address_undeliverable" // the store has no shipping option for the address
	CodeShippingPage  = "shipping_on_site"      // shipping is chosen on the store's own page
	CodePaymentPage   = "payment_on_site"       // payment is taken on the store's own page

	CodePriceChanged    = "price_changed"        // the checkout is not as it was shown, and now comes to Amount
	CodeCartChanged     = "cart_changed"         // of the line's Wanted units, its cart now has only Granted
	CodeCartOrdered     = "cart_already_ordered" // another checkout of the cart is paid, or being paid
	CodePaymentRequired = "payment_required"     // no instrument was given
	CodePaymentFailed   = "payment_failed"       // nothing was charged; Value is the gateway's reason, if any
	CodePaymentPending  = "payment_pending"      // the outcome is not known yet
	CodeOrderPending    = "order_pending"        // the payment went through, and the order is to follow
	CodePaymentReturned = "payment_returned"     // another order took the cart or a limited discount first, so the payment is refunded
	CodeChallenge       = "payment_challenge"    // the buyer must confirm the payment
	CodeExpired         = "expired"              // the checkout was open for too long
	CodeClosed          = "checkout_closed"      // a call did nothing, because the checkout is no longer open
)

// The codes of the warning that a discount code was not applied. The message's
// Value is the discount code.
const (
	CodeDiscountInvalid       = "discount_code_invalid"                // the store has no such code
	CodeDiscountExpired       = "discount_code_expired"                // it has ended
	CodeDiscountRepeated      = "discount_code_already_applied"        // it is in the list twice
	CodeDiscountNotApplicable = "discount_code_not_applicable"         // its terms are not met: it may need Amount, or Limit units
	CodeDiscountNotCombined   = "discount_code_combination_disallowed" // another code saves at least as much
	CodeDiscountUsedUp        = "discount_code_used_up"                // it has been on as many orders as it can be
	CodeDiscountUsedByBuyer   = "discount_code_user_ineligible"        // this buyer has used it Limit times
	CodeDiscountNeedsSignIn   = "discount_code_user_not_logged_in"     // it has a limit for each buyer, and this one is a guest
	CodeDiscountThrottled     = "discount_code_throttled"              // new codes were left out unchecked; there is no Value
)

// A Part is a part of a checkout. The empty one is the whole.
type Part string

// The parts that a [Message] can be about.
const (
	PartLine        Part = "line"
	PartEmail       Part = "email"
	PartBuyer       Part = "buyer" // apart from the e-mail address
	PartDestination Part = "destination"
	PartOption      Part = "option"
	PartCode        Part = "code"
	PartNote        Part = "note"
	PartPayment     Part = "payment"
)

// A Field is a field of the buyer or of a destination.
type Field string

// The fields that a [Message] can be about.
const (
	FieldEmail      Field = "email"
	FieldFirstName  Field = "first_name"
	FieldLastName   Field = "last_name"
	FieldPhone      Field = "phone"
	FieldStreet     Field = "street"
	FieldExtended   Field = "extended"
	FieldCity       Field = "city"
	FieldRegion     Field = "region"
	FieldPostalCode Field = "postal_code"
	FieldCountry    Field = "country"
)

// note adds a message, and returns it so that the caller can set its facts.
func (c *Checkout) note(typ, code string, part Part, index int, format string, args ...any) *Message {
	m := cart.Message{Type: typ, Code: code, Text: fmt.Sprintf(format, args...)}
	if part == PartLine && index >= 0 {
		m.VariantID, m.Name = c.Lines[index].VariantID, c.Lines[index].Title
	}
	c.Messages = append(c.Messages, Message{Message: m, Part: part, Index: index})
	return &c.Messages[len(c.Messages)-1]
}

// block notes an error that the caller can put right.
func (c *Checkout) block(code string, part Part, index int, format string, args ...any) *Message {
	if c.Status == Ready {
		c.Status = Incomplete
	}
	return c.note("error", code, part, index, format, args...)
}

// escalate notes an error that only the buyer can put right.
func (c *Checkout) escalate(code string, part Part, text string) {
	c.note("error", code, part, -1, "%s", text).Escalate = true
	c.Status = RequiresEscalation
}

// rejectCode warns that one of the checkout's discount codes was not applied.
func (c *Checkout) rejectCode(code string, index int, why string) *Message {
	m := c.note("warning", code, PartCode, index, "The code %q %s.", c.Codes[index], why)
	m.Value = c.Codes[index]
	return m
}
