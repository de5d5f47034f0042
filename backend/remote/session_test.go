package remote_test

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/backend/remote"
	"github.com/storetools/storetools/internal/testutil"
)

func TestABusinessThatWantsAHandshake(t *testing.T) {
	var calls atomic.Int64
	server := mcp.NewServer(&mcp.Implementation{Name: "business"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "update_cart"}, func(context.Context, *mcp.CallToolRequest, map[string]any) (*mcp.CallToolResult, any, error) {
		calls.Add(1)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: doc}}}, nil, nil
	})
	domain := serve(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil).ServeHTTP, nil)
	client := remote.New("https://app.example/agent.json", local)
	var wg sync.WaitGroup
	for range 2 {
		for range 3 {
			wg.Go(func() {
				if got, err := client.Call(t.Context(), domain, "update_cart", []byte(`{"id":"c1"}`), "key"); string(got) != doc {
					t.Errorf("got %s, %v", got, err)
				}
			})
		}
		wg.Wait()
	}
	testutil.Equal(t, "calls", 6, calls.Load())
	for session := range server.Sessions() {
		if session.InitializeParams() != nil {
			t.Error("a session was left open")
		}
	}
}
