package tooltest

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"testing"

	"github.com/storetools/storetools/tool"
)

// Registry returns a Registry of tools that logs to the test's output. A
// mistake in a definition ends the test.
func Registry(t testing.TB, tools ...*tool.Tool) *tool.Registry {
	t.Helper()
	r, err := tool.NewRegistry(tools...)
	if err != nil {
		t.Fatal(err)
	}
	r.SetLogger(slog.New(slog.NewTextHandler(t.Output(), nil)))
	return r
}

// Call calls the named tool and returns its result, decoded from JSON into an
// R. If R is string, it returns the result's text as it is. A failed call ends
// the test.
//
// args is JSON in a string, a []byte or a [json.RawMessage], or else a value to
// encode. The call is made with the test's context, by a caller whose ID is
// "test" and who has no scopes, unless opts say otherwise.
func Call[R any](t testing.TB, r *tool.Registry, name string, args any, opts ...Option) R {
	t.Helper()
	res, err := call(t, r, name, args, opts)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	if res.IsError {
		t.Fatalf("%s failed: %s", name, res.Text)
	}
	var out R
	if text, ok := any(&out).(*string); ok {
		*text = res.Text
	} else if err := json.Unmarshal([]byte(res.Text), &out); err != nil {
		t.Fatalf("%s: decoding %s: %v", name, res.Text, err)
	}
	return out
}

// Fail is like [Call] for a call that should fail, and returns the text that the model
// would read. If [tool.SignIn] refuses the caller, Fail returns the message of that
// refusal. Success, any other protocol error or an internal error ends the test.
func Fail(t testing.TB, r *tool.Registry, name string, args any, opts ...Option) string {
	t.Helper()
	res, err := call(t, r, name, args, opts)
	if e, ok := errors.AsType[*tool.Error](err); ok && (errors.Is(e, tool.ErrSignIn) || len(e.Scopes) > 0) {
		return e.Message
	}
	switch {
	case err != nil:
		t.Fatalf("%s: %v", name, err)
	case !res.IsError:
		t.Fatalf("%s did not fail: %s", name, res.Text)
	case res.Err != nil && errors.Is(res.Err, tool.ErrInternal):
		t.Fatalf("%s: %v", name, res.Err.Err)
	}
	return res.Text
}

// An Option changes the context of a call. Any such function is one, so a test can
// watch a call's progress with one that calls [tool.WithProgress].
type Option func(context.Context) context.Context

// As makes the call as c. The zero Caller is a guest.
func As(c tool.Caller) Option {
	return func(ctx context.Context) context.Context { return tool.WithCaller(ctx, c) }
}

// On makes the call from the browser page p.
func On(p *tool.Page) Option {
	return func(ctx context.Context) context.Context { return tool.WithPage(ctx, p) }
}

// Answering has ask stand in for the person when a tool asks a question.
func Answering(ask func(tool.Question) tool.Answer) Option {
	return func(ctx context.Context) context.Context {
		return tool.WithAsker(ctx, func(_ context.Context, q tool.Question) tool.Answer { return ask(q) })
	}
}

func call(t testing.TB, r *tool.Registry, name string, args any, opts []Option) (*tool.Result, error) {
	ctx := tool.WithCaller(t.Context(), tool.Caller{ID: "test"})
	for _, o := range opts {
		ctx = o(ctx)
	}
	switch args := args.(type) {
	case string:
		return r.Call(ctx, name, []byte(args))
	case []byte:
		return r.Call(ctx, name, args)
	case json.RawMessage:
		return r.Call(ctx, name, args)
	}
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return r.Call(ctx, name, raw)
}
