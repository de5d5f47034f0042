// Package modelapi gives a Registry's tools to a model through its vendor's
// function calling, with no MCP in between.
//
//	params.Tools, err = modelapi.Tools[anthropic.ToolUnionParam](ctx, tools, modelapi.Anthropic)
//	...
//	answer, err := client.Messages.New(ctx, params)
//	...
//	replies, done, err := modelapi.Respond[anthropic.ContentBlockParamUnion](ctx, tools, modelapi.Anthropic, answer)
//	...
//	params.Messages = append(params.Messages, answer.ToParam(), anthropic.NewUserMessage(replies...))
//
// The package imports no vendor's SDK. It writes each API's own JSON, and
// decodes that into the type that you name: one from the vendor's SDK, or
// [encoding/json.RawMessage] if you make the requests yourself. The [API]
// constants list the types.
//
// Use the same API value for [Tools] and [Respond]. Say who the model acts for
// with [tool.WithCaller], and how to put a tool's questions to that person with
// [tool.WithAsker].
//
// A result's links and further text reach the model as text. Its pictures reach
// Anthropic's API and OpenAI's Responses API, and the others are told that one was
// left out. Its metadata is not for models, and is not sent.
package modelapi
