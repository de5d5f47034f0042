package main

import (
	"context"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A demo is the command, running on a free port.
type demo struct {
	url    string
	config clientConfig
	stop   func()
}

// start runs the demo and waits for its client config, as a script would.
func start(t *testing.T, args ...string) *demo {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mcp.json")
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() {
		done <- run(ctx, append([]string{"-addr", "127.0.0.1:0", "-client-config", path}, args...), io.Discard)
	}()
	for {
		if text, err := os.ReadFile(path); err == nil {
			d := &demo{stop: sync.OnceFunc(func() {
				cancel()
				if err := <-done; err != nil {
					t.Errorf("shutting down: %v", err)
				}
			})}
			t.Cleanup(d.stop)
			if err := json.Unmarshal(text, &d.config); err != nil {
				t.Fatalf("client config: %v", err)
			}
			d.url = strings.TrimSuffix(d.config.Servers["storefront"].URL, "/mcp/storefront")
			return d
		}
		select {
		case err := <-done:
			cancel()
			t.Fatalf("the demo ended at its start: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// An agent is the official MCP client, connected as a client config says.
type agent struct {
	*mcp.ClientSession
	t *testing.T
}

type withHeaders map[string]string

func (h withHeaders) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (d *demo) agent(t *testing.T, name string) *agent {
	t.Helper()
	return connect(t, d.config.Servers[name].URL, d.config.Servers[name].Headers)
}

func connect(t *testing.T, url string, headers map[string]string) *agent {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withHeaders(headers)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return &agent{session, t}
}

// call returns the document of a call that must succeed.
func (a *agent) call(name, arguments string) document {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		a.t.Fatalf("%s: %v", name, err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		a.t.Fatalf("%s: %s", name, text)
	}
	return document{a.t, text}
}

func (a *agent) toolCount() int {
	a.t.Helper()
	list, err := a.ListTools(a.t.Context(), nil)
	if err != nil {
		a.t.Fatal(err)
	}
	return len(list.Tools)
}

// A document is the JSON that a tool returned.
type document struct {
	t    *testing.T
	text string
}

// at returns the value at a path such as "products.0.title", as text.
func (d document) at(path string) string {
	d.t.Helper()
	value := json.RawMessage(d.text)
	for step := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(value, &list) == nil && i < len(list) {
			value = list[i]
		} else if json.Unmarshal(value, &object) == nil && object[step] != nil {
			value = object[step]
		} else {
			d.t.Fatalf("no %s in %s", path, d.text)
		}
	}
	var s string
	if json.Unmarshal(value, &s) != nil {
		return string(value)
	}
	return s
}

// expect checks the values at some paths.
func (d document) expect(want map[string]string) document {
	d.t.Helper()
	got := map[string]string{}
	for path := range want {
		got[path] = d.at(path)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		d.t.Fatalf("(-want +got)\n%s\nin %s", diff, d.text)
	}
	return d
}

// A visitor reads the pages without scripts, and keeps their cookies.
type visitor struct {
	t      *testing.T
	url    string
	client *http.Client
}

type page struct {
	t      *testing.T
	status int
	method string   // of the last request
	url    *url.URL // after redirects
	header http.Header
	html   string
}

func (d *demo) visitor(t *testing.T) *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{t, d.url, &http.Client{Jar: jar}}
}

// get takes a path, or a URL of the demo's.
func (v *visitor) get(address string) page {
	v.t.Helper()
	return v.send(http.MethodGet, address, nil)
}

func (v *visitor) post(address string, form url.Values) page {
	v.t.Helper()
	return v.send(http.MethodPost, address, form)
}

func (v *visitor) send(method, address string, form url.Values) page {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.url+strings.TrimPrefix(address, v.url), strings.NewReader(form.Encode()))
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		v.t.Fatal(err)
	}
	return page{v.t, response.StatusCode, response.Request.Method, response.Request.URL, response.Header, string(body)}
}

// shows checks the status, and that the page holds the texts in this order.
func (p page) shows(status int, texts ...string) page {
	p.t.Helper()
	_, main, _ := strings.Cut(p.html, "<main")
	main, _, _ = strings.Cut(main, "</main>")
	main = strings.Join(strings.Fields(main), " ")
	if p.status != status {
		p.t.Fatalf("%s: status %d, want %d\n%s", p.url, p.status, status, main)
	}
	rest := p.html
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			p.t.Fatalf("%s lacks %q:\n%s", p.url, text, main)
		}
	}
	return p
}

// lacks checks that the page holds none of the texts.
func (p page) lacks(texts ...string) page {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.html, text) {
			p.t.Errorf("%s shows %q", p.url, text)
		}
	}
	return p
}

// speaksToShoppers checks that the page's text holds no id, and none of the words
// that the library keeps for agents.
func (p page) speaksToShoppers() page {
	p.t.Helper()
	text := p
	text.html = regexp.MustCompile(`<[^>]*>`).ReplaceAllString(p.html, "")
	text.lacks("gid://", "line_", " id", "the buyer", "the shopper")
	return p
}

// field returns the value of the first form field with this name.
func (p page) field(name string) string {
	p.t.Helper()
	_, rest, found := strings.Cut(p.html, `name="`+name+`" value="`)
	if !found {
		p.t.Fatalf("%s has no field %s", p.url, name)
	}
	value, _, _ := strings.Cut(rest, `"`)
	return html.UnescapeString(value)
}
