package shopify_test

import (
	"fmt"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestAVariantSplitOverTwoLines(t *testing.T) {
	for has := 1; has <= 7; has++ {
		for want := range 8 {
			edits := map[string]cart.Edit{"set": cart.Set(units(want, hat))}
			switch {
			case want == 0:
				edits["remove"] = cart.Remove(units(0, hat))
			case want < has:
				edits["remove"], edits["replace"] = cart.Remove(units(has-want, hat)), cart.Replace(units(want, hat))
			case want > has:
				edits["add"], edits["replace"] = cart.Add(units(want-has, hat)), cart.Replace(units(want, hat))
			}
			shop, store := open(t, backendtest.Data())
			shop.Set(fakeshopify.Rules{ThirdFree: hat})
			for name, edit := range edits {
				c := testutil.Must(store.CartService().Edit(t.Context(), shop.AddCart(line{VariantID: hat, Quantity: has}), edit))(t)
				testutil.Equal(t, fmt.Sprint(name, " from ", has, " to ", want), []any{want, int64(want-want/3) * 2400, 0, true},
					[]any{c.Count(), c.Total.Amount, len(c.Messages), len(shop.Requests()) <= 2})
			}
		}
	}
}

func TestAMergedBundle(t *testing.T) {
	const set = "gid://shopify/ProductVariant/31" // which cannot be bought by itself
	shop, store := open(t, backendtest.Data())
	shop.Set(fakeshopify.Rules{Bundle: fakeshopify.Bundle{Parent: set, Parts: []string{hat, mug}}})
	carts := store.CartService()
	id := shop.AddCart(line{VariantID: hat, Quantity: 1})
	c := testutil.Must(carts.Edit(t.Context(), id, cart.Add(units(1, mug))))(t)
	testutil.Equal(t, "merged", []any{set, []string{"bundled", "bundled"}}, []any{c.Lines[0].VariantID, codes(c)})
	testutil.Equal(t, "messages on a read", nil, codes(testutil.Must(carts.Cart(t.Context(), id))(t)))
	testutil.Must(carts.Edit(t.Context(), id, cart.Remove(units(0, set))))(t)
	testutil.Equal(t, "after removing it", "", held(shop, id))

	id = shop.AddCart(line{VariantID: hat, Quantity: 1})
	c = testutil.Must(carts.Edit(t.Context(), id, cart.Replace(units(1, mug))))(t)
	testutil.Equal(t, "one part in place of the other", "1×41 []", fmt.Sprint(held(shop, id), " ", codes(c)))
}

func TestAGiftCardIsNoDiscount(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	id := shop.AddCart(line{VariantID: hat, Quantity: 2})
	shop.AddGiftCard(id, 2000)
	c := testutil.Must(store.CartService().Cart(t.Context(), id))(t)
	testutil.Equal(t, "cart", []any{usd(4800), usd(4800), []cart.Message{{Type: "info", Code: "gift_card", Text: "Gift cards pay $20.00 of the total, which leaves $28.00 to pay."}}},
		[]any{c.Subtotal, c.Total, c.Messages})
}
