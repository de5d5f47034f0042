package sqlstore_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/pgtest"
	"github.com/storetools/storetools/internal/testutil"
)

// A target is a set of tables that a test has to itself. Its DSN has no
// settings, so that the defaults are what is tested.
type target struct{ Driver, DSN, Prefix string }

var databases = []struct {
	name   string
	create func(testing.TB) target
}{{"SQLite", newSQLite}, {"PostgreSQL", newPostgres}}

func newSQLite(t testing.TB) target {
	return target{"sqlite", filepath.Join(t.TempDir(), "store.db"), "storetools_"}
}

func newPostgres(t testing.TB) target {
	url, prefix := pgtest.Tables(t)
	return target{"pgx", url, prefix}
}

func onEach(t *testing.T, test func(*testing.T, target)) {
	for _, d := range databases {
		t.Run(d.name, func(t *testing.T) { test(t, d.create(t)) })
	}
}

func (at target) pool(t testing.TB) *sql.DB {
	pool := testutil.Must(sql.Open(at.Driver, at.DSN))(t)
	t.Cleanup(func() { pool.Close() })
	return pool
}

// open connects with a pool of its own, as a replica would.
func (at target) open(t testing.TB) *sqlstore.DB {
	return testutil.Must(sqlstore.New(t.Context(), at.pool(t), &sqlstore.Options{Prefix: at.Prefix}))(t)
}

func (at target) rows(t testing.TB) (n int) {
	testutil.Check(t, at.pool(t).QueryRow("SELECT COUNT(*) FROM "+at.Prefix+"records").Scan(&n))
	return n
}

// increment adds one to each key's number, reading them one by one.
func increment(t testing.TB, db record.DB, keys ...string) error {
	return db.Update(t.Context(), func(tx record.Tx) error {
		for _, key := range keys {
			n, _, err := record.Load[int](t.Context(), tx, key)
			if err != nil {
				return err
			}
			if err := record.Save(tx, key, n+1, 0); err != nil {
				return err
			}
		}
		return nil
	})
}

func count(t testing.TB, db record.DB, key string) int {
	t.Helper()
	n, _, err := record.Load[int](t.Context(), db, key)
	testutil.Check(t, err)
	return n
}
