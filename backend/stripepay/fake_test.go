package stripepay_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A fake is the part of Stripe's API that the gateway uses, with state. It follows
// Stripe's documents on the lifecycle of a PaymentIntent, on idempotent requests,
// on refunds and on test cards, and knows nothing of the gateway.
type fake struct {
	*httptest.Server

	mu       sync.Mutex
	intents  map[string]*intent
	refunds  []*refund
	answers  map[string]answer // by idempotency key
	requests []request
	faults   map[string]fault // by the end of a path; each happens once
}

type intent struct {
	ID           string            `json:"id"`
	Amount       int64             `json:"amount"`
	Currency     string            `json:"currency"`
	Status       string            `json:"status"`
	ClientSecret string            `json:"client_secret"`
	Metadata     map[string]string `json:"metadata"`
	NextAction   any               `json:"next_action"`
	LastError    any               `json:"last_payment_error"`
	customer     string
}

type refund struct {
	ID       string            `json:"id"`
	Amount   int64             `json:"amount"`
	Intent   string            `json:"payment_intent"`
	Status   string            `json:"status"`
	Metadata map[string]string `json:"metadata"`
}

type request struct {
	method, uri, body string
	header            http.Header
}

type answer struct {
	request string
	status  int
	body    []byte
}

type fault int

const (
	requestLost fault = iota + 1
	answerLost
)

type object = map[string]any

func newFake(t *testing.T) *fake {
	f := &fake{intents: map[string]*intent{}, answers: map[string]answer{}, faults: map[string]fault{}}
	f.Server = httptest.NewServer(f)
	f.Config.SetKeepAlivesEnabled(false) // or net/http would repeat a request whose answer is lost
	t.Cleanup(f.Close)
	return f
}

// with runs fn on the fake's state.
func (f *fake) with(fn func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	fn()
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = r.ParseForm()
	f.requests = append(f.requests, request{r.Method, r.URL.RequestURI(), r.PostForm.Encode(), r.Header})
	end := r.Method + " " + r.URL.Path[strings.LastIndexByte(r.URL.Path, '/'):]
	fault := f.faults[end]
	if delete(f.faults, end); fault == requestLost {
		panic(http.ErrAbortHandler)
	}

	key, asked := r.Header.Get("Idempotency-Key"), r.URL.Path+"?"+r.Form.Encode()
	a, seen := f.answers[key]
	var body any
	switch {
	case r.Header.Get("Authorization") != "Bearer "+secretKey:
		a.status, body = http.StatusUnauthorized, problem("invalid_request_error", "", "Invalid API Key provided: "+r.Header.Get("Authorization"))
	case seen && a.request != asked:
		a.status, body = http.StatusBadRequest, problem("idempotency_error", "", "The key was used with other parameters.")
	case !seen:
		a.status, body = f.route(r.Method, strings.Split(strings.TrimPrefix(r.URL.Path, "/v1/"), "/"), r.Form)
	}
	if body != nil {
		a.body, _ = json.Marshal(body)
	}
	if !seen && key != "" {
		f.answers[key] = answer{asked, a.status, a.body}
	}
	if fault == answerLost {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body)
}

func problem(typ, code, message string) object {
	return object{"error": object{"type": typ, "code": code, "message": message}}
}

func invalid(code, message string) (int, any) {
	return http.StatusBadRequest, problem("invalid_request_error", code, message)
}

func metadata(form url.Values) map[string]string {
	values := map[string]string{}
	for name := range form {
		if key, ok := strings.CutPrefix(name, "metadata["); ok {
			values[strings.TrimSuffix(key, "]")] = form.Get(name)
		}
	}
	return values
}

// savedCard is attached to a customer.
const savedCard, customer = "pm_saved", "cus_1"

func (f *fake) route(method string, path []string, form url.Values) (int, any) {
	amount, _ := strconv.ParseInt(form.Get("amount"), 10, 64)
	switch {
	case path[0] == "payment_methods" && path[1] == savedCard:
		return http.StatusOK, object{"id": savedCard, "customer": customer}
	case path[0] == "refunds" && method == http.MethodGet:
		return http.StatusOK, object{"object": "list", "has_more": false, "data": f.refundsOf(form.Get("payment_intent"))}
	case path[0] == "refunds":
		return f.refund(form.Get("payment_intent"), amount, metadata(form))
	case len(path) == 1 && amount < 50:
		return invalid("amount_too_small", "The amount is too small.")
	case len(path) == 1:
		id := fmt.Sprint("pi_", len(f.intents)+1)
		f.intents[id] = &intent{
			ID: id, Amount: amount, Currency: form.Get("currency"), Status: "requires_payment_method",
			ClientSecret: id + "_secret_x", Metadata: metadata(form), customer: form.Get("customer"),
		}
		return http.StatusOK, f.intents[id]
	}
	in := f.intents[path[1]]
	switch {
	case in == nil:
		return http.StatusNotFound, problem("invalid_request_error", "resource_missing", "No such object: "+path[1])
	case len(path) == 2:
	case !strings.HasPrefix(in.Status, "requires_"):
		return invalid("payment_intent_unexpected_state", "The PaymentIntent has the status "+in.Status+".")
	case path[2] == "cancel":
		in.Status, in.NextAction, in.LastError = "canceled", nil, nil
	default:
		return in.confirm(form)
	}
	return http.StatusOK, in
}

func (in *intent) confirm(form url.Values) (int, any) {
	switch method := form.Get("payment_method"); {
	case method == savedCard && in.customer != customer:
		return invalid("parameter_missing", "The PaymentMethod belongs to a Customer.")
	case method == "pm_card_visa", method == savedCard, form.Get("payment_method_data[shared_payment_granted_token]") == "spt_1":
		in.Status = "succeeded"
	case method == "pm_slow":
		in.Status = "processing"
	case method == "pm_card_chargeDeclined":
		refusal := problem("card_error", "card_declined", "Your card was declined.")
		in.LastError = refusal["error"]
		return http.StatusPaymentRequired, refusal
	case method == "pm_card_threeDSecure2Required" && form.Has("return_url"):
		in.Status, in.NextAction = "requires_action", object{"type": "redirect_to_url", "redirect_to_url": object{"url": "https://bank.example/" + in.ID}}
	case method == "pm_card_threeDSecure2Required":
		in.Status, in.NextAction = "requires_action", object{"type": "use_stripe_sdk"}
	default:
		return invalid("resource_missing", "No such PaymentMethod: "+method)
	}
	return http.StatusOK, in
}

// authenticate is the buyer at their bank's page. It returns the intent.
func (f *fake) authenticate(page string, pass bool) (after intent) {
	f.with(func() {
		in := f.intents[page[strings.LastIndexByte(page, '/')+1:]]
		if in.Status == "requires_action" && pass {
			in.Status = "succeeded"
		} else if in.Status == "requires_action" {
			in.Status, in.LastError = "requires_payment_method", problem("invalid_request_error", "payment_intent_authentication_failure", "Authentication failed.")["error"]
		}
		in.NextAction, after = nil, *in
	})
	return after
}

func (f *fake) refundsOf(intentID string) []*refund {
	list := []*refund{}
	for _, r := range f.refunds {
		if r.Intent == intentID {
			list = append(list, r)
		}
	}
	return list
}

func (f *fake) refund(intentID string, amount int64, metadata map[string]string) (int, any) {
	in := f.intents[intentID]
	if in == nil || in.Status != "succeeded" {
		return invalid("resource_missing", "The PaymentIntent has no successful charge.")
	}
	left := in.Amount
	for _, r := range f.refundsOf(intentID) {
		left -= r.Amount
	}
	if amount > left {
		return invalid("amount_too_large", "The refund is greater than the unrefunded amount.")
	}
	f.refunds = append(f.refunds, &refund{fmt.Sprint("re_", len(f.refunds)+1), amount, intentID, "succeeded", metadata})
	return http.StatusOK, f.refunds[len(f.refunds)-1]
}

// taken returns what has been paid, less what has been refunded.
func (f *fake) taken() (total int64) {
	f.with(func() {
		for _, in := range f.intents {
			if in.Status == "succeeded" {
				total += in.Amount
			}
		}
		for _, r := range f.refunds {
			total -= r.Amount
		}
	})
	return total
}
