package conversation

import (
	"context"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/conversation/webhook"
)

// An Event is the body of a webhook delivery, for a receiver to decode.
type Event struct {
	Type      webhook.EventType `json:"type"`
	Timestamp time.Time         `json:"timestamp"`
	Data      EventData         `json:"data"`
}

// EventData is what an [Event] is about.
type EventData struct {
	ShopID         string        `json:"shopId"`
	ConversationID string        `json:"convoId"`
	Conversation   *Conversation `json:"conversation,omitempty"` // after the change; nil once removed
	Message        *Message      `json:"message,omitempty"`      // for message events; a removed one has no text
	Customer       *Customer     `json:"customer,omitempty"`     // for customer.created
}

// A change is one update of a conversation. It collects events, so that they
// show the conversation as it ends up.
type change struct {
	*stored
	desk   *Desk
	tx     record.Tx
	queue  *webhook.Queue
	now    time.Time
	events []raised
	dirty  bool
}

type raised struct {
	typ     webhook.EventType
	message *Message
}

func (ch *change) raise(typ webhook.EventType, m *Message) {
	ch.events, ch.dirty = append(ch.events, raised{typ, m}), true
}

func (d *Desk) transact(ctx context.Context, fn func(*change) error) error {
	queue, err := d.hooks.Queue(ctx)
	if err != nil {
		return err
	}
	err = d.db.Update(ctx, func(tx record.Tx) error { return fn(&change{desk: d, tx: tx, queue: queue}) })
	if err == nil {
		queue.Remind(ctx)
	}
	return err
}

// update runs fn on a conversation of the desk's shop, and saves it if fn
// changed anything.
func (d *Desk) update(ctx context.Context, id string, fn func(*change) error) error {
	return d.transact(ctx, func(ch *change) error {
		s, err := d.load(ctx, ch.tx, id)
		if err != nil {
			return err
		}
		ch.stored, ch.now = s, now()
		if err := fn(ch); err != nil || !ch.dirty {
			return err
		}
		indexed := s.indexKeys()
		s.Updated = ch.now
		return ch.save(indexed)
	})
}

// save writes the conversation, moves its index records from the keys in
// indexed, and queues the events.
func (ch *change) save(indexed []string) error {
	reindex(ch.tx, indexed, ch.indexKeys())
	for _, e := range ch.events {
		data := EventData{ShopID: ch.Shop, ConversationID: ch.ID, Conversation: &ch.Conversation, Message: e.message}
		if e.typ == webhook.CustomerCreated {
			data.Customer = &ch.Customer
		}
		if err := ch.queue.Add(ch.tx, e.typ, ch.ID, data); err != nil {
			return err
		}
	}
	return record.Save(ch.tx, ch.key(), ch.stored, 0)
}

// reindex replaces the index records under one set of keys with those under another.
// Only their keys matter, but a record must have a value.
func reindex(tx record.Tx, from, to []string) {
	for _, key := range from {
		if !slices.Contains(to, key) {
			tx.Delete(key)
		}
	}
	for _, key := range to {
		if !slices.Contains(from, key) {
			tx.Put(record.Record{Key: key, Value: []byte("1")})
		}
	}
}
