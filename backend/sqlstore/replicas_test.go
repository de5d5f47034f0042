package sqlstore_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// A pair is two processes with no sticky routing between them.
type pair [2]*process

// race makes n calls at once, by turns on each process, and counts their answers.
func (p pair) race(t *testing.T, n int, method string, args func(i int) []string) map[string]int {
	var mu sync.Mutex
	answers := map[string]int{}
	testutil.Together(t, n, func(i int) error {
		answer, err := p[i%2].call(method, args(i)...)
		mu.Lock()
		defer mu.Unlock()
		answers[answer]++
		return err
	})
	return answers
}

func same(args ...string) func(int) []string { return func(int) []string { return args } }

func TestTwoProcesses(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		p := pair{startProcess(t, replicaConfig{Target: at}), startProcess(t, replicaConfig{Target: at})}
		p.race(t, 2, "Show", same("nobody")) // both have started, on an empty database
		store := at.shop(t)
		testutil.Equal(t, "sample orders", 1, len(ordersOf(t, store, "sample")))

		t.Run("stale cart", func(t *testing.T) {
			testutil.Must(p[0].call("Add", "bo", "hat"))(t)
			testutil.Must(p[0].call("Show", "bo"))(t)
			testutil.Equal(t, "after the other process showed the cart", "replaced", testutil.Must(p[1].call("Replace", "bo", "mug"))(t))
			testutil.Must(p[0].call("Add", "bo", "hat"))(t)
			testutil.Equal(t, "after the other process changed it", "stale", testutil.Must(p[1].call("Replace", "bo", "vase"))(t))
			testutil.Equal(t, "units", 2, unitsInCart(t, store, "bo"))
		})

		t.Run("concurrent adds", func(t *testing.T) {
			testutil.Equal(t, "carts", 1, len(p.race(t, 50, "Add", same("cy", "hat"))))
			testutil.Equal(t, "units", 50, unitsInCart(t, store, "cy"))
		})

		t.Run("last unit", func(t *testing.T) {
			before := charges(t, store)
			var ids []string
			for id := range p.race(t, 10, "Open", same("vase", "hat")) {
				ids = append(ids, id)
			}
			numbers := p.race(t, 10, "Pay", func(i int) []string { return []string{ids[i], ""} })
			testutil.Equal(t, "buyers turned away", 9, numbers[""])
			testutil.Equal(t, "charges, vases and hats", []int{1, 0, plenty - 1}, []int{charges(t, store) - before, stockOf(t, store, "vase"), stockOf(t, store, "hat")})
		})

		for name, key := range map[string]string{"completion with one key": "key", "completion with no key": ""} {
			t.Run(name, func(t *testing.T) {
				tally := func(less int) []int {
					return []int{charges(t, store) - less, len(ordersOf(t, store, "ada")) - less, plenty - stockOf(t, store, "mug") - less}
				}
				before := tally(0)
				numbers := p.race(t, 20, "Pay", same(testutil.Must(p[0].call("Open", "mug"))(t), key))
				if key == "" {
					delete(numbers, "") // told that the payment is under way
				}
				testutil.Equal(t, "different answers", 1, len(numbers))
				testutil.Equal(t, "charges, orders and mugs sold, less one", before, tally(1))
			})
		}

		t.Run("one card", func(t *testing.T) {
			approvals := approval.NewService(store.Records, nil, "", nil)
			a := testutil.Must(approvals.Create(t.Context(), "ada", terms))(t)
			testutil.Must(approvals.Decide(t.Context(), "ada", a.ID, a.Revision, true))(t)
			testutil.Equal(t, "claims", map[string]int{"card: true": 1, "card: false": 19}, p.race(t, 20, "Claim", same(a.ID)))
			testutil.Equal(t, "calls of each issuer", map[string]int{"0": 1, "1": 1}, p.race(t, 2, "CardsIssued", same()))
		})

		t.Run("one sender", func(t *testing.T) {
			in, want := newInbox(t, http.StatusOK), map[string]int{}
			in.subscribe(t, store)
			for i := range 40 {
				want[fmt.Sprint(i)] = 1
			}
			p.race(t, len(want), "Post", func(i int) []string { return []string{"sample", fmt.Sprint(i)} })
			testutil.Equal(t, "deliveries", want, in.await(len(want)))
		})
	})
}

var terms = approval.Terms{
	Merchant: catalog.Link{Title: "Kiln", URL: "https://kiln.example"}, Currency: "USD", Limit: 2000,
	Lines:  []approval.Line{{Title: "Bowl", Quantity: 1, Price: 2000}},
	Totals: []approval.Total{{Type: "total", Amount: 2000}},
}
