package shopify

import (
	"maps"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart"
)

// An attribute whose key starts with an underscore is an app's own, and Shopify hides
// it from shoppers. So does this backend, though it still tells lines apart by it.

// shown returns e without its hidden attributes, and marked as Custom if it had any.
func shown(e cart.Entry) cart.Entry {
	attributes := e.Attributes.Map()
	all := len(attributes)
	maps.DeleteFunc(attributes, func(key, _ string) bool { return strings.HasPrefix(key, "_") })
	if len(attributes) < all {
		e.Attributes, e.Custom = cart.NewAttributes(attributes), true
	}
	return e
}

// hide takes the hidden attributes off c's lines, but for those that the caller has
// just given in new entries.
func hide(c *cart.Cart, asked []cart.Entry) *cart.Cart {
	for i := range c.Lines {
		line := &c.Lines[i].Entry
		if !slices.ContainsFunc(asked, func(e cart.Entry) bool { return e.LineID == "" && e.Attributes == line.Attributes }) {
			*line = shown(*line)
		}
	}
	return c
}

// planHidden runs plan on the entries as they are shown, and gives the lines that
// stay their hidden attributes back.
func planHidden(have []cart.Entry, plan func([]cart.Entry) []cart.Entry) []cart.Entry {
	visible, byLine := make([]cart.Entry, len(have)), make(map[string]cart.Entry, len(have))
	for i, e := range have {
		visible[i], byLine[e.LineID] = shown(e), e
	}
	want := plan(visible)
	for i, e := range want {
		if whole, ok := byLine[e.LineID]; ok {
			want[i].Attributes, want[i].Custom = whole.Attributes, whole.Custom
		}
	}
	return want
}
