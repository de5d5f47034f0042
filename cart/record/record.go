// Package record defines the ordered key-value database in which a store keeps its
// state. Carts, stock, checkouts, orders and conversations are all JSON records in one
// [DB], and are changed in transactions.
//
//	err := db.Update(ctx, func(tx record.Tx) error {
//		return record.Change(ctx, tx, record.Key("visits", shopper), 24*time.Hour, func(n *int) error {
//			*n++
//			return nil
//		})
//	})
//
// The rules stay in the domain packages, so a database needs three methods to
// hold a whole store. The packages backend/memory and backend/sqlstore each
// provide one, and backend/backendtest checks yours.
package record

import (
	"context"
	"time"
)

// A Record is a value under a key.
type Record struct {
	Key     string    // printable ASCII, at most 1,024 bytes; see [Key]
	Value   []byte    // never empty; must not be modified after it is put or read
	Expires time.Time // when the record is treated as deleted; zero means never
}

// A Getter reads records by key.
type Getter interface {
	// Get returns a value for each key, in order: nil for an absent record.
	Get(ctx context.Context, keys ...string) ([][]byte, error)
}

// A Tx is a transaction of [DB.Update]. Its Get sees the transaction's own writes.
type Tx interface {
	Getter
	// Put adds or replaces a record.
	Put(Record)
	// Delete removes a record, if it is there.
	Delete(key string)
}

// A DB holds records in the byte order of their keys. It is safe for concurrent use. An
// absent record is not an error: a DB fails only if its storage does or the context ends.
type DB interface {
	Getter

	// List returns the records in a range, in order.
	List(ctx context.Context, r Range) ([]Record, error)

	// Update runs fn in a transaction, whose writes are applied all or nothing. No
	// record that fn read, present or absent, changes between the read and the commit.
	// If fn returns an error, nothing is written and Update returns that error.
	//
	// Update may run fn more than once, perhaps on another goroutine, and other updates
	// may wait while it runs. Only the last run counts: an earlier one may have read
	// records that were out of date. So fn must set any variables that it captures afresh
	// on each run, and must not call an outside service or use the DB except through tx.
	Update(ctx context.Context, fn func(tx Tx) error) error
}

// A Range selects records for [DB.List].
type Range struct {
	Prefix  string // only keys that start with this; see [Prefix]
	After   string // if set, only keys past this one in the listing's direction
	Reverse bool   // list from the greatest key down
	Limit   int    // zero means all
}
