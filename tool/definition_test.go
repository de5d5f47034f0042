package tool_test

import (
	"context"
	"encoding/json"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

type currency string

var currencySchema = &jsonschema.Schema{Type: "string", Description: "An ISO 4217 code."}

func (currency) JSONSchema() *jsonschema.Schema { return currencySchema }

type paging struct {
	After string `json:"after,omitempty"`
}

func TestInputSchema(t *testing.T) {
	for _, c := range []struct {
		why  string
		tool *tool.Tool
		want string
	}{
		{"no arguments", echo[struct{}]("t"), `{"type":"object","properties":{}}`},
		{"a type's description is kept wherever it is used", echo[struct {
			A currency   `json:"a" jsonschema:"enum=USD" jsonschema_description:"Its own, with a comma."`
			B *currency  `json:"b,omitempty"`
			C []currency `json:"c,omitzero"`
		}]("t"), `{"type":"object","required":["a"],"properties":{
			"a":{"type":"string","enum":["USD"],"description":"Its own, with a comma."},
			"b":{"type":"string","description":"An ISO 4217 code."},
			"c":{"type":"array","items":{"type":"string","description":"An ISO 4217 code."}}}}`},
		{"special types", echo[struct {
			paging
			ID   tool.ID        `json:"id,omitempty"`
			Any  any            `json:"any,omitempty"`
			Free map[string]any `json:"free,omitempty"`
			Open struct{}       `json:"open,omitzero" jsonschema_extras:"additionalProperties=true"`
			IP   netip.Addr     `json:"ip,omitzero"`
			N    []int          `json:"n,omitempty" jsonschema:"default=1"`
			Skip func()         `json:"-"`
		}]("t"), `{"type":"object","properties":{"after":{"type":"string"},"id":{"type":["string","number"]},"any":{},
			"free":{"type":"object"},"open":{"type":"object","properties":{},"additionalProperties":true},"ip":{"type":"string"},
			"n":{"type":"array","items":{"type":"integer"},"default":[1]}}}`},
	} {
		got := tooltest.Registry(t, c.tool).All()[0].InputSchema()
		if diff := cmp.Diff(parse(t, []byte(c.want)), parse(t, got)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.why, diff)
		}
	}
}

type tree struct{ Children []tree }

type undescribed struct{}

func (*undescribed) UnmarshalJSON([]byte) error { return nil }

type either struct{ A, B string }

func (either) JSONSchemaExtend(s *jsonschema.Schema) {
	s.OneOf = []*jsonschema.Schema{{Required: []string{"A"}}, {Required: []string{"B"}}}
}

type reference struct{ undescribed }

func (reference) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/x"} }

func TestDefinitionMistakes(t *testing.T) {
	ok := echo[struct{}]("ok")
	for want, mistake := range map[string]*tool.Tool{
		`tool "get cart": a name is`:     echo[struct{}]("get cart"),
		`give one set a prefix`:          ok,
		`tool 2 of 2 is nil`:             nil,
		`its function is nil`:            tool.New[struct{}, any]("t", "T.", nil),
		`must be a struct`:               echo[string]("t"),
		`is recursive`:                   echo[tree]("t"),
		`field F: type chan int has`:     echo[struct{ F chan int }]("t"),
		`needs a JSONSchema method`:      echo[struct{ F undescribed }]("t"),
		`must be a plain object`:         echo[either]("t"),
		`"oneOf" would not be`:           echo[struct{ F either }]("t"),
		`has a $ref`:                     echo[struct{ F reference }]("t"),
		`embedded pointer paging cann`:   echo[struct{ *paging }]("t"),
		`field F: the keys of map[int]s`: echo[struct{ F map[int]string }]("t"),
		`which TextOnly turns off`:       echo[struct{}]("t", tool.WithOutputSchema, tool.TextOnly),
		`needs a struct as the resul`:    tool.New("t", "T.", func(context.Context, struct{}) (any, error) { return nil, nil }, tool.WithOutputSchema),
		`field Note: " if any" in its tag is not keyword=value`: echo[struct {
			Note string `jsonschema:"description=A note, if any"`
		}]("t"),
		`field F: "b" in its tag`: echo[struct {
			F string `jsonschema:"enum=a,b"`
		}]("t"),
		`"minimum=1" in its jsonschema tag would not be enforced on a string`: echo[struct {
			F string `jsonschema:"minimum=1"`
		}]("t"),
		`"maximun=1"`: echo[struct {
			F int `jsonschema:"maximun=1"`
		}]("t"),
		`"enum=x"`: echo[struct {
			F int `jsonschema:"enum=1,enum=x"`
		}]("t"),
		`words decodes itself`: echo[struct {
			F words `jsonschema:"maxItems=1"`
		}]("t"),
		`the format "ipv9"`: echo[struct {
			F string `jsonschema:"format=ipv9"`
		}]("t"),
		`error parsing regexp`: echo[struct {
			F string `jsonschema:"pattern=(?=a)"`
		}]("t"),
		`its default must be a whole number of at most 3`: echo[struct {
			F int `json:",omitempty" jsonschema:"maximum=3,default=4"`
		}]("t"),
		`the keyword "maximum" would not be enforced`: echo[struct {
			F int `jsonschema_extras:"maximum=3"`
		}]("t"),
		`also named "after"`: echo[struct {
			paging
			F int `json:"after"`
		}]("t"),
		`missing tag, but is optional`: echo[struct {
			F int `json:",omitempty" missing:"No F."`
		}]("t"),
	} {
		if _, err := tool.NewRegistry(ok, mistake); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestOutputSchemaFitsResults(t *testing.T) {
	type receipt struct {
		Total  currency          `json:"total"`
		Lines  []*paging         `json:"lines"`
		Notes  map[string]string `json:"notes"`
		Status *string           `json:"status" jsonschema:"enum=paid"`
		At     time.Time         `json:"at,omitzero"`
		Raw    json.RawMessage   `json:"raw"`
	}
	results := []*receipt{{}, {"USD", []*paging{nil, {}}, map[string]string{"a": "b"}, new("paid"), time.Now(), []byte(`[1]`)}, nil}
	r := tooltest.Registry(t, tool.New("pay", "Pays.", func(_ context.Context, a struct{ I int }) (*receipt, error) {
		return results[a.I], nil
	}, tool.WithOutputSchema))
	v := validator(t, r.All()[0].OutputSchema())
	for _, args := range []string{`{"I":0}`, `{"I":1}`, `{"I":2}`} {
		if err := v.Validate(tooltest.Call[any](t, r, "pay", args)); err != nil {
			t.Error(err)
		}
	}
	if v.Validate(map[string]any{"total": 1}) == nil {
		t.Error("the schema allows anything")
	}
	// A failure does not fit the schema, and clients would check.
	if res, err := r.Call(t.Context(), "pay", nil); err != nil || !res.IsError || res.Structured {
		t.Errorf("got %+v, %v", res, err)
	}
	if got := echoes(t).All()[0].OutputSchema(); got != nil {
		t.Errorf("a tool that did not opt in has the output schema %s", got)
	}
}
