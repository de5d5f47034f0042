package storetools_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/internal/testutil"
)

func TestDefaultShopIDs(t *testing.T) {
	// open returns the id of a shop that sells one product.
	open := func(db record.DB, url, productID string) string {
		store := testutil.Must(memory.New(memory.Data{
			Shop:     catalog.Shop{URL: url},
			Products: []*catalog.Product{{ID: productID, Title: "Hat", Variants: make([]catalog.Variant, 1)}},
		}))(t)
		store.Keep(db)
		testutil.Check(t, store.Check())
		return store.Shop.ID
	}
	const alice, bob = "https://mall.example/alice/", "https://mall.example/bob"

	db := memory.NewRecords()
	testutil.Equal(t, "a path", "mall.example/alice", open(db, alice, "a"))
	testutil.Equal(t, "a port", "mall.example:8081", open(db, "http://mall.example:8081", "a"))
	testutil.Equal(t, "the usual port", "mall.example", open(db, "https://mall.example:443/", "a"))
	testutil.Equal(t, "beside the host's own shop", "mall.example/bob", open(with(t, db, "order", "mall.example", "1"), bob, "a"))

	db = with(t, memory.NewRecords(), "team", "mall.example")
	testutil.Equal(t, "with records under the host", "mall.example", open(db, alice, "a"))
	testutil.Equal(t, "a second shop", "mall.example/bob", open(db, bob, "a"))
	testutil.Equal(t, "after a restart", "mall.example", open(db, alice, "a"))

	db = with(t, memory.NewRecords(), "stock", "mall.example", "gid://shopify/Product/1")
	testutil.Equal(t, "a new shop that starts first", "mall.example/bob", open(db, bob, "b"))
	testutil.Equal(t, "the shop whose stock it is", "mall.example", open(db, alice, "gid://shopify/Product/1"))
}

func TestDefaultShopIDInAnyOrder(t *testing.T) {
	const alice, bob = "https://mall.example/alice", "https://mall.example/bob"
	var logged bytes.Buffer
	shop := func(url string) *storetools.Store {
		logged.Reset()
		store := testutil.Must(memory.New(memory.Data{Shop: catalog.Shop{URL: url}}))(t)
		store.Logger = slog.New(slog.NewTextHandler(&logged, nil))
		return store
	}
	kept := func(store *storetools.Store, db record.DB) string {
		store.Keep(db)
		testutil.Check(t, store.Check())
		return store.Shop.ID
	}
	format1 := func() record.DB { return with(t, memory.NewRecords(), "order", "mall.example", "1") }

	t.Run("Records is assigned", func(t *testing.T) {
		store := shop(alice)
		store.Records = format1()
		testutil.Contains(t, fmt.Sprint(store.Check()), `set Shop.ID = "mall.example"`)
		store.Shop.ID = "mall.example"
		testutil.Check(t, store.Check())
	})
	t.Run("the URL changes", func(t *testing.T) {
		store, db := shop(alice), format1()
		store.Shop.URL = "https://alice.example"
		testutil.Equal(t, "before Keep", "mall.example", kept(store, db))
		store.Shop.URL = bob
		testutil.Equal(t, "after Keep", "mall.example", kept(store, db))
	})
	t.Run("Keep is called twice", func(t *testing.T) {
		store := shop(alice)
		testutil.Equal(t, "first", "mall.example", kept(store, format1()))
		testutil.Equal(t, "second", "mall.example/alice", kept(store, with(t, memory.NewRecords(), "order", "mall.example/alice", "1")))
	})
	t.Run("replicas start together", func(t *testing.T) {
		db, ids := format1(), make([]string, 8)
		var starting sync.WaitGroup
		for i := range ids {
			store := shop(alice)
			starting.Go(func() { store.Keep(db); ids[i] = store.Shop.ID })
		}
		starting.Wait()
		testutil.Equal(t, "ids", []string{"mall.example"}, slices.Compact(ids))
	})
	t.Run("two shops shared the records", func(t *testing.T) {
		db := format1()
		kept(shop(alice), db)
		testutil.Equal(t, "the first one's log", "", logged.String())
		testutil.Equal(t, "the second", "mall.example/bob", kept(shop(bob), db))
		testutil.Contains(t, logged.String(), "set Shop.ID to that name")
	})
	t.Run("a shop names its id", func(t *testing.T) {
		store, db := shop(alice), format1()
		store.Shop.ID = "mall.example"
		kept(store, db)
		testutil.Equal(t, "a new shop", "mall.example/bob", kept(shop(bob), db))
	})
	t.Run("a key is made before Keep", func(t *testing.T) {
		store, db := shop(alice), format1()
		_, _, err := apikey.NewBook(db).Create(t.Context(), store.Shop.ID, "bot")
		testutil.Check(t, err)
		testutil.Equal(t, "the id", "mall.example", kept(store, db))
		testutil.Contains(t, logged.String(), "make them after Keep")
	})
}

// with adds a record to db.
func with(t *testing.T, db record.DB, key ...string) record.DB {
	testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) error { return record.Save(tx, record.Key(key...), 1, 0) }))
	return db
}
