package width_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/ucp/ucptest"
)

const shoppers = 1000

// A trip is one shopper's way from a search to a paid order. After a call has
// failed it makes no more.
type trip struct {
	times []time.Duration
	err   error
}

// call returns the id in a result, which must have want in it.
func (t *trip) call(r route, name, args, want string) (id string) {
	if t.err != nil {
		return ""
	}
	start := time.Now()
	result, err := r.call(name, args)
	t.times = append(t.times, time.Since(start))
	var document struct{ ID string }
	switch {
	case err != nil:
		t.err = fmt.Errorf("%s: %w", name, err)
	case !strings.Contains(result, want):
		t.err = fmt.Errorf("%s: %s is missing from %.500s", name, want, result)
	default:
		t.err = json.Unmarshal([]byte(result), &document)
	}
	return document.ID
}

// run shops as shopper n. Half of them fill their cart in a page, and all pay over MCP.
func (t *trip) run(s *shop, client *http.Client, n int) {
	who, first, kind := fmt.Sprint("shopper-", n), n*97%(s.products-5), kinds[n%len(kinds)]
	front, till := s.byHTTP(client, "storefront", who), s.byHTTP(client, "shopper", who)
	if n%2 == 1 {
		front = s.byWebMCP(client, "storefront", who)
	}
	t.call(front, "search_catalog", fmt.Sprintf(`{"catalog":{"query":"%s %s"}}`, materials[n%len(materials)], kind), kind)
	t.call(front, "browse_store", fmt.Sprintf(`{"collection":"core-range","page":%d}`, 1+n%4), `"has_more":true`)
	t.call(front, "get_product", fmt.Sprintf(`{"catalog":{"id":"item-%d"}}`, first), variantID(first, 0))
	t.call(front, "create_cart", `{"cart":{`+lineItems(first, 1, 1)+`}}`, variantID(first, 0))
	lines := lineItems(first, 3, 2)
	t.call(front, "update_cart", `{"cart":{`+lines+`}}`, variantID(first+2, 0))
	cart := t.call(front, "get_cart", `{}`, variantID(first+2, 0))
	id := t.call(till, "create_checkout", fmt.Sprintf(`{"shop":"acme.example","checkout":{"cart_id":%q,%s,%s}}`, cart, lines, ucptest.Details), ready)
	t.call(till, "complete_checkout", fmt.Sprintf(`{"shop":"acme.example","id":%q,"checkout":%s}`, id, ucptest.Pay(paytest.Approve)), `"status":"completed"`)
	t.call(till, "search_orders", `{"pagination":{"limit":1}}`, variantID(first, 0))
}

// rush has every shopper make a trip at once, each on a connection of their own
// and with no pause between calls. It returns the time of each call.
func (s *shop) rush(t testing.TB) (times []time.Duration) {
	trips := make([]trip, shoppers)
	var wg sync.WaitGroup
	for n := range trips {
		wg.Go(func() {
			client := &http.Client{Transport: new(http.Transport), Timeout: 2 * time.Minute}
			defer client.CloseIdleConnections()
			trips[n].run(s, client, n)
		})
	}
	wg.Wait()
	var errs []error
	for _, trip := range trips {
		times = append(times, trip.times...)
		if trip.err != nil {
			errs = append(errs, trip.err)
		}
	}
	if len(errs) > 0 {
		t.Fatalf("%d trips failed, such as:\n%v", len(errs), errors.Join(errs[:min(3, len(errs))]...))
	}
	return times
}

func TestLoad(t *testing.T) {
	s := openShop(t, newInventory(t, small), inMemory)
	goroutines := runtime.NumGoroutine()
	var heaps []int64
	for range 3 {
		s.rush(t)
		waitForGoroutines(t, goroutines)
		// Orders are meant to stay. Nothing else may.
		deleteRecords(t, s.store.Records)
		heaps = append(heaps, liveHeap())
	}
	t.Log("live heap after each rush:", heaps)
	// The runtime keeps what the most goroutines at once have needed, and that may
	// rise in one rush. A leak shows in both.
	if grown := min(heaps[1]-heaps[0], heaps[2]-heaps[1]); grown > 500*shoppers {
		t.Errorf("each trip leaves %d bytes behind", grown/shoppers)
	}
}

// waitForGoroutines gives the server time to notice closed connections.
func waitForGoroutines(t testing.TB, most int) {
	for deadline := time.Now().Add(30 * time.Second); runtime.NumGoroutine() > most; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			var stacks strings.Builder
			testutil.Check(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
			t.Fatalf("there were %d goroutines, and now:\n%s", most, &stacks)
		}
	}
}

func deleteRecords(t testing.TB, db record.DB) {
	all := testutil.Must(db.List(t.Context(), record.Range{}))(t)
	testutil.Check(t, db.Update(t.Context(), func(tx record.Tx) error {
		for _, r := range all {
			tx.Delete(r.Key)
		}
		return nil
	}))
}

// BenchmarkLoad times calls as the shoppers see them. The server is saturated
// and shares the machine with them, so most of a call's time is spent in line.
func BenchmarkLoad(b *testing.B) {
	inv := newInventory(b, large)
	for _, backend := range []backend{inMemory, onSQLite, onPostgres} {
		b.Run(backend.name, func(b *testing.B) {
			s := openShop(b, inv, backend)
			var times []time.Duration
			for b.Loop() {
				times = append(times, s.rush(b)...)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(times))/b.Elapsed().Seconds(), "calls/s")
			b.ReportMetric(percentile(times, 50)/1000, "p50-ms")
			b.ReportMetric(percentile(times, 99)/1000, "p99-ms")
		})
	}
}
