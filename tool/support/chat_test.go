package support_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/testutil"
)

func TestSendMessage(t *testing.T) {
	b := memoryBot(t)
	digits, mixed := b.start(conversation.Conversation{ID: "00090071992547409931"}), b.start(conversation.Conversation{})
	if !regexp.MustCompile(`^[A-Za-z0-9]{20}$`).MatchString(mixed) {
		t.Errorf("a new conversation has the id %q", mixed)
	}
	for id, topic := range map[string]string{digits: "", mixed: "Order status"} {
		args := object{"convoId": id, "text": " Hello\n<b>there</b>"}
		if topic != "" {
			args["topic"] = topic
		} else {
			topic = "General inquiry"
		}
		got := call[object](b, "send_message", args)
		m := testutil.Must(b.store.Conversations().Messages(t.Context(), id))(t)[0]
		testutil.Equal(t, "result", object{"messageId": m.ID, "convoId": id, "saved": true}, got)
		testutil.Equal(t, "message", conversation.Message{ID: m.ID, From: conversation.FromBot, Text: " Hello\n<b>there</b>", Topic: topic, Created: m.Created}, m)
	}
	for _, id := range []string{"nope", strings.TrimLeft(digits, "0"), strings.ToLower(mixed)} {
		testutil.Equal(t, "an id is never normalized", "Conversation "+id+" not found", b.failure("send_message", object{"convoId": id, "text": "hi"}))
	}
	b.start(conversation.Conversation{ID: "90071992547409931"})
	b.wantJSON("send_message", `{"convoId":90071992547409931,"text":"hi"}`, `{"convoId":"90071992547409931","saved":true}`, "messageId")
	testutil.Contains(t, b.in(mixed).failure("send_message", `{"text":"hi"}`), "convoId")
	testutil.Contains(t, b.failure("send_message", object{"convoId": mixed, "text": " "}), "empty")
}

func TestAddNote(t *testing.T) {
	b := memoryBot(t)
	id := b.start(conversation.Conversation{}, "Hi")
	got := call[object](b, "add_note", object{"convoId": id, "text": "  A regular \n"})
	notes := testutil.Must(b.store.Conversations().Notes(t.Context(), id))(t)
	testutil.Equal(t, "result", object{"noteId": notes[0].ID, "convoId": id, "saved": true}, got)
	testutil.Equal(t, "the note is trimmed", "A regular", notes[0].Text)
	testutil.Equal(t, "messages that the customer sees", 1, len(testutil.Must(b.store.Conversations().Messages(t.Context(), id))(t)))
	testutil.Equal(t, "last message", "Hi", testutil.Must(b.store.Conversations().Conversation(t.Context(), id))(t).LastMessage)
}

func TestConversationHeader(t *testing.T) {
	b := memoryBot(t)
	inHeader, passed := b.start(conversation.Conversation{}), b.start(conversation.Conversation{})
	for name, args := range map[string]object{"add_note": {"text": "n"}, "update_tags": {"tags": []string{"t"}}, "assign_member": {}} {
		testutil.Contains(t, b.failure(name, args), "convoId is required", "X-Chatty-Convo-Id")
		testutil.Equal[any](t, name+" by the header", inHeader, call[object](b.in(inHeader), name, args)["convoId"])
		args["convoId"] = passed
		testutil.Equal[any](t, name+" with both", passed, call[object](b.in(inHeader), name, args)["convoId"])
	}
}

func TestUpdateTags(t *testing.T) {
	b := memoryBot(t)
	id := b.start(conversation.Conversation{ID: "7", Tags: []string{"old"}})
	b = b.in(id)
	b.wantJSON("update_tags", `{"tags":["new"]}`, `{"convoId":"7","tags":["new"],"saved":true}`)
	testutil.Equal(t, "tags are created", []string{"new", "old"}, testutil.Must(b.store.Conversations().Tags(t.Context()))(t))

	var many []string
	for i := range 120 {
		many = append(many, fmt.Sprint("t", i))
	}
	long := strings.Repeat("é😀", 25)
	for _, tt := range []struct {
		reason     string
		tags, want []string
	}{
		{"trimmed, without empty or repeated ones", []string{" a ", "", "b", "a", " "}, []string{"a", "b"}},
		{"cut by characters, then compared", []string{long + "x", long + "y"}, []string{long}},
		{"the first 100 of what is left", append([]string{"", "t0"}, many...), many[:100]},
	} {
		testutil.Equal(t, tt.reason, tt.want, call[struct{ Tags []string }](b, "update_tags", object{"tags": tt.tags}).Tags)
		testutil.Equal(t, tt.reason+", stored", tt.want, testutil.Must(b.store.Conversations().Conversation(t.Context(), id))(t).Tags)
	}
	for _, args := range []string{`{"tags":[""," "]}`, `{"tags":[]}`} {
		testutil.Equal(t, args, "No valid tags provided", b.failure("update_tags", args))
	}
}

func (b *bot) hire(members ...conversation.Member) {
	for _, m := range members {
		testutil.Must(b.store.Conversations().PutMember(b.t.Context(), m))(b.t)
	}
}

var (
	ada = conversation.Member{ID: "m1", Email: "ada@acme.example", FirstName: "Ada", LastName: "Park", Role: "admin"}
	bo  = conversation.Member{ID: "m2", Email: "bo@acme.example", FirstName: "Bo", Role: "agent", Inactive: true}
)

func TestMembers(t *testing.T) {
	b := memoryBot(t)
	testutil.Equal(t, "no team", "No team members found.", call[string](b, "list_members", nil))
	b.hire(ada, bo)
	b.wantJSON("list_members", `{}`, `{"members":[
		{"id":"m1","email":"ada@acme.example","firstName":"Ada","lastName":"Park","fullName":"Ada Park","role":"admin","active":true},
		{"id":"m2","email":"bo@acme.example","firstName":"Bo","lastName":"","fullName":"Bo","role":"agent","active":false}]}`)

	b = b.in(b.start(conversation.Conversation{ID: "7"}))
	assignee := func() string {
		return testutil.Must(b.store.Conversations().Conversation(t.Context(), "7"))(t).MemberID
	}
	for _, args := range []string{`{"memberId":"m1"}`, `{"email":" ADA@acme.example"}`, `{"memberId":"m1","email":"bo@acme.example"}`, `{"memberId":"","email":"ada@acme.example"}`} {
		b.wantJSON("assign_member", `{}`, `{"convoId":"7","memberId":null,"unassigned":true}`)
		testutil.Equal(t, "after unassigning", "", assignee())
		b.wantJSON("assign_member", args, `{"convoId":"7","memberId":"m1","memberName":"Ada Park","assigned":true}`)
	}
	for args, want := range map[string]string{
		`{"memberId":"m9"}`: "Member not found", `{"email":"x@acme.example"}`: "Member not found",
		`{"memberId":"m2"}`: "Member is not active", `{"email":"bo@acme.example"}`: "Member is not active",
	} {
		testutil.Equal(t, args, want, b.failure("assign_member", args))
	}
	testutil.Contains(t, b.failure("assign_member", `{"member_id":"m1"}`), "memberId")
	testutil.Equal(t, "after failures", "m1", assignee())
}

func TestListConversations(t *testing.T) {
	b := memoryBot(t)
	b.start(conversation.Conversation{ID: "live"})
	testutil.Equal(t, "only real ones", "No test conversations found.", call[string](b, "list_conversations", nil))
	for i := 1; i <= 25; i++ {
		b.start(conversation.Conversation{ID: fmt.Sprintf("c%02d", i), Test: true, Created: day(i)}, "first", "a\n- b "+strings.Repeat("é", 200))
	}
	last := "a - b " + strings.Repeat("é", 94)
	testutil.Equal(t, "a page",
		"- c24 | updatedAt: 2026-03-24T12:00:00.000Z | "+last+"\n- c23 | updatedAt: 2026-03-23T12:00:00.000Z | "+last+"\nPagination: before=c24 after=c23",
		call[string](b, "list_conversations", `{"limit":2,"after":"c25"}`))

	call[object](b, "send_message", `{"convoId":"c10","text":"now the latest"}`)
	line := regexp.MustCompile(`(?m)^- (\w+) \|.*\n`)
	for args, want := range map[string]string{
		`{"limit":2}`:                                       "c10 c25 Pagination: before=(none) after=c25",
		`{"limit":2,"before":"c23"}`:                        "c25 c24 Pagination: before=c25 after=c24",
		`{"limit":2,"before":"c25"}`:                        "c10 Pagination: before=(none) after=c10",
		`{"after":"c02"}`:                                   "c01 Pagination: before=c01 after=(none)",
		`{"after":"c01"}`:                                   "No test conversations found.",
		`{"limit":2,"sort":"createdAt_asc"}`:                "c01 c02 Pagination: before=(none) after=c02",
		`{"limit":2,"sort":"createdAt_desc","after":"c12"}`: "c11 c10 Pagination: before=c11 after=c10",
		`{"sort":"updatedAt_asc","after":"c25"}`:            "c10 Pagination: before=c10 after=(none)",
		`{"search":"c07"}`:                                  "c07 Pagination: before=(none) after=(none)",
		`{"search":"5","limit":2}`:                          "c25 c15 Pagination: before=(none) after=c15",
		`{"search":"5","after":"c15"}`:                      "c05 Pagination: before=c05 after=(none)",
		`{"search":"live"}`:                                 "No test conversations found.",
	} {
		testutil.Equal(t, args, want, line.ReplaceAllString(call[string](b, "list_conversations", args), "$1 "))
	}
	testutil.Equal(t, "lines by default", 20, strings.Count(call[string](b, "list_conversations", nil), "\n"))
	testutil.Equal(t, "any limit is accepted", 25, strings.Count(call[string](b, "list_conversations", `{"limit":1000000000}`), "\n"))
	testutil.Contains(t, b.failure("list_conversations", `{"sort":"name_asc"}`), "createdAt_asc")
	testutil.Contains(t, b.failure("list_conversations", `{"after":"c01","before":"c02"}`), "not both")
	testutil.Equal(t, "an unknown cursor", "Conversation x not found", b.failure("list_conversations", `{"after":"x"}`))
}

func TestALongSearchGoesOnFromItsCursor(t *testing.T) {
	b := memoryBot(t)
	for i := range 51_000 {
		b.start(conversation.Conversation{ID: fmt.Sprintf("c%05d", i), Test: true, Created: day(1)})
	}
	testutil.Contains(t, call[string](b, "list_conversations", `{"search":"c00007"}`), "- c00007 |")
	first := call[string](b, "list_conversations", `{"search":"c0000"}`)
	testutil.Contains(t, first, "No match yet")
	_, cursor, _ := strings.Cut(first, "after=")
	testutil.Equal(t, "lines", 10, strings.Count(call[string](b, "list_conversations", object{"search": "c0000", "after": cursor}), "- c0000"))
	testutil.Equal(t, "the longest page", 5000, strings.Count(call[string](b, "list_conversations", `{"limit":51000}`), "\n"))
}

func TestRegisterWebhook(t *testing.T) {
	b := memoryBot(t) // nothing delivers here, so no address is contacted
	got := call[object](b, "register_webhook", object{"url": "https://bot.example/hook", "events": webhook.EventTypes()})
	sub := testutil.Must(b.store.Conversations().Webhooks().List(t.Context()))(t)[0]
	testutil.Equal(t, "result", object{
		"subscriptionId": sub.ID, "url": "https://bot.example/hook", "secret": got["secret"], "active": true,
		"events": []any{
			"message.created", "message.updated", "message.removed", "conversation.created", "conversation.state_changed",
			"conversation.assigned", "conversation.tags_updated", "conversation.removed", "customer.created",
		},
	}, got)
	if secret := fmt.Sprint(got["secret"]); !regexp.MustCompile(`^whsec_[0-9a-f]{48}$`).MatchString(secret) || sub.Secret != "" {
		t.Errorf("got the secret %q, and then %q; want it once", secret, sub.Secret)
	}
	for args, want := range map[string]string{
		`{"url":"http://bot.example","events":["message.created"]}`: "HTTPS",
		`{"url":"https://localhost","events":["message.created"]}`:  "not a public",
		`{"url":"https://bot.example","events":["order.paid"]}`:     "message.created",
		`{"url":"https://bot.example","events":[]}`:                 "events",
	} {
		testutil.Contains(t, b.failure("register_webhook", args), want)
	}
}

func TestAnUnknownKeyDoesNotUnassign(t *testing.T) {
	b := memoryBot(t)
	tom := testutil.Must(b.store.Conversations().PutMember(t.Context(), conversation.Member{FirstName: "Tom"}))(t)
	id := b.start(conversation.Conversation{MemberID: tom.ID})
	testutil.Contains(t, b.failure("assign_member", object{"convoId": id, "assignee": "ines"}), "assignee", "memberId")
	testutil.Equal(t, "the member", tom.ID, testutil.Must(b.store.Conversations().Conversation(t.Context(), id))(t).MemberID)
}
