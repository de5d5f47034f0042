package storefront

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const searchDescription = "Search the store's products, collections, articles and pages. " +
	"A product's variant_id is its first available variant: for a particular size or color, get the id from get_product, or open it with show_variant. " +
	"Adds nothing to the cart; create_cart and update_cart do."

type searchArgs struct {
	Catalog struct {
		Query      string `json:"query" jsonschema_description:"Words to search for."`
		Pagination struct {
			Limit int `json:"limit,omitempty" jsonschema:"default=5,minimum=1,maximum=10" jsonschema_description:"Most results of each kind."`
		} `json:"pagination,omitzero"`
	} `json:"catalog"`
}

type searchResult struct {
	Products    []card `json:"products"`
	Collections []link `json:"collections"`
	Articles    []link `json:"articles"`
	Pages       []link `json:"pages"`
	SearchURL   string `json:"search_url"`
	Note        string `json:"note,omitempty"`
}

// A link is a collection or a document in a list.
type link struct {
	Title       string `json:"title"`
	Handle      string `json:"handle"`
	URL         string `json:"url,omitempty"`
	Description string `json:"description,omitempty"`
}

// maxQuery is far more than anyone searches for, and bounds what a backend is sent.
const maxQuery = 1000

func searchCatalog(ctx context.Context, store *storetools.Store, args searchArgs) (json.RawMessage, error) {
	query := strings.TrimSpace(args.Catalog.Query)
	if query == "" {
		return nil, tool.Errorf("catalog.query is empty. Give words to search for, or see everything with browse_store.")
	}
	if toolset.Clip(query, maxQuery) != query {
		return nil, tool.Errorf("catalog.query is longer than %d characters. Give a few words.", maxQuery)
	}
	found, err := search(ctx, store, query, args.Catalog.Pagination.Limit)
	if err != nil {
		return nil, err
	}
	result := searchResult{
		Collections: collectionLinks(&store.Shop, found.Collections),
		Articles:    documentLinks(&store.Shop, found.Articles),
		Pages:       documentLinks(&store.Shop, found.Pages),
		SearchURL:   store.Shop.SearchURL(query),
	}
	return fitCards(ctx, &store.Shop, found.Products, func(cards []card, note string) any {
		result.Products, result.Note = cards, note
		return &result
	})
}

func search(ctx context.Context, store *storetools.Store, query string, limit int) (*catalog.Results, error) {
	if store.Search != nil {
		return store.SiteSearch().Search(ctx, query, limit)
	}
	page, err := store.Catalog().ListProducts(ctx, catalog.Query{Text: query, Limit: limit, Brief: true})
	if err != nil {
		return nil, err
	}
	return &catalog.Results{Products: page.Products}, nil
}

func collectionLinks(shop *catalog.Shop, collections []catalog.Collection) []link {
	links := make([]link, len(collections))
	for i, c := range collections {
		links[i] = link{toolset.Clip(c.Title, maxTitle), c.Handle, shop.CollectionURL(&c), toolset.Clip(c.Description, 160)}
	}
	return links
}

func documentLinks(shop *catalog.Shop, documents []catalog.Document) []link {
	links := make([]link, len(documents))
	for i, d := range documents {
		links[i] = link{Title: toolset.Clip(d.Title, maxTitle), Handle: d.Handle, URL: shop.DocumentURL(&d)}
	}
	return links
}
