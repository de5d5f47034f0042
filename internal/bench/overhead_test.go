package bench

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	callBody = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"update_cart","arguments":` + cartArguments + `}}`
	listBody = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
)

// BenchmarkCall times a tools/call through each library's HTTP handler, in process.
func BenchmarkCall(b *testing.B) { timeEach(b, inProcess, callBody, checkCall) }

// BenchmarkList times a tools/list in the same way.
func BenchmarkList(b *testing.B) { timeEach(b, inProcess, listBody, checkList) }

// BenchmarkNewProtocolCall is BenchmarkCall on protocol 2026-07-28, whose requests
// carry what the handshake used to. trpc-mcp-go does not speak it.
func BenchmarkNewProtocolCall(b *testing.B) {
	for _, server := range mcpServers {
		if server.name == "trpc" {
			continue
		}
		b.Run(server.name, func(b *testing.B) {
			timeRequests(b, inProcess(b, onNewProtocol(server.handler(b, priceCart))), newProtocolBody, checkCall)
		})
	}
}

var newProtocolBody = strings.TrimSuffix(callBody, "}}") + `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
	`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}}}`

// onNewProtocol gives each request the headers of a call on protocol 2026-07-28.
func onNewProtocol(h http.Handler) http.Handler {
	header := requestHeader.Clone()
	header.Set("Mcp-Protocol-Version", "2026-07-28")
	header.Set("Mcp-Method", "tools/call")
	header.Set("Mcp-Name", "update_cart")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header = header
		h.ServeHTTP(w, r)
	})
}

// BenchmarkTCPCall times a round trip to net/http's server over one loopback
// connection, from a client that does as little as a load generator does.
func BenchmarkTCPCall(b *testing.B) { timeEach(b, overTCP, callBody, checkCall) }

// BenchmarkTCPList times a tools/list in the same way.
func BenchmarkTCPList(b *testing.B) { timeEach(b, overTCP, listBody, checkList) }

// BenchmarkHTTPClientCall is BenchmarkTCPCall from net/http's client, whose own
// time is part of every figure.
func BenchmarkHTTPClientCall(b *testing.B) { timeEach(b, withHTTPClient, callBody, checkCall) }

// BenchmarkCannedCall is what remains of those figures when the handler only
// writes a stored answer.
func BenchmarkCannedCall(b *testing.B) {
	b.Run("tcp", func(b *testing.B) { timeRequests(b, overTCP(b, cannedServer(b)), callBody, checkCall) })
	b.Run("httpclient", func(b *testing.B) { timeRequests(b, withHTTPClient(b, cannedServer(b)), callBody, checkCall) })
}

func cannedServer(tb testing.TB) http.Handler {
	answer := inProcess(tb, storetoolsServer(tb, priceCart))(callBody)
	length := strconv.Itoa(len(answer))
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", length)
		_, _ = w.Write(answer)
	})
}

// BenchmarkSQLiteCall times, over TCP, a call that commits to SQLite, which waits
// for the disk at checkpoints only (normal) or at every commit (full).
func BenchmarkSQLiteCall(b *testing.B) {
	for _, synchronous := range []string{"normal", "full"} {
		for _, server := range mcpServers {
			b.Run(synchronous+"/"+server.name, func(b *testing.B) {
				update, commits := committingCart(b, synchronous)
				timeRequests(b, overTCP(b, server.handler(b, update)), callBody, checkCall)
				if got := commits(); got != b.N+1 {
					b.Errorf("%d commits for %d calls", got, b.N+1)
				}
			})
		}
	}
}

// TestServersDoTheSameWork keeps the comparison honest without timing anything.
func TestServersDoTheSameWork(t *testing.T) {
	for _, server := range mcpServers {
		t.Run(server.name, func(t *testing.T) {
			post := inProcess(t, server.handler(t, priceCart))
			checkCall(t, post(callBody))
			checkList(t, post(listBody))
			outOfRange := post(strings.Replace(callBody, `"quantity":2`, `"quantity":0`, 1))
			if refused := !bytes.Contains(outOfRange, []byte("continue_url")); refused != server.validates {
				t.Errorf("refused a quantity of 0: %t, want %t", refused, server.validates)
			}
		})
	}
}

func timeEach(b *testing.B, connect func(testing.TB, http.Handler) poster, body string, check func(testing.TB, []byte)) {
	for _, server := range mcpServers {
		b.Run(server.name, func(b *testing.B) {
			timeRequests(b, connect(b, server.handler(b, priceCart)), body, check)
		})
	}
}

func timeRequests(b *testing.B, post poster, body string, check func(testing.TB, []byte)) {
	first := post(body)
	check(b, first)
	size := len(first)
	b.ReportAllocs()
	for b.Loop() {
		if got := post(body); len(got) != size {
			b.Fatalf("the answer changed: %s", got)
		}
	}
	b.ReportMetric(float64(size), "B/response")
}

func decodeInto[T any](tb testing.TB, data []byte) (v T) {
	tb.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		tb.Fatalf("%v: %s", err, data)
	}
	return v
}

func checkCall(tb testing.TB, response []byte) {
	tb.Helper()
	got := decodeInto[struct {
		Result struct {
			Content           []struct{ Text string }
			StructuredContent cartDoc
		}
	}](tb, response).Result
	if len(got.Content) != 1 {
		tb.Fatalf("want one text: %s", response)
	}
	want, _ := priceCart(tb.Context(), decodeInto[cartArgs](tb, []byte(cartArguments)))
	if diff := cmp.Diff([]cartDoc{want, want}, []cartDoc{decodeInto[cartDoc](tb, []byte(got.Content[0].Text)), got.StructuredContent}); diff != "" {
		tb.Fatalf("text and structured content (-want +got):\n%s", diff)
	}
}

func checkList(tb testing.TB, response []byte) {
	tb.Helper()
	type entry struct {
		Name, Description string
		InputSchema       any
	}
	var want []entry
	schema := decodeInto[any](tb, cartSchema(tb))
	for _, name := range slices.Sorted(slices.Values(toolNames)) {
		if isOn(name) {
			want = append(want, entry{name, toolDescription, schema})
		}
	}
	got := decodeInto[struct{ Result struct{ Tools []entry } }](tb, response).Result.Tools
	slices.SortFunc(got, func(a, b entry) int { return strings.Compare(a.Name, b.Name) })
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Fatalf("tools (-want +got):\n%s", diff)
	}
}
