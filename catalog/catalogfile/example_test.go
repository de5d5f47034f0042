package catalogfile_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog/catalogfile"
)

func ExampleRead() {
	file := `Handle,Title,Option1 Name,Option1 Value,Variant Price,Variant Inventory Tracker,Variant Inventory Qty
wool-hat,Wool Hat,Size,S,24.00,shopify,0
wool-hat,,,M,26.50,shopify,7
`
	products, err := catalogfile.Read(strings.NewReader(file), "USD")
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range products[0].Variants {
		fmt.Println(products[0].Title, v.Title, v.Price, v.Available())
	}
	// Output:
	// Wool Hat S $24.00 false
	// Wool Hat M $26.50 true
}

func ExampleRead_googleMerchant() {
	feed := `id,title,availability,price,sale_price
A1,Blue Mug,out_of_stock,20.00 USD,
A2,Red Mug,in_stock,20.00 USD,12.00 USD
`
	products, err := catalogfile.Read(strings.NewReader(feed), "USD")
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range products {
		fmt.Println(p.ID, p.Title, p.Variants[0].Price, p.Available())
	}
	// Output:
	// A1 Blue Mug $20.00 false
	// A2 Red Mug $12.00 true
}

func ExampleLoad() {
	products, err := catalogfile.Load("products_export.csv", "USD")
	if err != nil {
		log.Fatal(err)
	}
	store, err := memory.New(memory.Data{Products: products})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(store.Shop.ID)
}

func ExampleSource() {
	ctx := context.Background()
	source := &catalogfile.Source{Location: "https://shop.example/feed.xml", Currency: "USD"}
	products, err := source.Load(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(products), "products, whose prices hold until", source.NextChange())
}

func ExampleRowError() {
	_, err := catalogfile.Read(strings.NewReader("Title,Price\nHat,ask us\nScarf,\n"), "USD")
	fmt.Println(err)
	// Output:
	// line 2, column "Price": "ask us" is not a number
	// line 3, column "Price": the product "scarf" has no variant with a price
}

func ExampleDocuments() {
	folder := fstest.MapFS{ // or os.DirFS("knowledge"), or an embed.FS
		"returns.md": {Data: []byte("# Return policy\n\nSend it back within **30 days**.")},
	}
	documents, err := catalogfile.Documents(folder)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s (%s): %s\n", documents[0].Title, documents[0].Kind, documents[0].Text)
	// Output: Return policy (policy): Send it back within 30 days.
}
