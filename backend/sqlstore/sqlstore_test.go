package sqlstore_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
)

func TestBackend(t *testing.T) {
	for _, d := range databases {
		t.Run(d.name, func(t *testing.T) {
			backendtest.RunRecords(t, func(t *testing.T) record.DB { return d.create(t).open(t) })
		})
	}
}

func TestMatchesMemory(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		random := rand.New(rand.NewPCG(1, 2))
		key := func() string {
			return []string{"", "a", "a/", "B/", `\x`}[random.IntN(5)] + string("aB_~%'"[random.IntN(6)])
		}
		db, model := at.open(t), memory.NewRecords()
		hour := time.Now().Truncate(time.Second).Add(time.Hour)
		for i := range 150 {
			read, deleted := []string{key(), key(), key()}, key()
			put := record.Record{Key: key(), Value: []byte{0, 0xff, byte(i)}, Expires: []time.Time{{}, hour, hour.Add(-2 * time.Hour)}[i%3]}
			r := record.Range{Prefix: key()[:random.IntN(2)], After: []string{"", key(), "a\x00\xff"}[random.IntN(3)], Reverse: i%2 == 0, Limit: random.IntN(4)}
			step := func(db record.DB) []any {
				var within [][]byte
				testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) (err error) {
					tx.Delete(deleted)
					tx.Put(put)
					within, err = tx.Get(t.Context(), read...)
					return err
				}))
				return []any{within, testutil.Must(db.Get(t.Context(), read...))(t), testutil.Must(db.List(t.Context(), r))(t)}
			}
			testutil.Equal(t, fmt.Sprintf("step %d, listing %+v", i, r), step(model), step(db))
		}
	})
}

func TestHotKeys(t *testing.T) {
	for name, maxOpen := range map[string]int{"default pools": 0, "pools of one connection": 1} {
		t.Run(name, func(t *testing.T) {
			onEach(t, func(t *testing.T, at target) {
				var replicas [2]record.DB
				for i := range replicas {
					pool := at.pool(t)
					pool.SetMaxOpenConns(maxOpen)
					replicas[i] = testutil.Must(sqlstore.New(t.Context(), pool, &sqlstore.Options{Prefix: at.Prefix}))(t)
				}
				// Each writer takes the keys in an order of its own, which invites deadlock.
				testutil.Together(t, 50, func(i int) error {
					keys := []string{"a", "b", "c"}
					rand.New(rand.NewPCG(uint64(i), 0)).Shuffle(3, func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
					_, err := replicas[i%2].Get(t.Context(), keys...)
					return errors.Join(err, increment(t, replicas[i%2], keys...), increment(t, replicas[i%2], keys[0], "d"))
				})
				db := replicas[0]
				testutil.Equal(t, "increments", []int{200, 50}, []int{count(t, db, "a") + count(t, db, "b") + count(t, db, "c"), count(t, db, "d")})
			})
		})
	}
}

// More callers than PostgreSQL's default of 100 connections.
func TestBurstQueues(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		db := at.open(t)
		testutil.Together(t, 150, func(int) error { return increment(t, db, "n") })
		testutil.Equal(t, "increments", 150, count(t, db, "n"))
	})
}

// Each writer adds its key only if the other's is absent, so they share no write.
func TestAbsentKeysAreHeld(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		replicas := []record.DB{at.open(t), at.open(t)}
		const pairs = 10
		testutil.Together(t, 2*pairs, func(i int) error {
			return replicas[i%2].Update(t.Context(), func(tx record.Tx) error {
				_, found, err := record.Load[int](t.Context(), tx, fmt.Sprint(i^1))
				if err != nil || found {
					return err
				}
				time.Sleep(5 * time.Millisecond)
				return record.Save(tx, fmt.Sprint(i), 1, 0)
			})
		})
		testutil.Equal(t, "rows", pairs, at.rows(t))
	})
}

func TestCanceledUpdateWritesNothing(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		db := at.open(t)
		ctx, cancel := context.WithCancel(t.Context())
		err := db.Update(ctx, func(tx record.Tx) error {
			defer cancel()
			_, err := tx.Get(ctx, "n")
			return errors.Join(err, record.Save(tx, "n", 10, 0))
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
		testutil.Check(t, increment(t, db, "n"))
		testutil.Equal(t, "count", 1, count(t, db, "n"))
	})
}

func TestExpiredRowsAreDeleted(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		db := at.open(t)
		addExpired := func() {
			testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) error {
				for i := range 1200 {
					testutil.Check(t, record.Save(tx, fmt.Sprint("old/", i), i, -time.Second))
				}
				return record.Save(tx, "live", 1, time.Hour)
			}))
		}
		addExpired()
		testutil.Check(t, errors.Join(increment(t, db, "n"), increment(t, db, "n")))
		testutil.Equal(t, "rows after ordinary updates", 2, at.rows(t))
		addExpired()
		testutil.Check(t, db.Sweep(t.Context()))
		testutil.Equal(t, "rows after Sweep", 2, at.rows(t))
	})
}

func TestReplicasStartTogether(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		testutil.Together(t, 10, func(int) error {
			db, err := sqlstore.New(t.Context(), at.pool(t), &sqlstore.Options{Prefix: at.Prefix})
			if err != nil {
				return err
			}
			return increment(t, db, "starts")
		})
		testutil.Equal(t, "starts", 10, count(t, at.open(t), "starts"))
	})
}

func TestNewerFormatIsRefused(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		at.open(t)
		testutil.Must(at.pool(t).Exec("INSERT INTO " + at.Prefix + "format VALUES (99)"))(t)
		_, err := sqlstore.New(t.Context(), at.pool(t), &sqlstore.Options{Prefix: at.Prefix})
		if err == nil || !strings.Contains(err.Error(), "format 99") || !strings.Contains(err.Error(), "upgrade") {
			t.Errorf("got %v, want the format and advice to upgrade", err)
		}
	})
}

func TestPrefixesShareADatabase(t *testing.T) {
	first := newSQLite(t)
	second := target{first.Driver, first.DSN, "other_"}
	testutil.Must(first.pool(t).Exec("CREATE TABLE records (id INTEGER)"))(t)
	testutil.Check(t, increment(t, first.open(t), "n"))
	testutil.Equal(t, "counts", []int{1, 0}, []int{count(t, first.open(t), "n"), count(t, second.open(t), "n")})
}

func TestSQLiteSyncsEveryCommit(t *testing.T) {
	at := newSQLite(t)
	at.open(t)
	var mode string
	var synchronous int
	testutil.Check(t, at.pool(t).QueryRow("SELECT * FROM pragma_journal_mode, pragma_synchronous").Scan(&mode, &synchronous))
	testutil.Equal(t, "the settings of a new connection", []any{"wal", 2 /* FULL */}, []any{mode, synchronous})
}

func TestNewRefuses(t *testing.T) {
	notes := newSQLite(t).DSN
	testutil.Check(t, os.WriteFile(notes, []byte(strings.Repeat("some notes\n", 100)), 0o600))
	for _, c := range []struct {
		reason, dsn string
		opts        sqlstore.Options
		want        string
	}{
		{"a prefix goes into statements", notes, sqlstore.Options{Prefix: "my shop"}, "prefix"},
		{"a timeout given without its unit", notes, sqlstore.Options{Timeout: 5}, "too short"},
		{"reads and updates each need a connection", notes, sqlstore.Options{MaxConns: 1}, "at least 2"},
		{"connections would not share their data", ":memory:", sqlstore.Options{}, "SetMaxOpenConns(1)"},
		{"another kind of file", notes, sqlstore.Options{}, "not a database"},
	} {
		_, err := sqlstore.New(t.Context(), target{Driver: "sqlite", DSN: c.dsn}.pool(t), &c.opts)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.reason, err, c.want)
		}
	}
}
