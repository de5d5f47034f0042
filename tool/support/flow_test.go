package support_test

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/support"
	"github.com/storetools/storetools/tool/tooltest"
)

type step struct{ Status, Reply string }

func TestAfterSale(t *testing.T) {
	b := memoryBot(t)
	b.hire(ada)
	id := b.start(conversation.Conversation{})
	before := testutil.Must(b.store.Conversations().Conversation(t.Context(), id))(t)
	b = b.in(id)
	b.configure(func(s *conversation.Settings) {
		s.AfterSale[conversation.CancelOrder] = conversation.Flow{Method: conversation.ByEmail, Contact: "help@acme.example", Prompt: "Cancel it?"}
		s.AfterSale[conversation.EditOrder] = conversation.Flow{Method: conversation.ByLink, Contact: "https://acme.example/edit"}
		s.AfterSale[conversation.OrderProblem] = conversation.Flow{Method: conversation.ByForm, Confirmed: "Noted.", Fields: []conversation.Field{{Name: "issueDetails", Label: "what happened"}}}
	})
	for args, want := range map[string]step{
		`{"issueType":"returnRefund"}`: {"needs_confirmation", "Would you like our team to help with your return or refund?"},
		`{"issueType":"returnRefund","isConfirmed":true,"customerData":{"orderNumber":1001}}`: {"confirmed", "Someone from our team will join this chat shortly. Please send these details: e-mail address."},
		`{"issueType":"returnRefund","isDeclined":true}`:                                      {"declined", "No problem. Is there anything else I can help with?"},
		`{"issueType":"returnRefund","isSubstantiveQuery":false}`:                             {"no_request", "I'm here if you need anything."},
		`{"issueType":"cancelOrder"}`:                                                         {"needs_confirmation", "Cancel it?"},
		`{"issueType":"cancelOrder","isConfirmed":true}`:                                      {"confirmed", "Please write to help@acme.example and our team will take it from there."},
		`{"issueType":"editOrder","isConfirmed":true,"isSubstantiveQuery":false}`:             {"confirmed", "You can reach our team about this here: https://acme.example/edit"},
	} {
		testutil.Equal(t, args, want, call[step](b, "customer_support", args))
	}
	b.wantJSON("customer_support", `{"issueType":"issueOrder","isConfirmed":true,"customerData":{"issueDetails":"Torn"}}`,
		`{"issueType":"issueOrder","status":"confirmed","reply":"Noted.","transferMethod":"form","withinBusinessHours":true,"availableMemberIds":["m1"],
		"formFields":[{"name":"issueDetails","label":"what happened","value":"Torn"}],"orderChecked":false,
		"note":"The order was not checked: that takes both orderNumber and email. Promise nothing about it."}`, "next")
	testutil.Contains(t, b.failure("customer_support", `{}`), "issueType")
	testutil.Contains(t, b.failure("customer_support", `{"issueType":"editOrder","isConfirmed":true,"isDeclined":true}`), "both")

	call[step](b, "human_agent_transfer", `{"triggerType":"customer_request","isConfirmed":true}`)
	testutil.Equal(t, "the flows change and send nothing", before, testutil.Must(b.store.Conversations().Conversation(t.Context(), id))(t))
}

func TestNextLeavesOutDroppedTools(t *testing.T) {
	b := memoryBot(t)
	b.tools = tooltest.Registry(t, tool.Adapt(support.Tools(b.store, nil), tool.Changes{Except: []string{"send_message", "add_note"}})...)
	b.wantJSON("customer_support", `{"issueType":"editOrder","isDeclined":true}`, `{"issueType":"editOrder","status":"declined"}`, "reply")
	got := call[object](b, "human_agent_transfer", `{"triggerType":"customer_request","isConfirmed":true}`)
	testutil.Equal[any](t, "next", "The team has not been told yet. Pass the conversation on with assign_member.", got["next"])
}

func afterSale(issue conversation.Issue, number, email string, confirm bool) object {
	return object{"issueType": issue, "isConfirmed": confirm, "customerData": object{"orderNumber": number, "email": email}}
}

func TestAfterSaleGoesByTheOrder(t *testing.T) {
	b := memoryBot(t).in("chat")
	b.hire(ada)
	for i, tt := range []struct {
		status        order.Status
		allows, reply string // the reply to a cancellation
	}{
		{order.Confirmed, "[returnRefund cancelOrder issueOrder editOrder]", "will join this chat"},
		{order.LabelPrinted, "[returnRefund issueOrder]", "has already been packed, so it cannot be canceled"},
		{order.Shipped, "[returnRefund issueOrder]", "has already been shipped, so it cannot be canceled. You can ask for a return"},
		{order.Delivered, "[returnRefund issueOrder]", "has already been delivered"},
		{order.Canceled, "[issueOrder]", "has already been canceled"},
		{order.Refunded, "[issueOrder]", "has already been refunded"},
	} {
		o := miasOrder()
		o.Number, o.Status, o.Shipments = fmt.Sprint(2000+i), tt.status, nil
		testutil.Check(t, b.store.OrderBook().Import(t.Context(), o))
		got := call[struct {
			step
			Order struct{ Allows []string }
		}](b, "customer_support", afterSale(conversation.CancelOrder, o.Number, "Mia@example.com", true))
		testutil.Equal(t, string(tt.status), tt.allows, fmt.Sprint(got.Order.Allows))
		testutil.Equal(t, string(tt.status)+" is refused", tt.status != order.Confirmed, got.Status == "not_allowed")
		testutil.Contains(t, got.Reply, tt.reply)
	}
	testutil.Equal(t, "before asking", "not_allowed", call[step](b, "customer_support", afterSale(conversation.EditOrder, "2002", "mia@example.com", false)).Status)

	ask := func(number, email string) string {
		return strings.ReplaceAll(call[string](b, "customer_support", afterSale(conversation.CancelOrder, number, email, true)), number, "N")
	}
	wrong := ask("2002", "eve@example.com")
	testutil.Contains(t, wrong, `"status":"order_not_checked"`, `"orderChecked":false`, "I could not check your order")
	testutil.Equal(t, "an order that does not exist", wrong, ask("9009", "eve@example.com"))
	for range 3 {
		ask("2002", "eve@example.com")
	}
	testutil.Contains(t, ask("2002", "mia@example.com"), `"status":"order_not_checked"`, "15 minutes")

	b = b.in("another")
	b.configure(func(s *conversation.Settings) { s.Disable(conversation.OrderTracking) })
	testutil.Contains(t, ask("2002", "mia@example.com"), `"status":"confirmed"`, `"orderChecked":false`)
	testutil.Equal(t, "requests filed", nil, testutil.Must(b.store.RequestService().List(t.Context(), conversation.RequestQuery{}))(t))
}

func TestFilingARequest(t *testing.T) {
	b := memoryBot(t)
	b.importOrder()
	b = b.in(b.start(conversation.Conversation{ID: "7"}))
	b.hire(ada)
	b.configure(func(s *conversation.Settings) {
		s.AfterSale[conversation.ReturnRefund] = conversation.Flow{Method: conversation.ByRequest}
		s.AfterSale[conversation.CancelOrder] = conversation.Flow{Method: conversation.ByRequest}
	})
	var logged strings.Builder
	b.store.Logger = slog.New(slog.NewTextHandler(&logged, nil))
	readOnly := func(opts *support.Options) bool {
		return slices.Contains(names(tool.Adapt(support.Tools(b.store, opts), tool.Changes{ReadOnly: true})), "customer_support")
	}
	filing := &support.Options{FileRequests: true}
	testutil.Equal(t, "read-only by default, and when filing", [2]bool{true, false}, [2]bool{readOnly(nil), readOnly(filing)})
	testutil.Contains(t, call[step](b, "customer_support", afterSale(conversation.ReturnRefund, "1001", "mia@example.com", true)).Reply, "join this chat")
	testutil.Contains(t, logged.String(), "Options.FileRequests")

	b.tools = tooltest.Registry(t, support.Tools(b.store, filing)...)
	var filed []conversation.FiledRequest
	for _, tt := range []struct {
		args   object
		status string
		filed  int
	}{
		{afterSale(conversation.ReturnRefund, "1001", "mia@example.com", false), "needs_confirmation", 0},
		{afterSale(conversation.ReturnRefund, "1001", "", true), "order_not_checked", 0},
		{afterSale(conversation.ReturnRefund, "1001", "eve@example.com", true), "order_not_checked", 0},
		{afterSale(conversation.ReturnRefund, "9009", "mia@example.com", true), "order_not_checked", 0},
		{afterSale(conversation.CancelOrder, "1001", "mia@example.com", true), "not_allowed", 0},
		{afterSale(conversation.ReturnRefund, "#1001", "mia@example.com", true), "filed", 1},
		{afterSale(conversation.ReturnRefund, "01001", "MIA@example.com", true), "already_filed", 1},
	} {
		testutil.Equal(t, fmt.Sprint(tt.args), tt.status, call[step](b, "customer_support", tt.args).Status)
		filed = testutil.Must(b.store.RequestService().List(t.Context(), conversation.RequestQuery{}))(t)
		testutil.Equal(t, fmt.Sprint(tt.args, ": requests"), tt.filed, len(filed))
	}
	testutil.Equal(t, "its conversation and order", "7 1001", filed[0].ConversationID+" "+filed[0].OrderNumber)
	testutil.Must(b.store.RequestService().Decline(t.Context(), filed[0].ID, "Worn"))(t)
	testutil.Contains(t, call[step](b, "customer_support", afterSale(conversation.ReturnRefund, "1001", "mia@example.com", true)).Reply, "could not accept")
	testutil.Contains(t, call[string](b.withExtras(), "get_conversation", nil), `"issueType":"returnRefund","orderNumber":"1001","state":"declined"`)
}

func TestHandover(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // it is Saturday 1 January 2000, 09:00 in Tokyo
		b := memoryBot(t)
		b.hire(bo)
		b.configure(func(s *conversation.Settings) {
			s.TimeZone, s.Hours = "Asia/Tokyo", []conversation.Hours{{Days: []time.Weekday{time.Monday, time.Saturday}, From: "09:00", To: "12:00"}}
		})
		for _, trigger := range []string{"customer_request", "ai_cannot_answer", "repeated_question", "negative_sentiment", "intent_rule"} {
			testutil.Equal(t, trigger, "needs_confirmation", call[step](b, "human_agent_transfer", object{"triggerType": trigger}).Status)
		}
		testutil.Equal(t, "no", "declined", call[step](b, "human_agent_transfer", `{"triggerType":"intent_rule","isDeclined":true}`).Status)
		testutil.Equal(t, "small talk", "no_request", call[step](b, "human_agent_transfer", `{"triggerType":"intent_rule","isSubstantiveQuery":false}`).Status)
		testutil.Contains(t, b.failure("human_agent_transfer", `{"isConfirmed":true}`), "triggerType")

		const confirm = `{"triggerType":"intent_rule","matchedIntentRule":"Wholesale","customerRequest":"A person, please","isConfirmed":true}`
		away := ada
		away.Away = true
		b.hire(away)
		testutil.Equal(t, "with the team away or inactive", "no_agent_available", call[step](b, "human_agent_transfer", confirm).Status)
		b.hire(ada)
		b.wantJSON("human_agent_transfer", confirm, `{"triggerType":"intent_rule","matchedIntentRule":"Wholesale","customerRequest":"A person, please",
			"status":"confirmed","reply":"Someone from our team will join this chat shortly.","transferMethod":"live_chat",
			"withinBusinessHours":true,"availableMemberIds":["m1"]}`, "next")
		time.Sleep(3 * time.Hour)
		b.wantJSON("human_agent_transfer", `{"triggerType":"customer_request","isConfirmed":true}`, `{"triggerType":"customer_request",
			"status":"outside_business_hours","reply":"Our team will answer you here. We are closed now, and back on Monday at 09:00 JST.",
			"transferMethod":"live_chat","withinBusinessHours":false,"nextOpening":"2000-01-03T09:00:00+09:00"}`, "next")
	})
}
