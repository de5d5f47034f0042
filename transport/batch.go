package transport

import (
	"bytes"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/tool"
)

// A batch, which only protocols before 2025-06-18 have, must not cost much more
// than one request does. So its messages are served one at a time, and those that
// remain once it has taken long or its answers are large are refused without being run.
const (
	maxBatch        = 64
	maxBatchAnswers = 1 << 20
	maxBatchTime    = 200 * time.Millisecond
)

func isBatch(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) }

func (h *handler) serveBatch(w *response, r *http.Request, body []byte) {
	messages, problem := splitBatch(r, body)
	if problem != "" {
		h.refuse(w.ResponseWriter, r, &tool.Error{Status: http.StatusBadRequest, Code: jsonrpc.CodeInvalidRequest, Message: problem})
		return
	}
	// Each answer is sent as it is made, so a client that does not read holds only one.
	opening, comma, closing := "[", ",", "]"
	if !w.accepts.json { // each is then an event of its own
		opening, comma, closing = "", "", ""
	}
	size, start := 0, time.Now()
	for _, message := range messages {
		if r.Context().Err() != nil {
			return
		}
		answer := h.servePart(w.exchange.caller, r, message, size > maxBatchAnswers || time.Since(start) > maxBatchTime)
		if answer == nil {
			continue
		}
		before := comma
		if size == 0 {
			before = opening
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Cache-Control", "no-cache, no-transform")
		}
		size += len(answer)
		if _, err := w.Write(append([]byte(before), answer...)); err != nil {
			return
		}
		_ = w.FlushError() // This lifts the write deadline, which must not run during the next call.
	}
	if size == 0 {
		w.WriteHeader(http.StatusAccepted)
	} else if closing != "" {
		_, _ = w.Write([]byte(closing))
	}
}

// servePart returns the answer to one message of a batch, or nil if it needs none.
func (h *handler) servePart(caller tool.Caller, r *http.Request, message []byte, full bool) []byte {
	var head struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
	}
	_ = json.Unmarshal(message, &head) // splitBatch has checked it
	isCall := head.ID != nil && head.Method != ""
	switch {
	case isCall && full:
		return errorResponse(head.ID, codeRefused, "this was not run, as the batch has taken 200 ms or its answers have passed 1 MiB; send it again")
	case isCall && head.Method == methodListen:
		return errorResponse(head.ID, jsonrpc.CodeInvalidRequest, "a batch cannot hold a subscription")
	}
	part := &partWriter{header: http.Header{}}
	h.serveMessage(h.newExchange(part, r, caller, accepts{json: true}), r, message)
	switch {
	case !isCall:
		return nil
	case part.header.Get("Content-Type") != "application/json": // go-sdk refused it in plain text
		return errorResponse(head.ID, jsonrpc.CodeInvalidRequest, strings.TrimSpace(part.String()))
	}
	return part.Bytes()
}

// splitBatch returns the messages of a batch, or what is wrong with it.
func splitBatch(r *http.Request, body []byte) (messages []json.RawMessage, problem string) {
	switch {
	case r.Header.Get(versionHeader) >= "2025-06-18":
		return nil, "protocol 2025-06-18 and later have no batches"
	case json.Unmarshal(body, &messages) != nil || len(messages) == 0:
		return nil, "the batch is empty, or is not JSON"
	case len(messages) > maxBatch:
		return nil, "a batch holds at most 64 messages"
	}
	for _, message := range messages {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return nil, "the batch holds something that is not a JSON-RPC 2.0 message"
		}
	}
	return messages, ""
}

// A partWriter keeps the answer to one message. One call's status and headers
// cannot stand for a whole batch, so they go no further.
type partWriter struct {
	bytes.Buffer
	header http.Header
}

func (w *partWriter) Header() http.Header { return w.header }
func (w *partWriter) WriteHeader(int)     {}
