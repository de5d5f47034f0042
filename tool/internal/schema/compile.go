package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// A node decodes one JSON value into one Go value.
type node struct {
	// decode consumes the value at the decoder's position, whatever it is.
	decode func(*decoder, reflect.Value)
	want   string // completes "x must be ..."

	takesNull  bool    // null is a value, not a mistake
	takesEmpty bool    // "" is a value, not a way to leave an optional field out
	scalar     bool    // neither an array nor an object
	object     *object // for a struct or a map, even behind a pointer
}

var (
	annotations = []string{"title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "contentMediaType", "$comment"}

	enforced = map[string][]string{
		"string":  {"enum", "const", "minLength", "maxLength", "pattern", "format", "contentEncoding"},
		"integer": numberKeywords,
		"number":  numberKeywords,
		"array":   {"items", "minItems", "maxItems", "uniqueItems"},
		"object":  {"properties", "required", "additionalProperties", "minProperties", "maxProperties"},
	}
	numberKeywords = []string{"enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
)

// decodesItself reports whether t is handed its JSON unchecked.
func decodesItself(t reflect.Type) bool {
	return input.ownJSON(t) && t != rawType && t != timeType
}

// compile returns the node that stores values of schema s in a t. It mends s
// where the reflector falls short.
func compile(t reflect.Type, s *jsonschema.Schema) (*node, error) {
	if t.Kind() == reflect.Pointer {
		return compilePointer(t, s)
	}
	if s == nil {
		s = anything()
	}
	if decodesItself(t) {
		return compileUnmarshaler(t)
	}
	if t.Kind() == reflect.Map && t.Key().Kind() != reflect.String && !input.ownText(t) {
		return nil, fmt.Errorf("the keys of %v are not strings", t)
	}
	if err := checkKeywords(s); err != nil {
		return nil, err
	}
	allowed := slices.DeleteFunc(slices.Clone(types(s)), func(name string) bool { return name == "null" })
	n, err := compileAs(t, s, allowed)
	if err == nil && len(allowed) < len(types(s)) {
		n.takesNull = true
	}
	return n, err
}

// compileAs is compile for the given JSON types alone.
func compileAs(t reflect.Type, s *jsonschema.Schema, allowed []string) (*node, error) {
	only := func(names ...string) bool { return slices.Equal(slices.Sorted(slices.Values(allowed)), names) }
	zero := reflect.Zero(t)
	switch kind := t.Kind(); {
	case t == rawType:
		return compileRaw(s, allowed)
	case kind == reflect.Interface && t.NumMethod() == 0:
		return compileAny(s, allowed)
	case input.ownText(t) && only("string"):
		return compileText(t, s)
	case (zero.CanInt() || zero.CanUint() || zero.CanFloat() || t == numberType) && (only("integer") || only("number")):
		return compileNumber(t, s, only("integer"))
	case kind == reflect.String && (only("string") || only("number", "string")):
		return compileString(s, len(allowed) == 2, storeString)
	case kind == reflect.Bool && only("boolean"):
		return compileBool(), nil
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && only("string"):
		return compileString(s, false, storeBase64)
	case kind == reflect.Slice && only("array"):
		return compileArray(t, s)
	case (kind == reflect.Struct || kind == reflect.Map && t.Key().Kind() == reflect.String) && only("object"):
		return compileObject(t, s)
	}
	return nil, fmt.Errorf("a %v cannot hold arguments of JSON type %v", t, allowed)
}

// checkKeywords refuses a keyword of s that no node would enforce.
func checkKeywords(s *jsonschema.Schema) error {
	if s.Extras["type"] != nil {
		s.Type = ""
	}
	if open, ok := s.Extras["additionalProperties"].(bool); ok {
		delete(s.Extras, "additionalProperties")
		s.AdditionalProperties = map[bool]*jsonschema.Schema{true: jsonschema.TrueSchema, false: jsonschema.FalseSchema}[open]
	}
	if isBool(s, false) {
		return errors.New("its schema allows no value")
	}
	for _, name := range slices.Sorted(maps.Keys(keywords(s))) {
		if name == "type" || strings.HasPrefix(name, "x-") || slices.Contains(annotations, name) {
			continue
		}
		_, extra := s.Extras[name]
		if extra || !slices.ContainsFunc(types(s), func(t string) bool { return slices.Contains(enforced[t], name) }) {
			return fmt.Errorf("the keyword %q would not be enforced; check that rule in the function", name)
		}
	}
	return nil
}

// isBool reports whether s is the boolean schema b.
func isBool(s *jsonschema.Schema, b bool) bool {
	data, _ := json.Marshal(s) // a failure shows when the whole schema is encoded
	return string(data) == fmt.Sprint(b)
}

// choices returns the values that s limits its instances to, or nil.
func choices(s *jsonschema.Schema) []any {
	if s.Const != nil {
		return []any{s.Const}
	}
	return s.Enum
}

func compilePointer(t reflect.Type, s *jsonschema.Schema) (*node, error) {
	to, err := compile(t.Elem(), s)
	if err != nil {
		return nil, err
	}
	n := *to
	n.decode = func(d *decoder, v reflect.Value) {
		v.Set(reflect.New(t.Elem()))
		to.decode(d, v.Elem())
	}
	return &n, nil
}

func compileUnmarshaler(t reflect.Type) (*node, error) {
	if !has[describer](t) && !has[extender](t) && !has[aliaser](t) {
		return nil, fmt.Errorf("type %v has an UnmarshalJSON method, so it needs a JSONSchema method to say what it takes", t)
	}
	n := &node{want: "in the form that the schema gives"}
	n.decode = func(d *decoder, v reflect.Value) {
		raw := d.Skip()
		if err := v.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(raw); err != nil {
			d.refused(n, raw, err)
		}
	}
	return n, nil
}
