package memory

import (
	"context"
	"slices"

	"github.com/storetools/storetools/catalog"
)

// recommended is how many products are recommended, as on Shopify.
const recommended = 10

func (r reader) Search(ctx context.Context, text string, limit int) (*catalog.Results, error) {
	results := &catalog.Results{
		Articles: r.searchDocuments(text, limit, catalog.KindArticle),
		Pages:    r.searchDocuments(text, limit, catalog.KindPage, catalog.KindPolicy, catalog.KindFAQ),
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, i := range r.collectionIndex.Search(text, limit, nil) {
		results.Collections = append(results.Collections, r.collections[i])
	}
	if text != "" {
		results.Products = r.index.List(catalog.Query{Text: text, Limit: limit}).Products
	}
	return results, ctx.Err()
}

func (c *content) searchDocuments(text string, limit int, kinds ...catalog.DocumentKind) []catalog.Document {
	all := c.library.Documents()
	var found []catalog.Document
	for _, i := range c.documentIndex.Search(text, limit, func(i int) bool { return slices.Contains(kinds, all[i].Kind) }) {
		found = append(found, all[i])
	}
	return found
}

// Recommend has no purchase history to go by, so it leaves the choice to [catalog.Related].
// A product that is alone of its type gets the best sellers of its smallest shared collection.
func (r reader) Recommend(ctx context.Context, idOrHandle string, relation catalog.Relation) ([]*catalog.Product, error) {
	p, err := r.Product(ctx, idOrHandle)
	if err != nil {
		return nil, err
	}
	found, err := catalog.Related(ctx, r, nil, p, relation, catalog.Filter{}, recommended)
	if err != nil || len(found) > 0 || relation != catalog.Similar {
		return found, err
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	const large = 200
	for _, handle := range p.Collections {
		members := r.index.List(catalog.Query{Collection: handle, Sort: catalog.BestSelling, Limit: large}).Products
		if members = slices.DeleteFunc(members, func(other *catalog.Product) bool { return other.ID == p.ID }); len(members) > 0 && (found == nil || len(members) < len(found)) {
			found = members
		}
	}
	return found[:min(len(found), recommended)], nil
}
