package ucp

import "github.com/storetools/storetools/catalog"

// A SearchRequest is the request of search_catalog.
type SearchRequest struct {
	Query      string       `json:"query,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"Words to search for."`
	Filters    Filters      `json:"filters,omitzero"`
	Pagination Paging       `json:"pagination,omitzero"`
	Sort       catalog.Sort `json:"-"` // the protocol has none
	Hints
}

// A LookupRequest is the request of lookup_catalog.
type LookupRequest struct {
	IDs     []string `json:"ids" jsonschema:"minItems=1,maxItems=50,maxLength=2000" jsonschema_description:"Product ids, variant ids, GTINs or product page URLs."`
	Filters Filters  `json:"filters,omitzero"`
	Hints
}

// A ProductRequest is the request of get_product.
type ProductRequest struct {
	Selection
	Filters Filters `json:"filters,omitzero"`
	Hints
}

// A Selection names a product, and narrows it towards one variant.
type Selection struct {
	ID          string   `json:"id" jsonschema:"minLength=1,maxLength=2000" jsonschema_description:"A product id, variant id or product page URL."`
	Selected    []Choice `json:"selected,omitempty" jsonschema:"maxItems=20" jsonschema_description:"The options chosen so far."`
	Preferences []string `json:"preferences,omitempty" jsonschema:"maxItems=20" jsonschema_description:"Option names, most important first. If no variant has every selection, the last are dropped first."`
}

// Filters are conditions that must all hold.
type Filters struct {
	Categories []string `json:"categories,omitempty" jsonschema:"maxItems=20,maxLength=200" jsonschema_description:"Any of these."`
	Price      struct {
		Min *int64 `json:"min,omitempty" jsonschema:"minimum=0"`
		Max *int64 `json:"max,omitempty" jsonschema:"minimum=0"`
	} `json:"price,omitzero" jsonschema_description:"In minor units: 5000 is $50.00."`
	Attributes []struct {
		Name   string   `json:"name" jsonschema:"maxLength=200"`
		Values []string `json:"values" jsonschema:"minItems=1,maxItems=20,maxLength=200"`
	} `json:"attributes,omitempty" jsonschema:"maxItems=20" jsonschema_description:"Options or traits, such as Color, each with any of its values."`
	Available *bool `json:"available,omitempty" jsonschema_description:"True leaves out what is sold out, and false lists it too."`

	Unknown []string `json:"-" unknown:"keys"`
}

// IsZero reports whether none of the known filters is set.
func (f Filters) IsZero() bool {
	return len(f.Categories)+len(f.Attributes) == 0 && f.Price.Min == nil && f.Price.Max == nil && f.Available == nil
}

// InStock reports whether what is sold out is to be left out.
func (f Filters) InStock() bool { return f.Available != nil && *f.Available }

// Paging asks for a page of a search.
type Paging struct {
	Cursor string `json:"cursor,omitempty" jsonschema_description:"From the page before. Keep the other arguments the same."`
	Limit  int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=50,default=10"`
}

// Pagination says whether a list goes on.
type Pagination struct {
	Cursor string `json:"cursor,omitempty"`
	More   bool   `json:"has_next_page"`
}

// A Listing is the response of search_catalog or lookup_catalog.
type Listing struct {
	UCP        Envelope    `json:"ucp"`
	Products   []Product   `json:"products"`
	Pagination *Pagination `json:"pagination,omitempty"`
	Messages   []Message   `json:"messages,omitempty"`
	Next       []string    `json:"next,omitempty"`

	Sort catalog.Sort `json:"-"` // the order that a search asked for
}

// A Detail is the response of get_product.
type Detail struct {
	UCP      Envelope  `json:"ucp"`
	Product  Product   `json:"product"`
	Messages []Message `json:"messages,omitempty"`
	Next     []string  `json:"next,omitempty"`
}

// A Product is something for sale, with some of its variants, the featured one first.
type Product struct {
	ID           string         `json:"id"`
	Handle       string         `json:"handle,omitempty"`
	Title        string         `json:"title"`
	Description  Text           `json:"description"`
	URL          string         `json:"url,omitempty"`
	Categories   []Category     `json:"categories,omitempty"`
	PriceRange   PriceRange     `json:"price_range"`
	Media        []Media        `json:"media,omitempty"`
	Options      []Option       `json:"options,omitempty"`
	Selected     []Choice       `json:"selected,omitempty"`
	Variants     []Variant      `json:"variants"`
	Rating       any            `json:"rating,omitempty"`
	Tags         []string       `json:"tags,omitempty"`
	PlanRequired bool           `json:"plan_required,omitempty"`
	Lacks        []string       `json:"lacks,omitempty"` // what a near match of a search does not meet
	Metadata     map[string]any `json:"metadata,omitempty"`

	Notices []Message `json:"-"` // see [Attach]
}

// A Category is a place in a taxonomy.
type Category struct {
	Value    string `json:"value"`
	Taxonomy string `json:"taxonomy,omitempty"`
}

// A PriceRange spans a product's variants.
type PriceRange struct {
	Min catalog.Money `json:"min"`
	Max catalog.Money `json:"max"`
}

// Media is a picture or a film.
type Media struct {
	Type string `json:"type"`
	URL  string `json:"url"`
	Alt  string `json:"alt_text,omitempty"`
}

// An Option is a way in which variants differ.
type Option struct {
	Name   string  `json:"name"`
	Values []Value `json:"values"`
}

// A Value is one of an option's. In a [Detail], it says what choosing it would give.
type Value struct {
	Label     string `json:"label"`
	Available *bool  `json:"available,omitempty"`
	Exists    *bool  `json:"exists,omitempty"`
}

// A Choice is a value of a named option.
type Choice struct {
	Name  string `json:"name"`
	Label string `json:"label"`

	_ struct{} `ignore:"id"`
}

// A Variant is what can be bought.
type Variant struct {
	ID           string         `json:"id"`
	SKU          string         `json:"sku,omitempty"`
	Barcodes     []Barcode      `json:"barcodes,omitempty"`
	Title        string         `json:"title"`
	Description  Text           `json:"description"`
	URL          string         `json:"url,omitempty"`
	Price        catalog.Money  `json:"price"`
	ListPrice    *catalog.Money `json:"list_price,omitempty"`
	QuantityUnit any            `json:"quantity_unit,omitempty"` // what the price is for, if not one item
	UnitPrice    any            `json:"unit_price,omitempty"`
	Availability *Availability  `json:"availability,omitempty"`
	Options      []Choice       `json:"options,omitempty"`
	Media        []Media        `json:"media,omitempty"`
	Seller       *Seller        `json:"seller,omitempty"`
	Inputs       []Input        `json:"inputs,omitempty"` // in a lookup
	Plans        []Plan         `json:"plans,omitempty"`
	Metadata     map[string]any `json:"metadata,omitempty"`

	Notices []Message `json:"-"` // see [Attach]
}

// A Plan is a way to buy a variant, such as a subscription. A cart takes its id
// in place of the variant's.
type Plan struct {
	ID    string        `json:"id"`
	Name  string        `json:"name"`
	Price catalog.Money `json:"price"`
}

// A Barcode is a product code of some standard.
type Barcode struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

// Availability says whether a variant can be bought.
type Availability struct {
	Available *bool  `json:"available,omitempty"`
	Status    string `json:"status,omitempty"`
}

// SoldOut reports whether the variant is known not to be available.
func (v *Variant) SoldOut() bool {
	return v.Availability != nil && v.Availability.Available != nil && !*v.Availability.Available
}

// A Seller is the merchant behind a variant.
type Seller struct {
	ID     string `json:"id,omitempty"`
	Name   string `json:"name,omitempty"`
	URL    string `json:"url,omitempty"`
	Domain string `json:"domain,omitempty"`
}

// An Input is an id of a lookup that led to a variant: "exact" or "featured".
type Input struct {
	ID    string `json:"id"`
	Match string `json:"match,omitempty"`
}
