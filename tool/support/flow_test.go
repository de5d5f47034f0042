package support_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/conversation"
)

type step struct{ Status, Reply string }

func TestAfterSale(t *testing.T) {
	b := memoryBot(t)
	b.hire(ada)
	id := b.start(conversation.Conversation{})
	before := must(b.store.Conversations().Conversation(t.Context(), id))(t)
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
		equal(t, args, want, call[step](b, "customer_support", args))
	}
	b.wantJSON("customer_support", `{"issueType":"issueOrder","isConfirmed":true,"customerData":{"issueDetails":"Torn"}}`,
		`{"issueType":"issueOrder","status":"confirmed","reply":"Noted.","transferMethod":"form","withinBusinessHours":true,"availableMemberIds":["m1"],
		"formFields":[{"name":"issueDetails","label":"what happened","value":"Torn"}]}`, "next")
	contains(t, b.failure("customer_support", `{}`), "issueType")
	contains(t, b.failure("customer_support", `{"issueType":"editOrder","isConfirmed":true,"isDeclined":true}`), "both")

	call[step](b, "human_agent_transfer", `{"triggerType":"customer_request","isConfirmed":true}`)
	equal(t, "the flows change and send nothing", before, must(b.store.Conversations().Conversation(t.Context(), id))(t))
}

func TestHandover(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // it is Saturday 1 January 2000, 09:00 in Tokyo
		b := memoryBot(t)
		b.hire(bo)
		b.configure(func(s *conversation.Settings) {
			s.TimeZone, s.Hours = "Asia/Tokyo", []conversation.Hours{{Days: []time.Weekday{time.Monday, time.Saturday}, From: "09:00", To: "12:00"}}
		})
		for _, trigger := range []string{"customer_request", "ai_cannot_answer", "repeated_question", "negative_sentiment", "intent_rule"} {
			equal(t, trigger, "needs_confirmation", call[step](b, "human_agent_transfer", object{"triggerType": trigger}).Status)
		}
		equal(t, "no", "declined", call[step](b, "human_agent_transfer", `{"triggerType":"intent_rule","isDeclined":true}`).Status)
		equal(t, "small talk", "no_request", call[step](b, "human_agent_transfer", `{"triggerType":"intent_rule","isSubstantiveQuery":false}`).Status)
		contains(t, b.failure("human_agent_transfer", `{"isConfirmed":true}`), "triggerType")

		const confirm = `{"triggerType":"intent_rule","matchedIntentRule":"Wholesale","customerRequest":"A person, please","isConfirmed":true}`
		away := ada
		away.Away = true
		b.hire(away)
		equal(t, "with the team away or inactive", "no_agent_available", call[step](b, "human_agent_transfer", confirm).Status)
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
