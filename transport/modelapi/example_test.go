package modelapi_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/modelapi"
)

func Example() {
	type trackArgs struct {
		Order string `json:"order"`
	}
	tools, err := tool.NewRegistry(tool.New("track", "Say where an order is.", func(_ context.Context, a trackArgs) (tool.Text, error) {
		return tool.Text("Order " + a.Order + " is out for delivery."), nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()

	definitions, err := modelapi.Tools[json.RawMessage](ctx, tools, modelapi.Gemini)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", definitions[0])

	answer := json.RawMessage(`{"candidates":[{"finishReason":"STOP","content":{"parts":[
		{"text":"Let me look."},
		{"functionCall":{"name":"track","args":{"order":"1001"}}}]}}]}`)
	replies, done, err := modelapi.Respond[json.RawMessage](ctx, tools, modelapi.Gemini, answer)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\ndone: %t\n", replies[0], done)
	// Output:
	// {"description":"Say where an order is.","name":"track","parameters":{"properties":{"order":{"type":"STRING"}},"required":["order"],"type":"OBJECT"}}
	// {"functionResponse":{"name":"track","response":{"output":"Order 1001 is out for delivery."}}}
	// done: false
}
