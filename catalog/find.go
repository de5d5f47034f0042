package catalog

import (
	"context"
	"errors"
	"net/url"
	"path"
	"strings"
)

// Find returns the product that ref stands for, in any form that an agent has
// met it: a product id, a handle or the title that it was made from, a page's URL
// or path, or a variant id. The variant is nil unless ref names one. An unknown
// ref is [ErrNotFound].
func Find(ctx context.Context, products Products, shop *Shop, ref string) (p *Product, v *Variant, err error) {
	ref = strings.TrimSpace(ref)
	if u, parseErr := url.Parse(ref); parseErr == nil && u.Scheme != "gid" && strings.Contains(ref, "/") {
		p, v, err = findByURL(ctx, products, shop, u)
	} else {
		p, v, err = findByKey(ctx, products, ref)
	}
	if errors.Is(err, ErrNotFound) {
		err = NotFoundf("The store has no product %.200q.", ref)
	}
	return p, v, err
}

// findByKey takes a product's id, handle or title, or a variant's id.
func findByKey(ctx context.Context, products Products, key string) (*Product, *Variant, error) {
	key, _ = SplitPlanVariantID(key)
	p, err := productByName(ctx, products, key)
	if !errors.Is(err, ErrNotFound) {
		return p, nil, err
	}
	if p, err = productOfVariant(ctx, products, key); err != nil {
		return nil, nil, err
	}
	return p, p.Variant(key), nil
}

func productByName(ctx context.Context, products Products, key string) (*Product, error) {
	if key == "" || strings.HasPrefix(key, gidPrefix+"ProductVariant/") {
		return nil, ErrNotFound
	}
	p, err := products.Product(ctx, key)
	if long := LongID("Product", key); errors.Is(err, ErrNotFound) && long != key {
		p, err = products.Product(ctx, long)
	}
	if errors.Is(err, ErrNotFound) && strings.Contains(key, " ") && Handle(key) != "" { // a title
		p, err = products.Product(ctx, Handle(key))
	}
	return p, err
}

func productOfVariant(ctx context.Context, products Products, id string) (*Product, error) {
	items, err := products.Items(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	item, ok := items[id]
	if !ok {
		return nil, ErrNotFound
	}
	return products.Product(ctx, item.Product.ID)
}

// findByURL prefers the product whose link u is. Failing that, u may be a link
// from another language or host of the shop, which still ends in a handle.
func findByURL(ctx context.Context, products Products, shop *Shop, u *url.URL) (*Product, *Variant, error) {
	handle, variantID := shop.ProductAt(u)
	usual := handle != ""
	if !usual {
		handle, variantID = path.Base(u.Path), u.Query().Get("variant")
	}
	named, err := productByName(ctx, products, handle)
	switch {
	case err == nil:
		if v, ok := shop.linksTo(u, named); ok {
			return named, v, nil
		}
		if usual && shop.Links == nil && named.URL == "" {
			return named, named.Variant(variantID), nil
		}
	case !errors.Is(err, ErrNotFound):
		return nil, nil, err
	}
	for p, err := range guessesAt(ctx, products, u) {
		if err != nil {
			return nil, nil, err
		}
		if v, ok := shop.linksTo(u, p); ok {
			return p, v, nil
		}
	}
	if named == nil { // or it was no URL, but an id with a slash
		return findByKey(ctx, products, u.String())
	}
	return named, named.Variant(variantID), nil
}
