package storefront

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const browseDescription = "List the store's collections, or the products in one. " +
	"Better than search_catalog when the shopper names a category or wants to look around. " +
	"Set navigate when they want to see it (\"show me\", \"open\", \"go to\"): the browser then moves there, and no other navigation is needed. " +
	"Leave it off to answer a question. Adds nothing to the cart."

type browseArgs struct {
	Collection string `json:"collection,omitempty" jsonschema_description:"A collection's handle, or \"all\" for every product. Omit to list the collections."`
	Navigate   bool   `json:"navigate,omitempty" jsonschema_description:"Also open the collection's page. Needs collection."`
	SortBy     string `json:"sort_by,omitempty" jsonschema_description:"best-selling (default), price-ascending, price-descending, title-ascending, title-descending, created-descending or created-ascending."`
	Page       int    `json:"page,omitempty" jsonschema:"type=number" jsonschema_description:"From 1. A page has up to 30 products."`
}

const (
	defaultSort        = "best-selling"
	productsPerPage    = 30
	collectionsPerPage = 100
	maxPage            = 1_000_000
)

type browseResult struct {
	Products        []card `json:"products"`
	CollectionTitle string `json:"collection_title"`
	Page            int    `json:"page"`
	HasMore         bool   `json:"has_more"`
	SortBy          string `json:"sort_by"`
	URL             string `json:"url"`
	Navigated       bool   `json:"navigated"`
	Note            string `json:"note,omitempty"`
}

type collectionsResult struct {
	Collections []link `json:"collections"`
	Page        int    `json:"page"`
	HasMore     bool   `json:"has_more"`
	Note        string `json:"note,omitempty"`
}

func browseStore(ctx context.Context, store *storetools.Store, args browseArgs) (json.RawMessage, error) {
	args.Page = cmp.Or(args.Page, 1)
	args.SortBy = cmp.Or(strings.ToLower(strings.TrimSpace(args.SortBy)), defaultSort)
	args.Collection = collectionHandle(args.Collection)
	sort, err := catalog.ParseSort(args.SortBy)
	switch {
	case args.Page < 1 || args.Page > maxPage:
		return nil, tool.Errorf("page must be from 1 to %d.", maxPage)
	case err != nil:
		return nil, err
	case args.Collection != "":
		return browseProducts(ctx, store, args, sort)
	case args.Navigate:
		return nil, tool.Errorf(`navigate needs a collection. Give "all", or a handle that browse_store lists when called with no arguments.`)
	}
	return browseCollections(ctx, store, args.Page)
}

// collectionHandle also takes the address that a list gave.
func collectionHandle(ref string) string {
	ref = strings.TrimSpace(ref)
	if u, err := url.Parse(ref); err == nil && (u.Host != "" || strings.HasPrefix(ref, "/")) {
		path := strings.TrimSuffix(u.Path, "/")
		return path[strings.LastIndexByte(path, '/')+1:]
	}
	return ref
}

func browseProducts(ctx context.Context, store *storetools.Store, args browseArgs, sort catalog.Sort) (json.RawMessage, error) {
	q := catalog.Query{Sort: sort, Offset: (args.Page - 1) * productsPerPage, Limit: productsPerPage, Brief: true}
	if !strings.EqualFold(args.Collection, "all") {
		q.Collection = args.Collection
	}
	page, err := store.Catalog().ListProducts(ctx, q)
	if handle := catalog.Handle(q.Collection); errors.Is(err, catalog.ErrNotFound) && handle != q.Collection && handle != "" {
		q.Collection = handle
		page, err = store.Catalog().ListProducts(ctx, q)
	}
	if errors.Is(err, catalog.ErrNotFound) {
		return nil, tool.Errorf("The store has no collection %.200q. Call browse_store with no arguments to list them.", args.Collection)
	} else if err != nil {
		return nil, err
	}

	collection := cmp.Or(page.Collection, &catalog.Collection{Handle: cmp.Or(q.Collection, "all"), Title: cmp.Or(q.Collection, "All products")})
	result := browseResult{
		CollectionTitle: collection.Title,
		Page:            args.Page,
		HasMore:         page.More,
		SortBy:          args.SortBy,
		URL:             catalog.WithParam(store.Shop.CollectionURL(collection), "sort_by", args.SortBy),
	}
	if args.Page > 1 {
		result.URL = catalog.WithParam(result.URL, "page", strconv.Itoa(args.Page))
	}
	result.Navigated = args.Navigate && tool.PageFrom(ctx).Navigate(result.URL)
	return fitCards(ctx, &store.Shop, unconditional(page.Products), func(cards []card, note string) any {
		result.Products, result.Note = cards, note
		return &result
	})
}

func browseCollections(ctx context.Context, store *storetools.Store, page int) (json.RawMessage, error) {
	all, err := toolset.Collections(ctx, store)
	if err != nil {
		return nil, err
	}
	rest := all[min(len(all), (page-1)*collectionsPerPage):]
	links := collectionLinks(&store.Shop, toolset.First(rest, collectionsPerPage))
	return toolset.Fit(len(links), func(k int) any {
		result := collectionsResult{Collections: slices.Clone(links), Page: page, HasMore: len(rest) > len(links)}
		for i := k; i < len(links); i++ {
			result.Collections[i] = link{Title: toolset.Clip(links[i].Title, 60), Handle: links[i].Handle}
			result.Note = "Some URLs and descriptions were left out for size. Browse a collection to get its URL."
		}
		if len(all) == 0 {
			result.Note = `The store has no collections. Browse "all" for every product.`
		}
		return &result
	})
}
