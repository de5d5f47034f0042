package paytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// T is the part of [testing.T] that [TestGateway] uses. It is an interface so that
// a program which imports this package does not link package testing.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Context() context.Context
}

// A Provider is a gateway under test, on its provider's test mode or on a fake.
type Provider struct {
	Gateway    checkout.Gateway
	Challenges checkout.Challenger // if nil, Check is not tested
	Refunds    checkout.Refunder   // if nil, refunds are not tested

	// Approve, Decline and Challenge each return an instrument for one charge, which
	// the provider approves, declines or challenges. Gateway, Approve and Decline are
	// required. If Challenge is nil, challenges are not tested.
	Approve, Decline, Challenge func() checkout.Instrument

	// Confirm passes or fails a challenge, as the buyer would. If it is nil, only
	// challenges that the buyer leaves open are tested.
	Confirm func(ctx context.Context, chargeID string, c *checkout.Challenge, pass bool) error

	// Amount is what each charge is for. Zero means 24 US dollars.
	Amount catalog.Money
}

// TestGateway checks that a gateway keeps the contracts of [checkout.Gateway],
// [checkout.Challenger] and [checkout.Refunder], and reports each that it breaks.
// It makes about ten charges, so do not give it a live account.
func TestGateway(t T, p Provider) {
	t.Helper()
	if p.Gateway == nil || p.Approve == nil || p.Decline == nil {
		t.Errorf("paytest: a Provider needs Gateway, Approve and Decline")
		return
	}
	p.Amount = cmp.Or(p.Amount, catalog.Money{Amount: 2400, Currency: "USD"})
	challenges, confirms := p.Challenge != nil, p.Challenge != nil && p.Confirm != nil
	for _, c := range []struct {
		name string
		runs bool
		run  func(*trial)
	}{
		{"the handler", true, (*trial).handler},
		{"an approved charge", true, (*trial).approved},
		{"a declined charge", true, (*trial).declined},
		{"a charge that arrives after it was settled", true, (*trial).late},
		{"a challenge that is left open", challenges, (*trial).abandoned},
		{"a challenge that is passed", confirms, (*trial).passed},
		{"a challenge that is failed", confirms, (*trial).failed},
		{"refunds", p.Refunds != nil, (*trial).refunds},
	} {
		if c.runs {
			c.run(&trial{p, t, c.name, uuid.NewString()})
		}
	}
}

// A trial is one check, on one charge.
type trial struct {
	Provider
	t    T
	name string
	id   string
}

// The ways in which a call can end.
const (
	succeeded  = "a success"
	declined   = "a decline"
	challenged = "a challenge"
)

// An answer is how a call ended.
type answer struct {
	id  string
	err error
}

func answerOf(id string, err error) answer { return answer{id, err} }

func (a answer) kind() string {
	if _, ok := errors.AsType[*checkout.Decline](a.err); ok {
		return declined
	} else if _, ok := errors.AsType[*checkout.Challenge](a.err); ok {
		return challenged
	} else if a.err != nil {
		return fmt.Sprintf("an unknown outcome (%v)", a.err)
	} else if a.id == "" {
		return "a success without an id"
	}
	return succeeded
}

func (r *trial) errorf(format string, args ...any) {
	r.t.Errorf("%s: %s", r.name, fmt.Sprintf(format, args...))
}

func (r *trial) want(call, kind string, a answer) bool {
	if a.kind() != kind {
		r.errorf("%s ended with %s, want %s", call, a.kind(), kind)
	}
	return a.kind() == kind
}

func (r *trial) charge(in checkout.Instrument) answer {
	return answerOf(r.Gateway.Charge(r.t.Context(), checkout.Charge{
		ID: r.id, Amount: r.Amount, Instrument: in,
		Buyer:      order.Contact{FirstName: "Ada", LastName: "Lovelace", Email: "ada@example.com"},
		Address:    order.Address{FirstName: "Ada", LastName: "Lovelace", Street: "1 Main St", City: "Oakland", Region: "CA", PostalCode: "94607", Country: "US"},
		CheckoutID: "chk_test", ReturnURL: "https://shop.example/checkout?checkout=chk_test",
		Lines:  []checkout.Line{{ID: "line_1", Line: order.Line{VariantID: "1", Title: "Wool Hat", Quantity: 1, Price: r.Amount}}},
		Totals: order.Totals{Currency: r.Amount.Currency, Subtotal: r.Amount.Amount, Total: r.Amount.Amount},
	}))
}

func (r *trial) settle() answer { return answerOf(r.Gateway.Settle(r.t.Context(), r.id)) }

// ended checks that every way of asking gives the same final answer, also twice.
func (r *trial) ended(kind, paymentID string) {
	agree := func(call string, a answer) {
		if r.want(call, kind, a) && kind == succeeded {
			if paymentID = cmp.Or(paymentID, a.id); a.id != paymentID {
				r.errorf("%s returned the payment %q, want %q", call, a.id, paymentID)
			}
		}
	}
	for range 2 {
		if r.Challenges != nil {
			agree("Check", answerOf(r.Challenges.Check(r.t.Context(), r.id)))
		}
		agree("Settle", r.settle())
	}
}

func (r *trial) handler() {
	if h := r.Gateway.Handler(); h.Name == "" || h.ID == "" || h.Version == "" {
		r.errorf("it needs a Name, an ID and a Version, and has %q, %q and %q", h.Name, h.ID, h.Version)
	}
}

func (r *trial) approved() {
	if a := r.charge(r.Approve()); r.want("Charge", succeeded, a) {
		r.ended(succeeded, a.id)
	}
}

func (r *trial) declined() {
	a := r.charge(r.Decline())
	if d, ok := errors.AsType[*checkout.Decline](a.err); ok && d.Reason == "" {
		r.errorf("the decline has no reason for the buyer")
	}
	if r.want("Charge", declined, a) {
		r.ended(declined, "")
	}
}

func (r *trial) late() {
	if !r.want("Settle of a charge that never arrived", declined, r.settle()) {
		return
	}
	if a := r.charge(r.Approve()); a.err == nil {
		r.errorf("Charge went through after Settle had declined it")
	}
	r.want("Settle after the late charge", declined, r.settle())
}

// challenge makes a charge that waits for the buyer, or returns nil.
func (r *trial) challenge() *checkout.Challenge {
	a := r.charge(r.Challenge())
	if !r.want("Charge", challenged, a) {
		return nil
	}
	c, _ := errors.AsType[*checkout.Challenge](a.err)
	if c.URL == "" && c.Data == "" {
		r.errorf("the challenge has neither a URL nor data")
	}
	for i := 0; i < 2 && r.Challenges != nil; i++ {
		r.want("Check before the buyer has acted", challenged, answerOf(r.Challenges.Check(r.t.Context(), r.id)))
	}
	return c
}

func (r *trial) abandoned() {
	c := r.challenge()
	if c == nil || !r.want("Settle", declined, r.settle()) {
		return
	}
	if r.Confirm != nil {
		_ = r.Confirm(r.t.Context(), r.id, c, true) // a provider may refuse, or ignore it
	}
	r.ended(declined, "")
}

func (r *trial) passed() { r.confirm(true, succeeded) }
func (r *trial) failed() { r.confirm(false, declined) }

func (r *trial) confirm(pass bool, kind string) {
	c := r.challenge()
	if c == nil {
		return
	}
	if err := r.Confirm(r.t.Context(), r.id, c, pass); err != nil {
		r.errorf("Confirm: %v", err)
		return
	}
	r.ended(kind, "")
}

func (r *trial) refunds() {
	payment := r.charge(r.Approve())
	if !r.want("Charge", succeeded, payment) {
		return
	}
	refund := func(id string, amount int64) answer {
		credit := checkout.Credit{ID: id, PaymentID: payment.id, Amount: catalog.Money{Amount: amount, Currency: r.Amount.Currency}}
		return answerOf(r.Refunds.Refund(r.t.Context(), credit))
	}
	id, part := uuid.NewString(), r.Amount.Amount/4

	// Of two calls at once, one may be told to try again, but neither may be declined.
	var together [2]answer
	var wg sync.WaitGroup
	for i := range together {
		wg.Go(func() { together[i] = refund(id, part) })
	}
	wg.Wait()
	first := refund(id, part)
	r.want("Refund of a part", succeeded, first)
	for _, a := range together {
		if a.kind() == declined || a.err == nil && a.id != first.id {
			r.errorf("a Refund ended with %s %q, and its repeat with %q", a.kind(), a.id, first.id)
		}
	}
	r.want("Refund of more than is left", declined, refund(uuid.NewString(), r.Amount.Amount))
	r.want("Refund of the rest, which a repeat must not have used up", succeeded, refund(uuid.NewString(), r.Amount.Amount-part))
	if again := refund(id, part); r.want("a repeat once nothing is left", succeeded, again) && again.id != first.id {
		r.errorf("a late repeat returned the refund %q, want %q", again.id, first.id)
	}
	r.ended(succeeded, payment.id)
}
