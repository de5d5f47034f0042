package stock

import (
	"context"
	"slices"
	"time"

	"github.com/storetools/storetools/catalog"
)

// Products returns the book's catalog with sold units taken off.
func (b *Book) Products() catalog.Products { return products{b} }

// Searcher returns s with sold units taken off, or nil if s is.
func (b *Book) Searcher(s catalog.Searcher) catalog.Searcher {
	if view, ok := s.(searcher); ok {
		s = view.inner
	}
	if s == nil {
		return nil
	}
	return searcher{b, s}
}

// Recommender returns r with sold units taken off, or nil if r is.
func (b *Book) Recommender(r catalog.Recommender) catalog.Recommender {
	if view, ok := r.(recommender); ok {
		r = view.inner
	}
	if r == nil {
		return nil
	}
	return recommender{b, r}
}

func takeOff(p *catalog.Product, v *catalog.Variant, s shelf) {
	if t, ok := s[v.ID]; ok && v.Stock != nil {
		t, _ = t.after(read(p, v, time.Now()))
		v.Stock = new(t.left())
	}
}

// current returns list with a corrected copy of each product that has sold.
func (b *Book) current(ctx context.Context, list []*catalog.Product) ([]*catalog.Product, error) {
	tracked := make([]string, 0, len(list))
	for _, p := range list {
		if slices.ContainsFunc(p.Variants, func(v catalog.Variant) bool { return v.Stock != nil }) {
			tracked = append(tracked, p.ID)
		}
	}
	sold, err := b.load(ctx, b.db, tracked)
	if err != nil || len(sold) == 0 {
		return list, err
	}
	list = slices.Clone(list)
	for i, p := range list {
		if tallies, ok := sold[p.ID]; ok {
			list[i] = new(*p)
			list[i].Variants = slices.Clone(p.Variants)
			for j := range p.Variants {
				takeOff(p, &list[i].Variants[j], tallies)
			}
		}
	}
	return list, nil
}

type products struct{ *Book }

func (v products) Currency(ctx context.Context) (string, error) { return v.source.Currency(ctx) }

func (v products) Product(ctx context.Context, idOrHandle string) (*catalog.Product, error) {
	p, err := v.source.Product(ctx, idOrHandle)
	if err != nil {
		return nil, err
	}
	list, err := v.current(ctx, []*catalog.Product{p})
	if err != nil {
		return nil, err
	}
	return list[0], nil
}

func (v products) Items(ctx context.Context, variantIDs []string) (map[string]catalog.Item, error) {
	items, err := v.source.Items(ctx, variantIDs)
	if err != nil {
		return nil, err
	}
	var tracked []string
	for _, it := range items {
		if it.Variant.Stock != nil {
			tracked = append(tracked, it.Product.ID)
		}
	}
	slices.Sort(tracked)
	sold, err := v.load(ctx, v.db, slices.Compact(tracked))
	if err != nil || len(sold) == 0 {
		return items, err
	}
	current := make(map[string]catalog.Item, len(items))
	for id, it := range items {
		takeOff(it.Product, &it.Variant, sold[it.Product.ID])
		current[id] = it
	}
	return current, nil
}

func (v products) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	if q.Availability != catalog.AnyAvailability {
		return v.listByAvailability(ctx, q)
	}
	page, err := v.source.ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	current := *page
	current.Products, err = v.current(ctx, page.Products)
	return &current, err
}

// listByAvailability filters here, because the source does not know what has
// sold. Its batches double, so that a rare match costs few reads.
func (v products) listByAvailability(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	const most = 1 << 28 // beyond any catalog, and too few to overflow
	q.Offset, q.Limit = min(max(0, q.Offset), most), min(max(0, q.Limit), most)
	batch := q
	batch.Availability, batch.Brief = catalog.AnyAvailability, false
	batch.Offset, batch.Limit = 0, q.Offset+2*q.Limit+1
	var result catalog.Page
	for skip := q.Offset; ; batch.Offset, batch.Limit = batch.Offset+batch.Limit, 2*batch.Limit {
		page, err := v.ListProducts(ctx, batch)
		if err != nil {
			return nil, err
		}
		result.Collection = page.Collection
		for _, p := range page.Products {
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

type searcher struct {
	*Book
	inner catalog.Searcher
}

func (v searcher) Search(ctx context.Context, text string, limit int) (*catalog.Results, error) {
	results, err := v.inner.Search(ctx, text, limit)
	if err != nil {
		return nil, err
	}
	current := *results
	current.Products, err = v.current(ctx, results.Products)
	return &current, err
}

type recommender struct {
	*Book
	inner catalog.Recommender
}

func (v recommender) Recommend(ctx context.Context, idOrHandle string, r catalog.Relation) ([]*catalog.Product, error) {
	list, err := v.inner.Recommend(ctx, idOrHandle, r)
	if err != nil {
		return nil, err
	}
	return v.current(ctx, list)
}
