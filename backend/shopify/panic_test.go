package shopify_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/shopify"
)

type panickingTransport struct{}

func (panickingTransport) RoundTrip(*http.Request) (*http.Response, error) { panic("a bug") }

func TestAPanicInASharedReadFailsOnlyTheRead(t *testing.T) {
	store, err := shopify.New("acme.example", &shopify.Options{HTTPClient: &http.Client{Transport: panickingTransport{}}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := store.Catalog().Product(t.Context(), "hat"); err == nil || !strings.Contains(err.Error(), "a bug") {
		t.Errorf("got %v, want the panic as an error", err)
	}
}
