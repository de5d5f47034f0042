package shopper

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

const searchDescription = "Search the products of all merchants by words, by a similar product or by a photo. Give query, like or both. " +
	"The query can hold conditions, such as a price, size or color, and a product with lacks is only a near match. " +
	"Each product comes with one featured variant and its seller; get_product has the other variants. " +
	"What is sold out is left out unless filters.available is false. " +
	"Prices are in minor units: 1999 USD is $19.99. Read messages for merchants and filters that were left out."

type searchArgs struct {
	Catalog struct {
		Query      string      `json:"query,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"Words to search for."`
		Like       []reference `json:"like,omitempty" jsonschema:"maxItems=2" jsonschema_description:"What results should resemble. Each has an id or an image."`
		Filters    filters     `json:"filters,omitzero"`
		Pagination ucp.Paging  `json:"pagination,omitzero"`
		CatalogID  string      `json:"catalog_id,omitempty" jsonschema_description:"A group of merchants that the app has named."`
		ucp.Hints
	} `json:"catalog"`

	_ struct{} `ignore:"meta"`
}

// A position is how far a search has come at one merchant: Skip products after the
// start of Page. A cursor holds a position for each merchant that has more.
type position struct {
	Page string `json:"p,omitempty"` // a remote merchant's own cursor
	Skip int    `json:"s,omitempty"`
}

// A run is one merchant's products from a position on.
type run struct {
	products []ucp.Product
	messages []ucp.Message
	from     position
	next     *position    // after the last product; nil if there are no more
	sort     catalog.Sort // that the search asked for
	local    bool         // it is from a store in this process
}

func (s *set) searchCatalog(ctx context.Context, a searchArgs) (json.RawMessage, error) {
	c := a.Catalog
	if strings.TrimSpace(c.Query) == "" && len(c.Like) == 0 {
		return nil, catalog.Errorf(catalog.CodeMissing, "Give catalog.query, catalog.like or both.")
	}
	r := ucp.SearchRequest{Query: c.Query, Filters: c.Filters.Filters, Pagination: c.Pagination, Hints: c.Hints}
	return s.search(ctx, r, c.Like, c.Filters.Shops, c.CatalogID)
}

func (s *set) search(ctx context.Context, r ucp.SearchRequest, refs []reference, shops []string, catalogID string) (json.RawMessage, error) {
	r.Filters.Available = cmp.Or(r.Filters.Available, new(true))
	observe(ctx, &r.Signals)
	merchants, messages, err := s.among(ctx, shops)
	if err == nil && catalogID != "" {
		merchants, err = s.inCatalog(ctx, catalogID, merchants, len(shops) > 0)
	}
	if err != nil {
		return nil, err
	}
	start, err := readCursor(r.Pagination.Cursor, merchants)
	if err != nil {
		return nil, err
	}
	merchants = slices.DeleteFunc(merchants, func(m merchant) bool { _, more := start[m.seller().Domain]; return !more })
	like, err := s.likeness(ctx, refs, r.Hints, merchants)
	if err != nil {
		return nil, err
	}

	var refused atomic.Pointer[error] // the request itself is at fault, so the search fails
	runs, warnings := gather(ctx, s, merchants, func(ctx context.Context, m merchant) (*run, error) {
		found, err := m.search(ctx, r, like, start[m.seller().Domain])
		code := catalog.CodeOf(err)
		if code == catalog.CodeInvalidImage && m.seesPhotos() || len(merchants) == 1 && (code == catalog.CodeInvalid || code == catalog.CodeTooBroad) {
			refused.Store(&err)
		}
		return found, err
	})
	if err := refused.Load(); err != nil {
		return nil, *err
	}
	list := &ucp.Listing{UCP: ucp.Success(ucp.CapSearch), Messages: join(messages, like.unseen(merchants), warnings, business.UnknownFilters(r.Filters.Unknown))}
	dropNearMatches(runs)
	list.Messages = join(list.Messages, messagesOf(merchants, runs))
	var taken []map[string]position
	list.Products, taken = mergeRuns(merchants, runs, r)
	switch {
	case len(list.Products) > 0 && len(list.Products[0].Lacks) > 0 && r.Pagination.Cursor == "":
		list.Next = aboutProducts(ctx, list.Products, list.Messages, "Nothing matched in full. Tell the shopper what each product lacks.", chooseVariant, s.buyVariant())
	case len(list.Products) > 0:
		list.Next = aboutProducts(ctx, list.Products, list.Messages, chooseVariant, s.buyVariant())
	case len(warnings) > 0:
		list.Next = advice(ctx, "Not every merchant answered, so there may be matches. Try again in a moment.")
	case len(taken[0]) == 0 && r.Filters.InStock():
		list.Next = advice(ctx, "Nothing in stock matched. Try fewer or other words, drop a filter, or set filters.available to false to see what is sold out.")
	case len(taken[0]) == 0:
		list.Next = advice(ctx, "Nothing matched. Try fewer or other words, or drop a filter.")
	}
	return business.FitSearch(ctx, list, len(taken[len(list.Products)]) > 0, func(kept int) string {
		if len(taken[kept]) == 0 {
			return ""
		}
		cursor, _ := json.Marshal(taken[kept]) // strings and numbers cannot fail
		return base64.RawURLEncoding.EncodeToString(cursor)
	})
}

// inCatalog returns the merchants of a named group, or those that it shares
// with some that the caller named.
func (s *set) inCatalog(ctx context.Context, id string, merchants []merchant, named bool) ([]merchant, error) {
	domains := s.Catalogs[id]
	if len(domains) == 0 {
		return nil, catalog.NotFoundf("There is no catalog %.100q. Leave catalog_id out to search every merchant.", id)
	}
	group, _, err := s.among(ctx, domains)
	return slices.DeleteFunc(group, func(m merchant) bool { return named && byDomain(merchants, m.seller().Domain) == nil }), err
}

func readCursor(cursor string, merchants []merchant) (map[string]position, error) {
	start := map[string]position{}
	if cursor == "" {
		for _, m := range merchants {
			start[m.seller().Domain] = position{}
		}
		return start, nil
	}
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	bad := err != nil || json.Unmarshal(data, &start) != nil ||
		!slices.ContainsFunc(merchants, func(m merchant) bool { _, more := start[m.seller().Domain]; return more })
	for _, at := range start {
		bad = bad || at.Skip < 0 || at.Skip >= 1<<30
	}
	if bad {
		return nil, business.ErrCursor
	}
	return start, nil
}
