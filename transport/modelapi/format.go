package modelapi

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/storetools/storetools/tool"
)

type object = map[string]any

// A call is a model's request to run a function.
type call struct {
	id, name string
	args     json.RawMessage // an object, or a string that holds one
}

// A format is how one API spells definitions, calls and replies.
type format struct {
	dialect *dialect // nil if the API takes any JSON Schema
	define  func(t *tool.Tool, schema object) object
	turn    func(wireResponse) turn
	call    func(wireItem) call // with no name, for an item that is not a call
	reply   func(call, *tool.Result) object
}

var formats = map[API]format{
	OpenAIChat:            chat(nil),
	OpenAIChatStrict:      chat(strict),
	OpenAIResponses:       responses(nil),
	OpenAIResponsesStrict: responses(strict),
	Anthropic:             anthropic(nil),
	AnthropicStrict:       anthropic(closed),
	Gemini:                gemini,
}

// A wireItem has the fields that matter of a part of an answer, in any API.
type wireItem struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Input     json.RawMessage `json:"input"`
	Args      json.RawMessage `json:"args"`

	Function     *wireItem `json:"function"`
	FunctionCall *wireItem `json:"functionCall"`
}

// recode decodes into wire the JSON that v, a value of a vendor's SDK, stands for.
func recode(v, wire any) error {
	// The union types of the OpenAI and Anthropic SDKs do not encode to what they were decoded from.
	if sdk, ok := v.(interface{ RawJSON() string }); ok && sdk.RawJSON() != "" {
		return json.Unmarshal([]byte(sdk.RawJSON()), wire)
	}
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, wire)
}

func (f format) read(item any) (call, error) {
	var w wireItem
	if err := recode(item, &w); err != nil {
		return call{}, err
	}
	c := f.call(w)
	if c.name == "" && (w.Function != nil && w.Function.Name != "" || w.FunctionCall != nil || w.Type == "function_call" || w.Type == "tool_use") {
		return call{}, errors.New("it is not a function call as this API writes them")
	}
	return c, nil
}

// partsOf returns the text of res, and then its attachments.
func partsOf(res *tool.Result) []tool.Attachment {
	return append([]tool.Attachment{tool.Text(res.Text)}, res.Attachments...)
}

// viewable returns part if it is a picture in a format that the APIs take.
func viewable(part tool.Attachment) (tool.Image, bool) {
	image, ok := part.(tool.Image)
	return image, ok && slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, image.MIMEType)
}
