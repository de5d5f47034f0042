package paytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// The tokens that a [Gateway] knows. It declines any other.
const (
	Approve   = "test_approve"
	Decline   = "test_decline"
	Challenge = "test_challenge" // the charge waits for [Gateway.Confirm]
	Timeout   = "test_timeout"   // the charge goes through, and the answer is lost
	Lost      = "test_lost"      // the charge never arrives
)

const (
	paymentPrefix = "test_"
	keepCharges   = 30 * 24 * time.Hour
)

// A Gateway is a [checkout.Gateway], [checkout.Challenger] and [checkout.Refunder] for
// tests and demos. It moves no money. The instrument's token, such as [Approve] or
// [Decline], decides the outcome of a charge, and a saved instrument with no token is
// approved. The ids of its payments start with "test_". Its first charge logs a warning
// that it is a test gateway.
type Gateway struct {
	// ChallengeURL is the page that stands in for the buyer's bank. Its query
	// parameter "charge" is set to the id to pass to Confirmation and Confirm. A
	// relative address is resolved against the shop's checkout page. Empty means "/bank".
	ChallengeURL string

	// Logger receives the warning. Nil means [slog.Default].
	Logger *slog.Logger

	db   record.DB
	warn sync.Once
}

// NewGateway returns a gateway that keeps its charges in db for 30 days, so
// that replicas and restarts see the same ones, as they would at a provider.
func NewGateway(db record.DB) *Gateway { return &Gateway{db: db} }

// Instrument returns an instrument with this token, for a [Gateway] to charge.
func Instrument(token string) checkout.Instrument {
	return checkout.Instrument{ID: "test", HandlerID: "test", Type: "card", Credential: map[string]any{"type": "token", "token": token}}
}

// Handler implements [checkout.Gateway].
func (*Gateway) Handler() checkout.Handler {
	return checkout.Handler{
		Name: "example.storetools.test", ID: "test", Version: "2026-08-25", Types: []string{"card"}, Test: true,
		Config: map[string]any{"moves_money": false, "tokens": []string{Approve, Decline, Challenge, Timeout, Lost}},
	}
}

// A charge that is neither paid nor waiting has failed.
type charge struct {
	Paid      bool             `json:"paid"`
	Amount    catalog.Money    `json:"amount"`
	Reason    string           `json:"reason,omitempty"` // for a decline
	Waiting   bool             `json:"waiting,omitempty"`
	ReturnURL string           `json:"returnURL,omitempty"` // set if it was challenged
	Refunds   map[string]int64 `json:"refunds,omitempty"`   // by id
}

func chargeKey(id string) string { return record.Key("test-charge", id) }

// Charge implements [checkout.Gateway].
func (g *Gateway) Charge(ctx context.Context, c checkout.Charge) (string, error) {
	g.warn.Do(func() {
		cmp.Or(g.Logger, slog.Default()).WarnContext(ctx, "paytest: the test gateway is in use, so orders are placed and no money is taken")
	})
	token := c.Instrument.Token()
	if c.Instrument.Saved && token == "" {
		token = Approve
	}
	outcome := charge{Paid: true, Amount: c.Amount}
	switch token {
	case Approve, Timeout:
	case Challenge:
		outcome = charge{Waiting: true, Amount: c.Amount, ReturnURL: cmp.Or(c.ReturnURL, "/")}
	case Lost:
		return "", context.DeadlineExceeded
	case Decline:
		outcome = charge{Reason: "The test card was declined."}
	default:
		outcome = charge{Reason: fmt.Sprintf("The test gateway approves only the token %q.", Approve)}
	}
	stored, err := g.change(ctx, c.ID, func(stored *charge, found bool) error {
		if !found {
			*stored = outcome
		}
		return nil
	})
	if token == Timeout {
		err = context.DeadlineExceeded
	}
	return g.answer(c.ID, stored, err)
}

// Settle implements [checkout.Gateway].
func (g *Gateway) Settle(ctx context.Context, chargeID string) (string, error) {
	stored, err := g.change(ctx, chargeID, func(c *charge, _ bool) error {
		c.Waiting = false
		return nil
	})
	return g.answer(chargeID, stored, err)
}

// Check implements [checkout.Challenger].
func (g *Gateway) Check(ctx context.Context, chargeID string) (string, error) {
	stored, found, err := record.Load[charge](ctx, g.db, chargeKey(chargeID))
	if err == nil && !found {
		err = errors.New("paytest: the charge has not arrived")
	}
	return g.answer(chargeID, stored, err)
}

// answer returns what a provider would say of a charge, unless err is set.
func (g *Gateway) answer(id string, c charge, err error) (string, error) {
	switch {
	case err != nil:
		return "", err
	case c.Paid:
		return paymentPrefix + id, nil
	case c.Waiting:
		return "", g.challenge(id, c.ReturnURL)
	case c.ReturnURL != "":
		return "", &checkout.Decline{Reason: "The payment was not confirmed with the bank."}
	}
	return "", &checkout.Decline{Reason: cmp.Or(c.Reason, "The payment did not reach the test gateway.")}
}

func (g *Gateway) change(ctx context.Context, id string, fn func(c *charge, found bool) error) (c charge, err error) {
	err = g.db.Update(ctx, func(tx record.Tx) (err error) {
		var found bool
		if c, found, err = record.Load[charge](ctx, tx, chargeKey(id)); err != nil {
			return err
		}
		if err := fn(&c, found); err != nil {
			return err
		}
		return record.Save(tx, chargeKey(id), c, keepCharges)
	})
	return c, err
}

func (g *Gateway) challenge(id, returnURL string) error {
	page, err := url.Parse(cmp.Or(g.ChallengeURL, "/bank"))
	if err != nil {
		return fmt.Errorf("paytest: ChallengeURL: %w", err)
	}
	if base, err := url.Parse(returnURL); err == nil {
		page = base.ResolveReference(page)
	}
	query := page.Query()
	query.Set("charge", id)
	page.RawQuery = query.Encode()
	return &checkout.Challenge{URL: page.String()}
}

// A Confirmation describes a challenged charge, for the page that stands in for the bank.
type Confirmation struct {
	Amount    catalog.Money
	ReturnURL string // where to send the buyer afterwards
	Open      bool   // the buyer can still pass or fail it
}

var errNoChallenge = catalog.NotFoundf("There is no such payment to confirm.")

// Confirmation returns the challenge of a charge, or [catalog.ErrNotFound] if it had none.
func (g *Gateway) Confirmation(ctx context.Context, chargeID string) (*Confirmation, error) {
	c, _, err := record.Load[charge](ctx, g.db, chargeKey(chargeID))
	if err != nil || c.ReturnURL == "" {
		return nil, cmp.Or(err, errNoChallenge)
	}
	return &Confirmation{c.Amount, c.ReturnURL, c.Waiting}, nil
}

// Confirm passes or fails the challenge of a charge, as the buyer would at their
// bank, and returns where to send them next. A challenge that has ended stays as
// it is. A charge that had none is [catalog.ErrNotFound].
func (g *Gateway) Confirm(ctx context.Context, chargeID string, pass bool) (returnURL string, err error) {
	c, err := g.change(ctx, chargeID, func(c *charge, _ bool) error {
		if c.ReturnURL == "" {
			return errNoChallenge
		}
		if c.Waiting {
			c.Waiting, c.Paid = false, pass
		}
		return nil
	})
	return c.ReturnURL, err
}

// Refund implements [checkout.Refunder]. It declines a refund of an unknown
// payment, or of more than is left of one.
func (g *Gateway) Refund(ctx context.Context, credit checkout.Credit) (string, error) {
	_, err := g.change(ctx, strings.TrimPrefix(credit.PaymentID, paymentPrefix), func(c *charge, _ bool) error {
		if _, done := c.Refunds[credit.ID]; done {
			return nil
		}
		left := c.Amount.Amount
		for _, amount := range c.Refunds {
			left -= amount
		}
		switch a := credit.Amount; {
		case !c.Paid:
			return &checkout.Decline{Reason: "The test gateway has no such payment."}
		case a.Currency != c.Amount.Currency || a.Amount <= 0 || a.Amount > left:
			return &checkout.Decline{Reason: "That much is not left of the payment."}
		case c.Refunds == nil:
			c.Refunds = map[string]int64{}
		}
		c.Refunds[credit.ID] = credit.Amount.Amount
		return nil
	})
	if err != nil {
		return "", err
	}
	return "test_refund_" + credit.ID, nil
}

// Charged returns the amounts of the charges that went through, in no order.
func (g *Gateway) Charged(ctx context.Context) (amounts []catalog.Money, err error) {
	charges, err := g.charges(ctx)
	for _, c := range charges {
		if c.Paid {
			amounts = append(amounts, c.Amount)
		}
	}
	return amounts, err
}

// Refunded returns the amounts of the refunds that were made, in no order.
func (g *Gateway) Refunded(ctx context.Context) (amounts []catalog.Money, err error) {
	charges, err := g.charges(ctx)
	for _, c := range charges {
		for _, amount := range c.Refunds {
			amounts = append(amounts, catalog.Money{Amount: amount, Currency: c.Amount.Currency})
		}
	}
	return amounts, err
}

func (g *Gateway) charges(ctx context.Context) ([]charge, error) {
	records, err := g.db.List(ctx, record.Range{Prefix: record.Prefix("test-charge")})
	if err != nil {
		return nil, err
	}
	return record.Decode[charge](records)
}
