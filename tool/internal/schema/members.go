package schema

import (
	"bytes"
	"encoding"
	"reflect"
	"slices"
)

// A presence is what an object said about one of its properties.
type presence uint8

const (
	unsaid presence = iota
	blank           // null or "", which stand for leaving it out
	given
)

// members consumes an object, stores it in v, and returns how many members it has.
func (d *decoder) members(o *object, v reflect.Value) (count int) {
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
	}
	var room [32]presence // keeps said off the heap
	said := append(room[:0], make([]presence, len(o.properties))...)
	mark := len(d.strays)
	for d.Enter(); d.More(); count++ {
		key := d.Key()
		i := o.index(key)
		switch {
		case d.full():
			d.Skip()
		case i < 0:
			d.other(o, key, v, mark)
		case said[i] == given:
			d.Skip()
			path := d.where(string(key))
			d.report(Problem{Path: path, Message: path + " is given twice."})
		case d.isBlank(&o.properties[i]):
			d.Skip()
			said[i] = blank
		default:
			d.store(&o.properties[i], v)
			said[i] = given
		}
	}
	if len(d.strays) > mark {
		d.settleStrays(o, v, d.strays[mark:], said)
		d.strays = d.strays[:mark]
	}
	for i := range o.properties {
		switch p := &o.properties[i]; {
		case said[i] == given:
		case p.required:
			d.missing(p)
		default:
			d.fallBack(p, v)
		}
	}
	return count
}

// isBlank reports whether the next value is a model's way to leave p out.
func (d *decoder) isBlank(p *property) bool {
	if d.Peek() == 'n' {
		return !p.required || !p.takesNull
	}
	return !p.required && !p.takesEmpty && bytes.HasPrefix(d.Rest(), []byte(`""`))
}

// store consumes the value of p into the struct or map v.
func (d *decoder) store(p *property, v reflect.Value) {
	at := step{p.key, -1}
	if p.field != nil {
		d.valueAt(at, p.node, fieldOf(v, p.field))
		return
	}
	entry := reflect.New(v.Type().Elem()).Elem()
	d.valueAt(at, p.node, entry)
	key := reflect.New(v.Type().Key()).Elem()
	if own, ok := reflect.TypeAssert[encoding.TextUnmarshaler](key.Addr()); !ok {
		key.SetString(p.key)
	} else if own.UnmarshalText([]byte(p.key)) != nil {
		d.complain("cannot have the key %s", quote(clip(p.key)))
	}
	v.SetMapIndex(key, entry)
}

// fieldOf returns a field of the struct v, making the embedded structs on the way to it.
func fieldOf(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v
}

// other consumes the value of a key that is not a property of o. The object's
// stray keys start at d.strays[mark].
func (d *decoder) other(o *object, key []byte, v reflect.Value, mark int) {
	null := d.Peek() == 'n'
	if o.rest != nil && (!null || o.rest.takesNull) {
		d.store(&property{node: o.rest, key: string(key)}, v)
		return
	}
	d.Skip()
	if !null && (!o.open || o.unknown != nil) && len(d.strays)-mark < maxStrays && !slices.Contains(o.ignored, string(key)) {
		d.strays = append(d.strays, key)
	}
}

func (d *decoder) missing(p *property) {
	path := d.where(p.key)
	message := p.missing
	if message == "" {
		message = path + " is required: " + p.want + p.object.needs() + "."
	}
	d.report(Problem{Path: path, Message: message, Missing: true})
}

// needs words the keys that o requires, so that a model can fix them in the same retry.
func (o *object) needs() string {
	if o == nil {
		return ""
	}
	if keys := o.keys(func(p *property) bool { return p.required }); keys != "" {
		return " with " + keys
	}
	return ""
}

// fallBack gives the absent property p of v its default. The fields of an
// absent struct get theirs, as the function cannot tell it from an empty one.
func (d *decoder) fallBack(p *property, v reflect.Value) {
	if p.fallback != nil {
		d.within(p.fallback, func() { d.store(p, v) })
		return
	}
	if p.object == nil || p.field == nil {
		return
	}
	if inner, err := v.FieldByIndexErr(p.field); err == nil && inner.Kind() == reflect.Struct {
		for i := range p.object.properties {
			d.fallBack(&p.object.properties[i], inner)
		}
	}
}
