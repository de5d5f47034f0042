// Package approval lets an agent ask a shopper for money to spend elsewhere.
// The shopper approves exact terms on the app's own page, and the agent then
// gets one single-use card.
//
//	approvals := approval.NewService(db, issuer, "https://app.example/approvals", nil)
//
//	// On the page, for the signed-in shopper:
//	a, err := approvals.Decide(ctx, shopperID, id, revisionShown, true)
//
// Every method takes a shopper's ID, and treats another shopper's approval as one
// that does not exist. A card is handed to the caller and never stored. Package
// cart/paytest has an [Issuer] for tests.
package approval

import (
	"net/url"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// An Approval is a request to spend, and what has become of it.
type Approval struct {
	ID      string    `json:"id"` // a UUID
	Status  Status    `json:"status"`
	Terms   Terms     `json:"terms"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires"` // when it lapses, if no card has been issued by then
	URL     string    `json:"-"`       // the page on which the shopper decides

	// Revision increases whenever the terms change. A page passes the revision that
	// it showed to [Service.Decide].
	Revision   int      `json:"revision"`
	CardIssued bool     `json:"cardIssued,omitempty"`
	Outcome    *Outcome `json:"outcome,omitempty"`
}

// Status is the state of an approval.
type Status string

// The statuses. Only Pending and Approved are open to change.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Consumed Status = "consumed" // its card has been issued
	Declined Status = "declined"
	Canceled Status = "canceled"
	Expired  Status = "expired"
)

func (s Status) open() bool { return s == Pending || s == Approved }

// Terms are what the shopper is asked to agree to. An agent wrote them, so a
// page treats them as untrusted text. Amounts are in minor units of Currency.
type Terms struct {
	Merchant     catalog.Link  `json:"business"`
	Currency     string        `json:"currency"`
	Limit        int64         `json:"limit"` // the most that the card can be charged; zero means the total
	Lines        []Line        `json:"lines,omitempty"`
	Totals       []Total       `json:"totals,omitempty"`
	InstrumentID string        `json:"instrument,omitempty"` // the saved instrument that funds the card; empty means the preferred one
	Intent       string        `json:"intent,omitempty"`     // why the agent wants to buy
	Address      order.Address `json:"address,omitzero"`
}

// A Line is something to be bought.
type Line struct {
	ID       string `json:"id,omitempty"` // the business's id for the item
	Title    string `json:"title"`
	Quantity int    `json:"quantity"`
	Price    int64  `json:"price"` // of one unit
}

// A Total is a row of the bill, with a type such as "subtotal", "tax" or "total".
type Total struct {
	Type   string `json:"type"`
	Label  string `json:"label,omitempty"`
	Amount int64  `json:"amount"`
}

// An Outcome is how the purchase went, as the agent reports it.
type Outcome struct {
	Success     bool   `json:"success"`
	OrderID     string `json:"order,omitempty"`
	OrderURL    string `json:"orderURL,omitempty"`
	FailureCode string `json:"failureCode,omitempty"`
	Message     string `json:"message,omitempty"`
}

// Money returns one of the amounts with its currency: t.Money(t.Limit).
func (t *Terms) Money(amount int64) catalog.Money {
	return catalog.Money{Amount: amount, Currency: t.Currency}
}

// The codes of the errors for a broken rule. See [catalog.CodeOf].
const (
	CodeInvalid      catalog.Code = "invalid_approval" // the terms or the outcome cannot be used
	CodeClosed       catalog.Code = "approval_closed"  // the approval can no longer change
	CodeTermsChanged catalog.Code = "terms_changed"    // the terms are not those of the revision that was shown
	CodeNoCard       catalog.Code = "no_card"          // there is no purchase to report
	CodeNoShopper    catalog.Code = "no_shopper"       // a guest has no approvals
)

func invalid(format string, args ...any) error {
	return catalog.Errorf(CodeInvalid, format, args...)
}

// check fills in the limit, and refuses terms that nobody could decide on.
func (t *Terms) check() (err error) {
	if t.Currency, err = catalog.ParseCurrency(t.Currency); err != nil {
		return err
	}
	if strings.TrimSpace(t.Merchant.Title) == "" {
		return invalid("The business needs a name.")
	}
	if !isWebAddress(t.Merchant.URL) {
		return invalid("The business needs a URL such as https://shop.example.")
	}
	for i, l := range t.Lines {
		if strings.TrimSpace(l.Title) == "" || l.Quantity < 1 || l.Price < 0 {
			return invalid("Line item %d needs a title, a quantity of 1 or more and a price of 0 or more.", i+1)
		}
	}
	var total int64
	for _, row := range t.Totals {
		if row.Type == "total" {
			total = max(total, row.Amount)
		}
	}
	if t.Limit == 0 {
		t.Limit = total
	}
	switch {
	case t.Limit <= 0:
		return invalid("The approval needs a limit above zero, in minor units.")
	case t.Limit < total:
		return invalid("The limit of %s is below the total of %s, so the card would be declined. Raise the limit.", t.Money(t.Limit), t.Money(total))
	}
	return nil
}

func isWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && u.User == nil && (u.Scheme == "https" || u.Scheme == "http")
}
