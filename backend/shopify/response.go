package shopify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/wait"
)

// A problem is one of a response's errors.
type problem struct {
	Message    string
	Path       []any
	Extensions struct{ Code, RequiredAccess string }
}

// problems is the "errors" of a response, which is an array with status 200, an
// object with 400, and a string with the others.
type problems []problem

func (p *problems) UnmarshalJSON(data []byte) error {
	var text string
	switch data[0] {
	case '"':
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
	case '{':
		text = string(data)
	default:
		return json.Unmarshal(data, (*[]problem)(p))
	}
	*p = problems{{Message: text}}
	return nil
}

type response struct {
	Data       json.RawMessage
	Errors     problems
	Extensions struct {
		Cost struct {
			RequestedQueryCost float64
			ThrottleStatus     struct{ CurrentlyAvailable, RestoreRate float64 }
		}
	}
}

// decode puts a reply's data in out, or says why it has none. Partial data is a
// failure, since a list with gaps would look complete. The exception is data that
// lacks only optional fields.
func (a *api) decode(r reply, token string, out any) *failure {
	var body response
	syntaxErr := json.Unmarshal(r.body, &body)
	var grave, slight problems // slight ones are about optional fields
	for _, p := range body.Errors {
		if token != "" {
			p.Message = strings.ReplaceAll(p.Message, token, "…")
		}
		if field, denied := p.deniedField(); denied && a.deny(field) || p.inSuggestions() {
			slight = append(slight, p)
		} else {
			grave = append(grave, p)
		}
	}
	if body.Errors = grave; len(slight) > 0 && !onlyLacks(body.Data, slight) {
		body.Errors = append(body.Errors, slight...)
	}
	var first problem
	if len(body.Errors) > 0 {
		first = body.Errors[0]
	}
	switch {
	case r.status != http.StatusOK:
		f := a.statusFailure(r.status, first.Message)
		f.wait = wait.RetryAfter(r.header)
		return f
	case bytes.HasPrefix(bytes.TrimSpace(r.body), []byte("<")): // some other site's page
		return noShop()
	case syntaxErr != nil:
		return unreachable(syntaxErr)
	case len(body.Errors) > 0:
		return a.problemFailure(first, &body)
	case !body.hasData():
		return a.statusFailure(http.StatusBadGateway, "")
	}
	if err := json.Unmarshal(body.Data, out); err != nil {
		return unreachable(err)
	}
	return nil
}

// inSuggestions reports whether p is about a predictive search, which Shopify does
// not offer in every language.
func (p problem) inSuggestions() bool {
	return len(p.Path) == 1 && (p.Path[0] == "byName" || p.Path[0] == "byCode")
}

func (r *response) hasData() bool { return len(r.Data) > 0 && string(r.Data) != "null" }

func (a *api) statusFailure(status int, message string) *failure {
	switch {
	case status == http.StatusTooManyRequests:
		return fail(throttled, catalog.CodeThrottled, "Shopify is limiting requests. Try again in a few seconds.")
	case status >= 500:
		return fail(unknown, catalog.CodeUnavailable, "Shopify had an internal error. Try again in a moment.")
	case strings.Contains(message, "channel is locked"), status == http.StatusUnauthorized && a.header == "":
		return fail(refused, codeLocked, "The shop is behind a password. Its owner can remove that, or the app can set shopify.Options.PrivateToken or PublicToken.")
	case status == http.StatusUnauthorized:
		f := fail(refused, codeUnauthorized, "Shopify refused the token from shopify.Options.%s. Check that it is a current token of that kind, for this shop.", a.option)
		if f.badToken = true; a.option == "AdminToken" {
			f.public.Message += " A new app's token lasts a day: set ClientID and ClientSecret in its place."
		}
		return f
	case status == http.StatusPaymentRequired:
		return fail(refused, codeInactive, "The shop is frozen. Its owner has to settle its bill with Shopify.")
	case status == http.StatusForbidden && a.header != "":
		return fail(refused, codeUnauthorized, "Shopify denied access. Check the token in shopify.Options.%s and its scopes; if they are right, the shop's owner should ask Shopify.", a.option)
	case status == http.StatusForbidden, status == http.StatusLocked:
		return fail(refused, codeLocked, "Shopify has locked the shop. Its owner should ask Shopify why.")
	case status == 430:
		return fail(refused, codeRejected, "Shopify took the request for a bot's. The app should set shopify.Options.PrivateToken, and give each shopper's IP in their catalog.Buyer.")
	case status == http.StatusNotFound, status < 400:
		return noShop()
	}
	return fail(refused, codeBadRequest, "Shopify refused the request with status %d: %s", status, scrub(message))
}

func (a *api) problemFailure(p problem, r *response) *failure {
	var f *failure
	_, denied := p.deniedField()
	switch code := p.Extensions.Code; {
	case code == "THROTTLED":
		f = a.statusFailure(http.StatusTooManyRequests, "")
		if cost := r.Extensions.Cost; cost.ThrottleStatus.RestoreRate > 0 {
			lack := max(0, cost.RequestedQueryCost-cost.ThrottleStatus.CurrentlyAvailable)
			f.wait = time.Duration(lack / cost.ThrottleStatus.RestoreRate * float64(time.Second))
		}
	case code == "INTERNAL_SERVER_ERROR", code == "TIMEOUT":
		return a.statusFailure(http.StatusInternalServerError, "")
	case code == "UNAUTHORIZED":
		f = a.statusFailure(http.StatusUnauthorized, "")
	case code == "SHOP_INACTIVE":
		f = fail(refused, codeInactive, "The shop is not active. Its owner has to reopen it.")
	case code == "MAX_COMPLEXITY_EXCEEDED" && a.header == "":
		f = fail(refused, codeTooComplex, "Shopify does not allow this request without a token. The app should set shopify.Options.PrivateToken or PublicToken.")
	case denied && strings.Contains(p.Message, "not approved"):
		f = fail(refused, codeDenied, "Shopify denied access: %s The app needs %s.", scrub(p.Message), customerData)
	case denied:
		f = fail(refused, codeDenied, "Shopify denied access: %s The app needs that access for what it gives in shopify.Options.%s.",
			scrub(cmp.Or(p.Extensions.RequiredAccess, p.Message)), cmp.Or(a.option, "PrivateToken"))
	default:
		f = fail(refused, codeBadRequest, "Shopify refused the request: %s", scrub(p.Message))
	}
	// Some of a request's mutations may have run before another was throttled.
	if f.outcome == throttled && strings.Contains(string(r.Data), `"cart"`) {
		f.outcome = unknown
	}
	return f
}
