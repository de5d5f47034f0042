package support

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/tool"
)

const conversationsDescription = "List the store's test conversations as text, one a line, with the cursors for the pages around them."

type conversationsArgs struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"type=number,default=20,minimum=1" jsonschema_description:"How many to list. Ask for no more than you can read. A page has at most 5000."`
	After  string `json:"after,omitempty" jsonschema_description:"Get the page after the conversation with this id."`
	Before string `json:"before,omitempty" jsonschema_description:"Get the page before the conversation with this id."`
	Sort   string `json:"sort,omitempty" jsonschema:"default=updatedAt_desc" jsonschema_description:"updatedAt or createdAt, followed by _asc or _desc."`
	Search string `json:"search,omitempty" jsonschema_description:"A conversation's id, or a part of it."`
}

const maxListed = 5000 // as in the tag of Limit

func listConversations(ctx context.Context, s *storetools.Store, a conversationsArgs) (tool.Text, error) {
	page, err := s.Conversations().List(ctx, conversation.Query{
		TestOnly: true, Sort: conversation.Sort(a.Sort), Limit: min(a.Limit, maxListed), After: a.After, Before: a.Before, Search: strings.TrimSpace(a.Search),
	})
	if err != nil || len(page.Conversations) == 0 && page.Before+page.After == "" {
		return "No test conversations found.", err
	}
	var b strings.Builder
	if len(page.Conversations) == 0 {
		b.WriteString("No match yet, but there are more conversations to search. Repeat the call with the cursor below.\n")
	}
	for _, c := range page.Conversations {
		// A customer's line breaks must not start lines of the list.
		last := strings.Join(strings.Fields(c.LastMessage), " ")
		fmt.Fprintf(&b, "- %s | updatedAt: %s | %s\n", c.ID, c.Updated.Format("2006-01-02T15:04:05.000Z07:00"), cmp.Or(last, "(no messages)"))
	}
	fmt.Fprintf(&b, "Pagination: before=%s after=%s", cmp.Or(page.Before, "(none)"), cmp.Or(page.After, "(none)"))
	return tool.Text(b.String()), nil
}

// Conversations returns the handler for GET /chat/conversations, which lists the
// conversations of the key's store as {"conversations", "before", "after"}.
//
// Its query parameters are limit (at most 1,000), after, before, sort, search, state
// and tag, as in [conversation.Query], and test=true for test conversations only. A
// repeated tag asks for all of them. A filtered page can be short or empty and still
// have a cursor; see [conversation.Desk.List].
func (g *Gate) Conversations() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		page, refusal := g.listConversations(r)
		if refusal != nil {
			for name, values := range refusal.Header {
				w.Header()[name] = values
			}
			w.WriteHeader(refusal.Status)
			_ = json.NewEncoder(w).Encode(map[string]string{"error": refusal.Message})
			return
		}
		_ = json.NewEncoder(w).Encode(struct {
			Conversations []conversation.Conversation `json:"conversations"`
			Before        string                      `json:"before,omitempty"`
			After         string                      `json:"after,omitempty"`
		}(*page))
	})
}

func (g *Gate) listConversations(r *http.Request) (*conversation.Page, *tool.Error) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return nil, &tool.Error{Message: "Use GET.", Status: http.StatusMethodNotAllowed, Header: http.Header{"Allow": {"GET, HEAD"}}}
	}
	_, store, refusal := g.open(r.Context(), r.Header)
	if refusal != nil {
		return nil, refusal
	}
	if !hasDesk(store) {
		return nil, &tool.Error{Message: "The store keeps no conversations.", Status: http.StatusNotFound}
	}
	q := r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(q.Get("limit"), "20"))
	if err != nil || limit < 1 || limit > 1000 {
		return nil, &tool.Error{Message: "limit must be a whole number from 1 to 1000.", Status: http.StatusBadRequest}
	}
	page, err := store.Conversations().List(r.Context(), conversation.Query{
		TestOnly: q.Get("test") == "true",
		Sort:     conversation.Sort(q.Get("sort")),
		Limit:    limit,
		After:    q.Get("after"),
		Before:   q.Get("before"),
		Search:   q.Get("search"),
		State:    conversation.State(q.Get("state")),
		Tags:     q["tag"],
	})
	if public, ok := errors.AsType[*catalog.Error](err); ok {
		return nil, &tool.Error{Message: public.Message, Status: http.StatusBadRequest}
	} else if err != nil {
		return nil, unavailable(r.Context(), store.Log(), err)
	}
	return page, nil
}
