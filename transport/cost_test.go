package transport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport/webmcp"
)

// large returns a Registry whose one tool answers with 300 KiB, and counts its calls.
func large(t *testing.T) (*tool.Registry, *atomic.Int64) {
	calls, text := new(atomic.Int64), tool.Text(strings.Repeat("x", 300<<10))
	return tooltest.Registry(t, tool.New("large", "Be large.", func(context.Context, struct{}) (tool.Text, error) {
		calls.Add(1)
		return text, nil
	})), calls
}

func handlersOf(t *testing.T, tools *tool.Registry) map[string]http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "app"}, nil)
	testutil.Check(t, Mount(server, tools, nil))
	return map[string]http.Handler{"Handler": Handler(tools, nil), "ServerHandler": ServerHandler(server, nil)}
}

func TestBatchStopsOnceItIsCostly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		big, calls := large(t)
		slow := tooltest.Registry(t, tool.New("large", "Take long.", func(context.Context, struct{}) (tool.Text, error) {
			calls.Add(1)
			time.Sleep(60 * time.Millisecond)
			return "", nil
		}))
		batch := "[" + strings.Repeat(callBody("large", "{}")+",", 63) + `{"jsonrpc":"2.0","method":"notifications/initialized"}]`
		for _, tools := range []*tool.Registry{big, slow} {
			for name, h := range handlersOf(t, tools) {
				w := httptest.NewRecorder()
				h.ServeHTTP(w, newPost(t, "/", strings.NewReader(batch)))
				var answers []json.RawMessage
				testutil.Check(t, json.Unmarshal(w.Body.Bytes(), &answers))
				testutil.Equal(t, name+": answers, calls and refusals", []int{63, 4, 59}, []int{len(answers), int(calls.Swap(0)), strings.Count(w.Body.String(), "was not run")})
			}
		}
	})
}

// A pipeListener accepts one connection that has no buffer, and keeps synctest's time.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, ok := <-l; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (l pipeListener) Close() error   { return nil }
func (l pipeListener) Addr() net.Addr { return &net.UnixAddr{} }

func TestStalledClientIsDropped(t *testing.T) {
	tools, _ := large(t)
	handlers := handlersOf(t, tools)
	handlers["webmcp"] = webmcp.Handler(tools, nil)
	for name, h := range handlers {
		body := callBody("large", "{}")
		if name == "webmcp" {
			body = `{"name":"large"}`
		}
		for stall, sent := range map[string]string{"never reads": body, "never finishes": body[:5]} {
			t.Run(name+" "+stall, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					client, conn := net.Pipe()
					defer client.Close()
					l := make(pipeListener, 1)
					l <- conn
					close(l)
					var closed atomic.Bool
					server := &http.Server{Handler: h, ConnState: func(_ net.Conn, s http.ConnState) { closed.Store(s == http.StateClosed) }}
					_ = server.Serve(l) // It returns at once, and the connection lives on.
					fmt.Fprintf(client, "POST /call HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(body), sent)
					time.Sleep(29 * time.Second)
					testutil.Equal(t, "closed early", false, closed.Load())
					time.Sleep(time.Minute)
					testutil.Equal(t, "closed", true, closed.Load())
				})
			})
		}
	}
}

const rawPost = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"

// stall opens a connection to h that has no buffer, sends text, and never reads.
func stall(t *testing.T, h http.Handler, open *atomic.Int64, text string) {
	client, conn := net.Pipe()
	t.Cleanup(func() { client.Close() })
	l := make(pipeListener, 1)
	l <- conn
	close(l)
	_ = (&http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		open.Add(1)
		defer open.Add(-1)
		h.ServeHTTP(w, r)
	})}).Serve(l) // It returns at once, and the connection lives on.
	testutil.Must(io.WriteString(client, text))(t)
	synctest.Wait()
}

func TestStalledClientsShareABudget(t *testing.T) {
	text := tool.Text(strings.Repeat("x", 4_000_000))
	h := Handler(tooltest.Registry(t, tool.New("large", "Be large.", func(context.Context, struct{}) (tool.Text, error) { return text, nil })), nil)
	call := callBody("large", "{}")
	for name, sent := range map[string]string{"senders": fmt.Sprintf(rawPost, len(text)+1, text), "readers": fmt.Sprintf(rawPost, len(call), call)} {
		synctest.Test(t, func(t *testing.T) {
			var open atomic.Int64
			for range 40 {
				stall(t, h, &open, sent)
			}
			testutil.Equal(t, name+" that fit in 128 MiB", 33, open.Load())
			w := httptest.NewRecorder()
			h.ServeHTTP(w, newPost(t, "/", strings.NewReader(call+strings.Repeat(" ", len(text)))))
			testutil.Equal(t, "a large call beside the "+name+" is answered", true, w.Code == http.StatusOK && w.Body.Len() > len(text))
			time.Sleep(time.Hour) // for net/http to finish closing
		})
	}
}

func TestBatchWaitsForItsReader(t *testing.T) {
	tools, calls := large(t)
	batch := "[" + callBody("large", "{}") + "," + callBody("large", "{}") + "]"
	synctest.Test(t, func(t *testing.T) {
		stall(t, Handler(tools, nil), new(atomic.Int64), fmt.Sprintf(rawPost, len(batch), batch))
		time.Sleep(time.Hour)
		testutil.Equal(t, "calls for a client that does not read", 1, calls.Load())
	})

	w, r := httptest.NewRecorder(), newPost(t, "/", strings.NewReader("["+ping("1")+","+ping("2")+"]"))
	r.Header.Set("Accept", "text/event-stream")
	Handler(tools, nil).ServeHTTP(w, r)
	testutil.Equal(t, "as events", strings.Repeat("event: message\ndata: "+`{"jsonrpc":"2.0","id":1,"result":{}}`+"\n\n", 2), w.Body.String())
}

func TestNumbersThatAreSlowToConvertCountForMore(t *testing.T) {
	h := Handler(newFixture().tools, nil)
	for _, c := range []struct {
		number        string
		count, status int
	}{
		{"-1.2345678901234567e-05", 40_000, 200},
		{"4.9e-324", 400, 200},
		{"5E-324", 600, 400},
		{"1." + strings.Repeat("3", 30), 600, 400},
		{strings.Repeat("1", 60_000), 1, 400},
	} {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, newPost(t, "/", strings.NewReader(ping("["+strings.Repeat(c.number+",", c.count)+"0]"))))
		testutil.Equal(t, fmt.Sprintf("%d of %.40s", c.count, c.number), c.status, w.Code)
	}
}

func TestLongURIIsNotSentBack(t *testing.T) {
	tools, _ := large(t)
	for _, h := range handlersOf(t, tools) {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, newPost(t, "/", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"`+strings.Repeat("<", 70_000)+`"}}`)))
		testutil.Equal(t, "answer", `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"the URI is longer than the limit of 64 KiB"}}`, w.Body.String())
	}
}

func TestStdioStopsWorkingForAClientThatDoesNotRead(t *testing.T) {
	tools, calls := large(t)
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	defer out.Close()
	defer in.Close()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- serveLines(ctx, tools, nil, serverIn, serverOut) }()
	for id := range 500 {
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"large","_meta":`+
			`{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`+"\n", id)
		if id == 0 {
			testutil.Must(out.Read(make([]byte, 1)))(t) // The first answer is now stuck.
		}
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) || calls.Load() != 1 {
		t.Errorf("serving ended with %v after %d calls, want 1", err, calls.Load())
	}
}

// BenchmarkCostliest times the most awkward requests that the limits let through.
func BenchmarkCostliest(b *testing.B) {
	nest := func(depth int, value string) string {
		return strings.Repeat(`{"a":`, depth) + value + strings.Repeat("}", depth)
	}
	values := map[string]string{
		"deep values":  nest(58, "["+strings.Repeat(`{"abcde":0},`, 20_000)+"0]"),
		"many values":  nest(2, "["+strings.Repeat(`"`+strings.Repeat(`\n`, 5)+strings.Repeat("x", 50)+`",`, 49_000)+"0]"),
		"deep escapes": nest(58, `"`+strings.Repeat(`\"`, 52_000)+`"`),
		"odd numbers":  "[" + strings.Repeat("4.9e-324,", 490) + "0]",
		"many numbers": "[" + strings.Repeat("9007199254740993.0000001,", 49_000) + "0]",
		"many escapes": `"` + strings.Repeat(`\"x`, 1_000_000) + `"`,
	}
	h := Handler(newFixture().tools, nil)
	for name, value := range values {
		for place, body := range map[string]string{
			"ping": ping(value),
			"call": `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"missing","arguments":{"x":` + value + `},"_meta":` +
				`{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
		} {
			b.Run(name+"/"+place, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
					r.Header.Set("Content-Type", "application/json")
					if place == "call" {
						r.Header.Set(versionHeader, modernVersion)
						r.Header.Set("Mcp-Method", methodCall)
						r.Header.Set("Mcp-Name", "missing")
					}
					if h.ServeHTTP(w, r); strings.Contains(w.Body.String(), "the request is") {
						b.Fatal(w.Body)
					}
				}
			})
		}
	}
}
