package memory

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
)

// shelves are a catalog's collections. They are replaced, never changed.
type shelves struct {
	collections     []catalog.Collection
	byType          bool // there is one for each product type
	byHandle        map[string]*catalog.Collection
	byRule          map[ruleKey][]int // the collections that take in a value
	collectionIndex *search.Index
}

type ruleKey struct{ field, value string }

func ruleKeys(r catalog.Rule) []ruleKey {
	var keys []ruleKey
	add := func(field string, values []string) {
		for _, v := range values {
			keys = append(keys, ruleKey{field, search.Fold(strings.TrimSpace(v))})
		}
	}
	add("type", r.Types)
	add("vendor", r.Vendors)
	add("tag", r.Tags)
	add("handle", r.Handles)
	return keys
}

// newShelves returns shelves for these collections, or for those of product types if nil.
func newShelves(collections []catalog.Collection) *shelves {
	s := &shelves{
		collections: collections, byType: collections == nil,
		byHandle: map[string]*catalog.Collection{}, byRule: map[ruleKey][]int{},
		collectionIndex: search.NewIndex(len(collections), func(i int) search.Doc {
			return search.Doc{Title: collections[i].Title, Body: collections[i].Description}
		}),
	}
	for i := range collections {
		s.byHandle[collections[i].Handle] = &collections[i]
		for _, key := range ruleKeys(collections[i].Rule) {
			s.byRule[key] = append(s.byRule[key], i)
		}
	}
	return s
}

// only returns the shelves for a catalog of just these products.
func (s *shelves) only(products []*catalog.Product) *shelves {
	if !s.byType {
		return s
	}
	return newShelves(nil).with(products)
}

// with returns the shelves for a catalog that also has these products.
func (s *shelves) with(products []*catalog.Product) *shelves {
	var types []string
	seen := map[string]bool{}
	for _, p := range products {
		if s.byType && p != nil && !seen[p.Type] {
			seen[p.Type] = true
			if handle := catalog.Handle(p.Type); handle != "" && (s.byHandle[handle] == nil || !slices.Contains(s.byHandle[handle].Rule.Types, p.Type)) {
				types = append(types, p.Type)
			}
		}
	}
	if types == nil {
		return s
	}
	collections := slices.Clone(s.collections)
	for _, typ := range types {
		handle := catalog.Handle(typ)
		i, found := slices.BinarySearchFunc(collections, handle, func(c catalog.Collection, handle string) int { return strings.Compare(c.Handle, handle) })
		if !found {
			collections = slices.Insert(collections, i, catalog.Collection{ID: catalog.StableID("Collection", handle), Handle: handle, Title: typ})
		}
		collections[i].Rule.Types = append(slices.Clip(collections[i].Rule.Types), typ)
	}
	more := newShelves(collections)
	more.byType = true
	return more
}

// membership returns the handles of the collections that p names or that take it in.
func (s *shelves) membership(p *catalog.Product) []string {
	handles := slices.Clone(p.Collections)
	own := catalog.Rule{Types: []string{p.Type}, Vendors: []string{p.Vendor}, Tags: p.Tags, Handles: []string{p.Handle}}
	for _, key := range ruleKeys(own) {
		for _, i := range s.byRule[key] {
			handles = append(handles, s.collections[i].Handle)
		}
	}
	slices.Sort(handles)
	return slices.Compact(handles)
}

// Collections returns the catalog's collections, as [catalog.Collections] does.
func (c *Catalog) Collections(ctx context.Context) ([]catalog.Collection, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.collections, ctx.Err()
}
