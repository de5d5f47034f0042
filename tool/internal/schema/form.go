package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/invopop/jsonschema"
)

// formOf returns the schema s of the struct o as a form for a person to fill in.
// Clients refuse a form that goes beyond a small part of JSON Schema, so each field
// is put in those terms. The answer is still checked against all of s.
func formOf(s *jsonschema.Schema, o *object) (json.RawMessage, error) {
	if o == nil || slices.ContainsFunc(o.properties, func(p property) bool { return !p.scalar }) {
		return nil, errors.New("a form has only strings, numbers and booleans")
	}
	form := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), Required: s.Required}
	for p := s.Properties.Oldest(); p != nil; p = p.Next() {
		form.Properties.Set(p.Key, formField(*p.Value))
	}
	return marshal(form)
}

func formField(f jsonschema.Schema) *jsonschema.Schema {
	if !slices.Contains([]string{"date", "date-time", "email", "uri"}, f.Format) {
		f.Format = ""
	}
	if len(types(&f)) == 1 && f.Enum == nil {
		return &f
	}
	// Only strings can be offered as choices. Decode takes numbers and booleans in quotes.
	text := &jsonschema.Schema{Type: "string", Title: f.Title, Description: f.Description}
	for _, choice := range f.Enum {
		text.Enum = append(text.Enum, fmt.Sprint(choice))
	}
	if f.Default != nil {
		text.Default = fmt.Sprint(f.Default)
	}
	return text
}
