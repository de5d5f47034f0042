package support

import (
	"context"
	"errors"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// run returns a page of the lookup's products.
func (l *lookup) run(ctx context.Context, offset, limit int) (*catalog.Found, error) {
	l.request.Offset, l.request.Limit = offset, limit
	s := l.search
	switch {
	case s.Relation != "" && s.namesProduct():
		return l.related(ctx)
	case s.Relation != "":
		l.note("These are not %s to any product, since none was named. Pass one in productHandles, or in attributes as productName.", s.Relation)
	case len(s.Handles) > 0:
		products, err := l.byHandle(ctx)
		return l.sift(products, l.request), err
	}
	found, err := catalog.Search(ctx, l.store.Catalog(), l.request)
	if err != nil {
		return nil, err
	}
	if len(found.Matches) == 0 && s.SKU != "" {
		return l.byModelNumber(ctx)
	}
	if l.dropFarMisses(found); len(found.Matches) == 0 && offset == 0 && l.request.Text == "" && slices.ContainsFunc(l.request.Wanted, isSizeOrColor) {
		return l.soldOut(ctx)
	}
	kind := search.Words(s.Kind)
	if s.SKU+s.Barcode == "" && !slices.ContainsFunc(found.Matches, func(m catalog.Match) bool { return isCalled(m.Product, kind) }) {
		l.note("None of these is called %.100q. They were found by those words, and may be another kind of product.", s.Kind)
	}
	return found, nil
}

// soldOut finds the products that have a size or color of which none is in stock.
func (l *lookup) soldOut(ctx context.Context) (*catalog.Found, error) {
	q := l.request.Query
	q.Attributes = slices.Concat(q.Attributes, l.request.Wanted)
	page, err := l.store.Catalog().ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	return catalog.Sift(page.Products, l.request), nil
}

func isFull(m catalog.Match) bool { return len(m.Lacks) == 0 }

// isCalled reports whether the last of some words is in a product's title, type or tags.
func isCalled(p *catalog.Product, phrase []string) bool {
	return len(phrase) == 0 || slices.Contains(search.Words(words(p.Title, p.Type, words(p.Tags...))), phrase[len(phrase)-1])
}

// dropFarMisses removes the near misses that would be of no use to the customer.
func (l *lookup) dropFarMisses(found *catalog.Found) {
	r, name := &l.request, search.Words(l.search.Name)
	isNamed := func(m catalog.Match) bool { return hasAll(search.Words(m.Product.Title), name) }
	anyNamed, anyFull := slices.ContainsFunc(found.Matches, isNamed), slices.ContainsFunc(found.Matches, isFull)
	wanted := r.Filter
	wanted.Attributes = r.Wanted
	found.Matches = slices.DeleteFunc(found.Matches, func(m catalog.Match) bool {
		switch {
		case isFull(m):
			return false
		case r.Offset > 0, anyNamed && !isNamed(m):
			return true
		case r.Text+r.Collection+r.SKU+r.Barcode == "" && !wanted.Match(m.Product):
			return true // with only attributes to go by, any product at all would be near
		}
		// With in_stock, a sold-out variant is kept only if it was named or nothing else matches.
		return availabilities[l.search.Availability] == catalog.InStock && !m.Variant.Available() && anyFull && !anyNamed
	})
}

// byModelNumber looks for a code that is no SKU in titles and descriptions.
func (l *lookup) byModelNumber(ctx context.Context) (*catalog.Found, error) {
	r := l.request
	page, err := l.store.Catalog().ListProducts(ctx, catalog.Query{Filter: catalog.Filter{SKU: r.SKU}, Limit: 1, Brief: true})
	if err != nil || len(page.Products) > 0 { // another condition ruled it out
		return &catalog.Found{}, err
	}
	l.note("No variant has the SKU %.100q. These products mention it.", r.SKU)
	r.Text, r.SKU, r.Attributes = r.SKU, "", append(slices.Clip(r.Attributes), catalog.Attribute{Name: "model number", Values: []string{r.SKU}})
	return catalog.Search(ctx, l.store.Catalog(), r)
}

func (l *lookup) byHandle(ctx context.Context) ([]*catalog.Product, error) {
	products, unknown, err := findProducts(ctx, l.store, l.search.Handles)
	if len(unknown) > 0 {
		l.note("The store has no product with these handles: %q.", toolset.First(unknown, 20))
	}
	return products, err
}

// sift answers a request from products that did not come from a search.
func (l *lookup) sift(products []*catalog.Product, r catalog.Request) *catalog.Found {
	return catalog.Sift(slices.DeleteFunc(products, func(p *catalog.Product) bool {
		return r.Collection != "" && !slices.Contains(p.Collections, r.Collection)
	}), r)
}

func (l *lookup) related(ctx context.Context) (*catalog.Found, error) {
	bases, err := l.bases(ctx)
	if err != nil {
		return nil, err
	}
	s, r, relation := l.search, l.request, catalog.Similar
	if s.Relation == "complementary" {
		relation = catalog.Complementary
	}
	r.Text, r.SKU, r.Barcode = s.Features, "", "" // the name and codes only identify the base product
	if s.Kind != "" && len(s.Handles) > 0 {
		r.Attributes = append(slices.Clip(r.Attributes), catalog.Attribute{Name: "kind", Values: []string{s.Kind}})
	}
	var products []*catalog.Product
	seen := map[string]bool{}
	for _, base := range bases {
		seen[base.ID] = true
	}
	const mostBases = 5
	for _, base := range toolset.First(bases, mostBases) {
		l.note("These are %s to %s.", s.Relation, base.Title)
		found, err := catalog.Related(ctx, l.store.Catalog(), l.store.Recommendations(), base, relation, r.Filter, min(max(defaultProducts, r.Offset+r.Limit), maxProducts))
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			if !seen[p.ID] {
				seen[p.ID], products = true, append(products, p)
			}
		}
	}
	return l.sift(products, r), nil
}

// bases returns the products that recommendations start from.
func (l *lookup) bases(ctx context.Context) ([]*catalog.Product, error) {
	s := l.search
	if len(s.Handles) > 0 {
		return l.byHandle(ctx)
	}
	q := catalog.Query{Filter: catalog.Filter{SKU: s.SKU, Barcode: s.Barcode}, Limit: 1, Brief: true}
	if q.IsZero() {
		q.Text = s.Name
	}
	page, err := l.store.Catalog().ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	return page.Products, nil
}

// findProducts returns the products that ids, handles or URLs stand for, each
// once, and the refs that stand for none.
func findProducts(ctx context.Context, s *storetools.Store, refs []string) (found []*catalog.Product, unknown []string, err error) {
	if s.Products == nil {
		return nil, refs, nil
	}
	for _, ref := range refs {
		p, _, err := catalog.Find(ctx, s.Catalog(), &s.Shop, ref)
		switch {
		case errors.Is(err, catalog.ErrNotFound):
			unknown = append(unknown, toolset.Clip(ref, 100))
		case err != nil:
			return nil, nil, err
		case !slices.ContainsFunc(found, func(q *catalog.Product) bool { return q.ID == p.ID }):
			found = append(found, p)
		}
	}
	return found, unknown, nil
}
