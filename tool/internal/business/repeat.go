package business

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/ucp"
)

// A repeated create may be a retry, or another conversation that chose the same
// key, and nothing tells them apart. This file gives a retry its first answer
// without letting two conversations change each other's purchase.

// An origin is kept for a guest's cart, or a signed-in caller's checkout, that
// was made under an idempotency key.
type origin struct {
	Terms   string `json:"terms"`             // a digest of those in the first answer
	Changed bool   `json:"changed,omitempty"` // so a repeat makes a new one
	Paid    bool   `json:"paid,omitempty"`

	// Shared is set once a checkout's id has been given out twice. It is the
	// request that makes another like it.
	Shared *ucp.NewCheckout `json:"shared,omitempty"`
}

func (w Write) originKey(id string) string {
	isCart := ucp.CapabilityOf(w.Operation) == ucp.CapCart || id == w.Request.CartID
	return record.Key("ucp-origin", w.Store.Shop.ID, Digest(w.Merchant, strconv.FormatBool(isCart), id))
}

func (w Write) changeOrigin(ctx context.Context, id string, change func(*origin)) (now origin, err error) {
	const lifetime = 49 * time.Hour // longer than the key's
	err = Records(w.Store).Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, w.originKey(id), lifetime, func(o *origin) error {
			change(o)
			now = *o
			return nil
		})
	})
	return now, err
}

// markChanged leaves a shared checkout alone, since that one never changes.
func markChanged(o *origin) { o.Changed = o.Shared == nil }

// touch returns the origin of the cart or checkout that the call acts on, which
// is zero if it has none. An update, or a checkout of a cart, marks it as changed.
func (w Write) touch(ctx context.Context) (origin, error) {
	id := cmp.Or(w.Request.CartID, w.Request.ID)
	if id == "" || w.Store.Records == nil || w.Operation == ucp.GetCart {
		return origin{}, nil
	}
	o, found, err := record.Load[origin](ctx, w.Store.Records, w.originKey(id))
	if changes := w.Request.Cart != nil || w.Request.Checkout != nil; found && changes && !o.Changed && o.Shared == nil {
		return w.changeOrigin(ctx, id, markChanged)
	}
	return o, err
}

// track notes what a response shows of the checkout whose origin is o.
func (w Write) track(ctx context.Context, o origin, doc *ucp.Resource) (err error) {
	switch {
	case o.Terms == "" || doc.ID != w.Request.ID:
	case doc.Status == ucp.Completed && !o.Paid:
		// The order stands even if this fails, and its caller must hear of it.
		if _, err := w.changeOrigin(ctx, doc.ID, func(o *origin) { o.Paid = true }); err != nil {
			w.Store.Log().ErrorContext(ctx, "ucp: a checkout was not marked as paid", "error", err)
		}
	case doc.Open() && !o.Changed && Digest(doc.Terms()) != o.Terms:
		_, err = w.changeOrigin(ctx, doc.ID, markChanged)
	}
	return err
}

// repeatCart answers a guest's repeat of create_cart. They get the first cart only
// while nobody has done anything with it, and otherwise a new one.
func (w Write) repeatCart(ctx context.Context, first *ucp.Resource) (*ucp.Resource, error) {
	o, _, err := record.Load[origin](ctx, w.Store.Records, w.originKey(first.ID))
	if err != nil {
		return nil, err
	}
	if !o.Changed { // but the store's own pages may have changed it
		now, err := w.onID(ctx, ucp.GetCart, first.ID)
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

// repeatCheckout answers a signed-in caller's repeat of create_checkout. They get
// the first answer if that checkout is paid for or unchanged, and otherwise a new one.
func (w Write) repeatCheckout(ctx context.Context, first *ucp.Resource) (*ucp.Resource, error) {
	request := &ucp.NewCheckout{CheckoutRequest: *w.Request.Checkout, CartID: w.Request.CartID}
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	if first.UCP.Status == tooLarge || len(encoded) > maxStored {
		return w.Call(ctx, w.Operation, w.Request, "")
	}
	if err := w.adopt(ctx, first); err != nil {
		return nil, err
	}
	o, err := w.changeOrigin(ctx, first.ID, func(o *origin) {
		if !o.Changed {
			o.Shared = request
		}
	})
	if err != nil || o.Paid {
		return first, err
	}
	if o.Shared != nil {
		now, err := w.readShared(ctx, first.ID, o)
		if err != nil || !now.Failed() && now.Status != ucp.Canceled {
			return first, err
		}
	}
	return w.Call(ctx, w.Operation, w.Request, "")
}

// adopt gives an origin to a checkout that was made under a key of format 1, which
// kept none.
func (w Write) adopt(ctx context.Context, first *ucp.Resource) error {
	if _, found, err := record.Load[origin](ctx, w.Store.Records, w.originKey(first.ID)); found || err != nil {
		return err
	}
	now, err := w.onID(ctx, ucp.GetCheckout, first.ID)
	if err != nil {
		return err
	}
	_, err = w.changeOrigin(ctx, first.ID, func(o *origin) {
		if o.Terms == "" {
			*o = origin{Terms: Digest(first.Terms()), Changed: now.Terms() != first.Terms(), Paid: now.Status == ucp.Completed}
		}
	})
	return err
}

// readShared reads a shared checkout. If its terms have changed, as with a new
// price, it is canceled: the other conversation has not seen them, and could pay.
func (w Write) readShared(ctx context.Context, id string, o origin) (*ucp.Resource, error) {
	doc, err := w.onID(ctx, ucp.GetCheckout, id)
	if err == nil && doc.Open() && Digest(doc.Terms()) != o.Terms {
		doc, err = w.onID(ctx, ucp.CancelCheckout, id)
	}
	if err == nil && doc.Status == ucp.Canceled {
		doc.Add(ucp.Warning(codeChangedSince, "Nothing was charged. A repeated create_checkout returned this checkout twice, so any change cancels it. Use the id that update_checkout returned, or start a new checkout."))
	}
	return doc, err
}

// moveShared updates a shared checkout by canceling it and updating a copy, whose
// id only this conversation has.
func (w Write) moveShared(ctx context.Context, o origin) (*ucp.Resource, error) {
	old, err := w.onID(ctx, ucp.CancelCheckout, w.Request.ID)
	if err != nil || old.Status != ucp.Canceled {
		return old, err
	}
	made, err := w.Call(ctx, ucp.CreateCheckout, ucp.Request{Checkout: &o.Shared.CheckoutRequest, CartID: o.Shared.CartID}, "")
	if err != nil || made.Failed() {
		return made, err
	}
	doc, err := w.Call(ctx, ucp.UpdateCheckout, ucp.Request{ID: made.ID, Checkout: w.Request.Checkout}, "")
	if err == nil && !doc.Failed() {
		doc.Add(ucp.Warning("checkout_replaced", "This checkout has a new id. Use it from now on. The old one was canceled, since a repeated create_checkout had returned it twice."))
	}
	return doc, err
}
