package checkout

import (
	"context"
	"fmt"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// A Gateway takes payments. The app supplies one over its payment provider.
//
// Both calls end in one of three ways: with the provider's id for the payment,
// with a [*Decline] if no money was or will be taken, or with any other error
// if the outcome is unknown. Charge can also end with a [*Challenge]. Errors are
// logged, so they hold no credential.
type Gateway interface {
	// Handler says which instruments the gateway takes.
	Handler() Handler

	// Charge takes the money. It is called at most once for a charge's id.
	Charge(ctx context.Context, c Charge) (paymentID string, err error)

	// Settle brings a charge to its end. The charge may have gone through, may be
	// waiting on a challenge, or may never have reached the provider. Settle voids
	// one that has not gone through, and declines only once it no longer can. Any
	// replica may call it, any number of times.
	Settle(ctx context.Context, chargeID string) (paymentID string, err error)
}

// A Challenger is the part of a gateway that follows a [Challenge].
type Challenger interface {
	// Check reports how a charge stands, and never ends one that the buyer can
	// still confirm. It answers as [Gateway.Charge] does, with a [*Challenge] for
	// as long as the buyer has not acted.
	Check(ctx context.Context, chargeID string) (paymentID string, err error)
}

// A Refunder is the part of a gateway that gives money back.
type Refunder interface {
	// Refund returns a payment, or a part of it. It ends with the provider's id
	// for the refund, with a [*Decline] if no money was or will be returned, or
	// with any other error if the outcome is unknown. It is then called again with
	// the same credit, perhaps days later or on two replicas at once, and must
	// return the money only once.
	Refund(ctx context.Context, c Credit) (refundID string, err error)
}

// A Credit is a request to a [Refunder] to return all or part of a payment.
type Credit struct {
	ID        string // a UUID, for the provider's idempotency key or reference
	PaymentID string // as the gateway returned it for the charge
	Amount    catalog.Money
}

// A Handler describes a way to pay, as agents see it in the store's profile.
type Handler struct {
	Name    string         // a reverse domain name, such as "com.example.cards"
	ID      string         // what an [Instrument] names it by
	Version string         // of the handler's specification, such as "2026-01-23"
	Spec    string         // the URL of that specification, if any
	Schema  string         // the URL of its JSON Schema, if any
	Types   []string       // of instrument, such as "card"; empty for any
	Config  map[string]any // public settings, such as a publishable key
	Test    bool           // the gateway moves no real money, which agents are then told
}

// A Charge is a request to a [Gateway] to take a payment.
type Charge struct {
	ID         string // a UUID, for the provider's idempotency key or reference
	Amount     catalog.Money
	Instrument Instrument
	Buyer      order.Contact
	Address    order.Address // that the goods go to, if any

	// CheckoutID and ReturnURL give access to the checkout, so keep them out of logs.
	CheckoutID string
	ReturnURL  string // the shop's page for the checkout, where a challenge should end

	Lines  []Line
	Totals order.Totals
}

// An Instrument is what a buyer pays with. It is never stored, and prints and
// encodes without its credential.
type Instrument struct {
	ID         string
	HandlerID  string // empty means the gateway's
	Type       string
	Credential map[string]any `json:"-"` // in the form that the handler specifies
	Billing    order.Address

	// Saved reports that ID is known to be in the buyer's own account, so that no
	// credential is needed. Otherwise ID is whatever the caller made up.
	Saved bool
}

// Token returns the "token" of the credential, or "".
func (i Instrument) Token() string {
	token, _ := i.Credential["token"].(string)
	return token
}

// Format implements [fmt.Formatter].
func (i Instrument) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "instrument(%s)", i.Type) }

// A Decline is the error for a charge or a refund that moved no money and never will.
type Decline struct {
	Reason string // a sentence for the buyer
}

func (d *Decline) Error() string { return "checkout: payment declined: " + d.Reason }

// A Challenge is the error for a charge that waits for the buyer to act, as in
// 3-D Secure. The checkout keeps its stock for 30 minutes. If the buyer has not
// finished by then, or changes or cancels the checkout, or pays another way,
// [Gateway.Settle] ends the charge.
type Challenge struct {
	// URL is the page on which the buyer acts. If it is empty, the buyer is sent
	// to the shop's page for the checkout.
	URL string `json:"url,omitempty"`

	// Data is for the shop's page, if that runs the challenge with the provider's
	// script. It is stored with the checkout, and tools do not show it.
	Data string `json:"data,omitempty"`
}

func (*Challenge) Error() string { return "checkout: the payment needs the buyer's action" }

// A Payment is a buyer's consent to pay.
type Payment struct {
	Instrument Instrument

	// Quote is the Quote of the checkout that the buyer agreed to. If that has
	// changed, nothing is charged. An agent leaves it empty; see [Service.ForAgent].
	Quote string

	// Shopper is who the order belongs to, if the checkout is a guest's.
	Shopper string

	// Buyer, if not zero, is the contact that the payer gave with this payment. It
	// replaces the checkout's, which someone else with the id may have set.
	Buyer order.Contact
}
