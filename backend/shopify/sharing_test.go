package shopify_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func from(t *testing.T, country string) context.Context {
	return catalog.WithBuyer(t.Context(), catalog.Buyer{Country: country})
}

func TestACartKeepsItsCountry(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	shop.Set(fakeshopify.Rules{NoShipping: "JP"})
	carts := store.CartService()
	id := testutil.Must(carts.Edit(from(t, "CA"), "", cart.Add(units(2, hat))))(t).ID
	testutil.Equal(t, "requests to make it", "Items CreateCart", sent(shop))
	for country, want := range map[string]string{"CA": "[] Cart", "": "[] Cart", "JP": "[other_country] Cart Cart"} {
		c := testutil.Must(carts.Cart(from(t, country), id))(t)
		testutil.Equal(t, "read from "+country, "2×21 CA$60.00 "+want, fmt.Sprint(held(shop, id), " ", c.Total, " ", codes(c), " ", sent(shop)))
	}
	c := testutil.Must(carts.Edit(from(t, "JP"), id, cart.Add(units(1, mug))))(t)
	testutil.Equal(t, "changed from elsewhere", []any{"2×21 1×41", []string{"other_country"}}, []any{held(shop, id), codes(c)})

	testutil.Must(carts.Edit(t.Context(), id, cart.Clear()))(t)
	c = testutil.Must(carts.Edit(from(t, "US"), id, cart.Add(units(1, hat))))(t)
	testutil.Equal(t, "an empty cart has nothing to lose, and moves", "$24.00 []", fmt.Sprint(c.Total, " ", codes(c)))
}

func TestTheThemesCart(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	id := shop.AddCart(line{VariantID: hat, Quantity: 1})
	cookie := strings.TrimPrefix(id, "gid://shopify/Cart/")
	for i, given := range []string{url.QueryEscape(cookie), cookie, "gid://shopify/Cart/" + url.QueryEscape(cookie)} {
		session := &cart.Session{Service: store.CartService(), Shopper: fmt.Sprint(i), CartID: given}
		c := testutil.Must(session.Edit(t.Context(), cart.Add(units(1, hat))))(t)
		testutil.Equal(t, "the cart", []any{id, i + 2}, []any{c.ID, c.Count()})
	}

	keyless, _, _ := strings.Cut(id, "?")
	for _, given := range []string{keyless, strings.TrimPrefix(keyless, "gid://shopify/Cart/")} {
		session := &cart.Session{Service: store.CartService(), Shopper: given, CartID: given}
		testutil.Equal(t, "units read without the key", 4, testutil.Must(session.Cart(t.Context()))(t).Count())
		_, err := session.Edit(t.Context(), cart.Add(units(1, mug)))
		if r, ok := errors.AsType[*cart.Refusal](err); !ok || !strings.Contains(r.Message, "key") || r.Cart.Count() != 4 {
			t.Errorf("a write without the key gave %v, want a refusal that names the key", err)
		}
	}
	testutil.Equal(t, "a second cart was made", false, strings.Contains(sent(shop), "CreateCart"))
}

func TestReplicasTakeTurns(t *testing.T) {
	shop := fakeshopify.Start(t, backendtest.Data())
	db, id := memory.NewRecords(), shop.AddCart(line{VariantID: hat, Quantity: 1})
	var wg sync.WaitGroup
	for range 3 {
		store := new(*shop.Store(shopify.Options{})) // an app may keep a copy
		store.Keep(db)
		shopify.AsReplica(store)
		for range 4 {
			wg.Go(func() {
				if _, err := store.CartService().Edit(t.Context(), id, cart.Add(units(1, hat))); err != nil {
					t.Error(err)
				}
			})
		}
	}
	wg.Wait()
	testutil.Equal(t, "cart", "13×21", held(shop, id))
}

func TestCartCookie(t *testing.T) {
	for id, want := range map[string]string{"gid://shopify/Cart/abc?key=12": "abc%3Fkey%3D12", "abc%3Fkey%3D12": "abc%3Fkey%3D12", "a; Path=/": ""} {
		testutil.Equal(t, id, want, shopify.CartCookie(id))
	}
}

func TestAnAgentsCartHandedToTheTheme(t *testing.T) {
	_, store := open(t, backendtest.Data())
	session := &cart.Session{Service: store.CartService(), Shopper: "ada"}
	id := testutil.Must(session.Start(t.Context(), []cart.Entry{units(1, hat)}))(t).ID
	session.CartID = shopify.CartCookie(id)
	c := testutil.Must(session.Replace(t.Context(), id, []cart.Entry{units(2, hat)}))(t)
	testutil.Equal(t, "cart", []any{id, 2, 0}, []any{c.ID, c.Count(), len(c.Messages)})
}

// A replica that has hung, or crashed, in the middle of a change.
func TestATurnLastsAsLongAsItsHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &failingDB{DB: memory.NewRecords()}
		replica := func(records record.DB, serve handled) func() error {
			store := testutil.Must(shopify.New("acme.example", &shopify.Options{HTTPClient: &http.Client{Transport: serve}}))(t)
			store.Keep(records)
			store.Logger = slog.New(slog.DiscardHandler)
			shopify.AsReplica(store)
			return func() error { _, err := store.CartService().Edit(t.Context(), "a?key=b", cart.Clear()); return err }
		}
		hung := replica(db, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		other := replica(db.DB, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":{"cart":null}}`) })
		ended := make(chan error, 1)
		go func() { ended <- hung() }()
		synctest.Wait()
		failsWith(t, other(), catalog.CodeThrottled, "was not made")

		db.down.Store(true)
		failsWith(t, other(), catalog.CodeNotFound, "no such cart")
		testutil.Equal(t, "the holder stopped before the other began", 1, len(ended))
	})
}

type failingDB struct {
	record.DB
	down atomic.Bool
}

func (db *failingDB) Update(ctx context.Context, fn func(record.Tx) error) error {
	if db.down.Load() {
		return errors.New("the database is down")
	}
	return db.DB.Update(ctx, fn)
}
