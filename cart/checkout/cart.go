package checkout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/quota"
)

// FromCart returns a checkout of a cart, with change run on its details as in
// [Service.Update]. A new checkout starts with the cart's lines, codes and note.
// It has the cart's buyer only if this shopper gave it while signed in.
//
// A checkout changes only through its own id, so FromCart never alters one. A page
// passes the app's id for the shopper, or for a guest's session, and gets:
//
//   - their last checkout of the cart, if its payment is under way;
//   - their last checkout of the cart, if it is open, the cart is as it was, and
//     change alters nothing;
//   - otherwise a new checkout, with the details of the open one if there is one.
//
// If shopper is empty, or the service is [Service.ForAgent], the checkout is always
// new, since two conversations of an agent cannot be told apart.
//
// Of the checkouts that a cart has at one time, only one can be paid for, and none
// buys what has since been taken out of the cart. The order empties the cart. If
// the cart has changed, it takes out only the units that were bought.
func (s *Service) FromCart(ctx context.Context, cartID, shopper string, change func(*Details)) (*Checkout, error) {
	var link string
	if s.agent {
		shopper = s.shopper
	} else if shopper != "" {
		link = record.Key("checkout-cart", s.Shop.ID, cartID, fmt.Sprintf("%x", sha256.Sum256([]byte(shopper))))
	}
	return retry(ctx, func() (*Checkout, error) {
		st := newState()
		last, err := s.follow(ctx, st, link)
		if err != nil {
			return nil, err
		}
		if last != nil && last.Attempt != nil && !last.Attempt.Lapsed {
			return s.view(ctx, last)
		}
		// Read before the cart, so that an order in between is not overlooked.
		sales, err := s.loadSales(ctx, s.Records, cartID)
		if err != nil {
			return nil, err
		}
		c, err := s.Carts.Cart(ctx, cartID)
		if err != nil {
			return nil, err
		}
		var checked []string
		if last != nil {
			st.Details, st.locale, st.source = last.Details, last.locale, last.source
			checked = last.Details.Codes
		}
		st.takeOver(cartID, c, sales.Orders, shopper)
		if last != nil && last.open() && st.sameSource(&last.source) {
			if d, err := last.Details.changed(change); err == nil && d.equal(&last.Details) {
				return s.view(ctx, last)
			}
		}
		if err := quota.Admit(ctx, s.Records, quota.Continue); err != nil {
			return nil, err
		}
		return s.change(ctx, st, checked, change)
	})
}

// follow makes st the next checkout under the key link, and returns the last one
// there, if that has not ended.
func (s *Service) follow(ctx context.Context, st *state, link string) (last *state, err error) {
	if st.link = link; link == "" {
		return nil, nil
	}
	if st.follows, _, err = record.Load[string](ctx, s.Records, link); err != nil {
		return nil, err
	}
	last, err = s.current(ctx, st.follows)
	if errors.Is(err, catalog.ErrNotFound) || err == nil && !last.open() && last.Attempt == nil {
		return nil, nil
	}
	return last, err
}

// saveLink makes a cart lead to its new checkout, unless another came first.
func saveLink(ctx context.Context, tx record.Tx, st *state) error {
	if st.link == "" {
		return nil
	}
	return record.Change(ctx, tx, st.link, cart.IdleLimit, func(id *string) error {
		if *id != st.follows {
			return errRaced
		}
		*id = st.ID
		return nil
	})
}

// source is the cart of a checkout, as it was when the checkout took it over.
type source struct {
	CartID     string     `json:"cart,omitempty"`
	CartLines  []cartLine `json:"cartEntries,omitempty"`
	CartCodes  string     `json:"cartCodes,omitempty"`  // a digest, if it had any
	CartNote   string     `json:"cartNote,omitempty"`   // a digest, if it had one
	CartOrders int        `json:"cartOrders,omitempty"` // that the cart had led to
}

func (a *source) sameSource(b *source) bool {
	return slices.Equal(a.CartLines, b.CartLines) && a.CartCodes == b.CartCodes && a.CartNote == b.CartNote && a.CartOrders == b.CartOrders
}

type cartLine struct {
	ID       string `json:"line"` // in the checkout
	Quantity int    `json:"quantity"`
}

func cartLines(entries []cart.Entry) (lines []cartLine) {
	for _, e := range named(entries) {
		lines = append(lines, cartLine{e.LineID, e.Quantity})
	}
	return lines
}

// takeOver copies into a new checkout those parts of its cart that differ from
// its source.
func (st *state) takeOver(cartID string, c *cart.Cart, orders int, shopper string) {
	now, d := source{CartID: cartID, CartLines: cartLines(c.Entries()), CartOrders: orders}, &st.Details
	if len(c.Codes) > 0 {
		now.CartCodes = digest(c.Codes)
	}
	if c.Note != "" {
		now.CartNote = digest(c.Note)
	}
	if !slices.Equal(now.CartLines, st.CartLines) {
		d.Entries = named(c.Entries())
	}
	if now.CartCodes != st.CartCodes {
		d.Codes = c.Codes
	}
	if now.CartNote != st.CartNote {
		d.Note = c.Note
	}
	if b := c.Buyer.For(shopper); d.Buyer == (order.Contact{}) {
		d.Buyer = order.Contact{FirstName: b.FirstName, LastName: b.LastName, Email: b.Email, Phone: b.Phone}
	}
	st.source = now
}

// checkCart blocks a checkout that would buy units which were taken out of its cart.
func (s *Service) checkCart(ctx context.Context, st *state, c *Checkout) error {
	if st.CartID == "" {
		return nil
	}
	had, has := map[string]int{}, map[string]int{}
	switch now, err := s.Carts.Carts.Cart(ctx, st.CartID); {
	case err == nil:
		for _, l := range cartLines(now.Entries()) {
			has[l.ID] = l.Quantity
		}
	case !errors.Is(err, catalog.ErrNotFound):
		return err
	}
	// Read after the cart, so that one which an order emptied is reported as that.
	sales, err := s.loadSales(ctx, s.Records, st.CartID)
	if err != nil {
		return err
	}
	if sales.taken(st) {
		c.block(CodeCartOrdered, "", -1, "Another checkout of this cart has been paid for, or is being paid for. Nothing was charged. To buy the items again, start a new cart.")
		return nil
	}
	for _, l := range st.CartLines {
		had[l.ID] = l.Quantity
	}
	for i := range c.Lines {
		if l := &c.Lines[i]; has[l.ID] < min(had[l.ID], l.Quantity) {
			m := c.block(CodeCartChanged, PartLine, i, "The checkout has %d of %s, and its cart now has %d. Nothing was charged. Start a new checkout from the cart.", l.Quantity, l.Title, has[l.ID])
			m.Wanted, m.Granted = l.Quantity, has[l.ID]
		}
	}
	return nil
}

// cartNow returns the lines that a checkout's cart has now. If it cannot be read,
// there are none, and the order leaves the cart alone.
func (s *Service) cartNow(ctx context.Context, st *state) []cartLine {
	if st.CartID == "" {
		return nil
	}
	c, err := s.Carts.Carts.Cart(ctx, st.CartID)
	if err != nil {
		return nil
	}
	return cartLines(c.Entries())
}

// takeFromCart empties a paid checkout's cart or, if that had changed by the time of
// the payment, takes out the units that were bought. It acts only on the cart as it
// was at that time, so a repeat takes nothing more.
func (s *Service) takeFromCart(ctx context.Context, st *state) error {
	_, err := s.Carts.Carts.ChangeCart(ctx, cart.Change{CartID: st.CartID, Plan: func(have []cart.Entry, _ map[string]catalog.Item) []cart.Entry {
		switch lines := cartLines(have); {
		case !slices.Equal(lines, st.Attempt.Cart):
			return have
		case slices.Equal(lines, st.CartLines):
			return nil
		}
		return without(have, st.Details.Entries)
	}})
	if errors.Is(err, catalog.ErrNotFound) {
		return nil
	}
	return err
}

// without returns a cart's entries less the units of a checkout's.
func without(have, bought []cart.Entry) (rest []cart.Entry) {
	units := map[string]int{}
	for _, e := range bought {
		units[e.LineID] = e.Quantity
	}
	for _, e := range have {
		id := lineID(e)
		n := min(units[id], e.Quantity)
		units[id] -= n
		if e.Quantity -= n; e.Quantity > 0 {
			rest = append(rest, e)
		}
	}
	return rest
}

// cartSales keeps the checkouts of one cart from buying it twice.
type cartSales struct {
	Orders int  `json:"orders,omitempty"`
	Paying bool `json:"paying,omitempty"`
}

// taken reports whether another checkout has bought st's cart, or is paying for it.
func (sales *cartSales) taken(st *state) bool { return sales.Paying || sales.Orders > st.CartOrders }

func (s *Service) salesKey(cartID string) string {
	return record.Key("checkout-sales", s.Shop.ID, cartID)
}

func (s *Service) loadSales(ctx context.Context, g record.Getter, cartID string) (sales cartSales, err error) {
	if cartID != "" {
		sales, _, err = record.Load[cartSales](ctx, g, s.salesKey(cartID))
	}
	return sales, err
}

func (s *Service) changeSales(ctx context.Context, tx record.Tx, st *state, fn func(*cartSales) error) error {
	if st.CartID == "" {
		return nil
	}
	return record.Change(ctx, tx, s.salesKey(st.CartID), cart.IdleLimit, fn)
}
