package storefront

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const (
	maxTitle        = 255
	maxOptionValues = 100
)

type money struct {
	Amount   int64  `json:"amount"`
	Currency string `json:"currency"`
	Display  string `json:"display"`
}

func newMoney(m catalog.Money) money { return money{m.Amount, m.Currency, m.String()} }

// A card is a product as lists show it.
type card struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Handle     string `json:"handle"`
	URL        string `json:"url,omitempty"`
	PriceRange struct {
		Min money `json:"min"`
		Max money `json:"max"`
	} `json:"price_range"`
	Price        *money         `json:"price,omitempty"` // of VariantID, where the variants' prices differ
	ListPrice    *money         `json:"list_price,omitempty"`
	Lacks        []string       `json:"lacks,omitempty"`
	Image        string         `json:"image,omitempty"`
	Available    bool           `json:"available"`
	VariantID    string         `json:"variant_id"`
	VariantCount int            `json:"variant_count"`
	Options      *[]option      `json:"options,omitempty"` // nil when left out, which differs from having none
	ProductType  string         `json:"product_type"`
	Vendor       string         `json:"vendor"`
	PlanRequired bool           `json:"plan_required,omitempty"`
	Fields       map[string]any `json:"fields,omitempty"`
}

type option struct {
	Name       string   `json:"name"`
	Values     []string `json:"values"`
	SoldOut    []string `json:"sold_out,omitempty"`
	MoreValues int      `json:"values_left_out,omitempty"`
}

func newCard(shop *catalog.Shop, m catalog.Match) card {
	p, v := m.Product, m.Variant
	options := newOptions(p.Options)
	for _, gone := range p.SoldOutOptions() {
		if i := slices.IndexFunc(options, func(o option) bool { return o.Name == gone.Name }); i >= 0 && len(gone.Values) > 0 {
			options[i].SoldOut = toolset.First(gone.Values, maxOptionValues)
		}
	}
	c := card{
		ID:           p.ID,
		Title:        toolset.Clip(p.Title, maxTitle),
		Handle:       p.Handle,
		URL:          shop.ProductURL(p),
		ListPrice:    listPrice(v),
		Lacks:        m.Lacks,
		Image:        shop.Absolute(catalog.Item{Product: p, Variant: *v}.Image().URL),
		Available:    v.Available(),
		VariantID:    v.ID,
		VariantCount: p.VariantCount(),
		Options:      &options,
		ProductType:  p.Type,
		Vendor:       p.Vendor,
		PlanRequired: p.PlanRequired,
		Fields:       briefFields(p.Fields),
	}
	low, high := p.PriceRange()
	c.PriceRange.Min, c.PriceRange.Max = newMoney(low), newMoney(high)
	if low != high {
		c.Price = new(newMoney(v.Price))
	}
	return c
}

// listPrice returns the price before a sale, or nil if there is no sale.
func listPrice(v *catalog.Variant) *money {
	if v.ListPrice.Amount <= v.Price.Amount {
		return nil
	}
	return new(newMoney(v.ListPrice))
}

// briefFields returns the app's own fields for a list, in which long texts are cut.
func briefFields(fields map[string]any) map[string]any {
	brief := maps.Clone(fields)
	for name, value := range brief {
		if text, ok := value.(string); ok {
			brief[name] = toolset.Clip(text, 160)
		}
	}
	return brief
}

func newOptions(options []catalog.Option) []option {
	list := make([]option, len(options))
	for i, o := range options {
		list[i] = option{Name: o.Name, Values: toolset.First(o.Values, maxOptionValues), MoreValues: max(0, len(o.Values)-maxOptionValues)}
	}
	return list
}

// unconditional returns products as the matches of a request with no conditions.
func unconditional(products []*catalog.Product) []catalog.Match {
	matches := make([]catalog.Match, len(products))
	for i, p := range products {
		matches[i] = catalog.Match{Product: p, Variant: p.DefaultVariant()}
	}
	return matches
}

// fitCards encodes a result with the cards of products, and a note of what they
// gave up to fit. Every product should stay on its page, so pictures go first, then
// options and URLs, and whole cards only after that.
func fitCards(ctx context.Context, shop *catalog.Shop, matches []catalog.Match, result func(cards []card, note string) any) (json.RawMessage, error) {
	all := make([]card, len(matches))
	for i, m := range matches {
		all[i] = newCard(shop, m)
	}
	return toolset.Fit(cardParts*len(all), func(k int) any {
		cards, note := keepParts(all, k)
		return result(cards, tool.Mention(ctx, note))
	})
}

// cardParts is the card itself, its options and URL, and its picture.
const cardParts = 3

// keepParts returns the cards with k of their parts in all.
func keepParts(all []card, k int) (cards []card, note string) {
	n := len(all)
	if k >= cardParts*n {
		return all, ""
	}
	cards = append(cards, all[:min(k, n)]...)
	for i := range cards {
		if k <= 2*n+i {
			cards[i].Image = ""
		}
		if k <= n+i {
			cards[i].Options, cards[i].URL, cards[i].Fields = nil, "", nil
		}
	}
	if k < n {
		return cards, "Some products were left out for size. Find them with a narrower search_catalog query."
	}
	return cards, "Details of some products were left out for size. get_product has them."
}
