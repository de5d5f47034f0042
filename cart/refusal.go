package cart

import (
	"fmt"

	"github.com/storetools/storetools/catalog"
)

// A Refusal is the error for a change that broke a rule. Nothing was changed.
type Refusal struct {
	Code    catalog.Code // the rule that was broken, such as [CodeUnknownVariant]
	Message string       // written for an agent; a page writes its own from the other fields
	Limit   int          // the limit that was exceeded, if that is the cause
	Cart    *Cart        // the cart, unchanged
}

// The codes of a [Refusal].
const (
	CodeUnknownVariant  catalog.Code = "unknown_variant"  // the store sells no such variant
	CodeUnknownLine     catalog.Code = "unknown_line"     // an entry matches no line of the cart
	CodeInvalidQuantity catalog.Code = "invalid_quantity" // a quantity is too small or too large
	CodeTooManyLines    catalog.Code = "too_many_lines"   // the cart or the edit has too many lines
	CodeTooLong         catalog.Code = "too_long"         // the attributes, the note, the codes or the buyer are over a limit
	CodeInvalidPlan     catalog.Code = "invalid_plan"     // a selling plan is unknown, or is required and missing
	CodeDeclined        catalog.Code = "declined"         // the platform that holds the cart refused, under rules of its own
	CodeNotEmpty        catalog.Code = "cart_not_empty"   // [Session.Start] found lines in the cart
	CodeStale           catalog.Code = "cart_changed"     // [Session.Replace] found that the agent has not seen the latest change
	CodeWrongCart       catalog.Code = "wrong_cart"       // [Session.Replace] was given the id of another cart
)

func refuse(code catalog.Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (r *Refusal) limited(limit int) *Refusal { r.Limit = limit; return r }

// Error returns the message.
func (r *Refusal) Error() string { return r.Message }

// ErrorCode returns the code, for [catalog.CodeOf].
func (r *Refusal) ErrorCode() catalog.Code { return r.Code }

// Public returns the message, and marks it as fit for a model to read.
func (r *Refusal) Public() string { return r.Message }
