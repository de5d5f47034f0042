package business

import (
	"context"
	"fmt"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/internal/ucp"
)

// Call runs a cart or checkout operation, and returns the resource or, for an
// outcome of business, a [ucp.Failure].
func (b *Business) Call(ctx context.Context, operation string, r ucp.Request) (json.RawMessage, error) {
	where, signals := r.Hints()
	doc, err := b.call(WithHints(ctx, ucp.Hints{Context: *where, Signals: *signals}), operation, r)
	if f := Refusal(err); f != nil {
		if m := &f.Messages[0]; r.ID != "" && m.Code != "not_found" {
			m.Severity = ucp.Recoverable // the resource is as it was
		}
		f.ContinueURL = b.Store.Shop.URL
		return jsonenc.Append(nil, f)
	}
	if err != nil {
		return nil, err
	}
	return jsonenc.Append(nil, doc)
}

func (b *Business) call(ctx context.Context, operation string, r ucp.Request) (*ucp.Resource, error) {
	var c *checkout.Checkout
	var err error
	switch operation {
	case ucp.CreateCart, ucp.UpdateCart:
		return b.putCart(ctx, r.ID, r.Cart)
	case ucp.GetCart:
		return b.getCart(ctx, r.ID)
	case ucp.CancelCart:
		return b.cancelCart(ctx, r.ID)
	case ucp.CreateCheckout:
		c, err = b.createCheckout(ctx, r.Checkout, r.CartID)
	case ucp.GetCheckout:
		c, err = b.checkouts(ctx).Checkout(ctx, r.ID)
	case ucp.UpdateCheckout:
		c, err = b.updateCheckout(ctx, r.ID, r.Checkout)
	case ucp.CompleteCheckout:
		c, err = b.completeCheckout(ctx, r.ID, r.Pay)
	case ucp.CancelCheckout:
		c, err = b.checkouts(ctx).Cancel(ctx, r.ID)
	default:
		err = fmt.Errorf("ucp: %q is not an operation on a cart or a checkout", operation)
	}
	if err != nil {
		return nil, err
	}
	doc := b.checkout(ctx, c)
	if r.Checkout != nil && len(r.Checkout.Discounts.Codes) > 0 && !b.Has(ucp.CapDiscount) {
		doc.Messages = append(doc.Messages, noCodes)
	}
	return doc, nil
}

// A Gist is what every response to a cart or checkout operation has in common.
type Gist struct {
	UCP struct {
		Status string `json:"status"`
	} `json:"ucp"`
	Status   checkout.Status `json:"status"`
	Messages []ucp.Message   `json:"messages"`
}

// ReadGist reads a response, ours or another business's.
func ReadGist(doc []byte) (Gist, error) {
	var g Gist
	if err := json.Unmarshal(doc, &g); err != nil {
		return g, fmt.Errorf("ucp: reading a response: %w", err)
	}
	return g, nil
}

// Failed reports whether the response holds no resource.
func (g Gist) Failed() bool { return g.UCP.Status == "error" }

// Says reports whether a message has this code.
func (g Gist) Says(code string) bool {
	return slices.ContainsFunc(g.Messages, func(m ucp.Message) bool { return m.Code == code })
}
