// Package jsonenc encodes values as encoding/json does, without HTML escapes,
// and faster for the plain structs that most results are. It also walks encoded
// JSON in place, and holds the limits on JSON that a caller sends.
package jsonenc

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"sync"

	fastjson "github.com/segmentio/encoding/json"
)

// Append appends the compact JSON of v to b.
func Append(b []byte, v any) ([]byte, error) {
	if v != nil && isPlain(reflect.TypeOf(v)) {
		return fastjson.Append(b, v, 0)
	}
	buf := bytes.NewBuffer(b)
	e := json.NewEncoder(buf)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		return b, err
	}
	return buf.Bytes()[:buf.Len()-1], nil // without Encode's newline
}

var plainTypes sync.Map // reflect.Type → bool

// isPlain reports whether t keeps to the features on which the two encoders are
// known to agree. segmentio's has no omitzero, for one.
func isPlain(t reflect.Type) bool {
	known, ok := plainTypes.Load(t)
	if !ok {
		known = plain(t, nil)
		plainTypes.Store(t, known)
	}
	return known.(bool)
}

func plain(t reflect.Type, outer []reflect.Type) bool {
	if slices.Contains(outer, t) || t == reflect.TypeFor[json.Number]() {
		return false
	}
	if p := reflect.PointerTo(t); p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return false
	}
	outer = append(outer, t)
	switch t.Kind() {
	case reflect.Bool, reflect.String, reflect.Int, reflect.Int32, reflect.Int64, reflect.Uint, reflect.Uint32, reflect.Uint64, reflect.Float64:
		return true
	case reflect.Pointer, reflect.Slice:
		return plain(t.Elem(), outer)
	case reflect.Struct:
		return plainFields(t, outer, map[string]bool{})
	}
	return false
}

var plainTag = regexp.MustCompile(`^(\w[\w.-]*)?(,omitempty)?$`)

// plainFields also refuses a name that is used twice, as the rules for those are subtle.
func plainFields(t reflect.Type, outer []reflect.Type, names map[string]bool) bool {
	for f := range t.Fields() {
		if f.Type.Size() == 0 {
			return false // it can make an interface hold the struct in a way that segmentio misreads
		}
		tag := f.Tag.Get("json")
		if f.Anonymous {
			if tag != "" || f.Type.Kind() != reflect.Struct || !plain(f.Type, outer) || !plainFields(f.Type, outer, names) {
				return false
			}
			continue
		}
		if tag == "-" || !f.IsExported() {
			continue
		}
		match := plainTag.FindStringSubmatch(tag)
		if match == nil {
			return false
		}
		name := cmp.Or(match[1], f.Name)
		if names[name] || !plain(f.Type, outer) {
			return false
		}
		names[name] = true
	}
	return true
}
