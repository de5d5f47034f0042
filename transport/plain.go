package transport

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/internal/jsonenc"
)

// A plainRequest is a list or a call that go-sdk would pass to the Registry.
type plainRequest struct {
	id        []byte
	method    string
	name      string
	arguments []byte
	meta      map[string]any

	modern bool
	client string
	canAsk bool
}

// parse reports whether the request is plain.
func (p *plainRequest) parse(r *http.Request, body []byte) bool {
	version, ok := single(r.Header, versionHeader)
	p.modern = version == modernVersion
	if !ok || !p.modern && !slices.Contains(legacyVersions, version) {
		return false
	}
	if r.Method != http.MethodPost || !sendsJSON(r.Header) || r.Header["Last-Event-Id"] != nil {
		return false
	}
	if !json.Valid(body) || !p.parseMessage(body) || !plainID(p.id) || p.method == methodCall && p.name == "" {
		return false
	}
	if p.modern {
		return p.parseModern(r.Header)
	}
	for key := range p.meta {
		if strings.HasPrefix(key, "io.modelcontextprotocol/") {
			return false
		}
	}
	return true
}

// parseMessage reads valid JSON. It gives up at any key that is unknown or repeated.
func (p *plainRequest) parseMessage(body []byte) bool {
	s := jsonenc.Scan(body)
	if s.Peek() != '{' {
		return false
	}
	var version, method []byte
	var hasParams bool
	for s.Enter(); s.More(); {
		switch key := s.Key(); {
		case string(key) == "jsonrpc" && version == nil:
			version = s.Skip()
		case string(key) == "id" && p.id == nil:
			p.id = s.Skip()
		case string(key) == "method" && method == nil:
			method = s.Skip()
		case string(key) == "params" && !hasParams && p.parseParams(&s):
			hasParams = true
		default:
			return false
		}
	}
	switch string(method) {
	case `"` + methodList + `"`:
		p.method = methodList
	case `"` + methodCall + `"`:
		p.method = methodCall
	}
	return p.method != "" && string(version) == `"2.0"`
}

// parseParams counts a cursor, input responses and request state as unknown keys.
func (p *plainRequest) parseParams(s *jsonenc.Scanner) bool {
	if s.Peek() != '{' {
		return string(s.Skip()) == "null"
	}
	for s.Enter(); s.More(); {
		switch key := s.Key(); {
		case string(key) == "name" && p.name == "" && s.Peek() == '"':
			if p.name = jsonenc.Unquote(s.Skip()); p.name == "" {
				return false
			}
		case string(key) == "arguments" && p.arguments == nil:
			p.arguments = s.Skip()
		case string(key) == "_meta" && p.meta == nil && s.Peek() == '{':
			if p.meta, _ = s.Plain().(map[string]any); p.meta == nil {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// parseModern checks what protocol 2026-07-28 sends in place of a handshake.
func (p *plainRequest) parseModern(header http.Header) bool {
	if method, _ := single(header, "Mcp-Method"); method != p.method {
		return false
	}
	// A name that had to be wrapped in base64 is no tool's name.
	if name, _ := single(header, "Mcp-Name"); p.method == methodCall && (name != p.name || name[0] == '=') {
		return false
	}
	if p.meta[mcp.MetaKeyProtocolVersion] != modernVersion || !p.parseCapabilities(p.meta[mcp.MetaKeyClientCapabilities]) {
		return false
	}
	value, named := p.meta[mcp.MetaKeyClientInfo]
	if !named {
		return true
	}
	info, ok := value.(map[string]any)
	p.client, _ = info["name"].(string)
	for key, value := range info {
		if _, isText := value.(string); key == "icons" {
			ok = ok && decodes(value, new([]mcp.Icon))
		} else if !isText {
			return false
		}
	}
	return ok
}

func (p *plainRequest) parseCapabilities(value any) bool {
	capabilities, ok := value.(map[string]any)
	for name, value := range capabilities {
		options, isObject := value.(map[string]any)
		ok = ok && isObject
		switch name {
		case "roots":
			ok = ok && allAre[bool](options)
		case "sampling":
			ok = ok && allAre[map[string]any](options)
		case "elicitation":
			ok = ok && allAre[map[string]any](options)
			p.canAsk = options["form"] != nil || options["url"] == nil
		}
	}
	return ok
}

func allAre[T any](members map[string]any) bool {
	for _, value := range members {
		if _, ok := value.(T); !ok {
			return false
		}
	}
	return true
}

// decodes reports whether a value of _meta fits v.
func decodes(value, v any) bool {
	data, err := json.Marshal(value)
	return err == nil && json.Unmarshal(data, v) == nil
}

// plainID reports whether go-sdk would send the id back as it came.
func plainID(id []byte) bool {
	if len(id) > 0 && id[0] == '"' {
		return !bytes.ContainsFunc(id, func(r rune) bool { return r == '\\' || r > '~' })
	}
	return len(id) > 0 && len(id) <= 18 && !bytes.ContainsFunc(id, func(r rune) bool { return r < '0' || r > '9' })
}

// single returns a header's value, or "" and false if it was sent twice.
func single(header http.Header, canonicalName string) (string, bool) {
	values := header[canonicalName]
	if len(values) == 1 {
		return values[0], true
	}
	return "", len(values) == 0
}

func sendsJSON(header http.Header) bool {
	value, _ := single(header, "Content-Type")
	return value == "application/json" ||
		strings.EqualFold(value, "application/json; charset=utf-8") ||
		strings.EqualFold(value, "application/json;charset=utf-8")
}
