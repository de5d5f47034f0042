package modelapi

import (
	"cmp"
	"encoding/base64"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/prose"
)

func openAIFunction(t *tool.Tool, schema object, d *dialect) object {
	// Responses takes a missing "strict" as true.
	return object{"name": t.Name(), "description": t.Description(), "parameters": schema, "strict": d == strict}
}

func chat(d *dialect) format {
	return format{
		dialect: d,
		define: func(t *tool.Tool, schema object) object {
			return object{"type": "function", "function": openAIFunction(t, schema, d)}
		},
		turn: func(w wireResponse) turn {
			if len(w.Choices) == 0 {
				return turn{}
			}
			c := w.Choices[0]
			if c.Message.Refusal != "" {
				return turn{reason: "refusal"}
			}
			return turn{c.Message.ToolCalls, c.FinishReason, map[string]ending{"stop": whole, "tool_calls": calling}[c.FinishReason]}
		},
		call: func(w wireItem) call {
			if w.Function == nil {
				return call{}
			}
			return call{w.ID, w.Function.Name, w.Function.Arguments}
		},
		reply: func(c call, res *tool.Result) object {
			return object{"role": "tool", "tool_call_id": c.id, "content": prose.Whole(res)}
		},
	}
}

func responses(d *dialect) format {
	return format{
		dialect: d,
		define: func(t *tool.Tool, schema object) object {
			f := openAIFunction(t, schema, d)
			f["type"] = "function"
			return f
		},
		turn: func(w wireResponse) turn {
			return turn{w.Output, cmp.Or(w.IncompleteDetails.Reason, w.Status), map[string]ending{"completed": whole}[w.Status]}
		},
		call: func(w wireItem) call {
			if w.Type != "function_call" {
				return call{}
			}
			return call{w.CallID, w.Name, w.Arguments}
		},
		reply: func(c call, res *tool.Result) object {
			var output any = prose.Whole(res)
			var parts []object
			for _, part := range partsOf(res) {
				if image, ok := viewable(part); ok {
					parts = append(parts, object{"type": "input_image", "image_url": "data:" + image.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)})
					output = &parts
				} else {
					parts = append(parts, object{"type": "input_text", "text": prose.Of(part)})
				}
			}
			return object{"type": "function_call_output", "call_id": c.id, "output": output}
		},
	}
}
