package sample

import (
	"context"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// addOrders gives the store some past orders of whatever it sells. They take no stock.
func addOrders(ctx context.Context, store *storetools.Store) error {
	if store.OrderBook() == nil { // Shopify keeps its own
		return nil
	}
	page, err := store.Catalog().ListProducts(ctx, catalog.Query{Sort: catalog.BestSelling, Limit: 6})
	if err != nil {
		return err
	}
	day := func(n int) time.Time { return time.Now().AddDate(0, 0, n) }
	orders := []order.Order{{
		Number: "1001", Shopper: ShopperID, Buyer: Shopper, Address: Address, Placed: day(-40), Status: order.Delivered,
		Shipments: []order.Shipment{{Status: order.Delivered, Carrier: "UPS", TrackingNumber: "1Z999AA10123456784", Shipped: day(-39), Delivered: day(-36)}},
	}, {
		Number: "1002", Shopper: ShopperID, Buyer: Shopper, Address: Address, Placed: day(-3), Status: order.Shipped,
		Shipments: []order.Shipment{{Status: order.Shipped, Carrier: "USPS", TrackingNumber: "9400100000000000000017", Shipped: day(-2), Expected: day(2)}},
	}, {
		Number: "1003", Placed: day(-1), Status: order.Confirmed,
		Buyer: order.Contact{FirstName: "Mei", LastName: "Okafor", Email: "mei@example.com", Phone: "+12065550163"},
		Address: order.Address{
			FirstName: "Mei", LastName: "Okafor", Street: "31 Harbor Road",
			City: "Seattle", Region: "WA", PostalCode: "98101", Country: "US",
		},
	}}
	for i := range orders {
		o := &orders[i]
		for n := range min(2, len(page.Products)) {
			p := page.Products[(2*i+n)%len(page.Products)]
			item := catalog.Item{Product: p, Variant: *p.DefaultVariant()}
			o.Lines = append(o.Lines, order.Line{
				ProductID: p.ID, VariantID: item.Variant.ID, Title: item.Name(), SKU: item.Variant.SKU,
				ImageURL: item.Image().URL, Quantity: 1, Price: item.Variant.Price,
			})
			o.Totals.Currency = item.Variant.Price.Currency
			o.Totals.Subtotal += item.Variant.Price.Amount
		}
		if o.Totals.Subtotal < freeShippingFrom {
			o.Totals.Shipping = standardRate
		}
		o.Delivery, o.Totals.Total = "Standard", o.Totals.Subtotal+o.Totals.Shipping
	}
	return store.OrderBook().Import(ctx, orders...)
}
