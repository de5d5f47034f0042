package cart

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// maxLines is the most lines that a cart holds. It is Shopify's limit too.
const maxLines = 500

// plan checks an edit against the rules, and returns the entries that it asks
// for, whatever the stock.
func (e Edit) plan(cartID string, have []Entry, items map[string]catalog.Item, maxQuantity int) ([]Entry, *Refusal) {
	if e.guard != nil {
		if r := e.guard(cartID, have); r != nil {
			return nil, r
		}
	}
	if r := e.details.check(); r != nil {
		return nil, r
	}
	if e.apply == nil {
		return have, nil
	}
	entries, r := e.resolve(items, maxQuantity)
	if r != nil {
		return nil, r
	}
	asked, r := e.apply(slices.Clone(have), entries)
	if r != nil {
		return nil, r
	}
	asked = dropEmpty(asked)
	if len(asked) > maxLines {
		return nil, refuse(CodeTooManyLines, "A cart holds at most %d lines.", maxLines).limited(maxLines)
	}
	for _, line := range asked {
		if line.Quantity > maxQuantity && !slices.Contains(have, line) {
			return nil, refuse(CodeInvalidQuantity, "A line holds at most %d units, and this would make it %d.", maxQuantity, line.Quantity).limited(maxQuantity)
		}
		if item, ok := items[line.VariantID]; ok && line.LineID == "" && line.PlanID == "" && item.Product.PlanRequired {
			return nil, refuse(CodeInvalidPlan, "%s is sold only on a plan. %s", item.Name(), plansOf(item))
		}
	}
	return asked, nil
}

// resolve checks each of the edit's entries alone, and gives it its variant's
// long id.
func (e Edit) resolve(items map[string]catalog.Item, maxQuantity int) ([]Entry, *Refusal) {
	entries := slices.Clone(e.entries)
	var unknown []string
	for i, entry := range entries {
		if entry.Quantity < e.least || entry.Quantity > maxQuantity {
			return nil, refuse(CodeInvalidQuantity, "A quantity must be from %d to %d, not %d.", e.least, maxQuantity, entry.Quantity).limited(maxQuantity)
		}
		if e.least > 0 && len(entry.Attributes.object) > maxAttributes {
			return nil, refuse(CodeTooLong, "The attributes of a line take at most %d bytes.", maxAttributes).limited(maxAttributes)
		}
		item, ok := items[entry.VariantID]
		if !ok {
			if e.least > 0 { // an edit that only adjusts lines may name a withdrawn variant
				unknown = append(unknown, entry.VariantID)
			}
			continue
		}
		entries[i].VariantID = item.Variant.ID
		if plan := item.Variant.Plan(entry.PlanID); plan != nil {
			entries[i].PlanID = plan.ID
		} else if entry.PlanID != "" && entry.LineID == "" {
			return nil, refuse(CodeInvalidPlan, "%s is not sold on that plan. %s", item.Name(), plansOf(item))
		}
	}
	if len(unknown) > 0 {
		return nil, refuse(CodeUnknownVariant, "The store sells no variant with these ids: %.100q.", unknown[:min(len(unknown), 20)])
	}
	return entries, nil
}

// plansOf tells an agent how to buy an item on a selling plan.
func plansOf(item catalog.Item) string {
	v := &item.Variant
	if len(v.Plans) == 0 {
		return "For a plan, send the shopper to the product's page."
	}
	var offers []string
	for _, plan := range v.Plans[:min(len(v.Plans), 20)] {
		offers = append(offers, fmt.Sprintf("%s at %s (%s)", plan.Name, plan.Price, catalog.PlanVariantID(v.ID, plan.ID)))
	}
	return "Ask the shopper which they want, and use its id as the variant's: " + strings.Join(offers, "; ") + "."
}

// withPlans returns entries with each id of [catalog.PlanVariantID] taken apart.
func withPlans(entries []Entry) []Entry {
	entries = slices.Clone(entries)
	for i := range entries {
		if variantID, planID := catalog.SplitPlanVariantID(entries[i].VariantID); planID != "" {
			entries[i].VariantID, entries[i].PlanID = variantID, planID
		}
	}
	return entries
}

// withLongIDs returns items with each also under its variant's own id, which is
// what a line has, whichever id it was asked for by.
func withLongIDs(items map[string]catalog.Item) map[string]catalog.Item {
	added := map[string]catalog.Item{}
	for id, item := range items {
		if id != item.Variant.ID {
			added[item.Variant.ID] = item
		}
	}
	if len(added) == 0 {
		return items
	}
	all := maps.Clone(items) // items is the backend's
	maps.Copy(all, added)
	return all
}

// inStock cuts new and changed entries down to what can be bought. Lines that
// the edit leaves alone keep their units.
func inStock(asked, have []Entry, items map[string]catalog.Item) []Entry {
	unchanged := make(map[Entry]bool, len(have))
	for _, e := range have {
		unchanged[e] = true
	}
	taken := map[string]int{}
	for _, e := range asked {
		if unchanged[e] {
			taken[items[e.VariantID].StockKey()] += e.Quantity
		}
	}
	granted := slices.Clone(asked)
	for i, e := range granted {
		if item, ok := items[e.VariantID]; ok && !unchanged[e] {
			before := taken[item.StockKey()]
			granted[i].Quantity = max(0, item.Variant.Supply(before+e.Quantity)-before)
			taken[item.StockKey()] += granted[i].Quantity
		}
	}
	return dropEmpty(granted)
}

func dropEmpty(entries []Entry) []Entry {
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.Quantity == 0 })
}
