package fakeshopify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// An Order is an order as it now stands, with what only Shopify knows of it. Its
// name is the shop's prefix and its number.
type Order struct {
	order.Order
	Confirmation string
	Returned     []order.Line // refunded or exchanged, and counted only in the original figures
	Progress     []string     // each shipment's FulfillmentDisplayStatus; by default, as its Status says
}

// AddOrders gives the shop orders, the most recent last.
func (s *Server) AddOrders(orders ...order.Order) {
	for _, o := range orders {
		s.AddOrder(Order{Order: o})
	}
}

// AddOrder gives the shop its most recent order.
func (s *Server) AddOrder(o Order) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.orders = append(s.orders, o)
}

func (e *execution) orderPrefix() string { return cmp.Or(e.rules.OrderPrefix, "#") }

func (e *execution) orderName(o *Order) string {
	return e.orderPrefix() + strings.TrimPrefix(o.Number, "#")
}

// findOrders matches a name by its start, with or without "#", and never by its middle.
func (e *execution) findOrders(args arguments) any {
	q := parseQuery(args.text("query"))
	bare := func(name string) string { return strings.ToUpper(strings.TrimPrefix(name, "#")) }
	found := slices.DeleteFunc(reversed(e.orders), func(o Order) bool {
		return !q.holds(func(t term) bool {
			switch t.field {
			case "name":
				return strings.HasPrefix(bare(e.orderName(&o)), bare(t.value))
			case "confirmation_number":
				return strings.EqualFold(o.Confirmation, t.value)
			}
			return true
		})
	})
	if args["sortKey"] == "RELEVANCE" {
		slices.SortStableFunc(found, func(a, b Order) int { return len(a.Number) - len(b.Number) })
	}
	return connection(args, found, e.order)
}

func (e *execution) order(o Order) object {
	paid := func(amount int64) object {
		return object{"presentmentMoney": money(catalog.Money{Amount: amount, Currency: cmp.Or(o.Totals.Currency, "USD")})}
	}
	a, original := o.Address, o.Totals.Total
	number, _ := strconv.Atoi(o.Number)
	var lines []object
	for i, l := range slices.Concat(o.Returned, o.Lines) {
		line := object{
			"title": l.Title, "sku": orNull(l.SKU), "quantity": l.Quantity, "currentQuantity": l.Quantity, "originalUnitPriceSet": paid(l.Price.Amount),
			"product": object{"id": l.ProductID}, "variant": object{"id": l.VariantID}, "image": object{"url": l.ImageURL},
		}
		if i < len(o.Returned) {
			line["currentQuantity"], original = 0, original+l.Price.Amount*int64(l.Quantity)
		}
		lines = append(lines, line)
	}
	result := object{
		"id": cmp.Or(o.ID, catalog.StableID("Order", o.Number)), "name": e.orderName(&o),
		"email": orNull(o.Buyer.Email), "phone": orNull(o.Buyer.Phone), "processedAt": o.Placed, "statusPageUrl": o.URL,
		"displayFinancialStatus": "PAID", "displayFulfillmentStatus": "UNFULFILLED", "taxesIncluded": false,
		"totalPriceSet": paid(original), "totalDiscountsSet": paid(o.Totals.Discount),
		"totalShippingPriceSet": paid(o.Totals.Shipping), "totalTaxSet": paid(o.Totals.Tax),
		"shippingLine":         object{"title": o.Delivery},
		"billingAddress":       object{"firstName": orNull(o.Buyer.FirstName), "lastName": orNull(o.Buyer.LastName)},
		"currentTotalPriceSet": paid(o.Totals.Total), "currentTotalDiscountsSet": paid(o.Totals.Discount),
		"currentShippingPriceSet": paid(o.Totals.Shipping), "currentTotalTaxSet": paid(o.Totals.Tax),
		"confirmationNumber": orNull(o.Confirmation), "number": number,
		"lineItems":    paged(lines, func(o object) object { return o }),
		"fulfillments": o.fulfillments(),
	}
	if a != (order.Address{}) {
		result["shippingAddress"] = object{
			"firstName": a.FirstName, "lastName": a.LastName, "phone": orNull(a.Phone), "address1": a.Street, "address2": orNull(a.Extended),
			"city": a.City, "provinceCode": orNull(a.Region), "zip": a.PostalCode, "countryCodeV2": orNull(a.Country),
		}
	}
	switch o.Status {
	case order.Canceled:
		result["cancelledAt"] = o.Placed.Add(time.Hour)
	case order.Refunded:
		result["displayFinancialStatus"] = "REFUNDED"
	case order.PartiallyShipped:
		result["displayFulfillmentStatus"] = "PARTIALLY_FULFILLED"
	case order.Shipped, order.Delivered:
		result["displayFulfillmentStatus"] = "FULFILLED"
	}
	return result
}

func (o *Order) fulfillments() []object {
	list := []object{}
	for i, s := range o.Shipments {
		f := object{
			"status": "SUCCESS", "displayStatus": "IN_TRANSIT",
			"createdAt": s.Shipped, "estimatedDeliveryAt": orNull(s.Expected), "deliveredAt": orNull(s.Delivered),
			"trackingInfo": []object{{"company": orNull(s.Carrier), "number": orNull(s.TrackingNumber), "url": orNull(s.TrackingURL)}},
		}
		if i < len(o.Progress) {
			f["displayStatus"] = o.Progress[i]
		} else if s.Status == order.Delivered {
			f["displayStatus"] = "DELIVERED"
		}
		list = append(list, f)
	}
	return list
}
