package catalog

import (
	"cmp"
	"context"
	"slices"

	"github.com/storetools/storetools/internal/search"
)

// A search orders products by the price of the variant that each is shown with. Which one
// that is depends on the stock, and the backend may know the stock better than its index.

func (s Sort) byPrice() bool { return s == PriceAscending || s == PriceDescending }

// compareVariants puts first the variant that a product is best shown with.
func compareVariants(a, b *Variant, sort Sort) int {
	switch {
	case a.Available() && !b.Available():
		return -1
	case b.Available() && !a.Available():
		return 1
	}
	return comparePrices(a, b, sort)
}

func comparePrices(a, b *Variant, sort Sort) int {
	switch sort {
	case PriceAscending:
		return cmp.Compare(a.Price.Amount, b.Price.Amount)
	case PriceDescending:
		return cmp.Compare(b.Price.Amount, a.Price.Amount)
	}
	return 0
}

// checkedByPrice is how many products at the start of an order by price are placed by the
// backend's stock. That takes reading every one, so the rest are placed by the index's.
const checkedByPrice = 500

// fetchByPrice is [reading.fetch] for an order by price.
func (r *reading) fetchByPrice(ctx context.Context, products Products, q Query) ([]judged, *Page, error) {
	end := q.Offset + q.Limit
	first, page, err := r.firstByPrice(ctx, products, q, min(end, checkedByPrice))
	all := first[min(q.Offset, len(first)):]
	if err != nil || end <= checkedByPrice || len(first) < checkedByPrice {
		return all, page, err
	}
	q.plan.shown, q.plan.placed = nil, make(map[string]bool, len(first))
	for _, j := range first {
		q.plan.placed[j.Product.ID] = true
	}
	q.Offset, q.Limit = max(0, q.Offset-len(first)), q.Limit-len(all)
	rest, page, err := r.fetch(ctx, products, q)
	return append(all, rest...), page, err
}

// firstByPrice returns the first n matches by the backend's stock. The index lists each
// product at the earliest place that any stock could give it. It is then told the prices
// that were shown, and asked again, until none of the first n is news to it.
func (r *reading) firstByPrice(ctx context.Context, products Products, q Query, n int) ([]judged, *Page, error) {
	q.plan.shown = map[string]int64{}
	for q.Offset, q.Limit = 0, n; ; {
		all, page, err := r.fetch(ctx, products, q)
		if err != nil {
			return nil, nil, err
		}
		settled := true
		for i, j := range all {
			earliest, highest := j.Product.PriceRange()
			if q.Sort == PriceDescending {
				earliest = highest
			}
			if _, told := q.plan.shown[j.Product.ID]; !told && j.Variant.Price != earliest {
				q.plan.shown[j.Product.ID], settled = j.Variant.Price.Amount, settled && i >= n
			}
		}
		if settled {
			return all[:min(n, len(all))], page, nil
		}
		q.Limit = 2 * len(all)
	}
}

// byVariantPrice returns the first n matches by the price that each is shown at, or more.
// The order is by each product's lowest or highest price, which that price cannot precede.
func (x *Index) byVariantPrice(order []int32, n int, q *Query, m *matcher, keep func(int) bool) []int {
	type priced struct {
		price int64 // negated for the dearest first
		slot  int
	}
	var found []priced
	var matches []int
	var placed search.Set
	if q.plan.placed != nil {
		placed = x.setOf(q.plan.placed)
	}
	settle := func(upTo int64, all bool) {
		slices.SortStableFunc(found, func(a, b priced) int { return cmp.Compare(a.price, b.price) })
		for len(found) > 0 && (all || found[0].price <= upTo) {
			matches, found = append(matches, found[0].slot), found[1:]
		}
	}
	for next, at := n, 0; at < len(order) && len(matches) < n; at++ {
		i := int(order[at])
		if placed.Has(i) || !keep(i) {
			continue
		}
		e, sign, bound := &x.ranges[i], int64(1), max(x.ranges[i].low, m.low)
		if q.Sort == PriceDescending {
			sign, bound = -1, min(e.high, m.high)
		}
		price := bound
		if e.low != e.high {
			price = q.plan.price(&x.slots[i], m, q.Sort)
		}
		if found = append(found, priced{sign * price, i}); len(found)+len(matches) >= next {
			settle(sign*bound, false)
			next *= 2
		}
	}
	settle(0, true)
	return matches
}

// price returns the price by which a product that matches takes its place.
func (p *plan) price(s *slot, m *matcher, sort Sort) int64 {
	if price, ok := p.shown[s.product.ID]; ok {
		return price
	}
	compare := compareVariants
	if p.shown != nil {
		defer func(stock Availability) { m.stock = stock }(m.stock)
		compare, m.stock = comparePrices, AnyAvailability
	}
	m.begin(s.product, s.facts)
	var best *Variant
	for i := range s.product.Variants {
		if v := &s.product.Variants[i]; m.meets(v) && (best == nil || compare(v, best, sort) < 0) {
			best = v
		}
	}
	return cmp.Or(best, &s.product.Variants[0]).Price.Amount
}
