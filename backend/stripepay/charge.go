package stripepay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/storetools/storetools/cart/checkout"
)

// Shared payment tokens are only in Stripe's preview API.
const previewVersion = "2026-11-18.preview"

// Charge implements [checkout.Gateway]. It creates a PaymentIntent, stores its id,
// and only then confirms it. So whichever answer is lost, Settle either knows the
// intent or knows that nothing can be paid.
func (g *Gateway) Charge(ctx context.Context, c checkout.Charge) (string, error) {
	created, err := g.create(ctx, c)
	if err != nil {
		if _, err := g.link(ctx, c.ID, ""); err != nil {
			return "", err
		}
		return "", g.decline(ctx, err)
	}
	switch linked, err := g.link(ctx, c.ID, created); {
	case err != nil:
		return "", err
	case linked != created: // it was settled meanwhile
		return "", errNotMade
	}

	params := &stripe.PaymentIntentConfirmParams{}
	params.SetIdempotencyKey(c.ID + "-confirm")
	if canReturn(c) {
		params.ReturnURL = &c.ReturnURL
	}
	if token := cmp.Or(c.Instrument.Token(), c.Instrument.ID); strings.HasPrefix(token, "spt_") {
		params.Headers = http.Header{"Stripe-Version": {previewVersion}}
		params.AddExtra("payment_method_data[shared_payment_granted_token]", token)
	} else {
		params.PaymentMethod = &token
	}
	intent, err := g.client.V1PaymentIntents.Confirm(ctx, created, params)
	switch {
	case err == nil:
		return g.outcome(ctx, intent)
	case refusal(err) != nil:
		return g.void(ctx, created, g.decline(ctx, err))
	}
	return "", failure("confirming a payment", err)
}

// canReturn reports whether a bank's page has somewhere to send the buyer back to.
// If not, the shop's page has to run a challenge with Stripe.js.
func canReturn(c checkout.Charge) bool { return strings.Contains(c.ReturnURL, "://") }

// create returns the id of a new PaymentIntent, which takes no money yet.
func (g *Gateway) create(ctx context.Context, c checkout.Charge) (string, error) {
	amount, err := amountOf(c.Amount)
	if err != nil {
		return "", err
	}
	params := &stripe.PaymentIntentCreateParams{
		Amount:      &amount,
		Currency:    new(strings.ToLower(c.Amount.Currency)),
		Description: describe(c.Lines),
		Metadata:    map[string]string{shopKey: g.store.Shop.ID, chargeKey: c.ID},
	}
	params.SetIdempotencyKey(c.ID + "-create")
	if !canReturn(c) {
		params.AutomaticPaymentMethods = &stripe.PaymentIntentCreateAutomaticPaymentMethodsParams{Enabled: new(true), AllowRedirects: new("never")}
	}
	a := c.Address
	if name := strings.TrimSpace(a.FirstName + " " + a.LastName); name != "" && a.Street != "" {
		params.Shipping = &stripe.ShippingDetailsParams{Name: &name, Address: &stripe.AddressParams{
			Line1: &a.Street, Line2: optional(a.Extended), City: optional(a.City), State: optional(a.Region), PostalCode: optional(a.PostalCode), Country: optional(a.Country),
		}}
	}

	// Stripe charges a customer's card only for that customer. Naming them for any
	// token would let whoever has learnt a card's id pay with it.
	switch in := c.Instrument; {
	case in.Token() != "":
	case in.Saved:
		method, err := g.client.V1PaymentMethods.Retrieve(ctx, in.ID, nil)
		if err != nil {
			return "", err
		}
		if method.Customer != nil {
			params.Customer = &method.Customer.ID
		}
	default:
		return "", &checkout.Decline{Reason: "The payment instrument has no token."}
	}
	intent, err := g.client.V1PaymentIntents.Create(ctx, params)
	if err != nil {
		return "", err
	}
	return intent.ID, nil
}

// decline returns what the buyer is told of a request that took no money. If the
// cause is not their card, it is the merchant's to know, and is logged.
func (g *Gateway) decline(ctx context.Context, cause error) error {
	if errors.As(cause, new(*checkout.Decline)) {
		return cause
	}
	e := refusal(cause)
	if e != nil && e.Type == stripe.ErrorTypeCard {
		return declineFor(e)
	}
	g.store.Log().ErrorContext(ctx, "stripepay: a payment could not be made", "error", failure("charging", cause))
	switch {
	case e == nil:
		return &checkout.Decline{Reason: "The payment provider could not take the payment just now."}
	case e.Code == stripe.ErrorCodeAmountTooSmall:
		return &checkout.Decline{Reason: "The total is below the least that can be paid by card."}
	}
	return &checkout.Decline{Reason: "The payment provider did not accept the payment details."}
}

// describe names the goods, for the merchant's dashboard.
func describe(lines []checkout.Line) *string {
	const most = 500
	var text []rune
	for _, l := range lines {
		if text = append(text, []rune(fmt.Sprintf("%d × %s, ", l.Quantity, l.Title))...); len(text) > most {
			return new(string(text[:most]) + "…")
		}
	}
	return optional(strings.TrimSuffix(string(text), ", "))
}

// optional leaves out an empty text, which Stripe would read as an attempt to unset.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
