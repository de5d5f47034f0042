package support

import (
	"context"
	"errors"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const orderDescription = "Get an order's status, tracking and items. It takes the order number with the customer's e-mail address or phone number, " +
	"or else a tracking number, which alone shows less. Pass only what the customer gave you: wrong guesses lock the lookup for a while."

const (
	byTrackingNumber = "track_by_tracking_number"
	needsContact     = "Email or phone number is required for order verification"
)

type orderArgs struct {
	SearchMethod string `json:"searchMethod,omitempty" jsonschema:"enum=track_by_order_number,enum=track_by_tracking_number" jsonschema_description:"By default by order number, unless there is only a tracking number."`
	OrderInfo    struct {
		OrderNumber    string `json:"orderNumber,omitempty" jsonschema:"maxLength=200" jsonschema_description:"Without a leading #."`
		Email          string `json:"email,omitempty" jsonschema:"maxLength=500" jsonschema_description:"The address that the order was placed with."`
		Phone          string `json:"phone,omitempty" jsonschema:"maxLength=200" jsonschema_description:"The order's phone number, in place of email."`
		TrackingNumber string `json:"trackingNumber,omitempty" jsonschema:"maxLength=200" jsonschema_description:"The carrier's number for a parcel."`
	} `json:"orderInfo,omitzero" jsonschema_description:"What the customer told you."`
}

func (a *orderArgs) claim() (order.Claim, error) {
	c := order.Claim{
		Number:         orderNumber(a.OrderInfo.OrderNumber),
		TrackingNumber: strings.TrimSpace(a.OrderInfo.TrackingNumber),
		Email:          strings.TrimSpace(a.OrderInfo.Email),
		Phone:          strings.TrimSpace(a.OrderInfo.Phone),
	}
	if a.SearchMethod == byTrackingNumber || a.SearchMethod == "" && c.TrackingNumber != "" && (c.Number == "" || c.Email+c.Phone == "") {
		if c.TrackingNumber == "" {
			return c, tool.Errorf("Tracking number is required for tracking lookup")
		}
		return c, nil
	}
	c.TrackingNumber = ""
	var missing []string
	if c.Number == "" {
		missing = append(missing, "Order number is required for order lookup")
	}
	if c.Email+c.Phone == "" {
		missing = append(missing, needsContact)
	}
	if missing != nil {
		return c, tool.Errorf("%s", strings.Join(missing, ". "))
	}
	return c, nil
}

func orderNumber(typed string) string { return strings.Trim(typed, "# \t\r\n") }

func track(ctx context.Context, s *storetools.Store, c order.Claim) (o *order.Order, verified bool, err error) {
	if ctx, err = s.Conversations().WithCustomer(ctx, currentConversation(ctx)); err != nil {
		return nil, false, err
	}
	tracker := order.Tracker{Orders: s.OrderFinder(), Records: s.Records, ShopID: s.Shop.ID}
	return tracker.Track(ctx, c)
}

type orderResult struct {
	Order        orderView `json:"order"`
	DeliveryFAQs []faq     `json:"deliveryFaqs,omitempty"`
	Note         string    `json:"note,omitempty"`
}

type orderView struct {
	OrderNumber    string        `json:"orderNumber"`
	Status         order.Status  `json:"status"`
	PlacedAt       string        `json:"placedAt,omitempty"`
	ShippingMethod string        `json:"shippingMethod,omitempty"`
	Tracking       []shipment    `json:"tracking"`
	Items          []orderItem   `json:"items"`
	Address        order.Address `json:"address"`
	Total          string        `json:"total,omitempty"`
	Refunded       string        `json:"refunded,omitempty"`
	Currency       string        `json:"currency,omitempty"`
	URL            string        `json:"url,omitempty"`
}

type shipment struct {
	Status         order.Status `json:"status,omitempty"`
	Carrier        string       `json:"carrier,omitempty"`
	TrackingNumber string       `json:"trackingNumber,omitempty"`
	TrackingURL    string       `json:"trackingUrl,omitempty"`
	Shipped        string       `json:"shippedAt,omitempty"`
	Expected       string       `json:"expectedAt,omitempty"`
	Delivered      string       `json:"deliveredAt,omitempty"`
}

type orderItem struct {
	Title     string `json:"title"`
	Quantity  int    `json:"quantity"`
	Price     string `json:"price,omitempty"`
	ProductID string `json:"productId,omitempty"`

	Attributes map[string]string `json:"attributes,omitempty"`
}

func checkOrder(ctx context.Context, s *storetools.Store, a orderArgs) (any, error) {
	claim, err := a.claim()
	if err != nil {
		return nil, err
	}
	o, verified, err := track(ctx, s, claim)
	if errors.Is(err, order.ErrMismatch) && a.SearchMethod == "" {
		return nil, tool.Errorf(needsContact) // only the order number is left to go by
	} else if err != nil {
		return nil, err
	}

	r := orderResult{DeliveryFAQs: deliveryFAQs(ctx, s), Order: orderView{
		OrderNumber: o.Number, Status: o.Status, PlacedAt: localTime(&s.Shop, o.Placed), ShippingMethod: o.Delivery, Tracking: []shipment{},
		Address: o.Address, Total: optionalPrice(o.Totals.Money(o.Totals.Total)), Currency: o.Totals.Currency, URL: o.URL,
	}}
	if amount := o.AmountRefunded(); amount > 0 {
		r.Order.Refunded = o.Totals.Money(amount).Decimal()
	}
	for _, sh := range o.Shipments {
		r.Order.Tracking = append(r.Order.Tracking, shipment{
			sh.Status, sh.Carrier, sh.TrackingNumber, sh.TrackingURL, localTime(&s.Shop, sh.Shipped), localTime(&s.Shop, sh.Expected), localTime(&s.Shop, sh.Delivered),
		})
	}
	items := make([]orderItem, len(o.Lines))
	for i, l := range o.Lines {
		items[i] = orderItem{l.Title, l.Quantity, optionalPrice(l.Price), l.ProductID, l.Attributes}
	}
	return toolset.Fit(len(items), func(k int) any {
		r.Order.Items, r.Note = items[:k], leftOut(ctx, len(items)-k, "The order's page lists every item.")
		if !verified {
			r.Note = words(r.Note, "The full address and the prices need the order's e-mail address or phone number.")
		}
		return r
	})
}

// deliveryFAQs are an extra, so a failure to get them does not hide the order.
func deliveryFAQs(ctx context.Context, s *storetools.Store) []faq {
	lib, err := toolset.Library(ctx, s)
	if err != nil {
		return nil
	}
	var faqs []faq
	for _, p := range lib.Find("shipping delivery", 3, func(d *catalog.Document) bool { return d.Kind.Published() }) {
		faqs = append(faqs, newFAQ(p.Document.Title, toolset.Clip(excerpt(p), 1000)))
	}
	return faqs
}
