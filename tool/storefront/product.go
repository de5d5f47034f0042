package storefront

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const productDescription = "Get a product's description, options, variants, prices and availability. " +
	"Pass selected_options to find the variant id for a cart. " +
	"Set navigate when the shopper wants to see the product (\"show me\", \"open\", \"go to\"): the browser then moves there, and no other navigation is needed. " +
	"To show one color or size, use show_variant. Adds nothing to the cart."

type productArgs struct {
	Catalog struct {
		ID              string   `json:"id,omitempty" jsonschema_description:"A product's id, handle or URL path. Omit for the current page's product."`
		Navigate        bool     `json:"navigate,omitempty" jsonschema_description:"Also open the product's page."`
		SelectedOptions []choice `json:"selected_options,omitempty" jsonschema_description:"Choices made so far, as the product's options spell them. They narrow variants and available_options."`
	} `json:"catalog,omitzero"`
}

type choice struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type productResult struct {
	card
	Description      string    `json:"description"`
	Tags             []string  `json:"tags"`
	Images           []string  `json:"images"`
	AvailableOptions []option  `json:"available_options"`
	Variants         []variant `json:"variants"`
	toolset.Guide
	Navigated bool   `json:"navigated"`
	Note      string `json:"note,omitempty"`
}

type variant struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Options      []choice `json:"options"`
	Price        money    `json:"price"`
	ListPrice    *money   `json:"list_price,omitempty"`
	Availability struct {
		Available bool `json:"available"`
	} `json:"availability"`
	SKU    string         `json:"sku,omitempty"`
	Image  string         `json:"image,omitempty"`
	Plans  []plan         `json:"plans,omitempty"`
	Fields map[string]any `json:"fields,omitempty"`
}

type plan struct {
	Name      string `json:"name"`
	Price     money  `json:"price"`
	VariantID string `json:"variant_id"` // to put in a cart
}

const (
	maxDescription = 6000
	maxTags        = 50
	maxImages      = 12
	maxVariants    = 150 // more than a result has room for
)

func getProduct(ctx context.Context, store *storetools.Store, args productArgs) (json.RawMessage, error) {
	p, named, err := findProduct(ctx, store, args.Catalog.ID, "catalog.id")
	if err != nil {
		return nil, err
	}
	var choices []catalog.Choice
	for _, c := range args.Catalog.SelectedOptions {
		choices = append(choices, catalog.Choice(c))
	}
	if choices, err = p.Resolve(choices); err != nil {
		return nil, err
	}
	matches, err := p.Select(choices)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(matches, named); i > 0 {
		matches = slices.Insert(slices.Delete(matches, i, i+1), 0, named)
	}

	result := productResult{
		card:             newCard(&store.Shop, catalog.Match{Product: p, Variant: matches[0]}),
		Description:      toolset.Clip(p.Description, maxDescription),
		Tags:             toolset.First(p.Tags, maxTags),
		Images:           []string{},
		AvailableOptions: newOptions(p.AvailableOptions(choices)),
	}
	for _, image := range toolset.First(p.Images, maxImages) {
		result.Images = append(result.Images, store.Shop.Absolute(image.URL))
	}
	guide, guideCut := toolset.GuideOf(p)
	result.Guide, result.Available, result.Fields = guide, p.Available(), p.Fields
	if len(choices) > 0 || named != nil {
		result.URL = store.Shop.VariantURL(p, matches[0])
	}
	result.Navigated = args.Catalog.Navigate && tool.PageFrom(ctx).Navigate(result.URL)

	var pageNote string
	if result.Description != p.Description || len(p.Tags) > maxTags || len(p.Images) > maxImages || guideCut {
		pageNote = "The description, tags, images, size chart or FAQs were cut for size. The page at url has them all."
	}
	variants := newVariants(&store.Shop, p, toolset.First(matches, maxVariants))
	return toolset.Fit(len(variants), func(k int) any {
		result.Variants, result.Note = variants[:max(k, 1)], pageNote
		if left := len(matches) - len(result.Variants); left > 0 {
			result.Note = strings.TrimSpace(fmt.Sprintf("%d more variants match. Add selected_options to see them. %s", left, pageNote))
		}
		return &result
	})
}

// findProduct returns the product that ref names or, without one, the product
// of the current page. field is the argument that ref came from.
func findProduct(ctx context.Context, store *storetools.Store, ref, field string) (*catalog.Product, *catalog.Variant, error) {
	if strings.TrimSpace(ref) == "" {
		if page := tool.PageFrom(ctx); page != nil && page.URL != nil {
			if handle, _ := store.Shop.ProductAt(page.URL); handle != "" || store.Shop.Links != nil {
				ref = page.URL.String()
			}
		}
	}
	if strings.TrimSpace(ref) == "" {
		return nil, nil, tool.Errorf("No product page is open, so %s is needed. search_catalog and browse_store give it.", field)
	}
	p, v, err := catalog.Find(ctx, store.Catalog(), &store.Shop, ref)
	if errors.Is(err, catalog.ErrNotFound) {
		err = tool.Errorf("%w Find it with search_catalog.", err)
	}
	return p, v, err
}

func newVariants(shop *catalog.Shop, p *catalog.Product, list []*catalog.Variant) []variant {
	variants := make([]variant, len(list))
	for i, v := range list {
		variants[i] = variant{ID: v.ID, Title: v.Title, Options: newChoices(v), Price: newMoney(v.Price), ListPrice: listPrice(v), SKU: v.SKU, Fields: v.Fields}
		variants[i].Availability.Available = v.Available()
		if i == 0 && v.Image.URL != p.Image().URL { // the others' would only take up room
			variants[i].Image = shop.Absolute(v.Image.URL)
		}
		for _, sp := range v.Plans {
			variants[i].Plans = append(variants[i].Plans, plan{sp.Name, newMoney(sp.Price), catalog.PlanVariantID(v.ID, sp.ID)})
		}
	}
	return variants
}

func newChoices(v *catalog.Variant) []choice {
	choices := make([]choice, len(v.Choices))
	for i, c := range v.Choices {
		choices[i] = choice(c)
	}
	return choices
}
