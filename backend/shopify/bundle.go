package shopify

import (
	"fmt"
	"slices"

	"github.com/storetools/storetools/cart"
)

// inBundles returns the units of each variant that are parts of bundles, and the
// line of a bundle that has them.
func (w *wireCart) inBundles() (units map[string]int, bundle map[string]*wireLine) {
	units, bundle = map[string]int{}, map[string]*wireLine{}
	for i := range w.Lines.Nodes {
		for _, part := range w.Lines.Nodes[i].LineComponents {
			units[part.Merchandise.ID] += part.Quantity
			bundle[part.Merchandise.ID] = &w.Lines.Nodes[i]
		}
	}
	return units, bundle
}

func unitsByVariant(entries []cart.Entry) map[string]int {
	units := map[string]int{}
	for _, e := range entries {
		units[e.VariantID] += e.Quantity
	}
	return units
}

// bundled explains the wanted units that a cart transform has merged into a
// bundle's line. They would otherwise be taken for sold out.
func (w *write) bundled() []cart.Message {
	var messages []cart.Message
	before, _ := w.before.inBundles()
	after, bundle := w.now.inBundles()
	wanted, has := unitsByVariant(w.want), unitsByVariant(w.now.entries())
	for _, e := range w.want {
		id := e.VariantID
		merged := after[id] - before[id]
		item, known := w.items[id]
		if !known || merged <= 0 || has[id] >= wanted[id] || slices.ContainsFunc(messages, func(m cart.Message) bool { return m.VariantID == id }) {
			continue
		}
		messages = append(messages, cart.Message{
			Type: "info", Code: codeBundled, VariantID: id, Name: item.Name(), Wanted: wanted[id], Granted: has[id] + merged,
			Text: fmt.Sprintf("Asked for %d of %s. The store put %d into the bundle %s, and the cart has %d beside it.",
				wanted[id], item.Name(), merged, w.lineItem(bundle[id]).Name(), has[id]),
		})
	}
	return messages
}
