package sqlstore_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/rpc"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
)

var crashRounds = 3 // 100 under the build tag soak

// A ledger is what the processes acknowledged before they were killed.
type ledger struct {
	adds     map[string]int    // by shopper
	messages []string          // ids
	orders   map[string]string // number by checkout; empty if Pay gave no answer
	caught   []string          // checkouts that were charged, and had no order
}

func TestKilledWhileWriting(t *testing.T) {
	onEach(t, func(t *testing.T, at target) {
		in := newInbox(t, http.StatusOK)
		// Closing this pool leaves it to each new process to recover the database.
		t.Run("subscribe", func(t *testing.T) { in.subscribe(t, at.shop(t)) })

		config := replicaConfig{Target: at, WebhookTimeout: time.Second} // so that a dead sender's lease is short
		acked := &ledger{adds: map[string]int{}, orders: map[string]string{}}
		random := rand.New(rand.NewPCG(1, 2))
		for round := range crashRounds {
			acked.writeUntilKilled(t, startProcess(t, config), round, time.Duration(random.Int64N(int64(100*time.Millisecond))))
		}
		last := startProcess(t, config)
		testutil.Must(last.call("Show", "nobody"))(t)

		store := at.shop(t)
		for shopper, adds := range acked.adds {
			// The add that was under way may have been made, but not in part.
			if units := unitsInCart(t, store, shopper); units != 2*adds && units != 2*adds+2 {
				t.Errorf("%s has %d units after %d adds of two", shopper, units, adds)
			}
		}
		acked.checkMessages(t, store, in)
		last.kill()

		// A payment is settled only when the process that made it must have given up.
		later := time.Now().Add(10 * time.Minute)
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(later))
			store := at.shop(t)
			testutil.Check(t, store.CheckoutService().Settle(t.Context()))
			acked.checkOrders(t, store)
		})
		t.Logf("%d kills, during %d messages and %d checkouts", crashRounds, len(acked.messages), len(acked.orders)+len(acked.caught))
	})
}

// writeUntilKilled runs three writers, and kills p a while after each has written.
func (l *ledger) writeUntilKilled(t *testing.T, p *process, round int, wait time.Duration) {
	id := testutil.Must(p.call("Open", "hat", "mug"))(t)
	testutil.Must(p.call("PayAndHang", id))(t)
	l.caught = append(l.caught, id)

	shopper := fmt.Sprint("shopper-", round)
	writers := []func(n int) error{
		func(int) error {
			_, err := p.call("Add", shopper, "hat", "mug")
			if err == nil {
				l.adds[shopper]++
			}
			return err
		},
		func(n int) error {
			id := fmt.Sprint(round, "-", n)
			_, err := p.call("Post", "sample", id)
			if err == nil {
				l.messages = append(l.messages, id)
			}
			return err
		},
		func(int) error {
			id, err := p.call("Open", "hat", "mug")
			if err == nil {
				l.orders[id], err = p.call("Pay", id, id)
			}
			return err
		},
	}
	var begun, ended sync.WaitGroup
	for _, write := range writers {
		begun.Add(1)
		ended.Go(func() {
			err := write(0)
			begun.Done()
			if err != nil {
				t.Errorf("the first write of round %d: %v", round, err)
			}
			for n := 1; err == nil; n++ {
				err = write(n)
			}
			if _, answered := errors.AsType[rpc.ServerError](err); answered {
				t.Errorf("round %d: %v", round, err)
			}
		})
	}
	begun.Wait()
	time.Sleep(wait)
	p.kill()
	ended.Wait()
}

func (l *ledger) checkMessages(t *testing.T, store *storetools.Store, in *inbox) {
	var stored []string
	for _, m := range testutil.Must(store.Conversations().Messages(t.Context(), "sample"))(t) {
		stored = append(stored, m.ID)
	}
	testutil.Equal(t, "lost messages", []string{}, slices.DeleteFunc(slices.Clone(l.messages), func(id string) bool { return slices.Contains(stored, id) }))

	// A message, its conversation, the index and the event are one write.
	listed := testutil.Must(store.Conversations().List(t.Context(), conversation.Query{}))(t).Conversations
	testutil.Equal(t, "conversations listed", 1, len(listed))
	testutil.Equal(t, "last message", stored[len(stored)-1], listed[0].LastMessage)
	testutil.Equal(t, "messages delivered", slices.Sorted(slices.Values(stored)), slices.Sorted(maps.Keys(in.await(len(stored)))))
}

func (l *ledger) checkOrders(t *testing.T, store *storetools.Store) {
	// Read first, since reading a checkout would settle it too.
	orders := ordersOf(t, store, "ada")
	n := len(orders)
	testutil.Equal(t, "charges, hats sold and mugs sold", []int{n, n, n}, []int{charges(t, store), plenty - stockOf(t, store, "hat"), plenty - stockOf(t, store, "mug")})
	for i := range n {
		testutil.Must(store.OrderFinder().OrderByNumber(t.Context(), strconv.Itoa(1001+i)))(t)
	}
	testutil.Equal(t, "sample orders", 1, len(ordersOf(t, store, "sample")))

	for _, id := range l.caught {
		testutil.Equal(t, "a checkout caught after its charge", checkout.Completed, testutil.Must(store.CheckoutService().Checkout(t.Context(), id))(t).Status)
	}
	for id, number := range l.orders {
		c := testutil.Must(store.CheckoutService().Checkout(t.Context(), id))(t)
		if c.Status == checkout.InProgress || number != "" && (c.Order == nil || c.Order.Number != number) {
			t.Errorf("the checkout of order %q is %s", number, c.Status)
		}
	}
}
