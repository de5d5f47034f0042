package webhook

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/outbox"
)

var box = outbox.Box{Name: "webhook", Keep: 7 * 24 * time.Hour}

func worker(db record.DB) outbox.Worker { return outbox.Worker{DB: db, Job: "webhooks"} }

// A Queue takes a shop's events for its subscriptions.
type Queue struct {
	shopID string
	subs   []Subscription // the active ones
}

// Queue returns the queue of the subscriptions as they are now. Call it just
// before the update that raises events: reading them inside would have all of a
// shop's updates wait for one record. A conversation.Desk does this by itself.
//
// If there are subscriptions and no process is delivering, it logs an error.
func (s *Subscriptions) Queue(ctx context.Context) (*Queue, error) {
	subs, err := loadSubscriptions(ctx, s.db, s.shopID)
	if err != nil {
		return nil, err
	}
	if subs = slices.DeleteFunc(subs, func(s Subscription) bool { return !s.Active }); len(subs) > 0 {
		worker(s.db).Remind(ctx, cmp.Or(s.Logger, slog.Default()))
	}
	return &Queue{s.shopID, subs}, nil
}

// Add writes an event about a conversation to tx, for each subscription that
// wants it. The body is {"type", "timestamp", "data"}.
func (q *Queue) Add(tx record.Tx, typ EventType, conversationID string, data any) error {
	subs := slices.DeleteFunc(slices.Clone(q.subs), func(s Subscription) bool { return !slices.Contains(s.Events, typ) })
	if len(subs) == 0 {
		return nil
	}
	body, err := outbox.Body(string(typ), data)
	for i := 0; err == nil && i < len(subs); i++ {
		err = box.Add(tx, outbox.Message{Shop: q.shopID, Receiver: subs[i].ID, Subject: conversationID, Body: body})
	}
	return err
}
