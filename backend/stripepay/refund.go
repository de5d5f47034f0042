package stripepay

import (
	"context"
	"fmt"

	"github.com/stripe/stripe-go/v85"

	"github.com/storetools/storetools/cart/checkout"
)

// Refund implements [checkout.Refunder]. Stripe may forget an idempotency key after
// a day, so it first looks among the payment's refunds for this credit's.
//
// A refund that Stripe has accepted counts as made. If the bank later returns it,
// [Gateway.Webhook] logs an error.
func (g *Gateway) Refund(ctx context.Context, c checkout.Credit) (string, error) {
	amount, err := amountOf(c.Amount)
	if err != nil {
		return "", err
	}
	refund, err := g.findRefund(ctx, c)
	if err == nil && refund == nil {
		params := &stripe.RefundCreateParams{
			PaymentIntent: &c.PaymentID, Amount: &amount,
			Metadata: map[string]string{shopKey: g.store.Shop.ID, creditKey: c.ID},
		}
		params.SetIdempotencyKey(c.ID)
		refund, err = g.client.V1Refunds.Create(ctx, params)
	}
	if e := refusal(err); e != nil {
		return "", &checkout.Decline{Reason: "Stripe said: " + e.Msg} // which only the merchant reads
	}
	switch {
	case err != nil:
		return "", failure("refunding a payment", err)
	case refund.Status == stripe.RefundStatusFailed || refund.Status == stripe.RefundStatusCanceled:
		return "", &checkout.Decline{Reason: fmt.Sprintf("Stripe's refund %s has the status %s.", refund.ID, refund.Status)}
	}
	return refund.ID, nil
}

// findRefund returns nil if the credit has no refund yet.
func (g *Gateway) findRefund(ctx context.Context, c checkout.Credit) (*stripe.Refund, error) {
	params := &stripe.RefundListParams{PaymentIntent: &c.PaymentID}
	params.Limit = stripe.Int64(100)
	for refund, err := range g.client.V1Refunds.List(ctx, params).All(ctx) {
		if err != nil || refund.Metadata[creditKey] == c.ID {
			return refund, err
		}
	}
	return nil, nil
}
