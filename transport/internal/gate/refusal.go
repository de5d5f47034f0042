package gate

import (
	"errors"
	"net/http"

	"github.com/storetools/storetools/tool"
)

// Unidentified returns the refusal for an error from the app's Identify function. Only a
// [tool.Error] or a message marked as public is shown, as any other may quote
// the credential.
func Unidentified(err error) *tool.Error {
	refusal := tool.Error{Message: "the request's credentials are missing or not valid"}
	if e, ok := errors.AsType[*tool.Error](err); ok {
		refusal = *e
	} else if e, ok := errors.AsType[publicError](err); ok {
		refusal.Message = e.Public()
	}
	if refusal.Status == 0 {
		refusal.Status = http.StatusUnauthorized
	}
	return &refusal
}

type publicError interface {
	error
	Public() string
}

// Apply adds the headers of e to those of a response, and returns the status to
// send, which is fallback if e names none.
func Apply(header http.Header, e *tool.Error, fallback int) (status int) {
	for name, values := range e.Header {
		for _, v := range values {
			header.Add(name, v)
		}
	}
	switch {
	case e.Status == 0:
		return fallback
	case e.Status < 200 || e.Status > 599: // net/http may panic, on a goroutine of go-sdk's.
		return http.StatusInternalServerError
	}
	return e.Status
}
