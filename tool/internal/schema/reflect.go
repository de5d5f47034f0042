package schema

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/storetools/storetools/internal/jsonenc"
)

// The methods by which a type shapes its own schema.
type (
	describer interface{ JSONSchema() *jsonschema.Schema }
	extender  interface{ JSONSchemaExtend(*jsonschema.Schema) }
	aliaser   interface{ JSONSchemaAlias() any }
)

var (
	numberType = reflect.TypeFor[json.Number]()
	rawType    = reflect.TypeFor[json.RawMessage]()
	timeType   = reflect.TypeFor[time.Time]()
)

// has reports whether t or *t has the methods of I.
func has[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func deref(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// A direction says which methods give a type a JSON form of its own.
type direction struct{ ownJSON, ownText func(reflect.Type) bool }

var (
	input  = direction{has[json.Unmarshaler], has[encoding.TextUnmarshaler]}
	output = direction{has[json.Marshaler], has[encoding.TextMarshaler]}
)

// schema returns the inline schema of t.
func (dir direction) schema(t reflect.Type) (*jsonschema.Schema, error) {
	if err := dir.check(t, nil); err != nil {
		return nil, err
	}
	r := jsonschema.Reflector{Anonymous: true, DoNotReference: true, AllowAdditionalProperties: true, Mapper: dir.special}
	s := r.ReflectFromType(t)
	s.Version = ""
	if s.Type == "object" && s.Properties == nil && t.Kind() == reflect.Struct {
		s.Properties = jsonschema.NewProperties()
	}
	return s, nil
}

// special returns the schema of a type whose JSON form does not follow from its kind.
func (dir direction) special(t reflect.Type) *jsonschema.Schema {
	switch {
	case has[describer](t):
		return clone(reflect.New(t).Interface().(describer).JSONSchema())
	case t == numberType:
		return &jsonschema.Schema{Type: "number"}
	case t == timeType:
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case has[extender](t):
		return nil
	case dir.ownJSON(t), t.Kind() == reflect.Interface:
		return anything()
	case dir.ownText(t):
		return &jsonschema.Schema{Type: "string"}
	}
	return nil
}

// anything is encoded as {}, which more clients accept than true.
func anything() *jsonschema.Schema { return &jsonschema.Schema{Extras: map[string]any{}} }

// clone copies the parts of s that a field's tags write to, as a type may
// return the same schema each time.
func clone(s *jsonschema.Schema) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	c := *s
	c.Items, c.Extras = clone(s.Items), maps.Clone(s.Extras)
	c.Enum, c.Examples = slices.Clip(s.Enum), slices.Clip(s.Examples)
	return &c
}

// check refuses the types on which the reflector would panic or never end.
func (dir direction) check(t reflect.Type, outer []reflect.Type) error {
	t = deref(t)
	if slices.Contains(outer, t) {
		return fmt.Errorf("type %v is recursive, which an inline schema cannot express", t)
	}
	outer = append(outer, t)
	switch {
	case has[extender](t) && !t.Implements(reflect.TypeFor[extender]()):
		return fmt.Errorf("the JSONSchemaExtend method of %v needs a value receiver", t)
	case t.Kind() != reflect.Interface && t.Implements(reflect.TypeFor[aliaser]()):
		return dir.check(reflect.TypeOf(reflect.Zero(t).Interface().(aliaser).JSONSchemaAlias()), outer)
	case dir.special(t) != nil:
		return nil
	case t == reflect.TypeFor[url.URL]():
		return errors.New("encoding/json does not write a url.URL as a string; use a string with format=uri")
	case t.Kind() == reflect.Struct && t.ConvertibleTo(timeType) && !has[extender](t):
		return fmt.Errorf("type %v lacks the JSON methods of time.Time; use that itself, with format=date for a day", t)
	}
	switch t.Kind() {
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.Uintptr, reflect.UnsafePointer:
		return fmt.Errorf("type %v has no JSON form", t)
	case reflect.Slice, reflect.Array, reflect.Map:
		return dir.check(t.Elem(), outer)
	case reflect.Struct:
		fields, err := fieldsOf(t)
		for _, f := range fields {
			err = errors.Join(err, f.blame(dir.check(f.Type, outer)))
		}
		return err
	}
	return nil
}

// describe gives s, the schema of field f, the description of f's type if it
// has none of its own. The reflector overwrites that with the empty tag.
func (dir direction) describe(f field, s *jsonschema.Schema) {
	if s.Description != "" {
		return
	}
	if own, err := dir.schema(f.Type); err == nil && own.Description != "" {
		s.Description = own.Description
	}
}

// types returns what the "type" keyword of s allows, or nil if there is none.
func types(s *jsonschema.Schema) []string {
	switch list := s.Extras["type"].(type) {
	case string:
		return []string{list}
	case []string:
		return list
	case []any:
		names := make([]string, len(list))
		for i, name := range list {
			names[i] = fmt.Sprint(name)
		}
		return names
	}
	if s.Type == "" {
		return nil
	}
	return []string{s.Type}
}

func marshal(s *jsonschema.Schema) (json.RawMessage, error) {
	data, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(data, []byte(`"$ref":"`)) {
		return nil, errors.New("its schema has a $ref, which makes clients drop the tool")
	}
	return EditDescriptions(data, strings.TrimSpace), nil
}

// description matches the keyword in compact JSON. It cannot match inside a
// string, where quotes are escaped, nor a property of that name, whose value
// is an object.
var description = regexp.MustCompile(`[{,]"description":"(?:[^"\\]|\\.)*"`)

// EditDescriptions returns a compact schema with edit applied to each of its
// descriptions, which it writes without HTML escapes. Keys keep their order.
func EditDescriptions(schema json.RawMessage, edit func(string) string) json.RawMessage {
	return description.ReplaceAllFunc(schema, func(match []byte) []byte {
		const key = len(`,"description":`)
		return append(match[:key:key], quote(edit(jsonenc.Unquote(match[key:])))...)
	})
}
