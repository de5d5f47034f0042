package site

import (
	"strconv"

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

// A pager holds the links from one page of products to its neighbors.
type pager struct {
	Number         int
	Previous, Next string
}

func (v *visit) pageNumber() int {
	number, _ := strconv.Atoi(v.FormValue("page"))
	return min(max(number, 1), 1e6)
}

// paged limits a query to the page that the address asks for.
func (v *visit) paged(q catalog.Query) catalog.Query {
	q.Offset, q.Limit = (v.pageNumber()-1)*pageSize, pageSize
	return q
}

func (v *visit) pager(more bool) pager {
	link := func(number int) string {
		query := v.URL.Query()
		query.Set("page", strconv.Itoa(number))
		return "?" + query.Encode()
	}
	p := pager{Number: v.pageNumber()}
	if p.Number > 1 {
		p.Previous = link(p.Number - 1)
	}
	if more {
		p.Next = link(p.Number + 1)
	}
	return p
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
	q := catalog.Query{Sort: sort, Brief: true}
	if handle := v.PathValue("handle"); handle != "all" {
		q.Collection = handle
	}
	l, err := s.Store.Catalog().ListProducts(v.Context(), v.paged(q))
	if err != nil {
		return err
	}
	title := "All products"
	if l.Collection != nil {
		title = l.Collection.Title
	}
	return s.render(v, "collection", title, map[string]any{"Listing": l, "Pager": v.pager(l.More), "Orderings": orderings, "SortBy": sortBy})
}
