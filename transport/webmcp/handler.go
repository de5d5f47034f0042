package webmcp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

//go:embed script.js
var script []byte

var scriptETag = fmt.Sprintf(`"%.8x"`, sha256.Sum256(script))

// Options configures [Handler]. A nil pointer and the zero value give the
// defaults.
type Options struct {
	// Identify names the shopper from the site's own login. If it is nil or
	// returns the empty string, the shopper is the guest that [Shopper] names,
	// and the [tool.Caller] is Anonymous.
	//
	// An error refuses the request with status 401. The error's text is not sent,
	// unless it is a [tool.Error], whose Message, Status and Header are used, or
	// has a method Public() string.
	//
	// A site's login has no OAuth scopes. To run tools that need some, have your
	// middleware put a [tool.Caller] with this id and those Scopes in the context.
	Identify func(*http.Request) (id string, err error)

	// Hosts are the public host names under which a reverse proxy on the same
	// machine forwards requests, such as "shop.example". Against DNS rebinding,
	// a request that arrives on a loopback address is refused unless its Host is
	// one of them or a loopback name. Ports are ignored.
	Hosts []string
}

// Handler returns the handler that serves the page script and the requests that it makes.
// Register it for a whole subtree of any name, such as "/webmcp/", on the same origin as the
// pages.
//
// It refuses cross-origin requests, and has the same limits on size and time as the MCP
// handler. A tool's context holds the values of the HTTP request's context, and is canceled
// when the agent cancels the call.
func Handler(tools *tool.Registry, opts *Options) http.Handler {
	opts = cmp.Or(opts, &Options{})
	h := &handler{
		tools:    tools,
		identify: opts.Identify,
		gate:     gate.New(opts.Hosts, nil),
		listed:   make(map[*tool.Tool][]byte),
	}
	for _, t := range tools.All() {
		h.listed[t], _ = json.Marshal(describe(t))
	}
	return h
}

type handler struct {
	tools    *tool.Registry
	identify func(*http.Request) (string, error)
	gate     *gate.Gate
	listed   map[*tool.Tool][]byte // each tool's entry in a list
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	endpoint := path.Base(r.URL.Path)
	if endpoint == "script.js" {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "public, max-age=300")
		w.Header().Set("ETag", scriptETag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(script))
		return
	}
	if endpoint != "list" && endpoint != "call" {
		http.NotFound(w, r)
		return
	}

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if refusal := h.check(r); refusal != nil {
		refuse(w, r, refusal)
		return
	}
	body, hold, refusal := gate.ReadBody(w, r)
	defer hold.Release()
	req := new(request)
	if refusal == nil && json.Unmarshal(body, req) != nil {
		refusal = &tool.Error{Status: http.StatusBadRequest, Message: "the body must be a JSON object, in which name and url are strings"}
	}
	if refusal != nil {
		refuse(w, r, refusal)
		return
	}
	ctx, refusal := h.enter(w, r, req.URL)
	switch {
	case refusal != nil:
		refuse(w, r, refusal)
	case endpoint == "list":
		h.list(ctx, w, r)
	default:
		h.call(ctx, w, r, req)
	}
}

func (h *handler) check(r *http.Request) *tool.Error {
	if r.Method != http.MethodPost {
		return &tool.Error{Status: http.StatusMethodNotAllowed, Header: http.Header{"Allow": {"POST"}}, Message: "the method must be POST"}
	}
	if refusal := h.gate.Check(r); refusal != nil {
		return refusal
	}
	// No HTML form can send this type, even from a browser that names no origin.
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != "application/json" {
		return &tool.Error{Status: http.StatusUnsupportedMediaType, Message: "the Content-Type must be application/json"}
	}
	return nil
}

// enter returns a context that holds the caller and the page.
func (h *handler) enter(w http.ResponseWriter, r *http.Request, address string) (context.Context, *tool.Error) {
	caller := tool.Caller{Header: r.Header, Addr: r.RemoteAddr}
	if h.identify != nil {
		var err error
		if caller.ID, err = h.identify(r); err != nil {
			return nil, gate.Unidentified(err)
		}
	}
	if caller.ID == "" {
		caller.ID, caller.Anonymous = Shopper(w, r), true
	} else if given := tool.CallerFrom(r.Context()); given.ID == caller.ID { // by the app's middleware
		caller.Scopes = given.Scopes
	}
	return tool.WithPage(tool.WithCaller(r.Context(), caller), &tool.Page{URL: pageURL(r, address)}), nil
}

// pageURL falls back to the site's root when the address is missing, or is one
// that browsers take and Go does not, such as "/100%".
func pageURL(r *http.Request, address string) *url.URL {
	address, _, _ = strings.Cut(address, "#")
	if u, err := url.Parse(address); err == nil && isWeb(u) {
		return u
	}
	root := &url.URL{Scheme: "http", Host: r.Host, Path: "/"}
	if isHTTPS(r) {
		root.Scheme = "https"
	}
	return root
}

func isHTTPS(r *http.Request) bool {
	return r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https")
}

func isWeb(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

func (h *handler) list(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	var entries [][]byte
	for _, t := range h.tools.List(ctx) {
		entries = append(entries, h.listed[t])
	}
	_, _ = gate.Write(w, r, fmt.Appendf(nil, `{"tools":[%s]}`, bytes.Join(entries, []byte(","))))
}

func (h *handler) call(ctx context.Context, w http.ResponseWriter, r *http.Request, req *request) {
	res, err := h.run(ctx, req)
	if err != nil {
		refusal, ok := errors.AsType[*tool.Error](err)
		if !ok {
			refusal = &tool.Error{Status: http.StatusNotFound, Message: fmt.Sprintf("unknown tool %.80q", req.Name)}
		}
		refuse(w, r, refusal)
		return
	}
	a := answerOf(res)
	if q := res.Question; q != nil { // the page stays as it is until the call has finished
		a.Question = &question{q.Message, q.Schema, q.State}
		a.write(w, r)
		return
	}
	page := tool.PageFrom(ctx)
	destination, events := page.Requests()
	a.Events = events
	// Store data is not trusted to be an address: a javascript: URL would run in the page.
	if u, err := page.URL.Parse(destination); destination != "" && err == nil && isWeb(u) {
		a.Navigate = u.String()
	}
	a.write(w, r)
}

func (h *handler) run(ctx context.Context, req *request) (*tool.Result, error) {
	if a := req.Answer; a != nil {
		return h.tools.Step(ctx, req.Name, req.Arguments, tool.Answer{State: a.State, Accepted: a.Accepted, Content: a.Content})
	}
	return h.tools.Call(ctx, req.Name, req.Arguments)
}
