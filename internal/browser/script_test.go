package browser

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/storetools/storetools/internal/testutil"
)

// registered is a condition that holds once the page has n tools.
func registered(n int) string {
	return fmt.Sprintf("(await document.modelContext.getTools()).length === %d", n)
}

func await(t *testing.T, ch <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-ch:
	case <-time.After(time.Minute):
		t.Fatalf("gave up waiting until %s", what)
	}
}

// Every page of the test site has a strict Content Security Policy.
func TestScript(t *testing.T) {
	browser := Start(t)
	run := func(name, path string, test func(*testing.T, *site, *Browser)) {
		t.Run(name, func(t *testing.T) {
			s, b := newSite(t), browser.NewVisitor(t)
			b.Open(s.URL + path)
			b.Wait(registered(5))
			test(t, s, b)
		})
	}

	run("registers the tools that are on", "/", func(t *testing.T, _ *site, b *Browser) {
		testutil.Equal(t, "tools", []string{"empty_cart", "go", "wait", "where", "whoami"}, b.Tools())
		testutil.Equal(t, "titles and hints", []string{
			"empty_cart  consequentialHint", "go  ", "wait  ", "where Where readOnlyHint,untrustedContentHint", "whoami  ",
		}, Eval[[]string](b, `document.modelContext.getTools().then(tools => tools.map(t =>
			[t.name, t.title, Object.keys(t.annotations).filter(k => t.annotations[k]).sort()].join(" ")).sort())`))
	})

	run("sends the current address", "/products/hat?variant=1", func(t *testing.T, s *site, b *Browser) {
		testutil.Equal(t, "result", `{"url":"`+s.URL+`/products/hat?variant=1"}`, b.Call("where", "{}"))
		Eval[any](b, `history.pushState(null, "", "/products/scarf")`)
		testutil.Equal(t, "result after pushState", `{"url":"`+s.URL+`/products/scarf"}`, b.Call("where", "{}"))
	})

	run("is the page's shopper and no one else", "/", func(t *testing.T, s *site, b *Browser) {
		shopper := b.Call("whoami", "{}")
		testutil.Equal(t, "the page's shopper", Eval[string](b, "document.title"), shopper)
		testutil.Equal(t, "cookies that scripts can read", "", Eval[string](b, "document.cookie"))
		other := browser.NewVisitor(t)
		other.Open(s.URL)
		if other.Call("whoami", "{}") == shopper {
			t.Error("two visitors are one shopper")
		}
	})

	run("returns failures as values", "/", func(t *testing.T, s *site, b *Browser) {
		if got := b.Call("go", "{}"); !strings.HasPrefix(got, `{"error":"to is required`) {
			t.Errorf("bad arguments gave %s", got)
		}
		s.Close()
		if got := b.Call("where", "{}"); !strings.HasPrefix(got, `{"error":"The site did not answer.`) {
			t.Errorf("a site that is down gave %s", got)
		}
	})

	run("delivers a result before it navigates", "/", func(t *testing.T, _ *site, b *Browser) {
		for i := range 10 {
			testutil.Equal(t, "result", `{"navigated":true}`, b.Call("go", fmt.Sprintf(`{"to":"/page/%d"}`, i)))
			b.Wait(fmt.Sprintf(`location.pathname === "/page/%d"`, i))
		}
	})

	run("holds a navigation for the call that follows", "/", func(t *testing.T, s *site, b *Browser) {
		// On a busy machine the second call may take more than 100 ms to start.
		Eval[any](b, `{ const set = setTimeout; window.setTimeout = (f, ms) => set(f, 10 * ms); } null`)
		got := Eval[string](b, `document.modelContext.getTools().then(async tools => {
			const call = (name, input) => document.modelContext.executeTool(tools.find(t => t.name === name), input);
			await call("go", {to: "/next"});
			return call("where", {});
		})`)
		testutil.Equal(t, "result", `{"url":"`+s.URL+`/next"}`, got)
		b.Wait(`location.pathname === "/next"`)
	})

	run("delivers a result before a listener reloads", "/", func(t *testing.T, _ *site, b *Browser) {
		Eval[any](b, `addEventListener("cart:changed", e => location.assign("/after/" + e.detail.tool))`)
		testutil.Equal(t, "result", `{"items":0}`, b.Call("empty_cart", "{}"))
		b.Wait(`location.pathname === "/after/empty_cart"`)
	})

	run("passes cancellation on", "/", func(t *testing.T, s *site, b *Browser) {
		Eval[any](b, `document.modelContext.getTools().then(tools => {
			window.stopper = new AbortController();
			document.modelContext.executeTool(tools.find(t => t.name === "wait"), {}, {signal: stopper.signal}).catch(() => {});
		})`)
		await(t, s.waiting, "the tool starts")
		Eval[any](b, `stopper.abort()`)
		await(t, s.canceled, "the tool is canceled")
	})

	run("survives being loaded twice", "/twice", func(t *testing.T, s *site, b *Browser) {
		b.Call("where", "{}")
		testutil.Equal(t, "requests, of which one is the list", 2, s.requests.Load())
	})

	run("follows a switch", "/", func(t *testing.T, s *site, b *Browser) {
		s.beta.Store(true)
		Eval[any](b, `document.dispatchEvent(new Event("storetools:refresh"))`)
		b.Wait(registered(6))
		s.beta.Store(false)
		testutil.Equal(t, "result", `{"error":"unknown tool \"beta\""}`, b.Call("beta", "{}"))
		b.Wait(registered(5))
	})

	run("survives back and forward", "/first", func(t *testing.T, s *site, b *Browser) {
		Eval[any](b, `window.kept = true`)
		b.Call("go", `{"to":"/second"}`)
		b.Wait(`location.pathname === "/second" && ` + registered(5))
		s.beta.Store(true)
		Eval[any](b, `void setTimeout(() => history.back())`)
		b.Wait(`location.pathname === "/first" && ` + registered(6))
		testutil.Equal(t, "restored from the back/forward cache", true, Eval[bool](b, `window.kept === true`))
		testutil.Equal(t, "result", `{"url":"`+s.URL+`/first"}`, b.Call("where", "{}"))
		Eval[any](b, `void setTimeout(() => history.forward())`)
		b.Wait(`location.pathname === "/second" && ` + registered(6))
	})
}

// Chromium takes origin-trial tokens from a test's own key when it is told to.
func TestScriptWithoutWebMCP(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t)
	b := Start(t, WithoutWebMCP, chromedp.Flag("origin-trial-public-key", base64.StdEncoding.EncodeToString(public)))

	b.Open(s.URL + "/?token=expired")
	b.Wait(`document.querySelector("meta[http-equiv=origin-trial]")`) // The script has run.
	testutil.Equal(t, "the browser has WebMCP", false, Eval[bool](b, `"modelContext" in document`))
	// The page can still use the protocol itself.
	testutil.Equal(t, "tools", 5, Eval[int](b, `fetch("/agent/list", {method: "POST", headers: {"Content-Type": "application/json"}, body: "{}"})
		.then(r => r.json()).then(list => list.tools.length)`))
	testutil.Equal(t, "requests", 1, s.requests.Load())

	b.Open(s.URL + "/?token=" + url.QueryEscape(trialToken(private, s.URL)))
	testutil.Equal(t, "result with a token", `{"items":0}`, b.Call("empty_cart", "{}"))
}

// trialToken returns a token of version 3: that number, a signature, and a sized payload.
func trialToken(key ed25519.PrivateKey, origin string) string {
	payload := fmt.Sprintf(`{"origin":%q,"feature":"WebMCP","expiry":%d}`, origin, time.Now().Add(time.Hour).Unix())
	version, sized := []byte{3}, append(binary.BigEndian.AppendUint32(nil, uint32(len(payload))), payload...)
	return base64.StdEncoding.EncodeToString(slices.Concat(version, ed25519.Sign(key, slices.Concat(version, sized)), sized))
}
