package shopify

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/plaintext"
)

// maxDocuments is how many pages, and how many of the newest articles, are read.
const maxDocuments = 1000

func noCollection(handle string) error {
	return catalog.NotFoundf("The store has no collection %.200q.", handle)
}

func (s *shop) Collections(ctx context.Context) ([]catalog.Collection, error) {
	return cached(ctx, s.cache, key(ctx, "collections"), briefly, func(ctx context.Context) ([]catalog.Collection, error) {
		var all []catalog.Collection
		for after := ""; ; {
			var data struct{ Collections connection[wireCollection] }
			if err := s.query(ctx, "Collections", vars{"after": optional(after)}, &data); err != nil {
				return nil, err
			}
			for i := range data.Collections.Nodes {
				all = append(all, *s.collection(&data.Collections.Nodes[i]))
			}
			if after = data.Collections.next(); after == "" || len(all) >= maxDepth {
				return all, nil
			}
		}
	})
}

func (s *shop) collectionByHandle(ctx context.Context, handle string) (*catalog.Collection, error) {
	return cached(ctx, s.cache, key(ctx, "collection", handle), briefly, func(ctx context.Context) (*catalog.Collection, error) {
		var data struct{ Collection *wireCollection }
		if err := s.query(ctx, "Collection", vars{"handle": handle}, &data); err != nil {
			return nil, err
		}
		if data.Collection == nil {
			return nil, noCollection(handle)
		}
		return s.collection(data.Collection), nil
	})
}

type wireDocument struct {
	Handle, Title, OnlineStoreURL, Body string
	Blog                                struct{ Handle string }
}

type wireDocuments struct {
	Shop            map[string]wireDocument // the policies, null where the shop has none
	Pages, Articles connection[wireDocument]
}

func (s *shop) documents(kind catalog.DocumentKind, nodes []wireDocument) []catalog.Document {
	var documents []catalog.Document
	for _, w := range nodes {
		if w.Handle == "" {
			continue
		}
		d := catalog.Document{Kind: kind, Handle: w.Handle, Title: w.Title, Text: plaintext.FromHTML(w.Body), URL: s.link(w.OnlineStoreURL)}
		if d.URL == "" && w.Blog.Handle != "" {
			d.URL = "/blogs/" + url.PathEscape(w.Blog.Handle) + "/" + url.PathEscape(w.Handle)
		}
		documents = append(documents, d)
	}
	return documents
}

func (s *shop) policies(w *wireDocuments) []catalog.Document {
	var nodes []wireDocument
	for _, name := range slices.Sorted(maps.Keys(w.Shop)) {
		nodes = append(nodes, w.Shop[name])
	}
	return s.documents(catalog.KindPolicy, nodes)
}

func (s *shop) Library(ctx context.Context) (*catalog.Library, error) {
	return cached(ctx, s.cache, key(ctx, "library"), longer, func(ctx context.Context) (*catalog.Library, error) {
		var policies, pages, articles []catalog.Document
		v := vars{"policies": true, "pages": true, "articles": true}
		for range maxDocuments / maxPage {
			var data wireDocuments
			if err := s.query(ctx, "Documents", v, &data); err != nil {
				return nil, err
			}
			policies = append(policies, s.policies(&data)...)
			pages = append(pages, s.documents(catalog.KindPage, data.Pages.Nodes)...)
			articles = append(articles, s.documents(catalog.KindArticle, data.Articles.Nodes)...)
			page, article := data.Pages.next(), data.Articles.next()
			if page == "" && article == "" {
				break
			}
			v = vars{"policies": false, "pages": page != "", "afterPage": optional(page), "articles": article != "", "afterArticle": optional(article)}
		}
		return catalog.NewLibrary(slices.Concat(policies, pages, articles)), nil
	})
}
