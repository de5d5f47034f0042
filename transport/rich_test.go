package transport

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
)

// richTools do more than return a document. They are on for a request with the
// header X-Rich, and for the caller "rich".
func richTools() []*tool.Tool {
	type none struct{}
	view := &tool.Resource{URI: "ui://shop/cards", Name: "cards", MIMEType: tool.ViewType, Read: func(context.Context) (string, map[string]any, error) {
		return "<p>Cards</p>", map[string]any{"ui": map[string]bool{"prefersBorder": true}}, nil
	}}
	return tool.Defaults([]*tool.Tool{
		tool.New("show", "Show a hat.", func(ctx context.Context, _ none) (map[string]string, error) {
			tool.Attach(ctx, tool.Image{MIMEType: "image/png", Data: []byte("PNG")}, tool.Link{URI: "https://shop.example/hat", Name: "hat"})
			tool.SetMeta(ctx, "shop/sizes", []int{7, 8})
			return map[string]string{"title": "Hat"}, nil
		}, tool.WithResource(view), tool.Meta("ui", map[string][]string{"visibility": {"model"}})),
		tool.New("import", "Report progress.", func(ctx context.Context, _ none) (tool.Text, error) {
			for _, done := range []float64{1, 1, 2} {
				tool.Progress(ctx, done, 2, "a\nfile")
			}
			return "Imported.", nil
		}),
		tool.New("pay", "Ask twice.", func(ctx context.Context, in struct {
			Amount int `json:"amount"`
		}) (tool.Text, error) {
			tip, err := tool.Ask[struct {
				Cents int `json:"cents" jsonschema:"minimum=0"`
			}](ctx, "Add a tip?")
			if err != nil {
				return "", err
			}
			if err := tool.Confirm(ctx, fmt.Sprintf("Pay %d?", in.Amount+tip.Cents)); err != nil {
				return "", err
			}
			return tool.Text(fmt.Sprint("Paid ", in.Amount+tip.Cents)), nil
		}),
		tool.New("cart", "Serve anyone with an id.", func(ctx context.Context, _ none) (tool.Text, error) {
			if tool.CallerFrom(ctx).ID == "" {
				return "", &tool.Error{Message: "A cart needs a shopper.", Err: tool.ErrSignIn}
			}
			return "Empty.", nil
		}),
		tool.New("refund", "Need a scope.", func(context.Context, none) (tool.Text, error) { return "Refunded.", nil }, tool.SignIn("refunds")),
	}, tool.When(func(ctx context.Context) (bool, error) {
		caller := tool.CallerFrom(ctx)
		return caller.Header.Get("X-Rich") != "" || caller.ID == "rich", nil
	}))
}

// eachWay connects go-sdk's client by every entry point, on the current protocol
// and the one before. asks says whether a tool can ask its questions that way.
func eachWay(t *testing.T, opts *mcp.ClientOptions, test func(t *testing.T, session *mcp.ClientSession, asks bool)) {
	overHTTP := func(t *testing.T, replicas ...http.Handler) mcp.Transport {
		var turn atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			replicas[int(turn.Add(1))%len(replicas)].ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		return &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: headers{"X-Rich": "1"}}, DisableStandaloneSSE: true}
	}
	for _, way := range []struct {
		name     string
		sessions bool
		serve    func(*testing.T) mcp.Transport
	}{
		{"Handler", false, func(t *testing.T) mcp.Transport {
			return overHTTP(t, Handler(newFixture().tools, nil), Handler(newFixture().tools, nil))
		}},
		{"ServerHandler", false, func(t *testing.T) mcp.Transport {
			return overHTTP(t, ServerHandler(appServer(t, newFixture(), nil), nil))
		}},
		{"Mount", true, func(t *testing.T) mcp.Transport { return overHTTP(t, withSessions(appServer(t, newFixture(), nil))) }},
		{"stdio", true, func(t *testing.T) mcp.Transport {
			serverIn, in := io.Pipe()
			out, serverOut := io.Pipe()
			go serveLines(tool.WithCaller(t.Context(), tool.Caller{ID: "rich"}), newFixture().tools, nil, serverIn, serverOut) //nolint:errcheck // It ends with the test.
			return &mcp.IOTransport{Reader: out, Writer: in}
		}},
	} {
		for _, version := range []string{"2025-11-25", modernVersion} {
			t.Run(way.name+"/"+version, func(t *testing.T) {
				client := mcp.NewClient(&mcp.Implementation{Name: "tester", Version: "1"}, opts)
				session := testutil.Must(client.Connect(t.Context(), way.serve(t), &mcp.ClientSessionOptions{ProtocolVersion: version}))(t)
				defer session.Close()
				test(t, session, way.sessions || version == modernVersion)
			})
		}
	}
}

func asJSON(t *testing.T, v any) string { return string(testutil.Must(json.Marshal(v))(t)) }

func TestAttachmentsAndViews(t *testing.T) {
	eachWay(t, nil, func(t *testing.T, session *mcp.ClientSession, _ bool) {
		testutil.Contains(t, asJSON(t, session.InitializeResult().Capabilities), `"resources":{`, `"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}`)
		var listed []*mcp.Tool
		for definition, err := range session.Tools(t.Context(), nil) {
			testutil.Check(t, err)
			listed = append(listed, definition)
		}
		testutil.Contains(t, asJSON(t, listed), `"_meta":{"ui":{"resourceUri":"ui://shop/cards","visibility":["model"]}}`)

		res := testutil.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "show"}))(t)
		testutil.Equal(t, "content", `[{"type":"text","text":"{\"title\":\"Hat\"}"},{"type":"image","mimeType":"image/png","data":"UE5H"},`+
			`{"type":"resource_link","uri":"https://shop.example/hat","name":"hat"}]`, asJSON(t, res.Content))
		testutil.Equal(t, "_meta", `[7,8]`, asJSON(t, res.Meta["shop/sizes"]))

		testutil.Contains(t, asJSON(t, testutil.Must(session.ListResources(t.Context(), nil))(t)), `"uri":"ui://shop/cards"`, `"cacheScope":"private"`)
		page := testutil.Must(session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "ui://shop/cards"}))(t)
		testutil.Equal(t, "view", []*mcp.ResourceContents{{
			URI: "ui://shop/cards", MIMEType: tool.ViewType, Text: "<p>Cards</p>", Meta: mcp.Meta{"ui": map[string]any{"prefersBorder": true}},
		}}, page.Contents)
		testutil.Equal(t, "cache scope", "private", page.CacheScope)
	})
}

func TestViewIsOffWithItsTools(t *testing.T) {
	eachHandler(t, nil, func(t *testing.T, _ *fixture, h http.Handler) {
		session := dial(t, h, "", nil)
		testutil.Equal(t, "resources", nil, testutil.Must(session.ListResources(t.Context(), nil))(t).Resources)
		if _, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "ui://shop/cards"}); err == nil {
			t.Error("the view was read")
		}
	})
}

func TestMountRefusesAResourceThatIsTaken(t *testing.T) {
	server := serverWith()
	server.AddResource(&mcp.Resource{URI: "ui://shop/cards", Name: "mine"}, nil)
	testutil.Contains(t, fmt.Sprint(Mount(server, newFixture().tools, nil)), `already has the resource "ui://shop/cards"`)
}

func TestProgress(t *testing.T) {
	reports := make(chan string, 10)
	opts := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
		p := req.Params
		reports <- fmt.Sprintln(p.ProgressToken, p.Progress, p.Total, p.Message)
	}}
	eachWay(t, opts, func(t *testing.T, session *mcp.ClientSession, _ bool) {
		testutil.Equal(t, "with no token", "Imported.", callText(t, session, "import", "{}"))
		res := testutil.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "import", Meta: mcp.Meta{"progressToken": "p"}}))(t)
		testutil.Contains(t, asJSON(t, res), "Imported.")
		testutil.Equal(t, "reports", []string{"p 1 2 a\nfile\n", "p 2 2 a\nfile\n"}, []string{<-reports, <-reports})
	})
}

func TestQuestions(t *testing.T) {
	for action, want := range map[string]string{"accept": "Paid 12", "decline": "did not agree", "cancel": "did not agree"} {
		opts := &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if req.Params.Message == "Pay 12?" {
				return &mcp.ElicitResult{Action: action}, nil
			}
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"cents": 2}}, nil
		}}
		eachWay(t, opts, func(t *testing.T, session *mcp.ClientSession, asks bool) {
			if got := callText(t, session, "pay", `{"amount":10}`); asks {
				testutil.Contains(t, got, want)
			} else {
				testutil.Contains(t, got, "cannot ask")
			}
		})
	}
	eachWay(t, nil, func(t *testing.T, session *mcp.ClientSession, _ bool) {
		testutil.Contains(t, callText(t, session, "pay", `{"amount":10}`), "cannot ask")
	})
}

func TestChallenges(t *testing.T) {
	const metadata = `resource_metadata="https://shop.example/.well-known/oauth-protected-resource"`
	for _, tt := range []struct {
		bearer      *Bearer
		tool, token string
		want        string
	}{
		{nil, "cart", "", "200 "},
		{testBearer, "cart", "", "401 Bearer " + metadata + `, scope="shop"`},
		{testBearer, "cart", "ada", "200 "},
		{nil, "refund", "", `401 Bearer scope="refunds"`},
		{testBearer, "refund", "", "401 Bearer " + metadata + `, scope="refunds shop"`},
		{testBearer, "refund", "ada", `403 Bearer error="insufficient_scope", ` + metadata + `, scope="refunds shop"`},
		{testBearer, "refund", "manager", "200 "},
	} {
		eachHandler(t, &Options{Bearer: tt.bearer}, func(t *testing.T, f *fixture, h http.Handler) {
			w, r := httptest.NewRecorder(), newPost(t, "/", strings.NewReader(callBody(tt.tool, "{}")))
			r.Header.Set("X-Rich", "1")
			if tt.token != "" {
				r.Header.Set("Authorization", "Bearer "+tt.token)
			}
			h.ServeHTTP(w, r)
			testutil.Equal(t, tt.tool+" as "+tt.token, tt.want, fmt.Sprint(w.Code, " ", w.Header().Get("WWW-Authenticate")))
			testutil.Equal(t, "runs", 1, len(f.takeCalls()))
		})
	}
}
