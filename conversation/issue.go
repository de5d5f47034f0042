package conversation

import (
	"slices"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// Issue is a kind of after-sale request.
type Issue string

// The issues.
const (
	ReturnRefund Issue = "returnRefund"
	CancelOrder  Issue = "cancelOrder"
	OrderProblem Issue = "issueOrder" // a damaged, wrong or missing order
	EditOrder    Issue = "editOrder"
)

var issues = []Issue{ReturnRefund, CancelOrder, OrderProblem, EditOrder}

func (i Issue) check() error {
	if !slices.Contains(issues, i) {
		return invalid("The issue must be one of %q, not %.40q.", issues, i)
	}
	return nil
}

// Check reports whether the state of an order allows a request of this kind. If not,
// the error has [CodeNotAllowed] and a message for the customer.
//
// A problem can be reported with any order. An order that is canceled or wholly
// refunded allows nothing else. One that has a parcel, even if only its label is
// printed, cannot be canceled or changed. A status that the app made up rules
// nothing out, and is left to the team.
func (i Issue) Check(o *order.Order) error {
	if err := i.check(); err != nil || i == OrderProblem {
		return err
	}
	switch {
	case o.Status == order.Canceled, o.Status == order.Refunded:
		return catalog.Errorf(CodeNotAllowed, "Order %s has already been %s.", o.Number, o.Status)
	case i == ReturnRefund || !dispatched(o):
		return nil
	}
	progress, change := "been shipped", "canceled"
	switch o.Status {
	case order.Delivered:
		progress = "been delivered"
	case order.PartiallyShipped:
		progress = "been shipped in part"
	case order.Confirmed, order.LabelPrinted, order.ReadyForPickup:
		progress = "been packed"
	}
	if i == EditOrder {
		change = "changed"
	}
	return catalog.Errorf(CodeNotAllowed, "Order %s has already %s, so it cannot be %s. You can ask for a return instead.", o.Number, progress, change)
}

func dispatched(o *order.Order) bool {
	return len(o.Shipments) > 0 || slices.Contains([]order.Status{
		order.PartiallyShipped, order.Shipped, order.Delivered, order.LabelPrinted,
		order.Delayed, order.DeliveryAttempted, order.DeliveryFailed, order.ReadyForPickup,
	}, o.Status)
}
