package stock

import (
	"context"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// Products returns the book's catalog, with each variant's Stock as the units that
// are on sale.
func (b *Book) Products() catalog.Products { return products{b} }

// Searcher returns s with the stock of [Book.Products], or nil if s is.
func (b *Book) Searcher(s catalog.Searcher) catalog.Searcher {
	if s == nil {
		return nil
	}
	return searcher{b, s}
}

// Recommender returns r with the stock of [Book.Products], or nil if r is.
func (b *Book) Recommender(r catalog.Recommender) catalog.Recommender {
	if r == nil {
		return nil
	}
	return recommender{b, r}
}

// A correction puts the book's stock in the answer to one call of the catalog.
type correction struct {
	*Book
	started time.Time
	unseen  []units // the readings that the book does not have yet
}

// correction is called before the catalog is.
func (b *Book) correction() *correction { return &correction{Book: b, started: time.Now()} }

func (c *correction) variant(p *catalog.Product, v *catalog.Variant, s shelf) {
	t, ok := s[tallyKey(v.ID, v.SharedStock)]
	if !ok || v.Stock == nil {
		return
	}
	r := read(p, v, c.started)
	t, changed := t.after(r)
	if changed {
		c.unseen = append(c.unseen, units{ProductID: p.ID, Line: Line{VariantID: v.ID}, Shared: v.SharedStock, reading: new(r)})
	}
	if v.Stock = new(t.left()); !v.Backorder {
		*v.Stock = max(0, *v.Stock)
	}
}

// products returns list with a corrected copy of each product that has a shelf. It
// leaves alone those for whose index skipped, which may be nil, returns true.
func (c *correction) products(ctx context.Context, list []*catalog.Product, skipped func(int) bool) ([]*catalog.Product, error) {
	var tracked []string
	for i, p := range list {
		if (skipped == nil || !skipped(i)) && slices.ContainsFunc(p.Variants, func(v catalog.Variant) bool { return v.Stock != nil }) {
			tracked = append(tracked, p.ID)
		}
	}
	s, err := c.load(ctx, c.db, tracked)
	if err != nil || len(s) == 0 {
		return list, err
	}
	list = slices.Clone(list)
	for i, p := range list {
		if sh, ok := s[p.ID]; ok {
			list[i] = new(*p)
			list[i].Variants = slices.Clone(p.Variants)
			for j := range p.Variants {
				c.variant(p, &list[i].Variants[j], sh)
			}
		}
	}
	return list, nil
}

// maxConfirmed is the most new counts that one listing stores.
const maxConfirmed = 100

// listing is products for the answer to a search or a listing. That may come from an
// index that lags behind, so its new counts are stored only if a lookup has them too.
func (c *correction) listing(ctx context.Context, list []*catalog.Product, skipped func(int) bool) ([]*catalog.Product, error) {
	list, err := c.products(ctx, list, skipped)
	if err != nil || len(c.unseen) == 0 {
		return list, err
	}
	ids := make([]string, min(len(c.unseen), maxConfirmed))
	for i := range ids {
		ids[i] = c.unseen[i].VariantID
	}
	_, err = c.Products().Items(ctx, ids)
	return list, err
}

// save stores the new counts of a lookup, so that other replicas sell from them too.
func (c *correction) save(ctx context.Context) error {
	if len(c.unseen) == 0 {
		return nil
	}
	return c.db.Update(ctx, func(tx record.Tx) error {
		return c.change(ctx, tx, c.unseen, func(shelves) error { return nil })
	})
}

type products struct{ *Book }

func (v products) Currency(ctx context.Context) (string, error) { return v.source.Currency(ctx) }

func (v products) Product(ctx context.Context, idOrHandle string) (*catalog.Product, error) {
	c := v.correction()
	p, err := v.source.Product(ctx, idOrHandle)
	if err != nil {
		return nil, err
	}
	list, err := c.products(ctx, []*catalog.Product{p}, nil)
	if err != nil {
		return nil, err
	}
	return list[0], c.save(ctx)
}

func (v products) Items(ctx context.Context, variantIDs []string) (map[string]catalog.Item, error) {
	c := v.correction()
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
	s, err := v.load(ctx, v.db, tracked)
	if err != nil || len(s) == 0 {
		return items, err
	}
	current := make(map[string]catalog.Item, len(items))
	for id, it := range items {
		c.variant(it.Product, &it.Variant, s[it.Product.ID])
		current[id] = it
	}
	return current, c.save(ctx)
}

type searcher struct {
	*Book
	inner catalog.Searcher
}

func (v searcher) Search(ctx context.Context, text string, limit int) (*catalog.Results, error) {
	c := v.correction()
	results, err := v.inner.Search(ctx, text, limit)
	if err != nil {
		return nil, err
	}
	current := *results
	current.Products, err = c.listing(ctx, results.Products, nil)
	return &current, err
}

type recommender struct {
	*Book
	inner catalog.Recommender
}

func (v recommender) Recommend(ctx context.Context, idOrHandle string, r catalog.Relation) ([]*catalog.Product, error) {
	c := v.correction()
	list, err := v.inner.Recommend(ctx, idOrHandle, r)
	if err != nil {
		return nil, err
	}
	return c.listing(ctx, list, nil)
}
