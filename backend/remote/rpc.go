package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
)

// reply is a JSON-RPC response to tools/call or initialize.
type reply struct {
	Result *struct {
		Structured json.RawMessage `json:"structuredContent"`
		Content    []struct {
			Text string `json:"text"`
		} `json:"content"`
		IsError bool   `json:"isError"`
		Version string `json:"protocolVersion"`
	} `json:"result"`
	Error *struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
		Data    any    `json:"data"`
	} `json:"error"`

	status     int
	session    string
	unreadable error // why it has neither member
}

// A peer is the MCP endpoint of a business, with the headers that it is sent.
type peer struct {
	http             *http.Client
	domain, endpoint string
	header           http.Header
}

// post sends one JSON-RPC message, which is a notification if params is nil. The
// SDK's client would hide the HTTP status, which UCP makes the first sign of what
// went wrong, and would give a retry another id, and so other bytes.
func (p *peer) post(ctx context.Context, method string, params any) (*reply, error) {
	message := map[string]any{"jsonrpc": "2.0", "method": method}
	if params != nil {
		message["id"], message["params"] = 1, params
	}
	body, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = p.header.Clone()
	resp, err := p.http.Do(req)
	if err != nil && !connected.Load() {
		return nil, catalog.Errorf(ucp.MerchantUnavailable, "%s could not be reached, and was sent nothing.", p.domain)
	}
	if err != nil {
		return nil, fmt.Errorf("remote: calling %s: %w", p.domain, err)
	}
	defer resp.Body.Close()
	r, err := readReply(resp)
	r.status, r.session, r.unreadable = resp.StatusCode, resp.Header.Get(sessionHeader), err
	return &r, nil
}

// refused reports whether the business turned the request away without acting.
// A conflict is no refusal: it says that an earlier request with this key arrived.
func (r *reply) refused() bool {
	switch r.status {
	case http.StatusRequestTimeout, http.StatusConflict:
		return false
	case http.StatusOK:
		return r.Error != nil && r.Error.Code != -32603 && !strings.Contains(strings.ToLower(r.reason()), "idempotency")
	}
	return r.status/100 == 3 || r.status/100 == 4
}

// readReply reads a response that is JSON, or an event stream that holds it.
func readReply(resp *http.Response) (r reply, err error) {
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return r, errors.New(err.Error()) // not the guard's catalog.Error: the business has acted
	}
	messages := []string{string(body)}
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		messages = eventData(string(body))
	}
	for _, m := range messages {
		if json.Unmarshal([]byte(m), &r) == nil && (r.Result != nil || r.Error != nil) {
			return r, nil
		}
	}
	return reply{}, errors.New("it is no JSON-RPC response")
}

func eventData(stream string) (events []string) {
	for event := range strings.SplitSeq(strings.ReplaceAll(stream, "\r\n", "\n"), "\n\n") {
		var data strings.Builder
		for line := range strings.Lines(event) {
			if rest, ok := strings.CutPrefix(line, "data:"); ok {
				data.WriteString(rest)
			}
		}
		events = append(events, data.String())
	}
	return events
}

// reason returns what the business says of a request that failed.
func (r *reply) reason() string {
	if r.Error == nil {
		return http.StatusText(r.status)
	}
	data, _ := r.Error.Data.(map[string]any)
	content, _ := data["content"].(string)
	return cmp.Or(content, r.Error.Message, http.StatusText(r.status))
}

// document returns the UCP document in the reply to an operation.
func (r *reply) document(domain, operation string) (json.RawMessage, error) {
	switch {
	case r.status == http.StatusTooManyRequests:
		return nil, catalog.Errorf(catalog.CodeThrottled, "%s refused the request: %.1000s", domain, r.reason())
	case r.refused():
		return nil, catalog.Errorf(ucp.MerchantRefused, "%s refused the request: %.1000s", domain, r.reason())
	case r.status != http.StatusOK || r.Error != nil:
		return nil, fmt.Errorf("remote: %s failed with status %d", domain, r.status)
	case r.unreadable != nil:
		return nil, fmt.Errorf("remote: reading the answer of %s: %w", domain, r.unreadable)
	}
	var text string
	if len(r.Result.Content) > 0 {
		text = r.Result.Content[0].Text
	}
	for _, doc := range [][]byte{r.Result.Structured, []byte(text)} {
		var head struct {
			UCP struct{ Version string }
		}
		if json.Unmarshal(doc, &head) == nil && head.UCP.Version != "" {
			var compact bytes.Buffer
			err := json.Compact(&compact, doc)
			return compact.Bytes(), err
		}
	}
	// MCP servers also answer so when a tool crashes, which may be after the charge.
	if r.Result.IsError && operation != ucp.CompleteCheckout {
		return nil, catalog.Errorf(ucp.MerchantRefused, "%s reported a failure: %.1000s", domain, text)
	}
	return nil, fmt.Errorf("remote: the answer of %s is no UCP document", domain)
}
