package schema

import (
	"bytes"
	"errors"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"
)

func compileArray(t reflect.Type, s *jsonschema.Schema) (*node, error) {
	item, err := compile(t.Elem(), s.Items)
	if err != nil {
		return nil, err
	}
	if e := t.Elem(); s.UniqueItems && (!item.scalar || !e.Comparable() || e.Kind() == reflect.Pointer || e == numberType) {
		return nil, errors.New("uniqueItems would not be enforced on these items, only on plain strings, numbers and booleans")
	}
	empty := reflect.MakeSlice(t, 0, 0) // [] is not the same as absent
	n := &node{want: "an array" + span(s.MinItems, s.MaxItems, "item")}
	n.decode = func(d *decoder, v reflect.Value) {
		if d.Peek() != '[' {
			d.coerceArray(n, item, v)
			return
		}
		v.Set(empty)
		before, count := len(d.problems), 0
		for d.Enter(); d.More(); count++ {
			if d.full() || outside(count+1, nil, s.MaxItems) {
				d.Skip()
				continue
			}
			if count == v.Cap() {
				v.Grow(max(4, count))
			}
			v.SetLen(count + 1)
			d.valueAt(step{index: count}, item, v.Index(count))
		}
		if outside(count, s.MinItems, s.MaxItems) {
			d.complain("must be %s; got %d", n.want, count)
		} else if s.UniqueItems && len(d.problems) == before {
			d.checkUnique(v)
		}
	}
	return n, nil
}

// coerceArray takes an array that was sent as a string, or one plain value
// without its brackets.
func (d *decoder) coerceArray(n, item *node, v reflect.Value) {
	raw := d.Skip()
	array := d.unwrap(raw, '[')
	// With a comma or a bracket in it, a string may be meant as several items.
	if array == nil && item.scalar && !bytes.ContainsAny(raw, ",[{") && string(raw) != `""` {
		array = slices.Concat([]byte("["), raw, []byte("]"))
	}
	if array == nil {
		d.mismatch(n, raw)
		return
	}
	d.within(array, func() { n.decode(d, v) })
}

func (d *decoder) checkUnique(list reflect.Value) {
	first := make(map[any]int, list.Len())
	for i := range list.Len() {
		item := list.Index(i).Interface()
		if j, repeated := first[item]; repeated {
			d.complain("must not repeat an item; [%d] is the same as [%d]", i, j)
			return
		}
		first[item] = i
	}
}
