package shopify

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
)

// The codes of this backend's errors.
const (
	codeNoShop       catalog.Code = "no_shop"
	codeLocked       catalog.Code = "shop_locked"
	codeUnauthorized catalog.Code = "unauthorized"
	codeInactive     catalog.Code = "shop_inactive"
	codeRejected     catalog.Code = "rejected"
	codeBadRequest   catalog.Code = "bad_request"
	codeTooComplex   catalog.Code = "too_complex"
	codeDenied       catalog.Code = "access_denied"
	codeUnconfirmed  catalog.Code = "cart_unconfirmed"
	codeTooDeep      catalog.Code = "too_deep"
	codeTooManyCodes catalog.Code = "too_many_codes"
)

// An outcome is what a failure says about whether the request took effect.
type outcome int

const (
	refused   outcome = iota // it did not, and never will
	throttled                // it did not, but may later
	unknown                  // it may have
)

// A failure is a request that gave no usable data.
type failure struct {
	public   *catalog.Error
	cause    error // for the log
	outcome  outcome
	wait     time.Duration // the least that Shopify asks for
	badToken bool
}

func fail(o outcome, code catalog.Code, format string, args ...any) *failure {
	return &failure{outcome: o, public: &catalog.Error{Code: code, Message: fmt.Sprintf(format, args...)}}
}

func (f *failure) code() catalog.Code { return f.public.Code }

func (f *failure) Error() string {
	if f.cause == nil {
		return "shopify: " + f.public.Message
	}
	return "shopify: " + f.public.Message + " (" + f.cause.Error() + ")"
}

func (f *failure) Unwrap() []error {
	if f.cause == nil {
		return []error{f.public}
	}
	return []error{f.public, f.cause}
}

func unreachable(cause error) *failure {
	f := fail(unknown, catalog.CodeUnavailable, "Shopify could not be reached, or its reply could not be read. Try again in a moment.")
	if dns, ok := errors.AsType[*net.DNSError](cause); ok && dns.IsNotFound {
		f = noShop()
	}
	f.cause = cause
	return f
}

func noShop() *failure {
	return fail(refused, codeNoShop, "There is no Shopify shop at that domain. Give the shop's myshopify.com domain.")
}

var secretPattern = regexp.MustCompile(`(?i)(/Cart/|/cart/c/|\b(?:key|cart)=)[^\s"'\\]+`)

// scrub makes a message of Shopify's fit to pass on: it may quote the variables.
func scrub(message string) string {
	message = fmt.Sprintf("%.300s", secretPattern.ReplaceAllString(message, "$1…"))
	return strings.TrimRight(message, ". ") + "."
}
