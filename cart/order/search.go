package order

import (
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/internal/search"
)

const remoteWait = 30 * 24 * time.Hour

// Active reports whether the buyer is still waiting for the order at time t. No
// news ever comes of one that was placed with another merchant, so that is taken
// to be on its way for 30 days.
func (o *Order) Active(t time.Time) bool {
	return o.Status.Active() && (o.Merchant.URL == "" || t.Sub(o.Placed) < remoteWait)
}

// A Search is a shopper's query, read once to be tried on many orders.
type Search struct {
	blank    bool
	number   string
	spelling spelling
	tracking string
	words    []string
}

// NewSearch reads a query.
func NewSearch(query string) *Search {
	words := search.Words(query)
	slices.Sort(words)
	return &Search{strings.TrimSpace(query) == "", NumberKey(query), spell(query), TrackingKey(query), slices.Compact(words)}
}

// Matches reports whether the search finds an order. It does if the query is blank,
// or is the order's number or one of its tracking numbers, or if each of its words
// begins a word of the lines' titles or of the merchant's names.
func (s *Search) Matches(o *Order, merchant ...string) bool {
	if s.blank || s.number == NumberKey(o.Number) || s.spelling.digits != "" && s.spelling.means(spell(o.Number)) || s.tracking != "" && o.hasParcel(s.tracking) {
		return true
	}
	texts := append([]string{"order number " + o.Number}, merchant...)
	for _, l := range o.Lines {
		texts = append(texts, l.Title)
	}
	has := search.Words(strings.Join(texts, "\n"))
	for _, word := range s.words {
		if !slices.ContainsFunc(has, func(h string) bool { return strings.HasPrefix(h, word) }) {
			return false
		}
	}
	return len(s.words) > 0
}

// Matches is [Search.Matches] for a query that is tried on one order.
func (o *Order) Matches(query string, merchant ...string) bool {
	return NewSearch(query).Matches(o, merchant...)
}
