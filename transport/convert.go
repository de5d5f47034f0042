package transport

import (
	"cmp"
	"encoding/json"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
)

// appsExtension is the name under which a server says that its tools have views.
const appsExtension = "io.modelcontextprotocol/ui"

func describe(t *tool.Tool) *mcp.Tool {
	d := &mcp.Tool{Name: t.Name(), Title: t.Title(), Description: t.Description(), InputSchema: t.InputSchema()}
	if schema := t.OutputSchema(); schema != nil {
		d.OutputSchema = schema
	}
	hints := mcp.ToolAnnotations{ReadOnlyHint: t.Is(tool.ReadOnly), IdempotentHint: t.Is(tool.Idempotent)}
	// Clients take these two to be true when they are left out.
	if t.Declares(tool.Destructive) {
		hints.DestructiveHint = new(t.Is(tool.Destructive))
	}
	if t.Declares(tool.OpenWorld) {
		hints.OpenWorldHint = new(t.Is(tool.OpenWorld))
	}
	if hints != (mcp.ToolAnnotations{}) {
		d.Annotations = &hints
	}
	d.Meta = metaOf(t.Meta())
	for _, r := range t.Resources() {
		if r.MIMEType == tool.ViewType {
			d.Meta = withView(d.Meta, r.URI)
		}
	}
	return d
}

// withView names a tool's view in its _meta, beside what else that says of it.
func withView(meta mcp.Meta, uri string) mcp.Meta {
	var ui map[string]json.RawMessage
	if own, ok := meta["ui"].(json.RawMessage); !ok || json.Unmarshal(own, &ui) != nil || ui == nil {
		ui = map[string]json.RawMessage{}
	}
	ui["resourceUri"], _ = json.Marshal(uri) // a string always encodes
	with := mcp.Meta{}
	maps.Copy(with, meta)
	with["ui"] = ui
	return with
}

// metaOf leaves out a value that is not JSON, as middleware could set.
func metaOf(values map[string]json.RawMessage) mcp.Meta {
	if len(values) == 0 {
		return nil
	}
	meta := make(mcp.Meta, len(values))
	for key, value := range values {
		if json.Valid(value) {
			meta[key] = value
		}
	}
	return meta
}

func attached(res *tool.Result) []mcp.Content {
	var parts []mcp.Content
	for _, a := range res.Attachments {
		switch a := a.(type) {
		case tool.Text:
			parts = append(parts, &mcp.TextContent{Text: string(a)})
		case tool.Image:
			parts = append(parts, &mcp.ImageContent{MIMEType: a.MIMEType, Data: a.Data})
		case tool.Link:
			parts = append(parts, &mcp.ResourceLink{URI: a.URI, Name: cmp.Or(a.Name, a.URI), Title: a.Title, Description: a.Description, MIMEType: a.MIMEType})
		}
	}
	return parts
}

// questionKey names the one input request of a result.
const questionKey = "question"

func resultOf(res *tool.Result) *mcp.CallToolResult {
	if q := res.Question; q != nil {
		// For a session on an older protocol, go-sdk asks the client and repeats the call.
		ask := &mcp.ElicitParams{Mode: "form", Message: q.Message, RequestedSchema: q.Schema}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionKey: ask}, RequestState: q.State}
	}
	out := &mcp.CallToolResult{
		Meta:    metaOf(res.Meta),
		Content: append([]mcp.Content{&mcp.TextContent{Text: res.Text}}, attached(res)...),
		IsError: res.IsError,
	}
	if res.Structured {
		out.StructuredContent = json.RawMessage(res.Text)
	}
	return out
}

// answerIn returns the zero Answer, which has the question asked again, unless
// the client has sent both a response and the state that it belongs to.
func answerIn(params *mcp.CallToolParamsRaw) tool.Answer {
	response, _ := params.InputResponses[questionKey].(*mcp.ElicitResult)
	if response == nil {
		return tool.Answer{}
	}
	content, _ := json.Marshal(response.Content) // it was decoded from JSON
	return tool.Answer{State: params.RequestState, Accepted: response.Action == "accept", Content: content}
}

// canAsk reports whether the client takes questions in a form. Before protocol
// 2026-07-28 it says so in its handshake, which only a session remembers.
func canAsk(req *mcp.CallToolRequest) bool {
	var capabilities *mcp.ClientCapabilities
	if req.ProtocolVersion() >= modernVersion {
		capabilities = req.ClientCapabilities()
	} else if handshake := req.Session.InitializeParams(); handshake != nil {
		capabilities = handshake.Capabilities
	}
	if capabilities == nil || capabilities.Elicitation == nil {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

// progressToken returns nil unless the client asked to be told of progress.
func progressToken(meta map[string]any) any {
	switch token := meta["progressToken"]; token.(type) {
	case string, float64:
		return token
	}
	return nil
}
