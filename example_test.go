package storetools_test

import (
	"context"
	"fmt"
	"log"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
)

func Example() {
	store, err := memory.New(memory.Data{
		Shop:      catalog.Shop{URL: "https://acme.example"},
		Documents: []catalog.Document{{Title: "Returns", Text: "Return unused items within 30 days."}},
	})
	if err != nil {
		log.Fatal(err)
	}
	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(context.Background(), "ask_business", []byte(`{"ask":{"query":"can I send this back?"}}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: {"answer":{"plain":"Return unused items within 30 days."},"links":[{"title":"Returns","url":"https://acme.example/pages/returns"}]}
}

// A store has the tools that its fields allow.
func ExampleStore() {
	store := &storetools.Store{Knowledge: catalog.NewLibrary(nil)}
	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range tools.List(context.Background()) {
		fmt.Println(t.Name())
	}
	// Output: ask_business
}

// One Registry can serve many stores.
func ExamplePickFunc() {
	stores := map[string]*storetools.Store{
		"ada": {Shop: catalog.Shop{URL: "https://hats.example"}},
		"bob": {Shop: catalog.Shop{URL: "https://pans.example"}},
	}
	tools, err := tool.NewRegistry(storefront.Tools(storetools.PickFunc(func(ctx context.Context) (*storetools.Store, error) {
		return stores[tool.CallerFrom(ctx).ID], nil
	}), nil)...)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(tool.WithCaller(context.Background(), tool.Caller{ID: "bob"}), "manage_orders", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: {"navigating_to":"https://pans.example/account/orders","navigated":false}
}

// Stores that keep their state in one database act as one, as replicas do.
func ExampleStore_Keep() {
	ctx, db := context.Background(), memory.NewRecords() // or one from backend/sqlstore
	replica := func() *cart.Service {
		store, err := memory.New(backendtest.Data())
		if err != nil {
			log.Fatal(err)
		}
		store.Keep(db)
		return store.CartService()
	}

	made, err := replica().Edit(ctx, "", cart.Add(cart.Entry{VariantID: "21", Quantity: 2}))
	if err != nil {
		log.Fatal(err)
	}
	c, err := replica().Cart(ctx, made.ID)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Lines[0].Item.Name(), c.Total)
	// Output: Wool Hat $48.00
}

func ExampleStore_Ask() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	answer, err := store.Ask(ctx, catalog.Question{Text: "Do you ship to Canada?"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Text)
	fmt.Println(answer.Links[0].URL)
	// Output:
	// Shipping to Canada takes five to eight working days.
	// https://acme.example/policies/shipping-policy
}

// The app hears of each order, and Run does the delivering.
func ExampleStore_Run() {
	ctx, stop := context.WithCancel(context.Background())
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	store.OnEvent = func(_ context.Context, e event.Event) error {
		if e.Type != event.OrderPlaced {
			return nil
		}
		var c order.Change
		if err := e.Decode(&c); err != nil {
			return err
		}
		fmt.Println("order", c.Order.Number, "for", c.Order.Buyer.Email)
		stop()
		return nil
	}

	go func() { // as a checkout does once it is paid for
		if _, err := store.OrderService().PlaceOrder(ctx, "key", &order.Order{Buyer: order.Contact{Email: "ada@example.com"}}); err != nil {
			log.Fatal(err)
		}
	}()
	if err := store.Run(ctx); err != nil {
		log.Fatal(err)
	}
	// Output: order 1001 for ada@example.com
}

func ExampleStore_Check() {
	store := &storetools.Store{OnEvent: func(context.Context, event.Event) error { return nil }}
	fmt.Println(store.Check())
	// Output: storetools: Store.OnEvent is set, but Records is not: call Keep with a database
}

// A guest's orders follow them when they sign in.
func ExampleStore_OrderBook() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	placed, err := store.OrderBook().PlaceOrder(ctx, "key", &order.Order{})
	if err != nil {
		log.Fatal(err)
	}
	orderIDs := []string{placed.ID} // from the session of the browser that paid

	if err := store.OrderBook().Claim(ctx, "ada", orderIDs...); err != nil {
		log.Fatal(err)
	}
	latest, err := store.OrderBook().List(ctx, order.Query{Limit: 50})
	fmt.Println(latest[0].Number, latest[0].Shopper, err)
	// Output: 1001 ada <nil>
}
