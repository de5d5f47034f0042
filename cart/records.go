package cart

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/quota"
	"github.com/storetools/storetools/internal/visitor"
)

// IdleLimit is how long [NewBackend] keeps a cart, and [NewShoppers] a shopper, after
// its last use. A read counts as a use at most once a day, so the time may be up to a
// day shorter.
const IdleLimit = 30 * 24 * time.Hour

func dueForRenewal(used time.Time) bool { return time.Since(used) > 24*time.Hour }

// smallCart is how many bytes a guest's cart can grow to without the quota being
// asked. It is room for about 20 plain lines.
const smallCart = 4 << 10

// NewBackend returns a [Backend] that keeps one shop's carts in db, and prices them from
// products on every read. It does not support selling plans.
func NewBackend(db record.DB, shop *catalog.Shop, products catalog.Products) Backend {
	return &recordCarts{db, shop, products}
}

// Discard deletes a cart that [NewBackend] keeps, as part of a larger transaction such
// as the one that turns the cart into an order.
func Discard(tx record.Tx, shopID, cartID string) { tx.Delete(cartKey(shopID, cartID)) }

type recordCarts struct {
	db       record.DB
	shop     *catalog.Shop
	products catalog.Products
}

type storedCart struct {
	Entries []Entry   `json:"entries"`
	Used    time.Time `json:"used"`
	Details
}

// size returns roughly how many bytes the cart takes when stored.
func (c *storedCart) size() int {
	const line = 200 // its ids and its quantity
	b := c.Buyer
	n := len(c.Note) + len(b.FirstName) + len(b.LastName) + len(b.Email) + len(b.Phone)
	for _, code := range c.Codes {
		n += len(code)
	}
	for _, e := range c.Entries {
		n += line + len(e.Attributes.object)
	}
	return n
}

func cartKey(shopID, cartID string) string { return record.Key("cart", shopID, cartID) }

func (r *recordCarts) load(ctx context.Context, g record.Getter, id string) (storedCart, error) {
	stored, found, err := record.Load[storedCart](ctx, g, cartKey(r.shop.ID, id))
	if err == nil && !found {
		err = catalog.NotFoundf("There is no such cart, or it has expired.")
	}
	return stored, err
}

func (r *recordCarts) Cart(ctx context.Context, id string) (*Cart, error) {
	stored, err := r.load(ctx, r.db, id)
	if err != nil {
		return nil, err
	}
	if dueForRenewal(stored.Used) {
		return r.ChangeCart(ctx, Change{CartID: id, Plan: func(have []Entry, _ map[string]catalog.Item) []Entry { return have }})
	}
	items, err := r.products.Items(ctx, variantIDs(stored.Entries))
	if err != nil {
		return nil, err
	}
	return r.price(ctx, id, stored, items)
}

// errMoreItems ends an update that met variants which were not looked up. The
// catalog may be an outside service, so it is never read during one.
var errMoreItems = errors.New("cart: more items are needed")

// errGrows ends an update that would make a guest's cart large, so that the quota
// can be asked.
var errGrows = errors.New("cart: the cart grows")

func (r *recordCarts) ChangeCart(ctx context.Context, c Change) (_ *Cart, err error) {
	id := c.CartID
	var stored storedCart
	if id == "" {
		err = quota.Admit(ctx, r.db, quota.Start)
	} else {
		stored, err = r.load(ctx, r.db, id)
	}
	if err != nil {
		return nil, err
	}
	mayGrow := id == "" || !visitor.IsGuest(ctx)
	for {
		lookedUp := append(variantIDs(stored.Entries), c.VariantIDs...)
		items, err := r.products.Items(ctx, lookedUp)
		if err != nil {
			return nil, err
		}
		isNew := func(e Entry) bool {
			_, found := items[e.VariantID]
			return !found && !slices.Contains(lookedUp, e.VariantID)
		}
		err = r.db.Update(ctx, func(tx record.Tx) (err error) {
			if c.CartID == "" {
				stored = storedCart{Used: time.Now()}
			} else if stored, err = r.load(ctx, tx, id); err != nil {
				return err
			}
			if slices.ContainsFunc(stored.Entries, isNew) {
				return errMoreItems
			}
			entries, details := c.Plan(stored.Entries, withoutPlans(items)), stored.Details
			if c.Details != nil {
				details = c.Details(details)
			}
			switch {
			case c.CartID != "":
				if slices.Equal(entries, stored.Entries) && details.equal(stored.Details) && !dueForRenewal(stored.Used) {
					return nil
				}
			case len(entries) == 0:
				return nil
			default:
				id = newCartID(entries[0].VariantID)
			}
			next := storedCart{withLineIDs(entries, id), time.Now(), details}
			if !mayGrow && next.size() > max(stored.size(), smallCart) {
				return errGrows
			}
			quota.Renew(tx, cartKey(r.shop.ID, id), stored.Used.Add(IdleLimit))
			stored = next
			return record.Save(tx, cartKey(r.shop.ID, id), stored, IdleLimit)
		})
		switch {
		case errors.Is(err, errMoreItems):
			continue
		case errors.Is(err, errGrows):
			if err := quota.Admit(ctx, r.db, quota.Continue); err != nil {
				return nil, err
			}
			mayGrow = true
			continue
		case err != nil:
			return nil, err
		case c.CartID == "" && len(stored.Entries) == 0:
			return &Cart{}, nil
		}
		return r.price(ctx, id, stored, withLongIDs(items))
	}
}

func (r *recordCarts) price(ctx context.Context, id string, stored storedCart, items map[string]catalog.Item) (*Cart, error) {
	currency, err := r.products.Currency(ctx)
	if err != nil {
		return nil, err
	}
	c := &Cart{
		ID:          id,
		Lines:       make([]Line, len(stored.Entries)),
		Subtotal:    catalog.Money{Currency: currency},
		CheckoutURL: r.shop.CheckoutURL(id),
		Expires:     stored.Used.Add(IdleLimit),
		Details:     stored.Details,
	}
	for i, e := range stored.Entries {
		item, ok := items[e.VariantID]
		if !ok {
			item = withdrawn(e.VariantID, currency)
		}
		c.Lines[i] = Line{Entry: e, Item: item, Total: item.Variant.Price.Times(e.Quantity)}
		c.Subtotal.Amount += c.Lines[i].Total.Amount
	}
	c.Total = c.Subtotal
	return c, nil
}

// withdrawn stands in for a variant that has left the catalog, so that its
// line does not vanish without a word.
func withdrawn(variantID, currency string) catalog.Item {
	v := catalog.Variant{ID: variantID, Price: catalog.Money{Currency: currency}, SoldOut: true}
	return catalog.Item{Product: &catalog.Product{Title: "A withdrawn product", Variants: []catalog.Variant{v}}, Variant: v}
}

// withoutPlans hides selling plans, since a checkout of these carts charges once.
func withoutPlans(items map[string]catalog.Item) map[string]catalog.Item {
	var copied map[string]catalog.Item
	for id, item := range items {
		if len(item.Variant.Plans) > 0 {
			if copied == nil {
				copied = maps.Clone(items)
			}
			item.Variant.Plans = nil
			copied[id] = item
		}
	}
	if copied == nil {
		return items
	}
	return copied
}

const shopifyCart = "gid://shopify/Cart/"

// newCartID returns an id in Shopify's shape only for a store whose variants have
// such ids, as agents written for Shopify then expect it.
func newCartID(variantID string) string {
	if catalog.ShortID(variantID) == variantID {
		return "cart_" + rand.Text()
	}
	return shopifyCart + rand.Text() + "?key=" + rand.Text()
}

func withLineIDs(entries []Entry, cartID string) []Entry {
	prefix, suffix := "line_", ""
	if token, ok := strings.CutPrefix(cartID, shopifyCart); ok {
		token, _, _ = strings.Cut(token, "?")
		prefix, suffix = "gid://shopify/CartLine/", "?cart="+token
	}
	entries = slices.Clone(entries)
	for i := range entries {
		if entries[i].LineID == "" {
			entries[i].LineID = prefix + uuid.NewString() + suffix
		}
	}
	return entries
}

func variantIDs(entries []Entry) []string {
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.VariantID
	}
	return ids
}
