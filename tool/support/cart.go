package support

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const cartDescription = "Read a cart, or add, update or remove its lines. Every result is the cart with its total and checkout URL. " +
	"Keep the cartId and pass it on each later call. Read the warnings: the cart may hold less than you asked for."

type cartArgs struct {
	Action    string     `json:"action" jsonschema:"enum=get,enum=add,enum=update,enum=remove"`
	CartID    string     `json:"cartId,omitempty" jsonschema_description:"From an earlier result. Leave it out only to add to a new cart."`
	LineItems []lineItem `json:"lineItems,omitempty" jsonschema:"maxItems=250" jsonschema_description:"What to add, update or remove. Not for get."`
}

type lineItem struct {
	LineItemID     string `json:"lineItemId,omitempty" jsonschema_description:"A line's whole id from the cart, with its ?cart= part. Best for update and remove."`
	VariantID      string `json:"variantId,omitempty" jsonschema_description:"The id of a variant, or of one of its sellingPlans, from product_lookup. Best for add."`
	ProductID      string `json:"productId,omitempty" jsonschema_description:"If you have no variant id. A product with several variants also needs variantOptions."`
	ProductHandle  string `json:"productHandle,omitempty" jsonschema_description:"The end of the product's URL, if you have no id."`
	VariantOptions string `json:"variantOptions,omitempty" jsonschema:"maxLength=1000" jsonschema_description:"The variant's option values, such as Black / M."`
	Quantity       *int   `json:"quantity,omitempty" jsonschema:"type=number,minimum=0" jsonschema_description:"For add, how many more, and for update, the new quantity: by default 1. For remove, how many fewer: by default all."`

	_ struct{} `ignore:"merchandise,title,price,total,sellingPlan"`
}

type cartResult struct {
	CartID        string     `json:"cartId"`
	LineItems     []cartLine `json:"lineItems"`
	ItemCount     int        `json:"itemCount"`
	Subtotal      string     `json:"subtotal"`
	Total         string     `json:"total"`
	Currency      string     `json:"currency"`
	CheckoutURL   string     `json:"checkoutUrl"`
	DiscountCodes []string   `json:"discountCodes,omitempty"`
	Note          string     `json:"note,omitempty"`
	Warnings      []string   `json:"warnings,omitempty"`
}

type cartLine struct {
	ID          string            `json:"id"`
	Quantity    int               `json:"quantity"`
	Total       string            `json:"total"`
	Merchandise merchandise       `json:"merchandise"`
	SellingPlan string            `json:"sellingPlan,omitempty"`
	Attributes  map[string]string `json:"attributes,omitempty"`
}

type merchandise struct {
	ID      string      `json:"id"`
	Title   string      `json:"title"`
	Price   string      `json:"price"`
	Product cartProduct `json:"product"`
}

type cartProduct struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Handle string `json:"handle"`
}

func manageCart(ctx context.Context, s *storetools.Store, a cartArgs) (*cartResult, error) {
	var (
		c        *cart.Cart
		warnings []string
		err      error
	)
	switch {
	case a.CartID == "" && a.Action != "add":
		return nil, tool.Errorf("cartId is required for %q.", a.Action)
	case a.Action == "get":
		c, err = s.CartService().Cart(ctx, a.CartID)
	case a.Action == "add":
		c, warnings, err = addLines(ctx, s, a)
	case len(a.LineItems) == 0:
		return nil, tool.Errorf("lineItems is required for %q.", a.Action)
	default:
		c, err = adjustLines(ctx, s, a)
	}
	if errors.Is(err, catalog.ErrNotFound) {
		return nil, tool.Errorf("Cart not found or expired")
	} else if err != nil {
		return nil, err
	}
	for _, m := range c.Messages {
		warnings = append(warnings, m.Text)
	}
	if c.ID == "" {
		return nil, tool.Errorf("Nothing was added. %s", strings.Join(brief(warnings), " "))
	}
	return showCart(c, warnings), nil
}

// brief keeps warnings from crowding out the cart.
func brief(warnings []string) []string {
	const most = 12
	if len(warnings) > most {
		warnings = append(warnings[:most:most], "There are more warnings. Compare the cart's lines with what you asked for.")
	}
	for i := range warnings {
		warnings[i] = toolset.Clip(warnings[i], 800)
	}
	return warnings
}

// showCart leaves out no line, since a bot has no other way to learn its id.
func showCart(c *cart.Cart, warnings []string) *cartResult {
	lines := make([]cartLine, len(c.Lines))
	for i, l := range c.Lines {
		p, v := l.Item.Product, &l.Item.Variant
		lines[i] = cartLine{
			ID: l.LineID, Quantity: l.Quantity, Total: l.Total.Decimal(), SellingPlan: l.PlanID, Attributes: l.Attributes.Map(),
			Merchandise: merchandise{v.ID, variantTitle(p, v), v.Price.Decimal(), cartProduct{p.ID, p.Title, p.Handle}},
		}
		if plan := v.Plan(l.PlanID); plan != nil {
			lines[i].SellingPlan, lines[i].Merchandise.Price = plan.Name, plan.Price.Decimal()
		}
	}
	return &cartResult{
		CartID: c.ID, LineItems: lines, ItemCount: c.Count(), Subtotal: c.Subtotal.Decimal(), Total: c.Total.Decimal(),
		Currency: c.Total.Currency, CheckoutURL: c.CheckoutURL, DiscountCodes: c.Codes, Note: c.Note, Warnings: brief(warnings),
	}
}

func (l *lineItem) quantity(byDefault int) int {
	if l.Quantity == nil {
		return byDefault
	}
	return *l.Quantity
}

// addLines adds the items that it can resolve, and warns of the others.
func addLines(ctx context.Context, s *storetools.Store, a cartArgs) (c *cart.Cart, warnings []string, err error) {
	// Variant ids are nearly always good, and the edit checks them anyway.
	if len(a.LineItems) > 0 && !slices.ContainsFunc(a.LineItems, func(l lineItem) bool { return l.VariantID == "" }) {
		entries := make([]cart.Entry, len(a.LineItems))
		for i, item := range a.LineItems {
			entries[i] = cart.Entry{VariantID: item.VariantID, Quantity: item.quantity(1)}
		}
		c, warnings, err := addEntries(ctx, s, a.CartID, entries)
		if refusal, ok := errors.AsType[*cart.Refusal](err); !ok || refusal.Code != cart.CodeUnknownVariant {
			return c, warnings, err
		}
	}
	entries, skipped, err := resolveItems(ctx, s, a.LineItems)
	if err != nil {
		return nil, nil, err
	}
	for _, why := range skipped {
		warnings = append(warnings, why.Error())
	}
	if len(entries) == 0 {
		if slices.ContainsFunc(skipped, func(why error) bool { return !errors.Is(why, catalog.ErrNotFound) }) {
			return nil, nil, tool.Errorf("%s", strings.Join(brief(warnings), " "))
		}
		return nil, nil, tool.Errorf("No valid product variants found. Use product_lookup first to get variantId.")
	}
	c, first, err := addEntries(ctx, s, a.CartID, entries)
	return c, append(first, warnings...), err
}

// addEntries adds to a cart, or to a new one if that cart is gone.
func addEntries(ctx context.Context, s *storetools.Store, id string, entries []cart.Entry) (c *cart.Cart, warnings []string, err error) {
	c, err = s.CartService().Edit(ctx, id, cart.Add(entries...))
	if id == "" || !errors.Is(err, catalog.ErrNotFound) {
		return c, nil, err
	}
	c, err = s.CartService().Edit(ctx, "", cart.Add(entries...))
	return c, []string{"The cart that you named was not found or has expired, so this is a new one. Use its cartId from now on."}, err
}

// adjustLines updates or removes every line that is named, or none.
func adjustLines(ctx context.Context, s *storetools.Store, a cartArgs) (*cart.Cart, error) {
	edit, byDefault := cart.Set, 1
	if a.Action == "remove" {
		edit, byDefault = cart.Remove, 0
	}
	var current *cart.Cart
	entries := make([]cart.Entry, len(a.LineItems))
	for i, item := range a.LineItems {
		if a.Action == "remove" && item.quantity(1) == 0 {
			return nil, tool.Errorf("lineItems[%d].quantity must be at least 1. Leave it out to remove the whole line.", i)
		}
		entries[i] = cart.Entry{LineID: item.LineItemID, VariantID: item.VariantID, Quantity: item.quantity(byDefault)}
		if item.LineItemID != "" || item.VariantID != "" {
			continue
		}
		var err error
		if current == nil {
			if current, err = s.CartService().Cart(ctx, a.CartID); err != nil {
				return nil, err
			}
		}
		if entries[i].LineID, err = item.lineIn(ctx, s, current); err != nil {
			return nil, err
		}
	}
	return s.CartService().Edit(ctx, a.CartID, edit(entries...))
}
