package storefront_test

import (
	"context"
	"fmt"
	"log"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
)

func ExampleChangeCart() {
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	type engraveArgs struct {
		VariantID string `json:"variant_id"`
		Text      string `json:"text" jsonschema:"maxLength=20"`
	}
	engrave := tool.New("add_engraved", "Add an item with an engraving.", func(ctx context.Context, a engraveArgs) (any, error) {
		return storefront.ChangeCart(ctx, store, nil, cart.Add(cart.Entry{
			VariantID:  a.VariantID,
			Quantity:   1,
			Attributes: cart.NewAttributes(map[string]string{"Engraving": a.Text}),
		}))
	})
	tools, err := tool.NewRegistry(append(storefront.Tools(store, nil), engrave)...)
	if err != nil {
		log.Fatal(err)
	}

	shopperID, id := "ada", "21"
	ctx := tool.WithCaller(context.Background(), tool.Caller{ID: shopperID})
	for _, call := range [][2]string{
		{"add_engraved", `{"variant_id":"21","text":"A.L."}`},
		{"update_cart", `{"cart":{"line_items":[{"item":{"id":"21"},"quantity":2}]}}`},
	} {
		if result, err := tools.Call(ctx, call[0], []byte(call[1])); err != nil || result.IsError {
			log.Fatal(result, err)
		}
	}

	// The app's own pages use the same cart.
	session := &cart.Session{Service: store.CartService(), Shopper: shopperID}
	c, err := session.Edit(ctx, cart.Add(cart.Entry{VariantID: id, Quantity: 1}))
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range c.Lines {
		fmt.Println(line.Quantity, line.Item.Name(), line.Attributes.Map())
	}
	// Output:
	// 2 Wool Hat map[Engraving:A.L.]
	// 1 Wool Hat map[]
}
