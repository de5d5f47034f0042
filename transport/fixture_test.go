package transport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
)

// A fixture is a Registry with one tool for each outcome that a call can have.
type fixture struct {
	tools *tool.Registry

	waiting  chan struct{} // the wait tool has started
	canceled chan struct{} // its context has ended

	mu    sync.Mutex
	calls []seenCall
}

type seenCall struct{ Tool, Arguments, Caller, Client string }

type tenantKey struct{}

type identity struct {
	ID     string `json:"id"`
	Client string `json:"client,omitempty"`
	Trace  string `json:"trace,omitempty"`
	Tenant string `json:"tenant,omitempty"`
}

var quiet = slog.New(slog.DiscardHandler)

func newFixture() *fixture {
	f := &fixture{waiting: make(chan struct{}, 1), canceled: make(chan struct{}, 1)}
	type none struct{}
	type sum struct {
		Sum int64 `json:"sum"`
	}
	returning := func(v any, err error) func(context.Context, none) (any, error) {
		return func(context.Context, none) (any, error) { return v, err }
	}
	tools, err := tool.NewRegistry(append(richTools(),
		tool.New("add", "Add two numbers.", func(_ context.Context, in struct {
			A int64 `json:"a"`
			B int64 `json:"b"`
		}) (sum, error) {
			return sum{in.A + in.B}, nil
		}, tool.Title("Add"), tool.ReadOnly, tool.Not(tool.OpenWorld), tool.WithOutputSchema),
		tool.New("say", "Repeat a text.", func(_ context.Context, in struct {
			Text string `json:"text"`
		}) (tool.Text, error) {
			return tool.Text(in.Text), nil
		}),
		tool.New("whoami", "Describe the caller.", func(ctx context.Context, _ none) (identity, error) {
			caller := tool.CallerFrom(ctx)
			tenant, _ := ctx.Value(tenantKey{}).(string)
			return identity{caller.ID, caller.Client, caller.Header.Get("X-Trace"), tenant}, nil
		}),
		tool.New("refuse", "Fail with a protocol error.", func(_ context.Context, in struct {
			Code   int `json:"code"`
			Status int `json:"status,omitempty"`
		}) (any, error) {
			return nil, &tool.Error{
				Message: "Refused.", Code: in.Code, Data: map[string]string{"reason": "asked"},
				Status: in.Status, Header: http.Header{"Retry-After": {"7"}},
			}
		}),
		tool.New("account", "Need a signed-in caller.", returning(map[string]bool{"signed_in": true}, nil),
			tool.Require(func(ctx context.Context) error {
				if tool.CallerFrom(ctx).ID == "" {
					return &tool.Error{Code: -32000, Status: http.StatusUnauthorized, Message: "Sign in first."}
				}
				return nil
			})),
		tool.New("beta", "Be on for some requests.", returning(map[string]string{"title": "<b>12\" pan</b> \u2028é"}, nil),
			tool.When(func(ctx context.Context) (bool, error) { return tool.CallerFrom(ctx).Header.Get("X-Beta") != "", nil })),
		tool.New("crash", "Panic.", func(context.Context, none) (any, error) { panic("secret") }, tool.Destructive),
		tool.New("wait", "Run until canceled.", func(ctx context.Context, _ none) (any, error) {
			f.waiting <- struct{}{}
			<-ctx.Done()
			f.canceled <- struct{}{}
			return nil, ctx.Err()
		}, tool.When(func(ctx context.Context) (bool, error) { return tool.CallerFrom(ctx).ID == patient, nil })),
	)...)
	if err != nil {
		panic(err)
	}
	tools.SetLogger(quiet)
	tools.Use(func(next tool.Handler) tool.Handler {
		return func(ctx context.Context, t *tool.Tool, args json.RawMessage) (*tool.Result, error) {
			caller := tool.CallerFrom(ctx)
			f.mu.Lock()
			f.calls = append(f.calls, seenCall{t.Name(), string(args), caller.ID, caller.Client})
			f.mu.Unlock()
			return next(ctx, t, args)
		}
	})
	f.tools = tools
	return f
}

// patient is the only caller for whom the wait tool is on.
const patient = "patient"

// takeCalls returns the calls that reached a tool since it was last called.
func (f *fixture) takeCalls() []seenCall {
	f.mu.Lock()
	defer f.mu.Unlock()
	calls := f.calls
	f.calls = nil
	return calls
}

var testBearer = &Bearer{
	ResourceMetadataURL: "https://shop.example/.well-known/oauth-protected-resource",
	Scopes:              []string{"shop"},
	Verifier: func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		info := &auth.TokenInfo{UserID: token, Scopes: []string{"shop"}, Expiration: time.Now().Add(time.Hour)}
		switch token {
		case "ada", "bob":
		case "manager":
			info.Scopes = []string{"shop", "refunds"}
		case "expired":
			info.Expiration = time.Now().Add(-time.Hour)
		case "unscoped":
			info.Scopes = nil
		case "outage":
			return nil, errors.New("looking up outage: the database is down")
		default:
			return nil, fmt.Errorf("%w: no row for %s", auth.ErrInvalidToken, token)
		}
		return info, nil
	},
}

// headers is an http.RoundTripper that adds itself to each request.
type headers map[string]string

func (h headers) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// dial serves h and connects go-sdk's client to it. An empty version is the newest.
func dial(t *testing.T, h http.Handler, version string, extra headers) *mcp.ClientSession {
	t.Helper()
	return connect(t, &mcp.StreamableClientTransport{
		Endpoint: testutil.Serve(t, h), HTTPClient: &http.Client{Transport: extra}, DisableStandaloneSSE: true,
	}, version)
}

func connect(t *testing.T, tr mcp.Transport, version string) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "tester", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), tr, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func listNames(t *testing.T, session *mcp.ClientSession) []string {
	t.Helper()
	var names []string
	for listed, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, listed.Name)
	}
	if !slices.IsSorted(names) {
		t.Errorf("the list is not sorted: %v", names)
	}
	return names
}

func callText(t *testing.T, session *mcp.ClientSession, name, arguments string) string {
	t.Helper()
	res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatalf("calling %s: %v", name, err)
	}
	return res.Content[0].(*mcp.TextContent).Text
}

func whoami(t *testing.T, session *mcp.ClientSession) (got identity) {
	t.Helper()
	if err := json.Unmarshal([]byte(callText(t, session, "whoami", "{}")), &got); err != nil {
		t.Fatal(err)
	}
	return got
}

func await(t *testing.T, ch <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-ch:
	case <-time.After(30 * time.Second):
		t.Fatalf("gave up waiting until %s", what)
	}
}

func callBody(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
}

func newPost(t *testing.T, url string, body io.Reader) *http.Request {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, body)
	if err != nil {
		t.Fatal(err)
	}
	r.Header.Set("Content-Type", "application/json")
	return r
}

// send returns a response's status and body.
func send(t *testing.T, r *http.Request) (int, string) {
	t.Helper()
	resp, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(body)
}
