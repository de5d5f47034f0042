package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

// This file makes sentences from a catalog's own values, and works out their answers from
// the products' fields with none of the package's reading or matching.

// A truth is no, yes, or open where people could disagree: is a "Navy" coat blue?
type truth int

const (
	no truth = iota
	open
	yes
)

func truthOf(surely, possibly bool) truth {
	switch {
	case surely:
		return yes
	case possibly:
		return open
	}
	return no
}

type condition func(p *catalog.Product, v *catalog.Variant) truth

type question struct {
	text       string
	conditions []condition
	order      int64 // 1 for the cheapest first, -1 for the dearest
}

func (q *question) variant(p *catalog.Product, v *catalog.Variant) truth {
	t := yes
	for _, c := range q.conditions {
		if t = min(t, c(p, v)); t == no {
			break
		}
	}
	return t
}

func (q *question) product(p *catalog.Product) (t truth) {
	for i := range p.Variants {
		t = max(t, q.variant(p, &p.Variants[i]))
	}
	return t
}

var (
	wordPattern = regexp.MustCompile(`[\pL\d]+`)
	wordCache   = map[string]string{}
)

// words returns a text's words without a plural s, between spaces.
func words(text string) string {
	if w, ok := wordCache[text]; ok {
		return w
	}
	out := " "
	for _, w := range wordPattern.FindAllString(strings.ReplaceAll(strings.ToLower(text), "'s", ""), -1) {
		out += strings.ReplaceAll(strings.TrimRight(w, "se"), "grey", "gray") + " "
	}
	wordCache[text] = out
	return out
}

func says(text, phrase string) bool { return strings.Contains(words(text), words(phrase)) }

func saysAny(text, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(w string) bool { return says(text, w) })
}

func labels(p *catalog.Product) string {
	return p.Title + " " + p.Type + " " + strings.Join(p.Tags, " ")
}

func choice(v *catalog.Variant, name string) string {
	for _, c := range v.Choices {
		if says(c.Name, name) {
			return c.Value
		}
	}
	return ""
}

var colorKin = map[string]string{
	"black": "", "white": "ivory", "orange": "", "red": "burgundy maroon crimson scarlet bordeaux", "blue": "navy indigo cobalt azure",
	"green": "olive forest moss sage emerald lime mint", "grey": "charcoal anthracite graphite gunmetal",
	"brown": "tan chocolate camel cognac", "pink": "blush fuchsia", "yellow": "mustard lemon",
}

func hasColor(color string) condition {
	return func(p *catalog.Product, v *catalog.Variant) truth {
		if value := choice(v, "color") + choice(v, "colour"); value != "" {
			return truthOf(says(value, color), saysAny(value, colorKin[color]))
		}
		return truthOf(false, saysAny(labels(p)+" "+v.Title+" "+p.Description, color+" "+colorKin[color]))
	}
}

func not(c condition) condition {
	return func(p *catalog.Product, v *catalog.Variant) truth { return yes - c(p, v) }
}

func inStock(_ *catalog.Product, v *catalog.Variant) truth { return truthOf(v.Available(), false) }

var sameThings = []string{"tee t-shirt", "pants trousers", "bike bicycle", "sweater pullover jumper", "coat jacket"}

var sizeSpelling = strings.NewReplacer(" ", "", "-", "", "*", "", "small", "s", "medium", "m", "large", "l")

// generate fills in a phrasing from one variant, so that most sentences have an answer.
// It returns nil if the variant has no value for a blank.
func generate(random *rand.Rand, ph phrasing, products []*catalog.Product) *question {
	p := products[random.IntN(len(products))]
	v := &p.Variants[random.IntN(len(p.Variants))]
	kind := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(p.Type), "women's "), "men's ")
	if kind == "" || saysAny(kind, "men women") {
		return nil
	}
	noun := strings.Fields(words(kind))
	q := &question{text: strings.ReplaceAll(ph.text, "{kind}", kind)}
	add := func(c ...condition) { q.conditions = append(q.conditions, c...) }
	add(func(o *catalog.Product, _ *catalog.Variant) truth {
		// Beyond its type, it is open whether a product is one if its type or title ends in the noun.
		last := noun[len(noun)-1] + " "
		title, _, _ := strings.Cut(words(o.Title), " in ")
		squeezed := strings.ReplaceAll(words(o.Type), " ", "")
		return truthOf(strings.HasSuffix(words(o.Type), words(kind)),
			slices.ContainsFunc(sameThings, func(names string) bool { return saysAny(kind, names) && saysAny(o.Title+" "+o.Type, names) }) ||
				squeezed == strings.Join(noun, "") || says(o.Type, kind) && strings.Contains(o.Type, "&") ||
				strings.HasSuffix(words(o.Type), " "+last) && !slices.ContainsFunc(noun, func(w string) bool { return !says(labels(o), w) }) ||
				strings.Contains(title+" ", " "+last) && (len(noun) == 1 || says(labels(o), noun[0])) && !strings.Contains(words(o.Type), " "+last))
	})
	sibling := p
	for range 200 {
		if sibling = products[random.IntN(len(products))]; sibling.Type == p.Type {
			break
		}
	}
	colorOf := func(v *catalog.Variant) string {
		for _, color := range strings.Fields("black white orange red blue green grey brown pink yellow") {
			if says(choice(v, "color"), color) {
				return color
			}
		}
		return ""
	}
	brand := func(name string) condition {
		return func(o *catalog.Product, _ *catalog.Variant) truth {
			return truthOf(strings.EqualFold(o.Vendor, name), says(o.Vendor, name) || says(o.Title, name))
		}
	}
	price := func(fits func(cents int64) bool) condition {
		return func(_ *catalog.Product, v *catalog.Variant) truth { return truthOf(fits(v.Price.Amount), false) }
	}
	high, low := (v.Price.Amount/500+1+random.Int64N(6))*5, max(1, (v.Price.Amount/500-random.Int64N(6))*5)
	for name := range strings.FieldsSeq(ph.conditions) {
		value := "-"
		switch name {
		case "under":
			value = fmt.Sprint(high)
			add(price(func(c int64) bool { return c < 100*high }))
		case "max":
			value = fmt.Sprint(high)
			add(price(func(c int64) bool { return c <= 100*high }))
		case "over":
			value = fmt.Sprint(low)
			add(price(func(c int64) bool { return c > 100*low }))
		case "min":
			value = fmt.Sprint(low)
			add(price(func(c int64) bool { return c >= 100*low }))
		case "sale":
			add(func(_ *catalog.Product, v *catalog.Variant) truth { return truthOf(v.ListPrice.Amount > 0, false) })
		case "stock":
			add(inStock)
		case "cheapest":
			q.order = 1
		case "dearest":
			q.order = -1
		case "brand":
			value = p.Vendor
			add(brand(value))
		case "notbrand":
			value = sibling.Vendor
			add(not(brand(value)))
		case "color":
			value = colorOf(v)
			add(hasColor(value), inStock)
		case "notcolor":
			value = colorOf(&sibling.Variants[0])
			add(not(hasColor(value)))
		case "size":
			size := strings.TrimSuffix(choice(v, "size"), "*")
			value = size
			add(inStock, func(o *catalog.Product, v *catalog.Variant) truth {
				have, want := sizeSpelling.Replace(strings.ToLower(choice(v, "size"))), sizeSpelling.Replace(strings.ToLower(size))
				digits := strings.ContainsAny(want, "0123456789")
				return truthOf(have == want, have == "" && says(o.Title+" "+v.Title, size) || slices.Contains(strings.Split(have, "/"), want) ||
					digits && have != "" && (strings.Contains(have, want) || strings.Contains(want, have)))
			})
		case "wife": // a mug need not say that it is for women
			add(func(o *catalog.Product, _ *catalog.Variant) truth {
				return truthOf(says(labels(o), "women"), saysAny(labels(o), "unisex woman") || !saysAny(labels(o), "men man"))
			})
		case "women", "men":
			other := map[string]string{"women": "men man", "men": "women woman"}[name]
			add(func(o *catalog.Product, _ *catalog.Variant) truth {
				return truthOf(says(labels(o), name), saysAny(labels(o), "unisex "+strings.Replace(name, "e", "a", 1)) ||
					!saysAny(labels(o), other) && (name == "men" || says(o.Description, name)))
			})
		}
		if value == "" {
			return nil
		}
		q.text = strings.ReplaceAll(q.text, "{"+name+"}", value)
	}
	return q
}

// fault says how an answer falls short of an exact one, or returns "".
func (q *question) fault(found *catalog.Found, products []*catalog.Product) string {
	shown := map[string]bool{}
	var last *catalog.Variant
	for _, m := range found.Matches {
		if m.Lacks != nil {
			continue
		}
		if shown[m.Product.ID] = true; q.variant(m.Product, m.Variant) == no {
			return fmt.Sprintf("%q (%s, %s) is unmarked", m.Product.Title, m.Product.Type, m.Variant.Title)
		}
		if last != nil && q.order*m.Variant.Price.Amount < q.order*last.Price.Amount {
			return "out of order"
		}
		last = m.Variant
	}
	for _, p := range products {
		if shown[p.ID] || q.product(p) != yes {
			continue
		}
		beats := func(v catalog.Variant) bool { return q.order*v.Price.Amount < q.order*last.Price.Amount }
		if !found.More || q.order != 0 && !slices.ContainsFunc(p.Variants, func(v catalog.Variant) bool { return !beats(v) }) {
			return fmt.Sprintf("%q (%s) is missing", p.Title, p.Type)
		}
	}
	return ""
}

func realProducts(t testing.TB, file string) (catalog.Products, []*catalog.Product) {
	t.Helper()
	products := testutil.Must(catalogfile.Load(refdata.Path(t, "data/catalogs/"+file), "USD"))(t)
	store := testutil.Must(memory.New(memory.Data{Products: products}))(t)
	return store.Products, testutil.Must(store.Products.ListProducts(t.Context(), catalog.Query{Limit: len(products)}))(t).Products
}

var realCatalogs = []string{"old-bicycles.csv", "old-apparel.csv", "old-fashion.csv", "products-json-admin-rest.json", "old-arabic-2026.csv"}

func TestGeneratedSentences(t *testing.T) {
	for _, file := range realCatalogs {
		t.Run(file, func(t *testing.T) {
			store, products := realProducts(t, file)
			for _, set := range []struct {
				name      string
				phrasings []phrasing
				store     catalog.Products
				each      int
				floor     float64
			}{
				{"plain", plainPhrasings, store, 20, 0.95},
				{"loose", loosePhrasings, store, 20, 0.95},
				{"unindexed", plainPhrasings, &unindexed{Products: store}, 4, 0.9},
			} {
				t.Run(set.name, func(t *testing.T) {
					random, exact, asked := rand.New(rand.NewPCG(1, 2)), 0, map[string]bool{}
					for _, ph := range set.phrasings {
						for tries, n := 0, 0; tries < 200 && n < set.each; tries++ {
							q := generate(random, ph, products)
							if q == nil || asked[q.text] {
								continue
							}
							asked[q.text], n = true, n+1
							found := ask(t, set.store, q.text)
							if fault := q.fault(found, products); fault == "" {
								exact++
							} else {
								t.Logf("%s: %s; applied %q", q.text, fault, found.Applied)
							}
						}
					}
					if t.Logf("exact: %d of %d", exact, len(asked)); float64(exact) < set.floor*float64(len(asked)) {
						t.Errorf("fewer than %.0f%% are exact", 100*set.floor)
					}
				})
			}
		})
	}
}

// No title may be taken for conditions that its own product fails.
func TestEveryTitleFindsItsProduct(t *testing.T) {
	for _, file := range realCatalogs {
		t.Run(file, func(t *testing.T) {
			store, products := realProducts(t, file)
			for _, p := range products {
				found := ask(t, store, p.Title)
				if m := found.Matches; len(m) == 0 || m[0].Lacks != nil || words(m[0].Product.Title) != words(p.Title) {
					t.Errorf("%q gave %s; applied %q", p.Title, summary(found), found.Applied)
				}
			}
		})
	}
}
