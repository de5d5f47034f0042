package sqlstore

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/record"
)

// A swap stores a record on the condition that its row is as it was read.
type swap struct {
	record.Record
	was *row // nil if it was not read
}

// errChanged is the error for swaps that were not made, and may be tried under locks.
var errChanged = errors.New("sqlstore: a record has changed")

// swaps returns the swaps that commit updates, in the order of their keys. It
// reports false unless they are likely to succeed in one statement, which can
// neither delete a row nor hold a key that has none.
func (db *DB) swaps(updates []*update) ([]swap, bool) {
	if db.engine.swap(nil).text == "" || db.pooled.Load() {
		return nil, false
	}
	var swaps []swap
	for _, u := range updates {
		all := maps.Clone(u.draft.writes)
		for key, r := range u.draft.reads {
			if db.recent.overtaken(r) || all == nil {
				return nil, false
			}
			if _, written := all[key]; !written {
				all[key] = r.Record
			}
		}
		for key, r := range all {
			s := swap{Record: r}
			if was, read := u.draft.reads[key]; read {
				s.was = &was
			}
			swaps = append(swaps, s)
		}
	}
	slices.SortFunc(swaps, func(a, b swap) int { return strings.Compare(a.Key, b.Key) })
	for i, s := range swaps {
		if len(s.Value) == 0 || i > 0 && s.Key == swaps[i-1].Key {
			return nil, false
		}
	}
	return swaps, len(swaps) <= batchSize
}

// swap makes all the swaps or none, with no transaction around its one statement.
func (db *DB) swap(c *call, swaps []swap) error {
	// With a connection in hand, a failure to connect is not taken for a lost commit.
	sqlConn, err := db.pool.Conn(c)
	if err != nil {
		return err
	}
	defer sqlConn.Close()
	if err := c.detach(); err != nil {
		return err
	}
	_, err = conn{c, db, sqlConn}.exec(db.engine.swap(swaps))
	if state := sqlState(err); state == swapFailed || state != "" && isConflict(err) {
		return errChanged
	}
	return unconfirmed(err)
}
