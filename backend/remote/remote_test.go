package remote_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools/backend/remote"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/internal/ucp/ucptest"
)

// serve runs a business that has carts, and returns its domain.
func serve(t *testing.T, endpoint http.HandlerFunc, change func(mux *http.ServeMux, url string, p *ucp.Profile)) string {
	mux := http.NewServeMux()
	url := testutil.Serve(t, mux)
	p := ucp.NewProfile(url+"/mcp", []string{ucp.CapCart})
	if change != nil {
		change(mux, url, p)
	}
	mux.Handle("/.well-known/ucp", p)
	mux.Handle("/mcp", endpoint)
	return strings.TrimPrefix(url, "http://")
}

const doc = `{"ucp":{"version":"2026-08-25"},"id":"c1","com.example.points":12345678901234567890}`

func answer(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Location", "/mcp")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

var good = answer(200, "application/json", `{"result":{"structuredContent":`+doc+`}}`)

// outcome is the document of a call, the code of its refusal, or "unknown".
func outcome(t *testing.T, opts *remote.Options, domain string) string {
	got, err := remote.New("https://app.example/agent.json", opts).Call(t.Context(), domain, "update_cart", []byte(`{"id":"c1"}`), "key")
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		return string(e.Code)
	} else if err != nil {
		return "unknown"
	}
	return string(got)
}

var local = &remote.Options{AllowLoopback: true}

func TestAnswers(t *testing.T) {
	const plain = "application/json"
	for _, test := range []struct {
		why      string
		endpoint http.HandlerFunc
		want     string
	}{
		{"a document is passed on whole", good, doc},
		{"text alone", answer(200, plain, fmt.Sprintf(`{"result":{"content":[{"type":"text","text":%q}]}}`, doc)), doc},
		{"a stream", answer(200, "text/event-stream", "data: {\"method\":\"ping\"}\r\n\r\nevent: message\r\ndata: {\"result\":\r\ndata: {\"structuredContent\":"+doc+"}}\r\n\r\n"), doc},
		{"a failure in words", answer(200, plain, `{"result":{"isError":true,"content":[{"text":"No."}]}}`), "merchant_refused"},
		{"a protocol error", answer(422, plain, `{"error":{"code":-32001,"message":"No.","data":{"content":"Bad profile."}}}`), "merchant_refused"},
		{"one with status 200", answer(200, plain, `{"error":{"code":-32602,"message":"No.","data":"why"}}`), "merchant_refused"},
		{"a rate limit", answer(429, "text/plain", "slow down"), "throttled"},
		{"a redirect is not followed", answer(307, plain, ""), "merchant_refused"},
		{"an internal error may come after the write", answer(200, plain, `{"error":{"code":-32603,"message":"Oops."}}`), "unknown"},
		{"a conflict shows that an earlier try arrived", answer(409, plain, `{"error":{"code":-32000,"message":"Reused."}}`), "unknown"},
		{"so may a proxy's", answer(504, "text/html", "<html>"), "unknown"},
		{"no document", answer(200, plain, `{"result":{"structuredContent":{}}}`), "unknown"},
		{"too large", answer(200, plain, strings.Repeat(" ", 5<<20)), "unknown"},
		{"a dropped connection", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "unknown"},
	} {
		var calls atomic.Int64
		domain := serve(t, func(w http.ResponseWriter, r *http.Request) { calls.Add(1); test.endpoint(w, r) }, nil)
		if got := outcome(t, local, domain); got != test.want || calls.Load() != 1 {
			t.Errorf("%s: got %s after %d requests, want %s after one", test.why, got, calls.Load(), test.want)
		}
	}
}

func TestDiscovery(t *testing.T) {
	for _, test := range []struct {
		why    string
		change func(mux *http.ServeMux, url string, p *ucp.Profile)
		want   string
	}{
		{"a newer business that still speaks our version", func(mux *http.ServeMux, url string, p *ucp.Profile) {
			mux.Handle("/older", new(*p))
			p.UCP.Version, p.UCP.Older, p.UCP.Services = "2027-01-01", map[string]string{ucp.Version: url + "/older"}, nil
		}, doc},
		{"one that does not", func(_ *http.ServeMux, _ string, p *ucp.Profile) { p.UCP.Version = "2027-01-01" }, "merchant_unavailable"},
		{"no carts", func(_ *http.ServeMux, _ string, p *ucp.Profile) { clear(p.UCP.Capabilities) }, "capabilities_incompatible"},
		{"no MCP", func(_ *http.ServeMux, _ string, p *ucp.Profile) { p.UCP.Services[ucp.Shopping][0].Transport = "rest" }, "capabilities_incompatible"},
		{"no endpoint", func(_ *http.ServeMux, _ string, p *ucp.Profile) { p.UCP.Services[ucp.Shopping][0].Endpoint = "/mcp" }, "merchant_unavailable"},
	} {
		if got := outcome(t, local, serve(t, good, test.change)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.why, got, test.want)
		}
	}
	domain := serve(t, good, nil)
	if got := outcome(t, nil, domain); got != "merchant_unavailable" {
		t.Errorf("this machine by default: got %s", got)
	}
	for _, shop := range []string{"", "http://" + domain, domain + "/path", "user@" + domain, domain + "?"} {
		if got := outcome(t, local, shop); got != "invalid" {
			t.Errorf("the domain %q: got %s", shop, got)
		}
	}
}

func TestRequest(t *testing.T) {
	domain := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		ucptest.Parse(t, string(body)).Valid("transports/mcp_tool_call.json").Want("params",
			`{"arguments":{"id":"c1","meta":{"idempotency-key":"key","ucp-agent":{"profile":"https://app.example/agent.json"}}},"name":"update_cart"}`)
		if got := r.Header.Get("UCP-Agent") + " " + r.Header.Get("Authorization"); got != `profile="https://app.example/agent.json" Bearer for-`+r.Host {
			t.Errorf("the headers are %s", got)
		}
		good(w, r)
	}, nil)
	header := func(_ context.Context, domain string) (http.Header, error) {
		return http.Header{"Authorization": {"Bearer for-" + domain}}, nil
	}
	if got := outcome(t, &remote.Options{AllowLoopback: true, Header: header}, domain); got != doc {
		t.Errorf("got %s", got)
	}
}

func TestAgentProfile(t *testing.T) {
	w := httptest.NewRecorder()
	remote.New("https://app.example/agent.json", nil).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/agent.json", nil))
	ucptest.Parse(t, w.Body.String()).Valid("profile.json#/$defs/platform_schema").Want("ucp.version", "2026-08-25")
}
