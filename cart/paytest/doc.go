// Package paytest stands in for payment providers in tests and demos. It moves
// no money.
//
//	store.Payments = paytest.NewGateway(store.Records)
//	c, err := store.CheckoutService().Complete(ctx, id, checkout.Payment{
//		Instrument: paytest.Instrument(paytest.Approve),
//		Quote:      quote,
//	})
//
// A [Gateway] takes the place of the provider behind a checkout, and an [Issuer]
// that of the one behind an approval's card. [TestGateway] checks a real gateway.
package paytest
