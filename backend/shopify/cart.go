package shopify

import (
	"context"
	"fmt"
	"slices"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
)

// The codes of the messages that this backend adds to a cart.
const (
	codeOtherCountry = "other_country"
	codeGiftCard     = "gift_card"
	codeNotApplied   = "discount_not_applied"
	codeBundled      = "bundled"
)

var errNoCart = catalog.NotFoundf("There is no such cart, or it has expired.")

type wireCart struct {
	ID, CheckoutURL, Note string
	BuyerIdentity         struct{ CountryCode, Email, Phone string }
	DiscountCodes         []struct {
		Code       string
		Applicable bool
	}
	AppliedGiftCards []struct{ PresentmentAmountUsed money }
	Cost             struct{ SubtotalAmount, TotalAmount money }
	Lines            connection[wireLine] // newest first, and some of quantity 0
}

type wireAttribute struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type wireLine struct {
	ID                    string
	Quantity              int
	Attributes            []wireAttribute
	SellingPlanAllocation *wireAllocation
	ParentRelationship    *struct{} // an add-on, such as a warranty
	Cost                  struct{ AmountPerQuantity, TotalAmount money }
	Merchandise           wireVariant
	LineComponents        []wireLine // of a bundle
}

func (w *wireLine) entry() cart.Entry {
	attributes := map[string]string{}
	for _, a := range w.Attributes {
		attributes[a.Key] = a.Value
	}
	e := cart.Entry{
		LineID: w.ID, VariantID: w.Merchandise.ID, Quantity: w.Quantity,
		Attributes: cart.NewAttributes(attributes), Custom: w.ParentRelationship != nil,
	}
	if w.SellingPlanAllocation != nil {
		e.PlanID = w.SellingPlanAllocation.SellingPlan.ID
	}
	return e
}

// lineItem returns what a line holds, at the line's price, which a plan may lower.
func (s *shop) lineItem(w *wireLine) catalog.Item {
	v := w.Merchandise
	v.Price = w.Cost.AmountPerQuantity
	if w.SellingPlanAllocation != nil {
		v.SellingPlanAllocations.Nodes = []wireAllocation{*w.SellingPlanAllocation}
	}
	if len(w.LineComponents) > 0 { // a bundle's own variant is often not for sale by itself
		v.AvailableForSale = !slices.ContainsFunc(w.LineComponents, func(part wireLine) bool { return !part.Merchandise.AvailableForSale })
	}
	return s.item(&v)
}

// entries returns the lines that hold something, oldest first.
func (w *wireCart) entries() []cart.Entry {
	var entries []cart.Entry
	for i := range slices.Backward(w.Lines.Nodes) {
		if line := &w.Lines.Nodes[i]; line.Quantity > 0 {
			entries = append(entries, line.entry())
		}
	}
	return entries
}

// A reading is a cart as Shopify last returned it, and what the request adds to that.
type reading struct {
	now   *wireCart  // with no id until it is made
	buyer cart.Buyer // see buyerOf
	asked string     // the country that the buyer's requests are priced for, if not the cart's
}

func (s *shop) cart(r *reading) *cart.Cart {
	w := r.now
	c := &cart.Cart{
		ID:          w.ID,
		Subtotal:    catalog.Money(w.Cost.SubtotalAmount),
		Total:       catalog.Money(w.Cost.TotalAmount),
		CheckoutURL: w.CheckoutURL,
		Details:     r.stored(),
	}
	for _, line := range slices.Backward(w.Lines.Nodes) {
		if line.Quantity > 0 {
			c.Lines = append(c.Lines, cart.Line{Entry: line.entry(), Item: s.lineItem(&line), Total: catalog.Money(line.Cost.TotalAmount)})
		}
	}
	say := func(kind, code, format string, args ...any) {
		c.Messages = append(c.Messages, cart.Message{Type: kind, Code: code, Text: fmt.Sprintf(format, args...)})
	}

	// Shopify takes gift cards off the total, where they would pass for a discount.
	left, paid := c.Total, catalog.Money{Currency: c.Total.Currency}
	for _, card := range w.AppliedGiftCards {
		paid.Amount += card.PresentmentAmountUsed.Amount
	}
	if c.Total.Amount += paid.Amount; paid.Amount > 0 {
		say("info", codeGiftCard, "Gift cards pay %s of the total, which leaves %s to pay.", paid, left)
	}
	for _, d := range w.DiscountCodes {
		if !d.Applicable {
			say("warning", codeNotApplied, "The discount code %.100q does not apply to the cart as it is.", d.Code)
		}
	}
	if r.asked != "" && len(c.Lines) > 0 {
		say("info", codeOtherCountry, "The cart is priced for %s, and the catalog for %s. Checkout prices it for the delivery address.", w.BuyerIdentity.CountryCode, r.asked)
	}
	return c
}

func (s *shop) Cart(ctx context.Context, id string) (*cart.Cart, error) {
	if id = longCartID(id); id == "" {
		return nil, errNoCart
	}
	r, err := s.read(ctx, id, nil, nil)
	if err != nil {
		return nil, err
	}
	return hide(s.cart(r), nil), nil
}

// read returns a cart, and adds the variants with these ids to items.
//
// A cart with lines is never moved to the buyer's country, since Shopify would drop
// the lines that it cannot ship there. If the countries differ, the cart is read
// again for its own country, whose stock is what counts.
func (s *shop) read(ctx context.Context, id string, variantIDs []string, items map[string]catalog.Item) (r *reading, err error) {
	r = &reading{}
	var country string
	if r.now, country, err = s.fetchCart(ctx, id, variantIDs, items); err != nil {
		return nil, err
	}
	if own := r.now.BuyerIdentity.CountryCode; marketOf(ctx).country != "" && own != "" && country != own {
		if r.asked = country; len(r.now.entries()) > 0 {
			clear(items)
			if r.now, _, err = s.fetchCart(inCountry(ctx, own), id, variantIDs, items); err != nil {
				return nil, err
			}
		}
	}
	r.buyer, err = s.buyerOf(ctx, r.now)
	return r, err
}

// fetchCart also returns the country that Shopify priced the request for.
func (s *shop) fetchCart(ctx context.Context, id string, variantIDs []string, items map[string]catalog.Item) (w *wireCart, country string, err error) {
	var data struct {
		Cart         *wireCart
		Nodes        []wireVariant
		Localization wireLocalization
	}
	first := take(&variantIDs)
	if err := s.query(ctx, "Cart", vars{"id": id, "ids": first, "withItems": len(first) > 0}, &data); err != nil {
		return nil, "", err
	}
	if data.Cart == nil {
		return nil, "", errNoCart
	}
	s.addItems(data.Nodes, items)
	if err := s.fetchItems(ctx, variantIDs, items); err != nil {
		return nil, "", err
	}
	return data.Cart, data.Localization.Country.IsoCode, s.fetchLines(ctx, data.Cart)
}

// fetchLines reads the lines that did not fit a cart's first page.
func (s *shop) fetchLines(ctx context.Context, w *wireCart) error {
	for w.Lines.next() != "" && len(w.Lines.Nodes) < maxDepth {
		var data struct{ Cart *wireCart }
		if err := s.query(ctx, "MoreLines", vars{"id": w.ID, "after": w.Lines.next()}, &data); err != nil {
			return err
		}
		if data.Cart == nil {
			return errNoCart
		}
		w.Lines.Nodes, w.Lines.PageInfo = append(w.Lines.Nodes, data.Cart.Lines.Nodes...), data.Cart.Lines.PageInfo
	}
	return nil
}

// take removes from a list as many values as one request may have. The result
// is never nil, which would be sent as null.
func take[T any](list *[]T) []T {
	n := min(len(*list), maxPage)
	first := append([]T{}, (*list)[:n]...)
	*list = (*list)[n:]
	return first
}
