package shopify

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
)

// A userError is a mutation that Shopify declined.
type userError struct {
	Code, Message string
	Field         []string
}

func (e *userError) Error() string { return "shopify: " + e.Message }

type wirePayload struct {
	Cart       *wireCart
	UserErrors []*userError
	Warnings   []struct{ Code, Message string }
}

// mutate runs a cart operation, and returns the cart that its last mutation
// left. A mutation that is declined does not stop those after it, so with a
// *userError some may have run.
func (s *shop) mutate(ctx context.Context, operation string, v vars) (w *wireCart, warnings []cart.Message, err error) {
	var data struct{ Created, Removed, Updated, Added, Buyer, Codes, Note *wirePayload }
	if err := s.query(ctx, operation, v, &data); err != nil {
		return nil, nil, err
	}
	for _, p := range []*wirePayload{data.Created, data.Removed, data.Updated, data.Added, data.Buyer, data.Codes, data.Note} {
		if p == nil {
			continue
		}
		if len(p.UserErrors) > 0 {
			e := p.UserErrors[0]
			if slices.Equal(e.Field, []string{"cartId"}) {
				return nil, nil, errNoCart // though the payload has some other cart
			}
			e.Message = scrub(e.Message)
			return nil, nil, e
		}
		w = p.Cart
		for _, warning := range p.Warnings {
			// Package cart tells of stock in its own words, and a code that
			// does not apply is told of on every read.
			if !strings.HasPrefix(warning.Code, "DISCOUNT_") && !strings.HasSuffix(warning.Code, "_STOCK") {
				warnings = append(warnings, cart.Message{Type: "warning", Code: strings.ToLower(warning.Code), Text: scrub(warning.Message)})
			}
		}
	}
	if w == nil {
		return nil, nil, fail(unknown, catalog.CodeUnavailable, "Shopify returned no cart. Try again in a moment.")
	}
	return w, warnings, nil
}
