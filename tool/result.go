package tool

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/storetools/storetools/internal/jsonenc"
)

// Text is a result in prose. It is sent as it is, not encoded as JSON. A tool
// that returns a document at some times and Text at others has the result type any.
type Text string

// A Result is the outcome of a call, for the model to read.
type Result struct {
	// Text is the whole result in valid UTF-8: compact JSON, or prose.
	Text string
	// Structured reports that Text is a JSON object which a transport should
	// also send as structured content.
	Structured bool
	// IsError reports that the call failed, and that Text says why.
	IsError bool
	// Err is the failure behind IsError, for middleware and tests. Transports
	// do not send it.
	Err *Error

	// Attachments follow Text. See [Attach].
	Attachments []Attachment
	// Meta holds values in JSON for the client, and not for the model. See [SetMeta].
	Meta map[string]json.RawMessage
	// Question, if not nil, is what the person must answer before the call can
	// finish. IsError is then set too. Only [Registry.Step] returns such a result.
	Question *Question
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// maxPooled keeps one huge result from pinning its buffer.
const maxPooled = 256 << 10

func newResult(t *Tool, v any) (*Result, error) {
	if text, ok := v.(Text); ok {
		return &Result{Text: validUTF8(string(text))}, nil
	}
	text, err := encode(v)
	if err != nil {
		// Not wrapped: nothing that a MarshalJSON method returns is for the model.
		return nil, fmt.Errorf("encoding the result: %s", err.Error())
	}
	// The encoder mends strings, but not the output of a json.Marshaler.
	return &Result{Text: validUTF8(text), Structured: text[0] == '{' && !t.Is(TextOnly)}, nil
}

func encode(v any) (string, error) {
	if raw, ok := v.(json.RawMessage); ok && jsonenc.IsCompact(raw) {
		return string(raw), nil // the encoder would take longer over it than over a struct
	}
	buf := buffers.Get().(*[]byte)
	data, err := jsonenc.Append((*buf)[:0], v)
	text := string(data)
	if cap(data) <= maxPooled {
		*buf = data
		buffers.Put(buf)
	}
	return text, err
}

func validUTF8(s string) string {
	if utf8.ValidString(s) { // several times faster than ToValidUTF8's own scan
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
