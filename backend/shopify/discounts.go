package shopify

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/storetools/storetools/catalog"
)

const (
	maxOffers = 500 // automatic and public discounts that are read
	maxCodes  = 20  // codes that one call may name; each costs a request
)

type wireEligible struct {
	Type            string `json:"__typename"`
	Collections     connection[struct{ Handle string }]
	Products        connection[struct{ ID string }]
	ProductVariants connection[struct{ Product struct{ ID string } }]
}

type wireDiscount struct {
	ID       string
	Discount struct {
		Type             string `json:"__typename"`
		Title, Summary   string
		StartsAt, EndsAt time.Time
		Context          struct {
			Type string `json:"__typename"`
		}
		Tags                        []string
		UsageLimit, AsyncUsageCount int
		Codes                       connection[struct{ Code string }]
		MinimumRequirement          struct {
			GreaterThanOrEqualToQuantity int `json:",string"`
			GreaterThanOrEqualToSubtotal money
		}
		CustomerBuys struct{ Items wireEligible }
		CustomerGets struct {
			Items wireEligible
			Value struct {
				Percentage        float64 // from 0 to 1
				Amount            money
				AppliesOnEachItem bool
			}
		}
	}
}

// discount converts w, and reports false if it is used up.
func (a *admin) discount(node *wireDiscount) (catalog.Discount, bool) {
	w := &node.Discount
	d := catalog.Discount{
		ID:           node.ID,
		Title:        w.Title,
		Summary:      w.Summary,
		Percent:      math.Round(w.CustomerGets.Value.Percentage*1e6) / 1e4,
		FreeShipping: strings.HasSuffix(w.Type, "FreeShipping"),
		MinSubtotal:  catalog.Money(w.MinimumRequirement.GreaterThanOrEqualToSubtotal),
		MinQuantity:  w.MinimumRequirement.GreaterThanOrEqualToQuantity,
		Starts:       w.StartsAt,
		Ends:         w.EndsAt,
	}
	if !w.CustomerGets.Value.AppliesOnEachItem { // which only the summary can say
		d.Amount = catalog.Money(w.CustomerGets.Value.Amount)
	}
	if len(w.Codes.Nodes) > 0 {
		d.Code = w.Codes.Nodes[0].Code
		d.Public = node.forEveryone() && a.tagged(node)
	}
	if node.byApp() {
		d.Summary = "An app sets the terms of this discount, and they are not known here. Checkout decides whether it applies."
	}
	limited := false
	for _, items := range []*wireEligible{&w.CustomerBuys.Items, &w.CustomerGets.Items} {
		limited = limited || items.Type == "DiscountProducts" || items.Type == "DiscountCollections"
		for _, c := range items.Collections.Nodes {
			d.Collections = append(d.Collections, c.Handle)
		}
		for _, p := range items.Products.Nodes {
			d.ProductIDs = append(d.ProductIDs, p.ID)
		}
		for _, v := range items.ProductVariants.Nodes {
			d.ProductIDs = append(d.ProductIDs, v.Product.ID)
		}
	}
	d.ProductIDs = slices.Compact(slices.Sorted(slices.Values(d.ProductIDs)))
	d.Collections = slices.Compact(slices.Sorted(slices.Values(d.Collections)))
	if limited && len(d.Collections)+len(d.ProductIDs) == 0 {
		return d, false // its products are gone, and naming none would mean all
	}
	return d, w.UsageLimit == 0 || w.AsyncUsageCount < w.UsageLimit
}

func (w *wireDiscount) forEveryone() bool {
	return w.Discount.Context.Type == "DiscountBuyerSelectionAll"
}

// byApp reports whether an app keeps the discount's conditions, whom it is for among them.
func (w *wireDiscount) byApp() bool { return strings.HasSuffix(w.Discount.Type, "App") }

func (a *admin) tagged(w *wireDiscount) bool {
	return slices.ContainsFunc(w.Discount.Tags, func(tag string) bool { return strings.EqualFold(tag, a.publicTag) })
}

func (a *admin) Discounts(ctx context.Context, codes []string) ([]catalog.Discount, error) {
	if len(codes) > maxCodes {
		return nil, catalog.Errorf(codeTooManyCodes, "Ask about at most %d codes at once.", maxCodes)
	}
	lists := make([][]catalog.Discount, len(codes)+1)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		lists[0], err = cached(ctx, a.cache, "offers", briefly, a.offers)
		return err
	})
	for i, code := range codes {
		group.Go(func() (err error) {
			lists[i+1], err = a.discountByCode(ctx, strings.TrimSpace(code))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var all []catalog.Discount
	for _, d := range slices.Concat(lists...) {
		if !slices.ContainsFunc(all, func(other catalog.Discount) bool { return other.ID == d.ID && strings.EqualFold(other.Code, d.Code) }) {
			all = append(all, d)
		}
	}
	return all, nil
}

// offers returns the automatic and the public discounts that any buyer can have.
// Shopify ignores a search term that it does not know, so each is checked again.
func (a *admin) offers(ctx context.Context) ([]catalog.Discount, error) {
	var offers []catalog.Discount
	query := "status:active AND (method:automatic OR tag:" + quote(a.publicTag) + ")"
	for after, seen := "", 0; ; {
		var data struct{ DiscountNodes connection[wireDiscount] }
		if err := a.api.do(ctx, "Discounts", vars{"query": query, "after": optional(after)}, &data); err != nil {
			return nil, err
		}
		for i := range data.DiscountNodes.Nodes {
			w := &data.DiscountNodes.Nodes[i]
			automatic := strings.HasPrefix(w.Discount.Type, "DiscountAutomatic")
			if d, ok := a.discount(w); ok && (d.Public || automatic && w.forEveryone() && (!w.byApp() || a.tagged(w))) {
				offers = append(offers, d)
			}
		}
		seen += max(1, len(data.DiscountNodes.Nodes))
		if after = data.DiscountNodes.next(); after == "" || seen >= maxOffers {
			return offers, nil
		}
	}
}

func (a *admin) discountByCode(ctx context.Context, code string) ([]catalog.Discount, error) {
	if code == "" || len(code) > 255 {
		return nil, nil
	}
	return cached(ctx, a.cache, "discount "+code, briefly, func(ctx context.Context) ([]catalog.Discount, error) {
		var data struct{ CodeDiscountNodeByCode *wireDiscount }
		if err := a.api.do(ctx, "DiscountByCode", vars{"code": code}, &data); err != nil || data.CodeDiscountNodeByCode == nil {
			return nil, err
		}
		d, ok := a.discount(data.CodeDiscountNodeByCode)
		if !ok {
			return nil, nil
		}
		// A discount can have many codes, and the others are other people's.
		if !strings.EqualFold(d.Code, code) {
			d.Code, d.Public = code, false
		}
		return []catalog.Discount{d}, nil
	})
}
