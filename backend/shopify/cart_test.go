package shopify_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

type line = fakeshopify.Line

func units(n int, variantID string) cart.Entry { return cart.Entry{VariantID: variantID, Quantity: n} }

// held returns what the shop itself has in a cart, such as "2×21 1×41+gift".
func held(shop *fakeshopify.Server, id string) string {
	var parts []string
	for _, l := range shop.Lines(id) {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%d×%s+%s%s", l.Quantity, catalog.ShortID(l.VariantID), l.Attributes["for"], catalog.ShortID(l.SellingPlan)), "+"))
	}
	return strings.Join(parts, " ")
}

func meantFor(what string) map[string]string { return map[string]string{"for": what} }

func codes(c *cart.Cart) (list []string) {
	for _, m := range c.Messages {
		list = append(list, m.Code)
	}
	return list
}

func TestEditsAgreeWithMemory(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	shop, store := open(t, backendtest.Data())
	services := []*cart.Service{testutil.Must(memory.New(backendtest.Data()))(t).CartService(), store.CartService()}
	ids := make([]string, 2)
	for range 150 {
		entries := make([]cart.Entry, 1+r.IntN(3))
		for i := range entries {
			entries[i] = units(1+r.IntN(4), pick(r, greenS, greenM, greenM, purpleS, hat, hat, "41", "41", "999"))
		}
		edit := pick(r, cart.Add, cart.Add, cart.Replace, cart.Set, cart.Remove)(entries...)
		facts := make([][]any, 2)
		for i, service := range services {
			c, err := service.Edit(t.Context(), ids[i], edit)
			if refusal, ok := errors.AsType[*cart.Refusal](err); ok {
				c, err, facts[i] = refusal.Cart, nil, []any{refusal.Code}
			}
			ids[i] = testutil.Must(c, err)(t).ID
			facts[i] = append(facts[i], c.Total, c.Messages)
			for _, l := range c.Lines {
				facts[i] = append(facts[i], l.Item.Name(), l.Quantity, l.Total)
			}
		}
		testutil.Equal(t, fmt.Sprint(entries), facts[0], facts[1])
		if ids[1] != "" && strings.Contains(" "+held(shop, ids[1]), " 0×") || t.Failed() {
			t.Fatalf("after %v the shop has %s", entries, held(shop, ids[1]))
		}
	}
}

func TestWrites(t *testing.T) {
	throttled := fakeshopify.Code("THROTTLED", "Throttled").On("ChangeLines")
	lost := fakeshopify.Fault{Operation: "ChangeLines", Hangup: true}
	replyLost := fakeshopify.Fault{Operation: "ChangeLines", Status: http.StatusBadGateway, Applied: true}
	passes := fakeshopify.Fault{Operation: "ChangeLines"}
	hats, gift := line{VariantID: hat, Quantity: 2}, line{VariantID: greenS, Quantity: 3, Attributes: meantFor("gift")}

	for _, c := range []struct {
		reason string
		have   []line
		faults []fakeshopify.Fault
		edit   cart.Edit
		want   string
		writes int
		told   string // the code of the error, or those of the messages
	}{
		{"attributes and plans stay", []line{gift, {VariantID: hat, Quantity: 1, SellingPlan: monthly}, {VariantID: mug, Quantity: 1}}, nil,
			cart.Replace(units(4, greenS), units(1, hat)), "4×11+gift 1×21+7", 2, ""},
		{"plain units do not join a line with attributes", []line{gift}, nil, cart.Add(units(1, greenS)), "3×11+gift 1×11", 1, ""},
		{"plain units do not join a plan listed after them", []line{{VariantID: hat, Quantity: 1, SellingPlan: monthly}}, nil,
			cart.Replace(units(2, hat), units(1, catalog.PlanVariantID(hat, monthly))), "1×21+7 2×21", 1, ""},
		{"raising one line does not cut another", []line{gift, {VariantID: greenS, Quantity: 1}}, nil,
			cart.Set(units(5, greenS)), "3×11+gift 2×11", 2, "not_enough_stock"},
		{"a new line gets the units of those it replaces", []line{gift, {VariantID: greenS, Quantity: 2, Attributes: meantFor("monogram")}}, nil,
			cart.Replace(units(4, greenS)), "4×11", 2, ""},
		{"the stock is all on another line", []line{{VariantID: greenS, Quantity: 5, Attributes: meantFor("gift")}}, nil,
			cart.Add(units(1, greenS)), "5×11+gift", 2, "not_enough_stock"},
		{"someone else's empty line is cleared", []line{{VariantID: purpleS}, hats}, nil, cart.Add(units(1, hat)), "3×21", 2, ""},
		{"an empty line is filled", []line{{VariantID: hat}}, nil, cart.Add(units(1, hat)), "1×21", 1, ""},
		{"no change is no write", []line{hats}, nil, cart.Replace(units(2, hat)), "2×21", 0, ""},

		{"a declined add removes nothing", []line{hats}, nil, cart.Replace(units(1, greenM)), "2×21", 1, "declined"},
		{"a declined add takes back the raise", []line{hats}, nil, cart.Add(units(1, hat), units(1, greenM)), "2×21", 2, "declined"},
		{"a declined raise takes back the add", []line{{VariantID: greenM, Quantity: 1}}, nil, cart.Add(units(1, greenM), units(1, mug)), "1×12", 2, "declined"},
		{"a declined cut changes nothing", []line{{VariantID: greenM, Quantity: 3}}, nil, cart.Set(units(1, greenM)), "3×12", 2, "declined"},
		{"a declined cut loses no other line", []line{hats, {VariantID: greenM, Quantity: 3}}, nil,
			cart.Replace(units(1, greenM), units(1, mug)), "2×21 3×12", 2, "declined"},
		{"a cut declined beside a removal is owned up to", []line{hats, {VariantID: greenM, Quantity: 3}}, nil,
			cart.Replace(units(1, greenM)), "3×12", 2, "cart_unconfirmed"},
		{"a declined add takes back the cut", []line{hats}, nil, cart.Replace(units(1, hat), units(1, greenM)), "2×21", 2, "declined"},

		{"a throttled add is sent again", []line{hats}, []fakeshopify.Fault{throttled}, cart.Add(units(1, mug)), "2×21 1×41", 2, ""},
		{"a lost add is not", []line{hats}, []fakeshopify.Fault{lost}, cart.Replace(units(1, mug)), "2×21", 1, "cart_unconfirmed"},
		{"an add whose reply is lost counts once", []line{hats}, []fakeshopify.Fault{replyLost}, cart.Replace(units(1, mug)), "1×41", 2, ""},
		{"a lost removal is sent again", []line{hats}, []fakeshopify.Fault{passes, lost}, cart.Replace(units(1, mug)), "1×41", 3, ""},
		{"a removal whose reply is lost is not", []line{hats}, []fakeshopify.Fault{replyLost}, cart.Clear(), "", 1, ""},
		{"half a change is owned up to", []line{hats}, []fakeshopify.Fault{passes, lost, lost}, cart.Replace(units(1, mug)), "2×21 1×41", 3, "cart_unconfirmed"},
		{"a locked shop says so", []line{hats}, []fakeshopify.Fault{fakeshopify.Status(http.StatusLocked, "").On("ChangeLines")}, cart.Clear(), "2×21", 1, "shop_locked"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			shop, store := open(t, withPlans())
			shop.Set(fakeshopify.Rules{Minimums: map[string]int{greenM: 3}})
			shop.Fail(c.faults...)
			id := shop.AddCart(c.have...)
			got, err := store.CartService().Edit(t.Context(), id, c.edit)
			var told string
			if refusal, ok := errors.AsType[*cart.Refusal](err); ok {
				told = string(refusal.Code)
				testutil.Equal(t, "the refusal's cart", testutil.Must(store.Carts.Cart(t.Context(), id))(t).Entries(), refusal.Cart.Entries())
				testutil.Equal(t, "message", "The store declined the change: This item has a minimum of 3.", refusal.Message)
			} else if e, ok := errors.AsType[*catalog.Error](err); ok {
				told = string(e.Code)
			} else {
				told = strings.Join(codes(testutil.Must(got, err)(t)), " ")
				testutil.Equal(t, "the cart returned", testutil.Must(store.Carts.Cart(t.Context(), id))(t).Entries(), got.Entries())
			}
			testutil.Equal(t, "cart, writes and what was told", []any{c.want, c.writes, c.told}, []any{held(shop, id), strings.Count(sent(shop), "ChangeLines"), told})
		})
	}
}

func TestChangesBetweenReadAndWrite(t *testing.T) {
	start := func(t *testing.T, meanwhile func(shop *fakeshopify.Server, id string)) (*fakeshopify.Server, *cart.Session) {
		shop, store := open(t, backendtest.Data())
		id := shop.AddCart(line{VariantID: hat, Quantity: 2})
		shop.Fail(fakeshopify.Fault{Operation: "ChangeLines", Before: func() { meanwhile(shop, id) }})
		return shop, &cart.Session{Service: store.CartService(), Shopper: "ada", CartID: id}
	}
	dropLine := func(shop *fakeshopify.Server, id string) { shop.DropLine(id, 0) }

	t.Run("a variant sells out", func(t *testing.T) {
		shop, session := start(t, func(shop *fakeshopify.Server, _ string) {
			p := backendtest.Data().Products[3]
			p.Variants[0].SoldOut = true
			shop.Put(p)
		})
		c := testutil.Must(session.Edit(t.Context(), cart.Add(units(1, mug))))(t)
		testutil.Equal(t, "result", []any{"2×21", []string{"out_of_stock"}}, []any{held(shop, c.ID), codes(c)})
	})
	t.Run("a variant is withdrawn", func(t *testing.T) {
		shop, session := start(t, func(shop *fakeshopify.Server, _ string) { shop.Delete("cafe-mug") })
		_, err := session.Edit(t.Context(), cart.Replace(units(1, mug)))
		if r, ok := errors.AsType[*cart.Refusal](err); !ok || r.Cart.ID != session.CartID || held(shop, session.CartID) != "2×21" {
			t.Errorf("got error %v and the cart %s, want a refusal and the cart kept", err, held(shop, session.CartID))
		}
	})
	t.Run("a line to raise is gone", func(t *testing.T) {
		shop, session := start(t, dropLine)
		testutil.Equal(t, "cart", "1×21 1×41", held(shop, testutil.Must(session.Edit(t.Context(), cart.Add(units(1, hat), units(1, mug))))(t).ID))
	})
	t.Run("a line to remove is gone", func(t *testing.T) {
		shop, session := start(t, dropLine)
		testutil.Equal(t, "cart", "", held(shop, testutil.Must(session.Edit(t.Context(), cart.Clear()))(t).ID))
	})
	t.Run("the caller gives up", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, session := start(t, func(*fakeshopify.Server, string) { cancel() })
		_, err := session.Edit(ctx, cart.Replace(units(1, mug)))
		failsWith(t, err, "cart_unconfirmed", "Read the cart")
		testutil.Equal(t, "the cause is kept", true, errors.Is(err, context.Canceled))
	})
	t.Run("the cart expires", func(t *testing.T) {
		shop, session := start(t, (*fakeshopify.Server).Expire)
		c := testutil.Must(session.Edit(t.Context(), cart.Add(units(1, mug))))(t)
		testutil.Equal(t, "result", []any{"1×41", []string{"cart_expired"}}, []any{held(shop, c.ID), codes(c)})
	})
	t.Run("the cart gets a new id", func(t *testing.T) {
		shop, session := start(t, func(shop *fakeshopify.Server, _ string) { shop.Set(fakeshopify.Rules{NewCartID: true}) })
		c := testutil.Must(session.Edit(t.Context(), cart.Replace(units(1, mug))))(t)
		testutil.Equal(t, "result", []any{"1×41", []string{"cart_replaced"}}, []any{held(shop, c.ID), codes(c)})
		testutil.Equal(t, "the id remembered", c.ID, testutil.Must(session.Cart(t.Context()))(t).ID)
	})
}

func TestFirstWriteDeclined(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	shop.Set(fakeshopify.Rules{Minimums: map[string]int{hat: 3}})
	_, err := store.CartService().Edit(t.Context(), "", cart.Add(units(1, hat)))
	if r, ok := errors.AsType[*cart.Refusal](err); !ok || r.Code != cart.CodeDeclined || r.Cart.ID != "" || r.Cart.Total.Currency != "USD" {
		t.Errorf("got error %#v, want a refusal with an empty cart", err)
	}
}

func TestCartOf500Lines(t *testing.T) {
	shop, store := open(t, tiles(501))
	carts := store.CartService()
	var entries []cart.Entry
	for i := range 500 {
		entries = append(entries, units(1, fmt.Sprint(1000+i)))
	}
	c := testutil.Must(carts.Edit(t.Context(), "", cart.Add(entries...)))(t)
	testutil.Equal(t, "requests", "Items Items CreateCart ChangeLines MoreLines", sent(shop))
	c = testutil.Must(carts.Edit(t.Context(), c.ID, cart.Add(entries...)))(t)
	testutil.Equal(t, "cart", []any{1000, "Tile 0", "Tile 499"}, []any{c.Count(), c.Lines[0].Item.Name(), c.Lines[499].Item.Name()})
	if _, err := carts.Edit(t.Context(), c.ID, cart.Add(units(1, "1500"))); !errors.As(err, new(*cart.Refusal)) {
		t.Errorf("one more line gave error %v, want a refusal", err)
	}
	testutil.Must(carts.Edit(t.Context(), c.ID, cart.Clear()))(t)
	testutil.Equal(t, "after clearing", "", held(shop, c.ID))
}

const monthly = "gid://shopify/SellingPlan/7"

// withPlans sells the hat by subscription too.
func withPlans() memory.Data {
	data := backendtest.Data()
	data.Products[1].Variants[0].Plans = []catalog.SellingPlan{{ID: monthly, Name: "Monthly", Price: usd(2160)}}
	return data
}
