package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/storetools/storetools/cart/record"
)

// An engine is what differs between the databases: how they lock, and how they
// take a list as an argument. Queries return the columns key, value and expires,
// and are given their keys sorted and distinct.
type engine interface {
	configure(ctx context.Context, pool *sql.DB) error

	// writers returns how many updates, of those wanted, can make progress at once.
	writers(wanted int) int

	// key returns a key as a statement's argument.
	key(key string) any

	// beginMigration starts a transaction that no other migration runs beside.
	beginMigration(ctx context.Context, pool *sql.DB) (*sql.Tx, error)
	columnTypes() (key, value string)

	begin(ctx context.Context, pool *sql.DB) (*sql.Tx, error)

	read(keys []string) statement
	// lock reads keys and holds them, present or absent, until its transaction ends.
	// It may hold an absent key by adding a row with an empty value. Unless patient,
	// it soon gives up waiting for another transaction, with a conflict.
	lock(keys []string, patient bool) statement
	// write stores records, and deletes those that have no value.
	write(records []record.Record, patient bool) []statement
	// swap makes all the swaps, or fails with [swapFailed]. It has no text if a
	// transaction costs no more.
	swap(swaps []swap) statement

	// skipLocked ends a subquery that should pass over rows in use.
	skipLocked() string
}

// sqlState returns PostgreSQL's code for an error, or "". It goes by what drivers
// have in common, since none is imported.
func sqlState(err error) string {
	var coded interface{ SQLState() string }
	if errors.As(err, &coded) {
		return coded.SQLState()
	}
	return ""
}

// swapFailed is a division by zero, which is how plain SQL can fail on purpose.
const swapFailed = "22012"

// lostStatement reports whether the server has other prepared statements than the
// driver thinks. The statement did not run.
func lostStatement(err error) bool {
	return sqlState(err) == "42P05" || sqlState(err) == "26000"
}

// isConflict reports whether err only means that the attempt has to be made again.
func isConflict(err error) bool {
	switch sqlState(err) {
	case "40001", "40P01", "55P03": // serialization failure, deadlock, lock timeout
		return true
	case "":
		return strings.Contains(err.Error(), "database is locked")
	}
	return lostStatement(err)
}

// expiresColumn returns Unix microseconds, or nil for a record that is kept.
func expiresColumn(r record.Record) *int64 {
	if r.Expires.IsZero() {
		return nil
	}
	return new(max(0, r.Expires.UnixMicro()))
}

// beginWith starts a transaction with the statement that takes its lock.
func beginWith(ctx context.Context, pool *sql.DB, opts *sql.TxOptions, statement string) (*sql.Tx, error) {
	tx, err := pool.BeginTx(ctx, opts)
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, statement); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}
