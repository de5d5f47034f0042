package storefront

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
)

const variantDescription = "Move the browser to a product's page with one variant selected; no other navigation is needed. " +
	"Give variant_id or selected_options. Options may be partial, such as only a color: the first available match is shown, so do not ask the shopper for the rest. " +
	"Adds nothing to the cart. For that, get the variant id from get_product with every option chosen."

type variantArgs struct {
	Catalog struct {
		Handle          string  `json:"handle,omitempty" jsonschema_description:"The product's handle. Omit for the current page's product."`
		VariantID       tool.ID `json:"variant_id,omitempty" jsonschema_description:"A variant's id from get_product, or the number that ends it."`
		SelectedOptions []struct {
			Name  string `json:"name,omitempty"`
			Value string `json:"value,omitempty"`
		} `json:"selected_options,omitempty" jsonschema_description:"Some or all options, as in [{\"name\":\"Color\",\"value\":\"Purple\"}]."`
	} `json:"catalog"`
}

type variantResult struct {
	Handle          string   `json:"handle"`
	VariantID       string   `json:"variant_id"`
	URL             string   `json:"url"`
	SelectedOptions []choice `json:"selected_options"`
	Available       bool     `json:"available"`
	Navigated       bool     `json:"navigated"`
}

func showVariant(ctx context.Context, store *storetools.Store, args variantArgs) (*variantResult, error) {
	id, _ := catalog.SplitPlanVariantID(strings.TrimSpace(string(args.Catalog.VariantID)))
	var choices []catalog.Choice
	for _, c := range args.Catalog.SelectedOptions {
		if strings.TrimSpace(c.Value) != "" {
			choices = append(choices, catalog.Choice(c))
		}
	}
	if id == "" && len(choices) == 0 {
		return nil, tool.Errorf("Give catalog.variant_id or catalog.selected_options. To open a product with nothing selected, call get_product with navigate.")
	}

	// A variant id says which product is meant, whatever page is open.
	ref := strings.TrimSpace(args.Catalog.Handle)
	if ref == "" && id != "" {
		items, err := store.Catalog().Items(ctx, []string{id})
		if err != nil {
			return nil, err
		}
		item, ok := items[id]
		if !ok {
			return nil, tool.Errorf("The store has no variant %.100q. Use an id from get_product.", id)
		}
		ref = item.Product.ID
	}
	p, _, err := findProduct(ctx, store, ref, "catalog.handle")
	if err != nil {
		return nil, err
	}
	matches, err := p.Select(choices)
	if err != nil {
		return nil, err
	}
	v := matches[0]
	if id != "" {
		if v = p.Variant(id); v == nil {
			return nil, tool.Errorf("%s has no variant %.100q. get_product lists its variants.", p.Title, id)
		}
		if !slices.Contains(matches, v) {
			return nil, tool.Errorf("catalog.variant_id is %s, which differs from catalog.selected_options. Give only one of the two.", v.Title)
		}
	}
	url := store.Shop.VariantURL(p, v)
	return &variantResult{p.Handle, v.ID, url, newChoices(v), v.Available(), tool.PageFrom(ctx).Navigate(url)}, nil
}
