package storetools

import (
	"context"
	"reflect"

	"github.com/storetools/storetools/catalog"
)

// Products owns prices and stock. Search and Recommender may come from another
// backend, or from the one that Products was before the app replaced or wrapped it.
// What they find is then read again from Products, so that no two tools disagree.

func (s *Store) searcher() catalog.Searcher {
	if s.Search == nil || s.isProducts(s.Search) {
		return s.Search
	}
	return otherSearcher{s.Search, s.Products}
}

func (s *Store) recommender() catalog.Recommender {
	if s.Recommender == nil || s.isProducts(s.Recommender) {
		return s.Recommender
	}
	return otherRecommender{s.Recommender, s.Products}
}

// isProducts reports whether a backend cannot disagree with Products.
func (s *Store) isProducts(backend any) bool {
	return s.Products == nil || same(backend, s.Products)
}

// same is == for values that may not be comparable.
func same(a, b any) bool { return reflect.ValueOf(a).Comparable() && a == b }

type otherSearcher struct {
	inner    catalog.Searcher
	products catalog.Products
}

func (o otherSearcher) Search(ctx context.Context, text string, limit int) (*catalog.Results, error) {
	found, err := o.inner.Search(ctx, text, limit)
	if err != nil {
		return nil, err
	}
	results := *found
	if results.Products, err = reread(ctx, o.products, found.Products); err != nil || len(results.Products) > 0 {
		return &results, err
	}
	// The searcher may know none of the store's products.
	page, err := o.products.ListProducts(ctx, catalog.Query{Text: text, Limit: limit, Brief: true})
	if err != nil {
		return nil, err
	}
	results.Products = page.Products
	return &results, nil
}

type otherRecommender struct {
	inner    catalog.Recommender
	products catalog.Products
}

func (o otherRecommender) Recommend(ctx context.Context, idOrHandle string, r catalog.Relation) ([]*catalog.Product, error) {
	found, err := o.inner.Recommend(ctx, idOrHandle, r)
	if err != nil {
		return nil, err
	}
	return reread(ctx, o.products, found)
}

// reread returns list with the variants that products has, in one call. It leaves
// out what products does not sell.
func reread(ctx context.Context, products catalog.Products, list []*catalog.Product) ([]*catalog.Product, error) {
	var ids []string
	for _, p := range list {
		for i := range p.Variants {
			ids = append(ids, p.Variants[i].ID)
		}
	}
	items, err := products.Items(ctx, ids)
	if err != nil {
		return nil, err
	}
	var current []*catalog.Product
	for _, p := range list {
		again := *p
		again.Variants = nil
		for i := range p.Variants {
			if it, ok := items[p.Variants[i].ID]; ok {
				again.Variants = append(again.Variants, it.Variant)
				again.Title, again.Loaded = it.Product.Title, it.Product.Loaded
			}
		}
		if len(again.Variants) > 0 {
			current = append(current, &again)
		}
	}
	return current, nil
}
