// Package record is how everything that changes is kept: carts, stock,
// checkouts, orders and conversations are all JSON records in one ordered
// [DB], changed by functions that run all or nothing.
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
	Value   []byte    // never empty, and never modified once handed over
	Expires time.Time // from then on the record is absent; zero means never
}

// A Getter reads records by key.
type Getter interface {
	// Get returns a value for each key, in order: nil for an absent record.
	Get(ctx context.Context, keys ...string) ([][]byte, error)
}

// A Tx is the view that a function has inside [DB.Update]. Get sees the
// function's own writes.
type Tx interface {
	Getter
	// Put adds or replaces a record.
	Put(Record)
	// Delete removes a record, if it is there.
	Delete(key string)
}

// A DB holds records in the byte order of their keys. It is safe for
// concurrent use. Its own errors are those of the context and of its storage.
type DB interface {
	Getter

	// List returns the records in a range, in order.
	List(ctx context.Context, r Range) ([]Record, error)

	// Update runs fn and applies its writes all or nothing. No record that fn
	// read, present or absent, changes between the read and the commit. If fn
	// returns an error, nothing is written and Update returns that error.
	//
	// Update may run fn more than once, perhaps on another goroutine, and others may
	// wait while it runs. Only the last run counts: an earlier one may have read
	// records that were out of date. So fn sets whatever it captures afresh on each
	// run, calls no outside service, and does not use the DB itself.
	Update(ctx context.Context, fn func(tx Tx) error) error
}

// A Range selects records for [DB.List].
type Range struct {
	Prefix  string // keys start with it; see [Prefix]
	After   string // if set, only keys past this one in the listing's direction
	Reverse bool   // list from the greatest key down
	Limit   int    // zero means all
}
