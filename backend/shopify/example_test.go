package shopify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
)

func ExampleNew() {
	domain, stop := testShop() // in your program, "acme.myshopify.com"
	defer stop()

	store, err := shopify.New(domain, nil)
	if err != nil {
		panic(err)
	}
	ctx := catalog.WithBuyer(context.Background(), catalog.Buyer{Country: "CA"})
	hat, err := store.Catalog().Product(ctx, "wool-hat")
	if err != nil {
		panic(err)
	}
	c, err := store.CartService().Edit(ctx, "", cart.Add(cart.Entry{VariantID: hat.DefaultVariant().ID, Quantity: 2}))
	if err != nil {
		panic(err)
	}
	fmt.Println(c.Count(), "of", hat.Title, "for", c.Total)
	// Output: 2 of Wool Hat for CA$60.00
}

func testShop() (domain string, stop func()) {
	shop, err := fakeshopify.New(backendtest.Data(), log.Fatalf)
	if err != nil {
		panic(err)
	}
	return shop.URL, shop.Close
}
