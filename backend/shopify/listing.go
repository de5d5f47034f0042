package shopify

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// A listing is an ordered list of products that Shopify can page through.
type listing struct {
	operation string
	vars      vars
	words     string // if it is a search for these by relevance, with no filter
}

var sortKeys = map[catalog.Sort]struct {
	key     string
	reverse bool
}{
	catalog.Relevance:       {"BEST_SELLING", false},
	catalog.BestSelling:     {"BEST_SELLING", false},
	catalog.PriceAscending:  {"PRICE", false},
	catalog.PriceDescending: {"PRICE", true},
	catalog.TitleAscending:  {"TITLE", false},
	catalog.TitleDescending: {"TITLE", true},
	catalog.Oldest:          {"CREATED_AT", false},
	catalog.Newest:          {"CREATED_AT", true},
}

// listingFor returns the narrowest listing that has all of q's matches, in
// their order. It may have others too, if q has a filter, or text as well as a
// collection.
func (s *shop) listingFor(ctx context.Context, q catalog.Query) (listing, error) {
	filters, terms, err := s.narrowing(ctx, q.Filter)
	if err != nil {
		return listing{}, err
	}
	sort := sortKeys[q.Sort]
	v := vars{"sortKey": sort.key, "reverse": sort.reverse}
	switch words := searchWords(q.Text); {
	case words != "" && (q.Sort == catalog.Relevance || sort.key == "PRICE"):
		if q.Sort == catalog.Relevance {
			v["sortKey"] = "RELEVANCE"
		}
		v["query"], v["filters"] = words, filters
		l := listing{operation: "SearchProducts", vars: v}
		if q.Sort == catalog.Relevance && filters == nil {
			l.words = words
		}
		return l, nil
	case words == "" && q.Collection != "":
		if sort.key == "CREATED_AT" {
			v["sortKey"] = "CREATED"
		}
		v["handle"], v["filters"] = q.Collection, filters
		return listing{operation: "CollectionProducts", vars: v}, nil
	default: // the storefront's search has no other orders, but the list of products takes words too
		if words != "" {
			terms = slices.Insert(terms, 0, words+"*") // as the search's prefix: LAST
		}
		v["query"] = optional(strings.Join(terms, " "))
		return listing{operation: "AllProducts", vars: v}, nil
	}
}

// narrowing returns the conditions that Shopify can apply without losing a
// match, both as ProductFilters and as search terms. It ignores other filters
// unless the merchant has enabled them, and compares only the shop's own prices.
func (s *shop) narrowing(ctx context.Context, f catalog.Filter) (filters []vars, terms []string, err error) {
	if f.Availability == catalog.InStock {
		filters, terms = []vars{{"available": true}}, []string{"available_for_sale:true"}
	}
	if f.MinPrice == nil && f.MaxPrice == nil {
		return filters, terms, nil
	}
	if home, err := s.atHome(ctx); err != nil || !home {
		return filters, terms, err
	}
	currency, err := s.Currency(ctx)
	if err != nil {
		return nil, nil, err
	}
	price := vars{}
	bound := func(name, comparator string, amount *int64) {
		if amount != nil {
			decimal := catalog.Money{Amount: max(0, *amount), Currency: currency}.Decimal()
			price[name] = json.Number(decimal)
			terms = append(terms, "variants.price:"+comparator+decimal)
		}
	}
	bound("min", ">=", f.MinPrice)
	bound("max", "<=", f.MaxPrice)
	return append(filters, vars{"price": price}), terms, nil
}

// A detail is how much of each product to fetch.
type detail int

const (
	cursors detail = iota
	cards
	whole
)

// most returns the largest page that stays under the cost limit.
func (d detail) most() int {
	if d == whole {
		return 90
	}
	return maxPage
}

// A run is one response's worth of a listing.
type run struct {
	products   []*catalog.Product
	cursors    []string // in place of products
	length     int      // in the listing, which may count products that were left out
	next       string   // empty at the end
	collection *catalog.Collection
}

func (s *shop) fetch(ctx context.Context, l listing, after string, n int, d detail) (*run, error) {
	if l.words != "" && after == "" && d != cursors && n <= firstScan {
		if r, err := s.startOfSearch(ctx, l.words, n); r != nil || err != nil {
			return r, err
		}
	}
	v := maps.Clone(l.vars)
	maps.Copy(v, vars{"first": n, "after": optional(after), "cursors": d == cursors, "cards": d == cards, "whole": d == whole})
	return cached(ctx, s.cache, key(ctx, l.operation, v), briefly, func(ctx context.Context) (*run, error) {
		var data struct {
			Products   connection[wireProduct]
			Collection *wireCollection
		}
		if err := s.query(ctx, l.operation, v, &data); err != nil {
			return nil, err
		}
		if data.Collection == nil {
			if handle, ok := v["handle"].(string); ok {
				return nil, noCollection(handle)
			}
			return s.runOf(ctx, &data.Products)
		}
		r, err := s.runOf(ctx, &data.Collection.Products)
		r.collection = s.collection(data.Collection)
		return r, err
	})
}

func (s *shop) runOf(ctx context.Context, c *connection[wireProduct]) (r *run, err error) {
	r = &run{length: max(len(c.Nodes), len(c.Edges)), next: c.next()}
	for _, e := range c.Edges {
		r.cursors = append(r.cursors, e.Cursor)
	}
	r.products, err = s.products(ctx, c.Nodes)
	return r, err
}

// startOfSearch returns the first n products for some words from the search of the
// whole site, or nil if that cannot give them.
func (s *shop) startOfSearch(ctx context.Context, words string, n int) (*run, error) {
	found, err := s.searchSite(ctx, words, n)
	if catalog.CodeOf(err) == codeDenied { // a token may be allowed products and no pages
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	switch r := found.run; {
	case r.length <= n:
		return r, nil
	case len(r.products) == r.length && len(r.cursors) == r.length:
		return &run{products: r.products[:n], length: n, next: r.cursors[n-1]}, nil
	}
	return nil, nil
}

// Shopify has no offsets, so the cursors that lead to them are remembered: the
// one after each page that was served, and one for every maxPage products skipped.

func (s *shop) mark(ctx context.Context, l listing, offset int, cursor string) {
	if cursor != "" {
		s.cache.put(key(ctx, "mark", l.operation, l.vars, offset), cursor, len(cursor), longer)
	}
}

func (s *shop) marked(ctx context.Context, l listing, offset int) (cursor string, ok bool) {
	if offset == 0 {
		return "", true
	}
	v, _ := s.cache.get(key(ctx, "mark", l.operation, l.vars, offset))
	cursor, ok = v.(string)
	return cursor, ok
}

// seek returns the cursor that skips offset products, or false if the listing
// ends before that.
func (s *shop) seek(ctx context.Context, l listing, offset int) (cursor string, ok bool, err error) {
	at := offset
	for cursor, ok = s.marked(ctx, l, at); !ok; cursor, ok = s.marked(ctx, l, at) {
		at = min(at-1, maxDepth) / maxPage * maxPage
	}
	if at == offset {
		return cursor, true, nil
	}
	for at < maxDepth {
		r, err := s.fetch(ctx, l, cursor, maxPage, cursors)
		switch {
		case err != nil:
			return "", false, err
		case offset <= at+len(r.cursors):
			return r.cursors[offset-at-1], true, nil
		case r.next == "" || r.length == 0:
			return "", false, nil
		}
		at, cursor = at+r.length, r.next
		s.mark(ctx, l, at, cursor)
	}
	return "", false, errTooDeep
}

var errTooDeep = catalog.Errorf(codeTooDeep, "Shopify lists only the first 25,000 products. Narrow the list, or sort it the other way.")
