package bench

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

// BenchmarkRatio reports how many times as long the first of two requests takes.
// The two take turns and the median is used, so a change in the machine's load
// moves the figure less than it moves two separate benchmarks.
func BenchmarkRatio(b *testing.B) {
	ours := storetoolsServer(b, priceCart)
	typed := gosdkServer(b, priceCart, true)
	for _, c := range []struct {
		name        string
		first, then timed
	}{
		{"call/trpc_to_ours", timed{inProcess(b, trpcServer(b, priceCart)), callBody}, timed{inProcess(b, ours), callBody}},
		{"list/gosdk_to_ours", timed{inProcess(b, typed), listBody}, timed{inProcess(b, ours), listBody}},
		{"call/gosdk_to_mounted", timed{inProcess(b, typed), callBody}, timed{inProcess(b, mountedServer(b, priceCart)), callBody}},
		{"call/new_protocol_to_old", timed{inProcess(b, onNewProtocol(ours)), newProtocolBody}, timed{inProcess(b, ours), callBody}},
		{"tcp/ours_to_canned", timed{overTCP(b, ours), callBody}, timed{overTCP(b, cannedServer(b)), callBody}},
		{"httpclient/ours_to_canned", timed{withHTTPClient(b, ours), callBody}, timed{withHTTPClient(b, cannedServer(b)), callBody}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var ratios []float64
			for b.Loop() {
				ratios = append(ratios, c.first.mean()/c.then.mean())
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "times")
			b.ReportMetric(0, "ns/op")
		})
	}
}

type timed struct {
	post poster
	body string
}

// mean repeats the request for long enough to pay for its own garbage.
func (t timed) mean() float64 {
	runtime.GC()
	start, n := time.Now(), 0
	for ; time.Since(start) < 30*time.Millisecond; n += 10 {
		for range 10 {
			t.post(t.body)
		}
	}
	return float64(time.Since(start)) / float64(n)
}
