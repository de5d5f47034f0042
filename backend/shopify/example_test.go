package shopify_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/tool/storefront"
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

func ExampleOptions() {
	store, err := shopify.New("acme.myshopify.com", &shopify.Options{
		PrivateToken:       os.Getenv("SHOPIFY_PRIVATE_TOKEN"),
		ClientID:           os.Getenv("SHOPIFY_CLIENT_ID"),
		ClientSecret:       os.Getenv("SHOPIFY_CLIENT_SECRET"),
		Fields:             map[string]string{"material": "custom.material"},
		SizeGuideMetafield: "custom.size_chart",
		FAQMetafield:       "custom.faqs",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(store.Shop.Name)
}

// The agent and the shop's theme share one cart.
func ExampleCartCookie() {
	type cookieKey struct{} // under which the app puts the value of the theme's "cart" cookie
	opts := &storefront.Options{
		CartID: func(ctx context.Context) (string, error) {
			cookie, _ := ctx.Value(cookieKey{}).(string)
			return cookie, nil
		},
	}
	fmt.Println(opts.CartID(context.WithValue(context.Background(), cookieKey{}, "abc%3Fkey%3D12")))

	// For a cart that the agent started, the page sets the cookie to this.
	fmt.Println(shopify.CartCookie("gid://shopify/Cart/def?key=34"))
	// Output:
	// abc%3Fkey%3D12 <nil>
	// def%3Fkey%3D34
}
