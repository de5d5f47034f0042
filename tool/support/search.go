package support

import (
	"cmp"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// A productSearch is the arguments of product_lookup, sorted by what they do.
type productSearch struct {
	Name     string `json:"name,omitempty"`
	Kind     string `json:"kind,omitempty"`
	Features string `json:"features,omitempty"`

	Attributes map[string][]string `json:"attributes,omitempty"` // all the others

	Handles      []string `json:"handles,omitempty"`
	Collection   string   `json:"collection,omitempty"`
	SKU          string   `json:"sku,omitempty"`
	Barcode      string   `json:"barcode,omitempty"`
	MinPrice     *float64 `json:"minPrice,omitempty"`
	MaxPrice     *float64 `json:"maxPrice,omitempty"`
	Currency     string   `json:"currency,omitempty"`
	Availability string   `json:"availability,omitempty"`
	Sort         string   `json:"sort,omitempty"`
	Relation     string   `json:"relation,omitempty"` // "related" or "complementary"

	skip string // the attribute skipProducts, which is no part of the search
}

var (
	sorts = map[string]catalog.Sort{
		"best_selling": catalog.BestSelling, "newest": catalog.Newest,
		"price_low": catalog.PriceAscending, "price_high": catalog.PriceDescending,
	}
	availabilities = map[string]catalog.Availability{
		"in_stock": catalog.InStock, "available": catalog.InStock,
		"out_of_stock": catalog.OutOfStock, "unavailable": catalog.OutOfStock,
	}
	// wholeCatalog holds the collections that customers expect every store to have.
	wholeCatalog = map[string]catalog.Sort{
		"all": catalog.Relevance, "all-products": catalog.Relevance, "everything": catalog.Relevance,
		"best-sellers": catalog.BestSelling, "bestsellers": catalog.BestSelling, "best-selling": catalog.BestSelling, "popular": catalog.BestSelling,
		"new": catalog.Newest, "new-arrivals": catalog.Newest, "new-in": catalog.Newest, "latest": catalog.Newest,
	}
	keySeparators = strings.NewReplacer("_", "", "-", "", " ", "")
)

func (a *lookupArgs) search() productSearch {
	s := productSearch{
		Attributes: map[string][]string{},
		Handles:    nonBlank(a.Handles), Collection: strings.TrimSpace(a.Collection),
		SKU: strings.TrimSpace(a.SKU), Barcode: strings.TrimSpace(a.Barcode),
		MinPrice: a.MinPrice, MaxPrice: a.MaxPrice, Currency: strings.TrimSpace(a.Currency),
		Availability: a.Availability, Sort: a.SortBy,
	}
	for _, attr := range a.Attributes {
		s.add(attr)
	}
	for _, criterion := range a.Criteria {
		if criterion == "related" || criterion == "complementary" {
			s.Relation = criterion
		}
	}
	if s.Relation == "" && s.namesProduct() {
		s.Relation = map[string]string{"similar": "related", "complementary": "complementary"}[s.Sort]
	}
	return s
}

func (s *productSearch) add(attr catalog.Attribute) {
	text := strings.Join(attr.Values, " ")
	switch keySeparators.Replace(attr.Name) {
	case "productname", "name", "product", "title", "producttitle", "":
		s.Name = words(s.Name, text)
	case "producttype", "type", "category":
		s.Kind = words(s.Kind, text)
	case "features", "feature", "keywords", "keyword", "query", "search", "description":
		s.Features = words(s.Features, text)
	case "collection":
		s.Collection = cmp.Or(s.Collection, text)
	case "sku":
		s.SKU = cmp.Or(s.SKU, text)
	case "barcode":
		s.Barcode = cmp.Or(s.Barcode, text)
	case "skipproducts":
		s.skip = attr.Values[len(attr.Values)-1]
	case "colour":
		s.Attributes["color"] = attr.Values
	case "vendor":
		s.Attributes["brand"] = attr.Values
	default:
		s.Attributes[attr.Name] = attr.Values
	}
}

func (s *productSearch) namesProduct() bool {
	return len(s.Handles) > 0 || s.Name+s.SKU+s.Barcode != ""
}

// selects reports whether the search says which products it is for.
func (s *productSearch) selects() bool {
	return s.namesProduct() || len(s.Attributes) > 0 || s.Kind+s.Features+s.Collection != ""
}

// holdsWords reports whether a key that is no argument is likely to say what the
// customer wants.
func holdsWords(key string) bool {
	s := productSearch{Attributes: map[string][]string{}}
	key = strings.ToLower(key)
	s.add(catalog.Attribute{Name: key, Values: []string{key}})
	usual := slices.Contains([]string{"color", "size", "brand", "material", "gender"}, key)
	return usual || len(s.Attributes) == 0 || key == "q" || key == "text" || strings.Contains(key, "query") || strings.Contains(key, "search")
}
