// Command functioncalling lets a model shop in the sample store, with no MCP. It speaks
// the Chat Completions API, which OpenAI and most local model servers offer.
//
//	OPENAI_API_KEY=... go run ./examples/functioncalling -model MODEL "Put a mug in my cart."
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/examples/demo/sample"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/transport/modelapi"
)

func main() {
	var m model
	flag.StringVar(&m.url, "url", "https://api.openai.com/v1", "the API's base `URL`")
	flag.StringVar(&m.name, "model", "", "the model's `name`")
	flag.Parse()
	if m.name == "" || flag.NArg() != 1 {
		log.Fatal("usage: functioncalling [-url URL] -model NAME REQUEST")
	}
	m.key = os.Getenv("OPENAI_API_KEY")
	answer, err := shop(context.Background(), m, flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

// shop runs the model's calls until it has an answer to the request.
func shop(ctx context.Context, m model, request string) (string, error) {
	store, err := memory.New(sample.Data("https://shop.example"))
	if err != nil {
		return "", err
	}
	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
	if err != nil {
		return "", err
	}
	ctx = tool.WithCaller(ctx, tool.Caller{ID: sample.ShopperID}) // whose cart it is

	const api = modelapi.OpenAIChatStrict
	definitions, err := modelapi.Tools[any](ctx, tools, api)
	if err != nil {
		return "", err
	}
	messages := []any{message{Role: "user", Content: request}}
	for range 20 {
		response, answer, err := m.complete(ctx, messages, definitions)
		if err != nil {
			return "", err
		}
		replies, done, err := modelapi.Respond[any](ctx, tools, api, response)
		if err != nil || done {
			return answer.Content, err
		}
		messages = append(append(messages, answer), replies...)
	}
	return "", errors.New("the model is still calling tools after 20 turns")
}

type message struct {
	Role      string            `json:"role"`
	Content   string            `json:"content,omitempty"`
	ToolCalls []json.RawMessage `json:"tool_calls,omitempty"`
}

// A model stands in for a vendor's SDK.
type model struct{ url, name, key string }

// complete returns the API's whole response, and the message in it.
func (m model) complete(ctx context.Context, messages, tools []any) (json.RawMessage, *message, error) {
	body, err := json.Marshal(map[string]any{"model": m.name, "messages": messages, "tools": tools})
	if err != nil {
		return nil, nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + m.key}}
	resp, err := (&http.Client{Timeout: 2 * time.Minute}).Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	if body, err = io.ReadAll(resp.Body); err != nil {
		return nil, nil, err
	}
	var completion struct{ Choices []struct{ Message message } }
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return nil, nil, fmt.Errorf("%s: %.500s", resp.Status, body)
	}
	return body, &completion.Choices[0].Message, nil
}
