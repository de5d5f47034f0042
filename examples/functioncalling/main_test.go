package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

// A scripted model searches, adds what it found, and answers with the cart.
func TestShop(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req struct {
			Messages []message
			Tools    []any
		}
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil || len(req.Tools) == 0 {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		last := req.Messages[len(req.Messages)-1].Content
		const call = `{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":%q,"arguments":%q}}]}}]}`
		switch len(req.Messages) {
		case 1:
			fmt.Fprintf(w, call, "search_catalog", `{"catalog":{"query":"mug","pagination":null}}`)
		case 3:
			id := regexp.MustCompile(`gid://shopify/ProductVariant/\d+`).FindString(last)
			fmt.Fprintf(w, call, "create_cart", `{"cart":{"line_items":[{"item":{"id":"`+id+`"},"quantity":2}]}}`)
		default:
			fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":%q}}]}`, last)
		}
	}))
	defer server.Close()

	got, err := shop(t.Context(), model{url: server.URL, name: "scripted"}, "Put two mugs in my cart.")
	if err != nil || !strings.Contains(got, "Mug") || !strings.Contains(got, `"quantity":2`) {
		t.Errorf("got %s, %v; want a cart with two mugs", got, err)
	}
}
