package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/invopop/jsonschema"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

func answeringWith(doc string, opts ...tool.Option) *tool.Tool {
	return tool.New("t", "Returns.", func(context.Context, searchArgs) (json.RawMessage, error) { return []byte(doc), nil }, opts...)
}

func TestAfterKeepsWhatItsTypeLacks(t *testing.T) {
	type item struct {
		Price  int    `json:"price"`
		Points int    `json:"points"`
		Cost   string `json:"cost,omitempty"`
		Sale   bool   `json:"sale,omitempty"`
	}
	type view struct {
		Items []*item                    `json:"items"`
		Page  struct{ Limit int }        `json:"page"`
		ByID  map[string]struct{ N int } `json:"by_id"`
	}
	type args struct {
		Catalog struct{ Pagination struct{ Limit int } }
	}
	r := tooltest.Registry(t, answeringWith(
		`{"big":9007199254740993,"items":[{"id":"a","price":9,"cost":"4","sale":false},{"id":"b","price":1},{"id":"<c>","price":3}],"page":{"next":"x","limit":0},"by_id":{"a":{"N":1,"M":2}}}`,
		tool.After(func(_ context.Context, a args, v *view) error {
			v.Items = []*item{v.Items[2], v.Items[0], {Price: 7}}
			for _, it := range v.Items {
				it.Points, it.Cost = it.Price*10, ""
			}
			v.Page.Limit = a.Catalog.Pagination.Limit
			return nil
		})))
	testutil.Equal(t, "result", `{"big":9007199254740993,"items":[{"id":"<c>","price":3,"points":30},{"id":"a","price":9,"sale":false,"points":90},{"price":7,"points":70}],`+
		`"page":{"next":"x","limit":5},"by_id":{"a":{"N":1,"M":2}}}`, tooltest.Call[string](t, r, "t", `{"catalog":{"query":"hat"}}`))

	_, err := tool.NewRegistry(answeringWith(`{}`, tool.After(func(context.Context, struct{}, *struct{ Items []item }) error { return nil })))
	testutil.Contains(t, fmt.Sprint(err), "slice of pointers")
}

func TestHooksSeeRepairedArguments(t *testing.T) {
	const sent = `{"catalog":"{\"query\":12}"}`
	var seen []string
	r := tooltest.Registry(t, tool.Adapt([]*tool.Tool{echo[searchArgs]("t")}, tool.Changes{Options: map[string][]tool.Option{"t": {
		tool.Before(func(_ context.Context, a searchArgs) error {
			seen = append(seen, a.Catalog.Query)
			return nil
		}),
		tool.After(func(_ context.Context, _ struct{}, own *searchArgs) error {
			own.Catalog.Query += "!"
			return nil
		}),
	}}})...)
	r.Use(func(next tool.Handler) tool.Handler {
		return func(ctx context.Context, called *tool.Tool, args json.RawMessage) (*tool.Result, error) {
			seen = append(seen, string(testutil.Must(tool.Arguments[json.RawMessage](called, args))(t)))
			return next(ctx, called, args)
		}
	})
	testutil.Contains(t, tooltest.Call[string](t, r, "t", sent), `"12!"`)
	testutil.Equal(t, "arguments", []string{`{"catalog":{"query":"12","pagination":{"limit":5}}}`, "12"}, seen)
}

type closedResult struct{}

func (closedResult) JSONSchemaExtend(s *jsonschema.Schema) {
	s.AdditionalProperties = jsonschema.FalseSchema
}

func TestIgnoredArgumentsAreNamed(t *testing.T) {
	type args struct {
		Prose bool   `json:"prose,omitempty"`
		Sort  string `json:"sort,omitempty"`
	}
	fn := func(ctx context.Context, a args) (any, error) {
		if a.Sort != "" {
			tool.Ignored(ctx, "sort", "this store cannot sort")
		}
		if a.Prose {
			return tool.Text("None."), nil
		}
		return struct{}{}, nil
	}
	closed := func(ctx context.Context, _ args) (closedResult, error) {
		tool.Ignored(ctx, "sort", "this store cannot sort")
		return closedResult{}, nil
	}
	r := tooltest.Registry(t, tool.New("read", "Reads.", fn, tool.ReadOnly), tool.New("write", "Writes.", fn), tool.New("closed", "Reads.", closed, tool.WithOutputSchema),
		tool.New("browse", "Opens a page.", fn, tool.Idempotent, tool.Not(tool.Destructive)), tool.New("clear", "Empties.", fn, tool.Idempotent))
	const n8n = `"toolCallId":"c","sessionId":"s","action":"sendMessage","chatInput":"hi"`
	for _, c := range [][3]string{
		{"read", `{"sort":"a","filters":{"max":5}}`, `{"ignored_arguments":["filters: there is no such argument","sort: this store cannot sort"]} []`},
		{"read", `{"prose":true,"action":"remove"}`, `None. [Ignored arguments: action: there is no such argument.]`},
		{"closed", `{"sort":"a"}`, `{} [Ignored arguments: sort: this store cannot sort.]`},
		{"read", `{` + n8n + `}`, `{} []`},
		{"browse", `{` + n8n + `}`, `{} []`},
		{"clear", `{` + n8n + `}`, `{"error":"Unknown key`},
		{"write", `{"prose":true,` + n8n + `}`, `None. []`},
		{"write", `{"sessionId":"s"}`, `{"error":"Unknown key \"sessionId\"`},
	} {
		res := testutil.Must(r.Call(t.Context(), c[0], []byte(c[1])))(t)
		testutil.Contains(t, fmt.Sprint(res.Text, " ", res.Attachments), c[2])
	}
}

func TestValidateReportsEachErrorOnce(t *testing.T) {
	_, err := tool.NewRegistry(tool.Defaults(cartSet(), tool.Validate(func() error { return errors.New("no backend") }))...)
	testutil.Equal(t, "error", "no backend", fmt.Sprint(err))
}

func TestResourcesFollowTheirSet(t *testing.T) {
	set := func() []*tool.Tool {
		return tool.Defaults(cartSet(), tool.WithResource(&tool.Resource{URI: "ui://shop/cards", Name: "cards", Read: func(ctx context.Context) (string, map[string]any, error) {
			if tool.CallerFrom(ctx).ID != "" {
				return "", nil, errors.New("secret")
			}
			return tool.Mention(ctx, "get_cart") + "," + tool.Mention(ctx, "update_cart"), nil, nil
		}}))
	}
	eu := tool.Adapt(set(), tool.Changes{Prefix: "eu_", ReadOnly: true})
	r := tooltest.Registry(t, append(set(), eu...)...)
	for uri, want := range map[string]string{"ui://shop/cards": "get_cart,update_cart", "ui://shop/eu_cards": "eu_get_cart,"} {
		text, _, err := r.Read(t.Context(), uri)
		testutil.Check(t, err)
		testutil.Equal(t, uri, want, text)
	}
	_, _, err := r.Read(tool.WithCaller(t.Context(), tool.Caller{ID: "ada"}), "ui://shop/cards")
	testutil.Equal(t, "error", "The resource could not be read.", fmt.Sprint(err))
	_, err = tool.NewRegistry(set()[0], set()[1])
	testutil.Contains(t, fmt.Sprint(err), "two resources have the URI")
}
