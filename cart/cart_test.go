package cart_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
)

const (
	jacket = "gid://shopify/ProductVariant/12" // 3 in stock
	hat    = "gid://shopify/ProductVariant/21"
)

func ExampleService_Edit() {
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	c, err := store.CartService().Edit(context.Background(), "", cart.Add(cart.Entry{VariantID: jacket, Quantity: 5}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Count(), c.Total, c.Messages[0].Code)
	// Output: 3 $360.00 not_enough_stock
}

func ExampleSession() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	ada := &cart.Session{Service: store.CartService(), Shopper: "ada"}

	// She adds a hat on the site, so her agent's picture of the cart is stale.
	if _, err := ada.Edit(ctx, cart.Add(cart.Entry{VariantID: hat, Quantity: 1})); err != nil {
		log.Fatal(err)
	}
	_, err = ada.Replace(ctx, "", []cart.Entry{{VariantID: jacket, Quantity: 1}})
	if refusal, ok := errors.AsType[*cart.Refusal](err); ok {
		fmt.Println(refusal.Code, refusal.Cart.Lines[0].Item.Name())
	}
	// Output: cart_changed Wool Hat
}

// platform is a backend with one cart, whose lines a test can set and whose id
// can change on a write, as a hosted platform's may.
type platform struct {
	catalog.Products
	id, nextID string
	entries    []cart.Entry
}

func (p *platform) Cart(ctx context.Context, id string) (*cart.Cart, error) {
	return p.ChangeCart(ctx, cart.Change{CartID: id})
}

func (p *platform) ChangeCart(ctx context.Context, change cart.Change) (*cart.Cart, error) {
	items, err := p.Items(ctx, []string{hat, jacket})
	if change.CartID != p.id {
		return nil, catalog.ErrNotFound
	}
	if change.Plan != nil {
		p.entries, p.id = change.Plan(p.entries, items), p.nextID
	}
	c := &cart.Cart{ID: p.id}
	for _, e := range p.entries {
		c.Lines = append(c.Lines, cart.Line{Entry: e, Item: items[e.VariantID]})
	}
	c.Total.Currency = "USD"
	return c, err
}

func newPlatform(t *testing.T, entries ...cart.Entry) (*platform, *cart.Service) {
	store, err := memory.New(backendtest.Data())
	if err != nil {
		t.Fatal(err)
	}
	p := &platform{Products: store.Products, id: "c", nextID: "c", entries: entries}
	store.Carts, store.MaxQuantity = p, 50
	return p, store.CartService()
}

func TestEdits(t *testing.T) {
	engraved := cart.Entry{LineID: "a", VariantID: jacket, Quantity: 2, Custom: true}
	hats := cart.Entry{LineID: "b", VariantID: hat, Quantity: 5}
	of := func(variantID string, n int) cart.Entry { return cart.Entry{VariantID: variantID, Quantity: n} }
	for _, c := range []struct {
		reason string
		edit   cart.Edit
		want   string
	}{
		{"plain units stay out of a custom line", cart.Add(of(jacket, 1)), "a:2 b:5 :1"},
		{"lines of one variant share its stock", cart.Add(of(jacket, 2)), "a:2 b:5 :1 not_enough_stock"},
		{"a variant's only line is its line, custom or not", cart.Replace(of(jacket, 1)), "a:1"},
		{"set by line", cart.Set(cart.Entry{LineID: "b", Quantity: 1}), "a:2 b:1"},
		{"set to zero", cart.Set(of(hat, 0)), "a:2"},
		{"remove some", cart.Remove(of(hat, 2)), "a:2 b:3"},
		{"remove more than there is", cart.Remove(of(hat, 9)), "a:2"},
		{"remove all", cart.Remove(cart.Entry{LineID: "a"}), "b:5"},
		{"the store's own limit", cart.Add(of(hat, 46)), "invalid_quantity"},
		{"negative", cart.Remove(of(hat, -1)), "invalid_quantity"},
		{"adding none", cart.Add(of(hat, 0)), "invalid_quantity"},
		{"a variant that is not in the cart", cart.Set(of("other", 1)), "unknown_line"},
		{"more entries than a cart has lines", cart.Add(slices.Repeat([]cart.Entry{of(hat, 1)}, 501)...), "too_many_lines"},
	} {
		p, carts := newPlatform(t, engraved, hats)
		var got []string
		result, err := carts.Edit(t.Context(), "c", c.edit)
		if refusal, ok := errors.AsType[*cart.Refusal](err); ok && slices.Equal(p.entries, []cart.Entry{engraved, hats}) {
			got = []string{string(refusal.Code)}
		} else if err == nil {
			for _, l := range result.Lines {
				got = append(got, fmt.Sprint(l.LineID, ":", l.Quantity))
			}
			for _, m := range result.Messages {
				got = append(got, m.Code)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.reason, got, err, c.want)
		}
	}
}

func TestSessionFollowsANewID(t *testing.T) {
	p, carts := newPlatform(t)
	p.nextID = "d"
	var told string
	s := &cart.Session{Service: carts, Shopper: "ada", CartID: "c", OnNewCart: func(_ context.Context, id string) { told = id }}
	c, err := s.Start(t.Context(), []cart.Entry{{VariantID: hat, Quantity: 1}})
	if err != nil || told != "d" || len(c.Messages) != 1 || c.Messages[0].Code != "cart_replaced" {
		t.Fatalf("Start = %+v, %v, and the app was told %q", c, err, told)
	}
	if c, err = s.Replace(t.Context(), "d", nil); err != nil || c.Count() != 1 {
		t.Errorf("afterwards the cart is %+v, %v", c, err)
	}
}

func TestWithdrawnProductStaysVisible(t *testing.T) {
	products, err := memory.NewCatalog(backendtest.Data())
	if err != nil {
		t.Fatal(err)
	}
	s := &cart.Session{Service: products.Store().CartService(), Shopper: "ada"}
	if _, err := s.Start(t.Context(), []cart.Entry{{VariantID: hat, Quantity: 1}, {VariantID: jacket, Quantity: 1}}); err != nil {
		t.Fatal(err)
	}
	products.Delete("wool-hat")
	c, err := s.Show(t.Context())
	if err != nil || len(c.Lines) != 2 || c.Total.Amount != 12000 || len(c.Messages) != 1 || c.Messages[0].Code != "item_unavailable" {
		t.Fatalf("Show = %+v, %v", c, err)
	}
	if c, err = s.Edit(t.Context(), cart.Remove(cart.Entry{VariantID: hat})); err != nil || len(c.Lines) != 1 {
		t.Errorf("after removing it, the cart is %+v, %v", c, err)
	}
}

func ExampleSession_Adopt() {
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	guest := &cart.Session{Service: store.CartService(), Shopper: "guest-7"}
	if _, err := guest.Edit(ctx, cart.Add(cart.Entry{VariantID: hat, Quantity: 2})); err != nil {
		log.Fatal(err)
	}

	// The guest signs in as Ada.
	ada := &cart.Session{Service: store.CartService(), Shopper: "ada"}
	if err := ada.Adopt(ctx, guest.Shopper); err != nil {
		log.Fatal(err)
	}
	for _, s := range []*cart.Session{guest, ada} {
		c, err := s.Cart(ctx)
		fmt.Println(s.Shopper, c.Count(), err)
	}
	// Output:
	// guest-7 0 <nil>
	// ada 2 <nil>
}
