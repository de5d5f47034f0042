package catalogfile_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/internal/refdata"
	"github.com/storetools/storetools/internal/testutil"
)

const (
	oldHeader = "Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Variant SKU,Variant Grams,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Variant Requires Shipping,Variant Barcode,Image Src,Image Position,Variant Image,Status\n"
	newHeader = "URL handle,Title,Description,Vendor,Type,Tags,Published on online store,Option1 name,Option1 value,SKU,Weight value (grams),Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,Compare-at price,Requires shipping,Barcode,Product image URL,Image position,Variant image URL,Status\n"

	hatSmall = "béret,Béret,\"<p>Warm.</p>\n<script>x()</script>Soft.\",Acme,Hats,\"wool, red\",true,Size,S,'007,1200,shopify,-2,continue,1024.50,1100.00,true,4006381333931,/b.jpg,2,,active\n"
	hatLarge = "béret,,,,,,,,L,,,shopify,,deny,30.00,30.00,true,,,,/a.jpg,\n"
	hatImage = "béret,,,,,,,,,,,,,,,,,,/a.jpg,1,,\n"
	guide    = "guide,12in Guide,,,,,true,Title,Default Title,,0.0,,0,deny,0.00,,false,,,,,active\n"
	notSold  = "draft,Draft,,,,,true,,,,,,,,,,,,,,,draft\nhidden,Hidden,,,,,false,,,,,,,,5.00,,,,,,,active\n"

	sampleCSV = oldHeader + hatSmall + hatLarge + hatImage + guide + notSold

	storefrontJSON = `{"products": [
{"id": 9007199254740993, "handle": "hat", "title": "Hat", "tags": ["wool", "red"], "created_at": "2026-01-02T03:04:05+02:00",
 "options": [{"name": "Size"}], "images": [{"id": 5, "src": "/a.jpg"}], "variants": [
  {"id": 11, "option1": "S", "price": "24.00", "available": false, "featured_image": {"src": "/a.jpg"}},
  {"id": 12, "option1": "L", "price": 25, "compare_at_price": "30.00", "available": true}]}]}`
	adminJSON = `[
{"id": 9007199254740993, "handle": "hat", "title": "Hat", "tags": "wool, red", "created_at": "2026-01-02 01:04:05 +0000",
 "options": [{"name": "Size"}], "images": [{"id": 5, "src": "/a.jpg"}], "variants": [
  {"id": 11, "option1": "S", "price": "24.00", "inventory_management": "shopify", "inventory_quantity": 0, "image_id": 5},
  {"id": 12, "option1": "L", "price": "25.00", "compare_at_price": "30.00", "inventory_management": null, "inventory_quantity": 0}]},
{"id": 2, "title": "Unpublished", "published_at": null}, {"id": 3, "title": "Archived", "status": "archived"}]`
)

func usd(cents int64) catalog.Money { return catalog.Money{Amount: cents, Currency: "USD"} }

func read(t *testing.T, file, currency string) []*catalog.Product {
	t.Helper()
	return testutil.Must(catalogfile.Read(strings.NewReader(file), currency))(t)
}

func size(value string) []catalog.Choice { return []catalog.Choice{{Name: "Size", Value: value}} }

func TestCSV(t *testing.T) {
	want := []*catalog.Product{{
		ID: catalog.StableID("Product", "béret"), Handle: "béret", Title: "Béret", Description: "Warm.\nSoft.",
		Vendor: "Acme", Type: "Hats", Tags: []string{"wool", "red"},
		Images:  []catalog.Image{{URL: "/a.jpg"}, {URL: "/b.jpg"}},
		Options: []catalog.Option{{Name: "Size", Values: []string{"S", "L"}}},
		Variants: []catalog.Variant{{
			ID: catalog.StableID("ProductVariant", "béret", "S"), Title: "S", Choices: size("S"), Price: usd(102450), ListPrice: usd(110000),
			SKU: "007", Barcode: "4006381333931", Grams: 1200, Stock: new(-2), Backorder: true,
		}, {
			ID: catalog.StableID("ProductVariant", "béret", "L"), Title: "L", Choices: size("L"), Price: usd(3000),
			Image: catalog.Image{URL: "/a.jpg"}, Stock: new(0),
		}},
	}, {
		ID: catalog.StableID("Product", "guide"), Handle: "guide", Title: "12in Guide",
		Variants: []catalog.Variant{{ID: catalog.StableID("ProductVariant", "guide", ""), Price: usd(0), Digital: true}},
	}}

	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sampleCSV) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit(", ", ", ", ",", "\t"))
	for reason, file := range map[string]string{
		"as exported":             sampleCSV,
		"newer column names":      edit(oldHeader, newHeader),
		"names in capitals":       edit(oldHeader, strings.ToUpper(oldHeader)),
		"a BOM and CRLF":          "\ufeff" + edit("\n", "\r\n"),
		"old Mac line ends":       edit("\n", "\r"),
		"Excel's Unicode text":    utf16,
		"German Excel":            edit(", ", ", ", ",", ";", "1024.50", "1.024,50", ".00", ",00", "0.0,", "0,0;", "1200", "1.200", "true", "WAHR", "false", "FALSCH"),
		"cells with formats":      edit("1024.50", `"$1,024.50"`, "1100.00", "1.1E+03", "4006381333931", `"4,006,381,333,931"`),
		"lines above the header":  "sep=,\n[Export \"of today\nTitle\n\n" + sampleCSV,
		"blank rows":              edit(hatLarge, "\n  \n,,,\n"+hatLarge) + strings.Repeat(",", 30),
		"spaces after commas":     edit(",", ", "),
		"one accent typed apart":  edit(hatLarge, strings.Replace(hatLarge, "é", "e\u0301", 1)),
		"rows sorted":             oldHeader + hatImage + notSold + guide + hatSmall + hatLarge,
		"empty last cells cut":    edit(hatImage, strings.TrimRight(hatImage, ",\n")+"\n"),
		"the title on every row":  edit("béret,,", "béret,Béret,"),
		"defaults on image rows":  edit(hatImage, "béret,,,,,,,,,,0,shopify,0,deny,,,true,,/a.jpg,1,,\n"),
		"a handle left to derive": edit("béret,Béret", ",Béret"),
	} {
		t.Run(reason, func(t *testing.T) { testutil.Equal(t, "products", want, read(t, file, "usd")) })
	}
}

func TestJSON(t *testing.T) {
	want := []*catalog.Product{{
		ID: "gid://shopify/Product/9007199254740993", Handle: "hat", Title: "Hat", Tags: []string{"wool", "red"},
		Created: time.Date(2026, 1, 2, 1, 4, 5, 0, time.UTC), Images: []catalog.Image{{URL: "/a.jpg"}},
		Options: []catalog.Option{{Name: "Size", Values: []string{"S", "L"}}},
		Variants: []catalog.Variant{
			{ID: "gid://shopify/ProductVariant/11", Title: "S", Choices: size("S"), Price: usd(2400), Image: catalog.Image{URL: "/a.jpg"}, SoldOut: true},
			{ID: "gid://shopify/ProductVariant/12", Title: "L", Choices: size("L"), Price: usd(2500), ListPrice: usd(3000)},
		},
	}}
	testutil.Equal(t, "products", want, read(t, storefrontJSON, "USD"))
	want[0].Variants[0].SoldOut, want[0].Variants[0].Stock = false, new(0)
	testutil.Equal(t, "products", want, read(t, adminJSON, "USD"))
}

func TestJSONNumbersHavePoints(t *testing.T) {
	testutil.Equal(t, "grams", 454, read(t, `[{"title": "Hat", "variants": [{"price": 20, "grams": 453.592}]}]`, "USD")[0].Variants[0].Grams)
}

func TestStockWithAColumnMissing(t *testing.T) {
	testutil.Equal(t, "stock", (*int)(nil), read(t, "Title,Price,Inventory tracker\nHat,1,\n", "USD")[0].Variants[0].Stock)
	testutil.Equal(t, "stock", new(0), read(t, "Title,Price,Inventory quantity\nHat,1,0\n", "USD")[0].Variants[0].Stock)
}

func TestBarcodes(t *testing.T) {
	for _, list := range []string{"'4006381333931,012345678905", "4006381333931; 012345678905", "4006381333931|012345678905", "4006381333931\n012345678905"} {
		v := read(t, "Title,Price,Variant Barcodes\nHat,1,\""+list+"\"\n", "USD")[0].Variants[0]
		testutil.Equal(t, "barcodes", []any{"4006381333931", "012345678905"}, []any{v.Barcode, v.Fields["other_barcodes"]})
	}
}

func TestColumnsThatDecideNothingAreIgnored(t *testing.T) {
	want := read(t, "Title,Price\nHat,9\n", "USD")
	for names, values := range map[string]string{
		"Cost price,Price / Canada,Regular price": "4.50,8,12", "Sale price,Special price,On sale": ",9.00,no",
		"Stock note (product.metafields.custom.stock),Meta: Left": "ask,0", "Availability,Active,Discontinued": "in stock,yes,no",
		"Available colors,Quantity per pack,Discount eligible": "red,3,yes", "Reviews,Width,Organic,Sold,Net price": "0,7.25,no,12,7.50",
	} {
		testutil.Equal(t, names, want, read(t, "Title,Price,"+names+"\nHat,9,"+values+"\n", "USD"))
	}
}

func TestAListWithIDsAndLinksIsNoFeed(t *testing.T) {
	testutil.Equal(t, "products", read(t, "Title,Price,Vendor\nHat,9,Acme\n", "USD"), read(t, "ID,Title,Price,Vendor,Link\n1,Hat,9,Acme,https://s.example\n", "USD"))
}

func TestInchMarkNeedsNoQuotes(t *testing.T) {
	products := read(t, "Title,Price,Description\n12\" pan,5,\"Two\nlines\"\n\"14\"\" pan\",6,\n", "USD")
	testutil.Equal(t, "titles", []string{`12" pan`, `14" pan`}, []string{products[0].Title, products[1].Title})
}

func TestIDsMatchThoseThatMemoryDerives(t *testing.T) {
	loaded := read(t, sampleCSV, "USD")[0]
	store, err := memory.New(memory.Data{Products: []*catalog.Product{{Title: "Béret", Variants: []catalog.Variant{{Choices: size("S")}}}}})
	if err != nil {
		t.Fatal(err)
	}
	derived, err := store.Catalog().Product(t.Context(), loaded.ID)
	if err != nil {
		t.Fatal(err)
	}
	testutil.Equal(t, "variant id", derived.Variants[0].ID, loaded.Variants[0].ID)
}

func TestPrices(t *testing.T) {
	for _, c := range []struct {
		reason, currency, separator string
		prices                      []string
		want                        []int64 // nil if the first is ambiguous
	}{
		{"a comma elsewhere makes the point a thousands mark", "EUR", ";", []string{"1.234", "9,5"}, []int64{123400, 950}},
		{"and the reverse", "USD", ",", []string{"1,234", "9.5"}, []int64{123400, 950}},
		{"a padded decimal", "USD", ",", []string{"1.230", "9.5"}, []int64{123, 950}},
		{"nothing else to go by", "EUR", ";", []string{"1.234", "9"}, nil},
		{"the others disagree", "EUR", ";", []string{"1.230", "9,5", "9.5"}, nil},
		{"dinars as Shopify writes them", "KWD", ",", []string{"1.250"}, []int64{1250}},
		{"dinars from a spreadsheet", "KWD", ";", []string{"1.250"}, nil},
		{"a spreadsheet's binary fractions", "USD", ",", []string{"36.300000000000004", "19.989999999999998", "1099,9999999999998", "5 usd"}, []int64{3630, 1999, 110000, 500}},
		{"yen have no fractions", "JPY", ",", []string{"1,000", "¥1,500", "1500.0"}, []int64{1000, 1500, 1500}},
		{"other groupings", "CHF", ";", []string{"1’234.50", "CHF 1\u202f234,5", "1,23,456.00", "１２"}, []int64{123450, 123450, 12345600, 1200}},
	} {
		t.Run(c.reason, func(t *testing.T) {
			file := "Title" + c.separator + "Price\n"
			for i, price := range c.prices {
				file += fmt.Sprintf("Item %d%s\"%s\"\n", i, c.separator, price)
			}
			products, err := catalogfile.Read(strings.NewReader(file), c.currency)
			if (c.want == nil) != strings.Contains(fmt.Sprint(err), `line 2, column "Price": "`+c.prices[0]+`" could have a decimal mark`) {
				t.Errorf("got error %v", err)
			}
			var got []int64
			for _, p := range products {
				got = append(got, p.Variants[0].Price.Amount)
			}
			testutil.Equal(t, "prices", c.want, got)
		})
	}
}

var badRows = []struct {
	file         string
	line         int
	column, says string
}{
	{strings.Replace(sampleCSV, "1024.50", "#REF!", 1), 3, "Variant Price", "not a number"}, // below the row's first line
	{"Title,Price\n12\" pan,1\n\nHat,-1\n", 4, "Price", "below zero"},
	{"Title,Price\nHat,€5\n", 2, "Price", "in €, but the file is being read as USD"},
	{"Title,Price\nHat,20.00 AED\n", 2, "Price", "in AED, but the file is being read as USD"},
	{"Title,Price,Currency\nHat,20.00,eur\n", 2, "Currency", "in EUR, but the file is being read as USD"},
	{"Title,Price\nHat,5 net\n", 2, "Price", "not a number"},
	{"Title,Price\nHat,36.30000001\n", 2, "Price", "decimal places"},
	{"Title,Price,Inventory tracker\nHat,1,shopify\n", 2, "Inventory tracker", "several locations"},
	{"Title,Price,Sale price\nHat,2,\nCap,2,1\n", 3, "Sale price", "seems to give a sale price"},
	{"Title,Price,Qty on hand\nHat,2,0\n", 2, "Qty on hand", "Variant Inventory Qty"},
	{"Title,Price,Notes\nHat,2,Sold out\n", 2, "Notes", "seems to give stock"},
	{"Title,Price,Active\nHat,2,no\n", 2, "Active", "what is for sale"},
	{"Title,Price,Our price\nHat,20,12\n", 2, "Our price", "a sale price"},
	{"Title,Price,Prix soldé\nHat,20,12\n", 2, "Prix soldé", "a sale price"},
	{"Title,Price,Sale price incl. VAT\nHat,20,12\n", 2, "Sale price incl. VAT", "a sale price"},
	{"Title,Price,Qty at location\nHat,20,0\n", 2, "Qty at location", "seems to give stock"},
	{"Title,Price,Rea\nHat,20,14.99\n", 2, "Rea", "a sale price"},
	{"Name,Price,Regular price\nHat,12,20\n", 2, "Price", "named Sale price"},
	{"Title,Price,Kvar\nCap,20,3\nHat,20,0\n", 3, "Kvar", "seems to give stock"},
	{"Title,Price,Availability\nHat,20,nicht lieferbar\n", 2, "Availability", "seems to give stock"},
	{"Title,Price,Inventory quantity,Status,Discontinued\nHat,20,4,active,yes\n", 2, "Discontinued", "what is for sale"},
	{"Title,Price,Währung\nHat,20,EUR\n", 2, "Währung", "in EUR"},
	{`[{"title": "Hat", "variants": [{"price": "5.00", "price_currency": "EUR"}]}]`, 1, "products[0].variants[0].price_currency", "in EUR"},
	{"<rss><item><g:id>A</g:id><title>Hat</title><g:price>2</g:price><in_stock>yes</in_stock></item>\n<item><g:id>B</g:id><title>Cap</title><g:price>2</g:price><in_stock>no</in_stock></item></rss>", 2, "in_stock", "seems to give stock"},
	{"id\ttitle\tprice\tlink\nA\t\"Big\" Mug\t2\t\nB\tHat\tx\t\n", 3, "price", "not a number"},
	{"id,title,price,link,special_price\nA,Hat,2,,1\n", 2, "special_price", "named sale_price"},
	{"id,title,price,availability\nA,Hat,2,soon\n", 2, "availability", "in_stock"},
	{"id,title,price,availability\nA,Hat,2,\n", 2, "availability", "in_stock"},
	{"id,title,price,link\nA,Hat,2,\nA,Cap,3,\n", 3, "id", "repeats the id of line 2"},
	{"id,title,price,link\n,Hat,2,\n", 2, "id", "no id"},
	{"id,title,price,item_group_id\n1,Hat,2,\n2,Cap,3,1\n", 2, "id", "group of other items"},
	{"id,title,price,sale_price,sale_price_effective_date\nA,Hat,2,1,1/2/2026\n", 2, "sale_price_effective_date", "a start and an end"},
	{"Name,Regular price,Sale price,Date sale price ends\nHat,2,1,1/2/2026\n", 2, "Date sale price ends", "year first"},
	{"Type,Name,Regular price,Parent\nvariation,Hat,2,id:9\n", 2, "Parent", "no product in the file"},
	{strings.Replace(googleRSS, "120.00 USD", "120.00 EUR", 1), 5, "price", "in EUR"},
	{googleRSS[:len(googleRSS)-17], 14, "", "not valid XML"},
	{"Title,Price\nHat,1.2345\n", 2, "Price", "decimal places"},
	{"Title,Price\nHat,1e30\n", 2, "Price", "too large"},
	{"Title,Price,SKU\nHat,12,50,\n", 2, "", "4 cells"},
	{"Title,Price\nCap,1\n\"Hat,1\nScarf,2\n", 3, "Title", "quoted cell"},
	{"Title,Price,Vendor\n12\" pan,1,\"Acme\nScarf,2,Acme\n", 2, "Vendor", "quoted cell"},
	{"Title,Price,SKU\nCap,10,a\nHat,1", 3, "Price", "ends in the middle"},
	{"Title,Price\nHat,1\nCaf\xe9,2\n", 3, "", "UTF-8"},
	{"Title,Price\nHat,1\nTotal,1\n", 3, "Title", "totals"},
	{"Title,Price\nHat,1\n,2\n", 3, "Handle", "no handle"},
	{"Handle,Title,Price\nhat,,1\n", 2, "Title", "no title"},
	{"Handle,Title,Price\nhat,Hat,\n", 2, "Price", "no variant"},
	{"Handle,Title,Price\nhat,Hat,1\nhat,Cap,2\n", 3, "Title", "line 2"},
	{"Title,Price\nHat,1\nHat,2\n", 3, "Option1 Value", "line 2"},
	{"Title,Price,Option1 value\nHat,1,S\n", 2, "Option1 Name", "no name"},
	{"Title,Price,Option1 name,Option1 value\nHat,1,Size,S\nHat,1,,\n", 3, "Option1 value", "no value"},
	{"Title,Price,Inventory quantity\nHat,1,2.5\n", 2, "Inventory quantity", "whole number"},
	{"Title,Price,Barcode\nHat,1,4.00638E+12\n", 2, "Barcode", "rounded"},
	{"Title,Price,Published\nHat,1,soon\n", 2, "Published", "true or false"},
	{"Title,Price,Published\nHat,1,(1)\n", 2, "Published", "true or false"},
	{"Title,Price,Status\nHat,1,live\n", 2, "Status", "active"},
	{"Export\nHandle,Title,Cost\nhat,Hat,1\n", 2, "", "no column named Variant Price or Price"},
	{"Title,Price,Variant Price\nHat,1,2\n", 1, "Variant Price", "same thing"},
	{strings.Replace(adminJSON, `"25.00"`, `"free"`, 1), 2, "products[0].variants[1].price", "not a number"},
	{strings.Replace(adminJSON, `"id": 12`, `"id": 11`, 1), 2, "products[0].variants[1].id", "repeats the id"},
	{"[\n{\"title\": \"Hat\", \"variants\": 3}]", 2, "products[0].variants", "number"},
	{"{\"products\": [\n\n{\"title\": ", 3, "", "not valid JSON"},
}

func TestBadRows(t *testing.T) {
	for _, c := range badRows {
		products, err := catalogfile.Read(strings.NewReader(c.file), "USD")
		got, ok := errors.AsType[*catalogfile.RowError](err)
		if !ok || products != nil || got.Line != c.line || got.Column != c.column || !strings.Contains(got.Problem, c.says) {
			t.Errorf("%q:\ngot %v\nwant line %d, column %q, and %q", c.file, err, c.line, c.column, c.says)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for file, says := range map[string]string{
		" \n":                  "empty",
		oldHeader:              "no products",
		"[]":                   "no products",
		`{"errors": "no"}`:     `{"products": [...]}`,
		"<html></html>":        "web page",
		"<urlset/>":            "<rss> or <feed>",
		"PK\x03\x04\x14\xff":   "workbook",
		"\xd0\xcf\x11\xe0\xa1": "workbook",
		"%PDF-1.7":             "PDF",
		"Dear all,\nhello\n":   "not a Shopify product export",
		"Name,Email,Financial Status,Lineitem name\n":     "export of orders",
		"Handle,Title,SKU,Location,On hand\n":             "export of inventory",
		"<rss><item><title>News</title></item></rss>":     "no g:price",
		"<rss>" + strings.Repeat("<a>", 200):              "nest deeper",
		"Title,Price\n" + strings.Repeat(",1\n", 25):      "and 5 more",
		"Title,Price\n" + strings.Repeat("Hat,1\n", 2049): "limit of 2048 variants",
	} {
		if _, err := catalogfile.Read(strings.NewReader(file), "USD"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%.40q: got %v, want an error with %q", file, err, says)
		}
	}
	if _, err := catalogfile.Load("no such file.csv", "USD"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("for a missing file, got %v", err)
	}
}

// The figures were counted apart from this package, with Python's csv and json modules.
func TestRealCatalogs(t *testing.T) {
	type totals struct{ Products, Variants, Available, Cents int64 }
	loaded := map[string][]*catalog.Product{}
	for name, want := range map[string]totals{
		"new-hand-edited.csv":           {3, 5, 2, 14995},
		"new-template.csv":              {2, 15, 15, 28685},
		"old-apparel.csv":               {25, 96, 61, 1038800},
		"old-arabic-2026.csv":           {41, 41, 41, 377088},
		"old-bicycles.csv":              {226, 950, 745, 10447453},
		"old-fashion.csv":               {997, 3684, 2365, 130337330},
		"products-json-admin-rest.json": {25, 96, 61, 1038800},
		"products-json-public.json":     {4, 9, 8, 17944308},
	} {
		products, err := catalogfile.Load(refdata.Path(t, "data/catalogs/"+name), "USD")
		if err == nil {
			_, err = memory.New(memory.Data{Products: products})
		}
		if err != nil {
			t.Fatal(err)
		}
		got := totals{Products: int64(len(products))}
		for _, p := range products {
			for _, v := range p.Variants {
				got.Variants, got.Available, got.Cents = got.Variants+1, got.Available+int64(v.Supply(1)), got.Cents+v.Price.Amount
			}
		}
		testutil.Equal(t, name, want, got)
		loaded[name] = products
	}

	// One store in both formats. Its pictures were uploaded again in between.
	testutil.Equal(t, "products", loaded["old-apparel.csv"], loaded["products-json-admin-rest.json"],
		cmpopts.SortSlices(func(a, b *catalog.Product) bool { return a.Handle < b.Handle }),
		cmpopts.SortSlices(func(a, b string) bool { return a < b }),
		cmpopts.IgnoreFields(catalog.Product{}, "ID", "Created"), cmpopts.IgnoreFields(catalog.Variant{}, "ID"), cmpopts.IgnoreFields(catalog.Image{}, "URL"))
}

func FuzzRead(f *testing.F) {
	for _, file := range []string{sampleCSV, storefrontJSON, adminJSON, googleCSV, googleRSS, googleAtom, wooCSV} {
		f.Add(file)
	}
	for _, c := range badRows {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		products, err := catalogfile.Read(strings.NewReader(file), "USD")
		if err != nil {
			return
		}
		if _, err := memory.New(memory.Data{Products: products}); err != nil {
			t.Errorf("the file loads, but makes no store: %v", err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		var csv, json, feed, rss, woo strings.Builder
		feed.WriteString("id,item_group_id,title,size,price,availability,link\n")
		woo.WriteString("ID,Type,Name,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)\n")
		csv.WriteString(oldHeader)
		for i := range n {
			csv.WriteString(strings.ReplaceAll(hatSmall+hatLarge+hatImage, "béret", fmt.Sprint("hat-", i)))
			fmt.Fprintf(&json, `,{"id": %d, "title": "Hat %[1]d", "body_html": "<p>Warm.</p>", "tags": ["wool"], "options": [{"name": "Size"}], "variants": [
				{"id": %[1]d1, "option1": "S", "price": "24.00"}, {"id": %[1]d2, "option1": "L", "price": "25.00"}]}`, i+1)
			fmt.Fprintf(&woo, "%d,variable,Hat,,,Size,\"S, L\"\n", i)
			for _, size := range []string{"S", "L"} {
				fmt.Fprintf(&feed, "%d%s,%[1]d,Hat - %[2]s,%[2]s,24.00 USD,in_stock,https://shop.example/%[1]d\n", i, size)
				fmt.Fprintf(&rss, "<item><g:id>%d%s</g:id><g:item_group_id>%[1]d</g:item_group_id><title>Hat</title><g:size>%[2]s</g:size><g:price>24.00 USD</g:price></item>\n", i, size)
				fmt.Fprintf(&woo, "%d%s,variation,Hat - %[2]s,24,id:%[1]d,Size,%[2]s\n", i, size)
			}
		}
		for _, file := range [][2]string{
			{"CSV", csv.String()}, {"JSON", "[" + json.String()[1:] + "]"},
			{"Google", feed.String()}, {"RSS", "<rss>" + rss.String() + "</rss>"}, {"WooCommerce", woo.String()},
		} {
			b.Run(fmt.Sprint(file[0], "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if products, err := catalogfile.Read(strings.NewReader(file[1]), "USD"); len(products) != n {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
