package conversation

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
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
	// tags.
	State State
	Tags  []string

	// After or Before is the id of the conversation that the page follows or
	// precedes, wherever that conversation now stands in the order.
	After, Before string

	// Search finds the conversation with exactly this id. If there is none, it finds
	// those whose ids contain it.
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
//
// To bound its work, it stops after passing over about 5,000 conversations that lack
// the State or Tags, or 50,000 whose ids lack the Search. The page can then be short
// or empty, so the list is complete only when the page's cursor is empty.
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

	found, next, err := d.scan(ctx, r, &q)
	if err != nil {
		return nil, err
	}
	page := &Page{Conversations: found, After: next}
	if len(found) > 0 && r.After != "" {
		page.Before = found[0].ID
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

// A scan stops when it has passed over this many conversations that do not match.
// Reading one takes much longer than looking at its id in the index.
const (
	maxUnread = 50_000
	maxRead   = 5_000
)

// scan returns up to q.Limit conversations that q selects from a range of an index,
// and the id after which there may be more.
func (d *Desk) scan(ctx context.Context, r record.Range, q *Query) (found []Conversation, next string, err error) {
	found = []Conversation{}
	var unread, read int
	for r.Limit = min(q.Limit, batch) + 1; ; r.Limit = batch {
		entries, err := d.db.List(ctx, r)
		if err != nil {
			return nil, "", err
		}
		var ids []string
		for _, e := range entries {
			if id := path.Base(e.Key); strings.Contains(id, q.Search) {
				ids = append(ids, id)
			}
			r.After = e.Key
		}
		unread += len(entries) - len(ids)
		loaded, err := d.loadAll(ctx, d.db, ids...)
		if err != nil {
			return nil, "", err
		}
		for i := range loaded {
			switch c := loaded[i].Conversation; {
			case q.rejects(c):
				read++
			case len(found) == q.Limit:
				return found, found[q.Limit-1].ID, nil
			default:
				found = append(found, c)
			}
		}
		switch {
		case len(entries) < r.Limit:
			return found, "", nil
		case unread >= maxUnread, read >= maxRead:
			return found, path.Base(r.After), nil
		}
	}
}
