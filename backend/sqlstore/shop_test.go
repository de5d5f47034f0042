package sqlstore_test

import (
	"context"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

const plenty = 1_000_000

var (
	buyer   = order.Contact{FirstName: "Ada", Email: "ada@shop.example"}
	address = order.Address{Street: "1 Main St", City: "Albany", Region: "NY", PostalCode: "12207", Country: "US"}
)

// newShop returns a store that has plenty of the variants "hat" and "mug", and
// one "vase".
func newShop(db record.DB) (*storetools.Store, error) {
	product := func(id string, stock int) *catalog.Product {
		return &catalog.Product{ID: id + "s", Title: id, Variants: []catalog.Variant{{ID: id, Price: catalog.Money{Amount: 1000}, Stock: &stock}}}
	}
	store, err := memory.New(memory.Data{
		Shop:     catalog.Shop{URL: "https://shop.example"},
		Products: []*catalog.Product{product("hat", plenty), product("mug", plenty), product("vase", 1)},
	})
	if err != nil {
		return nil, err
	}
	store.Keep(db)
	store.Shipping = checkout.Rates{{ID: "post", Title: "Post", Price: 500}}
	store.Payments = paytest.NewGateway(db)
	return store, nil
}

func (at target) shop(t testing.TB) *storetools.Store { return testutil.Must(newShop(at.open(t)))(t) }

func session(store *storetools.Store, shopper string) *cart.Session {
	return &cart.Session{Service: store.CartService(), Shopper: shopper}
}

func oneOfEach(variants ...string) []cart.Entry {
	entries := make([]cart.Entry, len(variants))
	for i, id := range variants {
		entries[i] = cart.Entry{VariantID: id, Quantity: 1}
	}
	return entries
}

// openCheckout returns the id of a checkout that is ready to be paid.
func openCheckout(ctx context.Context, store *storetools.Store, variants ...string) (string, error) {
	c, err := store.CheckoutService().ForAgent("ada").Create(ctx, checkout.Details{
		Entries: oneOfEach(variants...), Buyer: buyer, Destinations: []checkout.Destination{{Address: address}}, OptionID: "post",
	})
	if err != nil {
		return "", err
	}
	return c.ID, nil
}

func pay(ctx context.Context, store *storetools.Store, id, token string) (*checkout.Checkout, error) {
	return store.CheckoutService().ForAgent("ada").Complete(ctx, id, checkout.Payment{Instrument: paytest.Instrument(token)})
}

func unitsInCart(t testing.TB, store *storetools.Store, shopper string) (units int) {
	for _, line := range testutil.Must(session(store, shopper).Cart(t.Context()))(t).Lines {
		units += line.Quantity
	}
	return units
}

func stockOf(t testing.TB, store *storetools.Store, variant string) int {
	return *testutil.Must(store.Catalog().Items(t.Context(), []string{variant}))(t)[variant].Variant.Stock
}

func charges(t testing.TB, store *storetools.Store) int {
	return len(testutil.Must(paytest.NewGateway(store.Records).Charged(t.Context()))(t))
}

func ordersOf(t testing.TB, store *storetools.Store, shopper string) []*order.Order {
	return testutil.Must(store.OrderBook().History(t.Context(), order.Query{Shopper: shopper, Limit: plenty}))(t)
}
