package checkout_test

import (
	"context"
	"fmt"
	"log"
	"net/url"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
)

func Example() {
	ctx := context.Background()
	store, err := memory.New(memory.Data{Products: []*catalog.Product{{
		Title:    "Wool Hat",
		Variants: []catalog.Variant{{ID: "hat", Price: catalog.Money{Amount: 2400, Currency: "USD"}}},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	store.Payments = paytest.NewGateway(store.Records)
	store.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500}}
	store.Tax = checkout.TaxRates{"US-CA": 7.25}
	checkouts := store.CheckoutService()

	c, err := checkouts.Create(ctx, checkout.Details{
		Entries: []cart.Entry{{VariantID: "hat", Quantity: 1}},
		Buyer:   order.Contact{Email: "ada@example.com"},
		Destinations: []checkout.Destination{{
			Address: order.Address{Street: "1 Main St", City: "Oakland", Region: "CA", PostalCode: "94607", Country: "US"},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Status, c.Messages[0].Text)

	c, err = checkouts.Update(ctx, c.ID, func(d *checkout.Details) { d.OptionID = "standard" })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Status, c.Totals.Money(c.Totals.Total))

	c, err = checkouts.Complete(ctx, c.ID, checkout.Payment{Instrument: paytest.Instrument(paytest.Approve), Quote: c.Quote})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Status, c.Order.Number)
	// Output:
	// incomplete Select a shipping option.
	// ready_for_complete $30.74
	// completed 1001
}

// hatShop returns a store that takes test payments, and a checkout for two hats.
func hatShop(ctx context.Context, setUp func(*storetools.Store)) (*storetools.Store, *paytest.Gateway, *checkout.Checkout) {
	store, err := memory.New(memory.Data{Products: []*catalog.Product{{
		Title:    "Wool Hat",
		Variants: []catalog.Variant{{ID: "hat", Price: catalog.Money{Amount: 2400, Currency: "EUR"}}},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	gateway := paytest.NewGateway(store.Records)
	store.Payments, store.Challenges, store.Refunds = gateway, gateway, gateway
	store.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500}}
	if setUp != nil {
		setUp(store)
	}
	c, err := store.CheckoutService().Create(ctx, checkout.Details{
		Entries:      []cart.Entry{{VariantID: "hat", Quantity: 2}},
		Buyer:        order.Contact{Email: "ada@example.com"},
		Destinations: []checkout.Destination{{Address: order.Address{Street: "Hauptstraße 1", City: "Berlin", PostalCode: "10115", Country: "DE"}}},
		OptionID:     "standard",
	})
	if err != nil {
		log.Fatal(err)
	}
	return store, gateway, c
}

// In Europe, prices hold the tax, and so does shipping.
func ExampleTaxRates_WithShipping() {
	_, _, c := hatShop(context.Background(), func(store *storetools.Store) {
		store.Tax = checkout.TaxRates{"DE": 19, "FR": 20}.WithShipping()
		store.TaxIncluded = true
	})
	fmt.Println(c.Totals.Total, "with", c.Totals.Tax, "of tax")
	// Output: 5300 with 846 of tax
}

func ExampleChallenge() {
	ctx := context.Background()
	store, gateway, c := hatShop(ctx, nil)
	c, err := store.CheckoutService().Complete(ctx, c.ID, checkout.Payment{Instrument: paytest.Instrument(paytest.Challenge), Quote: c.Quote})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Status)

	// The buyer goes to c.ContinueURL, and confirms the payment there.
	page, err := url.Parse(c.ContinueURL)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := gateway.Confirm(ctx, page.Query().Get("charge"), true); err != nil {
		log.Fatal(err)
	}

	if c, err = store.CheckoutService().Checkout(ctx, c.ID); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Status)
	// Output:
	// requires_escalation
	// completed
}

func ExampleService_Refund() {
	ctx := context.Background()
	store, _, c := hatShop(ctx, nil)
	checkouts := store.CheckoutService()
	if _, err := checkouts.Complete(ctx, c.ID, checkout.Payment{Instrument: paytest.Instrument(paytest.Approve), Quote: c.Quote}); err != nil {
		log.Fatal(err)
	}

	o, err := checkouts.Refund(ctx, "1001", checkout.RefundRequest{
		ID:    "return-17",
		Lines: []order.RefundLine{{Line: 0, Quantity: 1}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(o.Status, o.AmountRefunded())

	o, err = checkouts.CancelOrder(ctx, "1001", "The buyer changed their mind.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(o.Status, o.AmountRefunded())
	// Output:
	// confirmed 2400
	// canceled 5300
}

// An order that has been shipped can be refunded, but not canceled.
func ExampleService_CancelOrder() {
	ctx := context.Background()
	store, _, c := hatShop(ctx, nil)
	if _, err := store.CheckoutService().Complete(ctx, c.ID, checkout.Payment{Instrument: paytest.Instrument(paytest.Approve), Quote: c.Quote}); err != nil {
		log.Fatal(err)
	}
	_, err := store.OrderBook().Update(ctx, "1001", func(o *order.Order) error {
		o.Ship(order.Shipment{Carrier: "UPS", TrackingNumber: "1Z999AA10123456784"})
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}

	_, err = store.CheckoutService().CancelOrder(ctx, "1001", "")
	fmt.Println(catalog.CodeOf(err))
	// Output: not_cancelable
}
