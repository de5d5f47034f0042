package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var (
	purpleHoodie = catalog.StableID("ProductVariant", "trail-hoodie", "Purple / S")
	giftCard     = catalog.StableID("ProductVariant", "gift-card", "$50")
)

// program is where the demo is built, by the first test that needs it.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "demo")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "demo")
	m.Run()
}

var buildDemo = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-C", "../..", "-o", program, "./examples/demo").CombinedOutput()
})

// startDemo runs the demo until the test ends, and returns its address.
func startDemo(t *testing.T, args ...string) string {
	t.Helper()
	find(t) // Without a browser, skip before the build.
	if out, err := buildDemo(); err != nil {
		t.Fatalf("building the demo: %v\n%s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), program, append([]string{"-addr", "127.0.0.1:0"}, args...)...)
	cmd.Stderr = t.Output()
	out := testutil.Must(cmd.StdoutPipe())(t)
	testutil.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The test's context has killed it.
	for words := bufio.NewScanner(out); words.Scan(); {
		if address, ok := strings.CutPrefix(strings.TrimSpace(words.Text()), "store "); ok {
			return strings.Trim(address, " /")
		}
	}
	t.Fatal("the demo ended without printing its address")
	return ""
}

// A tab is a visitor of the demo.
type tab struct {
	*Browser
	t *testing.T
}

func visit(t *testing.T, demo string, opts ...chromedp.ExecAllocatorOption) tab {
	t.Helper()
	b := Start(t, append(opts, chromedp.WindowSize(1400, 1000))...)
	b.Open(demo)
	return tab{b, t}
}

// waitFor returns once the element that a selector finds holds some text.
func (b tab) waitFor(selector, text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf(`document.readyState === "complete" && document.querySelector(%q).textContent.includes(%q)`, selector, text))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) fill(selector, text string) {
	b.t.Helper()
	Eval[bool](b.Browser, fmt.Sprintf(`(document.querySelector(%q).value = "", true)`, selector))
	b.Do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func cartOf(variant string, quantity int) string {
	return fmt.Sprintf(`{"cart":{"line_items":[{"item":{"id":%q},"quantity":%d}]}}`, variant, quantity)
}

// A result is the JSON that a tool returned.
type result struct {
	t     *testing.T
	value any
}

func (b tab) call(name, arguments string) result {
	b.t.Helper()
	r, text := result{t: b.t}, b.Call(name, arguments)
	if err := json.Unmarshal([]byte(text), &r.value); err != nil {
		b.t.Fatalf("%s returned %s", name, text)
	}
	return r
}

// at returns the value at a path such as "products.0.title", as text.
func (r result) at(path string) string {
	r.t.Helper()
	value := r.value
	for step := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else if value = object[step]; value == nil {
			r.t.Fatalf("no %s in %v", path, r.value)
		}
	}
	return fmt.Sprint(value)
}

func (r result) expect(want map[string]string) result {
	r.t.Helper()
	for path, value := range want {
		testutil.Equal(r.t, path, value, r.at(path))
	}
	return r
}
