package stock_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
)

const jacket = "gid://shopify/ProductVariant/11"

func ExampleBook_Set() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	if err := store.Stock().Set(ctx, jacket, 40); err != nil {
		log.Fatal(err)
	}
	items, err := store.Catalog().Items(ctx, []string{jacket})
	fmt.Println(*items[jacket].Variant.Stock, err)
	// Output: 40 <nil>
}

func TestSalesOutlastARestartButNotARecount(t *testing.T) { synctest.Test(t, testSales) }

func testSales(t *testing.T) {
	ctx, db := t.Context(), memory.NewRecords()
	// sell starts a store whose file has this count, sells, and returns what is left.
	sell := func(counted, n int) int {
		data := backendtest.Data()
		data.Products[0].Variants[0].Stock = &counted
		store, err := memory.New(data)
		if err != nil {
			t.Fatal(err)
		}
		store.Keep(db)
		units, err := store.Stock().Prepare(ctx, map[string]int{jacket: n})
		if err == nil {
			err = db.Update(ctx, func(tx record.Tx) error { return store.Stock().Take(ctx, tx, units) })
		}
		if shortage, ok := errors.AsType[*stock.Shortage](err); ok {
			return -shortage.Left
		}
		items, itemsErr := store.Catalog().Items(ctx, []string{jacket})
		if err := errors.Join(err, itemsErr); err != nil {
			t.Fatal(err)
		}
		return *items[jacket].Variant.Stock
	}
	if got := fmt.Sprint(sell(5, 2), sell(5, 2), sell(5, 2), sell(9, 1)); got != "3 1 -1 8" {
		t.Errorf("units left: got %s, want 3 1 -1 8 (negative for a shortage)", got)
	}
	if got := fmt.Sprint(sell(5, 1), sell(9, 1), sell(5, 1)); got != "7 6 5" {
		t.Errorf("with replicas on the old and the new file: got %s, want 7 6 5", got)
	}
	time.Sleep(time.Hour)
	if got := sell(5, 1); got != 4 {
		t.Errorf("with the old quantity as a later count: got %d, want 4", got)
	}
}

func TestOneSaleOfSeveralVariants(t *testing.T) {
	ctx := t.Context()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		t.Fatal(err)
	}
	// The first two share a product, and so a record.
	units, err := store.Stock().Prepare(ctx, map[string]int{"11": 2, "12": 1, "61": 10})
	if err == nil {
		err = store.Records.Update(ctx, func(tx record.Tx) error { return store.Stock().Take(ctx, tx, units) })
	}
	items, itemsErr := store.Catalog().Items(ctx, []string{"11", "12", "61"})
	if err := errors.Join(err, itemsErr); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(*items["11"].Variant.Stock, *items["12"].Variant.Stock, *items["61"].Variant.Stock); got != "3 2 30" {
		t.Errorf("units left: got %s, want 3 2 30", got)
	}
}

func TestListingWithAnyLimit(t *testing.T) {
	store, err := memory.New(backendtest.Data())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second) // a fault here is an endless loop
	defer cancel()
	for _, c := range []struct {
		reason              string
		offset, limit, want int
	}{
		{"no limit", 0, math.MaxInt, 5},
		{"no limit, past the first", 1, math.MaxInt, 4},
		{"an offset past everything", math.MaxInt, 1, 0},
		{"a negative limit is none", 0, -1, 0},
		{"a negative offset is the start", -9, 3, 3},
	} {
		for _, f := range []catalog.Filter{{Availability: catalog.InStock}, {MinPrice: new(int64(1900))}} {
			page, err := store.Catalog().ListProducts(ctx, catalog.Query{Filter: f, Offset: c.offset, Limit: c.limit})
			if err != nil {
				t.Fatalf("%s: %v", c.reason, err)
			}
			if len(page.Products) != c.want {
				t.Errorf("%s: got %d products, want %d", c.reason, len(page.Products), c.want)
			}
		}
	}
}
