package transport

import (
	"encoding/binary"
	stdjson "encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/tool"
)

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
