package cart

import (
	"slices"
)

// MaxReplace is the most lines that a cart may have for [Replace] to act on it. An
// agent cannot list more than that in one call, so replacing a larger cart would
// remove lines that the agent meant to keep.
const MaxReplace = 100

// An Edit is a change to a cart, for a [Service] or [Session] to make.
// The zero Edit changes nothing.
type Edit struct {
	entries  []Entry
	details  detailsEdit
	least    int  // quantity that an entry may ask for
	anyStock bool // lines are not cut down to what is in stock

	// guard may refuse on seeing the cart, before anything else is checked.
	guard func(cartID string, have []Entry) *Refusal
	// apply works on a copy of the cart's entries. Quantity 0 drops one.
	apply func(lines, entries []Entry) ([]Entry, *Refusal)
}

// Add returns an edit that adds each entry's units to the cart. They join the line
// that has the same variant, attributes and selling plan, or else make a new line.
// Each quantity must be at least 1.
func Add(entries ...Entry) Edit {
	return Edit{entries: entries, least: 1, apply: func(lines, entries []Entry) ([]Entry, *Refusal) {
		for _, e := range entries {
			lines = addTo(lines, slices.IndexFunc(lines, e.alike), e)
		}
		return lines, nil
	}}
}

// Set returns an edit that gives lines new quantities. A quantity of 0 removes the
// line.
//
// An entry names its line by LineID or, if that is empty, by VariantID. If the cart
// has the variant on lines that differ in attributes or selling plan, it means the
// line that has the entry's. An entry that matches no line, or several that differ,
// is refused with [CodeUnknownLine].
func Set(entries ...Entry) Edit {
	return adjust(entries, func(_, asked int) int { return asked })
}

// Remove returns an edit that takes each entry's units out of a line. A quantity of 0
// removes the whole line. Entries name their lines as for [Set].
func Remove(entries ...Entry) Edit {
	return adjust(entries, func(has, asked int) int {
		if asked == 0 {
			return 0
		}
		return max(0, has-asked)
	})
}

// Clear returns an edit that removes every line.
func Clear() Edit {
	return Edit{apply: func(_, _ []Entry) ([]Entry, *Refusal) { return nil, nil }}
}

// Replace returns an edit that leaves the cart with these entries and no others. Each
// quantity must be at least 1. An entry stands for the first of these that exists:
//
//   - the line with its LineID, if that line has its variant
//   - the line of its variant, found as for [Set]
//   - a new line
//
// Lines that stay keep their id and their place, and the quantities of entries for
// the same line add up.
//
// An entry that gives no attributes and no selling plan keeps those of its line. The
// exception is when it has no LineID and another entry gives exactly that line's
// attributes and plan. The first entry then makes a new, plain line.
//
// A cart with more than [MaxReplace] lines is refused with [CodeTooManyLines].
func Replace(entries ...Entry) Edit {
	return Edit{entries: entries, least: 1, apply: func(lines, entries []Entry) ([]Entry, *Refusal) {
		if len(lines) > MaxReplace {
			return nil, refuse(CodeTooManyLines, "The cart has %d lines, and one call can list only %d, so it cannot be replaced.", len(lines), MaxReplace).limited(MaxReplace)
		}
		for i := range lines {
			lines[i].Quantity = 0
		}
		for _, e := range entries {
			i := lineByID(lines, e.LineID)
			if i < 0 || !e.names(lines[i]) {
				i = lineByVariant(lines, e)
			}
			if i >= 0 && e.LineID == "" && !e.alike(lines[i]) && slices.ContainsFunc(entries, lines[i].alike) {
				i = -1 // another entry stands for that line, so these units are meant to differ
			}
			lines = addTo(lines, i, e)
		}
		return lines, nil
	}}
}

func adjust(entries []Entry, quantity func(has, asked int) int) Edit {
	return Edit{entries: entries, apply: func(lines, entries []Entry) ([]Entry, *Refusal) {
		for n, e := range entries {
			i := lineByID(lines, e.LineID)
			if e.LineID == "" {
				i = lineByVariant(lines, e)
			}
			if i < 0 {
				// A line id holds the cart's token, so it is not repeated here.
				return nil, refuse(CodeUnknownLine, "Item %d of the request matches no line of the cart. Read the cart and copy the whole line id.", n+1)
			}
			group := []*Entry{&lines[i]}
			for j := i + 1; e.LineID == "" && j < len(lines); j++ {
				if lines[j].alike(lines[i]) { // a platform may split a line, to discount a part of it
					group = append(group, &lines[j])
				}
			}
			spread(group, func(has int) int { return quantity(has, e.Quantity) })
		}
		return lines, nil
	}}
}

// spread gives lines a new quantity in all. The first grows, and the last shrinks.
func spread(lines []*Entry, quantity func(has int) int) {
	has := 0
	for _, line := range lines {
		has += line.Quantity
	}
	left := quantity(has)
	for _, line := range lines {
		line.Quantity = min(line.Quantity, left)
		left -= line.Quantity
	}
	lines[0].Quantity += left
}

// addTo adds e's units to lines[i], or as a new line if i is negative.
func addTo(lines []Entry, i int, e Entry) []Entry {
	if i < 0 {
		e.LineID, e.Custom = "", false
		return append(lines, e)
	}
	lines[i].Quantity += e.Quantity
	return lines
}

func lineByID(lines []Entry, id string) int {
	return slices.IndexFunc(lines, func(l Entry) bool { return id != "" && l.LineID == id })
}

// names reports whether line is as e says, in all that e does say.
func (e Entry) names(line Entry) bool {
	return e.VariantID == line.VariantID && (e.PlanID == "" || e.PlanID == line.PlanID) &&
		(e.Attributes == Attributes{} || e.Attributes == line.Attributes)
}

// lineByVariant finds the first line that is like e or, if there is none, the
// only line that e can mean.
func lineByVariant(lines []Entry, e Entry) int {
	if i := slices.IndexFunc(lines, e.alike); i >= 0 {
		return i
	}
	first := slices.IndexFunc(lines, e.names)
	if first >= 0 && slices.ContainsFunc(lines[first+1:], func(l Entry) bool { return e.names(l) && !l.alike(lines[first]) }) {
		return -1
	}
	return first
}
