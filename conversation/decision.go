package conversation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A Decision is what the team says to a [FiledRequest]. The zero value refunds all that
// is left of the order, and puts its units back on sale.
type Decision struct {
	Reason string `json:"reason,omitempty"` // kept on the request, and on its refund

	// These say what to refund of a return, as in [checkout.RefundRequest].
	Lines     []order.RefundLine `json:"lines,omitempty"`
	Shipping  bool               `json:"shipping,omitempty"`
	NoRestock bool               `json:"noRestock,omitempty"`

	// NoRefund records the decision and leaves the order as it is. It is for a team
	// that refunds elsewhere, such as in Shopify's admin.
	NoRefund bool `json:"noRefund,omitempty"`
}

func (d *Decision) sameRefund(other *Decision) bool {
	return slices.Equal(d.Lines, other.Lines) && d.Shipping == other.Shipping && d.NoRestock == other.NoRestock && d.NoRefund == other.NoRefund
}

// Accept accepts a request, and returns it. Unless d.NoRefund is set:
//
//   - A [CancelOrder] request cancels the order; see [checkout.Service.CancelOrder].
//   - A [ReturnRefund] request refunds what d says; see [checkout.Service.Refund].
//   - Any other request moves nothing.
//
// Accept is safe to repeat, also at the same time or after a crash: a request is
// refunded once. A request that was declined, or accepted with another refund, is
// an error with [CodeDecided].
//
// If the refund is refused, as when the order has been shipped since or the gateway
// declines, the error has package checkout's code and the request is [RequestPending]
// again. After [checkout.CodeRefundPending] or an outage it stays [RequestRefunding], and
// a repeat or [RequestService.Settle] finishes it.
func (s *RequestService) Accept(ctx context.Context, id string, d Decision) (*FiledRequest, error) {
	f, err := s.load(ctx, s.Records, id)
	if err != nil {
		return nil, err
	}
	refunds := !d.NoRefund && (f.Issue == CancelOrder || f.Issue == ReturnRefund)
	if (len(d.Lines) > 0 || d.Shipping || d.NoRestock) && (!refunds || f.Issue != ReturnRefund) {
		return nil, invalid("Lines, Shipping and NoRestock are only for the refund of a return.")
	}
	if refunds && f.State == RequestPending {
		if err := s.checkOrder(ctx, f); err != nil {
			return nil, err
		}
	}
	f, err = s.update(ctx, id, func(f *filed) error {
		switch {
		case f.State == RequestDeclined, f.State != RequestPending && !f.Decision.sameRefund(&d):
			return f.decidedError()
		case f.State == RequestPending && refunds:
			f.decide(RequestRefunding, d)
		case f.State == RequestPending:
			f.decide(RequestAccepted, d)
		}
		if f.State == RequestRefunding {
			f.Attempts++
		}
		return nil
	})
	if err == nil && f.State == RequestRefunding {
		f, err = s.finish(ctx, f)
	}
	if err != nil {
		return nil, err
	}
	return &f.FiledRequest, nil
}

// Decline declines a request, and returns it. A repeat changes nothing. A request
// that was accepted is an error with [CodeDecided].
func (s *RequestService) Decline(ctx context.Context, id, reason string) (*FiledRequest, error) {
	f, err := s.update(ctx, id, func(f *filed) error {
		if f.State == RequestPending {
			f.decide(RequestDeclined, Decision{Reason: reason})
		} else if f.State != RequestDeclined {
			return f.decidedError()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &f.FiledRequest, nil
}

// Settle goes on with every request that a crash or an outage has left [RequestRefunding].
// Store.Run calls it. It returns the errors of those that it could not refund.
func (s *RequestService) Settle(ctx context.Context) error {
	var errs []error
	for q := (RequestQuery{State: RequestRefunding}); ; {
		page, err := s.List(ctx, q)
		if len(page) == 0 {
			return errors.Join(append(errs, err)...)
		}
		for _, r := range page {
			f, err := s.load(ctx, s.Records, r.ID)
			if err == nil && f.State == RequestRefunding {
				_, err = s.finish(ctx, f)
			}
			if err != nil {
				errs = append(errs, fmt.Errorf("conversation: refunding request %s: %w", r.ID, err))
			}
			q.After = r.ID
		}
	}
}

var errNotPaidHere = catalog.Errorf(checkout.CodeNotRefundable,
	"The order was not paid through this store's checkout. Refund it where it was paid, and accept the request with NoRefund.")

// checkOrder makes sure that checkout would refund the right order. When a platform or
// the app answers lookups, checkout's own order with that number may be another
// buyer's, or may not show that it has been shipped.
func (s *RequestService) checkOrder(ctx context.Context, f *filed) error {
	if s.Checkout == nil {
		return errNotPaidHere
	}
	paid, err := s.Orders.Placed(ctx, f.OrderNumber)
	switch {
	case errors.Is(err, catalog.ErrNotFound):
		return errNotPaidHere
	case err != nil:
		return err
	case paid.ID != f.OrderID && (f.Email == "" || !strings.EqualFold(paid.Buyer.Email, f.Email)):
		return errNotPaidHere
	case f.Issue != CancelOrder || paid.Status == order.Canceled:
		return nil
	}
	current, err := s.Orders.OrderByNumber(ctx, f.OrderNumber)
	if err == nil && dispatched(current) {
		return catalog.Errorf(checkout.CodeNotCancelable, "The order has been shipped since the request was filed, so it cannot be canceled.")
	}
	return err
}

// refusals are the codes after which it is certain that no money has moved.
var refusals = []catalog.Code{
	checkout.CodeNotCancelable, checkout.CodeNotRefundable, checkout.CodeRefundDeclined, checkout.CodeRefundConflict,
	catalog.CodeInvalid, catalog.CodeNotFound,
}

// finish makes the refund of a request that is refunding, and records how it went.
func (s *RequestService) finish(ctx context.Context, f *filed) (*filed, error) {
	var failure error
	switch d := f.Decision; {
	case s.Checkout == nil:
		return nil, errors.New("conversation: the service has no Checkout")
	case f.Issue == CancelOrder:
		_, failure = s.Checkout.CancelOrder(ctx, f.OrderNumber, d.Reason)
	default:
		_, failure = s.Checkout.Refund(ctx, f.OrderNumber, checkout.RefundRequest{
			ID: "request " + f.ID, Lines: d.Lines, Shipping: d.Shipping, NoRestock: d.NoRestock, Reason: d.Reason,
		})
	}
	if failure != nil && !slices.Contains(refusals, catalog.CodeOf(failure)) {
		return nil, failure
	}
	latest, err := s.update(ctx, f.ID, func(latest *filed) error {
		switch {
		case failure == nil: // the money has gone back, whatever was recorded meanwhile
			latest.State, latest.Decision, latest.Decided = RequestAccepted, f.Decision, f.Decided
		case latest.State == RequestRefunding && latest.Attempts == f.Attempts: // no later attempt is under way
			latest.State, latest.Decision, latest.Decided = RequestPending, Decision{}, time.Time{}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return latest, failure
}

func (r *FiledRequest) decide(state RequestState, d Decision) {
	r.State, r.Decision, r.Decided = state, d, now()
}

func (r *FiledRequest) undecided() bool {
	return r.State == RequestPending || r.State == RequestRefunding
}

func (r *FiledRequest) decidedError() error {
	return catalog.Errorf(CodeDecided, "The request was already decided otherwise, and is %s.", r.State)
}

func (s *RequestService) update(ctx context.Context, id string, fn func(*filed) error) (f *filed, err error) {
	err = s.Records.Update(ctx, func(tx record.Tx) (err error) {
		if f, err = s.load(ctx, tx, id); err != nil {
			return err
		}
		indexed, wasUndecided := s.indexKeys(&f.FiledRequest), f.undecided()
		if err := fn(f); err != nil {
			return err
		}
		if wasUndecided && !f.undecided() {
			tx.Delete(s.undecidedKey(&f.FiledRequest))
		}
		return s.save(tx, f, indexed)
	})
	return f, err
}
