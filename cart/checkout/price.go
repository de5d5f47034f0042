package checkout

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"strings"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
)

// price works out an open checkout from its details. It calls the catalog and
// the app, so it never runs during an update.
func (s *Service) price(ctx context.Context, st *state) (*Checkout, error) {
	ctx = st.market(ctx)
	c := &Checkout{ID: st.ID, Status: Ready, Details: st.Details, CartID: st.CartID, Expires: st.Expires, ContinueURL: s.Shop.ResumeURL(st.ID)}
	ids := make([]string, len(c.Entries))
	for i, e := range c.Entries {
		ids[i] = e.VariantID
	}
	items, err := s.Carts.Products.Items(ctx, ids)
	if err != nil {
		return nil, err
	}
	if err := s.setCurrency(ctx, c); err != nil {
		return nil, err
	}
	t := &c.Totals
	t.TaxIncluded = s.TaxIncluded
	c.addLines(items)
	c.checkLengths()
	c.checkBuyer()
	c.selectAddress(c.NeedsShipping() && s.Shipping != nil)

	offers, err := s.offers(ctx, c, s.buyer(ctx, st), items)
	if err != nil {
		return nil, err
	}
	c.discountLines(offers)
	if err := s.ship(ctx, c); err != nil {
		return nil, err
	}
	if t.Shipping < 0 {
		return nil, fmt.Errorf("checkout: the shipping price of %d is negative", t.Shipping)
	}
	c.discountShipping(offers)
	if err := s.tax(ctx, c); err != nil {
		return nil, err
	}
	if t.Total = t.Subtotal - t.Discount + t.Shipping; !t.TaxIncluded {
		t.Total += t.Tax
	}

	if st.Unchecked != "" {
		c.note("warning", CodeDiscountThrottled, PartCode, -1, "Too many unknown codes were tried, so new ones were left out unchecked. Try them again in 15 minutes.")
	}
	if s.Payments == nil {
		c.escalate(CodePaymentPage, PartPayment, "Payment is taken on the store's own checkout page.")
	}
	if st.Declined != "" {
		c.note("error", CodePaymentFailed, PartPayment, -1, "%s Nothing was charged.", st.Declined).Value = st.Declined
	}
	c.Quote = c.quote(st.Unchecked)
	return c, nil
}

// market prices for where the goods go, or else for where the checkout began,
// so that the amounts do not depend on who reads them.
func (st *state) market(ctx context.Context) context.Context {
	b := catalog.BuyerFrom(ctx)
	b.Country, b.Region, b.Currency, b.Language = st.Country, st.Region, st.Currency, cmp.Or(st.Language, b.Language)
	if i := st.Details.destination(); i >= 0 {
		to := &st.Details.Destinations[i]
		if country, ok := countryCode(to.Country); ok {
			b.Country, b.Region = country, to.Region
		}
	}
	return catalog.WithBuyer(ctx, b)
}

func (s *Service) setCurrency(ctx context.Context, c *Checkout) (err error) {
	b := catalog.BuyerFrom(ctx)
	if c.Totals.Currency, err = s.Carts.Products.Currency(ctx); err != nil || b.Currency == "" {
		return err
	}
	b.Currency = ""
	own, err := s.Carts.Products.Currency(catalog.WithBuyer(ctx, b))
	c.foreign = own != c.Totals.Currency
	return err
}

func (c *Checkout) addLines(items map[string]catalog.Item) {
	c.Lines = make([]Line, len(c.Entries))
	earlier := make(map[string]int, len(c.Entries)) // units on the lines so far, by stock key
	for i, e := range c.Entries {
		line := &c.Lines[i]
		line.ID, line.VariantID, line.Quantity, line.Attributes = e.LineID, e.VariantID, e.Quantity, e.Attributes.Map()
		item, ok := items[e.VariantID]
		if !ok {
			line.Title, line.Price = "A withdrawn product", c.Totals.Money(0)
			c.block(cart.CodeUnavailable, PartLine, i, "The store no longer sells this item. Remove it.")
			continue
		}
		v := &item.Variant
		line.ProductID, line.Title, line.SKU, line.ImageURL = item.Product.ID, item.Name(), v.SKU, item.Image().URL
		line.Price, line.Grams, line.Digital, line.TaxExempt = v.Price, v.Grams, v.Digital, v.TaxExempt
		c.Totals.Subtotal += line.Subtotal()
		before := earlier[item.StockKey()]
		earlier[item.StockKey()] += e.Quantity
		if left := v.Supply(before+e.Quantity) - before; left < e.Quantity {
			c.short(i, max(0, left))
		} else if e.PlanID != "" {
			c.block(cart.CodeUnavailable, PartLine, i, "This checkout charges once, so it cannot sell %s on a plan. Remove it.", line.Title)
		}
	}
}

func (c *Checkout) short(line, left int) {
	l := &c.Lines[line]
	text := l.Title + " is sold out. Remove it."
	if left > 0 {
		text = fmt.Sprintf("Only %d of the %d of %s are left. Lower the quantity.", left, l.Quantity, l.Title)
	}
	m := c.block(cart.CodeOutOfStock, PartLine, line, "%s", text)
	m.Wanted, m.Granted = l.Quantity, left
}

func (c *Checkout) checkBuyer() {
	email := c.Buyer.Email
	if email == "" {
		c.block(CodeMissing, PartEmail, -1, "The buyer's e-mail address is needed.").Field = FieldEmail
		return
	}
	parsed, err := mail.ParseAddress(email)
	if err != nil || parsed.Address != email || !strings.Contains(email[strings.LastIndexByte(email, '@'):], ".") {
		c.block(CodeInvalid, PartEmail, -1, "The buyer's e-mail address is not like name@example.com.").Field = FieldEmail
	}
}
