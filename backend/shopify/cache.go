package shopify

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/storetools/storetools/internal/panics"
)

// The bounds of one shop's cache. An entry weighs as much as the responses that
// it was made from.
const (
	maxEntries = 10_000
	maxWeight  = 32 << 20
)

// A lifetime is a multiple of Options.CacheTTL.
type lifetime int

const (
	briefly lifetime = 1
	longer  lifetime = 10
)

// A cache holds the decoded results of reads, and merges those in flight.
type cache struct {
	ttl     time.Duration
	flights singleflight.Group

	mu      sync.Mutex
	entries *simplelru.LRU[string, entry]
	weight  int
}

type entry struct {
	value   any
	weight  int
	expires time.Time
}

func newCache(ttl time.Duration) *cache {
	c := &cache{ttl: ttl}
	c.entries, _ = simplelru.NewLRU(maxEntries, func(_ string, e entry) { c.weight -= e.weight }) // fails only on a size below 1
	return c
}

// key names a read by all that its result depends on.
func key(ctx context.Context, parts ...any) string {
	m := marketOf(ctx)
	text, _ := json.Marshal(parts) // of strings, numbers and vars
	return m.country + "/" + m.language + string(text)
}

func (c *cache) get(key string) (any, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries.Get(key)
	if ok && time.Now().After(e.expires) {
		c.entries.Remove(key)
		return nil, false
	}
	return e.value, ok
}

func (c *cache) put(key string, value any, weight int, life lifetime) {
	weight += len(key)
	if c.ttl < 0 || weight > maxWeight {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.entries.Remove(key)
	c.entries.Add(key, entry{value, weight, now.Add(c.ttl * time.Duration(life))})
	c.weight += weight
	for {
		_, oldest, ok := c.entries.GetOldest()
		if !ok || c.weight <= maxWeight && now.Before(oldest.expires) {
			return
		}
		c.entries.RemoveOldest()
	}
}

// scaleKey is the context key of the bytes that a load has received.
type scaleKey struct{}

// weigh counts a response towards the entry that ctx is loading, if any.
func weigh(ctx context.Context, bytes int) {
	if scale, ok := ctx.Value(scaleKey{}).(*atomic.Int64); ok {
		scale.Add(int64(bytes))
	}
}

// cached returns what load gave for this key a short while ago, or is about to
// give another caller, or else calls it. Errors are not kept.
func cached[T any](ctx context.Context, c *cache, key string, life lifetime, load func(context.Context) (T, error)) (T, error) {
	type abandoned struct{}
	var zero T
	for ctx.Err() == nil {
		if v, ok := c.get(key); ok {
			return v.(T), nil
		}
		flight := c.flights.DoChan(key, func() (_ any, err error) {
			defer panics.Catch(&err) // a flight has its own goroutine
			if v, ok := c.get(key); ok {
				return v, nil
			}
			var scale atomic.Int64
			v, err := load(context.WithValue(ctx, scaleKey{}, &scale))
			if err == nil {
				c.put(key, v, int(scale.Load()), life)
			} else if ctx.Err() != nil {
				return abandoned{}, err // so that those who waited on this caller try for themselves
			}
			return v, err
		})
		select {
		case r := <-flight:
			if _, again := r.Val.(abandoned); !again {
				v, _ := r.Val.(T)
				return v, r.Err
			}
		case <-ctx.Done():
		}
	}
	return zero, ctx.Err()
}
