package storetools_test

import (
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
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
	with := func(db record.DB, key ...string) record.DB {
		testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) error { return record.Save(tx, record.Key(key...), 1, 0) }))
		return db
	}
	const alice, bob = "https://mall.example/alice/", "https://mall.example/bob"

	db := memory.NewRecords()
	testutil.Equal(t, "a path", "mall.example/alice", open(db, alice, "a"))
	testutil.Equal(t, "a port", "mall.example:8081", open(db, "http://mall.example:8081", "a"))
	testutil.Equal(t, "the usual port", "mall.example", open(db, "https://mall.example:443/", "a"))
	testutil.Equal(t, "beside the host's own shop", "mall.example/bob", open(with(db, "order", "mall.example", "1"), bob, "a"))

	db = with(memory.NewRecords(), "team", "mall.example")
	testutil.Equal(t, "with records under the host", "mall.example", open(db, alice, "a"))
	testutil.Equal(t, "a second shop", "mall.example/bob", open(db, bob, "a"))
	testutil.Equal(t, "after a restart", "mall.example", open(db, alice, "a"))

	db = with(memory.NewRecords(), "stock", "mall.example", "gid://shopify/Product/1")
	testutil.Equal(t, "a new shop that starts first", "mall.example/bob", open(db, bob, "b"))
	testutil.Equal(t, "the shop whose stock it is", "mall.example", open(db, alice, "gid://shopify/Product/1"))
}
