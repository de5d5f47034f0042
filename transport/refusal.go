package transport

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

// refuse answers a request whose id has not been read.
func (h *handler) refuse(w http.ResponseWriter, r *http.Request, e *tool.Error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(applyError(w.Header(), e, http.StatusBadRequest, h.bearer, nil))
	_, _ = gate.Write(w, r, errorResponse(nil, cmp.Or(e.Code, codeRefused), e.Message))
}

// applyError sets the headers that e calls for, and returns the status to send.
// granted are the scopes that the caller has.
func applyError(header http.Header, e *tool.Error, fallback int, bearer *Bearer, granted []string) int {
	status := gate.Apply(header, e, fallback)
	switch {
	case header.Get("WWW-Authenticate") != "":
	case status == http.StatusUnauthorized:
		header.Set("WWW-Authenticate", bearer.challenge("", e.Scopes))
	case status == http.StatusForbidden && len(e.Scopes) > 0:
		// Some clients ask for just the scopes that are named, and would lose the others.
		header.Set("WWW-Authenticate", bearer.challenge("insufficient_scope", slices.Concat(granted, e.Scopes)))
	}
	return status
}

// errorResponse encodes a JSON-RPC error. A nil id is sent as null.
func errorResponse(id json.RawMessage, code int, message string) []byte {
	response, _ := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: int64(code), Message: message}})
	return response
}
