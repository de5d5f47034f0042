package webmcp_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport/webmcp"
)

// A site serves tools under /agent/, and a page at any other path.
type site struct {
	*httptest.Server
	beta atomic.Bool // the switch of the tool of that name
}

func newSite(t *testing.T, opts *webmcp.Options) *site {
	s := new(site)
	type none struct{}
	type doc = map[string]any
	tools := tooltest.Registry(t,
		tool.New("where", "Name the page.", func(ctx context.Context, _ none) (doc, error) {
			return doc{"url": tool.PageFrom(ctx).URL.String()}, nil
		}, tool.Title("Where"), tool.ReadOnly, tool.Untrusted),
		tool.New("whoami", "Name the shopper.", func(ctx context.Context, _ none) (tool.Text, error) {
			return tool.Text(tool.CallerFrom(ctx).ID), nil
		}),
		tool.New("go", "Open a page.", func(ctx context.Context, in struct {
			To string `json:"to"`
		}) (doc, error) {
			return doc{"navigated": tool.PageFrom(ctx).Navigate(in.To)}, nil
		}),
		tool.New("empty_cart", "Empty the cart.", func(ctx context.Context, _ none) (doc, error) {
			tool.PageFrom(ctx).Notify("cart:changed")
			return doc{"items": 0}, nil
		}, tool.Destructive),
		tool.New("beta", "Be switched.", func(context.Context, none) (doc, error) {
			return nil, &tool.Error{Code: -32000, Status: http.StatusConflict, Message: "Busy."}
		}, tool.When(func(context.Context) (bool, error) { return s.beta.Load(), nil })),
	)
	mux := http.NewServeMux()
	mux.Handle("/agent/", webmcp.Handler(tools, opts))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><title>`+webmcp.Shopper(w, r)+`</title>`)
	})
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

// send makes a request such as "POST /agent/call". Headers come as names and values in turn.
func (s *site) send(t *testing.T, request, body string, header ...string) (status int, _ http.Header, _ string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	r.Host = r.Header.Get("Host")
	resp, err := s.Client().Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, resp.Header, strings.TrimSpace(string(answer))
}

func TestCall(t *testing.T) {
	s := newSite(t, &webmcp.Options{Hosts: []string{"shop.example"}})
	goTo := func(to string) string {
		return `{"name":"go","arguments":{"to":"` + to + `"},"url":"https://shop.example/a/b"}`
	}
	const stays = `{"result":{"navigated":true}}`
	refused := func(why string) string { return `{"result":{"error":"` + why + `"},"isError":true}` }
	for _, tt := range []struct {
		reason, body string
		header       []string
		status       int
		want         string
	}{
		{"the page's address", `{"name":"where","url":"https://shop.example/p?v=1#50%"}`, nil, 200, `{"result":{"url":"https://shop.example/p?v=1"}}`},
		{"no address", `{"name":"where"}`, []string{"Host", "shop.example", "X-Forwarded-Proto", "https"}, 200, `{"result":{"url":"https://shop.example/"}}`},
		{"an address that Go cannot parse", `{"name":"where","url":"http://localhost/100%"}`, []string{"Host", "localhost"}, 200, `{"result":{"url":"http://localhost/"}}`},
		{"an event", `{"name":"empty_cart"}`, nil, 200, `{"result":{"items":0},"events":["cart:changed"]}`},
		{"a relative destination", goTo("/cart"), nil, 200, `{"result":{"navigated":true},"navigate":"https://shop.example/cart"}`},
		{"a checkout on another host", goTo("https://pay.example/c"), nil, 200, `{"result":{"navigated":true},"navigate":"https://pay.example/c"}`},
		{"a script for a destination", goTo("javascript:alert(1)"), nil, 200, stays},
		{"a script in disguise", goTo(` JavaScript://x/%0aalert(1)`), nil, 200, stays},
		{"a data URL", goTo("data:text/html,hi"), nil, 200, stays},
		{"a tool that is off", `{"name":"beta"}`, nil, 404, refused(`unknown tool \"beta\"`)},
		{"another site", `{"name":"where"}`, []string{"Sec-Fetch-Site", "cross-site"}, 403, refused("cross-origin requests are refused")},
		{"another origin, in an old browser", `{"name":"where"}`, []string{"Origin", "https://other.example"}, 403, refused("cross-origin requests are refused")},
		{"a form", `{"name":"where"}`, []string{"Content-Type", "text/plain"}, 415, refused("the Content-Type must be application/json")},
		{"a rebound name", `{"name":"where"}`, []string{"Host", "other.example"}, 403, refused(`host \"other.example\" is not served here; behind a reverse proxy, name it in Options.Hosts`)},
		{"not JSON", `name=where`, nil, 400, refused("the body must be a JSON object, in which name and url are strings")},
		{"too deep", strings.Repeat("[", 65), nil, 400, refused("the request is nested deeper than the limit of 64")},
	} {
		if status, _, got := s.send(t, "POST /agent/call", tt.body, tt.header...); status != tt.status || got != tt.want {
			t.Errorf("%s:\n got %d %s\nwant %d %s", tt.reason, status, got, tt.status, tt.want)
		}
	}

	s.beta.Store(true)
	if status, _, got := s.send(t, "POST /agent/call", `{"name":"beta"}`); status != http.StatusConflict || got != refused("Busy.") {
		t.Errorf("a protocol error gave %d %s", status, got)
	}
	if status, _, _ := s.send(t, "GET /agent/call", `{"name":"where"}`); status != http.StatusMethodNotAllowed {
		t.Errorf("GET gave %d", status)
	}
}

func TestScriptCanBeCached(t *testing.T) {
	s := newSite(t, nil)
	_, header, _ := s.send(t, "GET /agent/script.js", "")
	if header.Get("Set-Cookie") != "" {
		t.Error("a response that shared caches may keep sets a cookie")
	}
	if status, _, _ := s.send(t, "GET /agent/script.js", "", "If-None-Match", header.Get("ETag")); status != http.StatusNotModified {
		t.Errorf("revalidating gave %d", status)
	}
}

func TestIdentify(t *testing.T) {
	s := newSite(t, &webmcp.Options{Identify: func(r *http.Request) (string, error) {
		if user := r.Header.Get("X-User"); user != "banned" {
			return user, nil
		}
		return "", errors.New("secret")
	}})
	for user, want := range map[string]string{
		"ada":    `{"result":"ada"}`,
		"":       `{"result":"guest-`,
		"banned": `{"result":{"error":"the request's credentials are missing or not valid"}`,
	} {
		if _, _, got := s.send(t, "POST /agent/call", `{"name":"whoami"}`, "X-User", user); !strings.HasPrefix(got, want) {
			t.Errorf("user %q: got %s, want %s", user, got, want)
		}
	}
}

func TestShopper(t *testing.T) {
	visit := func(method, url string, header ...string) (string, []*http.Cookie) {
		w, r := httptest.NewRecorder(), httptest.NewRequest(method, url, nil)
		for i := 0; i < len(header); i += 2 {
			r.Header.Set(header[i], header[i+1])
		}
		id := webmcp.Shopper(w, r)
		cookies := (&http.Response{Header: w.Header()}).Cookies()
		if len(cookies) > 0 && (webmcp.Shopper(w, r) != id || len(w.Header()["Set-Cookie"]) != 1) {
			t.Error("a second call in one request made another shopper")
		}
		return id, cookies
	}
	const plain, secure = "http://shop.example/", "https://shop.example/"

	for _, tt := range []struct {
		url, proto, want string
	}{
		{plain, "", "storetools_shopper=_; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"},
		{secure, "", "__Host-storetools_shopper=_; Path=/; Max-Age=31536000; HttpOnly; Secure; SameSite=Lax"},
		{plain, "https", "__Host-storetools_shopper=_; Path=/; Max-Age=31536000; HttpOnly; Secure; SameSite=Lax"},
	} {
		id, cookies := visit("GET", tt.url, "X-Forwarded-Proto", tt.proto)
		cookie := cookies[0]
		if diff := cmp.Diff(tt.want, strings.Replace(cookie.Raw, cookie.Value, "_", 1)); diff != "" {
			t.Errorf("cookie (-want +got):\n%s", diff)
		}
		if again, set := visit("GET", tt.url, "X-Forwarded-Proto", tt.proto, "Cookie", cookie.Name+"="+cookie.Value); again != id || len(set) != 0 {
			t.Errorf("%s returned as %s, and was given %v", id, again, set)
		}
		if other, _ := visit("GET", tt.url, "Cookie", cookie.Name+"="+id); other == id {
			t.Error("an ID works as a cookie")
		}
	}
	if _, set := visit("GET", plain, "Cookie", "storetools_shopper=1"); len(set) != 1 {
		t.Error("a guessable cookie was kept")
	}
	if _, set := visit("POST", secure, "Sec-Fetch-Site", "cross-site"); len(set) != 0 {
		t.Error("a form on another site replaced the cookie")
	}
}

func TestOnlyGuestsAreAnonymous(t *testing.T) {
	tools, err := tool.NewRegistry(tool.New("t", "Says who calls.", func(ctx context.Context, _ struct{}) (bool, error) {
		return tool.CallerFrom(ctx).Anonymous, nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{"": `{"result":"true"}`, "ann": `{"result":"false"}`} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/webmcp/call", strings.NewReader(`{"name":"t"}`))
		r.Header.Set("Content-Type", "application/json")
		w := httptest.NewRecorder()
		webmcp.Handler(tools, &webmcp.Options{Identify: func(*http.Request) (string, error) { return id, nil }}).ServeHTTP(w, r)
		if got := strings.TrimSpace(w.Body.String()); got != want {
			t.Errorf("id %q: got %s, want %s", id, got, want)
		}
	}
}
