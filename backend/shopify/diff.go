package shopify

import (
	"maps"
	"slices"

	"github.com/storetools/storetools/cart"
)

// A diff is changes to a cart's lines. Lines that stay are only ever given a
// quantity, which leaves their attributes and selling plans alone.
type diff struct {
	remove []string
	update []lineInput
	add    []lineInput
}

type lineInput struct {
	LineID     string          `json:"id,omitempty"`
	VariantID  string          `json:"merchandiseId,omitempty"`
	Quantity   int             `json:"quantity"`
	Attributes []wireAttribute `json:"attributes,omitempty"`
	PlanID     string          `json:"sellingPlanId,omitempty"`
}

func newLine(s slot, quantity int) lineInput {
	in := lineInput{VariantID: s.VariantID, Quantity: quantity, PlanID: s.PlanID}
	attributes := s.Attributes.Map()
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		in.Attributes = append(in.Attributes, wireAttribute{key, attributes[key]})
	}
	return in
}

// A slot is a variant with its attributes and plan. Changes are worked out by slot
// and not by line id, because a discount may split a slot over several lines, and
// split it differently after each write.
type slot cart.Entry

func slotOf(e cart.Entry) slot {
	if e.Quantity = 0; !e.Custom {
		e.LineID = ""
	}
	return slot(e)
}

// A tally is a cart's units and line ids, by slot.
type tally struct {
	slots []slot // oldest first
	units map[slot]int
	lines map[slot][]string
}

func tallyOf(entries []cart.Entry) tally {
	t := tally{units: map[slot]int{}, lines: map[slot][]string{}}
	for _, e := range entries {
		s := slotOf(e)
		if t.lines[s] == nil {
			t.slots = append(t.slots, s)
		}
		t.units[s] += e.Quantity
		t.lines[s] = append(t.lines[s], e.LineID)
	}
	return t
}

// set gives a slot a number of units, all on its first line.
func (t tally) set(s slot, units int) []lineInput {
	var inputs []lineInput
	for _, id := range t.lines[s][1:] {
		inputs = append(inputs, lineInput{LineID: id})
	}
	return append(inputs, lineInput{LineID: t.lines[s][0], Quantity: units})
}

// A goal is the entries that a cart had, and those that it should have.
type goal struct{ had, wanted tally }

// tally counts a cart's lines. It includes those of quantity 0, and earlier lines
// that have since become parts of a bundle.
func (g goal) tally(now *wireCart) tally {
	var entries []cart.Entry
	for _, line := range slices.Backward(now.Lines.Nodes) {
		entries = append(entries, line.entry())
		for i := range line.LineComponents {
			if part := line.LineComponents[i].entry(); slices.Contains(g.had.lines[slotOf(part)], part.LineID) {
				entries = append(entries, part)
			}
		}
	}
	return tallyOf(entries)
}

// growth returns the first request of a change: the new lines and the raised ones.
// Lowered lines go with them, since those can be restored and removed lines cannot.
// It also returns the slots whose quantity changes.
func (g goal) growth() (d diff, touched map[slot]bool) {
	var lower []lineInput
	touched = map[slot]bool{}
	for _, s := range g.wanted.slots {
		had, wanted := g.had.units[s], g.wanted.units[s]
		switch touched[s] = had != wanted; {
		case had == 0:
			d.add = append(d.add, newLine(s, wanted))
		case wanted > had:
			d.update = append(d.update, g.had.set(s, wanted)...)
		case wanted < had:
			lower = append(lower, g.had.set(s, wanted)...)
		}
	}
	if len(d.add)+len(d.update) > 0 {
		d.update = append(lower, d.update...)
	}
	return d, touched
}

// rest returns the second request of a change, which removes and lowers lines. It
// also corrects two things that Shopify does when a variant is in several slots and
// stock is short: it cuts one slot to raise another, and it gives a new slot none of
// the units that this request frees.
func (g goal) rest(now *wireCart) diff {
	grown, freed := map[string]bool{}, map[string]bool{}
	for _, s := range slices.Concat(g.had.slots, g.wanted.slots) {
		grown[s.VariantID] = grown[s.VariantID] || g.wanted.units[s] > g.had.units[s]
		freed[s.VariantID] = freed[s.VariantID] || g.wanted.units[s] < g.had.units[s]
	}
	var d diff
	var raise, restore []lineInput
	t := g.tally(now)
	for _, s := range t.slots {
		switch had, wanted, has := g.had.units[s], g.wanted.units[s], t.units[s]; {
		case had > 0 && wanted == 0:
			d.remove = append(d.remove, t.lines[s]...)
		case wanted < had && has > wanted:
			d.update = append(d.update, t.set(s, wanted)...)
		case has < wanted && wanted > had && freed[s.VariantID]:
			raise = append(raise, t.set(s, wanted)...)
		case has < min(had, wanted) && grown[s.VariantID]:
			restore = append(restore, t.set(s, min(had, wanted))...)
		case has == 0:
			d.remove = append(d.remove, t.lines[s]...)
		}
	}
	d.update = slices.Concat(d.update, raise, restore)
	return d
}

func emptyLines(now *wireCart) []string {
	var ids []string
	for i := range now.Lines.Nodes {
		if line := &now.Lines.Nodes[i]; line.Quantity == 0 {
			ids = append(ids, line.ID)
		}
	}
	return ids
}

// arrived reports whether all of a growth shows in a cart, as far as stock allowed.
func (g goal) arrived(touched map[slot]bool, now *wireCart) bool {
	t := g.tally(now)
	return !slices.ContainsFunc(g.wanted.slots, func(s slot) bool { return touched[s] && t.units[s] == g.had.units[s] })
}

// undo returns what takes back the part of a growth that has arrived. It leaves
// alone what others have done to the cart meanwhile.
func (g goal) undo(touched map[slot]bool, now *wireCart) diff {
	t, variants := g.tally(now), map[string]bool{}
	for _, s := range t.slots {
		variants[s.VariantID] = variants[s.VariantID] || touched[s]
	}
	var back diff
	for _, s := range t.slots {
		switch had := g.had.units[s]; {
		case had == 0 && touched[s]:
			back.remove = append(back.remove, t.lines[s]...)
		case had > 0 && t.units[s] != had && variants[s.VariantID]:
			back.update = append(back.update, t.set(s, had)...)
		}
	}
	return back
}
