package width_test

import (
	"log/slog"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
)

func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelError) // the test gateway's warning would split a line of figures
	m.Run()
}

func (f form) set() string  { return strings.Split(f.name, "/")[0] }
func (f form) tool() string { return strings.Split(f.name, "/")[1] }

// notOnShopify matches the forms that Shopify has no data or no search for, or leaves to its own pages.
var notOnShopify = regexp.MustCompile(`search_catalog/typo|product_faq_lookup|search_orders|shopper/.*_checkout`)

// tooBroad matches the forms that the Shopify backend refuses on a large store,
// where they would have it read thousands of products.
var tooBroad = regexp.MustCompile(`last-page|deep-page|rare-(word|size|stock|category)|no-(color|brand|category)|most-filters`)

// eachForm calls run with each form that a backend can answer, and the routes to its set.
func eachForm(t testing.TB, inv *inventory, b backend, run func(*visit, form, []route)) {
	s := openShop(t, inv, b)
	values, routes := s.values(), map[string][]route{}
	for set := range s.sets {
		routes[set] = s.routes(t, set)
	}
	for _, f := range forms {
		listed := slices.ContainsFunc(s.sets[f.set()].List(asAda()), func(t *tool.Tool) bool { return t.Name() == f.tool() })
		refused := notOnShopify.MatchString(f.name) || s.size == large && tooBroad.MatchString(f.name)
		if b.name != onShopify.name || listed && !refused {
			run(&visit{shop: s, set: f.set(), values: values}, f, routes[f.set()])
		}
	}
}

func TestEveryToolHasAForm(t *testing.T) {
	for set, tools := range openShop(t, newInventory(t, small), inMemory).sets {
		for _, tool := range tools.All() {
			if !slices.ContainsFunc(forms, func(f form) bool { return f.set() == set && f.tool() == tool.Name() }) {
				t.Errorf("%s/%s is not timed", set, tool.Name())
			}
		}
	}
}

func TestTools(t *testing.T) {
	inv := newInventory(t, small)
	for _, backend := range backends {
		t.Run(backend.name, func(t *testing.T) {
			eachForm(t, inv, backend, func(v *visit, f form, routes []route) {
				t.Run(f.name, func(t *testing.T) {
					v.TB = t
					for _, r := range routes {
						v.time(r, f)
					}
				})
			})
		})
	}
}

func BenchmarkTools(b *testing.B) {
	for _, size := range []size{small, large} {
		b.Run(size.name, func(b *testing.B) {
			inv := newInventory(b, size)
			for _, backend := range backends {
				b.Run(backend.name, func(b *testing.B) {
					eachForm(b, inv, backend, func(v *visit, f form, routes []route) {
						b.Run(f.name, func(b *testing.B) { benchmarkForm(b, v, f, routes) })
					})
				})
			}
		})
	}
}

// benchmarkForm takes the routes in turn, so that a busy machine slows all alike.
func benchmarkForm(b *testing.B, v *visit, f form, routes []route) {
	v.TB = b
	v.time(routes[0], f) // fills what is cached on first use
	times := make([][]time.Duration, len(routes))
	for b.Loop() {
		for i, r := range routes {
			times[i] = append(times[i], v.time(r, f))
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, r := range routes {
		b.ReportMetric(percentile(times[i], 50), r.name+"-µs")
	}
}

// percentile sorts times, and returns microseconds.
func percentile(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return float64(times[(len(times)-1)*p/100]) / float64(time.Microsecond)
}

// BenchmarkNewStore also reports what the store keeps beyond the data that it was given.
func BenchmarkNewStore(b *testing.B) {
	data := large.data()
	before := liveHeap()
	var kept any
	for b.Loop() {
		kept = testutil.Must(memory.New(data))(b)
	}
	b.ReportMetric(float64(liveHeap()-before)/1e6, "kept-MB")
	runtime.KeepAlive(kept)
	runtime.KeepAlive(data)
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the first only sets aside what pools hold
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
