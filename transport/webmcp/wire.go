package webmcp

import (
	"encoding/base64"
	"maps"
	"net/http"

	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
	"github.com/storetools/storetools/transport/internal/prose"
)

type request struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	URL       string          `json:"url"`

	// Answer is present if the page can put questions to the visitor. It is empty at first.
	Answer *struct {
		State    string          `json:"state"`
		Accepted bool            `json:"accepted"`
		Content  json.RawMessage `json:"content"`
	} `json:"answer"`
}

type question struct {
	Message string          `json:"message"`
	Schema  json.RawMessage `json:"schema"`
	State   string          `json:"state"`
}

type answer struct {
	Result   any      `json:"result"`
	IsError  bool     `json:"isError,omitempty"`
	Navigate string   `json:"navigate,omitempty"`
	Events   []string `json:"events,omitempty"`

	Notes    []string                   `json:"notes,omitempty"`
	Images   []string                   `json:"images,omitempty"`
	Meta     map[string]json.RawMessage `json:"meta,omitempty"`
	Question *question                  `json:"question,omitempty"`
}

// describe returns a tool's definition as registerTool takes it.
func describe(t *tool.Tool) any {
	type annotations struct {
		ReadOnly      bool `json:"readOnlyHint"`
		Untrusted     bool `json:"untrustedContentHint"`
		Consequential bool `json:"consequentialHint"`
	}
	return struct {
		Name        string          `json:"name"`
		Title       string          `json:"title,omitempty"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
		Annotations annotations     `json:"annotations"`
	}{t.Name(), t.Title(), t.Description(), t.InputSchema(), annotations{
		ReadOnly:      t.Is(tool.ReadOnly),
		Untrusted:     t.Is(tool.Untrusted),
		Consequential: t.Is(tool.Destructive),
	}}
}

func answerOf(res *tool.Result) answer {
	a := answer{IsError: res.IsError, Meta: maps.Clone(res.Meta)}
	maps.DeleteFunc(a.Meta, func(_ string, value json.RawMessage) bool { return !json.Valid(value) }) // as middleware could set
	if res.Structured {
		a.Result, a.Notes = json.RawMessage(res.Text), prose.Notes(res)
	} else {
		a.Result = prose.Whole(res)
	}
	for _, part := range res.Attachments {
		if image, ok := part.(tool.Image); ok {
			a.Images = append(a.Images, "data:"+image.MIMEType+";base64,"+base64.StdEncoding.EncodeToString(image.Data))
		}
	}
	return a
}

func (a answer) write(w http.ResponseWriter, r *http.Request) {
	body, _ := json.Append(nil, a, json.TrustRawMessage) // The Registry has just encoded the result.
	_, _ = gate.Write(w, r, append(body, '\n'))
}

func refuse(w http.ResponseWriter, r *http.Request, e *tool.Error) {
	w.WriteHeader(gate.Apply(w.Header(), e, http.StatusBadRequest))
	answer{Result: map[string]string{"error": e.Message}, IsError: true}.write(w, r)
}
