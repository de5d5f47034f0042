package stripepay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/record"
)

// keepLinks outlasts the checkout's own record of a charge.
const keepLinks = 90 * 24 * time.Hour

var (
	errNotMade    = &checkout.Decline{Reason: "The payment did not reach the payment provider."}
	errNotArrived = errors.New("stripepay: the payment has not reached Stripe")
)

func (g *Gateway) linkKey(chargeID string) string {
	return record.Key("stripe-intent", g.store.Shop.ID, chargeID)
}

// link ties a charge to an intent, or with an empty id to none, unless it is tied
// already. It returns the one that the charge then has.
func (g *Gateway) link(ctx context.Context, chargeID, intentID string) (linked string, err error) {
	err = g.store.Records.Update(ctx, func(tx record.Tx) (err error) {
		var found bool
		if linked, found, err = record.Load[string](ctx, tx, g.linkKey(chargeID)); err != nil || found {
			return err
		}
		linked = intentID
		return record.Save(tx, g.linkKey(chargeID), intentID, keepLinks)
	})
	return linked, err
}

// Settle implements [checkout.Gateway]. It cancels an intent that has not succeeded.
func (g *Gateway) Settle(ctx context.Context, chargeID string) (string, error) {
	intentID, err := g.link(ctx, chargeID, "")
	switch {
	case err != nil:
		return "", err
	case intentID == "":
		return "", errNotMade
	}
	return g.void(ctx, intentID, nil)
}

// Check implements [checkout.Challenger].
func (g *Gateway) Check(ctx context.Context, chargeID string) (string, error) {
	intentID, found, err := record.Load[string](ctx, g.store.Records, g.linkKey(chargeID))
	switch {
	case err != nil:
		return "", err
	case !found:
		return "", errNotArrived
	case intentID == "":
		return "", errNotMade
	}
	intent, err := g.client.V1PaymentIntents.Retrieve(ctx, intentID, nil)
	if err != nil {
		return "", failure("reading a payment", err)
	}
	return g.outcome(ctx, intent)
}

// outcome returns how an intent stands, as a gateway answers.
func (g *Gateway) outcome(ctx context.Context, intent *stripe.PaymentIntent) (string, error) {
	switch intent.Status {
	case stripe.PaymentIntentStatusSucceeded:
		return intent.ID, nil
	case stripe.PaymentIntentStatusCanceled:
		return "", declineFor(intent.LastPaymentError)
	case stripe.PaymentIntentStatusRequiresAction:
		if action := intent.NextAction; action != nil && action.RedirectToURL != nil {
			return "", &checkout.Challenge{URL: action.RedirectToURL.URL}
		}
		return "", &checkout.Challenge{Data: intent.ClientSecret}
	case stripe.PaymentIntentStatusRequiresPaymentMethod:
		// A failed intent can be confirmed again, by anyone with its client secret.
		if intent.LastPaymentError != nil {
			return g.void(ctx, intent.ID, declineFor(intent.LastPaymentError))
		}
	}
	return "", fmt.Errorf("stripepay: payment %s has the status %s", intent.ID, intent.Status)
}

// void cancels an intent, and then returns why, if that is not nil. An intent that
// has succeeded stays so, and its id is returned.
func (g *Gateway) void(ctx context.Context, intentID string, why error) (string, error) {
	// This has no key of ours, under which Stripe would repeat a failure for a day.
	intent, err := g.client.V1PaymentIntents.Cancel(ctx, intentID, nil)
	if refusal(err) != nil { // it has ended, or is being processed
		intent, err = g.client.V1PaymentIntents.Retrieve(ctx, intentID, nil)
	}
	switch {
	case err != nil:
		return "", failure("canceling a payment", err)
	case intent.Status == stripe.PaymentIntentStatusSucceeded:
		return intent.ID, nil
	case intent.Status != stripe.PaymentIntentStatusCanceled:
		return "", fmt.Errorf("stripepay: payment %s cannot be canceled with the status %s", intent.ID, intent.Status)
	case why != nil:
		return "", why
	}
	return "", declineFor(intent.LastPaymentError)
}

// declineFor passes on only the message of a card error, which Stripe words for the buyer.
func declineFor(e *stripe.Error) error {
	if e != nil && e.Type == stripe.ErrorTypeCard && e.Msg != "" {
		return &checkout.Decline{Reason: e.Msg}
	}
	return &checkout.Decline{Reason: "The payment was not confirmed."}
}
