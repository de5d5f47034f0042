package stripepay

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/stripe/stripe-go/v85"
)

const maxEvent = 1 << 20

// Webhook returns the handler for a Stripe endpoint with this signing secret. Have
// Stripe send it payment_intent.succeeded, payment_intent.payment_failed,
// payment_intent.canceled and refund.failed, in any API version.
//
// The handler settles the event's charge at once. Without it, the order of a buyer who
// confirms with their bank and never returns to the shop is placed only when the
// challenge expires. It takes only the charge's id from an event, and asks Stripe for
// the rest.
//
// It answers 400 unless the signature is right and at most five minutes old, and
// 500 if the charge could not be settled, upon which Stripe sends the event again.
// Other events, and those of other shops on the account, get 200 and have no effect.
// If secret is empty, it logs an error and answers 500 to every request.
func (g *Gateway) Webhook(secret string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, log := r.Context(), g.store.Log()
		if secret == "" { // anyone could sign with that
			log.ErrorContext(ctx, "stripepay: the webhook has no signing secret")
			http.Error(w, "The webhook is not set up.", http.StatusInternalServerError)
			return
		}
		var event struct {
			Type stripe.EventType
			Data struct {
				Object struct {
					ID       string
					Metadata map[string]string
				}
			}
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxEvent))
		if err != nil || stripe.ValidatePayload(body, r.Header.Get("Stripe-Signature"), secret) != nil || json.Unmarshal(body, &event) != nil {
			http.Error(w, "This is not an event that Stripe has just signed.", http.StatusBadRequest)
			return
		}
		object, checkouts := event.Data.Object, g.store.CheckoutService()
		if object.Metadata[shopKey] != g.store.Shop.ID || checkouts == nil {
			return
		}
		switch event.Type {
		case stripe.EventTypePaymentIntentSucceeded, stripe.EventTypePaymentIntentPaymentFailed, stripe.EventTypePaymentIntentCanceled:
			if err := checkouts.SettleCharge(ctx, object.Metadata[chargeKey]); err != nil {
				log.WarnContext(ctx, "stripepay: settling a charge from a webhook failed", "payment", object.ID, "error", err)
				http.Error(w, "The charge could not be settled yet.", http.StatusInternalServerError)
			}
		case stripe.EventTypeRefundFailed:
			log.ErrorContext(ctx, "stripepay: a refund has come back from the buyer's bank: repay them another way", "refund", object.ID)
		}
	})
}
