package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/backend/shopify"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/catalog/catalogfile"
	"github.com/storetools/storetools/examples/demo/sample"
)

// openStore picks the backend that the flags ask for.
func (a *app) openStore(ctx context.Context, f *flags) (err error) {
	var documents []catalog.Document
	if f.knowledge != "" {
		if documents, err = catalogfile.Documents(os.DirFS(f.knowledge)); err != nil {
			return fmt.Errorf("-knowledge %s: %w", f.knowledge, err)
		}
	}
	if f.shopify == "" {
		a.store, err = a.openMemory(ctx, f, documents)
		a.pagesStore = a.store
		return err
	}
	// Over MCP, links lead to the live shop. In the demo's pages they stay here.
	if a.store, err = a.openShopify(f.shopify, catalog.Shop{}, documents); err != nil {
		return fmt.Errorf("-shopify: %w", err)
	}
	here := catalog.Shop{URL: a.home.String(), Paths: catalog.Paths{Orders: a.store.Shop.OrdersURL()}}
	a.pagesStore, err = a.openShopify(f.shopify, here, documents)
	return err
}

func (a *app) openMemory(ctx context.Context, f *flags, documents []catalog.Document) (store *storetools.Store, err error) {
	data := sample.Data(a.home.String())
	if f.catalog != "" {
		data = sample.Around(a.home.String(), f.currency, nil)
	}
	if documents != nil {
		data.Documents = documents
	}
	if f.catalog != "" {
		if store, err = memory.Mirror(ctx, data, follow(f.catalog, f.currency)); err != nil {
			return nil, fmt.Errorf("-catalog: %w", err)
		}
	} else {
		if store, err = memory.New(data); err != nil {
			return nil, err
		}
		store.Photos = sample.Photos{}
	}
	store.Logger = a.log
	store.Keep(a.db)
	return store, nil
}

// follow returns the products of a file or a feed's URL, as they change.
func follow(location, currency string) memory.Source {
	file := &catalogfile.Source{Location: location, Currency: currency}
	source := memory.Source{
		Load: func(ctx context.Context, _ string) ([]*catalog.Product, error) { return file.Load(ctx) },
		Next: file.NextChange,
	}
	if strings.Contains(location, "://") {
		source.Every = time.Minute // a download costs more than a read, and the server is someone else's
	}
	return source
}

func (a *app) openShopify(domain string, shop catalog.Shop, documents []catalog.Document) (*storetools.Store, error) {
	store, err := shopify.New(domain, &shopify.Options{
		Shop:         shop,
		PublicToken:  os.Getenv("SHOPIFY_PUBLIC_TOKEN"),
		PrivateToken: os.Getenv("SHOPIFY_PRIVATE_TOKEN"),
		AdminToken:   os.Getenv("SHOPIFY_ADMIN_TOKEN"),
	})
	if err != nil {
		return nil, err
	}
	if documents != nil {
		for i := range documents {
			documents[i].URL = (&catalog.Shop{URL: a.home.String()}).DocumentURL(&documents[i]) // the live shop lacks these pages
		}
		store.Knowledge = catalog.NewLibrary(documents)
	}
	store.Logger = a.log
	store.Keep(a.db)
	return store, nil
}
