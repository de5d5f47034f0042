package stock_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func TestVariantsThatShareACount(t *testing.T) {
	p := &catalog.Product{Title: "Cap"}
	for _, size := range []string{"S", "M", "L"} {
		p.Variants = append(p.Variants, catalog.Variant{
			ID: size, Choices: []catalog.Choice{{Name: "Size", Value: size}}, Price: catalog.Money{Amount: 900, Currency: "USD"},
			Stock: new(3), SharedStock: size != "L",
		})
	}
	ctx, store := t.Context(), testutil.Must(memory.New(memory.Data{Products: []*catalog.Product{p}}))(t)
	left := func() (counts []int) {
		for _, v := range testutil.Must(store.Catalog().Product(ctx, "cap"))(t).Variants {
			counts = append(counts, *v.Stock)
		}
		return counts
	}
	tooMany := []cart.Entry{{VariantID: "S", Quantity: 2}, {VariantID: "M", Quantity: 2}}
	c := testutil.Must(store.CartService().Edit(ctx, "", cart.Add(tooMany...)))(t)
	testutil.Equal(t, "units in the cart", 3, c.Count())
	k := testutil.Must(store.CheckoutService().Create(ctx, checkout.Details{Entries: tooMany}))(t)
	testutil.Contains(t, fmt.Sprint(k.Messages), "2 of Cap (M) and the cart has 1")

	err := store.Stock().Reserve(ctx, "a", []stock.Line{{VariantID: "S", Quantity: 2}, {VariantID: "M", Quantity: 2}})
	short, _ := errors.AsType[*stock.Shortage](err)
	testutil.Equal(t, "shortage", &stock.Shortage{VariantID: "M", Left: 1}, short)
	testutil.Check(t, store.Stock().Reserve(ctx, "b", []stock.Line{{VariantID: "S", Quantity: 2}}))
	testutil.Equal(t, "while held", []int{1, 1, 3}, left())
	testutil.Check(t, store.Stock().Release(ctx, "b"))
	testutil.Check(t, store.Stock().Commit(ctx, "c", []stock.Line{{VariantID: "M", Quantity: 1}}))
	testutil.Equal(t, "after a sale", []int{2, 2, 3}, left())
	testutil.Equal(t, "the cart's warning", cart.CodeUnavailable, testutil.Must(store.CartService().Cart(ctx, c.ID))(t).Messages[0].Code)
}
