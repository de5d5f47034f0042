package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/internal/quota"
)

const (
	chargeLimit = 20 * time.Second // for reserving the stock and one call of Charge
	chargeSlack = 10 * time.Second // for its write, and for replicas' clocks
)

// Complete pays for a checkout and places its order. The result's status tells
// what happened:
//
//   - [Completed]: the order is placed, by this call or by an earlier one.
//   - [InProgress]: the outcome is not known yet. A later read settles it, and so
//     does [Service.Settle].
//   - [RequiresEscalation] with a Challenge: the buyer must confirm the payment.
//   - Any other: the buyer has paid nothing, and a message says why.
//
// Nothing is charged unless the checkout is as p.Quote has it, and its cart still
// holds its lines. To pay a challenged checkout another way, call Complete again:
// the first charge is voided before the second is made. If it has gone through
// after all, there is no second.
//
// Once it has begun, a payment runs to its end even if ctx is canceled.
func (s *Service) Complete(ctx context.Context, id string, p Payment) (*Checkout, error) {
	c, err := s.complete(ctx, id, p)
	if err != nil {
		return nil, err
	}
	if err := s.forgetSeen(ctx, c); err != nil {
		return nil, err
	}
	return c, nil
}

func (s *Service) complete(ctx context.Context, id string, p Payment) (*Checkout, error) {
	var begun *state
	c, err := retry(ctx, func() (c *Checkout, err error) {
		c, begun, err = s.begin(ctx, id, p)
		return c, err
	})
	if begun == nil {
		return c, err
	}

	ctx = context.WithoutCancel(ctx)
	a := begun.Attempt
	paying, cancel := context.WithDeadline(ctx, a.Started.Add(chargeLimit))
	defer cancel()
	ctx, cancel = context.WithDeadline(ctx, a.Over.Add(finishLimit))
	defer cancel()

	// Past the deadline another replica may settle the attempt, so no charge may start.
	if err := cmp.Or(s.inventory().Reserve(paying, a.ChargeID, begun.units()), paying.Err()); err != nil {
		return s.unreserved(ctx, begun, c, err)
	}
	var paymentID string
	if t := c.Totals; t.Total > 0 {
		paymentID, err = s.Payments.Charge(paying, Charge{
			ID: a.ChargeID, Amount: t.Money(t.Total), Instrument: p.Instrument, Buyer: c.Buyer, Address: c.Address,
			CheckoutID: c.ID, ReturnURL: c.ContinueURL, Lines: c.Lines, Totals: t,
		})
	}
	var st *state
	if challenge, ok := errors.AsType[*Challenge](err); ok {
		st, err = s.await(ctx, begun, challenge)
	} else {
		st, err = s.conclude(ctx, begun, paymentID, err)
	}
	if err != nil {
		// The money may be gone, so the caller must not take this for a failure.
		s.log().ErrorContext(ctx, "checkout: a payment's outcome was not stored", "charge", a.ChargeID, "error", err)
		st = begun
	}
	if st.Attempt != nil {
		s.remind(ctx)
	}
	return s.view(ctx, st)
}

// begin records an attempt to pay. If it does not, the state is nil and the
// checkout says why.
func (s *Service) begin(ctx context.Context, id string, p Payment) (*Checkout, *state, error) {
	st, err := s.current(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if st.challenged() {
		// Only a payment that could take its place ends a challenge.
		if c := s.paying(st); s.Payments == nil || !s.agreed(st, c, p) || !c.accepts(s.Payments.Handler(), p.Instrument) {
			return c, nil, nil
		}
		if st, err = s.settle(ctx, st); err != nil {
			return nil, nil, err
		}
	}
	if !st.open() {
		show := s.view
		if st.Frozen == nil { // it has ended unpaid
			show = s.closed
		}
		c, err := show(ctx, st)
		return c, nil, err
	}

	st.Declined = ""
	if p.Buyer != (order.Contact{}) {
		if st.Details, err = st.Details.changed(func(d *Details) { d.Buyer = p.Buyer }); err != nil {
			return nil, nil, err
		}
	}
	newPayer := p.Shopper != "" && p.Shopper != st.Payer
	if newPayer {
		st.Payer = p.Shopper
	}
	c, ok, err := s.payable(ctx, st, p)
	switch {
	case err != nil:
		return nil, nil, err
	case !ok && newPayer: // the next read must show the payer's discounts too
		return c, nil, s.commit(ctx, st, nil)
	case !ok:
		// What stands in the way may be held by another completion of this checkout.
		if now, err := s.load(ctx, s.Records, id); err != nil || now.Version != st.Version {
			return nil, nil, cmp.Or(err, errRaced)
		}
		return c, nil, nil
	}
	if st.Tried { // each attempt leaves records behind
		if err := quota.Admit(ctx, s.Records, quota.Continue); err != nil {
			return nil, nil, err
		}
	}
	if err := s.start(ctx, st, c, cmp.Or(st.Shopper, s.shopper, p.Shopper)); err != nil {
		return nil, nil, err
	}
	return c, st, nil
}

// payable prices an open checkout, and reports whether p can pay for it.
func (s *Service) payable(ctx context.Context, st *state, p Payment) (c *Checkout, ok bool, err error) {
	if c, err = s.price(ctx, st); err != nil {
		return nil, false, err
	}
	if c.Status == Ready && s.agreed(st, c, p) {
		if err := s.checkCart(ctx, st, c); err != nil {
			return nil, false, err
		}
	}
	return c, c.Status == Ready && (c.Totals.Total == 0 || c.accepts(s.Payments.Handler(), p.Instrument)), nil
}

func (c *Checkout) accepts(h Handler, in Instrument) bool {
	switch {
	case !in.Saved && len(in.Credential) == 0:
		c.note("error", CodePaymentRequired, PartPayment, -1, "One selected payment instrument with a credential is needed, for the handler %q.", h.ID)
	case in.HandlerID != "" && in.HandlerID != h.ID:
		c.note("error", CodePaymentFailed, PartPayment, -1, "The store takes payment only through the handler %q. Nothing was charged.", h.ID)
	case in.Type != "" && len(h.Types) > 0 && !slices.Contains(h.Types, in.Type):
		c.note("error", CodePaymentFailed, PartPayment, -1, "The store takes only these types of instrument: %q. Nothing was charged.", h.Types)
	default:
		return true
	}
	return false
}

// start freezes a checkout and takes its cart and its limited discounts, in one
// update. If another checkout has just taken one, it returns errRaced, and the
// next try tells the buyer.
func (s *Service) start(ctx context.Context, st *state, c *Checkout, shopper string) error {
	now := time.Now()
	over := now.Add(chargeLimit + chargeSlack)
	st.Attempt, st.Tried = &attempt{ChargeID: uuid.NewString(), Shopper: shopper, Uses: c.uses, Started: now, Over: over, Due: over}, true
	st.freeze(c)
	return s.commit(ctx, st, func(tx record.Tx) error {
		err := s.changeSales(ctx, tx, st, func(sales *cartSales) error {
			if sales.taken(st) {
				return errRaced
			}
			sales.Paying = true
			return nil
		})
		if err != nil {
			return err
		}
		if err := takeUses(ctx, tx, c.uses); err != nil {
			return err
		}
		return record.Save(tx, s.chargeKey(st.Attempt.ChargeID), chargeRecord{CheckoutID: st.ID}, 0)
	})
}

func (st *state) units() []stock.Line {
	lines := make([]stock.Line, len(st.Details.Entries))
	for i, e := range st.Details.Entries {
		lines[i] = stock.Line{VariantID: e.VariantID, Quantity: e.Quantity}
	}
	return lines
}

// unreserved undoes an attempt whose stock could not be reserved.
func (s *Service) unreserved(ctx context.Context, begun *state, c *Checkout, cause error) (*Checkout, error) {
	st, err := s.conclude(ctx, begun, "", errNotCharged)
	if err != nil {
		return nil, errors.Join(cause, err)
	}
	if st.Frozen != nil { // there was nothing to pay, and another replica has finished it
		return s.view(ctx, st)
	}
	short, ok := errors.AsType[*stock.Shortage](cause)
	if !ok {
		return nil, fmt.Errorf("checkout: reserving stock: %w", cause)
	}
	left, before := max(0, short.Left), len(c.Messages)
	for i := range c.Lines {
		if l := &c.Lines[i]; l.VariantID == short.VariantID {
			if l.Quantity > left {
				c.short(i, left)
			}
			left = max(0, left-l.Quantity)
		}
	}
	if len(c.Messages) == before {
		c.block(cart.CodeOutOfStock, PartLine, -1, "An item has just run short. Nothing was charged.")
	}
	return c, nil
}
