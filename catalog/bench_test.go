package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// manyProducts returns n products in 20 types, each in three sizes. One in 5,000 also comes
// in 5XL, one in 5,000 is sold out, and one in 5,000 costs under $5.
func manyProducts(n int) []*catalog.Product {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(list string) string { words := strings.Fields(list); return words[random.IntN(len(words))] }
	const adjectives = "Alpine Trail Urban Classic Wool Cotton Linen Storm Summit Harbor Field Canvas Merino Quilted Travel Ridge"
	products := make([]*catalog.Product, n)
	for i := range products {
		kind := pick("Jacket Shirt Hat Glove Sock Boot Belt Scarf Vest Dress Skirt Sweater Bag Sandal Parka Blazer Legging Cap Robe Tie")
		p := &catalog.Product{
			Title: fmt.Sprint(pick(adjectives), " ", pick(adjectives), " ", kind, " ", i), Type: kind, Vendor: fmt.Sprint("Maker", random.IntN(200)),
			Description: "Goes with any " + pick("jacket shirt hat boot") + ". " + pick(adjectives) + " lining.", Sales: random.IntN(1000),
		}
		sizes, price, stock := []string{"S", "M", "L"}, 1000+random.Int64N(30000), 5
		switch random.IntN(5000) {
		case 0:
			sizes = append(sizes, "5XL")
		case 1:
			stock = 0
		case 2:
			price = 400
		}
		color := pick("Black White Red Blue Green Gray")
		for _, size := range sizes {
			p.Variants = append(p.Variants, catalog.Variant{
				Price: catalog.Money{Amount: price}, Stock: &stock, Choices: []catalog.Choice{{Name: "Size", Value: size}, {Name: "Color", Value: color}},
			})
		}
		products[i] = p
	}
	return products
}

// BenchmarkSearch runs requests against 100,000 products. The first is the measure of the others.
func BenchmarkSearch(b *testing.B) {
	products := testutil.Must(memory.New(memory.Data{Products: manyProducts(100_000)}))(b).Catalog()
	for _, c := range []struct {
		name string
		catalog.Query
	}{
		{"plain", catalog.Query{Text: "wool jacket"}},
		{"one word", catalog.Query{Text: "jacket"}},
		{"rare size", catalog.Query{Text: "size 5XL"}},
		{"rare size of a kind", catalog.Query{Text: "jacket size 5XL"}},
		{"sold out", catalog.Query{Filter: catalog.Filter{Availability: catalog.OutOfStock}}},
		{"price bound", catalog.Query{Text: "under $5"}},
		{"price bound of a kind", catalog.Query{Text: "jacket under $5"}},
		{"cheapest", catalog.Query{Text: "cheapest jacket"}},
		{"deep page", catalog.Query{Text: "jacket", Offset: 1000}},
		{"deep page in stock", catalog.Query{Filter: catalog.Filter{Availability: catalog.InStock}, Offset: 10_000}},
		{"all conditions", catalog.Query{Text: "black wool jacket size M under 200, not Maker7"}},
		{"last page", catalog.Query{Text: "cheapest in M or L, not pink, not kids, not Maker7, no silk, no nylon, no fur", Offset: 99_000}},
		{"most values", catalog.Query{Filter: catalog.Filter{Attributes: []catalog.Attribute{{Name: "Color", Values: slices.Repeat([]string{"red M", "S L", "wool hat", "M blue"}, 25)}}}}},
		{"worst", catalog.Query{Text: "not black or white or red or blue or green or gray, not size S or M or L, no wool, no cotton, no linen, not kids"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			c.Limit = 10
			search := func() { testutil.Must(catalog.Search(b.Context(), products, catalog.Request{Query: c.Query}))(b) }
			search() // sorts the listing
			b.ReportAllocs()
			for b.Loop() {
				search()
			}
		})
	}
}
