package checkout

import (
	"context"
	"errors"
	"slices"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guess"
	"github.com/storetools/storetools/internal/visitor"
)

// wrongCodes is how many unknown codes one conversation may try in a [guess.Window].
const wrongCodes = 20

// LookUpCodes asks a store for its discounts as [catalog.Discounts] does, and
// keeps private codes from being found by trial. Every checkout looks new codes
// up this way, and so should any tool that takes one.
//
// Each unknown code counts, in db, against the visitor who makes the request: 20
// are allowed in 15 minutes in one conversation or checkout, and 200 from one
// identity or network address. Past that, the codes that are not public are
// returned as unchecked, whether they exist or not, and their discounts are left out.
func LookUpCodes(ctx context.Context, discounts catalog.Discounts, db record.DB, shopID string, codes []string) (found []catalog.Discount, unchecked []string, err error) {
	return lookUpCodes(ctx, discounts, guess.Limit{DB: db, ShopID: shopID}, codes)
}

func lookUpCodes(ctx context.Context, discounts catalog.Discounts, limit guess.Limit, codes []string) ([]catalog.Discount, []string, error) {
	found, err := discounts.Discounts(ctx, codes)
	if err != nil {
		return nil, nil, err
	}
	var private []string
	wrong := 0
	for _, code := range codes {
		d := withCode(found, code)
		if d == nil {
			wrong++
		}
		if d == nil || !d.Public {
			private = append(private, code)
		}
	}
	if len(private) == 0 {
		return found, nil, nil
	}
	limit.Kind, limit.Most = "code", wrongCodes
	switch err := limit.Count(ctx, wrong); {
	case errors.Is(err, guess.ErrThrottled):
		return slices.DeleteFunc(slices.Clone(found), func(d catalog.Discount) bool { return hasCode(private, d.Code) }), private, nil
	case err != nil:
		return nil, nil, err
	}
	return found, nil, nil
}

// limitGuesses takes out of a checkout the codes that it did not have before and
// that cannot be checked now. The purchase itself can go on.
func (s *Service) limitGuesses(ctx context.Context, st *state, had []string) error {
	st.Unchecked = ""
	added := slices.DeleteFunc(slices.Clone(st.Details.Codes), func(code string) bool { return hasCode(had, code) })
	if s.Discounts == nil || len(added) == 0 {
		return nil
	}
	// Anyone can start another checkout, so one counts as a conversation only for
	// a visitor who also has a limit across conversations.
	limit := guess.Limit{DB: s.Records, ShopID: s.Shop.ID}
	v, observed := visitor.From(ctx)
	if !observed { // the app's own page
		v.Addr = catalog.BuyerFrom(ctx).IP
	}
	if onePerson := !v.Relay && (v.ID != "" || v.Addr != ""); onePerson {
		limit.Conversation = st.ID
	}
	_, unchecked, err := lookUpCodes(ctx, s.Discounts, limit, added)
	if len(unchecked) > 0 {
		st.Details.Codes = slices.DeleteFunc(st.Details.Codes, func(code string) bool { return slices.Contains(unchecked, code) })
		st.Unchecked = digest(unchecked)
	}
	return err
}
