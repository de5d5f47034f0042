package modelapi

import (
	"fmt"
	"strings"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/prose"
)

func anthropic(d *dialect) format {
	return format{
		dialect: d,
		define: func(t *tool.Tool, schema object) object {
			f := object{"type": "custom", "name": t.Name(), "description": t.Description(), "input_schema": schema}
			if d != nil {
				f["strict"] = true
			}
			return f
		},
		turn: func(w wireResponse) turn {
			ends := map[string]ending{"end_turn": whole, "stop_sequence": whole, "tool_use": calling, "pause_turn": paused}
			return turn{w.Content, w.StopReason, ends[w.StopReason]}
		},
		call: func(w wireItem) call {
			if w.Type != "tool_use" {
				return call{}
			}
			return call{w.ID, w.Name, w.Input}
		},
		reply: func(c call, res *tool.Result) object {
			content := []object{}
			for _, part := range partsOf(res) {
				// The API refuses an empty text block, and a picture in a failure.
				if image, ok := viewable(part); ok && !res.IsError {
					content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": image.MIMEType, "data": image.Data}})
				} else if text := prose.Of(part); text != "" {
					content = append(content, object{"type": "text", "text": text})
				}
			}
			return object{"type": "tool_result", "tool_use_id": c.id, "content": content, "is_error": res.IsError}
		},
	}
}

// checkAnthropicLimits refuses what the API would, with advice. Its third limit,
// on union types, is never reached, as the dialect has none.
func checkAnthropicLimits(definitions []object) error {
	const maxTools, maxOptional = 20, 24
	var optional int
	var counts []string
	for _, f := range definitions {
		if n := optionalFields(f["input_schema"]); n > 0 {
			optional += n
			counts = append(counts, fmt.Sprintf("%s %d", f["name"], n))
		}
	}
	const advice = "choose fewer tools with tool.Adapt, or use modelapi.Anthropic"
	switch {
	case len(definitions) > maxTools:
		return fmt.Errorf("modelapi: Anthropic's strict mode takes %d tools, not %d; %s", maxTools, len(definitions), advice)
	case optional > maxOptional:
		return fmt.Errorf("modelapi: Anthropic's strict mode takes %d optional fields in all, not %d (%s); %s",
			maxOptional, optional, strings.Join(counts, ", "), advice)
	}
	return nil
}

// optionalFields counts those of a translated schema, at every depth.
func optionalFields(schema any) int {
	s, ok := schema.(object)
	if !ok {
		return 0
	}
	required, _ := s["required"].([]string)
	n := len(propertiesOf(s)) - len(required) + optionalFields(s["items"])
	for _, p := range propertiesOf(s) {
		n += optionalFields(p)
	}
	return n
}
