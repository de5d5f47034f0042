package sqlstore

import (
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/record"
)

// batchSize is the most rows that one statement locks, writes or sweeps.
const batchSize = 500

// A tx locks each record as it is read, and holds writes back until the end.
type tx struct {
	conn
	sql     *sql.Tx
	patient bool // it may wait for a lock that it takes in order

	locked  map[string]*record.Record // nil where there is no row
	highest string                    // of the locked keys
	writes  map[string]record.Record  // with no value for a deletion
	err     error                     // the database's, which ends the attempt
}

func (db *DB) begin(c *call, patient bool) (*tx, error) {
	sqlTx, err := db.engine.begin(c, db.pool)
	if err != nil {
		return nil, err
	}
	return &tx{conn: conn{c, db, sqlTx}, sql: sqlTx, patient: patient, locked: map[string]*record.Record{}, writes: map[string]record.Record{}}, nil
}

func (t *tx) rollback() { _ = t.sql.Rollback() }

// current returns what is under a locked key, once the writes so far are made.
func (t *tx) current(key string) record.Record {
	r, written := t.writes[key]
	if stored := t.locked[key]; !written && stored != nil {
		r = *stored
	}
	r.Key = key
	return r
}

func (t *tx) fetch(keys []string) ([]row, error) {
	if t.lock(keys); t.err != nil {
		return nil, t.err
	}
	rows := make([]row, len(keys))
	for i, key := range keys {
		rows[i].Record = t.current(key)
	}
	return rows, nil
}

func (t *tx) holds(key string) bool {
	_, ok := t.locked[key]
	return ok
}

// lock reads and holds those of keys that are not held yet. Transactions that wait
// only for keys above all that they hold cannot form a cycle, so any other wait
// is kept short.
func (t *tx) lock(keys []string) {
	for batch := range slices.Chunk(slices.DeleteFunc(sortedSet(keys), t.holds), batchSize) {
		if t.err != nil {
			return
		}
		for _, key := range batch {
			t.locked[key] = nil
		}
		var found []record.Record
		found, t.err = t.query(t.db.engine.lock(batch, t.patient && batch[0] > t.highest))
		for i, r := range found {
			t.locked[r.Key] = &found[i]
		}
		t.highest = max(t.highest, batch[len(batch)-1])
	}
}

func (t *tx) commit() {
	// A DELETE does not wait for a transaction that holds the key while it is absent.
	if t.lock(deletions(t.writes)); t.err != nil || len(t.writes) == 0 {
		return
	}
	records := slices.Collect(maps.Values(t.writes))
	for key, r := range t.locked {
		if _, written := t.writes[key]; !written && r != nil && len(r.Value) == 0 {
			records = append(records, record.Record{Key: key}) // a row that only held its key
		}
	}
	slices.SortFunc(records, func(a, b record.Record) int { return strings.Compare(a.Key, b.Key) })
	patient := t.patient && !slices.ContainsFunc(records, func(r record.Record) bool { return r.Key < t.highest && !t.holds(r.Key) })
	for batch := range slices.Chunk(records, batchSize) {
		for _, s := range t.db.engine.write(batch, patient) {
			if _, t.err = t.exec(s); t.err != nil {
				return
			}
		}
	}
	if t.err = t.call.detach(); t.err == nil {
		t.err = unconfirmed(t.sql.Commit())
	}
}
