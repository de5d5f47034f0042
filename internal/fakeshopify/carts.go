package fakeshopify

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
)

const maxLines = 500

// A Line is a cart line as the shop keeps it.
type Line struct {
	ID          string
	VariantID   string
	Quantity    int
	Attributes  map[string]string
	SellingPlan string // the id of one of the variant's plans

	free  bool
	parts []Line // of a bundle
}

type storedCart struct {
	token, key                  string
	country, email, phone, note string
	codes                       []string
	giftCard                    int64  // its balance
	lines                       []Line // oldest first
}

func (c *storedCart) id() string { return "gid://shopify/Cart/" + c.token + "?key=" + c.key }

func (s *Server) newCart() *storedCart {
	c := &storedCart{token: rand.Text(), key: rand.Text()}
	s.carts[c.token] = c
	return c
}

func (c *storedCart) add(line Line) {
	line.ID = "gid://shopify/CartLine/" + uuid.NewString() + "?cart=" + c.token
	c.lines = append(c.lines, line)
}

// findCart returns the cart that an id names, and whether the id has a key.
func (s *Server) findCart(id string) (c *storedCart, hasKey bool) {
	token, _, hasKey := strings.Cut(strings.TrimPrefix(id, "gid://shopify/Cart/"), "?key=")
	return s.carts[token], hasKey
}

func (s *Server) withCart(id string, f func(*storedCart)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, _ := s.findCart(id)
	f(c)
}

// AddCart makes a cart as the shop's own pages would, and returns its id.
func (s *Server) AddCart(lines ...Line) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.newCart()
	for _, line := range lines {
		c.add(line)
	}
	c.split(s.rules.ThirdFree)
	return c.id()
}

// AddGiftCard applies a gift card with a balance, in minor units, to a cart.
func (s *Server) AddGiftCard(cartID string, balance int64) {
	s.withCart(cartID, func(c *storedCart) { c.giftCard = balance })
}

// Lines returns a cart's lines, oldest first, those of quantity 0 among them.
func (s *Server) Lines(cartID string) (lines []Line) {
	s.withCart(cartID, func(c *storedCart) { lines = slices.Clone(c.lines) })
	return lines
}

// Checkout is what Shopify's checkout takes from a cart, besides its lines.
type Checkout struct {
	Country, Email, Phone, Note string
	Codes                       []string
}

// Checkout returns what a cart's checkout would start with.
func (s *Server) Checkout(cartID string) (start Checkout) {
	s.withCart(cartID, func(c *storedCart) { start = Checkout{c.country, c.email, c.phone, c.note, c.codes} })
	return start
}

// DropLine removes a cart's line at an index, as its shopper might in another tab.
func (s *Server) DropLine(cartID string, i int) {
	s.withCart(cartID, func(c *storedCart) { c.lines = slices.Delete(c.lines, i, i+1) })
}

// Expire forgets a cart.
func (s *Server) Expire(cartID string) {
	s.withCart(cartID, func(c *storedCart) { delete(s.carts, c.token) })
}

// A mutation is one change to a copy of a cart, which is kept unless it is declined.
type mutation struct {
	*execution
	draft    storedCart
	warnings []object
}

func userError(code, message string, field ...string) object {
	return object{"code": code, "message": message, "field": field}
}

func (e *execution) mutations() object {
	on := func(change func(*mutation, arguments) object) resolver {
		return func(args arguments) any {
			if p := checkID(args.text("cartId")); p != nil {
				return p
			}
			if c, hasKey := e.findCart(args.text("cartId")); c != nil && hasKey {
				return e.mutate(c, args, change)
			}
			payload := e.mutate(e.newCart(), args, change)
			payload["userErrors"] = []object{userError("INVALID", "The specified cart does not exist.", "cartId")}
			return payload
		}
	}
	return object{
		"cartLinesAdd":            on((*mutation).addLines),
		"cartLinesUpdate":         on((*mutation).updateLines),
		"cartLinesRemove":         on((*mutation).removeLines),
		"cartBuyerIdentityUpdate": on((*mutation).setBuyer),
		"cartNoteUpdate":          on((*mutation).setNote),
		"cartDiscountCodesUpdate": on((*mutation).setCodes),
		"cartCreate": func(args arguments) any {
			return e.mutate(e.newCart(), args.input("input"), func(m *mutation, input arguments) object {
				if declined := m.setBuyer(input); declined != nil {
					return declined
				}
				m.setNote(input)
				m.setCodes(input)
				return m.addLines(input)
			})
		},
	}
}

func (e *execution) mutate(c *storedCart, args arguments, change func(*mutation, arguments) (userError object)) object {
	m := &mutation{execution: e, draft: *c, warnings: []object{}}
	m.draft.lines = slices.Clone(c.lines)
	if declined := change(m, args); declined != nil {
		payload := object{"userErrors": []object{declined}, "warnings": []object{}}
		if declined["code"] == "INVALID_MERCHANDISE_LINE" { // with the others, cart is null
			payload["cart"] = e.cart(c)
		}
		return payload
	}
	if *c = m.draft; e.rules.NewCartID {
		c.key = rand.Text()
	}
	c.split(e.rules.ThirdFree)
	cart := e.cart(c)
	for _, code := range cart["discountCodes"].([]object) {
		if code["applicable"] == false {
			m.warn("DISCOUNT_NOT_FOUND", "Enter a valid discount code")
		}
	}
	return object{"cart": cart, "userErrors": []object{}, "warnings": m.warnings}
}

func (m *mutation) warn(code, message string) {
	m.warnings = append(m.warnings, object{"code": code, "message": message})
}

// setBuyer leaves alone what the input does not name, and clears what it gives as null.
func (m *mutation) setBuyer(args arguments) object {
	in := args.input("buyerIdentity")
	if in["email"] != nil && !strings.Contains(in.text("email"), "@") {
		return userError("INVALID", "Email is invalid", "buyerIdentity", "email")
	}
	for name, field := range map[string]*string{"countryCode": &m.draft.country, "email": &m.draft.email, "phone": &m.draft.phone} {
		if _, given := in[name]; given {
			*field = in.text(name)
		}
	}
	if m.marketFor(m.draft.country).country == m.rules.NoShipping {
		for i := range m.draft.lines {
			m.set(i, m.draft.lines[i].Quantity, true) // which leaves none, for good
		}
	}
	return nil
}

func (m *mutation) setNote(args arguments) object {
	m.draft.note = args.text("note")
	return nil
}

func (m *mutation) setCodes(args arguments) object {
	m.draft.codes = nil
	for _, code := range args.list("discountCodes") {
		m.draft.codes = append(m.draft.codes, code.(string))
	}
	return nil
}

func (m *mutation) addLines(args arguments) object {
	for n, input := range args.list("lines") {
		in := arguments(input.(map[string]any))
		line := Line{VariantID: in.text("merchandiseId"), SellingPlan: in.text("sellingPlanId"), Attributes: map[string]string{}}
		for _, attribute := range in.list("attributes") {
			a := arguments(attribute.(map[string]any))
			line.Attributes[a.text("key")] = a.text("value")
		}
		item, ok := m.variants[line.VariantID]
		if !ok || checkID(line.VariantID) != nil {
			return userError("INVALID", "The merchandise with id "+line.VariantID+" does not exist.", "lines", fmt.Sprint(n), "merchandiseId")
		}
		if line.SellingPlan == "" && item.Product.PlanRequired {
			return userError("VARIANT_REQUIRES_SELLING_PLAN", "Variant can only be purchased with a selling plan.", "lines", fmt.Sprint(n), "merchandiseId")
		}
		if line.SellingPlan != "" && planOf(item.Variant, line.SellingPlan) == nil {
			return userError("SELLING_PLAN_NOT_APPLICABLE", "Cannot apply selling plan to variant", "lines", fmt.Sprint(n), "sellingPlanId")
		}
		if in.number("quantity") == 0 {
			continue
		}
		i := slices.IndexFunc(m.draft.lines, func(l Line) bool {
			return l.VariantID == line.VariantID && maps.Equal(l.Attributes, line.Attributes) && l.SellingPlan == line.SellingPlan
		})
		if i < 0 {
			i = len(m.draft.lines)
			m.draft.add(line)
		}
		if declined := m.set(i, m.draft.lines[i].Quantity+int(in.number("quantity")), false); declined != nil {
			return declined
		}
	}
	if len(m.draft.lines) > maxLines {
		return userError("CART_TOO_LARGE", "The cart is too large.", "lines")
	}
	return nil
}

func (m *mutation) updateLines(args arguments) object {
	for _, input := range args.list("lines") {
		in := arguments(input.(map[string]any))
		i, declined := m.find(in.text("id"))
		if declined == nil {
			declined = m.set(i, int(in.number("quantity")), true)
		}
		if declined != nil {
			return declined
		}
		if in.number("quantity") == 0 {
			m.draft.lines = slices.Delete(m.draft.lines, i, i+1)
		}
	}
	return nil
}

func (m *mutation) removeLines(args arguments) object {
	for _, id := range args.list("lineIds") {
		if shown := m.transform(m.draft.lines); len(shown) > 0 && shown[len(shown)-1].parts != nil && shown[len(shown)-1].ID == id {
			m.draft.lines = shown[:len(shown)-1]
			continue
		}
		i, declined := m.find(id.(string))
		if declined != nil {
			return declined
		}
		m.draft.lines = slices.Delete(m.draft.lines, i, i+1)
	}
	return nil
}

func (m *mutation) find(lineID string) (int, object) {
	i := slices.IndexFunc(m.draft.lines, func(l Line) bool { return l.ID == lineID })
	if i < 0 {
		return 0, userError("INVALID_MERCHANDISE_LINE", "The merchandise line with id "+lineID+" does not exist.", "lines", "0", "id")
	}
	return i, nil
}

// set gives a line as much of a quantity as there is. An update is served
// before the variant's other lines, and an add after them.
func (m *mutation) set(i, quantity int, first bool) object {
	lines := m.draft.lines
	item := m.variants[lines[i].VariantID]
	if least := m.rules.Minimums[item.Variant.ID]; 0 < quantity && quantity < least {
		return userError("MINIMUM_NOT_MET", fmt.Sprintf("This item has a minimum of %d.", least), "lines", "0", "quantity")
	}
	lines[i].Quantity = quantity
	var turns []int
	for j := range lines {
		if j != i && lines[j].VariantID == lines[i].VariantID {
			turns = append(turns, j)
		}
	}
	if first {
		turns = slices.Insert(turns, 0, i)
	} else {
		turns = append(turns, i)
	}
	taken := 0
	for _, j := range turns {
		given := min(lines[j].Quantity, m.sellable(item.Variant, m.marketFor(m.draft.country).country)-taken)
		if given == 0 && lines[j].Quantity > 0 {
			m.warn("MERCHANDISE_OUT_OF_STOCK", "The product '"+item.Product.Title+"' is already sold out.")
		} else if given < lines[j].Quantity {
			m.warn("MERCHANDISE_NOT_ENOUGH_STOCK", fmt.Sprintf("Only %d items were added to your cart due to availability.", given))
		}
		lines[j].Quantity, taken = given, taken+given
	}
	return nil
}
