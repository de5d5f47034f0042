package backendtest

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
)

var conversationChecks = []check{
	{"ConcurrentMessages", checkConcurrentMessages},
	{"OneStart", checkOneStart},
	{"Pages", checkConversationPages},
	{"OtherShop", checkOtherShop},
}

func said(text string) conversation.Message {
	return conversation.Message{From: conversation.FromCustomer, Text: text}
}

func checkConcurrentMessages(t *testing.T, s *storetools.Store) {
	desk, ctx := s.Conversations(), t.Context()
	id := testutil.Must(desk.Start(ctx, conversation.Conversation{}))(t).ID
	testutil.Together(t, 20, func(i int) error {
		_, err := desk.Post(ctx, id, said(fmt.Sprint("é\x00", i)))
		return err
	})
	messages := testutil.Must(desk.Messages(ctx, id))(t)
	page := testutil.Must(desk.List(ctx, conversation.Query{}))(t)
	if len(messages) != 20 || len(page.Conversations) != 1 {
		t.Fatalf("got %d messages in %d conversations, want 20 in 1", len(messages), len(page.Conversations))
	}
	testutil.Equal(t, "last message", messages[19].Text, page.Conversations[0].LastMessage)
}

func checkOneStart(t *testing.T, s *storetools.Store) {
	var started atomic.Int32
	testutil.Together(t, 8, func(int) error {
		_, err := s.Conversations().Start(t.Context(), conversation.Conversation{ID: "1"}, said("Hello"))
		if errors.Is(err, conversation.ErrExists) {
			return nil
		}
		started.Add(1)
		return err
	})
	testutil.Equal(t, "starts that took effect", 1, started.Load())
	testutil.Equal(t, "messages", 1, len(testutil.Must(s.Conversations().Messages(t.Context(), "1"))(t)))
}

func checkConversationPages(t *testing.T, s *storetools.Store) {
	desk, ctx := s.Conversations(), t.Context()
	// With equal times the ids decide, in byte order whatever a database's collation.
	ids := []string{"10", "9", "B", "Z", "_x", "a", "b"}
	for _, id := range ids {
		testutil.Must(desk.Start(ctx, conversation.Conversation{ID: id, Created: Data().Products[0].Created}))(t)
	}
	var forward, backward []string
	for q := (conversation.Query{Sort: conversation.Oldest, Limit: 2}); len(forward) <= len(ids); {
		page := testutil.Must(desk.List(ctx, q))(t)
		forward = append(forward, conversationIDs(page)...)
		if q.After = page.After; q.After == "" {
			break
		}
	}
	for q := (conversation.Query{Sort: conversation.Oldest, Limit: 2, Before: "b"}); q.Before != "" && len(backward) <= len(ids); {
		page := testutil.Must(desk.List(ctx, q))(t)
		backward, q.Before = slices.Concat(conversationIDs(page), backward), page.Before
	}
	testutil.Equal(t, "paging forward", ids, forward)
	testutil.Equal(t, "paging back from the last", ids[:6], backward)
}

func conversationIDs(page *conversation.Page) []string {
	var ids []string
	for _, c := range page.Conversations {
		ids = append(ids, c.ID)
	}
	return ids
}

func checkOtherShop(t *testing.T, s *storetools.Store) {
	ctx := t.Context()
	id := testutil.Must(s.Conversations().Start(ctx, conversation.Conversation{}, said("Hello")))(t).ID
	other := conversation.NewDesk(s.Records, s.Shop.ID+"2")
	if err := other.Remove(ctx, id); !errors.Is(err, conversation.ErrOtherShop) {
		t.Errorf("removing another shop's conversation: got %v, want conversation.ErrOtherShop", err)
	}
	testutil.Equal(t, "the other shop's list", nil, conversationIDs(testutil.Must(other.List(ctx, conversation.Query{}))(t)))
	if err := s.Conversations().Remove(ctx, id); err != nil {
		t.Fatal(err)
	}
	_, err := s.Conversations().Messages(ctx, id)
	notFound(t, "a removed conversation", err)
}
