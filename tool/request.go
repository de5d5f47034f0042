package tool

import (
	"context"
	"sync"

	"github.com/storetools/storetools/internal/panics"
)

// A request is the context of one List, Call or Read.
type request struct {
	context.Context
	tool *Tool // nil in a List

	dialog   dialog
	progress progress

	mu     sync.Mutex
	loads  *load // a list, as a request has very few
	extras *extras
}

type requestKey struct{}

func (r *request) Value(key any) any {
	if key == (requestKey{}) {
		return r
	}
	return r.Context.Value(key)
}

func requestFrom(ctx context.Context) *request {
	r, _ := ctx.Value(requestKey{}).(*request)
	return r
}

// take returns the extras that have been added since it was last called, or nil.
func (r *request) take() *extras {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	x := r.extras
	r.extras = nil
	return x
}

// A load is the outcome of one PerRequest function in one request.
type load struct {
	key   *byte
	next  *load
	once  sync.Once
	value any
	err   error
}

func (r *request) load(key *byte) *load {
	r.mu.Lock()
	defer r.mu.Unlock()
	for l := r.loads; l != nil; l = l.next {
		if l.key == key {
			return l
		}
	}
	r.loads = &load{key: key, next: r.loads}
	return r.loads
}

// PerRequest returns a function that calls load at most once during each
// [Registry.List] or [Registry.Call], and gives the same outcome to every
// switch, check and tool that asks. Outside of those it calls load each time.
func PerRequest[T any](load func(context.Context) (T, error)) func(context.Context) (T, error) {
	key := new(byte)
	return func(ctx context.Context) (T, error) {
		r := requestFrom(ctx)
		if r == nil {
			return load(ctx)
		}
		l := r.load(key)
		l.once.Do(func() {
			defer panics.Catch(&l.err)
			l.value, l.err = load(ctx)
		})
		v, _ := l.value.(T)
		return v, l.err
	}
}
