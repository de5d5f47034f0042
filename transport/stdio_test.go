package transport

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
)

const serveEnv = "TRANSPORT_TEST_SERVE_STDIO"

// TestMain lets the test binary be started as a server.
func TestMain(m *testing.M) {
	if os.Getenv(serveEnv) == "" {
		m.Run()
	} else if err := ServeStdio(context.Background(), newFixture().tools, nil); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func TestStdioCallerIsTheProcess(t *testing.T) {
	seen := make(map[string]bool)
	for _, version := range []string{"2025-06-18", modernVersion} {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), serveEnv+"=1")
		session := connect(t, &mcp.CommandTransport{Command: cmd}, version)
		first, second := whoami(t, session), whoami(t, session)
		if first.ID == "" || first != second || first.Client != "tester" || seen[first.ID] {
			t.Errorf("%s: the caller was %+v, then %+v; other processes were %v", version, first, second, seen)
		}
		seen[first.ID] = true
		if err := session.Close(); err != nil {
			t.Errorf("%s: the server ended with %v", version, err)
		}
	}
}

// A lineSession is an initialized session of serveLines.
type lineSession struct {
	t    *testing.T
	in   *io.PipeWriter
	out  *bufio.Reader
	done chan error
}

func startLines(ctx context.Context, t *testing.T, f *fixture) *lineSession {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	t.Cleanup(func() { in.Close(); out.Close() })
	s := &lineSession{t, in, bufio.NewReader(out), make(chan error, 1)}
	go func() { s.done <- serveLines(ctx, f.tools, nil, serverIn, serverOut) }()
	s.ask(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
	return s
}

func (s *lineSession) ask(line string) string {
	s.t.Helper()
	fmt.Fprintln(s.in, line)
	answer, err := s.out.ReadString('\n')
	if err != nil {
		s.t.Fatal(err)
	}
	return answer
}

func TestStdioSurvivesBadLines(t *testing.T) {
	f := newFixture()
	s := startLines(t.Context(), t, f)
	idLast := func(arguments string) string {
		return `{"method":"tools/call","params":{"name":"say","arguments":` + arguments + `},"jsonrpc":"2.0","id":7}`
	}
	text := func(size int) string { return idLast(`{"text":"` + strings.Repeat("x", size) + `"}`) }
	for _, tt := range []struct{ reason, line, want string }{
		{"not JSON", "hello", `"id":null,"error":{"code":-32700`},
		{"two values", "{} {}", `"id":null,"error":{"code":-32700`},
		{"not JSON-RPC", `{"id":7}`, `"id":7,"error":{"code":-32600`},
		{"a batch", "[" + text(1) + "]", `"id":null,"error":{"code":-32600`},
		{"too deep", idLast(strings.Repeat("[", 63) + strings.Repeat("]", 63)), `"id":7,"error":{"code":-32000,"message":"the request is nested`},
		{"too large", text(4 << 20), `"id":7,"error":{"code":-32000,"message":"the request is larger than the limit of 4 MiB`},
		{"too large to keep", text(17 << 20), `"id":null,"error":{"code":-32000,"message":"the request is larger than the limit of 4 MiB`},
	} {
		if got, calls := s.ask(tt.line), f.takeCalls(); !strings.Contains(got, tt.want) || calls != nil {
			t.Errorf("%s: got %.200s and %d calls, want %s", tt.reason, got, len(calls), tt.want)
		}
		if got := s.ask("\r\n\n" + callBody("add", `{"a":1,"b":2}`) + " \r"); !strings.Contains(got, `{"sum":3}`) {
			t.Errorf("after %s: got %.200s", tt.reason, got)
		}
		f.takeCalls()
	}
}

func TestStdioSurvivesOddRequests(t *testing.T) {
	s := startLines(t.Context(), t, newFixture())
	g := generator{rand.New(rand.NewPCG(5, 6))}
	go func() {
		for range 2000 {
			_, body, _ := strings.Cut(g.request(), "\n\n")
			fmt.Fprintln(s.in, body)
		}
		fmt.Fprintln(s.in, `{"jsonrpc":"2.0","id":"last","method":"tools/list"}`)
	}()
	answered := make(chan struct{})
	go func() {
		for lines := bufio.NewScanner(s.out); lines.Scan(); {
			if strings.Contains(lines.Text(), `"id":"last","result"`) {
				close(answered)
			}
		}
	}()
	select {
	case <-answered:
	case err := <-s.done:
		t.Fatalf("the session ended: %v", err)
	}
}

func TestStdioCancelsCalls(t *testing.T) {
	for _, tt := range []struct {
		reason string
		stop   func(s *lineSession, cancel func())
		want   error
	}{
		{"the context ends", func(_ *lineSession, cancel func()) { cancel() }, context.Canceled},
		{"the input ends", func(s *lineSession, _ func()) { s.in.Close() }, nil},
		{"the client cancels", func(s *lineSession, _ func()) {
			fmt.Fprintln(s.in, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
		}, nil},
	} {
		t.Run(tt.reason, func(t *testing.T) {
			f := newFixture()
			ctx, cancel := context.WithCancel(tool.WithCaller(t.Context(), tool.Caller{ID: patient}))
			defer cancel()
			s := startLines(ctx, t, f)
			go io.Copy(io.Discard, s.out) //nolint:errcheck // It ends with the test.
			fmt.Fprintln(s.in, callBody("wait", "{}"))
			await(t, f.waiting, "the tool starts")
			tt.stop(s, cancel)
			await(t, f.canceled, "the tool is canceled")
			if tt.want == nil {
				s.in.Close()
			}
			if err := <-s.done; !errors.Is(err, tt.want) {
				t.Errorf("serving ended with %v, want %v", err, tt.want)
			}
		})
	}
}
