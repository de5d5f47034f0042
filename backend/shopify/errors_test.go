package shopify_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestLastingFailuresSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		fault fakeshopify.Fault
		code  catalog.Code
		says  string
	}{
		{fakeshopify.Status(400, "Required parameter missing or invalid"), "bad_request", "parameter missing"},
		{fakeshopify.Status(402, "Unavailable Shop"), "shop_inactive", "bill"},
		{fakeshopify.Status(403, "Forbidden"), "shop_locked", "owner"},
		{fakeshopify.Status(404, "Not Found"), "no_shop", "myshopify.com"},
		{fakeshopify.Status(423, "This shop is unavailable"), "shop_locked", "owner"},
		{fakeshopify.Fault{Status: 430, Body: "<html>"}, "rejected", "PrivateToken"},
		{fakeshopify.Fault{Body: "<html>Some other site</html>"}, "no_shop", "myshopify.com"},
		{fakeshopify.Code("SHOP_INACTIVE", ""), "shop_inactive", "reopen"},
		{fakeshopify.Code("MAX_COMPLEXITY_EXCEEDED", ""), "too_complex", "PublicToken"},
		{fakeshopify.Fault{Body: `{"data":{"product":null},"errors":[{"message":"Odd"}]}`}, "bad_request", "Odd"},
	} {
		shop, store := open(t, backendtest.Data())
		shop.Fail(c.fault)
		_, err := store.Catalog().Product(t.Context(), "wool-hat")
		failsWith(t, err, c.code, c.says)
		testutil.Must(store.Catalog().Product(t.Context(), "wool-hat"))(t)
		testutil.Equal(t, "one request for the failure, which is not cached", "Product Product", sent(shop))
	}
}

type unknownHost struct{}

func (unknownHost) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, &net.DNSError{Err: "no such host", IsNotFound: true}
}

func TestMistypedDomain(t *testing.T) {
	_, err := testutil.Must(shopify.New("acme.example", &shopify.Options{HTTPClient: &http.Client{Transport: unknownHost{}}}))(t).Products.Currency(t.Context())
	failsWith(t, err, "no_shop", "myshopify.com")
}

func TestAccess(t *testing.T) {
	for _, c := range []struct {
		opts  shopify.Options
		rules fakeshopify.Rules
		code  catalog.Code
		says  string
	}{
		{shopify.Options{PublicToken: "old"}, fakeshopify.Rules{}, "unauthorized", "Options.PublicToken"},
		{shopify.Options{PrivateToken: fakeshopify.PublicToken}, fakeshopify.Rules{}, "unauthorized", "Options.PrivateToken"},
		{shopify.Options{}, fakeshopify.Rules{Password: true}, "shop_locked", "password"},
		{shopify.Options{PublicToken: fakeshopify.PublicToken}, fakeshopify.Rules{Denied: []string{"pages"}}, "access_denied", "`read_pages` access scope"},
	} {
		shop := fakeshopify.Start(t, backendtest.Data())
		shop.Set(c.rules)
		_, err := shop.Store(c.opts).Knowledge.Library(t.Context())
		failsWith(t, err, c.code, c.says)
	}
}

func TestPassingFailuresAreRetried(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fakeshopify.Fault{
		"429":       fakeshopify.Status(429, "Too Many Requests"),
		"500":       fakeshopify.Status(500, "An unexpected error occurred"),
		"503 page":  {Status: 503, Body: "<html>"},
		"throttled": fakeshopify.Code("THROTTLED", "Throttled"),
		"internal":  fakeshopify.Code("INTERNAL_SERVER_ERROR", "Internal error"),
		"hangup":    {Hangup: true},
		"cut short": {Body: `{"data":{"prod`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop, store := open(t, backendtest.Data())
			shop.Fail(fault)
			testutil.Equal(t, "title", "Wool Hat", testutil.Must(store.Catalog().Product(t.Context(), "wool-hat"))(t).Title)
			testutil.Equal(t, "requests", "Product Product", sent(shop))
		})
	}
}

// handled answers in place of the network, so that time can be faked.
type handled http.HandlerFunc

func (h handled) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	h(w, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func TestBackoff(t *testing.T) {
	const second = time.Second
	for _, c := range []struct {
		reason, retryAfter, body string
		deadline                 time.Duration
		attempts                 int
		least, most              time.Duration
	}{
		{"the waits double", "", "", time.Minute, 4, 875 * time.Millisecond, 1750 * time.Millisecond},
		{"Shopify says how long", "2.0", "", time.Minute, 4, 6 * second, 8 * second},
		{"the Admin API's bucket says how long", "", `{"errors":[{"extensions":{"code":"THROTTLED"}}],
			"extensions":{"cost":{"requestedQueryCost":400,"throttleStatus":{"currentlyAvailable":100,"restoreRate":100}}}}`, time.Minute, 4, 9 * second, 11 * second},
		{"no wait outlasts the deadline", "2", "", 3 * second, 2, 2 * second, 2250 * time.Millisecond},
		{"nor a shopper's patience", "600", "", time.Hour, 1, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			attempts := 0
			store := testutil.Must(shopify.New("acme.example", &shopify.Options{HTTPClient: &http.Client{Transport: handled(func(w http.ResponseWriter, _ *http.Request) {
				attempts++
				if w.Header().Set("Retry-After", c.retryAfter); c.body == "" {
					w.WriteHeader(http.StatusTooManyRequests)
				}
				fmt.Fprint(w, c.body)
			})}}))(t)
			ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
			defer cancel()
			start := time.Now()
			_, err := store.Catalog().Currency(ctx)
			failsWith(t, err, "throttled", "Try again")
			if took := time.Since(start); attempts != c.attempts || took < c.least || took > c.most {
				t.Errorf("%s: %d attempts in %v, want %d in %v to %v", c.reason, attempts, took, c.attempts, c.least, c.most)
			}
		})
	}
}

func TestSecretsStayOutOfErrors(t *testing.T) {
	shop := fakeshopify.Start(t, backendtest.Data())
	store := shop.Store(shopify.Options{PrivateToken: fakeshopify.PrivateToken})
	id := shop.AddCart(line{VariantID: hat, Quantity: 1})
	token, key, _ := strings.Cut(strings.TrimPrefix(id, "gid://shopify/Cart/"), "?key=")
	echo := fmt.Sprintf("Invalid global id '%s' in %s at /cart/c/%s?key=%s with %s", id, shop.Lines(id)[0].ID, token, key, fakeshopify.PrivateToken)
	for _, fault := range []fakeshopify.Fault{fakeshopify.Code("", echo), fakeshopify.Code("ACCESS_DENIED", echo), fakeshopify.Status(400, echo)} {
		shop.Fail(fault)
		_, err := store.Carts.Cart(t.Context(), id)
		text := fmt.Sprintf("%v %+v", err, errors.Unwrap(err))
		if !strings.Contains(text, "Invalid global id") || strings.Contains(text, token) || strings.Contains(text, key) || strings.Contains(text, fakeshopify.PrivateToken) {
			t.Errorf("got error %s, want Shopify's message without its secrets", text)
		}
	}
}

func TestTokenIsNotSentAfterARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	shop := fakeshopify.Start(t, backendtest.Data())
	shop.Fail(fakeshopify.Fault{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {elsewhere.URL}}})
	_, err := shop.Store(shopify.Options{PrivateToken: fakeshopify.PrivateToken, HTTPClient: &http.Client{}}).Products.Currency(t.Context())
	failsWith(t, err, "no_shop", "myshopify.com")
}

// A server would respell the header, so it is caught on its way out.
func TestBuyerIP(t *testing.T) {
	for _, c := range []struct {
		opts shopify.Options
		ip   string
		want []string
	}{
		{shopify.Options{PrivateToken: "t"}, "203.0.113.7", []string{"203.0.113.7"}},
		{shopify.Options{PrivateToken: "t"}, "::ffff:203.0.113.7", []string{"203.0.113.7"}},
		{shopify.Options{PrivateToken: "t"}, "unknown\r\nX: y", nil},
		{shopify.Options{PublicToken: "t"}, "203.0.113.7", nil},
	} {
		var got map[string][]string
		c.opts.HTTPClient = &http.Client{Transport: stub(func(r *http.Request) string { got = r.Header; return `{"data":{}}` })}
		testutil.Must(testutil.Must(shopify.New("acme.example", &c.opts))(t).Products.Currency(catalog.WithBuyer(t.Context(), catalog.Buyer{IP: c.ip})))(t)
		testutil.Equal(t, c.ip, c.want, got["Shopify-Storefront-Buyer-IP"])
	}
}
