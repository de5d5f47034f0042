package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/storetools/storetools/internal/jsonenc"
)

// An object says how the members of a JSON object fill a struct or a map.
type object struct {
	properties []property
	rest       *node    // decodes the other members, for a map that takes them
	ignored    []string // keys that are dropped without a second look
	unknown    []int    // the field that collects the other keys, if any
	open       bool     // other keys are expected
	closed     bool     // other keys are mistakes
}

type property struct {
	*node
	key      string
	folded   string // key, for comparing with unknown keys
	field    []int  // where it goes in a struct; nil in a map
	required bool
	quoted   bool   // by the json option "string"
	missing  string // the author's words for its absence
	fallback []byte // its default, as JSON
}

// takesNothing reports whether no member of an object could matter.
func (o *object) takesNothing() bool {
	return len(o.properties) == 0 && o.rest == nil && o.unknown == nil && !o.closed
}

func compileObject(t reflect.Type, s *jsonschema.Schema) (*node, error) {
	o := &object{open: isBool(s.AdditionalProperties, true), closed: isBool(s.AdditionalProperties, false)}
	fill := o.addFields
	if t.Kind() == reflect.Map {
		fill = o.addEntries
	}
	if err := fill(t, s); err != nil {
		return nil, err
	}
	for _, key := range s.Required {
		if o.index([]byte(key)) < 0 {
			return nil, fmt.Errorf("the required key %q is not among the properties", key)
		}
	}
	n := &node{want: "an object" + span(s.MinProperties, s.MaxProperties, "key"), object: o}
	n.decode = func(d *decoder, v reflect.Value) {
		if d.Peek() == '{' {
			if count := d.members(o, v); outside(count, s.MinProperties, s.MaxProperties) {
				d.complain("must be %s; got %d", n.want, count)
			}
			return
		}
		raw := d.Skip()
		if inner := d.unwrap(raw, '{'); inner != nil {
			d.within(inner, func() { n.decode(d, v) })
		} else {
			d.mismatch(n, raw)
		}
	}
	return n, nil
}

func (o *object) addFields(t reflect.Type, s *jsonschema.Schema) error {
	if s.AdditionalProperties != nil && !o.open && !o.closed {
		return errors.New("a struct has nowhere to keep additional properties; use a map")
	}
	o.ignored = ignoredKeys(t)
	fields, errs := fieldsOf(t)
	for _, f := range reflect.VisibleFields(t) {
		if _, ok := f.Tag.Lookup("unknown"); !ok {
			continue
		}
		if f.Type != reflect.TypeFor[[]string]() || !f.IsExported() || f.Tag.Get("json") != "-" {
			return fmt.Errorf(`field %s: an unknown tag needs an exported []string with json:"-"`, f.Name)
		}
		o.unknown = f.Index
	}
	for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == pair.Key })
		if i < 0 {
			return errors.Join(errs, fmt.Errorf("type %v has no field for the property %q", t, pair.Key))
		}
		f := fields[i]
		err := checkTag(f, pair.Value)
		if f.behind != nil && !f.behind.IsExported() {
			err = fmt.Errorf("the embedded pointer %s cannot be set, as its type is not exported", f.behind.Name)
		}
		if err == nil {
			input.describe(f, pair.Value)
			err = o.add(property{key: f.key, field: f.Index, quoted: f.quoted, missing: f.Tag.Get("missing")}, f.Type, pair.Value, s)
		}
		errs = errors.Join(errs, f.blame(err))
	}
	return errs
}

func (o *object) addEntries(t reflect.Type, s *jsonschema.Schema) (err error) {
	for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
		if err := o.add(property{key: pair.Key}, t.Elem(), pair.Value, s); err != nil {
			return fmt.Errorf("property %q: %w", pair.Key, err)
		}
	}
	if !o.closed {
		o.rest, err = compile(t.Elem(), s.AdditionalProperties)
	}
	return err
}

// add completes p, a property of parent that has schema s and is held in a t.
func (o *object) add(p property, t reflect.Type, s, parent *jsonschema.Schema) (err error) {
	p.folded, p.required = fold(p.key), slices.Contains(parent.Required, p.key)
	if p.quoted {
		p.node, err = compileQuoted(t, s)
	} else {
		p.node, err = compile(t, s)
	}
	if err != nil {
		return err
	}
	if p.missing != "" && !p.required {
		return errors.New("it has a missing tag, but is optional")
	}
	if s.Default != nil {
		if p.fallback, err = json.Marshal(s.Default); err != nil {
			return err
		}
		d := decoder{Scanner: jsonenc.Scan(p.fallback)}
		v := reflect.New(t)
		if d.valueAt(step{"its default", -1}, p.node, v.Elem()); d.problems != nil {
			return errors.New(d.problems[0].Message)
		}
		if _, fromTag := s.Default.([]any); fromTag {
			s.Default = v.Interface() // the reflector quotes the items, whatever their type
		}
	}
	o.properties = append(o.properties, p)
	return nil
}

func (o *object) index(key []byte) int {
	for i := range o.properties {
		if o.properties[i].key == string(key) {
			return i
		}
	}
	return -1
}
