package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/testutil"
)

// buyUntilKilled is the child process. It says when it has got going.
func buyUntilKilled(t *testing.T, file string) {
	store := testutil.Must(openStore(t.Context(), openDB(t, file), "https://own.example"))(t)
	var buyers sync.WaitGroup
	for _, token := range []string{paytest.Approve, paytest.Approve, paytest.Decline, paytest.Timeout, paytest.Lost} {
		buyers.Go(func() {
			for !t.Failed() {
				buy(t, store, "30", 2, token)
				fmt.Println("bought")
			}
		})
	}
	buyers.Wait()
}

func TestKilledWhileSelling(t *testing.T) {
	if file := os.Getenv("OWNSTORE_BUY_FROM"); file != "" {
		buyUntilKilled(t, file)
		return
	}
	const units = 100_000
	file := filepath.Join(t.TempDir(), "shop.db")
	testutil.Must(openDB(t, file).Exec(fmt.Sprint(`UPDATE variants SET stock = `, units)))(t)
	for round := range 6 {
		child := exec.Command(os.Args[0], "-test.run=^TestKilledWhileSelling$")
		child.Env = append(os.Environ(), "OWNSTORE_BUY_FROM="+file)
		lines := bufio.NewScanner(testutil.Must(child.StdoutPipe())(t))
		testutil.Check(t, child.Start())
		for n := 0; n < 3+round && lines.Scan(); n++ {
			testutil.Equal(t, "the child's output", "bought", lines.Text())
		}
		time.Sleep(time.Duration(round) * time.Millisecond)
		testutil.Check(t, child.Process.Kill())
		_ = child.Wait() // it reports the signal
	}

	killed := time.Now()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(killed.Add(10 * time.Minute)))
		db := openDB(t, file)
		store := testutil.Must(openStore(t.Context(), db, "https://own.example"))(t)
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		testutil.Check(t, store.Run(ctx))

		var orders, sold, holds, events int
		testutil.Check(t, db.QueryRow(`SELECT (SELECT count(checkout_key) FROM orders), ? - stock, (SELECT count(*) FROM holds),
			(SELECT count(DISTINCT order_number) FROM events) FROM variants WHERE id = 30`, units).Scan(&orders, &sold, &holds, &events))
		paid := len(testutil.Must(paytest.NewGateway(store.Records).Charged(t.Context()))(t))
		testutil.Equal(t, "some were paid for", true, paid > 0)
		testutil.Equal(t, "orders, units sold, holds and events", []int{paid, 2 * paid, 0, paid}, []int{orders, sold, holds, events})
	})
}
