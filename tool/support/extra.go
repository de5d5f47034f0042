package support

import (
	"cmp"
	"context"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// ExtraTools returns two tools that the reference lacks, to be registered beside
// [Tools] with the same source. get_conversation reads a conversation's messages,
// notes, tags, assignee and requests, and close_conversation closes it.
//
// They let a bot read the team's notes, so leave them out for a bot that must not.
func ExtraTools(source storetools.Source) []*tool.Tool {
	stores := toolset.From(source)
	desk := stores.Needs(hasDesk)
	return withDefaults(source,
		tool.New("get_conversation", readDescription, toolset.Bind(stores, readConversation), desk, tool.Title("Read a conversation")),
		tool.New("close_conversation", closeDescription, toolset.Bind(stores, closeConversation), desk, tool.Title("Close a conversation"), tool.Not(tool.ReadOnly)),
	)
}

const readDescription = "Read a conversation: its latest messages, tags, assignee, after-sale requests, and the team's notes, which the customer must not see. " +
	"Call it before update_tags, to keep the tags that are there."

type readArgs struct {
	ConvoID string `json:"convoId,omitempty" jsonschema_description:"The conversation's id. By default, the one in the X-Chatty-Convo-Id header."`
	Before  string `json:"before,omitempty" jsonschema_description:"The id of a message or note, to get those before it."`
}

type transcript struct {
	ConvoID  string                `json:"convoId"`
	State    conversation.State    `json:"state"`
	Customer conversation.Customer `json:"customer,omitzero"`
	Tags     []string              `json:"tags"`
	MemberID *string               `json:"memberId"`
	Member   string                `json:"memberName,omitempty"`
	Requests []requestView         `json:"requests,omitempty"`
	Messages []message             `json:"messages"`
	Notes    []message             `json:"notes"`
	Note     string                `json:"note,omitempty"`
}

type message struct {
	ID      string              `json:"id"`
	From    conversation.Sender `json:"from"`
	Text    string              `json:"text"`
	Created string              `json:"createdAt"`
}

// A threadItem is a message or a note. The two are paged as one list.
type threadItem struct {
	conversation.Message
	isNote bool
}

func readConversation(ctx context.Context, s *storetools.Store, a readArgs) (any, error) {
	id, err := conversationID(ctx, a.ConvoID)
	if err != nil {
		return nil, err
	}
	r, err := describeConversation(ctx, s, id)
	if err != nil {
		return nil, err
	}
	items, err := threadOf(ctx, s.Conversations(), id)
	if err != nil {
		return nil, err
	}
	if a.Before != "" {
		i := slices.IndexFunc(items, func(item threadItem) bool { return item.ID == a.Before })
		if i < 0 {
			return nil, tool.Errorf("Message %.200s not found", a.Before)
		}
		items = items[:i]
	}
	const mostItems, longest = 200, 2500 // so that one fits, however it is escaped
	return toolset.Fit(min(len(items), mostItems), func(k int) any {
		r.Messages, r.Notes = []message{}, []message{}
		shown := items[len(items)-k:]
		for _, item := range shown {
			m := message{item.ID, item.From, toolset.Clip(item.Text, longest), localTime(&s.Shop, item.Created)}
			if item.isNote {
				r.Notes = append(r.Notes, m)
			} else {
				r.Messages = append(r.Messages, m)
			}
		}
		if k > 0 {
			r.Note = leftOut(ctx, len(items)-k, "To get the earlier messages and notes, pass "+shown[0].ID+" as before.")
		}
		return r
	})
}

func describeConversation(ctx context.Context, s *storetools.Store, id string) (*transcript, error) {
	c, err := s.Conversations().Conversation(ctx, id)
	if err != nil {
		return nil, err
	}
	r := &transcript{ConvoID: id, State: c.State, Customer: c.Customer, Tags: nonBlank(c.Tags)}
	if c.MemberID != "" {
		team, err := s.Conversations().Members(ctx)
		if err != nil {
			return nil, err
		}
		r.MemberID = &c.MemberID
		if i := slices.IndexFunc(team, func(m conversation.Member) bool { return m.ID == c.MemberID }); i >= 0 {
			r.Member = cmp.Or(team[i].Name(), team[i].Email)
		}
	}
	requests, err := s.RequestService().List(ctx, conversation.RequestQuery{ConversationID: id, Limit: 30})
	for i := range requests {
		r.Requests = append(r.Requests, showRequest(&requests[i]))
	}
	return r, err
}

// threadOf merges a conversation's messages and notes by time, and keeps the order of each.
func threadOf(ctx context.Context, desk *conversation.Desk, id string) ([]threadItem, error) {
	messages, err := desk.Messages(ctx, id)
	if err != nil {
		return nil, err
	}
	notes, err := desk.Notes(ctx, id)
	items := make([]threadItem, 0, len(messages)+len(notes))
	for len(messages)+len(notes) > 0 {
		if len(messages) == 0 || len(notes) > 0 && notes[0].Created.Before(messages[0].Created) {
			items, notes = append(items, threadItem{notes[0], true}), notes[1:]
		} else {
			items, messages = append(items, threadItem{messages[0], false}), messages[1:]
		}
	}
	return items, err
}

const closeDescription = "Close a conversation that needs nothing more. It opens again when the customer writes."

type closeArgs struct {
	ConvoID string `json:"convoId,omitempty" jsonschema_description:"The conversation's id. By default, the one in the X-Chatty-Convo-Id header."`
}

type closeResult struct {
	ConvoID string             `json:"convoId"`
	State   conversation.State `json:"state"`
	Saved   bool               `json:"saved"`
}

func closeConversation(ctx context.Context, s *storetools.Store, a closeArgs) (*closeResult, error) {
	id, err := conversationID(ctx, a.ConvoID)
	if err != nil {
		return nil, err
	}
	return &closeResult{id, conversation.Closed, true}, s.Conversations().SetState(ctx, id, conversation.Closed)
}
