package storetools

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/panics"
	"github.com/storetools/storetools/internal/wait"
)

// settleEvery is also the pause before background work that failed starts again.
const settleEvery = 10 * time.Second

// Run does the store's background work until ctx ends:
//
//   - It finishes or undoes payments and refunds whose outcome was unknown.
//   - It passes events to OnEvent.
//   - It delivers the webhooks of conversations.
//   - It runs the functions in Background.
//
// It skips what the store has no fields for, so it suits every store. Call it
// after setting the fields, in every replica; they share the work through Records.
// If work is waiting and no process runs it, the store logs an error.
//
// Run returns the error of [Store.Check] at once. Work that fails later is logged
// and tried again. When ctx ends, Run gives deliveries under way two seconds,
// waits for all its work to stop, and returns nil.
func (s *Store) Run(ctx context.Context) error {
	if err := s.Check(); err != nil {
		return err
	}
	var wg sync.WaitGroup
	if s.Can(Checkout) {
		wg.Go(func() { s.repeat(ctx, "settling payments", s.CheckoutService().Settle) })
		wg.Go(func() { s.repeat(ctx, "refunding requests", s.RequestService().Settle) })
	}
	if book := s.OrderBook(); book != nil {
		wg.Go(func() { s.repeat(ctx, "indexing orders", book.Reindex) })
	}
	if queue := s.Events(); queue != nil {
		wg.Go(func() { queue.Deliver(ctx, s.OnEvent) })
	}
	if s.Can(Support) {
		opts := *cmp.Or(s.Webhooks, &webhook.Options{})
		opts.Logger = cmp.Or(opts.Logger, s.Log())
		wg.Go(func() { webhook.Deliver(ctx, s.Records, &opts) })
	}
	for _, work := range s.Background {
		wg.Go(func() { s.repeat(ctx, "background work", work) })
	}
	<-ctx.Done()
	wg.Wait()
	return nil
}

// repeat runs work again and again, with a pause in between, until ctx ends.
func (s *Store) repeat(ctx context.Context, what string, work func(context.Context) error) {
	once := func() (err error) {
		defer panics.Catch(&err)
		return work(ctx)
	}
	for ctx.Err() == nil {
		if err := once(); err != nil && !errors.Is(err, ctx.Err()) {
			s.Log().ErrorContext(ctx, "storetools: "+what+" failed", "shop", s.Shop.ID, "error", err)
		}
		_ = wait.For(ctx, settleEvery)
	}
}
