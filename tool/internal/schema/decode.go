package schema

import (
	"bytes"
	"reflect"
	"sync"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/storetools/storetools/internal/jsonenc"
)

// A decoder is the state of one Decode.
type decoder struct {
	jsonenc.Scanner
	path      []step // to the value being decoded
	strays    [][]byte
	problems  []Problem
	ignored   []string
	harmless  bool
	unwrapped int // values that were found inside strings
}

// A step leads to a member of an object, or to an item of an array if index >= 0.
type step struct {
	key   string
	index int
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Decode fills dst, a pointer to a zero value of the plan's type, from data. It
// returns the paths of the unknown keys that it passed over, or else the mistakes
// in data, in which case dst is of no use. harmless says that the tool can do no damage.
func (p *Plan) Decode(data []byte, dst any, harmless bool) (ignored []string, problems []Problem) {
	if excess := jsonenc.Excess(data); excess != "" {
		return nil, []Problem{{Message: "The arguments are " + excess + "."}}
	}
	data = bytes.TrimSpace(data)
	if len(data) == 0 || string(data) == "null" || string(data) == `""` {
		data = []byte("{}")
	}
	if !utf8.Valid(data) {
		data = bytes.ToValidUTF8(data, []byte("\uFFFD"))
	}
	switch {
	case !fastjson.Valid(data):
		return nil, []Problem{{Message: "The arguments are not valid JSON. Send one complete JSON object."}}
	case p.root.object != nil && p.root.object.takesNothing():
		return nil, nil
	}
	d := decoders.Get().(*decoder)
	d.Scanner, d.harmless, d.unwrapped = jsonenc.Scan(data), harmless, 0
	d.value(p.root, reflect.ValueOf(dst).Elem())
	ignored, problems = d.ignored, d.problems
	clear(d.strays[:cap(d.strays)]) // they point into data
	d.Scanner, d.ignored, d.problems = jsonenc.Scanner{}, nil, nil
	decoders.Put(d)
	return ignored, problems
}

// value consumes the next value and stores it in v.
func (d *decoder) value(n *node, v reflect.Value) {
	switch {
	case d.full():
		d.Skip()
	case d.Peek() != 'n':
		n.decode(d, v)
	case n.takesNull:
		d.Skip()
	default:
		d.mismatch(n, d.Skip())
	}
}

// valueAt is value for a member or an item of the value being decoded.
func (d *decoder) valueAt(at step, n *node, v reflect.Value) {
	d.path = append(d.path, at)
	d.value(n, v)
	d.path = d.path[:len(d.path)-1]
}

// within runs f with valid JSON in place of the input.
func (d *decoder) within(data []byte, f func()) {
	outer := d.Scanner
	d.Scanner = jsonenc.Scan(data)
	f()
	d.Scanner = outer
}

// unwrap returns the array or object that a model sent as the string raw, or
// nil if raw holds no such thing. open is the bracket that it must start with.
func (d *decoder) unwrap(raw []byte, open byte) []byte {
	if raw[0] != '"' {
		return nil
	}
	inner := bytes.TrimSpace([]byte(jsonenc.Unquote(raw)))
	if len(inner) == 0 || inner[0] != open || jsonenc.DeeperThan(inner, jsonenc.MaxDepth-len(d.path)) || !fastjson.Valid(inner) {
		return nil
	}
	// A string must not carry in more values than the arguments themselves may hold.
	if d.unwrapped += jsonenc.Values(inner); d.unwrapped > jsonenc.MaxValues {
		return nil
	}
	return inner
}
