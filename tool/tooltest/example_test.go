package tooltest_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

func Example() {
	var t testing.TB = standIn{} // in a test, its *testing.T

	type wrapArgs struct {
		Style string `json:"style" jsonschema:"enum=plain,enum=festive"`
	}
	type receipt struct{ Shopper, Style string }
	wrap := tool.New("gift_wrap", "Gift-wrap the cart.", func(ctx context.Context, a wrapArgs) (receipt, error) {
		return receipt{tool.CallerFrom(ctx).ID, a.Style}, nil
	})

	tools := tooltest.Registry(t, wrap)
	got := tooltest.Call[receipt](t, tools, "gift_wrap", `{"style":"festive"}`, tooltest.As(tool.Caller{ID: "ann"}))
	fmt.Printf("%+v\n", got)
	fmt.Println(tooltest.Fail(t, tools, "gift_wrap", wrapArgs{Style: "gold"}))
	// Output:
	// {Shopper:ann Style:festive}
	// {"error":"style must be one of \"plain\", \"festive\"; got \"gold\"."}
}

// A tool that needs a scope, asks the person and reports its progress.
func ExampleAnswering() {
	var t testing.TB = standIn{} // in a test, its *testing.T

	type cancelArgs struct {
		Order string `json:"order"`
	}
	cancel := tool.New("cancel_order", "Cancel an order.", func(ctx context.Context, a cancelArgs) (tool.Text, error) {
		if err := tool.Confirm(ctx, "Cancel order "+a.Order+"?"); err != nil {
			return "", err
		}
		tool.Progress(ctx, 1, 2, "Stopping the shipment")
		tool.Progress(ctx, 2, 2, "Refunding the payment")
		return "Canceled.", nil
	}, tool.SignIn("orders"), tool.Destructive)

	tools := tooltest.Registry(t, cancel)
	ann := tooltest.As(tool.Caller{ID: "ann", Scopes: []string{"orders"}})
	yes := tooltest.Answering(func(tool.Question) tool.Answer { return tool.Answer{Accepted: true} })
	done := tooltest.Call[string](t, tools, "cancel_order", `{"order":"1001"}`, ann, yes)
	refusal := tooltest.Fail(t, tools, "cancel_order", `{"order":"1001"}`, tooltest.As(tool.Caller{ID: "bob"}))
	fmt.Println(done)
	fmt.Println(refusal)

	watch := func(ctx context.Context) context.Context {
		return tool.WithProgress(ctx, func(_, _ float64, message string) { fmt.Println(message) })
	}
	tooltest.Call[string](t, tools, "cancel_order", `{"order":"1002"}`, ann, yes, watch)
	// Output:
	// Canceled.
	// This tool needs the scope "orders", which has not been granted.
	// Stopping the shipment
	// Refunding the payment
}

// standIn takes the place of a test, which an example lacks.
type standIn struct{ testing.TB }

func (standIn) Helper()                  {}
func (standIn) Context() context.Context { return context.Background() }
func (standIn) Output() io.Writer        { return os.Stderr }
