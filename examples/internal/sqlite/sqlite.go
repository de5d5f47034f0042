// Package sqlite stands in for the database helpers that a real app already has. It
// knows nothing of storetools.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"iter"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// A DB is a SQLite file in which writers wait their turn.
type DB struct{ *sql.DB }

// Open opens a file and runs the statements of schema on it.
func Open(ctx context.Context, file, schema string) (DB, error) {
	db, err := sql.Open("sqlite", file+"?_txlock=immediate&_pragma=busy_timeout(10000)")
	if err != nil {
		return DB{}, err
	}
	if _, err := db.ExecContext(ctx, schema); err != nil {
		return DB{}, errors.Join(err, db.Close())
	}
	return DB{db}, nil
}

// Read runs fn on one snapshot of the database. If a statement fails, it returns that
// error, and otherwise what fn does.
func Read[T any](ctx context.Context, db DB, fn func(*Tx) (T, error)) (T, error) {
	return transact(ctx, db, &sql.TxOptions{ReadOnly: true}, fn)
}

// Write is like Read, and commits fn's changes unless there is an error.
func Write[T any](ctx context.Context, db DB, fn func(*Tx) (T, error)) (T, error) {
	return transact(ctx, db, nil, fn)
}

// Update is Write for a function that has no result.
func Update(ctx context.Context, db DB, fn func(*Tx) error) error {
	_, err := Write(ctx, db, func(tx *Tx) (struct{}, error) { return struct{}{}, fn(tx) })
	return err
}

func transact[T any](ctx context.Context, db DB, opts *sql.TxOptions, fn func(*Tx) (T, error)) (none T, err error) {
	inner, err := db.BeginTx(ctx, opts)
	if err != nil {
		return none, err
	}
	defer inner.Rollback() //nolint:errcheck // it does nothing after a commit
	tx := &Tx{inner: inner}
	result, err := fn(tx)
	if err := cmp.Or(tx.err, err); err != nil {
		return none, err
	}
	return result, inner.Commit()
}

// A Tx is a transaction. Once a statement has failed, its methods do nothing.
type Tx struct {
	inner *sql.Tx
	err   error
}

// Exec runs a statement.
func (tx *Tx) Exec(statement string, args ...any) {
	if tx.err == nil {
		_, tx.err = tx.inner.Exec(statement, args...)
	}
}

// Insert adds a row with a value for each of the comma-separated columns, and returns its id.
func (tx *Tx) Insert(table, columns string, values ...any) (id int64) {
	tx.Exec("INSERT INTO "+table+" ("+columns+") VALUES (?"+strings.Repeat(", ?", len(values)-1)+")", values...)
	tx.Get(&id, "SELECT last_insert_rowid()")
	return id
}

// Query yields, for each row of a query, a function that copies its columns into dest.
func (tx *Tx) Query(query string, args ...any) iter.Seq[func(dest ...any)] {
	return func(yield func(func(...any)) bool) {
		if tx.err != nil {
			return
		}
		rows, err := tx.inner.Query(query, args...)
		if tx.err = err; err != nil {
			return
		}
		defer rows.Close()
		scan := func(dest ...any) { tx.err = cmp.Or(tx.err, rows.Scan(dest...)) }
		for tx.err == nil && rows.Next() {
			if !yield(scan) {
				return
			}
		}
		tx.err = cmp.Or(tx.err, rows.Err())
	}
}

// Get copies the one column of a query's first row into dest, and reports whether
// there was a row.
func (tx *Tx) Get(dest any, query string, args ...any) bool {
	for scan := range tx.Query(query, args...) {
		scan(dest)
		return true
	}
	return false
}

// Map returns the two columns of a query as keys and values, or nil if there are no rows.
func (tx *Tx) Map(query string, args ...any) (m map[string]string) {
	for scan := range tx.Query(query, args...) {
		var key, value string
		if scan(&key, &value); m == nil {
			m = map[string]string{}
		}
		m[key] = value
	}
	return m
}
