package shopify_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func usd(amount int64) catalog.Money { return catalog.Money{Amount: amount, Currency: "USD"} }

func day(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }

func TestDiscounts(t *testing.T) {
	offers := []catalog.Discount{
		{ID: "1", Title: "Hats", Percent: 7, MinQuantity: 2, Collections: []string{"hats"}, Starts: day(1)},
		{ID: "2", Title: "Welcome", Code: "HELLO", Public: true, Amount: usd(500), MinSubtotal: usd(5000)},
		{ID: "3", Title: "Two for one", Summary: "Buy 1 mug, get 1 free", ProductIDs: []string{"gid://shopify/Product/4"}},
	}
	for i := range 30 {
		offers = append(offers, catalog.Discount{ID: fmt.Sprint(10 + i), Code: fmt.Sprint("SHIP", i), Public: true, FreeShipping: true})
	}
	private := catalog.Discount{ID: "4", Title: "Staff", Code: "STAFF40", Percent: 40}
	ended := catalog.Discount{ID: "5", Title: "Spring", Code: "SPRING", Public: true, Percent: 10, Ends: day(2)}
	data := backendtest.Data()
	data.Discounts = append([]catalog.Discount{private, ended}, offers...)
	_, store := open(t, data)

	testutil.Equal(t, "with no code", offers, testutil.Must(store.Discounts.Discounts(t.Context(), nil))(t))
	testutil.Equal(t, "with codes", append(offers, private, ended), testutil.Must(store.Discounts.Discounts(t.Context(), []string{"hello", " staff40", "STAFF40", "spring", ""}))(t))
	_, err := store.Discounts.Discounts(t.Context(), make([]string, 21))
	failsWith(t, err, "too_many_codes", "20")
}

// Shopify ignores a search term that it does not know, and then lists everything.
func TestOnlyOffersForEveryoneAreListed(t *testing.T) {
	node := func(kind, context, rest string) string {
		return fmt.Sprintf(`{"id":"1","discount":{"__typename":"Discount%s","title":"T","context":{"__typename":"Discount%s"}%s}}`, kind, context, rest)
	}
	const code = `,"codes":{"nodes":[{"code":"FIRST"}]}`
	for _, c := range []struct {
		reason, node string
		want         int
	}{
		{"the tag, in any case", node("CodeApp", "BuyerSelectionAll", code+`,"tags":["Advertised"]`), 1},
		{"no tag", node("CodeBasic", "BuyerSelectionAll", code), 0},
		{"the default tag, when another was chosen", node("CodeBasic", "BuyerSelectionAll", code+`,"tags":["public"]`), 0},
		{"for some customers", node("CodeBasic", "Customers", code+`,"tags":["advertised"]`), 0},
		{"automatic, for some customers", node("AutomaticBasic", "CustomerSegments", ""), 0},
		{"used up", node("CodeBasic", "BuyerSelectionAll", code+`,"tags":["advertised"],"usageLimit":5,"asyncUsageCount":5`), 0},
		{"its products are gone", node("AutomaticBasic", "BuyerSelectionAll", `,"customerGets":{"items":{"__typename":"DiscountProducts"}}`), 0},
	} {
		shop := fakeshopify.Start(t, backendtest.Data())
		shop.Fail(fakeshopify.Fault{Body: `{"data":{"discountNodes":{"nodes":[` + c.node + `]}}}`})
		store := shop.Store(shopify.Options{AdminToken: fakeshopify.AdminToken, PublicDiscountTag: "advertised"})
		testutil.Equal(t, c.reason, c.want, len(testutil.Must(store.Discounts.Discounts(t.Context(), nil))(t)))

		shop.Fail(fakeshopify.Fault{Body: `{"data":{"codeDiscountNodeByCode":` + node("CodeBasic", "BuyerSelectionAll", code) + `}}`})
		got := testutil.Must(store.Discounts.Discounts(t.Context(), []string{"SECOND"}))(t)
		testutil.Equal(t, "the code of a discount that has several", "SECOND", got[len(got)-1].Code)
	}
}

func TestOrders(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	parcel := order.Shipment{Status: order.Shipped, Carrier: "UPS", TrackingNumber: "1Z 999-AA1", TrackingURL: "https://ups.example/1", Shipped: day(2), Expected: day(5)}
	want := order.Order{
		ID: "gid://shopify/Order/1", Number: "1001", Placed: day(1), Status: order.Shipped, URL: "https://acme.example/orders/x",
		Buyer:     order.Contact{FirstName: "Ada", LastName: "Byron", Email: "ada@example.com", Phone: "+15555550100"},
		Address:   order.Address{FirstName: "Bob", LastName: "Byron", Street: "1 Main St", Extended: "2b", City: "Portland", Region: "OR", PostalCode: "97201", Country: "US"},
		Delivery:  "Standard",
		Lines:     []order.Line{{ProductID: "gid://shopify/Product/2", VariantID: hat, Title: "Wool Hat", SKU: "AC-21", Quantity: 2, Price: usd(2400)}},
		Totals:    order.Totals{Currency: "USD", Subtotal: 4800, Discount: 480, Shipping: 500, Tax: 300, Total: 5120},
		Shipments: []order.Shipment{parcel},
	}
	shop.AddOrders(want, order.Order{Number: "10011"}, order.Order{Number: "EU1001-A"})
	for _, number := range []string{"1001", " #1001"} {
		testutil.Equal(t, number, &want, testutil.Must(store.OrderFinder().OrderByNumber(t.Context(), number))(t))
	}
	testutil.Equal(t, "requests, none of them cached", "Orders Orders", sent(shop))
	testutil.Equal(t, "a name with letters", "EU1001-A", testutil.Must(store.OrderFinder().OrderByNumber(t.Context(), "eu1001-a"))(t).Number)
	testutil.Equal(t, "by tracking number", &want, testutil.Must(store.OrderFinder().OrderByTracking(t.Context(), "1z999aa1"))(t))

	for _, unknown := range []string{"100", "", "#", "*", `" OR name:"1001`, `1001\`, "1Z"} {
		_, byNumber := store.OrderFinder().OrderByNumber(t.Context(), unknown)
		_, byTracking := store.OrderFinder().OrderByTracking(t.Context(), unknown)
		if !errors.Is(byNumber, catalog.ErrNotFound) || !errors.Is(byTracking, catalog.ErrNotFound) {
			t.Errorf("%q: got errors %v and %v, want catalog.ErrNotFound", unknown, byNumber, byTracking)
		}
	}

	arrived := order.Shipment{Status: order.Delivered, Delivered: day(4)}
	for status, shipments := range map[order.Status][]order.Shipment{
		order.Confirmed: nil, order.PartiallyShipped: {arrived}, order.Shipped: {arrived, parcel},
		order.Delivered: {arrived}, order.Canceled: nil, order.Refunded: {arrived},
	} {
		shop.AddOrders(order.Order{Number: "S-" + string(status), Placed: day(1), Status: status, Shipments: shipments})
		testutil.Equal(t, "status", status, testutil.Must(store.OrderFinder().OrderByNumber(t.Context(), "S-"+string(status)))(t).Status)
	}
}

func TestTrackingLooksOnlySoFarBack(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	for i := range 1001 {
		shop.AddOrders(order.Order{Number: fmt.Sprint(1000 + i), Shipments: []order.Shipment{{TrackingNumber: fmt.Sprint("T", i)}}})
	}
	testutil.Equal(t, "the last within reach", "1001", testutil.Must(store.OrderFinder().OrderByTracking(t.Context(), "T1"))(t).Number)
	shop.Requests()
	_, err := store.OrderFinder().OrderByTracking(t.Context(), "T0")
	failsWith(t, err, "too_broad", "by its number")
	testutil.Equal(t, "requests for a second guess", "", sent(shop))
}

func TestAdminAccess(t *testing.T) {
	shop, store := open(t, backendtest.Data())
	_, err := shop.Store(shopify.Options{AdminToken: "old"}).Discounts.Discounts(t.Context(), nil)
	failsWith(t, err, "unauthorized", "Options.AdminToken")

	shop.Set(fakeshopify.Rules{Denied: []string{"orders"}})
	_, err = store.OrderFinder().OrderByNumber(t.Context(), "1001")
	failsWith(t, err, "access_denied", "read_orders")
}

// stamping is a transport that adds a token to every request, as an app's may.
type stamping struct{}

func (stamping) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("X-Shopify-Access-Token", fakeshopify.AdminToken)
	return http.DefaultTransport.RoundTrip(r)
}

func TestTheAppsTransportNeverLeavesTheShop(t *testing.T) {
	primary := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		testutil.Equal(t, "the token at another host", "", r.Header.Get("X-Shopify-Access-Token"))
		fmt.Fprint(w, `{"ucp":{}}`)
	}))
	defer primary.Close()
	shop := fakeshopify.Start(t, backendtest.Data())
	shop.Fail(fakeshopify.Fault{Status: http.StatusMovedPermanently, Header: http.Header{"Location": {primary.URL}}})
	store := shop.Store(shopify.Options{HTTPClient: &http.Client{Transport: stamping{}}})
	testutil.Equal(t, "profile", `{"ucp":{}}`, string(testutil.Must(store.Profile.Profile(t.Context()))(t)))
}

func TestAnAppsDiscountIsNotOfferedToEveryone(t *testing.T) {
	data := backendtest.Data()
	data.Discounts = []catalog.Discount{{Title: "Wholesale 40%"}, {Title: "Bundle and save", Public: true}, {Title: "Trade", Code: "TRADE"}}
	shop, store := open(t, data)
	shop.Set(fakeshopify.Rules{AppDiscounts: []string{"Wholesale 40%", "Bundle and save", "Trade"}})
	var got []string
	for _, d := range testutil.Must(store.Discounts.Discounts(t.Context(), []string{"trade"}))(t) {
		got = append(got, d.Title)
		testutil.Equal(t, "the summary says that the terms are unknown", true, strings.Contains(d.Summary, "not known"))
	}
	testutil.Equal(t, "the tagged one and the named one", []string{"Bundle and save", "Trade"}, got)
}
