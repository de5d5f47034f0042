package checkout

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
)

const (
	askLimit       = 5 * time.Second  // for one question to the gateway, or one write to the app
	finishLimit    = 20 * time.Second // for all that follows a payment
	challengeLimit = 30 * time.Minute // for which stock waits on the buyer
	holdLimit      = time.Hour        // for which stock waits on a gateway that gives no answer
)

// errNotCharged ends an attempt that never came as far as the gateway.
var errNotCharged = &Decline{}

// within runs an outside call with a time limit.
func within(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return call(ctx)
}

// ask puts a question about a charge to the gateway.
func ask(ctx context.Context, question func(context.Context, string) (string, error), chargeID string) (paymentID string, err error) {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	return question(ctx, chargeID)
}

// isFinal reports whether a gateway's answer is a payment or a decline.
func isFinal(answer error) bool {
	_, declined := errors.AsType[*Decline](answer)
	return answer == nil || declined
}

// advance takes an attempt as far as it can go without ending a challenge before
// its time, and returns the checkout as it then is.
func (s *Service) advance(ctx context.Context, st *state) (*state, error) {
	a := st.Attempt
	switch {
	case a.Paid:
		return s.finish(ctx, st)
	case a.Challenge == nil || time.Since(a.Started) >= challengeLimit:
		return s.settle(ctx, st)
	case s.Challenges == nil:
		return st, nil
	}
	paymentID, answer := ask(ctx, s.Challenges.Check, a.ChargeID)
	if isFinal(answer) {
		return s.conclude(ctx, st, paymentID, answer)
	}
	if _, waiting := errors.AsType[*Challenge](answer); !waiting {
		s.log().WarnContext(ctx, "checkout: a challenge could not be checked", "charge", a.ChargeID, "error", answer)
	}
	return st, nil
}

// settle has the gateway bring an attempt's charge to its end, and returns the
// checkout as it then is.
func (s *Service) settle(ctx context.Context, st *state) (*state, error) {
	id := st.Attempt.ChargeID
	if st.Frozen.Totals.Total == 0 {
		// With nothing to pay, the stock alone decides.
		answer := within(ctx, askLimit, func(ctx context.Context) error {
			if err := s.adopt(ctx, id, st.Attempt.sold()); err != nil {
				return err
			}
			return s.inventory().Reserve(ctx, id, st.units())
		})
		if _, short := errors.AsType[*stock.Shortage](answer); short || errors.Is(answer, stock.ErrReleased) {
			answer = errNotCharged
		}
		return s.conclude(ctx, st, "", answer)
	}
	if s.Payments == nil {
		return st, nil
	}
	paymentID, answer := ask(ctx, s.Payments.Settle, id)
	return s.conclude(ctx, st, paymentID, answer)
}

// await stores the challenge that a charge has met.
func (s *Service) await(ctx context.Context, from *state, challenge *Challenge) (*state, error) {
	return s.step(ctx, from, func(_ record.Tx, st *state) ([]*task, error) {
		if a := st.Attempt; !a.Paid {
			a.Challenge, a.Over = challenge, time.Time{}
			a.postpone()
		}
		return nil, nil
	})
}

// postpone sets the time of the next try.
func (a *attempt) postpone() {
	a.Due = time.Now().Add(pause(a.Started))
	if end := a.Started.Add(challengeLimit); a.Challenge != nil && a.Due.After(end) && time.Now().Before(end) {
		a.Due = end
	}
}

// conclude stores the gateway's answer to the attempt in from, unless another
// call has done so, does what follows from it, and returns the checkout as it
// then is.
func (s *Service) conclude(ctx context.Context, from *state, paymentID string, answer error) (*state, error) {
	chargeID := from.Attempt.ChargeID
	decline, declined := errors.AsType[*Decline](answer)
	if answer != nil && !declined {
		s.log().WarnContext(ctx, "checkout: a payment's outcome is unknown", "charge", chargeID, "error", answer)
	}
	var inCart []cartLine
	if answer == nil {
		inCart = s.cartNow(ctx, from)
	}
	st, err := s.step(ctx, from, func(tx record.Tx, st *state) ([]*task, error) {
		switch {
		case st.Attempt.Paid:
			return nil, nil
		case answer == nil:
			return s.paid(ctx, tx, st, paymentID, inCart)
		case errors.Is(answer, errNotCharged):
			return s.failed(ctx, tx, st, "")
		case declined:
			return s.failed(ctx, tx, st, cmp.Or(decline.Reason, "The payment was declined."))
		}
		return s.unanswered(ctx, tx, st)
	})
	switch {
	case err != nil:
		return nil, err
	case st.hasCharge(chargeID) && st.Attempt.Paid:
		return s.finish(ctx, st)
	case answer == nil:
		return st, s.returnStray(ctx, chargeID, paymentID)
	}
	return st, nil
}

// unanswered puts off an attempt whose outcome is still unknown. After holdLimit
// it lets others have what the attempt took.
func (s *Service) unanswered(ctx context.Context, tx record.Tx, st *state) ([]*task, error) {
	a := st.Attempt
	a.Over, a.Challenge = time.Time{}, nil
	a.postpone()
	if time.Since(a.Started) < holdLimit {
		return nil, nil
	}
	if s.Refunds != nil { // without it, a late payment would pass the discounts' limits
		if err := a.freeUses(ctx, tx); err != nil {
			return nil, err
		}
	}
	return s.lapse(ctx, tx, st)
}

// lapse gives up an attempt's hold on its cart and its stock.
func (s *Service) lapse(ctx context.Context, tx record.Tx, st *state) ([]*task, error) {
	a := st.Attempt
	if a.Lapsed {
		return nil, nil
	}
	a.Lapsed = true
	t := &task{ID: a.ChargeID, Kind: releaseStock, Sold: a.sold()}
	return []*task{t}, errors.Join(s.queue(tx, t), s.changeSales(ctx, tx, st, func(sales *cartSales) error {
		sales.Paying = false
		return nil
	}))
}

// failed opens a checkout again, and gives back all that its attempt took.
func (s *Service) failed(ctx context.Context, tx record.Tx, st *state, reason string) ([]*task, error) {
	tasks, err := s.lapse(ctx, tx, st)
	if err != nil {
		return nil, err
	}
	a, t := st.Attempt, st.Frozen.Totals
	st.Frozen, st.Attempt, st.Declined = nil, nil, reason
	ended := chargeRecord{Failed: true, Amount: t.Money(t.Total)}
	return tasks, errors.Join(a.freeUses(ctx, tx), record.Save(tx, s.chargeKey(a.ChargeID), ended, keepCompleted))
}

// paid decides that a checkout becomes an order. After an attempt has lapsed, two
// payments can be for one cart or for a discount's last use. The one that is known
// second is then refunded, if it can be.
func (s *Service) paid(ctx context.Context, tx record.Tx, st *state, paymentID string, inCart []cartLine) ([]*task, error) {
	a := st.Attempt
	sales, err := s.loadSales(ctx, tx, st.CartID)
	if err != nil {
		return nil, err
	}
	second := sales.Orders > st.CartOrders
	if a.UsesFreed && !second {
		err := takeUses(ctx, tx, a.Uses)
		if second = errors.Is(err, errRaced); err != nil && !second {
			return nil, err
		}
	}
	if second && s.Refunds != nil {
		return s.unwanted(ctx, tx, st, paymentID)
	}
	if len(inCart) > 0 && slices.Equal(inCart, st.CartLines) {
		cart.Discard(tx, s.Shop.ID, st.CartID) // one that the app keeps is emptied by finish
	}
	a.Paid, a.PaymentID, a.Cart, a.Challenge, a.Over = true, paymentID, inCart, nil, time.Time{}
	a.postpone()
	return nil, s.changeSales(ctx, tx, st, func(sales *cartSales) error {
		sales.Orders++
		if !a.Lapsed { // otherwise it is another checkout that is paying
			sales.Paying = false
		}
		return nil
	})
}

// unwanted cancels a checkout whose payment went through, and queues the refund.
func (s *Service) unwanted(ctx context.Context, tx record.Tx, st *state, paymentID string) ([]*task, error) {
	chargeID := st.Attempt.ChargeID
	tasks, err := s.failed(ctx, tx, st, "")
	if err != nil {
		return nil, err
	}
	refund, err := s.queueStray(ctx, tx, chargeID, paymentID)
	if st.Canceled = true; refund != nil {
		st.Returned, tasks = true, append(tasks, refund)
	}
	return tasks, err
}

// finish commits the stock of a paid checkout and places its order. If the order
// cannot be placed now, the checkout stays paid, and the next read tries again.
func (s *Service) finish(ctx context.Context, from *state) (*state, error) {
	a := from.Attempt
	commit := &task{ID: a.ChargeID, Kind: commitStock, Lines: from.units(), Sold: a.sold()}
	uncommitted := s.run(ctx, commit)
	if len(a.Cart) > 0 {
		if err := within(ctx, askLimit, func(ctx context.Context) error { return s.takeFromCart(ctx, from) }); err != nil {
			s.log().WarnContext(ctx, "checkout: what was bought is still in its cart", "charge", a.ChargeID, "error", err)
		}
	}
	var r receipt
	err := within(ctx, askLimit, func(ctx context.Context) error {
		o, err := s.Orders.PlaceOrder(ctx, a.ChargeID, from.thaw().order(a.Shopper, a.PaymentID))
		if err != nil {
			return err
		}
		if r = (receipt{o.ID, o.Number, o.Placed, o.Status, o.URL, a.PaymentID}); r.URL == s.Shop.OrderURL(r.ID) {
			r.URL = "" // so that it follows a shop that moves
		}
		return nil
	})
	if err != nil {
		s.log().ErrorContext(ctx, "checkout: a paid order was not placed, and will be tried again", "payment", a.PaymentID, "error", err)
		return from, nil
	}
	if uncommitted != nil {
		s.postponed(ctx, commit, uncommitted)
	}
	return s.step(ctx, from, func(tx record.Tx, st *state) ([]*task, error) {
		st.Shopper, st.Receipt, st.Attempt = a.Shopper, &r, nil
		tx.Delete(s.chargeKey(a.ChargeID))
		if uncommitted != nil {
			return nil, s.queue(tx, commit) // it has just been tried
		}
		return nil, nil
	})
}

// sold returns the units that an attempt of format 1 still counts as sold.
func (a *attempt) sold() []stock.Line {
	if a.Released {
		return nil
	}
	return a.Units
}

// adopt turns the units that an attempt of format 1 counted as sold into a hold.
func (s *Service) adopt(ctx context.Context, chargeID string, sold []stock.Line) error {
	if len(sold) == 0 || s.Stock == nil {
		return nil
	}
	return s.Stock.Adopt(ctx, chargeID, sold)
}
