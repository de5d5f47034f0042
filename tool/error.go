package tool

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/storetools/storetools/tool/internal/schema"
)

var (
	// ErrUnknownTool is returned by [Registry.Call] for a tool that does not
	// exist or is switched off. The two look the same to a caller.
	ErrUnknownTool = errors.New("unknown tool")

	// ErrInternal is in the chain of an [Error] that stands in for a panic, or
	// for an error that was not meant for the model.
	ErrInternal = errors.New("internal error")
)

// An Error is a failure that the caller is meant to see.
//
// When a tool's function, a check or a middleware returns an error, the
// Registry looks along its chain for an *Error, and then for an error with a
// method
//
//	Public() string
//
// which gives the message. Any other error may hold secrets, so it goes to the
// Registry's logger and the model is told only that the call failed. To show a
// message and also log a cause, as for an outage, combine the two with [errors.Join].
type Error struct {
	// Message says what went wrong and what to do about it. The result of the
	// call is {"error": Message}.
	Message string
	// Document, if not nil, is the result instead. It may be [Text].
	Document any
	// Problems lists the mistakes in the arguments, when they are the cause.
	Problems []Problem

	// Code, if not zero, makes this a protocol error: [Registry.Call] returns
	// it in place of a result, and a transport sends it as a JSON-RPC error
	// with this code, Message and Data.
	Code int
	Data any
	// Status and Header are for the HTTP response that carries a protocol error.
	Status int
	Header http.Header
	// Scopes, with a Status of 401 or 403, are those that the client should ask
	// for before it tries again. See [SignIn].
	Scopes []string

	// Err is the cause, if any, for middleware to read. It is never shown to the
	// caller. To have a cause logged, join it with the Error instead.
	Err error
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Public returns the message, which marks it as fit for the caller to see.
func (e *Error) Public() string { return e.Message }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an [*Error] with a message for the model, formatted as by
// [fmt.Errorf]. The text of an error wrapped with %w is part of that message.
func Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{Message: err.Error(), Err: err}
}

// A Problem is one mistake in a call's arguments.
type Problem struct {
	// Path locates the mistake, as in "cart.line_items[0].quantity". It is
	// empty for the arguments as a whole.
	Path string
	// Message is a sentence for the model, which includes the path.
	Message string
	// Missing reports that a required argument was left out.
	Missing bool
}

func argumentError(problems []schema.Problem) *Error {
	e := &Error{Problems: make([]Problem, len(problems))}
	for i, p := range problems {
		e.Problems[i] = Problem(p)
	}
	e.Message = messageOf(e.Problems)
	return e
}

func messageOf(problems []Problem) string {
	sentences := make([]string, len(problems))
	for i, p := range problems {
		sentences[i] = p.Message
	}
	return strings.Join(sentences, " ")
}

// A public error has a message that is fit for the caller to see.
type public interface {
	error
	Public() string
}

// A publicError is a fixed message for the caller.
type publicError string

func (e publicError) Error() string  { return string(e) }
func (e publicError) Public() string { return string(e) }

// hidesCause reports whether err joins several errors, not all of them public.
func hidesCause(err error) bool {
	var joined interface{ Unwrap() []error }
	return errors.As(err, &joined) && slices.ContainsFunc(joined.Unwrap(), func(err error) bool {
		return !errors.As(err, new(public))
	})
}

// visible returns the part of err that was written for the caller, as a new
// Error, or nil if there is none.
func visible(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		c := *e
		if err != error(e) && hidesCause(err) { //nolint:errorlint // a bare Error has its cause already
			c.Err = err
		}
		return &c
	}
	if p, ok := errors.AsType[public](err); ok {
		return &Error{Message: p.Public(), Err: err}
	}
	return nil
}

// explain returns what the caller may know of err.
func explain(ctx context.Context, t *Tool, err error) *Error {
	e := visible(err)
	if e != nil {
		if e.Message != "" || e.Document != nil || e.Code != 0 {
			return e
		}
		err = errors.Join(errors.New("an error for the model has no message"), e.Err)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		e = &Error{Message: "The call took too long.", Err: err}
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		e = &Error{Message: "The call was canceled.", Err: err}
	default:
		e = &Error{Message: "The tool failed because of an internal error.", Err: fmt.Errorf("%w: %w", ErrInternal, err)}
	}
	if t.Is(ReadOnly) || t.Is(Idempotent) {
		e.Message += " It is safe to try again."
	} else {
		e.Message += " Check whether it took effect before you repeat it."
	}
	return e
}
