// Package fakeshopify is a Shopify shop for tests, on a port of this machine.
//
//	store := fakeshopify.Store(t, backendtest.Data())
//
// It serves the parts of the Storefront and Admin APIs that backend/shopify
// uses, with the quirks that a live shop was recorded or reported to have. It is
// strict: a request that is invalid, too costly or uses a deprecated field fails
// the test. With STORETOOLS_REFDATA set, requests are held to Shopify's own schemas.
//
// Its searching, sorting, stock and prices are its own, written from Shopify's
// documentation, so that a mistake in the library is not repeated here. Only
// store.go imports a backend.
package fakeshopify

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/storetools/storetools/catalog"
)

// The credentials that the shop accepts.
const (
	PublicToken  = "fake-public-token"
	PrivateToken = "fake-private-token"
	AdminToken   = "fake-admin-token"
	ClientID     = "fake-client-id"
	ClientSecret = "fake-client-secret"
)

// A Server is a shop. Its home is the US, and it also sells to Canada at 1.25
// Canadian dollars and to Japan at 150 yen for each unit of its own currency.
type Server struct {
	URL string

	server *httptest.Server
	report func(format string, args ...any)

	mu sync.Mutex // held for the whole of a request's execution
	contents
	rules    Rules
	faults   []Fault
	requests []Request
	carts    map[string]*storedCart // by token
	orders   []Order
	tokens   map[string]bool // the Admin tokens that were granted and have not expired
}

// contents are what the merchant has put in the shop.
type contents struct {
	shop        catalog.Shop
	currency    string
	products    []*listed
	variants    map[string]catalog.Item
	collections []catalog.Collection
	documents   []catalog.Document
	discounts   []catalog.Discount
	profile     []byte
}

// Rules are what a merchant or Shopify may have set.
type Rules struct {
	Password  bool              // the shop is closed to requests without a token
	Denied    []string          // fields that the tokens lack the scope for
	Protected []string          // fields of customers' data that the app is not approved for
	Minimums  map[string]int    // least quantities, by variant id
	Titles    map[string]string // translations, by language code, ":" and product title
	NewCartID bool              // every write gives the cart another id
	NoFilters bool              // even the filters for price and availability are off

	NoShipping   string   // a country that the shop prices for, and where all is sold out
	Untracked    int      // the quantity that is reported for a variant whose stock is not tracked
	ThirdFree    string   // a variant of which every third unit is free, on a line of its own
	Bundle       Bundle   // what a cart transform merges
	AppDiscounts []string // the titles of the discounts that apps provide
	OrderPrefix  string   // of order names; empty means "#"
	TimeZone     string   // empty means UTC

	// Metafields are by the owner's id, a space, the namespace, "." and the key.
	Metafields map[string]Metafield

	// PredictiveRefusal is the answer to a whole request that asks for predictive
	// search in a language that it lacks. If zero, only that field fails. Which of
	// them a live shop does is not known.
	PredictiveRefusal Fault
}

// A Bundle is a variant that stands in a cart for one unit of each of its parts.
type Bundle struct {
	Parent string
	Parts  []string
}

// A Request is a request that the shop received.
type Request struct {
	Operation string // "AccessToken" for a request for a token
	Mutation  bool
	Variables map[string]any
	Header    http.Header
	From      string // the client's address, which tells connections apart
	Cost      int
}

// Close shuts the shop.
func (s *Server) Close() { s.server.Close() }

// Set replaces the shop's rules.
func (s *Server) Set(r Rules) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = r
}

// Put adds a product that has all its ids, or replaces the one with its handle.
func (s *Server) Put(p *catalog.Product) {
	s.Delete(p.Handle)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(p)
}

func (c *contents) add(p *catalog.Product) {
	c.products = append(c.products, &listed{Product: p})
	for _, v := range p.Variants {
		c.variants[v.ID] = catalog.Item{Product: p, Variant: v}
	}
}

// Delete withdraws a product.
func (s *Server) Delete(handle string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.products, func(p *listed) bool { return p.Handle == handle }); i >= 0 {
		for _, v := range s.products[i].Variants {
			delete(s.variants, v.ID)
		}
		s.products = slices.Delete(s.products, i, i+1)
	}
}

// Requests returns the requests received since it was last called.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

func (s *Server) home() *catalog.Shop {
	return &catalog.Shop{URL: cmp.Or(s.shop.URL, s.URL)}
}
