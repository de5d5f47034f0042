package order

import (
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/record"
)

// A Change is the data of the events [event.OrderPlaced], [event.OrderCanceled]
// and [event.OrderRefunded].
type Change struct {
	Order  *Order  `json:"order"`            // as it was after the change
	Refund *Refund `json:"refund,omitempty"` // if money went back
}

func (c Change) eventType() event.Type {
	switch {
	case c.Refund != nil && c.Refund.Cancel, c.Refund == nil && c.Order.Status == Canceled:
		return event.OrderCanceled
	case c.Refund != nil, c.Order.Status == Refunded:
		return event.OrderRefunded
	}
	return event.OrderPlaced
}

// changesSince returns what has happened to an order since it had this status and
// this many refunds.
func changesSince(o *Order, status Status, refunds int) (changes []Change) {
	for i := refunds; i < len(o.Refunds); i++ {
		changes = append(changes, Change{o, &o.Refunds[i]})
	}
	if changes == nil && o.Status != status && (o.Status == Canceled || o.Status == Refunded) {
		changes = append(changes, Change{Order: o})
	}
	return changes
}

func announce(tx record.Tx, q *event.Queue, changes ...Change) error {
	for _, c := range changes {
		if err := q.Add(tx, c.eventType(), c.Order.Number, c); err != nil {
			return err
		}
	}
	return nil
}
