//go:build live

package stripepay_test

import (
	"os"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/stripepay"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
)

// TestInTestMode runs the gateway suite on a Stripe account in test mode:
//
//	STRIPE_TEST_KEY=sk_test_… go test -tags live -run TestMode ./backend/stripepay
func TestInTestMode(t *testing.T) {
	store := &storetools.Store{Shop: catalog.Shop{ID: "storetools-test"}, Records: memory.NewRecords()}
	gateway := stripepay.New(store, os.Getenv("STRIPE_TEST_KEY"), nil)
	if !gateway.Handler().Test {
		t.Skip("needs a key of Stripe's test mode in STRIPE_TEST_KEY")
	}
	paytest.TestGateway(t, testCards(gateway))
}
