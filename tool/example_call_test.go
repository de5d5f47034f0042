package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/storetools/storetools/tool"
)

func ExampleConfirm() {
	type cancelArgs struct {
		Order string `json:"order"`
	}
	cancel := tool.New("cancel_order", "Cancel an order.", func(ctx context.Context, a cancelArgs) (tool.Text, error) {
		if err := tool.Confirm(ctx, "Cancel order "+a.Order+" and refund $42.00?"); err != nil {
			return "", err
		}
		return "Canceled.", nil
	})

	// An MCP client shows the question itself. Here the program is the client.
	askShopper := func(message string) bool {
		fmt.Println(message)
		return true
	}
	ctx := context.Background()
	ctx = tool.WithAsker(ctx, func(_ context.Context, q tool.Question) tool.Answer {
		return tool.Answer{Accepted: askShopper(q.Message)}
	})
	tools, err := tool.NewRegistry(cancel)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(ctx, "cancel_order", []byte(`{"order":"1001"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output:
	// Cancel order 1001 and refund $42.00?
	// Canceled.
}

func ExampleAsk() {
	fit := tool.New("find_fit", "Find the shopper's size.", func(ctx context.Context, _ struct{}) (tool.Text, error) {
		type fitting struct {
			Size string `json:"size" jsonschema:"title=Size,enum=S,enum=M,enum=L"`
		}
		answer, err := tool.Ask[fitting](ctx, "Which size do you wear?")
		if errors.Is(err, tool.ErrCannotAsk) {
			return "Ask the shopper which size they wear.", nil
		}
		return tool.Text("The shopper wears " + answer.Size + "."), err
	})
	tools, err := tool.NewRegistry(fit)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(context.Background(), "find_fit", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: Ask the shopper which size they wear.
}

func ExampleAttach() {
	var barcode []byte // a PNG file
	label := tool.New("return_label", "Make a return label.", func(ctx context.Context, _ struct{}) (tool.Text, error) {
		tool.Attach(ctx,
			tool.Image{MIMEType: "image/png", Data: barcode},
			tool.Link{Name: "Return label", URI: "https://shop.example/labels/1001.pdf"},
		)
		tool.SetMeta(ctx, "shop.example/carrier", "ups")
		return "Show the barcode at any drop-off point.", nil
	})
	tools, err := tool.NewRegistry(label)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(context.Background(), "return_label", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d attachments, %s\n", len(result.Attachments), result.Meta)
	// Output: 2 attachments, map[shop.example/carrier:"ups"]
}

func ExampleAfter() {
	set := []*tool.Tool{tool.New("search_catalog", "Search.", func(context.Context, struct{}) (json.RawMessage, error) {
		return []byte(`{"products":[{"id":"7","title":"Hat"}],"more":false}`), nil
	})}
	points := map[string]int{"7": 30}

	type product struct {
		ID     string `json:"id"`
		Points int    `json:"loyalty_points"`
	}
	addPoints := tool.After(func(_ context.Context, _ struct{}, result *struct{ Products []*product }) error {
		for _, p := range result.Products {
			p.Points = points[p.ID]
		}
		return nil
	})
	set = tool.Adapt(set, tool.Changes{Options: map[string][]tool.Option{"search_catalog": {addPoints}}})

	tools, err := tool.NewRegistry(set...)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(context.Background(), "search_catalog", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: {"products":[{"id":"7","title":"Hat","loyalty_points":30}],"more":false}
}

func ExampleWithResource() {
	const page = "<!doctype html><title>Our stores</title>"
	view := tool.WithResource(&tool.Resource{
		URI: "ui://shop/map", Name: "map", MIMEType: tool.ViewType,
		Read: func(context.Context) (string, map[string]any, error) { return page, nil, nil },
	})
	find := tool.New("find_store", "Find the nearest store.", func(context.Context, struct{}) (tool.Text, error) { return "12 High Street", nil }, view)
	fmt.Println(find.Resources()[0].URI)
	// Output: ui://shop/map
}
