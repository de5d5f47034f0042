package checkout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
)

const (
	maxChoices = 20        // destinations, or codes
	maxDetails = 128 << 10 // bytes of text
)

// revise runs a caller's change on a checkout's details, and returns the
// warnings about lines that could not be had as asked.
func (s *Service) revise(ctx context.Context, st *state, change func(*Details)) ([]cart.Message, error) {
	had := st.Details.Entries
	d, err := st.Details.changed(change)
	if err != nil {
		return nil, err
	}
	st.Details, st.Declined = d, ""
	b := catalog.BuyerFrom(ctx)
	if b.Country != "" || b.Language != "" {
		st.Country, st.Region, st.Language = clip(b.Country, maxText), clip(b.Region, maxText), clip(b.Language, maxText)
	}
	if b.Currency != "" {
		st.Currency = clip(b.Currency, maxText)
	}
	if len(d.Entries) == 0 {
		return nil, catalog.Errorf(catalog.CodeMissing, "A checkout needs at least one item.")
	}
	if slices.Equal(d.Entries, had) {
		return nil, nil
	}

	rules := *s.Carts
	rules.Carts = loose{had, rules.Products}
	c, err := rules.Edit(st.market(ctx), "", cart.Replace(d.Entries...))
	if err != nil {
		return nil, err
	}
	if st.Details.Entries = named(c.Entries()); len(st.Details.Entries) == 0 {
		return nil, c.SoldOutError()
	}
	// Lines that ran short earlier get an error when the checkout is priced.
	return slices.DeleteFunc(c.Messages, func(m cart.Message) bool {
		return m.Code == cart.CodeUnavailable || m.Code == cart.CodeStockFell
	}), nil
}

// alters reports whether a change would alter a checkout that is being paid for,
// or else why it would be refused. Stock is no reason, since the payment holds some.
func (s *Service) alters(ctx context.Context, st state, change func(*Details)) (bool, error) {
	d, err := st.Details.changed(change)
	if d.Entries = named(d.Entries); err != nil || d.equal(&st.Details) {
		return false, err
	}
	if _, err := s.revise(ctx, &st, change); err != nil && catalog.CodeOf(err) != catalog.CodeOutOfStock {
		return false, err
	}
	return true, nil
}

// changed returns a tidy copy of the details, after a caller's change.
func (d Details) changed(change func(*Details)) (Details, error) {
	selected := d.DestinationID
	if d = d.clone(); change != nil {
		change(&d)
	}
	if len(d.Destinations) > maxChoices || len(d.Codes) > maxChoices {
		return d, catalog.Errorf(catalog.CodeInvalid, "A checkout takes at most %d destinations and %[1]d discount codes.", maxChoices)
	}
	d = d.clone() // change may have put in slices of its own
	for _, t := range d.texts() {
		t.tidy()
	}
	if d.size() > maxDetails {
		return d, catalog.Errorf(catalog.CodeInvalid, "The details of a checkout, with its lines' attributes, take at most %d KiB.", maxDetails>>10)
	}
	d.Codes = slices.DeleteFunc(d.Codes, func(code string) bool { return code == "" })
	for i := range d.Destinations {
		a := &d.Destinations[i]
		if a.ID == "" {
			a.ID = fmt.Sprintf("dest_%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", a.Address)))
		}
		if slices.ContainsFunc(d.Destinations[:i], func(b Destination) bool { return b.ID == a.ID && b != *a }) {
			return d, catalog.Errorf(catalog.CodeInvalid, "Two different destinations have the same id.")
		}
	}
	switch {
	case d.DestinationID == "" && len(d.Destinations) == 1:
		d.DestinationID = d.Destinations[0].ID
	case d.DestinationID != "" && d.DestinationID != selected && d.destination() < 0:
		return d, catalog.Errorf(catalog.CodeInvalid, "The selected destination is not one of the checkout's destinations.")
	}
	return d, nil
}

func (d Details) clone() Details {
	d.Entries, d.Destinations, d.Codes = slices.Clone(d.Entries), slices.Clone(d.Destinations), slices.Clone(d.Codes)
	return d
}

func (d *Details) equal(other *Details) bool {
	return d.Buyer == other.Buyer && d.DestinationID == other.DestinationID && d.OptionID == other.OptionID && d.Note == other.Note &&
		slices.Equal(d.Entries, other.Entries) && slices.Equal(d.Destinations, other.Destinations) && slices.Equal(d.Codes, other.Codes)
}

// size returns the bytes of text in the details.
func (d *Details) size() (n int) {
	for _, t := range d.texts() {
		n += len(*t.value)
	}
	for _, e := range d.Entries {
		attributes, _ := e.Attributes.MarshalJSON() // it never fails
		n += len(e.VariantID) + len(attributes)
	}
	return n
}

// digest returns a short text that stands for some strings.
func digest(values ...any) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}

// named gives entries the line ids of a checkout, in which units that are alike
// share a line. A cart's own line ids hold its token.
func named(entries []cart.Entry) []cart.Entry {
	var lines []cart.Entry
	at := make(map[string]int, len(entries))
	for _, e := range entries {
		e.LineID, e.Custom = lineID(e), false
		if i, ok := at[e.LineID]; ok {
			lines[i].Quantity += e.Quantity
			continue
		}
		at[e.LineID] = len(lines)
		lines = append(lines, e)
	}
	return lines
}

func lineID(e cart.Entry) string {
	id := "line_" + catalog.ShortID(e.VariantID)
	if e.Attributes != (cart.Attributes{}) || e.PlanID != "" {
		id += "_" + digest(e.Attributes.Map(), e.PlanID)[:12]
	}
	return id
}

// loose is a cart that is stored nowhere, so that a checkout's lines follow the
// rules of carts.
type loose struct {
	have     []cart.Entry
	products catalog.Products
}

func (loose) Cart(context.Context, string) (*cart.Cart, error) { return nil, catalog.ErrNotFound }

func (l loose) ChangeCart(ctx context.Context, change cart.Change) (*cart.Cart, error) {
	ids := change.VariantIDs
	for _, e := range l.have {
		ids = append(ids, e.VariantID)
	}
	items, err := l.products.Items(ctx, ids)
	if err != nil {
		return nil, err
	}
	c := &cart.Cart{}
	for _, e := range change.Plan(l.have, items) {
		c.Lines = append(c.Lines, cart.Line{Entry: e, Item: items[e.VariantID]})
	}
	c.Total.Currency, err = l.products.Currency(ctx)
	return c, err
}
