package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
)

// eachHandler runs a test on the direct path, and on go-sdk's by way of an app's server.
func eachHandler(t *testing.T, opts *Options, test func(*testing.T, *fixture, http.Handler)) {
	t.Run("Handler", func(t *testing.T) {
		f := newFixture()
		test(t, f, Handler(f.tools, opts))
	})
	t.Run("ServerHandler", func(t *testing.T) {
		f := newFixture()
		test(t, f, ServerHandler(appServer(t, f, nil), opts))
	})
}

func ping(meta string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"x":` + meta + `}}}`
}

func TestGuards(t *testing.T) {
	origins := http.NewCrossOriginProtection()
	if err := origins.AddTrustedOrigin("https://partner.example"); err != nil {
		t.Fatal(err)
	}
	ordinary := callBody("whoami", "{}")
	// The envelope and the arguments' own object make three levels.
	nested := func(depth int) string {
		return callBody("whoami", `{"x":`+strings.Repeat("[", depth-3)+strings.Repeat("]", depth-3)+`}`)
	}
	sized := func(size int) string { return ordinary + strings.Repeat(" ", size-len(ordinary)) }
	tests := []struct {
		reason, body, host string
		header             headers
		chunked            bool
		status             int
		message            string
	}{
		{reason: "an ordinary request", body: ordinary, status: 200},
		{reason: "a page of another origin", body: ordinary, header: headers{"Origin": "https://other.example"}, status: 403, message: "cross-origin"},
		{reason: "a sibling subdomain", body: ordinary, header: headers{"Sec-Fetch-Site": "same-site"}, status: 403, message: "cross-origin"},
		{reason: "a trusted origin", body: ordinary, header: headers{"Origin": "https://partner.example", "Sec-Fetch-Site": "cross-site"}, status: 200},
		{reason: "a rebound name", body: ordinary, host: "other.example", status: 403, message: "Options.Hosts"},
		{reason: "a name that only starts like the public one", body: ordinary, host: "shop.example.other.example", status: 403, message: "Options.Hosts"},
		{reason: "the public host, in any case and on any port", body: ordinary, host: "SHOP.example:8443", status: 200},
		{reason: "localhost", body: ordinary, host: "localhost", status: 200},
		{reason: "IPv6 loopback", body: ordinary, host: "[::1]:80", status: 200},
		{reason: "the largest body", body: sized(4 << 20), status: 200},
		{reason: "a byte more, with no length given", body: sized(4<<20 + 1), chunked: true, status: 413, message: "larger than"},
		{reason: "the deepest body", body: nested(64), status: 200},
		{reason: "a level more", body: nested(65), status: 400, message: "deeper than the limit of 64"},
		{reason: "brackets in a string are text", body: callBody("say", `{"text":"\"`+strings.Repeat("[", 99)+`"}`), status: 200},
		{reason: "too many values in the _meta of a ping", body: ping("[" + strings.Repeat("0,", 50_000) + "0]"), status: 400, message: "50,000 values"},
		{reason: "a large value deep down", body: ping(strings.Repeat("[", 50) + `"` + strings.Repeat("x", 1<<20) + `"` + strings.Repeat("]", 50)), status: 400, message: "too deeply for that size"},
		{reason: "a version that a proxy joined", body: ordinary, header: headers{versionHeader: "2025-11-25, 2025-11-25"}, status: 200},
		{reason: "versions that differ", body: ordinary, header: headers{versionHeader: "2025-11-25, 2025-06-18"}, status: 400},
		{reason: "a client that takes only events", body: ordinary, header: headers{"Accept": "text/event-stream"}, status: 200, message: "event: message\ndata: {"},
		{reason: "too long a batch", body: "[" + strings.Repeat(ordinary+",", 64) + ordinary + "]", status: 400, message: "at most 64"},
	}
	eachHandler(t, &Options{Hosts: []string{"shop.example"}, CrossOrigin: origins}, func(t *testing.T, f *fixture, h http.Handler) {
		server := httptest.NewServer(h)
		defer server.Close()
		for _, tt := range tests {
			var body io.Reader = strings.NewReader(tt.body)
			if tt.chunked {
				body = io.MultiReader(body)
			}
			r := newPost(t, server.URL, body)
			r.Host = tt.host
			for name, value := range tt.header {
				r.Header.Set(name, value)
			}
			status, answer := send(t, r)
			if ran := len(f.takeCalls()) > 0; status != tt.status || !strings.Contains(answer, tt.message) || ran != (tt.status == 200) {
				t.Errorf("%s: status %d, tool ran: %t, body %.200s; want %d and %q", tt.reason, status, ran, answer, tt.status, tt.message)
			}
		}
	})
}

func TestDeclaredExcessIsRefusedUnread(t *testing.T) {
	body := strings.NewReader("{}")
	r := httptest.NewRequest(http.MethodPost, "/", body)
	r.ContentLength = 4<<20 + 1
	w := httptest.NewRecorder()
	Handler(newFixture().tools, nil).ServeHTTP(w, r)
	if w.Code != http.StatusRequestEntityTooLarge || body.Len() != 2 {
		t.Errorf("status %d with %d bytes unread, want 413 and 2", w.Code, body.Len())
	}
}

func TestBodyReplacedByMiddlewareIsReadWhole(t *testing.T) {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(callBody("add", `{"a":1,"b":2}`)))
	r.Header.Set("Content-Type", "application/json")
	r.ContentLength = 20 // as it was when compressed
	w := httptest.NewRecorder()
	Handler(newFixture().tools, nil).ServeHTTP(w, r)
	if !strings.Contains(w.Body.String(), `{"sum":3}`) {
		t.Errorf("got %s", w.Body)
	}
}

type publicError string

func (e publicError) Error() string  { return "private" }
func (e publicError) Public() string { return string(e) }

func TestIdentifyRefuses(t *testing.T) {
	type refusal struct {
		Status                int
		Challenge, Retry, Why string
	}
	for _, tt := range []struct {
		reason string
		err    error
		want   refusal
	}{
		{"an error may quote the key", errors.New("no row for sk_123"), refusal{401, "Bearer", "", "the request's credentials are missing or not valid"}},
		{"a public message", publicError("Unknown key."), refusal{401, "Bearer", "", "Unknown key."}},
		{"a challenge of its own", &tool.Error{Message: "No key.", Header: http.Header{"www-authenticate": {"Key"}}}, refusal{401, "Key", "", "No key."}},
		{"a status of its own", &tool.Error{Message: "Later.", Status: 503, Header: http.Header{"Retry-After": {"5"}}}, refusal{503, "", "5", "Later."}},
	} {
		tw := newTwins()
		h := Handler(tw.tools, &Options{Identify: func(*http.Request) (string, error) { return "", tt.err }})
		o := tw.run(h, "POST\nContent-Type: application/json\n\n"+callBody("whoami", "{}"))
		why := o.Body.(map[string]any)["error"].(map[string]any)["message"].(string)
		got := refusal{o.Status, o.Header.Get("WWW-Authenticate"), o.Header.Get("Retry-After"), why}
		if diff := cmp.Diff(tt.want, got); diff != "" || o.Calls != nil {
			t.Errorf("%s: calls %v (-want +got):\n%s", tt.reason, o.Calls, diff)
		}
	}
}

func TestCaller(t *testing.T) {
	middleware := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			ctx := context.WithValue(r.Context(), tenantKey{}, "acme")
			next.ServeHTTP(w, r.WithContext(tool.WithCaller(ctx, tool.Caller{ID: "from-middleware"})))
		})
	}
	for _, tt := range []struct {
		reason string
		opts   *Options
		wrap   func(http.Handler) http.Handler
		want   identity
	}{
		{reason: "an unchecked token is nobody"},
		{reason: "Bearer", opts: &Options{Bearer: testBearer}, want: identity{ID: "ada"}},
		{reason: "go-sdk's own middleware", wrap: auth.RequireBearerToken(testBearer.Verifier, nil), want: identity{ID: "ada"}},
		{reason: "the app's middleware", wrap: middleware, want: identity{ID: "from-middleware", Tenant: "acme"}},
		{reason: "Identify has the last word", want: identity{ID: "customer/ada"}, opts: &Options{Bearer: testBearer, Identify: func(r *http.Request) (string, error) {
			return "customer/" + auth.TokenInfoFromContext(r.Context()).UserID, nil
		}}},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			eachHandler(t, tt.opts, func(t *testing.T, _ *fixture, h http.Handler) {
				if tt.wrap != nil {
					h = tt.wrap(h)
				}
				want := tt.want
				want.Client, want.Trace = "tester", "t1"
				if diff := cmp.Diff(want, whoami(t, dial(t, h, "", headers{"Authorization": "Bearer ada", "X-Trace": "t1"}))); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		})
	}
}

func TestCallerHasAddress(t *testing.T) {
	eachHandler(t, nil, func(t *testing.T, f *fixture, h http.Handler) {
		addr := make(chan string, 1)
		f.tools.Use(func(next tool.Handler) tool.Handler {
			return func(ctx context.Context, called *tool.Tool, args json.RawMessage) (*tool.Result, error) {
				addr <- tool.CallerFrom(ctx).Addr
				return next(ctx, called, args)
			}
		})
		whoami(t, dial(t, h, "", nil))
		if got := <-addr; !strings.HasPrefix(got, "127.0.0.1:") {
			t.Errorf("Addr = %q", got)
		}
	})
}

func TestHangingUpCancelsTheTool(t *testing.T) {
	opts := &Options{Identify: func(*http.Request) (string, error) { return patient, nil }}
	for _, version := range []string{"2025-06-18", modernVersion} {
		t.Run(version, func(t *testing.T) {
			eachHandler(t, opts, func(t *testing.T, f *fixture, h http.Handler) {
				session := dial(t, h, version, nil)
				ctx, cancel := context.WithCancel(t.Context())
				go func() { <-f.waiting; cancel() }()
				if _, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "wait"}); !errors.Is(err, context.Canceled) {
					t.Errorf("the call gave %v", err)
				}
				await(t, f.canceled, "the tool is canceled")
			})
		})
	}
}

func TestVerifierFailureIsLoggedWithoutTheToken(t *testing.T) {
	var log bytes.Buffer
	tw := newTwins()
	h := Handler(tw.tools, &Options{Bearer: testBearer, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	tw.run(h, "POST\nAuthorization: Bearer outage\n\n")
	if got := log.String(); !strings.Contains(got, "the database is down") || strings.Contains(got, "outage") {
		t.Errorf("logged %q", got)
	}
}

type unencodable struct{}

func (unencodable) MarshalJSON() ([]byte, error) { panic("no JSON") }

func TestPanicInErrorDataFailsOneCall(t *testing.T) {
	tools, err := tool.NewRegistry(tool.New("t", "Refuses.", func(context.Context, struct{}) (any, error) {
		return nil, &tool.Error{Code: 1, Message: "No.", Data: unencodable{}}
	}))
	if err != nil {
		t.Fatal(err)
	}
	w := httptest.NewRecorder()
	Handler(tools, nil).ServeHTTP(w, newPost(t, "/", strings.NewReader(callBody("t", "{}"))))
	if want := `"code":-32603`; !strings.Contains(w.Body.String(), want) {
		t.Errorf("got %s, want %s in it", w.Body, want)
	}
}
