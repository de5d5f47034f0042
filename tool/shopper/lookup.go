package shopper

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

const (
	lookupDescription = "Find up to 50 products that you already have references to: product ids, variant ids, GTIN barcodes or product page URLs. " +
		"Each variant's inputs say which references led to it, and messages name those that led nowhere."
	productDescription = "Get one product in full, and resolve a variant: give the options chosen so far in selected, and the first variant of the result has them. " +
		"Each option value says whether it exists and is available with the other selections. " +
		"If product.selected lacks one that you sent, no variant has them all."

	maxStrangers = 10 // merchants that one call may add to the configured ones
)

type filters struct {
	ucp.Filters
	Shops []string `json:"shops,omitempty" jsonschema:"maxItems=10,maxLength=255" jsonschema_description:"Only these merchants, by seller.domain."`
}

type lookupArgs struct {
	Catalog struct {
		IDs     []string `json:"ids" jsonschema:"minItems=1,maxItems=50,maxLength=2000"`
		Filters filters  `json:"filters,omitzero"`
		ucp.Hints
	} `json:"catalog"`
}

type productArgs struct {
	Catalog struct {
		ucp.Selection
		Filters filters `json:"filters,omitzero"`
		ucp.Hints
	} `json:"catalog"`
}

func (m *merchant) lookup(ctx context.Context, r ucp.LookupRequest) (*ucp.Listing, error) {
	if m.local != nil {
		return m.local.Lookup(ctx, r)
	}
	if r.IDs = slices.DeleteFunc(slices.Clone(r.IDs), func(id string) bool { return !m.mayKnow(id) }); len(r.IDs) == 0 {
		return nil, catalog.ErrNotFound
	}
	list, err := m.list(ctx, ucp.LookupCatalog, r, r.Filters)
	if err == nil {
		list.Products = slices.DeleteFunc(list.Products, func(p ucp.Product) bool { return !inStockIfAsked(&p, r.Filters) })
	}
	return list, err
}

// inStockIfAsked applies the filter on availability, which a remote merchant need
// not know.
func inStockIfAsked(p *ucp.Product, f ucp.Filters) bool {
	return !f.InStock() || slices.ContainsFunc(p.Variants, func(v ucp.Variant) bool { return !v.SoldOut() })
}

func (s *set) lookupCatalog(ctx context.Context, a lookupArgs) (json.RawMessage, error) {
	c := a.Catalog
	merchants, messages, err := s.among(ctx, c.Filters.Shops, c.IDs...)
	if err != nil {
		return nil, err
	}
	r := ucp.LookupRequest{IDs: c.IDs, Filters: c.Filters.Filters, Hints: c.Hints}
	observe(ctx, &r.Signals)
	lists, warnings := gather(ctx, s, merchants, func(ctx context.Context, m *merchant) (*ucp.Listing, error) { return m.lookup(ctx, r) })
	all := &ucp.Listing{UCP: ucp.Success(ucp.CapLookup), Messages: join(messages, warnings, business.UnknownFilters(r.Filters.Unknown))}
	for _, list := range lists {
		if list != nil {
			all.Products, all.Messages = append(all.Products, list.Products...), join(all.Messages, list.Messages)
		}
	}
	if len(all.Products) > 0 {
		all.Next = advice(ctx, chooseVariant, buyVariant)
	}
	return business.FitLookup(ctx, all, c.IDs)
}

func (m *merchant) product(ctx context.Context, r ucp.ProductRequest) (*ucp.Detail, error) {
	if m.local != nil {
		return m.local.Product(ctx, r)
	}
	if !m.mayKnow(r.ID) {
		return nil, catalog.ErrNotFound
	}
	d, err := read[ucp.Detail](ctx, m, ucp.GetProduct, r)
	if err != nil {
		return nil, err
	}
	if len(d.Product.Variants) == 0 {
		return nil, errors.New("shopper: a product has no variants")
	}
	m.sells(&d.Product)
	cut := slices.IndexFunc(d.Messages, func(m ucp.Message) bool { return m.Code == "truncated" })
	d.Messages = join(m.relay(d.Messages, r.Filters), business.UnknownFilters(r.Filters.Unknown))
	if cut >= 0 {
		d.Messages = append(d.Messages, ucp.Info("truncated", "Some variants are left out. Give options in selected to reach them."))
	}
	return d, nil
}

func (s *set) getProduct(ctx context.Context, a productArgs) (json.RawMessage, error) {
	c := a.Catalog
	merchants, messages, err := s.among(ctx, c.Filters.Shops, c.ID)
	if err != nil {
		return nil, err
	}
	r := ucp.ProductRequest{Selection: c.Selection, Filters: c.Filters.Filters, Hints: c.Hints}
	observe(ctx, &r.Signals)
	details, warnings := gather(ctx, s, merchants, func(ctx context.Context, m *merchant) (*ucp.Detail, error) { return m.product(ctx, r) })
	var found *ucp.Detail
	for i, d := range details {
		if found == nil {
			found = d
		} else if d != nil {
			// Ids are each merchant's own, so two may have the same.
			messages = append(messages, ucp.Warning("ambiguous_id", "%s also has a product with this id. To get that one, name it in filters.shops.", merchants[i].Domain))
		}
	}
	if found == nil {
		f := ucp.Fail("not_found", ucp.Unrecoverable, "No merchant has a product with this id that meets the filters.")
		if len(warnings) > 0 {
			f = ucp.Fail(codeUnavailable, ucp.Recoverable, "The product was not found, but not every merchant answered.")
		}
		f.Messages = join(f.Messages, messages, warnings)
		return nil, failed(f, f.Messages)
	}
	found.UCP, found.Messages, found.Next = ucp.Success(ucp.CapLookup), join(found.Messages, messages), advice(ctx, buyVariant)
	return business.FitDetail(found)
}
