package storefront

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/cards"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const (
	getCartDescription = "Get the shopper's cart: its id, its total, and each line with product, variant, quantity and prices, which is enough to describe it. " +
		"Call it before changing a cart. Use create_cart for a cart with no items. Use update_cart for one that has items."

	createCartDescription = "Put items in the shopper's cart while it is empty. Their asking to add or buy something is all the permission needed. Send every item in one call. " +
		"If the cart has items already, nothing changes, and it comes back with an error: call update_cart with its lines plus the new ones. " +
		"Returns the cart. Safe to repeat."

	updateCartDescription = "Replace the cart's lines with exactly those listed. Any line left out is REMOVED, so start from the last cart result. " +
		"A line with its id keeps its place. An item with no line id is added, or sets the quantity of the line that has its variant. Quantities are totals, not increments. " +
		"If the cart has changed since it was last returned, or id is not its id, nothing changes, and it comes back with an error. " +
		"Returns the cart, with messages. Safe to repeat."

	cancelCartDescription = "Empty the shopper's cart, when they want to clear it or start over."

	checkoutDescription = "Move the browser to checkout, if the cart has items; no other navigation is needed. If navigated is false, give the shopper the URL."
)

type item struct {
	ID string `json:"id" jsonschema_description:"A variant id: variant_id from a product list, variants[].id from get_product, or item.id from the cart."`

	_ struct{} `ignore:"title,variant_title,handle,url,image,unit_price,fields"`
}

type createCartArgs struct {
	Cart struct {
		LineItems []struct {
			Item     item `json:"item"`
			Quantity int  `json:"quantity" jsonschema:"minimum=1"`
		} `json:"line_items" jsonschema:"minItems=1,maxItems=100"`
	} `json:"cart"`
}

type updateCartArgs struct {
	ID   string `json:"id,omitempty" jsonschema_description:"The cart's id, as a check. The call always acts on the shopper's own cart."`
	Cart struct {
		LineItems []struct {
			ID       string `json:"id,omitempty" jsonschema_description:"The line's id, if it is in the cart already."`
			Item     item   `json:"item"`
			Quantity int    `json:"quantity" jsonschema:"minimum=1"`

			_ struct{} `ignore:"line_price"`
		} `json:"line_items,omitempty" jsonschema:"maxItems=100" jsonschema_description:"Every line that the cart should have. [] empties it. Omit to leave the lines alone."`

		_ struct{} `ignore:"id,item_count,total_price,currency,messages"`
	} `json:"cart"`
}

type cancelResult struct {
	Cleared           bool `json:"cleared"`
	PreviousItemCount int  `json:"previous_item_count"`
}

type checkoutResult struct {
	destination
	ItemCount  int       `json:"item_count"`
	TotalPrice money     `json:"total_price"`
	Messages   []message `json:"messages,omitempty"`
}

type cartTools struct{ Options }

func newCartTools(opts *Options) *cartTools { return &cartTools{*cmp.Or(opts, &Options{})} }

// ChangeCart is for a tool of the app's own that changes the caller's cart. The
// tool returns what ChangeCart does: the document of get_cart, or the error with
// which update_cart would refuse the edit. The agent then counts as having seen the
// cart, so its next update_cart is not refused as stale. opts are those of [Tools].
func ChangeCart(ctx context.Context, store *storetools.Store, opts *Options, e cart.Edit) (any, error) {
	ctx = toolset.Observe(ctx)
	return newCartTools(opts).change(ctx, store, func(s *cart.Session) (*cart.Cart, error) { return s.Change(ctx, e) })
}

func (t *cartTools) session(ctx context.Context, store *storetools.Store) (*cart.Session, error) {
	s := &cart.Session{Service: store.CartService(), Shopper: tool.CallerFrom(ctx).ID, OnNewCart: t.OnNewCart}
	if s.Shopper == "" {
		return nil, &tool.Error{Message: "The store does not know who the shopper is, so there is no cart to use. They have to sign in first.", Err: tool.ErrSignIn}
	}
	var err error
	if t.CartID != nil {
		s.CartID, err = t.CartID(ctx)
	}
	return s, err
}

func (t *cartTools) get(ctx context.Context, store *storetools.Store, _ struct{}) (*cartResult, error) {
	s, err := t.session(ctx, store)
	if err != nil {
		return nil, err
	}
	read := s.Show
	if cards.FromView(ctx) { // the agent does not see this result
		read = s.Cart
	}
	c, err := read(ctx)
	if err != nil {
		return nil, err
	}
	return newCartResult(&store.Shop, c), nil
}

func (t *cartTools) create(ctx context.Context, store *storetools.Store, args createCartArgs) (*cartResult, error) {
	entries := make([]cart.Entry, len(args.Cart.LineItems))
	for i, l := range args.Cart.LineItems {
		entries[i] = cart.Entry{VariantID: strings.TrimSpace(l.Item.ID), Quantity: l.Quantity}
	}
	return t.change(ctx, store, func(s *cart.Session) (*cart.Cart, error) { return s.Start(ctx, entries) })
}

func (t *cartTools) update(ctx context.Context, store *storetools.Store, args updateCartArgs) (*cartResult, error) {
	var entries []cart.Entry
	if args.Cart.LineItems != nil {
		entries = make([]cart.Entry, len(args.Cart.LineItems))
	}
	for i, l := range args.Cart.LineItems {
		entries[i] = cart.Entry{LineID: l.ID, VariantID: strings.TrimSpace(l.Item.ID), Quantity: l.Quantity}
	}
	return t.change(ctx, store, func(s *cart.Session) (*cart.Cart, error) {
		if entries != nil && cards.FromView(ctx) { // a change by hand, which the agent must not undo unawares
			return s.Edit(ctx, cart.Replace(entries...))
		}
		return s.Replace(ctx, args.ID, entries)
	})
}

// advice tells the model how to get past each refusal.
var advice = map[catalog.Code]string{
	cart.CodeNotEmpty:       "Call update_cart with the lines shown here and the new ones, to add to it.",
	cart.CodeStale:          "This is the cart as it is now. Make your change to these lines, and call update_cart again.",
	cart.CodeWrongCart:      "This is their cart. Make your change to these lines, and call update_cart again.",
	cart.CodeUnknownVariant: "Use variant_id from search_catalog or browse_store, or variants[].id from get_product.",
	cart.CodeTooManyLines:   "The shopper can edit it on the site, or cancel_cart can empty it.",
}

func (t *cartTools) change(ctx context.Context, store *storetools.Store, edit func(*cart.Session) (*cart.Cart, error)) (*cartResult, error) {
	s, err := t.session(ctx, store)
	if err != nil {
		return nil, err
	}
	c, err := edit(s)
	if refusal, ok := errors.AsType[*cart.Refusal](err); ok {
		result := newCartResult(&store.Shop, refusal.Cart)
		text := strings.TrimSpace(refusal.Message + " Nothing was changed. " + tool.Mention(ctx, advice[refusal.Code]))
		result.Messages = append([]message{{"error", string(refusal.Code), text}}, result.Messages...)
		return nil, &tool.Error{Message: text, Document: result, Err: err}
	} else if err != nil {
		return nil, err
	}
	tool.PageFrom(ctx).Notify(CartEvent)
	return newCartResult(&store.Shop, c), nil
}

func (t *cartTools) cancel(ctx context.Context, store *storetools.Store, _ struct{}) (*cancelResult, error) {
	s, err := t.session(ctx, store)
	if err != nil {
		return nil, err
	}
	removed, err := s.Cancel(ctx)
	if err != nil {
		return nil, err
	}
	tool.PageFrom(ctx).Notify(CartEvent)
	return &cancelResult{true, removed}, nil
}

func (t *cartTools) checkout(ctx context.Context, store *storetools.Store, _ struct{}) (*checkoutResult, error) {
	s, err := t.session(ctx, store)
	if err != nil {
		return nil, err
	}
	// The lines are not returned, so they do not count as seen.
	c, err := s.Cart(ctx)
	if err != nil {
		return nil, err
	}
	if len(c.Lines) == 0 {
		return nil, tool.Errorf("The cart is empty, so there is nothing to check out. Add items with create_cart first.")
	}
	return &checkoutResult{goTo(ctx, c.CheckoutURL), c.Count(), newMoney(c.Total), newMessages(c)}, nil
}
