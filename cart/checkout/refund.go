package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
)

// The codes of the errors from [Service.Refund] and [Service.CancelOrder], besides
// [catalog.CodeNotFound], [catalog.CodeMissing] and [catalog.CodeInvalid].
const (
	CodeNotRefundable  catalog.Code = "not_refundable"  // too little is left, or the store cannot return this payment
	CodeNotCancelable  catalog.Code = "not_cancelable"  // the order has been shipped or refunded
	CodeRefundConflict catalog.Code = "refund_conflict" // the ID was used for another request
	CodeRefundDeclined catalog.Code = "refund_declined" // by the gateway; nothing has changed
	CodeRefundPending  catalog.Code = "refund_pending"  // it has begun, and [Service.Settle] or a repeat finishes it
)

// A RefundRequest says what to refund. The zero value asks for all that is left
// of an order.
type RefundRequest struct {
	// ID makes the request safe to repeat. It is any text that is unique for the
	// order, such as the id of a return. It is needed with Lines or Shipping.
	ID string

	Lines    []order.RefundLine
	Shipping bool // refund what was paid for shipping

	NoRestock bool   // the units do not go back on sale, as when they are damaged
	Reason    string // kept on the order
}

// Refund gives money back for the order with this number, and returns the order.
// It puts the units back on sale and records the refund on the order, which sends
// the event. An order whose whole total has gone back is [order.Refunded].
//
// A unit is refunded at what was paid for it, after its share of the discounts and
// with its tax. Refunds never add up to more than the order's total, nor to more
// units than it has, even when they race. A limited discount stays used.
//
// A repeat of a request moves nothing twice, and finishes the refund if it was
// pending. After [CodeRefundDeclined], a repeat asks the gateway afresh.
func (s *Service) Refund(ctx context.Context, number string, r RefundRequest) (*order.Order, error) {
	if r.ID == "" && (len(r.Lines) > 0 || r.Shipping) {
		return nil, catalog.Errorf(catalog.CodeMissing, "A refund of a part of an order needs an id, so that it is safe to repeat.")
	}
	return s.refund(ctx, number, digest("refund", r.ID), r, false)
}

// CancelOrder cancels the order with this number, and refunds all that is left of
// it as [Service.Refund] does. It is safe to repeat. An order of which anything
// has been shipped is [CodeNotCancelable].
//
// If the order is shipped while the gateway returns the money, it becomes
// [order.Refunded] instead, its units stay off sale, and an error is logged.
func (s *Service) CancelOrder(ctx context.Context, number, reason string) (*order.Order, error) {
	return s.refund(ctx, number, digest("cancel"), RefundRequest{Reason: reason}, true)
}

// A ledger holds the refunds of one order from before the gateway is called, so
// that those under way count against what is left.
type ledger []ledgerEntry

type ledgerEntry struct {
	order.Refund
	Key     string `json:"key"`     // a digest of the request's id
	Request string `json:"request"` // a digest of what it asked for
	Task    *task  `json:"task"`    // nil once it is done
	Paid    bool   `json:"paid,omitempty"`
}

// ledgerKey has the payment too, as a shop that moves to another order system may
// use a number again.
func (s *Service) ledgerKey(o *order.Order) string {
	return record.Key("checkout-refunds", s.Shop.ID, order.NumberKey(o.Number), o.PaymentID)
}

func (s *Service) refund(ctx context.Context, number, key string, r RefundRequest, cancel bool) (*order.Order, error) {
	o, err := s.Orders.Placed(ctx, number)
	if err != nil {
		return nil, err
	}
	request := digest(fmt.Sprint(r.Lines, r.Shipping, r.NoRestock))
	var id string
	err = s.Records.Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, s.ledgerKey(o), 0, func(l *ledger) error {
			if i := slices.IndexFunc(*l, func(e ledgerEntry) bool { return e.Key == key }); i >= 0 {
				if id = (*l)[i].ID; (*l)[i].Request != request {
					return catalog.Errorf(CodeRefundConflict, "The order has a different refund with this id.")
				}
				return nil
			}
			refund, err := planRefund(o, *l, r, cancel)
			if err != nil {
				return err
			}
			if refund.Amount > 0 && (s.Refunds == nil || o.PaymentID == "") {
				return catalog.Errorf(CodeNotRefundable, "The store cannot return this order's payment by itself. The merchant has to.")
			}
			id = uuid.NewString()
			refund.ID, refund.Time = id, time.Now().UTC()
			t := &task{ID: id, Kind: refundOrder, Order: o.Number}
			*l = append(*l, ledgerEntry{Refund: refund, Key: key, Request: request, Task: t})
			return s.queue(tx, t)
		})
	})
	if err != nil {
		return nil, err
	}

	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), chargeLimit+finishLimit)
	defer stop()
	refunded, err := s.makeRefund(ctx, o.Number, id)
	if err == nil || catalog.CodeOf(err) == CodeRefundDeclined {
		return refunded, err
	}
	s.postponed(ctx, &task{ID: id, Kind: refundOrder}, err)
	return nil, catalog.Errorf(CodeRefundPending, "The refund has begun and is not finished yet. It will be finished without another request.")
}

var errRefundDeclined = catalog.Errorf(CodeRefundDeclined, "The gateway declined the refund.")

// makeRefund takes a refund in an order's ledger to its end.
func (s *Service) makeRefund(ctx context.Context, number, id string) (*order.Order, error) {
	var o *order.Order
	read := func(ctx context.Context) (err error) {
		o, err = s.Orders.Placed(ctx, number)
		return err
	}
	if err := within(ctx, askLimit, read); err != nil {
		return nil, err
	}
	key := s.ledgerKey(o)
	l, _, err := record.Load[ledger](ctx, s.Records, key)
	i := l.index(id)
	if i < 0 {
		return nil, cmp.Or(err, errRefundDeclined)
	}
	e := l[i]
	if e.Task == nil && slices.ContainsFunc(o.Refunds, func(r order.Refund) bool { return r.ID == id }) {
		return o, nil
	}
	if !e.Paid {
		refundID, err := s.credit(ctx, o, &e)
		if err != nil {
			return nil, err
		}
		if e.Cancel {
			if err := within(ctx, askLimit, read); err != nil {
				return nil, err
			}
		}
		asked := e.Cancel
		e, err = s.changeEntry(ctx, key, id, func(_ record.Tx, e *ledgerEntry) {
			if !e.Paid && e.Cancel && isShipped(o) {
				e.Cancel, e.Restocked = false, false
			}
			e.Paid, e.PaymentID = true, refundID
		})
		if err != nil {
			return nil, err
		}
		if asked && !e.Cancel {
			s.log().ErrorContext(ctx, "checkout: an order was shipped while it was being canceled, and has been refunded", "order", number)
		}
	}

	err = within(ctx, 2*askLimit, func(ctx context.Context) (err error) {
		if lines := restockLines(o, &e.Refund); len(lines) > 0 {
			if err := s.inventory().Restock(ctx, id, lines); err != nil {
				return err
			}
		}
		o, err = s.Orders.RefundOrder(ctx, number, e.Refund)
		return err
	})
	if err != nil {
		return nil, err
	}
	_, err = s.changeEntry(ctx, key, id, s.endTask)
	return o, err
}

// credit has the gateway return a refund's money. If it declines, the refund is
// taken out of the ledger.
func (s *Service) credit(ctx context.Context, o *order.Order, e *ledgerEntry) (refundID string, err error) {
	if e.Amount == 0 {
		return "", nil
	}
	if s.Refunds == nil {
		return "", errors.New("checkout: the service has no Refunds")
	}
	err = within(ctx, chargeLimit, func(ctx context.Context) (err error) {
		refundID, err = s.Refunds.Refund(ctx, Credit{e.ID, o.PaymentID, o.Totals.Money(e.Amount)})
		return err
	})
	decline, declined := errors.AsType[*Decline](err)
	if !declined {
		return refundID, err
	}
	err = s.Records.Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, s.ledgerKey(o), 0, func(l *ledger) error {
			if i := l.index(e.ID); i >= 0 && !(*l)[i].Paid {
				s.endTask(tx, &(*l)[i])
				*l = slices.Delete(*l, i, i+1)
			}
			return nil
		})
	})
	return "", cmp.Or(err, catalog.Errorf(CodeRefundDeclined, "The gateway declined the refund. %s", decline.Reason))
}

func (l ledger) index(id string) int {
	return slices.IndexFunc(l, func(e ledgerEntry) bool { return e.ID == id })
}

func (s *Service) endTask(tx record.Tx, e *ledgerEntry) {
	if e.Task != nil {
		tx.Delete(s.taskKey(e.Task))
		e.Task = nil
	}
}

func (s *Service) changeEntry(ctx context.Context, key, id string, fn func(record.Tx, *ledgerEntry)) (e ledgerEntry, err error) {
	err = s.Records.Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, key, 0, func(l *ledger) error {
			i := l.index(id)
			if i < 0 {
				return errRefundDeclined
			}
			fn(tx, &(*l)[i])
			e = (*l)[i]
			return nil
		})
	})
	return e, err
}

func restockLines(o *order.Order, r *order.Refund) (lines []stock.Line) {
	for _, l := range r.Lines {
		if r.Restocked && l.Line < len(o.Lines) && o.Lines[l.Line].VariantID != "" {
			lines = append(lines, stock.Line{VariantID: o.Lines[l.Line].VariantID, Quantity: l.Quantity})
		}
	}
	return lines
}
