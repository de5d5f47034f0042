package support_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

type lookupResult struct {
	Products []struct {
		ProductID, Handle, Title, Note string
		Lacks                          []string
		Available                      bool
		Inventory                      *int
		Variants                       []struct{ ID, Title string }
		VariantsNotShown               int
	}
	HasMore        bool
	Notes, Applied []string
	InStockInstead map[string][]string
}

// find returns the handles that a lookup gives, in order. A near miss has a ~ after it.
func (b *bot) find(args any) string {
	b.t.Helper()
	return b.handles(call[string](b, "product_lookup", args))
}

func (b *bot) handles(text string) string {
	b.t.Helper()
	if text == "No products found." {
		return ""
	}
	var handles []string
	for _, p := range decode[lookupResult](b.t, text).Products {
		handles = append(handles, p.Handle+strings.Repeat("~", min(1, len(p.Lacks))))
	}
	if handles == nil {
		b.t.Errorf("got %s, want the fixed text for no products", text)
	}
	return strings.Join(handles, " ")
}

func TestProductLookup(t *testing.T) {
	const bestSelling = "wool-hat sun-hat trail-jacket cafe-mug чайник iron-pan"
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		for _, tt := range []struct{ reason, args, want string }{
			{"no arguments", `{}`, bestSelling},
			{"general, as a bare string", `{"primarySearchCriteria":"general","sortBy":"","productLimit":"2"}`, "wool-hat sun-hat"},
			{"a collection's title", `{"primarySearchCriteria":["collection"],"productCollection":"HATS"}`, "wool-hat sun-hat"},
			{"in the singular", `{"productCollection":"hat"}`, "wool-hat sun-hat"},
			{"a category that is no collection", `{"productCollection":"jackets"}`, "trail-jacket"},
			{"nor anything else", `{"productCollection":"submarines"}`, ""},
			{"a SKU in any case", `{"primarySearchCriteria":["sku"],"sku":" ac-41"}`, "cafe-mug"},
			{"a SKU wins over a wrong name", `{"sku":"AC-41","attributes":"productName:teacup"}`, "cafe-mug"},
			{"an unknown SKU", `{"primarySearchCriteria":["sku"],"sku":"AC-999"}`, ""},
			{"a UPC for an EAN", `{"primarySearchCriteria":["barcode"],"barcode":"012345678905"}`, "trail-jacket"},
			{"an unknown barcode", `{"barcode":"4006381333931"}`, ""},
			{"a name", `{"primarySearchCriteria":["productName"],"attributes":"productName:wool hat","productLimit":1}`, "wool-hat"},
			{"a name with no key", `{"attributes":"12\" pan"}`, "iron-pan"},
			{"an unknown name", `{"attributes":"productName:submarine"}`, ""},
			{"a kind, and a word that it lacks", `{"attributes":"productName:jacket with bluetooth"}`, "trail-jacket~"},
			{"a word more than the title", `{"attributes":"productName:Trail Jacket Pro"}`, "trail-jacket~"},
			{"a type", `{"primarySearchCriteria":["productType"],"attributes":"productType:hat"}`, "wool-hat sun-hat"},
			{"a feature", `{"attributes":"features:waterproof"}`, "trail-jacket"},
			{"a brand", `{"primarySearchCriteria":["attributes"],"attributes":"brand:kiln"}`, "cafe-mug"},
			{"a material", `{"attributes":"productType:hat, material:wool"}`, "wool-hat sun-hat~"},
			{"a trait that no product states", `{"attributes":"productType:jacket, gender:women"}`, "trail-jacket~"},
			{"the closest comes first", `{"attributes":"productType:hat, material:wool, style:casual"}`, "wool-hat~ sun-hat~"},
			{"a material alone", `{"attributes":"material:velvet"}`, ""},
			{"a color that none has", `{"attributes":"productType:jacket, color:orange"}`, "trail-jacket~"},
			{"a color alone", `{"attributes":"color:orange"}`, ""},
			{"a brand is firm", `{"attributes":"productType:jacket, brand:kiln"}`, ""},
			{"a feature that it lacks", `{"attributes":"productType:jacket, features:bluetooth"}`, "trail-jacket~"},
			{"a named product, in a color that it lacks", `{"attributes":"productName:trail jacket, color:orange"}`, "trail-jacket~"},
			{"pairs with no commas", `{"attributes":"color:purple size:M"}`, "trail-jacket"},
			{"with equals signs", `{"attributes":"productType=hat, material=wool"}`, "wool-hat sun-hat~"},
			{"either color", `{"attributes":"productType:jacket, color:orange or purple"}`, "trail-jacket"},
			{"keys that are left open", `{"attributes":"productType:jacket, color:any, size:N/A"}`, "trail-jacket"},
			{"nothing is free", `{"attributes":"productType:hat","maxPrice":0}`, ""},
			{"with no other condition", `{"maxPrice":0}`, ""},
			{"a SKU that is too dear", `{"sku":"AC-41","maxPrice":1}`, ""},
			{"a collection, in a sentence", `{"productCollection":"the outerwear collection"}`, "trail-jacket"},
			{"one that every store has", `{"productCollection":"New Arrivals","productLimit":2}`, "чайник iron-pan"},
			{"a title for a handle", `{"productHandles":["Trail Jacket"]}`, "trail-jacket"},
			{"a stray key beside a search", `{"query":"hat","attributes":"productType:hat"}`, "wool-hat sun-hat"},
			{"bounds are inclusive, in major units", `{"primarySearchCriteria":["price"],"minPrice":14.5,"maxPrice":24,"sortBy":"price_low"}`, "cafe-mug sun-hat wool-hat"},
			{"bounds between cents", `{"minPrice":14.501,"maxPrice":23.999}`, "sun-hat"},
			{"a huge bound", `{"maxPrice":1e30}`, bestSelling},
			{"the store's own currency", `{"maxPrice":15,"priceCurrency":"usd"}`, "cafe-mug"},
			{"one variant must meet every condition", `{"attributes":"color:purple","maxPrice":120}`, ""},
			{"handles, in their order", `{"productHandles":["sun-hat","nope","https://acme.example/products/cafe-mug","sun-hat"]}`, "sun-hat cafe-mug"},
			{"an unknown handle", `{"productHandles":["nope"]}`, ""},
			{"handles, sorted and filtered", `{"productHandles":["wool-hat","sun-hat","cafe-mug"],"sortBy":"price_low","availability":"in_stock"}`, "cafe-mug wool-hat"},
			{"relevance", `{"attributes":"productName:sun hat","sortBy":"relevance","productLimit":1}`, "sun-hat"},
			{"best selling", `{"sortBy":"best_selling","availability":"all"}`, bestSelling},
			{"newest", `{"sortBy":"newest","productLimit":2}`, "чайник iron-pan"},
			{"dearest", `{"sortBy":"price_high","productLimit":2}`, "trail-jacket iron-pan"},
			{"in stock", `{"productCollection":"hats","availability":"in_stock"}`, "wool-hat"},
			{"available", `{"productCollection":"hats","availability":"available"}`, "wool-hat"},
			{"out of stock", `{"productCollection":"hats","availability":"out_of_stock"}`, "sun-hat"},
			{"unavailable", `{"productCollection":"hats","availability":"unavailable"}`, "sun-hat"},
			{"related", `{"primarySearchCriteria":["related"],"productHandles":["wool-hat"]}`, "sun-hat"},
			{"similar", `{"sortBy":"similar","attributes":"productName:sun hat"}`, "wool-hat"},
			{"similar to nothing named", `{"sortBy":"similar","productCollection":"hats"}`, "wool-hat sun-hat"},
			{"complementary", `{"primarySearchCriteria":["complementary"],"sku":"AC-21","maxPrice":40,"sortBy":"price_low"}`, "cafe-mug чайник"},
			{"complementary, as a sort", `{"sortBy":"complementary","productHandles":"wool-hat","productCollection":"Outerwear"}`, "trail-jacket"},
			{"complementary, of a type", `{"primarySearchCriteria":"complementary","productHandles":"wool-hat","attributes":"productType:mug"}`, "cafe-mug"},
		} {
			testutil.Equal(t, tt.reason, tt.want, b.find(tt.args))
		}
		for args, want := range map[string]string{
			`{"maxPrice":50,"priceCurrency":"EUR"}`:      "cannot price in EUR: its prices are in USD",
			`{"priceCurrency":"dollars"}`:                "not a currency code",
			`{"minPrice":5,"maxPrice":4}`:                "above maxPrice",
			`{"attributes":"skipProducts:some"}`:         "whole number",
			`{"attributes":{"color":{"name":"purple"}}}`: "attributes",
			`{"query":"hat","maxPrice":50}`:              "in attributes",
			`{"productName":"hat"}`:                      "in attributes",
			`{"waterproof":true}`:                        "in attributes",
			`{"productLimit":0}`:                         "productLimit",
		} {
			testutil.Contains(t, b.failure("product_lookup", args), want)
		}
		for args, want := range map[string]string{
			`{"attributes":"productType:shell"}`:                "another kind of product",
			`{"priceCurrency":"EUR"}`:                           "These prices are in USD",
			`{"waterproof":true,"maxPrice":50}`:                 "waterproof",
			`{"productHandles":["wool-hat","nope"]}`:            "nope",
			`{"attributes":"productType:jacket, gender:women"}`: "No product meets every condition",
			`{"primarySearchCriteria":["collection"]}`:          "Pass productCollection",
			`{"primarySearchCriteria":["related"]}`:             "productHandles",
		} {
			testutil.Contains(t, fmt.Sprint(call[lookupResult](b, "product_lookup", args).Notes), want)
		}
	})
}

func TestVariantStock(t *testing.T) {
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		var uncounted []string
		if b.store.Stock() == nil { // Shopify says only whether a variant can be bought
			uncounted = []string{"inventory"}
		}
		for _, attributes := range []string{
			`"productName:Trail Jacket, color:purple, size:M"`,
			`"Colour: Purple; size: medium"`,
			`{"productName":"Trail Jacket","color":"purple","size":["M","XL"],"style":null}`,
			`[{"attribute":"color","value":"purple"},{"attribute":"size","value":"M"}]`,
			`"{\"color\":\"purple\",\"size\":\"M\"}"`,
		} {
			b.wantJSON("product_lookup", `{"attributes":`+attributes+`}`, `{"hasMore":false,"products":[{
				"productId":"gid://shopify/Product/1","title":"Trail Jacket","handle":"trail-jacket","description":"A waterproof shell for wet hills.",
				"productUrl":"https://acme.example/products/trail-jacket","image":"https://acme.example/1.png","vendor":"Acme","productType":"Jackets",
				"price":"125.00","currency":"USD","available":true,"inventory":8,"options":{"Color":["Green","Purple"],"Size":["S","M"]},
				"variants":[{"id":"gid://shopify/ProductVariant/14","title":"Purple / M","options":{"Color":"Purple","Size":"M"},
					"price":"125.00","sku":"AC-14","barcode":"0012345678905","available":true,"inventory":8}]}]}`, append(uncounted, "applied")...)
		}
		for _, tt := range []struct {
			args, want string
			inventory  int
		}{
			{`{"productHandles":["trail-jacket"]}`, "true 4 ", 16},
			{`{"attributes":"color:purple, size:S"}`, "false 1 ", 0},
			{`{"attributes":"color:green, purple, size:S"}`, "true 2 ", 5},
			{`{"productHandles":["trail-jacket"],"attributes":"size:XXL"}`, "false 3 No variant has", 0},
			{`{"attributes":"productName:Trail Jacket, color:purple, size:S","availability":"in_stock"}`, "false 1 ", 0},
			{`{"productHandles":["trail-jacket"],"attributes":"color:purple, size:S","availability":"in_stock"}`, "false 1 ", 0},
			{`{"attributes":"productName:Trail Jacket, color:orange, size:M","availability":"in_stock"}`, "false 2 No variant has", 0},
		} {
			p := call[lookupResult](b, "product_lookup", tt.args).Products[0]
			testutil.Equal(t, tt.args, tt.want, fmt.Sprintf("%t %d %.14s", p.Available, len(p.Variants), p.Note))
			if uncounted == nil {
				testutil.Equal(t, tt.args, &tt.inventory, p.Inventory)
			}
		}
	})
}

func TestSharedStockIsCountedOnce(t *testing.T) {
	data, scarf := largeData(0, 0), &catalog.Product{Title: "Scarf"}
	for _, color := range []string{"Red", "Green", "Blue"} {
		scarf.Variants = append(scarf.Variants, catalog.Variant{
			Choices: []catalog.Choice{{Name: "Color", Value: color}}, Price: catalog.Money{Amount: 100, Currency: "USD"},
			Stock: new(5), SharedStock: color != "Green",
		})
	}
	data.Products = append(data.Products, scarf)
	b := newBot(t, openMemory(t, data))
	for attributes, want := range map[string]int{"scarf": 10, "color:red, blue": 5, "color:blue": 5, "color:green, blue": 10} {
		testutil.Equal(t, attributes, &want, call[lookupResult](b, "product_lookup", object{"attributes": attributes}).Products[0].Inventory)
	}
}

func TestAttributesAsPeopleSayThem(t *testing.T) {
	data := largeData(0, 0)
	for title, size := range map[string]string{"Road": "54 cm", "Track": "54.5 cm*", "Women's Coat": "Italian 42", "Men's Coat": "2XL"} {
		data.Products = append(data.Products, &catalog.Product{Title: title, Variants: []catalog.Variant{
			{Choices: []catalog.Choice{{Name: "Size", Value: size}}, Price: catalog.Money{Amount: 100, Currency: "USD"}},
		}})
	}
	b := newBot(t, openMemory(t, data))
	for attributes, want := range map[string]string{
		"size:54cm": "road", "size:54": "road", "size:54.5cm": "track", "size:5": "", "size:42": "womens-coat", "size:XXL": "mens-coat", "size:2": "",
		"gender:female": "womens-coat", "productType:coat, gender:male, style:warm": "mens-coat~ womens-coat~",
	} {
		testutil.Equal(t, attributes, want, b.find(object{"attributes": attributes}))
	}
}

func TestPriceBoundsInOtherCurrencies(t *testing.T) {
	for currency, bound := range map[string]string{"USD": "19.99", "JPY": "1999", "KWD": "1.999"} {
		data := backendtest.Data()
		data.Currency, data.Discounts, data.Products = currency, nil, nil
		for _, amount := range []int64{1998, 1999, 2000} {
			data.Products = append(data.Products, &catalog.Product{Title: fmt.Sprint(amount), Variants: []catalog.Variant{{Price: catalog.Money{Amount: amount, Currency: currency}}}})
		}
		testutil.Equal(t, currency, "1999", newBot(t, openMemory(t, data)).find(`{"minPrice":`+bound+`,"maxPrice":`+bound+`}`))
	}
}

func TestStockThatIsMarkedSoldOutIsNotCounted(t *testing.T) {
	data := backendtest.Data()
	data.Products[0].Variants[0].SoldOut = true // 5 of the jacket's 16
	type counted struct{ Inventory int }
	jacket := call[struct {
		Products []struct {
			Inventory int
			Variants  []counted
		}
	}](newBot(t, openMemory(t, data)), "product_lookup", `{"productHandles":["trail-jacket"]}`).Products[0]
	testutil.Equal(t, "the product", 11, jacket.Inventory)
	testutil.Equal(t, "the variant", false, slices.Contains(jacket.Variants, counted{5}))
}

func TestLookupAmongLookalikes(t *testing.T) {
	data := largeData(0, 0)
	add := func(title, kind string, prices map[string]int64) {
		p := &catalog.Product{Title: title, Type: kind}
		for size, amount := range prices {
			p.Variants = append(p.Variants, catalog.Variant{Choices: []catalog.Choice{{Name: "Size", Value: size}}, Price: catalog.Money{Amount: amount, Currency: "USD"}})
		}
		data.Products = append(data.Products, p)
	}
	add("Lace Dress", "Dresses", map[string]int64{"S": 1000, "M": 9000})
	add("Silk Dress", "Women's Dresses", map[string]int64{"M": 5000, "XL": 5000})
	data.Collections = nil
	data.Products[0].Variants = append(data.Products[0].Variants, catalog.Variant{Choices: []catalog.Choice{{Name: "Color", Value: "Navy"}}, Price: catalog.Money{Amount: 1000}})
	b := newBot(t, openMemory(t, data))
	testutil.Equal(t, "a shade, with nothing else to go by", "lace-dress", b.find(`{"attributes":"color:blue"}`))
	testutil.Equal(t, "by the prices shown", "silk-dress lace-dress", b.find(`{"attributes":"size:M","sortBy":"price_low"}`))
	testutil.Equal(t, "the named product, not another in that size", "lace-dress~", b.find(`{"attributes":"productName:Lace Dress, size:XL"}`))
	testutil.Contains(t, fmt.Sprint(call[lookupResult](b, "product_lookup", `{"productCollection":"dresses"}`).Notes), "Women's Dresses")
}

func TestOptionsAsPeopleSayThem(t *testing.T) {
	b := memoryBot(t)
	for _, options := range []string{"purple / medium", "Purple M", "M - Purple"} {
		args := object{"action": "add", "lineItems": []object{{"productHandle": "trail-jacket", "variantOptions": options}}}
		testutil.Contains(t, call[string](b, "manage_cart", args), "Purple / M")
	}
}

func TestModelNumber(t *testing.T) {
	data := backendtest.Data()
	data.Products[4].Description = "Model FP-300, seasoned."
	b := newBot(t, openMemory(t, data))
	testutil.Equal(t, "in a description", "iron-pan", b.find(`{"sku":"fp-300"}`))
	testutil.Equal(t, "another model", "", b.find(`{"sku":"FP-400"}`))
}

func TestNextPage(t *testing.T) {
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		const first, next = `{"sortBy":"price_low","productLimit":2}`, `{"sortBy":"price_low","productLimit":2,"isNextPage":true}`
		replica, ann, ben := newBot(t, b.store).in("ann"), b.in("ann"), b.in("ben")
		for i, step := range []struct {
			bot        *bot
			args, want string
		}{
			{ann, first, "cafe-mug sun-hat"},
			{ann, `{"productCollection":"hats","productLimit":1}`, "wool-hat"},
			{ann, `{"isNextPage":true}`, "sun-hat"}, // of the latest search
			{replica, next, "wool-hat чайник"},
			{ben, first, "cafe-mug sun-hat"},
			{ann, next, "iron-pan trail-jacket"},
			{ann, next, ""},
			{ben, `{"sortBy":"price_low","productLimit":3,"isNextPage":true}`, "wool-hat чайник iron-pan"},
			{ann, first, "cafe-mug sun-hat"},
			{ann, next, "wool-hat чайник"},
			{b.in("forgotten"), next, "wool-hat чайник"},
			{ben, `{"attributes":"productType:hat, brand:acme","productLimit":1}`, "wool-hat"},
			{ben, `{"attributes":{"brand":"acme","productType":"hat"},"isNextPage":true}`, "sun-hat"},
		} {
			testutil.Equal(t, fmt.Sprint("step ", i), step.want, step.bot.find(step.args))
		}
	})
}

func TestNextPageWithNoConversation(t *testing.T) {
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		const search = `{"sortBy":"price_low","productLimit":2`
		testutil.Contains(t, call[string](b, "product_lookup", search+`}`), "skipProducts:2")
		for range 2 { // two customers
			text := call[string](b, "product_lookup", search+`,"isNextPage":true}`)
			testutil.Equal(t, "the second page", "wool-hat чайник", b.handles(text))
			testutil.Contains(t, text, "second page", "skipProducts:4")
		}
		testutil.Equal(t, "as advised", "iron-pan trail-jacket", b.find(search+`,"isNextPage":true,"attributes":"skipProducts:4"}`))
	})
}

func TestAResultSaysWhatItApplied(t *testing.T) {
	data := backendtest.Data()
	jacket := data.Products[0]
	jacket.Variants[0].ListPrice, jacket.Variants[3].SoldOut = catalog.Money{Amount: 15000, Currency: "USD"}, true
	onEachBackend(t, data, func(t *testing.T, b *bot) {
		text := call[string](b, "product_lookup", `{"attributes":"productType:jacket, size:XL","maxPrice":200}`)
		r := decode[lookupResult](t, text)
		testutil.Contains(t, fmt.Sprint(r.Applied), "size XL", "up to $200.00")
		testutil.Equal(t, "lacks", []string{"size XL"}, r.Products[0].Lacks)
		testutil.Equal(t, "the sizes that there are", map[string][]string{"size": {"S", "M"}}, r.InStockInstead)
		testutil.Contains(t, text, `"compareAtPrice":"150.00","currency"`, `"soldOutOptions":{"Color":["Purple"]}`)
	})
}

func TestASoldOutSizeIsNotOfferedInstead(t *testing.T) {
	r := call[lookupResult](memoryBot(t), "product_lookup", `{"attributes":"productName:Trail Jacket, color:purple, size:S"}`)
	testutil.Equal(t, "the sizes in purple", []string{"M"}, r.InStockInstead["size"])
}

func TestTheAppsOwnIDsFieldsAndLinks(t *testing.T) {
	b := newBot(t, openMemory(t, memory.Data{Shop: catalog.Shop{URL: "https://acme.example"}, Products: []*catalog.Product{{
		ID: "2", Title: "Mug", URL: "/p?id=2", Fields: map[string]any{"volume": 300},
		Variants: []catalog.Variant{{ID: "20", URL: "/sku/20", Price: catalog.Money{Amount: 900, Currency: "USD"}, Fields: map[string]any{"glaze": "matte"}}},
	}}}))
	found := call[string](b, "product_lookup", `{"productHandles":["https://acme.example/p?id=2"]}`)
	testutil.Contains(t, found, `"productId":"2"`, `"id":"20"`, `"url":"https://acme.example/sku/20"`, `"fields":{"volume":300}`, `"fields":{"glaze":"matte"}`)
	added := call[string](b, "manage_cart", cartCall("add", "", `{"variantId":"20"}`))
	testutil.Contains(t, added, `"merchandise":{"id":"20"`)
	testutil.Equal(t, "a Shopify id is shown", false, strings.Contains(found+added, "gid:"))
}

func TestARareSizeThatIsSoldOut(t *testing.T) {
	data := largeData(100, 3)
	last := &data.Products[99].Variants[2]
	last.Choices[1].Value, last.SoldOut = "XXL", true
	p := call[lookupResult](newBot(t, openMemory(t, data)), "product_lookup", `{"attributes":"size:XXL"}`).Products[0]
	testutil.Equal(t, "the product", "clay-jacket-99 false [size XXL (sold out)]", fmt.Sprint(p.Handle, " ", p.Available, " ", p.Lacks))
}

func TestManyVariants(t *testing.T) {
	b := newBot(t, openMemory(t, largeData(30, 2048)))
	r := call[lookupResult](b, "product_lookup", nil)
	testutil.Equal(t, "products by default", 10, len(r.Products))
	p := r.Products[0]
	testutil.Equal(t, "variants shown and not", 2048, len(p.Variants)+p.VariantsNotShown)
	if !r.HasMore || !slices.ContainsFunc(r.Notes, func(n string) bool { return strings.Contains(n, "variantsNotShown") }) {
		t.Errorf("the result does not say what it left out: %v", r.Notes)
	}
	p = call[lookupResult](b, "product_lookup", object{"productHandles": p.Handle, "attributes": "color:c31, size:s63"}).Products[0]
	testutil.Equal(t, "the last variant, as the note advises", "c31 / s63", p.Variants[0].Title)
}
