package business

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/ucp"
)

// repeatGuestCart answers a guest's repeat of create_cart, which may come from
// another guest who chose the same key. They get the first cart only while nobody
// has done anything with it, and otherwise a new one.
func (w Write) repeatGuestCart(ctx context.Context, first *ucp.Resource) (*ucp.Resource, error) {
	touched, _, err := record.Load[bool](ctx, w.Store.Records, w.touchedKey(first.ID))
	if err != nil {
		return nil, err
	}
	if !touched { // but the store's own pages may have changed it
		now, err := w.read(ctx, first.ID)
		if err != nil {
			return nil, err
		}
		same := func(a, b ucp.Line) bool { return a.ID == b.ID && a.Item.ID == b.Item.ID && a.Quantity == b.Quantity }
		if !now.Failed() && slices.EqualFunc(now.LineItems, first.LineItems, same) && slices.Equal(now.Codes(), first.Codes()) && now.Note == first.Note {
			return first, nil
		}
	}
	return w.Call(ctx, w.Operation, w.Request, "")
}

// touchCart notes that the write uses a cart which a guest's key leads to.
func (w Write) touchCart(ctx context.Context) error {
	if w.Store.Records == nil || w.Operation != ucp.UpdateCart && w.Request.CartID == "" {
		return nil
	}
	id := cmp.Or(w.Request.CartID, w.Request.ID)
	touched, keyed, err := record.Load[bool](ctx, w.Store.Records, w.touchedKey(id))
	if !keyed || touched {
		return err
	}
	return w.setTouched(ctx, id, true)
}

func (w Write) setTouched(ctx context.Context, cartID string, touched bool) error {
	const lifetime = 49 * time.Hour // longer than the key's
	return Records(w.Store).Update(ctx, func(tx record.Tx) error { return record.Save(tx, w.touchedKey(cartID), touched, lifetime) })
}

func (w Write) touchedKey(cartID string) string {
	return record.Key("ucp-cart-touched", w.Store.Shop.ID, cartID)
}
