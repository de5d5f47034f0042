package support

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/tool"
)

const (
	pageMemory = time.Hour
	maxSkip    = 1_000_000
)

// A position is how far a bot has read the results of a search.
type position struct {
	Search productSearch `json:"search"`
	Offset int           `json:"offset"`
}

// A pager remembers positions, since isNextPage carries no cursor. They are kept in
// records, for each caller and conversation, so any replica can go on. Without a
// conversation, customers cannot be told apart, and it remembers nothing.
type pager struct {
	db     record.DB // nil if it remembers nothing
	prefix string
}

func newPager(ctx context.Context, s *storetools.Store) pager {
	if currentConversation(ctx) == "" {
		return pager{}
	}
	return pager{s.Records, record.Prefix("product-page", s.Shop.ID, tool.CallerFrom(ctx).ID, currentConversation(ctx))}
}

func (p pager) latestKey() string { return p.prefix + "latest" }

func (p pager) key(search *productSearch) string {
	encoded, _ := json.Marshal(search) // it was decoded from JSON
	return fmt.Sprintf("%s%x", p.prefix, sha256.Sum256(encoded))
}

// start returns where a call's page begins, and reports whether that is known. With
// isNextPage and no conditions, it is where the latest search left off.
func (p pager) start(ctx context.Context, a *lookupArgs) (at position, known bool, err error) {
	at.Search = a.search()
	if skip := at.Search.skip; skip != "" {
		if at.Offset, err = strconv.Atoi(skip); err != nil || at.Offset < 0 || at.Offset > maxSkip {
			return at, false, tool.Errorf("skipProducts must be a whole number from 0 to %d.", maxSkip)
		}
		return at, true, nil
	}
	if !a.IsNextPage || p.db == nil {
		return at, !a.IsNextPage, nil
	}
	key := p.key(&at.Search)
	if len(a.Criteria) == 0 && key == p.key(&productSearch{}) {
		key = p.latestKey()
	}
	last, known, err := record.Load[position](ctx, p.db, key)
	if known {
		at = last
	}
	return at, known, err
}

// advice says how to get the products from an offset on.
func (p pager) advice(at position) string {
	if p.db == nil || at.Search.skip != "" {
		return fmt.Sprintf("More products match. To get them, repeat the call with skipProducts:%d among the attributes.", at.Offset)
	}
	return "More products match. To get them, repeat the call with isNextPage true."
}

func (p pager) save(ctx context.Context, at position) error {
	if p.db == nil {
		return nil
	}
	return p.db.Update(ctx, func(tx record.Tx) error {
		return cmp.Or(record.Save(tx, p.key(&at.Search), at, pageMemory), record.Save(tx, p.latestKey(), at, pageMemory))
	})
}
