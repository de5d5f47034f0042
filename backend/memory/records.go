package memory

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"
	"weak"

	"github.com/google/btree"

	"github.com/storetools/storetools/cart/record"
)

// NewRecords returns an empty database in this process. It frees expired records
// within seconds, also while it is not in use, and needs no closing.
func NewRecords() record.DB {
	return &records{
		byKey: map[string]record.Record{},
		keys:  btree.NewOrderedG[string](32),
		byExpiry: btree.NewG(32, func(a, b expiry) bool {
			return a.at < b.at || a.at == b.at && a.key < b.key
		}),
	}
}

type records struct {
	mu       sync.RWMutex
	byKey    map[string]record.Record
	keys     *btree.BTreeG[string]
	byExpiry *btree.BTreeG[expiry]
	peak     int // the most that byKey has held
	sweeper  *time.Timer
	sweepAt  int64 // when it fires, as in expiry; zero if it is not set
}

type expiry struct {
	at  int64 // Unix microseconds
	key string
}

func live(r record.Record, now time.Time) bool {
	return r.Value != nil && (r.Expires.IsZero() || r.Expires.After(now))
}

func (db *records) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	db.mu.RLock()
	defer db.mu.RUnlock()
	return (&tx{db: db}).Get(ctx, keys...)
}

func (db *records) List(ctx context.Context, r record.Range) ([]record.Record, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	db.mu.RLock()
	defer db.mu.RUnlock()
	var list []record.Record
	now := time.Now()
	visit := func(key string) bool {
		if !strings.HasPrefix(key, r.Prefix) {
			return false
		}
		if rec := db.byKey[key]; key != r.After && live(rec, now) {
			list = append(list, rec)
		}
		return r.Limit <= 0 || len(list) < r.Limit
	}
	switch end := r.Prefix + "\x7f"; {
	case !r.Reverse:
		db.keys.AscendGreaterOrEqual(max(r.Prefix, r.After), visit)
	case r.After == "":
		db.keys.DescendLessOrEqual(end, visit)
	default:
		db.keys.DescendLessOrEqual(min(end, r.After), visit)
	}
	return list, nil
}

func (db *records) Update(ctx context.Context, fn func(record.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	t := &tx{db: db, writes: map[string]record.Record{}}
	if err := fn(t); err != nil {
		return err
	}
	for _, r := range t.writes {
		db.write(r)
	}
	// Freeing more than was written keeps ahead, and no one call pays for all.
	db.free(64 + 2*len(t.writes))
	return nil
}

// free deletes up to n expired records, and sets a timer for the next.
func (db *records) free(n int) {
	now := time.Now().UnixMicro()
	first, ok := db.byExpiry.Min()
	for ; ok && first.at <= now && n > 0; n-- {
		db.write(record.Record{Key: first.key})
		first, ok = db.byExpiry.Min()
	}
	if db.peak = max(db.peak, len(db.byKey)); len(db.byKey) < db.peak/8 { // a map never shrinks
		db.byKey, db.peak = maps.Collect(maps.All(db.byKey)), len(db.byKey)
	}
	if !ok || db.sweepAt != 0 && db.sweepAt <= first.at+sweepDelay.Microseconds() {
		return
	}
	db.sweepAt = max(now, first.at+sweepDelay.Microseconds())
	wait := time.Until(time.UnixMicro(db.sweepAt))
	if db.sweeper != nil {
		db.sweeper.Reset(wait)
		return
	}
	// The timer must not keep alive a database that nothing else does.
	self := weak.Make(db)
	db.sweeper = time.AfterFunc(wait, func() {
		if db := self.Value(); db != nil {
			db.mu.Lock()
			defer db.mu.Unlock()
			db.sweepAt = 0
			db.free(sweepBatch)
		}
	})
}

// A sweep waits a little, to take together the records that expire together, and holds
// the lock for only so many.
const (
	sweepDelay = time.Second
	sweepBatch = 1024
)

// write stores r, or deletes its key if it has no value.
func (db *records) write(r record.Record) {
	old, existed := db.byKey[r.Key]
	if !old.Expires.IsZero() {
		db.byExpiry.Delete(expiry{old.Expires.UnixMicro(), r.Key})
	}
	if r.Value == nil {
		delete(db.byKey, r.Key)
		db.keys.Delete(r.Key)
		return
	}
	db.byKey[r.Key] = r
	if !existed {
		db.keys.ReplaceOrInsert(r.Key)
	}
	if !r.Expires.IsZero() {
		db.byExpiry.ReplaceOrInsert(expiry{r.Expires.UnixMicro(), r.Key})
	}
}

type tx struct {
	db     *records
	writes map[string]record.Record
}

func (t *tx) Put(r record.Record) { t.writes[r.Key] = r }
func (t *tx) Delete(key string)   { t.writes[key] = record.Record{Key: key} }

func (t *tx) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	values := make([][]byte, len(keys))
	now := time.Now()
	for i, key := range keys {
		r, written := t.writes[key]
		if !written {
			r = t.db.byKey[key]
		}
		if live(r, now) {
			values[i] = r.Value
		}
	}
	return values, nil
}
