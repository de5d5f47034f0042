package checkout_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var twentyWrong = strings.Split("abcdefghijklmnopqrst", "")

func TestARejectedCodeIsShownBeforeAnythingIsCharged(t *testing.T) {
	for _, warning := range []string{checkout.CodeDiscountInvalid, checkout.CodeDiscountThrottled} {
		play(t, func(s *scene) {
			ctx := storetools.WithVisitor(s.Context(), "", "192.0.2.1:80")
			if warning == checkout.CodeDiscountThrottled {
				s.must(s.checkouts().Update(ctx, s.c.ID, withCodes(twentyWrong...)))
				s.c = s.must(s.checkouts().Update(ctx, s.c.ID, withCodes()))
			}
			// A page saves its form and pays in one go, with the quote that it showed.
			s.must(s.checkouts().Update(ctx, s.c.ID, withCodes("GITF")))
			s.c = s.must(s.pay(ctx, paytest.Approve))
			s.is(s.c, nil)("incomplete" + sum + " " + warning + " price_changed")
			s.must(s.checkouts().Update(ctx, s.c.ID, withCodes("GITF")))
			s.is(s.pay(ctx, paytest.Approve))("completed" + sum)
		})
	}
}

func TestCodesCannotBeFoundByTrial(t *testing.T) {
	for _, addr := range []string{"192.0.2.1", ""} {
		play(t, func(s *scene) {
			guesser := storetools.WithVisitor(s.Context(), "", addr)
			try := func(ctx context.Context, codes ...string) (*checkout.Checkout, error) {
				return s.checkouts().Update(ctx, s.create(nil).ID, withCodes(codes...))
			}
			const accepted, refused = "ready_for_complete 1999-1999+500+0=500", "ready_for_complete 1999-500+500+145=2144 discount_code_throttled"
			earlier := s.must(try(guesser, "GIFT"))
			for range 10 {
				s.must(try(guesser, twentyWrong...))
			}
			s.is(try(guesser, "GIFT", "SHIP"))(refused)
			s.is(try(guesser, "WRONG", "SHIP"))(refused)
			found, unchecked, err := checkout.LookUpCodes(guesser, s.store.Discounts, s.store.Records, s.store.Shop.ID, []string{"GIFT", "WRONG", "SHIP"})
			testutil.Check(s, err)
			testutil.Equal(s, "a lookup", []any{1, "SHIP", []string{"GIFT", "WRONG"}}, []any{len(found), found[0].Code, unchecked})

			s.is(s.checkouts().Update(guesser, earlier.ID, nil))(accepted)
			s.is(try(storetools.WithVisitor(s.Context(), "", "192.0.2.2"), "GIFT"))(accepted)
			s.is(try(storetools.WithVisitor(s.Context(), "ada", addr), "GIFT"))(accepted)
			time.Sleep(16 * time.Minute)
			s.is(try(guesser, "GIFT"))(accepted)
		})
	}
}

func TestALimitedCodeIsHeldAndGivenBack(t *testing.T) {
	play(t, func(s *scene) {
		const off, usedUp = " 1999-300+500+123=2322", "ready_for_complete" + sum + " discount_code_used_up"
		s.c = s.create(withCodes("once"))
		s.is(s.pay(s.Context(), paytest.Decline))("ready_for_complete" + off + " payment_failed")
		s.must(s.pay(s.Context(), paytest.Challenge))
		s.is(s.create(withCodes("ONCE")), nil)(usedUp)
		s.is(s.pay(s.Context(), paytest.Approve))("completed" + off)
		s.is(s.create(withCodes("ONCE")), nil)(usedUp)
	})
}

func TestManyBuyersRaceForALimitedCode(t *testing.T) {
	store := open(t, []catalog.Discount{{Code: "FEW", Percent: 50, Limit: 3}})
	checkouts := store.CheckoutService()
	var buyers []*checkout.Checkout
	for i := range 30 {
		d := oneHat()
		d.Entries[0].VariantID, d.Codes, d.Buyer.Email = "bread", []string{"FEW"}, fmt.Sprintf("buyer%d@example.com", i)
		buyers = append(buyers, testutil.Must(checkouts.Create(t.Context(), d))(t))
	}
	results := make([]string, len(buyers))
	var wg sync.WaitGroup
	for i, c := range buyers {
		wg.Go(func() {
			results[i] = summary(checkouts.Complete(t.Context(), c.ID, checkout.Payment{Instrument: approved.Instrument, Quote: c.Quote}))
		})
	}
	wg.Wait()
	counts := map[string]int{}
	for _, r := range results {
		counts[r]++
	}
	testutil.Equal(t, "outcomes", map[string]int{
		"completed 500-250+500+0=750":                                     3,
		"incomplete 500-0+500+0=1000 discount_code_used_up price_changed": 27,
	}, counts)
}

func TestALimitForEachBuyer(t *testing.T) {
	const off, used, signIn = " 1999-100+500+138=2537", sum + " discount_code_user_ineligible", sum + " discount_code_user_not_logged_in"
	play(t, func(s *scene) {
		d := oneHat()
		d.Codes = []string{"HELLO"}
		onPage := func(shopper string) (*checkout.Checkout, error) {
			return s.checkouts().Create(storetools.WithVisitor(s.Context(), shopper, "192.0.2.1"), d)
		}
		s.is(onPage(""))("ready_for_complete" + signIn)
		s.c = s.must(onPage("ada"))
		s.is(s.pay(s.Context(), paytest.Approve))("completed" + off)
		s.is(onPage("ada"))("ready_for_complete" + used)
		s.is(s.checkouts().ForAgent("ada").Create(s.Context(), d))("ready_for_complete" + used)

		// Others who give her e-mail address learn nothing of her order.
		s.is(onPage(""))("ready_for_complete" + signIn)
		s.is(s.checkouts().ForAgent("").Create(s.Context(), d))("ready_for_complete" + signIn)
		s.is(s.checkouts().ForAgent("bob").Create(s.Context(), d))("ready_for_complete" + off)
	})
	play(t, func(s *scene) { // a page that names the shopper only with the payment
		s.c = s.create(withCodes("HELLO"))
		s.is(s.pay(s.Context(), paytest.Approve))("incomplete" + off + " price_changed")
		s.c = s.must(s.read())
		s.is(s.pay(s.Context(), paytest.Approve))("completed" + off)
	})
}
