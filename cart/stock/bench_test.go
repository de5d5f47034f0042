package stock_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/pgtest"
	"github.com/storetools/storetools/internal/testutil"
)

const catalogSize = 100_000

// Of the products, one in ten has sold a unit, and 20 come in a rare size. Then the
// dearest 20 sell out, and then the dearest 2,000.
func BenchmarkListing(b *testing.B) {
	var data memory.Data
	for i := range catalogSize {
		v := catalog.Variant{ID: fmt.Sprint("v", i), Price: catalog.Money{Amount: int64(1000 + i)}, Stock: new(3), Choices: []catalog.Choice{{Name: "Size", Value: "M"}}}
		if i%5000 == 1 {
			v.Choices[0].Value = "4XL"
		}
		title := fmt.Sprint([]string{"Wool", "Cotton", "Linen", "Silk", "Felt", "Straw", "Fleece"}[i%7], " ", []string{"Hat", "Shirt", "Scarf"}[i%3], " ", i)
		data.Products = append(data.Products, &catalog.Product{ID: fmt.Sprint("p", i), Title: title, Variants: []catalog.Variant{v}})
	}
	store := testutil.Must(memory.New(data))(b)

	for _, name := range []string{"memory", "sqlite", "postgres"} {
		b.Run(name, func(b *testing.B) {
			store.Keep(openRecords(b, name))
			sellEach(b, store, 0, catalogSize-2000, 10, 1)
			sellEach(b, store, catalogSize-20, catalogSize, 1, 3)
			b.Run("20 sold out", func(b *testing.B) { benchmarkQueries(b, store) })
			sellEach(b, store, catalogSize-2000, catalogSize-20, 1, 3)
			b.Run("2000 sold out", func(b *testing.B) { benchmarkQueries(b, store) })
		})
	}
}

func openRecords(b *testing.B, name string) record.DB {
	driver, source, prefix := "sqlite", filepath.Join(b.TempDir(), "stock.db"), ""
	switch name {
	case "memory":
		return memory.NewRecords()
	case "postgres":
		driver = "pgx"
		source, prefix = pgtest.Tables(b)
	}
	pool := testutil.Must(sql.Open(driver, source))(b)
	b.Cleanup(func() { pool.Close() })
	return testutil.Must(sqlstore.New(b.Context(), pool, &sqlstore.Options{Prefix: prefix}))(b)
}

// sellEach sells units of every step-th variant in a range.
func sellEach(b *testing.B, store *storetools.Store, from, to, step, units int) {
	var all []stock.Line
	for i := from; i < to; i += step {
		all = append(all, stock.Line{VariantID: fmt.Sprint("v", i), Quantity: units})
	}
	for lines := range slices.Chunk(all, 200) {
		testutil.Check(b, store.Stock().Commit(b.Context(), lines[0].VariantID, lines))
	}
}

func benchmarkQueries(b *testing.B, store *storetools.Store) {
	inStock, soldOut := catalog.Filter{Availability: catalog.InStock}, catalog.Filter{Availability: catalog.OutOfStock}
	rare, bounded := inStock, inStock
	rare.Attributes, bounded.MinPrice = []catalog.Attribute{{Name: "size", Values: []string{"4XL"}}}, new(int64(95_000))
	for _, c := range []struct {
		name string
		q    catalog.Query
	}{
		{"search", catalog.Query{Text: "wool hat"}},
		{"search in stock", catalog.Query{Text: "wool hat", Filter: inStock}},
		{"rare size in stock", catalog.Query{Filter: rare}},
		{"price bound in stock", catalog.Query{Filter: bounded}},
		{"cheapest in stock", catalog.Query{Sort: catalog.PriceAscending, Filter: inStock}},
		{"deep page in stock", catalog.Query{Offset: 5000, Filter: inStock}},
		{"sold out", catalog.Query{Filter: soldOut}},
		{"sold out by price", catalog.Query{Sort: catalog.PriceAscending, Filter: soldOut}},
	} {
		c.q.Limit = 10
		list := func(b *testing.B) {
			if page := testutil.Must(store.Catalog().ListProducts(b.Context(), c.q))(b); len(page.Products) != 10 {
				b.Fatalf("got %d products", len(page.Products))
			}
		}
		b.Run(c.name, func(b *testing.B) {
			list(b) // builds the indexes
			for b.Loop() {
				list(b)
			}
		})
	}
}
