package stock_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// Of 100,000 products, one in ten has sold a unit, the last 2,000 have sold out, and
// 20 come in a rare size.
func BenchmarkListing(b *testing.B) {
	var data memory.Data
	var sales []stock.Line
	for i := range 100_000 {
		v := catalog.Variant{ID: fmt.Sprint("v", i), Price: catalog.Money{Amount: int64(1000 + i)}, Stock: new(3), Choices: []catalog.Choice{{Name: "Size", Value: "M"}}}
		if i%5000 == 1 {
			v.Choices[0].Value = "4XL"
		}
		if i >= 98_000 {
			sales = append(sales, stock.Line{VariantID: v.ID, Quantity: 3})
		} else if i%10 == 0 {
			sales = append(sales, stock.Line{VariantID: v.ID, Quantity: 1})
		}
		title := fmt.Sprint([]string{"Wool", "Cotton", "Linen", "Silk", "Felt", "Straw", "Fleece"}[i%7], " ", []string{"Hat", "Shirt", "Scarf"}[i%3], " ", i)
		data.Products = append(data.Products, &catalog.Product{ID: fmt.Sprint("p", i), Title: title, Variants: []catalog.Variant{v}})
	}
	store := testutil.Must(memory.New(data))(b)
	pool := testutil.Must(sql.Open("sqlite", filepath.Join(b.TempDir(), "stock.db")))(b)
	defer pool.Close()
	rare := []catalog.Attribute{{Name: "size", Values: []string{"4XL"}}}

	for name, db := range map[string]record.DB{"memory": memory.NewRecords(), "sqlite": testutil.Must(sqlstore.New(b.Context(), pool, nil))(b)} {
		store.Keep(db)
		for i := 0; i < len(sales); i += 200 {
			testutil.Check(b, store.Stock().Commit(b.Context(), fmt.Sprint(i), sales[i:i+200]))
		}
		for _, c := range []struct {
			name string
			q    catalog.Query
		}{
			{"search", catalog.Query{Text: "wool hat"}},
			{"search in stock", catalog.Query{Text: "wool hat", Filter: catalog.Filter{Availability: catalog.InStock}}},
			{"sold out", catalog.Query{Filter: catalog.Filter{Availability: catalog.OutOfStock}}},
			{"sold out by price", catalog.Query{Sort: catalog.PriceAscending, Filter: catalog.Filter{Availability: catalog.OutOfStock}}},
			{"rare size in stock", catalog.Query{Filter: catalog.Filter{Availability: catalog.InStock, Attributes: rare}}},
			{"deep page in stock", catalog.Query{Offset: 5000, Filter: catalog.Filter{Availability: catalog.InStock}}},
		} {
			c.q.Limit = 10
			list := func(b *testing.B) {
				if page := testutil.Must(store.Catalog().ListProducts(b.Context(), c.q))(b); len(page.Products) != 10 {
					b.Fatalf("got %d products", len(page.Products))
				}
			}
			list(b) // builds the indexes
			b.Run(name+"/"+c.name, func(b *testing.B) {
				for b.Loop() {
					list(b)
				}
			})
		}
	}
}
