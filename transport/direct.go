package transport

import (
	"bytes"
	"encoding/binary"
	stdjson "encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/tool"
)

// direct answers a plain tools/list or tools/call straight from the Registry,
// in a fraction of the time that go-sdk takes to set up a session for it.
//
// It must answer just as go-sdk would. So it leaves to go-sdk every protocol
// error, and any request about which there is doubt.
type direct struct {
	tools      *tool.Registry
	listed     map[*tool.Tool][]byte // each tool's entry in a list
	serverInfo []byte                // the member that protocol 2026-07-28 adds to the _meta of a result
	mirrored   map[string]bool       // tools whose arguments go-sdk checks against headers
}

const (
	modernVersion = "2026-07-28"
	versionHeader = "Mcp-Protocol-Version"
)

var legacyVersions = []string{"", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

func newDirect(tools *tool.Registry, server *mcp.Implementation) *direct {
	d := &direct{tools: tools, listed: make(map[*tool.Tool][]byte), mirrored: make(map[string]bool)}
	for _, t := range tools.All() {
		d.listed[t], _ = stdjson.Marshal(describe(t))
		d.mirrored[t.Name()] = bytes.Contains(t.InputSchema(), []byte("x-mcp-header"))
	}
	meta, _ := stdjson.Marshal(mcp.Meta{mcp.MetaKeyServerInfo: server})
	d.serverInfo = meta[1 : len(meta)-1]
	return d
}

// serve reports whether it answered. If it did not, and it has run the tool, the
// outcome is in ex for go-sdk to send.
func (d *direct) serve(ex *exchange, r *http.Request, body []byte) bool {
	var req plainRequest
	if !req.parse(r, body) || req.modern && d.mirrored[req.name] {
		return false
	}
	caller := ex.caller
	caller.Client = req.client
	if req.method == methodCall {
		caller.Meta = req.meta
	}
	ctx := tool.WithCaller(r.Context(), caller)

	var (
		listed []*tool.Tool
		result *tool.Result
		err    error
	)
	if req.method == methodList {
		listed = d.tools.List(ctx)
	} else {
		if token := progressToken(req.meta); token != nil {
			ctx = tool.WithProgress(ctx, ex.response.progress(token))
		}
		if req.canAsk {
			result, err = d.tools.Step(ctx, req.name, req.arguments, tool.Answer{})
		} else {
			result, err = d.tools.Call(ctx, req.name, req.arguments)
		}
		if err != nil || result.Question != nil || ex.wantsSignIn(result, caller) {
			ex.ran, ex.result, ex.err = true, result, err
			return false
		}
	}

	buf := buffers.Get().(*[]byte)
	b := (*buf)[:0]
	b = append(b, `{"jsonrpc":"2.0","id":`...)
	b = append(b, req.id...)
	b = append(b, `,"result":{`...)
	var meta mcp.Meta
	if result != nil {
		b, meta = appendResult(b, result), metaOf(result.Meta)
	} else {
		b = d.appendList(b, listed)
	}
	b = append(d.appendMeta(b, meta, req.modern), "}}"...)

	w := &ex.response
	values := []string{"application/json", "no-cache, no-transform", strconv.Itoa(len(b))}
	header := w.Header()
	header["Content-Type"], header["Cache-Control"], header["Content-Length"] = values[0:1:1], values[1:2:2], values[2:3:3]
	_, _ = w.Write(b)

	if cap(b) <= 256<<10 {
		*buf = b
		buffers.Put(buf)
	}
	return true
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func appendResult(b []byte, res *tool.Result) []byte {
	b = append(b, `"content":[{"type":"text","text":`...)
	b = appendString(b, res.Text)
	b = append(b, '}')
	for _, part := range attached(res) {
		data, _ := part.MarshalJSON() // it holds only strings and bytes
		b = append(append(b, ','), data...)
	}
	b = append(b, ']')
	if res.Structured {
		b = append(b, `,"structuredContent":`...)
		b = append(b, res.Text...)
	}
	if res.IsError {
		b = append(b, `,"isError":true`...)
	}
	return b
}

// appendMeta adds a result's _meta, and what protocol 2026-07-28 wants beside it.
func (d *direct) appendMeta(b []byte, meta mcp.Meta, modern bool) []byte {
	if !modern && len(meta) == 0 {
		return b
	}
	if modern {
		b = append(b, `,"resultType":"complete"`...)
	}
	b = append(b, `,"_meta":{`...)
	for key, value := range meta {
		b = append(json.AppendEscape(b, key, 0), ':')
		b = append(append(b, value.(stdjson.RawMessage)...), ',')
	}
	if modern && meta[mcp.MetaKeyServerInfo] == nil {
		b = append(append(b, d.serverInfo...), ',')
	}
	b[len(b)-1] = '}'
	return b
}

// appendString quotes valid UTF-8. A document is so full of quotation marks that
// a loop with no branch is several times as fast as the library's.
func appendString(b []byte, s string) []byte {
	const block = 8
	start, rest := len(b), s
	b = append(slices.Grow(b, 2*len(s)+4*block), '"')
	var seen uint32
	for ; len(rest) >= block; rest = rest[block:] {
		out, n := (*[2*block + 1]byte)(b[len(b):cap(b)]), uint32(0)
		put := func(c byte) {
			e := escapes[c]
			binary.LittleEndian.PutUint16(out[n%(2*block):], uint16(e)) // the remainder spares a bounds check
			seen, n = seen|e, n+e>>24
		}
		put(rest[0])
		put(rest[1])
		put(rest[2])
		put(rest[3])
		put(rest[4])
		put(rest[5])
		put(rest[6])
		put(rest[7])
		b = b[:len(b)+int(n)]
	}
	for i := range len(rest) {
		e := escapes[rest[i]]
		seen, b = seen|e, binary.LittleEndian.AppendUint16(b, uint16(e))[:len(b)+int(e>>24)]
	}
	if seen&control != 0 {
		return json.AppendEscape(b[:start], s, 0)
	}
	return append(b, '"')
}

// control marks a byte whose escape takes more than two.
const control = 1 << 16

// escapes maps each byte to its form in a JSON string. An entry's two low bytes
// hold that form, and its high byte holds the form's length.
var escapes = func() (table [256]uint32) {
	for c := range uint32(len(table)) {
		switch table[c] = 1<<24 | c; {
		case c < ' ':
			table[c] |= control
		case c == '"' || c == '\\':
			table[c] = 2<<24 | c<<8 | '\\'
		}
	}
	return table
}()

func (d *direct) appendList(b []byte, tools []*tool.Tool) []byte {
	b = append(b, `"ttlMs":0,"cacheScope":"private","tools":[`...)
	for i, t := range tools {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, d.listed[t]...)
	}
	return append(b, ']')
}
