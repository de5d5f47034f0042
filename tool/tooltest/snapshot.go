package tooltest

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools/tool"
)

// Snapshot compares the definitions of all of r's tools, on or off, with the
// JSON file at path, so that a change to what models see shows up in review.
//
// It writes the file instead when the environment has TOOLTEST_UPDATE=1, or
// when the test binary defines an -update flag and that is set.
func Snapshot(t testing.TB, r *tool.Registry, path string) {
	t.Helper()
	var definitions []definition
	for _, tl := range r.All() {
		definitions = append(definitions, define(tl))
	}
	var got bytes.Buffer
	e := json.NewEncoder(&got)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	if err := e.Encode(definitions); err != nil {
		t.Fatal(err)
	}
	if f := flag.Lookup("update"); os.Getenv("TOOLTEST_UPDATE") == "1" || f != nil && f.Value.String() == "true" {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, got.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const advice = "To accept the definitions as they are, run the test with TOOLTEST_UPDATE=1."
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v\n%s", err, advice)
	}
	// Git may check the file out with CRLF.
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got.String()); diff != "" {
		t.Errorf("the tools differ from %s (-want +got):\n%s%s", path, diff, advice)
	}
}

type definition struct {
	Name         string                     `json:"name"`
	Title        string                     `json:"title,omitempty"`
	Description  string                     `json:"description"`
	Flags        map[string]bool            `json:"flags,omitempty"`
	InputSchema  json.RawMessage            `json:"inputSchema"`
	OutputSchema json.RawMessage            `json:"outputSchema,omitempty"`
	Meta         map[string]json.RawMessage `json:"meta,omitempty"`
	Resources    []string                   `json:"resources,omitempty"`
}

var flags = map[string]tool.Flag{
	"readOnly": tool.ReadOnly, "destructive": tool.Destructive, "idempotent": tool.Idempotent,
	"openWorld": tool.OpenWorld, "untrusted": tool.Untrusted, "textOnly": tool.TextOnly,
}

func define(t *tool.Tool) definition {
	d := definition{t.Name(), t.Title(), t.Description(), map[string]bool{}, t.InputSchema(), t.OutputSchema(), t.Meta(), nil}
	for _, r := range t.Resources() {
		d.Resources = append(d.Resources, r.URI)
	}
	for name, f := range flags {
		if t.Declares(f) {
			d.Flags[name] = t.Is(f)
		}
	}
	return d
}
