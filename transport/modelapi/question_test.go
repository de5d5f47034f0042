package modelapi_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport/modelapi"
)

func TestQuestionsAndProgressGoToTheApp(t *testing.T) {
	tools := tooltest.Registry(t, tool.New("pay", "Pay.", func(ctx context.Context, _ struct{}) (tool.Text, error) {
		if err := tool.Confirm(ctx, "Pay $5?"); err != nil {
			return "", err
		}
		tool.Progress(ctx, 1, 1, "charged")
		return "Paid.", nil
	}))
	for api, item := range map[modelapi.API]string{
		modelapi.OpenAIChat:      `{"id":"c","type":"function","function":{"name":"pay","arguments":"{}"}}`,
		modelapi.OpenAIResponses: `{"type":"function_call","call_id":"c","name":"pay","arguments":"{}"}`,
		modelapi.Anthropic:       `{"type":"tool_use","id":"c","name":"pay","input":{}}`,
		modelapi.Gemini:          `{"functionCall":{"name":"pay"}}`,
	} {
		var reports []string
		ctx := tool.WithProgress(t.Context(), func(_, _ float64, message string) { reports = append(reports, message) })
		answering := func(yes bool) context.Context {
			return tool.WithAsker(ctx, func(context.Context, tool.Question) tool.Answer { return tool.Answer{Accepted: yes} })
		}
		for want, ctx := range map[string]context.Context{"cannot ask": ctx, "did not agree": answering(false), "Paid.": answering(true)} {
			replies := testutil.Must(modelapi.Run[json.RawMessage](ctx, tools, api, []json.RawMessage{[]byte(item)}))(t)
			testutil.Contains(t, string(replies[0]), want)
		}
		testutil.Equal(t, "reports", []string{"charged"}, reports)
	}
}
