package support

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const discountDescription = "Find the discounts that run now, with their conditions. With no arguments it gives the offers that are open to everyone. " +
	"Name products or collections for those that apply to them, or codes to check what the customer has."

type discountArgs struct {
	ProductIDs       []string `json:"productIds,omitempty" jsonschema:"maxItems=100" jsonschema_description:"Ids of products, not of variants. In a cart they are at merchandise.product.id."`
	ProductTitles    []string `json:"productTitles,omitempty" jsonschema:"maxItems=100" jsonschema_description:"Titles of products. In a cart they are at merchandise.product.title."`
	CollectionTitles []string `json:"collectionTitles,omitempty" jsonschema:"maxItems=100" jsonschema_description:"Collections that the customer named."`
	Codes            []string `json:"codes,omitempty" jsonschema:"maxItems=20" jsonschema_description:"Codes that the customer gave. Only these are returned."`
}

type discount struct {
	Title     string   `json:"title"`
	Summary   string   `json:"summary,omitempty"`
	Codes     []string `json:"codes"`
	Automatic bool     `json:"automatic"`
	Benefits  struct {
		PercentOff   float64 `json:"percentOff,omitempty"`
		AmountOff    string  `json:"amountOff,omitempty"`
		FreeShipping bool    `json:"freeShipping,omitempty"`
	} `json:"benefits"`
	Requirements struct {
		MinSubtotal     string   `json:"minSubtotal,omitempty"`
		MinQuantity     int      `json:"minQuantity,omitempty"`
		ProductIDs      []string `json:"productIds,omitempty"`
		OtherProducts   int      `json:"otherProducts,omitempty"` // eligible too, and not listed
		Collections     []string `json:"collections,omitempty"`
		UsesInAll       int      `json:"usesInAll,omitempty"`
		UsesPerCustomer int      `json:"usesPerCustomer,omitempty"`
	} `json:"requirements"`
	Currency string `json:"currency,omitempty"`
	EndsAt   string `json:"endsAt,omitempty"`
}

type discountResult struct {
	Discounts []discount `json:"discounts"`
	Note      string     `json:"note,omitempty"`
}

func lookUpDiscounts(ctx context.Context, s *storetools.Store, a discountArgs) (any, error) {
	codes := nonBlank(a.Codes)
	customer, err := s.Conversations().WithCustomer(ctx, currentConversation(ctx))
	if err != nil {
		return nil, err
	}
	all, unchecked, err := checkout.LookUpCodes(customer, s.Discounts, s.Records, s.Shop.ID, codes)
	if err != nil {
		return nil, err
	}
	scope, err := a.scope(ctx, s)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	found := slices.DeleteFunc(slices.Clone(all), func(d catalog.Discount) bool {
		if len(codes) > 0 {
			return !d.Active(now) || !slices.ContainsFunc(codes, func(code string) bool { return strings.EqualFold(code, d.Code) })
		}
		return !d.Active(now) || d.Code != "" && !d.Public || scope.asked && !scope.gets(&d)
	})
	var throttled string
	if len(unchecked) > 0 {
		throttled = fmt.Sprintf(tooManyCodes, unchecked)
	}
	switch {
	case len(found) == 0 && throttled != "":
		return nil, catalog.Errorf(catalog.CodeThrottled, "%s", throttled)
	case len(found) == 0:
		return tool.Text("No discounts found."), nil
	}
	// What was asked about comes first: offers on those products, or else on all.
	rank := func(d catalog.Discount) int {
		if storewide(&d) == scope.asked {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b catalog.Discount) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.Percent, a.Percent), cmp.Compare(b.Amount.Amount, a.Amount.Amount))
	})
	var shown []discount
	for _, d := range toolset.First(found, 200) {
		shown = append(shown, scope.show(&s.Shop, &d))
	}
	return toolset.Fit(len(shown), func(k int) any {
		return discountResult{shown[:k], words(throttled, leftOut(ctx, len(found)-k, "Name a product, a collection or a code to narrow the list."))}
	})
}

const tooManyCodes = "Too many unknown codes were tried, so %.40q could not be checked. " +
	"Try again in 15 minutes, or leave out codes for the offers that are open to everyone."

func storewide(d *catalog.Discount) bool { return len(d.ProductIDs)+len(d.Collections) == 0 }

// A discountScope is what the customer wants a discount on.
type discountScope struct {
	asked       bool
	products    []*catalog.Product
	collections []string // handles
}

// maxTitles bounds the work of a call, since each word of a title is searched for.
const maxTitles = 4000 // bytes

func (a *discountArgs) scope(ctx context.Context, s *storetools.Store) (sc discountScope, err error) {
	ids, titles, names := nonBlank(a.ProductIDs), nonBlank(a.ProductTitles), nonBlank(a.CollectionTitles)
	if len(words(titles...)) > maxTitles {
		return sc, tool.Errorf("productTitles must be at most %d bytes long in all. Pass fewer, or pass productIds.", maxTitles)
	}
	sc.asked = len(ids)+len(titles)+len(names) > 0
	if sc.products, _, err = findProducts(ctx, s, ids); err != nil {
		return sc, err
	}
	for _, title := range titles {
		page, err := s.Catalog().ListProducts(ctx, catalog.Query{Text: title, Limit: 10})
		if err != nil {
			return sc, err
		}
		// A product that is only like the one named must not lend it its discount.
		if i := slices.IndexFunc(page.Products, func(p *catalog.Product) bool { return strings.EqualFold(p.Title, title) }); i >= 0 {
			sc.products = append(sc.products, page.Products[i])
			continue
		}
		for _, p := range page.Products {
			if hasAll(search.Words(p.Title), search.Words(title)) {
				sc.products = append(sc.products, p)
			}
		}
	}
	if len(names) > 0 {
		all, err := toolset.Collections(ctx, s)
		if err != nil {
			return sc, err
		}
		for _, name := range names {
			sc.collections = append(sc.collections, cmp.Or(collectionNamed(all, name), catalog.Handle(name)))
		}
	}
	return sc, nil
}

func (sc *discountScope) gets(d *catalog.Discount) bool {
	return storewide(d) || slices.ContainsFunc(sc.products, d.Covers) ||
		slices.ContainsFunc(sc.collections, func(handle string) bool { return slices.Contains(d.Collections, handle) })
}

func (sc *discountScope) show(shop *catalog.Shop, d *catalog.Discount) discount {
	const maxIDs = 20
	out := discount{
		Title: d.Title, Summary: toolset.Clip(d.Summary, 1000), Codes: nonBlank([]string{d.Code}), Automatic: d.Code == "",
		Currency: cmp.Or(d.Amount.Currency, d.MinSubtotal.Currency), EndsAt: localTime(shop, d.Ends),
	}
	out.Benefits.PercentOff, out.Benefits.AmountOff, out.Benefits.FreeShipping = d.Percent, optionalPrice(d.Amount), d.FreeShipping
	ids := d.ProductIDs
	if len(ids) > maxIDs {
		ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			return sc.asked && !slices.ContainsFunc(sc.products, func(p *catalog.Product) bool { return p.ID == id })
		})
	}
	need := &out.Requirements
	need.MinSubtotal, need.MinQuantity = optionalPrice(d.MinSubtotal), d.MinQuantity
	need.ProductIDs, need.Collections = toolset.First(ids, maxIDs), d.Collections
	need.UsesInAll, need.UsesPerCustomer = d.Limit, d.LimitPerBuyer
	need.OtherProducts = len(d.ProductIDs) - len(need.ProductIDs)
	return out
}
