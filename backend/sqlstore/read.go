package sqlstore

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
)

// Get returns a value for each key, all as of one moment.
func (db *DB) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	rows, err := db.read(ctx, keys)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	for _, r := range rows {
		db.recent.put(r, now)
	}
	return liveValues(keys, func(key string) record.Record { return rows[key].Record }), nil
}

// read returns a row for each key. Reads that are waiting share one statement.
func (db *DB) read(ctx context.Context, keys []string) (map[string]row, error) {
	if err := ctx.Err(); err != nil || len(keys) == 0 {
		return nil, err
	}
	rows := make(map[string]row, len(keys))
	for _, key := range keys {
		rows[key] = row{record.Record{Key: key}, db.recent.writes(key)}
	}
	if len(rows) > batchSize { // it would keep the others waiting
		return rows, db.readTogether(ctx, []map[string]row{rows})
	}
	return rows, db.reads.do(ctx, rows)
}

// readTogether fills in the rows of each read.
func (db *DB) readTogether(ctx context.Context, reads []map[string]row) error {
	var keys []string
	for _, rows := range reads {
		for key := range rows {
			keys = append(keys, key)
		}
	}
	var found []record.Record
	err := db.run(ctx, &db.readers, func(c *call) (err error) {
		found, err = db.onPool(c).query(db.engine.read(sortedSet(keys)))
		return err
	})
	byKey := make(map[string]record.Record, len(found))
	for _, r := range found {
		byKey[r.Key] = r
	}
	for _, rows := range reads {
		for key, r := range rows {
			if stored, ok := byKey[key]; ok {
				rows[key] = row{stored, r.writes}
			}
		}
	}
	return err
}

// List returns the records in a range, in order.
func (db *DB) List(ctx context.Context, r record.Range) ([]record.Record, error) {
	// One bound on each side, so that the index is entered at the page's start.
	low, lowTest, high, order := r.Prefix, ">=", r.Prefix+"\x7f", "ASC"
	switch {
	case r.Reverse && r.After != "":
		high, order = min(high, r.After), "DESC"
	case r.Reverse:
		order = "DESC"
	case r.After >= low:
		low, lowTest = r.After, ">"
	}
	limit := int64(r.Limit)
	if limit <= 0 {
		limit = math.MaxInt64
	}
	query := `SELECT key, value, expires FROM ` + db.prefix + `records
		WHERE key ` + lowTest + ` $1 AND key < $2 AND (expires IS NULL OR expires > $3) ORDER BY key ` + order + ` LIMIT $4`

	var list []record.Record
	err := db.run(ctx, &db.readers, func(c *call) (err error) {
		list, err = db.onPool(c).query(stmt(query, db.engine.key(low), db.engine.key(high), time.Now().UnixMicro(), limit))
		return err
	})
	return list, err
}

func liveValues(keys []string, find func(key string) record.Record) [][]byte {
	values := make([][]byte, len(keys))
	now := time.Now()
	for i, key := range keys {
		if r := find(key); len(r.Value) > 0 && (r.Expires.IsZero() || r.Expires.After(now)) {
			values[i] = r.Value
		}
	}
	return values
}

func sortedSet(keys []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}
