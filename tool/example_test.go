package tool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/storetools/storetools/tool"
)

func Example() {
	type wrapArgs struct {
		Style string `json:"style" jsonschema:"enum=plain,enum=festive" jsonschema_description:"Paper to use."`
		Boxes int    `json:"boxes,omitempty" jsonschema:"minimum=1,maximum=5,default=1"`
	}
	wrap := tool.New("gift_wrap", "Gift-wrap the cart.", func(_ context.Context, a wrapArgs) (any, error) {
		return map[string]any{"paper": a.Style, "fee": 350 * a.Boxes}, nil
	}, tool.Idempotent)

	tools, err := tool.NewRegistry(wrap)
	if err != nil {
		log.Fatal(err)
	}
	for _, args := range []string{`{"style":"festive"}`, `{"style":"plain","boxes":"2"}`, `{"style":"plain","boxes":9}`} {
		result, err := tools.Call(context.Background(), "gift_wrap", []byte(args))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Text)
	}
	// Output:
	// {"fee":350,"paper":"festive"}
	// {"fee":700,"paper":"plain"}
	// {"error":"boxes must be a whole number from 1 to 5; got 9."}
}

func ExampleNew() {
	type trackArgs struct {
		Order string `json:"order" jsonschema_description:"The order's number."`
	}
	track := tool.New("track", "Say where an order is.", func(_ context.Context, a trackArgs) (tool.Text, error) {
		if a.Order != "1001" {
			return "", tool.Errorf("There is no such order. Ask the shopper to check the number.")
		}
		return "Out for delivery.", nil
	}, tool.ReadOnly, tool.Title("Track an order"))

	fmt.Printf("%s\n", track.InputSchema())
	// Output: {"properties":{"order":{"type":"string","description":"The order's number."}},"type":"object","required":["order"]}
}

func ExampleNewRegistry_mistake() {
	type args struct {
		Size string `json:"size" jsonschema:"maximum=10"`
	}
	_, err := tool.NewRegistry(tool.New("fit", "Check a size.", func(context.Context, args) (bool, error) { return true, nil }))
	fmt.Println(err)
	// Output: tool "fit": field Size: "maximum=10" in its jsonschema tag would not be enforced on a string
}

func ExampleWhen() {
	type settings struct{ Gifts, Returns bool }
	load := tool.PerRequest(func(context.Context) (settings, error) {
		fmt.Println("loading settings")
		return settings{Gifts: true}, nil
	})
	done := func(context.Context, struct{}) (tool.Text, error) { return "Done.", nil }

	tools, err := tool.NewRegistry(
		tool.New("gift_wrap", "Gift-wrap the cart.", done, tool.When(func(ctx context.Context) (bool, error) {
			s, err := load(ctx)
			return s.Gifts, err
		})),
		tool.New("start_return", "Start a return.", done, tool.When(func(ctx context.Context) (bool, error) {
			s, err := load(ctx)
			return s.Returns, err
		})),
	)
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range tools.List(context.Background()) {
		fmt.Println(t.Name())
	}
	// Output:
	// loading settings
	// gift_wrap
}

func ExampleAdapt() {
	done := func(context.Context, struct{}) (tool.Text, error) { return "Done.", nil }
	set := []*tool.Tool{
		tool.New("get_cart", "Read the cart.", done),
		tool.New("update_cart", "Replace the lines that get_cart returned.", done),
		tool.New("cancel_cart", "Empty the cart.", done),
	}

	tools, err := tool.NewRegistry(tool.Adapt(set, tool.Changes{Prefix: "eu_", Except: []string{"cancel_cart"}})...)
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range tools.All() {
		fmt.Printf("%s: %s\n", t.Name(), t.Description())
	}
	// Output:
	// eu_get_cart: Read the cart.
	// eu_update_cart: Replace the lines that eu_get_cart returned.
}

func ExampleRequire() {
	members := tool.Require(func(ctx context.Context) error {
		if tool.CallerFrom(ctx).ID != "ann" {
			return tool.Errorf("Only club members collect points.")
		}
		return nil
	})
	tools, err := tool.NewRegistry(tool.New("get_points", "Read the shopper's loyalty points.",
		func(context.Context, struct{}) (tool.Text, error) { return "120 points", nil }, members))
	if err != nil {
		log.Fatal(err)
	}
	for _, caller := range []tool.Caller{{ID: "ann"}, {ID: "bob"}} {
		result, err := tools.Call(tool.WithCaller(context.Background(), caller), "get_points", nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Text)
	}
	// Output:
	// 120 points
	// {"error":"Only club members collect points."}
}

func ExampleRegistry_Use() {
	tools, err := tool.NewRegistry(tool.New("gift_wrap", "Gift-wrap the cart.",
		func(context.Context, struct{}) (tool.Text, error) { return "Wrapped.", nil }))
	if err != nil {
		log.Fatal(err)
	}
	tools.Use(func(next tool.Handler) tool.Handler {
		return func(ctx context.Context, t *tool.Tool, args json.RawMessage) (*tool.Result, error) {
			if !t.Is(tool.ReadOnly) {
				return nil, tool.Errorf("The store takes no changes today.")
			}
			return next(ctx, t, args)
		}
	})
	result, err := tools.Call(context.Background(), "gift_wrap", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: {"error":"The store takes no changes today."}
}
