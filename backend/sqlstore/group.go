package sqlstore

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// maxGroup is the most calls that share one statement or transaction.
const maxGroup = 256

// A group lets the calls that arrive while the database is busy go to it together.
// Nothing waits to fill a batch, so a call on an idle database is not delayed.
type group[T any] struct {
	lanes int // batches that may be under way at once
	run   func(context.Context, []T) error

	mu      sync.Mutex
	running int
	waiting []*waiter[T]
}

type waiter[T any] struct {
	item T
	done chan error
}

// do returns the error of the batch that item was run in. It returns ctx's error
// only if item was not run, or was run alone and under ctx.
func (g *group[T]) do(ctx context.Context, item T) error {
	g.mu.Lock()
	if g.running < g.lanes {
		g.running++
		g.mu.Unlock()
		var err error
		defer func() { g.next(err) }()
		err = g.run(ctx, []T{item})
		return err
	}
	w := &waiter[T]{item, make(chan error, 1)}
	g.waiting = append(g.waiting, w)
	g.mu.Unlock()

	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		if g.leave(w) {
			return ctx.Err()
		}
		return <-w.done
	}
}

// leave reports whether w was still waiting.
func (g *group[T]) leave(w *waiter[T]) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.Index(g.waiting, w)
	if i >= 0 {
		g.waiting = slices.Delete(g.waiting, i, i+1)
	}
	return i >= 0
}

// next passes a lane on to those who wait, after a batch that ended with err.
func (g *group[T]) next(err error) {
	if batch := g.take(err); batch != nil {
		go func() {
			for batch != nil {
				batch = g.take(g.serve(batch))
			}
		}()
	}
}

func (g *group[T]) serve(batch []*waiter[T]) error {
	items := make([]T, len(batch))
	for i, w := range batch {
		items[i] = w.item
	}
	err := g.run(context.Background(), items)
	for _, w := range batch {
		w.done <- err
	}
	return err
}

// take returns the next batch, or gives up the lane. If the last batch got no
// answer, everyone fails with it, rather than each batch waiting out the timeout.
func (g *group[T]) take(last error) []*waiter[T] {
	g.mu.Lock()
	defer g.mu.Unlock()
	if errors.As(last, new(stalled)) {
		for _, w := range g.waiting {
			w.done <- last
		}
		g.waiting = nil
	}
	if len(g.waiting) == 0 {
		g.running, g.waiting = g.running-1, nil
		return nil
	}
	n := min(len(g.waiting), maxGroup)
	batch := g.waiting[:n:n]
	g.waiting = g.waiting[n:]
	return batch
}
