package schema

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"
)

// Output returns the schema of what encoding/json makes of a t.
func Output(t reflect.Type) (json.RawMessage, error) {
	addressable := t.Kind() == reflect.Pointer
	t = deref(t)
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("an output schema needs a struct as the result, not %v", t)
	}
	s, err := output.schema(t)
	if err != nil {
		return nil, fmt.Errorf("result: %w", err)
	}
	if s.Type != "object" {
		return nil, errors.New("the schema of its result is not an object")
	}
	if err := mendOutput(t, s, false, addressable); err != nil {
		return nil, fmt.Errorf("result: %w", err)
	}
	return marshal(s)
}

// mendOutput lets s allow null wherever a t can be nil, unless nil is omitted.
// encoding/json calls a method with a pointer receiver only on an addressable value.
func mendOutput(t reflect.Type, s *jsonschema.Schema, omitted, addressable bool) error {
	if s == nil {
		return nil
	}
	if !addressable && (output.ownJSON(t) || output.ownText(t)) &&
		!t.Implements(reflect.TypeFor[json.Marshaler]()) && !t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return fmt.Errorf("only a pointer to %v has a Marshal method, so it would not be called; use a pointer", t)
	}
	if k := t.Kind(); !omitted && (k == reflect.Pointer || k == reflect.Slice || k == reflect.Map) {
		allowNull(s)
	}
	if t.Kind() == reflect.Pointer {
		return mendOutput(t.Elem(), s, false, true)
	}
	if output.special(t) != nil {
		return nil
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return mendOutput(t.Elem(), s.Items, false, addressable || t.Kind() == reflect.Slice)
	case reflect.Map:
		if s.PatternProperties != nil {
			return fmt.Errorf("the keys of %v are not strings", t)
		}
		return mendOutput(t.Elem(), s.AdditionalProperties, false, false)
	case reflect.Struct:
		fields, errs := fieldsOf(t)
		for _, f := range fields {
			if s.Properties == nil || s.Properties.Value(f.key) == nil {
				continue
			}
			p := s.Properties.Value(f.key)
			output.describe(f, p)
			if f.behind != nil { // a nil pointer leaves its fields out
				s.Required = slices.DeleteFunc(s.Required, func(key string) bool { return key == f.key })
			}
			errs = errors.Join(errs, f.blame(errors.Join(checkTag(f, p), mendOutput(f.Type, p, f.omitted, addressable || f.behind != nil))))
		}
		return errs
	}
	return nil
}

func allowNull(s *jsonschema.Schema) {
	allowed := types(s)
	if allowed == nil || slices.Contains(allowed, "null") {
		return
	}
	if s.Extras == nil {
		s.Extras = map[string]any{}
	}
	s.Type, s.Extras["type"] = "", append(slices.Clip(allowed), "null")
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
}
