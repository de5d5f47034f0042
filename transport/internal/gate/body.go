package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/tool"
)

var errTooLarge = &tool.Error{Status: http.StatusRequestEntityTooLarge, Message: "the request is larger than the limit of 4 MiB"}

// Excess refuses a message that is past a limit of size or nesting.
func Excess(message []byte) *tool.Error {
	if len(message) > jsonenc.MaxBytes {
		return errTooLarge
	}
	if excess := jsonenc.Excess(message); excess != "" {
		return &tool.Error{Status: http.StatusBadRequest, Message: "the request is " + excess}
	}
	return nil
}

// ReadBody reads the request's body, and refuses one that is past a limit or
// that takes too long to arrive.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, *tool.Error) {
	if r.ContentLength > jsonenc.MaxBytes {
		return nil, errTooLarge
	}
	if r.Body == nil {
		return nil, nil
	}
	timed := limitRead(w, r)
	body, err := readAll(http.MaxBytesReader(w, r.Body, jsonenc.MaxBytes), r.ContentLength)
	if err != nil {
		if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return nil, &tool.Error{Status: errTooLarge.Status, Message: fmt.Sprintf("the request is larger than %d bytes", tooLarge.Limit)}
		}
		return nil, &tool.Error{Status: http.StatusBadRequest, Message: "the request's body could not be read"}
	}
	if timed {
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // or it would cancel a long call
	}
	return body, Excess(body)
}

// readAll is [io.ReadAll] with no room to spare when length is right, which it
// need not be: a client can overstate it, and middleware that decompresses a body
// can leave it stale.
func readAll(r io.Reader, length int64) ([]byte, error) {
	body := make([]byte, 0, min(max(length, 0), 32<<10)+1)
	for {
		n, err := r.Read(body[len(body):cap(body)])
		if body = body[:len(body)+n]; err == io.EOF {
			return body, nil
		} else if err != nil {
			return nil, err
		}
		if len(body) == cap(body) {
			body = slices.Grow(body, max(len(body), bytes.MinRead))
		}
	}
}
