// Command clients serves tools that do more than return a document, for
// clients.test.js to call. It prints its address, or with -stdio serves there.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport"
	"github.com/storetools/storetools/transport/webmcp"
)

// Order is exported so that it can be embedded as a pointer.
type Order struct {
	Number int64 `json:"order,string"`
}

type label struct {
	Order
	Carrier string `json:"carrier"`
}

func printLabel(ctx context.Context, a struct{ *Order }) (*label, error) {
	if a.Order == nil || a.Number == 0 {
		return nil, nil
	}
	tool.Attach(ctx, tool.Image{MIMEType: "image/png", Data: []byte("PNG")}, tool.Link{Name: "Label", URI: "https://shop.example/1.pdf"})
	tool.SetMeta(ctx, "shop/pages", 1)
	return &label{Order: *a.Order}, nil
}

func importRows(ctx context.Context, _ struct{}) (tool.Text, error) {
	tool.Progress(ctx, 1, 2, "rows")
	tool.Progress(ctx, 2, 2, "rows")
	time.Sleep(100 * time.Millisecond) // The clients drop a report that arrives together with the result.
	return "Imported.", nil
}

// A form has rules that the protocol's forms have, and others that they lack.
type form struct {
	Size    string `json:"size" jsonschema:"title=Size,enum=S,enum=M"`
	Count   int    `json:"count" jsonschema:"exclusiveMinimum=0,maximum=9,default=1"`
	Width   int    `json:"width" jsonschema:"enum=3,enum=5"`
	Gift    bool   `json:"gift,omitempty"`
	Code    string `json:"code" jsonschema:"format=uuid"`
	Note    string `json:"note,omitempty" jsonschema:"pattern=^[a-z]*$,maxLength=20"`
	Account int64  `json:"account,string"`
}

func order(ctx context.Context, _ struct{}) (tool.Text, error) {
	f, err := tool.Ask[form](ctx, "Which one?")
	if err != nil {
		return "", err
	}
	return "Ordered.", tool.Confirm(ctx, fmt.Sprintf("Order %d in size %s, %d wide?", f.Count, f.Size, f.Width))
}

func main() {
	stdio := flag.Bool("stdio", false, "serve on standard input and output")
	flag.Parse()
	if err := serve(*stdio); err != nil {
		log.Fatal(err)
	}
}

func serve(stdio bool) error {
	view := tool.WithResource(&tool.Resource{
		URI: "ui://shop/label", Name: "label", MIMEType: tool.ViewType,
		Read: func(context.Context) (string, map[string]any, error) { return "<p>Label</p>", nil, nil },
	})
	ship := tool.After(func(_ context.Context, a Order, result *struct{ Carrier string }) error {
		if a.Number != 0 {
			result.Carrier = "ups"
		}
		return nil
	})
	tools, err := tool.NewRegistry(
		tool.New("label", "Print a label.", printLabel, view, ship, tool.Meta("shop/kind", "return"), tool.WithOutputSchema),
		tool.New("import", "Import rows.", importRows),
		tool.New("order", "Order a hat.", order),
	)
	if err != nil {
		return err
	}
	tools.SetSecret([]byte("a key for tests, which is no secret"))
	if stdio {
		return transport.ServeStdio(context.Background(), tools, nil)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "app", Version: "1"}, nil)
	if err := transport.Mount(server, tools, nil); err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/handler", transport.Handler(tools, nil))
	mux.Handle("/mount", transport.ServerHandler(server, nil))
	mux.Handle("/sessions", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	mux.Handle("/webmcp/", webmcp.Handler(tools, nil))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><script src="/webmcp/script.js"></script>`)
	})
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", l.Addr())
	return (&http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}).Serve(l)
}
