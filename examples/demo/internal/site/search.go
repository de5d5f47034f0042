package site

import (
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
)

type searchPage struct {
	*catalog.Found
	pager
	Full, Near  []catalog.Match
	Collections []catalog.Collection
	Documents   []catalog.Document
}

// search reads the shopper's words as the tools do, so "hats under $30" means the same to both.
func (s *site) search(v *visit) error {
	text := strings.TrimSpace(v.FormValue("q"))
	if text == "" {
		return v.redirect("/collections/all")
	}
	found, err := catalog.Search(v.Context(), s.Store.Catalog(), catalog.Request{Query: v.paged(catalog.Query{Text: text})})
	if err != nil {
		return err
	}
	other, err := s.Store.SiteSearch().Search(v.Context(), text, 3)
	if err != nil {
		return err
	}
	page := &searchPage{Found: found, pager: v.pager(found.More), Collections: other.Collections, Documents: slices.Concat(other.Pages, other.Articles)}
	for _, m := range found.Matches {
		if len(m.Lacks) == 0 {
			page.Full = append(page.Full, m)
		} else {
			page.Near = append(page.Near, m)
		}
	}
	return s.render(v, "search", "Results for “"+text+"”", page)
}
