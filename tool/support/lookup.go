package support

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const lookupDescription = "Find products, with their variants, prices and stock. Say what the customer wants in attributes: " +
	"productName for a product that they name, productType for a kind of product, features for other words. " +
	"Add an option such as size:XL to learn whether that variant is in stock. All conditions apply together. " +
	"A product with lacks is only a near miss: tell the customer what it lacks."

type lookupArgs struct {
	Criteria     []string   `json:"primarySearchCriteria,omitempty" jsonschema:"enum=collection,enum=sku,enum=barcode,enum=productName,enum=productType,enum=attributes,enum=price,enum=general,enum=related,enum=complementary" jsonschema_description:"What the search goes by. related finds alternatives to a product, and complementary things that go with it: name it in productHandles or as productName."`
	Handles      []string   `json:"productHandles,omitempty" jsonschema:"maxItems=100" jsonschema_description:"Exact products, by what follows /products/ in their URLs."`
	Limit        int        `json:"productLimit,omitempty" jsonschema:"type=number,default=10,minimum=1" jsonschema_description:"The most products to return."`
	SortBy       string     `json:"sortBy,omitempty" jsonschema:"enum=relevance,enum=best_selling,enum=newest,enum=price_low,enum=price_high,enum=similar,enum=complementary" jsonschema_description:"By default relevance. similar and complementary work as the criteria related and complementary."`
	Availability string     `json:"availability,omitempty" jsonschema:"enum=all,enum=in_stock,enum=out_of_stock,enum=available,enum=unavailable" jsonschema_description:"By default all. in_stock and available both mean that it can be bought now."`
	MinPrice     *float64   `json:"minPrice,omitempty" jsonschema:"minimum=0" jsonschema_description:"The lowest price, such as 19.99."`
	MaxPrice     *float64   `json:"maxPrice,omitempty" jsonschema:"minimum=0" jsonschema_description:"The highest price, such as 50."`
	Currency     string     `json:"priceCurrency,omitempty" jsonschema_description:"An ISO 4217 code, only if the customer named a currency. Prices are never converted."`
	IsNextPage   bool       `json:"isNextPage,omitempty" jsonschema_description:"True, with the same arguments, for the products after those that you last got."`
	SKU          string     `json:"sku,omitempty" jsonschema:"maxLength=500" jsonschema_description:"A SKU, or a part or model number."`
	Barcode      string     `json:"barcode,omitempty" jsonschema:"maxLength=500" jsonschema_description:"A UPC, EAN, ISBN or other barcode."`
	Collection   string     `json:"productCollection,omitempty" jsonschema:"maxLength=500" jsonschema_description:"A collection or category that the customer named."`
	Attributes   attributes `json:"attributes,omitempty" jsonschema_description:"Pairs such as productType:jacket, color:green, size:M. Usual keys are productName, productType, features, color, size, brand, material, style, pattern and gender."`

	Unknown []string `json:"-" unknown:"keys"`
}

const (
	defaultProducts = 10 // as in the tag of Limit
	maxProducts     = 60 // more than fit in one result
)

type lookupResult struct {
	Products []product           `json:"products"`
	Applied  []string            `json:"applied,omitempty"`
	Existing map[string][]string `json:"inStockInstead,omitempty"` // if a size or color matched nothing
	HasMore  bool                `json:"hasMore"`
	Notes    []string            `json:"notes,omitempty"`
}

func lookUpProducts(ctx context.Context, s *storetools.Store, a lookupArgs) (any, error) {
	pages := newPager(ctx, s)
	at, known, err := pages.start(ctx, &a)
	if err != nil {
		return nil, err
	}
	notes, err := a.unused(&at.Search)
	if err != nil {
		return nil, err
	}
	ctx = toolset.WithHints(ctx, catalog.Buyer{Currency: at.Search.Currency})
	limit := min(a.Limit, maxProducts)
	if !known { // find out where the first page ended
		if _, at.Offset, err = productPage(ctx, s, pages, at, limit, notes); err != nil {
			return nil, err
		}
		notes = append(notes, "No earlier page is remembered, so this is the second page for these arguments.")
	}
	result, shown, err := productPage(ctx, s, pages, at, limit, notes)
	if err != nil {
		return nil, err
	}
	at.Offset += shown
	return result, pages.save(ctx, at)
}

// unused returns notes on the arguments that cannot be applied. It fails if an unknown
// argument holds the whole search, since the result would be unrelated best sellers.
func (a *lookupArgs) unused(s *productSearch) (notes []string, err error) {
	if len(a.Unknown) > 0 {
		note := fmt.Sprintf("There are no arguments %.60q. Put what the customer wants in attributes, such as productType:jacket, color:green.", toolset.First(a.Unknown, 10))
		nothingElse := reflect.DeepEqual(*a, lookupArgs{Limit: defaultProducts, Unknown: a.Unknown})
		if nothingElse || !s.selects() && slices.ContainsFunc(a.Unknown, holdsWords) {
			return nil, tool.Errorf("%s", note)
		}
		notes = append(notes, note)
	}
	for _, criterion := range a.Criteria {
		if needs := criterionNeeds[criterion]; needs != "" && !s.selects() {
			return append(notes, "The criterion "+criterion+" had nothing to go by, so these are from all the products. Pass "+needs+"."), nil
		}
	}
	return notes, nil
}

// criterionNeeds names the argument that each criterion goes by.
var criterionNeeds = map[string]string{
	"sku": "sku", "barcode": "barcode", "collection": "productCollection", "attributes": "attributes",
	"productName": "attributes, as productName:NAME", "productType": "attributes, as productType:TYPE",
}

// productPage returns the result at a position, and how many products it has.
func productPage(ctx context.Context, s *storetools.Store, pages pager, at position, limit int, notes []string) (result any, shown int, err error) {
	l, err := newLookup(ctx, s, &at.Search)
	if err != nil {
		return nil, 0, err
	}
	found, err := l.run(ctx, at.Offset, limit)
	if err != nil || len(found.Matches) == 0 {
		return tool.Text("No products found."), 0, err
	}
	notes = slices.Concat(notes, l.notes, found.Notes)
	if !isFull(found.Matches[0]) && at.Offset == 0 {
		notes = append(notes, "No product meets every condition. These come closest, and lacks says what each does not meet.")
	}
	listings := make([]listing, len(found.Matches))
	for i, m := range found.Matches {
		listings[i] = l.list(m)
	}
	result, err = shorten(len(details), len(listings), func(level, k int) any {
		r := lookupResult{Applied: found.Applied, Existing: byName(found.Existing), HasMore: found.More || k < len(listings)}
		r.Products, r.Notes = showListings(&s.Shop, listings[:k], details[level], slices.Clip(notes))
		if shown = k; r.HasMore {
			r.Notes = append(r.Notes, pages.advice(position{at.Search, at.Offset + k}))
		}
		return r
	})
	return result, shown, err
}

// showListings returns the products, and notes with any that explain them appended.
func showListings(shop *catalog.Shop, listings []listing, d detail, notes []string) ([]product, []string) {
	if d == details[0] {
		d.description = max(d.description, 1500/len(listings))
	}
	products := make([]product, len(listings))
	for i := range listings {
		products[i] = listings[i].show(shop, d)
	}
	if slices.ContainsFunc(products, func(p product) bool { return p.VariantsNotShown > 0 }) {
		notes = append(notes, "A product with variantsNotShown has more variants. To get them, pass its handle in productHandles and the options in attributes.")
	}
	if slices.ContainsFunc(products, func(p product) bool { return p.RequiresSellingPlan }) {
		notes = append(notes, "A product with requiresSellingPlan is sold only on a plan. Add it to a cart by the variantId of one of its sellingPlans. "+
			"If none are listed, pass its handle in productHandles.")
	}
	if d.description == 0 {
		notes = append(notes, "The products were shortened to fit. To get all about one, pass its handle in productHandles.")
	}
	return products, notes
}
