package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

func TestShopsFromCanada(t *testing.T) {
	t.Setenv("SHOPIFY_PUBLIC_TOKEN", "")
	t.Setenv("SHOPIFY_PRIVATE_TOKEN", "")
	handler, err := newHandler(fakeshopify.Start(t, backendtest.Data()).URL)
	if err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: testutil.Serve(t, handler) + "/mcp?country=CA"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	for _, call := range []struct{ name, arguments, want string }{
		{"search_catalog", `{"catalog":{"query":"wool hat"}}`, `"display":"CA$30.00"`},
		{"create_cart", `{"cart":{"line_items":[{"item":{"id":"gid://shopify/ProductVariant/21"},"quantity":2}]}}`, `"display":"CA$60.00"`},
		{"proceed_to_checkout", `{}`, `"navigating_to":"https://acme.example/cart/c/`},
	} {
		res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.name, Arguments: json.RawMessage(call.arguments)})
		if err != nil {
			t.Fatal(err)
		}
		if got := res.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, call.want) {
			t.Errorf("%s gave %s, want %s in it", call.name, got, call.want)
		}
	}
}
