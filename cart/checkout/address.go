package checkout

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/width"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// selectAddress sets c.Address. It never picks among several destinations, nor
// takes another in place of one that will not do.
func (c *Checkout) selectAddress(needed bool) {
	i := c.destination()
	switch {
	case i >= 0:
	case !needed:
		return
	case len(c.Destinations) == 0:
		c.block(CodeMissing, PartDestination, -1, "A shipping address is needed.")
		return
	default:
		c.block(CodeMissing, PartDestination, -1, "Select one of the destinations by its id.")
		return
	}
	a, before := c.Destinations[i].Address, len(c.Messages)
	country, ok := countryCode(a.Country)
	if !ok && a.Country != "" {
		c.block(CodeInvalid, PartDestination, i, "The country must be a two-letter code, such as US or GB.").Field = FieldCountry
		return
	}
	a.Country = country
	if needed {
		c.requireFields(i, a)
	}
	if f, ok := postalFormats()[country]; ok && a.PostalCode != "" && !f.pattern.MatchString(postalKey(a.PostalCode)) {
		m := c.block(CodeInvalid, PartDestination, i, "The postal code is not one of %s, where they are like %s.", country, f.example)
		m.Field, m.Value = FieldPostalCode, f.example
	}
	if len(c.Messages) == before {
		c.Address = a
	}
}

// countryCode reads a code of two or three letters, in any case.
func countryCode(text string) (string, bool) {
	region, err := language.ParseRegion(text)
	if region = region.Canonicalize(); err != nil || !region.IsCountry() {
		return "", false
	}
	return region.String(), true
}

func (d *Details) destination() int {
	return slices.IndexFunc(d.Destinations, func(to Destination) bool { return to.ID == d.DestinationID })
}

// requireFields asks for a region or a postal code only where mail is known to
// need one. A [Shipper] can be stricter.
func (c *Checkout) requireFields(index int, a order.Address) {
	need := func(field Field, name, value string, needed bool) {
		if needed && value == "" {
			c.block(CodeMissing, PartDestination, index, "The shipping address needs a %s.", name).Field = field
		}
	}
	_, coded := postalFormats()[a.Country]
	need(FieldStreet, "street", a.Street, true)
	need(FieldCity, "city", a.City, true)
	need(FieldRegion, "state or region", a.Region, slices.Contains([]string{"AU", "BR", "CA", "IN", "MX", "US"}, a.Country))
	need(FieldPostalCode, "postal code", a.PostalCode, coded)
	need(FieldCountry, "country", a.Country, true)
}

type postalFormat struct {
	pattern *regexp.Regexp // of a postalKey
	example string
}

// postalFormats has the countries whose mail needs a postal code. The formats are
// loose, since refusing a real address costs more than accepting a wrong one.
var postalFormats = sync.OnceValue(func() map[string]postalFormat {
	formats := map[string]postalFormat{}
	for _, f := range []struct{ countries, pattern, example string }{
		{"AT AU BE CH DK NO NZ", `\d{4}`, "1234"},
		{"DE ES FI FR IT KR MX", `\d{5}`, "12345"},
		{"IN SG", `\d{6}`, "123456"},
		{"BR", `\d{8}`, "12345-678"},
		{"CA", `[A-Z]\d[A-Z]\d[A-Z]\d`, "K1A 0B1"},
		{"GB", `[A-Z]{1,2}\d[A-Z\d]?\d[A-Z]{2}|GIR0AA|BFPO\d{1,4}`, "SW1A 1AA"},
		{"JP", `\d{7}`, "123-4567"},
		{"NL", `\d{4}[A-Z]{2}`, "1234 AB"},
		{"PL", `\d{5}`, "12-345"},
		{"PT", `\d{7}`, "1234-567"},
		{"SE", `\d{5}`, "123 45"},
		{"US", `\d{5}(\d{4})?`, "12345"},
	} {
		pattern := regexp.MustCompile(`^(` + f.pattern + `)$`)
		for country := range strings.FieldsSeq(f.countries) {
			formats[country] = postalFormat{pattern, f.example}
		}
	}
	return formats
})

var (
	countryPrefix = regexp.MustCompile(`^[A-Z]{1,3}-(\d)`) // as in "CH-8001"
	notInCode     = regexp.MustCompile(`[^\pL\pN]|ー`)      // Japanese keyboards type that for a hyphen
)

// postalKey returns the letters and digits of a postal code, in upper case.
func postalKey(code string) string {
	code = countryPrefix.ReplaceAllString(strings.ToUpper(width.Fold.String(code)), "$1")
	return notInCode.ReplaceAllString(code, "")
}

// blameAddress turns an error that is meant for the buyer into a message.
func (c *Checkout) blameAddress(err error) error {
	e, ok := errors.AsType[*catalog.Error](err)
	if !ok {
		return err
	}
	if m := c.block(string(e.Code), PartDestination, c.destination(), "%s", e.Message); e == errRegion {
		m.Field = FieldRegion
	}
	return nil
}
