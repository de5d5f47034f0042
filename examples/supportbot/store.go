package main

import (
	"context"
	"fmt"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
)

// newStore returns a store that takes test payments, and has sold a hat to Ada.
func newStore(ctx context.Context) (*storetools.Store, error) {
	store, err := memory.New(memory.Data{
		Shop: catalog.Shop{Name: "Acme", URL: "https://acme.example"},
		Products: []*catalog.Product{{
			Title:    "Wool Hat",
			Variants: []catalog.Variant{{ID: "hat", Price: catalog.Money{Amount: 2400, Currency: "USD"}, Stock: new(5)}},
		}},
		Documents: []catalog.Document{
			{Kind: catalog.KindPolicy, Handle: "refund-policy", Title: "Refund policy", Text: "You can return anything unused within 30 days."},
			{Kind: catalog.KindFAQ, Title: "Do you ship to Canada?", Text: "Yes. It takes about a week."},
		},
	})
	if err != nil {
		return nil, err
	}
	gateway := paytest.NewGateway(store.Records)
	store.Payments, store.Refunds = gateway, gateway
	store.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500}}

	err = store.Conversations().UpdateSettings(ctx, func(s *conversation.Settings) {
		s.AfterSale[conversation.CancelOrder] = conversation.Flow{
			Method: conversation.ByRequest,
			Prompt: "Shall I ask our team to cancel your order?",
		}
	})
	if err != nil {
		return nil, err
	}
	return store, sellHat(ctx, store.CheckoutService())
}

func sellHat(ctx context.Context, checkouts *checkout.Service) error {
	c, err := checkouts.Create(ctx, checkout.Details{
		Entries:  []cart.Entry{{VariantID: "hat", Quantity: 1}},
		Buyer:    order.Contact{Email: "ada@example.com"},
		OptionID: "standard",
		Destinations: []checkout.Destination{{
			Address: order.Address{Street: "1 Main St", City: "Oakland", Region: "CA", PostalCode: "94607", Country: "US"},
		}},
	})
	if err != nil {
		return err
	}
	c, err = checkouts.Complete(ctx, c.ID, checkout.Payment{Instrument: paytest.Instrument(paytest.Approve), Quote: c.Quote})
	if err == nil && c.Status != checkout.Completed {
		err = fmt.Errorf("the sample order was not placed: %v", c.Messages)
	}
	return err
}
