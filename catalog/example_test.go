package catalog_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
)

func ExampleFind() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	for _, ref := range []string{"Trail Jacket", "https://acme.example/products/trail-jacket?variant=14"} {
		p, v, err := catalog.Find(ctx, store.Catalog(), &store.Shop, ref)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(p.Handle, cmp.Or(v, p.DefaultVariant()).Title)
	}
	// Output:
	// trail-jacket Green / S
	// trail-jacket Purple / M
}

func ExampleQuery() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	page, err := store.Catalog().ListProducts(ctx, catalog.Query{
		Collection: "kitchen",
		Filter:     catalog.Filter{Availability: catalog.InStock, MaxPrice: new(int64(4000))},
		Sort:       catalog.PriceAscending,
		Limit:      10,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range page.Products {
		fmt.Println(p.Title, p.DefaultVariant().Price)
	}
	// Output:
	// Café Mug $14.50
	// Чайник $38.00
}

func ExampleShop() {
	shop := catalog.Shop{URL: "https://acme.example", Paths: catalog.Paths{Product: "/shop/{handle}"}}
	fmt.Println(shop.ProductURL(&catalog.Product{Handle: "wool-hat"}))
	fmt.Println(shop.SearchURL("hats & caps"))
	// Output:
	// https://acme.example/shop/wool-hat
	// https://acme.example/search?q=hats+%26+caps
}

func ExampleErrorf() {
	err := catalog.Errorf("not_found", "The store has no gift card %q.", "spring")
	fmt.Println(errors.Is(err, catalog.ErrNotFound), err)
	// Output: true The store has no gift card "spring".
}

func ExampleSearch() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	request := catalog.Request{Query: catalog.Query{Text: "hats in stock under $30", Limit: 10}}
	found, err := catalog.Search(ctx, store.Catalog(), request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", found.Applied)
	for _, m := range found.Matches {
		fmt.Println(m.Product.Title, m.Variant.Price, m.Lacks)
	}
	// Output:
	// ["kind hats" "price under $30.00" "in stock"]
	// Wool Hat $24.00 []
	// Sun Hat $19.00 [in stock]
}
