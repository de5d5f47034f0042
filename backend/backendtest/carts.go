package backendtest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var cartChecks = []check{
	{"Create", checkCreateCart},
	{"Unknown", checkUnknownCart},
	{"Replace", checkReplaceCart},
	{"Refusal", checkRefusal},
	{"Shortfall", checkShortfall},
	{"ConcurrentAdds", checkConcurrentAdds},
}

var shopperChecks = []check{
	{"OneCart", checkOneCart},
	{"Stale", checkStaleCart},
}

var stockChecks = []check{{"Set", checkSetStock}}

func entry(t *testing.T, s *storetools.Store, handle string, variant, quantity int) cart.Entry {
	t.Helper()
	return cart.Entry{VariantID: variantID(t, s, handle, variant), Quantity: quantity}
}

func lines(c *cart.Cart) []string {
	var list []string
	for _, l := range c.Lines {
		list = append(list, fmt.Sprintf("%d %s %s", l.Quantity, l.Item.Name(), l.Total))
	}
	return list
}

func refused(t *testing.T, code catalog.Code, err error) *cart.Cart {
	t.Helper()
	r, ok := errors.AsType[*cart.Refusal](err)
	if !ok || r.Code != code {
		t.Fatalf("got error %v, want a refusal with code %s", err, code)
	}
	return r.Cart
}

func checkCreateCart(t *testing.T, s *storetools.Store) {
	carts := s.CartService()
	made := testutil.Must(carts.Edit(t.Context(), "", cart.Add(entry(t, s, "wool-hat", 0, 2), entry(t, s, "trail-jacket", 3, 1))))(t)
	for _, c := range []*cart.Cart{made, testutil.Must(carts.Cart(t.Context(), made.ID))(t)} {
		testutil.Equal(t, "lines", []string{"2 Wool Hat $48.00", "1 Trail Jacket (Purple / M) $125.00"}, lines(c))
		testutil.Equal(t, "totals", []catalog.Money{usd(17300), usd(17300)}, []catalog.Money{c.Subtotal, c.Total})
		testutil.Equal(t, "entries", made.Entries(), c.Entries())
		testutil.Equal(t, "messages", nil, c.Messages)
		if c.ID != made.ID || c.Lines[0].LineID == c.Lines[1].LineID || !strings.HasPrefix(c.CheckoutURL, "http") {
			t.Errorf("want a stable id, distinct line ids and a checkout URL; got %+v", c)
		}
	}
	if other := testutil.Must(carts.Edit(t.Context(), "", cart.Add(entry(t, s, "wool-hat", 0, 2))))(t); other.ID == made.ID {
		t.Error("two carts have the same id")
	}
	testutil.Equal(t, "id of a cart that nothing was put in", "", testutil.Must(carts.Edit(t.Context(), "", cart.Clear()))(t).ID)
}

func checkUnknownCart(t *testing.T, s *storetools.Store) {
	for _, id := range []string{"gid://shopify/Cart/none?key=none", "junk\x00/..", strings.Repeat("x", 5000)} {
		_, err := s.CartService().Cart(t.Context(), id)
		notFound(t, "reading an unknown cart", err)
		_, err = s.CartService().Edit(t.Context(), id, cart.Add(entry(t, s, "wool-hat", 0, 1)))
		notFound(t, "changing an unknown cart", err)
	}
}

func checkReplaceCart(t *testing.T, s *storetools.Store) {
	carts := s.CartService()
	hat, mug, pan, jacket := entry(t, s, "wool-hat", 0, 1), entry(t, s, "cafe-mug", 0, 1), entry(t, s, "iron-pan", 0, 1), entry(t, s, "trail-jacket", 0, 1)
	before := testutil.Must(carts.Edit(t.Context(), "", cart.Add(hat, mug, pan)))(t)
	hat.Quantity = 4
	for range 2 {
		after := testutil.Must(carts.Edit(t.Context(), before.ID, cart.Replace(jacket, pan, hat)))(t)
		testutil.Equal(t, "lines", []string{"4 Wool Hat $96.00", `1 12" Iron Pan $45.00`, "1 Trail Jacket (Green / S) $120.00"}, lines(after))
		if len(after.Lines) == 3 {
			testutil.Equal(t, "ids of lines that stay", []string{before.Lines[0].LineID, before.Lines[2].LineID}, []string{after.Lines[0].LineID, after.Lines[1].LineID})
		}
	}
	emptied := testutil.Must(carts.Edit(t.Context(), before.ID, cart.Clear()))(t)
	testutil.Equal(t, "an emptied cart", []any{before.ID, 0, usd(0)}, []any{emptied.ID, len(emptied.Lines), emptied.Total})
}

func checkRefusal(t *testing.T, s *storetools.Store) {
	carts := s.CartService()
	c := testutil.Must(carts.Edit(t.Context(), "", cart.Add(entry(t, s, "wool-hat", 0, 2))))(t)
	mug := entry(t, s, "cafe-mug", 0, 1)
	for code, edit := range map[catalog.Code]cart.Edit{
		cart.CodeUnknownVariant:  cart.Replace(mug, cart.Entry{VariantID: "gid://shopify/ProductVariant/999", Quantity: 1}),
		cart.CodeInvalidQuantity: cart.Add(mug, entry(t, s, "wool-hat", 0, 9999)),
		cart.CodeUnknownLine:     cart.Remove(c.Lines[0].Entry, cart.Entry{LineID: "gid://shopify/CartLine/none"}),
	} {
		_, err := carts.Edit(t.Context(), c.ID, edit)
		testutil.Equal(t, "the cart in the refusal", lines(c), lines(refused(t, code, err)))
		testutil.Equal(t, "the cart afterwards", lines(c), lines(testutil.Must(carts.Cart(t.Context(), c.ID))(t)))
	}
}

func checkShortfall(t *testing.T, s *storetools.Store) {
	byShortID := cart.Entry{VariantID: catalog.ShortID(variantID(t, s, "trail-jacket", 1)), Quantity: 5}
	c := testutil.Must(s.CartService().Edit(t.Context(), "", cart.Add(byShortID, entry(t, s, "trail-jacket", 2, 1), entry(t, s, "cafe-mug", 0, 7))))(t)
	want := []string{"3 Trail Jacket (Green / M) $360.00", "7 Café Mug $101.50"}
	testutil.Equal(t, "lines", want, lines(c))
	testutil.Equal(t, "lines when read again", want, lines(testutil.Must(s.CartService().Cart(t.Context(), c.ID))(t)))
	var codes []string
	for _, m := range c.Messages {
		codes = append(codes, m.Code)
		if inStock := variantID(t, s, "trail-jacket", 3); !strings.Contains(m.Text, inStock) {
			t.Errorf("the message %q does not name %s, which is in stock", m.Text, inStock)
		}
	}
	testutil.Equal(t, "messages", []string{"not_enough_stock", "out_of_stock"}, codes)
}

func checkConcurrentAdds(t *testing.T, s *storetools.Store) {
	carts := s.CartService()
	entries := []cart.Entry{entry(t, s, "wool-hat", 0, 1), entry(t, s, "cafe-mug", 0, 1)}
	c := testutil.Must(carts.Edit(t.Context(), "", cart.Add(entries[0])))(t)
	testutil.Together(t, 20, func(i int) error {
		_, err := carts.Edit(t.Context(), c.ID, cart.Add(entries[i%2]))
		return err
	})
	testutil.Equal(t, "lines", []string{"11 Wool Hat $264.00", "10 Café Mug $145.00"}, lines(testutil.Must(carts.Cart(t.Context(), c.ID))(t)))
}

func checkOneCart(t *testing.T, s *storetools.Store) {
	made := make(chan string, 20)
	session := &cart.Session{Service: s.CartService(), Shopper: "ada", OnNewCart: func(_ context.Context, id string) { made <- id }}
	hat := entry(t, s, "wool-hat", 0, 1)
	testutil.Together(t, 20, func(int) error {
		_, err := session.Edit(t.Context(), cart.Add(hat))
		return err
	})
	testutil.Equal(t, "lines", []string{"20 Wool Hat $480.00"}, lines(testutil.Must(session.Cart(t.Context()))(t)))
	testutil.Equal(t, "carts made", 1, len(made))

	other := &cart.Session{Service: s.CartService(), Shopper: "ada/"}
	testutil.Equal(t, "another shopper's lines", nil, lines(testutil.Must(other.Cart(t.Context()))(t)))
}

func checkStaleCart(t *testing.T, s *storetools.Store) {
	session := &cart.Session{Service: s.CartService(), Shopper: "ada"}
	hat, mug := entry(t, s, "wool-hat", 0, 1), entry(t, s, "cafe-mug", 0, 1)
	testutil.Must(session.Start(t.Context(), []cart.Entry{hat}))(t)
	testutil.Must(session.Edit(t.Context(), cart.Add(hat)))(t)

	_, err := session.Replace(t.Context(), "", []cart.Entry{mug})
	testutil.Equal(t, "the cart in the refusal", []string{"2 Wool Hat $48.00"}, lines(refused(t, cart.CodeStale, err)))
	testutil.Equal(t, "the cart on a second try", []string{"1 Café Mug $14.50"}, lines(testutil.Must(session.Replace(t.Context(), "", []cart.Entry{mug}))(t)))
}

func checkSetStock(t *testing.T, s *storetools.Store) {
	pan, hat := variantID(t, s, "iron-pan", 0), variantID(t, s, "sun-hat", 0)
	if err := errors.Join(s.Stock().Set(t.Context(), pan, 0), s.Stock().Set(t.Context(), hat, 2)); err != nil {
		t.Fatal(err)
	}
	soldOut := catalog.Filter{Availability: catalog.OutOfStock, MaxPrice: new(int64(5000))}
	testutil.Equal(t, "sold out", []string{"iron-pan"}, list(t, s, catalog.Query{Filter: soldOut}))
	testutil.Equal(t, "the pan is available", false, testutil.Must(s.Catalog().Product(t.Context(), "iron-pan"))(t).Available())
	if s.Search != nil {
		testutil.Equal(t, "the pan is available in a search", false, testutil.Must(s.SiteSearch().Search(t.Context(), "pan", 1))(t).Products[0].Available())
	}
	c := testutil.Must(s.CartService().Edit(t.Context(), "", cart.Add(cart.Entry{VariantID: hat, Quantity: 3})))(t)
	testutil.Equal(t, "lines", []string{"2 Sun Hat $38.00"}, lines(c))
	notFound(t, "stock of an untracked variant", s.Stock().Set(t.Context(), variantID(t, s, "wool-hat", 0), 1))
}
