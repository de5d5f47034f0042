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

// Mark tells every replica that the worker is running. It holds for two minutes at
// least, and most calls that come sooner cost only a read.
func (w Worker) Mark(ctx context.Context) {
	if last, _, _ := record.Load[time.Time](ctx, w.DB, w.key()); time.Since(last) >= beatEvery {
		w.save(ctx, time.Now(), 3*beatEvery)
	}
}

// save ignores a failure, which costs only a needless reminder.
func (w Worker) save(ctx context.Context, ran time.Time, keep time.Duration) {
	_ = w.DB.Update(ctx, func(tx record.Tx) error { return record.Save(tx, w.key(), ran, keep) })
}

// Beat calls Mark until ctx ends.
func (w Worker) Beat(ctx context.Context) {
	for ctx.Err() == nil {
		w.Mark(ctx)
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
	w.save(ctx, time.Time{}, remindEvery)
}
