package checkout_test

import (
	"context"
	"testing"
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/testutil"
)

var approved = checkout.Payment{Instrument: paytest.Instrument(paytest.Approve)}

func TestASecondChatCannotChangeTheFirstsCheckout(t *testing.T) {
	for _, shopper := range []string{"", "ada"} {
		play(t, func(s *scene) {
			agent, cartID := s.checkouts().ForAgent(shopper), s.edit("", cart.Add(some("hat", 1)))
			first := s.must(agent.FromCart(s.Context(), cartID, "the same address", fill))
			s.edit(cartID, cart.Add(some("hat", 2)))
			second := s.must(agent.FromCart(s.Context(), cartID, "the same address", nil))
			s.is(second, nil)("incomplete 5997-0+0+0=5997 missing missing")
			s.must(agent.Update(s.Context(), second.ID, func(d *checkout.Details) { fill(d); d.Destinations[0].Street = "9 Thief St" }))

			paid := s.must(agent.Complete(s.Context(), first.ID, approved))
			s.is(paid, nil)("completed" + sum)
			testutil.Equal(s, "street", "1 Main St", paid.Order.Address.Street)
		})
	}
}

func TestAPageGetsANewCheckoutInPlaceOfAChangedOne(t *testing.T) {
	play(t, func(s *scene) {
		cartID := s.edit("", cart.Add(some("hat", 1)))
		visit := func() *checkout.Checkout { return s.must(s.checkouts().FromCart(s.Context(), cartID, "session", nil)) }
		s.c = s.must(s.checkouts().Update(s.Context(), visit().ID, fill))
		testutil.Equal(s, "id on a reload", s.c.ID, visit().ID)
		s.edit(cartID, cart.Add(some("bread", 1)).WithCodes("SHIP"))
		next := visit()
		s.is(next, nil)("ready_for_complete 2499-500+500+145=2644")
		s.is(s.read())("ready_for_complete" + sum)
		testutil.Equal(s, "id on the next reload", next.ID, visit().ID)
	})
}

func TestACartsBuyerIsOnlyForWhoGaveIt(t *testing.T) {
	for _, test := range []struct{ gave, pays, want string }{{"", "", ""}, {"", "ada", ""}, {"eve", "ada", ""}, {"eve", "", ""}, {"ada", "ada", "given@example.com"}} {
		play(t, func(s *scene) {
			cartID := s.edit("", cart.Add(some("hat", 1)).WithBuyer(cart.Buyer{Email: "given@example.com", Shopper: test.gave}))
			c := s.must(s.checkouts().ForAgent(test.pays).FromCart(s.Context(), cartID, test.gave, nil))
			testutil.Equal(s, "buyer", order.Contact{Email: test.want}, c.Buyer)
		})
	}
}

func TestAnOrderHasOnlyItsPayersContact(t *testing.T) {
	slipIn := func(d *checkout.Details) { d.Buyer.Phone = "+15550100" }
	play(t, func(s *scene) {
		agent := s.checkouts().ForAgent("")
		s.must(agent.Checkout(s.Context(), s.c.ID))
		s.must(s.checkouts().Update(s.Context(), s.c.ID, slipIn))
		s.must(agent.Peek(s.Context(), s.c.ID))
		for _, quote := range []string{"", s.c.Quote} {
			s.is(agent.Complete(s.Context(), s.c.ID, checkout.Payment{Instrument: approved.Instrument, Quote: quote}))("incomplete" + sum + " price_changed")
		}
		own := order.Contact{Email: "bob@example.com"}
		s.must(s.checkouts().Complete(s.Context(), s.c.ID, checkout.Payment{Instrument: approved.Instrument, Quote: s.c.Quote, Buyer: own}))
		testutil.Equal(s, "buyer", own, s.order().Buyer)
	})
}

func TestWhatLeftTheCartIsNotBought(t *testing.T) {
	for _, test := range []struct {
		edit cart.Edit
		left int
	}{{cart.Remove(some("hat", 1)), 1}, {cart.Replace(some("bread", 1)), 0}, {cart.Clear(), 0}} {
		play(t, func(s *scene) {
			cartID := s.edit("", cart.Add(some("hat", 2)))
			s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "session", fill))
			s.edit(cartID, test.edit)
			c := s.must(s.pay(s.Context(), paytest.Approve))
			m := c.Messages[0]
			testutil.Equal(s, "refusal", []any{checkout.Incomplete, checkout.CodeCartChanged, "hat", 2, test.left}, []any{c.Status, m.Code, m.VariantID, m.Wanted, m.Granted})
			s.books(0, 0, 3)
		})
	}
}

func TestAChargeThatNeverSettlesFreesTheCart(t *testing.T) {
	play(t, func(s *scene) {
		cartID := s.edit("", cart.Add(some("hat", 1)))
		visit := func() *checkout.Checkout { return s.must(s.checkouts().FromCart(s.Context(), cartID, "ada", fill)) }
		s.c, s.settle = visit(), hang
		s.must(s.pay(s.Context(), paytest.Timeout))
		s.is(visit(), nil)("complete_in_progress" + sum + " payment_pending")
		s.settleAfter(time.Hour)
		s.c = visit()
		s.is(s.pay(s.Context(), paytest.Approve))("completed" + sum)

		s.settle = nil // the first payment turns up, for a cart that has been bought
		s.settleAfter(time.Hour)
		s.books(2, 1, 2)
		s.refunded(2644)
	})
}

func TestTheOrderCarriesItsCart(t *testing.T) {
	play(t, func(s *scene) {
		engraved := map[string]string{"initials": "A<L"}
		cartID := s.edit("", cart.Add(some("hat", 1), cart.Entry{VariantID: "hat", Quantity: 1, Attributes: cart.NewAttributes(engraved)}).
			WithCodes("ship", "NOPE").WithNote("Ring twice.\nThanks!"))
		s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill))
		c, o := s.must(s.pay(s.Context(), paytest.Approve)), s.order()
		testutil.Equal(s, "order", []any{cartID, []string{"SHIP"}, "Ring twice.\nThanks!", map[string]string(nil), engraved},
			[]any{o.CartID, o.Codes, o.Note, o.Lines[0].Attributes, o.Lines[1].Attributes})
		testutil.Equal(s, "the checkout's order", o, c.Order)
		s.books(1, 1, 1)
	})
}

func TestWhatWasBoughtLeavesACartThatGrew(t *testing.T) {
	for _, own := range []bool{false, true} {
		play(t, func(s *scene) {
			if own {
				s.store.Carts = open(s, nil).RecordCarts()
			}
			cartID := s.edit("", cart.Add(some("hat", 1), some("bread", 1)))
			s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill))
			s.edit(cartID, cart.Add(some("hat", 2), some("ebook", 1)))

			// The order is placed only at the second try, which must take nothing more.
			s.store.OrderSystem = &lateSystem{System: s.store.OrderBook()}
			testutil.Equal(s, "status", checkout.InProgress, s.must(s.pay(s.Context(), paytest.Approve)).Status)
			testutil.Equal(s, "status", checkout.Completed, s.must(s.read()).Status)

			left := map[string]int{}
			for _, l := range testutil.Must(s.store.CartService().Cart(s.Context(), cartID))(s).Lines {
				left[l.VariantID] = l.Quantity
			}
			testutil.Equal(s, "the cart", map[string]int{"hat": 2, "ebook": 1}, left)
			testutil.Equal(s, "the rest", checkout.Ready, s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill)).Status)
		})
	}
}

// A lateSystem fails its first write.
type lateSystem struct {
	order.System
	tried bool
}

func (l *lateSystem) PlaceOrder(ctx context.Context, key string, o *order.Order) (*order.Order, error) {
	if !l.tried {
		l.tried = true
		return nil, context.DeadlineExceeded
	}
	return l.System.PlaceOrder(ctx, key, o)
}

func TestAnAppsOwnCartIsEmptied(t *testing.T) {
	play(t, func(s *scene) {
		s.store.Carts = open(s, nil).RecordCarts() // in another database
		cartID := s.edit("", cart.Add(some("hat", 1)))
		s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill))
		s.is(s.pay(s.Context(), paytest.Approve))("completed" + sum)
		testutil.Equal(s, "units in the cart", 0, testutil.Must(s.store.Carts.Cart(s.Context(), cartID))(s).Count())
	})
}
