package stock

import (
	"context"
	"maps"
	"math"

	"github.com/storetools/storetools/catalog"
)

const (
	// deepOffset is where reading a second index costs less than reading the shelf of
	// every product that is skipped.
	deepOffset = 50

	// firstBudget is how many records a listing reads from an index at first. If there
	// are more, a scan of the catalog usually fills the page sooner.
	firstBudget = 1000

	// scanCost is about how many records of an index cost as much as scanning one product.
	scanCost = 8
)

func (v products) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	if q.Availability == catalog.AnyAvailability {
		return v.list(ctx, q)
	}
	const most = 1 << 28 // beyond any catalog, and too few to overflow
	q.Offset, q.Limit = min(max(0, q.Offset), most), min(max(0, q.Limit), most)
	// The index and the scan take turns with a growing budget, so a listing costs a
	// small multiple of the cheaper one.
	for budget := firstBudget + q.Offset; ; budget = 8 * min(budget, most/8) {
		if page, err := v.listWithin(ctx, q, budget); page != nil || err != nil {
			return page, err
		}
	}
}

// listWithin lists by availability. It returns nil if both the index and the scan
// cost more than the budget.
func (v products) listWithin(ctx context.Context, q catalog.Query, budget int) (*catalog.Page, error) {
	leftOut, included := revived, depleted // by a source that lists what is in stock
	if q.Availability == catalog.OutOfStock {
		leftOut, included = included, leftOut
	}
	unsure, err := v.indexed(ctx, leftOut, budget)
	if err != nil {
		return nil, err
	}
	if unsure == nil {
		return v.filter(ctx, q, nil, nil, q.Offset+budget/scanCost)
	}
	var doubted map[string]bool
	if q.Offset >= deepOffset {
		if doubted, err = v.indexed(ctx, included, budget); err != nil {
			return nil, err
		}
		if doubted != nil {
			if maps.Copy(doubted, unsure); len(doubted) == 0 {
				return v.list(ctx, q)
			}
		}
	}
	return v.filter(ctx, q, unsure, doubted, math.MaxInt)
}

// list returns the source's own page, corrected.
func (v products) list(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	c := v.correction()
	page, err := v.source.ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	current := *page
	current.Products, err = c.listing(ctx, page.Products, nil)
	return &current, err
}

// filter lists by availability. The source selects, since it can do so quickly, and
// is told to keep the unsure products, which it might wrongly leave out. Those that
// it wrongly includes are dropped here. If unsure is nil, or the source does not
// honor it, the source lists everything instead.
//
// If doubted is not nil, the source is right about all other products. Once it has
// read more products than the budget, filter gives up and returns nil.
func (v products) filter(ctx context.Context, q catalog.Query, unsure, doubted map[string]bool, budget int) (*catalog.Page, error) {
	batch := q
	batch.Brief, batch.Unsure = false, unsure
	batch.Offset, batch.Limit = 0, q.Offset+q.Limit+q.Limit/4+2
	if unsure == nil {
		batch.Availability = catalog.AnyAvailability
	}
	var result catalog.Page
	// The batches double, so that a rare match costs few reads.
	for skip, size := q.Offset, 2*q.Limit+2; batch.Offset <= budget; size *= 2 {
		c := v.correction()
		page, err := v.source.ListProducts(ctx, batch)
		if err != nil {
			return nil, err
		}
		matches := q.Match
		switch {
		case page.Index != nil && q.Survey:
			return page, nil
		case page.Index != nil:
			matches = page.Index.Matcher(&q.Filter)
		case len(unsure) > 0:
			return v.filter(ctx, q, nil, doubted, budget)
		}
		// A skipped product that the source is right about needs no second look.
		before := skip
		trusted := func(i int) bool { return i < before && doubted != nil && !doubted[page.Products[i].ID] }
		current, err := c.listing(ctx, page.Products, trusted)
		if err != nil {
			return nil, err
		}
		result.Collection, result.Index = page.Collection, page.Index
		for i, p := range current {
			switch {
			case (unsure == nil || !trusted(i)) && !matches(p):
			case skip > 0:
				skip--
			case len(result.Products) == q.Limit:
				result.More = true
				return &result, nil
			default:
				result.Products = append(result.Products, p)
			}
		}
		if !page.More {
			return &result, nil
		}
		batch.Offset, batch.Limit = batch.Offset+batch.Limit, skip+size
	}
	return nil, nil
}
