package tool

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/storetools/storetools/tool/internal/schema"
)

// A Tool is a function that a model can call. It never changes once it is
// made, so one Tool may be in several registries.
type Tool struct {
	name        string
	description string
	settings

	input      json.RawMessage
	output     json.RawMessage // set by NewRegistry, for a tool with WithOutputSchema
	resultType reflect.Type
	// decode returns a pointer to the arguments, which is what run takes.
	decode func(raw json.RawMessage, harmless bool) (args any, ignored []string, err error)
	run    func(ctx context.Context, args any) (any, error)

	renames renames      // of the set that the tool was adapted with
	dropped droppedNames // from that set, and not replaced in the Registry
	err     error        // a mistake in the definition, for NewRegistry to report
}

// New defines a tool that runs fn.
//
// A is a struct, whose fields and tags give the input schema as the package
// overview describes. Use struct{} for a tool with no arguments. fn runs only
// with arguments that fit the schema.
//
// What fn returns is encoded as [encoding/json] would, unless it is [Text].
// With [WithOutputSchema], a nil pointer is sent as the zero value of its
// struct. For what becomes of fn's error, see [Error].
//
// A name is 1 to 64 ASCII letters, digits, underscores and dashes, and starts
// with a letter or an underscore, which every client and model API accepts.
// Mistakes in the definition are reported by [NewRegistry].
func New[A, R any](name, description string, fn func(context.Context, A) (R, error), opts ...Option) *Tool {
	t := &Tool{name: name, description: description, settings: settingsOf(opts), resultType: reflect.TypeFor[R]()}
	if fn == nil {
		t.err = errors.New("its function is nil")
		return t
	}
	plan, err := schema.Compile(reflect.TypeFor[A]())
	if err != nil {
		t.err = err
		return t
	}
	t.input = plan.Schema
	t.decode = func(raw json.RawMessage, harmless bool) (any, []string, error) {
		args := new(A)
		ignored, problems := plan.Decode(raw, args, harmless)
		if problems != nil {
			return nil, nil, argumentError(problems)
		}
		return args, ignored, nil
	}
	t.run = func(ctx context.Context, args any) (any, error) { return fn(ctx, *args.(*A)) }
	return t
}

// Name returns the name by which the tool is listed and called.
func (t *Tool) Name() string { return t.name }

// Title returns the tool's name for people, or "" if it has none.
func (t *Tool) Title() string { return t.title }

// Description returns what the model is told about the tool.
func (t *Tool) Description() string { return t.description }

// InputSchema returns the JSON Schema of the arguments: compact, with an
// object at its root and no references. The caller must not change it.
func (t *Tool) InputSchema() json.RawMessage { return slices.Clip(t.input) }

// OutputSchema returns the JSON Schema of the result, for a tool that has
// [WithOutputSchema] and came from a [Registry], and otherwise nil. The caller
// must not change it.
func (t *Tool) OutputSchema() json.RawMessage { return slices.Clip(t.output) }

// Meta returns the values of the tool's [Meta] options, as JSON.
func (t *Tool) Meta() map[string]json.RawMessage { return maps.Clone(t.meta) }

// Resources returns the resources that the tool carries.
func (t *Tool) Resources() []Resource {
	var resources []Resource
	for _, c := range t.resources {
		r := *c.Resource
		r.URI = c.uri
		resources = append(resources, r)
	}
	return resources
}

// Is reports whether f is on for the tool.
func (t *Tool) Is(f Flag) bool { return t.on&f == f }

// Declares reports whether f was set at all, on or off. Clients assume a value
// of their own for a hint that a tool leaves out.
func (t *Tool) Declares(f Flag) bool { return t.declared&f == f }

// harmless reports whether a call that the model did not mean can do no damage.
func (t *Tool) harmless() bool {
	return t.Is(ReadOnly) || t.Is(Idempotent) && t.Declares(Destructive) && !t.Is(Destructive)
}
