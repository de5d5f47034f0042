package memory_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
)

// The catalog rules most products out by its index. Whatever the filter, it
// must list just those that the filter matches.
func TestListsWhatTheFilterMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	phrases := strings.Split(`Red|Navy Blue|blue|M|A|the|can|cans|Women's|woman|Café|cafe|54 cm|54cm|54|Italian 42|42|10 W|10W|8 1/2|.5|0.5|12"|12 inches|two|2XL|★|赤い帽子|帽子|Navy|Medium|Cap (M)|X-Large|XL|S/M|US 10|10|41.5|41 ½|41½|Hats|Apparel > Hats`, "|")
	phrase := func() string { return phrases[random.IntN(len(phrases))] }
	name := func() string { return []string{"Size", "Color", "Brand", "Material"}[random.IntN(4)] }
	product := func(n int) *catalog.Product {
		p := &catalog.Product{
			Handle: fmt.Sprint("p", n), Title: phrase(), Description: phrase() + " " + phrase(),
			Vendor: phrase(), Type: phrase(), Category: phrase(), Tags: []string{phrase()},
		}
		option := name()
		for i := range 2 {
			p.Variants = append(p.Variants, catalog.Variant{
				ID: fmt.Sprint("v", n, "-", i), Price: catalog.Money{Amount: random.Int64N(10)}, Choices: []catalog.Choice{{Name: option, Value: phrase()}},
			})
		}
		return p
	}
	c, err := memory.NewCatalog(memory.Data{})
	if err != nil {
		t.Fatal(err)
	}
	products := c.Store().Products
	list := func(f catalog.Filter, keep func(*catalog.Product) bool) (handles []string) {
		page, err := products.ListProducts(t.Context(), catalog.Query{Filter: f, Sort: catalog.PriceDescending, Limit: 1000})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range page.Products {
			if keep(p) {
				handles = append(handles, p.Handle)
			}
		}
		return handles
	}

	found := 0
	for range 600 {
		if err := c.Put(product(random.IntN(100))); err != nil {
			t.Fatal(err)
		}
		c.Delete(fmt.Sprint("p", random.IntN(400)))
		f := catalog.Filter{Attributes: []catalog.Attribute{{Name: name(), Values: []string{phrase(), phrase()}[:1+random.IntN(2)]}}}
		switch random.IntN(5) {
		case 0:
			f.Categories = []string{phrase()}
		case 1:
			f.MinPrice, f.MaxPrice = new(random.Int64N(10)), new(random.Int64N(10))
		}
		want, got := list(catalog.Filter{}, f.Match), list(f, func(*catalog.Product) bool { return true })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%+v (-want +got):\n%s", f, diff)
		}
		found += len(got)
	}
	if found < 1000 {
		t.Errorf("the filters matched only %d products, which proves little", found)
	}
}
