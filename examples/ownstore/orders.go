package main

import (
	"context"
	"strings"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/examples/internal/sqlite"
)

// orders is an [order.System].
type orders struct{ db sqlite.DB }

const columns = `total_cents, subtotal_cents, discount_cents, shipping_cents, currency, customer, email, phone,
	first_name, last_name, street, street2, city, region, postal_code, country, delivery, note, cart_id, payment_id`

// fields returns what an order has in those columns, to read or to write.
func fields(o *order.Order) []any {
	t, a := &o.Totals, &o.Address
	return []any{&t.Total, &t.Subtotal, &t.Discount, &t.Shipping, &t.Currency, &o.Shopper, &o.Buyer.Email, &o.Buyer.Phone,
		&a.FirstName, &a.LastName, &a.Street, &a.Extended, &a.City, &a.Region, &a.PostalCode, &a.Country, &o.Delivery, &o.Note, &o.CartID, &o.PaymentID}
}

func (s orders) PlaceOrder(ctx context.Context, key string, o *order.Order) (*order.Order, error) {
	return sqlite.Write(ctx, s.db, func(tx *sqlite.Tx) (*order.Order, error) {
		if len(load(tx, "checkout_key", key)) == 0 {
			number := tx.Insert("orders", columns+", codes, checkout_key", append(fields(o), strings.Join(o.Codes, " "), key)...)
			for i, l := range o.Lines {
				tx.Exec(`INSERT INTO order_lines VALUES (?, ?, ?, ?, ?, ?)`, number, i, l.VariantID, l.Title, l.Quantity, l.Price.Amount)
				for name, value := range l.Attributes {
					tx.Exec(`INSERT INTO line_attributes VALUES (?, ?, ?, ?)`, number, i, name, value)
				}
			}
		}
		return first(load(tx, "checkout_key", key))
	})
}

func (s orders) RefundOrder(ctx context.Context, number string, r order.Refund) (*order.Order, error) {
	return sqlite.Write(ctx, s.db, func(tx *sqlite.Tx) (*order.Order, error) {
		o, err := first(load(tx, "number", number))
		if err == nil && o.AddRefund(r) {
			tx.Exec(`INSERT INTO refunds VALUES (?, ?, ?)`, r.ID, number, r.Amount)
			tx.Exec(`UPDATE orders SET status = ? WHERE number = ?`, o.Status, number)
		}
		return o, err
	})
}

func (s orders) OrderByNumber(ctx context.Context, number string) (*order.Order, error) {
	return sqlite.Read(ctx, s.db, func(tx *sqlite.Tx) (*order.Order, error) { return first(load(tx, "number", order.NumberKey(number))) })
}

func (s orders) OrderByTracking(ctx context.Context, number string) (*order.Order, error) {
	return sqlite.Read(ctx, s.db, func(tx *sqlite.Tx) (*order.Order, error) { return first(load(tx, "parcel", order.TrackingKey(number))) })
}

func (s orders) History(ctx context.Context, q order.Query) ([]*order.Order, error) {
	return sqlite.Read(ctx, s.db, func(tx *sqlite.Tx) ([]*order.Order, error) { return q.Page(load(tx, "customer", q.Shopper)), nil })
}

// load returns the orders that have a value in a column.
func load(tx *sqlite.Tx, column, value string) (all []*order.Order) {
	for scan := range tx.Query(`SELECT `+columns+`, number, status, placed_at, codes, coalesce(parcel, '') FROM orders WHERE `+column+` = ?`, value) {
		o, codes, parcel := &order.Order{}, "", ""
		scan(append(fields(o), &o.Number, &o.Status, &o.Placed, &codes, &parcel)...)
		if o.Codes = strings.Fields(codes); parcel != "" {
			o.Shipments = []order.Shipment{{TrackingNumber: parcel}}
		}
		for scan := range tx.Query(`SELECT variant_id, title, quantity, price_cents FROM order_lines WHERE order_number = ? ORDER BY position`, o.Number) {
			l := order.Line{Price: o.Totals.Money(0)}
			scan(&l.VariantID, &l.Title, &l.Quantity, &l.Price.Amount)
			l.Attributes = tx.Map(`SELECT name, value FROM line_attributes WHERE order_number = ? AND position = ?`, o.Number, len(o.Lines))
			o.Lines = append(o.Lines, l)
		}
		for scan := range tx.Query(`SELECT id, amount_cents FROM refunds WHERE order_number = ?`, o.Number) {
			var r order.Refund
			scan(&r.ID, &r.Amount)
			o.Refunds = append(o.Refunds, r)
		}
		all = append(all, o)
	}
	return all
}

func first(found []*order.Order) (*order.Order, error) {
	if len(found) == 0 {
		return nil, catalog.ErrNotFound
	}
	return found[0], nil
}
