package vendors

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport/modelapi"
)

func pictureTools(t *testing.T) (*tool.Registry, *int) {
	runs := new(int)
	return tooltest.Registry(t, tool.New("show", "Show a hat.", func(ctx context.Context, _ struct{}) (tool.Text, error) {
		*runs++
		tool.Attach(ctx, tool.Image{MIMEType: "image/png", Data: []byte("PNG")}, tool.Link{Name: "Hat", URI: "https://shop.example/hat"})
		return "A hat.", nil
	})), runs
}

// stops checks what Respond makes of each stop reason, with a call in the
// response and without one. It returns the JSON of a reply.
func stops[Reply, Response any](t *testing.T, api modelapi.API, wire, call string, want map[string]string) (reply string) {
	t.Helper()
	tools, runs := pictureTools(t)
	for reason, want := range want {
		var got []string
		for _, items := range []string{call, ""} {
			*runs = 0
			response := recode[*Response](t, json.RawMessage(fmt.Sprintf(wire, reason, items)))
			replies, done, err := modelapi.Respond[Reply](t.Context(), tools, api, response)
			testutil.Equal(t, "runs", len(replies), *runs)
			switch stop, stopped := errors.AsType[*modelapi.StopError](err); {
			case stopped && stop.Reason == reason:
				got = append(got, "stopped")
			case err != nil:
				t.Fatal(err)
			case done:
				got = append(got, "done")
			case len(replies) == 0:
				got = append(got, "paused")
			default:
				got, reply = append(got, "ran"), string(testutil.Must(json.Marshal(replies[0]))(t))
			}
		}
		testutil.Equal(t, reason, want, strings.Join(got, " "))
	}
	return reply
}

func TestRespond(t *testing.T) {
	const never, link, leftOut = "stopped stopped", "Hat: https://shop.example/hat", "cannot be shown"
	testutil.Contains(t, stops[openai.ChatCompletionMessageParamUnion, openai.ChatCompletion](t, modelapi.OpenAIChat,
		`{"choices":[{"finish_reason":%q,"message":{"tool_calls":[%s]}}]}`, `{"id":"c","type":"function","function":{"name":"show","arguments":""}}`,
		map[string]string{"stop": "ran done", "tool_calls": "ran stopped", "length": never, "content_filter": never, "": never}), link, leftOut)
	testutil.Contains(t, stops[responses.ResponseInputItemUnionParam, responses.Response](t, modelapi.OpenAIResponses,
		`{"status":%q,"output":[%s]}`, `{"type":"function_call","call_id":"c","name":"show","arguments":"{}"}`,
		map[string]string{"completed": "ran done", "incomplete": never, "failed": never, "in_progress": never}), link, `"image_url":"data:image/png;base64,UE5H"`)
	testutil.Contains(t, stops[anthropic.ContentBlockParamUnion, anthropic.Message](t, modelapi.Anthropic,
		`{"stop_reason":%q,"content":[%s]}`, `{"type":"tool_use","id":"c","name":"show","input":{}}`,
		map[string]string{"end_turn": "ran done", "tool_use": "ran stopped", "pause_turn": "ran paused", "max_tokens": never, "refusal": never, "model_context_window_exceeded": never}),
		link, `"data":"UE5H"`, `"media_type":"image/png"`)
	testutil.Contains(t, stops[*genai.Part, genai.GenerateContentResponse](t, modelapi.Gemini,
		`{"candidates":[{"finishReason":%q,"content":{"parts":[%s]}}]}`, `{"functionCall":{"name":"show"}}`,
		map[string]string{"STOP": "ran done", "MAX_TOKENS": never, "MALFORMED_FUNCTION_CALL": never, "SAFETY": never}), link, leftOut)
}

// converse is the loop that the manual shows.
func converse(ctx context.Context, client anthropic.Client, params anthropic.MessageNewParams, tools *tool.Registry) (_ *anthropic.Message, err error) {
	const maxTurns, shopperID = 20, "ada"
	ctx = tool.WithCaller(ctx, tool.Caller{ID: shopperID}) // whose cart it is

	params.Tools, err = modelapi.Tools[anthropic.ToolUnionParam](ctx, tools, modelapi.Anthropic)
	if err != nil {
		return nil, err
	}
	for range maxTurns {
		answer, err := client.Messages.New(ctx, params)
		if err != nil {
			return nil, err
		}
		replies, done, err := modelapi.Respond[anthropic.ContentBlockParamUnion](ctx, tools, modelapi.Anthropic, answer)
		if err != nil || done {
			return answer, err
		}
		params.Messages = append(params.Messages, answer.ToParam())
		if len(replies) > 0 {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(replies...))
		}
	}
	return nil, errors.New("the model is still calling tools")
}

func TestLoopGoesOnAfterAPauseAndStopsAtTheTokenLimit(t *testing.T) {
	const use = `{"type":"tool_use","id":"c","name":"show","input":{}}`
	script := [][2]string{{"tool_use", use}, {"pause_turn", `{"type":"text","text":"Searching."}`}, {"max_tokens", use}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"role":"assistant","stop_reason":%q,"content":[%s]}`, script[0][0], script[0][1])
		script = script[1:]
	}))
	defer server.Close()
	tools, runs := pictureTools(t)
	client := anthropic.Client{Messages: anthropic.NewMessageService(option.WithBaseURL(server.URL), option.WithAPIKey("test"))}
	_, err := converse(t.Context(), client, anthropic.MessageNewParams{MaxTokens: 100}, tools)
	testutil.Contains(t, fmt.Sprint(err), `stop reason "max_tokens"`)
	testutil.Equal(t, "runs", 1, *runs)
}
