package business

import (
	"context"
	"slices"

	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

// nameIgnored has the result name the parts of a request that its schema allows,
// and that had no effect on the response doc.
func nameIgnored(ctx context.Context, r ucp.Request, doc *ucp.Resource) {
	name, asked := "cart", r.Cart
	if r.Checkout != nil {
		name, asked = "checkout", &r.Checkout.CartRequest
	}
	if asked == nil || doc.Failed() {
		return
	}
	for _, key := range asked.Buyer.Unknown {
		tool.Ignored(ctx, name+".buyer."+key, "a buyer has only a first_name, last_name, email and phone_number")
	}
	missing := func(want ucp.LineRequest) bool {
		return !slices.ContainsFunc(doc.LineItems, func(l ucp.Line) bool { return l.Item.ID == want.Item.ID && l.Quantity == want.Quantity })
	}
	if r.CartID != "" && len(asked.LineItems) > 0 && (len(asked.LineItems) < len(doc.LineItems) || slices.ContainsFunc(asked.LineItems, missing)) {
		tool.Ignored(ctx, "checkout.line_items", "with cart_id, the checkout has the cart's lines")
	}
}
