package memory

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// completeData fills in everything but the products.
func completeData(data Data) (Data, error) {
	home, err := url.Parse(data.Shop.URL)
	if err != nil || data.Shop.URL != "" && (home.Host == "" || home.Scheme != "https" && home.Scheme != "http") {
		return data, fmt.Errorf("the shop's URL %q is not like https://shop.example", data.Shop.URL)
	}
	data.Shop.ID = cmp.Or(data.Shop.ID, catalog.DefaultShopID(data.Shop.URL))

	if slices.Contains(data.Products, nil) {
		return data, errors.New("a product is nil")
	}
	if len(data.Products) > 0 && len(data.Products[0].Variants) > 0 {
		data.Currency = cmp.Or(data.Currency, data.Products[0].Variants[0].Price.Currency)
	}
	if data.Currency, err = catalog.ParseCurrency(cmp.Or(data.Currency, "USD")); err != nil {
		return data, err
	}

	data.Collections = slices.Clone(data.Collections)
	handles := map[string]bool{}
	for i := range data.Collections {
		c := &data.Collections[i]
		c.Handle = cmp.Or(c.Handle, catalog.Handle(c.Title))
		c.ID = cmp.Or(c.ID, catalog.StableID("Collection", c.Handle))
		if c.Handle == "" || handles[c.Handle] {
			return data, fmt.Errorf("collection %d (%q) needs a handle of its own", i+1, c.Title)
		}
		handles[c.Handle] = true
	}

	data.Documents = slices.Clone(data.Documents)
	for i := range data.Documents {
		d := &data.Documents[i]
		d.Kind = cmp.Or(d.Kind, catalog.KindPage)
		d.Handle = cmp.Or(d.Handle, catalog.Handle(d.Title))
	}
	return data, nil
}

// complete returns a checked copy of given, with its blanks filled in. The handle
// that it makes up for a product with an id of its own is one that others lacks.
func (c *Catalog) complete(given *catalog.Product, shelves *shelves, others *lookup) (*catalog.Product, error) {
	if given == nil || strings.TrimSpace(given.Title) == "" {
		return nil, errors.New("a product needs a title")
	}
	if len(given.Variants) == 0 {
		return nil, fmt.Errorf("%q needs a variant, to have a price", given.Title)
	}
	p := *given
	p.Summary = nil
	if p.Handle == "" {
		p.Handle = cmp.Or(catalog.Handle(p.Title), catalog.ShortID(catalog.StableID("Product", p.Title)))
		if other := others.byKey[p.Handle]; p.ID != "" && other != nil && other.ID != p.ID {
			p.Handle += "-" + catalog.Handle(catalog.ShortID(p.ID))
		}
	}
	if p.ID == "" {
		p.ID = catalog.StableID("Product", p.Handle)
	}
	p.Variants = slices.Clone(p.Variants)
	for i := range p.Variants {
		if err := c.completeVariant(&p.Variants[i], p.Handle); err != nil {
			return nil, fmt.Errorf("variant %d of %q: %w", i+1, p.Title, err)
		}
	}
	if p.Options == nil {
		p.Options = optionsOf(p.Variants)
	}
	p.Collections = shelves.membership(&p)
	return &p, nil
}

func (c *Catalog) completeVariant(v *catalog.Variant, handle string) error {
	v.Price.Currency = cmp.Or(v.Price.Currency, c.currency)
	if v.Price.Currency != c.currency {
		return fmt.Errorf("its price is in %s, and the store's currency is %s", v.Price.Currency, c.currency)
	}
	if v.Price.Amount < 0 {
		return errors.New("its price is negative")
	}
	if v.ListPrice.Currency = c.currency; v.ListPrice.Amount <= v.Price.Amount {
		v.ListPrice = catalog.Money{}
	}
	if v.ID != "" && (v.Title != "" || len(v.Choices) == 0) {
		return nil
	}
	var values []string
	for _, choice := range v.Choices {
		values = append(values, choice.Value)
	}
	v.Title = cmp.Or(v.Title, strings.Join(values, " / "))
	v.ID = cmp.Or(v.ID, catalog.StableID("ProductVariant", handle, v.Title))
	return nil
}

func optionsOf(variants []catalog.Variant) []catalog.Option {
	var options []catalog.Option
	seen := map[catalog.Choice]bool{}
	for i := range variants {
		for _, choice := range variants[i].Choices {
			if seen[choice] {
				continue
			}
			seen[choice] = true
			at := slices.IndexFunc(options, func(o catalog.Option) bool { return o.Name == choice.Name })
			if at < 0 {
				at, options = len(options), append(options, catalog.Option{Name: choice.Name})
			}
			options[at].Values = append(options[at].Values, choice.Value)
		}
	}
	return options
}
