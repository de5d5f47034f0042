package checkout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/visitor"
)

// A use is a counter of the orders that have a limited discount. A payment under
// way counts as an order.
type use struct {
	Key   string `json:"key"`
	Limit int    `json:"limit"`

	perBuyer bool
}

// usesOf returns the counters that limit a discount.
func (s *Service) usesOf(d *catalog.Discount, shopper string) (uses []use) {
	name := cmp.Or(strings.ToUpper(d.Code), "automatic "+cmp.Or(d.ID, d.Title))
	if d.Limit > 0 {
		uses = append(uses, use{record.Key("discount-uses", s.Shop.ID, name), d.Limit, false})
	}
	if d.LimitPerBuyer > 0 && shopper != "" {
		uses = append(uses, use{record.Key("discount-uses", s.Shop.ID, name, digest(shopper)), d.LimitPerBuyer, true})
	}
	return uses
}

// buyer returns the signed-in shopper whose limits apply to a checkout, or "". An
// e-mail address would not do: anyone could type it, to use up its owner's
// discount or to learn whether they have shopped here.
func (s *Service) buyer(ctx context.Context, st *state) string {
	shopper := cmp.Or(st.Shopper, s.shopper, st.Payer)
	if v, _ := visitor.From(ctx); shopper == "" && !s.agent && !v.Relay {
		return v.ID
	}
	return shopper
}

func loadUses(ctx context.Context, g record.Getter, uses []use) (map[string]int, error) {
	keys := make([]string, len(uses))
	for i, u := range uses {
		keys[i] = u.Key
	}
	stored, err := record.LoadAll[int](ctx, g, keys...)
	counts := make(map[string]int, len(stored))
	for i, n := range stored {
		if n != nil {
			counts[keys[i]] = *n
		}
	}
	return counts, err
}

// withinLimits leaves out the offers that the buyer cannot have, with a warning for a code.
func (s *Service) withinLimits(ctx context.Context, c *Checkout, shopper string, offers []offer) ([]offer, error) {
	var all []use
	for i := range offers {
		offers[i].uses = s.usesOf(offers[i].Discount, shopper)
		all = append(all, offers[i].uses...)
	}
	counts, err := loadUses(ctx, s.Records, all)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(offers, func(o offer) bool {
		i := slices.IndexFunc(o.uses, func(u use) bool { return counts[u.Key] >= u.Limit })
		switch {
		case i < 0 && (o.LimitPerBuyer <= 0 || shopper != ""):
			return false
		case o.code < 0:
		case i < 0:
			c.rejectCode(CodeDiscountNeedsSignIn, o.code, "is only for shoppers who are signed in")
		case o.uses[i].perBuyer:
			c.rejectCode(CodeDiscountUsedByBuyer, o.code, "has been used by this buyer as often as it can be").Limit = o.LimitPerBuyer
		default:
			c.rejectCode(CodeDiscountUsedUp, o.code, "has been used up")
		}
		return true
	}), nil
}

// takeUses adds one order to each counter. If that would pass a limit, it changes
// none and returns errRaced.
func takeUses(ctx context.Context, tx record.Tx, uses []use) error {
	counts, err := loadUses(ctx, tx, uses)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(uses, func(u use) bool { return counts[u.Key] >= u.Limit }) {
		return errRaced
	}
	for _, u := range uses {
		if err := record.Save(tx, u.Key, counts[u.Key]+1, 0); err != nil {
			return err
		}
	}
	return nil
}

// freeUses gives back the uses that an attempt took, unless it has done so.
func (a *attempt) freeUses(ctx context.Context, tx record.Tx) error {
	if a.UsesFreed {
		return nil
	}
	a.UsesFreed = true
	counts, err := loadUses(ctx, tx, a.Uses)
	if err != nil {
		return err
	}
	for key, n := range counts {
		if n <= 1 {
			tx.Delete(key)
		} else if err := record.Save(tx, key, n-1, 0); err != nil {
			return err
		}
	}
	return nil
}
