package business

import (
	"context"
	"fmt"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
)

// Call runs a cart or checkout operation. An outcome of business, such as an
// unknown id, is a response and not an error.
func (b *Business) Call(ctx context.Context, operation string, r ucp.Request) (*ucp.Resource, error) {
	where, signals := r.Hints()
	ctx = WithHints(ctx, ucp.Hints{Context: *where, Signals: *signals})
	doc, err := b.call(ctx, operation, r)
	f := Refusal(err)
	if f == nil {
		return doc, err
	}
	if m := &f.Messages[0]; r.ID != "" && m.Code != catalog.CodeNotFound {
		m.Severity = ucp.Recoverable // the resource is as it was
		if operation == ucp.UpdateCheckout {
			if doc, err = b.Call(ctx, ucp.GetCheckout, ucp.Request{ID: r.ID}); err == nil && !doc.Failed() {
				m.Content += " The checkout was not changed."
				doc.Messages = append(f.Messages, doc.Messages...)
			}
			return doc, err
		}
	}
	f.ContinueURL = b.Store.Shop.URL
	return f.Resource(), nil
}

func (b *Business) call(ctx context.Context, operation string, r ucp.Request) (*ucp.Resource, error) {
	var c *checkout.Checkout
	var err error
	switch operation {
	case ucp.CreateCart, ucp.UpdateCart:
		return b.putCart(ctx, r.ID, r.Cart, r.Note)
	case ucp.GetCart:
		return b.getCart(ctx, r.ID)
	case ucp.CancelCart:
		return b.cancelCart(ctx, r.ID)
	case ucp.CreateCheckout:
		c, err = b.createCheckout(ctx, r.Checkout, r.CartID)
	case ucp.GetCheckout:
		c, err = b.Checkouts(ctx).Checkout(ctx, r.ID)
	case ucp.UpdateCheckout:
		c, err = b.updateCheckout(ctx, r.ID, r.Checkout)
	case ucp.CompleteCheckout:
		c, err = b.completeCheckout(ctx, r.ID, r.Pay)
	case ucp.CancelCheckout:
		c, err = b.Checkouts(ctx).Cancel(ctx, r.ID)
	default:
		err = fmt.Errorf("ucp: %q is not an operation on a cart or a checkout", operation)
	}
	if err != nil {
		return nil, err
	}
	doc := b.checkout(ctx, c)
	if r.Checkout != nil && len(r.Checkout.Discounts.Codes) > 0 && !b.Has(ucp.CapDiscount) {
		doc.Add(noCodes)
	}
	return doc, nil
}
