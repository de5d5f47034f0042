package sqlstore

import (
	"context"
	"crypto/rand"
	"database/sql"
	"time"

	"github.com/storetools/storetools/cart/record"
)

// A statement is SQL with its arguments.
type statement struct {
	text string
	args []any
}

func stmt(text string, args ...any) statement { return statement{text, args} }

// A conn runs the statements of a call on the pool, a connection or a transaction.
//
// Drivers prepare a statement once for each connection. Behind a pooler such as
// PgBouncer, the next transaction may get another connection to the server, where
// that statement is missing or is there already. After the first such error, each
// statement is prepared, run and closed within one transaction.
type conn struct {
	call *call
	db   *DB
	on   interface {
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		ExecContext(context.Context, string, ...any) (sql.Result, error)
	}
}

func (db *DB) onPool(c *call) conn { return conn{c, db, db.pool} }

// query runs a statement that returns the columns key, value and expires.
func (c conn) query(s statement) (records []record.Record, err error) {
	err = c.rows(s, func(rows *sql.Rows) error {
		var r record.Record
		var expires sql.NullInt64
		err := rows.Scan(&r.Key, &r.Value, &expires)
		if expires.Valid {
			r.Expires = time.UnixMicro(expires.Int64)
		}
		if records = append(records, r); len(records)%batchSize == 0 {
			c.call.progress()
		}
		return err
	})
	return records, err
}

// value runs a statement that returns one value.
func (c conn) value(s statement, into any) error {
	return c.rows(s, func(rows *sql.Rows) error { return rows.Scan(into) })
}

func (c conn) rows(s statement, each func(*sql.Rows) error) error {
	return c.run(s, func(prepared *sql.Stmt) (err error) {
		var rows *sql.Rows
		if prepared != nil {
			rows, err = prepared.QueryContext(c.call, s.args...)
		} else {
			rows, err = c.on.QueryContext(c.call, s.text, s.args...)
		}
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := each(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func (c conn) exec(s statement) (result sql.Result, err error) {
	err = c.run(s, func(prepared *sql.Stmt) (err error) {
		if prepared != nil {
			result, err = prepared.ExecContext(c.call, s.args...)
		} else {
			result, err = c.on.ExecContext(c.call, s.text, s.args...)
		}
		return err
	})
	return result, err
}

// run calls send, with s prepared if that is needed.
func (c conn) run(s statement, send func(prepared *sql.Stmt) error) (err error) {
	if _, swapping := c.on.(*sql.Conn); c.db.pooled.Load() && !swapping {
		err = c.runPrepared(s, send)
	} else if err = send(nil); lostStatement(err) {
		c.db.pooled.Store(true)
	}
	if err == nil {
		c.call.progress()
	}
	return err
}

func (c conn) runPrepared(s statement, run func(*sql.Stmt) error) (err error) {
	tx, inTx := c.on.(*sql.Tx)
	if !inTx {
		if tx, err = c.db.pool.BeginTx(c.call, nil); err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
	}
	// A driver may name a statement by its text, and one that a failure left behind must not be in the way.
	prepared, err := tx.PrepareContext(c.call, s.text+" -- "+rand.Text())
	if err != nil {
		return err
	}
	err = run(prepared)
	if closeErr := prepared.Close(); err == nil {
		err = closeErr
	}
	if err != nil || inTx {
		return err
	}
	return tx.Commit()
}
