package catalogfile

import (
	"slices"
	"time"

	"github.com/storetools/storetools/catalog"
)

// contents is what a file says, for any time: its products at their regular
// prices, and the offers that change them.
type contents struct {
	products []*catalog.Product
	offers   []offer
}

// An offer is the part of a variant that depends on the time. A zero time is no limit.
type offer struct {
	product, variant int
	sale             catalog.Money // zero if there is none
	from, until      time.Time     // of the sale
	expires          time.Time     // when the variant stops being sold
}

// addOffer takes an offer on p, the product that is being built.
func (b *builder) addOffer(p *catalog.Product, o offer) {
	v := &p.Variants[o.variant]
	if o.sale.Amount >= v.Price.Amount {
		o.sale = catalog.Money{}
	}
	if o.from.IsZero() && o.until.IsZero() && o.expires.IsZero() {
		o.apply(v, time.Time{})
		return
	}
	o.product = len(b.products)
	b.offers = append(b.offers, o)
}

func (o *offer) apply(v *catalog.Variant, now time.Time) {
	if o.sale.Currency != "" && !now.Before(o.from) && (o.until.IsZero() || now.Before(o.until)) {
		v.Price, v.ListPrice = o.sale, v.Price
	}
	if !o.expires.IsZero() && !now.Before(o.expires) {
		v.SoldOut = true
	}
}

// at returns the products as they are at a time, and when they next change, which
// is zero for never. It copies those that have offers, and shares the others.
func (c *contents) at(now time.Time) (products []*catalog.Product, next time.Time) {
	products = slices.Clone(c.products)
	for _, o := range c.offers {
		if p := products[o.product]; p == c.products[o.product] {
			own := *p
			own.Variants = slices.Clone(p.Variants)
			products[o.product] = &own
		}
		o.apply(&products[o.product].Variants[o.variant], now)
		for _, t := range []time.Time{o.from, o.until, o.expires} {
			if t.After(now) && (next.IsZero() || t.Before(next)) {
				next = t
			}
		}
	}
	return products, next
}
