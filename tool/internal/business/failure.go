package business

import (
	"errors"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
)

// Refusal returns the response for an error that is an outcome of business,
// after which nothing has changed. For any other it returns nil.
func Refusal(err error) *ucp.Failure {
	if r, ok := errors.AsType[*cart.Refusal](err); ok {
		return ucp.Fail(r.Code, ucp.Recoverable, r.Message)
	}
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		switch e.Code {
		case "not_found", "out_of_stock":
			return ucp.Fail(e.Code, ucp.Unrecoverable, e.Message)
		case "missing", "invalid":
			return ucp.Fail(e.Code, ucp.Recoverable, e.Message)
		}
	}
	return nil
}

// Explain returns the response for a tool's failure.
func Explain(e *tool.Error) *ucp.Failure {
	if f := Refusal(e); f != nil {
		return f
	}
	f := ucp.Fail("failed", ucp.Recoverable, e.Message)
	if cause, ok := errors.AsType[*catalog.Error](e); ok {
		f.Messages[0].Code = cause.Code
	}
	if len(e.Problems) > 0 {
		f.Messages = nil
	}
	for _, p := range e.Problems {
		m := ucp.Message{Type: "error", Code: "invalid", Content: p.Message, Severity: ucp.Recoverable}
		if p.Missing {
			m.Code = "missing"
		}
		f.Messages = append(f.Messages, m)
	}
	return f
}
