// Package browser drives a real Chromium, with native WebMCP, to test the WebMCP
// script and the demo. It is a module of its own, so that apps do not depend on
// the browser driver.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience is how long a test waits for the browser. It is generous, as a busy
// machine is no failure.
const patience = 60 * time.Second

// A Browser is one tab of a Chromium that has an empty profile and reaches only
// 127.0.0.1. Its methods fail the test on any error.
type Browser struct {
	// Context runs chromedp actions in the tab.
	Context context.Context

	t testing.TB
}

// Start starts a browser with WebMCP on, and stops it when the test ends. The
// options override the defaults. It skips the test if there is no Chromium on the
// PATH or in $CHROMIUM.
func Start(t testing.TB, opts ...chromedp.ExecAllocatorOption) *Browser {
	t.Helper()
	all := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(find(t)),
		chromedp.DisableGPU,
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("enable-features", "WebMCP"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root with it.
		chromedp.WSURLReadTimeout(patience),
	)
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(all, opts...)...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Browser{Context: ctx, t: t}
}

// WithoutWebMCP is an option of [Start] for a browser that lacks WebMCP.
var WithoutWebMCP = chromedp.Flag("enable-features", false)

func find(t testing.TB) string {
	t.Helper()
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("needs Chromium with WebMCP: install it, or set CHROMIUM to its path")
	return ""
}

// NewVisitor opens a tab that shares no cookies with b, which is quicker than
// starting another browser.
func (b *Browser) NewVisitor(t testing.TB) *Browser {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.Context, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("opening a tab: %v", err)
	}
	return &Browser{Context: ctx, t: t}
}

// Do runs chromedp actions, such as clicks.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.Context, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// Open loads a page.
func (b *Browser) Open(url string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(url))
}

// Eval returns the value of a JavaScript expression, awaited if it is a promise.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	value, err := eval[T](b, expression)
	if err != nil {
		b.t.Fatalf("evaluating %s: %v", expression, err)
	}
	return value
}

func eval[T any](b *Browser, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(b.Context, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Wait returns once a JavaScript expression, which may use await, is truthy. It
// keeps trying while the page changes.
func (b *Browser) Wait(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		ok, err := eval[bool](b, "(async () => Boolean("+condition+"))()")
		if ok {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("never became true: %s (last error: %v)", condition, err)
		}
	}
}

// Tools returns the sorted names of the tools that the page has registered so far.
func (b *Browser) Tools() []string {
	b.t.Helper()
	return Eval[[]string](b, `document.modelContext.getTools().then(tools => tools.map(t => t.name).sort())`)
}

// Call waits for the page to register a tool, and calls it as an agent in the page
// would, through executeTool. The arguments are JSON. It returns what the agent
// gets: the document as JSON, or prose.
func (b *Browser) Call(name, arguments string) string {
	b.t.Helper()
	quoted, _ := json.Marshal(name)
	tool := fmt.Sprintf(`(await document.modelContext.getTools()).find(t => t.name === %s)`, quoted)
	b.Wait(tool)
	return Eval[string](b, fmt.Sprintf(`(async () => document.modelContext.executeTool(%s, %s))()`, tool, arguments))
}
