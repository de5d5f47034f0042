package shopify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
)

// maxPlans is how often a change is planned, when lines keep vanishing between
// its read and its write.
const maxPlans = 3

// ChangeCart reads the cart, runs the plan and writes the difference. Shopify
// has no transactions, so the write is ordered to lose nothing: first all that
// grows, which is undone if any of it is declined, and only then the removals.
func (s *shop) ChangeCart(ctx context.Context, c cart.Change) (*cart.Cart, error) {
	if c.CartID != "" {
		if c.CartID = longCartID(c.CartID); c.CartID == "" {
			return nil, errNoCart
		}
		turn, done, err := s.takeTurn(ctx, c.CartID)
		if err != nil {
			return nil, err
		}
		defer done()
		ctx = turn
	}
	for plans := 1; ; plans++ {
		w, err := s.plan(ctx, c)
		if err != nil {
			return nil, err
		}
		err = w.run(ctx)
		declined, ok := errors.AsType[*userError](err)
		switch {
		case err == nil:
			return w.result(), nil
		case !ok:
			return nil, err
		case declined.Code == "INVALID_MERCHANDISE_LINE" && plans < maxPlans:
			continue
		}
		refusal := &cart.Refusal{Code: cart.CodeDeclined, Message: "The store declined the change: " + declined.Message, Cart: w.result()}
		if declined.Code == "VARIANT_REQUIRES_SELLING_PLAN" {
			refusal.Code, refusal.Message = cart.CodeInvalidPlan, refusal.Message+w.whereToSubscribe()
		}
		if c.CartID == "" {
			currency, err := s.Currency(ctx)
			if err != nil {
				return nil, err
			}
			refusal.Cart = &cart.Cart{Subtotal: catalog.Money{Currency: currency}, Total: catalog.Money{Currency: currency}}
		}
		return nil, refusal
	}
}

// A write takes a cart from the entries that it had to those that are wanted.
type write struct {
	*shop
	*reading
	goal       goal
	before     *wireCart
	have, want []cart.Entry
	details    cart.Details // that the cart should have
	items      map[string]catalog.Item
	warnings   []cart.Message
}

func (s *shop) plan(ctx context.Context, c cart.Change) (w *write, err error) {
	w = &write{shop: s, reading: &reading{now: &wireCart{}}}
	ids, found := wellFormed(c.VariantIDs), map[string]catalog.Item{}
	if c.CartID == "" {
		err = s.fetchItems(ctx, ids, found)
	} else {
		w.reading, err = s.read(ctx, c.CartID, ids, found)
	}
	if err != nil {
		return nil, err
	}
	w.items = map[string]catalog.Item{}
	for i := range w.now.Lines.Nodes {
		if line := &w.now.Lines.Nodes[i]; line.Quantity > 0 {
			w.items[line.Merchandise.ID] = s.lineItem(line)
		}
	}
	for id, item := range found {
		// Shopify may sell past its count and does not say when, so it is left to decide.
		item.Variant.Stock = nil
		if onLine, ok := w.items[id]; ok {
			item.Variant.SoldOut = onLine.Variant.SoldOut
		}
		w.items[id] = item
	}
	maps.Copy(w.items, asAsked(c.VariantIDs, w.items))

	w.before, w.have, w.details = w.now, w.now.entries(), w.stored()
	w.want = planHidden(w.have, func(have []cart.Entry) []cart.Entry { return c.Plan(have, w.items) })
	w.goal = goal{tallyOf(w.have), tallyOf(w.want)}
	if c.Details != nil {
		w.details = c.Details(w.stored())
	}
	return w, nil
}

// whereToSubscribe names the pages of the products that were to be added without a
// plan. It is for a token that may not read plans, so that none can be offered.
func (w *write) whereToSubscribe() string {
	var pages []string
	for _, e := range w.want {
		if item, ok := w.items[e.VariantID]; ok && e.LineID == "" && e.PlanID == "" {
			if page := w.store.Shop.ProductURL(item.Product); !slices.Contains(pages, page) {
				pages = append(pages, page)
			}
		}
	}
	return " The shopper can choose a plan on the product's page (" + strings.Join(firstOf(pages, 10), ", ") + ")."
}

func (w *write) result() *cart.Cart {
	c := hide(w.cart(w.reading), w.want)
	c.Messages = slices.Concat(w.warnings, w.bundled(), c.Messages)
	return c
}

// run makes the write. With a *userError, the cart is as it was.
func (w *write) run(ctx context.Context) (err error) {
	if len(w.have) > 0 && w.now.BuyerIdentity.CountryCode != "" {
		ctx = inCountry(ctx, w.now.BuyerIdentity.CountryCode)
	}
	if w.now.ID == "" {
		err = w.changeLines(ctx) // which makes the cart with its details
	} else {
		err = w.changeDetails(ctx, w.changeLines)
	}
	if err == nil {
		w.keepBuyer(ctx)
	}
	return err
}

func (w *write) changeLines(ctx context.Context) error {
	if slices.Equal(w.have, w.want) {
		return nil
	}
	grow, touched := w.goal.growth()
	if err := w.send(ctx, grow); err != nil {
		if err = w.recover(ctx, touched, err); err != nil {
			return err
		}
	}
	if err := w.settle(ctx, func() diff { return w.goal.rest(w.now) }); err != nil {
		return err
	}
	// Shopify leaves a line of quantity 0 where it had no stock.
	return w.settle(ctx, func() diff { return diff{remove: emptyLines(w.now)} })
}

// recover handles a failed request to add or raise lines. If its outcome is unknown,
// it reads the cart, and returns nil if the units arrived. If Shopify declined it,
// it undoes the part that was made.
func (w *write) recover(ctx context.Context, touched map[slot]bool, cause error) error {
	declined := errors.As(cause, new(*userError))
	f, failed := errors.AsType[*failure](cause)
	if w.now.ID == "" {
		return cause
	}
	if !declined && !failed { // the cart is gone, or the context ended with the request under way
		return unconfirmed(cause)
	}
	if failed && f.outcome != unknown && slices.Equal(w.now.entries(), w.have) {
		return cause
	}
	if err := w.reread(ctx); err != nil {
		return unconfirmed(err)
	}
	if failed && f.outcome == unknown {
		// Adding again could double the units, since the first may yet arrive.
		if !w.goal.arrived(touched, w.now) {
			return unconfirmed(cause)
		}
		return nil
	}
	if err := w.settle(ctx, func() diff { return w.goal.undo(touched, w.now) }); err != nil {
		return err
	}
	w.warnings = nil
	return cause
}

// settle sends a diff that only sets quantities and removes lines. Unlike an add,
// that is safe to repeat, so after an unknown outcome it reads the cart and tries again.
func (w *write) settle(ctx context.Context, next func() diff) error {
	untouched := slices.Equal(w.now.entries(), w.have)
	err := w.send(ctx, next())
	if err == nil {
		return nil
	}
	if f, ok := errors.AsType[*failure](err); ok && f.outcome != unknown {
		if untouched && slices.Equal(w.now.entries(), w.have) {
			return err
		}
		return unconfirmed(err)
	}
	if err = w.reread(ctx); err == nil {
		err = w.send(ctx, next())
	}
	if err == nil || errors.As(err, new(*userError)) && w.reread(ctx) == nil && slices.Equal(w.now.entries(), w.have) {
		return err
	}
	return unconfirmed(err)
}

func (w *write) reread(ctx context.Context) error {
	now, _, err := w.fetchCart(ctx, w.now.ID, nil, nil)
	if err == nil {
		w.now = now
	}
	return err
}

// send writes a diff in as few requests as Shopify's limits allow.
func (w *write) send(ctx context.Context, d diff) error {
	for len(d.remove)+len(d.update)+len(d.add) > 0 {
		remove, update, add := take(&d.remove), take(&d.update), take(&d.add)
		operation, v := "ChangeLines", vars{
			"id":     w.now.ID,
			"remove": remove, "removes": len(remove) > 0,
			"update": update, "updates": len(update) > 0,
			"add": add, "adds": len(add) > 0,
		}
		if w.now.ID == "" {
			operation, v = "CreateCart", vars{
				"lines": add, "codes": append([]string{}, w.details.Codes...), "note": optional(w.details.Note),
				"buyer": buyerInput(w.now, w.details.Buyer, marketOf(ctx).country),
			}
		}
		if err := w.apply(ctx, operation, v); err != nil {
			return err
		}
	}
	return w.fetchLines(ctx, w.now)
}

// apply runs a mutation, and keeps the cart and the warnings that it gives.
func (w *write) apply(ctx context.Context, operation string, v vars) error {
	if w.now.ID != "" && !strings.Contains(w.now.ID, "?key=") {
		return errNoKey // Shopify would say that the cart does not exist, and another would be made
	}
	now, warnings, err := w.mutate(ctx, operation, v)
	if err != nil {
		return err
	}
	w.now = now
	for _, m := range warnings {
		if !slices.Contains(w.warnings, m) {
			w.warnings = append(w.warnings, m)
		}
	}
	return nil
}

var errNoKey = &userError{Message: "The cart's id lacks its key, so the cart can be read but not changed. The app has to give the whole id, or the whole cart cookie."}

// unconfirmed is the error for a write that may have been made in part.
func unconfirmed(cause error) error {
	if errors.Is(cause, catalog.ErrNotFound) || catalog.CodeOf(cause) == codeUnconfirmed {
		return cause
	}
	f := fail(unknown, codeUnconfirmed, "Shopify did not confirm the whole change, so some of it may have been made. Read the cart before trying again.")
	f.cause = cause
	if declined, ok := errors.AsType[*userError](cause); ok {
		f.public.Message += " It said: " + declined.Message
		f.cause = nil
	}
	return f
}
