package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// A field is a struct field that appears in JSON.
type field struct {
	reflect.StructField                      // Index leads from the outermost struct
	key                 string               // its name in JSON
	omitted             bool                 // when empty or zero
	quoted              bool                 // by the json option "string"
	behind              *reflect.StructField // the embedded pointer that leads to it, if any; an unexported one if there is one
}

// blame names f in err, if there is one.
func (f field) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("field %s: %w", f.Name, err)
}

// fieldsOf lists the fields of struct t, with those of the structs that it embeds.
// outer are the structs that embed t.
func fieldsOf(t reflect.Type, outer ...reflect.Type) ([]field, error) {
	outer = append(outer, t)
	var fields []field
	for sf := range t.Fields() {
		f := field{StructField: sf}
		var rest string
		f.key, rest, _ = strings.Cut(sf.Tag.Get("json"), ",")
		options := strings.Split(rest, ",")
		f.omitted = slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
		f.quoted = slices.Contains(options, "string")
		switch err := checkTagSyntax(sf.Tag); {
		case err != nil:
			return nil, f.blame(err)
		case f.key == "-" || sf.Tag.Get("jsonschema") == "-":
		case slices.Contains(options, "inline"):
			return nil, f.blame(errors.New(`the json option "inline" is not supported`))
		case sf.Anonymous && f.key == "" && deref(sf.Type).Kind() == reflect.Struct:
			if slices.Contains(outer, deref(sf.Type)) {
				return nil, f.blame(fmt.Errorf("type %v is recursive, which an inline schema cannot express", sf.Type))
			}
			embedded, err := fieldsOf(deref(sf.Type), outer...)
			if err != nil {
				return nil, err
			}
			for _, e := range embedded {
				e.Index = slices.Concat(sf.Index, e.Index)
				if sf.Type.Kind() == reflect.Pointer && (e.behind == nil || !sf.IsExported()) {
					e.behind = &sf
				}
				fields = append(fields, e)
			}
		case sf.IsExported():
			if f.key == "" {
				f.key = sf.Name
			}
			fields = append(fields, f)
		case f.key != "" || sf.Anonymous:
			return nil, f.blame(errors.New("it is not exported"))
		}
	}
	for i, f := range fields {
		if slices.ContainsFunc(fields[:i], func(g field) bool { return g.key == f.key }) {
			return nil, f.blame(fmt.Errorf("another field is also named %q in JSON", f.key))
		}
	}
	return fields, nil
}

// ignoredKeys lists the keys that the ignore tags of struct t name.
func ignoredKeys(t reflect.Type) []string {
	var keys []string
	for f := range t.Fields() {
		for key := range strings.SplitSeq(f.Tag.Get("ignore"), ",") {
			if key = strings.TrimSpace(key); key != "" {
				keys = append(keys, key)
			}
		}
		if f.Anonymous && deref(f.Type).Kind() == reflect.Struct && f.Tag.Get("json") == "" {
			keys = append(keys, ignoredKeys(deref(f.Type))...)
		}
	}
	return keys
}

// checkTagSyntax finds a tag that package reflect cannot read, and so hides.
func checkTagSyntax(tag reflect.StructTag) error {
	for _, key := range []string{"json", "jsonschema", "jsonschema_description", "jsonschema_extras", "missing", "ignore"} {
		if _, ok := tag.Lookup(key); !ok && strings.Contains(" "+string(tag), " "+key+`:"`) {
			return fmt.Errorf(`its %s tag is malformed; inside a tag, write \\ for a backslash and \" for a quote`, key)
		}
	}
	return nil
}

// checkTag makes sure that all of f's jsonschema tag reached s, the field's
// schema. The reflector drops what it does not understand without a word.
func checkTag(f field, s *jsonschema.Schema) error {
	own, items := keywords(s), keywords(s.Items)
	seen := map[string]int{}
	for _, part := range tagParts(f, "jsonschema") {
		name, value, ok := strings.Cut(part, "=")
		if name == "example" {
			name = "examples"
		}
		seen[name]++
		landed, found := own[name]
		if !found {
			landed, found = items[name]
		}
		list, isList := landed.([]any)
		switch {
		case part == "required":
		case part == "nullable":
			return errors.New("nullable is not needed: null is accepted for any optional field")
		case !ok || strings.Contains(name, " "):
			return cutShort(part)
		case !found, isList && len(list) < seen[name], name == "uniqueItems" && value != "true":
			return fmt.Errorf("%q in its jsonschema tag would not be enforced on a %v", part, f.Type)
		case decodesItself(elem(f.Type)) && !slices.Contains(annotations, name) && (decodesItself(deref(f.Type)) || own[name] == nil):
			return fmt.Errorf("%q in its jsonschema tag would not be enforced, as %v decodes itself; put the rule in that type's JSONSchema and UnmarshalJSON methods", part, elem(f.Type))
		}
	}
	for _, part := range tagParts(f, "jsonschema_extras") {
		if !strings.Contains(part, "=") {
			return cutShort(part)
		}
	}
	return nil
}

func cutShort(part string) error {
	return fmt.Errorf(`%q in its tag is not keyword=value: a comma ends a value, so write \\, for one, and put prose in a jsonschema_description tag`, part)
}

// elem returns the type that the keywords of a field of type t may apply to.
func elem(t reflect.Type) reflect.Type {
	if t = deref(t); t.Kind() == reflect.Slice && !decodesItself(t) {
		return deref(t.Elem())
	}
	return t
}

func tagParts(f field, key string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(f.Tag.Get(key), `\,`, ";"), func(r rune) bool { return r == ',' })
}

// keywords returns s as it is published, or nil for a boolean schema.
func keywords(s *jsonschema.Schema) map[string]any {
	var m map[string]any
	data, _ := json.Marshal(s)   // a failure shows when the whole schema is encoded
	_ = json.Unmarshal(data, &m) // fails for true and false
	return m
}
