package shopper

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// The id of a product is its merchant's own. A merchant that is not configured
// would not be asked about it later, so its products' ids end in its domain.
const sellerMark = "?seller="

func hasSeller(ref string) bool { return business.Host(ref) == "" && strings.Contains(ref, sellerMark) }

// siteOf returns the domain that a page's URL or a product's id points to, or "".
func siteOf(ref string) string {
	if hasSeller(ref) {
		return ref[strings.LastIndex(ref, sellerMark)+len(sellerMark):]
	}
	return business.Host(ref)
}

// own returns a reference as the merchant knows it, and whether to ask it at all.
// It is not told of pages at other sites, unless the call names it.
func (m *remote) own(ref string) (string, bool) {
	site := siteOf(ref)
	switch {
	case hasSeller(ref):
		return strings.TrimSuffix(ref, sellerMark+site), business.SameSite(site, m.Domain)
	case site != "":
		return ref, m.reach == named || business.SameSite(site, m.Domain)
	}
	return ref, m.reach != referred
}

// read runs a catalog operation, and decodes its response into result.
func (m *remote) read(ctx context.Context, operation string, request, result any) error {
	doc, err := m.send(ctx, operation, map[string]any{"catalog": request}, "")
	if err != nil {
		return err
	}
	var f ucp.Failure
	if json.Unmarshal(doc, &f) == nil && f.UCP.Status == "error" {
		first := append(f.Messages, ucp.Message{Code: ucp.MerchantRefused, Content: "It gave no reason."})[0]
		return catalog.Errorf(first.Code, "%s", toolset.Clip(first.Content, 500))
	}
	return json.Unmarshal(doc, result)
}

// adopt prepares the merchant's products for a list that has other merchants' too.
// It attaches each message to its product, and returns the products that have a
// variant and the messages that are about none. It sets the seller's domain itself,
// since that decides where a purchase goes.
func (m *remote) adopt(products []ucp.Product, messages []ucp.Message, f ucp.Filters) ([]ucp.Product, []ucp.Message) {
	const mostWarnings = 5
	var general []ucp.Message
	warnings := 0
	for _, message := range messages {
		if !message.IsDisclosure() {
			if message.Type == "info" { // it is about the merchant's own list
				continue
			}
			if warnings++; warnings > mostWarnings {
				continue
			}
			message.Content = toolset.Clip(message.Content, 500)
		}
		if !ucp.Attach(message, products) {
			if !strings.Contains(message.Path, "?") { // only a path that selects by value still holds
				message.Path = ""
			}
			message.Content = m.Domain + ": " + message.Content
			general = append(general, message)
		}
	}
	if warnings > mostWarnings {
		general = append(general, ucp.Info(ucp.Truncated, "%s gave %d more warnings.", m.Domain, warnings-mostWarnings))
	}
	if len(f.Attributes) > 0 {
		general = append(general, business.NotApplied("%s may not know the attributes filter, so check the options of its products.", m.Domain))
	}
	for i := range products {
		p := &products[i]
		if m.reach != configured {
			p.ID += sellerMark + m.Domain
		}
		for j := range p.Variants {
			seller := m.Seller
			if own := p.Variants[j].Seller; own != nil {
				seller.Name = cmp.Or(toolset.Clip(own.Name, 100), seller.Name)
			}
			p.Variants[j].Seller = &seller
		}
	}
	return slices.DeleteFunc(products, func(p ucp.Product) bool { return len(p.Variants) == 0 }), general
}

func (m *remote) search(ctx context.Context, r ucp.SearchRequest, like *likeness, at position) (*run, error) {
	query := r.Query
	if like != nil {
		if len(like.examples) == 0 {
			return &run{}, nil
		}
		r.Query = strings.TrimSpace(r.Query + " " + cmp.Or(kindOf(&like.examples[0]), like.examples[0].Title))
	}
	// A remote cursor marks only whole pages, so a page that was partly used is
	// fetched again.
	r.Pagination.Cursor = at.Page
	var list ucp.Listing
	if err := m.read(ctx, ucp.SearchCatalog, r, &list); err != nil {
		return nil, err
	}
	products, messages := m.adopt(list.Products, list.Messages, r.Filters)
	products = slices.DeleteFunc(products, func(p ucp.Product) bool { return breaks(&p, r.Filters, r.Context) })
	found := m.judge(products, query, &list)
	found.products, found.messages, found.from = products[min(at.Skip, len(products)):], append(messages, found.messages...), at
	if p := list.Pagination; p != nil && p.More && p.Cursor != "" && len(p.Cursor) <= 1000 {
		found.next = &position{p.Cursor, max(0, at.Skip-len(products))}
	}
	return found, nil
}

func (m *remote) lookup(ctx context.Context, r ucp.LookupRequest) (*ucp.Listing, error) {
	refs, given := r.IDs, map[string][]ucp.Input{}
	r.IDs = nil
	for _, ref := range refs {
		if id, ask := m.own(ref); ask {
			r.IDs, given[id] = append(r.IDs, id), append(given[id], ucp.Input{ID: ref})
		}
	}
	if len(r.IDs) == 0 {
		return nil, catalog.ErrNotFound
	}
	list := new(ucp.Listing)
	if err := m.read(ctx, ucp.LookupCatalog, r, list); err != nil {
		return nil, err
	}
	list.Products, list.Messages = m.adopt(list.Products, list.Messages, r.Filters)
	list.Products = slices.DeleteFunc(list.Products, func(p ucp.Product) bool { return breaks(&p, r.Filters, r.Context) })
	for _, p := range list.Products {
		for i, v := range p.Variants {
			p.Variants[i].Inputs = nil
			for _, input := range toolset.First(v.Inputs, len(refs)) {
				for _, as := range given[input.ID] {
					if as.Match = input.Match; !slices.Contains(p.Variants[i].Inputs, as) {
						p.Variants[i].Inputs = append(p.Variants[i].Inputs, as)
					}
				}
			}
			if p.Variants[i].Inputs == nil {
				p.Variants[i].Inputs = v.Inputs
			}
		}
	}
	return list, nil
}

// breaks reports whether a product is sold out or priced against the filters, which
// a remote merchant may have ignored.
func breaks(p *ucp.Product, f ucp.Filters, c ucp.Context) bool {
	if f.InStock() && !slices.ContainsFunc(p.Variants, func(v ucp.Variant) bool { return !v.SoldOut() }) {
		return true
	}
	low, high := p.PriceRange.Min, p.PriceRange.Max
	if low.Currency == "" || c.Currency != "" && !strings.EqualFold(c.Currency, low.Currency) {
		return false
	}
	return f.Price.Max != nil && low.Amount > *f.Price.Max || f.Price.Min != nil && high.Amount < *f.Price.Min
}

func (m *remote) product(ctx context.Context, r ucp.ProductRequest) (*ucp.Detail, error) {
	var ask bool
	if r.ID, ask = m.own(r.ID); !ask {
		return nil, catalog.ErrNotFound
	}
	var d ucp.Detail
	if err := m.read(ctx, ucp.GetProduct, r, &d); err != nil {
		return nil, err
	}
	products, messages := m.adopt([]ucp.Product{d.Product}, d.Messages, r.Filters)
	if len(products) == 0 {
		return nil, errors.New("shopper: a product has no variants")
	}
	if slices.ContainsFunc(d.Messages, func(m ucp.Message) bool { return m.Code == ucp.Truncated }) {
		messages = append(messages, ucp.Info(ucp.Truncated, "Some variants are left out. Give options in selected to reach them."))
	}
	return &ucp.Detail{Product: products[0], Messages: join(messages, business.UnknownFilters(r.Filters.Unknown))}, nil
}
