package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// A Taxer works out the tax on a purchase. It is asked on every read of a
// checkout that has an address or needs none.
type Taxer interface {
	// Tax returns the tax on c, whose lines, discounts and shipping are settled,
	// in minor units. If c.Totals.TaxIncluded is set, it returns the tax that the
	// prices hold. c.Address may be zero if nothing is shipped. A [catalog.Error]
	// is shown to the buyer as a fault in the address.
	//
	// A refund of a line returns that line's tax. A Taxer that has several rates,
	// or that taxes shipping, sets Tax on each of c.Lines, and the rest counts as
	// the shipping's. Otherwise the tax is shared among the lines that are not
	// exempt, by their value.
	Tax(ctx context.Context, c *Checkout) (int64, error)
}

// tax sets the tax of a checkout and of its lines.
func (s *Service) tax(ctx context.Context, c *Checkout) error {
	if s.Tax == nil || c.Address == (order.Address{}) && c.NeedsShipping() {
		return nil
	}
	tax, err := s.Tax.Tax(ctx, c)
	if err != nil {
		return c.blameAddress(err)
	}
	var onLines int64
	for i := range c.Lines {
		onLines += c.Lines[i].Tax
	}
	if tax < 0 || onLines > tax {
		return fmt.Errorf("checkout: the tax of %d is negative, or less than the %d on the lines", tax, onLines)
	}
	if c.Totals.Tax = tax; onLines == 0 {
		lines := c.taxable()
		for i, part := range share(tax, totals(lines)) {
			lines[i].Tax = part
		}
	}
	return nil
}

func (c *Checkout) taxable() (lines []*Line) {
	for i := range c.Lines {
		if !c.Lines[i].TaxExempt {
			lines = append(lines, &c.Lines[i])
		}
	}
	return lines
}

// TaxRates is a [Taxer] with a percentage for each place. It taxes the discounted
// lines, apart from those that are exempt, and rounds once. A key is a country,
// "GB", or a region, "US-CA", which then stands in place of its country's rate.
// Places that are not listed pay none.
type TaxRates map[string]float64

// Tax implements [Taxer].
func (rates TaxRates) Tax(_ context.Context, c *Checkout) (int64, error) { return rates.tax(c, 0) }

// WithShipping returns a [Taxer] that also taxes what the buyer pays for shipping,
// at the same rate, unless everything that is shipped is exempt.
func (rates TaxRates) WithShipping() Taxer { return shippingRates{rates} }

type shippingRates struct{ rates TaxRates }

func (r shippingRates) Tax(_ context.Context, c *Checkout) (int64, error) {
	if !slices.ContainsFunc(c.taxable(), func(l *Line) bool { return !l.Digital }) {
		return r.rates.tax(c, 0)
	}
	shipping := c.Totals.Shipping
	for _, d := range c.Discounts {
		if d.Shipping {
			shipping -= d.Amount
		}
	}
	return r.rates.tax(c, shipping)
}

func (rates TaxRates) tax(c *Checkout, shipping int64) (int64, error) {
	lines := c.taxable()
	amounts := append(totals(lines), shipping)
	base := sum(amounts)
	if base == 0 || len(rates) == 0 {
		return 0, nil
	}
	percent, err := rates.at(c.Address)
	if err != nil {
		return 0, err
	}
	tax := percentOf(base, percent)
	if c.Totals.TaxIncluded {
		tax = scale(base, millionths(percent), million+millionths(percent))
	}
	for i, part := range share(tax, amounts)[:len(lines)] {
		lines[i].Tax = part
	}
	return tax, nil
}

func (rates TaxRates) at(a order.Address) (percent float64, err error) {
	if a.Country == "" {
		return 0, catalog.Errorf(catalog.CodeMissing, "A destination with the buyer's country is needed to work out the tax.")
	}
	prefix := a.Country + "-"
	region := strings.TrimPrefix(strings.ToUpper(a.Region), prefix)
	if rate, ok := rates[prefix+region]; ok {
		return rate, nil
	}
	// "California" must not pass for a region that has no rate.
	if !isRegionCode(a.Country, region) {
		for place := range rates {
			if strings.HasPrefix(place, prefix) {
				return 0, errRegion
			}
		}
	}
	return rates[a.Country], nil
}

var errRegion = &catalog.Error{Code: catalog.CodeInvalid, Message: "The state or region must be its short code, such as CA, to work out the tax."}

// postalRegions are the codes of countries where people also write other short
// forms, such as "Cal", "Ont" and "Qu".
var postalRegions = map[string][]string{
	"US": strings.Fields(`AA AE AK AL AP AR AS AZ CA CO CT DC DE FL FM GA GU HI IA ID IL IN KS KY LA MA MD ME MH MI MN MO MP MS MT
		NC ND NE NH NJ NM NV NY OH OK OR PA PR PW RI SC SD TN TX UM UT VA VI VT WA WI WV WY`),
	"CA": strings.Fields("AB BC MB NB NL NS NT NU ON PE QC SK YT"),
}

func isRegionCode(country, region string) bool {
	if codes, ok := postalRegions[country]; ok {
		return slices.Contains(codes, region)
	}
	return region != "" && len(region) <= 3 && !strings.ContainsAny(region, ". ")
}
