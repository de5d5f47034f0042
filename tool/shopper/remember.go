package shopper

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// remember adds the order of a checkout, if it is completed, to the shopper's
// history. The purchase stands even if that fails, and reading the checkout tries again.
func (m *remote) remember(ctx context.Context, home *storetools.Store, c *ucp.Resource) {
	shopper := business.Shopper(ctx)
	if c.Status != ucp.Completed || c.Order == nil || shopper == "" || home.Records == nil {
		return
	}
	o := order.Order{
		ID:      fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", shopper, m.Domain, c.ID))),
		Number:  toolset.Clip(strings.TrimPrefix(cmp.Or(c.Order.Label, c.Order.ID), "#"), 200),
		Shopper: shopper, URL: toolset.Clip(c.Order.URL, 2000), Merchant: catalog.Link{Title: m.Name, URL: m.URL},
		Totals: sumUp(toolset.Clip(c.Currency, 3), c.Totals),
	}
	for _, l := range toolset.First(c.LineItems, 500) {
		o.Lines = append(o.Lines, order.Line{VariantID: toolset.Clip(l.Item.ID, 200), Title: toolset.Clip(l.Item.Title, 200), Quantity: l.Quantity, Price: o.Totals.Money(l.Item.Price)})
	}
	if err := order.NewBook(home.Records, &home.Shop).Remember(context.WithoutCancel(ctx), o); err != nil {
		home.Log().ErrorContext(ctx, "shopper: an order was not added to the history", "shop", m.Domain, "error", err)
	}
}

// sumUp reads a bill. Fees, which an order has no row for, count as tax.
func sumUp(currency string, rows []ucp.Total) order.Totals {
	t := order.Totals{Currency: currency}
	for _, row := range rows {
		switch {
		case row.Type == "subtotal":
			t.Subtotal = row.Amount
		case row.Type == "total":
			t.Total = row.Amount
		case row.Type == "fulfillment":
			t.Shipping += row.Amount
		case row.Amount < 0:
			t.Discount -= row.Amount
		default:
			t.Tax += row.Amount
		}
	}
	return t
}
