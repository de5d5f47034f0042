package cart_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func newCarts(t *testing.T) *cart.Service {
	return testutil.Must(memory.New(backendtest.Data()))(t).CartService()
}

func engraved(text string, n int) cart.Entry {
	return cart.Entry{VariantID: hat, Quantity: n, Attributes: cart.NewAttributes(map[string]string{"engraving": text})}
}

func summary(c *cart.Cart) string {
	var parts []string
	for _, l := range c.Lines {
		parts = append(parts, fmt.Sprint(l.Attributes.Map()["engraving"], l.PlanID, ":", l.Quantity))
	}
	for _, m := range c.Messages {
		parts = append(parts, m.Code)
	}
	return strings.Join(parts, " ")
}

func TestAttributesMakeLines(t *testing.T) {
	ctx, carts := t.Context(), newCarts(t)
	plain := cart.Entry{VariantID: hat, Quantity: 1}
	c := testutil.Must(carts.Edit(ctx, "", cart.Add(engraved("<A>", 1), plain, engraved("B", 1), engraved("<A>", 2))))(t)
	testutil.Equal(t, "stored", "<A>:3 :1 B:1", summary(testutil.Must(carts.Cart(ctx, c.ID))(t)))

	byID := cart.Entry{LineID: c.Lines[0].LineID, VariantID: hat, Quantity: 2}
	changed := engraved("C", 1)
	changed.LineID = c.Lines[2].LineID
	testutil.Equal(t, "replaced", "<A>:2 C:1", summary(testutil.Must(carts.Edit(ctx, c.ID, cart.Replace(byID, changed)))(t)))

	_, err := carts.Edit(ctx, c.ID, cart.Add(engraved(strings.Repeat("x", 3000), 1)))
	testutil.Equal(t, "too long", cart.CodeTooLong, catalog.CodeOf(err))
}

func TestDetails(t *testing.T) {
	ctx, carts := t.Context(), newCarts(t)
	buyer := cart.Buyer{Email: "ada@shop.example", Shopper: "ada"}
	id := testutil.Must(carts.Edit(ctx, "", cart.Add(engraved("A", 1)).WithBuyer(buyer).WithCodes(" TEN ", "ten", "")))(t).ID
	testutil.Must(carts.Edit(ctx, id, cart.Edit{}.WithNote("Ring twice.")))(t)

	_, err := carts.Edit(ctx, id, cart.Add(cart.Entry{VariantID: "none", Quantity: 1}).WithNote("Refused."))
	testutil.Equal(t, "refusal", cart.CodeUnknownVariant, catalog.CodeOf(err))
	_, err = carts.Edit(ctx, id, cart.Clear().WithNote(strings.Repeat("x", 5001)))
	testutil.Equal(t, "refusal", cart.CodeTooLong, catalog.CodeOf(err))

	c := testutil.Must(carts.Cart(ctx, id))(t)
	testutil.Equal(t, "details", cart.Details{Buyer: buyer, Codes: []string{"TEN"}, Note: "Ring twice."}, c.Details)
	testutil.Equal(t, "units", 1, c.Count())
	testutil.Equal(t, "the buyer, to each", []cart.Buyer{buyer, {}, {}, {}},
		[]cart.Buyer{c.Buyer.For("ada"), c.Buyer.For("eve"), c.Buyer.For(""), cart.Buyer{Email: "guest@shop.example"}.For("")})
}

func TestDetailsThatABackendDropsAreNamed(t *testing.T) {
	_, carts := newPlatform(t)
	c := testutil.Must(carts.Edit(t.Context(), "c", cart.Add(engraved("A", 1)).WithCodes("TEN")))(t)
	testutil.Equal(t, "cart", "A:1 not_stored", summary(c))
	testutil.Contains(t, c.Messages[0].Text, "discount codes")
}

func TestALineThatAPlatformSplit(t *testing.T) {
	for want, edit := range map[string]cart.Edit{
		":2 :1": cart.Set(cart.Entry{VariantID: hat, Quantity: 3}),
		"":      cart.Remove(cart.Entry{VariantID: hat}),
		":1":    cart.Remove(cart.Entry{VariantID: hat, Quantity: 1}),
		":3":    cart.Replace(cart.Entry{VariantID: hat, Quantity: 3}),
	} {
		_, carts := newPlatform(t, cart.Entry{LineID: "a", VariantID: hat, Quantity: 1}, cart.Entry{LineID: "b", VariantID: hat, Quantity: 1})
		testutil.Equal(t, "lines", want, summary(testutil.Must(carts.Edit(t.Context(), "c", edit))(t)))
	}
}

func TestSellingPlans(t *testing.T) {
	data := backendtest.Data()
	data.Products[1].PlanRequired = true
	data.Products[1].Variants[0].Plans = []catalog.SellingPlan{{ID: "monthly", Name: "Every month", Price: catalog.Money{Amount: 2000, Currency: "USD"}}}
	store := testutil.Must(memory.New(data))(t)
	onPlan := cart.Add(cart.Entry{VariantID: catalog.PlanVariantID(hat, "monthly"), Quantity: 1})

	_, err := store.CartService().Edit(t.Context(), "", onPlan)
	testutil.Equal(t, "on carts whose checkout charges once", cart.CodeInvalidPlan, catalog.CodeOf(err))

	store.Carts = &platform{Products: store.Products, id: "c", nextID: "c"}
	_, err = store.CartService().Edit(t.Context(), "c", cart.Add(cart.Entry{VariantID: hat, Quantity: 1}))
	testutil.Contains(t, err.Error(), "Every month at $20.00", catalog.PlanVariantID(hat, "monthly"))
	testutil.Equal(t, "on a platform", "monthly:1", summary(testutil.Must(store.CartService().Edit(t.Context(), "c", onPlan))(t)))
}

func TestAdoptMovesACartOnceAndWhole(t *testing.T) {
	ctx, carts := t.Context(), newCarts(t)
	guest, ada := &cart.Session{Service: carts, Shopper: "guest"}, &cart.Session{Service: carts, Shopper: "ada"}
	jackets := cart.Entry{VariantID: jacket, Quantity: 2}
	testutil.Must(guest.Edit(ctx, cart.Add(jackets, engraved("A", 1)).WithCodes("TEN")))(t)
	testutil.Must(ada.Edit(ctx, cart.Add(jackets)))(t)

	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() { testutil.Equal(t, "error", nil, ada.Adopt(ctx, "guest")) })
	}
	wg.Wait()
	c := testutil.Must(ada.Cart(ctx))(t)
	testutil.Equal(t, "her cart", ":4 A:1 stock_fell", summary(c))
	testutil.Equal(t, "the warning's facts", []any{"Trail Jacket (Green / M)", 4, 3}, []any{c.Messages[0].Name, c.Messages[0].Wanted, c.Messages[0].Granted})
	testutil.Equal(t, "codes", []string{"TEN"}, c.Codes)
	testutil.Equal(t, "the guest's cart", "", summary(testutil.Must(guest.Cart(ctx))(t)))
}

func TestAnAppsOwnToolLeavesTheAgentUpToDate(t *testing.T) {
	ada := &cart.Session{Service: newCarts(t), Shopper: "ada"}
	c := testutil.Must(ada.Change(t.Context(), cart.Add(engraved("A", 1))))(t)
	c = testutil.Must(ada.Replace(t.Context(), c.ID, []cart.Entry{{VariantID: hat, Quantity: 2}}))(t)
	testutil.Equal(t, "cart", "A:2", summary(c))
}

func TestIDsAreShopifysOnlyBesideShopifys(t *testing.T) {
	store := testutil.Must(memory.New(memory.Data{Products: []*catalog.Product{{ID: "2", Title: "Hat", Variants: []catalog.Variant{{ID: "20"}}}}}))(t)
	c := testutil.Must(store.CartService().Edit(t.Context(), "", cart.Add(cart.Entry{VariantID: "20", Quantity: 1})))(t)
	if all := fmt.Sprint(c.ID, c.CheckoutURL, c.Entries()); strings.Contains(all, "gid") {
		t.Errorf("the cart has %s", all)
	}
}
