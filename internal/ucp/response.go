package ucp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/jsonenc"
)

// ParseResource reads an encoded response to a cart or checkout operation. The
// result encodes as that document again, with the members that we do not know.
// A member of an unexpected type is left zero.
func ParseResource(doc json.RawMessage) (*Resource, error) {
	r := &Resource{source: doc}
	if err := json.Unmarshal(doc, r); err != nil {
		if e, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok || e.Field == "" {
			return nil, fmt.Errorf("ucp: reading a response: %w", err)
		}
	}
	return r, nil
}

// Failed reports whether the response holds no resource, but only messages.
func (r *Resource) Failed() bool { return r.UCP.Status == "error" }

// Says reports whether a message has this code.
func (r *Resource) Says(code catalog.Code) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Code == code })
}

// Open reports whether r is a checkout that can still be changed and paid for.
func (r *Resource) Open() bool {
	return r.Status == Incomplete || r.Status == RequiresEscalation || r.Status == Ready
}

// Total returns the amount to pay, and whether the other rows add up to it.
func (r *Resource) Total() (total int64, addsUp bool) {
	sum, rows := new(big.Int), map[string]int{}
	for _, row := range r.Totals {
		if rows[row.Type]++; row.Type == "total" {
			total = row.Amount
		} else {
			sum.Add(sum, big.NewInt(row.Amount))
		}
	}
	return total, rows["total"] == 1 && rows["subtotal"] == 1 && sum.Cmp(big.NewInt(total)) == 0
}

// Terms returns a text that differs whenever what a buyer agrees to does: the
// goods, the amounts, the delivery or the contact.
func (r *Resource) Terms() string {
	terms := fmt.Appendf(nil, "%q %q", r.Currency, *orZero(r.Buyer))
	for _, l := range r.LineItems {
		terms = fmt.Appendf(terms, "\n%q %d %q", l.Item.ID, l.Quantity, l.Attributes)
		if u := l.Item.Unit; !u.Each() {
			terms = fmt.Appendf(terms, " %q %d", u.Code, u.Scale)
		}
	}
	for _, row := range r.Totals {
		terms = fmt.Appendf(terms, "\n%q %d", row.Type, row.Amount)
	}
	for _, m := range orZero(r.Fulfillment).Methods {
		for _, d := range m.Destinations {
			if d.ID == m.DestinationID || m.DestinationID == "" {
				terms = fmt.Appendf(terms, "\n%q", d.Address)
			}
		}
		for _, g := range m.Groups {
			terms = fmt.Appendf(terms, "\n%q", g.OptionID)
		}
	}
	return string(terms)
}

// Codes returns the discount codes that were given.
func (r *Resource) Codes() []string { return orZero(r.Discounts).Codes }

func orZero[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

// Add adds a message.
func (r *Resource) Add(m Message) {
	r.Messages = append(r.Messages, m)
	r.added = append(r.added, m)
}

// SetStatus changes the status of a checkout.
func (r *Resource) SetStatus(status string) { r.Status = status; r.edit("status", status) }

// SetNext sets the advice for an agent, in place of any that a merchant wrote.
func (r *Resource) SetNext(next []string) { r.Next = next; r.edit("next", next) }

// DropBuyer leaves the buyer out.
func (r *Resource) DropBuyer() { r.Buyer = nil; r.edit("buyer", nil) }

// edit notes a new value for a member of the source, where nil removes it.
func (r *Resource) edit(name string, value any) {
	if r.source == nil {
		return
	}
	if r.edits == nil {
		r.edits = map[string]any{}
	}
	r.edits[name] = value
}

// Encode returns the response as JSON, which it makes only once.
func (r *Resource) Encode() (_ json.RawMessage, err error) {
	r.source, err = r.encode()
	r.edits, r.added = nil, nil
	return r.source, err
}

func (r *Resource) encode() (json.RawMessage, error) {
	switch {
	case r.source == nil && r.Failed():
		return jsonenc.Append(nil, Failure{r.UCP, r.Messages, r.ContinueURL})
	case r.source == nil:
		return jsonenc.Append(nil, r)
	case len(r.edits)+len(r.added) == 0:
		return r.source, nil
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(r.source, &members); err != nil {
		return nil, err
	}
	doc := make(map[string]any, len(members))
	for name, value := range members {
		doc[name] = value
	}
	if len(r.added) > 0 {
		var had []json.RawMessage
		_ = json.Unmarshal(members["messages"], &had) // there may be none
		var messages []any
		for _, m := range had {
			messages = append(messages, m)
		}
		for _, m := range r.added {
			messages = append(messages, m)
		}
		doc["messages"] = messages
	}
	maps.Copy(doc, r.edits)
	maps.DeleteFunc(doc, func(_ string, value any) bool { return value == nil })
	return jsonenc.Append(nil, doc)
}
