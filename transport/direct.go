package transport

import (
	"bytes"
	stdjson "encoding/json"
	"net/http"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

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
