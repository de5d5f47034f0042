package ucp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/ucp"
	"github.com/storetools/storetools/transport"
)

func ExampleTools() {
	store, err := memory.New(memory.Data{
		Shop:     catalog.Shop{Name: "Acme", URL: "https://acme.example"},
		Products: []*catalog.Product{{Title: "Wool Hat", Variants: []catalog.Variant{{ID: "hat", Price: catalog.Money{Amount: 2400, Currency: "USD"}}}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	// This agent is known, so its profile is not fetched.
	opts := &ucp.Options{Agents: map[string]json.RawMessage{
		"https://agent.example/profile": []byte(`{"ucp":{"version":"2026-08-25","capabilities":{"dev.ucp.shopping.checkout":[{"version":"2026-08-25"}]}}}`),
	}}
	mux := http.NewServeMux()

	profile := ucp.NewProfile(store, opts)
	store.Profile = profile // the storefront set's get_ucp_profile returns it

	tools, err := tool.NewRegistry(ucp.Tools(store, opts)...)
	if err != nil {
		log.Fatal(err)
	}
	mux.Handle("/.well-known/ucp", profile)
	mux.Handle("/ucp/mcp", transport.Handler(tools, nil))

	result, err := tools.Call(context.Background(), "create_checkout", []byte(`{
		"meta": {"ucp-agent": {"profile": "https://agent.example/profile"}},
		"checkout": {"line_items": [{"item": {"id": "hat"}, "quantity": 2}]}
	}`))
	if err != nil {
		log.Fatal(err)
	}
	var checkout struct {
		Status string
		Totals json.RawMessage
	}
	if err := json.Unmarshal([]byte(result.Text), &checkout); err != nil {
		log.Fatal(err)
	}
	// The store has no gateway, so the buyer finishes on its own page.
	fmt.Printf("%s\n%s\n", checkout.Status, checkout.Totals)
	// Output:
	// requires_escalation
	// [{"type":"subtotal","amount":4800},{"type":"total","amount":4800}]
}

func ExampleNewProfile() {
	store := &storetools.Store{
		Shop:      catalog.Shop{URL: "https://acme.example"},
		Knowledge: catalog.NewLibrary([]catalog.Document{{Title: "Returns", Text: "Within 30 days."}}),
	}
	w := httptest.NewRecorder()
	ucp.NewProfile(store, nil).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/.well-known/ucp", nil))

	var profile struct {
		UCP struct{ Capabilities map[string]any }
	}
	if err := json.Unmarshal(w.Body.Bytes(), &profile); err != nil {
		log.Fatal(err)
	}
	// This store sells nothing, so all that it offers is answers.
	fmt.Println(slices.Sorted(maps.Keys(profile.UCP.Capabilities)))
	// Output: [dev.ucp.common.ask]
}
