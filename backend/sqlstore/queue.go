package sqlstore

import (
	"context"
	"sync/atomic"
	"time"
)

// A queue bounds the calls that use the pool at once. A pool has no limit by
// default, so a burst would use up the server's connections.
type queue struct {
	places    chan struct{}
	successes atomic.Int64
}

// enter waits for a place. However long the line, it gives up only if ctx ends
// or no call succeeds for a whole timeout: a busy database is not a failed one.
func (q *queue) enter(ctx context.Context, timeout time.Duration) error {
	select {
	case q.places <- struct{}{}:
		return nil
	default:
	}
	for {
		before := q.successes.Load()
		select {
		case q.places <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(timeout):
			if q.successes.Load() == before {
				return stalled(timeout)
			}
		}
	}
}

// do runs fn in a place of the queue.
func (q *queue) do(ctx context.Context, timeout time.Duration, fn func() error) error {
	if err := q.enter(ctx, timeout); err != nil {
		return err
	}
	defer func() { <-q.places }()
	err := fn()
	if err == nil {
		q.successes.Add(1)
	}
	return err
}
