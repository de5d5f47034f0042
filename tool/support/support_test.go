package support_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/tool/tooltest"
)

// backends are those that the catalog and cart tests run on.
var backends = []struct {
	name string
	open func(testing.TB, memory.Data) *storetools.Store
}{
	{"memory", openMemory},
	{"shopify", openShopify},
}

// openShopify combines Shopify's catalog with conversations that are kept elsewhere.
func openShopify(t testing.TB, data memory.Data) *storetools.Store {
	store := fakeshopify.Store(t, data)
	store.Keep(memory.NewRecords())
	return store
}

func openMemory(t testing.TB, data memory.Data) *storetools.Store {
	return testutil.Must(memory.New(data))(t)
}

func onEachBackend(t *testing.T, data memory.Data, test func(*testing.T, *bot)) {
	for _, b := range backends {
		t.Run(b.name, func(t *testing.T) { test(t, newBot(t, b.open(t, data))) })
	}
}

// A bot calls the tools of a store that has every switch on.
type bot struct {
	t      testing.TB
	store  *storetools.Store
	tools  *tool.Registry
	caller tool.Caller
}

func enableAll(s *conversation.Settings) {
	s.Enable(conversation.Products, conversation.Collections, conversation.Discounts, conversation.SizeGuide)
}

func newBot(t testing.TB, store *storetools.Store) *bot {
	b := &bot{t, store, tooltest.Registry(t, support.Tools(store, nil)...), tool.Caller{ID: "bot"}}
	b.configure(enableAll)
	return b
}

func memoryBot(t testing.TB) *bot { return newBot(t, openMemory(t, backendtest.Data())) }

func (b *bot) configure(fn func(*conversation.Settings)) {
	b.t.Helper()
	testutil.Check(b.t, b.store.Conversations().UpdateSettings(b.t.Context(), fn))
}

// in returns the bot as it calls with a conversation's id in the header.
func (b bot) in(conversationID string) *bot {
	b.caller.Header = http.Header{"X-Chatty-Convo-Id": {conversationID}}
	return &b
}

func call[R any](b *bot, name string, args any) R {
	b.t.Helper()
	return tooltest.Call[R](b.t, b.tools, name, args, tooltest.As(b.caller))
}

type object = map[string]any

// wantJSON checks a whole result, apart from the keys to ignore.
func (b *bot) wantJSON(name, args, want string, ignore ...string) {
	b.t.Helper()
	var decoded object
	testutil.Check(b.t, json.Unmarshal([]byte(want), &decoded))
	skip := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return slices.Contains(ignore, key) })
	if diff := cmp.Diff(decoded, call[object](b, name, args), skip); diff != "" {
		b.t.Errorf("%s %s (-want +got):\n%s", name, args, diff)
	}
}

// failure returns the message of a call that must fail with {"error": message}.
func (b *bot) failure(name string, args any) string {
	b.t.Helper()
	var document map[string]string
	text := tooltest.Fail(b.t, b.tools, name, args, tooltest.As(b.caller))
	if err := json.Unmarshal([]byte(text), &document); err != nil || len(document) != 1 {
		b.t.Fatalf("%s failed with %s, want an error alone", name, text)
	}
	return document["error"]
}

func (b *bot) start(c conversation.Conversation, texts ...string) string {
	b.t.Helper()
	var messages []conversation.Message
	for _, text := range texts {
		messages = append(messages, conversation.Message{From: conversation.FromCustomer, Text: text})
	}
	return testutil.Must(b.store.Conversations().Start(b.t.Context(), c, messages...))(b.t).ID
}

func day(n int) time.Time { return time.Date(2026, 3, n, 12, 0, 0, 0, time.UTC) }

func TestDefinitions(t *testing.T) {
	b := memoryBot(t)
	tooltest.Snapshot(t, b.tools, "testdata/tools.json")
	tooltest.Snapshot(t, tooltest.Registry(t, support.ExtraTools(b.store)...), "testdata/extra.json")
}

func TestSwitches(t *testing.T) {
	const (
		always   = "send_message faq_retrieval add_note update_tags assign_member list_members list_conversations register_webhook "
		flows    = "customer_support human_agent_transfer "
		defaults = always + flows + "check_order_status "
		products = "product_lookup product_faq_lookup manage_cart "
		training = products + "collection_lookup discount_lookup "
	)
	type settings = conversation.Settings
	on := func(f conversation.Feature) func(*settings) { return func(s *settings) { s.Enable(f) } }
	off := func(f conversation.Feature) func(*settings) { return func(s *settings) { s.Disable(f) } }
	plan := func(p conversation.Plan) func(*settings) { return func(s *settings) { enableAll(s); s.Plan = p } }
	b := memoryBot(t) // one registry throughout: settings are read afresh
	for _, tt := range []struct {
		reason string
		change func(*settings)
		want   string
	}{
		{"a new store", func(*settings) {}, defaults},
		{"one switch gives three tools", on(conversation.Products), defaults + products},
		{"collections", on(conversation.Collections), defaults + "collection_lookup"},
		{"discounts", on(conversation.Discounts), defaults + "discount_lookup"},
		{"size guide", on(conversation.SizeGuide), defaults + "size_guide_lookup"},
		{"no order tracking", off(conversation.OrderTracking), always + flows},
		{"no after-sale", off(conversation.AfterSale), always + "check_order_status human_agent_transfer"},
		{"no handover", off(conversation.Handover), always + "check_order_status customer_support"},
		{"the free plan", plan(conversation.Free), always + flows + training},
		{"basic adds order tracking", plan(conversation.Basic), defaults + training},
		{"a plan of the app's own", func(s *settings) {
			plan("gold")(s)
			s.Plans = map[conversation.Plan][]conversation.Feature{"gold": {conversation.SizeGuide}}
		}, always + "size_guide_lookup"},
		{"pro adds the size guide", plan(conversation.Pro), defaults + training + "size_guide_lookup"},
	} {
		b.configure(func(s *settings) { *s = settings{}; tt.change(s) })
		want := slices.Sorted(strings.FieldsSeq(tt.want))
		testutil.Equal(t, tt.reason, want, names(b.tools.List(t.Context())))
		for _, name := range names(b.tools.All()) {
			if _, err := b.tools.Call(t.Context(), name, nil); (err == nil) != slices.Contains(want, name) {
				t.Errorf("%s: calling %s gave error %v", tt.reason, name, err)
			}
		}
	}
}

func TestToolsNeedAbilities(t *testing.T) {
	b := memoryBot(t)
	b.store.Carts = b.store.CartService().Carts // the app's own carts with no gateway mean no checkout, and so no orders
	b.store.Discounts, b.store.SizeGuides, b.store.Knowledge = nil, nil, nil
	listed := names(b.tools.List(t.Context()))
	missing := slices.DeleteFunc(names(b.tools.All()), func(name string) bool { return slices.Contains(listed, name) })
	testutil.Equal(t, "tools not listed", []string{"check_order_status", "discount_lookup", "size_guide_lookup"}, missing)
	testutil.Equal(t, "with no knowledge", "No results found.", call[string](b, "faq_retrieval", `{"query":"refund"}`))
}

func names(tools []*tool.Tool) []string {
	var names []string
	for _, t := range tools {
		names = append(names, t.Name())
	}
	return names
}
