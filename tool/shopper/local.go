package shopper

import (
	"context"
	"slices"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/business"
)

// A local merchant is a store in this process.
type local struct {
	*ucp.Seller
	store *storetools.Store
}

func newLocal(store *storetools.Store) *local { return &local{business.Seller(store), store} }

func (m *local) seller() *ucp.Seller { return m.Seller }
func (m *local) seesPhotos() bool    { return m.store.Photos != nil }
func (m *local) checksOut() bool     { return m.store.Can(storetools.Checkout) }

func (m *local) business() *business.Business {
	return &business.Business{Store: m.store, Active: business.Offers(m.store)}
}

func (m *local) search(ctx context.Context, r ucp.SearchRequest, like *likeness, at position) (*run, error) {
	var list *ucp.Listing
	var err error
	if like != nil {
		list, err = m.searchAlike(ctx, r, like, at.Skip)
	} else {
		list, err = m.business().Search(ctx, r, at.Skip, r.Pagination.Limit)
	}
	if err != nil {
		return nil, err
	}
	found := &run{products: list.Products, messages: list.Messages, from: at, sort: list.Sort, local: true}
	if list.Pagination.More {
		found.next = &position{Skip: at.Skip + len(list.Products)}
	}
	return found, nil
}

func (m *local) lookup(ctx context.Context, r ucp.LookupRequest) (*ucp.Listing, error) {
	r.IDs = slices.DeleteFunc(slices.Clone(r.IDs), hasSeller)
	return m.business().Lookup(ctx, r)
}

func (m *local) product(ctx context.Context, r ucp.ProductRequest) (*ucp.Detail, error) {
	if hasSeller(r.ID) {
		return nil, catalog.ErrNotFound
	}
	return m.business().Product(ctx, r)
}

func (m *local) payable(ctx context.Context, id string) (*checkout.Checkout, error) {
	if !m.checksOut() {
		return nil, nil
	}
	c, err := m.business().Checkouts(ctx).Peek(ctx, id)
	if err != nil || c.Status != checkout.Ready && c.Challenge == nil {
		return nil, err
	}
	return c, nil
}

func (m *local) purchase(ctx context.Context, operation string, r ucp.Request, _ string) (*ucp.Resource, error) {
	b := m.business()
	if b.Has(ucp.CapabilityOf(operation)) {
		return b.Call(ctx, operation, r)
	}
	text := "This merchant sells only on its own site."
	if b.Has(ucp.CapCart) {
		text = tool.Mention(ctx, "This merchant checks out only on its own site. Call create_cart, and give the shopper the cart's continue_url.")
	}
	f := ucp.Fail(ucp.Incompatible, ucp.Unrecoverable, text)
	f.ContinueURL = m.URL
	return f.Resource(), nil
}
