package shopper

import (
	"context"
	"errors"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/panics"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// gather asks all the merchants at once. One that fails or is late has a nil
// result, and a warning unless its error is [catalog.ErrNotFound].
func gather[T any](ctx context.Context, s *set, merchants []merchant, ask func(context.Context, merchant) (*T, error)) ([]*T, []ucp.Message) {
	ctx, cancel := context.WithTimeout(toolset.Observe(ctx), s.Timeout)
	defer cancel()
	type answer struct {
		at     int
		result *T
		err    error
	}
	answers := make(chan answer, len(merchants))
	results, errs := make([]*T, len(merchants)), make([]error, len(merchants))
	for i, m := range merchants {
		errs[i] = context.DeadlineExceeded
		go func() {
			a := answer{at: i}
			defer func() { answers <- a }()
			defer panics.Catch(&a.err)
			a.result, a.err = ask(ctx, m)
		}()
	}
	for n := 0; n < len(merchants) && ctx.Err() == nil; n++ {
		select {
		case a := <-answers:
			if errs[a.at] = a.err; a.err == nil {
				results[a.at] = a.result
			}
		case <-ctx.Done():
		}
	}
	var warnings []ucp.Message
	for i, err := range errs {
		if err != nil && !errors.Is(err, catalog.ErrNotFound) {
			warnings = append(warnings, s.absent(ctx, merchants[i].seller().Domain, err))
		}
	}
	return results, warnings
}

// absent returns the warning for a merchant that is left out.
func (s *set) absent(ctx context.Context, domain string, err error) ucp.Message {
	why := "It did not answer in time."
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		why = toolset.Clip(e.Message, 500)
	} else if !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled) {
		why = "It failed to answer."
		if home, pickErr := s.home(ctx); pickErr == nil {
			home.Log().WarnContext(ctx, "shopper: a merchant failed", "shop", domain, "error", err)
		}
	}
	return ucp.Warning(ucp.MerchantUnavailable, "%s is left out of this result. %s", domain, why)
}

// join returns the messages of all the lists, each once.
func join(lists ...[]ucp.Message) (all []ucp.Message) {
	seen := map[ucp.Message]bool{}
	for _, m := range slices.Concat(lists...) {
		if !seen[m] {
			all, seen[m] = append(all, m), true
		}
	}
	return all
}
