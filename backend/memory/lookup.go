package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// A lookup finds products by their names.
type lookup struct {
	byKey     map[string]*catalog.Product // by id and by handle
	byURL     map[string]*catalog.Product // of their own pages, and their variants'
	byVariant map[string]place            // by short id
}

type place struct {
	product *catalog.Product
	variant int
}

func newLookup(n int) *lookup {
	return &lookup{make(map[string]*catalog.Product, 2*n), map[string]*catalog.Product{}, make(map[string]place, n)}
}

func (l *lookup) byID(id string) *catalog.Product {
	if p := l.byKey[id]; p != nil && p.ID == id {
		return p
	}
	return nil
}

// checkUnique fails if a product other than old has one of p's ids.
func (l *lookup) checkUnique(p, old *catalog.Product) error {
	for _, key := range []string{p.ID, p.Handle} {
		if other := l.byKey[key]; other != nil && other != old {
			return fmt.Errorf("%q has the id or handle %q, as %q does", p.Title, key, other.Title)
		}
	}
	seen := map[string]bool{}
	for j := range p.Variants {
		id := catalog.ShortID(p.Variants[j].ID)
		if other, taken := l.byVariant[id]; seen[id] || taken && other.product != old {
			return fmt.Errorf("variant %d of %q repeats the id or the choices of another", j+1, p.Title)
		}
		seen[id] = true
	}
	return nil
}

func (l *lookup) add(p *catalog.Product) {
	l.byKey[p.ID], l.byKey[p.Handle] = p, p
	for j := range p.Variants {
		l.byVariant[catalog.ShortID(p.Variants[j].ID)] = place{p, j}
	}
	for _, url := range urls(p) {
		l.byURL[url] = p
	}
}

// remove forgets p, unless it is nil.
func (l *lookup) remove(p *catalog.Product) {
	if p == nil {
		return
	}
	delete(l.byKey, p.ID)
	delete(l.byKey, p.Handle)
	for j := range p.Variants {
		delete(l.byVariant, catalog.ShortID(p.Variants[j].ID))
	}
	for _, url := range urls(p) {
		if l.byURL[url] == p {
			delete(l.byURL, url)
		}
	}
}

func urls(p *catalog.Product) []string {
	urls := []string{p.URL}
	for j := range p.Variants {
		if url := p.Variants[j].URL; url != "" {
			urls = append(urls, url)
		}
	}
	return slices.DeleteFunc(urls, func(url string) bool { return url == "" })
}

// reader has the methods that a Store needs, which keeps them out of Catalog's API.
type reader struct{ *Catalog }

func (r reader) Currency(context.Context) (string, error) { return r.currency, nil }

func (r reader) Product(ctx context.Context, key string) (*catalog.Product, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	p := r.byKey[key]
	if p == nil {
		p = cmp.Or(r.byKey[strings.ToLower(key)], r.byURL[key], r.byURL[strings.TrimPrefix(key, strings.TrimSuffix(r.shop.URL, "/"))])
	}
	if p == nil {
		return nil, noProduct(key)
	}
	return p, ctx.Err()
}

func noProduct(key string) error { return catalog.NotFoundf("The store has no product %.200q.", key) }

func (r reader) Items(ctx context.Context, variantIDs []string) (map[string]catalog.Item, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.items(variantIDs), ctx.Err()
}

func (l *lookup) items(variantIDs []string) map[string]catalog.Item {
	items := make(map[string]catalog.Item, len(variantIDs))
	for _, id := range variantIDs {
		short := catalog.ShortID(id)
		if at, ok := l.byVariant[short]; ok {
			// A product's id may end in the same number as some variant's.
			if v := &at.product.Variants[at.variant]; id == short || id == v.ID || id == catalog.LongID("ProductVariant", v.ID) {
				items[id] = catalog.Item{Product: at.product, Variant: *v}
			}
		}
	}
	return items
}

func (r reader) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	collection := r.byHandle[q.Collection]
	if q.Collection != "" && collection == nil {
		return nil, catalog.NotFoundf("The store has no collection %.200q.", q.Collection)
	}
	page := r.index.List(q)
	page.Collection = collection
	return page, ctx.Err()
}
