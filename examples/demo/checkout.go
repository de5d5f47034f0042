package main

import (
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/examples/demo/internal/site"
	"github.com/storetools/storetools/examples/demo/sample"
)

// takePayments lets the store take orders. Its gateway moves no money. Store.Run
// follows up a payment that timed out, or whose process died.
func (a *app) takePayments() {
	a.gateway = paytest.NewGateway(a.db)
	a.gateway.ChallengeURL, a.gateway.Logger = site.BankPath, a.log
	if a.store.CheckoutService() == nil { // Shopify has its own
		return
	}
	a.store.Payments, a.store.Challenges, a.store.Refunds = a.gateway, a.gateway, a.gateway
	a.store.Shipping, a.store.Tax = sample.Shipping, sample.Tax
}
