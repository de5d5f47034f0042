package transport_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport"
)

// loyaltyTools returns a Registry with one tool, which needs a signed-in caller.
func loyaltyTools() *tool.Registry {
	points := func(ctx context.Context, _ struct{}) (tool.Text, error) {
		return tool.Text(tool.CallerFrom(ctx).ID + " has 120 points."), nil
	}
	tools, err := tool.NewRegistry(tool.New("get_points", "Read the shopper's loyalty points.", points, tool.SignIn()))
	if err != nil {
		log.Fatal(err)
	}
	return tools
}

// getPoints calls that tool over HTTP.
func getPoints(h http.Handler, header http.Header) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_points"}}`))
	r.Header = header
	r.Header.Set("Content-Type", "application/json")
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func ExampleHandler() {
	sessions := map[string]string{"7c1f0b": "ada"}

	tools, mux := loyaltyTools(), http.NewServeMux()
	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{
		Identify: func(r *http.Request) (string, error) {
			return sessions[r.Header.Get("X-Session")], nil // "" is a guest
		},
	}))

	fmt.Println(getPoints(mux, http.Header{"X-Session": {"7c1f0b"}}).Body)
	// Output: {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"ada has 120 points."}]}}
}

func ExampleBearer() {
	h := transport.Handler(loyaltyTools(), &transport.Options{
		Bearer: &transport.Bearer{
			ResourceMetadataURL: "https://shop.example/.well-known/oauth-protected-resource",
			Verifier: func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
				if token != "good" {
					return nil, auth.ErrInvalidToken
				}
				return &auth.TokenInfo{UserID: "ada", Expiration: time.Now().Add(time.Hour)}, nil
			},
		},
	})

	for _, header := range []http.Header{{}, {"Authorization": {"Bearer bad"}}, {"Authorization": {"Bearer good"}}} {
		w := getPoints(h, header)
		fmt.Println(w.Code, w.Header().Get("WWW-Authenticate"))
	}
	// Output:
	// 401 Bearer resource_metadata="https://shop.example/.well-known/oauth-protected-resource"
	// 401 Bearer error="invalid_token", resource_metadata="https://shop.example/.well-known/oauth-protected-resource"
	// 200
}

func ExampleMount() {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "opening_hours"}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
		return nil, map[string]string{"open": "9 to 6"}, nil
	})

	if err := transport.Mount(server, loyaltyTools(), nil); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	for t, err := range session.Tools(ctx, nil) {
		if err != nil {
			panic(err)
		}
		fmt.Println(t.Name)
	}
	// Output:
	// get_points
	// opening_hours
}

func ExampleServerHandler() {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
	tools, mux := loyaltyTools(), http.NewServeMux()
	if err := transport.Mount(server, tools, nil); err != nil {
		log.Fatal(err) // a name is taken: give the set a prefix with tool.Adapt
	}
	mux.Handle("/mcp", transport.ServerHandler(server, nil))

	fmt.Println(getPoints(mux, http.Header{}).Code)
	fmt.Println(getPoints(mux, http.Header{"Origin": {"https://elsewhere.example"}}).Code)
	// Output:
	// 401
	// 403
}

func ExampleServeStdio() {
	// A fixed caller keeps their cart and orders from one start to the next.
	ctx := tool.WithCaller(context.Background(), tool.Caller{ID: "ada"})
	tools := loyaltyTools()
	if err := transport.ServeStdio(ctx, tools, &transport.Options{Name: "shop"}); err != nil {
		log.Fatal(err)
	}
}

func Example_client() {
	server := httptest.NewServer(transport.Handler(loyaltyTools(), &transport.Options{
		Identify: func(*http.Request) (string, error) { return "ada", nil },
	}))
	defer server.Close()
	ctx, endpoint := context.Background(), server.URL

	client := mcp.NewClient(&mcp.Implementation{Name: "my-agent", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: endpoint}, nil)
	if err != nil {
		panic(err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "get_points"})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Content[0].(*mcp.TextContent).Text)
	// Output: ada has 120 points.
}
