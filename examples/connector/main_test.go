package main

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stripe/stripe-go/v85"

	"github.com/storetools/storetools/backend/sqlstore"
	"github.com/storetools/storetools/backend/stripepay"
	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
)

// startIssuer returns an issuer's address, and a function that makes its tokens.
func startIssuer(t *testing.T) (url string, token func(audience string) string) {
	key := testutil.Must(rsa.GenerateKey(rand.Reader, 2048))(t)
	mux := http.NewServeMux()
	url = testutil.Serve(t, mux)
	mux.Handle("/keys", &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}})
	mux.HandleFunc("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"issuer":"%[1]s","jwks_uri":"%[1]s/keys","authorization_endpoint":"%[1]s/auth","token_endpoint":"%[1]s/token",
			"response_types_supported":["code"],"code_challenge_methods_supported":["S256"]}`, url)
	})
	return url, func(audience string) string {
		return oidctest.SignIDToken(key, "k", oidc.RS256, fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":"ada","exp":%d}`, url, audience, time.Now().Add(time.Hour).Unix()))
	}
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func TestFromSearchToAConfirmedPayment(t *testing.T) {
	ctx, dir, mux := t.Context(), t.TempDir(), http.NewServeMux()
	feed := "id,title,link,price,availability\n7,Blue Mug,https://shop.example/blue,12.00 USD,in stock\n8,Red Mug,https://shop.example/red,30.00 USD,in stock\n"
	testutil.Check(t, os.WriteFile(filepath.Join(dir, "feed.csv"), []byte(feed), 0o600))
	home := testutil.Serve(t, mux)
	issuer, token := startIssuer(t)
	for name, value := range map[string]string{"FEED": filepath.Join(dir, "feed.csv"), "SHOP_URL": home + "/", "ISSUER": issuer, "STRIPE_SECRET_KEY": "sk_test_1"} {
		t.Setenv(name, value)
	}
	amounts := make(chan string, 10)
	provider := testutil.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if amount := r.FormValue("amount"); amount != "" {
			amounts <- amount
		}
		fmt.Fprint(w, `{"id":"pi_1","status":"succeeded"}`)
	}))
	pool := testutil.Must(sql.Open("sqlite", filepath.Join(dir, "store.db")))(t)
	t.Cleanup(func() { pool.Close() })
	testutil.Check(t, mount(ctx, mux, pool, &stripepay.Options{Backend: stripe.BackendConfig{URL: &provider}}))
	testutil.Check(t, account.NewBook(testutil.Must(sqlstore.New(ctx, pool, nil))(t)).Update(ctx, "ada", func(a *account.Account) error {
		a.Instruments = []account.Instrument{{ID: "pm_1", Brand: "visa", LastDigits: "4242", ExpiryMonth: 1, ExpiryYear: 2100}}
		return nil
	}))

	asked := make(chan string, 10)
	client := mcp.NewClient(&mcp.Implementation{Name: "chat"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked <- r.Params.Message
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	connect := func(audience string) (*mcp.ClientSession, error) {
		return client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: home + "/mcp", HTTPClient: &http.Client{Transport: bearer(token(audience))}}, nil)
	}
	if _, err := connect("https://other.example/mcp"); err == nil {
		t.Fatal("a token for another server was accepted")
	}
	session := testutil.Must(connect(home + "/mcp"))(t)
	defer session.Close()
	call := func(name, format string, args ...any) (text, id string) {
		result := testutil.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(fmt.Sprintf(format, args...))}))(t)
		text = result.Content[0].(*mcp.TextContent).Text
		var document struct{ ID string }
		testutil.Check(t, json.Unmarshal([]byte(text), &document))
		return text, document.ID
	}

	found, _ := call("search_catalog", `{"catalog":{"query":"mug under $20"}}`)
	if !strings.Contains(strings.Split(found, "Red Mug")[0], "Blue Mug") {
		t.Errorf("the search gave %s", found)
	}
	view := testutil.Must(session.ListResources(ctx, nil))(t).Resources[0]
	testutil.Equal(t, "the view", "text/html;profile=mcp-app", view.MIMEType)
	_, id := call("create_checkout", `{"checkout":{"line_items":[{"item":{"id":"7"},"quantity":2}],%s}}`, ucptest.Details)
	paid, _ := call("complete_checkout", `{"id":%q,"checkout":{"payment":{"instruments":[{"id":"pm_1"}]}}}`, id)
	if !strings.Contains(paid, `"status":"completed"`) || len(asked) != 1 || len(amounts) != 1 {
		t.Fatalf("after %d questions and %d charges, the checkout is %s", len(asked), len(amounts), paid)
	}
	testutil.Contains(t, <-asked, "$29.00", "1 Main St")
	testutil.Equal(t, "the charge", "2900", <-amounts)
}
