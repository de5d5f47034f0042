package ucp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	docs "github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/internal/ucp/ucptest"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/tool/ucp"
	"github.com/storetools/storetools/transport"
)

var everything = []string{docs.CapSearch, docs.CapLookup, docs.CapCart, docs.CapCheckout, docs.CapFulfillment, docs.CapDiscount, docs.CapAsk}

// A shop is a store on a server, which also hosts the profiles of its agents.
type shop struct {
	t     *testing.T
	store *storetools.Store
	mux   *http.ServeMux
	url   string
	agent string // the URL of the profile that calls name
}

func open(t *testing.T) *shop { return openWith(t, &ucp.Options{AllowLoopback: true}) }

func openWith(t *testing.T, opts *ucp.Options) *shop {
	s := &shop{t: t, mux: http.NewServeMux()}
	server := httptest.NewServer(s.mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	s.store = ucptest.Store(t, catalog.Shop{ID: "acme", Name: "Acme", URL: s.url})
	source := storetools.PickFunc(func(context.Context) (*storetools.Store, error) { return s.store, nil })
	s.mux.Handle("/.well-known/ucp", ucp.NewProfile(source, opts))
	s.mux.Handle("/ucp/mcp", transport.Handler(tooltest.Registry(t, ucp.Tools(source, opts)...), nil))
	s.become(docs.NewProfile("", everything))
	return s
}

// become makes later calls those of an agent whose profile h serves.
func (s *shop) become(h http.Handler) {
	path := "/agents/" + uuid.NewString()
	s.mux.Handle(path, h)
	s.agent = s.url + path
}

func (s *shop) meta(key string) string {
	return fmt.Sprintf(`"meta":{"ucp-agent":{"profile":%q},"idempotency-key":%q}`, s.agent, key)
}

// post sends a request as Shopify's client does: no handshake, and JSON only.
func (s *shop) post(method, params string) (int, ucptest.Doc) {
	s.t.Helper()
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":%q,"params":%s}`, uuid.NewString(), method, params)
	req, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+"/ucp/mcp", strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")
	resp, text := s.do(req)
	return resp.StatusCode, ucptest.Parse(s.t, text)
}

type response struct {
	StatusCode int
	Header     http.Header
}

func (s *shop) do(req *http.Request) (response, string) {
	s.t.Helper()
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return response{resp.StatusCode, resp.Header}, string(text)
}

func (s *shop) raw(operation, members string) (int, ucptest.Doc) {
	s.t.Helper()
	return s.post("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{%s}}`, operation, members))
}

// call returns the validated response of an operation, which is never an error
// of the protocol or of the tool.
func (s *shop) call(operation, format string, args ...any) ucptest.Doc {
	s.t.Helper()
	return s.callWithKey(uuid.NewString(), operation, format, args...)
}

func (s *shop) callWithKey(key, operation, format string, args ...any) ucptest.Doc {
	s.t.Helper()
	status, reply := s.raw(operation, s.meta(key)+","+fmt.Sprintf(format, args...))
	if status != http.StatusOK || reply.At("result.isError") == "true" || !json.Valid([]byte(reply.At("result.structuredContent"))) {
		s.t.Fatalf("%s: status %d: %s", operation, status, reply.Text)
	}
	return ucptest.Response(s.t, operation, reply.At("result.content.0.text"))
}

// ready returns the id of a checkout that is ready to complete.
func (s *shop) ready(variant int) string {
	s.t.Helper()
	return s.call("create_checkout", `"checkout":{%s,%s}`, ucptest.Lines(variant, 1), ucptest.Details).Want("status", "ready_for_complete").At("id")
}
