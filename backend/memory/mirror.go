package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/wait"
)

// A Source is where products are kept and changed: a table, a file or a feed.
type Source struct {
	// Load returns every product that is for sale, priced in a currency. It does not
	// modify what it has returned. Returning the same products again, pointer for
	// pointer, says that nothing has changed.
	Load func(ctx context.Context, currency string) ([]*catalog.Product, error)

	// Reload, if set, returns the products with these ids as they are now, and leaves
	// out those that are no longer for sale. A product's page, carts and checkouts then
	// always have the source's price and stock, and only lists come from the copy.
	Reload func(ctx context.Context, currency string, productIDs []string) ([]*catalog.Product, error)

	// Currencies are those that Load takes besides [Data.Currency]. A request is
	// answered in its [catalog.Buyer]'s currency if that is one of them.
	Currencies []string

	// Every is how long a copy is used. Zero means two seconds, and a negative value for
	// ever. It is lengthened as needed to keep loading under a fifth of the time.
	Every time.Duration

	// Next, if set, is called after each load. It returns when the products will
	// change by themselves, as when a sale ends, or else the zero time.
	Next func() time.Time
}

const (
	defaultEvery = 2 * time.Second
	idleEvery    = time.Minute
	loadTimeout  = 5 * time.Minute
	patience     = 3 * time.Second // of a request that waits for a load
)

// Mirror returns a store that searches a copy of a source's products, and keeps the
// copy up to date. It takes all else from data, whose Currency is USD if empty.
//
// Mirror loads the products once for each currency, and fails if that does. After that,
// requests start the loads. A request that finds the copy long out of date waits up to
// three seconds for a new one. If a load fails, the error is logged and the last good
// copy stays.
//
// If the source has no Reload and the store counts its own stock, [storetools.Store.Run]
// also starts a load when one is due, once a minute. So a quantity that goes from 5 to 0
// and back while nobody shops is still a new count.
//
// A product with no variants is not for sale. A faulty product, as [New] defines it,
// fails the whole load, unless the source has Reload. Then it is logged and left out.
func Mirror(ctx context.Context, data Data, source Source) (*storetools.Store, error) {
	if source.Load == nil || data.Products != nil {
		return nil, errors.New("memory: Mirror takes its products from Source.Load, and none from Data")
	}
	m := &mirror{Source: source}
	for _, currency := range append([]string{data.Currency}, source.Currencies...) {
		data.Currency = currency
		c, err := emptyCatalog(data)
		if err != nil {
			return nil, err
		}
		if c.live = source.Reload != nil; !slices.ContainsFunc(m.copies, func(have *priced) bool { return have.currency == c.currency }) {
			m.copies = append(m.copies, &priced{reader: reader{c}, mirror: m})
		}
	}
	store := m.copies[0].store(m)
	m.log = store.Log
	if source.Reload == nil && source.Every >= 0 {
		store.Background = append(store.Background, func(ctx context.Context) error {
			for wait.For(ctx, idleEvery) == nil {
				if store.Stock() != nil {
					m.fresh(ctx)
				}
			}
			return nil
		})
	}
	for _, c := range m.copies {
		if err := c.load(ctx); err != nil {
			return nil, err
		}
	}
	return store, nil
}

type mirror struct {
	Source
	copies []*priced // the first is in the store's own currency
	log    func() *slog.Logger
}

// priced is the copy for one currency.
type priced struct {
	reader
	mirror *mirror
	given  []*catalog.Product // by the last good load
	faults string             // the last that were logged

	clock   sync.Mutex
	loading chan struct{} // closed when the load that is under way ends; nil if none is
	giveUp  time.Time     // when requests stop waiting for it
	loaded  time.Time     // when the last load began
	rest    time.Time     // no load begins before this
	next    time.Time     // see [Source.Next]
}

func (c *priced) load(ctx context.Context) (err error) {
	began, next := time.Now(), time.Time{}
	defer func() {
		if r := recover(); r != nil { // there may be no caller to take it
			err = fmt.Errorf("memory: loading products: panic: %v", r)
		}
		c.clock.Lock()
		defer c.clock.Unlock()
		if c.loaded, c.rest = began, began.Add(5*time.Since(began)); err == nil {
			c.next = next
		} else {
			c.rest = c.rest.Add(defaultEvery / 2)
		}
	}()
	products, err := c.mirror.Load(ctx, c.currency)
	if err != nil {
		return fmt.Errorf("memory: loading products: %w", err)
	}
	if c.mirror.Next != nil {
		next = c.mirror.Next()
	}
	if c.given != nil && slices.Equal(products, c.given) {
		return nil
	}
	var faults []error
	err = c.replace(forSale(products), func(fault error) error {
		if !c.live {
			return fault
		}
		faults = append(faults, fault)
		return nil
	})
	if err == nil {
		c.given = slices.Clone(products)
	}
	if text := fmt.Sprint(faults[:min(len(faults), 5)]); faults != nil && text != c.faults {
		c.faults = text
		c.mirror.log().WarnContext(ctx, "faulty products are left out", "count", len(faults), "first", text)
	}
	return err
}

func forSale(products []*catalog.Product) []*catalog.Product {
	return slices.DeleteFunc(slices.Clone(products), func(p *catalog.Product) bool { return p != nil && len(p.Variants) == 0 })
}

// refresh starts a load if the copy is older than every, and waits for it if the copy
// is twice as old, or known to be wrong.
func (c *priced) refresh(ctx context.Context, every time.Duration) {
	c.clock.Lock()
	now := time.Now()
	age, due := now.Sub(c.loaded), !c.next.IsZero() && !now.Before(c.next)
	if c.loading == nil && (due || every >= 0 && age >= every) && !now.Before(c.rest) {
		done := make(chan struct{})
		c.loading, c.giveUp = done, now.Add(patience)
		go func() {
			// The copy is for everyone, so the load has nothing of this request's.
			ctx, cancel := context.WithTimeout(context.Background(), loadTimeout)
			defer cancel()
			if err := c.load(ctx); err != nil {
				c.mirror.log().ErrorContext(ctx, "the last good copy of the products stays in use", "error", err)
			}
			c.clock.Lock()
			defer c.clock.Unlock()
			c.loading = nil
			close(done)
		}()
	}
	done, usual, left := c.loading, max(every, c.rest.Sub(c.loaded)), c.giveUp.Sub(now)
	c.clock.Unlock()
	if done != nil && left > 0 && (due || every == 0 || age >= 2*usual) {
		select {
		case <-done:
		case <-time.After(left):
		case <-ctx.Done():
		}
	}
}

// pick returns the copy for the context's buyer.
func (m *mirror) pick(ctx context.Context) *priced {
	currency := catalog.BuyerFrom(ctx).Currency
	return m.copies[max(0, slices.IndexFunc(m.copies, func(c *priced) bool { return strings.EqualFold(c.currency, currency) }))]
}

// fresh is pick for a call that reads the products.
func (m *mirror) fresh(ctx context.Context) *priced {
	c := m.pick(ctx)
	c.refresh(ctx, cmp.Or(m.Every, defaultEvery))
	return c
}

func (m *mirror) Currency(ctx context.Context) (string, error) { return m.pick(ctx).currency, nil }

func (m *mirror) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	return m.fresh(ctx).ListProducts(ctx, q)
}

func (m *mirror) Collections(ctx context.Context) ([]catalog.Collection, error) {
	return m.fresh(ctx).Collections(ctx)
}

func (m *mirror) Search(ctx context.Context, text string, limit int) (*catalog.Results, error) {
	return m.fresh(ctx).Search(ctx, text, limit)
}

func (m *mirror) Recommend(ctx context.Context, idOrHandle string, r catalog.Relation) ([]*catalog.Product, error) {
	return m.fresh(ctx).Recommend(ctx, idOrHandle, r)
}

func (m *mirror) Product(ctx context.Context, key string) (*catalog.Product, error) {
	c := m.fresh(ctx)
	p, err := c.Product(ctx, key)
	if err != nil || !c.live {
		return p, err
	}
	now, err := c.reload(ctx, map[string]*catalog.Product{p.ID: p})
	if err != nil {
		return nil, err
	}
	if p = now.byID(p.ID); p == nil {
		return nil, noProduct(key)
	}
	return p, nil
}

func (m *mirror) Items(ctx context.Context, variantIDs []string) (map[string]catalog.Item, error) {
	c := m.fresh(ctx)
	items, err := c.Items(ctx, variantIDs)
	if err != nil || !c.live {
		return items, err
	}
	if slices.ContainsFunc(variantIDs, func(id string) bool { return items[id].Product == nil }) {
		c.refresh(ctx, 0) // the variant may be new
		if items, err = c.Items(ctx, variantIDs); err != nil {
			return nil, err
		}
	}
	copied := map[string]*catalog.Product{}
	for _, item := range items {
		copied[item.Product.ID] = item.Product
	}
	if len(copied) == 0 {
		return items, nil
	}
	now, err := c.reload(ctx, copied)
	if err != nil {
		return nil, err
	}
	return now.items(variantIDs), nil
}

// reload reads some of the copy's products from the source.
func (c *priced) reload(ctx context.Context, copied map[string]*catalog.Product) (*lookup, error) {
	products, err := c.mirror.Reload(ctx, c.currency, slices.Sorted(maps.Keys(copied)))
	if err != nil {
		return nil, fmt.Errorf("memory: reloading products: %w", err)
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	now := newLookup(len(products))
	for _, given := range forSale(products) {
		// A faulty product is not for sale, and the next load logs it.
		if p, err := c.complete(given, c.shelves, c.lookup); err == nil {
			now.add(p)
		}
	}
	return now, nil
}
