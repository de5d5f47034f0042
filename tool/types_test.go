package tool_test

import (
	"context"
	"errors"
	"math/big"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

// A region parses itself, and writes itself only through a pointer.
type region string

func (r *region) UnmarshalText(text []byte) error {
	if len(text) != 2 {
		return errors.New("not two letters")
	}
	*r = region(strings.ToUpper(string(text)))
	return nil
}

func (r *region) MarshalText() ([]byte, error) { return []byte(*r), nil }

func TestGoTypes(t *testing.T) {
	r := tooltest.Registry(t, echo[struct {
		Day    time.Time      `json:"day,omitzero" jsonschema:"format=date"`
		Days   []time.Time    `json:"days,omitempty" jsonschema:"format=date"`
		Addr   netip.Addr     `json:"addr,omitzero"`
		Region region         `json:"region,omitempty"`
		Rates  map[region]int `json:"rates,omitempty"`
		Stars  uint8          `json:"stars,omitempty"`
		Offset int16          `json:"offset,omitempty"`
	}]("t"))
	for args, want := range map[string]string{
		`{"day":"2026-01-31"}`:    `{"day":"2026-01-31T00:00:00Z"}`,
		`{"days":["2026-01-31"]}`: `{"days":["2026-01-31T00:00:00Z"]}`,
		`{"day":"2026-02-31"}`:    `{"error":"day must be a date in the form YYYY-MM-DD; got a string that is not."}`,
		`{"region":""}`:           `{}`,
		`{"addr":"home"}`:         `{"error":"addr must be a string in the expected form; got \"home\"."}`,
		`{"rates":{"ca":7}}`:      `{"rates":{"CA":7}}`,
		`{"rates":{"Ohio":7}}`:    `{"error":"rates cannot have the key \"Ohio\"."}`,
		`{"stars":256}`:           `{"error":"stars must be a whole number of at least 0; got one that is more than 255."}`,
		`{"offset":40000}`:        `{"error":"offset must be a whole number; got one that is outside -32768 to 32767."}`,
	} {
		if got, err := r.Call(t.Context(), "t", []byte(args)); err != nil || got.Text != want {
			t.Errorf("%s: got %+v, %v, want %s", args, got, err, want)
		}
	}
}

func publishing[R any]() *tool.Tool {
	return tool.New("t", "Returns.", func(context.Context, struct{}) (r R, _ error) { return r, nil }, tool.WithOutputSchema)
}

func TestGoTypesThatWouldNotMatchTheirSchema(t *testing.T) {
	type day time.Time
	type mailed struct {
		When time.Time `jsonschema:"format=email"`
	}
	for _, c := range []struct {
		tool *tool.Tool
		want string // "" if the definition is right
	}{
		{echo[struct{ When day }]("t"), "lacks the JSON methods of time.Time"},
		{echo[mailed]("t"), "only date or date-time"},
		{echo[struct{ Counts map[int]int }]("t"), "are not strings"},
		{echo[struct{ Link *url.URL }]("t"), "use a string with format=uri"},
		{publishing[struct{ Link *url.URL }](), "use a string with format=uri"},
		{publishing[struct{ Sum big.Int }](), "use a pointer"},
		{publishing[*struct{ ByName map[string]region }](), "use a pointer"},
		{publishing[*struct{ Region region }](), ""},
		{publishing[struct{ Regions []region }](), ""},
	} {
		_, err := tool.NewRegistry(c.tool)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// Audit is exported, as a pointer to it cannot be set otherwise.
type Audit struct {
	By string `json:"by,omitempty"`
}

func TestEmbeddedPointersAndQuotedFields(t *testing.T) {
	type stamp struct {
		At int `json:"at"`
	}
	type args struct {
		*Audit
		ID   int64    `json:"id,string"`
		On   bool     `json:"on,string,omitempty"`
		Rate *float64 `json:"rate,string,omitempty"`
		Note string   `json:"note,string,omitempty"`
	}
	type result struct {
		args
		*stamp
	}
	r := tooltest.Registry(t, tool.New("t", "Echoes.", func(_ context.Context, a args) (result, error) {
		if a.Audit != nil && a.By == "" {
			t.Error("the embedded struct was made with no field to hold")
		}
		return result{args: a}, nil
	}, tool.WithOutputSchema))
	in, out := validator(t, r.All()[0].InputSchema()), validator(t, r.All()[0].OutputSchema())
	for _, doc := range []string{`{"id":"9007199254740993"}`, `{"by":"ada","id":"-1","on":"true","rate":"1.5","note":"\"hi\""}`} {
		testutil.Equal(t, "result", doc, tooltest.Call[string](t, r, "t", doc))
		testutil.Check(t, errors.Join(in.Validate(parse(t, []byte(doc))), out.Validate(parse(t, []byte(doc)))))
	}
	testutil.Equal(t, "unquoted", `{"id":"7","note":"\"hi\""}`, tooltest.Call[string](t, r, "t", `{"id":7,"note":"hi"}`))
	testutil.Contains(t, tooltest.Fail(t, r, "t", `{"id":"seven"}`), "id must be a whole number")
}
