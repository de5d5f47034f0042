package shopper

import (
	"context"
	"encoding/json"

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

	_ struct{} `ignore:"meta"`
}

type productArgs struct {
	Catalog struct {
		ucp.Selection
		Filters filters `json:"filters,omitzero"`
		ucp.Hints
	} `json:"catalog"`

	_ struct{} `ignore:"meta"`
}

func (s *set) lookupCatalog(ctx context.Context, a lookupArgs) (json.RawMessage, error) {
	c := a.Catalog
	merchants, messages, err := s.among(ctx, c.Filters.Shops, c.IDs...)
	if err != nil {
		return nil, err
	}
	r := ucp.LookupRequest{IDs: c.IDs, Filters: c.Filters.Filters, Hints: c.Hints}
	observe(ctx, &r.Signals)
	lists, warnings := gather(ctx, s, merchants, func(ctx context.Context, m merchant) (*ucp.Listing, error) { return m.lookup(ctx, r) })
	all := &ucp.Listing{UCP: ucp.Success(ucp.CapLookup), Messages: join(messages, warnings, business.UnknownFilters(r.Filters.Unknown))}
	for _, list := range lists {
		if list != nil {
			all.Products, all.Messages = append(all.Products, list.Products...), join(all.Messages, list.Messages)
		}
	}
	if len(all.Products) > 0 {
		all.Next = aboutProducts(ctx, all.Products, all.Messages, chooseVariant, s.buyVariant())
	}
	return business.FitLookup(ctx, all, c.IDs)
}

func (s *set) getProduct(ctx context.Context, a productArgs) (json.RawMessage, error) {
	c := a.Catalog
	merchants, messages, err := s.among(ctx, c.Filters.Shops, c.ID)
	if err != nil {
		return nil, err
	}
	r := ucp.ProductRequest{Selection: c.Selection, Filters: c.Filters.Filters, Hints: c.Hints}
	observe(ctx, &r.Signals)
	details, warnings := gather(ctx, s, merchants, func(ctx context.Context, m merchant) (*ucp.Detail, error) { return m.product(ctx, r) })
	var found *ucp.Detail
	for i, d := range details {
		if found == nil {
			found = d
		} else if d != nil {
			// Ids are each merchant's own, so two may have the same.
			messages = append(messages, ucp.Warning("ambiguous_id", "%s also has a product with this id. To get that one, name it in filters.shops.", merchants[i].seller().Domain))
		}
	}
	if found == nil {
		f := ucp.Fail(catalog.CodeNotFound, ucp.Unrecoverable, "No product has this id and meets the filters.")
		if s.Remote != nil && len(c.Filters.Shops) == 0 {
			f.Messages[0].Content += " For a variant of another seller, name its seller.domain in filters.shops."
		}
		if len(warnings) > 0 {
			f = ucp.Fail(ucp.MerchantUnavailable, ucp.Recoverable, "The product was not found, but not every merchant answered.")
		}
		f.Messages = join(f.Messages, messages, warnings)
		return nil, failed(f, f.Messages)
	}
	found.UCP, found.Messages, found.Next = ucp.Success(ucp.CapLookup), join(found.Messages, messages), aboutProducts(ctx, []ucp.Product{found.Product}, found.Messages, s.buyVariant())
	return business.FitDetail(found)
}
