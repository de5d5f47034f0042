package sqlstore_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
)

// tunedShop opens the pool as docs/production.md advises.
func (at target) tunedShop(b *testing.B) *storetools.Store {
	pool := at.pool(b)
	pool.SetMaxIdleConns(16)
	return testutil.Must(newShop(testutil.Must(sqlstore.New(b.Context(), pool, &sqlstore.Options{Prefix: at.Prefix}))(b)))(b)
}

// benchmarkWrites has writers share b.N writes, each numbered, and each on disk
// before it returns.
func benchmarkWrites(b *testing.B, write func(store *storetools.Store, writer, n int) error) {
	for _, d := range databases {
		for _, writers := range []int{1, 16} {
			b.Run(fmt.Sprintf("%s/writers=%d", d.name, writers), func(b *testing.B) {
				store := d.create(b).tunedShop(b)
				shareWrites(b, writers, func(writer, n int) error { return write(store, writer, n) })
			})
		}
	}
}

func shareWrites(b *testing.B, writers int, write func(writer, n int) error) {
	var started atomic.Int64
	b.ResetTimer()
	testutil.Together(b, writers, func(writer int) (err error) {
		for n := 0; err == nil && started.Add(1) <= int64(b.N); n++ {
			err = write(writer, n)
		}
		return err
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "writes/s")
}

// A shopper makes 100 changes, the first of which creates their cart.
func BenchmarkCartWrites(b *testing.B) {
	benchmarkWrites(b, func(store *storetools.Store, writer, n int) error {
		_, err := session(store, fmt.Sprint(writer, "-", n/100)).Edit(b.Context(), cart.Add(oneOfEach("hat")...))
		return err
	})
}

func BenchmarkMessageWrites(b *testing.B) {
	benchmarkWrites(b, func(store *storetools.Store, writer, n int) (err error) {
		id, m := fmt.Sprint(writer, "-", n/20), conversation.Message{From: conversation.FromCustomer, Text: "Where is my order?"}
		if n%20 == 0 {
			_, err = store.Conversations().Start(b.Context(), conversation.Conversation{ID: id}, m)
		} else {
			_, err = store.Conversations().Post(b.Context(), id, m)
		}
		return err
	})
}
