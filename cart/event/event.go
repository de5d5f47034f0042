// Package event tells an app what happens in its store.
//
//	store.OnEvent = func(ctx context.Context, e event.Event) error {
//		if e.Type != event.OrderPlaced {
//			return nil
//		}
//		var c order.Change
//		if err := e.Decode(&c); err != nil {
//			return err
//		}
//		return sendConfirmation(ctx, c.Order)
//	}
//	go store.Run(ctx)
//
// An event is queued in the same transaction as the change that it reports, and is
// kept until a [Handler] has returned nil for it. So it is delivered at least once,
// and a repeat has the same ID. The events of one order are delivered in sequence,
// except that an event which is waiting for a retry does not hold up the next.
//
// These events hold buyers' addresses, and are for the app alone. No tool can
// subscribe to them.
package event

import (
	"context"
	"encoding/json"
	"time"
)

// Type is a kind of event. More may be added, so a handler ignores those that it
// does not know.
type Type string

// The kinds of event. The Data of an event about an order decodes into an order.Change.
const (
	OrderPlaced   Type = "order.placed"
	OrderCanceled Type = "order.canceled"
	OrderRefunded Type = "order.refunded" // in whole or in part

	// RequestFiled is a customer's request after a sale, such as for a return. Its
	// Data decodes into a conversation.FiledRequest.
	RequestFiled Type = "request.filed"
)

// An Event is something that happened. It encodes as the body of a [Webhook].
type Event struct {
	ID     string          `json:"id"`
	ShopID string          `json:"shop"`
	Type   Type            `json:"type"`
	Time   time.Time       `json:"timestamp"`
	Data   json.RawMessage `json:"data"`
}

// Decode stores the event's data in the value that v points to.
func (e Event) Decode(v any) error { return json.Unmarshal(e.Data, v) }

// A Handler acts on an event. Its context ends after 30 seconds, and up to four calls
// run at a time in each process. If it returns an error or panics, that is logged and
// the event is retried: after a second at first, then less and less often, and in the end
// every hour.
type Handler func(ctx context.Context, e Event) error
