package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/storetools/storetools/tool/internal/schema"
)

var (
	// ErrDeclined is returned by [Confirm] and [Ask] when the person refuses or
	// dismisses the question.
	ErrDeclined error = publicError("The person did not agree, so this was not done. Do not try again unless they ask.")

	// ErrCannotAsk is returned by [Confirm] and [Ask] when the client has no way
	// to put a question to the person.
	ErrCannotAsk error = publicError("This needs an answer from the person, and the client cannot ask them. It was not done.")

	errAsking error = publicError("The call is waiting for the person's answer.")
)

// Confirm asks the person to agree to message, and returns nil only if they have. Over
// MCP this is an elicitation.
//
//	if err := tool.Confirm(ctx, "Pay $89.66 with the card ending in 4242?"); err != nil {
//		return nil, err
//	}
//
// Confirm does not block. When the question is new it returns an error, which the tool
// must return in turn, wrapped or not. The question then goes to the person, and the
// call runs again from its start. This time Confirm returns their answer: nil or
// [ErrDeclined]. So a tool must ask before it changes anything, and must hold no lock or
// idempotency key while it does. If the tool succeeds instead of returning the error,
// the person is not asked, and the Registry logs the mistake.
//
// An answer counts only for the same caller, tool, arguments, message and terms, and for
// 15 minutes. If any of those differs when the call runs again, the person is asked
// anew. terms are further facts that the answer depends on, such as an id or a version.
// They are compared as JSON, and are not shown or sent. See [Secret] for how answers
// pass between replicas.
//
// If the client cannot ask, the error is [ErrCannotAsk], and the tool decides whether to
// go on. A call can ask up to eight questions.
func Confirm(ctx context.Context, message string, terms ...any) error {
	_, err := Ask[struct{}](ctx, message, terms...)
	return err
}

// Ask is like [Confirm], and has the person fill in a small form. T is a struct
// whose fields are strings, numbers or booleans, with the tags of a tool's
// arguments. Clients show only some of those rules, but the answer is checked against
// all of them, and one that does not fit fails the call. Never ask for a password
// or a card number this way, as the client sees the answer.
func Ask[T any](ctx context.Context, message string, terms ...any) (T, error) {
	var answer, none T
	var form json.RawMessage
	plan, err := schema.Compile(reflect.TypeFor[T]())
	if err == nil {
		form, err = plan.Form()
	}
	if err != nil {
		return none, fmt.Errorf("asking for a %T: %w", none, err)
	}
	r := requestFrom(ctx)
	if r != nil && ctx.Value(afterKey{}) == r {
		return none, errors.New("an After option cannot ask, as the answer would run the tool a second time; use Before")
	}
	if r == nil || r.dialog.registry == nil || !r.dialog.stepping && askerFrom(r.Context) == nil {
		return none, ErrCannotAsk
	}
	content, err := r.ask(ctx, Question{Message: message, Schema: slices.Clip(form)}, terms)
	if err != nil {
		return none, err
	}
	if _, problems := plan.Decode(content, &answer, false); problems != nil {
		return none, Errorf("The person's answer does not fit the question. %s", argumentError(problems).Message)
	}
	return answer, nil
}

// A Question is what a tool asks the person, with [Confirm] or [Ask].
type Question struct {
	// Message is plain text for the person to read.
	Message string
	// Schema is the JSON Schema of the answer's Content. It is a flat object, with
	// no properties for a confirmation.
	Schema json.RawMessage
	// State is a signed record of this question and of the answers before it.
	State string

	round int
}

// An Answer is the person's response to a [Question]. The zero Answer declines.
type Answer struct {
	// Accepted reports that the person agreed, or submitted the form.
	Accepted bool
	// Content is the form's values, as a JSON object.
	Content json.RawMessage
	// State is that of the Question. Only [Registry.Step] needs it.
	State string
}

type askerKey struct{}

// WithAsker returns a context in which [Registry.Call] passes a tool's questions to ask,
// which puts them to the person. It is for an app that is itself the client, such as one
// that calls a model's API. The answer must be the person's, never the model's.
func WithAsker(ctx context.Context, ask func(context.Context, Question) Answer) context.Context {
	return context.WithValue(ctx, askerKey{}, ask)
}

func askerFrom(ctx context.Context) func(context.Context, Question) Answer {
	ask, _ := ctx.Value(askerKey{}).(func(context.Context, Question) Answer)
	return ask
}
