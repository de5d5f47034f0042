package shopper

import (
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

const ordersDescription = "Search the signed-in shopper's orders at every merchant, newest first, with their items, totals and shipments. " +
	"With no arguments it lists the latest. Amounts are in minor units."

// maxOrderLines is the most lines, and shipments, shown of one order.
const maxOrderLines = 20

type ordersArgs struct {
	Query      string `json:"query,omitempty" jsonschema:"maxLength=500" jsonschema_description:"Words from a merchant's name or an item, or an order or tracking number."`
	Activity   string `json:"activity,omitempty" jsonschema:"enum=active,enum=past,enum=all,default=all" jsonschema_description:"An active order is still on its way."`
	From       string `json:"date_from,omitempty" jsonschema:"format=date" jsonschema_description:"The first day, as YYYY-MM-DD in UTC."`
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
	Shipments []shipmentDoc `json:"shipments"`
	URL       string        `json:"permalink_url,omitempty"`
	Messages  []ucp.Message `json:"messages,omitempty"`

	cursor string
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
	q.From, _ = time.Parse(time.DateOnly, a.From) // the schema lets only a date or nothing through
	if last, err := time.Parse(time.DateOnly, a.To); err == nil {
		if q.To = last.AddDate(0, 0, 1); last.Before(q.From) {
			return nil, catalog.Errorf("invalid", "date_from is after date_to.")
		}
	}
	books, err := s.books(ctx)
	if err != nil {
		return nil, err
	}
	lists, warnings := gather(ctx, s, books, func(ctx context.Context, m *merchant) (*[]orderDoc, error) {
		return m.orders(ctx, q, &a)
	})
	var all []orderDoc
	for _, list := range lists {
		if list != nil {
			all = append(all, *list...)
		}
	}
	slices.SortFunc(all, func(a, b orderDoc) int { return strings.Compare(b.cursor, a.cursor) })
	return toolset.Fit(min(len(all), limit), func(kept int) any {
		result := ordersResult{Orders: toolset.First(all, kept), Messages: slices.Clip(warnings)}
		if 0 < kept && kept < len(all) {
			result.Pagination = ucp.Pagination{More: true, Cursor: all[kept-1].cursor}
		}
		if kept < min(len(all), limit) {
			result.Messages = append(result.Messages, ucp.Info("truncated", "Only %d orders fit in this result. Pass pagination.cursor for the rest.", kept))
		}
		return result
	})
}

// books returns the stores whose records may hold orders: the merchants in this
// process, and the home store even if it sells nothing.
func (s *set) books(ctx context.Context) ([]*merchant, error) {
	merchants, err := s.merchants(ctx)
	if err != nil {
		return nil, err
	}
	if home, err := s.home(ctx); err == nil && home.Products == nil {
		merchants = append(merchants, &merchant{Seller: *business.Seller(home), local: &business.Business{Store: home}})
	}
	return slices.DeleteFunc(merchants, func(m *merchant) bool { return m.local == nil || m.local.Store.Records == nil }), nil
}

func (m *merchant) orders(ctx context.Context, q order.Query, a *ordersArgs) (*[]orderDoc, error) {
	seller := func(o *order.Order) *ucp.Seller {
		if o.Merchant.URL == "" {
			return &m.Seller
		}
		return &ucp.Seller{Name: o.Merchant.Title, URL: o.Merchant.URL, Domain: business.Host(o.Merchant.URL)}
	}
	q.Keep = func(o *order.Order) bool {
		from := seller(o)
		return (a.Activity == "all" || o.Active(time.Now()) == (a.Activity == "active")) && o.Matches(a.Query, from.Name, from.Domain)
	}
	store := m.local.Store
	orders, err := order.NewBook(store.Records, &store.Shop).History(ctx, q)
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
	for _, l := range toolset.First(o.Lines, maxOrderLines) {
		doc.LineItems = append(doc.LineItems, ucp.Line{Item: ucp.Item{ID: l.VariantID, Title: toolset.Clip(l.Title, 200), Price: l.Price.Amount}, Quantity: l.Quantity})
	}
	for _, s := range toolset.First(o.Shipments, maxOrderLines) {
		doc.Shipments = append(doc.Shipments, shipmentDoc{s.Status, s.Carrier, s.TrackingNumber, s.TrackingURL, ucp.Time(s.Shipped), ucp.Time(s.Expected), ucp.Time(s.Delivered)})
	}
	if max(len(o.Lines), len(o.Shipments)) > maxOrderLines {
		doc.Messages = append(doc.Messages, ucp.Info("truncated", "The order has %d lines and %d shipments, and at most %d of each are shown. Its page has them all.", len(o.Lines), len(o.Shipments), maxOrderLines))
	}
	if o.Merchant.URL != "" {
		doc.Messages = append(doc.Messages, ucp.Info("status_unknown", "This is the order as it was placed. Its page has any news since."))
	}
	return doc
}
