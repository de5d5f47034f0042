package catalogfile_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

const (
	googleCSV = `id,item_group_id,title,description,link,image_link,additional_image_link,brand,product_type,size,material,availability,price,sale_price,gtin,shipping_weight
B1,G7,Deck Shoe - 8,Hand sewn.,https://s.example/8,https://s.example/8.jpg,"https://s.example/w_9,h_9/a.jpg,https://s.example/b.jpg",Pell,Men > Shoes,8,Suede,in_stock,120.00 USD,90.00 USD,4006381333931,1.5 kg
B2,G7,Deck Shoe - 9,,https://s.example/9,,,,,9,Suede,out_of_stock,120.00 USD,,,
17,,Mug & Lid,,javascript:x(),,,,,,,preorder,8.50 USD,0.00 USD,,
`
	googleRSS = `<?xml version="1.0" encoding="ISO-8859-1"?>
<rss xmlns:g="http://base.google.com/ns/1.0" xmlns:x="urn:other"><channel><title>Shop</title><link>https://s.example</link>
<item><g:id>B1</g:id><g:item_group_id>G7</g:item_group_id><title>Other</title><g:title>Deck Shoe - 8</g:title><x:price>150</x:price>
<g:shipping><g:price>5.00 USD</g:price></g:shipping><description><![CDATA[<p>Hand sewn.</p>]]></description><link>https://s.example/8</link>
<g:price>120.00 USD</g:price><g:sale_price>90.00 USD</g:sale_price><g:availability>in stock</g:availability>
<g:image_link>https://s.example/8.jpg</g:image_link><g:additional_image_link>https://s.example/w_9,h_9/a.jpg</g:additional_image_link>
<g:additional_image_link>https://s.example/b.jpg</g:additional_image_link><g:brand>Pell</g:brand><g:product_type>Men &gt; Shoes</g:product_type>
<g:size>8</g:size><g:material>Suede</g:material><g:gtin>4006381333931</g:gtin><g:shipping_weight>1500 g</g:shipping_weight></item>
<item><g:id>B2</g:id><g:item_group_id>G7</g:item_group_id><title>Deck&nbsp;Shoe - 9</title><link>https://s.example/9</link>
<g:size>9</g:size><g:material>Suede</g:material><g:price>120.00 USD</g:price><g:availability>out of stock</g:availability></item>
<item><g:id>17</g:id><title>Mug &amp; Lid</title>
<g:price>8.50 USD</g:price><g:availability>preorder</g:availability>
</item>
</channel></rss>
`
	wooCSV = `ID,Type,SKU,Name,Published,Visibility in catalog,Short description,In stock?,Stock,Backorders allowed?,Weight (kg),Sale price,Regular price,Categories,Images,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 1 visible
3,variation,AP-S,Apron - S,1,visible,,0,0,0,,,30,,https://s.example/s.jpg,AP,Size,S,
2,variable,AP,Apron,1,visible,Linen.\nWashable.,1,6,notify,.25,,,"Kitchen > Pots\, pans, Gifts","https://s.example/a.jpg, https://s.example/b.jpg",,Size,"S, L, XL",1
4,variation,,Apron - L,1,visible,,1,parent,0,,29,34,,,id:2,Size,L,
5,variation,,Apron - XL,0,visible,,1,,0,,,34,,,id:2,Size,XL,
6,"simple, downloadable, virtual",,Recipes,1,search,,backorder,,0,,,5,,,,Supplier,Acme,0
7,simple,,Draft,'-1,visible,,1,,0,,,9,,,,,,
8,simple,,Pending,2,visible,,1,,0,,,9,,,,,,
9,simple,,Hidden,1,hidden,,1,,0,,,9,,,,,,
10,simple,,Priceless,1,visible,,1,,0,,,,,,,,,
11,external,,Elsewhere,1,visible,,1,,0,,,9,,,,,,
12,subscription,,Monthly,1,visible,,1,,0,,,9,,,,,,
`
)

var googleAtom = strings.NewReplacer(
	"<rss ", `<feed xmlns="http://www.w3.org/2005/Atom" `, "<channel>", "", "</channel></rss>", "</feed>",
	"<item>", `<entry><id>tag:1</id><published>2026-01-01T00:00:00Z</published><link rel="self" href="https://s.example/self"/>`,
	"</item>", "</entry>", "description>", "summary>", "<link>", `<link href="`, "</link>", `"/>`,
).Replace(googleRSS)

func TestGoogle(t *testing.T) {
	want := []*catalog.Product{{
		ID: "G7", Handle: "deck-shoe", Title: "Deck Shoe", Description: "Hand sewn.", URL: "https://s.example/8",
		Vendor: "Pell", Type: "Shoes", Category: "Men > Shoes", Tags: []string{"Men"}, Fields: map[string]any{"material": "Suede"},
		Images:  []catalog.Image{{URL: "https://s.example/8.jpg"}, {URL: "https://s.example/w_9,h_9/a.jpg"}, {URL: "https://s.example/b.jpg"}},
		Options: []catalog.Option{{Name: "Size", Values: []string{"8", "9"}}},
		Variants: []catalog.Variant{{
			ID: "B1", Title: "8", Choices: size("8"), Price: usd(9000), ListPrice: usd(12000), Barcode: "4006381333931", Grams: 1500,
			URL: "https://s.example/8", Image: catalog.Image{URL: "https://s.example/8.jpg"},
		}, {ID: "B2", Title: "9", Choices: size("9"), Price: usd(12000), URL: "https://s.example/9", SoldOut: true}},
	}, {
		ID: "17", Handle: "mug-lid", Title: "Mug & Lid",
		Variants: []catalog.Variant{{ID: "17", Price: usd(850), Stock: new(0), Backorder: true, Fields: map[string]any{"availability": "preorder"}}},
	}}
	var zipped bytes.Buffer
	z := gzip.NewWriter(&zipped)
	testutil.Must(z.Write([]byte(googleRSS)))(t)
	testutil.Check(t, z.Close())
	header, rows, _ := strings.Cut(googleCSV, "\n")
	for name, file := range map[string]string{
		"CSV": googleCSV, "RSS": googleRSS, "Atom": googleAtom, "gzip": zipped.String(),
		"TSV":                strings.NewReplacer(",h_9", ",h_9", "jpg,https", "jpg,https", ",", "\t").Replace(googleCSV),
		"names with spaces":  strings.ReplaceAll(header, "_", " ") + "\n" + rows,
		"names with g:":      "g:" + strings.ReplaceAll(header, ",", ",g:") + "\n" + rows,
		"a row for a group":  googleCSV + "G7,,Deck Shoe,,,,,,,,,in_stock,120.00 USD,,,\n",
		"values typed apart": strings.Replace(googleCSV, "9,Suede", "9,SUEDE.", 1),
		"a price of zero":    googleCSV + "Q,,Ask Us,,,,,,,,,in_stock,0.00 USD,,,\n",
	} {
		t.Run(name, func(t *testing.T) { testutil.Equal(t, "products", want, read(t, file, "USD")) })
	}
}

func TestWooCommerce(t *testing.T) {
	testutil.Equal(t, "products", []*catalog.Product{{
		ID: "2", Handle: "apron", Title: "Apron", Description: "Linen.\nWashable.",
		Type: "Pots, pans", Category: "Kitchen > Pots, pans", Tags: []string{"Kitchen", "Gifts"},
		Images:  []catalog.Image{{URL: "https://s.example/a.jpg"}, {URL: "https://s.example/b.jpg"}, {URL: "https://s.example/s.jpg"}},
		Options: []catalog.Option{{Name: "Size", Values: []string{"S", "L"}}},
		Variants: []catalog.Variant{
			{ID: "3", SKU: "AP-S", Title: "S", Choices: size("S"), Price: usd(3000), Grams: 250, Stock: new(0), SoldOut: true, Image: catalog.Image{URL: "https://s.example/s.jpg"}},
			{ID: "4", Title: "L", Choices: size("L"), Price: usd(2900), ListPrice: usd(3400), Grams: 250, Stock: new(6), SharedStock: true, Backorder: true},
		},
	}, {
		ID: "6", Handle: "recipes", Title: "Recipes",
		Variants: []catalog.Variant{{ID: "6", Price: usd(500), Digital: true, Stock: new(0), Backorder: true, Fields: map[string]any{"availability": "backorder"}}},
	}}, read(t, wooCSV, "USD"))
	testutil.Equal(t, "products", read(t, wooCSV, "USD"), read(t, strings.Replace(wooCSV, "\n2,", "\n2.0,", 1), "USD"))
	testutil.Equal(t, "products", read(t, wooCSV, "USD"), read(t, strings.Replace(wooCSV, "'-1", "−1.0", 1), "USD"))
}

func TestFlagsSavedWithDecimals(t *testing.T) {
	const header = "ID;Name;Regular price;In stock?;Stock;Backorders allowed?;Attribute 1 name;Attribute 1 value(s);Attribute 1 visible;Active\n"
	want := read(t, header+"1;Cap;9;1;2;0;Fabric;Wool;1;1\n2;Hat;9;0;0;1;Supplier;Acme;0;1\n", "USD")
	testutil.Equal(t, "the visible attribute", map[string]any{"Fabric": "Wool"}, want[0].Fields)
	for _, decimals := range []string{".0", ",00"} {
		rows := strings.ReplaceAll("1;Cap;9;1#;2;0#;Fabric;Wool;1#;1#\n2;Hat;9;0#;0;1#;Supplier;Acme;0#;1#\n", "#", decimals)
		testutil.Equal(t, "with "+decimals, want, read(t, header+rows, "USD"))
	}
}

func TestVariationsShareTheirParentsStock(t *testing.T) {
	products := read(t, `ID,Type,Name,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)
1,variable,Cap,3,,,Size,"S, M, L"
2,variation,Cap - S,parent,9,id:1,Size,S
3,variation,Cap - M,,9,id:1,Size,M
4,variation,Cap - L,2,9,id:1,Size,L
`, "USD")
	store := testutil.Must(memory.New(memory.Data{Products: products}))(t)
	twoOfEach := cart.Add(cart.Entry{VariantID: "2", Quantity: 2}, cart.Entry{VariantID: "3", Quantity: 2}, cart.Entry{VariantID: "4", Quantity: 2})
	testutil.Equal(t, "units in the cart", 5, testutil.Must(store.CartService().Edit(t.Context(), "", twoOfEach))(t).Count())

	testutil.Check(t, store.Stock().Commit(t.Context(), "sale", []stock.Line{{VariantID: "2", Quantity: 3}}))
	testutil.Equal(t, "units in the cart", 2, testutil.Must(store.CartService().Edit(t.Context(), "", twoOfEach))(t).Count())
}

// offers lists each variant as a shopper would meet it.
func offers(t *testing.T, products []*catalog.Product) (lines []string) {
	t.Helper()
	testutil.Must(memory.New(memory.Data{Products: products}))(t)
	for _, p := range products {
		for _, v := range p.Variants {
			lines = append(lines, fmt.Sprint(p.Handle, " ", v.ID, " [", v.Title, "] ", v.Price, " ", v.Available()))
		}
	}
	return lines
}

func TestHandlesAreUnique(t *testing.T) {
	file := "id,title,price,link\na.1,Mug,1,\na-1,Mug,1,\ncap,Hat,1,\n7,Cap,1,\nbag,Bag,1,\n"
	testutil.Equal(t, "offers", []string{"mug-a-1 a.1 [] $1.00 true", "mug-a-1-1 a-1 [] $1.00 true", "hat cap [] $1.00 true", "cap-7 7 [] $1.00 true", "bag bag [] $1.00 true"},
		offers(t, read(t, file, "USD")))
}

func TestRealFeeds(t *testing.T) {
	load := func(name, currency string) []*catalog.Product {
		return testutil.Must(catalogfile.Load(refdata.Path(t, "data/"+name), currency))(t)
	}
	table, rss := offers(t, load("feeds/google-aed.csv", "AED")), offers(t, load("feeds/rss-aed.xml", "AED"))
	testutil.Equal(t, "offers", 328, len(table))
	testutil.Equal(t, "offers in RSS", table, rss)

	for name, want := range map[string][]string{
		"cases/google-feed.csv":            {"blue-mug A1 [] $20.00 false", "red-mug A2 [] $12.00 true"},
		"cases/google-feed-same-title.csv": {"blue-mug-a1 A1 [] $20.00 true", "blue-mug-a2 A2 [] $22.00 true"},
		"cases/google-feed-variants.csv": {
			"deck-shoe B1 [Tan / 8] $120.00 true", "deck-shoe B2 [Tan / 9] $90.00 false",
			"logo-tee B3 [M / B3] $25.00 true", "logo-tee B4 [M / B4] $22.00 true",
		},
		"cases/woocommerce.csv": {"blue-mug 1 [] $12.00 true", "apron 3 [S] $30.00 false", "apron 4 [L] $34.00 true"},
		"feeds/woocommerce-starter.csv": {
			"shirt woo-fashion-shirt [] $18.00 true", "shoes woo-fashion-shoes [] $18.00 true",
			"shirt-cream woo-fashion-shirt-cream [] $25.00 false", "jacket woo-fashion-jacket [] $25.00 true",
			"shirt-green woo-fashion-shirt-green [] $20.00 true", "hat woo-fashion-hat [] $12.00 true",
		},
	} {
		testutil.Equal(t, name, want, offers(t, load(name, "USD")))
	}
}

func TestFeedsAsShopsWriteThem(t *testing.T) {
	products := read(t, "id\ttitle\tdescription\tlink\tprice\tavailability\tshipping_weight\tsubscription_cost\n"+
		"A\t\"Big\" Mug &amp; Lid\t\"Never closed\thttps://s.example/?a=1&amp;b=2&copy=3\t5,50 USD\tin stock\t1.250 kg\t\n"+
		"B\tPan\tIt is 12\"\t\t9 USD\tin stock\t2 pounds\t\n"+
		"C\tPhone\t\t\t50 USD\tin stock\t\tmonth:12:35.00 USD\n"+
		"D\tGone\t\t\t\tout of stock\t\t\n", "USD")
	testutil.Equal(t, "offers", []string{"big-mug-lid A [] $5.50 true", "pan B [] $9.00 true"}, offers(t, products))
	mug := products[0]
	testutil.Equal(t, "title, link and weights", []any{`"Big" Mug & Lid`, "https://s.example/?a=1&b=2&copy=3", 1250, 907}, []any{mug.Title, mug.URL, mug.Variants[0].Grams, products[1].Variants[0].Grams})
}
