package business

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/panics"
	"github.com/storetools/storetools/internal/ucp"
)

// Lookup resolves ids. One that leads to nothing has no variant and no message.
func (b *Business) Lookup(ctx context.Context, r ucp.LookupRequest) (*ucp.Listing, error) {
	ctx = WithHints(ctx, r.Hints)
	filter, messages, err := b.Filter(ctx, r.Filters, r.Context)
	if err != nil {
		return nil, err
	}
	list := &ucp.Listing{UCP: ucp.Success(ucp.CapLookup), Messages: messages}
	matches, err := b.findAll(ctx, r.IDs)
	if err != nil {
		return nil, err
	}
	for i, id := range r.IDs {
		p, v := matches[i].product, matches[i].variant
		if p == nil {
			continue
		}
		allowed, input := filter.Variants(p), ucp.Input{ID: id, Match: "exact"}
		if v == nil {
			v, input.Match = featured(allowed), "featured"
		}
		if !slices.Contains(allowed, v) {
			continue
		}
		doc := b.product(p, v)
		doc.Variants[0].Inputs = []ucp.Input{input}
		list.Products = merge(list.Products, doc)
	}
	return list, nil
}

type match struct {
	product *catalog.Product // nil for an unknown or a repeated id
	variant *catalog.Variant
}

// findAll looks several ids up at once, since each may be a round trip.
func (b *Business) findAll(ctx context.Context, ids []string) ([]match, error) {
	matches := make([]match, len(ids))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(8)
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			continue
		}
		g.Go(func() (err error) {
			defer panics.Catch(&err)
			if p, v, err := b.find(ctx, id); err == nil {
				matches[i] = match{p, v}
			} else if !errors.Is(err, catalog.ErrNotFound) {
				return err
			}
			return nil
		})
	}
	return matches, g.Wait()
}

// merge adds a product with one variant to a list that has each of them once.
func merge(list []ucp.Product, p ucp.Product) []ucp.Product {
	i := slices.IndexFunc(list, func(had ucp.Product) bool { return had.ID == p.ID })
	if i < 0 {
		return append(list, p)
	}
	variants, v := list[i].Variants, p.Variants[0]
	if j := slices.IndexFunc(variants, func(had ucp.Variant) bool { return had.ID == v.ID }); j >= 0 {
		variants[j].Inputs = append(variants[j].Inputs, v.Inputs...)
	} else {
		list[i].Variants = append(list[i].Variants, v)
	}
	return list
}

// find is [catalog.Find] that knows GTINs too, and takes no page of another
// site for one of this store's.
func (b *Business) find(ctx context.Context, ref string) (*catalog.Product, *catalog.Variant, error) {
	products, shop := b.Store.Catalog(), &b.Store.Shop
	p, v, err := catalog.Find(ctx, products, shop, ref)
	if host := Host(ref); err == nil && host != "" {
		links := []string{shop.URL, shop.ProductURL(p), shop.VariantURL(p, cmp.Or(v, p.DefaultVariant()))}
		if !slices.ContainsFunc(links, func(link string) bool { return SameSite(host, Host(link)) }) {
			return nil, nil, catalog.NotFoundf("That page is not one of this store's.")
		}
	}
	if !errors.Is(err, catalog.ErrNotFound) || !isGTIN(ref) {
		return p, v, err
	}
	q := catalog.Query{Filter: catalog.Filter{Barcode: ref}, Limit: 1}
	page, listErr := products.ListProducts(ctx, q)
	if listErr != nil {
		return nil, nil, listErr
	}
	for _, p := range page.Products {
		if v := featured(q.Variants(p)); v != nil {
			return p, v, nil
		}
	}
	return nil, nil, err
}
