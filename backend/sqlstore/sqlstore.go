// Package sqlstore keeps everything that changes in a store, such as carts,
// stock, orders and conversations, in SQLite or PostgreSQL.
//
//	pool, err := sql.Open("sqlite", "store.db") // import _ "modernc.org/sqlite"
//	if err != nil {
//		return err
//	}
//	db, err := sqlstore.New(ctx, pool, nil)
//	if err != nil {
//		return err
//	}
//	store.Keep(db)
//
// For PostgreSQL, import github.com/jackc/pgx/v5/stdlib and open "pgx" with a
// postgres:// URL. This package imports no driver, and neither driver needs any
// setting, also behind PgBouncer. The catalog stays where it was, in memory or on Shopify.
//
// Processes that share a database behave as one. A write that has returned is
// on disk, and one that is cut short leaves nothing behind.
package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/maphash"
	"log/slog"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// ErrUnavailable matches, under [errors.Is], the error of a call that the
// database failed or did not answer in time. The cause is in the error's chain
// and in the log, and is not shown to the model.
var ErrUnavailable error = &catalog.Error{Code: catalog.CodeDatabaseUnavailable, Message: "The store's database is unavailable. Try again shortly."}

// Options configures [New]. A nil pointer and zero fields give the defaults.
type Options struct {
	// Prefix starts the name of every table and index, so that they can share
	// the app's database. It has up to 40 lower-case letters, digits and
	// underscores. The default is "storetools_".
	Prefix string

	// Timeout is the longest that a call waits for a connection, a lock or the
	// answer to a statement. The default is 5 seconds.
	Timeout time.Duration

	// MaxConns is the most connections that are taken from the pool at once,
	// half of them for updates. Further calls queue for as long as those ahead
	// keep succeeding. The default is 16.
	MaxConns int

	// Logger hears when the database fails and when it is back. The default is
	// [slog.Default].
	Logger *slog.Logger
}

// A DB is a [record.DB] in a SQL database. It runs no goroutine and holds no
// connection between calls, so closing the pool is all that shutdown takes.
type DB struct {
	pool    *sql.DB
	engine  engine
	prefix  string
	timeout time.Duration
	log     *slog.Logger

	readers, writers queue // apart, so that reads go on while updates wait for a lock

	reads   group[map[string]row]
	updates group[*update]
	recent  recent

	pooled    atomic.Bool // see conn
	failing   atomic.Bool
	nextSweep atomic.Int64 // Unix microseconds
}

var _ record.DB = (*DB)(nil)

var prefixForm = regexp.MustCompile(`^[a-z_][a-z0-9_]{0,39}$`)

// New creates the tables in pool's database, or brings them up to date. Replicas
// may call it at the same moment. It refuses tables that a newer version of this
// package has written.
//
// It switches a SQLite file to write-ahead logging, which is a lasting property
// of the file.
func New(ctx context.Context, pool *sql.DB, opts *Options) (*DB, error) {
	o := *cmp.Or(opts, &Options{})
	db := &DB{
		pool:    pool,
		prefix:  cmp.Or(o.Prefix, "storetools_"),
		timeout: cmp.Or(o.Timeout, 5*time.Second),
		log:     cmp.Or(o.Logger, slog.Default()),
	}
	conns := cmp.Or(o.MaxConns, 16)
	switch {
	case !prefixForm.MatchString(db.prefix):
		return nil, fmt.Errorf("sqlstore: the prefix %q is not a name of up to 40 lower-case letters, digits and underscores", db.prefix)
	case db.timeout < time.Millisecond:
		return nil, fmt.Errorf("sqlstore: a Timeout of %v is too short", db.timeout)
	case conns < 2:
		return nil, errors.New("sqlstore: MaxConns must be at least 2")
	}

	db.reads.lanes, db.reads.run = 2, db.readTogether
	db.updates.lanes, db.updates.run = 1, db.commitTogether
	db.recent.seed = maphash.MakeSeed()

	c := db.startCall(ctx)
	defer c.end()
	if err := c.retry(func() error { return db.open(c) }); err != nil {
		return nil, fmt.Errorf("sqlstore: opening the database: %w", cmp.Or(ctx.Err(), err))
	}
	db.writers.places = make(chan struct{}, db.engine.writers(conns/2))
	db.readers.places = make(chan struct{}, conns-conns/2)
	return db, nil
}

func (db *DB) open(c *call) error {
	// Asking works through drivers that wrap others, as those for tracing do.
	var version string
	switch err := db.onPool(c).value(stmt("SELECT version()"), &version); {
	case err != nil && strings.Contains(err.Error(), "no such function"):
		db.engine = newSQLite(db.prefix)
	case err != nil:
		return err
	case strings.HasPrefix(version, "PostgreSQL"):
		db.engine = newPostgres(db.prefix, db.timeout)
	default:
		return fmt.Errorf("it is neither SQLite nor PostgreSQL, but %q", version)
	}
	if err := db.engine.configure(c, db.pool); err != nil {
		return err
	}
	return db.migrate(c)
}
