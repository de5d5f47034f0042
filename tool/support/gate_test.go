package support_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/apikey"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/tool/tooltest"
	"github.com/storetools/storetools/transport"
	"github.com/storetools/storetools/transport/webmcp"
)

// A mall is two stores behind one handler, on one database.
type mall struct {
	url               string
	keys              *apikey.Book
	acme, other       *bot
	acmeKey, otherKey string
}

func newMall(t *testing.T) *mall {
	acme := openMemory(t, richData())
	other := openMemory(t, memory.Data{Shop: catalog.Shop{ID: "other"}, Products: largeData(1, 1).Products})
	other.Keep(acme.Records)
	m := &mall{keys: apikey.NewBook(acme.Records), acme: newBot(t, acme), other: newBot(t, other)}
	m.acmeKey, m.otherKey = m.newKey(t, "acme"), m.newKey(t, "other")

	gate := support.NewGate(m.keys, support.Stores(acme, other))
	mux := http.NewServeMux()
	mux.Handle("/mcp", transport.Handler(tooltest.Registry(t, support.Tools(gate, nil)...), &transport.Options{Identify: gate.Identify}))
	mux.Handle("/open", transport.Handler(m.acme.tools, nil))
	mux.Handle("/chat/conversations", gate.Conversations())
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *mall) newKey(t *testing.T, shopID string) string {
	secret, _, err := m.keys.Create(t.Context(), shopID, "")
	testutil.Check(t, err)
	return secret
}

type withHeaders map[string]string

func (h withHeaders) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func bearer(key string) withHeaders { return withHeaders{"Authorization": "Bearer " + key} }

func (m *mall) connect(t *testing.T, headers withHeaders) *mcp.ClientSession {
	session := testutil.Must(mcp.NewClient(&mcp.Implementation{Name: "bot", Version: "1"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: m.url + "/mcp", HTTPClient: &http.Client{Transport: headers}}, nil))(t)
	t.Cleanup(func() { session.Close() })
	return session
}

// callMCP returns a result's text, which must be all that it has.
func callMCP(t *testing.T, session *mcp.ClientSession, name, args string) string {
	t.Helper()
	r := testutil.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: decode[object](t, args)}))(t)
	text := r.Content[0].(*mcp.TextContent).Text
	if len(r.Content) != 1 || r.StructuredContent != nil || r.IsError != strings.HasPrefix(text, `{"error":`) {
		t.Errorf("%s: got %+v with %s, want one text", name, r, text)
	}
	return text
}

func (m *mall) request(t *testing.T, method, path string, headers withHeaders) (status int, body string) {
	req := testutil.Must(http.NewRequest(method, m.url+path, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_members"}}`)))(t)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	resp, err := headers.RoundTrip(req)
	testutil.Check(t, err)
	defer resp.Body.Close()
	return resp.StatusCode, strings.TrimSpace(string(testutil.Must(io.ReadAll(resp.Body))(t)))
}

func TestKeys(t *testing.T) {
	m := newMall(t)
	revoked := m.newKey(t, "acme")
	testutil.Check(t, m.keys.Revoke(t.Context(), "acme", testutil.Must(m.keys.Verify(t.Context(), revoked))(t).ID))
	for _, tt := range []struct {
		reason  string
		headers withHeaders
		want    int
	}{
		{"a bearer token", bearer(m.acmeKey), 200},
		{"a second key, in the other header", withHeaders{"X-Api-Key": m.newKey(t, "acme")}, 200},
		{"no key", nil, 401},
		{"a wrong key", bearer(m.acmeKey + "x"), 401},
		{"a revoked key", bearer(revoked), 401},
		{"the key of a store that is not served", bearer(m.newKey(t, "elsewhere")), 401},
	} {
		for path, method := range map[string]string{"/mcp": "POST", "/chat/conversations": "GET"} {
			status, _ := m.request(t, method, path, tt.headers)
			testutil.Equal(t, tt.reason+" at "+path, tt.want, status)
		}
	}
	status, _ := m.request(t, "POST", "/open", nil)
	testutil.Equal(t, "a handler with no Identify", 401, status)
}

func TestAGuestInAPageIsNoBot(t *testing.T) {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/webmcp/call", strings.NewReader(`{"name":"list_members"}`))
	r.Header.Set("Content-Type", "application/json")
	webmcp.Handler(memoryBot(t).tools, nil).ServeHTTP(w, r)
	testutil.Equal(t, "status", http.StatusUnauthorized, w.Code)
}

func TestGateFailures(t *testing.T) {
	m := newMall(t)
	for reason, tt := range map[string]struct {
		stores support.StoreFunc
		want   int
	}{
		"an outage is not a wrong key": {func(context.Context, string) (*storetools.Store, error) { return nil, errors.New("down") }, 503},
		"the app gives another store":  {func(context.Context, string) (*storetools.Store, error) { return m.other.store, nil }, 401},
		"two stores have one id":       {support.Stores(m.acme.store, openMemory(t, richData())), 503},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
		r.Header.Set("X-Api-Key", m.acmeKey)
		var log strings.Builder
		gate := support.NewGate(m.keys, tt.stores)
		gate.Logger = slog.New(slog.NewTextHandler(&log, nil))
		gate.Conversations().ServeHTTP(w, r)
		testutil.Equal(t, reason, tt.want, w.Code)
		testutil.Equal(t, reason+": logged", tt.want == 503, log.Len() > 0)
	}
}

func TestOverMCP(t *testing.T) {
	m := newMall(t)
	acme := m.connect(t, withHeaders{"Authorization": "bearer " + m.acmeKey, "X-Chatty-Convo-Id": m.acme.start(conversation.Conversation{ID: "42"})})
	other := m.connect(t, bearer(m.otherKey))
	m.other.configure(func(s *conversation.Settings) { *s = conversation.Settings{Plan: conversation.Free} })
	testutil.Equal(t, "acme's tools", 17, len(testutil.Must(acme.ListTools(t.Context(), nil))(t).Tools))
	testutil.Equal(t, "the other's tools", 10, len(testutil.Must(other.ListTools(t.Context(), nil))(t).Tools))
	if r, err := other.CallTool(t.Context(), &mcp.CallToolParams{Name: "product_lookup"}); err == nil {
		t.Errorf("a tool that is off gave %+v", r)
	}
	testutil.Equal(t, "a document", `{"convoId":"42","tags":["vip"],"saved":true}`, callMCP(t, acme, "update_tags", `{"tags":["vip"]}`))
	testutil.Equal(t, "prose", "No team members found.", callMCP(t, acme, "list_members", `{}`))
	testutil.Contains(t, callMCP(t, acme, "send_message", `{}`), `{"error":`, "convoId", "text")
	testutil.Equal(t, "page 1", "wool-hat", m.acme.handles(callMCP(t, acme, "product_lookup", `{"productLimit":1}`)))
	testutil.Equal(t, "page 2", "sun-hat", m.acme.handles(callMCP(t, acme, "product_lookup", `{"productLimit":1,"isNextPage":true}`)))
}

func TestStoresAreApart(t *testing.T) {
	m := newMall(t)
	m.acme.hire(ada)
	m.acme.importOrder()
	m.acme.start(conversation.Conversation{ID: "theirs", Test: true, MemberID: ada.ID}, "Private")
	m.other.start(conversation.Conversation{ID: "own"})
	c := m.acme.cart("add", "", `{"productHandle":"wool-hat"}`)
	line := fmt.Sprintf(`{"lineItemId":%q}`, c.LineItems[0].ID)
	before := testutil.Must(m.acme.store.Conversations().Conversation(t.Context(), "theirs"))(t)

	const foreign = "Conversation does not belong to this shop"
	other := m.connect(t, withHeaders{"X-Api-Key": m.otherKey, "X-Chatty-Convo-Id": "theirs"})
	for _, tt := range []struct{ tool, args, failure, text string }{
		{"send_message", `{"convoId":"theirs","text":"x"}`, foreign, ""},
		{"add_note", `{"text":"x"}`, foreign, ""},
		{"update_tags", `{"convoId":"theirs","tags":["x"]}`, foreign, ""},
		{"assign_member", `{}`, foreign, ""},
		{"assign_member", `{"convoId":"own","memberId":"m1"}`, "Member does not belong to this shop", ""},
		{"assign_member", `{"convoId":"own","email":"ada@acme.example"}`, "Member not found", ""},
		{"list_members", `{}`, "", "No team members found."},
		{"list_conversations", `{"search":"theirs"}`, "", "No test conversations found."},
		{"list_conversations", `{"after":"theirs"}`, foreign, ""},
		{"list_conversations", `{"before":"theirs"}`, foreign, ""},
		{"faq_retrieval", `{"query":"zipper"}`, "", "No results found."},
		{"product_lookup", `{"productHandles":["trail-jacket"]}`, "", "No products found."},
		{"product_faq_lookup", `{"productId":"` + jacketID + `"}`, "", "No product FAQs found."},
		{"size_guide_lookup", `{"productId":"` + jacketID + `"}`, "Size guide not found for this product.", ""},
		{"discount_lookup", `{"productIds":["` + jacketID + `"],"codes":["VIP"]}`, "", "No discounts found."},
		{"manage_cart", cartCall("get", c.CartID, ""), "Cart not found or expired", ""},
		{"manage_cart", cartCall("update", c.CartID, line), "Cart not found or expired", ""},
		{"manage_cart", cartCall("remove", c.CartID, line), "Cart not found or expired", ""},
		{"manage_cart", cartCall("add", c.CartID, `{"variantId":"gid://shopify/ProductVariant/21"}`), noVariants, ""},
		{"check_order_status", `{"orderInfo":{"orderNumber":"1001","email":"mia@example.com"}}`, "No order matches those details. Check them with the customer.", ""},
		{"check_order_status", `{"orderInfo":{"trackingNumber":"1Z999"}}`, "No order matches those details. Check them with the customer.", ""},
	} {
		if tt.failure != "" {
			tt.text = `{"error":"` + tt.failure + `"}`
		}
		testutil.Equal(t, tt.tool+" "+tt.args, tt.text, callMCP(t, other, tt.tool, tt.args))
	}
	callMCP(t, other, "manage_cart", cartCall("add", c.CartID, `{"productHandle":"wool-hat-0"}`))
	testutil.Equal(t, "the cart", c, m.acme.cart("get", c.CartID, ""))
	testutil.Equal(t, "the conversation", before, testutil.Must(m.acme.store.Conversations().Conversation(t.Context(), "theirs"))(t))
}

func TestConversationsEndpoint(t *testing.T) {
	m := newMall(t)
	m.acme.start(conversation.Conversation{ID: "1", Created: day(1), Tags: []string{"vip"}}, "Hi")
	m.acme.start(conversation.Conversation{ID: "2", Created: day(2), Test: true})
	m.other.start(conversation.Conversation{ID: "3"})
	const (
		one = `{"id":"1","state":"open","tags":["vip"],"lastMessage":"Hi","createdAt":"2026-03-01T12:00:00Z","updatedAt":"2026-03-01T12:00:00Z"}`
		two = `{"id":"2","test":true,"state":"open","createdAt":"2026-03-02T12:00:00Z","updatedAt":"2026-03-02T12:00:00Z"}`
	)
	for query, want := range map[string]string{
		"":                           `200 {"conversations":[` + two + `,` + one + `]}`,
		"limit=1&sort=createdAt_asc": `200 {"conversations":[` + one + `],"after":"1"}`,
		"after=2":                    `200 {"conversations":[` + one + `],"before":"1"}`,
		"test=true":                  `200 {"conversations":[` + two + `]}`,
		"tag=vip":                    `200 {"conversations":[` + one + `]}`,
		"tag=vip&tag=new":            `200 {"conversations":[]}`,
		"tag=vip&search=2":           `200 {"conversations":[]}`,
		"state=open&tag=vip&limit=1": `200 {"conversations":[` + one + `]}`,
		"state=closed":               `200 {"conversations":[]}`,
		"state=done":                 `400 {"error":"A conversation is open or closed, not \"done\"."}`,
		"search=3":                   `200 {"conversations":[]}`,
		"after=3":                    `400 {"error":"Conversation does not belong to this shop"}`,
		"limit=many":                 `400 {"error":"limit must be a whole number from 1 to 1000."}`,
	} {
		status, body := m.request(t, "GET", "/chat/conversations?"+query, bearer(m.acmeKey))
		testutil.Equal(t, query, want, fmt.Sprint(status, " ", body))
	}
	status, _ := m.request(t, "POST", "/chat/conversations", bearer(m.acmeKey))
	testutil.Equal(t, "POST", 405, status)
}
