package catalog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog/internal/sentence"
)

// A backend with no index is read in runs of these lengths. They are the same for
// every page of results, so that a backend that caches finds them again.
const (
	firstRun  = 29
	laterRun  = 90
	maxBeyond = 300 // products past the offset
	maxOffset = 1000
)

// backendQuery returns the query that any backend can answer, and whose products
// include the full matches.
func (r *reading) backendQuery() Query {
	q := r.Query
	q.Text, q.Sort, q.Offset, q.Limit = strings.TrimSpace(r.Words+" "+r.General), r.sort, 0, firstRun
	q.Availability = cmp.Or(q.Availability, r.limits.stock)
	if r.limits.low > r.firm.low {
		q.MinPrice = &r.limits.low
	}
	if r.limits.high < math.MaxInt64 && r.limits.high < r.firm.high {
		q.MaxPrice = &r.limits.high
	}
	return q
}

// A pool is the products that a backend has listed for one request. The store's names
// and values are learned from them.
type pool struct {
	*reading
	products []entry
	own      *Index // of products, in their order
	all      []judged
	full     int // how many of all
}

// add reads the request again in the light of further products.
func (p *pool) add(products []*Product) {
	for _, product := range products {
		if _, seen := p.own.byID[product.ID]; !seen {
			p.own.Put(product)
		}
	}
	if len(p.products) == len(p.own.slots) {
		return
	}
	p.reading = p.own.read(p.Request, p.parsed, p.currency)
	p.products = p.entries()
	p.all = p.judgeAll(p.products)
	if p.full = slices.IndexFunc(p.all, func(j judged) bool { return j.distance > 0 }); p.full < 0 {
		p.full = len(p.all)
	}
}

// fills reports whether the pool has the first n full matches, given the backend's latest run.
// A backend orders by lowest price, so a later product may yet be shown at less than the nth.
func (p *pool) fills(n int, latest *Page) bool {
	if p.full < n || p.sort != PriceAscending {
		return p.full >= n
	}
	return slices.ContainsFunc(latest.Products, func(product *Product) bool {
		low, _ := product.PriceRange()
		return low.Amount >= p.all[n-1].Variant.Price.Amount
	})
}

// searchBackend answers from a backend that has no index, and has given page for q.
func (r *reading) searchBackend(ctx context.Context, products Products, q Query, page *Page) (*Found, error) {
	if r.Offset > maxOffset {
		return nil, Errorf(CodeTooBroad, "This store's search goes only %d products deep. Add words or conditions.", maxOffset)
	}
	found, p := &Found{Collection: page.Collection}, &pool{reading: r, own: NewIndex(nil)}
	p.own.partial = true
	also := func(text string, sort Sort) error {
		loose := r.Query
		loose.Text, loose.Sort, loose.Offset, loose.Limit = text, sort, 0, firstRun
		page, err := products.ListProducts(ctx, loose)
		if err == nil {
			p.add(page.Products)
		}
		return err
	}
	p.add(page.Products)
	if r.Doubtful && r.Words != strings.TrimSpace(r.Text) {
		// What was read as a condition may be part of a name, which only the backend knows.
		if err := also(r.Text, BestSelling); err != nil {
			return nil, err
		}
	}

	// The products may have shown a word to be a brand, a size or a name.
	want, more := r.Offset+r.Limit+1, page.More
	q.Offset, q.Limit = len(page.Products), laterRun
	// A backend takes "hats or belts" to ask for both.
	either := slices.ContainsFunc(p.Values, func(v sentence.Value) bool { return !v.Not && len(v.Any) > 1 })
	if better := p.backendQuery(); better.Text != q.Text && (more || p.full == 0 || either) || !reflect.DeepEqual(better.MinPrice, q.MinPrice) ||
		!reflect.DeepEqual(better.MaxPrice, q.MaxPrice) || better.Availability != q.Availability && more {
		q, more, page = better, true, &Page{}
	}
	for runs := 0; more && !p.fills(want, page) && runs*laterRun < r.Offset+maxBeyond-laterRun; runs++ {
		var err error
		if page, err = products.ListProducts(ctx, q); err != nil {
			return nil, err
		}
		p.add(page.Products)
		// A backend that ranks goes on to products that have only some of the words.
		more = page.More && slices.ContainsFunc(page.Products, func(product *Product) bool { return p.products[p.own.byID[product.ID]].lacks == nil })
		q.Offset, q.Limit = q.Offset+len(page.Products), laterRun
	}
	if more && !p.fills(want, page) {
		found.Notes = append(found.Notes, fmt.Sprintf("Only the first %d products with these words were checked, so others may match too.", len(p.products)))
	}

	if r.Offset == 0 && p.full < min(few, r.Limit) {
		var err error
		switch {
		case q.MinPrice != r.MinPrice || q.MaxPrice != r.MaxPrice || q.Availability > r.Availability:
			err = also(q.Text, Relevance)
		case len(p.all) == 0 && len(r.Terms) > 1: // the backend may know only titles
			err = also(r.Terms[len(r.Terms)-1], Relevance)
		}
		if err != nil {
			return nil, err
		}
	}

	p.describe(found)
	shown := p.all[:p.full]
	if !p.typedKind && len(p.tests) <= 1 && (len(p.tests) == 0 || p.kind != nil) && p.limits == noLimits {
		shown = p.all // none breaks a condition
	}
	for _, j := range shown[min(r.Offset, len(shown)):min(want-1, len(shown))] {
		found.Matches = append(found.Matches, j.Match)
	}
	if found.More = p.full >= want; r.Offset == 0 && p.full < few {
		p.addNearMisses(found, p.all)
	}
	return found, nil
}
