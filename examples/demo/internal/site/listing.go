package site

import (
	"slices"
	"strconv"
	"strings"

	"github.com/storetools/storetools/catalog"
)

// pageSize is that of the browse_store tool, so a page shows what the agent was told.
const pageSize = 30

var orderings = []struct{ Name, Label string }{
	{"best-selling", "Best selling"},
	{"price-ascending", "Price, low to high"},
	{"price-descending", "Price, high to low"},
	{"title-ascending", "Name, A to Z"},
	{"title-descending", "Name, Z to A"},
	{"created-descending", "Newest first"},
	{"created-ascending", "Oldest first"},
}

// A listing is one page of products, with links to its neighbors.
type listing struct {
	*catalog.Page
	Number         int
	Previous, Next string
}

func (s *site) list(v *visit, q catalog.Query) (*listing, error) {
	number, _ := strconv.Atoi(v.FormValue("page"))
	number = min(max(number, 1), 1e6)
	q.Offset, q.Limit, q.Brief = (number-1)*pageSize, pageSize, true
	page, err := s.Store.Catalog().ListProducts(v.Context(), q)
	if err != nil {
		return nil, err
	}
	link := func(number int) string {
		query := v.URL.Query()
		query.Set("page", strconv.Itoa(number))
		return "?" + query.Encode()
	}
	l := &listing{Page: page, Number: number}
	if number > 1 {
		l.Previous = link(number - 1)
	}
	if page.More {
		l.Next = link(number + 1)
	}
	return l, nil
}

func (s *site) home(v *visit) error {
	page, err := s.Store.Catalog().ListProducts(v.Context(), catalog.Query{Sort: catalog.BestSelling, Limit: 12, Brief: true})
	if err != nil {
		return err
	}
	return s.render(v, "home", "", page)
}

func (s *site) collections(v *visit) error {
	all, err := s.Store.Collections.Collections(v.Context())
	if err != nil {
		return err
	}
	return s.render(v, "collections", "Collections", all)
}

func (s *site) collection(v *visit) error {
	sortBy := v.FormValue("sort_by")
	sort, err := catalog.ParseSort(sortBy)
	if err != nil {
		sortBy = orderings[0].Name
	}
	q := catalog.Query{Sort: sort}
	if handle := v.PathValue("handle"); handle != "all" {
		q.Collection = handle
	}
	l, err := s.list(v, q)
	if err != nil {
		return err
	}
	title := "All products"
	if l.Collection != nil {
		title = l.Collection.Title
	}
	return s.render(v, "collection", title, map[string]any{"Listing": l, "Orderings": orderings, "SortBy": sortBy})
}

func (s *site) search(v *visit) error {
	text := strings.TrimSpace(v.FormValue("q"))
	if text == "" {
		return v.redirect("/collections/all")
	}
	l, err := s.list(v, catalog.Query{Text: text})
	if err != nil {
		return err
	}
	other, err := s.Store.SiteSearch().Search(v.Context(), text, 3)
	if err != nil {
		return err
	}
	return s.render(v, "search", "Results for “"+text+"”", map[string]any{
		"Listing": l, "Collections": other.Collections, "Documents": slices.Concat(other.Pages, other.Articles),
	})
}
