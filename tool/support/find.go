package support

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/search"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A lookup is one run of a search.
type lookup struct {
	store  *storetools.Store
	search *productSearch
	query  catalog.Query
	worded bool     // the query's text is the caller's
	notes  []string // where the result is not quite what was asked for
}

func (l *lookup) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

// run returns the page at a position. For a first page it loosens the query
// until something matches, and records that in the position.
func (l *lookup) run(ctx context.Context, at *position, limit int) (*catalog.Page, error) {
	l.query.Offset, l.query.Limit = at.Offset, limit
	switch {
	case l.search.Relation != "":
		return l.recommended(ctx)
	case len(l.search.Handles) > 0:
		return l.byHandle(ctx)
	}
	for range at.Loosened {
		l.loosen()
	}
	for ; ; at.Loosened++ {
		page, err := l.store.Catalog().ListProducts(ctx, l.query)
		switch {
		case err != nil || at.Offset > 0:
			return page, err
		case len(page.Products) > 0 || !l.loosen():
			return l.keepNamed(ctx, page)
		}
	}
}

// keepNamed answers "does the Trail Hoodie come in black?" with the colors that
// it does come in, where the page would say that there is no such product or
// offer others in its place.
func (l *lookup) keepNamed(ctx context.Context, page *catalog.Page) (*catalog.Page, error) {
	name := search.Words(l.search.Name)
	unnamed := func(p *catalog.Product) bool {
		title := search.Words(p.Title)
		return !hasAll(title, name) || len(page.Products) > 0 && len(title) > len(name)
	}
	q := l.query
	q.Attributes = slices.DeleteFunc(slices.Clone(q.Attributes), func(a catalog.Attribute) bool { return a.Name == "size" || a.Name == "color" })
	isNamed := func(p *catalog.Product) bool { return hasAll(search.Words(p.Title), name) }
	if len(name) == 0 || len(q.Attributes) == len(l.query.Attributes) || slices.ContainsFunc(page.Products, isNamed) {
		return page, nil
	}
	q.Text, q.Sort = l.search.Name, catalog.Relevance
	wider, err := l.store.Catalog().ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	if named := slices.DeleteFunc(slices.Clone(wider.Products), unnamed); len(named) > 0 {
		return &catalog.Page{Products: named}, nil
	}
	return page, nil
}

// firmness says how late an attribute is given up: the unnamed ones first, since
// a store may well leave a style unsaid.
var firmness = map[string]int{"material": 1, "gender": 2, "size": firm, "color": firm, "brand": firm}

const firm = 3 // never

// loosen changes a query that found nothing into the next best, if there is one.
func (l *lookup) loosen() bool {
	q := &l.query
	if sku := q.SKU; sku != "" {
		// A model number is often in a title or description, and not the SKU.
		q.Text, q.SKU, q.Attributes = sku, "", append(q.Attributes, catalog.Attribute{Name: "model number", Values: []string{sku}})
		l.note("No variant has the SKU %.100q. These products mention it.", sku)
		return true
	}
	if q.MaxPrice != nil && *q.MaxPrice == 0 { // a model's filler for no bound
		q.MaxPrice = nil
		l.note("Nothing that matches is free, so maxPrice 0 was left out.")
		return true
	}
	if colors := l.search.Attributes["color"]; !l.worded && slices.Contains(colors, q.Text) {
		q.Text = "" // the word was only a short cut, and a navy product need not say blue
		return true
	}
	for level := 0; level < firm && l.worded; level++ {
		var dropped []string
		q.Attributes = slices.DeleteFunc(q.Attributes, func(a catalog.Attribute) bool {
			if firmness[a.Name] == level {
				dropped = append(dropped, a.Name+":"+strings.Join(l.search.Attributes[a.Name], " or "))
			}
			return firmness[a.Name] == level
		})
		if dropped != nil {
			l.note("Nothing met every condition, so these products may lack %.300q.", strings.Join(dropped, ", "))
			return true
		}
	}
	return false
}

// byHandle keeps a product that lacks the attributes, since "does it come in
// red?" is best answered by what it does come in.
func (l *lookup) byHandle(ctx context.Context) (*catalog.Page, error) {
	products, unknown, err := findProducts(ctx, l.store, l.search.Handles)
	if err != nil {
		return nil, err
	}
	if len(unknown) > 0 {
		l.note("The store has no product with these handles: %q.", toolset.First(unknown, 20))
	}
	rest := l.query.Filter
	rest.Attributes = nil
	return l.page(products, &rest), nil
}

func (l *lookup) recommended(ctx context.Context) (*catalog.Page, error) {
	if !l.search.namesProduct() {
		return nil, tool.Errorf("A search for %s products starts from a product. Pass it in productHandles, or in attributes as productName.", l.search.Relation)
	}
	bases, err := l.bases(ctx)
	if err != nil {
		return nil, err
	}
	var products []*catalog.Product
	seen := map[string]bool{}
	for _, base := range bases {
		seen[base.ID] = true
	}
	for _, base := range toolset.First(bases, 5) {
		l.note("These are %s to %s.", l.search.Relation, base.Title)
		found, err := l.recommend(ctx, base)
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			if !seen[p.ID] && (l.query.Collection == "" || slices.Contains(p.Collections, l.query.Collection)) {
				seen[p.ID], products = true, append(products, p)
			}
		}
	}
	l.query.SKU, l.query.Barcode = "", "" // they named the base
	if l.search.Kind != "" && len(l.search.Handles) > 0 {
		l.query.Attributes = append(l.query.Attributes, catalog.Attribute{Name: "product type", Values: []string{l.search.Kind}})
	}
	return l.page(products, &l.query.Filter), nil
}

// bases returns the products that recommendations start from.
func (l *lookup) bases(ctx context.Context) ([]*catalog.Product, error) {
	s := l.search
	if len(s.Handles) > 0 {
		products, _, err := findProducts(ctx, l.store, s.Handles)
		return products, err
	}
	q := catalog.Query{Filter: catalog.Filter{SKU: s.SKU, Barcode: s.Barcode}, Limit: 1, Brief: true}
	if q.IsZero() {
		q.Text = s.Name
	}
	page, err := l.store.Catalog().ListProducts(ctx, q)
	if err != nil {
		return nil, err
	}
	return page.Products, nil
}

func (l *lookup) recommend(ctx context.Context, base *catalog.Product) ([]*catalog.Product, error) {
	relation := catalog.Similar
	if l.search.Relation == "complementary" {
		relation = catalog.Complementary
	}
	if l.store.Recommender != nil {
		return l.store.Recommendations().Recommend(ctx, base.ID, relation)
	}
	if relation == catalog.Complementary {
		return nil, nil
	}
	page, err := l.store.Catalog().ListProducts(ctx, catalog.Query{Text: words(base.Title, base.Type), Limit: 11})
	if err != nil {
		return nil, err
	}
	return page.Products, nil
}

// page filters, sorts and pages products that did not come from a query.
func (l *lookup) page(products []*catalog.Product, f *catalog.Filter) *catalog.Page {
	products = slices.DeleteFunc(products, func(p *catalog.Product) bool { return !f.Match(p) })
	if sort, ok := sorts[l.search.Sort]; ok {
		slices.SortStableFunc(products, sort.Compare)
	}
	products = products[min(l.query.Offset, len(products)):]
	return &catalog.Page{Products: toolset.First(products, l.query.Limit), More: len(products) > l.query.Limit}
}

// findProducts returns the products that ids, handles or URLs stand for, each
// once, and the refs that stand for none.
func findProducts(ctx context.Context, s *storetools.Store, refs []string) (found []*catalog.Product, unknown []string, err error) {
	if s.Products == nil {
		return nil, refs, nil
	}
	for _, ref := range refs {
		p, _, err := catalog.Find(ctx, s.Catalog(), &s.Shop, ref)
		switch {
		case errors.Is(err, catalog.ErrNotFound):
			unknown = append(unknown, toolset.Clip(ref, 100))
		case err != nil:
			return nil, nil, err
		case !slices.ContainsFunc(found, func(q *catalog.Product) bool { return q.ID == p.ID }):
			found = append(found, p)
		}
	}
	return found, unknown, nil
}
