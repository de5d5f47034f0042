package memory

import (
	"fmt"
	"reflect"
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
	store := &storetools.Store{
		Shop:     c.shop,
		Products: b, Collections: b, Search: b, Recommender: b,
		Knowledge: c.library, Discounts: c.content, SizeGuides: c.content, Profile: c.content,
	}
	store.Keep(NewRecords()) // so that it knows a default id for one, even if the URL changes
	return store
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
		if at, ok := c.byVariant[catalog.ShortID(v.ID)]; ok && at.product == old {
			stampVariant(v, &old.Variants[at.variant], old.Loaded, now)
		}
	}
}

// stampVariant dates v's quantity if it is not that of was, the variant that it replaces.
func stampVariant(v, was *catalog.Variant, loaded, now time.Time) {
	recount := catalog.Recount{After: was.Counted}
	if was.Counted.IsZero() {
		recount = catalog.Recount{Loaded: was.Stock, After: loaded}
	} else if was.Recount != nil {
		recount.Loaded = was.Recount.Loaded
	}
	switch {
	case v.Counted.After(was.Counted): // the app knows when it counted
		recount.After = v.Counted
	case reflect.DeepEqual(v.Stock, was.Stock):
		v.Counted, v.Recount = was.Counted, was.Recount
		return
	case now.After(was.Counted):
		v.Counted = now
	default:
		v.Counted = was.Counted.Add(1)
	}
	v.Recount = new(recount)
}
