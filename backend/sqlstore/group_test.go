package sqlstore_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
)

// An update starts from what its process has just read. Whatever another replica
// has done since, the run that counts must have seen it.
func TestUpdateSeesOtherReplicas(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		here, there := at.open(t), at.open(t)
		set := func(db record.DB, key string, n int) {
			testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) error {
				if n == 0 {
					tx.Delete(key)
					return nil
				}
				return record.Save(tx, key, n, 0)
			}))
		}
		refusal := errors.New("no")
		endings := map[string]func(record.Tx, string) error{
			"writes it":      func(tx record.Tx, key string) error { return record.Save(tx, key, 9, 0) },
			"writes another": func(tx record.Tx, key string) error { return record.Save(tx, key+"/copy", 9, 0) },
			"deletes it":     func(tx record.Tx, key string) error { tx.Delete(key); return nil },
			"writes nothing": func(record.Tx, string) error { return nil },
			"refuses":        func(record.Tx, string) error { return refusal },
		}
		for name, end := range endings {
			for _, values := range [][2]int{{0, 1}, {1, 2}, {1, 0}} {
				key := record.Key(name, fmt.Sprint(values))
				set(there, key, values[0])
				testutil.Equal(t, "read", values[0], count(t, here, key))
				set(there, key, values[1])
				var seen int
				err := here.Update(t.Context(), func(tx record.Tx) (err error) {
					seen, _, err = record.Load[int](t.Context(), tx, key)
					return errors.Join(err, end(tx, key))
				})
				if seen != values[1] || err != nil && !errors.Is(err, refusal) {
					t.Errorf("an update that %s saw %d after a change of %v, with error %v", name, seen, values, err)
				}
			}
		}
	})
}

// Transfers that refuse or panic share commits with those that go through.
func TestSharedCommitsKeepUpdatesApart(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		const accounts = 12
		replicas, refusal := []record.DB{at.open(t), at.open(t)}, errors.New("no")
		var want [accounts]atomic.Int64
		transfer := func(db record.DB, from, to, fate int) (err error) {
			defer func() {
				if recover() != nil {
					err = refusal
				}
			}()
			return db.Update(t.Context(), func(tx record.Tx) error {
				for account, amount := range map[int]int{from: -1, to: 1} {
					if err := record.Change(t.Context(), tx, fmt.Sprint(account), 0, func(n *int) error { *n += amount; return nil }); err != nil {
						return err
					}
				}
				switch fate {
				case 0:
					return refusal
				case 1:
					panic(refusal)
				}
				return nil
			})
		}
		testutil.Together(t, 24, func(i int) error {
			random := rand.New(rand.NewPCG(uint64(i), 7))
			for range 12 {
				from, fate := random.IntN(accounts), random.IntN(8)
				to := (from + 1 + random.IntN(accounts-1)) % accounts
				switch err := transfer(replicas[i%2], from, to, fate); {
				case err == nil && fate > 1:
					want[from].Add(-1)
					want[to].Add(1)
				case fate > 1 || !errors.Is(err, refusal):
					return fmt.Errorf("fate %d: %w", fate, err)
				}
			}
			return nil
		})
		for i := range want {
			testutil.Equal(t, fmt.Sprint("account ", i), int(want[i].Load()), count(t, replicas[0], fmt.Sprint(i)))
		}
	})
}
