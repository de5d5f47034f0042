package schema

import (
	"errors"
	"reflect"

	"github.com/invopop/jsonschema"
)

// compileQuoted returns the node for a field with the json option "string",
// whose value travels inside a JSON string.
func compileQuoted(t reflect.Type, s *jsonschema.Schema) (*node, error) {
	held := deref(t)
	zero := reflect.Zero(held)
	inner := new(jsonschema.Schema)
	switch {
	case input.ownJSON(held), input.ownText(held):
		return compile(t, s)
	case held.Kind() == reflect.String && held != numberType:
		return compileQuotedString(t, s)
	case held.Kind() == reflect.Bool:
		inner.Type = "boolean"
	case zero.CanInt(), zero.CanUint():
		inner.Type = "integer"
	case zero.CanFloat(), held == numberType:
		inner.Type = "number"
	default: // encoding/json passes over the option too
		return compile(t, s)
	}
	if _, rules, err := stringRules(s); err != nil || rules != nil {
		return nil, errors.New(`rules would not be enforced on a field with the json option "string"; check them in the function`)
	}
	if err := checkKeywords(s); err != nil {
		return nil, err
	}
	switch inner.Type {
	case "boolean":
		s.Enum = []any{"true", "false"}
	case "integer":
		s.Pattern = "^-?[0-9]+$"
	}
	return compile(t, inner) // which takes its value with or without quotes
}

// compileQuotedString takes a string that is quoted twice, as encoding/json
// writes it, or once, as the schema suggests.
func compileQuotedString(t reflect.Type, s *jsonschema.Schema) (*node, error) {
	plain, err := compile(t, s)
	if err != nil {
		return nil, err
	}
	n := *plain
	n.decode = func(d *decoder, v reflect.Value) {
		raw := d.Skip()
		if inner := d.unwrap(raw, '"'); inner != nil {
			raw = inner
		}
		d.within(raw, func() { plain.decode(d, v) })
	}
	return &n, nil
}
