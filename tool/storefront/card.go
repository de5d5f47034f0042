package storefront

import (
	"context"
	"encoding/json"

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
	Image        string    `json:"image,omitempty"`
	Available    bool      `json:"available"`
	VariantID    string    `json:"variant_id"`
	VariantCount int       `json:"variant_count"`
	Options      *[]option `json:"options,omitempty"` // nil when left out, which differs from having none
	ProductType  string    `json:"product_type"`
	Vendor       string    `json:"vendor"`
}

type option struct {
	Name       string   `json:"name"`
	Values     []string `json:"values"`
	MoreValues int      `json:"values_left_out,omitempty"`
}

func newCard(shop *catalog.Shop, p *catalog.Product) card {
	first := p.DefaultVariant()
	c := card{
		ID:           p.ID,
		Title:        toolset.Clip(p.Title, maxTitle),
		Handle:       p.Handle,
		URL:          shop.ProductURL(p),
		Image:        shop.Absolute(p.Image().URL),
		Available:    first.Available(),
		VariantID:    first.ID,
		VariantCount: p.VariantCount(),
		Options:      new(newOptions(p.Options)),
		ProductType:  p.Type,
		Vendor:       p.Vendor,
	}
	low, high := p.PriceRange()
	c.PriceRange.Min, c.PriceRange.Max = newMoney(low), newMoney(high)
	return c
}

func newOptions(options []catalog.Option) []option {
	list := make([]option, len(options))
	for i, o := range options {
		list[i] = option{o.Name, toolset.First(o.Values, maxOptionValues), max(0, len(o.Values)-maxOptionValues)}
	}
	return list
}

// fitCards encodes a result with the cards of products, and a note of what they
// gave up to fit. Every product should stay on its page, so pictures go first, then
// options and URLs, and whole cards only after that.
func fitCards(ctx context.Context, shop *catalog.Shop, products []*catalog.Product, result func(cards []card, note string) any) (json.RawMessage, error) {
	all := make([]card, len(products))
	for i, p := range products {
		all[i] = newCard(shop, p)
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
			cards[i].Options, cards[i].URL = nil, ""
		}
	}
	if k < n {
		return cards, "Some products were left out for size. Find them with a narrower search_catalog query."
	}
	return cards, "Details of some products were left out for size. get_product has them."
}
