package event

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/outbox"
)

var box = outbox.Box{Name: "event"}

// A Queue holds one shop's events until they are delivered. A store makes and runs its
// own, so an app needs only to set Store.OnEvent. A nil Queue discards every event.
type Queue struct {
	db     record.DB
	shopID string
	logger *slog.Logger
}

// NewQueue returns a shop's queue in db. A nil logger means [slog.Default].
func NewQueue(db record.DB, shopID string, logger *slog.Logger) *Queue {
	return &Queue{db, shopID, cmp.Or(logger, slog.Default())}
}

func (q *Queue) receiver() string      { return "app:" + q.shopID }
func (q *Queue) worker() outbox.Worker { return outbox.Worker{DB: q.db, Job: "events", Shop: q.shopID} }

// Add queues an event as part of the transaction that makes the change. The subject is
// what the event is about, such as an order's number, and events with the same subject
// are delivered in sequence. data is encoded as JSON.
func (q *Queue) Add(tx record.Tx, typ Type, subject string, data any) error {
	if q == nil {
		return nil
	}
	body, err := outbox.Body(string(typ), data)
	if err != nil {
		return err
	}
	return box.Add(tx, outbox.Message{Shop: q.shopID, Receiver: q.receiver(), Subject: subject, Body: body})
}

// Remind logs an error if no process is delivering the queue. Call it after an
// update that added an event.
func (q *Queue) Remind(ctx context.Context) {
	if q != nil {
		q.worker().Remind(ctx, q.logger)
	}
}

// Deliver passes the queue's events to h until ctx ends, and then gives the calls in
// progress two seconds to finish. Store.Run calls it. Any number of processes may deliver
// one queue at once.
func (q *Queue) Deliver(ctx context.Context, h Handler) {
	if q == nil {
		return
	}
	outbox.Sender{
		DB: q.db, Box: box, Receiver: q.receiver(), Worker: q.worker(), Logger: q.logger,
		Timeout: 30 * time.Second, Concurrency: 8, Poll: 250 * time.Millisecond,
		Retries: []time.Duration{time.Second, 5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, time.Hour},
		Send: func(ctx context.Context, m *outbox.Message) error {
			e := Event{ID: m.ID, ShopID: m.Shop}
			if err := json.Unmarshal(m.Body, &e); err != nil {
				return err
			}
			return h(ctx, e)
		},
	}.Run(ctx)
}
