package tooltest_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

type greeting struct {
	Name string `json:"name"`
}

func greet(description string) *tool.Tool {
	return tool.New("greet", description, func(ctx context.Context, a greeting) (greeting, error) {
		if a.Name == "crash" {
			return a, errors.New("no connection")
		}
		tool.PageFrom(ctx).Navigate("/hello")
		return greeting{a.Name + " from " + tool.CallerFrom(ctx).ID}, nil
	}, tool.ReadOnly)
}

// spy records why a test would have failed.
type spy struct {
	testing.TB
	said string
}

func (s *spy) Errorf(format string, args ...any) { s.said += fmt.Sprintf(format, args...) }
func (s *spy) Fatalf(format string, args ...any) { s.Errorf(format, args...); runtime.Goexit() }
func (s *spy) Fatal(args ...any)                 { s.Fatalf("%s", fmt.Sprint(args...)) }

func wantFailure(t *testing.T, want string, test func(testing.TB)) {
	t.Helper()
	s := &spy{TB: t}
	var wg sync.WaitGroup
	wg.Go(func() { test(s) })
	wg.Wait()
	if !strings.Contains(s.said, want) {
		t.Errorf("the test said %q, want %q in it", s.said, want)
	}
}

func TestCall(t *testing.T) {
	r := tooltest.Registry(t, greet("Greets."))
	if got := tooltest.Call[greeting](t, r, "greet", `{"name":"hi"}`); got.Name != "hi from test" {
		t.Errorf("got %+v", got)
	}
	page := new(tool.Page)
	got := tooltest.Call[string](t, r, "greet", greeting{"hi"}, tooltest.As(tool.Caller{ID: "ann"}), tooltest.On(page))
	if destination, _ := page.Requests(); got != `{"name":"hi from ann"}` || destination != "/hello" {
		t.Errorf("got %s and %q", got, destination)
	}
	wantFailure(t, "name is required", func(t testing.TB) { tooltest.Call[any](t, r, "greet", nil) })
	wantFailure(t, "unknown tool", func(t testing.TB) { tooltest.Call[any](t, r, "great", nil) })
	wantFailure(t, "did not fail", func(t testing.TB) { tooltest.Fail(t, r, "greet", greeting{"hi"}) })
	wantFailure(t, "no connection", func(t testing.TB) { tooltest.Fail(t, r, "greet", greeting{"crash"}) })
	wantFailure(t, "no description", func(t testing.TB) { tooltest.Registry(t, greet("")) })
}

func TestFailTakesOnlyTheProtocolErrorsOfSignIn(t *testing.T) {
	busy := tool.New("busy", "Refuses.", func(context.Context, struct{}) (tool.Text, error) {
		return "", &tool.Error{Code: -32000, Message: "Busy."}
	}, tool.SignIn())
	r := tooltest.Registry(t, busy)
	testutil.Contains(t, tooltest.Fail(t, r, "busy", nil, tooltest.As(tool.Caller{})), "must sign in")
	wantFailure(t, "Busy.", func(t testing.TB) { tooltest.Fail(t, r, "busy", nil) })
}

func TestSnapshot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "testdata", "tools.json")
	r := tooltest.Registry(t, greet("Greets."))
	t.Setenv("TOOLTEST_UPDATE", "")
	wantFailure(t, "TOOLTEST_UPDATE=1", func(t testing.TB) { tooltest.Snapshot(t, r, path) })
	t.Setenv("TOOLTEST_UPDATE", "1")
	tooltest.Snapshot(t, r, path)
	t.Setenv("TOOLTEST_UPDATE", "")
	tooltest.Snapshot(t, r, path)
	wantFailure(t, "Waves.", func(t testing.TB) { tooltest.Snapshot(t, tooltest.Registry(t, greet("Waves.")), path) })
}
