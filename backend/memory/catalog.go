package memory

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
)

// A Catalog is the catalog behind [New], for an app that changes products while
// the store is in use. It is safe for concurrent use.
type Catalog struct {
	shop     catalog.Shop
	currency string
	synonyms [][]string
	live     bool // it is only the searchable copy of a table; see [Source.Reload]
	*content

	writing sync.Mutex // held through a change, most of which need not stop readers

	mu sync.RWMutex
	*shelves
	*lookup
	index *catalog.Index
}

// NewCatalog indexes data, with the errors of [New].
func NewCatalog(data Data) (*Catalog, error) {
	c, err := emptyCatalog(data)
	if err != nil {
		return nil, err
	}
	if err := c.Replace(data.Products); err != nil {
		return nil, err
	}
	return c, nil
}

// emptyCatalog returns a catalog with all of data but its products.
func emptyCatalog(data Data) (*Catalog, error) {
	data, err := completeData(data)
	if err != nil {
		return nil, fmt.Errorf("memory: %w", err)
	}
	return &Catalog{
		shop: data.Shop, currency: data.Currency, synonyms: data.Synonyms, content: newContent(data),
		shelves: newShelves(data.Collections), lookup: newLookup(0), index: catalog.NewIndex(nil, data.Synonyms...),
	}, nil
}

// Store returns a store that sells from c, with no carts or orders yet.
func (c *Catalog) Store() *storetools.Store { return c.store(reader{c}) }

// A backend has the methods through which a Store reads products.
type backend interface {
	catalog.Products
	catalog.Collections
	catalog.Searcher
	catalog.Recommender
}

func (c *Catalog) store(b backend) *storetools.Store {
	return &storetools.Store{
		Shop:     c.shop,
		Products: b, Collections: b, Search: b, Recommender: b,
		Knowledge: c.library, Discounts: c.content, SizeGuides: c.content, Profile: c.content,
		Records: NewRecords(),
	}
}

// Put adds a product, or replaces the one with its id. It joins the collections whose
// rules take it in. If [Data] had no collections, a new product type gets one.
//
// A quantity in stock that differs from the one before is a new count of the shelf,
// including the units that pending payments hold.
func (c *Catalog) Put(given *catalog.Product) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	shelves := c.with([]*catalog.Product{given})
	p, err := c.complete(given, shelves, c.lookup)
	if err == nil {
		err = c.checkUnique(p, c.byID(p.ID))
	}
	if err != nil {
		return fmt.Errorf("memory: %w", err)
	}
	old := c.byID(p.ID)
	c.stamp(p, old, time.Now())

	c.mu.Lock()
	defer c.mu.Unlock()
	c.shelves = shelves
	c.remove(old)
	c.add(p)
	c.index.Put(p)
	return nil
}

// Delete takes the product with this id or handle off sale, if it is there.
func (c *Catalog) Delete(idOrHandle string) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.byKey[idOrHandle]; p != nil {
		c.remove(p)
		c.index.Delete(p.ID)
	}
}

// Replace makes products the whole catalog, all at once. It treats each as [Catalog.Put]
// does, and indexes only those that changed. If one is faulty, nothing changes.
func (c *Catalog) Replace(products []*catalog.Product) error {
	return c.replace(products, func(fault error) error { return fault })
}

// replace leaves out a faulty product if onFault returns nil.
func (c *Catalog) replace(products []*catalog.Product, onFault func(error) error) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	shelves, next, now := c.only(products), newLookup(len(products)), time.Now()
	all := make([]*catalog.Product, 0, len(products))
	var changed []*catalog.Product
	for i, given := range products {
		p, err := c.complete(given, shelves, next)
		if err == nil {
			err = next.checkUnique(p, nil)
		}
		if err != nil {
			if err = onFault(fmt.Errorf("memory: product %d: %w", i+1, err)); err != nil {
				return err
			}
			continue
		}
		old := c.byID(p.ID)
		if c.stamp(p, old, now); reflect.DeepEqual(p, old) {
			p = old
		} else {
			changed = append(changed, p)
		}
		next.add(p)
		all = append(all, p)
	}
	var gone []string
	for key, p := range c.byKey {
		if key == p.ID && next.byID(key) == nil {
			gone = append(gone, key)
		}
	}

	// Readers wait while the index is edited, so a large change builds another beside it.
	const mostEdits = 200
	index := c.index
	if len(changed)+len(gone) > min(mostEdits, len(all)/2) {
		index, changed, gone = catalog.NewIndex(all, c.synonyms...), nil, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shelves, c.lookup, c.index = shelves, next, index
	for _, id := range gone {
		index.Delete(id)
	}
	for _, p := range changed {
		index.Put(p)
	}
	return nil
}

// stamp tells the built-in inventory when p was first loaded, and which of its
// quantities are new counts. The product that it replaces is old, or nil.
func (c *Catalog) stamp(p, old *catalog.Product, now time.Time) {
	if c.live {
		return
	}
	if p.Loaded = now; old == nil {
		return
	}
	p.Loaded = old.Loaded
	for i := range p.Variants {
		v := &p.Variants[i]
		at, ok := c.byVariant[catalog.ShortID(v.ID)]
		if !ok || at.product != old {
			continue
		}
		switch was := &old.Variants[at.variant]; {
		case v.Counted.After(was.Counted):
		case reflect.DeepEqual(v.Stock, was.Stock):
			v.Counted = was.Counted
		case now.After(was.Counted):
			v.Counted = now
		default:
			v.Counted = was.Counted.Add(1)
		}
	}
}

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
