// Package schema derives JSON Schemas from Go types, and decodes arguments by them.
//
// invopop/jsonschema turns a type and its tags into a schema. [Compile] then
// walks the type and the schema side by side, and makes a tree of nodes that
// coerces, validates and stores arguments in one pass. Whatever the schema says
// that no node would enforce is an error there.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"
)

// A Plan decodes the arguments of one struct type.
type Plan struct {
	Schema json.RawMessage
	// Form returns Schema as a form for a person, or why it cannot be one.
	Form func() (json.RawMessage, error)
	root *node
}

var plans sync.Map // reflect.Type → *Plan

// Compile returns the plan for t, or what is wrong with t as a tool's arguments.
func Compile(t reflect.Type) (*Plan, error) {
	if p, ok := plans.Load(t); ok {
		return p.(*Plan), nil
	}
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("its arguments must be a struct, not %v", t)
	}
	s, err := input.schema(t)
	if err != nil {
		return nil, err
	}
	if s.Type != "object" || s.OneOf != nil || s.AnyOf != nil || s.AllOf != nil {
		return nil, errors.New("its schema must be a plain object, or clients drop the tool; check either/or rules in the function")
	}
	p := new(Plan)
	if p.root, err = compile(t, s); err != nil {
		return nil, err
	}
	if p.Schema, err = marshal(s); err != nil {
		return nil, err
	}
	p.Form = sync.OnceValues(func() (json.RawMessage, error) { return formOf(s, p.root.object) })
	plans.Store(t, p)
	return p, nil
}
