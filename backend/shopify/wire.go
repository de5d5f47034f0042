package shopify

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/plaintext"
)

// The wire types have the shapes of the fragments in the .graphql files.

type connection[T any] struct {
	Nodes    []T
	Edges    []struct{ Cursor string }
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// next returns the cursor of the following page, or "" if there is none.
func (c *connection[T]) next() string {
	if !c.PageInfo.HasNextPage {
		return ""
	}
	return c.PageInfo.EndCursor
}

type money catalog.Money

func (m *money) UnmarshalJSON(data []byte) error {
	var w struct{ Amount, CurrencyCode string }
	if err := json.Unmarshal(data, &w); err != nil || w.Amount == "" {
		return err
	}
	parsed, err := catalog.ParseMoney(w.Amount, w.CurrencyCode)
	if err != nil {
		// A share of a discounted total can be finer than the currency's unit.
		if exact, ok := new(big.Rat).SetString(w.Amount); ok {
			parsed, err = catalog.ParseMoney(exact.FloatString(catalog.Places(w.CurrencyCode)), w.CurrencyCode)
		}
	}
	*m = money(parsed)
	return err
}

type wireImage struct {
	URL string
	Alt string `json:"altText"`
}

type wireVariant struct {
	ID, Title, SKU, Barcode                     string
	AvailableForSale, RequiresShipping, Taxable bool
	Weight                                      float64
	WeightUnit                                  string
	Price, CompareAtPrice                       money
	SelectedOptions                             []catalog.Choice
	Image                                       wireImage
	Product                                     *wireProduct
	QuantityAvailable                           *int
	CurrentlyNotInStock                         bool
	SellingPlanAllocations                      connection[wireAllocation]
	Fields                                      []wireMetafield
}

type wireAllocation struct {
	SellingPlan      struct{ ID, Name string }
	PriceAdjustments []struct{ Price money } // the first is what is paid at first
}

type named struct{ Name string }

type wireProduct struct {
	ID, Handle, Title, Vendor, ProductType string
	OnlineStoreURL, DescriptionHTML        string
	CreatedAt                              time.Time
	Tags                                   []string
	Category                               struct {
		Name      string
		Ancestors []named // the parent first
	}
	Options []struct {
		Name         string
		OptionValues []named
	}
	FeaturedImage                   wireImage
	Images                          connection[wireImage]
	Collections                     connection[struct{ Handle string }]
	Variants                        connection[wireVariant]
	VariantsCount                   struct{ Count int }
	PriceRange                      struct{ MinVariantPrice, MaxVariantPrice money }
	SelectedOrFirstAvailableVariant *wireVariant
	RequiresSellingPlan             bool
	Fields, SizeGuide, FAQs         []wireMetafield
}

// noChoice is the option that Shopify gives a product that has none.
var noChoice = catalog.Choice{Name: "Title", Value: "Default Title"}

var gramsPer = map[string]float64{"GRAMS": 1, "KILOGRAMS": 1000, "OUNCES": 28.349523125, "POUNDS": 453.59237}

func (s *shop) variant(w *wireVariant) catalog.Variant {
	v := catalog.Variant{
		ID:        w.ID,
		Title:     w.Title,
		Choices:   w.SelectedOptions,
		Price:     catalog.Money(w.Price),
		SKU:       w.SKU,
		Barcode:   w.Barcode,
		Image:     catalog.Image(w.Image),
		Grams:     int(math.Round(w.Weight * gramsPer[w.WeightUnit])),
		Digital:   !w.RequiresShipping,
		TaxExempt: !w.Taxable,
		SoldOut:   !w.AvailableForSale,
		Fields:    s.variantFields.values(w.Fields),
	}
	// A variant that is on sale with no units, and not on backorder, is not tracked.
	if n := w.QuantityAvailable; n != nil && w.AvailableForSale == (*n > 0) {
		v.Stock = new(max(0, *n))
	} else if n != nil && w.AvailableForSale && w.CurrentlyNotInStock {
		v.Stock, v.Backorder = new(0), true
	}
	for _, a := range w.SellingPlanAllocations.Nodes {
		plan := catalog.SellingPlan{ID: a.SellingPlan.ID, Name: a.SellingPlan.Name, Price: v.Price}
		if len(a.PriceAdjustments) > 0 {
			plan.Price = catalog.Money(a.PriceAdjustments[0].Price)
		}
		v.Plans = append(v.Plans, plan)
	}
	if w.CompareAtPrice.Currency == w.Price.Currency && w.CompareAtPrice.Amount > w.Price.Amount {
		v.ListPrice = catalog.Money(w.CompareAtPrice)
	}
	if len(v.Choices) == 1 && v.Choices[0] == noChoice {
		v.Title, v.Choices = "", nil
	}
	return v
}

// product converts the fragments Heading, Card and Whole. A Heading has no variants.
func (s *shop) product(w *wireProduct) *catalog.Product {
	p := &catalog.Product{
		ID:      w.ID,
		Handle:  w.Handle,
		Title:   w.Title,
		Vendor:  w.Vendor,
		Type:    w.ProductType,
		Tags:    w.Tags,
		URL:     s.link(w.OnlineStoreURL),
		Created: w.CreatedAt,
		Fields:  s.fields.values(w.Fields),

		PlanRequired: w.RequiresSellingPlan,
	}
	if len(w.SizeGuide) > 0 {
		p.SizeChart = sizeGuide(p, w.SizeGuide[0].value())
	}
	if len(w.FAQs) > 0 {
		p.FAQs = faqs(p, w.FAQs[0].value())
	}
	if w.DescriptionHTML != "" {
		p.Description = plaintext.Description(w.DescriptionHTML)
	}
	var path []string
	for _, ancestor := range slices.Backward(w.Category.Ancestors) {
		path = append(path, ancestor.Name)
	}
	p.Category = strings.Join(append(path, w.Category.Name), " > ")
	for _, image := range w.Images.Nodes {
		p.Images = append(p.Images, catalog.Image(image))
	}
	if p.Images == nil && w.FeaturedImage.URL != "" {
		p.Images = []catalog.Image{catalog.Image(w.FeaturedImage)}
	}
	for _, c := range w.Collections.Nodes {
		p.Collections = append(p.Collections, c.Handle)
	}
	for _, o := range w.Options {
		option := catalog.Option{Name: o.Name}
		for _, value := range o.OptionValues {
			option.Values = append(option.Values, value.Name)
		}
		if option.Name != noChoice.Name || !slices.Equal(option.Values, []string{noChoice.Value}) {
			p.Options = append(p.Options, option)
		}
	}

	variants := w.Variants.Nodes
	if first := w.SelectedOrFirstAvailableVariant; len(variants) == 0 && first != nil {
		variants = []wireVariant{*first}
		p.Summary = &catalog.Summary{
			VariantCount: max(1, w.VariantsCount.Count),
			MinPrice:     catalog.Money(w.PriceRange.MinVariantPrice),
			MaxPrice:     catalog.Money(w.PriceRange.MaxVariantPrice),
		}
	}
	p.Variants = make([]catalog.Variant, len(variants))
	for i := range variants {
		p.Variants[i] = s.variant(&variants[i])
	}
	return p
}

func (s *shop) item(w *wireVariant) catalog.Item {
	if w.Product == nil {
		w.Product = &wireProduct{Title: w.Title}
	}
	p := s.product(w.Product)
	p.Variants = []catalog.Variant{s.variant(w)}
	return catalog.Item{Product: p, Variant: p.Variants[0]}
}

// link returns the address that Shopify gave for a page, or "" for the usual path.
func (s *shop) link(onlineStoreURL string) string {
	if s.ownPages {
		return ""
	}
	return onlineStoreURL
}

type wireCollection struct {
	ID, Handle, Title, Description, OnlineStoreURL string
	Image                                          wireImage
	Products                                       connection[wireProduct]
}

func (s *shop) collection(w *wireCollection) *catalog.Collection {
	return &catalog.Collection{
		ID:          w.ID,
		Handle:      w.Handle,
		Title:       w.Title,
		Description: w.Description,
		Image:       catalog.Image(w.Image),
		URL:         s.link(w.OnlineStoreURL),
	}
}
