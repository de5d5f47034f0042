package shopify_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestAdminTokensAreRenewed(t *testing.T) {
	shop := fakeshopify.Start(t, backendtest.Data())
	shop.AddOrders(adasOrder())
	store := shop.Store(shopify.Options{ClientID: fakeshopify.ClientID, ClientSecret: fakeshopify.ClientSecret})
	lookUp := func() {
		if _, err := store.Orders.OrderByNumber(t.Context(), "1001"); err != nil {
			t.Error(err)
		}
	}
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(lookUp)
	}
	wg.Wait()
	testutil.Equal(t, "requests of three callers", "AccessToken Orders Orders Orders", sent(shop))
	shop.ExpireTokens()
	lookUp()
	testutil.Equal(t, "requests once the token is refused", "Orders AccessToken Orders", sent(shop))

	_, err := shop.Store(shopify.Options{ClientID: fakeshopify.ClientID, ClientSecret: "wrong"}).Orders.OrderByNumber(t.Context(), "1001")
	failsWith(t, err, "unauthorized", "ClientSecret")
}

func TestATokenIsReplacedBeforeItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		granted, down, used := 0, false, ""
		client := &http.Client{Transport: handled(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path != "/admin/oauth/access_token":
				used = r.Header.Get("X-Shopify-Access-Token")
				fmt.Fprint(w, `{"data":{}}`)
			case down:
				w.WriteHeader(http.StatusServiceUnavailable)
			default:
				granted++
				fmt.Fprintf(w, `{"access_token":"t%d","expires_in":86399}`, granted)
			}
		})}
		store := testutil.Must(shopify.New("acme.myshopify.com", &shopify.Options{ClientID: "id", ClientSecret: "secret", HTTPClient: client}))(t)
		for _, c := range []struct {
			after time.Duration
			down  bool
			want  string
		}{{0, false, "t1"}, {20 * time.Hour, false, "t1"}, {2 * time.Hour, true, "t1"}, {time.Hour, false, "t2"}} {
			time.Sleep(c.after)
			down = c.down
			testutil.Must(store.Discounts.Discounts(t.Context(), nil))(t)
			testutil.Equal(t, fmt.Sprint("the token after ", c.after), c.want, used)
		}
	})
}

func TestTheAppsTokenSource(t *testing.T) {
	shop := fakeshopify.Start(t, backendtest.Data())
	var failure error
	store := shop.Store(shopify.Options{CacheTTL: -1, AdminTokenSource: func(context.Context) (string, error) { return fakeshopify.AdminToken, failure }})
	testutil.Equal(t, "offers", 1, len(testutil.Must(store.Discounts.Discounts(t.Context(), nil))(t)))
	failure = errors.New("the vault is sealed")
	_, err := store.Discounts.Discounts(t.Context(), nil)
	failsWith(t, err, "unauthorized", "AdminTokenSource")
	testutil.Equal(t, "the cause is kept", true, errors.Is(err, failure))
}

func TestTheSecretIsNotSentAfterARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	shop := fakeshopify.Start(t, backendtest.Data())
	shop.Fail(fakeshopify.Fault{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {elsewhere.URL}}})
	_, err := shop.Store(shopify.Options{ClientID: "id", ClientSecret: "secret"}).Orders.OrderByNumber(t.Context(), "1")
	failsWith(t, err, "no_shop", "myshopify.com")
}
