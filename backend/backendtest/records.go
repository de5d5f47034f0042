package backendtest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
)

// recordChecks lists the checks that need a bare database.
var recordChecks = []struct {
	name string
	run  func(*testing.T, record.DB)
}{
	{"ReadAndWrite", checkReadAndWrite},
	{"AllOrNothing", checkAllOrNothing},
	{"List", checkList},
	{"Expiry", checkExpiry},
	{"Isolation", checkIsolation},
	{"OneCard", checkOneCard},
	{"Idempotency", checkIdempotency},
}

// RunRecords checks a database: first by itself, and then with all of [Run] on
// a store that keeps its state there. For each check it calls open, which
// returns an empty database.
func RunRecords(t *testing.T, open func(t *testing.T) record.DB) {
	for _, c := range recordChecks {
		t.Run("Records/"+c.name, func(t *testing.T) { c.run(t, open(t)) })
	}
	Run(t, func(t *testing.T, data memory.Data) *storetools.Store {
		s := testutil.Must(memory.New(data))(t)
		s.Keep(open(t))
		return s
	})
}

func put(t *testing.T, db record.DB, expires time.Time, keys ...string) {
	t.Helper()
	err := db.Update(t.Context(), func(tx record.Tx) error {
		for _, key := range keys {
			tx.Put(record.Record{Key: key, Value: fmt.Appendf(nil, "%q", key), Expires: expires})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func present(t *testing.T, g record.Getter, keys ...string) []bool {
	t.Helper()
	var got []bool
	for _, v := range testutil.Must(g.Get(t.Context(), keys...))(t) {
		got = append(got, v != nil)
	}
	return got
}

func listKeys(t *testing.T, db record.DB, r record.Range) (keys []string) {
	t.Helper()
	for _, rec := range testutil.Must(db.List(t.Context(), r))(t) {
		testutil.Equal(t, "value", fmt.Sprintf("%q", rec.Key), string(rec.Value))
		keys = append(keys, rec.Key)
	}
	return keys
}

func checkReadAndWrite(t *testing.T, db record.DB) {
	odd := record.Key("it's", "100%_\x00é", strings.Repeat("long", 1000))
	put(t, db, time.Time{}, "a", "b", odd)
	testutil.Equal(t, "present", []bool{true, false, true, true, true}, present(t, db, "a", "A", "b", odd, "a"))
	err := db.Update(t.Context(), func(tx record.Tx) error {
		tx.Delete("a")
		tx.Delete("never")
		if err := errors.Join(record.Save(tx, "b", "é\x00", 0), record.Save(tx, "c", 1, 0)); err != nil {
			return err
		}
		testutil.Equal(t, "present within the update", []bool{false, true, true}, present(t, tx, "a", "b", "c"))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	testutil.Equal(t, "values", []*string{nil, new("é\x00")}, testutil.Must(record.LoadAll[string](t.Context(), db, "a", "b"))(t))

	many := make([]string, 3000)
	for i := range many {
		many[i] = fmt.Sprint("many/", i)
	}
	put(t, db, time.Time{}, many...)
	testutil.Equal(t, "the last of many", true, present(t, db, many...)[len(many)-1])
}

func checkAllOrNothing(t *testing.T, db record.DB) {
	put(t, db, time.Time{}, "a")
	write := func(ctx context.Context, result error) error {
		return db.Update(ctx, func(tx record.Tx) error {
			tx.Delete("a")
			tx.Put(record.Record{Key: "b", Value: []byte("1")})
			return result
		})
	}
	failure := errors.New("no")
	if err := write(t.Context(), failure); !errors.Is(err, failure) {
		t.Errorf("got error %v, want the function's own", err)
	}
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := write(canceled, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("with a canceled context, got error %v", err)
	}
	func() {
		defer func() { testutil.Equal(t, "the panic", any("no"), recover()) }()
		_ = db.Update(t.Context(), func(tx record.Tx) error {
			present(t, tx, "a")
			tx.Delete("a")
			panic("no")
		})
	}()
	testutil.Equal(t, "present", []bool{true, false}, present(t, db, "a", "b"))
	put(t, db, time.Time{}, "a") // would hang if the panic had left a lock behind
}

func checkList(t *testing.T, db record.DB) {
	put(t, db, time.Time{}, "k/b", "k/B", "k/_", "k/a", "k/~", "k", "k0", "j/a", "K/a", "k%/a")
	for _, c := range []struct {
		reason string
		r      record.Range
		want   []string
	}{
		{"byte order", record.Range{Prefix: "k/"}, []string{"k/B", "k/_", "k/a", "k/b", "k/~"}},
		{"reverse", record.Range{Prefix: "k/", Reverse: true, Limit: 2}, []string{"k/~", "k/b"}},
		{"after", record.Range{Prefix: "k/", After: "k/_", Limit: 2}, []string{"k/a", "k/b"}},
		{"after, in reverse", record.Range{Prefix: "k/", After: "k/a", Reverse: true}, []string{"k/_", "k/B"}},
		{"after a key below the prefix", record.Range{Prefix: "k/", After: "a", Limit: 1}, []string{"k/B"}},
		{"after a key above it, in reverse", record.Range{Prefix: "k/", After: "z", Reverse: true, Limit: 1}, []string{"k/~"}},
		{"a prefix is no pattern", record.Range{Prefix: "k%"}, []string{"k%/a"}},
		{"no prefix", record.Range{Limit: 2}, []string{"K/a", "j/a"}},
	} {
		testutil.Equal(t, c.reason, c.want, listKeys(t, db, c.r))
	}
}

func checkExpiry(t *testing.T, db record.DB) {
	put(t, db, time.Now().Add(-time.Minute), "past", "renewed")
	put(t, db, time.Now().Add(time.Hour), "soon")
	put(t, db, time.Time{}, "renewed")
	testutil.Equal(t, "present", []bool{false, true, true}, present(t, db, "past", "renewed", "soon"))
	testutil.Equal(t, "listed", []string{"renewed"}, listKeys(t, db, record.Range{Limit: 1}))
}

// checkIsolation counts on two records that start absent, taken in both orders.
func checkIsolation(t *testing.T, db record.DB) {
	const writers = 20
	testutil.Together(t, writers, func(i int) error {
		keys := []string{"x", "y", "x"}[i%2:][:2]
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
	})
	testutil.Equal(t, "counts", []*int{new(writers), new(writers)}, testutil.Must(record.LoadAll[int](t.Context(), db, "x", "y"))(t))
}
