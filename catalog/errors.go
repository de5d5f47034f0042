package catalog

import (
	"errors"
	"fmt"
)

// A Code is the kind of an [Error], in snake_case. Programs act on the code, and
// people read the message. A package that has more to say declares further codes.
type Code string

// The codes that several packages share.
const (
	CodeNotFound            Code = "not_found"            // the thing does not exist, or not for this caller
	CodeMissing             Code = "missing"              // something that is needed was not given
	CodeInvalid             Code = "invalid"              // something that was given cannot be used
	CodeOutOfStock          Code = "out_of_stock"         // the goods cannot be bought now
	CodeTooBroad            Code = "too_broad"            // the backend cannot search that far
	CodeThrottled           Code = "throttled"            // the caller has to wait before trying again
	CodeInvalidImage        Code = "invalid_image"        // a picture cannot be read, or is too large
	CodeUnavailable         Code = "unavailable"          // the platform behind the store did not answer
	CodeDatabaseUnavailable Code = "database_unavailable" // the store's database did not answer
	CodeFull                Code = "store_full"           // guests have stored all that they may
)

// ErrNotFound matches, under [errors.Is], every error that says that a
// product, collection, cart or other thing does not exist.
var ErrNotFound error = &Error{Code: CodeNotFound, Message: "Not found."}

// An Error is a failure that the caller should hear about, from any domain
// package or backend. Tools show its message to the model, whereas the text of
// other errors only reaches the log. So it holds no secret and no personal data.
type Error struct {
	Code    Code
	Message string // whole sentences: what went wrong and, if it can, what to do
}

// Errorf returns an [Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// NotFoundf returns an [Error] that matches [ErrNotFound].
func NotFoundf(format string, args ...any) error {
	return Errorf(CodeNotFound, format, args...)
}

// CodeOf returns the code of the first error in err's chain that has an ErrorCode
// method, as an [Error] does. It returns "" for nil, and for a failure that is not
// the caller's to know of, such as an outage.
func CodeOf(err error) Code {
	var coded interface{ ErrorCode() Code }
	if errors.As(err, &coded) {
		return coded.ErrorCode()
	}
	return ""
}

// ErrorCode returns the code, for [CodeOf].
func (e *Error) ErrorCode() Code { return e.Code }

func (e *Error) Error() string { return e.Message }

// Public returns the message, and marks it as fit for a model to read.
func (e *Error) Public() string { return e.Message }

// Is reports whether target is an Error with the same code.
func (e *Error) Is(target error) bool {
	t, ok := target.(*Error)
	return ok && t.Code == e.Code
}
