package shopify

import (
	"context"
	"slices"

	"github.com/storetools/storetools/catalog"
)

const (
	firstScan = 30   // products in a scan's first request, which is often its last
	maxScan   = 2500 // products that a scan looks through
)

var errTooBroad = catalog.Errorf(catalog.CodeTooBroad,
	"Shopify cannot apply all of these conditions itself, and the first 2,500 products did not settle the answer. Add or change the search words, or pick a smaller collection.")

func (s *shop) ListProducts(ctx context.Context, q catalog.Query) (page *catalog.Page, err error) {
	q.Offset, q.Limit = max(0, q.Offset), min(max(0, q.Limit), maxDepth)
	if q.Collection != "" && !handlePattern.MatchString(q.Collection) {
		return nil, noCollection(q.Collection)
	}
	if page, err = s.list(ctx, q); err != nil {
		return nil, err
	}
	if q.Collection != "" && page.Collection == nil {
		if page.Collection, err = s.collectionByHandle(ctx, q.Collection); err != nil {
			return nil, err
		}
	}
	return page, nil
}

func (s *shop) list(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	if q.Text != "" && searchWords(q.Text) == "" {
		return &catalog.Page{}, nil
	}
	keep := q.Match
	if q.Collection != "" && (q.Text != "" || q.SKU != "" || q.Barcode != "") {
		// An unknown collection would otherwise cost a whole scan.
		c, err := s.collectionByHandle(ctx, q.Collection)
		if err != nil {
			return nil, err
		}
		keep = func(p *catalog.Product) bool { return slices.Contains(p.Collections, c.Handle) && q.Match(p) }
	}

	if q.Text == "" && (q.SKU != "" || q.Barcode != "") {
		found, complete, err := s.byCode(ctx, q.Filter)
		if err != nil {
			return nil, err
		}
		if complete {
			found = slices.DeleteFunc(found, func(p *catalog.Product) bool { return !keep(p) })
			slices.SortStableFunc(found, q.Sort.Compare)
			return cut(found, q), nil
		}
	}
	l, err := s.listingFor(ctx, q)
	if err != nil {
		return nil, err
	}
	serve := func(q catalog.Query) (*catalog.Page, error) {
		if q.IsZero() && (q.Text == "" || q.Collection == "") {
			return s.page(ctx, l, q)
		}
		return s.scan(ctx, l, q, keep)
	}
	page, err := serve(q)
	loose := anyWord(q.Text)
	if err != nil || len(page.Products) > 0 || q.Sort != catalog.Relevance || loose == "" || q.Offset >= firstScan {
		return page, err
	}
	if q.Offset > 0 {
		start := q
		start.Offset, start.Limit = 0, 1
		if first, err := serve(start); err != nil || len(first.Products) > 0 {
			return page, err
		}
	}
	// Shopify requires every word, and no product has them all, so search for any of them.
	l.vars["query"], l.words = loose, ""
	r, err := s.fetch(ctx, l, "", firstScan, whole)
	if err != nil {
		return nil, err
	}
	return cut(slices.DeleteFunc(slices.Clone(r.products), func(p *catalog.Product) bool { return !keep(p) }), q), nil
}

// cut returns q's page of its first matches.
func cut(matches []*catalog.Product, q catalog.Query) *catalog.Page {
	matches = matches[min(q.Offset, len(matches)):]
	return &catalog.Page{Products: matches[:min(q.Limit, len(matches))], More: len(matches) > q.Limit}
}

// page serves a query whose matches are exactly the listing.
func (s *shop) page(ctx context.Context, l listing, q catalog.Query) (*catalog.Page, error) {
	cursor, more, err := s.seek(ctx, l, q.Offset)
	if err != nil {
		return nil, err
	}
	d := whole
	if q.Brief {
		d = cards
	}
	page := &catalog.Page{}
	for at, end := q.Offset, q.Offset+q.Limit; more && at < end; {
		if at >= maxDepth {
			if at == q.Offset {
				return nil, errTooDeep
			}
			break
		}
		r, err := s.fetch(ctx, l, cursor, min(end-at, maxDepth-at, d.most()), d)
		if err != nil {
			return nil, err
		}
		page.Products, page.Collection = append(page.Products, r.products...), r.collection
		at, cursor, more = at+r.length, r.next, r.next != "" && r.length > 0
		s.mark(ctx, l, at, cursor)
	}
	page.More = more
	return page, nil
}

// scan serves a query by picking its matches out of the listing. It asks for the
// same runs whatever the offset, so a later page finds the earlier ones cached.
func (s *shop) scan(ctx context.Context, l listing, q catalog.Query, keep func(*catalog.Product) bool) (*catalog.Page, error) {
	var matches []*catalog.Product
	for seen, n, cursor := 0, firstScan, ""; ; n = whole.most() {
		r, err := s.fetch(ctx, l, cursor, min(n, maxScan-seen), whole)
		if err != nil {
			return nil, err
		}
		for _, p := range r.products {
			if keep(p) {
				matches = append(matches, p)
			}
		}
		seen, cursor = seen+max(1, r.length), r.next

		page := cut(matches, q)
		page.Collection = r.collection
		switch {
		case page.More || cursor == "":
			return page, nil
		case seen < maxScan:
		case len(page.Products) == q.Limit:
			page.More = true // this page is complete; the next one will fail as too broad
			return page, nil
		default:
			return nil, errTooBroad
		}
	}
}
