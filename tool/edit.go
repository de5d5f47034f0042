package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// An edit is one After option.
type edit struct {
	view  reflect.Type
	apply func(ctx context.Context, args, result any) (any, error)
}

// check refuses a view of a result in which a list's items would lose their other fields.
func (e edit) check(result reflect.Type) error {
	if result == e.view || result == reflect.PointerTo(e.view) {
		return nil
	}
	return checkView(e.view, nil)
}

func checkView(t reflect.Type, outer []reflect.Type) (err error) {
	if slices.Contains(outer, t) || encodesItself(t) {
		return nil
	}
	outer = append(outer, t)
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		if item := t.Elem(); item.Kind() == reflect.Struct && !encodesItself(item) {
			return fmt.Errorf("the result type of its After option has a %v; make that a slice of pointers", t)
		}
		return checkView(t.Elem(), outer)
	case reflect.Pointer, reflect.Map:
		return checkView(t.Elem(), outer)
	case reflect.Struct:
		if t.Size() == 0 && len(outer) > 1 { // pointers to it cannot be told apart
			return fmt.Errorf("the result type of its After option has a %v, with no fields", t)
		}
		for _, f := range jsonFields(t) {
			err = errors.Join(err, checkView(f.Type, outer))
		}
	}
	return err
}

func encodesItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// jsonFields returns the fields of the struct t by their keys in JSON.
func jsonFields(t reflect.Type) map[string]reflect.StructField {
	if known, ok := fieldsByType.Load(t); ok {
		return known.(map[string]reflect.StructField)
	}
	fields := map[string]reflect.StructField{}
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); f.IsExported() && key != "-" && (!f.Anonymous || key != "") {
			fields[cmp.Or(key, f.Name)] = f
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}

var fieldsByType sync.Map

// editAs shows change the result v as an R, and returns v with those changes.
func editAs[R any](v any, change func(*R) error) (any, error) {
	view := new(R)
	original, err := encode(v)
	if err == nil {
		err = unmarshal(original, view)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the result as a %T: %s", *view, err.Error())
	}
	if original == "null" {
		return v, nil
	}
	o := origins{}
	o.note(reflect.ValueOf(view), []byte(original))
	if err := change(view); err != nil {
		return nil, err
	}
	changed, err := encode(view)
	if err != nil {
		return nil, fmt.Errorf("encoding the result: %s", err.Error())
	}
	return json.RawMessage(o.merge(reflect.ValueOf(view), []byte(changed), nil)), nil
}

// origins holds, for each pointer in a view, the JSON that it was decoded from.
type origins map[any][]byte

func (o origins) note(v reflect.Value, data []byte) {
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		o[v.Interface()] = data
		o.note(v.Elem(), data)
		return
	}
	if !isContainer(v, data) {
		return
	}
	for i, p := range membersOf(data) {
		o.note(child(v, i, p.key), p.value)
	}
}

// merge returns data, which is the JSON of v, with the parts of original that
// the type of v has no place for.
func (o origins) merge(v reflect.Value, data, original []byte) []byte {
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		if from, ok := o[v.Interface()]; ok {
			original = from
		}
		return o.merge(v.Elem(), data, original)
	}
	if !isContainer(v, data) {
		return data
	}
	now := membersOf(data)
	if data[0] == '[' {
		items := make([][]byte, len(now))
		for i, p := range now {
			items[i] = o.merge(child(v, i, ""), p.value, nil)
		}
		return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	}
	var was []pair
	if bytes.HasPrefix(original, []byte("{")) {
		was = membersOf(original)
	}
	for i, p := range now {
		now[i].value = o.merge(child(v, i, p.key), p.value, member(was, p.key))
	}
	if v.Kind() == reflect.Map {
		return objectOf(now)
	}
	var merged []pair
	for _, p := range was {
		if i := slices.IndexFunc(now, func(q pair) bool { return strings.EqualFold(q.key, p.key) }); i >= 0 {
			merged = append(merged, pair{p.key, now[i].value})
			now = slices.Delete(now, i, i+1)
		} else if f := child(v, 0, p.key); !f.IsValid() || isEmpty(p.value) {
			merged = append(merged, p)
		}
	}
	return objectOf(append(merged, now...))
}

// isEmpty reports whether omitempty or omitzero would leave a value out though nobody changed it.
func isEmpty(data []byte) bool {
	if data[0] == '{' {
		return !slices.ContainsFunc(membersOf(data), func(p pair) bool { return !isEmpty(p.value) })
	}
	return slices.Contains([]string{"null", "false", "0", `""`, "[]"}, string(data))
}

// isContainer reports whether the members of data are the fields, entries or items of v.
func isContainer(v reflect.Value, data []byte) bool {
	switch v.Kind() {
	case reflect.Struct:
		return data[0] == '{' && !encodesItself(v.Type())
	case reflect.Map:
		return data[0] == '{' && !encodesItself(v.Type()) && v.Type().Key().Kind() == reflect.String
	case reflect.Slice, reflect.Array:
		return data[0] == '[' && !encodesItself(v.Type())
	}
	return false
}

// child returns the part of v that holds a member of its JSON, or the zero Value.
func child(v reflect.Value, index int, key string) reflect.Value {
	switch v.Kind() {
	case reflect.Struct:
		for name, f := range jsonFields(v.Type()) {
			if strings.EqualFold(name, key) { // as encoding/json matches them
				field, _ := v.FieldByIndexErr(f.Index) // zero behind a nil pointer
				return field
			}
		}
	case reflect.Map:
		return v.MapIndex(reflect.ValueOf(key).Convert(v.Type().Key()))
	default:
		if index < v.Len() {
			return v.Index(index)
		}
	}
	return reflect.Value{}
}
