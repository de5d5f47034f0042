package browser

import (
	"context"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport/webmcp"
)

// A site serves tools under /agent/, and a page at any other path.
type site struct {
	*httptest.Server
	beta              atomic.Bool  // the switch of the tool of that name
	requests          atomic.Int64 // lists and calls
	waiting, canceled chan struct{}
}

func newSite(t *testing.T) *site {
	s := &site{waiting: make(chan struct{}, 1), canceled: make(chan struct{}, 1)}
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
		tool.New("wait", "Run until canceled.", func(ctx context.Context, _ none) (doc, error) {
			s.waiting <- struct{}{}
			<-ctx.Done()
			s.canceled <- struct{}{}
			return nil, ctx.Err()
		}),
	)
	agent := webmcp.Handler(tools, nil)
	mux := http.NewServeMux()
	mux.HandleFunc("/agent/", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			s.requests.Add(1)
		}
		agent.ServeHTTP(w, r)
	})
	mux.HandleFunc("/favicon.ico", http.NotFound)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'")
		page := `<!doctype html><title>` + webmcp.Shopper(w, r) + `</title><script src="/agent/script.js" data-origin-trial="` + html.EscapeString(r.FormValue("token")) + `" defer></script>`
		if r.URL.Path == "/twice" {
			page += `<script src="/agent/script.js?again"></script>`
		}
		_, _ = io.WriteString(w, page)
	})
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}
