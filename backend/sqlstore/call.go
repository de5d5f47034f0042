package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/storetools/storetools/catalog"
)

// A call is the context of one method's statements. It ends when the caller's
// does, and when the database has kept it waiting for too long. That limit is
// not on the whole call, so a large update is not cut off for its size.
type call struct {
	context.Context
	cancel   context.CancelFunc
	pool     *sql.DB
	timeout  time.Duration
	watchdog *time.Timer

	unwatch  func() bool // stops the caller's context from ending the call
	detached bool
}

func (db *DB) startCall(ctx context.Context) *call {
	c := &call{pool: db.pool, timeout: db.timeout}
	c.Context, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	c.watchdog = time.AfterFunc(c.timeout, c.cancel)
	c.unwatch = context.AfterFunc(ctx, c.cancel)
	return c
}

func (c *call) progress() { c.watchdog.Reset(c.timeout) }

func (c *call) end() {
	c.watchdog.Stop()
	c.unwatch()
	c.cancel()
}

// detach comes before a commit. From then on the caller cannot end the call, and
// if they just have, it returns an error.
func (c *call) detach() error {
	if !c.detached && !c.unwatch() {
		<-c.Done()
	}
	c.detached = true
	return c.Err()
}

// errUnconfirmed marks a failed commit, which may have taken effect.
var errUnconfirmed = &catalog.Error{
	Code:    catalog.CodeDatabaseUnavailable,
	Message: "The store's database did not confirm the change. Check whether it was made before trying again.",
}

// unconfirmed marks the error of a commit, if there is one.
func unconfirmed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w (%s)", errUnconfirmed, err.Error()) // not wrapped: it may be the watchdog's context error
}

// retry runs attempt until it meets no conflict. It also repeats other failures
// once for each idle connection, since a pool learns only by use that one is dead.
func (c *call) retry(attempt func() error) error {
	giveUp := time.Now().Add(c.timeout)
	for failures, allowed := 0, 0; ; {
		err := attempt()
		switch {
		case err == nil || errors.Is(err, errUnconfirmed):
			return err
		case c.Err() != nil:
			return stalled(c.timeout)
		case !isConflict(err):
			allowed = max(allowed, c.pool.Stats().Idle+1)
			if failures++; failures > allowed {
				return err
			}
		case time.Now().After(giveUp):
			return err
		default:
			// SQLite has no queue between processes. Only short pauses find the
			// gaps between a busy neighbor's transactions.
			time.Sleep(rand.N(2 * time.Millisecond))
		}
	}
}

// stalled is not a context error, which would read as the caller's own.
type stalled time.Duration

func (s stalled) Error() string { return fmt.Sprintf("no answer within %v", time.Duration(s)) }

// run takes a place in q and retries attempt. Its error is nil, ctx's, or
// an [ErrUnavailable].
func (db *DB) run(ctx context.Context, q *queue, attempt func(*call) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := q.do(ctx, db.timeout, func() error {
		c := db.startCall(ctx)
		defer c.end()
		return c.retry(func() error { return attempt(c) })
	})
	maybeDone := errors.Is(err, errUnconfirmed)
	switch {
	case err == nil:
		if db.failing.CompareAndSwap(true, false) {
			db.log.InfoContext(ctx, "sqlstore: the database is back")
		}
		return nil
	case !maybeDone && ctx.Err() != nil:
		return ctx.Err()
	case db.failing.CompareAndSwap(false, true):
		db.log.ErrorContext(ctx, "sqlstore: the database failed", "error", err)
	}
	if maybeDone {
		return fmt.Errorf("sqlstore: %w", err)
	}
	return fmt.Errorf("sqlstore: %w (%w)", ErrUnavailable, err)
}
