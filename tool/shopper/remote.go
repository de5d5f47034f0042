package shopper

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guess"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A remote merchant is a business that is reached over UCP.
type remote struct {
	ucp.Seller
	client Remote
	home   toolset.Stores
	reach  reach
}

// A reach is why a remote merchant takes part in a call.
type reach int

const (
	configured reach = iota // it is in Options.Shops
	named                   // the call names it
	referred                // the call has one of its pages or products
)

func (s *set) newRemote(domain string, why reach) *remote {
	return &remote{ucp.Seller{ID: domain, Name: domain, URL: "https://" + domain, Domain: domain}, s.Remote, s.home, why}
}

func (m *remote) seller() *ucp.Seller { return &m.Seller }
func (m *remote) seesPhotos() bool    { return false }
func (m *remote) checksOut() bool     { return true }

// deadShops is how often in a [guess.Window] a caller may name a shop that cannot
// be reached. They have ten times as many tries at all shops.
const deadShops = 30

// send makes one request, and returns the response document.
func (m *remote) send(ctx context.Context, operation string, args any, key string) (json.RawMessage, error) {
	home, err := m.home(ctx)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	limited := m.reach != configured && home.Records != nil
	limit := guess.Limit{DB: home.Records, ShopID: home.Shop.ID, Kind: "shop", Most: deadShops, Conversation: m.Domain}
	if limited {
		if err := limit.Check(ctx); err != nil {
			return nil, err
		}
	}
	doc, err := m.client.Call(ctx, m.Domain, operation, encoded, key)
	if limited && catalog.CodeOf(err) == ucp.MerchantUnavailable {
		err = cmp.Or(limit.Count(context.WithoutCancel(ctx), 1), err)
	}
	return doc, err
}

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

// adopt makes the merchant's products fit for a list of many merchants', and
// returns those that have a variant, with the messages that are about no product.
// The seller's domain is never the merchant's to choose, since it decides where a
// purchase goes.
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
	// A merchant that says which conditions it applied has marked its own near matches.
	own := slices.DeleteFunc(slices.Clone(list.Messages), func(m ucp.Message) bool { return m.Code != business.CodeApplied && m.Code != business.CodeAvailable })
	for _, message := range toolset.First(own, 5) {
		messages = append(messages, ucp.Info(message.Code, "%s", toolset.Clip(message.Content, 1000)))
	}
	if len(own) == 0 {
		messages = append(messages, m.judge(products, r)...)
	}
	found := &run{products: products[min(at.Skip, len(products)):], messages: messages, from: at}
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
	list.Products = slices.DeleteFunc(list.Products, func(p ucp.Product) bool { return !inStockIfAsked(&p, r.Filters) })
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

// inStockIfAsked applies the filter on availability, which a remote merchant need
// not know.
func inStockIfAsked(p *ucp.Product, f ucp.Filters) bool {
	return !f.InStock() || slices.ContainsFunc(p.Variants, func(v ucp.Variant) bool { return !v.SoldOut() })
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
