package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/tool"
)

var (
	errTooLarge = &tool.Error{Status: http.StatusRequestEntityTooLarge, Message: "the request is larger than the limit of 4 MiB"}
	errBusy     = &tool.Error{
		Status:  http.StatusServiceUnavailable,
		Header:  http.Header{"Retry-After": {"1"}},
		Message: "the server has too many large requests at once, so this one was not run; send it again",
	}
)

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
// that takes too long to arrive. The caller releases the hold once it has
// answered, even with a refusal.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, *Hold, *tool.Error) {
	if r.ContentLength > jsonenc.MaxBytes {
		return nil, nil, errTooLarge
	}
	if r.Body == nil {
		return nil, nil, nil
	}
	timed := limitRead(w, r)
	body, hold, err := readAll(w, r)
	if !hold.keep() {
		return nil, hold, errBusy
	}
	if err != nil {
		if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return nil, hold, &tool.Error{Status: errTooLarge.Status, Message: fmt.Sprintf("the request is larger than %d bytes", tooLarge.Limit)}
		}
		return nil, hold, &tool.Error{Status: http.StatusBadRequest, Message: "the request's body could not be read"}
	}
	if timed {
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // or it would cancel a long call
	}
	return body, hold, Excess(body)
}

// readAll takes memory only as the body arrives. The Content-Length is no more
// than a hint: a client can overstate it, and middleware that decompresses a body
// can leave it stale.
func readAll(w http.ResponseWriter, r *http.Request) (body []byte, hold *Hold, err error) {
	in := http.MaxBytesReader(w, r.Body, jsonenc.MaxBytes)
	body = make([]byte, 0, min(max(r.ContentLength, 0), Small/2)+1) // one more, to meet the end
	for {
		n, err := in.Read(body[len(body):cap(body)])
		if body = body[:len(body)+n]; err == io.EOF {
			return body, hold, nil
		} else if err != nil {
			return nil, hold, err
		}
		if len(body) < cap(body) {
			continue
		}
		size := min(max(2*len(body), bytes.MinRead), jsonenc.MaxBytes+1)
		if stated := int(r.ContentLength); stated >= len(body) {
			size = min(size, stated+1)
		}
		if size > Small+1 && hold == nil {
			hold = requests.start(func() { _ = http.NewResponseController(w).SetReadDeadline(time.Now()) })
		}
		if hold != nil && !hold.grow(size) {
			return nil, hold, errBusy
		}
		body = append(make([]byte, 0, size), body...)
	}
}
