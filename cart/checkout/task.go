package checkout

import (
	"context"
	"fmt"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
)

// A task is outside work that an update has made necessary. It is stored in that
// update, tried at once, and repeated by [Service.Settle] until it succeeds.
type task struct {
	ID      string    `json:"id"` // of the hold or the refund
	Kind    taskKind  `json:"kind"`
	Started time.Time `json:"started"`
	Due     time.Time `json:"due"`

	Lines []stock.Line `json:"lines,omitempty"` // to commit
	Sold  []stock.Line `json:"sold,omitempty"`  // see [attempt.sold]

	Order     string        `json:"order,omitempty"` // the number of the order to refund
	PaymentID string        `json:"payment,omitempty"`
	Amount    catalog.Money `json:"amount,omitzero"`
}

type taskKind string

const (
	releaseStock taskKind = "release"
	commitStock  taskKind = "commit"
	refundOrder  taskKind = "refund"
	refundStray  taskKind = "stray"
)

// taskLimit is how long Settle leaves a new task to the call that made it.
const taskLimit = 30 * time.Second

// taskKey sorts by Due.
func (s *Service) taskKey(t *task) string {
	return record.Key("checkout-task", s.Shop.ID, record.Time(t.Due), string(t.Kind), t.ID)
}

func (s *Service) queue(tx record.Tx, t *task) error {
	t.Started = time.Now()
	t.Due = t.Started.Add(taskLimit)
	return record.Save(tx, s.taskKey(t), t, 0)
}

// try runs a stored task, and deletes it if that succeeds.
func (s *Service) try(ctx context.Context, t *task) {
	err := s.run(ctx, t)
	if err == nil {
		err = s.Records.Update(ctx, func(tx record.Tx) error {
			tx.Delete(s.taskKey(t))
			return nil
		})
	}
	if err != nil {
		s.postponed(ctx, t, err)
	}
}

func (s *Service) postponed(ctx context.Context, t *task, err error) {
	s.log().ErrorContext(ctx, "checkout: a step failed, and will be tried again", "step", t.Kind, "id", t.ID, "error", err)
	s.remind(ctx)
}

func (s *Service) run(ctx context.Context, t *task) error {
	switch t.Kind {
	case releaseStock, commitStock:
		return within(ctx, askLimit, func(ctx context.Context) error {
			if err := s.adopt(ctx, t.ID, t.Sold); err != nil {
				return err
			}
			if t.Kind == commitStock {
				return s.inventory().Commit(ctx, t.ID, t.Lines)
			}
			return s.inventory().Release(ctx, t.ID)
		})
	case refundStray:
		return within(ctx, chargeLimit, func(ctx context.Context) error { return s.refundStray(ctx, t) })
	case refundOrder:
		_, err := s.makeRefund(ctx, t.Order, t.ID)
		if catalog.CodeOf(err) == CodeRefundDeclined {
			s.log().ErrorContext(ctx, "checkout: a refund that was pending has been declined", "order", t.Order, "error", err)
			return nil
		}
		return err
	}
	return fmt.Errorf("checkout: a task has the unknown kind %q", t.Kind)
}
