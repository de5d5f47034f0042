package width_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport"
)

// A route is one way to reach a tool set. Only send is timed, so that a figure
// holds as little of the client as it can.
type route struct {
	name string
	send func(tool, args string) (reply []byte, err error)
	read func(reply []byte) (result string, err error) // a failed call is an error
}

func (r route) call(tool, args string) (string, error) {
	reply, err := r.send(tool, args)
	if err != nil {
		return "", err
	}
	return r.read(reply)
}

// routes returns all of Ada's routes to a set.
func (s *shop) routes(t testing.TB, set string) []route {
	return []route{s.byRegistry(set), s.byHTTP(s.server.Client(), set, ada), s.byStdio(t, set), s.byWebMCP(s.server.Client(), set, ada)}
}

func asAda() context.Context { return tool.WithCaller(context.Background(), tool.Caller{ID: ada}) }

func (s *shop) byRegistry(set string) route {
	ctx := asAda()
	return route{"registry", func(name, args string) ([]byte, error) {
		result, err := s.sets[set].Call(ctx, name, json.RawMessage(args))
		if err != nil {
			return nil, err
		}
		if result.IsError {
			return nil, fmt.Errorf("the call failed: %.500s", result.Text)
		}
		return []byte(result.Text), nil
	}, func(reply []byte) (string, error) { return string(reply), nil }}
}

func (s *shop) byHTTP(client *http.Client, set, shopper string) route {
	return route{"http", func(name, args string) ([]byte, error) {
		return post(client, s.server.URL+"/"+set+"/mcp", shopper, mcpCall(name, args))
	}, readMCP}
}

func (s *shop) byWebMCP(client *http.Client, set, shopper string) route {
	return route{"webmcp", func(name, args string) ([]byte, error) {
		return post(client, s.server.URL+"/"+set+"/webmcp/call", shopper, `{"name":"`+name+`","url":"https://acme.example/","arguments":`+args+`}`)
	}, func(reply []byte) (string, error) {
		var answer struct {
			Result  json.RawMessage
			IsError bool
		}
		if err := json.Unmarshal(reply, &answer); err != nil || answer.IsError {
			return "", fmt.Errorf("the call failed: %.500s", reply)
		}
		text := string(answer.Result)
		if strings.HasPrefix(text, `"`) {
			return text, json.Unmarshal(answer.Result, &text)
		}
		return text, nil
	}}
}

// byStdio puts pipes in the place of the process's files until the server has taken them.
func (s *shop) byStdio(t testing.TB, set string) route {
	serverIn, requests, err := os.Pipe()
	testutil.Check(t, err)
	replies, serverOut, err := os.Pipe()
	testutil.Check(t, err)
	defer func(in, out *os.File) { os.Stdin, os.Stdout = in, out }(os.Stdin, os.Stdout)
	os.Stdin, os.Stdout = serverIn, serverOut

	done := make(chan error)
	go func() { done <- transport.ServeStdio(asAda(), s.sets[set], nil) }()
	t.Cleanup(func() {
		requests.Close()
		testutil.Check(t, <-done)
		serverIn.Close()
		serverOut.Close()
		replies.Close()
	})
	lines := bufio.NewReaderSize(replies, 64<<10)
	exchange := func(line string) ([]byte, error) {
		if _, err := requests.WriteString(line + "\n"); err != nil {
			return nil, err
		}
		return lines.ReadBytes('\n')
	}
	testutil.Must(exchange(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"width","version":"1"}}}`))(t)
	testutil.Must(requests.WriteString(`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"))(t)
	return route{"stdio", func(name, args string) ([]byte, error) { return exchange(mcpCall(name, args)) }, readMCP}
}

var lastID atomic.Int64

func mcpCall(name, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, lastID.Add(1), name, args)
}

func readMCP(reply []byte) (string, error) {
	var response struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	if err := json.Unmarshal(reply, &response); err != nil || response.Result.IsError || len(response.Result.Content) != 1 {
		return "", fmt.Errorf("the call failed: %.500s", reply)
	}
	return response.Result.Content[0].Text, nil
}

func post(client *http.Client, url, shopper, body string) ([]byte, error) {
	req, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2025-06-18"}, "X-Shopper": {shopper},
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	reply := bytes.NewBuffer(make([]byte, 0, max(0, resp.ContentLength)+bytes.MinRead))
	_, err = io.Copy(reply, resp.Body)
	return reply.Bytes(), err
}
