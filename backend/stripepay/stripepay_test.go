package stripepay_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/stripepay"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

const (
	secretKey, signingSecret = "sk_test_123", "whsec_123"
	total                    = 2900 // a hat, and its postage
)

type shop struct {
	*storetools.Store
	t       *testing.T
	gateway *stripepay.Gateway
	stripe  *fake
	log     strings.Builder
}

func newShop(t *testing.T, key string) *shop {
	s := &shop{Store: testutil.Must(memory.New(backendtest.Data()))(t), t: t, stripe: newFake(t)}
	s.gateway = stripepay.New(s.Store, key, &stripepay.Options{Backend: stripe.BackendConfig{URL: &s.stripe.URL, MaxNetworkRetries: stripe.Int64(0)}})
	s.Payments, s.Challenges, s.Refunds = s.gateway, s.gateway, s.gateway
	s.Shipping, s.Logger = checkout.Rates{{ID: "post", Title: "Post", Price: 500}}, slog.New(slog.NewTextHandler(&s.log, nil))
	return s
}

func token(text string) checkout.Instrument {
	return checkout.Instrument{Type: "card", Credential: map[string]any{"token": text}}
}

// testCards returns a provider that pays with Stripe's test PaymentMethods.
func testCards(g *stripepay.Gateway) paytest.Provider {
	return paytest.Provider{
		Gateway: g, Challenges: g, Refunds: g,
		Approve:   func() checkout.Instrument { return token("pm_card_visa") },
		Decline:   func() checkout.Instrument { return token("pm_card_chargeDeclined") },
		Challenge: func() checkout.Instrument { return token("pm_card_threeDSecure2Required") },
	}
}

func (s *shop) provider() paytest.Provider {
	p := testCards(s.gateway)
	p.Confirm = func(_ context.Context, _ string, c *checkout.Challenge, pass bool) error {
		s.stripe.authenticate(c.URL, pass)
		return nil
	}
	return p
}

func (s *shop) pay(in checkout.Instrument) *checkout.Checkout {
	c := testutil.Must(s.CheckoutService().Create(s.t.Context(), checkout.Details{
		Entries: []cart.Entry{{VariantID: "21", Quantity: 1}}, Buyer: order.Contact{FirstName: "Ada", Email: "ada@shop.example"}, OptionID: "post",
		Destinations: []checkout.Destination{{Address: order.Address{FirstName: "Ada", Street: "1 Main St", City: "Albany", Region: "NY", PostalCode: "12207", Country: "US"}}},
	}))(s.t)
	return testutil.Must(s.CheckoutService().Complete(s.t.Context(), c.ID, checkout.Payment{Instrument: in, Quote: c.Quote}))(s.t)
}

func TestGateway(t *testing.T) { paytest.TestGateway(t, newShop(t, secretKey).provider()) }

func TestWaysToPay(t *testing.T) {
	for _, c := range []struct {
		reason, key string
		in          checkout.Instrument
		refusal     string
	}{
		{"a payment method", secretKey, token("pm_card_visa"), ""},
		{"a shared payment token", secretKey, token("spt_1"), ""},
		{"a saved card", secretKey, checkout.Instrument{ID: savedCard, Saved: true}, ""},
		{"someone else's saved card", secretKey, token(savedCard), "did not accept"},
		{"an id that is not known to be the buyer's", secretKey, checkout.Instrument{ID: savedCard, Credential: map[string]any{"type": "x"}}, "no token"},
		{"a declined card", secretKey, token("pm_card_chargeDeclined"), "Your card was declined."},
		{"an unknown token", secretKey, token("pm_hush"), "did not accept"},
		{"a wrong key", "sk_test_hush", token("pm_card_visa"), "could not take"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			s := newShop(t, c.key)
			got := s.pay(c.in)
			if c.refusal == "" {
				testutil.Equal(t, "payment and money", []any{"pi_1", int64(total)}, []any{got.Order.PaymentID, s.stripe.taken()})
				return
			}
			testutil.Equal(t, "money", 0, s.stripe.taken())
			testutil.Contains(t, got.Messages[len(got.Messages)-1].Text, c.refusal)
			if all := s.log.String() + got.Messages[len(got.Messages)-1].Text; strings.Contains(all, "hush") {
				t.Errorf("a secret has leaked: %s", all)
			}
		})
	}
}

func TestSettlingAfterALoss(t *testing.T) {
	for _, c := range []struct {
		at    string
		fault fault
		taken int64
	}{
		{"POST /payment_intents", requestLost, 0},
		{"POST /payment_intents", answerLost, 0},
		{"POST /confirm", requestLost, 0},
		{"POST /confirm", answerLost, total},
	} {
		s := newShop(t, secretKey)
		s.stripe.faults[c.at] = c.fault
		_, err := s.gateway.Charge(t.Context(), checkout.Charge{ID: "c", Amount: catalog.Money{Amount: total, Currency: "USD"}, Instrument: token("pm_card_visa")})
		if declined := errors.As(err, new(*checkout.Decline)); err == nil || declined && c.at == "POST /confirm" {
			t.Errorf("%v: Charge ended with %v", c, err)
		}
		_, err = s.gateway.Settle(t.Context(), "c")
		testutil.Equal(t, c.at, []any{c.taken, c.taken == 0}, []any{s.stripe.taken(), errors.As(err, new(*checkout.Decline))})
		if c.at == "POST /confirm" && c.taken == 0 {
			testutil.Equal(t, "the intent that a late confirmation would find", "canceled", s.stripe.intents["pi_1"].Status)
		}
	}
}

func TestAPaymentInProcessingIsNotDeclined(t *testing.T) {
	s := newShop(t, secretKey)
	c := s.pay(token("pm_slow"))
	c = testutil.Must(s.CheckoutService().Cancel(t.Context(), c.ID))(t)
	testutil.Equal(t, "status", checkout.InProgress, c.Status)
}

func TestARefundIsMadeOnceAfterItsKeyIsForgotten(t *testing.T) {
	s := newShop(t, secretKey)
	number := s.pay(token("pm_card_visa")).Order.Number
	postage := checkout.RefundRequest{ID: "late", Shipping: true}
	s.stripe.with(func() { s.stripe.faults["POST /refunds"] = answerLost })
	_, err := s.CheckoutService().Refund(t.Context(), number, postage)
	testutil.Equal(t, "the first try", checkout.CodeRefundPending, catalog.CodeOf(err))
	s.stripe.with(func() { clear(s.stripe.answers) })
	testutil.Must(s.CheckoutService().Refund(t.Context(), number, postage))(t)
	testutil.Equal(t, "money", total-500, s.stripe.taken())
}

func TestAmounts(t *testing.T) {
	for price, want := range map[[2]string]int64{
		{"12.50", "EUR"}: 1250, {"500", "JPY"}: 500, {"500", "ISK"}: 50000, {"500", "UGX"}: 50000,
		{"5000", "MGA"}: 5000, {"5000.20", "MGA"}: 0, {"500", "HUF"}: 50000, {"5.120", "KWD"}: 5120, {"0.10", "USD"}: 0,
	} {
		s, amount := newShop(t, secretKey), testutil.Must(catalog.ParseMoney(price[0], price[1]))(t)
		id, err := s.gateway.Charge(t.Context(), checkout.Charge{ID: "c", Amount: amount, Instrument: token("pm_card_visa")})
		testutil.Equal(t, amount.String(), []any{want, want == 0}, []any{s.stripe.taken(), errors.As(err, new(*checkout.Decline))})
		if err == nil {
			testutil.Must(s.gateway.Refund(t.Context(), checkout.Credit{ID: "r", PaymentID: id, Amount: amount}))(t)
			testutil.Equal(t, amount.String()+", refunded", 0, s.stripe.taken())
		}
	}
}

func TestWebhook(t *testing.T) {
	s := newShop(t, secretKey)
	c := s.pay(token("pm_card_threeDSecure2Required"))
	testutil.Equal(t, "the checkout", []any{checkout.RequiresEscalation, "https://bank.example/pi_1"}, []any{c.Status, c.ContinueURL})
	send := func(in intent, handlerSecret, secret string, at time.Time) (status int, placed bool) {
		body, _ := json.Marshal(object{"api_version": "2020-08-27", "type": "payment_intent.succeeded", "data": object{"object": in}})
		r, w := httptest.NewRequest(http.MethodPost, "/stripe", bytes.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Stripe-Signature", stripe.GenerateTestSignedPayload(&stripe.UnsignedPayload{Payload: body, Secret: secret, Timestamp: at}).Header)
		s.gateway.Webhook(handlerSecret).ServeHTTP(w, r)
		_, err := s.OrderFinder().OrderByNumber(t.Context(), "1001")
		return w.Code, err == nil
	}
	want := func(reason string, status int, placed bool) func(int, bool) {
		return func(gotStatus int, gotPlaced bool) {
			t.Helper()
			testutil.Equal(t, reason, []any{status, placed}, []any{gotStatus, gotPlaced})
		}
	}
	now := time.Now()
	want("an event that Stripe's API does not bear out", 500, false)(send(*s.stripe.intents["pi_1"], signingSecret, signingSecret, now))
	paid := s.stripe.authenticate(c.ContinueURL, true)
	want("a wrong signature", 400, false)(send(paid, signingSecret, "whsec_other", now))
	want("an old signature", 400, false)(send(paid, signingSecret, signingSecret, now.Add(-time.Hour)))
	want("no secret", 500, false)(send(paid, "", "", now))
	want("a payment that is not the store's", 200, false)(send(intent{ID: "pi_9"}, signingSecret, signingSecret, now))
	want("the event", 200, true)(send(paid, signingSecret, signingSecret, now))
	want("the event again", 200, true)(send(paid, signingSecret, signingSecret, now))
	testutil.Equal(t, "orders", 1, len(testutil.Must(s.OrderBook().List(t.Context(), order.Query{Limit: 9}))(t)))
}
