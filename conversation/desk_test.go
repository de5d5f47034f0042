package conversation_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/testutil"
)

func errOf[T any](_ T, err error) error { return err }

func said(id, text string) conversation.Message {
	return conversation.Message{ID: id, From: conversation.FromCustomer, Text: text}
}

func dump(t *testing.T, db record.DB) []record.Record {
	return testutil.Must(db.List(t.Context(), record.Range{}))(t)
}

func TestEditAndRemove(t *testing.T) {
	ctx, db := t.Context(), memory.NewRecords()
	desk := conversation.NewDesk(db, "acme")
	testutil.Must(desk.Start(ctx, conversation.Conversation{ID: "c", Test: true}, said("a", "one"), said("b", "two"), said("c", "three")))(t)
	testutil.Must(desk.AddNote(ctx, "c", said("a", "a note")))(t)
	for _, step := range []struct {
		do   func() error
		want string
	}{
		{func() error { return desk.EditMessage(ctx, "c", "a", "1") }, "1 two three | three"},
		{func() error { return desk.EditMessage(ctx, "c", "c", "3") }, "1 two 3 | 3"},
		{func() error { return desk.RemoveMessage(ctx, "c", "b") }, "1 3 | 3"},
		{func() error { return desk.RemoveMessage(ctx, "c", "c") }, "1 | 1"},
		{func() error { return errOf(desk.Post(ctx, "c", said("b", "again"))) }, "1 again | again"},
		{func() error { return desk.RemoveMessage(ctx, "c", "a") }, "again | again"},
	} {
		testutil.Check(t, step.do())
		var texts []string
		for _, m := range testutil.Must(desk.Messages(ctx, "c"))(t) {
			texts = append(texts, m.Text)
		}
		testutil.Equal(t, "messages, and the last", step.want, strings.Join(texts, " ")+" | "+testutil.Must(desk.Conversation(ctx, "c"))(t).LastMessage)
	}
	testutil.Check(t, desk.Remove(ctx, "c"))
	testutil.Equal(t, "records left behind", nil, dump(t, db))
}

func TestRefusalsChangeNothing(t *testing.T) {
	ctx, db := t.Context(), memory.NewRecords()
	desk, other := conversation.NewDesk(db, "acme"), conversation.NewDesk(db, "other")
	testutil.Must(desk.Webhooks().Add(ctx, "https://bot.example", webhook.EventTypes(), nil))(t) // so that a stray event would show
	testutil.Must(desk.PutMember(ctx, conversation.Member{ID: "m", Email: "m@acme.example"}))(t)
	testutil.Must(desk.Start(ctx, conversation.Conversation{ID: "c"}, said("a", "Hello")))(t)
	before := dump(t, db)

	type c = conversation.Conversation
	type settings = conversation.Settings
	invalid := &catalog.Error{Code: catalog.CodeInvalid}
	set := func(s settings) error { return desk.UpdateSettings(ctx, func(to *settings) { *to = s }) }
	for _, tt := range []struct {
		reason    string
		got, want error
	}{
		{"a start again", errOf(desk.Start(ctx, c{ID: "c"})), conversation.ErrExists},
		{"a message again", errOf(desk.Post(ctx, "c", said("a", "Hello"))), conversation.ErrExists},
		{"an id unfit for a header", errOf(desk.Start(ctx, c{ID: "a\nb"})), invalid},
		{"a bad second message", errOf(desk.Start(ctx, c{}, said("", "Fine"), said("", " "))), invalid},
		{"an unknown assignee", errOf(desk.Start(ctx, c{MemberID: "x"})), catalog.ErrNotFound},
		{"no sender", errOf(desk.Post(ctx, "c", conversation.Message{Text: "Hi"})), invalid},
		{"too long a text", errOf(desk.Post(ctx, "c", said("", strings.Repeat("é", 100_001)))), invalid},
		{"an unknown state", desk.SetState(ctx, "c", "done"), invalid},
		{"an unknown message", desk.EditMessage(ctx, "c", "x", "Hi"), catalog.ErrNotFound},
		{"a member's address twice", errOf(desk.PutMember(ctx, conversation.Member{Email: "M@acme.example"})), invalid},
		{"the state that it has", desk.SetState(ctx, "c", conversation.Open), nil},

		{"another shop reads", errOf(other.Messages(ctx, "c")), conversation.ErrOtherShop},
		{"reads notes", errOf(other.Notes(ctx, "c")), conversation.ErrOtherShop},
		{"edits", other.EditMessage(ctx, "c", "a", "Hi"), conversation.ErrOtherShop},
		{"removes a message", other.RemoveMessage(ctx, "c", "a"), conversation.ErrOtherShop},
		{"closes", other.SetState(ctx, "c", conversation.Closed), conversation.ErrOtherShop},
		{"removes a member", other.RemoveMember(ctx, "m"), conversation.ErrOtherShop},

		{"an unknown plan", set(settings{Plan: "gold"}), invalid},
		{"feature", set(settings{Switches: map[conversation.Feature]bool{"carts": true}}), invalid},
		{"feature of a plan", set(settings{Plans: map[conversation.Plan][]conversation.Feature{"gold": {"carts"}}}), invalid},
		{"a handover that files", set(settings{Handover: conversation.Flow{Method: conversation.ByRequest}}), invalid},
		{"time zone", set(settings{TimeZone: "Paris"}), invalid},
		{"time of day", set(settings{Hours: []conversation.Hours{{From: "9am", To: "17:00"}}}), invalid},
		{"issue", set(settings{AfterSale: map[conversation.Issue]conversation.Flow{"refund": {}}}), invalid},
		{"a link to nowhere", set(settings{Handover: conversation.Flow{Method: conversation.ByLink}}), invalid},
	} {
		if !errors.Is(tt.got, tt.want) {
			t.Errorf("%s: got %v, want %#v", tt.reason, tt.got, tt.want)
		}
	}
	testutil.Equal(t, "records", before, dump(t, db))

	testutil.Check(t, desk.RemoveMember(ctx, "m"))
	testutil.Equal(t, "members left", 0, len(testutil.Must(desk.Members(ctx))(t)))
	testutil.Must(other.PutMember(ctx, conversation.Member{ID: "m"}))(t)
}

func TestShopsShareIDs(t *testing.T) {
	ctx, db := t.Context(), memory.NewRecords()
	shops := []string{"a", "b", "c"}
	for _, shop := range shops {
		desk := conversation.NewDesk(db, shop)
		testutil.Must(desk.PutMember(ctx, conversation.Member{ID: "sam", LastName: shop}))(t)
		testutil.Must(desk.Start(ctx, conversation.Conversation{ID: "1001"}))(t)
		testutil.Must(desk.Post(ctx, "1001", said("m", shop)))(t)
		testutil.Equal(t, "a second start", conversation.CodeExists, catalog.CodeOf(errOf(desk.Start(ctx, conversation.Conversation{ID: "1001"}))))
	}
	for i, shop := range shops { // the first to have the ids gives them up first
		desk := conversation.NewDesk(db, shop)
		listed := testutil.Must(desk.List(ctx, conversation.Query{}))(t).Conversations
		testutil.Equal(t, "its own", fmt.Sprint(1, shop, shop), fmt.Sprint(len(listed), listed[0].LastMessage, testutil.Must(desk.Assign(ctx, "1001", "sam"))(t).LastName))
		testutil.Check(t, desk.Remove(ctx, "1001"))
		testutil.Check(t, desk.RemoveMember(ctx, "sam"))
		want := conversation.CodeOtherShop
		if i == len(shops)-1 {
			want = catalog.CodeNotFound
		}
		testutil.Equal(t, "the conversation afterwards", want, catalog.CodeOf(errOf(desk.Conversation(ctx, "1001"))))
		testutil.Equal(t, "the member afterwards", want, catalog.CodeOf(desk.RemoveMember(ctx, "sam")))
	}
	testutil.Equal(t, "records left behind, which are the empty teams", len(shops), len(dump(t, db)))
}

// countingDB counts the records that lists return.
type countingDB struct {
	record.DB
	listed int
}

func (db *countingDB) List(ctx context.Context, r record.Range) ([]record.Record, error) {
	records, err := db.DB.List(ctx, r)
	db.listed += len(records)
	return records, err
}

func TestLongLists(t *testing.T) {
	db := &countingDB{DB: memory.NewRecords()}
	desk := conversation.NewDesk(db, "acme")
	for i := range 1200 {
		testutil.Must(desk.Start(t.Context(), conversation.Conversation{ID: fmt.Sprintf("c%04d", i), Test: i%100 == 0, Tags: []string{fmt.Sprint(i % 400)}}))(t)
	}
	for _, tt := range []struct {
		query         conversation.Query
		found, listed int
	}{
		{conversation.Query{After: "c0600"}, 20, 21},
		{conversation.Query{TestOnly: true, Limit: 5}, 5, 6},
		{conversation.Query{Search: "c0003"}, 1, 0},
		{conversation.Query{Search: "c000"}, 10, 1200},
		{conversation.Query{Tags: []string{"7"}}, 3, 1200},
		{conversation.Query{State: conversation.Open}, 20, 21},
		{conversation.Query{Limit: 5000}, 1200, 1200},
	} {
		db.listed = 0
		page := testutil.Must(desk.List(t.Context(), tt.query))(t)
		testutil.Equal(t, fmt.Sprintf("%+v: found and listed", tt.query), [2]int{tt.found, tt.listed}, [2]int{len(page.Conversations), db.listed})
	}
}

func TestAFilteredListStopsAndGoesOn(t *testing.T) {
	db := &countingDB{DB: memory.NewRecords()}
	desk := conversation.NewDesk(db, "acme")
	for i := range 12_000 {
		c := conversation.Conversation{ID: fmt.Sprintf("c%05d", i), Created: time.Unix(int64(i+1), 0)}
		if i%11_000 == 7 {
			c.Tags = []string{"vip"}
		}
		testutil.Must(desk.Start(t.Context(), c))(t)
	}
	var pages []string
	for q := (conversation.Query{Tags: []string{"vip"}}); len(pages) == 0 || q.After != ""; {
		db.listed = 0
		page := testutil.Must(desk.List(t.Context(), q))(t)
		if db.listed > 5500 {
			t.Errorf("a page read %d conversations", db.listed)
		}
		var ids string
		for _, c := range page.Conversations {
			ids += c.ID
		}
		pages, q.After = append(pages, ids), page.After
	}
	testutil.Equal(t, "pages", []string{"c11007", "", "c00007"}, pages)
}

func TestListFollowsTagsAndStates(t *testing.T) {
	ctx, desk := t.Context(), conversation.NewDesk(memory.NewRecords(), "acme")
	for _, id := range []string{"a", "b", "c"} {
		testutil.Must(desk.Start(ctx, conversation.Conversation{ID: id, Tags: []string{"closed"}}))(t)
	}
	testutil.Must(desk.SetTags(ctx, "a", []string{`12" é`, "vip"}))(t)
	testutil.Check(t, desk.SetState(ctx, "b", conversation.Closed))
	for _, sort := range []conversation.Sort{conversation.LeastRecentlyUpdated, conversation.Oldest} {
		for want, q := range map[string]conversation.Query{
			"a": {Tags: []string{"vip", `12" é`}}, "b": {State: conversation.Closed},
			"c": {State: conversation.Open, Tags: []string{"closed"}}, "": {Tags: []string{"vi"}},
		} {
			q.Sort = sort
			var got string
			for _, c := range testutil.Must(desk.List(ctx, q))(t).Conversations {
				got += c.ID
			}
			testutil.Equal(t, fmt.Sprint(q), want, got)
		}
	}
}

func TestBusinessHours(t *testing.T) {
	weekdays := conversation.Hours{Days: []time.Weekday{1, 2, 3, 4, 5}, From: "9:00", To: "17:00"}
	fridayNight := conversation.Hours{Days: []time.Weekday{time.Friday}, From: "22:00", To: "06:00"}
	for _, tt := range []struct {
		reason string
		hours  []conversation.Hours
		now    string
		opens  string // empty if open
	}{
		{"no hours", nil, "2026-03-08T03:00:00-04:00", ""},
		{"the first minute", []conversation.Hours{weekdays}, "2026-03-06T14:00:00Z", ""},
		{"open by UTC only", []conversation.Hours{weekdays}, "2026-03-06T10:00:00Z", "2026-03-06T09:00:00-05:00"},
		{"closing time, before the clocks change", []conversation.Hours{weekdays}, "2026-03-06T17:00:00-05:00", "2026-03-09T09:00:00-04:00"},
		{"the nearest span", []conversation.Hours{weekdays, fridayNight}, "2026-03-06T18:00:00-05:00", "2026-03-06T22:00:00-05:00"},
		{"past midnight", []conversation.Hours{fridayNight}, "2026-03-07T05:59:00-05:00", ""},
		{"a week on", []conversation.Hours{{Days: []time.Weekday{time.Friday}, From: "09:00", To: "10:00"}}, "2026-01-30T11:00:00-05:00", "2026-02-06T09:00:00-05:00"},
		{"the whole of a 25-hour day", []conversation.Hours{{Days: []time.Weekday{time.Sunday}, From: "00:00", To: "24:00"}}, "2026-11-01T23:30:00-05:00", ""},
	} {
		desk := conversation.NewDesk(memory.NewRecords(), "acme")
		testutil.Check(t, desk.UpdateSettings(t.Context(), func(s *conversation.Settings) { s.TimeZone, s.Hours = "America/New_York", tt.hours }))
		r := testutil.Must(desk.Respond(t.Context(), conversation.Request{Time: testutil.Must(time.Parse(time.RFC3339, tt.now))(t)}))(t)
		testutil.Equal(t, tt.reason, fmt.Sprint(tt.opens == "", cmp.Or(tt.opens, "0001-01-01T00:00:00Z")), fmt.Sprint(r.Open, r.Opens.Format(time.RFC3339)))
	}
}
