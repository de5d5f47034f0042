package catalog_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

var seeds = flag.Uint64("seeds", 3, "how many generated stores TestSearchAgainstAModel tries")

// A generator makes products and requests from one small vocabulary, so that they often meet.
type generator struct {
	*rand.Rand
	untyped bool
}

func (g generator) pick(list string) string {
	words := strings.Split(list, "|")
	return words[g.IntN(len(words))]
}

// often returns one of a list, or in about half the cases nothing.
func (g generator) often(list string) string { return []string{"", g.pick(list)}[g.IntN(2)] }

const (
	someKinds  = "Jacket|Coat|Hat|Belt|Boots|Ski Boots|Skis|Sneakers|Sandals|Bag"
	someWords  = "Alpine|Trail|Wool|Leather|Ripstop|Ridge|Classic|Waterproof"
	someColors = "Black|Red|Navy|Blue|Light Blue|Olive Green|Black/White|Harvest"
	someSizes  = "S|M|L|Medium|S/M|XL|10|10.5|158cm|85"
	someBrands = "Norda|Pell|Red Wing|Ridge Works"
)

func (g generator) product(id string) *catalog.Product {
	kind := g.pick(someKinds)
	p := &catalog.Product{
		ID: id, Handle: id, Vendor: g.pick(someBrands), Sales: g.IntN(50), Created: time.Unix(1e9+g.Int64N(50), 0),
		Title:       strings.Join(strings.Fields(g.often("Women's|Men's|Kids'|Norda|Red|Navy")+" "+g.pick(someWords)+" "+g.often(kind+"|"+kind+"|"+someWords)+" "+g.often(kind+"|"+kind+"|158cm|Strap|for Skis")), " "),
		Description: g.often("No leather.|Goes with a hat.|Fits any bag or belt.|In black.|Size 10.") + " " + g.often(someWords),
		Tags:        strings.Fields(g.often("Hats|women|unisex|red|wool|Boots")), Collections: strings.Fields(g.often("picks")),
	}
	if !g.untyped {
		p.Type = g.pick(kind + "|" + kind + "|" + kind + "|Hats & Belts|Gear|")
	}
	options := strings.Fields(g.often("Size") + " " + g.often("Color") + " " + g.often("|Lining|Length|Gender"))
	values := map[string]string{"Size": someSizes, "Color": someColors, "Lining": "Wool|Ripstop|Red", "Length": "158cm|85cm|32", "Gender": "Men|Women"}
	price := 500 * (1 + g.Int64N(20))
	for range 1 + g.IntN(1+2*len(options)) {
		v := catalog.Variant{ID: fmt.Sprint("v", g.Uint64()), Price: catalog.Money{Amount: price + 1500*g.Int64N(3), Currency: "USD"}, Stock: new(g.IntN(3)), SKU: fmt.Sprint("K-", g.IntN(500))}
		if g.IntN(4) == 0 {
			v.ListPrice = catalog.Money{Amount: v.Price.Amount + 1000, Currency: "USD"}
		}
		for _, name := range options {
			v.Choices = append(v.Choices, catalog.Choice{Name: name, Value: g.pick(values[name])})
		}
		p.Variants = append(p.Variants, v)
	}
	return p
}

func (g generator) request() (r catalog.Request) {
	for _, part := range []string{
		"cheapest|most expensive|newest", "women's|men's|kids|" + someBrands, someColors + "|black or red", someWords + "|wool or leather|alpine trail|K-7",
		someKinds + "|shoes|hats or belts", "size M|in L|size 10|158|size 10 and up|longer than 100cm", "under $40|over $90|from 30 to 60|under $6",
		"on sale|20% off|not on sale|in stock|sold out", "not Norda|not black|without leather|not for kids|not size M|no boots|not women's",
	} {
		if g.IntN(4) == 0 || strings.HasPrefix(part, someKinds) && g.IntN(3) == 0 {
			r.Text = strings.TrimSpace(r.Text + " " + strings.ToLower(g.pick(part)))
		}
	}
	attribute := func() []catalog.Attribute {
		a := [][2]string{{"Size", someSizes}, {"Color", someColors}, {"Brand", someBrands}, {"Kind", someKinds + "|shoes"}, {"Gender", "men|women"}, {"Lining", someWords}}[g.IntN(6)]
		return []catalog.Attribute{{Name: a[0], Values: []string{g.pick(a[1]), g.pick(a[1])}[g.IntN(2):]}}
	}
	for range g.IntN(4) {
		[]func(){
			func() { r.Text = "" },
			func() { r.Text, r.Attributes = "", append(r.Attributes, attribute()...) },
			func() { r.Attributes = append(r.Attributes, attribute()...) },
			func() { r.Wanted = attribute() },
			func() { r.Availability = catalog.Availability(1 + g.IntN(2)) },
			func() { r.Availability = catalog.InStock },
			func() { r.MinPrice, r.MaxPrice = new(g.Int64N(5000)), new(g.Int64N(15000)) },
			func() { r.OnSale = true },
			func() { r.Categories = []string{g.pick(someKinds)} },
			func() { r.Collection = "picks" },
		}[g.IntN(10)]()
	}
	r.Sort, r.Limit = catalog.Sort(g.IntN(2)*g.IntN(8)), 5+g.IntN(60)
	return r
}

// A model is a store that changes, with a plain account of what it should then hold.
type model struct {
	generator
	t        *testing.T
	catalog  *memory.Catalog
	store    *storetools.Store
	products []*catalog.Product // as the catalog was given them
	onHand   map[string]int     // by variant, where that is not the catalog's quantity
	held     map[string]int
}

func newModel(t *testing.T, seed uint64) *model {
	m := &model{generator: generator{rand.New(rand.NewPCG(seed, 0)), seed%3 == 2}, t: t, onHand: map[string]int{}, held: map[string]int{}}
	for i := range 550 + m.IntN(200) {
		m.products = append(m.products, m.product(fmt.Sprint("p", i)))
	}
	m.catalog = testutil.Must(memory.NewCatalog(memory.Data{Products: m.products, Collections: []catalog.Collection{{Title: "Picks"}}}))(t)
	m.store = m.catalog.Store()
	return m
}

// change edits one product, or moves the stock of one variant.
func (m *model) change() {
	ctx, at, id := m.t.Context(), m.IntN(len(m.products)), fmt.Sprint("id", m.Uint64())
	p := new(*m.products[at])
	p.Variants = slices.Clone(p.Variants)
	v := &p.Variants[m.IntN(len(p.Variants))]
	if _, ok := m.onHand[v.ID]; !ok {
		m.onHand[v.ID] = *v.Stock
	}
	one, n := []stock.Line{{VariantID: v.ID, Quantity: 1}}, m.IntN(3)
	var err error
	switch step, left := m.IntN(40), m.onHand[v.ID]-m.held[v.ID]; {
	case step == 0:
		m.products[at] = m.product(id)
		err = m.catalog.Replace(m.products)
	case step < 4:
		m.products = slices.Delete(m.products, at, at+1)
		m.catalog.Delete(p.ID)
	case step < 8:
		m.products = append(m.products, m.product(id))
		err = m.catalog.Put(m.products[len(m.products)-1])
	case step < 12:
		m.products[at] = m.product(p.ID)
		err = m.catalog.Put(m.products[at])
	case step < 18 && n != *v.Stock:
		v.Stock, m.onHand[v.ID], m.products[at] = &n, n, p
		err = m.catalog.Put(p)
	case step < 26 || left <= 0:
		m.onHand[v.ID] = n
		err = m.store.Stock().Set(ctx, v.ID, n)
	case step < 32:
		m.held[v.ID]++
		err = m.store.Stock().Reserve(ctx, id, one)
	default:
		m.onHand[v.ID]--
		err = m.store.Stock().Commit(ctx, id, one)
	}
	testutil.Check(m.t, err)
}

// fresh returns the products of a new store that has the model's quantities.
func (m *model) fresh() []*catalog.Product {
	data := memory.Data{Collections: []catalog.Collection{{Title: "Picks"}}}
	for _, given := range m.products {
		p := new(*given)
		p.Variants = slices.Clone(p.Variants)
		for i, v := range p.Variants {
			if n, ok := m.onHand[v.ID]; ok {
				p.Variants[i].Stock = new(max(0, n-m.held[v.ID]))
			}
		}
		data.Products = append(data.Products, p)
	}
	store := testutil.Must(memory.New(data))(m.t)
	return testutil.Must(store.Products.ListProducts(m.t.Context(), catalog.Query{Limit: len(m.products)}))(m.t).Products
}

// wanted returns the variant that Sift shows for each full match, by product.
func wanted(products []*catalog.Product, req catalog.Request) map[string]string {
	req.Limit = 0
	want := map[string]string{}
	for _, match := range catalog.Sift(products, req).Matches {
		if match.Lacks == nil && (req.Collection == "" || slices.Contains(match.Product.Collections, req.Collection)) {
			want[match.Product.ID] = match.Variant.ID
		}
	}
	return want
}

// check compares the pages of a search with what Sift makes of each product, and returns
// the number of full matches.
func (m *model) check(products []*catalog.Product, req catalog.Request) int {
	t, what := m.t, string(testutil.Must(json.Marshal(req))(m.t))
	want, got := wanted(products, req), map[string]string{}

	var last catalog.Match
	for r, more := req, true; more; r.Offset += r.Limit {
		found := testutil.Must(catalog.Search(t.Context(), m.store.Catalog(), r))(t)
		for _, match := range found.Matches {
			if match.Lacks != nil {
				continue
			}
			// Once stock has moved, only the first 500 are promised to be in order of price.
			ordered := len(got) > 0 && (len(got) < 500 || len(m.onHand) == 0)
			if got[match.Product.ID] != "" || ordered && compareMatches(found.Sort, last, match) > 0 {
				t.Errorf("%s: match %d is repeated or out of order", what, len(got))
				return 0
			}
			got[match.Product.ID], last = match.Variant.ID, match
		}
		// Without types, products of other kinds may be among the full matches of earlier pages.
		if more = found.More; more && !m.untyped && len(got) != r.Offset+r.Limit || more != (len(got) < len(want)) {
			t.Errorf("%s: More is %t at offset %d, after %d of %d full matches", what, more, r.Offset, len(got), len(want))
			return 0
		}
	}
	if !maps.Equal(want, got) {
		t.Errorf("%s: the %d full matches or their variants are not the %d wanted", what, len(got), len(want))
	}

	if req.Text == "" && req.Wanted == nil {
		var listed []string
		for q, more := req.Query, true; more; q.Offset += q.Limit {
			page := testutil.Must(m.store.Catalog().ListProducts(t.Context(), q))(t)
			for _, p := range page.Products {
				listed = append(listed, p.ID)
			}
			more = page.More
		}
		if slices.Sort(listed); !slices.Equal(slices.Sorted(maps.Keys(want)), listed) {
			t.Errorf("%s: the %d products listed are not the %d wanted", what, len(listed), len(want))
		}
	}
	return len(want)
}

func compareMatches(sort catalog.Sort, a, b catalog.Match) int {
	switch sort {
	case catalog.Relevance:
		return 0
	case catalog.PriceAscending:
		return cmp.Compare(a.Variant.Price.Amount, b.Variant.Price.Amount)
	case catalog.PriceDescending:
		return cmp.Compare(b.Variant.Price.Amount, a.Variant.Price.Amount)
	}
	return sort.Compare(a.Product, b.Product)
}

// An index and the inventory take many shortcuts. Whatever has changed in a store, its pages
// must hold just the products that match when a fresh copy of each is judged in turn.
func TestSearchAgainstAModel(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m, matches := newModel(t, seed), 0
			for _, changes := range []int{0, 400} {
				for range changes {
					m.change()
				}
				products := m.fresh()
				m.check(products, catalog.Request{Query: catalog.Query{Sort: catalog.PriceAscending, Limit: 90}})
				shoes := catalog.Filter{Availability: catalog.InStock, Attributes: []catalog.Attribute{{Name: "kind", Values: []string{"shoes"}}}}
				m.check(products, catalog.Request{Query: catalog.Query{Filter: shoes, Limit: 90}})
				for range 30 {
					matches += m.check(products, m.request())
				}
			}
			if matches < 300 {
				t.Errorf("the requests had only %d matches, which proves little", matches)
			}
		})
	}
}

func TestSearchWhileTheStoreChanges(t *testing.T) {
	m := newModel(t, 0)
	testutil.Together(t, 3, func(i int) error {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(i), 1))}
		for range 300 {
			if i == 0 {
				m.change()
			} else if _, err := catalog.Search(t.Context(), m.store.Catalog(), g.request()); err != nil {
				return err
			}
		}
		return nil
	})
	for products, i := m.fresh(), 0; i < 10; i++ {
		m.check(products, m.request())
	}
}

func FuzzSearch(f *testing.F) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 2))}
	var data memory.Data
	for i := range 200 {
		data.Products = append(data.Products, g.product(fmt.Sprint("p", i)))
	}
	for range 20 {
		f.Add(g.request().Text, g.often("Size|Color|Kind|Brand|Gender"), g.pick(someSizes+"|"+someKinds))
	}
	store := testutil.Must(memory.New(data))(f).Catalog()
	f.Fuzz(func(t *testing.T, text, name, value string) {
		req := catalog.Request{Query: catalog.Query{Text: text, Limit: 10}}
		if name != "" {
			req.Wanted = []catalog.Attribute{{Name: name, Values: []string{value}}}
		}
		for _, products := range []catalog.Products{store, &unindexed{Products: store}} {
			found := testutil.Must(catalog.Search(t.Context(), products, req))(t)
			if len(found.Matches) > req.Limit || found.More && found.Matches[req.Limit-1].Lacks != nil {
				t.Errorf("More is %t after %s", found.More, summary(found))
			}
		}
	})
}
