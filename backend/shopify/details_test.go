package shopify_test

import (
	"fmt"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestDetailsReachCheckout(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	carts := store.CartService()
	ada := cart.Buyer{FirstName: "Ada", Email: "ada@example.com", Shopper: "ada"}
	gift := cart.Entry{VariantID: hat, Quantity: 1, Attributes: cart.NewAttributes(meantFor("Bob"))}
	c := testutil.Must(carts.Edit(t.Context(), "", cart.Add(gift).WithBuyer(ada).WithCodes("staff40").WithNote("Ring twice")))(t)
	want := fakeshopify.Checkout{Email: ada.Email, Note: "Ring twice", Codes: []string{"staff40"}}
	testutil.Equal(t, "a new cart", []any{want, "1×21+Bob", usd(1440), 0, "Items CreateCart"}, []any{shop.Checkout(c.ID), held(shop, c.ID), c.Total, len(c.Messages), sent(shop)})
	c = testutil.Must(carts.Edit(t.Context(), c.ID, cart.Add(gift)))(t)
	testutil.Equal(t, "a change of lines", []any{want, "2×21+Bob", ada, gift.Attributes}, []any{shop.Checkout(c.ID), held(shop, c.ID), c.Buyer.For("ada"), c.Lines[0].Attributes})

	shop.Requests()
	c = testutil.Must(carts.Edit(t.Context(), c.ID, cart.Edit{}.WithBuyer(cart.Buyer{Email: "eve@example.com"}).WithCodes("NOPE").WithNote("")))(t)
	testutil.Equal(t, "a change of details", []any{fakeshopify.Checkout{Email: "eve@example.com", Codes: []string{"NOPE"}}, []string{"discount_not_applied"}, "Cart ChangeDetails"},
		[]any{shop.Checkout(c.ID), codes(c), sent(shop)})
	testutil.Equal(t, "a guest's word is not the shopper's", cart.Buyer{}, testutil.Must(carts.Cart(t.Context(), c.ID))(t).Buyer.For("ada"))
}

func TestADeclinedChangeLeavesTheDetails(t *testing.T) {
	for name, edit := range map[string]cart.Edit{
		"by the buyer": cart.Add(units(1, mug)).WithBuyer(cart.Buyer{Email: "none"}).WithNote("New"),
		"by a line":    cart.Add(units(1, greenM)).WithBuyer(cart.Buyer{Email: "ada@example.com"}).WithNote("New").WithCodes("STAFF40"),
	} {
		shop, store := open(t, backendtest.Data())
		shop.Set(fakeshopify.Rules{Minimums: map[string]int{greenM: 3}})
		id := testutil.Must(store.CartService().Edit(t.Context(), "", cart.Add(units(1, hat)).WithNote("Old")))(t).ID
		_, err := store.CartService().Edit(t.Context(), id, edit)
		testutil.Equal(t, name, []any{cart.CodeDeclined, fakeshopify.Checkout{Note: "Old"}, "1×21"}, []any{catalog.CodeOf(err), shop.Checkout(id), held(shop, id)})
	}
}

func TestSubscriptions(t *testing.T) {
	data := withPlans()
	data.Products[1].PlanRequired = true
	for name, opts := range map[string]shopify.Options{"no token": {}, "a token": {PublicToken: fakeshopify.PublicToken}} {
		t.Run(name, func(t *testing.T) {
			shop := fakeshopify.Start(t, data)
			store := shop.Store(opts)
			p := testutil.Must(store.Products.Product(t.Context(), "wool-hat"))(t)
			testutil.Equal(t, "product", []any{true, data.Products[1].Variants[0].Plans, "Product"}, []any{p.PlanRequired, p.Variants[0].Plans, sent(shop)})

			onPlan := catalog.PlanVariantID(hat, monthly)
			_, err := store.CartService().Edit(t.Context(), "", cart.Add(units(1, hat)))
			testutil.Contains(t, fmt.Sprint(err), "Monthly at $21.60", onPlan)
			c := testutil.Must(store.CartService().Edit(t.Context(), "", cart.Add(units(1, onPlan))))(t)
			c = testutil.Must(store.CartService().Edit(t.Context(), c.ID, cart.Add(units(1, onPlan))))(t)
			l := c.Lines[0]
			testutil.Equal(t, "cart", []any{"2×21+7", "Monthly", usd(2160), usd(4320)}, []any{held(shop, c.ID), l.Item.Variant.Plan(l.PlanID).Name, l.Item.Variant.Price, l.Total})
		})
	}
}

func TestAnAppsAttributesAreHiddenAndKept(t *testing.T) {
	_, store := open(t, backendtest.Data())
	carts := store.CartService()
	gift := cart.Entry{VariantID: hat, Quantity: 1, Attributes: cart.NewAttributes(map[string]string{"_app": "7"})}
	c := testutil.Must(carts.Edit(t.Context(), "", cart.Add(gift)))(t)
	testutil.Equal(t, "to the caller who gave them", []any{gift.Attributes, 0}, []any{c.Lines[0].Attributes, len(c.Messages)})

	c = testutil.Must(carts.Edit(t.Context(), c.ID, cart.Replace(units(2, hat))))(t)
	read := testutil.Must(carts.Cart(t.Context(), c.ID))(t)
	testutil.Equal(t, "afterwards", []cart.Attributes{{}, {}}, []cart.Attributes{c.Lines[0].Attributes, read.Lines[0].Attributes})

	c = testutil.Must(carts.Edit(t.Context(), c.ID, cart.Add(gift)))(t)
	testutil.Equal(t, "the line still has them, so more units join it", []int{1, 3}, []int{len(c.Lines), c.Count()})
}
