package stock_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func ExampleBook_Set() {
	const jacket = "gid://shopify/ProductVariant/11"
	ctx := context.Background()
	store, err := memory.New(backendtest.Data())
	if err != nil {
		log.Fatal(err)
	}
	if err := store.Stock().Set(ctx, jacket, 40); err != nil {
		log.Fatal(err)
	}
	items, err := store.Catalog().Items(ctx, []string{jacket})
	fmt.Println(*items[jacket].Variant.Stock, err)
	// Output: 40 <nil>
}

// A replica is a process that sells one kind of hat from a product file.
type replica struct {
	*stock.Book
	t       *testing.T
	catalog *memory.Catalog
	store   *storetools.Store
}

func hat(n int) *catalog.Product {
	return &catalog.Product{ID: "p", Title: "Hat", Variants: []catalog.Variant{{ID: "hat", Price: catalog.Money{Amount: 100, Currency: "USD"}, Stock: &n}}}
}

func hats(n int) []stock.Line { return []stock.Line{{VariantID: "hat", Quantity: n}} }

func start(t *testing.T, db record.DB, file int) replica {
	time.Sleep(time.Second)
	c := testutil.Must(memory.NewCatalog(memory.Data{Shop: catalog.Shop{ID: "acme"}, Products: []*catalog.Product{hat(file)}}))(t)
	store := c.Store()
	store.Keep(db)
	time.Sleep(time.Second)
	return replica{store.Stock(), t, c, store}
}

func (r replica) put(n int) { testutil.Check(r.t, r.catalog.Put(hat(n))) }

// hold reports whether there were n units to reserve.
func (r replica) hold(id string, n int) bool {
	err := r.Reserve(r.t.Context(), id, hats(n))
	if _, short := errors.AsType[*stock.Shortage](err); !short {
		testutil.Check(r.t, err)
	}
	return err == nil
}

func (r replica) sell(n int) {
	r.t.Helper()
	id := fmt.Sprint(rand.Int64())
	if !r.hold(id, n) {
		r.t.Fatalf("could not sell %d", n)
	}
	testutil.Check(r.t, r.Commit(r.t.Context(), id, hats(n)))
}

// shows checks the units on sale in listings, and then in a lookup.
func (r replica) shows(when string, want int) {
	r.t.Helper()
	ctx := r.t.Context()
	for availability, listed := range map[catalog.Availability]bool{catalog.InStock: want > 0, catalog.OutOfStock: want == 0} {
		page := testutil.Must(r.store.Catalog().ListProducts(ctx, catalog.Query{Filter: catalog.Filter{Availability: availability}, Limit: 5}))(r.t)
		testutil.Equal(r.t, fmt.Sprint(when, ": listed with availability ", availability), listed, len(page.Products) == 1)
	}
	testutil.Equal(r.t, when, want, r.onSale())
}

func (r replica) onSale() int {
	return *testutil.Must(r.store.Catalog().Product(r.t.Context(), "p"))(r.t).Variants[0].Stock
}

func TestCounts(t *testing.T) {
	for name, test := range map[string]func(*testing.T, record.DB){
		"Put of a number that it had before": func(t *testing.T, db record.DB) {
			r := start(t, db, 5)
			r.sell(5)
			r.put(0)
			r.put(5)
			r.shows("after 0 and 5", 5)
			r.sell(2)
			r.put(5)
			r.shows("after a Put that leaves the quantity alone", 3)
			start(t, db, 5).shows("after a restart", 3)
		},
		"a count includes held units": func(t *testing.T, db record.DB) {
			r := start(t, db, 5)
			r.hold("pending", 4)
			r.put(4)
			r.shows("with four held of four", 0)
			testutil.Equal(t, "a second buyer gets one", false, r.hold("second", 1))
			testutil.Check(t, r.Commit(t.Context(), "pending", hats(4)))
			r.shows("once they are sold", 0)
		},
		"a rollback restores nothing": func(t *testing.T, db record.DB) {
			start(t, db, 10).sell(3)
			start(t, db, 7).sell(1)
			r := start(t, db, 10)
			r.shows("back on the first file", 6)
			r.sell(6)
			time.Sleep(2 * time.Hour)
			r.shows("hours after selling out", 0)
			testutil.Check(t, r.Set(t.Context(), "hat", 0))
			time.Sleep(1000 * time.Hour)
			start(t, db, 10).shows("weeks after Set", 0)
		},
		"a decline after a count": func(t *testing.T, db record.DB) {
			r := start(t, db, 5)
			r.hold("pending", 5)
			testutil.Check(t, r.Set(t.Context(), "hat", 2))
			testutil.Equal(t, "a second buyer gets one", false, r.hold("second", 1))
			testutil.Check(t, r.Commit(t.Context(), "till", hats(1)))
			testutil.Check(t, r.Release(t.Context(), "pending"))
			r.shows("after the decline", 1)
		},
		"a rolling deploy": func(t *testing.T, db record.DB) {
			old := start(t, db, 5)
			old.sell(2)
			next := start(t, db, 9)
			old.sell(1) // after the count, and before the book saw it
			next.shows("on the new file", 8)
			time.Sleep(48 * time.Hour)
			old.sell(1)
			next.sell(1)
			old.shows("on the old file", 6)
		},
		"a file that was loaded before Set": func(t *testing.T, db record.DB) {
			old, next := start(t, db, 5), start(t, db, 9)
			testutil.Check(t, old.Set(t.Context(), "hat", 1))
			next.shows("on the new file", 1)
			start(t, db, 9).shows("after a restart", 1)
		},
		"a file that is written after Put": func(t *testing.T, db record.DB) {
			r := start(t, db, 5)
			r.sell(1)
			r.put(20)
			r.sell(3)
			start(t, db, 20).shows("after a restart", 17)
		},
		"Put before the first sale": func(t *testing.T, db record.DB) {
			r := start(t, db, 10)
			r.put(2)
			r.sell(2)
			start(t, db, 10).shows("after a restart", 0)
		},
		"a restock after a change that came before the first sale": func(t *testing.T, db record.DB) {
			r := start(t, db, 10)
			r.put(2)
			r.sell(2)
			start(t, db, 30).shows("on a new file", 30)
		},
		"a file that is first read after Put": func(t *testing.T, db record.DB) {
			start(t, db, 5).sell(1)
			r := start(t, db, 9)
			r.put(2)
			r.sell(2)
			start(t, db, 9).shows("after a restart", 0)
		},
		"a followed source": func(t *testing.T, db record.DB) {
			for _, reloads := range []bool{false, true} {
				var n atomic.Int64
				n.Store(5)
				source := memory.Source{Load: func(context.Context, string) ([]*catalog.Product, error) {
					return []*catalog.Product{hat(int(n.Load()))}, nil
				}}
				if reloads {
					source.Reload = func(ctx context.Context, c string, _ []string) ([]*catalog.Product, error) {
						return source.Load(ctx, c)
					}
				}
				store := testutil.Must(memory.Mirror(t.Context(), memory.Data{Shop: catalog.Shop{ID: fmt.Sprint(reloads)}}, source))(t)
				store.Keep(db)
				r := replica{Book: store.Stock(), t: t, store: store}
				for range 2 {
					r.sell(5)
					for _, quantity := range []int64{0, 5} { // only a search sees each
						n.Store(quantity)
						time.Sleep(time.Minute)
						testutil.Must(store.SiteSearch().Search(t.Context(), "hat", 5))(t)
					}
					r.shows(fmt.Sprint("after 0 and 5, with Reload ", reloads), 5)
				}
			}
		},
		"a followed file in an idle store": func(t *testing.T, db record.DB) {
			var n atomic.Int64
			n.Store(5)
			store := testutil.Must(memory.Mirror(t.Context(), memory.Data{}, memory.Source{Load: func(context.Context, string) ([]*catalog.Product, error) {
				return []*catalog.Product{hat(int(n.Load()))}, nil
			}}))(t)
			store.Keep(db)
			r := replica{Book: store.Stock(), t: t, store: store}
			r.sell(5)
			for _, quantity := range []int64{0, 5} {
				n.Store(quantity)
				ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
				testutil.Check(t, store.Run(ctx))
				cancel()
			}
			r.shows("after 0 and 5", 5)
		},
		"a change that reaches the replicas one by one": func(t *testing.T, db record.DB) {
			first, second := start(t, db, 5), start(t, db, 5)
			for _, n := range []int{8, 3, 8} {
				first.put(n)
				first.sell(2)
				time.Sleep(time.Minute)
				second.put(n)
				second.shows(fmt.Sprint("once both have ", n), n-2)
				time.Sleep(time.Minute)
			}
			start(t, db, 20).sell(2)
			time.Sleep(time.Minute)
			first.put(20)
			first.shows("after a new replica had it first", 18)
		},
		"a delivery of what the file lacks": func(t *testing.T, db record.DB) {
			testutil.Check(t, start(t, db, 0).Set(t.Context(), "hat", 3))
			start(t, db, 0).shows("after a restart", 3)
		},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, memory.NewRecords()) }) })
	}
}

func TestFormat1(t *testing.T) {
	open := func(t *testing.T, file int, tally string) replica {
		db := memory.NewRecords()
		testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) error {
			tx.Put(record.Record{Key: "stock/acme/p", Value: []byte(`{"hat":` + tally + `}`)})
			return nil
		}))
		return start(t, db, file)
	}
	synctest.Test(t, func(t *testing.T) {
		open(t, 5, `{"counted":5,"sold":2}`).shows("after sales", 3)
		open(t, 5, `{"counted":5,"sold":5}`).shows("sold out", 0)
		open(t, 0, `{"counted":0,"sold":-40}`).shows("after a delivery", 40)
		open(t, 9, `{"counted":5,"sold":5}`).shows("with a new file", 9)
		open(t, 10, `{"counted":7,"sold":7,"former":10,"formerUntil":"1999-01-01T00:00:00Z"}`).shows("on the former file", 0)

		for file, want := range map[int][2]int{5: {2, 4}, 9: {7, 9}} { // one sold, and two taken by a pending payment
			r := open(t, file, `{"counted":5,"sold":3}`)
			for range 2 {
				testutil.Check(t, r.Adopt(t.Context(), "pending", hats(2)))
			}
			r.shows("with the payment pending", want[0])
			testutil.Check(t, r.Release(t.Context(), "pending"))
			r.shows("after its decline", want[1])
		}
	})
}

// The model is a number on hand and a map of holds. Two replicas share a database,
// restart with old and new files, and repeat calls in any order.
func TestAgainstAModel(t *testing.T) {
	for seed := range uint64(60) {
		synctest.Test(t, func(t *testing.T) {
			ctx, rng, db := t.Context(), rand.New(rand.NewPCG(seed, 1)), memory.NewRecords()
			file, onHand, fresh := 8, 8, 100
			replicas := [2]replica{start(t, db, file), start(t, db, file)}
			inCatalog, lastPut := [2]int{file, file}, 0
			lastCount, missed := file, [2]bool{} // whether each replica's quantity is older than that
			testutil.Check(t, replicas[0].Set(ctx, "hat", onHand))
			held, ended := map[string]int{}, map[string]string{}
			left := func() int {
				n := onHand
				for _, units := range held {
					n -= units
				}
				return n
			}
			for step := 0; step < 80 && !t.Failed(); step++ {
				time.Sleep(time.Duration(1+rng.IntN(7200)) * time.Second)
				i, number := rng.IntN(2), rng.IntN(20)
				r, id, n := replicas[i], fmt.Sprint(number), 1+number%3
				op := rng.IntN(11)
				switch op {
				case 0, 1, 2:
					err := r.Reserve(ctx, id, hats(n))
					_, short := errors.AsType[*stock.Shortage](err)
					isNew := ended[id] == "" && held[id] == 0
					testutil.Equal(t, "shortage and release", []bool{isNew && left() < n, ended[id] == "released"}, []bool{short, errors.Is(err, stock.ErrReleased)})
					if isNew && err == nil {
						held[id] = n
					}
				case 3, 4:
					testutil.Check(t, r.Commit(ctx, id, hats(n)))
					if delete(held, id); ended[id] != "committed" {
						onHand, ended[id] = onHand-n, "committed"
					}
				case 5:
					testutil.Check(t, r.Release(ctx, id))
					if delete(held, id); ended[id] == "" {
						ended[id] = "released"
					}
				case 6:
					testutil.Check(t, r.Restock(ctx, "refund "+id, hats(n)))
					if ended["refund "+id] == "" {
						onHand, ended["refund "+id] = onHand+n, "restocked"
					}
				case 7:
					onHand = rng.IntN(9)
					testutil.Check(t, r.Set(ctx, "hat", onHand))
				case 8:
					if count := rng.IntN(9); count != inCatalog[i] {
						if count != lastCount || !missed[i] { // or else it is catching up
							onHand, lastCount, lastPut, missed[1-i] = count, count, i, true
						}
						inCatalog[i], missed[i] = count, false
					}
					r.put(inCatalog[i])
				case 9:
					if rng.IntN(4) == 0 {
						fresh++
						file, onHand, lastCount = fresh, fresh, fresh
					}
					replicas[i], inCatalog[i], missed[i] = start(t, db, file), file, false
				}
				when := fmt.Sprintf("seed %d, step %d, operation %d", seed, step, op)
				for _, j := range []int{i, 1 - i} {
					if inCatalog[j] == 0 && lastPut != j { // its listings wait for the Put that it has missed
						testutil.Equal(t, when, max(0, left()), replicas[j].onSale())
					} else {
						replicas[j].shows(when, max(0, left()))
					}
				}
			}
		})
	}
}

// table is an app's product table, which every replica reads as it is now.
type table struct {
	catalog.Products
	stock *int
}

func (p table) Items(context.Context, []string) (map[string]catalog.Item, error) {
	product := hat(*p.stock)
	return map[string]catalog.Item{"hat": {Product: product, Variant: product.Variants[0]}}, nil
}

func TestALiveCatalogCanReturnToANumber(t *testing.T) {
	n := 5
	book := stock.NewBook(memory.NewRecords(), "acme", table{stock: &n})
	testutil.Check(t, book.Commit(t.Context(), "sale", hats(5)))
	var shown []int
	for _, n = range []int{5, 0, 5} {
		shown = append(shown, *testutil.Must(book.Products().Items(t.Context(), []string{"hat"}))(t)["hat"].Variant.Stock)
	}
	testutil.Equal(t, "units on sale", []int{0, 0, 5}, shown)
}

// plain is a backend that does not honor Query.Unsure.
type plain struct{ catalog.Products }

func (p plain) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	q.Unsure = nil
	page, err := p.Products.ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	return &catalog.Page{Products: page.Products, More: page.More}, nil
}

func TestPagesByAvailability(t *testing.T) {
	for _, counted := range []int{0, 60, 3000} { // the last is too many for the first budget
		ctx, rng := t.Context(), rand.New(rand.NewPCG(1, 2))
		var data memory.Data
		left := make([]int, max(counted, 300))
		for i := range left {
			left[i] = i % 2
			p := hat(left[i])
			p.ID, p.Handle, p.Variants[0].ID, p.Variants[0].Price.Amount = fmt.Sprint("p", i), fmt.Sprint("h", i), fmt.Sprint("v", i), int64(1+i)
			data.Products = append(data.Products, p)
		}
		store := testutil.Must(memory.New(data))(t)
		for _, i := range rng.Perm(len(left))[:counted] {
			left[i] = 1 - left[i]
			testutil.Check(t, store.Stock().Set(ctx, fmt.Sprint("v", i), left[i]))
		}
		for _, store.Products = range []catalog.Products{store.Products, plain{store.Products}} {
			for units, availability := range []catalog.Availability{catalog.OutOfStock, catalog.InStock} {
				var want []string
				for i := range left {
					if left[i] == units {
						want = append(want, fmt.Sprint("p", i))
					}
				}
				for _, offset := range []int{0, 7, 100, len(want) - 10, len(want) - 3} {
					q := catalog.Query{Filter: catalog.Filter{Availability: availability}, Sort: catalog.PriceAscending, Offset: offset, Limit: 10}
					page := testutil.Must(store.Catalog().ListProducts(ctx, q))(t)
					var got []string
					for _, p := range page.Products {
						got = append(got, p.ID)
					}
					what := fmt.Sprintf("%d counted, %T, %d units, offset %d", counted, store.Products, units, offset)
					testutil.Equal(t, what, []any{want[offset:min(offset+10, len(want))], offset+10 < len(want)}, []any{got, page.More})
				}
			}
		}
	}
}

// counting counts the products that its backend lists.
type counting struct {
	catalog.Products
	listed *int
}

func (c counting) ListProducts(ctx context.Context, q catalog.Query) (*catalog.Page, error) {
	page, err := c.Products.ListProducts(ctx, q)
	if err == nil {
		*c.listed += len(page.Products)
	}
	return page, err
}

func TestManySoldOutAtTheEndOfAListing(t *testing.T) {
	var data memory.Data
	var sales []stock.Line
	for i := range 8000 {
		p := hat(1)
		p.ID, p.Handle, p.Variants[0].ID, p.Variants[0].Price.Amount = fmt.Sprint("p", i), fmt.Sprint("h", i), fmt.Sprint("v", i), int64(1+i)
		if data.Products = append(data.Products, p); i >= 6800 {
			sales = append(sales, stock.Line{VariantID: p.Variants[0].ID, Quantity: 1})
		}
	}
	store, listed := testutil.Must(memory.New(data))(t), 0
	store.Products = counting{store.Products, &listed}
	testutil.Check(t, store.Stock().Commit(t.Context(), "sale", sales))
	q := catalog.Query{Filter: catalog.Filter{Availability: catalog.OutOfStock}, Sort: catalog.PriceAscending, Limit: 10}
	testutil.Equal(t, "the first", "p6800", testutil.Must(store.Catalog().ListProducts(t.Context(), q))(t).Products[0].ID)
	testutil.Equal(t, "it read a small part of the catalog", true, listed < 2500)
}

func TestListingWithAnyLimit(t *testing.T) {
	store := testutil.Must(memory.New(backendtest.Data()))(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second) // a fault here is an endless loop
	defer cancel()
	for _, c := range []struct {
		reason              string
		offset, limit, want int
	}{
		{"no limit", 0, math.MaxInt, 5},
		{"no limit, past the first", 1, math.MaxInt, 4},
		{"an offset past everything", math.MaxInt, 1, 0},
		{"a negative limit is none", 0, -1, 0},
		{"a negative offset is the start", -9, 3, 3},
	} {
		for _, f := range []catalog.Filter{{Availability: catalog.InStock}, {MinPrice: new(int64(1900))}} {
			page := testutil.Must(store.Catalog().ListProducts(ctx, catalog.Query{Filter: f, Offset: c.offset, Limit: c.limit}))(t)
			testutil.Equal(t, c.reason, c.want, len(page.Products))
		}
	}
}
