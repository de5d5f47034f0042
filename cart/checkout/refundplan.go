package checkout

import (
	"slices"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// remainder is what of an order has not been refunded, nor is about to be.
type remainder struct {
	amount   int64
	units    []int // by line
	shipping bool
}

// remainderOf also counts the refunds that the app recorded by itself.
func remainderOf(o *order.Order, l ledger) remainder {
	refunds := slices.DeleteFunc(slices.Clone(o.Refunds), func(r order.Refund) bool { return l.index(r.ID) >= 0 })
	for i := range l {
		refunds = append(refunds, l[i].Refund)
	}
	left := remainder{o.Totals.Total, make([]int, len(o.Lines)), true}
	for i := range o.Lines {
		left.units[i] = o.Lines[i].Quantity
	}
	for _, r := range refunds {
		left.amount, left.shipping = max(0, left.amount-r.Amount), left.shipping && !r.Shipping
		for _, line := range r.Lines {
			if line.Line >= 0 && line.Line < len(left.units) {
				left.units[line.Line] = max(0, left.units[line.Line]-line.Quantity)
			}
		}
	}
	return left
}

func isShipped(o *order.Order) bool {
	return len(o.Shipments) > 0 || o.Status == order.PartiallyShipped || o.Status == order.Shipped || o.Status == order.Delivered
}

// planRefund works out the refund that a request asks for.
func planRefund(o *order.Order, l ledger, r RefundRequest, cancel bool) (order.Refund, error) {
	refund := order.Refund{Lines: r.Lines, Shipping: r.Shipping, Reason: clip(r.Reason, maxNote), Cancel: cancel, Restocked: !r.NoRestock}
	left := remainderOf(o, l)
	switch {
	case cancel && isShipped(o):
		return refund, catalog.Errorf(CodeNotCancelable, "The order has been shipped, so it cannot be canceled. It can be returned and refunded.")
	case cancel && o.Status != order.Confirmed && o.Status != order.Canceled:
		return refund, catalog.Errorf(CodeNotCancelable, "The order cannot be canceled, because its status is %q.", o.Status)
	case o.Status == order.Refunded && o.Totals.Total > 0:
		return refund, errNothingLeft
	case len(r.Lines) == 0 && !r.Shipping:
		refund.Amount, refund.Shipping = left.amount, left.shipping
		for i, n := range left.units {
			if n > 0 {
				refund.Lines = append(refund.Lines, order.RefundLine{Line: i, Quantity: n})
			}
		}
		if !cancel && refund.Amount == 0 && len(refund.Lines) == 0 {
			return refund, errNothingLeft
		}
		return refund, nil
	case r.Shipping && !left.shipping:
		return refund, catalog.Errorf(CodeNotRefundable, "The order's shipping has already been refunded.")
	}

	paid := paidByLine(o)
	for _, line := range r.Lines {
		i := line.Line
		if i < 0 || i >= len(o.Lines) || line.Quantity <= 0 {
			return refund, catalog.Errorf(catalog.CodeInvalid, "A refund needs a line from 0 to %d, and a quantity above zero.", len(o.Lines)-1)
		}
		if line.Quantity > left.units[i] {
			return refund, catalog.Errorf(CodeNotRefundable, "The request is for %d of %s, and the order has %d left to refund.", line.Quantity, o.Lines[i].Title, left.units[i])
		}
		// The difference of two roundings, so that a line's refunds add up exactly.
		worth := func() int64 { return scale(paid[i], int64(left.units[i]), int64(o.Lines[i].Quantity)) }
		refund.Amount += worth()
		left.units[i] -= line.Quantity
		refund.Amount -= worth()
	}
	if r.Shipping {
		refund.Amount += max(0, o.Totals.Total-sum(paid))
	}
	refund.Amount = min(refund.Amount, left.amount)
	return refund, nil
}

var errNothingLeft = catalog.Errorf(CodeNotRefundable, "The whole order has already been refunded.")

// paidByLine returns what each line of an order cost the buyer. The rest of the
// total is the shipping's. If the order did not record its lines' shares of the
// discount or the tax, they are shared out by value.
func paidByLine(o *order.Order) []int64 {
	paid, taxes := make([]int64, len(o.Lines)), make([]int64, len(o.Lines))
	t, discounted := o.Totals, int64(0)
	for i := range o.Lines {
		l := &o.Lines[i]
		paid[i], taxes[i] = max(0, l.Price.Times(l.Quantity).Amount-l.Discount), l.Tax
		discounted += l.Discount
	}
	if discounted == 0 && t.Discount > 0 && t.Discount != t.Shipping { // that one is free shipping
		for i, part := range share(min(t.Discount, sum(paid)), paid) {
			paid[i] -= part
		}
	}
	if t.TaxIncluded {
		return paid
	}
	if sum(taxes) == 0 && t.Tax > 0 {
		taxes = share(t.Tax, paid)
	}
	for i := range paid {
		paid[i] += taxes[i]
	}
	return paid
}
