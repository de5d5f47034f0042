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
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/examples/demo/sample"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/storefront"
	"github.com/storetools/storetools/transport"
)

func main() {
	file := flag.String("catalog", "", "the path or URL of a Shopify or WooCommerce export, or of a Google Merchant feed")
	currency := flag.String("currency", "USD", "the currency of that file's prices")
	url := flag.String("url", "https://shop.example", "the address of the store's pages")
	flag.Parse()

	// Standard output belongs to the protocol. Package log writes to standard error.
	store, err := open(context.Background(), *file, *currency, *url)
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

// open returns a store that follows a file as it changes, or else the sample.
func open(ctx context.Context, location, currency, url string) (*storetools.Store, error) {
	if location == "" {
		return memory.New(sample.Data(url))
	}
	data := memory.Data{Shop: catalog.Shop{Name: "My store", URL: url}, Currency: currency}
	feed := &catalogfile.Source{Location: location, Currency: currency}
	load := func(ctx context.Context, _ string) ([]*catalog.Product, error) { return feed.Load(ctx) }
	return memory.Mirror(ctx, data, memory.Source{Load: load, Every: 5 * time.Minute, Next: feed.NextChange})
}
