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
	"Put the shopper's conditions in the query, as in \"black belt size 85 under $50, not leather\": " +
	"price, size, color, brand, gender, on sale, in stock, exclusions, and cheapest or newest. applied lists those that were read. " +
	"A product with lacks is only a near miss: say what it lacks. Any other meets them all with its variant_id. " +
	"Call get_product for another variant's id. " +
	"Adds nothing to the cart."

type searchArgs struct {
	Catalog struct {
		Query      string `json:"query" jsonschema_description:"What the shopper wants, with any conditions."`
		Pagination struct {
			Limit int `json:"limit,omitempty" jsonschema:"default=5,minimum=1,maximum=10" jsonschema_description:"Most results of each kind."`
		} `json:"pagination,omitzero"`
	} `json:"catalog"`
}

type searchResult struct {
	Products    []card   `json:"products"`
	Applied     []string `json:"applied,omitempty"`
	HasMore     bool     `json:"has_more"`
	Existing    []option `json:"available_instead,omitempty"`
	Collections []link   `json:"collections"`
	Articles    []link   `json:"articles"`
	Pages       []link   `json:"pages"`
	SearchURL   string   `json:"search_url"`
	Note        string   `json:"note,omitempty"`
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
	found, site, err := search(ctx, store, query, args.Catalog.Pagination.Limit)
	if err != nil {
		return nil, err
	}
	result := searchResult{
		Applied:     found.Applied,
		HasMore:     found.More,
		Existing:    newOptions(found.Existing),
		Collections: collectionLinks(&store.Shop, site.Collections),
		Articles:    documentLinks(&store.Shop, site.Articles),
		Pages:       documentLinks(&store.Shop, site.Pages),
		SearchURL:   store.Shop.SearchURL(query),
	}
	notes := found.Notes
	if len(found.Matches) > 0 && len(found.Matches[0].Lacks) > 0 {
		notes = append(notes, "No product matches in full.")
	}
	return fitCards(ctx, &store.Shop, found.Matches, func(cards []card, note string) any {
		result.Products, result.Note = cards, strings.TrimSpace(strings.Join(notes, " ")+" "+note)
		return &result
	})
}

// search returns the products that answer a sentence, and the rest of the site.
func search(ctx context.Context, store *storetools.Store, query string, limit int) (*catalog.Found, *catalog.Results, error) {
	request := catalog.Request{Query: catalog.Query{Text: query, Limit: limit}}
	found, err := catalog.Search(ctx, store.Catalog(), request)
	if err != nil || store.Search == nil {
		return found, &catalog.Results{}, err
	}
	site, err := store.SiteSearch().Search(ctx, query, limit)
	if err == nil && len(found.Matches) == 0 && len(found.Applied) == 0 { // a site's search may forgive more
		found.Matches = catalog.Sift(site.Products, request).Matches
	}
	return found, site, err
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
