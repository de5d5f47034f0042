package support

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/tool"
)

// conversationID returns the id that was passed, or else the header's.
func conversationID(ctx context.Context, passed string) (string, error) {
	id := cmp.Or(passed, currentConversation(ctx))
	if id == "" {
		return "", tool.Errorf("convoId is required. Pass it, or send the %s header.", webhook.ConversationHeader)
	}
	return id, nil
}

const sendDescription = "Send your reply to the customer, as the store's bot. " +
	"This is the only tool whose text the customer sees, so call it once your answer is ready."

type sendArgs struct {
	ConvoID string `json:"convoId" jsonschema:"minLength=1" jsonschema_description:"The conversation's id, exactly as you got it."`
	Text    string `json:"text" jsonschema_description:"What to say."`
	Topic   string `json:"topic,omitempty" jsonschema:"default=General inquiry,maxLength=500" jsonschema_description:"What the exchange is about, such as Product inquiry or Order status."`
}

type sendResult struct {
	MessageID string `json:"messageId"`
	ConvoID   string `json:"convoId"`
	Saved     bool   `json:"saved"`
}

func sendMessage(ctx context.Context, s *storetools.Store, a sendArgs) (*sendResult, error) {
	m, err := s.Conversations().Post(ctx, a.ConvoID, conversation.Message{From: conversation.FromBot, Text: a.Text, Topic: a.Topic})
	if err != nil {
		return nil, err
	}
	return &sendResult{m.ID, a.ConvoID, true}, nil
}

const noteDescription = "Leave a note on a conversation for the store's team. The customer never sees it."

type noteArgs struct {
	ConvoID string `json:"convoId,omitempty" jsonschema_description:"The conversation's id. By default, the one in the X-Chatty-Convo-Id header."`
	Text    string `json:"text" jsonschema_description:"The note."`
}

type noteResult struct {
	NoteID  string `json:"noteId"`
	ConvoID string `json:"convoId"`
	Saved   bool   `json:"saved"`
}

func addNote(ctx context.Context, s *storetools.Store, a noteArgs) (*noteResult, error) {
	id, err := conversationID(ctx, a.ConvoID)
	if err != nil {
		return nil, err
	}
	note, err := s.Conversations().AddNote(ctx, id, conversation.Message{From: conversation.FromBot, Text: a.Text})
	if err != nil {
		return nil, err
	}
	return &noteResult{note.ID, id, true}, nil
}

const tagsDescription = "Replace all the tags of a conversation. To add one, send it together with those that should stay."

type tagsArgs struct {
	ConvoID string   `json:"convoId,omitempty" jsonschema_description:"The conversation's id. By default, the one in the X-Chatty-Convo-Id header."`
	Tags    []string `json:"tags" jsonschema_description:"Every tag that it should have. The first 100 are kept, each cut to 50 characters. New tags are created."`
}

type tagsResult struct {
	ConvoID string   `json:"convoId"`
	Tags    []string `json:"tags"`
	Saved   bool     `json:"saved"`
}

func updateTags(ctx context.Context, s *storetools.Store, a tagsArgs) (*tagsResult, error) {
	id, err := conversationID(ctx, a.ConvoID)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(a.Tags, func(tag string) bool { return strings.TrimSpace(tag) != "" }) {
		return nil, tool.Errorf("No valid tags provided")
	}
	tags, err := s.Conversations().SetTags(ctx, id, a.Tags)
	if err != nil {
		return nil, err
	}
	return &tagsResult{id, tags, true}, nil
}
