package stock

import (
	"context"

	"github.com/storetools/storetools/catalog"
)

func (v products) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	if q.Availability != catalog.AnyAvailability {
		return v.listByAvailability(ctx, q)
	}
	c := v.correction()
	page, err := v.source.ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	current := *page
	current.Products, err = c.products(ctx, page.Products)
	return &current, err
}

// listByAvailability lets the source filter, since it can do so quickly, and names
// the products that it would wrongly leave out. Those that it wrongly includes are
// dropped here. If the source takes no such names, or there are too many, it lists
// everything instead. The batches double, so that a rare match costs few reads.
func (v products) listByAvailability(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	const most = 1 << 28 // beyond any catalog, and too few to overflow
	q.Offset, q.Limit = min(max(0, q.Offset), most), min(max(0, q.Limit), most)
	missed := revived
	if q.Availability == catalog.OutOfStock {
		missed = depleted
	}
	unsure, err := v.indexed(ctx, missed)
	if err != nil {
		return nil, err
	}
	batch := q
	batch.Brief, batch.Offset, batch.Limit = false, 0, q.Offset+q.Limit+q.Limit/4+2
	if len(unsure) > 0 || unsure == nil { // UNSURE
		batch.Availability = catalog.AnyAvailability
	}
	var result catalog.Page
	for skip := q.Offset; ; batch.Offset, batch.Limit = batch.Offset+batch.Limit, 2*batch.Limit {
		c := v.correction()
		page, err := v.source.ListProducts(ctx, batch)
		if err != nil {
			return nil, err
		}
		current, err := c.products(ctx, page.Products)
		if err != nil {
			return nil, err
		}
		result.Collection = page.Collection
		for _, p := range current {
			switch {
			case !q.Match(p):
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
	}
}
