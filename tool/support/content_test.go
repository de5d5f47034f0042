package support_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools/backend/backendtest"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

const (
	jacketID = "gid://shopify/Product/1"
	hatID    = "gid://shopify/Product/2"
	mugID    = "gid://shopify/Product/4"
)

// richData adds what only a store's own backend has.
func richData() memory.Data {
	data := backendtest.Data()
	data.Documents = append(data.Documents,
		catalog.Document{Kind: catalog.KindFAQ, Title: "How do I fix a zipper?", Text: "Rub the zipper with wax.", ProductIDs: []string{jacketID, "gone"}},
		catalog.Document{Kind: catalog.KindFAQ, Title: "Does the Trail Jacket pack small?", Text: "It folds into its pocket."},
		catalog.Document{Kind: catalog.KindFAQ, Title: "Which trail do you like?", Text: "The coast path."},
		catalog.Document{Kind: catalog.KindScenario, Title: "Broken zipper", Text: "Offer a free zipper repair.", ProductIDs: []string{jacketID}},
		catalog.Document{Kind: catalog.KindFile, Title: "Zipper manual", Text: "The zipper is size five."},
		catalog.Document{Kind: catalog.KindPage, Handle: "zippers", Title: "Our zippers", Text: "No zipper on https://acme.example/products/wool-hat."},
	)
	now := time.Now()
	data.Discounts = append(data.Discounts,
		catalog.Discount{Title: "Welcome", Code: "HELLO10", Public: true, Percent: 10, MinQuantity: 2, Ends: time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)},
		catalog.Discount{Title: "Hats", Code: "HATS5", Public: true, Amount: catalog.Money{Amount: 500, Currency: "USD"}, Collections: []string{"hats"}},
		catalog.Discount{Title: "Jacket", Percent: 20, ProductIDs: []string{jacketID}},
		catalog.Discount{Title: "Hidden jacket", Code: "VIP", Percent: 50, ProductIDs: []string{jacketID}},
		catalog.Discount{Title: "Over", Code: "OLD", Public: true, Percent: 30, Ends: now.Add(-time.Hour)},
		catalog.Discount{Title: "Coming", Code: "SOON", Public: true, Percent: 30, Starts: now.Add(time.Hour)},
	)
	data.SizeGuides = []catalog.SizeGuide{
		{ProductIDs: []string{jacketID}, Columns: []string{"Size", "Chest"}, Rows: [][]string{{"S", "88|92"}, {"M"}},
			Measurements: []catalog.Measurement{{Key: "chest", Label: "Chest", Unit: "cm"}}},
		{Collections: []string{"hats"}, Columns: []string{"Head"}, Rows: [][]string{{"58"}}},
	}
	return data
}

func TestFAQRetrieval(t *testing.T) {
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		got := call[struct {
			Pages []struct{ Title, Content, URL string }
		}](b, "faq_retrieval", `{"query":"can I send this back?"}`)
		testutil.Contains(t, fmt.Sprint(got.Pages[0]), "Refund policy", "within 30 days", "/policies/refund-policy")
		testutil.Equal(t, "an unrelated question", "No results found.", call[string](b, "faq_retrieval", `{"query":"who won the football?"}`))
		testutil.Contains(t, b.failure("faq_retrieval", `{}`), "query")
	})

	b := newBot(t, openMemory(t, richData()))
	b.wantJSON("faq_retrieval", `{"query":"zipper"}`, `{
		"scenarios":[{"title":"Broken zipper","content":"Offer a free zipper repair."}],
		"faqs":[{"question":"How do I fix a zipper?","answer":"Rub the zipper with wax."}],
		"pages":[{"title":"Our zippers","content":"No zipper on https://acme.example/products/wool-hat.","url":"https://acme.example/pages/zippers"}],
		"files":[{"title":"Zipper manual","content":"The zipper is size five."}]}`, "products")
	linked := call[lookupResult](b, "faq_retrieval", `{"query":"zipper"}`).Products
	testutil.Equal(t, "linked products", 2, len(linked))
	testutil.Contains(t, fmt.Sprint(linked), jacketID, hatID)
}

func TestProductFAQs(t *testing.T) {
	b := newBot(t, openMemory(t, richData()))
	const own, mention = `{"question":"How do I fix a zipper?","answer":"Rub the zipper with wax."}`, `{"question":"Does the Trail Jacket pack small?","answer":"It folds into its pocket."}`
	for args, want := range map[string]string{
		`{"productId":"` + jacketID + `"}`:                                   own,
		`{"productId":"` + jacketID + `","productUrl":"/products/wool-hat"}`: own,
		`{"productId":"` + jacketID + `","productTitle":"trail jacket"}`:     own + "," + mention,
	} {
		b.wantJSON("product_faq_lookup", args, `{"productFaqs":[`+want+`]}`, "product")
		testutil.Contains(t, call[string](b, "product_faq_lookup", args), "A waterproof shell")
	}
	testutil.Equal(t, "an unknown product", "No product FAQs found.", call[string](b, "product_faq_lookup", `{"productId":"gid://shopify/Product/99","productUrl":"/products/trail-jacket"}`))
	testutil.Contains(t, call[string](b, "product_faq_lookup", object{"productId": hatID}), `"productFaqs":[]`, "No product FAQs found.", `"title":"Wool Hat"`, `"description":`)
}

func TestAProductsOwnContent(t *testing.T) {
	data := richData()
	jacket := data.Products[0]
	jacket.FAQs = []catalog.Document{{Title: "Is it lined?", Text: "With mesh."}}
	jacket.SizeChart = &catalog.SizeGuide{Columns: []string{"Sleeve"}, Rows: [][]string{{"62"}}}
	jacket.Fields = map[string]any{"care": "wash cold"}
	b := newBot(t, openMemory(t, data))
	testutil.Contains(t, call[string](b, "product_faq_lookup", object{"productId": jacketID}), `[{"question":"Is it lined?","answer":"With mesh."},{"question":"How do I fix`, `"fields":{"care":"wash cold"}`)
	b.wantJSON("size_guide_lookup", `{"productId":"`+jacketID+`"}`, `{"sizeChart":"| Sleeve |\n| --- |\n| 62 |"}`)
}

func TestListAllShortensCollections(t *testing.T) {
	data := largeData(0, 0)
	for i := range 120 {
		data.Collections = append(data.Collections, catalog.Collection{Title: fmt.Sprint("Shelf ", i), Description: strings.Repeat("Fine goods. ", 50)})
	}
	got := call[struct {
		Collections []object
		Note        string
	}](newBot(t, openMemory(t, data)), "collection_lookup", `{"listAll":true}`)
	testutil.Equal(t, "collections", 120, len(got.Collections))
	testutil.Contains(t, got.Note, "left out for length")
}

func TestCollections(t *testing.T) {
	data := backendtest.Data()
	data.Collections[0].Description, data.Collections[0].Image.URL = "For summer and winter.", "https://acme.example/hats.png"
	for i := range 12 {
		data.Collections = append(data.Collections, catalog.Collection{Title: fmt.Sprint("Shelf ", i)})
	}
	onEachBackend(t, data, func(t *testing.T, b *bot) {
		for _, args := range []string{`{"query":"hat"}`, `{"query":"summer","includeProducts":true}`} {
			b.wantJSON("collection_lookup", args, `{"collections":[{"title":"Hats","description":"For summer and winter.",
				"image":"https://acme.example/hats.png","collectionId":"gid://shopify/Collection/1","url":"https://acme.example/collections/hats"}]}`)
		}
		testutil.Equal(t, "no match", "No collections found.", call[string](b, "collection_lookup", `{"query":"boats"}`))
		for args, want := range map[string]string{
			`{}`:                               "10 5 more not shown. Raise limit to get them.",
			`{"query":"shelf","limit":3}`:      "3 9 more not shown. Raise limit to get them.",
			`{"query":"boats","listAll":true}`: "15 ",
		} {
			got := call[struct {
				Collections []object
				Note        string
			}](b, "collection_lookup", args)
			testutil.Equal(t, args, want, fmt.Sprint(len(got.Collections), " ", got.Note))
		}
	})
}

func (b *bot) discounts(args string) string {
	b.t.Helper()
	text := call[string](b, "discount_lookup", args)
	if text == "No discounts found." {
		return ""
	}
	var titles []string
	for _, d := range decode[struct{ Discounts []struct{ Title string } }](b.t, text).Discounts {
		titles = append(titles, d.Title)
	}
	return strings.Join(titles, ", ")
}

func TestDiscounts(t *testing.T) {
	onEachBackend(t, backendtest.Data(), func(t *testing.T, b *bot) {
		testutil.Equal(t, "general offers", "Free shipping over $200", b.discounts(`{}`))
		testutil.Equal(t, "a code that is named", "Staff", b.discounts(`{"codes":["staff40"]}`))
	})

	b := newBot(t, openMemory(t, richData()))
	const general = "Welcome, Free shipping over $200"
	for args, want := range map[string]string{
		`{}`:                                  general + ", Jacket, Hats",
		`{"codes":[""]}`:                      general + ", Jacket, Hats",
		`{"productIds":["` + jacketID + `"]}`: "Jacket, " + general,
		`{"productIds":["` + mugID + `"]}`:    general,
		`{"productTitles":["wool hat"]}`:      "Hats, " + general,
		`{"productTitles":["Rain Jacket"]}`:   general,
		`{"collectionTitles":["Hats"]}`:       "Hats, " + general,
		`{"codes":[" vip "]}`:                 "Hidden jacket",
		`{"codes":["STAFF","OLD","SOON"]}`:    "",
	} {
		testutil.Equal(t, args, want, b.discounts(args))
	}
	testutil.Contains(t, b.failure("discount_lookup", object{"productTitles": []string{strings.Repeat("hat ", 1001)}}), "pass productIds")
	b.wantJSON("discount_lookup", `{"codes":["HATS5","HELLO10"]}`, `{"discounts":[
		{"title":"Welcome","codes":["HELLO10"],"automatic":false,"benefits":{"percentOff":10},"requirements":{"minQuantity":2},"endsAt":"2999-01-01T00:00:00Z"},
		{"title":"Hats","codes":["HATS5"],"automatic":false,"benefits":{"amountOff":"5.00"},"requirements":{"collections":["hats"]},"currency":"USD"}]}`)
}

func TestCodeGuesses(t *testing.T) {
	b := memoryBot(t)
	const staff = `{"codes":["STAFF40"]}`
	tryTwenty := func(b *bot) {
		testutil.Equal(t, "a known code, which does not count", "Staff", b.discounts(staff))
		testutil.Equal(t, "unknown codes", "", b.discounts(`{"codes":["`+strings.Join(strings.Split("abcdefghijklmnopqrst", ""), `","`)+`"]}`))
	}
	tryTwenty(b.in("eve"))
	testutil.Contains(t, b.in("eve").failure("discount_lookup", staff), "Too many unknown codes")
	testutil.Equal(t, "public offers stay open", "Free shipping over $200", b.in("eve").discounts(`{}`))
	testutil.Contains(t, b.in("eve").failure("discount_lookup", `{"codes":["STAFF41"]}`), "Too many unknown codes")
	for chat := range 20 { // other customers lose nothing, however many have guessed
		tryTwenty(b.in(fmt.Sprint(chat)))
	}
}

func TestSizeGuide(t *testing.T) {
	b := newBot(t, openMemory(t, richData()))
	const chart = `"sizeChart":"| Size | Chest |\n| --- | --- |\n| S | 88\\|92 |\n| M |  |","measurementFields":[{"key":"chest","label":"Chest","unit":"cm"}]`
	for _, intent := range []string{"", "fit_recommendation", "show_chart", "dimensions"} {
		b.wantJSON("size_guide_lookup", `{"productId":"`+jacketID+`","intent":"`+intent+`","customerMeasurements":{}}`, `{`+chart+`}`)
	}
	const measured = `"customerMeasurements":{"chest":90.5,"height":"6 ft"}`
	b.wantJSON("size_guide_lookup", `{"productId":"`+jacketID+`",`+measured+`}`, `{`+chart+`,`+measured+`}`)
	b.wantJSON("size_guide_lookup", `{"productId":"`+hatID+`"}`, `{"sizeChart":"| Head |\n| --- |\n| 58 |"}`)
	for args, want := range map[string]string{
		`{}`:                            "No productId provided. Use product_lookup first.",
		`{"productId":""}`:              "No productId provided. Use product_lookup first.",
		`{"productId":"` + mugID + `"}`: "Size guide not found for this product.",
		`{"productId":"nope"}`:          "Size guide not found for this product.",
	} {
		testutil.Equal(t, args, want, b.failure("size_guide_lookup", args))
	}
}
