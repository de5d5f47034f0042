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

// samePrices reports whether two filters have the same price bounds.
func (f *Filter) samePrices(other *Filter) bool {
	return reflect.DeepEqual(f.MinPrice, other.MinPrice) && reflect.DeepEqual(f.MaxPrice, other.MaxPrice)
}

// A pool is the products that a backend has listed for one request. The store's names
// and values are learned from them.
type pool struct {
	*reading
	backend  Products
	products []entry
	own      *Index          // of products, in their order
	all      []judged        // without those that were passed
	full     int             // how many of all
	passed   map[string]bool // the ids of the products on earlier pages

	next   Query          // for the next run of the listing that is being read
	more   bool           // the listing has one
	runs   int            // how many have been read since the first
	latest []*Product     // the last of them
	places map[string]int // in the listing, from 1, by id

	unsorted bool // a page was made while an unread product could belong before its end
}

// add reads the request again in the light of further products.
func (p *pool) add(products []*Product) {
	for _, product := range products {
		if _, seen := p.own.byID[product.ID]; !seen {
			p.own.Put(product)
		}
	}
	if len(p.products) < len(p.own.slots) {
		p.reading = p.own.read(p.Request, p.parsed, p.currency)
		p.products = p.entries()
	}
	rest := slices.DeleteFunc(slices.Clone(p.products), func(e entry) bool { return p.passed[e.product.ID] })
	if p.sort == BestSelling { // which a backend may know without giving any sales
		place := func(e entry) int { return cmp.Or(p.places[e.product.ID], math.MaxInt) }
		slices.SortStableFunc(rest, func(a, b entry) int { return cmp.Compare(place(a), place(b)) })
	}
	p.all = p.judgeAll(rest)
	if p.full = slices.IndexFunc(p.all, func(j judged) bool { return j.distance > 0 }); p.full < 0 {
		p.full = len(p.all)
	}
}

// addRun adds the next run of the listing.
func (p *pool) addRun(page *Page) {
	for _, product := range page.Products {
		p.places[product.ID] = cmp.Or(p.places[product.ID], len(p.places)+1)
	}
	p.latest, p.more = page.Products, page.More
	p.next.Offset, p.next.Limit = p.next.Offset+len(page.Products), laterRun
	p.add(page.Products)
}

// also adds the first products for some text, outside the listing and the sentence's bounds.
func (p *pool) also(ctx context.Context, text string, sort Sort) error {
	loose := p.Query
	loose.Text, loose.Sort, loose.Offset, loose.Limit = text, sort, 0, firstRun
	page, err := p.backend.ListProducts(ctx, loose)
	if err == nil {
		p.add(page.Products)
	}
	return err
}

// refine starts another listing if the products have shown a word to be a brand, a size or a name.
func (p *pool) refine() {
	q, better := p.next, p.backendQuery()
	// A backend takes "hats or belts" to ask for both.
	either := slices.ContainsFunc(p.Values, func(v sentence.Value) bool { return !v.Not && len(v.Any) > 1 })
	missed := better.Text != q.Text && (p.full == 0 || either) || better.Sort != q.Sort || !better.samePrices(&q.Filter)
	if missed {
		clear(p.places)
	}
	if missed || p.more && (better.Text != q.Text || better.Availability != q.Availability) {
		p.next, p.more, p.latest = better, true, nil
	}
}

// fills reports whether the pool has the next n full matches, as far as the listing can tell.
func (p *pool) fills(n int) bool {
	switch {
	case p.full < n || p.sort == Relevance:
		return p.full >= n
	case p.sort != PriceAscending:
		return p.places[p.all[n-1].Product.ID] > 0
	}
	// A backend orders by lowest price, so a later product may yet be shown at less than the nth.
	return slices.ContainsFunc(p.latest, func(product *Product) bool {
		low, _ := product.PriceRange()
		return low.Amount >= p.all[n-1].Variant.Price.Amount
	})
}

// spent reports whether a backend that ranks has gone on to products with only some of the words.
func (p *pool) spent() bool {
	return p.runs > 0 && !slices.ContainsFunc(p.latest, func(product *Product) bool { return p.products[p.own.byID[product.ID]].lacks == nil })
}

// fill reads what the page at an offset needs, once the earlier ones have been passed.
func (p *pool) fill(ctx context.Context, offset int) error {
	for ; p.more && !p.fills(p.Limit+1) && !p.spent() && p.runs*laterRun < offset+maxBeyond-laterRun; p.runs++ {
		page, err := p.backend.ListProducts(ctx, p.next)
		if err != nil {
			return err
		}
		p.addRun(page)
	}
	// An order by lowest price does not show where the last of the expensive variants is.
	p.unsorted = p.unsorted || p.more && p.sort != Relevance && (p.sort == PriceDescending || !p.fills(p.Limit+1))
	if offset > 0 || p.full >= min(few, p.Limit) {
		return nil
	}
	var err error
	switch q := p.next; {
	case !q.samePrices(&p.Filter) || q.Availability > p.Availability:
		err = p.also(ctx, q.Text, Relevance)
	case len(p.all) == 0 && len(p.Terms) > 1: // the backend may know only titles
		err = p.also(ctx, p.Terms[len(p.Terms)-1], Relevance)
	}
	if err != nil || len(p.products) > 0 {
		return err
	}
	return p.widen(ctx)
}

// widen fills an empty pool without a general word, if that shows kinds which the word covers.
// A store may sell boots and sneakers, and never say "shoes".
func (p *pool) widen(ctx context.Context) error {
	q, general := p.next, ""
	if q.Text, general = sentence.CutGeneral(q.Text, vocabulary{p.own}); general == "" {
		return nil
	}
	q.Offset, q.Limit = 0, firstRun
	page, err := p.backend.ListProducts(ctx, q)
	if err != nil {
		return err
	}
	sample := NewIndex(page.Products)
	if sample.partial = true; sample.read(p.Request, p.parsed, p.currency).General == "" {
		return nil
	}
	p.next = q
	p.addRun(page)
	return p.fill(ctx, 0)
}

// pass takes up to n products for a page, and returns them.
func (p *pool) pass(n int) []judged {
	shown := p.full
	if !p.typedKind && len(p.tests) <= 1 && (len(p.tests) == 0 || p.kind != nil) && p.limits == noLimits {
		shown = len(p.all) // none breaks a condition
	}
	page := p.all[:min(n, shown)]
	for _, j := range page {
		p.passed[j.Product.ID] = true
	}
	p.all, p.full = p.all[len(page):], max(0, p.full-len(page))
	return page
}

// doubts says what the next page cannot vouch for.
func (p *pool) doubts() (notes []string) {
	switch _, general := sentence.CutGeneral(p.next.Text, vocabulary{p.own}); {
	case p.full > p.Limit: // More says that there are others
	case p.more:
		notes = append(notes, fmt.Sprintf("Only the first %d products with these words were checked, so others may match too.", len(p.products)))
	case general != "":
		notes = append(notes, fmt.Sprintf("Only products that the store's own search finds for %q were checked, so others of that kind may match too.", general))
	case !p.isTitle && slices.Contains(strings.Fields(strings.ToLower(p.next.Text)), "or"):
		notes = append(notes, fmt.Sprintf("The store's own search may have required every word of %.200q, so others may match too.", p.next.Text))
	}
	if p.unsorted {
		notes = append(notes, "Not all products were compared, so one that belongs earlier in this order may come on a later page.")
	}
	return notes
}

// searchBackend answers from a backend that has no index, and has given page for q.
func (r *reading) searchBackend(ctx context.Context, products Products, q Query, page *Page) (*Found, error) {
	if r.Offset > maxOffset {
		return nil, Errorf(CodeTooBroad, "This store's search goes only %d products deep. Add words or conditions.", maxOffset)
	}
	p := &pool{reading: r, backend: products, own: NewIndex(nil), next: q, passed: map[string]bool{}, places: map[string]int{}}
	p.own.partial = true
	p.addRun(page)
	if r.Doubtful && r.Words != strings.TrimSpace(r.Text) {
		// What was read as a condition may be part of a name, which only the backend knows.
		if err := p.also(ctx, r.Text, BestSelling); err != nil {
			return nil, err
		}
	}
	p.refine()

	// Further products can change both the order and what the sentence is taken to mean. Pages
	// join up because each earlier one is made again, from just what had been read for it.
	for offset := 0; offset < r.Offset; offset += r.Limit {
		if err := p.fill(ctx, offset); err != nil {
			return nil, err
		}
		p.pass(min(offset+r.Limit, r.Offset) - len(p.passed))
	}
	if err := p.fill(ctx, r.Offset); err != nil {
		return nil, err
	}
	p.pass(r.Offset - len(p.passed))

	found := &Found{Collection: page.Collection, More: p.full > r.Limit, Notes: p.doubts()}
	p.describe(found)
	scarce := r.Offset == 0 && p.full < few
	for _, j := range p.pass(r.Limit) {
		found.Matches = append(found.Matches, j.Match)
	}
	if scarce {
		p.addNearMisses(found, p.all)
	}
	return found, nil
}
