package webhook

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/outbox"
)

var box = outbox.Box{Name: "webhook", Keep: 7 * 24 * time.Hour}

func worker(db record.DB) outbox.Worker { return outbox.Worker{DB: db, Job: "webhooks"} }

// A Queue takes a shop's events for its subscriptions.
type Queue struct {
	from  *Subscriptions
	subs  []Subscription // the active ones
	added atomic.Bool
}

// Queue returns the queue of the subscriptions as they are now. Call it just
// before the update that raises events: reading them inside would have all of a
// shop's updates wait for one record. A conversation.Desk does this by itself.
func (s *Subscriptions) Queue(ctx context.Context) (*Queue, error) {
	subs, err := loadSubscriptions(ctx, s.db, s.shopID)
	if err != nil {
		return nil, err
	}
	return &Queue{from: s, subs: slices.DeleteFunc(subs, func(s Subscription) bool { return !s.Active })}, nil
}

// Add writes an event about a conversation to tx, for each subscription that
// wants it. The body is {"type", "timestamp", "data"}.
func (q *Queue) Add(tx record.Tx, typ EventType, conversationID string, data any) error {
	subs := slices.DeleteFunc(slices.Clone(q.subs), func(s Subscription) bool { return !slices.Contains(s.Events, typ) })
	if len(subs) == 0 {
		return nil
	}
	q.added.Store(true)
	body, err := outbox.Body(string(typ), data)
	for i := 0; err == nil && i < len(subs); i++ {
		err = box.Add(tx, outbox.Message{Shop: q.from.shopID, Receiver: subs[i].ID, Subject: conversationID, Body: body})
	}
	return err
}

// Remind logs an error if q has taken an event and no process is delivering. Call
// it after the update has succeeded.
func (q *Queue) Remind(ctx context.Context) {
	if q.added.Load() {
		worker(q.from.db).Remind(ctx, cmp.Or(q.from.Logger, slog.Default()))
	}
}
