package support

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// resolveItems finds the variant of each item to add, or else why it is skipped.
func resolveItems(ctx context.Context, s *storetools.Store, items []lineItem) (entries []cart.Entry, skipped []error, err error) {
	ids := make([]string, len(items))
	for i := range items {
		ids[i], _ = catalog.SplitPlanVariantID(strings.TrimSpace(items[i].VariantID))
	}
	known, err := s.Catalog().Items(ctx, nonBlank(ids))
	if err != nil {
		return nil, nil, err
	}
	for i, item := range items {
		if _, ok := known[ids[i]]; ok {
			entries = append(entries, cart.Entry{VariantID: strings.TrimSpace(item.VariantID), Quantity: item.quantity(1)})
			continue
		}
		switch p, variants, err := item.variants(ctx, s); {
		case errors.Is(err, catalog.ErrNotFound):
			skipped = append(skipped, catalog.NotFoundf("lineItems[%d] names nothing that the store sells, and was not added.", i))
		case catalog.CodeOf(err) == catalog.CodeInvalidOption:
			skipped = append(skipped, err)
		case err != nil:
			return nil, nil, err
		case len(variants) > 1:
			skipped = append(skipped, askForOptions(p, variants))
		default:
			entries = append(entries, cart.Entry{VariantID: variants[0].ID, Quantity: item.quantity(1)})
		}
	}
	return entries, skipped, nil
}

// variants returns those that an item's product and options leave open.
func (l *lineItem) variants(ctx context.Context, s *storetools.Store) (*catalog.Product, []*catalog.Variant, error) {
	for _, ref := range nonBlank([]string{l.ProductID, l.ProductHandle}) {
		p, v, err := catalog.Find(ctx, s.Catalog(), &s.Shop, ref)
		switch {
		case errors.Is(err, catalog.ErrNotFound):
			continue
		case err != nil:
			return nil, nil, err
		case v != nil && l.VariantOptions == "":
			return p, []*catalog.Variant{v}, nil
		}
		variants, err := p.SelectText(l.VariantOptions)
		return p, variants, err
	}
	return nil, nil, catalog.ErrNotFound
}

func askForOptions(p *catalog.Product, variants []*catalog.Variant) error {
	var open []string
	for _, o := range p.Options {
		values := slices.DeleteFunc(slices.Clone(o.Values), func(value string) bool {
			return !slices.ContainsFunc(variants, func(v *catalog.Variant) bool { return v.Has(catalog.Choice{Name: o.Name, Value: value}) })
		})
		if len(values) > 1 {
			open = append(open, o.Name+" ("+toolset.Clip(strings.Join(values, ", "), 200)+")")
		}
	}
	return catalog.Errorf(catalog.CodeInvalidOption, "%s was not added. Ask the customer which %s they want, and pass all its options as variantOptions, such as %q.",
		p.Title, strings.Join(open, " and "), variants[0].Title)
}

// lineIn returns the id of the one line that an item's product and options fit.
func (l *lineItem) lineIn(ctx context.Context, s *storetools.Store, c *cart.Cart) (string, error) {
	_, variants, err := l.variants(ctx, s)
	if err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return "", err
	}
	var ids []string
	for _, line := range c.Lines {
		if slices.ContainsFunc(variants, func(v *catalog.Variant) bool { return v.ID == line.VariantID }) {
			ids = append(ids, line.LineID)
		}
	}
	if len(ids) != 1 {
		return "", tool.Errorf("An item matches %d lines of the cart, so nothing was changed. Get the cart, and pass the line's id as lineItemId.", len(ids))
	}
	return ids[0], nil
}
