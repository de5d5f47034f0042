// Package stripepay takes a store's payments through Stripe: cards and agents'
// shared payment tokens, with 3-D Secure, refunds and signed webhooks.
//
//	pay := stripepay.New(store, os.Getenv("STRIPE_SECRET_KEY"), nil)
//	store.Payments, store.Challenges, store.Refunds = pay, pay, pay
//	mux.Handle("POST /stripe", pay.Webhook(os.Getenv("STRIPE_WEBHOOK_SECRET")))
//
// An instrument's token is a PaymentMethod's id or a shared payment token. The ID
// of a saved instrument is that of a PaymentMethod of one of your Customers.
//
// Only programs that import this package link stripe-go. It is tested against
// Stripe's own mock server and a fake, and has not been run against Stripe.
package stripepay

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
)

// Options configures [New]. A nil pointer and zero fields give the defaults.
type Options struct {
	// Handler is how the store's profile describes the gateway to agents. Put what
	// they need to make a token, such as your publishable key, in its Config. Its
	// empty fields are filled in, and its ID defaults to "stripe".
	Handler checkout.Handler

	// Backend configures stripe-go's requests. Its logger defaults to none, since
	// Stripe's messages can repeat a token.
	Backend stripe.BackendConfig
}

// A Gateway is a [checkout.Gateway], [checkout.Challenger] and [checkout.Refunder]
// on one Stripe account. It is safe for concurrent use.
type Gateway struct {
	store   *storetools.Store
	client  *stripe.Client
	handler checkout.Handler
}

// New returns a gateway for store, with a secret or restricted key that may write
// PaymentIntents and Refunds and read PaymentMethods. It keeps the id of each
// charge's PaymentIntent in the store's Records, which may be set later.
func New(store *storetools.Store, key string, opts *Options) *Gateway {
	o := *cmp.Or(opts, &Options{})
	if o.Backend.LeveledLogger == nil {
		o.Backend.LeveledLogger = &stripe.LeveledLogger{Level: stripe.LevelNull}
	}
	h := o.Handler
	h.Name, h.ID, h.Version = cmp.Or(h.Name, "storetools.stripe"), cmp.Or(h.ID, "stripe"), cmp.Or(h.Version, "2026-08-25")
	h.Test = strings.Contains(key, "_test_")
	if h.Types == nil {
		h.Types = []string{"card"}
	}
	return &Gateway{store, stripe.NewClient(key, stripe.WithBackends(stripe.NewBackendsWithConfig(&o.Backend))), h}
}

// Handler implements [checkout.Gateway].
func (g *Gateway) Handler() checkout.Handler { return g.handler }

// The keys of the metadata that ties Stripe's objects to the store's.
const (
	shopKey   = "storetools_shop"
	chargeKey = "storetools_charge"
	creditKey = "storetools_refund"
)

// refusal returns Stripe's error if it says that the request had no effect, and
// would have none if it were sent again.
func refusal(err error) *stripe.Error {
	e, ok := errors.AsType[*stripe.Error](err)
	if !ok || e.Type == stripe.ErrorTypeIdempotency {
		return nil
	}
	if status := e.HTTPStatusCode; status == 400 || status == 402 || status == 404 {
		return e
	}
	return nil
}

// failure words an error for the log. It leaves out Stripe's message and objects,
// which can hold a token, a key or a client secret.
func failure(doing string, err error) error {
	if e, ok := errors.AsType[*stripe.Error](err); ok {
		return fmt.Errorf("stripepay: %s: status %d, type %q, code %q, parameter %q, request %q", doing, e.HTTPStatusCode, e.Type, e.Code, e.Param, e.RequestID)
	}
	return fmt.Errorf("stripepay: %s: %w", doing, err)
}
