package shopify

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/wait"
)

// Shopify has no version check, so replicas take turns at a cart through a lease
// in the store's records. A lease outlives a crashed holder by leaseTime at most.
const (
	leaseTime = 15 * time.Second
	leasePoll = 25 * time.Millisecond
	maxQueue  = 2 * leaseTime // how long a change waits for its turn
)

var (
	errBusy      = catalog.Errorf(catalog.CodeThrottled, "Other changes to this cart are under way, and this one was not made. Try again in a moment.")
	errLeaseLost = errors.New("shopify: the turn at a cart ended early")
)

// records returns those of the store that is calling, which may be a copy of the
// one that New returned.
func (s *shop) records(ctx context.Context) record.DB {
	return cmp.Or(cart.RecordsFrom(ctx), s.store.Records)
}

// cartKey names a record about a cart without holding its token. Tokens are unique
// among shops, and stores for one shop may differ in Shop.ID, so that is left out.
func cartKey(kind, cartID string) string {
	token, _, _ := strings.Cut(cartID, "?")
	sum := sha256.Sum256([]byte(token))
	return record.Key(kind, hex.EncodeToString(sum[:]))
}

// takeTurn waits until nobody else is changing a cart. The context that it returns
// ends if the turn cannot be kept.
func (s *shop) takeTurn(ctx context.Context, cartID string) (turn context.Context, done func(), err error) {
	l := lease{s.records(ctx), cartKey("shopify-turn", cartID), rand.Text()}
	unlock, err := s.changing.Lock(ctx, l.key)
	if err != nil || l.db == nil {
		return ctx, unlock, err
	}
	if err := l.await(ctx); err != nil {
		unlock()
		return nil, nil, err
	}
	turn, end := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for wait.For(turn, leaseTime/3) == nil {
			renewal, cancel := context.WithTimeout(turn, leaseTime/3)
			if held, err := l.hold(renewal, true); !held || err != nil {
				end(errLeaseLost)
			}
			cancel()
		}
	}()
	return turn, func() {
		defer unlock()
		end(nil)
		<-stopped
		if err := l.release(ctx); err != nil {
			s.store.Log().Warn("shopify: a turn at a cart could not be ended, and will expire", "error", err)
		}
	}, nil
}

type lease struct {
	db          record.DB
	key, holder string
}

func (l lease) await(ctx context.Context) error {
	for start := time.Now(); time.Since(start) < maxQueue; {
		if held, err := l.hold(ctx, false); held || err != nil {
			return err
		}
		if err := wait.For(ctx, leasePoll); err != nil {
			return err
		}
	}
	return errBusy
}

// hold takes the lease if it is free, or extends it if it is still ours.
func (l lease) hold(ctx context.Context, extend bool) (held bool, err error) {
	err = l.db.Update(ctx, func(tx record.Tx) error {
		holder, taken, err := record.Load[string](ctx, tx, l.key)
		if held = holder == l.holder || !taken && !extend; err != nil || !held {
			return err
		}
		return record.Save(tx, l.key, l.holder, leaseTime)
	})
	return held, err
}

func (l lease) release(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseTime/3)
	defer cancel()
	return l.db.Update(ctx, func(tx record.Tx) error {
		holder, _, err := record.Load[string](ctx, tx, l.key)
		if holder == l.holder {
			tx.Delete(l.key)
		}
		return err
	})
}
