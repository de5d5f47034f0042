package order

import (
	"slices"
	"time"
)

// A Refund is money that went back to the buyer. A cancellation is one too.
type Refund struct {
	ID       string       `json:"id"` // unique in the shop
	Time     time.Time    `json:"time"`
	Amount   int64        `json:"amount"` // in minor units of the order's currency
	Lines    []RefundLine `json:"lines,omitempty"`
	Shipping bool         `json:"shipping,omitempty"` // Amount includes the cost of shipping
	Reason   string       `json:"reason,omitempty"`

	Cancel    bool   `json:"cancel,omitempty"`    // the order will not be shipped
	Restocked bool   `json:"restocked,omitempty"` // the lines went back on sale
	PaymentID string `json:"payment,omitempty"`   // the gateway's id for the refund
}

// A RefundLine is the units of one line that a refund is for.
type RefundLine struct {
	Line     int `json:"line"` // an index into the order's Lines
	Quantity int `json:"quantity"`
}

// AddRefund adds r to the order's refunds, unless one has its ID, and reports
// whether it did. A cancellation makes the order [Canceled]. Any other order
// becomes [Refunded] once its whole total has gone back, or, if it cost nothing, all
// its units.
func (o *Order) AddRefund(r Refund) bool {
	if o.refund(r.ID) != nil {
		return false
	}
	if r.Time.IsZero() {
		r.Time = time.Now().UTC()
	}
	o.Refunds = append(slices.Clip(o.Refunds), r)
	if r.Cancel {
		o.Status = Canceled
	} else if o.Status != Canceled && o.whollyRefunded() {
		o.Status = Refunded
	}
	return true
}

func (o *Order) whollyRefunded() bool {
	if o.Totals.Total > 0 {
		return o.AmountRefunded() >= o.Totals.Total
	}
	units := 0
	for _, l := range o.Lines {
		units += l.Quantity
	}
	for _, r := range o.Refunds {
		for _, l := range r.Lines {
			units -= l.Quantity
		}
	}
	return units <= 0
}

// AmountRefunded returns the sum of the order's refunds.
func (o *Order) AmountRefunded() (amount int64) {
	for _, r := range o.Refunds {
		amount += r.Amount
	}
	return amount
}

func (o *Order) refund(id string) *Refund {
	if i := slices.IndexFunc(o.Refunds, func(r Refund) bool { return r.ID == id }); i >= 0 {
		return &o.Refunds[i]
	}
	return nil
}
