package shopper

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const ordersDescription = "Search the signed-in shopper's orders at every merchant, newest first, with their items, totals, refunds and shipments. " +
	"With no arguments it lists the latest. Amounts are in minor units."

// maxOrderLines is the most lines, and shipments, shown of one order.
const maxOrderLines = 20

type ordersArgs struct {
	Query      string `json:"query,omitempty" jsonschema:"maxLength=500" jsonschema_description:"Words from a merchant's name or an item, or an order or tracking number."`
	Activity   string `json:"activity,omitempty" jsonschema:"enum=active,enum=past,enum=all,default=all" jsonschema_description:"An active order is still on its way."`
	From       string `json:"date_from,omitempty" jsonschema:"format=date" jsonschema_description:"The first day, as YYYY-MM-DD."`
	To         string `json:"date_to,omitempty" jsonschema:"format=date" jsonschema_description:"The last day."`
	Pagination struct {
		Cursor string `json:"cursor,omitempty" jsonschema_description:"From the page before. Keep the other arguments the same."`
		Limit  int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=25,default=10"`
	} `json:"pagination,omitzero"`
}

type ordersResult struct {
	Orders     []orderDoc     `json:"orders"`
	Pagination ucp.Pagination `json:"pagination"`
	Messages   []ucp.Message  `json:"messages,omitempty"`
}

type orderDoc struct {
	Number    string        `json:"order_number"`
	Merchant  *ucp.Seller   `json:"merchant"`
	PlacedAt  string        `json:"placed_at"`
	Status    order.Status  `json:"status"`
	Currency  string        `json:"currency"`
	LineItems []ucp.Line    `json:"line_items"`
	Totals    []ucp.Total   `json:"totals"`
	Refunded  int64         `json:"amount_refunded,omitempty"`
	Refunds   []refundDoc   `json:"refunds,omitempty"`
	Shipments []shipmentDoc `json:"shipments"`
	URL       string        `json:"permalink_url,omitempty"`
	Messages  []ucp.Message `json:"messages,omitempty"`

	cursor string
}

type refundDoc struct {
	Amount    int64      `json:"amount"`
	At        string     `json:"refunded_at,omitempty"`
	LineItems []ucp.Line `json:"line_items,omitempty"`
}

type shipmentDoc struct {
	Status         order.Status `json:"status,omitempty"`
	Carrier        string       `json:"carrier,omitempty"`
	TrackingNumber string       `json:"tracking_number,omitempty"`
	TrackingURL    string       `json:"tracking_url,omitempty"`
	ShippedAt      string       `json:"shipped_at,omitempty"`
	ExpectedAt     string       `json:"expected_at,omitempty"`
	DeliveredAt    string       `json:"delivered_at,omitempty"`
}

var orderCursor = regexp.MustCompile(`^[0-9T.]+_[0-9a-f]+$`)

func (s *set) searchOrders(ctx context.Context, a ordersArgs) (json.RawMessage, error) {
	limit := a.Pagination.Limit
	q := order.Query{Shopper: tool.CallerFrom(ctx).ID, After: a.Pagination.Cursor, Limit: limit + 1}
	if q.After != "" && !orderCursor.MatchString(q.After) {
		return nil, business.ErrCursor
	}
	if a.To != "" && a.From > a.To {
		return nil, catalog.Errorf(catalog.CodeInvalid, "date_from is after date_to.")
	}
	stores, unlisted, err := s.withOrders(ctx)
	if err != nil {
		return nil, err
	}
	lists, warnings := gather(ctx, s, stores, func(ctx context.Context, m merchant) (*[]orderDoc, error) {
		return m.(*local).orders(ctx, q, &a)
	})
	var all []orderDoc
	for _, list := range lists {
		if list != nil {
			all = append(all, *list...)
		}
	}
	slices.SortFunc(all, func(a, b orderDoc) int { return strings.Compare(b.cursor, a.cursor) })
	return toolset.Fit(min(len(all), limit), func(kept int) any {
		result := ordersResult{Orders: toolset.First(all, kept), Messages: slices.Concat(warnings, unlisted)}
		if 0 < kept && kept < len(all) {
			result.Pagination = ucp.Pagination{More: true, Cursor: all[kept-1].cursor}
		}
		if kept < min(len(all), limit) {
			result.Messages = append(result.Messages, ucp.Info(ucp.Truncated, "Only %d orders fit in this result. Pass pagination.cursor for the rest.", kept))
		}
		return result
	})
}

// withOrders returns the stores whose records may hold orders: the merchants in this
// process, and the home store even if it sells nothing. The messages name those that
// take orders on their own sites, which cannot be listed.
func (s *set) withOrders(ctx context.Context) (stores []merchant, unlisted []ucp.Message, err error) {
	merchants, err := s.merchants(ctx)
	if home, err := s.home(ctx); err == nil && home.Products == nil && home.Records != nil {
		stores = append(stores, newLocal(home))
	}
	for _, m := range merchants {
		if l, ok := m.(*local); ok {
			if l.store.Records != nil {
				stores = append(stores, l)
			}
			if !l.checksOut() && l.store.OrderSystem == nil {
				unlisted = append(unlisted, ucp.Info("orders_not_listed", "%s takes orders on its own site, and those are not listed here.", l.Name))
			}
		}
	}
	return stores, unlisted, err
}

func (m *local) orders(ctx context.Context, q order.Query, a *ordersArgs) (*[]orderDoc, error) {
	seller := func(o *order.Order) *ucp.Seller {
		if o.Merchant.URL == "" {
			return m.Seller
		}
		return &ucp.Seller{Name: o.Merchant.Title, URL: o.Merchant.URL, Domain: business.Host(o.Merchant.URL)}
	}
	// The schema has checked the dates. A day is one in the merchant's time zone.
	zone := cmp.Or(m.store.Shop.TimeZone, time.UTC)
	q.From, _ = time.ParseInLocation(time.DateOnly, a.From, zone)
	if last, err := time.ParseInLocation(time.DateOnly, a.To, zone); err == nil {
		q.To = last.AddDate(0, 0, 1)
	}
	search := order.NewSearch(a.Query)
	q.Keep = func(o *order.Order) bool {
		from := seller(o)
		return (a.Activity == "all" || o.Active(time.Now()) == (a.Activity == "active")) && search.Matches(o, from.Name, from.Domain)
	}
	orders, err := m.store.OrderService().History(ctx, q)
	docs := make([]orderDoc, len(orders))
	for i, o := range orders {
		docs[i] = describeOrder(o, seller(o))
	}
	return &docs, err
}

func describeOrder(o *order.Order, seller *ucp.Seller) orderDoc {
	doc := orderDoc{
		Number: o.Number, Merchant: seller, PlacedAt: ucp.Time(o.Placed), Status: o.Status, Currency: o.Totals.Currency,
		LineItems: []ucp.Line{}, Totals: business.Totals(o.Totals, 0, o.Delivery != ""), Shipments: []shipmentDoc{}, URL: o.URL, cursor: o.Cursor(),
	}
	units := func(l order.Line, n int) ucp.Line {
		return ucp.Line{Item: ucp.Item{ID: l.VariantID, Title: toolset.Clip(l.Title, 200), Price: l.Price.Amount}, Quantity: n}
	}
	for i, l := range toolset.First(o.Lines, maxOrderLines) {
		doc.LineItems = append(doc.LineItems, units(l, l.Quantity))
		doc.LineItems[i].Attributes = l.Attributes
	}
	doc.Refunded = o.AmountRefunded()
	room := maxOrderLines
	for _, r := range toolset.First(o.Refunds, maxOrderLines) {
		refund := refundDoc{Amount: r.Amount, At: ucp.Time(r.Time)}
		for _, l := range r.Lines {
			if room--; room >= 0 && 0 <= l.Line && l.Line < len(o.Lines) {
				refund.LineItems = append(refund.LineItems, units(o.Lines[l.Line], l.Quantity))
			}
		}
		doc.Refunds = append(doc.Refunds, refund)
	}
	for _, s := range toolset.First(o.Shipments, maxOrderLines) {
		doc.Shipments = append(doc.Shipments, shipmentDoc{s.Status, s.Carrier, s.TrackingNumber, s.TrackingURL, ucp.Time(s.Shipped), ucp.Time(s.Expected), ucp.Time(s.Delivered)})
	}
	if max(len(o.Lines), len(o.Shipments), len(o.Refunds)) > maxOrderLines || room < 0 {
		doc.Messages = append(doc.Messages, ucp.Info(ucp.Truncated, "The order has %d lines, %d shipments and %d refunds, and not all of them are shown. Its page has the rest.", len(o.Lines), len(o.Shipments), len(o.Refunds)))
	}
	if o.Merchant.URL != "" {
		doc.Messages = append(doc.Messages, ucp.Info("status_unknown", "This is the order as it was placed. Its page has any news since."))
	}
	return doc
}
