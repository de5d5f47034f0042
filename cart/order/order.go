// Package order holds what a finished checkout leaves behind, and follows it
// to the buyer's door.
//
//	_, err := store.OrderBook().Update(ctx, "1001", func(o *order.Order) error {
//		o.Ship(order.Shipment{Carrier: "UPS", TrackingNumber: "1Z999AA10123456784"})
//		return nil
//	})
//
// Orders are kept in a [System]. An app that has one sets Store.OrderSystem, and
// any other store gets a [Book], which keeps them in records. A platform that takes
// its own orders needs only a [Finder]. A [Service] reads and writes orders
// wherever they are, and tells the app of each [Change].
package order

import (
	"context"
	"time"

	"github.com/storetools/storetools/catalog"
)

// A Finder is the part of a backend that looks orders up. It does not check
// who is asking.
type Finder interface {
	// OrderByNumber returns the order with this number, given with or without
	// "#" and in any case, or [catalog.ErrNotFound]. It may also accept the
	// other ways in which people type a number; see [SameNumber].
	OrderByNumber(ctx context.Context, number string) (*Order, error)

	// OrderByTracking returns the order that has a shipment with this tracking
	// number, or [catalog.ErrNotFound]. A backend that can search only its recent
	// orders reports a miss as a [catalog.Error] with [catalog.CodeTooBroad].
	OrderByTracking(ctx context.Context, trackingNumber string) (*Order, error)
}

// A System keeps a shop's orders, under its own numbers, and is their only source.
//
// Its writes come after money has moved, so it must not refuse them. One that
// fails is made again until it succeeds. Any replica may repeat a write, also at
// the same time as the first, and a repeat changes nothing.
//
// To be refunded, an order has to come back with its PaymentID, Totals, Lines and
// the ID and Amount of its Refunds. A system may leave out what it has no use for.
type System interface {
	Finder

	// PlaceOrder stores a paid order, unless one was stored under this key before.
	// Either way it returns the stored order. The system gives it its ID, Number,
	// Placed and Status, and does not modify o.
	PlaceOrder(ctx context.Context, key string, o *Order) (*Order, error)

	// RefundOrder records a refund or a cancellation on the order with this
	// number, unless the order has one with r's ID, and returns the order. It
	// moves neither money nor stock. [Order.AddRefund] works out the new status.
	// An unknown number is [catalog.ErrNotFound].
	RefundOrder(ctx context.Context, number string, r Refund) (*Order, error)

	// History returns the orders of q.Shopper that q selects, the newest first.
	// [Query.Page] applies a query to a list of orders.
	History(ctx context.Context, q Query) ([]*Order, error)
}

// An Order is a purchase, with the names and prices of its day.
type Order struct {
	ID      string    `json:"id"`                // in a [Book] a secret, since it opens the order's page
	Number  string    `json:"number"`            // what people call it, without "#"
	Shopper string    `json:"shopper,omitempty"` // the app's id for the buyer; empty for a guest
	Placed  time.Time `json:"placed"`
	Status  Status    `json:"status"`
	URL     string    `json:"url,omitempty"` // of its page

	Buyer     Contact    `json:"buyer"`
	Address   Address    `json:"address,omitzero"`   // zero if nothing is shipped
	Delivery  string     `json:"delivery,omitempty"` // the title of the shipping option
	Lines     []Line     `json:"lines"`
	Totals    Totals     `json:"totals"`
	PaymentID string     `json:"payment,omitempty"` // the gateway's id for the charge
	Shipments []Shipment `json:"shipments,omitempty"`
	Refunds   []Refund   `json:"refunds,omitempty"`

	CartID string   `json:"cart,omitempty"`  // of the cart that it came from, if any
	Codes  []string `json:"codes,omitempty"` // the discount codes that applied
	Note   string   `json:"note,omitempty"`  // from the buyer

	// Merchant is set on an order that was placed elsewhere; see [Book.Remember].
	Merchant catalog.Link `json:"merchant,omitzero"`
}

// Status is how far an order or a shipment has come.
type Status string

// The statuses.
const (
	Confirmed        Status = "confirmed" // and not shipped yet
	PartiallyShipped Status = "partially_shipped"
	Shipped          Status = "shipped"
	Delivered        Status = "delivered"
	Canceled         Status = "canceled"
	Refunded         Status = "refunded"

	// These say more of a shipment that has not arrived.
	LabelPrinted      Status = "label_printed" // the carrier does not have it yet
	Delayed           Status = "delayed"
	DeliveryAttempted Status = "delivery_attempted"
	DeliveryFailed    Status = "delivery_failed"
	ReadyForPickup    Status = "ready_for_pickup"
)

// Active reports whether the buyer is still waiting for something.
func (s Status) Active() bool { return s != Delivered && s != Canceled && s != Refunded }

// A Contact says who a buyer is and how to reach them.
type Contact struct {
	FirstName string `json:"firstName,omitempty"`
	LastName  string `json:"lastName,omitempty"`
	Email     string `json:"email,omitempty"`
	Phone     string `json:"phone,omitempty"`
}

// An Address is where goods are sent.
type Address struct {
	FirstName  string `json:"firstName,omitempty"`
	LastName   string `json:"lastName,omitempty"`
	Street     string `json:"street,omitempty"`
	Extended   string `json:"extended,omitempty"` // a flat, floor or company
	City       string `json:"city,omitempty"`
	Region     string `json:"region,omitempty"`
	PostalCode string `json:"postalCode,omitempty"`
	Country    string `json:"country,omitempty"` // ISO 3166-1 alpha-2
	Phone      string `json:"phone,omitempty"`
}

// A Line is some units of one variant.
type Line struct {
	ProductID string        `json:"product,omitempty"`
	VariantID string        `json:"variant,omitempty"`
	Title     string        `json:"title"` // the product's with the variant's
	SKU       string        `json:"sku,omitempty"`
	ImageURL  string        `json:"image,omitempty"`
	Quantity  int           `json:"quantity"`
	Price     catalog.Money `json:"price"` // of one unit, before discounts

	// The line's shares of the order's Discount and Tax, for all its units. They
	// are zero on an order that did not record them.
	Discount int64 `json:"discount,omitempty"`
	Tax      int64 `json:"tax,omitempty"`

	Attributes map[string]string `json:"attributes,omitempty"` // as on the cart's line
	PlanID     string            `json:"plan,omitempty"`       // of a [catalog.SellingPlan]
}

// Totals is what a purchase costs, in minor units of Currency. Total is
// Subtotal − Discount + Shipping, plus Tax unless TaxIncluded is set.
type Totals struct {
	Currency string `json:"currency"`
	Subtotal int64  `json:"subtotal"`
	Discount int64  `json:"discount,omitempty"` // off the lines and the shipping; not negative
	Shipping int64  `json:"shipping,omitempty"`
	Tax      int64  `json:"tax,omitempty"`
	Total    int64  `json:"total"`

	// TaxIncluded reports that Subtotal and Shipping already hold Tax.
	TaxIncluded bool `json:"taxIncluded,omitempty"`
}

// Money returns one of the amounts with its currency: t.Money(t.Total).
func (t Totals) Money(amount int64) catalog.Money {
	return catalog.Money{Amount: amount, Currency: t.Currency}
}

// A Shipment is a parcel. Every field is optional.
type Shipment struct {
	Status         Status    `json:"status,omitempty"`
	Carrier        string    `json:"carrier,omitempty"`
	TrackingNumber string    `json:"trackingNumber,omitempty"`
	TrackingURL    string    `json:"trackingURL,omitempty"`
	Shipped        time.Time `json:"shipped,omitzero"`
	Expected       time.Time `json:"expected,omitzero"`
	Delivered      time.Time `json:"delivered,omitzero"`
}

// Ship adds a shipment, or replaces the one with the same tracking number. The
// order becomes [Delivered] once all its shipments are, and [Shipped] until
// then, unless it was canceled or refunded. If more parcels are to follow, set
// Status to [PartiallyShipped] afterwards.
func (o *Order) Ship(s Shipment) {
	if s.Status == "" {
		s.Status = Shipped
		if !s.Delivered.IsZero() {
			s.Status = Delivered
		}
	}
	replaced := false
	for i, had := range o.Shipments {
		if s.TrackingNumber != "" && TrackingKey(had.TrackingNumber) == TrackingKey(s.TrackingNumber) {
			o.Shipments[i], replaced = s, true
		}
	}
	if !replaced {
		o.Shipments = append(o.Shipments, s)
	}
	if o.Status == Canceled || o.Status == Refunded {
		return
	}
	o.Status = Delivered
	for _, s := range o.Shipments {
		if s.Status != Delivered {
			o.Status = Shipped
		}
	}
}
