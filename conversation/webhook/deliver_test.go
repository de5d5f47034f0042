package webhook_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/testutil"
)

// A world is a shop and its receivers, on a fake clock and with no network.
type world struct {
	*testing.T
	db     record.DB
	subs   *webhook.Subscriptions
	start  time.Time
	answer func(w http.ResponseWriter, host string, attempt int) (takes time.Duration)
	log    strings.Builder
	logger *slog.Logger

	mu         sync.Mutex
	requests   []request
	open, peak int
}

type request struct {
	host, id string
	at       time.Duration
}

func inWorld(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, db: memory.NewRecords(), start: time.Now()}
		w.subs, w.logger = webhook.NewSubscriptions(w.db, "acme"), slog.New(slog.NewTextHandler(&w.log, nil))
		w.subs.Logger = slog.New(slog.DiscardHandler)
		w.answer = func(http.ResponseWriter, string, int) time.Duration { return 0 }
		test(w)
	})
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	w.mu.Lock()
	w.requests = append(w.requests, request{r.URL.Host, r.Header.Get("Webhook-Id"), time.Since(w.start)})
	takes := w.answer(response, r.URL.Host, len(w.requests))
	w.open++
	w.peak = max(w.peak, w.open)
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.open--
	}()
	select {
	case <-time.After(takes):
		return response.Result(), nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

func (w *world) subscribe(host string) string {
	sub, err := w.subs.Add(w.Context(), "https://"+host+"/secret-path", []webhook.EventType{webhook.MessageCreated}, nil)
	testutil.Check(w, err)
	return sub.ID
}

// raise queues n events that are wanted, and as many that are not.
func (w *world) raise(n int) {
	q, err := w.subs.Queue(w.Context())
	testutil.Check(w, err)
	for i := range n {
		testutil.Check(w, w.db.Update(w.Context(), func(tx record.Tx) error {
			return errors.Join(q.Add(tx, webhook.MessageCreated, fmt.Sprint(i), i), q.Add(tx, webhook.MessageRemoved, fmt.Sprint(i), i))
		}))
	}
}

// deliver runs a sender on each database for a while.
func (w *world) deliver(d time.Duration, opts webhook.Options, dbs ...record.DB) {
	ctx, cancel := context.WithTimeout(w.Context(), d)
	defer cancel()
	opts.Logger = w.logger
	var wg sync.WaitGroup
	for _, db := range dbs {
		wg.Go(func() { webhook.DeliverOver(ctx, db, &opts, w) })
	}
	wg.Wait()
}

// seconds returns when each request came.
func (w *world) seconds() []int {
	var at []int
	for _, r := range w.requests {
		at = append(at, int(r.at.Seconds()))
	}
	return at
}

func (w *world) queued() int {
	records, err := w.db.List(w.Context(), record.Range{Prefix: "webhook-"})
	testutil.Check(w, err)
	return len(records)
}

func TestRetries(t *testing.T) {
	for _, tt := range []struct {
		reason     string
		statuses   []int // 0 for no answer
		retryAfter string
		want       []int
	}{
		{"any 2xx is success", []int{204}, "", []int{0}},
		{"waits grow", []int{500, 404, 200}, "", []int{0, 1, 4}},
		{"a redirect is a failure, and retries end", []int{304, 500, 500, 500}, "", []int{0, 1, 4}},
		{"Retry-After", []int{429, 200}, "30", []int{0, 30}},
		{"as a date", []int{503, 200}, "Sat, 01 Jan 2000 00:00:40 GMT", []int{0, 40}},
		{"a timeout", []int{0, 200}, "", []int{0, 11}},
	} {
		inWorld(t, func(w *world) {
			w.answer = func(r http.ResponseWriter, _ string, attempt int) time.Duration {
				if tt.statuses[attempt-1] == 0 {
					return time.Hour
				}
				r.Header().Set("Retry-After", tt.retryAfter)
				r.WriteHeader(tt.statuses[attempt-1])
				return 0
			}
			w.subscribe("bot.example")
			w.raise(1)
			w.deliver(time.Minute, webhook.Options{Retries: []time.Duration{time.Second, 3 * time.Second}}, w.db)
			testutil.Equal(w, tt.reason, tt.want, w.seconds())
			testutil.Equal(w, tt.reason+": the id of the last attempt", w.requests[0].id, w.requests[len(w.requests)-1].id)
			testutil.Equal(w, tt.reason+": left in the queue", 0, w.queued())
			testutil.Equal(w, tt.reason+": the URL is logged", false, strings.Contains(w.log.String(), "secret-path"))
		})
	}
}

func TestEndedSubscriptions(t *testing.T) {
	inWorld(t, func(w *world) {
		w.answer = func(r http.ResponseWriter, _ string, _ int) time.Duration {
			r.WriteHeader(http.StatusGone)
			return 0
		}
		w.subscribe("gone.example")
		removed := w.subscribe("removed.example")
		w.raise(10)
		testutil.Equal(w, "another shop's removal", true, errors.Is(webhook.NewSubscriptions(w.db, "other").Remove(w.Context(), removed), catalog.ErrNotFound))
		testutil.Check(w, w.subs.Remove(w.Context(), removed))
		w.deliver(time.Minute, webhook.Options{Concurrency: 1}, w.db)
		w.raise(1)
		list, err := w.subs.List(w.Context())
		testutil.Check(w, err)
		testutil.Equal(w, "requests, queue and subscriptions", "1 gone.example 0 1 false", fmt.Sprint(len(w.requests), " ", w.requests[0].host, " ", w.queued(), len(list), list[0].Active))

		for range 100 { // the one that is gone makes room
			w.subscribe("bot.example")
		}
		_, err = w.subs.Add(w.Context(), "https://bot.example", webhook.EventTypes(), nil)
		testutil.Equal(w, "the 101st is refused", true, err != nil)
	})
}

func TestSlowReceiversDelayNoOther(t *testing.T) {
	inWorld(t, func(w *world) {
		w.answer = func(_ http.ResponseWriter, host string, _ int) time.Duration {
			if host == "quick.example" {
				return 0
			}
			return time.Hour
		}
		for range 99 {
			w.subscribe("slow.example")
		}
		w.raise(20)
		time.AfterFunc(time.Second, func() {
			w.subscribe("quick.example")
			w.raise(20)
		})
		w.deliver(3*time.Second, webhook.Options{}, w.db)
		testutil.Equal(w, "sent to the quick one", 20, len(slices.DeleteFunc(w.requests, func(r request) bool { return r.host != "quick.example" })))
	})
}

func TestReplicasShareTheWork(t *testing.T) {
	inWorld(t, func(w *world) {
		w.answer = func(http.ResponseWriter, string, int) time.Duration { return 700 * time.Millisecond }
		for range 10 {
			w.subscribe("bot.example")
		}
		w.raise(20)
		w.deliver(2*time.Minute, webhook.Options{Concurrency: 3}, w.db, w.db)
		ids := map[string]bool{}
		for _, r := range w.requests {
			ids[r.id] = true
		}
		testutil.Equal(w, "requests, distinct ids, most at once, and queue", []int{200, 200, 6, 0}, []int{len(w.requests), len(ids), w.peak, w.queued()})
	})
}

// A mortalDB can be cut off, as it is for a process that was killed.
type mortalDB struct {
	record.DB
	dead atomic.Bool
}

func (db *mortalDB) Update(ctx context.Context, fn func(record.Tx) error) error {
	if db.dead.Load() {
		return errors.New("no database")
	}
	return db.DB.Update(ctx, fn)
}

func TestLeaseRunsOut(t *testing.T) {
	inWorld(t, func(w *world) {
		db := &mortalDB{DB: w.db}
		w.answer = func(http.ResponseWriter, string, int) time.Duration {
			db.dead.Store(true)
			return 0
		}
		w.subscribe("bot.example")
		w.raise(1)
		w.deliver(time.Second, webhook.Options{}, db)
		w.deliver(time.Minute, webhook.Options{}, w.db)
		testutil.Equal(w, "attempts", []int{0, 15}, w.seconds())
		testutil.Equal(w, "left in the queue", 0, w.queued())
	})
}

func TestShutdown(t *testing.T) {
	for takes, want := range map[time.Duration][]int{2 * time.Second: {0}, 5 * time.Second: {0, 3}} {
		inWorld(t, func(w *world) {
			w.answer = func(http.ResponseWriter, string, int) time.Duration { return takes }
			w.subscribe("bot.example")
			w.raise(1)
			w.deliver(time.Second, webhook.Options{}, w.db)
			w.deliver(time.Minute, webhook.Options{}, w.db)
			testutil.Equal(w, fmt.Sprint("attempts that take ", takes), want, w.seconds())
			testutil.Equal(w, "log", "", w.log.String())
		})
	}
}

func TestDeliverIsGuarded(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request reached this machine") }))
	defer receiver.Close()
	w := &world{T: t, db: memory.NewRecords()}
	w.subs = webhook.NewSubscriptions(w.db, "acme")
	_, err := w.subs.Add(t.Context(), receiver.URL, []webhook.EventType{webhook.MessageCreated}, &webhook.Options{AllowLoopback: true})
	testutil.Check(w, err)
	w.raise(1)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	webhook.Deliver(ctx, w.db, &webhook.Options{Logger: slog.New(slog.NewTextHandler(&w.log, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr { cancel(); return a },
	}))})
	testutil.Equal(w, "the refusal is logged", true, strings.Contains(w.log.String(), "HTTPS"))
}
