package fakeshopify

import (
	"cmp"
	"context"
	"net/http/httptest"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
)

// New opens a shop that sells data. It calls report for each request that a
// correct client would not send.
func New(data memory.Data, report func(format string, args ...any)) (*Server, error) {
	// The memory backend fills in the ids and handles that data leaves out, and is not kept.
	complete, err := memory.New(data)
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	s := &Server{report: report, carts: map[string]*storedCart{}, tokens: map[string]bool{}, contents: contents{
		shop:        complete.Shop,
		currency:    must(complete.Products.Currency(ctx)),
		variants:    map[string]catalog.Item{},
		collections: must(complete.Collections.Collections(ctx)),
		documents:   must(complete.Knowledge.Library(ctx)).Documents(),
		discounts:   data.Discounts,
		profile:     must(complete.Profile.Profile(ctx)),
	}}
	for _, p := range must(complete.Products.ListProducts(ctx, catalog.Query{Limit: len(data.Products) + 1})).Products {
		s.add(p)
	}
	s.server = httptest.NewServer(s.routes())
	s.URL = s.server.URL
	return s, nil
}

// Start opens a shop for the length of a test.
func Start(t testing.TB, data memory.Data) *Server {
	t.Helper()
	s, err := New(data, t.Errorf)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// Store returns the Shopify backend over a new shop that sells data, with an
// Admin token and no other.
func Store(t testing.TB, data memory.Data) *storetools.Store {
	t.Helper()
	return Start(t, data).Store(shopify.Options{AdminToken: AdminToken})
}

// Store returns the Shopify backend over s. Unless opts has a Shop, it is that
// of the data.
func (s *Server) Store(opts shopify.Options) *storetools.Store {
	opts.Shop = cmp.Or(opts.Shop, s.shop)
	return must(shopify.New(s.URL, &opts))
}
