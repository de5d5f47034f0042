package fakeshopify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/storetools/storetools/catalog"
)

// Shopify's search ignores case and accents, and takes an English plural for its
// singular. Every term must be found. Its tolerance of typos is left out.

func tokens(texts ...string) []string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(strings.Join(texts, " ")))
	return strings.FieldsFunc(bare, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number) })
}

func sameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	ending, ok := strings.CutPrefix(b, a)
	return ok && (ending == "" || len(a) > 2 && (ending == "s" || ending == "es"))
}

// foundIn reports whether text has the words of t's value, one after another.
func (t term) foundIn(text []string) bool {
	value, prefix := strings.CutSuffix(t.value, "*")
	words := tokens(value)
	for start := 0; start+len(words) <= len(text); start++ {
		n := 0
		for n < len(words) && (sameWord(text[start+n], words[n]) || prefix && n == len(words)-1 && strings.HasPrefix(text[start+n], words[n])) {
			n++
		}
		if n == len(words) {
			return true
		}
	}
	return false
}

// searchQuery parses a query. With partial, its last term may be the start of a word.
func searchQuery(text string, partial bool) query {
	q := parseQuery(text)
	if partial && len(q) > 0 {
		last := q[len(q)-1]
		if t := &last[len(last)-1]; t.field == "" && t.group == nil {
			t.value = strings.TrimSuffix(t.value, "*") + "*"
		}
	}
	return q
}

func (q query) foundIn(texts ...string) bool {
	words := tokens(texts...)
	return q.holds(func(t term) bool { return t.foundIn(words) })
}

// A listed is a product with the words that it is found by, once they are needed.
type listed struct {
	*catalog.Product
	title, words []string
}

func (p *listed) index() {
	if p.words == nil {
		texts := append([]string{p.Title, p.Type, p.Vendor, p.Description}, p.Tags...)
		for _, v := range p.Variants {
			texts = append(texts, v.Title)
		}
		p.title, p.words = tokens(p.Title), tokens(texts...)
	}
}

// relevance counts the query's terms that are in the title.
func (p *listed) relevance(q query) (n int) {
	p.index()
	for _, t := range slices.Concat(q...) {
		if t.field == "" && t.group == nil && t.foundIn(p.title) {
			n++
		}
	}
	return n
}

func (e *execution) has(p *listed, t term) bool {
	bound, _ := strconv.ParseFloat(t.value, 64)
	switch t.field + t.comparator {
	case "":
		p.index()
		return t.foundIn(p.words)
	case "title:":
		return t.foundIn(tokens(p.Title))
	case "vendor:":
		return t.foundIn(tokens(p.Vendor))
	case "product_type:":
		return t.foundIn(tokens(p.Type))
	case "tag:":
		return slices.ContainsFunc(p.Tags, func(tag string) bool { return strings.EqualFold(tag, t.value) })
	case "available_for_sale:":
		return t.value == strconv.FormatBool(slices.ContainsFunc(p.Variants, e.available))
	case "variants.price:>=":
		return anyPrice(p, func(n float64) bool { return n >= bound })
	case "variants.price:<=":
		return anyPrice(p, func(n float64) bool { return n <= bound })
	}
	return true // Shopify ignores a field that it does not know
}

// anyPrice tests the shop's own prices, whatever the buyer's currency.
func anyPrice(p *listed, test func(float64) bool) bool {
	return slices.ContainsFunc(p.Variants, func(v catalog.Variant) bool { return test(must(strconv.ParseFloat(v.Price.Decimal(), 64))) })
}

// passes applies the two filters that work before a merchant enables more.
func (e *execution) passes(p *listed, filter arguments) bool {
	if price := filter.input("price"); price != nil {
		return anyPrice(p, func(n float64) bool {
			return n >= price.number("min") && (price["max"] == nil || n <= price.number("max"))
		})
	}
	return filter["available"] == nil || filter["available"] == slices.ContainsFunc(p.Variants, e.available)
}

func sortedBy(sortKey string, q query) func(a, b *listed) int {
	switch sortKey {
	case "PRICE":
		return func(a, b *listed) int {
			x, _ := priceRange(a.Product)
			y, _ := priceRange(b.Product)
			return cmp.Compare(x.Amount, y.Amount)
		}
	case "TITLE":
		return func(a, b *listed) int { return strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)) }
	case "CREATED", "CREATED_AT":
		return func(a, b *listed) int { return a.Created.Compare(b.Created) }
	case "BEST_SELLING":
		return func(a, b *listed) int { return b.Sales - a.Sales }
	}
	return func(a, b *listed) int { return cmp.Or(b.relevance(q)-a.relevance(q), b.Sales-a.Sales) }
}

// list serves all three lists of products, whose arguments are alike.
func (e *execution) list(args arguments, collection string) any {
	q := searchQuery(args.text("query"), args["prefix"] == "LAST")
	filters := slices.Concat(args.list("filters"), args.list("productFilters"))
	products := slices.DeleteFunc(slices.Clone(e.products), func(p *listed) bool {
		return collection != "" && !slices.Contains(p.Collections, collection) ||
			!q.holds(func(t term) bool { return e.has(p, t) }) ||
			!e.rules.NoFilters && slices.ContainsFunc(filters, func(f any) bool { return !e.passes(p, f.(map[string]any)) })
	})
	compare := sortedBy(args.text("sortKey"), q)
	slices.SortStableFunc(products, func(a, b *listed) int {
		if args["reverse"] == true {
			a, b = b, a
		}
		return compare(a, b)
	})
	return connection(args, products, e.listed)
}

func (e *execution) listed(p *listed) object { return e.product(p.Product) }

func (e *execution) search(args arguments) any {
	types := args.list("types")
	if len(types) != 1 {
		return misuse("INVALID_FIELD_ARGUMENTS", "the fake searches one type at a time")
	}
	if types[0] == "PRODUCT" {
		return e.list(args, "")
	}
	q := searchQuery(args.text("query"), args["prefix"] == "LAST")
	found := slices.DeleteFunc(ofType(e.documents, types[0].(string)), func(d catalog.Document) bool { return !q.foundIn(d.Title, d.Text) })
	return connection(args, found, e.document)
}

// predictiveSearch finds collections by their words, and products by the start
// of a code, the whole code first.
func (e *execution) predictiveSearch(args arguments) any {
	if slices.Contains([]string{"JA", "KO", "AR", "HE"}, e.language) {
		e.refusal = e.rules.PredictiveRefusal
		return &problem{code: "BAD_REQUEST", message: "Unsupported buyer locale"}
	}
	limit := int(args.number("limit"))
	if limit < 1 || limit > 10 {
		return misuse("INVALID_FIELD_ARGUMENTS", "limit must be within 1..10")
	}
	asked, fields := strings.ToLower(parseQuery(args.text("query")).words()), args.list("searchableFields")
	bySKU, byBarcode := slices.Contains(fields, "VARIANTS_SKU"), slices.Contains(fields, "VARIANTS_BARCODE")
	has := func(match func(code, asked string) bool) func(catalog.Variant) bool {
		return func(v catalog.Variant) bool {
			return bySKU && match(strings.ToLower(v.SKU), asked) || byBarcode && match(strings.ToLower(v.Barcode), asked)
		}
	}
	return object{
		"collections": func(arguments) any {
			q := searchQuery(args.text("query"), true)
			found := slices.DeleteFunc(slices.Clone(e.collections), func(c catalog.Collection) bool { return !q.foundIn(c.Title, c.Description) })
			return each(found[:min(limit, len(found))], e.collection)
		},
		"products": func(arguments) any {
			var exact, alike []*listed
			for _, p := range e.products {
				if slices.ContainsFunc(p.Variants, has(strings.EqualFold)) {
					exact = append(exact, p)
				} else if slices.ContainsFunc(p.Variants, has(strings.HasPrefix)) {
					alike = append(alike, p)
				}
			}
			found := slices.Concat(exact, alike)
			return each(found[:min(limit, len(found))], e.listed)
		},
	}
}

// recommendations relates products of one type, and takes the others for complements.
func (e *execution) recommendations(args arguments) any {
	return e.withProduct(args.text("productId"), args.text("productHandle"), func(p *catalog.Product) any {
		found := slices.DeleteFunc(slices.Clone(e.products), func(other *listed) bool {
			return other.ID == p.ID || (other.Type == p.Type) == (args["intent"] == "COMPLEMENTARY")
		})
		return each(found[:min(10, len(found))], e.listed)
	})
}
