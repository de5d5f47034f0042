package checkout

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/outbox"
	"github.com/storetools/storetools/internal/panics"
)

// settleBatch is how many things Settle works on at once, so that one which hangs
// does not hold up the rest.
const settleBatch = 16

// Settle does the work that is due, and returns. Store.Run calls it every few
// seconds, on any number of replicas. It finishes or undoes the payments and
// refunds that a time-out or a crash left without an outcome, ends challenges
// whose time is up, and repeats the writes to stock and orders that failed.
//
// If the gateway gives no answer for an hour, the stock goes back on sale and the
// cart can be bought again. With Refunds, a limited discount is given back too.
// Should the payment turn up after that, its order is placed all the same, unless
// the service has Refunds and another order has taken the cart or the discount's
// last use. Then the money is given back.
//
// A call that leaves such work logs an error if no replica has called Settle in the
// last few minutes.
func (s *Service) Settle(ctx context.Context) error {
	s.settler().Mark(ctx)
	now := time.Now()
	var attempts error
	if s.Payments != nil {
		attempts = sweep(ctx, s.Records, record.Prefix("checkout-due", s.Shop.ID), now, func(id string) error { return s.retryAttempt(ctx, id, now) })
	}
	return errors.Join(attempts, sweep(ctx, s.Records, record.Prefix("checkout-task", s.Shop.ID), now, func(t task) error { return s.retryTask(ctx, t) }))
}

func (s *Service) settler() outbox.Worker {
	return outbox.Worker{DB: s.Records, Job: "unsettled payments", Shop: s.Shop.ID}
}

func (s *Service) remind(ctx context.Context) { s.settler().Remind(ctx, s.log()) }

// sweep calls work for each record of a queue that was due at the given time.
func sweep[T any](ctx context.Context, db record.DB, prefix string, at time.Time, work func(T) error) (failure error) {
	last := prefix + record.Time(at) + "/~"
	for r := (record.Range{Prefix: prefix, Limit: settleBatch}); ; {
		batch, err := db.List(ctx, r)
		if err != nil {
			return err
		}
		for len(batch) > 0 && batch[len(batch)-1].Key > last {
			batch = batch[:len(batch)-1]
		}
		values, err := record.Decode[T](batch)
		if err != nil {
			return err
		}
		errs := make([]error, len(values))
		var wg sync.WaitGroup
		for i, v := range values {
			wg.Go(func() {
				defer panics.Catch(&errs[i])
				errs[i] = work(v)
			})
		}
		wg.Wait()
		if failure == nil {
			failure = errors.Join(errs...)
		}
		if len(batch) < settleBatch {
			return failure
		}
		r.After = batch[len(batch)-1].Key
	}
}

// pause is the time until the next try, which grows with the age of the work.
func pause(started time.Time) time.Duration {
	return min(max(time.Since(started)/2, 2*askLimit), 5*time.Minute)
}

// retryAttempt puts an attempt off before it works on it, so that other replicas
// leave it alone.
func (s *Service) retryAttempt(ctx context.Context, id string, at time.Time) error {
	st, err := s.load(ctx, s.Records, id)
	if err != nil || st.Attempt == nil || st.Attempt.Due.After(at) {
		return err
	}
	st.Attempt.postpone()
	if err = s.commit(ctx, st, nil); err == nil {
		_, err = s.advance(ctx, st)
	}
	if errors.Is(err, errRaced) {
		return nil
	}
	return err
}

// retryTask does the same for a task.
func (s *Service) retryTask(ctx context.Context, t task) error {
	key, claimed := s.taskKey(&t), false
	t.Due = time.Now().Add(pause(t.Started))
	err := s.Records.Update(ctx, func(tx record.Tx) (err error) {
		if _, claimed, err = record.Load[task](ctx, tx, key); !claimed {
			return err
		}
		tx.Delete(key)
		return record.Save(tx, s.taskKey(&t), t, 0)
	})
	if err == nil && claimed {
		s.try(ctx, &t)
	}
	return err
}
