// Package backendtest checks that a backend keeps the promises of its
// interfaces.
//
//	func TestBackend(t *testing.T) {
//		backendtest.Run(t, func(t *testing.T, data memory.Data) *storetools.Store {
//			return newStoreWith(t, data) // your backend, loaded with data
//		})
//	}
//
// Only the abilities that the store has are checked. For a database behind
// [storetools.Store.Keep], call [RunRecords]. [RunInventory] and [RunOrderSystem]
// check an app's stock and orders on its own sample data.
package backendtest

import (
	"errors"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
)

// A check tests one promise on a store of its own.
type check struct {
	name string
	run  func(*testing.T, *storetools.Store)
}

// abilities lists the checks by the field of Store that they need.
var abilities = []struct {
	name   string
	has    func(*storetools.Store) bool
	checks []check
}{
	{"Products", func(s *storetools.Store) bool { return s.Products != nil }, productChecks},
	{"Collections", func(s *storetools.Store) bool { return s.Collections != nil }, collectionChecks},
	{"Search", func(s *storetools.Store) bool { return s.Search != nil }, searchChecks},
	{"Recommender", func(s *storetools.Store) bool { return s.Recommender != nil }, recommenderChecks},
	{"Knowledge", func(s *storetools.Store) bool { return s.Knowledge != nil }, knowledgeChecks},
	{"Discounts", func(s *storetools.Store) bool { return s.Discounts != nil }, discountChecks},
	{"Carts", func(s *storetools.Store) bool { return s.Can(storetools.Carts) }, cartChecks},
	{"Shoppers", func(s *storetools.Store) bool { return s.Can(storetools.Sessions) }, shopperChecks},
	{"Stock", func(s *storetools.Store) bool { return s.Stock() != nil }, stockChecks},
	{"Inventory", func(s *storetools.Store) bool { return s.Stock() != nil || s.Inventory != nil }, inventoryChecks},
	{"Orders", func(s *storetools.Store) bool { return s.Orders != nil }, []check{{"Unknown", func(t *testing.T, s *storetools.Store) { checkUnknownOrders(t, s.Orders) }}}},
	{"OrderSystem", func(s *storetools.Store) bool { return s.OrderBook() != nil || s.OrderSystem != nil }, orderSystemChecks},
	{"OrderBook", func(s *storetools.Store) bool { return s.OrderBook() != nil }, orderBookChecks},
	{"Checkout", func(s *storetools.Store) bool { return s.CheckoutService() != nil }, checkoutChecks},
	{"Conversations", func(s *storetools.Store) bool { return s.Conversations() != nil && s.Records != nil }, conversationChecks},
}

// Run checks every ability of a backend, each promise in a subtest. For each it
// calls open, which returns a new store that holds data and nothing else. The
// store may give products ids of its own.
func Run(t *testing.T, open func(t *testing.T, data memory.Data) *storetools.Store) {
	probe := open(t, Data())
	if err := probe.Check(); err != nil {
		t.Fatal(err)
	}
	for _, a := range abilities {
		if !a.has(probe) {
			t.Logf("the store has no %s, so that is not checked", a.name)
			continue
		}
		for _, c := range a.checks {
			t.Run(a.name+"/"+c.name, func(t *testing.T) { c.run(t, open(t, Data())) })
		}
	}
}

func notFound(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("%s: got error %v, want catalog.ErrNotFound", what, err)
	}
}
