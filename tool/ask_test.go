package tool_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

// A till has two tools that charge its price, once the person has agreed.
type till struct {
	price, version, charged int
}

func (c *till) registry(t *testing.T, opts ...tool.Option) *tool.Registry {
	pay := func(ctx context.Context, _ twoNumbers) (tool.Text, error) {
		if err := tool.Confirm(ctx, fmt.Sprintf("Pay %d?", c.price), c.version); err != nil {
			return "", fmt.Errorf("paying: %w", err)
		}
		c.charged += c.price
		return "Paid.", nil
	}
	return tooltest.Registry(t, tool.New("pay", "Pays.", pay, opts...), tool.New("donate", "Gives.", pay, opts...))
}

type twoNumbers struct{ A, B int }

func secret(b byte) tool.Option {
	return tool.Secret(func(context.Context) ([]byte, error) { return bytes.Repeat([]byte{b}, 32), nil })
}

func TestAnswerCountsOnlyForWhatWasAsked(t *testing.T) {
	type retry struct {
		*till
		caller     tool.Caller
		name, args string
		answer     tool.Answer
		secret     byte
	}
	for why, c := range map[string]struct {
		change func(*retry)
		want   string
	}{
		"on another replica":        {func(*retry) {}, "paid"},
		"with keys in a new order":  {func(r *retry) { r.args = `{ "B":2, "A":1 }` }, "paid"},
		"declined":                  {func(r *retry) { r.answer.Accepted = false }, "declined"},
		"with no state":             {func(r *retry) { r.answer.State = "" }, "asked"},
		"with altered state":        {func(r *retry) { r.answer.State = r.answer.State[:60] + "AAAA" + r.answer.State[64:] }, "asked"},
		"under another secret":      {func(r *retry) { r.secret++ }, "asked"},
		"from another caller":       {func(r *retry) { r.caller.ID = "bob" }, "asked"},
		"from a guest with that id": {func(r *retry) { r.caller.Anonymous = true }, "asked"},
		"for another tool":          {func(r *retry) { r.name = "donate" }, "asked"},
		"for other arguments":       {func(r *retry) { r.args = `{"A":1,"B":3}` }, "asked"},
		"for another message":       {func(r *retry) { r.price++ }, "asked"},
		"for other terms":           {func(r *retry) { r.version++ }, "asked"},
		"too late":                  {func(*retry) { time.Sleep(16 * time.Minute) }, "asked"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := retry{till: &till{price: 5}, caller: tool.Caller{ID: "ada"}, name: "pay", args: `{"A":1,"B":2}`}
			step := func() *tool.Result {
				return testutil.Must(r.registry(t, secret(r.secret)).Step(tool.WithCaller(t.Context(), r.caller), r.name, []byte(r.args), r.answer))(t)
			}
			r.answer = tool.Answer{State: step().Question.State, Accepted: true}
			c.change(&r)
			got := "failed"
			switch res := step(); {
			case r.charged > 0:
				got = "paid"
			case res.Question != nil:
				got = "asked"
			case errors.Is(res.Err, tool.ErrDeclined):
				got = "declined"
			}
			testutil.Equal(t, why, c.want, got)
		})
	}
}

func TestCallAsks(t *testing.T) {
	const args = `{"A":1,"B":2}`
	c := &till{price: 5}
	r := c.registry(t)
	testutil.Contains(t, tooltest.Fail(t, r, "pay", args), "cannot ask")
	testutil.Contains(t, tooltest.Fail(t, r, "pay", args, tooltest.Answering(func(tool.Question) tool.Answer { return tool.Answer{} })), "did not agree")
	testutil.Contains(t, tooltest.Fail(t, r, "pay", args, tooltest.Answering(func(tool.Question) tool.Answer {
		c.price++
		return tool.Answer{Accepted: true}
	})), "too many questions")
	testutil.Equal(t, "charged without consent", 0, c.charged)

	r.SetSecret([]byte("short"))
	if res := testutil.Must(r.Step(t.Context(), "pay", []byte(args), tool.Answer{}))(t); !errors.Is(res.Err, tool.ErrInternal) {
		t.Errorf("a short secret gave %+v", res)
	}
}

func TestAskChecksTheAnswer(t *testing.T) {
	r := tooltest.Registry(t, tool.New("fit", "Fits.", func(ctx context.Context, _ struct{}) (int, error) {
		form, err := tool.Ask[struct {
			Size int `json:"size" jsonschema:"maximum=12"`
		}](ctx, "Which size?")
		return form.Size, err
	}))
	with := func(content string) tooltest.Option {
		return tooltest.Answering(func(tool.Question) tool.Answer { return tool.Answer{Accepted: true, Content: []byte(content)} })
	}
	testutil.Equal(t, "size", 9, tooltest.Call[int](t, r, "fit", nil, with(`{"size":"9"}`)))
	testutil.Contains(t, tooltest.Fail(t, r, "fit", nil, with(`{"size":13}`)), "at most 12")
	testutil.Contains(t, tooltest.Fail(t, r, "fit", nil, with(``)), "size is required")
}

func TestToolSharesTheSecretOfItsRegistry(t *testing.T) {
	const args = `{"A":1,"B":2}`
	c := &till{price: 5}
	beside := func(key byte) *tool.Registry {
		return tooltest.Registry(t, append(c.registry(t).All(), echo[struct{}]("other", secret(key)))...)
	}
	yes := tool.Answer{Accepted: true, State: testutil.Must(beside(1).Step(t.Context(), "pay", []byte(args), tool.Answer{}))(t).Question.State}
	for _, key := range []byte{2, 1} {
		res := testutil.Must(beside(key).Step(t.Context(), "pay", []byte(args), yes))(t)
		testutil.Equal(t, "paid", key == 1, !res.IsError)
	}
}

func TestAppIsToldToShareASecret(t *testing.T) {
	for key, want := range map[string]int{"": 1, strings.Repeat("k", 32): 0} {
		var log strings.Builder
		r := new(till).registry(t)
		r.SetLogger(slog.New(slog.NewTextHandler(&log, nil)))
		if key != "" {
			r.SetSecret([]byte(key))
		}
		for range 2 {
			testutil.Must(r.Step(t.Context(), "pay", []byte(`{"A":1,"B":2}`), tool.Answer{}))(t)
		}
		testutil.Equal(t, "warnings", want, strings.Count(log.String(), "Registry.SetSecret"))
	}
}

func TestFormKeepsToWhatClientsShow(t *testing.T) {
	type form struct {
		Code  string  `json:"code,omitempty" jsonschema:"format=uuid"`
		Width int     `json:"width" jsonschema:"enum=3,enum=5,default=3"`
		Order tool.ID `json:"order,omitempty" jsonschema:"title=Order"`
	}
	r := tooltest.Registry(t, tool.New("fit", "Fits.", func(ctx context.Context, _ struct{}) (form, error) { return tool.Ask[form](ctx, "Which?") }))
	with := func(content string) tooltest.Option {
		return tooltest.Answering(func(q tool.Question) tool.Answer {
			testutil.Equal(t, "form", `{"properties":{"code":{"type":"string"},"width":{"type":"string","enum":["3","5"],"default":"3"},`+
				`"order":{"type":"string","title":"Order"}},"type":"object","required":["width"]}`, string(q.Schema))
			return tool.Answer{Accepted: true, Content: []byte(content)}
		})
	}
	testutil.Equal(t, "answer", form{Width: 5, Order: "7"}, tooltest.Call[form](t, r, "fit", nil, with(`{"width":"5","order":"7"}`)))
	testutil.Contains(t, tooltest.Fail(t, r, "fit", nil, with(`{"width":"5","code":"x"}`)), "code must be")
}

func TestMisplacedQuestionsAreLogged(t *testing.T) {
	var log strings.Builder
	runs := 0
	r := tooltest.Registry(t,
		tool.New("late", "Asks after its work.", func(context.Context, struct{}) (struct{}, error) { runs++; return struct{}{}, nil },
			tool.After(func(ctx context.Context, _ struct{}, _ *struct{}) error { return tool.Confirm(ctx, "Sure?") })),
		tool.New("deaf", "Does not wait.", func(ctx context.Context, _ struct{}) (bool, error) { return tool.Confirm(ctx, "Sure?") == nil, nil }),
	)
	r.SetLogger(slog.New(slog.NewTextHandler(&log, nil)))
	ctx := tool.WithAsker(t.Context(), func(context.Context, tool.Question) tool.Answer { return tool.Answer{Accepted: true} })
	testutil.Equal(t, "late fails", true, testutil.Must(r.Call(ctx, "late", nil))(t).IsError)
	testutil.Equal(t, "runs", 1, runs)
	testutil.Equal(t, "deaf has consent", "false", testutil.Must(r.Call(ctx, "deaf", nil))(t).Text)
	testutil.Contains(t, log.String(), "use Before", "must return the error of Confirm")
}
