// Package quota bounds the space that guests take up in a store's records.
//
// [Meter] counts what guests' requests add, until it expires. It never refuses a
// write, since that could strand a payment. Instead, whatever is about to start
// something new for a guest asks [Admit] first, and whatever lets a guest keep a
// record for longer calls [Renew].
package quota

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guess"
	"github.com/storetools/storetools/internal/visitor"
)

const (
	defaultLimit = 256 << 20
	overhead     = 128  // bytes that a database spends on a record, besides its key and value
	steps        = 4096 // in which the ledger counts up to the limit
	whenFull     = 100  // things that a guest can add to a cart of theirs in a [guess.Window]
)

var errFull = catalog.Errorf(catalog.CodeFull, "The store cannot keep more for guests just now. Sign in, or try again later.")

// Meter returns db, counting what guests add to it for one shop. The limit is in
// bytes, and zero means 256 MiB. If db is nil, so is the result.
func Meter(db record.DB, shopID string, limit int64) record.DB {
	if db == nil {
		return nil
	}
	return &meter{db, shopID, cmp.Or(limit, defaultLimit)}
}

type meter struct {
	record.DB
	shopID string
	limit  int64
}

// A ledger holds bytes by the Unix time at which they expire.
type ledger map[int64]int64

func (m *meter) key() string { return record.Key("guest-bytes", m.shopID) }

// Purpose is what a guest wants room for.
type Purpose int

// The purposes.
const (
	Start    Purpose = iota // a cart, or anything else that follows from nothing
	Continue                // the checkout of a cart that they have, or the like
)

// Admit returns an error if a guest may not add records to db, which is what
// [Meter] returned. Past the limit they cannot start. They can continue, at a
// limited rate each, until twice the limit is reached.
func Admit(ctx context.Context, db record.DB, p Purpose) error {
	m, ok := db.(*meter)
	if !ok || !visitor.IsGuest(ctx) {
		return nil
	}
	l, _, err := record.Load[ledger](ctx, m.DB, m.key())
	if err != nil {
		return err
	}
	var used int64
	now := time.Now().Unix()
	for expires, n := range l {
		if expires > now {
			used += n
		}
	}
	switch {
	case used < m.limit:
		return nil
	case p == Start || used/2 >= m.limit:
		return errFull
	}
	return guess.Limit{DB: m.DB, ShopID: m.shopID, Kind: "room", Most: whenFull}.Count(ctx, 1)
}

// Renew says that an update is about to store again a record that it has read, and
// that was to expire at the time given. The record then counts until its new expiry.
// Otherwise guests could keep their records alive while the room for them came back.
func Renew(tx record.Tx, key string, expires time.Time) {
	if c, ok := tx.(*countingTx); ok {
		c.renewed, c.renewedFrom = c.renewed+int64(c.sizes[key]), expires
		delete(c.sizes, key)
	}
}

// Update keeps the ledger by sampling: an addition smaller than a step counts as
// a whole one, with a chance in proportion to its size. So the ledger is right
// on average, and few updates have to wait for it.
func (m *meter) Update(ctx context.Context, fn func(record.Tx) error) error {
	if !visitor.IsGuest(ctx) {
		return m.DB.Update(ctx, fn)
	}
	step := max(1, m.limit/steps)
	return m.DB.Update(ctx, func(tx record.Tx) error {
		counted := &countingTx{Tx: tx, sizes: map[string]int{}}
		if err := fn(counted); err != nil {
			return err
		}
		from, to := roundUp(counted.renewedFrom), roundUp(counted.expires)
		if from == to { // as for most changes to a cart, which come on the same day
			counted.added, counted.renewed = counted.added-counted.renewed, 0
		}
		chance := rand.Int64N(step)
		added, renewed := (counted.added+chance)/step*step, (counted.renewed+chance)/step*step
		if added <= 0 {
			return nil
		}
		return record.Change(ctx, tx, m.key(), 0, func(l *ledger) error {
			kept := ledger{}
			maps.Copy(kept, *l)
			kept[from] -= renewed
			kept[to] += added
			maps.DeleteFunc(kept, func(expires, n int64) bool { return n <= 0 || expires <= time.Now().Unix() })
			*l = kept
			return nil
		})
	})
}

// roundUp keeps the ledger short: it has hours for the next day, and then days. So a
// record that is renewed on its last day counts twice until that day is over.
func roundUp(t time.Time) int64 {
	unit := time.Hour
	if time.Until(t) > 24*time.Hour {
		unit = 24 * time.Hour
	}
	return t.Truncate(unit).Add(unit).Unix()
}

// A countingTx measures how much an update adds to the records that expire. The
// others are orders and the like, which somebody has paid for.
type countingTx struct {
	record.Tx
	sizes   map[string]int
	added   int64
	expires time.Time // the latest of the records that grew

	renewed     int64 // the part of added that is already in the ledger
	renewedFrom time.Time
}

func (tx *countingTx) Get(ctx context.Context, keys ...string) ([][]byte, error) {
	values, err := tx.Tx.Get(ctx, keys...)
	for i, value := range values {
		if value != nil {
			tx.sizes[keys[i]] = size(keys[i], value)
		}
	}
	return values, err
}

func (tx *countingTx) Put(r record.Record) {
	tx.Tx.Put(r)
	n := size(r.Key, r.Value)
	if grown := n - tx.sizes[r.Key]; grown > 0 && !r.Expires.IsZero() {
		tx.added += int64(grown)
		if r.Expires.After(tx.expires) {
			tx.expires = r.Expires
		}
	}
	tx.sizes[r.Key] = n
}

func size(key string, value []byte) int { return len(key) + len(value) + overhead }
