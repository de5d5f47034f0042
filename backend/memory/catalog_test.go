package memory_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
)

func ExampleNew() {
	store, err := memory.New(memory.Data{
		Shop: catalog.Shop{Name: "Acme", URL: "https://acme.example"},
		Products: []*catalog.Product{{
			Title:    "Crème Brûlée Dish",
			Variants: []catalog.Variant{{Price: catalog.Money{Amount: 2400, Currency: "EUR"}}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	found, err := store.SiteSearch().Search(context.Background(), "creme dishes", 5)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Products[0].Handle, found.Products[0].Variants[0].Price)
	// Output: crème-brûlée-dish €24.00
}

func ExampleCatalog_Put() {
	products, err := memory.NewCatalog(memory.Data{Currency: "USD"})
	if err != nil {
		log.Fatal(err)
	}
	store := products.Store()

	// At any time, also while the store is in use:
	if err := products.Put(&catalog.Product{Title: "Wool Hat", Variants: []catalog.Variant{{Price: catalog.Money{Amount: 2400}}}}); err != nil {
		log.Fatal(err)
	}
	hat, err := store.Catalog().Product(context.Background(), "wool-hat")
	fmt.Println(hat.Variants[0].Price, err)
	// Output: $24.00 <nil>
}

func TestBadData(t *testing.T) {
	for want, spoil := range map[string]func(*memory.Data){
		"not like https":    func(d *memory.Data) { d.Shop.URL = "acme.example" },
		"needs a title":     func(d *memory.Data) { d.Products[1].Title = " " },
		"needs a variant":   func(d *memory.Data) { d.Products[0].Variants = nil },
		"is nil":            func(d *memory.Data) { d.Products[0] = nil },
		"the id or handle":  func(d *memory.Data) { d.Products[2].Handle = "wool-hat" },
		"repeats the id":    func(d *memory.Data) { d.Products[2].Variants[0].ID = d.Products[0].Variants[0].ID },
		"price is in EUR":   func(d *memory.Data) { d.Products[2].Variants[0].Price.Currency = "EUR" },
		"price is negative": func(d *memory.Data) { d.Products[2].Variants[0].Price.Amount = -1 },
		"handle of its own": func(d *memory.Data) { d.Collections[1].Handle = "hats" },
	} {
		data := backendtest.Data()
		spoil(&data)
		if _, err := memory.New(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

// A catalog that was changed while in use must list as one built afresh does.
func TestChangesWhileInUse(t *testing.T) {
	data := memory.Data{Collections: []catalog.Collection{{Title: "Red", Rule: catalog.Rule{Tags: []string{"red"}}}}}
	changed, err := memory.NewCatalog(data)
	if err != nil {
		t.Fatal(err)
	}
	listings := func(products catalog.Products) (lists [][]string) {
		for _, q := range []catalog.Query{
			{Sort: catalog.PriceDescending},
			{Sort: catalog.TitleAscending, Collection: "red"},
			{Sort: catalog.PriceAscending, Text: "lamp"},
			{Sort: catalog.PriceAscending, Filter: catalog.Filter{SKU: "s1"}},
		} {
			q.Limit = 100
			page, err := products.ListProducts(t.Context(), q)
			if err != nil {
				t.Error(err)
				return nil
			}
			var titles []string
			for _, p := range page.Products {
				titles = append(titles, p.Title)
			}
			lists = append(lists, titles)
		}
		return lists
	}

	products, r := changed.Store().Products, rand.New(rand.NewPCG(1, 2))
	current := map[string]*catalog.Product{}
	var readers sync.WaitGroup
	for i, price := range r.Perm(500) {
		readers.Go(func() { listings(products) })
		handle := fmt.Sprint("p", r.IntN(40))
		if r.IntN(4) == 0 {
			changed.Delete(handle)
			delete(current, handle)
			continue
		}
		current[handle] = &catalog.Product{
			Handle:   handle,
			Title:    fmt.Sprint([]string{"Lamp ", "Chair "}[r.IntN(2)], i),
			Tags:     []string{"red", "blue"}[r.IntN(2):],
			Variants: []catalog.Variant{{SKU: fmt.Sprint("S", r.IntN(3)), Price: catalog.Money{Amount: int64(price)}}},
		}
		if err := changed.Put(current[handle]); err != nil {
			t.Fatal(err)
		}
		listings(products)
	}
	readers.Wait()

	for _, p := range current {
		data.Products = append(data.Products, p)
	}
	fresh, err := memory.New(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(listings(fresh.Products), listings(products)); diff != "" {
		t.Errorf("listings (-fresh +changed):\n%s", diff)
	}
}

func TestSimilarToAProductAloneInItsType(t *testing.T) {
	data := backendtest.Data()
	data.Products[4].Type = "Pans"
	store, err := memory.New(data)
	if err != nil {
		t.Fatal(err)
	}
	similar, err := store.Recommendations().Recommend(t.Context(), "iron-pan", catalog.Similar)
	if err != nil || len(similar) != 2 || similar[0].Handle != "cafe-mug" {
		t.Errorf("got %v, %v; want the rest of its collection, the mug first", similar, err)
	}
}
