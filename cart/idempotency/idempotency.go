// Package idempotency lets a caller repeat a write safely.
//
//	book := idempotency.NewBook(store.Records, store.Shop.ID)
//	call := idempotency.Call{Scope: []string{shopper, "gift_wrap"}, Key: key, Args: args}
//	receipt, err := idempotency.Do(ctx, book, call, func(ctx context.Context, _ string) (Receipt, idempotency.Outcome, error) {
//		receipt, err := wrap(ctx, args)
//		return receipt, idempotency.Done, err
//	})
//
// A repeat gets the first result again, on any replica, and waits for it if the
// first call is still running.
package idempotency

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/jsonenc"
	"github.com/storetools/storetools/internal/quota"
	"github.com/storetools/storetools/internal/wait"
)

const (
	retention = 48 * time.Hour
	runLimit  = time.Minute
	// A running call renews its lease, so one that lapses belongs to a process
	// that has died.
	lease = 6 * time.Second

	maxResult = 256 << 10 // bytes of JSON
)

// The codes of this package's errors.
const (
	CodeConflict catalog.Code = "idempotency_conflict" // the code of [ErrConflict]
	CodeNotKept  catalog.Code = "result_not_kept"      // the write took effect, and its result was too large to store
)

// ErrConflict is the error for a key that was first used with other arguments.
var ErrConflict error = &catalog.Error{
	Code:    CodeConflict,
	Message: "This idempotency key was already used with other arguments. Make a new key for a new operation.",
}

var errNotKept = catalog.Errorf(CodeNotKept, "The call with this idempotency key took effect, and its result was too large to keep. Do not repeat it.")

// A Book remembers one shop's writes for 48 hours.
type Book struct {
	db     record.DB
	shopID string
	logger *slog.Logger
}

// NewBook returns a Book that keeps its records in db. If db is nil it returns nil. A nil
// Book remembers nothing, so every write runs.
func NewBook(db record.DB, shopID string) *Book {
	if db == nil {
		return nil
	}
	return &Book{db: db, shopID: shopID}
}

// WithLogger returns a copy of b that logs to l, in place of [slog.Default], when it fails
// to record a write.
func (b *Book) WithLogger(l *slog.Logger) *Book {
	if b == nil {
		return nil
	}
	return &Book{b.db, b.shopID, l}
}

// A Call identifies a write.
type Call struct {
	// Scope names the caller and the operation. The same Key in another scope is
	// another call.
	Scope []string
	// Key is the caller's idempotency key. If it is empty, the write always runs.
	Key string
	// Args are the call's arguments, which are compared as JSON. Only a digest of
	// them, salted with Key, is stored.
	Args any
}

// An Outcome is what a write did, and so what a repeat of it should do.
type Outcome int

// The outcomes.
const (
	// Unchanged is a write that was refused. Its key is free again.
	Unchanged Outcome = iota
	// Done is a write that took effect. A repeat gets its result.
	Done
	// Unknown is a write that may or may not have taken effect. A repeat runs it
	// again, with the same token.
	Unknown
)

type entry struct {
	Args   string          `json:"args"`
	Token  string          `json:"token"`
	Runner string          `json:"runner,omitempty"`
	Until  time.Time       `json:"until,omitzero"` // the end of the runner's lease
	Result json.RawMessage `json:"result,omitempty"`
	Large  bool            `json:"large,omitempty"` // the result was too large to keep
}

func (e *entry) done() bool { return e.Result != nil || e.Large }

// Do runs write and returns its result, unless b has a call with the same scope and key.
// What happens to such a repeat depends on the earlier call:
//
//   - If its arguments differ, the error is [ErrConflict].
//   - If it is still running, Do waits for it.
//   - If its outcome was [Done], Do returns its result again. T must therefore survive
//     a round trip through JSON. A result of more than 256 KiB is not stored, and the
//     repeat then gets an error with the code [CodeNotKept].
//   - If its outcome was [Unknown], or Done with an error, or its process died, write
//     runs again.
//
// The token is a UUID that stays the same until the outcome is known, even after a crash.
// Pass it as the idempotency key of any outside service.
//
// A write that has a key is not canceled when ctx ends. It gets up to a minute, so that a
// caller who gave up can come back for the result.
func Do[T any](ctx context.Context, b *Book, c Call, write func(ctx context.Context, token string) (T, Outcome, error)) (T, error) {
	var result T
	if b == nil || c.Key == "" {
		result, _, err := write(ctx, uuid.NewString())
		return result, err
	}
	args, err := json.Marshal(c.Args)
	if err != nil {
		return result, fmt.Errorf("idempotency: encoding the arguments: %w", err)
	}
	key := record.Key("idempotency", b.shopID, digest(c.Key, fmt.Appendf(nil, "%q", c.Scope)))
	if err := b.admit(ctx, key); err != nil {
		return result, err
	}
	e, err := b.claim(ctx, key, digest(c.Key, args))
	if err != nil {
		return result, err
	}
	if e.Large {
		return result, errNotKept
	}
	if e.Result != nil {
		err := json.Unmarshal(e.Result, &result)
		return result, err
	}

	ctx = context.WithoutCancel(ctx)
	running, stop := context.WithTimeout(ctx, runLimit)
	defer stop()
	go b.renew(running, key, e.Runner)
	result, outcome, err := write(running, e.Token)
	stop()

	var stored json.RawMessage
	if outcome == Done && err == nil {
		stored, err = jsonenc.Append(nil, result)
	}
	large := len(stored) > maxResult
	if large {
		stored = nil
	}
	b.amend(ctx, key, e.Runner, func(e *entry) bool {
		e.Runner, e.Until, e.Result, e.Large = "", time.Time{}, stored, large
		return outcome != Unchanged
	})
	return result, err
}

func digest(key string, data []byte) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(data)
	return hex.EncodeToString(mac.Sum(nil))
}

// admit holds a guest's new keys to the store's limit. Their repeats always pass.
func (b *Book) admit(ctx context.Context, key string) error {
	full := quota.Admit(ctx, b.db, quota.Continue)
	if full == nil {
		return nil
	}
	if values, err := b.db.Get(ctx, key); err != nil || values[0] != nil {
		return err
	}
	return full
}

// claim returns an entry that has a result, or else one that is ours to run.
func (b *Book) claim(ctx context.Context, key, args string) (entry, error) {
	runner := uuid.NewString()
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		var e entry
		err := b.db.Update(ctx, func(tx record.Tx) (err error) {
			var found bool
			switch e, found, err = record.Load[entry](ctx, tx, key); {
			case err != nil:
				return err
			case !found:
				e = entry{Args: args, Token: runner}
			case e.Args != args:
				return ErrConflict
			case e.done() || time.Now().Before(e.Until):
				return nil
			}
			e.Runner, e.Until = runner, time.Now().Add(lease)
			return record.Save(tx, key, e, retention)
		})
		if err != nil || e.done() || e.Runner == runner {
			return e, err
		}
		if err := wait.For(ctx, pause); err != nil {
			return e, err
		}
	}
}

func (b *Book) renew(ctx context.Context, key, runner string) {
	for wait.For(ctx, lease/3) == nil {
		b.amend(context.WithoutCancel(ctx), key, runner, func(e *entry) bool {
			e.Until = time.Now().Add(lease)
			return true
		})
	}
}

// amend changes or deletes an entry that is still runner's. A failure is only
// logged: the write has happened, and its caller must hear the result.
func (b *Book) amend(ctx context.Context, key, runner string, change func(*entry) (keep bool)) {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	err := b.db.Update(ctx, func(tx record.Tx) error {
		e, _, err := record.Load[entry](ctx, tx, key)
		if err != nil || e.Runner != runner {
			return err
		}
		if change(&e) {
			return record.Save(tx, key, e, retention)
		}
		tx.Delete(key)
		return nil
	})
	if err != nil {
		cmp.Or(b.logger, slog.Default()).ErrorContext(ctx, "idempotency: a write was not recorded", "error", err)
	}
}
