package shopify

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
)

var syntax = strings.NewReplacer(
	`\`, `\\`, `:`, `\:`, `(`, `\(`, `)`, `\)`, `"`, `\"`, `'`, `\'`, `*`, ` `,
)

// searchWords turns text into a query in Shopify's search syntax that only has
// words. It is empty if the text has none.
func searchWords(text string) string {
	var words []string
	// Lower case disarms AND, OR and NOT.
	for word := range strings.FieldsSeq(syntax.Replace(strings.ToLower(text))) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) }) {
			words = append(words, strings.TrimLeft(word, "-"))
		}
	}
	return strings.Join(words, " ")
}

// anyWord returns a query for any of the text's first words, or "" if it has fewer than two.
func anyWord(text string) string {
	const most = 20
	words := strings.Fields(searchWords(text))
	if len(words) < 2 {
		return ""
	}
	return strings.Join(words[:min(most, len(words))], " OR ")
}

// quote makes text one value in Shopify's search syntax.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// A siteSearch is Shopify's answer to some words, of every kind.
type siteSearch struct {
	run                       *run // with both products and cursors
	policies, pages, articles []catalog.Document
	predicted                 bool // predictive search answered, and filled the fields below
	collections               []catalog.Collection
	byCode                    []*catalog.Product
}

// searchSite makes one request serve both a search of the site and the start of the
// list of products for the same words, since a tool often asks for both.
func (s *shop) searchSite(ctx context.Context, words string, limit int) (*siteSearch, error) {
	n := max(limit, firstScan)
	return cached(ctx, s.cache, key(ctx, "site", words, n), briefly, func(ctx context.Context) (_ *siteSearch, err error) {
		var data struct {
			wireDocuments
			Products connection[wireProduct]
			ByName   *struct{ Collections []wireCollection }
			ByCode   struct{ Products []wireProduct }
		}
		err = s.predicting(ctx, func(predict bool) error {
			return s.query(ctx, "Search", vars{"query": words, "first": n, "whole": n == firstScan, "cards": n > firstScan, "predict": predict}, &data)
		})
		if err != nil {
			return nil, err
		}
		found := &siteSearch{
			policies:  s.policies(&data.wireDocuments),
			pages:     s.documents(catalog.KindPage, data.Pages.Nodes),
			articles:  s.documents(catalog.KindArticle, data.Articles.Nodes),
			predicted: data.ByName != nil,
		}
		if found.run, err = s.runOf(ctx, &data.Products); err != nil || !found.predicted {
			return found, err
		}
		for i := range data.ByName.Collections {
			found.collections = append(found.collections, *s.collection(&data.ByName.Collections[i]))
		}
		found.byCode, err = s.products(ctx, data.ByCode.Products)
		return found, err
	})
}

func (s *shop) Search(ctx context.Context, text string, limit int) (*catalog.Results, error) {
	words, limit := searchWords(text), min(limit, maxPage)
	if words == "" || limit < 1 {
		return &catalog.Results{}, nil
	}
	return cached(ctx, s.cache, key(ctx, "search", words, limit), briefly, func(ctx context.Context) (*catalog.Results, error) {
		found, err := s.searchSite(ctx, words, limit)
		if err != nil {
			return nil, err
		}
		// Shopify does not search its policies, which shoppers take for pages.
		policies := byTitle(found.policies, text, limit, func(d catalog.Document) string { return d.Title })
		r := &catalog.Results{
			Products:    firstOf(found.run.products, limit),
			Collections: firstOf(found.collections, limit),
			Articles:    firstOf(found.articles, limit),
			Pages:       firstOf(slices.Concat(policies, found.pages), limit),
		}
		if len(r.Products) == 0 {
			r.Products = firstOf(found.byCode, limit)
		}
		if found.predicted {
			return r, nil
		}
		all, err := s.Collections(ctx)
		r.Collections = byTitle(all, text, limit, func(c catalog.Collection) string { return c.Title })
		if err == nil && len(r.Products) == 0 {
			r.Products, err = s.scanForCode(ctx, strings.TrimSpace(text), limit)
		}
		return r, err
	})
}

func firstOf[T any](list []T, n int) []T { return slices.Clone(list[:min(n, len(list))]) }

func byTitle[T any](all []T, text string, limit int, title func(T) string) (found []T) {
	index := search.NewIndex(len(all), func(i int) search.Doc { return search.Doc{Title: title(all[i])} })
	for _, i := range index.Search(text, limit, nil) {
		found = append(found, all[i])
	}
	return found
}

// predicting calls ask with predictive search and, if Shopify refuses that, without.
// Some languages lack it, and the form of the refusal is not documented. So any
// refusal that goes away without it counts as one, and is remembered for a while.
func (s *shop) predicting(ctx context.Context, ask func(predict bool) error) error {
	refused := key(ctx, "no predictive search")
	if _, known := s.cache.get(refused); known {
		return ask(false)
	}
	err := ask(true)
	if code := catalog.CodeOf(err); code != codeBadRequest && code != codeDenied {
		return err
	}
	if err = ask(false); err == nil {
		s.cache.put(refused, true, 0, longer)
	}
	return err
}

// scanForCode stands in for predictive search, the only one that knows SKUs and barcodes.
func (s *shop) scanForCode(ctx context.Context, text string, limit int) ([]*catalog.Product, error) {
	if strings.ContainsFunc(text, unicode.IsSpace) || !strings.ContainsAny(text, "0123456789") {
		return nil, nil
	}
	l, err := s.listingFor(ctx, catalog.Query{})
	if err != nil {
		return nil, err
	}
	var found []*catalog.Product
	sku, barcode := catalog.Filter{SKU: text}, catalog.Filter{Barcode: text}
	_, err = s.scan(ctx, l, catalog.Query{}, func(p *catalog.Product) bool { // with no limit, it stops at the first run that has one
		has := sku.Match(p) || barcode.Match(p)
		if has && len(found) < limit {
			found = append(found, p)
		}
		return has
	})
	return found, err
}
