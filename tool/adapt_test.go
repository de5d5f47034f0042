package tool_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/tooltest"
)

func cartSet() []*tool.Tool {
	type args struct {
		ID string `json:"id" jsonschema_description:"The \"id\" from get_cart <first>." missing:"Call get_cart."`
	}
	return []*tool.Tool{
		echo[struct{}]("get_cart", tool.ReadOnly),
		echo[struct{}]("search", tool.ReadOnly),
		tool.New("update_cart", "After get_cart (not get_carts), search with `search`.", func(ctx context.Context, a args) (tool.Text, error) {
			if a.ID == "stale" {
				return "", &tool.Error{Code: -32000, Message: "Call get_cart, then update_cart."}
			}
			return tool.Text(tool.Mention(ctx, "Next: get_cart.")), nil
		}),
	}
}

func TestAdaptChoosesTools(t *testing.T) {
	for want, changes := range map[string]tool.Changes{
		"get_cart search update_cart": {},
		"search":                      {Only: []string{"search", "update_cart"}, ReadOnly: true},
		"get_cart update_cart":        {Except: []string{"search"}},
		"":                            {Only: []string{}},
		"x_find x_get_cart":           {ReadOnly: true, Prefix: "x_", Rename: map[string]string{"search": "find"}},
	} {
		r := tooltest.Registry(t, tool.Adapt(cartSet(), changes)...)
		if got := names(r.List(t.Context())); got != want {
			t.Errorf("%+v: listed %q, want %q", changes, got, want)
		}
		for _, name := range []string{"get_cart", "search", "update_cart", "x_find", "x_update_cart"} {
			if _, err := r.Call(t.Context(), name, nil); errors.Is(err, tool.ErrUnknownTool) == slices.Contains(strings.Fields(want), name) {
				t.Errorf("%+v: calling %s: %v", changes, name, err)
			}
		}
	}
}

func TestAdaptRefusesUnknownNames(t *testing.T) {
	typo := map[string]string{"get_kart": "x"}
	for _, changes := range []tool.Changes{{Only: []string{"get_kart"}}, {Except: []string{"get_kart"}}, {Rename: typo}, {Describe: typo}} {
		// The mistake outlives later changes.
		set := tool.Adapt(tool.Defaults(tool.Adapt(cartSet(), changes), tool.OpenWorld), tool.Changes{Only: []string{}})
		if _, err := tool.NewRegistry(set...); err == nil || !strings.Contains(err.Error(), `"get_kart", but the set has only get_cart, search, update_cart`) {
			t.Errorf("%+v: got %v", changes, err)
		}
	}
}

func TestMentionsFollowNames(t *testing.T) {
	set := cartSet()
	renamed := tool.Adapt(set, tool.Changes{Rename: map[string]string{"get_cart": "view_bag"}, Describe: map[string]string{"search": "Before get_cart."}})
	r := tooltest.Registry(t, slices.Concat(set, tool.Adapt(renamed, tool.Changes{Prefix: "eu_"}))...)
	_, protocol := r.Call(t.Context(), "eu_update_cart", []byte(`{"id":"stale"}`))
	got := []string{
		r.All()[0].Description(), r.All()[1].Description(), string(r.All()[1].InputSchema()),
		tooltest.Fail(t, r, "eu_update_cart", nil), protocol.Error(),
		tooltest.Call[string](t, r, "eu_update_cart", `{"id":"1"}`), tooltest.Call[string](t, r, "update_cart", `{"id":"1"}`),
	}
	want := []string{
		"Before eu_view_bag.", "After eu_view_bag (not get_carts), search with `eu_search`.",
		`{"properties":{"id":{"type":"string","description":"The \"id\" from eu_view_bag <first>."}},"type":"object","required":["id"]}`,
		`{"error":"Call eu_view_bag."}`, "Call eu_view_bag, then eu_update_cart.",
		"Next: eu_view_bag.", "Next: get_cart.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDroppedToolsAreNotNamed(t *testing.T) {
	set := append(cartSet(), tool.New("add", "Adds a line. Call get_cart first. To see it, use get_cart. Use get_cart or update_cart next. Other lines are removed, so start from get_cart.",
		func(ctx context.Context, _ struct{}) (tool.Text, error) {
			return tool.Text(tool.Mention(ctx, "Use get_cart to see it.")), nil
		}))
	set = tool.Adapt(tool.Adapt(set, tool.Changes{Except: []string{"get_cart"}}), tool.Changes{Prefix: "eu_"})
	r := tooltest.Registry(t, set...)
	testutil.Equal(t, "texts", []string{
		"Adds a line. Use eu_update_cart next. Other lines are removed.", "",
		`{"properties":{"id":{"type":"string","description":""}},"type":"object","required":["id"]}`,
		`{"error":"id is required."}`,
	}, []string{r.All()[0].Description(), tooltest.Call[string](t, r, "eu_add", nil), string(r.All()[2].InputSchema()), tooltest.Fail(t, r, "eu_update_cart", nil)})

	replaced := tooltest.Registry(t, append(set, echo[struct{}]("eu_get_cart"))...)
	testutil.Equal(t, "with a tool in its place", "Use eu_get_cart to see it.", tooltest.Call[string](t, replaced, "eu_add", nil))
}

func TestWhatIsLeftOfAMention(t *testing.T) {
	for text, want := range map[string]string{
		"If it fails, call get_cart, and do not pay again.":        "If it fails, do not pay again.",
		"Do not pay again: call get_cart.":                         "Do not pay again.",
		"Call get_cart, or give the shopper continue_url.":         "Give the shopper continue_url.",
		"Call get_cart, with its id. Then wait.":                   "Then wait.",
		"It has one line; get_cart has the rest.":                  "It has one line.",
		"List the lines, with the ids that get_cart takes.":        "List the lines.",
		"Use update_cart or get_cart.":                             "Use update_cart.",
		"An id from get_cart, unchanged.":                          "An id, unchanged.",
		"The id of a line, or of a plan, from get_cart. It wins.":  "The id of a line, or of a plan. It wins.",
		"Lines are replaced (see get_cart), so send them all.":     "Lines are replaced, so send them all.",
		"Call get_cart; update_cart is for later.":                 "update_cart is for later.",
		"Steps\n- call get_cart\n- pay":                            "Steps\n- pay",
		" It is full. Call `get_cart`. ":                           " It is full. ",
		"Next: get_cart.":                                          "",
		"get_cart":                                                 "",
		"Neither get_carts nor my_get_cart is it, e.g. this one. ": "Neither get_carts nor my_get_cart is it, e.g. this one. ",
	} {
		say := tool.New("say", "Says it.", func(ctx context.Context, _ struct{}) (tool.Text, error) {
			return tool.Text(tool.Mention(ctx, text)), nil
		})
		r := tooltest.Registry(t, tool.Adapt(append(cartSet(), say), tool.Changes{Except: []string{"get_cart"}})...)
		testutil.Equal(t, text, want, tooltest.Call[string](t, r, "say", nil))
	}
}
