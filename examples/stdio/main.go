// Command stdio serves the storefront tools to an MCP client that starts it. The
// store is a product export or feed, or else the demo's sample.
//
//	go build -o store ./examples/stdio
//	./store -catalog products.csv -url https://shop.example
package main

import (
	"context"
	"flag"
	"log"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/examples/demo/sample"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/transport"
)

func main() {
	file := flag.String("catalog", "", "a Shopify or WooCommerce export, or a Google Merchant feed")
	currency := flag.String("currency", "USD", "the currency of that file's prices")
	url := flag.String("url", "https://shop.example", "the address of the store's pages")
	flag.Parse()

	// Standard output belongs to the protocol. Package log writes to standard error.
	data := sample.Data(*url)
	if *file != "" {
		products, err := catalogfile.Load(*file, *currency)
		if err != nil {
			log.Fatal(err)
		}
		data = memory.Data{Shop: catalog.Shop{Name: "My store", URL: *url}, Products: products}
	}
	store, err := memory.New(data)
	if err != nil {
		log.Fatal(err)
	}
	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
	if err != nil {
		log.Fatal(err)
	}

	// The process is the shopper, so the cart lasts until the client ends it.
	if err := transport.ServeStdio(context.Background(), tools, &transport.Options{Name: "store"}); err != nil {
		log.Fatal(err)
	}
}
