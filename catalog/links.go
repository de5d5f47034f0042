package catalog

import (
	"context"
	"errors"
	"iter"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// linksTo reports whether u is the address of p's page, and returns the variant
// that it selects. Parameters that the shop's link lacks, such as a campaign's,
// do not matter.
func (s *Shop) linksTo(u *url.URL, p *Product) (*Variant, bool) {
	query := u.Query()
	is := func(link string) bool {
		own, err := url.Parse(link)
		if err != nil || strings.TrimSuffix(own.Path, "/") != strings.TrimSuffix(u.Path, "/") || own.Fragment != "" && own.Fragment != u.Fragment {
			return false
		}
		for name, values := range own.Query() {
			if !slices.Equal(values, query[name]) {
				return false
			}
		}
		return true
	}
	page := s.ProductURL(p)
	for i := range p.Variants {
		if link := s.VariantURL(p, &p.Variants[i]); link != page && is(link) {
			return &p.Variants[i], true
		}
	}
	return nil, is(page)
}

var digits = regexp.MustCompile(`[0-9]+`)

// guessesAt yields the products that a link of the app's own making may be to:
// the one that the backend knows by it, those whose id or handle is a part of it,
// and those that its words find. Each guess may cost a request, so they are few.
func guessesAt(ctx context.Context, products Products, u *url.URL) iter.Seq2[*Product, error] {
	const mostKeys, mostFound = 8, 10
	var parts []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		_, value, _ := strings.Cut(pair, "=")
		value, _ = url.QueryUnescape(value)
		parts = append(parts, value)
	}
	parts = append(parts, strings.Split(u.Path+"/"+u.Fragment, "/")...)
	slices.Reverse(parts) // the end of a path says most

	keys := []string{u.String()}
	for _, part := range parts {
		for _, key := range append([]string{strings.TrimSuffix(part, path.Ext(part))}, digits.FindAllString(part, 2)...) {
			if key != "" && len(keys) < mostKeys && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return func(yield func(*Product, error) bool) {
		whole := func(p *Product, err error) bool { return errors.Is(err, ErrNotFound) || yield(p, err) }
		for _, key := range keys {
			if !whole(products.Product(ctx, key)) || !whole(productOfVariant(ctx, products, key)) {
				return
			}
		}
		if len(keys) == 1 {
			return
		}
		slug := slices.MaxFunc(keys[1:], func(a, b string) int { return len(a) - len(b) })
		page, err := products.ListProducts(ctx, Query{Text: strings.ReplaceAll(Handle(slug), "-", " "), Limit: mostFound})
		if err != nil {
			whole(nil, err)
			return
		}
		for _, p := range page.Products {
			if !yield(p, nil) {
				return
			}
		}
	}
}
