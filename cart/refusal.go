package cart

import (
	"fmt"

	"github.com/storetools/storetools/catalog"
)

// A Refusal is the error for a change that broke a rule. Nothing was changed.
type Refusal struct {
	Code    catalog.Code // one of the constants below
	Message string       // worded for an agent; a page words its own from the other fields
	Limit   int          // the bound that was passed, if that is the cause
	Cart    *Cart        // as it is
}

// The codes of a [Refusal].
const (
	CodeUnknownVariant  catalog.Code = "unknown_variant"
	CodeUnknownLine     catalog.Code = "unknown_line"
	CodeInvalidQuantity catalog.Code = "invalid_quantity"
	CodeTooManyLines    catalog.Code = "too_many_lines"
	CodeTooLong         catalog.Code = "too_long"       // the attributes, the note, the codes or the buyer
	CodeInvalidPlan     catalog.Code = "invalid_plan"   // a selling plan is unknown, or is required and missing
	CodeDeclined        catalog.Code = "declined"       // by the platform that holds the cart, under rules of its own
	CodeNotEmpty        catalog.Code = "cart_not_empty" // from [Session.Start]
	CodeStale           catalog.Code = "cart_changed"   // from [Session.Replace]
	CodeWrongCart       catalog.Code = "wrong_cart"     // from [Session.Replace]
)

func refuse(code catalog.Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (r *Refusal) limited(limit int) *Refusal { r.Limit = limit; return r }

func (r *Refusal) Error() string { return r.Message }

// ErrorCode returns the code, for [catalog.CodeOf].
func (r *Refusal) ErrorCode() catalog.Code { return r.Code }

// Public returns the message, and marks it as fit for a model to read.
func (r *Refusal) Public() string { return r.Message }
