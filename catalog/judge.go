package catalog

import (
	"cmp"
	"slices"

	"github.com/storetools/storetools/catalog/internal/sentence"
)

// A judged is a match, with how far it is from a full one.
type judged struct {
	Match
	distance  int
	otherKind bool
	verdicts  []verdict // of the reading's tests, if it is a near miss
}

// How much each thing that a product lacks counts against it.
const (
	soldOutCost = 2
	lackCost    = 3
	kindCost    = 7
)

// judge says what each product lacks, and leaves out those that the request's filter does.
func (r *reading) judge(entries []entry) []judged {
	r.index.mu.RLock()
	defer r.index.mu.RUnlock()
	all := make([]judged, 0, len(entries))
	verdicts := make([]verdict, len(r.tests))
	firsts := make([]*Variant, len(entries)) // room for one variant of each, which is often all
	for n, e := range entries {
		p, f := e.product, e.facts
		if !r.firm.begin(p, f) {
			continue
		}
		for i, t := range r.tests {
			verdicts[i] = t.on(p, f, nil)
		}
		j := judged{Match: Match{Product: p}}
		for i := range e.variants {
			v := &e.variants[i]
			if !r.firm.meets(v) {
				continue
			}
			switch distance := r.distance(v, verdicts, nil); {
			case j.Variants == nil:
				firsts[n] = v
				j.distance, j.Variants = distance, firsts[n:n+1:n+1]
			case distance < j.distance:
				j.distance, j.Variants = distance, append(j.Variants[:0], v)
			case distance == j.distance:
				j.Variants = append(j.Variants, v)
			}
		}
		if j.Variants == nil {
			continue
		}
		r.rank(j.Variants)
		if j.Variant = j.Variants[0]; j.distance > 0 {
			r.distance(j.Variant, verdicts, &j.Lacks)
			j.otherKind = r.kind != nil && verdicts[0].fails
			j.verdicts = slices.Clone(verdicts)
			// A filter for what is in stock hides the variant that would have matched.
			soldOut := func(v Variant) bool { return !v.Available() && allowsBut(verdicts, -1, &v) }
			if r.stockFor != nil && r.Availability == InStock && slices.ContainsFunc(p.Variants, soldOut) {
				for i, t := range r.tests {
					if at := slices.Index(j.Lacks, t.label); at >= 0 && verdicts[i].choices != nil {
						j.Lacks[at] += soldOutNote
						j.distance -= lackCost - soldOutCost
					}
				}
			}
		}
		if j.distance += lackCost * len(e.lacks); j.Lacks == nil {
			j.Lacks = e.lacks
		} else {
			j.Lacks = append(j.Lacks, e.lacks...)
		}
		all = append(all, j)
	}
	return all
}

const soldOutNote = " (sold out)"

// allowsBut reports whether all verdicts but one allow a variant.
func allowsBut(verdicts []verdict, but int, v *Variant) bool {
	for i := range verdicts {
		if i != but && verdicts[i].choices != nil && !verdicts[i].allows(v) {
			return false
		}
	}
	return true
}

// distance returns the cost of the conditions that a variant breaks, and adds their
// labels to lacks if that is not nil.
func (r *reading) distance(v *Variant, verdicts []verdict, lacks *[]string) (distance int) {
	lack := func(cost int, label string) {
		if distance += cost; lacks != nil {
			*lacks = append(*lacks, label)
		}
	}
	offered := false // in the size or color that has to be in stock
	for i, t := range r.tests {
		switch {
		case verdicts[i].allows(v):
			offered = offered || t == r.stockFor
		case t == r.kind:
			lack(kindCost, t.label)
		default:
			lack(lackCost, t.label)
		}
	}
	if !r.limits.priced(v) {
		lack(lackCost, r.priceLabel)
	}
	if !r.limits.reduced(v) {
		lack(lackCost, r.limits.saleLabel())
	}
	switch {
	case r.limits.stocked(v):
	case offered:
		lack(soldOutCost, r.stockFor.label+soldOutNote)
	default:
		lack(soldOutCost, stockLabels[r.limits.stock])
	}
	return distance
}

// rank puts first the variant whose code the text is, and then those in stock.
func (r *reading) rank(variants []*Variant) {
	if len(variants) < 2 {
		return
	}
	named := func(v *Variant) int {
		if text := r.Words; text != "" && (len(text) == len(v.SKU) && sameName(text, v.SKU) || text == v.Barcode) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(variants, func(a, b *Variant) int { return cmp.Or(named(b)-named(a), compareVariants(a, b, r.sort)) })
}

// order sorts products that did not come from an index in one piece.
func (r *reading) order(all []judged) {
	slices.SortStableFunc(all, func(a, b judged) int {
		switch {
		case a.distance != b.distance:
			return a.distance - b.distance
		case a.distance > 0 && r.overshoot(a.Variant) != r.overshoot(b.Variant):
			return cmp.Compare(r.overshoot(a.Variant), r.overshoot(b.Variant))
		case r.sort.byPrice():
			return comparePrices(a.Variant, b.Variant, r.sort)
		case r.sort == Relevance || r.sort == BestSelling:
			return 0
		}
		return r.sort.Compare(a.Product, b.Product)
	})
}

// overshoot returns how far a price is outside the sentence's bounds.
func (r *reading) overshoot(v *Variant) int64 {
	return max(0, v.Price.Amount-r.limits.high, r.limits.low-v.Price.Amount)
}

// Near misses are shown if there are fewer than few full matches. Beside those, and
// if they break a condition, there are at most a handful.
const (
	few     = 3
	handful = 5
)

// addNearMisses adds to the first page the best of the other products, and names the sizes
// and colors that they have if those that were asked for match nothing.
func (r *reading) addNearMisses(found *Found, others []judged) {
	others = slices.DeleteFunc(others, func(j judged) bool {
		return j.distance == 0 || slices.ContainsFunc(found.Matches, func(m Match) bool { return m.Product.ID == j.Product.ID })
	})
	r.order(others)
	if len(found.Matches) > 0 || slices.ContainsFunc(others, func(j judged) bool { return !j.otherKind }) {
		others = slices.DeleteFunc(others, func(j judged) bool { return j.otherKind })
	}
	if !slices.ContainsFunc(found.Matches, Match.full) {
		found.Existing = r.existing(others)
	}
	room := min(r.Limit-len(found.Matches), handful)
	if len(found.Matches) > 0 {
		room = min(room, few)
	}
	for _, j := range others[:max(0, min(room, len(others)))] {
		found.Matches = append(found.Matches, j.Match)
	}
}

// existing returns, for each size or color that the closest product lacks, those that the
// closest products have in stock together with the other options that were asked for.
func (r *reading) existing(others []judged) (options []Option) {
	const most = 40
	for i, t := range r.tests {
		if t.not || t.attribute != sentence.Size && t.attribute != sentence.Color || len(others) == 0 {
			continue
		}
		if !slices.Contains(others[0].Lacks, t.label) && !slices.Contains(others[0].Lacks, t.label+soldOutNote) {
			continue
		}
		o, seen := Option{Name: t.attribute}, map[string]bool{}
		for _, together := range []bool{true, false} {
			for _, j := range others {
				for n := 0; n < len(j.Product.Variants) && j.verdicts != nil && j.distance <= others[0].distance+1; n++ {
					v := &j.Product.Variants[n]
					if !v.Available() || together && !allowsBut(j.verdicts, i, v) {
						continue
					}
					for _, c := range v.Choices {
						if len(o.Values) < most && !seen[c.Value] && sentence.Attribute(c.Name) == t.attribute {
							o.Values, seen[c.Value] = append(o.Values, c.Value), true
						}
					}
				}
			}
			if o.Values != nil {
				options = append(options, o)
				break
			}
		}
	}
	return options
}
