package transport

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/transport/internal/gate"
)

// A response is the answer to one HTTP request, which the direct path or go-sdk
// writes as one JSON message. It adds the status and headers that a tool asked
// for, and a write deadline. It becomes an event stream when a tool reports
// progress, or if the client accepts nothing else.
type response struct {
	http.ResponseWriter
	request  *http.Request
	exchange *exchange
	accepts  accepts

	mu        sync.Mutex
	started   bool // the status has been sent
	streaming bool // each message is sent as an event
	closed    bool
}

func (w *response) WriteHeader(status int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.start(status)
}

func (w *response) start(status int) {
	if w.started {
		return
	}
	if e := w.exchange.protocolError.Load(); e != nil {
		status = applyError(w.Header(), e, status, w.exchange.bearer, w.exchange.caller.Scopes)
	}
	if !w.accepts.json && status == http.StatusOK && w.Header().Get("Content-Type") == "application/json" {
		w.startStream()
		return
	}
	w.started = true
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) startStream() {
	w.started, w.streaming = true, true
	header := w.Header()
	header.Set("Content-Type", "text/event-stream")
	header.Set("Cache-Control", "no-cache, no-transform")
	header.Set("X-Accel-Buffering", "no")
	header.Del("Content-Length")
	w.ResponseWriter.WriteHeader(http.StatusOK)
}

func (w *response) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.start(http.StatusOK); w.streaming {
		return len(p), w.writeEvent(p)
	}
	return gate.Write(w.ResponseWriter, w.request, p)
}

// lineBreaks can only be white space in JSON, and would end an event's data.
var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ")

func (w *response) writeEvent(message []byte) error {
	_, err := gate.Write(w.ResponseWriter, w.request, []byte("event: message\ndata: "+lineBreaks.Replace(string(message))+"\n\n"))
	return err
}

// FlushError lets [http.ResponseController] flush a subscription's stream.
func (w *response) FlushError() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.start(http.StatusOK)
	return gate.Flush(w.ResponseWriter, w.request)
}

// progress returns a function that sends a call's reports ahead of its result.
func (w *response) progress(token any) func(done, total float64, message string) {
	return func(done, total float64, message string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !w.accepts.events || w.closed || w.started && !w.streaming {
			return
		}
		if !w.started {
			w.startStream()
		}
		params, _ := json.Marshal(&mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total, Message: message}) // the numbers are finite
		if w.writeEvent(fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"notifications/progress","params":%s}`, params)) == nil {
			_ = gate.Flush(w.ResponseWriter, w.request) // a report that is lost does not fail the call
		}
	}
}

// close keeps a tool's stray goroutine from writing after the handler has returned.
func (w *response) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
}
