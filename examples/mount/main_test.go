package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestServesBothKindsOfTool(t *testing.T) {
	handler, err := newHandler("good")
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		reason, tool, token, want string
	}{
		{"the app's own tool", "opening_hours", "", "Monday to Saturday"},
		{"a guest can browse", "browse_store", "", `"collections":[{`},
		{"a guest is sent to sign in for a cart", "get_cart", "", "sign in"},
		{"a customer has one", "get_cart", "good", `"item_count":0`},
		{"a bad token is not a guest", "browse_store", "bad", "invalid token"},
	} {
		w := httptest.NewRecorder()
		r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tt.tool+`"}}`))
		r.Header.Set("Content-Type", "application/json")
		if tt.token != "" {
			r.Header.Set("Authorization", "Bearer "+tt.token)
		}
		handler.ServeHTTP(w, r)
		if got := w.Body.String(); !strings.Contains(got, tt.want) {
			t.Errorf("%s: got %.300s, want %s in it", tt.reason, got, tt.want)
		}
	}
}
