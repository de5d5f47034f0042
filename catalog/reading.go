package catalog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/storetools/storetools/catalog/internal/sentence"
)

// A plan is the conditions that [Search] sends to an [Index] beyond those of a [Filter].
type plan struct {
	index *Index
	limits
	tests    []*test
	title    []string // terms of the sentence, if some product has just those for a title
	hints    []string // see [sentence.Reading]
	allWords bool     // only products that have every word of the text

	// These are for an order by price; see [reading.fetchByPrice]. If shown is not nil, a
	// product that it lacks is placed by its best price, whether in stock or not.
	shown  map[string]int64 // the prices that products were shown at, by id
	placed map[string]bool  // the ids of products to leave out

	listed listed
}

// An entry is a product with what an index knows of it.
type entry struct {
	product  *Product
	variants []Variant
	facts    *facts
	lacks    []string // words of the text
}

// listed brings back from an index the entries of the products that it listed for a plan.
type listed struct {
	mu      sync.Mutex
	entries []entry
}

func (l *listed) add(entries []entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.entries == nil {
		l.entries = entries
	} else {
		l.entries = append(l.entries, entries...)
	}
}

// take returns all the entries, and forgets them.
func (l *listed) take() (entries []entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries, l.entries = l.entries, nil
	return entries
}

// entries returns those of the products that a backend just gave for the plan. The backend
// may have dropped some that the index listed, and replaced others by corrected copies.
func (p *plan) entries(products []*Product) []entry {
	listed := p.listed.take()
	if slices.EqualFunc(listed, products, func(e entry, p *Product) bool { return e.product == p }) {
		return listed
	}
	lacks := map[string][]string{}
	for _, e := range listed {
		if e.lacks != nil {
			lacks[e.product.ID] = e.lacks
		}
	}
	p.index.mu.RLock()
	defer p.index.mu.RUnlock()
	entries := make([]entry, len(products))
	for i, product := range products {
		entries[i] = entry{product, product.Variants, p.index.factsOf(product), lacks[product.ID]}
	}
	return entries
}

// A reading is a request as it was understood for one store.
type reading struct {
	sentence.Reading
	*Request
	index    *Index
	currency string
	sort     Sort

	firm   *matcher // the request's filter
	limits limits   // of the sentence
	tests  []*test  // of the sentence, and the wanted attributes

	kind      *test // among tests, or nil
	isTitle   bool  // the sentence is the title of a product
	typedKind bool  // the store has a type for the kind
	stockFor  *test // the size or color that has to be in stock, unless the sentence says so itself

	priceLabel string
	undated    bool // the sentence asks for the newest, which the store cannot tell
	parsed     sentence.Sentence
}

var sortsOf = map[sentence.Order]Sort{
	sentence.Cheapest: PriceAscending, sentence.Dearest: PriceDescending, sentence.Newest: Newest, sentence.BestSelling: BestSelling,
}

// read reads a request with the names and values of the index's products.
func (x *Index) read(req *Request, parsed sentence.Sentence, currency string) *reading {
	x.mu.RLock()
	defer x.mu.RUnlock()
	r := &reading{Request: req, parsed: parsed, index: x, currency: currency, firm: x.matcher(&req.Filter), limits: noLimits}
	r.Reading = parsed.Read(vocabulary{x}, currency, Places(currency))
	if r.Order == sentence.Newest && len(x.byID) > 0 && x.count(isDated, "") == 0 {
		r.Order, r.undated = sentence.Unsorted, true
	}
	r.sort = cmp.Or(req.Sort, sortsOf[r.Order])
	r.limits.onSale, r.limits.fullPrice, r.limits.percentOff = r.Reduced, r.FullPrice, int64(r.PercentOff)
	r.readPrices()
	r.isTitle = len(r.AllTerms) > 1 && vocabulary{x}.IsTitle(r.AllTerms)

	var kinds []string
	if i := slices.IndexFunc(r.Values, func(v sentence.Value) bool { return v.Attribute == sentence.Kind && !v.Not }); i >= 0 {
		kinds = r.Values[i].Kinds
		r.kind = x.kindTest(r.Values[i], r.Terms, r.AllTerms)
		r.tests, r.typedKind = append(r.tests, r.kind), x.typed(kinds) || x.hasTypes()
	}
	for _, v := range r.Values {
		if v.Attribute != sentence.Kind {
			if v = x.forWhom(v, kinds); v.Any != nil {
				r.tests = append(r.tests, x.test(v, false))
			}
		} else if v.Not {
			r.tests = append(r.tests, x.kindTest(v, sentence.Terms(v.Any[0]), nil))
		}
	}
	for _, term := range r.Terms {
		if r.kind != nil && x.count(asDenied, term) > 0 && !slices.Contains(kinds, term) && !hasAny(r.AllTerms, denials) {
			r.tests = append(r.tests, deniedTest(term))
		}
		if x.count(inValue, term) > 0 && len(x.values) > 0 && !slices.Contains(kinds, term) {
			r.tests = append(r.tests, optionTest(term, r.Terms))
		}
	}
	for _, a := range req.Wanted {
		if v := x.forWhom(sentence.Value{Attribute: sentence.Attribute(a.Name), Any: a.Values}, kinds); v.Not {
			r.tests = append(r.tests, x.test(v, true))
		} else {
			r.tests = append(r.tests, x.attributeTest(a))
		}
	}

	switch {
	case r.InStock:
		r.limits.stock = InStock
	case r.SoldOut:
		r.limits.stock = OutOfStock
	case req.Availability != OutOfStock:
		for _, t := range r.tests {
			if !t.not && (t.attribute == sentence.Size || t.attribute == sentence.Color && r.stockFor == nil) {
				r.limits.stock, r.stockFor = InStock, t
			}
		}
	}
	return r
}

var denials = []string{"no", "non", "without", "free"}

// hasTypes reports whether the store says of any product what it is.
func (x *Index) hasTypes() bool {
	_, untyped := x.shelves[[2]string{}]
	return len(x.shelves) > 1 || len(x.shelves) == 1 && !untyped
}

// forWhom rewrites a gender that the store does not mark on these kinds of product. Where it
// marks only what is for women, the rest is for men. A gift for "my wife" only must not be for
// men, so it may be no condition at all, and then has no values.
func (x *Index) forWhom(v sentence.Value, kinds []string) sentence.Value {
	if v.Attribute != sentence.Gender || v.Not {
		return v
	}
	marks := func(wanted sentence.Audience) bool {
		for a := sentence.Women; a <= sentence.Boys; a <<= 1 {
			if wanted&a != 0 && (vocabulary{x}.KindHas(kinds, sentence.Gender, a.String()) || vocabulary{x}.KindHas(kinds, sentence.Gender, "")) {
				return true
			}
		}
		return false
	}
	not := func(a sentence.Audience) sentence.Value {
		return sentence.Value{Attribute: sentence.Gender, Any: []string{a.String(), sentence.Kids.String()}, Not: true}
	}
	switch wanted := sentence.AudienceOf(v.Any...); {
	case marks(wanted):
	case wanted == sentence.Men && marks(sentence.Women):
		return not(sentence.Women)
	case !v.Implied:
	case wanted == sentence.Women && marks(sentence.Men):
		return not(sentence.Men)
	case wanted == sentence.Girls || wanted == sentence.Boys: // a daughter may be grown up
		v.Any = []string{(wanted / (sentence.Girls / sentence.Women)).String()}
		return x.forWhom(v, kinds)
	default:
		v.Any = nil
	}
	return v
}

func (r *reading) readPrices() {
	for _, p := range r.Prices {
		thousandths := p.Amount * int64(math.Pow10(Places(r.currency)))
		floor, ceiling := thousandths/1000, (thousandths+999)/1000
		var words string
		switch {
		case p.Upper && p.Exclusive:
			words, r.limits.high = "under", min(r.limits.high, ceiling-1)
		case p.Upper:
			words, r.limits.high = "up to", min(r.limits.high, floor)
		case p.Exclusive:
			words, r.limits.low = "over", max(r.limits.low, floor+1)
		default:
			words, r.limits.low = "from", max(r.limits.low, ceiling)
		}
		r.priceLabel = cmp.Or(r.priceLabel, "price") + " " + words + " " + Money{floor, r.currency}.String()
	}
}

var (
	stockLabels = map[Availability]string{InStock: "in stock", OutOfStock: "sold out"}
	sortLabels  = map[Sort]string{PriceAscending: "cheapest first", PriceDescending: "most expensive first", Newest: "newest first", BestSelling: "best sellers first"}
)

func (l *limits) saleLabel() string {
	switch {
	case l.percentOff > 0:
		return fmt.Sprintf("at least %d%% off", l.percentOff)
	case l.onSale:
		return "on sale"
	case l.fullPrice:
		return "not on sale"
	}
	return ""
}

// describe says in found what was applied and what was not.
func (r *reading) describe(found *Found) {
	found.Sort = r.sort
	add := func(labels ...string) {
		for _, label := range labels {
			if label != "" && !slices.Contains(found.Applied, label) {
				found.Applied = append(found.Applied, label)
			}
		}
	}
	for _, tests := range [][]*test{r.tests, r.firm.tests} {
		for _, t := range tests {
			if t.attribute != asDenied && t.attribute != inValue && (t != r.kind || r.typedKind) {
				add(t.label)
			}
		}
	}
	add(r.priceLabel)
	if r.MinPrice != nil {
		add("price from " + Money{*r.MinPrice, r.currency}.String())
	}
	if r.MaxPrice != nil {
		add("price up to " + Money{*r.MaxPrice, r.currency}.String())
	}
	add(r.limits.saleLabel(), r.firm.saleLabel(), stockLabels[r.limits.stock], stockLabels[r.Availability])
	if r.Sort == Relevance {
		add(sortLabels[r.sort])
	}
	if r.undated {
		found.Notes = append(found.Notes, "The store does not say when its products were added, so these are not sorted by newest.")
	}
	if r.Ignored != nil {
		found.Notes = append(found.Notes, fmt.Sprintf("Products were not checked for %.200q.", strings.Join(r.Ignored, ", ")))
	}
	for _, bound := range r.Foreign {
		found.Notes = append(found.Notes, fmt.Sprintf("%.60q was not applied, because the store's prices are in %s and are not converted.", bound, r.currency))
	}
}
