package site

import "github.com/storetools/storetools/cart/order"

func (s *site) orders(v *visit) error {
	book := s.Store.OrderBook()
	if book == nil { // Shopify keeps its own
		return v.redirect(s.Store.Shop.OrdersURL())
	}
	// An order's id is a secret, and lets a guest see the order that they placed.
	if id := v.FormValue("order"); id != "" {
		o, err := book.Order(v.Context(), id)
		if err != nil {
			return err
		}
		return s.render(v, "order", "Order #"+o.Number, o)
	}
	if !v.signedIn {
		return v.askToSignIn()
	}
	if err := s.claimOrders(v, v.account); err != nil { // one may have been placed since the sign-in
		return err
	}
	const limit = 20
	orders, err := s.Store.OrderService().History(v.Context(), order.Query{Shopper: v.shopper, After: v.FormValue("after"), Limit: limit + 1})
	if err != nil {
		return err
	}
	older := ""
	if len(orders) > limit {
		older = orders[limit-1].Cursor()
	}
	return s.render(v, "orders", "Your orders", map[string]any{"Orders": first(limit, orders), "Older": older})
}
