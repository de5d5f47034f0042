package transport

import (
	"bytes"
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

// codeRefused is the JSON-RPC code of a request that the transport turns away.
const codeRefused = -32000

// Handler returns a handler that serves the tools over MCP's streamable HTTP.
//
// It keeps no sessions, so any replica can answer any request. It answers in
// plain JSON, or with an event stream if a tool reports progress to a client that
// asked for it, or if the client accepts nothing else. A tool's context holds the
// values of the HTTP request's context, and is canceled when the client hangs up.
//
// It refuses cross-origin requests, and those past the limits that package tool
// sets on arguments, which here apply to the whole request. Unless the
// [http.Server] has a ReadTimeout and a WriteTimeout, a client gets 30 seconds,
// and one more for each 32 KiB, to send its request and again to read the answer.
// Requests over 64 KiB may hold 128 MiB in all, across the process, and so may
// answers. Past that, the client that has been sending or reading longest is dropped.
//
// A tool can ask questions only of a client on protocol 2026-07-28, as the
// earlier versions need a session for that.
func Handler(tools *tool.Registry, opts *Options) http.Handler {
	o := opts.withDefaults()
	h := newHandler(o.newServer(tools), o, func() *slog.Logger { return cmp.Or(o.Logger, tools.Logger()) })
	h.direct = newDirect(tools, o.implementation())
	return h
}

// ServerHandler is like [Handler] for a server of the app's own, on which it has
// called [Mount]. The guards and opts.Identify cover all of the server's
// features, and its own tools can read [tool.CallerFrom] too. The Name, Version
// and Instructions of opts are not used.
//
// The progress of mounted tools is delivered, but the notifications of the
// server's own handlers are not. A server that needs those, or sessions, is served
// with [mcp.NewStreamableHTTPHandler].
func ServerHandler(server *mcp.Server, opts *Options) http.Handler {
	o := opts.withDefaults()
	return newHandler(server, o, func() *slog.Logger { return cmp.Or(o.Logger, slog.Default()) })
}

type handler struct {
	gate     *gate.Gate
	admitted http.Handler // serve, behind the token check
	identify func(*http.Request) (string, error)
	bearer   *Bearer
	direct   *direct // nil for an app's server, whose middleware must see every request
	sdk      http.Handler
}

func newHandler(server *mcp.Server, o Options, logger func() *slog.Logger) *handler {
	h := &handler{
		gate:     gate.New(o.Hosts, o.CrossOrigin),
		identify: o.Identify,
		bearer:   o.Bearer,
		sdk: mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
			Stateless:                    true,
			JSONResponse:                 true,
			PropagateRequestCancellation: true,
			DisableLocalhostProtection:   true, // The gate does it, and knows the public hosts.
		}),
	}
	if h.identify == nil {
		h.identify = defaultIdentity
	}
	h.admitted = o.Bearer.wrap(http.HandlerFunc(h.serve), logger)
	return h
}

func defaultIdentity(r *http.Request) (string, error) {
	if token := auth.TokenInfoFromContext(r.Context()); token != nil && token.UserID != "" {
		return token.UserID, nil
	}
	return tool.CallerFrom(r.Context()).ID, nil
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if refusal := h.gate.Check(r); refusal != nil {
		h.refuse(w, r, refusal)
		return
	}
	h.admitted.ServeHTTP(w, r)
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) {
	id, err := h.identify(r)
	if err != nil {
		h.refuse(w, r, gate.Unidentified(err))
		return
	}
	body, hold, refusal := gate.ReadBody(w, r)
	defer hold.Release()
	if refusal == nil && hold != nil && r.Header.Get("Mcp-Method") == methodListen { // it would keep its hold for good
		refusal = &tool.Error{Status: http.StatusRequestEntityTooLarge, Message: "a subscription is larger than the limit of 64 KiB"}
	}
	if refusal != nil {
		h.refuse(w, r, refusal)
		return
	}
	caller := tool.Caller{ID: id, Header: r.Header, Addr: r.RemoteAddr}
	if given := tool.CallerFrom(r.Context()); given.ID == id { // by the app's middleware
		caller.Anonymous, caller.Scopes = given.Anonymous, given.Scopes
	}
	if token := auth.TokenInfoFromContext(r.Context()); token != nil {
		caller.Scopes = token.Scopes
	}
	r = withOneVersion(r)
	ex := h.newExchange(w, r, caller, acceptsOf(r.Header))
	defer ex.response.close()
	switch {
	case r.Method != http.MethodPost:
		h.serveMessage(ex, r, body) // for go-sdk to refuse
	case ex.response.accepts == accepts{}:
		h.refuse(w, r, &tool.Error{Status: http.StatusBadRequest, Message: "the Accept header must allow application/json or text/event-stream"})
	case isBatch(body):
		h.serveBatch(&ex.response, r, body)
	default:
		h.serveMessage(ex, r, body)
	}
}

func (h *handler) newExchange(w http.ResponseWriter, r *http.Request, caller tool.Caller, a accepts) *exchange {
	ex := &exchange{ctx: r.Context(), caller: caller, bearer: h.bearer}
	ex.response = response{ResponseWriter: w, request: r, exchange: ex, accepts: a}
	return ex
}

// serveMessage has go-sdk answer whatever the direct path does not.
func (h *handler) serveMessage(ex *exchange, r *http.Request, body []byte) {
	if h.direct != nil && h.direct.serve(ex, r, body) {
		return
	}
	r = r.Clone(ex.attach(r.Context()))
	r.Body = io.NopCloser(bytes.NewReader(body))
	// go-sdk insists on both, though it is set to answer in JSON only.
	r.Header.Set("Accept", acceptBoth)
	h.sdk.ServeHTTP(&ex.response, r)
}

// withOneVersion mends a protocol version that was sent twice, or that a proxy has
// then joined with a comma. Versions that differ are left for go-sdk to refuse.
func withOneVersion(r *http.Request) *http.Request {
	values := r.Header[versionHeader]
	if len(values) == 0 || len(values) == 1 && !strings.Contains(values[0], ",") {
		return r
	}
	versions := slices.Compact(strings.Fields(strings.ReplaceAll(strings.Join(values, " "), ",", " ")))
	r = r.Clone(r.Context())
	r.Header.Set(versionHeader, strings.Join(versions, ", "))
	return r
}
