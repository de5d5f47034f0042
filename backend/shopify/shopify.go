// Package shopify is a backend for a live Shopify shop.
//
//	store, err := shopify.New("acme.myshopify.com", nil)
//	if err != nil {
//		return err
//	}
//	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
//
// Products, collections, pages, policies and carts come from the Storefront API,
// which needs no token. Prices and text follow the country and the language of the
// request's [catalog.Buyer]. With [Options.ClientID] and its secret, discounts and
// orders come from the Admin API. Shoppers always pay on Shopify's checkout.
//
// Shopify cannot remember which cart is whose, nor hold conversations, so those
// start in memory and end with the process. To make them last, give
// [storetools.Store.Keep] a database from backend/sqlstore. Replicas that share
// one also change each cart one at a time.
//
// This package has not been run against a live shop. It is tested on a fake, which
// is held to Shopify's schemas and to recorded responses. The command
// examples/shopifycheck tries your own shop, and only reads.
package shopify

import (
	"cmp"
	"fmt"
	"net/url"
	"sync/atomic"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/keylock"
)

// New returns the store at domain, which may be given as people paste it:
// "acme.myshopify.com", "https://Acme.com/", or the address of its admin. It
// makes no request, so a wrong domain or token shows on first use.
//
// Requests use HTTPS. Plain HTTP is used only for a loopback address that is given
// with that scheme, such as a test server's "http://127.0.0.1:8080".
//
// Warnings, such as that Shopify denied a field, go to the Logger of the store that
// New returns, even if the call is made through a copy of that store.
func New(domain string, opts *Options) (*storetools.Store, error) {
	o := *cmp.Or(opts, &Options{})
	home, err := parseDomain(domain)
	if err != nil {
		return nil, fmt.Errorf("shopify: %w", err)
	}
	if err := o.complete(home); err != nil {
		return nil, fmt.Errorf("shopify: %w", err)
	}
	store := &storetools.Store{Shop: o.Shop, Records: memory.NewRecords(), HostedCheckout: true}
	s := &shop{
		store:         store,
		home:          home,
		ownPages:      o.Shop.URL != home.String() || o.Shop.Paths != catalog.Paths{},
		api:           newStorefrontAPI(home.String(), &o, store.Log),
		cache:         newCache(o.CacheTTL),
		changing:      &changing,
		fields:        newFieldSet(o.Fields),
		variantFields: newFieldSet(o.VariantFields),
	}
	store.Products, store.Collections, store.Search, store.Recommender = s, s, s, s
	store.Knowledge, store.Profile, store.Carts = s, s, s
	if o.SizeGuideMetafield != "" {
		store.SizeGuides = s
	}
	if o.adminCredentials() > 0 {
		a := &admin{api: newAdminAPI(home.String(), &o, store.Log), cache: s.cache, publicTag: o.PublicDiscountTag}
		store.Discounts, store.Orders = a, a
	}
	return store, nil
}

// A shop is the abilities that come from the Storefront API.
type shop struct {
	store    *storetools.Store // for its fields, which the app may set after New
	home     *url.URL
	ownPages bool // links are made from catalog.Shop, and Shopify's are dropped
	api      *api
	cache    *cache
	changing *keylock.Locks

	fields, variantFields fieldSet
}

// An admin is the abilities that come from the Admin API.
type admin struct {
	api       *api
	cache     *cache
	publicTag string

	format atomic.Pointer[nameFormat] // as the last search for an order gave it
}

// changing makes this process's changes to one cart take turns. All stores share
// it, since an app may have two for one shop.
var changing keylock.Locks
