package checkout_test

import (
	"context"
	"testing"
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
)

// lapse pays on a gateway that then stays silent for an hour.
func (s *scene) lapse() (chargeID string) {
	s.settle = hang
	s.must(s.pay(s.Context(), paytest.Timeout))
	s.settleAfter(time.Hour)
	s.settle = nil
	return s.last.ID
}

func TestALatePaymentDuringTheNextMakesOneOrder(t *testing.T) {
	play(t, func(s *scene) {
		cartID := s.edit("", cart.Add(some("hat", 1)))
		s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill))
		first := s.lapse()
		s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill))
		s.charge = func(ctx context.Context, c checkout.Charge) (string, error) {
			testutil.Check(s, s.checkouts().SettleCharge(ctx, first))
			return s.test.Charge(ctx, c)
		}
		s.is(s.pay(s.Context(), paytest.Approve))("canceled" + sum + " payment_returned")
		s.books(2, 1, 2)
		s.refunded(2644)
	})
}

func TestAChargeThatNeverSettlesFreesItsCode(t *testing.T) {
	const off, usedUp = " 1999-300+500+123=2322", "ready_for_complete" + sum + " discount_code_used_up"
	for _, next := range []string{"nobody takes it", "another takes it", "no refunds"} {
		play(t, func(s *scene) {
			if next == "no refunds" {
				s.store.Refunds = nil
			}
			first := s.create(withCodes("ONCE"))
			s.c = first
			s.lapse()
			s.c = s.create(withCodes("ONCE"))
			if next == "no refunds" { // a late payment could not be undone
				s.is(s.c, nil)(usedUp)
			} else {
				s.is(s.c, nil)("ready_for_complete" + off)
			}
			if next == "another takes it" {
				s.is(s.pay(s.Context(), paytest.Approve))("completed" + off)
				s.is(s.checkouts().Checkout(s.Context(), first.ID))("canceled" + sum + " payment_returned")
				s.books(2, 1, 2)
				s.refunded(2322)
			} else {
				s.is(s.checkouts().Checkout(s.Context(), first.ID))("completed" + off)
				s.books(1, 1, 2)
			}
			s.is(s.create(withCodes("ONCE")), nil)(usedUp)
		})
	}
}

// overtaken is a database on which, once, another call commits between two runs
// of an update's function.
type overtaken struct {
	record.DB
	other func()
}

func (db *overtaken) Update(ctx context.Context, fn func(record.Tx) error) error {
	if other := db.other; other != nil {
		db.other = nil
		_ = db.DB.Update(ctx, func(tx record.Tx) error {
			_ = fn(tx)
			return context.Canceled
		})
		other()
	}
	return db.DB.Update(ctx, fn)
}

func TestADiscardedRunOfAnUpdateRefundsNothing(t *testing.T) {
	play(t, func(s *scene) {
		cartID := s.edit("", cart.Add(some("hat", 1)))
		s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill))
		first := s.lapse()
		s.c = s.must(s.checkouts().FromCart(s.Context(), cartID, "", fill))
		s.must(s.pay(s.Context(), paytest.Approve))

		credits := map[string]bool{}
		s.refund = func(ctx context.Context, c checkout.Credit) (string, error) {
			credits[c.ID] = true
			return s.test.Refund(ctx, c)
		}
		webhook := func() { testutil.Check(s, s.checkouts().SettleCharge(s.Context(), first)) }
		s.store.Records = &overtaken{s.store.Records, webhook}
		webhook()
		testutil.Equal(s, "refunds asked of the gateway", 1, len(credits))
	})
}
