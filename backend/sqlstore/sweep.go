package sqlstore

import (
	"context"
	"time"
)

const sweepEvery = time.Minute

// Sweep deletes the rows of expired records, which no read returns. Updates do
// this as they go, so it is needed only to erase them by a deadline in a store
// that may be idle.
func (db *DB) Sweep(ctx context.Context) error {
	for {
		if more, err := db.sweepBatch(ctx); err != nil || !more {
			return err
		}
	}
}

// sweepIfDue has one update a minute delete a batch, and the next ones too while
// there are more, so that no caller pays for a backlog.
func (db *DB) sweepIfDue(ctx context.Context) {
	now, due := time.Now(), db.nextSweep.Load()
	if now.UnixMicro() < due || !db.nextSweep.CompareAndSwap(due, now.Add(sweepEvery).UnixMicro()) {
		return
	}
	// A failure is in the log, and is not the caller's: their update is done.
	if more, _ := db.sweepBatch(ctx); more {
		db.nextSweep.Store(0)
	}
}

func (db *DB) sweepBatch(ctx context.Context) (more bool, err error) {
	table := db.prefix + "records"
	text := `DELETE FROM ` + table + ` WHERE key IN (
		SELECT key FROM ` + table + ` WHERE expires <= $1 ORDER BY expires LIMIT $2` + db.engine.skipLocked() + `)`
	err = db.run(ctx, &db.writers, func(c *call) error {
		result, err := db.onPool(c).exec(stmt(text, time.Now().UnixMicro(), batchSize))
		if err != nil {
			return err
		}
		deleted, err := result.RowsAffected()
		more = deleted == batchSize
		return err
	})
	return more, err
}
