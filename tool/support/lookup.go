package support

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const lookupDescription = "Find products, with their variants, prices and stock. Say what the customer wants in attributes: " +
	"productName for a product that they name, productType for a kind of product, features for other words. " +
	"Add an option such as size:XL to learn whether that variant is in stock. All conditions apply together."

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

func lookUpProducts(ctx context.Context, s *storetools.Store, a lookupArgs) (any, error) {
	limit := min(a.Limit, maxProducts)
	pages := newPager(ctx, s)
	at, err := pages.start(ctx, a, limit)
	if err != nil {
		return nil, err
	}
	l, err := newLookup(ctx, s, &at.Search)
	if err != nil {
		return nil, err
	}
	if len(a.Unknown) > 0 {
		// Words under a key of the model's own would leave best sellers to pass for matches.
		const unknown = "There are no arguments %.60q. Put what the customer wants in attributes, such as productType:jacket, color:green."
		nothingElse := reflect.DeepEqual(a, lookupArgs{Limit: defaultProducts, Unknown: a.Unknown})
		if nothingElse || !at.Search.selects() && slices.ContainsFunc(a.Unknown, holdsWords) {
			return nil, tool.Errorf(unknown, toolset.First(a.Unknown, 10))
		}
		l.note(unknown, toolset.First(a.Unknown, 10))
	}
	found, err := l.run(ctx, &at, limit)
	if err != nil {
		return nil, err
	}

	var (
		result any = tool.Text("No products found.")
		shown  int
	)
	if len(found.Products) > 0 {
		products, cut := showProducts(&s.Shop, found.Products, &l.query.Filter)
		result, err = toolset.Fit(len(products), func(k int) any {
			shown = k
			r := lookupResult{Products: inPriceOrder(products[:k], l.query.Sort), HasMore: found.More || k < len(products), Notes: slices.Clip(l.notes)}
			if cut {
				r.Notes = append(r.Notes, "A product with variantsNotShown has more variants. To get them, pass its handle in productHandles and the options in attributes.")
			}
			if r.HasMore {
				r.Notes = append(r.Notes, "More products match. To get them, repeat the call with isNextPage true.")
			}
			return r
		})
		if err != nil {
			return nil, err
		}
	}
	at.Offset += shown
	return result, pages.save(ctx, at)
}

type lookupResult struct {
	Products []product `json:"products"`
	HasMore  bool      `json:"hasMore"`
	Notes    []string  `json:"notes,omitempty"`
}

// inPriceOrder sorts a page by the prices that it shows. A backend sorts by each
// product's lowest, which may be of a variant that was not asked for.
func inPriceOrder(products []product, sort catalog.Sort) []product {
	sign := map[catalog.Sort]int{catalog.PriceAscending: 1, catalog.PriceDescending: -1}[sort]
	if sign == 0 {
		return products
	}
	return slices.SortedStableFunc(slices.Values(products), func(a, b product) int { return sign * cmp.Compare(a.lowest, b.lowest) })
}
