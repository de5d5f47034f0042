package outbox

import (
	"context"
	cryptorand "crypto/rand"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/panics"
)

// An attempt is one try at a message, under a lease on its lane.
type attempt struct {
	Message
	key, leaseKey string
	lease         string
	err           error
}

// sendNext tries the first message in a lane, and reports whether to go on.
func (s *sender) sendNext(sending context.Context, l lane) (more bool, err error) {
	// The deadline starts before the lease does, so no attempt outlasts its lease.
	ctx, cancel := context.WithTimeout(sending, s.Timeout)
	defer cancel()
	first, err := s.DB.List(ctx, record.Range{Prefix: s.Box.lanePrefix(l), Limit: 1})
	if len(first) == 0 {
		return false, err
	}
	m, err := record.Decode[Message](first)
	if err != nil {
		return false, err
	}
	a := &attempt{Message: m[0], key: first[0].Key, leaseKey: s.Box.leaseKey(l), lease: cryptorand.Text()}
	if claimed, err := s.claim(ctx, a); !claimed {
		return false, err
	}
	a.err = s.send(ctx, &a.Message)

	ctx, cancel = context.WithTimeout(context.WithoutCancel(sending), max(s.Timeout, grace))
	defer cancel()
	return true, s.settle(ctx, a, a.err != nil && sending.Err() != nil)
}

func (s *sender) send(ctx context.Context, m *Message) (err error) {
	defer panics.Catch(&err)
	return s.Send(ctx, m)
}

// claim takes the lease, if the lane is free and the message is still in it.
func (s *sender) claim(ctx context.Context, a *attempt) (claimed bool, err error) {
	err = s.DB.Update(ctx, func(tx record.Tx) error {
		values, err := tx.Get(ctx, a.leaseKey, a.key)
		if claimed = err == nil && values[0] == nil && values[1] != nil; !claimed {
			return err
		}
		return record.Save(tx, a.leaseKey, a.lease, s.Timeout*3/2)
	})
	return claimed && err == nil, err
}

// settle records how an attempt went, and gives up the lease. One that a
// shutdown cut short does not count.
func (s *sender) settle(ctx context.Context, a *attempt, cutShort bool) error {
	retry := a.err != nil && (a.Failures < len(s.Retries) || s.Box.Keep == 0)
	if a.err != nil && !cutShort {
		s.Logger.WarnContext(ctx, s.Box.Name+" not delivered", "shop", a.Shop, "receiver", a.Receiver,
			"id", a.ID, "attempt", a.Failures+1, "error", a.err, "retry", retry)
	}
	return s.DB.Update(ctx, func(tx record.Tx) error {
		lease, leased, err := record.Load[string](ctx, tx, a.leaseKey)
		if err != nil || leased && lease != a.lease {
			return err // another process has taken over
		}
		tx.Delete(a.leaseKey)
		m, queued, err := record.Load[*Message](ctx, tx, a.key)
		if !queued || cutShort {
			return err
		}
		tx.Delete(a.key)
		if !retry {
			return nil
		}
		pause := s.Retries[min(a.Failures, len(s.Retries)-1)]
		pause += time.Duration(rand.Float64() * float64(pause/10))
		if refusal, ok := errors.AsType[*Refusal](a.err); ok {
			pause = max(pause, refusal.RetryAfter)
		}
		m.Failures++
		return s.Box.saveRetry(tx, m, pause)
	})
}
