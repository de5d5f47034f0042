package sqlstore

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/storetools/storetools/cart/record"
)

// Update runs fn and applies its writes all or nothing; see [record.DB]. If it
// returns ctx's error, nothing was written: a commit that has begun is seen
// through.
//
// The first run of fn holds no lock. Updates that are ready at the same time
// then share one commit, which checks that what each has read is unchanged. If
// it is not, fn runs again with its records locked.
func (db *DB) Update(ctx context.Context, fn func(record.Tx) error) error {
	u := &update{fn: fn}
	u.draft = tryDraft(fn, func(keys []string) ([]row, error) { return db.guess(ctx, keys) })
	if err := ctx.Err(); err != nil {
		return err
	}
	var err error
	switch {
	case u.draft == nil:
	case u.draft.failure != nil:
		return u.draft.failure
	case len(u.draft.writes) == 0:
		u.done, err = db.unchanged(ctx, u.draft)
	}
	if err == nil && !u.done && u.draft != nil {
		err = db.updates.do(ctx, u)
	}
	if err == nil && !u.done {
		err = db.run(ctx, &db.writers, func(c *call) error { return db.commitLocked(c, []*update{u}, true) })
	}
	if err != nil {
		return err
	}
	if u.draft.refusal == nil {
		db.sweepIfDue(ctx)
	}
	return u.draft.refusal
}

// An update is a call of [DB.Update].
type update struct {
	fn    func(record.Tx) error
	draft *draft // of the latest run; nil if that panicked
	done  bool   // the draft is committed

	wanted []string // the keys of an attempt that failed, for the next to lock at once
}

// guess returns rows for a first draft, and reads only those that it must.
func (db *DB) guess(ctx context.Context, keys []string) ([]row, error) {
	var rows []row
	var unknown []string
	for _, key := range keys {
		if r, ok := db.recent.get(key); ok {
			rows = append(rows, r)
		} else {
			unknown = append(unknown, key)
		}
	}
	read, err := db.read(ctx, unknown)
	return slices.AppendSeq(rows, maps.Values(read)), err
}

// unchanged checks a draft that writes nothing, and so needs no lock.
func (db *DB) unchanged(ctx context.Context, d *draft) (bool, error) {
	rows, err := db.read(ctx, slices.Collect(maps.Keys(d.reads)))
	return err == nil && d.holds(func(key string) record.Record { return rows[key].Record }), err
}

// commitTogether commits updates in one statement if it can, and otherwise in one
// transaction. It does not wait long for another replica's lock, since that would
// hold up every update of this one: it leaves them to wait each by itself.
func (db *DB) commitTogether(ctx context.Context, updates []*update) error {
	changes, simple := db.swaps(updates)
	return db.run(ctx, &db.writers, func(c *call) error {
		if simple {
			err := db.swap(c, changes)
			if err == nil {
				db.committed(updates)
			}
			if !errors.Is(err, errChanged) {
				return err
			}
			simple = false
		}
		if err := db.commitLocked(c, updates, false); sqlState(err) == "" || !isConflict(err) {
			return err
		}
		return nil
	})
}

// commitLocked commits updates in a transaction that locks what they read, and
// runs again those whose drafts no longer hold. It commits none that panics.
// Alone, on its caller's goroutine, an update may wait for locks and may panic.
func (db *DB) commitLocked(c *call, updates []*update, alone bool) error {
	t, err := db.begin(c, alone)
	if err != nil {
		return err
	}
	defer t.rollback()

	// Locking in one go, and so in order, cannot deadlock.
	var keys []string
	for _, u := range updates {
		keys = append(keys, u.wanted...)
		if u.draft != nil {
			keys = slices.AppendSeq(keys, maps.Keys(u.draft.reads))
			keys = append(keys, deletions(u.draft.writes)...)
		}
	}
	t.lock(keys)
	for _, u := range updates {
		switch {
		case t.err != nil:
			return t.err
		case u.draft != nil && u.draft.failure == nil && u.draft.holds(t.current):
		case alone:
			u.draft = newDraft(u.fn, t.fetch)
		default:
			u.draft = tryDraft(u.fn, t.fetch)
		}
		if u.draft != nil {
			maps.Copy(t.writes, u.draft.writes)
		}
	}
	if t.commit(); t.err == nil {
		db.committed(updates)
	} else if alone {
		updates[0].wanted = slices.AppendSeq(slices.Collect(maps.Keys(t.locked)), maps.Keys(t.writes))
	}
	return t.err
}

func (db *DB) committed(updates []*update) {
	for _, u := range updates {
		if u.done = u.draft != nil; u.done {
			for key := range u.draft.writes {
				db.recent.wrote(key)
			}
		}
	}
}

func deletions(writes map[string]record.Record) (keys []string) {
	for key, r := range writes {
		if len(r.Value) == 0 {
			keys = append(keys, key)
		}
	}
	return keys
}
