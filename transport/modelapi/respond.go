package modelapi

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/storetools/storetools/tool"
)

// A StopError reports that a model stopped before its turn was complete, as it
// does at a token limit or a content filter. None of that turn's calls have run.
type StopError struct {
	// Reason is the API's own word, such as "max_tokens", "length" or
	// "MALFORMED_FUNCTION_CALL". It is empty if the response gives none, as when a
	// stream breaks off.
	Reason string
}

// Error names the reason.
func (e *StopError) Error() string {
	return fmt.Sprintf("modelapi: the model did not complete its turn (stop reason %q)", e.Reason)
}

// Respond takes one turn of a conversation with a model. response is the API's
// whole response, as the vendor's SDK or a [json.RawMessage] holds it. If it has
// several choices or candidates, the first is used. The outcome is one of these:
//
//   - The model has finished: done is true.
//   - It asks for tools. They are called as by [Run], and there is a reply to each.
//     Send the model's message and the replies in the next request.
//   - It has paused, as Anthropic's models do during their own tools. There are no
//     replies and done is false. Send its message back as it is.
//   - It stopped for any other reason. The error is a [*StopError], and nothing ran.
func Respond[Reply any](ctx context.Context, r *tool.Registry, api API, response any) (replies []Reply, done bool, err error) {
	f, err := api.format()
	if err != nil {
		return nil, false, err
	}
	var w wireResponse
	if err := recode(response, &w); err != nil {
		return nil, false, fmt.Errorf("modelapi: reading the response: %w", err)
	}
	t := f.turn(w)
	if t.ending == cutShort {
		return nil, false, &StopError{t.reason}
	}
	if replies, err = Run[Reply](ctx, r, api, t.items); err != nil {
		return nil, false, err
	}
	if t.ending == calling && len(replies) == 0 {
		return nil, false, &StopError{t.reason}
	}
	return replies, t.ending == whole && len(replies) == 0, nil
}

// A turn is what a model said, and why it stopped.
type turn struct {
	items  []json.RawMessage
	reason string
	ending ending
}

type ending int

const (
	cutShort ending = iota // also for a reason that we do not know
	whole                  // finished, unless it has calls
	calling                // it must have calls
	paused
)

// A wireResponse has the fields that matter of a response, in any API.
type wireResponse struct {
	// OpenAI's Chat Completions
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Refusal   string            `json:"refusal"`
			ToolCalls []json.RawMessage `json:"tool_calls"`
		} `json:"message"`
	} `json:"choices"`

	// OpenAI's Responses
	Output            []json.RawMessage `json:"output"`
	Status            string            `json:"status"`
	IncompleteDetails struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`

	// Anthropic
	Content    []json.RawMessage `json:"content"`
	StopReason string            `json:"stop_reason"`

	// Gemini
	Candidates []struct {
		FinishReason string `json:"finishReason"`
		Content      struct {
			Parts []json.RawMessage `json:"parts"`
		} `json:"content"`
	} `json:"candidates"`
	PromptFeedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
}
