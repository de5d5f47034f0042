package checkout_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/testutil"
)

const waiting = "requires_escalation" + sum + " payment_challenge"

// challenged plays a scene whose payment waits for the buyer. Confirm acts for them.
func challenged(t *testing.T, test func(s *scene, confirm func(pass bool))) {
	play(t, func(s *scene) {
		c := s.must(s.pay(s.Context(), paytest.Challenge))
		id := s.last.ID
		s.is(c, nil)(waiting)
		testutil.Equal(s, "continue URL", "https://shop.example/bank?charge="+id, c.ContinueURL)
		test(s, func(pass bool) {
			testutil.Equal(s, "return URL", s.c.ContinueURL, testutil.Must(s.test.Confirm(s.Context(), id, pass))(s))
		})
	})
}

func TestAChallengeSurvivesUntilItIsPassed(t *testing.T) {
	challenged(t, func(s *scene, confirm func(bool)) {
		for range 5 {
			s.settleAfter(5 * time.Minute)
			s.is(s.read())(waiting)
		}
		s.is(s.checkouts().Update(s.Context(), s.c.ID, func(d *checkout.Details) { d.OptionID = "post" }))(waiting)
		s.is(s.checkouts().Complete(s.Context(), s.c.ID, checkout.Payment{Quote: s.c.Quote}))(waiting + " payment_required")
		s.is(s.checkouts().Complete(s.Context(), s.c.ID, checkout.Payment{Instrument: paytest.Instrument(paytest.Approve)}))(waiting + " price_changed")
		s.books(0, 0, 2)
		confirm(true)
		s.is(s.read())("completed" + sum)
		s.books(1, 1, 2)
	})
}

func TestAChallengeIsFailed(t *testing.T) {
	challenged(t, func(s *scene, confirm func(bool)) {
		confirm(false)
		s.is(s.read())("ready_for_complete" + sum + " payment_failed")
		s.books(0, 0, 3)
	})
}

func TestAChallengeRunsOut(t *testing.T) {
	challenged(t, func(s *scene, confirm func(bool)) {
		s.settleAfter(29 * time.Minute)
		s.books(0, 0, 2)
		s.settleAfter(time.Minute)
		confirm(true)
		s.books(0, 0, 3)
		s.is(s.read())("ready_for_complete" + sum + " payment_failed")
	})
}

func TestLeavingAChallenge(t *testing.T) {
	for _, way := range []struct {
		leave        func(s *scene) (*checkout.Checkout, error)
		want, ifPaid string
		orders       int
	}{
		{func(s *scene) (*checkout.Checkout, error) { return s.pay(s.Context(), paytest.Approve) }, "completed" + sum, "", 1},
		{func(s *scene) (*checkout.Checkout, error) { return s.checkouts().Cancel(s.Context(), s.c.ID) }, "canceled" + sum, " checkout_closed", 0},
		{func(s *scene) (*checkout.Checkout, error) {
			return s.checkouts().Update(s.Context(), s.c.ID, withCodes("SHIP"))
		}, "ready_for_complete 1999-500+500+145=2144", " checkout_closed", 0},
	} {
		challenged(t, func(s *scene, confirm func(bool)) {
			s.is(way.leave(s))(way.want)
			confirm(true) // too late
			s.settleAfter(time.Hour)
			s.books(way.orders, way.orders, 3-way.orders)
		})
		challenged(t, func(s *scene, confirm func(bool)) {
			s.store.Challenges = nil // so that only the attempt to void it finds that it was paid
			confirm(true)
			s.is(way.leave(s))("completed" + sum + way.ifPaid)
			s.books(1, 1, 2)
		})
	}
}

func TestNoSecondChargeUntilTheFirstIsVoid(t *testing.T) {
	challenged(t, func(s *scene, confirm func(bool)) {
		s.settle = func(context.Context) error { return errors.New("the provider is down") }
		s.is(s.pay(s.Context(), paytest.Approve))("complete_in_progress" + sum + " payment_pending")
		confirm(true)
		s.settle = nil
		s.settleAfter(time.Minute)
		s.books(1, 1, 2)
	})
}

func TestAnEarlyWebhookLeavesAChallengeOpen(t *testing.T) {
	challenged(t, func(s *scene, confirm func(bool)) {
		if s.checkouts().SettleCharge(s.Context(), s.last.ID) == nil {
			s.Error("a charge without an outcome counts as settled")
		}
		confirm(true)
		testutil.Check(s, s.checkouts().SettleCharge(s.Context(), s.last.ID))
		s.books(1, 1, 2)
	})
}

func TestOnlyARealChangeEndsAChallenge(t *testing.T) {
	play(t, func(s *scene) {
		const waiting = "requires_escalation 5997-0+0+435=6432 payment_challenge"
		update := func(entries ...cart.Entry) (*checkout.Checkout, error) {
			return s.checkouts().Update(s.Context(), s.c.ID, func(d *checkout.Details) { d.Entries = entries })
		}
		s.c = s.must(update(some("hat", 3)))
		s.is(s.pay(s.Context(), paytest.Challenge))(waiting)
		s.is(update(some("hat", 3)))(waiting) // as an agent sends it, with no line id
		s.is(update(some("nothing", 1)))("refusal " + string(cart.CodeUnknownVariant))
		s.is(update())("error missing")
		s.is(s.read())(waiting)
		s.is(update(some("hat", 1)))("ready_for_complete" + sum) // although the challenge held every hat
	})
}
