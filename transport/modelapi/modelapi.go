package modelapi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/tool"
)

// An API is a vendor's format for function calling.
type API int

const (
	// OpenAIChat is OpenAI's Chat Completions API. Tools makes
	// openai.ChatCompletionToolUnionParam values. Respond takes a
	// *openai.ChatCompletion, Run takes a message's ToolCalls, and both make
	// openai.ChatCompletionMessageParamUnion values.
	OpenAIChat API = iota + 1
	// OpenAIChatStrict is OpenAIChat in strict mode, which holds the model to the schema.
	OpenAIChatStrict
	// OpenAIResponses is OpenAI's Responses API. Tools makes
	// responses.ToolUnionParam values. Respond takes a *responses.Response, Run
	// takes its Output, and both make
	// responses.ResponseInputItemUnionParam values.
	OpenAIResponses
	// OpenAIResponsesStrict is OpenAIResponses in strict mode.
	OpenAIResponsesStrict
	// Anthropic is Anthropic's Messages API. Tools makes
	// anthropic.ToolUnionParam values. Respond takes an *anthropic.Message, Run
	// takes its Content, and both make
	// anthropic.ContentBlockParamUnion values, for one user message.
	Anthropic
	// AnthropicStrict is Anthropic in strict mode. That takes 20 tools, with 24
	// optional fields among them, and Tools returns an error past either limit.
	AnthropicStrict
	// Gemini is Google's Gemini API. Tools makes *genai.FunctionDeclaration
	// values. Respond takes a *genai.GenerateContentResponse, Run takes the Parts
	// of a candidate's content, and both make
	// *genai.Part values, for one user turn.
	Gemini
)

func (api API) format() (format, error) {
	f, ok := formats[api]
	if !ok {
		return f, fmt.Errorf("modelapi: API(%d) is not one of the package's constants", api)
	}
	return f, nil
}

// Tools returns a definition of each tool that is on for ctx, sorted by name.
//
// The strict modes and Gemini accept only part of JSON Schema. For them, a
// rule that they lack moves into the description, and a free-form value becomes
// a string of JSON, which [Run] turns back. The Registry enforces the original
// schema either way.
func Tools[T any](ctx context.Context, r *tool.Registry, api API) ([]T, error) {
	f, err := api.format()
	if err != nil {
		return nil, err
	}
	var definitions []object
	for _, t := range r.List(ctx) {
		s, err := decode[object](t.InputSchema())
		if err != nil {
			return nil, err
		}
		if f.dialect != nil {
			s = f.dialect.translate(s)
		}
		definitions = append(definitions, f.define(t, s))
	}
	if api == AnthropicStrict {
		if err := checkAnthropicLimits(definitions); err != nil {
			return nil, err
		}
	}
	return convert[T](definitions)
}

// Run calls the tools that items ask for, in order, and returns a reply to each.
// It is the second half of [Respond], for an app that picks out the calls itself.
// Such an app must first check why the model stopped: a call that was cut short
// can look whole, and an answer with no calls need not be finished.
//
// items are the parts of the answer, as the vendor's SDK or [json.RawMessage]
// holds them. Those that are not function calls are passed over. Whatever goes
// wrong with a call, an unknown tool included, is told to the model in its
// reply. An error means that Item or Reply is the wrong type for api, and
// that nothing ran.
func Run[Reply, Item any](ctx context.Context, r *tool.Registry, api API, items []Item) ([]Reply, error) {
	f, err := api.format()
	if err != nil {
		return nil, err
	}
	var calls []call
	for i, item := range items {
		c, err := f.read(item)
		if err != nil {
			return nil, fmt.Errorf("modelapi: reading item %d: %w", i, err)
		}
		if c.name != "" {
			calls = append(calls, c)
		}
	}
	if calls == nil {
		return nil, nil
	}
	// Found later, a wrong type would lose the results of calls that had run.
	if _, err := convert[Reply]([]object{f.reply(calls[0], &tool.Result{Text: "{}"})}); err != nil {
		return nil, err
	}
	replies := make([]object, len(calls))
	for i, c := range calls {
		res, err := r.Call(ctx, c.name, f.arguments(r, c))
		if err != nil {
			text, _ := json.Marshal(object{"error": err.Error()}) // a string always encodes
			res = &tool.Result{Text: string(text), IsError: true}
		}
		replies[i] = f.reply(c, res)
	}
	return convert[Reply](replies)
}

// convert passes objects through JSON to make values of the caller's type.
func convert[T any](objects []object) ([]T, error) {
	data, err := jsonenc.Append(nil, objects)
	if err != nil {
		return nil, err
	}
	return decode[[]T](data)
}

// decode is json.Unmarshal that keeps every digit of a number.
func decode[T any](data []byte) (v T, err error) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		return v, fmt.Errorf("modelapi: %w", err)
	}
	return v, nil
}
