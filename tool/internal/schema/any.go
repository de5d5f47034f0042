package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/invopop/jsonschema"
)

// holders gives the Go type in which an interface holds each JSON type, and
// the bytes with which a value of that type can start.
var holders = map[string]struct {
	t      reflect.Type
	starts string
}{
	"string":  {reflect.TypeFor[string](), `"`},
	"number":  {numberType, "-0123456789"},
	"integer": {numberType, "-0123456789"},
	"boolean": {reflect.TypeFor[bool](), "tf"},
	"array":   {reflect.TypeFor[[]any](), "["},
	"object":  {reflect.TypeFor[map[string]any](), "{"},
}

// compileAny returns the node for an empty interface.
func compileAny(s *jsonschema.Schema, allowed []string) (*node, error) {
	if len(allowed) == 0 {
		return &node{want: "any value", takesNull: true, takesEmpty: true, decode: func(d *decoder, v reflect.Value) {
			v.Set(reflect.ValueOf(d.Any()))
		}}, nil
	}
	variants := make([]*node, len(allowed))
	wants := make([]string, len(allowed))
	n := new(node)
	for i, name := range allowed {
		holder, ok := holders[name]
		if !ok {
			return nil, fmt.Errorf("%q is not a JSON type", name)
		}
		variant, err := compileAs(holder.t, s, []string{name})
		if err != nil {
			return nil, err
		}
		variants[i], wants[i] = variant, variant.want
		n.takesEmpty = n.takesEmpty || variant.takesEmpty
	}
	n.want = strings.Join(wants, " or ")
	n.decode = func(d *decoder, v reflect.Value) {
		for i, name := range allowed {
			// With one type to choose from, its coercions apply.
			if holder := holders[name]; len(allowed) == 1 || strings.IndexByte(holder.starts, d.Peek()) >= 0 {
				held := reflect.New(holder.t).Elem()
				variants[i].decode(d, held)
				v.Set(held)
				return
			}
		}
		d.mismatch(n, d.Skip())
	}
	return n, nil
}

// compileRaw returns the node for a json.RawMessage.
func compileRaw(s *jsonschema.Schema, allowed []string) (*node, error) {
	checked, err := compileAny(s, allowed)
	if err != nil {
		return nil, err
	}
	n := *checked
	n.decode = func(d *decoder, v reflect.Value) {
		if len(allowed) == 0 {
			v.SetBytes(bytes.Clone(d.Skip()))
			return
		}
		var held any
		checked.decode(d, reflect.ValueOf(&held).Elem())
		data, _ := json.Marshal(held) // it was just decoded from JSON
		v.SetBytes(data)
	}
	return &n, nil
}
