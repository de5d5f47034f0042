package catalog

import (
	"cmp"
	"context"
	"slices"

	"github.com/storetools/storetools/catalog/internal/sentence"
)

// A Request is what a shopper asks for. Its Text is a sentence, which is read for
// conditions. Its Filter is firm: not even a near miss breaks it. Its Sort, if set,
// overrides an order that the sentence asks for.
type Request struct {
	Query
	// Wanted holds further conditions, which count as those in the sentence do.
	Wanted []Attribute
}

// Found is the answer to a [Request].
type Found struct {
	Matches    []Match     // the full matches, and then any near misses
	More       bool        // further full matches follow
	Sort       Sort        // the order of the full matches, from the request or its sentence
	Applied    []string    // the conditions, such as "size M" and "price under $50.00"
	Notes      []string    // whole sentences on what was not applied
	Existing   []Option    // if a size or color matched nothing, those that the closest products have in stock
	Collection *Collection // the one that the request named, if any
}

// A Match is a product that was found.
type Match struct {
	Product  *Product
	Variant  *Variant   // the one that meets the conditions, or comes closest
	Variants []*Variant // all that do as well, starting with Variant
	Lacks    []string   // the conditions and words that it does not meet; none for a full match
}

func (m Match) full() bool { return len(m.Lacks) == 0 }

// A request has at most so many attributes, and so many values and categories in all.
const (
	maxAttributes = 16
	maxValues     = 100
)

// Search answers a shopper's sentence, such as "black belts under $50, not leather",
// from any backend. It reads these conditions:
//
//   - bounds and ranges of price, on sale, in stock, and an order such as cheapest
//   - size, color, brand, gender and kind of product, from the store's own values
//   - exclusions of any of those values, or of a word
//
// Words that a product's title or vendor has in a row are a name and no condition, as
// in "Air Max 90". A price in another currency than the store's is not applied.
//
// A full match has one variant that meets every condition, and has every other word of
// the sentence, except filler and words about the shopper, such as "for my trip to Oslo",
// which a note lists. A size or color must be in stock to count. Products that break a
// condition follow only if there are fewer than three full matches, and only on the
// first page. If the sentence names no kind of product that the store has, those that
// only lack a word fill the page.
//
// A backend with an [Index] is searched whole. Of any other, Search reads the products
// that the backend finds for the sentence's words, until the page is full or it has read
// 300 beyond the offset. Pages of one Limit join up, and the notes say when products may
// be missing or out of order. It fails with [CodeTooBroad] if the offset is above 1,000.
func Search(ctx context.Context, products Products, req Request) (*Found, error) {
	values := len(req.Categories)
	for _, a := range slices.Concat(req.Attributes, req.Wanted) {
		values += max(1, len(a.Values))
	}
	if values > maxValues || len(req.Attributes)+len(req.Wanted) > maxAttributes {
		return nil, Errorf(CodeInvalid, "A search takes at most %d attributes, and %d values and categories in all.", maxAttributes, maxValues)
	}
	const most = 1 << 28 // beyond any catalog, and too few to overflow
	req.Offset, req.Limit = min(max(0, req.Offset), most), min(max(1, req.Limit), most)
	req.Brief, req.Survey = false, false

	// The first call is the one that a backend with no index needs. It is made with
	// what can be read without knowing the store.
	parsed := sentence.Parse(req.Text)
	first := noIndex.read(&req, parsed, "")
	if first.Prices != nil || first.Foreign != nil || req.MinPrice != nil || req.MaxPrice != nil {
		currency, err := products.Currency(ctx)
		if err != nil {
			return nil, err
		}
		first = noIndex.read(&req, parsed, currency)
	}
	if first.unconditional() {
		return first.list(ctx, products)
	}
	q := first.backendQuery()
	q.Survey, q.Availability = true, AnyAvailability
	page, err := products.ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	if q.Survey = false; page.Index == nil {
		return first.searchBackend(ctx, products, q, page)
	}
	return page.Index.read(&req, parsed, first.currency).searchIndex(ctx, products)
}

// unconditional reports whether the request has nothing to read.
func (r *reading) unconditional() bool { return r.Text == "" && len(r.Wanted) == 0 }

// list answers a request that has no sentence, which any backend can do as it is.
func (r *reading) list(ctx context.Context, products Products) (*Found, error) {
	// An index can order by the variants that are shown, and knows the store's kinds.
	q := r.Query
	q.Survey = q.Sort.byPrice() || len(q.Attributes) > 0
	page, err := products.ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	if q.Survey && page.Index != nil {
		return page.Index.read(r.Request, r.parsed, r.currency).searchIndex(ctx, products)
	}
	found := &Found{More: page.More, Collection: page.Collection}
	r.describe(found)
	for _, p := range page.Products {
		variants := r.Variants(p)
		if variants == nil { // the backend matches in its own way, and offsets must stay true
			variants = []*Variant{p.DefaultVariant()}
		}
		slices.SortStableFunc(variants, func(a, b *Variant) int { return compareVariants(a, b, r.sort) })
		found.Matches = append(found.Matches, Match{Product: p, Variant: variants[0], Variants: variants})
	}
	return found, nil
}

// indexQuery returns the query for the products that pass some tests and the request's filter.
func (r *reading) indexQuery(tests []*test) Query {
	q := r.Query
	q.Text, q.Sort, q.Categories, q.Attributes = r.Words, r.sort, nil, nil
	q.plan = &plan{index: r.index, limits: noLimits, tests: slices.Concat(tests, r.firm.tests), hints: r.Hints}
	if r.isTitle {
		q.plan.title = r.AllTerms
	}
	return q
}

// pageQuery returns the index query for the request's page, and for one product more.
func (r *reading) pageQuery(tests []*test, allWords bool) Query {
	q := r.indexQuery(tests)
	q.plan.limits, q.plan.allWords = r.limits, allWords
	q.Availability, q.Limit = cmp.Or(q.Availability, r.limits.stock), r.Limit+1
	return q
}

// fetch lists and judges the products of an index query.
func (r *reading) fetch(ctx context.Context, products Products, q Query) ([]judged, *Page, error) {
	page, err := products.ListProducts(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	return r.judge(q.plan.entries(page.Products)), page, nil
}

// searchIndex asks a backend that has the reading's index. It asks through the
// backend, which may know the stock better.
func (r *reading) searchIndex(ctx context.Context, products Products) (*Found, error) {
	// A title alone is too weak a sign of a product's kind to leave it out, or to overrule
	// the ranking of words that name the kind.
	tests, byWords := r.tests, r.kind != nil && r.KindInWords && !r.typedKind && r.sort == Relevance && len(r.Terms) > 0
	if byWords {
		tests = tests[1:]
	}
	q := r.pageQuery(tests, r.typedKind)
	fetch := r.fetch
	if r.sort.byPrice() {
		fetch = r.fetchByPrice
	}
	all, page, err := fetch(ctx, products, q)
	if err != nil {
		return nil, err
	}
	found := &Found{Collection: page.Collection}
	r.describe(found)
	if len(all) > r.Limit {
		next := all[r.Limit]
		if found.More, all = next.distance == 0, all[:r.Limit]; byWords && next.otherKind && next.distance == kindCost {
			if found.More, err = r.moreOfKind(ctx, products, q, all); err != nil {
				return nil, err
			}
		}
	}
	found.Matches = make([]Match, 0, len(all))
	for _, j := range all {
		if j.distance == 0 {
			found.Matches = append(found.Matches, j.Match)
		}
	}
	full := len(found.Matches)
	for _, j := range all {
		if j.distance > 0 {
			found.Matches = append(found.Matches, j.Match)
		}
	}
	nothingLeftOut := len(tests) == 0 && r.limits == noLimits && (r.sort == Relevance || r.Words == "")
	if r.Offset > 0 || full >= few || len(all) == r.Limit || nothingLeftOut {
		return found, nil
	}

	// Conditions on variants are given up first, then all but the kind, then that too.
	const pool = 40
	var others []judged
	tried := -1
	for _, keep := range []func(*test) bool{
		func(t *test) bool {
			return t.attribute != sentence.Size && t.attribute != sentence.Color && t.attribute != inValue
		},
		func(t *test) bool { return t == r.kind },
		func(*test) bool { return false },
	} {
		kept := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return !keep(t) })
		if len(kept) == tried || len(others) > len(all) || len(kept) == 0 && len(all) > 0 && r.typedKind {
			continue
		}
		q, tried = r.indexQuery(kept), len(kept)
		if q.Limit = pool; q.Text != "" {
			q.Sort = Relevance
		}
		if others, _, err = r.fetch(ctx, products, q); err != nil {
			return nil, err
		}
	}
	r.addNearMisses(found, others)
	return found, nil
}

// moreOfKind reports whether a full match comes after a page of q, which mixes them with
// products of other kinds.
func (r *reading) moreOfKind(ctx context.Context, products Products, q Query, page []judged) (bool, error) {
	if q.Offset, q.Limit = 0, r.Offset; r.Offset > 0 {
		earlier, _, err := r.fetch(ctx, products, q)
		if err != nil {
			return false, err
		}
		page = append(earlier, page...)
	}
	q = r.pageQuery(r.tests, true)
	q.Offset, q.Limit = 0, 1
	for _, j := range page {
		if j.distance == 0 {
			q.Offset++
		}
	}
	further, err := products.ListProducts(ctx, q)
	return err == nil && len(further.Products) > 0, err
}

// Sift answers a request from products that the caller already has, as [Search] does
// from a backend. It ignores the request's Collection. Every product that meets the
// filter is a match, the closest first, and More counts near misses too.
func Sift(products []*Product, req Request) *Found {
	found := &Found{}
	if len(products) == 0 {
		return found
	}
	x := NewIndex(products)
	x.partial = true
	r := x.read(&req, sentence.Parse(req.Text), products[0].Variants[0].Price.Currency)
	r.describe(found)
	all := r.judgeAll(r.entries())
	if !slices.ContainsFunc(all, func(j judged) bool { return j.distance == 0 }) {
		found.Existing = r.existing(all)
	}
	all = all[min(max(0, req.Offset), len(all)):]
	if req.Limit > 0 && len(all) > req.Limit {
		found.More, all = true, all[:req.Limit]
	}
	for _, j := range all {
		found.Matches = append(found.Matches, j.Match)
	}
	return found
}

// entries returns all the products of the reading's own index, in their order.
func (r *reading) entries() []entry {
	words := r.index.text.Parse(r.Words)
	entries := make([]entry, len(r.index.slots))
	for i, s := range r.index.slots {
		entries[i] = entry{s.product, s.product.Variants, s.facts, words.Lacks(i)}
	}
	return entries
}

// judgeAll judges and orders products that no index has ranked.
func (r *reading) judgeAll(entries []entry) []judged {
	all := r.judge(entries)
	r.order(all)
	return all
}
