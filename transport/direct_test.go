package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/internal/testutil"
)

// twins are handlers of one Registry that must answer alike.
type twins struct {
	*fixture
	shipped    *handler
	sdkOnly    http.Handler // has no direct path
	handedOver atomic.Int64 // by the shipped one
}

func newTwins() *twins {
	tw := &twins{fixture: newFixture()}
	opts := &Options{Name: "test", Bearer: testBearer, Logger: quiet}
	tw.shipped = Handler(tw.tools, opts).(*handler)
	o := opts.withDefaults()
	tw.sdkOnly = ServerHandler(o.newServer(tw.tools), opts)
	sdk := tw.shipped.sdk
	tw.shipped.sdk = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tw.handedOver.Add(1)
		sdk.ServeHTTP(w, r)
	})
	return tw
}

// An outcome is all that a client or a tool can observe of a request.
type outcome struct {
	Status int
	Header http.Header
	Body   any // decoded if it is JSON
	Calls  []seenCall
}

// run sends a request written as a method line, headers, a blank line and a body.
func (tw *twins) run(h http.Handler, request string) outcome {
	head, body, _ := strings.Cut(request, "\n\n")
	method, head, _ := strings.Cut(head, "\n")
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if strings.Contains(body, "subscriptions") { // which never end by themselves
		defer time.AfterFunc(time.Second, cancel).Stop()
	}
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/mcp", strings.NewReader(body))
	r.Method = method
	for line := range strings.Lines(head) {
		name, value, _ := strings.Cut(line, ":")
		r.Header.Add(name, strings.TrimSpace(value))
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)

	o := outcome{Status: w.Code, Header: w.Header(), Body: w.Body.String(), Calls: tw.takeCalls()}
	o.Header.Del("Content-Length") // net/http adds it, or chunks the body.
	// A question's state holds the time.
	answer := state.ReplaceAll(bytes.TrimPrefix(w.Body.Bytes(), []byte("event: message\ndata: ")), []byte(`"requestState":"STATE"`))
	if json.Valid(answer) {
		dec := json.NewDecoder(bytes.NewReader(answer))
		dec.UseNumber()
		_ = dec.Decode(&o.Body)
	}
	return o
}

var state = regexp.MustCompile(`"requestState":"[^"]+"`)

// compare fails the test unless the twins agree.
func (tw *twins) compare(t *testing.T, request string) (got outcome, handedOver bool) {
	t.Helper()
	before := tw.handedOver.Load()
	got = tw.run(tw.shipped, request)
	handedOver = tw.handedOver.Load() > before
	if want := tw.run(tw.sdkOnly, request); !reflect.DeepEqual(want, got) { // which is much quicker than cmp
		t.Fatalf("%s\n\n(-go-sdk +direct):\n%s", request, cmp.Diff(want, got))
	}
	return got, handedOver
}

// A generator makes requests that are plain but for a few random oddities.
type generator struct{ *rand.Rand }

func (g generator) any(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) mostly(usual string, odd ...string) string {
	if g.IntN(20) > 0 {
		return usual
	}
	return g.any(odd...)
}

// object takes keys and values in turn, and leaves out the empty values.
func (g generator) object(pairs ...string) string {
	var members []string
	for pair := range slices.Chunk(pairs, 2) {
		key, value := pair[0], pair[1]
		if value == "" {
			continue
		}
		switch g.IntN(120) {
		case 0:
			key = strings.ToUpper(key)
		case 1:
			key = fmt.Sprintf(`\u%04x%s`, key[0], key[1:])
		case 2, 3:
			members = append(members, fmt.Sprintf(`"%s":%s`, key, g.any(`null`, `"say"`, `7`, `{"name":"say"}`, `{}`)))
		}
		members = append(members, `"`+key+`"`+g.mostly(":", " :\t")+value)
	}
	g.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return "{" + strings.Join(members, ",") + "}"
}

func (g generator) request() string {
	version := g.any("", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", modernVersion, modernVersion, modernVersion)
	method := g.mostly(g.any(methodCall, methodCall, methodList), "ping", "Tools/List", "prompts/list", "", "notifications/initialized")
	var name, arguments string
	if method == methodCall || g.IntN(4) == 0 {
		name, arguments, _ = strings.Cut(g.any(
			`add {"a":1,"b":9007199254740992}`, `add { "a": "2", "b": 3.0 }`, `add {"a":"x"}`, `add null`, `add [1]`, `add "{}"`, `add`,
			`say {"text":"\"\\\n\u0000\u2028<é😀"}`, "say {\"text\":\"\xff\"}", `say {"text":""}`, `say {"text":"\"\\\u2028\u007f<é😀\""}`,
			`whoami {}`, `whoami`, `show {}`, `pay {"amount":5}`, `cart {}`, `beta {}`, `account {}`, `crash {}`, `missing {}`, `=?base64?YWRk?= {}`,
			`refuse {"code":-32001,"status":424}`, `refuse {"code":-32602}`, `refuse {"code":-32601}`, `refuse {"code":-32000}`, `refuse {"code":1,"status":7}`,
		), " ")
	}

	meta := []string{"progressToken", g.mostly("", `1`, `"p"`, `1e999`, `{}`), "vendor/key", g.mostly("", `"v"`, `[null]`)}
	if (version == modernVersion) != (g.IntN(20) == 0) {
		meta = append(meta,
			mcp.MetaKeyProtocolVersion, g.mostly(`"2026-07-28"`, "", `"2025-06-18"`, `"2030-01-01"`, `""`, `5`, `{}`),
			mcp.MetaKeyClientCapabilities, g.mostly(g.any(`{}`, `{"roots":{"listChanged":true},"elicitation":{"form":{}}}`),
				"", `null`, `[]`, `"x"`, `{"roots":5}`, `{"elicitation":{}}`, `{"elicitation":{"url":{}}}`, `{"elicitation":{"form":1}}`, `{"roots":null}`, `{"sampling":true}`, `{"Sampling":true}`, `{"experimental":{"a":1e999}}`),
			mcp.MetaKeyClientInfo, g.mostly(`{"name":"agent","version":"1"}`,
				"", `null`, `{}`, `{"name":5}`, `{"Name":"x"}`, `"x"`, `{"name":"a","icons":3}`, `{"name":"a","icons":[{"src":"x"}]}`, `{"name":"a","name":"b"}`, `{"name":"\u00e9"}`),
			"io.modelcontextprotocol/logLevel", g.mostly("", `"debug"`, `3`))
	}
	omitEmpty := func(object string) string {
		if object == "{}" {
			return g.any("", object)
		}
		return object
	}
	quotedName := ""
	if name != "" {
		quotedName = g.mostly(`"`+name+`"`, `null`, `5`, `""`, `"\u0061dd"`)
	}
	params := omitEmpty(g.object(
		"name", quotedName, "arguments", arguments, "_meta", g.mostly(omitEmpty(g.object(meta...)), `null`, `[]`, `"x"`),
		g.any("cursor", "requestState", "inputResponses", "task"), g.mostly("", `""`, `"x"`, `{}`, `null`, `1`)))
	body := g.object(
		"jsonrpc", g.mostly(`"2.0"`, `"1.0"`, `2.0`, ""),
		"id", g.mostly(g.any(`0`, `17`, `"a-1"`), "", `null`, `-1`, `-0`, `1.0`, `1e2`, `01`, `9007199254740993`, `99999999999999999999`, `""`, `"é"`, `"\u0041"`, "\"\xff\"", `true`, `{}`),
		"method", `"`+method+`"`,
		"params", g.mostly(params, `null`, `[]`, `"x"`),
		g.any("result", "error", "extra"), g.mostly("", `{}`, `5`))
	body = g.mostly(body, " "+body+"\n", body+"x", body+body, "["+body+"]", body[:len(body)-1], "\xef\xbb\xbf"+body, "", "null")

	request := g.mostly("POST", "GET", "PUT") + "\n"
	header := func(name, value string) {
		if value != "" {
			request += name + ": " + value + "\n"
			if g.IntN(60) == 0 {
				request += name + ": " + g.any(value, "other") + "\n"
			}
		}
	}
	header("Content-Type", g.mostly("application/json", "application/json; charset=utf-8", "Application/JSON", "text/plain", "application/json;;", ""))
	header("Accept", g.mostly(g.any("application/json, text/event-stream", "application/json", "*/*", ""), "text/event-stream", "text/html"))
	header("Mcp-Protocol-Version", g.mostly(version, "", "2020-01-01", "2030-01-01", modernVersion))
	if version == modernVersion || g.IntN(10) == 0 {
		header("Mcp-Method", g.mostly(method, "", "ping"))
		header("Mcp-Name", g.mostly(name, "", "say", "=?base64?YWRk?="))
	}
	header("Mcp-Session-Id", g.mostly("", "abc"))
	header("Last-Event-ID", g.mostly("", "1"))
	header("Authorization", g.any("", "Bearer ada"))
	header("X-Beta", g.any("", "1"))
	header("X-Rich", g.mostly("1", ""))
	return request + "\n" + body
}

func TestDirectAnswersAsGoSDKDoes(t *testing.T) {
	const requests = 4000
	tw, g := newTwins(), generator{rand.New(rand.NewPCG(1, 2))}
	direct := 0
	for range requests {
		if _, handedOver := tw.compare(t, g.request()); !handedOver {
			direct++
		}
	}
	// Agreement means little unless both paths get their share.
	if direct < requests/5 || direct > requests*4/5 {
		t.Errorf("%d of %d requests took the direct path", direct, requests)
	}
}

func FuzzDirect(f *testing.F) {
	for _, script := range readScripts(f) {
		for _, match := range scripted.FindAllStringSubmatch(script, -1) {
			f.Add(match[2])
		}
	}
	g := generator{rand.New(rand.NewPCG(3, 4))}
	for range 50 {
		f.Add(g.request())
	}
	tw := newTwins()
	f.Fuzz(func(t *testing.T, request string) { tw.compare(t, request) })
}

func TestGoClientTakesTheDirectPath(t *testing.T) {
	for _, version := range mcp.SupportedProtocolVersions() {
		t.Run(version, func(t *testing.T) {
			tw := newTwins()
			session := dial(t, tw.shipped, version, nil)
			if got := session.InitializeResult().ProtocolVersion; got != version {
				t.Fatalf("negotiated %s", got)
			}
			handshake := tw.handedOver.Load()
			if diff := cmp.Diff([]string{"account", "add", "crash", "refuse", "say", "whoami"}, listNames(t, session)); diff != "" {
				t.Errorf("tools (-want +got):\n%s", diff)
			}
			if got := callText(t, session, "add", `{"a":1,"b":2}`); got != `{"sum":3}` {
				t.Errorf("add gave %s", got)
			}
			if n := tw.handedOver.Load() - handshake; n != 0 {
				t.Errorf("%d requests went to go-sdk", n)
			}
		})
	}
}

func TestAppendStringQuotes(t *testing.T) {
	g := rand.New(rand.NewPCG(7, 8))
	for range 5000 {
		alphabet := []rune(`"\"\a é😀` + "\n\x00")[:2+g.IntN(9)]
		text := make([]rune, g.IntN(40))
		for i := range text {
			text[i] = alphabet[g.IntN(len(alphabet))]
		}
		var got []string
		testutil.Check(t, json.Unmarshal(append(appendString([]byte("["), string(text)), ']'), &got))
		if got[0] != string(text) {
			t.Fatalf("%q came back as %q", string(text), got[0])
		}
	}
}
