package checkout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A use is a counter of the orders that have a limited discount. A payment under
// way counts as an order.
type use struct {
	Key string `json:"key"`

	limit    int
	perBuyer bool
}

// usesOf returns the counters that limit a discount. A buyer is counted both as a
// shopper and by e-mail address, so that signing out gains nothing.
func (s *Service) usesOf(d *catalog.Discount, shopper, email string) (uses []use) {
	name := cmp.Or(strings.ToUpper(d.Code), "automatic "+cmp.Or(d.ID, d.Title))
	if d.Limit > 0 {
		uses = append(uses, use{record.Key("discount-uses", s.Shop.ID, name), d.Limit, false})
	}
	for _, buyer := range [][2]string{{"shopper", shopper}, {"email", mailbox(email)}} {
		if d.LimitPerBuyer > 0 && buyer[1] != "" {
			uses = append(uses, use{record.Key("discount-uses", s.Shop.ID, name, digest(buyer)), d.LimitPerBuyer, true})
		}
	}
	return uses
}

// mailbox returns an e-mail address without its case and its "+tag".
func mailbox(email string) string {
	local, domain, ok := strings.Cut(strings.ToLower(email), "@")
	if !ok {
		return ""
	}
	local, _, _ = strings.Cut(local, "+")
	return local + "@" + domain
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

// withinLimits leaves out the offers that are used up, with a warning for a code.
func (s *Service) withinLimits(ctx context.Context, c *Checkout, shopper string, offers []offer) ([]offer, error) {
	var all []use
	for i := range offers {
		offers[i].uses = s.usesOf(offers[i].Discount, shopper, c.Buyer.Email)
		all = append(all, offers[i].uses...)
	}
	counts, err := loadUses(ctx, s.Records, all)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(offers, func(o offer) bool {
		i := slices.IndexFunc(o.uses, func(u use) bool { return counts[u.Key] >= u.limit })
		switch {
		case i < 0 || o.code < 0:
		case o.uses[i].perBuyer:
			c.rejectCode(CodeDiscountUsedByBuyer, o.code, "has been used by this buyer as often as it can be").Limit = o.LimitPerBuyer
		default:
			c.rejectCode(CodeDiscountUsedUp, o.code, "has been used up")
		}
		return i >= 0
	}), nil
}

// countUses adds one order to each counter, or with n = -1 takes one off. It
// returns errRaced if that would pass a limit.
func countUses(ctx context.Context, tx record.Tx, uses []use, n int) error {
	counts, err := loadUses(ctx, tx, uses)
	if err != nil {
		return err
	}
	for _, u := range uses {
		switch count := counts[u.Key] + n; {
		case n > 0 && count > u.limit:
			return errRaced
		case count <= 0:
			tx.Delete(u.Key)
		default:
			if err := record.Save(tx, u.Key, count, 0); err != nil {
				return err
			}
		}
	}
	return nil
}
