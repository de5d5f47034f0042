package business

import (
	"cmp"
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
		case catalog.CodeNotFound, catalog.CodeOutOfStock:
			return ucp.Fail(e.Code, ucp.Unrecoverable, e.Message)
		case catalog.CodeMissing, catalog.CodeInvalid:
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
	f := ucp.Fail(cmp.Or(catalog.CodeOf(e), "failed"), ucp.Recoverable, e.Message)
	if len(e.Problems) > 0 {
		f.Messages = nil
	}
	for _, p := range e.Problems {
		m := ucp.Error(catalog.CodeInvalid, ucp.Recoverable, p.Message)
		if p.Missing {
			m.Code = catalog.CodeMissing
		}
		f.Messages = append(f.Messages, m)
	}
	return f
}
