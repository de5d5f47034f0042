package ucp

import (
	"context"
	"strconv"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/business"
)

type agent struct {
	Profile string `json:"profile" jsonschema_description:"The URL of the agent's UCP profile."`
}

// withMeta is in the arguments of every tool that withKey is not.
type withMeta struct {
	Meta struct {
		Agent agent  `json:"ucp-agent"`
		Key   string `json:"idempotency-key,omitempty" jsonschema:"format=uuid" jsonschema_description:"The same for a repeat of a write, and new for each new one."`
	} `json:"meta"`
}

type withKey struct {
	Meta struct {
		Agent agent  `json:"ucp-agent"`
		Key   string `json:"idempotency-key" jsonschema:"format=uuid" jsonschema_description:"The same for a repeat of this call, and new for each new one."`
	} `json:"meta"`
}

func (m withMeta) agent() string { return m.Meta.Agent.Profile }
func (m withKey) agent() string  { return m.Meta.Agent.Profile }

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

func read(operation string) func(context.Context, *business.Business, readArgs) (any, error) {
	return func(ctx context.Context, b *business.Business, a readArgs) (any, error) {
		return run(ctx, b, operation, a.agent(), "", ucp.Request{ID: a.ID})
	}
}

func cancel(operation string) func(context.Context, *business.Business, cancelArgs) (any, error) {
	return func(ctx context.Context, b *business.Business, a cancelArgs) (any, error) {
		return run(ctx, b, operation, a.agent(), a.Meta.Key, ucp.Request{ID: a.ID})
	}
}

func createCart(ctx context.Context, b *business.Business, a createCartArgs) (any, error) {
	return run(ctx, b, ucp.CreateCart, a.agent(), a.Meta.Key, ucp.Request{Cart: &a.Cart})
}

func updateCart(ctx context.Context, b *business.Business, a updateCartArgs) (any, error) {
	return run(ctx, b, ucp.UpdateCart, a.agent(), a.Meta.Key, ucp.Request{ID: a.ID, Cart: &a.Cart})
}

func createCheckout(ctx context.Context, b *business.Business, a createCheckoutArgs) (any, error) {
	return run(ctx, b, ucp.CreateCheckout, a.agent(), a.Meta.Key, ucp.Request{Checkout: &a.Checkout.CheckoutRequest, CartID: a.Checkout.CartID})
}

func updateCheckout(ctx context.Context, b *business.Business, a updateCheckoutArgs) (any, error) {
	return run(ctx, b, ucp.UpdateCheckout, a.agent(), a.Meta.Key, ucp.Request{ID: a.ID, Checkout: &a.Checkout})
}

func completeCheckout(ctx context.Context, b *business.Business, a completeArgs) (any, error) {
	return run(ctx, b, ucp.CompleteCheckout, a.agent(), a.Meta.Key, ucp.Request{ID: a.ID, Pay: &a.Checkout})
}

// run runs a cart or checkout operation, unless its key shows it to be a repeat.
func run(ctx context.Context, b *business.Business, operation, agent, key string, r ucp.Request) (any, error) {
	doc, err := business.Write{
		Store: b.Store, Keys: business.Keys(b.Store, b.Store.Shop.ID), Merchant: business.Seller(b.Store).Domain,
		Party: agent, Operation: operation, Request: r, Key: key, Args: r,
		Call: func(ctx context.Context, operation string, r ucp.Request, _ string) (*ucp.Resource, error) {
			return b.Call(ctx, operation, r)
		},
	}.Do(ctx)
	if err != nil {
		return nil, err
	}
	return doc.Encode()
}
