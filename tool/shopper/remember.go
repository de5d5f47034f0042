package shopper

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// remember adds the order of a remote merchant's completed checkout to the
// shopper's history. The purchase stands even if that fails, and reading the
// checkout tries again.
func (s *set) remember(ctx context.Context, m *merchant, checkout []byte) {
	caller := tool.CallerFrom(ctx)
	home, err := s.home(ctx)
	if err != nil || !caller.SignedIn() || home.Records == nil {
		return
	}
	var c struct {
		ID, Currency string
		LineItems    []ucp.Line `json:"line_items"`
		Totals       []ucp.Total
		Order        ucp.Confirmation
	}
	if err = json.Unmarshal(checkout, &c); err == nil {
		o := order.Order{
			ID:      fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", caller.ID, m.Domain, c.ID))),
			Number:  toolset.Clip(strings.TrimPrefix(cmp.Or(c.Order.Label, c.Order.ID), "#"), 200),
			Shopper: caller.ID, URL: toolset.Clip(c.Order.URL, 2000), Merchant: catalog.Link{Title: m.Name, URL: m.URL},
			Totals: sumUp(toolset.Clip(c.Currency, 3), c.Totals),
		}
		for _, l := range toolset.First(c.LineItems, 500) {
			o.Lines = append(o.Lines, order.Line{VariantID: toolset.Clip(l.Item.ID, 200), Title: toolset.Clip(l.Item.Title, 200), Quantity: l.Quantity, Price: o.Totals.Money(l.Item.Price)})
		}
		err = order.NewBook(home.Records, &home.Shop).Remember(context.WithoutCancel(ctx), o)
	}
	if err != nil {
		slog.ErrorContext(ctx, "shopper: an order was not added to the history", "shop", m.Domain, "error", err)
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
