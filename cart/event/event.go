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
// An event is queued together with the change that it tells of, and is kept until
// a [Handler] has returned nil for it. So it arrives at least once, and a repeat
// has the same ID. Events about one order arrive in order, except that one which
// failed does not hold up the next.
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

// The kinds of event. The data of those about an order is an order.Change.
const (
	OrderPlaced   Type = "order.placed"
	OrderCanceled Type = "order.canceled"
	OrderRefunded Type = "order.refunded" // in whole or in part

	// RequestFiled is a customer's request after a sale, such as for a return. Its
	// data is a conversation.FiledRequest.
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

// A Handler acts on an event, within the 30 seconds that its context allows. Up to
// four calls run at a time. After an error or a panic, which is logged, the event
// comes again: first within seconds, and in the end every hour.
type Handler func(ctx context.Context, e Event) error
