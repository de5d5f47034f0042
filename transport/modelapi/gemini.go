package modelapi

import (
	"encoding/json"
	"strings"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/prose"
)

var gemini = format{
	dialect: openAPI,
	define: func(t *tool.Tool, schema object) object {
		f := object{"name": t.Name(), "description": t.Description()}
		if len(propertiesOf(schema)) > 0 { // the API refuses an object with no properties
			f["parameters"] = schema
		}
		return f
	},
	turn: func(w wireResponse) turn {
		if len(w.Candidates) == 0 {
			return turn{reason: w.PromptFeedback.BlockReason}
		}
		c := w.Candidates[0]
		return turn{c.Content.Parts, c.FinishReason, map[string]ending{"STOP": whole}[c.FinishReason]}
	},
	call: func(w wireItem) call {
		if w.FunctionCall == nil {
			return call{}
		}
		return call{w.FunctionCall.ID, w.FunctionCall.Name, w.FunctionCall.Args}
	},
	reply: func(c call, res *tool.Result) object {
		var value any = res.Text
		isJSON := json.Valid([]byte(res.Text))
		if isJSON {
			value = json.RawMessage(res.Text)
		}
		response := object{"output": value}
		if res.IsError {
			response = object{"error": value}
			if isJSON && strings.HasPrefix(res.Text, `{"error":`) {
				response, _ = decode[object]([]byte(res.Text)) // it is an object
			}
		}
		// Only some models take pictures here, and the others fail the request.
		if notes := prose.Notes(res); notes != nil {
			response["notes"] = notes
		}
		reply := object{"name": c.name, "response": response}
		if c.id != "" {
			reply["id"] = c.id
		}
		return object{"functionResponse": reply}
	},
}
