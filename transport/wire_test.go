package transport

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/internal/testutil"
)

var update = flag.Bool("update", false, "rewrite the responses in testdata")

// scripted matches a request of a script, and the response that follows it.
var scripted = regexp.MustCompile(`(?ms)^-- (\S+)\.request --\n(.*?)^-- \S+\.response --\n(?:(?:[^-\n][^\n]*)?\n)*`)

func readScripts(tb testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		tb.Fatal("no scripts in testdata")
	}
	scripts := make(map[string]string)
	for _, path := range paths {
		scripts[path] = string(testutil.Must(os.ReadFile(path))(tb))
	}
	return scripts
}

// TestWire plays the scripts in testdata, in which each NAME.request is followed
// by its NAME.response. Each request is also checked against go-sdk alone.
func TestWire(t *testing.T) {
	for path, script := range readScripts(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			tw, played := newTwins(), 0
			got := scripted.ReplaceAllStringFunc(script, func(exchange string) string {
				played++
				m := scripted.FindStringSubmatch(exchange)
				return fmt.Sprintf("-- %[1]s.request --\n%[2]s-- %[1]s.response --\n%[3]s", m[1], m[2], formatOutcome(tw.compare(t, m[2])))
			})
			testutil.Equal(t, "requests played", strings.Count(script, ".request --"), played)
			if *update {
				testutil.Check(t, os.WriteFile(path, []byte(got), 0o666))
			} else {
				testutil.Equal(t, "responses (run with -update to accept)", script, got)
			}
		})
	}
}

func formatOutcome(o outcome, handedOver bool) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%d (handed to go-sdk: %t, tools run: %d)\n", o.Status, handedOver, len(o.Calls))
	for _, name := range slices.Sorted(maps.Keys(o.Header)) {
		fmt.Fprintf(&b, "%s: %s\n", name, strings.Join(o.Header[name], ", "))
	}
	b.WriteByte('\n')
	if text, ok := o.Body.(string); ok {
		b.WriteString(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			b.WriteByte('\n')
		}
	} else {
		enc := json.NewEncoder(&b)
		enc.SetEscapeHTML(false)
		_ = enc.Encode(o.Body)
	}
	return b.Bytes()
}
