package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"

	"github.com/storetools/storetools/internal/panics"
)

// Call runs the named tool. args is a JSON object within the limits that the
// package overview gives; nothing at all, or null, counts as an empty one.
//
// The error is [ErrUnknownTool], or an [*Error] with a protocol Code. Every
// other failure, be it bad arguments, an error from the tool or a panic, is a
// Result with IsError set, so that the model can read it and act.
//
// The tool's questions go to the function of [WithAsker]. With none, the tool
// gets [ErrCannotAsk].
func (r *Registry) Call(ctx context.Context, name string, args json.RawMessage) (*Result, error) {
	res, err := r.call(ctx, name, dialog{args: args})
	for err == nil && res.Question != nil && askerFrom(ctx) != nil {
		answer := askerFrom(ctx)(ctx, *res.Question)
		answer.State = res.Question.State
		res, err = r.call(ctx, name, dialog{args: args, answer: &answer, round: res.Question.round + 1})
	}
	return res, err
}

// Step is [Registry.Call] for a transport that puts a tool's questions to the
// person itself, between requests. A call starts with the zero Answer. While the
// Result has a Question, the transport calls Step again with the same name and
// arguments, and with the answer.
func (r *Registry) Step(ctx context.Context, name string, args json.RawMessage, answer Answer) (*Result, error) {
	return r.call(ctx, name, dialog{args: args, answer: &answer, stepping: true})
}

func (r *Registry) call(ctx context.Context, name string, d dialog) (*Result, error) {
	t := r.byName[name]
	d.registry = r
	ctx = &request{Context: ctx, tool: t, dialog: d}
	if t == nil || !r.isOn(ctx, t) {
		return nil, fmt.Errorf("%w %.80q", ErrUnknownTool, name)
	}
	return (*r.handler.Load())(ctx, t, d.args)
}

// invoke is the innermost Handler.
func invoke(ctx context.Context, t *Tool, args json.RawMessage) (*Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	v, err := t.produce(ctx, args)
	if err != nil {
		return nil, t.rewordError(err)
	}
	res, err := newResult(t, v)
	if err == nil && t.output != nil && !res.Structured {
		return nil, errors.New("the tool has an output schema, but its result is not an object")
	}
	return res, err
}

// afterKey holds the request whose tool has already done its work, so that it is too late to ask.
type afterKey struct{}

// produce takes a call through the tool's options and its function.
func (t *Tool) produce(ctx context.Context, raw json.RawMessage) (any, error) {
	if t.signIn {
		if err := t.admit(CallerFrom(ctx)); err != nil {
			return nil, err
		}
	}
	for _, check := range t.checks {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	args, unknown, err := t.decode(raw, t.harmless())
	if err != nil {
		return nil, err
	}
	for _, path := range unknown {
		Ignored(ctx, path, "there is no such argument")
	}
	for _, before := range t.before {
		if err := before(ctx, args); err != nil {
			return nil, err
		}
	}
	v, err := t.run(ctx, args)
	if err == nil && t.output != nil && t.resultType.Kind() == reflect.Pointer && reflect.ValueOf(v).IsNil() {
		v = reflect.New(t.resultType.Elem()).Interface() // clients refuse a null where there is a schema
	}
	if len(t.after) > 0 && !t.Is(ReadOnly) {
		ctx = context.WithValue(ctx, afterKey{}, requestFrom(ctx))
	}
	for i := 0; err == nil && i < len(t.after); i++ {
		v, err = t.after[i].apply(ctx, args, v)
	}
	return v, err
}

// settled turns the errors and panics of h into the outcomes that Call
// promises, so that each middleware sees what the caller will.
func (r *Registry) settled(h Handler) Handler {
	return func(ctx context.Context, t *Tool, args json.RawMessage) (*Result, error) {
		res, err := h.safely(ctx, t, args)
		x := requestFrom(ctx).take()
		switch {
		case x == nil:
		case x.question != nil && err != nil:
			e := &Error{Message: errAsking.Error(), Err: errAsking}
			return &Result{Text: e.Message, IsError: true, Err: e, Question: x.question}, nil //nolint:nilerr // the error only stopped the tool
		case x.err != nil:
			err, x = x.err, nil
		case x.question != nil:
			r.log(ctx, slog.LevelError, "tool went on without the person's answer; it must return the error of Confirm or Ask", t, errAsking)
		}
		if err != nil {
			res, err = r.fail(ctx, t, err, t.shape)
		}
		if _, protocol := err.(*Error); err != nil && !protocol { //nolint:errorlint // fail returns it bare
			// The failure's own document could not be made.
			res, err = r.fail(ctx, t, err, nil)
		}
		if x != nil && res != nil {
			res = x.addTo(t, *res)
		}
		return res, err
	}
}

func (h Handler) safely(ctx context.Context, t *Tool, args json.RawMessage) (res *Result, err error) {
	defer panics.Catch(&err)
	if res, err = h(ctx, t, args); res == nil && err == nil {
		err = errors.New("a middleware returned neither a result nor an error")
	}
	return res, err
}

// fail returns the result for cause, or the protocol error that it is.
func (r *Registry) fail(ctx context.Context, t *Tool, cause error, shape func(context.Context, *Error) any) (_ *Result, err error) {
	defer panics.Catch(&err)
	e := explain(ctx, t, cause)
	if e.Code != 0 {
		if hidesCause(e.Err) && ctx.Err() == nil {
			r.log(ctx, slog.LevelWarn, "tool failed", t, e.Err)
			e.Err = nil // or it would be logged again as it leaves each middleware
		}
		return nil, e
	}
	switch {
	case errors.Is(e.Err, ErrInternal):
		r.log(ctx, slog.LevelError, "tool failed", t, e.Err)
	case errors.Is(e.Err, context.DeadlineExceeded):
		r.log(ctx, slog.LevelWarn, "tool timed out", t, e.Err)
	case hidesCause(e.Err) && ctx.Err() == nil:
		r.log(ctx, slog.LevelWarn, "tool failed", t, e.Err)
	}
	doc := e.Document
	if doc == nil && shape != nil {
		doc = shape(ctx, e)
	}
	if protocol, ok := doc.(*Error); ok {
		if protocol.Code == 0 {
			return nil, errors.New("an ErrorDocument function returned an *Error with no Code")
		}
		c := *protocol
		return nil, &c
	}
	if doc == nil {
		doc = map[string]string{"error": e.Message}
	}
	res, err := newResult(t, doc)
	if err != nil {
		return nil, err
	}
	// Some clients check even a failure's structured content against the output schema.
	res.Structured = res.Structured && t.output == nil
	res.IsError, res.Err = true, e
	return res, nil
}
