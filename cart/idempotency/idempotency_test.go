package idempotency_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/idempotency"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func ExampleDo() {
	log := idempotency.NewBook(memory.NewRecords(), "acme")
	parcels := 0
	for _, paper := range []string{"red", "red", "blue"} {
		call := idempotency.Call{Scope: []string{"ada", "gift_wrap"}, Key: "7c0f", Args: paper}
		parcel, err := idempotency.Do(context.Background(), log, call, func(context.Context, string) (int, idempotency.Outcome, error) {
			parcels++
			return parcels, idempotency.Done, nil
		})
		fmt.Println(parcel, errors.Is(err, idempotency.ErrConflict))
	}
	// Output:
	// 1 false
	// 1 false
	// 0 true
}

// A replica is a process's connection to the database, which it can lose.
type replica struct {
	record.DB
	dead atomic.Bool
}

func (r *replica) Update(ctx context.Context, fn func(record.Tx) error) error {
	if r.dead.Load() {
		return errors.New("killed")
	}
	return r.DB.Update(ctx, fn)
}

var call = idempotency.Call{Key: "key"}

// try returns the token of the run that gave the result, and whether it was this one.
func try(ctx context.Context, db record.DB, outcome idempotency.Outcome, during func(context.Context)) (token string, ran bool) {
	token, _ = idempotency.Do(ctx, idempotency.NewBook(db, "acme"), call, func(ctx context.Context, token string) (string, idempotency.Outcome, error) {
		if ran = true; during != nil {
			during(ctx)
		}
		return token, outcome, nil
	})
	return token, ran
}

func TestRepeats(t *testing.T) {
	for _, test := range []struct {
		why            string
		outcome        idempotency.Outcome
		after          time.Duration
		runs, ownToken bool
	}{
		{"a result is replayed", idempotency.Done, 47 * time.Hour, false, false},
		{"but not for ever", idempotency.Done, 49 * time.Hour, true, true},
		{"a refusal leaves no trace", idempotency.Unchanged, 0, true, true},
		{"an unknown outcome is tried again under its token", idempotency.Unknown, 0, true, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			db := memory.NewRecords()
			first, _ := try(t.Context(), db, test.outcome, nil)
			time.Sleep(test.after)
			if second, ran := try(t.Context(), db, idempotency.Done, nil); ran != test.runs || (second != first) != test.ownToken {
				t.Errorf("%s: ran is %v, and the tokens are %s and %s", test.why, ran, first, second)
			}
		})
	}
}

func TestARepeatOnAnotherReplica(t *testing.T) {
	for _, killed := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			db := memory.NewRecords()
			first, tokens := &replica{DB: db}, make(chan string)
			go func() {
				token, _ := try(t.Context(), first, idempotency.Done, func(context.Context) {
					first.dead.Store(killed)
					time.Sleep(40 * time.Second) // several leases
				})
				tokens <- token
			}()
			synctest.Wait()
			token, ran := try(t.Context(), &replica{DB: db}, idempotency.Done, nil)
			if want := <-tokens; ran != killed || token != want {
				t.Errorf("with killed %v: ran is %v, and the token is %s, want %s", killed, ran, token, want)
			}
		})
	}
}

func TestAResultThatIsTooLargeIsNotKept(t *testing.T) {
	book, runs := idempotency.NewBook(memory.NewRecords(), "acme"), 0
	write := func(context.Context, string) (string, idempotency.Outcome, error) {
		runs++
		return strings.Repeat("x", 1<<20), idempotency.Done, nil
	}
	testutil.Equal(t, "the first result's length", 1<<20, len(testutil.Must(idempotency.Do(t.Context(), book, call, write))(t)))
	_, err := idempotency.Do(t.Context(), book, call, write)
	testutil.Equal(t, "the repeat's code", idempotency.CodeNotKept, catalog.CodeOf(err))
	testutil.Equal(t, "runs", 1, runs)
}

func TestACallerWhoGivesUpCanComeBack(t *testing.T) {
	db := memory.NewRecords()
	ctx, giveUp := context.WithCancel(t.Context())
	first, _ := try(ctx, db, idempotency.Done, func(ctx context.Context) {
		if giveUp(); ctx.Err() != nil {
			t.Error("the write was canceled with its caller")
		}
	})
	if second, ran := try(t.Context(), db, idempotency.Done, nil); ran || second != first {
		t.Errorf("ran is %v, and the results are %s and %s", ran, first, second)
	}
}
