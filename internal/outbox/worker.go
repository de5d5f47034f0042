package outbox

import (
	"context"
	"log/slog"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/wait"
)

const (
	beatEvery   = time.Minute
	remindEvery = 10 * time.Minute
)

// A Worker names a kind of background work, so that an app which leaves such work
// and runs no worker for it can be told.
type Worker struct {
	DB   record.DB
	Job  string // what is waiting, in the plural, such as "events"
	Shop string // empty if one worker serves every shop
}

func (w Worker) key() string { return record.Key("worker", w.Shop, w.Job) }

// Beat tells every replica that the worker is running, until ctx ends.
func (w Worker) Beat(ctx context.Context) {
	for ctx.Err() == nil {
		// A failure costs only a needless reminder, and the work itself reports it.
		_ = w.DB.Update(ctx, func(tx record.Tx) error { return record.Save(tx, w.key(), true, 3*beatEvery) })
		_ = wait.For(ctx, beatEvery)
	}
}

// Remind logs an error if no replica runs the worker, at most once in ten minutes.
// Call it on leaving work, outside any update.
func (w Worker) Remind(ctx context.Context, logger *slog.Logger) {
	if values, err := w.DB.Get(ctx, w.key()); err != nil || values[0] != nil {
		return
	}
	logger.ErrorContext(ctx, "storetools: "+w.Job+" are waiting, but no process is running Store.Run")
	_ = w.DB.Update(ctx, func(tx record.Tx) error { return record.Save(tx, w.key(), false, remindEvery) })
}
