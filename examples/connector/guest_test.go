package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/transport"
)

// The two connectors of docs/connector.md that need no sign-in.

func mountShopify(mux *http.ServeMux, domain string) error {
	store, err := shopify.New(domain, nil) // such as "acme.myshopify.com"
	if err != nil {
		return err
	}
	set := shopper.Tools(store, &shopper.Options{OneStore: true, Cards: true})
	tools, err := tool.NewRegistry(tool.Adapt(set, tool.Changes{Except: []string{"search_orders"}})...)
	if err != nil {
		return err
	}
	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Hosts: []string{"chat.acme.example"}}))
	return nil
}

func mountFeed(ctx context.Context, mux *http.ServeMux, location string) error {
	feed := &catalogfile.Source{Location: location, Currency: "EUR"} // a path or a URL
	load := func(ctx context.Context, _ string) ([]*catalog.Product, error) { return feed.Load(ctx) }
	data := memory.Data{Shop: catalog.Shop{Name: "Acme", URL: "https://acme.example"}, Currency: feed.Currency}
	store, err := memory.Mirror(ctx, data, memory.Source{Load: load, Every: 5 * time.Minute, Next: feed.NextChange})
	if err != nil {
		return err
	}
	set := shopper.Tools(store, &shopper.Options{OneStore: true, Cards: true})
	tools, err := tool.NewRegistry(tool.Adapt(set, tool.Changes{Only: []string{"search_catalog", "lookup_catalog", "get_product"}})...)
	if err != nil {
		return err
	}
	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{Hosts: []string{"chat.acme.example"}}))
	return nil
}

// callAsGuest returns the text of a call that comes through a proxy, with no credentials.
func callAsGuest(t *testing.T, url, name, args string) string {
	t.Helper()
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, args)
	req := testutil.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/mcp", strings.NewReader(body)))(t)
	req.Host = "chat.acme.example"
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	testutil.Check(t, err)
	defer resp.Body.Close()
	return string(testutil.Must(io.ReadAll(resp.Body))(t))
}

func TestAGuestGetsToShopifysCheckout(t *testing.T) {
	mux := http.NewServeMux()
	testutil.Check(t, mountShopify(mux, fakeshopify.Start(t, backendtest.Data()).URL))
	url := testutil.Serve(t, mux)
	testutil.Contains(t, callAsGuest(t, url, "search_catalog", `{"catalog":{"query":"wool hat"}}`), "ProductVariant/21")
	made := callAsGuest(t, url, "create_cart", `{"cart":{"line_items":[{"item":{"id":"gid://shopify/ProductVariant/21"},"quantity":2}]}}`)
	testutil.Contains(t, made, `"continue_url":"https://acme.example/cart/c/`)
}

func TestAGuestGetsToAFeedsLink(t *testing.T) {
	mux, path := http.NewServeMux(), filepath.Join(t.TempDir(), "feed.csv")
	testutil.Check(t, os.WriteFile(path, []byte("id,title,price,link\n7,Blue Mug,12.00 EUR,https://acme.example/p/7\n"), 0o600))
	testutil.Check(t, mountFeed(t.Context(), mux, path))
	found := callAsGuest(t, testutil.Serve(t, mux), "search_catalog", `{"catalog":{"query":"mug"}}`)
	testutil.Contains(t, found, `"url":"https://acme.example/p/7"`, `"currency":"EUR"`)
	testutil.Equal(t, "advice to use a cart", false, strings.Contains(found, "To buy"))
}
