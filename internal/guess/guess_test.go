package guess_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guess"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/internal/visitor"
)

type who = visitor.Visitor

func TestLimitCountsAgainstTheGuesser(t *testing.T) {
	chats := func(v who) func(int) who {
		return func(i int) who { v.Conversation = fmt.Sprint(i); return v }
	}
	always := func(v who) func(int) who { return func(int) who { return v } }
	for _, c := range []struct {
		reason   string
		guesser  func(attempt int) who
		allowed  int // of 200
		innocent who
	}{
		{"a guest", always(who{Addr: "192.0.2.1"}), 5, who{Addr: "192.0.2.2"}},
		{"a guest who shares an address", always(who{Addr: "192.0.2.1", Conversation: "a"}), 5, who{Addr: "192.0.2.1", Conversation: "b"}},
		{"a guest who clears their cookies", chats(who{Addr: "192.0.2.1"}), 50, who{ID: "ada", Addr: "192.0.2.1"}},
		{"a guest who moves within a /64", func(i int) who { return who{Addr: fmt.Sprintf("2001:db8::%x", i)} }, 5, who{Addr: "2001:db8:0:1::1"}},
		{"a shopper who moves", func(i int) who { return who{ID: "eve", Addr: fmt.Sprint("192.0.2.", i)} }, 5, who{Addr: "192.0.2.1"}},
		{"one customer of a bot", always(who{ID: "bot", Relay: true, Conversation: "a"}), 5, who{ID: "bot", Relay: true, Conversation: "b"}},
		{"many customers of a bot", chats(who{ID: "bot", Relay: true}), 200, who{ID: "bot", Relay: true, Conversation: "b"}},
		{"a bot that names no chat", always(who{ID: "bot", Relay: true}), 50, who{ID: "bot", Relay: true, Conversation: "b"}},
	} {
		limit := guess.Limit{DB: memory.NewRecords(), ShopID: "acme", Kind: "code", Most: 5}
		allowed := 0
		for i := range 200 {
			// What the caller claims of their address makes no difference.
			ctx := catalog.WithBuyer(visitor.With(t.Context(), c.guesser(i)), catalog.Buyer{IP: fmt.Sprint("198.51.100.", i)})
			if err := limit.Count(ctx, 1); err == nil {
				allowed++
			} else if !errors.Is(err, guess.ErrThrottled) {
				t.Fatal(err)
			}
		}
		testutil.Equal(t, c.reason, c.allowed, allowed)
		testutil.Equal(t, c.reason+": someone else", nil, limit.Check(visitor.With(t.Context(), c.innocent)))
	}
}

func TestLimitHoldsAtOnceAndEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := guess.Limit{DB: memory.NewRecords(), Kind: "code", Most: 5}
		ctx := visitor.With(context.Background(), who{ID: "eve"})
		var allowed atomic.Int32
		var wg sync.WaitGroup
		for range 40 {
			wg.Go(func() {
				if limit.Check(ctx) == nil && limit.Count(ctx, 1) == nil {
					allowed.Add(1)
				}
			})
		}
		wg.Wait()
		testutil.Equal(t, "allowed", 5, allowed.Load())
		testutil.Equal(t, "a right guess", catalog.CodeThrottled, catalog.CodeOf(limit.Count(ctx, 0)))
		time.Sleep(guess.Window + time.Second)
		testutil.Check(t, limit.Check(ctx))
	})
}
