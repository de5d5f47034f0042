package checkout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
)

// An offer is a discount whose terms a checkout meets.
type offer struct {
	*catalog.Discount
	lines []*Line // that it covers
	code  int     // its place among the checkout's codes; -1 if it is automatic
	uses  []use   // that an order would add to
}

// offers returns the discounts to apply, in order: the automatic ones, and then
// one code for the lines and one for the shipping. Codes do not stack, since a
// shop that hands out two does not expect them in one order. Each code that is
// left out gets a warning.
func (s *Service) offers(ctx context.Context, c *Checkout, shopper string, items map[string]catalog.Item) ([]offer, error) {
	var all []catalog.Discount
	if s.Discounts != nil {
		var err error
		if all, err = s.Discounts.Discounts(ctx, c.Codes); err != nil {
			return nil, err
		}
	}
	qualified, err := s.withinLimits(ctx, c, shopper, c.qualified(all, items))
	if err != nil {
		return nil, err
	}
	var offers, coded []offer
	for _, o := range qualified {
		if o.code < 0 {
			offers = append(offers, o)
		} else {
			coded = append(coded, o)
		}
	}
	slices.SortStableFunc(coded, func(a, b offer) int { return cmp.Compare(b.worth(), a.worth()) })
	for i, o := range coded {
		if best := slices.IndexFunc(coded, func(b offer) bool { return b.FreeShipping == o.FreeShipping }); best < i {
			c.rejectCode(CodeDiscountNotCombined, o.code, fmt.Sprintf("cannot be used with %q, which saves at least as much", coded[best].Code))
		} else {
			offers = append(offers, o)
		}
	}
	return offers, nil
}

// qualified returns the automatic discounts and the checkout's codes whose terms
// it meets.
func (c *Checkout) qualified(all []catalog.Discount, items map[string]catalog.Item) (offers []offer) {
	now := time.Now()
	add := func(d *catalog.Discount, code int) {
		if o, ok := c.qualify(d, code, items); ok {
			offers = append(offers, o)
		}
	}
	for i := range all {
		if d := &all[i]; d.Code == "" && d.Active(now) {
			add(d, -1)
		}
	}
	for i, code := range c.Codes {
		switch d := withCode(all, code); {
		case hasCode(c.Codes[:i], code):
			c.rejectCode(CodeDiscountRepeated, i, "counts once")
		case d == nil:
			c.rejectCode(CodeDiscountInvalid, i, "is not one of the store's")
		case !d.Active(now):
			c.rejectCode(CodeDiscountExpired, i, "has expired")
		default:
			add(d, i)
		}
	}
	return offers
}

// withCode returns the discount with a code, or nil. One that has not started
// counts as unknown, so that it is not given away.
func withCode(all []catalog.Discount, code string) *catalog.Discount {
	for i := range all {
		if d := &all[i]; strings.EqualFold(d.Code, code) && !time.Now().Before(d.Starts) {
			return d
		}
	}
	return nil
}

func hasCode(codes []string, code string) bool {
	return slices.ContainsFunc(codes, func(other string) bool { return strings.EqualFold(code, other) })
}

// qualify checks a discount's terms, and warns if they are those of a code and
// are not met.
func (c *Checkout) qualify(d *catalog.Discount, code int, items map[string]catalog.Item) (o offer, ok bool) {
	o = offer{Discount: d, code: code}
	subtotal, units := int64(0), 0
	for i := range c.Lines {
		line := &c.Lines[i]
		if item, ok := items[line.VariantID]; ok && d.Covers(item.Product) {
			o.lines = append(o.lines, line)
			subtotal, units = subtotal+line.Subtotal(), units+line.Quantity
		}
	}
	foreign := func(m catalog.Money) bool {
		return m.Amount != 0 && m.Currency != c.Totals.Currency && (m.Currency != "" || c.foreign)
	}
	var (
		why    string
		amount catalog.Money
		limit  int
	)
	switch {
	case foreign(d.Amount) || foreign(d.MinSubtotal):
		why = "is for another currency"
	case d.Percent <= 0 && d.Amount.Amount <= 0 && !d.FreeShipping:
		why = "can be used only on the store's own checkout page"
	case len(o.lines) == 0:
		why = "does not cover these items"
	case subtotal < d.MinSubtotal.Amount:
		amount = c.Totals.Money(d.MinSubtotal.Amount)
		why = fmt.Sprintf("needs %s of the items that it covers", amount)
	case units < d.MinQuantity:
		limit = d.MinQuantity
		why = fmt.Sprintf("needs %d of the items that it covers", limit)
	default:
		return o, true
	}
	if code >= 0 {
		m := c.rejectCode(CodeDiscountNotApplicable, code, why)
		m.Amount, m.Limit = amount, limit
	}
	return o, false
}

// worth returns what the offer would now take off the lines.
func (o offer) worth() int64 {
	switch base := sum(totals(o.lines)); {
	case o.FreeShipping:
		return 0
	case o.Percent > 0:
		return percentOf(base, min(o.Percent, 100))
	default:
		return min(base, o.Amount.Amount)
	}
}

// discountLines shares each offer among its lines by their value.
func (c *Checkout) discountLines(offers []offer) {
	for _, o := range offers {
		worth := o.worth()
		c.applied(o, worth)
		for i, part := range share(worth, totals(o.lines)) {
			o.lines[i].Discount += part
		}
	}
}

func (c *Checkout) discountShipping(offers []offer) {
	if i := slices.IndexFunc(offers, func(o offer) bool { return o.FreeShipping }); i >= 0 {
		c.applied(offers[i], c.Totals.Shipping)
	}
}

func (c *Checkout) applied(o offer, amount int64) {
	if amount > 0 {
		c.Discounts = append(c.Discounts, Discount{o.Code, cmp.Or(o.Title, o.Code, "Discount"), amount, o.FreeShipping})
		c.Totals.Discount += amount
		c.uses = append(c.uses, o.uses...)
	}
}
