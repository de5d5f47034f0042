package ucp

import (
	"context"
	"strconv"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
)

type agent struct {
	Profile string `json:"profile" jsonschema_description:"The URL of the agent's UCP profile."`
}

// withMeta is the meta argument, with an optional idempotency key.
type withMeta struct {
	Meta struct {
		Agent agent  `json:"ucp-agent"`
		Key   string `json:"idempotency-key,omitempty" jsonschema:"format=uuid" jsonschema_description:"The same for a repeat of a write, and new for each new one."`
	} `json:"meta"`
}

// withKey is withMeta for the tools that require the key.
type withKey struct {
	Meta struct {
		Agent agent  `json:"ucp-agent"`
		Key   string `json:"idempotency-key" jsonschema:"format=uuid" jsonschema_description:"The same for a repeat of this call, and new for each new one."`
	} `json:"meta"`
}

func (m withMeta) meta() (profile, key string) { return m.Meta.Agent.Profile, m.Meta.Key }
func (m withKey) meta() (profile, key string)  { return m.Meta.Agent.Profile, m.Meta.Key }

type (
	searchArgs struct {
		withMeta
		Catalog ucp.SearchRequest `json:"catalog"`
	}
	lookupArgs struct {
		withMeta
		Catalog ucp.LookupRequest `json:"catalog"`
	}
	productArgs struct {
		withMeta
		Catalog ucp.ProductRequest `json:"catalog"`
	}
	askArgs struct {
		withMeta
		Ask ucp.Question `json:"ask"`
	}
	readArgs struct {
		withMeta
		ucp.WithID
	}
	cancelArgs struct {
		withKey
		ucp.WithID
	}
	createCartArgs struct {
		withMeta
		Cart ucp.CartRequest `json:"cart"`
	}
	updateCartArgs struct {
		withMeta
		ucp.WithID
		Cart ucp.CartRequest `json:"cart"`
	}
	createCheckoutArgs struct {
		withMeta
		Checkout ucp.NewCheckout `json:"checkout"`
	}
	updateCheckoutArgs struct {
		withMeta
		ucp.WithID
		Checkout ucp.CheckoutRequest `json:"checkout"`
	}
	completeArgs struct {
		withKey
		ucp.WithID
		Checkout ucp.Completion `json:"checkout"`
	}
)

func searchCatalog(ctx context.Context, b *business.Business, a searchArgs) (any, error) {
	if strings.TrimSpace(a.Catalog.Query) == "" && a.Catalog.Filters.IsZero() {
		return nil, catalog.Errorf(catalog.CodeMissing, "Give catalog.query, catalog.filters or both.")
	}
	var offset int
	if cursor := a.Catalog.Pagination.Cursor; cursor != "" {
		n, err := strconv.ParseUint(cursor, 10, 30)
		if offset = int(n); err != nil {
			return nil, business.ErrCursor
		}
	}
	list, err := b.Search(ctx, a.Catalog, offset, a.Catalog.Pagination.Limit)
	if err != nil {
		return nil, err
	}
	return business.FitSearch(ctx, list, list.Pagination.More, func(kept int) string { return strconv.Itoa(offset + kept) })
}

func lookupCatalog(ctx context.Context, b *business.Business, a lookupArgs) (any, error) {
	list, err := b.Lookup(ctx, a.Catalog)
	if err != nil {
		return nil, err
	}
	return business.FitLookup(ctx, list, a.Catalog.IDs)
}

func getProduct(ctx context.Context, b *business.Business, a productArgs) (any, error) {
	detail, err := b.Product(ctx, a.Catalog)
	if err != nil {
		return nil, err
	}
	return business.FitDetail(detail)
}

func askBusiness(ctx context.Context, b *business.Business, a askArgs) (any, error) {
	return b.Ask(ctx, a.Ask)
}

func (a readArgs) request() ucp.Request       { return ucp.Request{ID: a.ID} }
func (a cancelArgs) request() ucp.Request     { return ucp.Request{ID: a.ID} }
func (a createCartArgs) request() ucp.Request { return ucp.Request{Cart: &a.Cart} }
func (a updateCartArgs) request() ucp.Request { return ucp.Request{ID: a.ID, Cart: &a.Cart} }
func (a completeArgs) request() ucp.Request   { return ucp.Request{ID: a.ID, Pay: &a.Checkout} }

func (a createCheckoutArgs) request() ucp.Request {
	return ucp.Request{Checkout: &a.Checkout.CheckoutRequest, CartID: a.Checkout.CartID}
}

func (a updateCheckoutArgs) request() ucp.Request {
	return ucp.Request{ID: a.ID, Checkout: &a.Checkout}
}

type purchaseArgs interface {
	meta() (profile, key string)
	request() ucp.Request
}

// purchase makes the tool of a cart or checkout operation.
func purchase[A purchaseArgs](s *server, operation, title, description string, opts ...tool.Option) *tool.Tool {
	return define(s, operation, title, description, func(ctx context.Context, b *business.Business, a A) (any, error) {
		w := business.Write{Store: b.Store, Keys: business.Keys(b.Store, b.Store.Shop.ID), Merchant: business.Seller(b.Store).Domain, Operation: operation, Request: a.request()}
		if w.Party, w.Key = a.meta(); operation == ucp.GetCart || operation == ucp.GetCheckout {
			w.Key = ""
		}
		w.Args = w.Request
		w.Call = func(ctx context.Context, operation string, r ucp.Request, _ string) (*ucp.Resource, error) {
			return b.Call(ctx, operation, r)
		}
		doc, err := w.Do(ctx)
		if err != nil {
			return nil, err
		}
		return doc.Encode()
	}, opts...)
}
