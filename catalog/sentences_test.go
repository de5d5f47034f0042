package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/fakeshopify"
	"github.com/storetools/storetools/internal/testutil"
)

// sportShop has a line for each product: handle, title, vendor, type, tags, description and
// variants. A variant is its size, color and price, with "!" if sold out and "%" if at half price.
// A size or color may name another option, as in "Length=163cm".
const sportShop = `custom|Custom Twin|Burton|Snowboards||Rides powder.|154cm/-/380; 158cm/-/580
	feather|Feather|Burton|Snowboards|womens||146cm/-/300%
	ripcord|Ripcord|Ride|Snowboards|||158cm/-/400!; 162cm/-/400
	chopper|Chopper|K2|Snowboards|kids||110cm/-/150
	sir|Sir Francis|Line|Skis||Pairs with any ski boots.|178cm/-/1250
	front|Front Line 90|K2|Skis|||170cm/-/499
	hawx|Hawx 100|Atomic|Ski Boots|||26.5/Black/350
	moto|Moto|Burton|Snowboard Boots||Warmer than a ski boot.|10/Black/180; 10.5/Grey/180
	mitt|Gore-Tex Under Mitt|Burton|Gloves||Goat leather palm.|Medium/True Black/70; XLarge/Navy/70
	liner|Storm Liner Glove|Under Armour|Gloves||No leather.|S/Red/25; M/Red/25!
	airmax|Air Max 90|Nike|Shoes|mens||9/White/130; 10/Black and White/130
	airlow|Air Low|Nike|Shoes|womens||7/Red/80; 8/Gold/80
	nb|574 Runner|New Balance|Shoes|unisex||9/Gray/90
	five|No. 5|Maison|Perfume|||-/-/120
	nine|Neroli|Maison|Perfume|||-/-/60
	average|Not Your Average Tee|Pell|T-Shirts|||M/White/30
	plain|Pocket T-Shirt|Pell|T-Shirts|||L/Light Blue/20; XL/Black/22
	dress|T-Shirt Dress|Pell|Dresses|||M/Black/60
	noshow|No-Show Socks|Pell|Socks|||-/-/9
	crew|Crew Socks|Pell|Socks||Merino wool.|-/-/12
	diamond|Black Diamond Jacket|Pell|Jackets|||M/Red/200
	shell|Shell Jacket|Bell|Jackets||Waterproof.|M/Black/150
	parka|Long Coat|Pell|Coats|||M/Green/300
	bell|Brass Bell|Pell|Bells|||-/-/15
	bag|Dry Bag 5 kg|Pell|Bags|||-/-/18
	card|Gift Card|Pell|Gift Cards|||-/-/50`

func parseShop(lines string) (products []*catalog.Product) {
	for line := range strings.Lines(lines) {
		f := strings.Split(strings.TrimSpace(line), "|")
		p := &catalog.Product{Handle: f[0], Title: f[1], Vendor: f[2], Type: f[3], Tags: strings.Fields(f[4]), Description: f[5]}
		for spec := range strings.SplitSeq(f[6], "; ") {
			parts := strings.Split(spec, "/")
			v := catalog.Variant{SoldOut: strings.HasSuffix(spec, "!")}
			v.Price, _ = catalog.ParseMoney(strings.TrimRight(parts[2], "!%"), "USD")
			if strings.HasSuffix(spec, "%") {
				v.ListPrice = v.Price.Times(2)
			}
			for i, name := range []string{"Size", "Color"} {
				if other, value, ok := strings.Cut(parts[i], "="); ok {
					name, parts[i] = other, value
				}
				if parts[i] != "-" {
					v.Choices = append(v.Choices, catalog.Choice{Name: name, Value: parts[i]})
				}
			}
			p.Variants = append(p.Variants, v)
		}
		products = append(products, p)
	}
	return products
}

func fullMatches(found *catalog.Found) (handles string) {
	for _, m := range found.Matches {
		if m.Lacks == nil {
			handles += " " + m.Product.Handle
		}
	}
	return handles
}

func TestSentences(t *testing.T) {
	onBothBackends(t, parseShop(sportShop), func(t *testing.T, store catalog.Products) {
		answers(t, store, map[string]string{
			"custom feather chopper": `snowboard under 400; snowboards < $400; snowboards less than four hundred dollars; sub-400 snowboard;
				snowboards 399.99 or less; snowboards not over 390; snowboard, budget is 390; snowboards for $390; snowboards 390$ max;
				snowboards up to USD 390; snowboards under 0.4k; snowboards no more than 399,50; snowbords under 400; snowboards not Ride;
				I don't want to spend more than 390 on a snowboard; snowboards under $400.; snowboards not exceeding 390; snowboards<=390;
				snowboards at or below $380; snowboards within my $390 budget; snowboards within a budget of 390; snowboards under three ninety;
				top 3 cheapest snowboards less then 400; snowboards with a price below 400; Hi! Can you find me a snowboard that is under 400 dollars? Thanks`,
			"custom ripcord": `snowboards 350-450; snowboards $350 to $450; snowboards over 350 and under 450; snowboards around 400;
				snowboards between three hundred and fifty and four hundred dollars; snowboards $350+; snowboards 350 and up; men's snowboards;
				snowboards at least 350; snowboards no less than 350; snowboard size 154 or 162; snowboards not kids or womens; snowboards 350 – 450 USD`,
			"custom":                 `158 snowboard; snowboard 158cm; snowboard in 158; snowboard size 158 cm; snowboard for powder; Burton snowboard not on sale`,
			"feather":                `snowboards on sale; discounted snowboards; womens snowboard; snowboard for my wife; on sale`,
			"chopper":                `kids snowboard; snowboards not Burton or Ride; snowboard for kids under 200; children's snowboards; K2 snowboards; youth snowboard`,
			"ripcord":                `Ride snowboards; sold out snowboards; snowboards except Burton and K2`,
			"custom feather ripcord": `snowboard not kids; adult snowboards; snowboards, not for children; non-kids snowboards`,
			"sir front":              `skis; ski; skis not boots; skis under 1,300; skis under 1.300,00; skis under two grand`,
			"sir":                    `Line skis; skis over 1000; skis over a thousand; skis that aren't K2`,
			"hawx":                   `ski boots; boots size 26.5; boots for ski; ski boots in black; boots not Burton`,
			"moto": `snowboard boots not ski boots; boots but not ski boots; boots size 10-11; snowboard boots;
				boots size 10 1/2; gray boots; boots size ten; boots US 10; size 10.5 grey snowboard boots; boots size 10½`,
			"hawx moto": `boots; black boots`,
			"mitt":      `under mitt; medium gloves; gloves in M; gloves xl; extra large gloves; blue gloves; leather gloves; gloves not red; black gloves size medium`,
			"liner": `gloves that don't contain leather; Under Armour;
				under armour gloves under 30; gloves without leather; non-leather gloves; small red gloves; gloves, no leather`,
			"airmax":              `Air Max 90; air max 90 in white; nike air max 90 size 10; black and white shoes; shoes over 100; air max`,
			"airlow":              `red shoes; shoes max 85; gold or red shoes; nike shoes for women; shoes, not white or gray`,
			"nb":                  `New Balance; new balance shoes; grey shoes; unisex shoes; shoes but not nike; 574`,
			"five":                `No. 5; no 5 perfume; Maison No. 5`,
			"average":             `Not Your Average Tee; not your average tee in white; white t-shirt`,
			"average plain":       `t-shirts; tees; tshirt under 40`,
			"plain":               `light blue tee; black t-shirt; large t-shirt`,
			"noshow":              `no-show socks; no show socks under 10; socks without wool`,
			"diamond":             `black diamond jacket; red jackets; diamond jacket size M`,
			"shell":               `black jacket; Bell jacket; waterproof jacket under 200`,
			"diamond shell parka": `coats & jackets; jackets or coats; jackets, coats`,
			"bell":                `bell; bells under 20`,
			"bag":                 `bag 5 kg; dry bag under 20`,
			"card":                `gift card; gift cards under 60`,
			"": `snowboard size 158 under 500; red gloves size M; purple boots; ski wax; Nike snowboard; snowboards under 100; heated gloves;
				bag under 3 kg; women's jackets`,
		})
	})
}

// answers checks the full matches of sentences, which are listed under the handles that they must find.
func answers(t *testing.T, store catalog.Products, cases map[string]string) {
	t.Helper()
	for want, sentences := range cases {
		for text := range strings.SplitSeq(sentences, ";") {
			found := ask(t, store, strings.TrimSpace(text))
			if got := fullMatches(found); !slices.Equal(sorted(got), sorted(want)) {
				t.Errorf("%q gave %s, want %s; applied %q", strings.TrimSpace(text), summary(found), want, found.Applied)
			}
		}
	}
}

func TestOrderIsByTheVariantShown(t *testing.T) {
	onBothBackends(t, parseShop(sportShop), func(t *testing.T, store catalog.Products) {
		testutil.Equal(t, "cheapest", " chopper feather custom ripcord", fullMatches(ask(t, store, "cheapest snowboard")))
		testutil.Equal(t, "dearest", " custom ripcord feather chopper", fullMatches(ask(t, store, "most expensive snowboard")))
		testutil.Equal(t, "in a size", " ripcord custom", fullMatches(ask(t, store, "cheapest snowboard in 158 or 162")))
	})
}

func TestAnotherCurrencyIsNotApplied(t *testing.T) {
	onBothBackends(t, parseShop(sportShop), func(t *testing.T, store catalog.Products) {
		found := ask(t, store, "skis under €600")
		testutil.Equal(t, "applied", []string{"kind skis"}, found.Applied)
		testutil.Contains(t, strings.Join(found.Notes, ""), `"under €600" was not applied`, "USD")
	})
}

func TestFilterIsFirmAndWantedIsNot(t *testing.T) {
	onBothBackends(t, parseShop(sportShop), func(t *testing.T, store catalog.Products) {
		req := catalog.Request{
			Query:  catalog.Query{Text: "gloves", Filter: catalog.Filter{MaxPrice: new(int64(3000))}, Limit: 10},
			Wanted: []catalog.Attribute{{Name: "Colour", Values: []string{"red"}}, {Name: "size", Values: []string{"medium"}}},
		}
		found := testutil.Must(catalog.Search(t.Context(), store, req))(t)
		testutil.Equal(t, "matches", "liner[size medium (sold out)]", summary(found))
		testutil.Equal(t, "existing", []catalog.Option{{Name: "size", Values: []string{"S"}}}, found.Existing)
		testutil.Equal(t, "sold out", []catalog.Option{{Name: "Size", Values: []string{"M"}}}, found.Matches[0].Product.SoldOutOptions())
	})
}

func TestASoldOutSizeIsSaidToBe(t *testing.T) {
	onBothBackends(t, parseShop("hoodie|Hoodie|Pell|Hoodies|||S/Gray/50; L/Gray/50!; L/Red/50"), func(t *testing.T, store catalog.Products) {
		for _, availability := range []catalog.Availability{catalog.AnyAvailability, catalog.InStock} {
			q := catalog.Query{Text: "grey hoodie size L", Filter: catalog.Filter{Availability: availability}, Limit: 5}
			found := testutil.Must(catalog.Search(t.Context(), store, catalog.Request{Query: q}))(t)
			testutil.Equal(t, "matches", "hoodie[size L (sold out)]", summary(found))
			testutil.Equal(t, "existing", []catalog.Option{{Name: "size", Values: []string{"S"}}}, found.Existing)
		}
	})
}

func TestSiftKeepsNearMisses(t *testing.T) {
	store := testutil.Must(memory.New(memory.Data{Products: parseShop(sportShop)}))(t)
	shoes := testutil.Must(store.Products.ListProducts(t.Context(), catalog.Query{Collection: "shoes", Limit: 10}))(t).Products
	found := catalog.Sift(shoes, catalog.Request{Query: catalog.Query{Text: "cheapest in gray", Filter: catalog.Filter{MaxPrice: new(int64(10000))}}})
	testutil.Equal(t, "matches", "nb airlow[color gray]", summary(found))
	testutil.Equal(t, "order", catalog.PriceAscending, found.Sort)
}

func TestPagesJoinUp(t *testing.T) {
	var lines strings.Builder
	for i := range 150 {
		fmt.Fprintf(&lines, "h%d|Hat %d|Pell|Hats|||%s/Red/%d\n", i, i, []string{"S", "M", "L"}[i%3], 1+i*37%100)
	}
	onBothBackends(t, parseShop(lines.String()), func(t *testing.T, store catalog.Products) {
		for _, text := range []string{"hats size M", "cheapest hats in M"} {
			seen := map[string]bool{}
			req := catalog.Request{Query: catalog.Query{Text: text, Limit: 7}}
			for more := true; more; req.Offset += req.Limit {
				found := testutil.Must(catalog.Search(t.Context(), store, req))(t)
				for _, m := range found.Matches {
					if seen[m.Product.ID] || m.Lacks != nil {
						t.Fatalf("%s: %s is repeated or lacks %q", text, m.Product.Title, m.Lacks)
					}
					seen[m.Product.ID] = true
				}
				more = found.More
			}
			testutil.Equal(t, text, 50, len(seen))
		}
	})
}

func TestCallsToABackendWithNoIndex(t *testing.T) {
	store := testutil.Must(memory.New(memory.Data{Products: parseShop(sportShop)}))(t)
	for text, want := range map[string]int{
		"snowboards": 1, "waterproof jacket": 1, "red shoes": 1, "Burton snowboards": 1, "snowboards under $500": 1, "cheapest skis": 1,
		"snowboards under 500": 2, "snowboards not Burton": 2, "snowboards under $200": 2,
	} {
		backend := &unindexed{Products: store.Products}
		ask(t, backend, text)
		testutil.Equal(t, text, want, backend.calls)
	}
}

func TestOnShopify(t *testing.T) {
	store := fakeshopify.Store(t, memory.Data{Shop: catalog.Shop{URL: "https://acme.example"}, Products: parseShop(sportShop)})
	for text, want := range map[string]string{
		"snowboard under 400": "custom feather chopper", "158 snowboard": "custom", "Air Max 90": "airmax", "skis": "sir front",
		"blue gloves": "mitt", "gloves without leather": "liner", "Not Your Average Tee": "average", "Burton snowboards for women": "feather",
	} {
		testutil.Equal(t, text, sorted(want), sorted(fullMatches(ask(t, store.Catalog(), text))))
	}
}

// Whatever is typed, a search answers, and its matches are in order and within the limit.
func TestAnySentenceIsAnswered(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	parts := strings.Split(`not|no|under|over|between|and|or|to|from|size|in|for|by|my|wife|max|a|hundred|k|$|€|us|<|=|+|-|,|.|/|"|'s|½|&|(|0|000|5|1.5|158|cm|99999999999999999999|`+
		"'|%|off|x|w|32|waist|the|s|longer|than|half|she's|year|old|i|have|need|it|with|free|but|any|dog|bag|shoes|blak|"+
		"black|light|navy|xl|m|t|shirt|ski|boots|set|Burton|Bell|on|sale|cheapest|new|kids|color|赤|\xff|\u0301|ﷺ", "|")
	onBothBackends(t, parseShop(sportShop), func(t *testing.T, store catalog.Products) {
		for range 3000 {
			var text string
			for range 1 + random.IntN(1+random.IntN(4)*random.IntN(30)+6) {
				text += parts[random.IntN(len(parts))] + " "[:min(1, random.IntN(5))]
			}
			found := ask(t, store, text)
			if !slices.IsSortedFunc(found.Matches, func(a, b catalog.Match) int { return min(1, len(a.Lacks)) - min(1, len(b.Lacks)) }) || len(found.Matches) > 10 {
				t.Fatalf("%q gave %s", text, summary(found))
			}
		}
	})
}
