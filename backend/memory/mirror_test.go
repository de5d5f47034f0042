package memory_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// table is an app's products: a price in cents for each id. Euros cost double.
type table struct {
	mu     sync.Mutex
	prices map[int]int64
	err    error
	loads  int
}

func (tb *table) change(f func()) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	f()
}

func (tb *table) rows(_ context.Context, currency string, ids []string) (products []*catalog.Product, err error) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if ids == nil {
		tb.loads++
	}
	for _, n := range slices.Sorted(maps.Keys(tb.prices)) {
		if id := strconv.Itoa(n); ids == nil || slices.Contains(ids, id) {
			price := catalog.Money{Amount: tb.prices[n] * map[string]int64{"USD": 1, "EUR": 2}[currency], Currency: currency}
			products = append(products, &catalog.Product{ID: id, Title: "Hat", Type: "Hats", Variants: []catalog.Variant{{ID: id + "0", Price: price}}})
		}
	}
	return products, tb.err
}

func (tb *table) load(ctx context.Context, currency string) ([]*catalog.Product, error) {
	return tb.rows(ctx, currency, nil)
}

func hats(ctx context.Context, t *testing.T, store *storetools.Store) (found []string) {
	t.Helper()
	for _, m := range testutil.Must(catalog.Search(ctx, store.Catalog(), catalog.Request{Query: catalog.Query{Text: "cheapest hats", Limit: 10}}))(t).Matches {
		found = append(found, m.Variant.ID+" "+m.Variant.Price.String())
	}
	return found
}

func TestMirrorOfATable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, tb := t.Context(), &table{prices: map[int]int64{1: 500, 2: 700}}
		store := testutil.Must(memory.Mirror(ctx, memory.Data{}, memory.Source{Load: tb.load, Reload: tb.rows, Currencies: []string{"eur"}}))(t)
		testutil.Equal(t, "dollars", []string{"10 $5.00", "20 $7.00"}, hats(ctx, t, store))
		testutil.Equal(t, "euros", []string{"10 €10.00", "20 €14.00"}, hats(catalog.WithBuyer(ctx, catalog.Buyer{Currency: "EUR"}), t, store))
		testutil.Equal(t, "another currency", []string{"10 $5.00", "20 $7.00"}, hats(catalog.WithBuyer(ctx, catalog.Buyer{Currency: "JPY"}), t, store))
		testutil.Equal(t, "loads", 2, tb.loads)

		tb.change(func() { tb.prices = map[int]int64{2: 100} })
		items := testutil.Must(store.Catalog().Items(ctx, []string{"10", "20"}))(t)
		testutil.Equal(t, "items at once", "1 $1.00", fmt.Sprint(len(items), items["20"].Variant.Price))
		_, err := store.Catalog().Product(ctx, "1")
		testutil.Equal(t, "a deleted product at once", true, errors.Is(err, catalog.ErrNotFound))
		time.Sleep(5 * time.Second)
		testutil.Equal(t, "search within seconds", []string{"20 $1.00"}, hats(ctx, t, store))

		tb.change(func() { tb.prices[3], tb.prices[4] = 300, -1 })
		store.Logger = slog.New(slog.DiscardHandler)
		testutil.Equal(t, "a new variant at once, beside a faulty one", 1, len(testutil.Must(store.Catalog().Items(ctx, []string{"30", "40"}))(t)))
	})
}

func TestMirrorKeepsTheLastGoodCopy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, tb := t.Context(), &table{prices: map[int]int64{1: 500}}
		store := testutil.Must(memory.Mirror(ctx, memory.Data{}, memory.Source{Load: tb.load, Every: time.Minute}))(t)
		var logged bytes.Buffer
		store.Logger = slog.New(slog.NewTextHandler(&logged, nil))
		for _, fault := range []func(){func() { tb.err = errors.New("feed is down") }, func() { tb.err, tb.prices[2] = nil, -1 }} {
			tb.change(fault)
			time.Sleep(time.Hour)
			testutil.Equal(t, "after a failure", []string{"10 $5.00"}, hats(ctx, t, store))
		}
		testutil.Contains(t, logged.String(), "feed is down", "negative")
		testutil.Equal(t, "an idle store does not load", 3, tb.loads)
	})
}

func TestMirrorLoadsWhenASaleEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, tb, ends := t.Context(), &table{prices: map[int]int64{1: 500}}, time.Now().Add(time.Hour)
		next := func() time.Time { return map[bool]time.Time{true: ends}[time.Now().Before(ends)] }
		store := testutil.Must(memory.Mirror(ctx, memory.Data{}, memory.Source{Load: tb.load, Every: -1, Next: next}))(t)
		tb.change(func() { tb.prices[1] = 900 })
		time.Sleep(time.Hour - time.Second)
		testutil.Equal(t, "before", []string{"10 $5.00"}, hats(ctx, t, store))
		time.Sleep(time.Second)
		testutil.Equal(t, "after", []string{"10 $9.00"}, hats(ctx, t, store))
	})
}

func TestPutMakesACollectionAndMarksACount(t *testing.T) {
	ctx, c := t.Context(), testutil.Must(memory.NewCatalog(memory.Data{}))(t)
	products := c.Store().Products
	put := func(stock int) *catalog.Product {
		testutil.Check(t, c.Put(&catalog.Product{ID: "2", Title: "Mug", Type: "Mugs", URL: "https://acme.example/p?id=2", Variants: []catalog.Variant{{ID: "20", Stock: &stock}}}))
		return testutil.Must(products.Product(ctx, "https://acme.example/p?id=2"))(t)
	}
	first, same, recounted := put(5), put(5), put(4)
	testutil.Equal(t, "id", "20", first.Variants[0].ID)
	testutil.Equal(t, "counted", []bool{false, true}, []bool{!same.Variants[0].Counted.IsZero(), !recounted.Variants[0].Counted.IsZero()})
	testutil.Equal(t, "loaded", first.Loaded, recounted.Loaded)
	page := testutil.Must(products.ListProducts(ctx, catalog.Query{Collection: "mugs", Limit: 5}))(t)
	testutil.Equal(t, "collection", "Mugs 1", fmt.Sprint(page.Collection.Title, " ", len(page.Products)))
}

func ExampleMirror() {
	ctx := context.Background()
	loadProducts := (&table{prices: map[int]int64{1: 500, 2: 700}}).rows // a query of the app's tables

	store, err := memory.Mirror(ctx, memory.Data{Currency: "USD"}, memory.Source{
		Load: func(ctx context.Context, currency string) ([]*catalog.Product, error) {
			return loadProducts(ctx, currency, nil)
		},
		Reload:     loadProducts,
		Currencies: []string{"EUR"},
	})
	if err != nil {
		log.Fatal(err)
	}

	p, err := store.Catalog().Product(catalog.WithBuyer(ctx, catalog.Buyer{Currency: "EUR"}), "2")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Variants[0].ID, p.Variants[0].Price)
	// Output: 20 €14.00
}
