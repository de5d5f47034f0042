package tool

import (
	"context"
	"math"
	"sync"
)

type progressKey struct{}

// Progress tells the caller how far the call has come, if the caller asked to be
// told. total is 0 if it is not known, and message may be empty. A report is
// dropped unless done is greater than in the one before. Progress may be called
// from any goroutine, until the tool returns.
//
// A call runs again from its start after each question, so report progress after
// [Confirm] or [Ask], or the caller gets the same reports again.
func Progress(ctx context.Context, done, total float64, message string) {
	r := requestFrom(ctx)
	report, _ := ctx.Value(progressKey{}).(func(done, total float64, message string))
	if r == nil || report == nil || math.IsNaN(done+total) || math.IsInf(done+total, 0) {
		return
	}
	p := &r.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.started || done > p.done {
		p.started, p.done = true, done
		report(done, total, message)
	}
}

// WithProgress returns a context in which calls pass their [Progress] to report.
// One call makes its reports one at a time.
func WithProgress(ctx context.Context, report func(done, total float64, message string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// progress is the last report of a call.
type progress struct {
	mu      sync.Mutex
	started bool
	done    float64
}
