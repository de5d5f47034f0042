package shopify

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

type wirePaid struct{ PresentmentMoney money }

type wireAddress struct {
	FirstName, LastName, Phone, Address1, Address2, City, ProvinceCode, Zip, CountryCodeV2 string
}

type wireOrder struct {
	Number                                                    int
	ID, Name, ConfirmationNumber, Email, Phone, StatusPageURL string
	ProcessedAt, CancelledAt                                  time.Time
	DisplayFinancialStatus, DisplayFulfillmentStatus          string
	TaxesIncluded                                             bool
	ShippingLine                                              struct{ Title string }
	BillingAddress, ShippingAddress                           wireAddress

	TotalPriceSet, TotalDiscountsSet, TotalShippingPriceSet, TotalTaxSet                        wirePaid
	CurrentTotalPriceSet, CurrentTotalDiscountsSet, CurrentShippingPriceSet, CurrentTotalTaxSet wirePaid

	LineItems    connection[wireOrderLine]
	Fulfillments []struct {
		Status, DisplayStatus                       string
		CreatedAt, EstimatedDeliveryAt, DeliveredAt time.Time
		TrackingInfo                                []wireTracking
	}
}

type wireOrderLine struct {
	Title, VariantTitle, SKU  string
	Quantity, CurrentQuantity int // with and without the units that were refunded or removed
	Product, Variant          struct{ ID string }
	Image                     wireImage
	OriginalUnitPriceSet      wirePaid
}

type wireTracking struct{ Company, Number, URL string }

func (w *wireOrder) order() *order.Order {
	billing, to := &w.BillingAddress, &w.ShippingAddress
	o := &order.Order{
		ID:     w.ID,
		Number: strings.TrimPrefix(w.Name, "#"),
		Placed: w.ProcessedAt,
		Status: w.status(),
		URL:    w.StatusPageURL,
		Buyer: order.Contact{
			FirstName: cmp.Or(billing.FirstName, to.FirstName),
			LastName:  cmp.Or(billing.LastName, to.LastName),
			Email:     w.Email,
			Phone:     cmp.Or(w.Phone, billing.Phone),
		},
		Address: order.Address{
			FirstName: to.FirstName, LastName: to.LastName, Street: to.Address1, Extended: to.Address2,
			City: to.City, Region: to.ProvinceCode, PostalCode: to.Zip, Country: to.CountryCodeV2, Phone: to.Phone,
		},
		Delivery:  w.ShippingLine.Title,
		Totals:    w.totals(),
		Shipments: w.shipments(),
	}
	emptied := w.emptied()
	for _, l := range w.LineItems.Nodes {
		if !emptied {
			l.Quantity = l.CurrentQuantity
		}
		if l.Quantity == 0 {
			continue
		}
		item := catalog.Item{Product: &catalog.Product{Title: l.Title}, Variant: catalog.Variant{Title: l.VariantTitle}}
		o.Lines = append(o.Lines, order.Line{
			ProductID: l.Product.ID, VariantID: l.Variant.ID, Title: item.Name(), SKU: l.SKU, ImageURL: l.Image.URL,
			Quantity: l.Quantity, Price: catalog.Money(l.OriginalUnitPriceSet.PresentmentMoney),
		})
	}

	return o
}

// emptied reports whether every unit was refunded or removed. Such an order is
// shown as it was placed, and any other as it now stands.
func (w *wireOrder) emptied() bool {
	return len(w.LineItems.Nodes) > 0 && !slices.ContainsFunc(w.LineItems.Nodes, func(l wireOrderLine) bool { return l.CurrentQuantity > 0 })
}

func (w *wireOrder) status() order.Status {
	shipments, count := w.shipments(), map[order.Status]int{}
	for _, s := range shipments {
		count[s.Status]++
	}
	switch {
	case !w.CancelledAt.IsZero():
		return order.Canceled
	case w.DisplayFinancialStatus == "REFUNDED":
		return order.Refunded
	case count[order.LabelPrinted] == len(shipments):
		return order.Confirmed
	case count[order.DeliveryFailed] > 0:
		return order.DeliveryFailed
	case count[order.ReadyForPickup] > 0 && count[order.ReadyForPickup]+count[order.Delivered] == len(shipments):
		return order.ReadyForPickup
	case w.DisplayFulfillmentStatus != "FULFILLED" || count[order.LabelPrinted] > 0:
		return order.PartiallyShipped
	case count[order.Delivered] < len(shipments):
		return order.Shipped
	}
	return order.Delivered
}

// totals are in the currency that the buyer paid in. Tax that was part of the
// prices, duties and tips count towards the subtotal, so that the sum is right.
func (w *wireOrder) totals() order.Totals {
	total, discount, shipping, tax := w.CurrentTotalPriceSet, w.CurrentTotalDiscountsSet, w.CurrentShippingPriceSet, w.CurrentTotalTaxSet
	if w.emptied() {
		total, discount, shipping, tax = w.TotalPriceSet, w.TotalDiscountsSet, w.TotalShippingPriceSet, w.TotalTaxSet
	}
	t := order.Totals{
		Currency: total.PresentmentMoney.Currency,
		Total:    total.PresentmentMoney.Amount,
		Discount: discount.PresentmentMoney.Amount,
		Shipping: shipping.PresentmentMoney.Amount,
	}
	if !w.TaxesIncluded {
		t.Tax = tax.PresentmentMoney.Amount
	}
	t.Subtotal = t.Total + t.Discount - t.Shipping - t.Tax
	return t
}

// progress has the values of FulfillmentDisplayStatus that mean more than "shipped".
var progress = map[string]order.Status{
	"LABEL_PURCHASED": order.LabelPrinted, "LABEL_PRINTED": order.LabelPrinted, "CONFIRMED": order.LabelPrinted, "SUBMITTED": order.LabelPrinted,
	"DELAYED":            order.Delayed,
	"ATTEMPTED_DELIVERY": order.DeliveryAttempted,
	"FAILURE":            order.DeliveryFailed, "NOT_DELIVERED": order.DeliveryFailed,
	"READY_FOR_PICKUP": order.ReadyForPickup,
	"DELIVERED":        order.Delivered, "PICKED_UP": order.Delivered,
	"CANCELED": order.Canceled, "LABEL_VOIDED": order.Canceled,
}

func (w *wireOrder) shipments() []order.Shipment {
	var shipments []order.Shipment
	for _, f := range w.Fulfillments {
		s := order.Shipment{Status: progress[f.DisplayStatus], Shipped: f.CreatedAt, Expected: f.EstimatedDeliveryAt, Delivered: f.DeliveredAt}
		switch {
		case f.Status != "SUCCESS" || s.Status == order.Canceled:
			continue
		case s.Status == order.LabelPrinted:
			s.Shipped = time.Time{}
		case s.Status == "" && !f.DeliveredAt.IsZero():
			s.Status = order.Delivered
		case s.Status == "":
			s.Status = order.Shipped
		}
		if len(f.TrackingInfo) == 0 {
			shipments = append(shipments, s)
		}
		for _, t := range f.TrackingInfo {
			s.Carrier, s.TrackingNumber, s.TrackingURL = t.Company, t.Number, t.URL
			shipments = append(shipments, s)
		}
	}
	return shipments
}
