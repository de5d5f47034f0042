package gate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/tool"
)

// The refusals of a request that is past a limit.
var (
	ErrTooLarge = &tool.Error{Status: http.StatusRequestEntityTooLarge, Message: "the request is larger than 4 MiB"}
	ErrTooDeep  = &tool.Error{Status: http.StatusBadRequest, Message: "the request nests more than 64 objects and arrays deep"}
)

// ReadBody reads the request's body, and refuses one that is past a limit.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, *tool.Error) {
	if r.ContentLength > jsonenc.MaxBytes {
		return nil, ErrTooLarge
	}
	if r.Body == nil {
		return nil, nil
	}
	body, err := readAll(http.MaxBytesReader(w, r.Body, jsonenc.MaxBytes), r.ContentLength)
	if err != nil {
		if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return nil, &tool.Error{Status: ErrTooLarge.Status, Message: fmt.Sprintf("the request is larger than %d bytes", tooLarge.Limit)}
		}
		return nil, &tool.Error{Status: http.StatusBadRequest, Message: "the request's body could not be read"}
	}
	if jsonenc.DeeperThan(body, jsonenc.MaxDepth) {
		return nil, ErrTooDeep
	}
	return body, nil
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
