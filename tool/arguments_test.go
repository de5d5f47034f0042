package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

type lineArgs struct {
	ID   string `json:"id,omitempty"`
	Item struct {
		ID string `json:"id"`
	} `json:"item"`
	Quantity int      `json:"quantity" jsonschema:"minimum=1"`
	_        struct{} `ignore:"ids, totals"`
}

type cartArgs struct {
	ID   tool.ID `json:"id,omitempty"`
	Cart struct {
		Lines []lineArgs `json:"line_items,omitzero" jsonschema:"maxItems=100"`
	} `json:"cart"`
}

type searchArgs struct {
	Catalog struct {
		Query      string `json:"query" jsonschema:"maxLength=5"`
		Pagination struct {
			Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=10,default=5"`
		} `json:"pagination,omitzero"`
	} `json:"catalog"`
}

// words takes "a b" as well as the ["a","b"] that it advertises.
type words []string

func (words) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "string"}, Description: "Some words."}
}

func (w *words) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*w = strings.Fields(text)
		return nil
	}
	if data[0] == '{' {
		return tool.Errorf("must be a list of words")
	}
	return json.Unmarshal(data, (*[]string)(w))
}

type miscArgs struct {
	Navigate bool            `json:"navigate,omitempty"`
	SortBy   string          `json:"sort_by,omitempty" jsonschema:"enum=price,enum=title"`
	Member   *tool.ID        `json:"memberId,omitempty"`
	Note     *string         `json:"note,omitempty"`
	Big      int64           `json:"big,omitempty"`
	Quantity uint8           `json:"quantity,omitempty"`
	Page     int             `json:"page,omitempty" jsonschema:"type=number"`
	Price    json.Number     `json:"price,omitempty" jsonschema:"minimum=0"`
	Tags     []string        `json:"tags,omitzero" jsonschema:"uniqueItems=true"`
	Words    words           `json:"words,omitempty"`
	Free     map[string]any  `json:"free,omitempty"`
	Raw      json.RawMessage `json:"raw,omitempty"`
	Doc      json.RawMessage `json:"doc,omitempty" jsonschema:"type=object"`
	When     time.Time       `json:"when,omitzero"`
	Photo    []byte          `json:"photo,omitempty"`
	Email    string          `json:"email,omitempty" jsonschema:"format=email"`
	IP       string          `json:"dev.ucp.buyer-ip,omitempty"`
	Context  struct {
		Language string `json:"language,omitempty"`
	} `json:"context,omitzero" jsonschema_extras:"additionalProperties=true"`
}

type sizeArgs struct {
	Product string `json:"productId" missing:"No productId provided."`
	Sure    *bool  `json:"sure,omitempty" jsonschema:"default=true"`
	Sizes   []int  `json:"sizes,omitempty" jsonschema:"default=8,default=9"`
}

// echo returns a tool whose result is its arguments, as it received them.
func echo[A any](name string, opts ...tool.Option) *tool.Tool {
	return tool.New(name, "Echoes.", func(_ context.Context, a A) (A, error) { return a, nil }, opts...)
}

func echoes(t testing.TB) *tool.Registry {
	return tooltest.Registry(t, echo[cartArgs]("cart"), echo[searchArgs]("search"), echo[miscArgs]("misc"),
		echo[sizeArgs]("size"), echo[struct{}]("none"))
}

const same = ""

var accepted = []struct{ why, tool, args, want string }{
	{"quoted number", "cart", `{"cart":{"line_items":[{"item":{"id":"v"},"quantity":"2"}]}}`, `{"cart":{"line_items":[{"item":{"id":"v"},"quantity":2}]}}`},
	{"quoted boolean", "misc", `{"navigate":"true"}`, `{"navigate":true}`},
	{"whole float", "misc", `{"big":5.0,"page":1e2}`, `{"big":5,"page":100}`},
	{"object in a string", "search", `{"catalog":"{\"query\":\"hat\"}"}`, `{"catalog":{"query":"hat","pagination":{"limit":5}}}`},
	{"arguments in a string", "misc", `"{\"tags\":\"[\\\"a\\\"]\"}"`, `{"tags":["a"]}`},
	{"a string stays a string", "misc", `{"note":"[1]"}`, same},
	{"null is absent", "cart", `{"id":null,"cart":{"line_items":null}}`, `{"cart":{}}`},
	{"empty is not absent", "cart", `{"cart":{"line_items":[]}}`, same},
	{"blank enum, id, number and list", "misc", `{"sort_by":"","memberId":"","big":"","tags":"","when":""}`, `{}`},
	{"blank text is text", "misc", `{"note":""}`, same},
	{"no arguments", "misc", ``, `{}`},
	{"null arguments", "misc", ` null `, `{}`},
	{"above 2^53", "misc", `{"big":9007199254740993,"price":19.990,"free":{"n":[9007199254740993,null,true,"é\n"]}}`, same},
	{"number for an id", "misc", `{"memberId":123456789012345678901234567890,"note":1001}`, `{"memberId":"123456789012345678901234567890","note":"1001"}`},
	{"float for an id", "cart", `{"id":44012345678.0,"cart":{}}`, `{"id":"44012345678","cart":{}}`},
	{"unrelated key", "cart", `{"cart":{},"reason":"asked"}`, `{"cart":{},"ignored_arguments":["reason: there is no such argument"]}`},
	{"near miss of a key that is there", "misc", `{"navigate":true,"navigat":false}`, `{"navigate":true,"ignored_arguments":["navigat: there is no such argument"]}`},
	{"junk for a tool with no arguments", "none", `{"random_string":"x"}`, `{}`},
	{"junk that is not even an object", "none", `[1]`, `{}`},
	{"echoed result", "cart", `{"cart":{"line_items":[{"item":{"id":"v","title":"Hat","price":1},"quantity":1,"ids":[],"totals":[],"url":"/"}]},"ignored_arguments":[]}`, `{"cart":{"line_items":[{"item":{"id":"v"},"quantity":1}]},"ignored_arguments":[` +
		`"cart.line_items[0].item.title: there is no such argument","cart.line_items[0].item.price: there is no such argument","cart.line_items[0].url: there is no such argument"]}`},
	{"an open object expects other keys", "misc", `{"context":{"languages":"fr"}}`, `{}`},
	{"one item without brackets", "misc", `{"tags":"vip"}`, `{"tags":["vip"]}`},
	{"a form that only the type knows", "misc", `{"words":"a b"}`, `{"words":["a","b"]}`},
	{"raw JSON", "misc", `{"raw":{"b":1,"a":[]},"doc":"{\"a\":1}"}`, `{"raw":{"b":1,"a":[]},"doc":{"a":1}}`},
	{"time, bytes and a dotted key", "misc", `{"when":"2026-01-31T09:30:00Z","photo":"aGk=","dev.ucp.buyer-ip":"x"}`, same},
	{"defaults", "size", `{"productId":"p"}`, `{"productId":"p","sure":true,"sizes":[8,9]}`},
	{"false beats a default", "size", `{"productId":"p","sure":false,"sizes":[]}`, `{"productId":"p","sure":false}`},
	{"length counts characters", "search", `{"catalog":{"qu\u0065ry":"帽子帽子🎩"}}`, `{"catalog":{"query":"帽子帽子🎩","pagination":{"limit":5}}}`},
	{"bad UTF-8 is mended, HTML is left alone", "misc", "{\"note\":\"<a>\xff\",\"raw\":\"\xff\"}", "{\"note\":\"<a>\uFFFD\",\"raw\":\"\uFFFD\"}"},
	{"depth 64", "misc", `{"raw":` + nested(63) + `}`, same},
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestArgumentsAccepted(t *testing.T) {
	r := echoes(t)
	for _, c := range accepted {
		t.Run(c.why, func(t *testing.T) {
			if c.want == same {
				c.want = c.args
			}
			if diff := cmp.Diff(c.want, tooltest.Call[string](t, r, c.tool, c.args)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

var refused = []struct{ why, tool, args, want string }{
	{"word for a number", "cart", `{"cart":{"line_items":[{"item":{"id":"v"},"quantity":"two"}]}}`, `cart.line_items[0].quantity must be a whole number of at least 1; got "two".`},
	{"fraction", "misc", `{"page":1.5}`, `page must be a whole number; got 1.5.`},
	{"a fraction that a float would lose", "misc", `{"big":1.0000000000000000001}`, `big must be a whole number; got a number that is not.`},
	{"too large for its field", "misc", `{"quantity":256,"big":1e30}`, `quantity must be a whole number of at least 0; got one that is more than 255. big must be a whole number; got one that is out of range.`},
	{"huge exponent", "misc", `{"price":1e999999999}`, `price must be a number of at least 0; got one that is out of range.`},
	{"enum", "misc", `{"sort_by":"cheap"}`, `sort_by must be one of "price", "title"; got "cheap".`},
	{"mistyped key", "cart", `{"cart":{"lines":[]}}`, `Unknown key "lines" in cart; did you mean "line_items"?`},
	{"mistyped key beside its null twin", "cart", `{"cart":{"line_items":null,"lineItems":[]}}`, `Unknown key "lineItems" in cart; did you mean "line_items"?`},
	{"slips of each kind", "misc", `{"big":1,"qty":2,"sort":"price","tgas":[],"navigatte":true}`, `Unknown key "qty"; did you mean "quantity"? Unknown key "sort"; did you mean "sort_by"? Unknown key "tgas"; did you mean "tags"? Unknown key "navigatte"; did you mean "navigate"?`},
	{"no known key", "cart", `{"cart":{"products":[]}}`, `Unknown key "products" in cart; the nearest known key is "line_items" (known: line_items).`},
	{"key at the wrong level", "search", `{"query":"hat"}`, `Unknown key "query"; did you mean "catalog.query"? catalog is required: an object with query.`},
	{"several mistakes", "search", `{"catalog":{"query":"sombrero","pagination":{"limit":11}}}`, `catalog.query must be a string of at most 5 characters; got 8. catalog.pagination.limit must be a whole number from 1 to 10; got 11.`},
	{"required null", "search", `{"catalog":{"query":null}}`, `catalog.query is required: a string of at most 5 characters.`},
	{"the author's words", "size", `{}`, `No productId provided.`},
	{"null item", "misc", `{"tags":[null]}`, `tags[0] must be a string; got null.`},
	{"repeated item", "misc", `{"tags":["a","b","a"]}`, `tags must not repeat an item; [2] is the same as [0].`},
	{"one item or two?", "misc", `{"tags":"a,b"}`, `tags must be an array; got "a,b".`},
	{"repeated key", "misc", `{"big":1,"big":2}`, `big is given twice.`},
	{"too many items", "cart", `{"cart":{"line_items":[` + strings.Repeat(`{"item":{"id":"v"},"quantity":1},`, 100) + `0]}}`, `cart.line_items must be an array of at most 100 items; got 101.`},
	{"a type's own words", "misc", `{"words":{}}`, `words must be a list of words.`},
	{"a type's Go error is not shown", "misc", `{"words":[1]}`, `words must be in the form that the schema gives; got an array.`},
	{"personal data is not echoed", "misc", `{"email":"ann@@example.com","navigate":"555-010-0199"}`, `email must be an e-mail address; got a string that is not. navigate must be true or false; got a string that is not.`},
	{"not an object", "misc", `[]`, `The arguments must be an object; got an array.`},
	{"cut short", "misc", `{"big":`, `The arguments are not valid JSON. Send one complete JSON object.`},
	{"depth 65", "misc", `{"raw":` + nested(64) + `}`, `The arguments are nested deeper than the limit of 64.`},
	{"depth hidden in a string", "misc", `{"free":"{\"a\":` + nested(63) + `}"}`, `free must be an object; got a string that is not.`},
	{"over 4 MiB", "none", `{"a":"` + strings.Repeat("x", 4<<20) + `"}`, `The arguments are larger than the limit of 4 MiB.`},
}

func TestArgumentsRefused(t *testing.T) {
	r := echoes(t)
	for _, c := range refused {
		t.Run(c.why, func(t *testing.T) {
			var got struct{ Error string }
			if err := json.Unmarshal([]byte(tooltest.Fail(t, r, c.tool, c.args)), &got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got.Error); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestUnknownKeysAreCollected(t *testing.T) {
	type filters struct {
		Price   int      `json:"price,omitempty"`
		Unknown []string `json:"-" unknown:"keys"`
	}
	r := tooltest.Registry(t, tool.New("find", "Finds.", func(_ context.Context, f filters) ([]string, error) { return f.Unknown, nil }))
	if got := tooltest.Call[string](t, r, "find", `{"rating":4,"vegan":true,"brand":null}`); got != `["rating","vegan"]` {
		t.Errorf("got %s", got)
	}
	if got := tooltest.Fail(t, r, "find", `{"prices":4}`); !strings.Contains(got, "did you mean") {
		t.Errorf("a near miss: got %s", got)
	}
}

func TestErrorsStaySmall(t *testing.T) {
	var keys []string
	for i := range 1000 {
		keys = append(keys, fmt.Sprintf(`"%d%s":1`, i, strings.Repeat("k", 1000)))
	}
	for _, args := range []string{
		`{"tags":[` + strings.Repeat(`{},`, 20_000) + `{}]}`,
		`{"sort_by":"` + strings.Repeat("x", 1<<20) + `"}`,
		`{` + strings.Join(keys, ",") + `}`,
	} {
		if text := tooltest.Fail(t, echoes(t), "misc", args); len(text) > 6000 {
			t.Errorf("%.20s: the error takes %d bytes", args, len(text))
		}
	}
}

func FuzzArguments(f *testing.F) {
	for _, c := range append(accepted, refused...) {
		if len(c.args) < 1000 {
			f.Add([]byte(c.args))
		}
	}
	r, err := tool.NewRegistry(append(echoes(f).All(), echo[everything]("everything"))...)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, args []byte) {
		for _, tl := range r.All() {
			res, err := r.Call(t.Context(), tl.Name(), args)
			if err != nil || res.IsError && errors.Is(res.Err, tool.ErrInternal) || !json.Valid([]byte(res.Text)) {
				t.Fatalf("%s: got %+v, %v", tl.Name(), res, err)
			}
			trimmed := []byte(strings.TrimSpace(string(args)))
			if res.IsError && strings.HasPrefix(res.Err.Message, "The arguments are not valid JSON") && json.Valid(trimmed) {
				t.Fatalf("%s: refused valid JSON", tl.Name())
			}
			if !res.IsError && len(trimmed) > 0 && !json.Valid(trimmed) {
				t.Fatalf("%s: accepted invalid JSON", tl.Name())
			}
		}
	})
}
