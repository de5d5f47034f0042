package conversation

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A Query selects a page of conversations.
type Query struct {
	TestOnly bool
	Sort     Sort // by default [RecentlyUpdated]
	Limit    int  // zero means 20

	// State and Tags keep the conversations that are in that state and have all those
	// tags. They take a scan of the shop's index, which ends when the page is full.
	State State
	Tags  []string

	// After or Before is the id of the conversation that the page follows or
	// precedes, wherever that conversation now stands in the order.
	After, Before string

	// Search is a whole id, which finds that conversation alone, or else a part
	// of ids, which takes a scan of the shop's index.
	Search string
}

// Sort is an order of conversations.
type Sort string

// The orders.
const (
	RecentlyUpdated      Sort = "updatedAt_desc"
	LeastRecentlyUpdated Sort = "updatedAt_asc"
	Newest               Sort = "createdAt_desc"
	Oldest               Sort = "createdAt_asc"
)

// A Page is a run of conversations.
type Page struct {
	Conversations []Conversation

	// Before and After are the values for a [Query] that asks for the page on
	// that side. Each is empty if there is none.
	Before, After string
}

// An index is a shop's conversations, or its test conversations, by one time.
type index struct {
	shop      string
	testOnly  bool
	byCreated bool
}

func (x index) prefix() string {
	scope, field := "all", "updated"
	if x.testOnly {
		scope = "test"
	}
	if x.byCreated {
		field = "created"
	}
	return record.Prefix("conversation-index", x.shop, scope, field)
}

func (x index) key(c *Conversation) string {
	t := c.Updated
	if x.byCreated {
		t = c.Created
	}
	return x.prefix() + record.Key(record.Time(t), c.ID)
}

func (s *stored) indexKeys() []string {
	var keys []string
	for _, byCreated := range []bool{false, true} {
		keys = append(keys, index{s.Shop, false, byCreated}.key(&s.Conversation))
		if s.Test {
			keys = append(keys, index{s.Shop, true, byCreated}.key(&s.Conversation))
		}
	}
	return keys
}

// List returns a page of the shop's conversations.
func (d *Desk) List(ctx context.Context, q Query) (*Page, error) {
	q.Sort, q.Limit = cmp.Or(q.Sort, RecentlyUpdated), cmp.Or(q.Limit, 20)
	switch {
	case !slices.Contains([]Sort{RecentlyUpdated, LeastRecentlyUpdated, Newest, Oldest}, q.Sort):
		return nil, invalid("sort must be updatedAt_desc, updatedAt_asc, createdAt_desc or createdAt_asc, not %.40q.", q.Sort)
	case q.Limit < 0:
		return nil, errLimit
	case q.After != "" && q.Before != "":
		return nil, invalid("Give after or before, not both.")
	case q.State != "" && q.State.check() != nil:
		return nil, q.State.check()
	}
	q.Tags = cleanTags(q.Tags)
	x := index{d.shopID, q.TestOnly, q.Sort == Newest || q.Sort == Oldest}
	backward := q.Before != ""
	r := record.Range{Prefix: x.prefix(), Reverse: (q.Sort == RecentlyUpdated || q.Sort == Newest) != backward}
	if id := q.After + q.Before; id != "" {
		cursor, err := d.load(ctx, d.db, id)
		if err != nil {
			return nil, err
		}
		r.After = x.key(&cursor.Conversation)
	} else if q.Search != "" {
		switch s, err := d.load(ctx, d.db, q.Search); {
		case err == nil && (s.Test || !q.TestOnly):
			return &Page{Conversations: slices.DeleteFunc([]Conversation{s.Conversation}, q.rejects)}, nil
		case err != nil && !errors.Is(err, catalog.ErrNotFound) && !errors.Is(err, ErrOtherShop):
			return nil, err
		}
	}

	found, err := d.scan(ctx, r, &q)
	if err != nil {
		return nil, err
	}
	page, more := &Page{Conversations: found[:min(len(found), q.Limit)]}, len(found) > q.Limit
	if n := len(page.Conversations); n > 0 && r.After != "" {
		page.Before = page.Conversations[0].ID
	}
	if n := len(page.Conversations); n > 0 && more {
		page.After = page.Conversations[n-1].ID
	}
	if backward {
		slices.Reverse(page.Conversations)
		page.Before, page.After = page.After, page.Before
	}
	return page, nil
}

func (q *Query) rejects(c Conversation) bool {
	return q.State != "" && c.State != q.State || slices.ContainsFunc(q.Tags, func(tag string) bool { return !slices.Contains(c.Tags, tag) })
}

// labels returns a conversation's state and tags, each quoted. It is the value of the
// conversation's record in the main index, so that a scan can pass over it without
// reading it. Any other index record is just "1".
func labels(state State, tags []string) []byte {
	return fmt.Appendf(nil, "%q %q", state, tags)
}

// ruledOut reports whether an index record shows that its conversation lacks a label.
func ruledOut(value []byte, wanted [][]byte) bool {
	return value[0] == '"' && slices.ContainsFunc(wanted, func(label []byte) bool { return !bytes.Contains(value, label) })
}

// scan returns the conversations in a range of an index that q selects. It stops
// once it has more than the query's limit.
func (d *Desk) scan(ctx context.Context, r record.Range, q *Query) ([]Conversation, error) {
	var wanted [][]byte
	for _, label := range append([]string{string(q.State)}, q.Tags...) {
		if label != "" {
			wanted = append(wanted, strconv.AppendQuote(nil, label))
		}
	}
	found := []Conversation{}
	for r.Limit = min(q.Limit, batch) + 1; ; r.Limit = batch {
		entries, err := d.db.List(ctx, r)
		if err != nil {
			return nil, err
		}
		var ids []string
		for _, e := range entries {
			if id := path.Base(e.Key); strings.Contains(id, q.Search) && !ruledOut(e.Value, wanted) {
				ids = append(ids, id)
			}
			r.After = e.Key
		}
		loaded, err := loadConversations(ctx, d.db, d.shopID, ids...)
		if err != nil {
			return nil, err
		}
		for i := range loaded {
			if c := loaded[i].Conversation; !q.rejects(c) {
				found = append(found, c)
			}
		}
		if len(found) > q.Limit || len(entries) < r.Limit {
			return found, nil
		}
	}
}
