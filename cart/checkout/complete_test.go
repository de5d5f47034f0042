package checkout_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func TestACrashAfterTheCharge(t *testing.T) {
	play(t, func(s *scene) {
		s.die(paytest.Approve)
		// To other replicas the call may still be running, so they leave it alone.
		s.settleAfter(10 * time.Second)
		s.is(s.pay(s.Context(), paytest.Approve))("complete_in_progress" + sum + " payment_pending")
		s.is(s.store.CheckoutService().Cancel(s.Context(), s.c.ID))("complete_in_progress" + sum + " payment_pending checkout_closed")
		s.books(1, 0, 2)

		s.settleAfter(48 * time.Hour) // long after an open checkout would be gone
		s.books(1, 1, 2)
		s.is(s.pay(s.Context(), paytest.Approve))("completed" + sum)
		s.books(1, 1, 2)
	})
}

func TestACrashBeforeTheChargeIsUndone(t *testing.T) {
	play(t, func(s *scene) {
		s.die(paytest.Lost)
		s.books(0, 0, 2)
		s.settleAfter(time.Minute)
		s.books(0, 0, 3)
		s.is(s.store.CheckoutService().Checkout(s.Context(), s.c.ID))("ready_for_complete" + sum + " payment_failed")
	})
}

func TestStockIsNotHeldForEver(t *testing.T) {
	for token, paid := range map[string]int{paytest.Timeout: 1, paytest.Lost: 0} {
		play(t, func(s *scene) {
			s.settle = func(context.Context) error { return errors.New("the provider is down") }
			s.is(s.pay(s.Context(), token))("complete_in_progress" + sum + " payment_pending")
			s.settleAfter(59 * time.Minute)
			s.books(paid, 0, 2)
			for range 2 {
				s.settleAfter(10 * time.Minute)
				s.books(paid, 0, 3)
			}
			s.settle = nil
			s.settleAfter(10 * time.Minute)
			s.books(paid, paid, 3-paid)
		})
	}
}

func TestAGatewayThatHangs(t *testing.T) {
	play(t, func(s *scene) {
		s.charge = func(ctx context.Context, c checkout.Charge) (string, error) {
			_, err := s.test.Charge(ctx, c) // this writes, so it would deadlock inside an update
			<-ctx.Done()
			return "", errors.Join(err, ctx.Err())
		}
		s.is(s.pay(s.Context(), paytest.Approve))("complete_in_progress" + sum + " payment_pending")
		s.is(s.store.CheckoutService().Checkout(s.Context(), s.c.ID))("completed" + sum)
		s.books(1, 1, 2)
	})
}

func TestACallerWhoHangsUpStillGetsTheOrder(t *testing.T) {
	play(t, func(s *scene) {
		ctx, hangUp := context.WithCancel(s.Context())
		s.charge = func(ctx context.Context, c checkout.Charge) (string, error) {
			hangUp()
			return s.test.Charge(ctx, c)
		}
		s.is(s.pay(ctx, paytest.Approve))("completed" + sum)
		s.books(1, 1, 2)
	})
}

func TestWhatThePageChangesTheAgentMustSee(t *testing.T) {
	play(t, func(s *scene) {
		agent, page := s.store.CheckoutService().ForAgent("ada"), s.store.CheckoutService()
		payment := checkout.Payment{Instrument: paytest.Instrument(paytest.Approve)}
		s.must(agent.Checkout(s.Context(), s.c.ID))
		s.must(page.Update(s.Context(), s.c.ID, func(d *checkout.Details) { d.Destinations[0].Street = "2 Side St" }))
		s.is(agent.Complete(s.Context(), s.c.ID, payment))("incomplete" + sum + " price_changed")
		s.must(agent.Checkout(s.Context(), s.c.ID))
		s.is(page.Complete(s.Context(), s.c.ID, payment))("incomplete" + sum + " price_changed") // a page must give its own quote
		s.books(0, 0, 3)
		s.is(agent.Complete(s.Context(), s.c.ID, payment))("completed" + sum)
	})
}

func TestNothingToPay(t *testing.T) {
	play(t, func(s *scene) {
		checkouts := s.store.CheckoutService()
		c := s.must(checkouts.Update(s.Context(), s.c.ID, func(d *checkout.Details) { d.Codes = []string{"GIFT", "SHIP"} }))
		s.is(checkouts.Complete(s.Context(), c.ID, checkout.Payment{Quote: c.Quote, Shopper: "ada"}))("completed 1999-2499+500+0=0")
		s.books(0, 1, 2)
	})
}

func TestExpiry(t *testing.T) {
	play(t, func(s *scene) {
		time.Sleep(6 * time.Hour)
		s.is(s.pay(s.Context(), paytest.Approve))("canceled" + sum + " expired checkout_closed")
		time.Sleep(24 * time.Hour)
		s.is(s.pay(s.Context(), paytest.Approve))("error not_found")
		s.books(0, 0, 3)
	})
}

func TestALineThatSellsOutIsNotDroppedUnseen(t *testing.T) {
	play(t, func(s *scene) {
		testutil.Check(s, s.store.Stock().Set(s.Context(), "hat", 0))
		s.is(s.store.CheckoutService().Update(s.Context(), s.c.ID, func(d *checkout.Details) {
			d.Entries = []cart.Entry{{VariantID: "hat", Quantity: 1}, {VariantID: "bread", Quantity: 1}}
		}))("incomplete 2499-0+500+145=3144 out_of_stock")
	})
}

func TestTheOrderEmptiesItsCart(t *testing.T) {
	for _, addsMore := range []bool{false, true} {
		play(t, func(s *scene) {
			add := func(id, variant string) string {
				c, err := s.store.CartService().Edit(s.Context(), id, cart.Add(cart.Entry{VariantID: variant, Quantity: 1}))
				if err != nil {
					s.Fatal(err)
				}
				return c.ID
			}
			checkouts, cartID := s.store.CheckoutService(), add("", "hat")
			first := s.must(checkouts.FromCart(s.Context(), cartID, "ada", func(d *checkout.Details) { *d = oneHat() }))
			s.c = s.must(checkouts.FromCart(s.Context(), add(cartID, "bread"), "ada", nil))
			if s.c.ID == first.ID || addsMore && add(cartID, "ebook") != cartID {
				s.Error("the first checkout was changed, or the cart has another id")
			}
			s.is(s.pay(s.Context(), paytest.Approve))("completed 2499-0+500+145=3144")
			if _, err := s.store.CartService().Cart(s.Context(), cartID); errors.Is(err, catalog.ErrNotFound) == addsMore {
				s.Errorf("with addsMore %v, reading the cart gives the error %v", addsMore, err)
			}
			if addsMore { // the cart lives on, and can be bought from again
				s.c = s.must(checkouts.FromCart(s.Context(), cartID, "ada", func(d *checkout.Details) { *d = oneHat() }))
				s.is(s.pay(s.Context(), paytest.Approve))("completed 1999-0+500+145=2644")
			}
		})
	}
}

func TestEachVisitorHasTheirOwnCheckoutOfACart(t *testing.T) {
	play(t, func(s *scene) {
		basket, err := s.store.CartService().Edit(s.Context(), "", cart.Add(cart.Entry{VariantID: "hat", Quantity: 1}))
		if err != nil {
			s.Fatal(err)
		}
		visit := func(visitor string, change func(*checkout.Details)) *checkout.Checkout {
			return s.must(s.store.CheckoutService().FromCart(s.Context(), basket.ID, visitor, change))
		}
		fill := func(d *checkout.Details) { *d = oneHat() }
		adas, nameless := visit("ada", fill), visit("", fill)
		for _, other := range []string{"bob", ""} {
			s.is(visit(other, nil), nil)("incomplete 1999-0+0+0=1999 missing missing")
		}
		if visit("ada", nil).ID != adas.ID {
			s.Error("Ada lost her checkout")
		}

		pay := func(c *checkout.Checkout, token, want string) {
			s.Helper()
			s.c = c
			s.is(s.pay(s.Context(), token))(want)
		}
		pay(nameless, paytest.Decline, "ready_for_complete"+sum+" payment_failed")
		pay(adas, paytest.Timeout, "complete_in_progress"+sum+" payment_pending")
		pay(nameless, paytest.Approve, "incomplete"+sum+" cart_already_ordered")
		s.settleAfter(time.Minute)
		pay(nameless, paytest.Approve, "incomplete"+sum+" cart_already_ordered")
		s.books(1, 1, 2)
	})
}

func TestAnInstrumentHidesItsCredential(t *testing.T) {
	charge := checkout.Charge{Instrument: paytest.Instrument("secret")}
	var out strings.Builder
	fmt.Fprintf(&out, "%v %+v %#v", charge, charge, charge)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("paying", "with", charge.Instrument, "charge", charge)
	if strings.Contains(out.String(), "secret") {
		t.Error(out.String())
	}
}

func TestAHungGatewayDoesNotSlowStrangers(t *testing.T) {
	play(t, func(s *scene) {
		s.settle = hang
		for range 2 {
			s.c = s.create(nil)
			s.must(s.pay(s.Context(), paytest.Lost))
		}
		time.Sleep(time.Minute)
		start := time.Now()
		s.c = s.create(nil)
		s.is(s.pay(s.Context(), paytest.Approve))("completed" + sum)
		testutil.Equal(s, "time spent waiting", 0, time.Since(start))
		s.settleAfter(0)
		testutil.Equal(s, "time spent on both hung charges", 5*time.Second, time.Since(start))
	})
}

func TestAWebhookSettlesAtOnce(t *testing.T) {
	for _, checks := range []bool{true, false} {
		play(t, func(s *scene) {
			if !checks {
				s.store.Challenges = nil
			}
			s.die(paytest.Approve)
			testutil.Equal(s, "what the charge is for", []any{s.c.ID, s.c.ContinueURL, s.c.Lines, s.c.Totals}, []any{s.last.CheckoutID, s.last.ReturnURL, s.last.Lines, s.last.Totals})
			for _, id := range []string{"another shop's", s.last.ID, s.last.ID} {
				testutil.Check(s, s.checkouts().SettleCharge(s.Context(), id))
			}
			s.books(1, 1, 2)
			s.refunded(0)
		})
	}
}

func TestAPaymentThatWasDeclinedAndWentThroughIsReturned(t *testing.T) {
	for _, refunds := range []bool{true, false} {
		play(t, func(s *scene) {
			if !refunds {
				s.store.Refunds = nil
			}
			s.die(paytest.Approve)
			s.settle = func(context.Context) error { return &checkout.Decline{} } // which is untrue
			s.settleAfter(time.Minute)
			for range 2 {
				testutil.Check(s, s.checkouts().SettleCharge(s.Context(), s.last.ID))
			}
			s.books(1, 0, 3)
			if refunds {
				s.refunded(2644)
			} else {
				testutil.Contains(s, s.log.String(), "refund it", "test_"+s.last.ID, "$26.44")
			}
		})
	}
}

func TestAPriceThatGoesBackMustBeReadAgain(t *testing.T) {
	play(t, func(s *scene) {
		agent := func() *checkout.Service { return s.checkouts().ForAgent("") }
		s.must(agent().Checkout(s.Context(), s.c.ID))
		tax := s.store.Tax
		s.store.Tax = nil
		s.is(agent().Complete(s.Context(), s.c.ID, approved))("incomplete 1999-0+500+0=2499 price_changed")
		s.store.Tax = tax
		s.is(agent().Complete(s.Context(), s.c.ID, approved))("incomplete" + sum + " price_changed")
		s.must(agent().Checkout(s.Context(), s.c.ID))
		s.is(agent().Complete(s.Context(), s.c.ID, approved))("completed" + sum)
	})
}
