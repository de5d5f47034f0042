package storetools

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation/webhook"
)

// A Store holds what a backend and an app supply, and nothing derived from it.
// Set its fields in any order before it serves. Its methods return views over the
// fields as they are. Only [Store.Keep] changes any.
//
// A nil field is an ability that the store lacks, and the tools that need that
// ability are not listed. [Ability] says which fields make which.
type Store struct {
	Shop catalog.Shop

	// What the store sells and knows. A backend sets those that it has.
	Products    catalog.Products
	Collections catalog.Collections
	Search      catalog.Searcher // if nil, a search finds products only
	Recommender catalog.Recommender
	Photos      catalog.PhotoMatcher
	Knowledge   catalog.Knowledge
	Answerer    catalog.Answerer // if nil, [Store.Ask] searches Knowledge
	Discounts   catalog.Discounts
	SizeGuides  catalog.SizeGuides
	Profile     catalog.Profiler

	// Records holds sessions, checkouts, conversations and queues. It also holds
	// whatever the fields below it leave to it.
	Records record.DB

	// What the app or its platform keeps itself. Nil leaves it to Records. To wrap
	// the carts in Records, start from [Store.RecordCarts].
	Carts    cart.Backend
	Shoppers cart.Shoppers

	// HostedCheckout reports that the platform behind Carts takes their payment and
	// their orders, as Shopify does. The store then has no checkout of its own, even
	// with Payments, since the platform would never hear of those orders.
	HostedCheckout bool

	// Inventory is the app's own stock. Products then reports what is left to sell,
	// and the library counts nothing.
	Inventory stock.Inventory

	// OrderSystem is the app's own orders. Checkout places orders there, and every
	// lookup and history reads them from there.
	OrderSystem order.System

	// Orders only looks orders up, for a platform or an app that takes them by
	// itself. It is asked first, and then the orders that checkout placed in Records.
	Orders order.Finder

	// These are the app's to set. Without Payments, or without Shipping for
	// physical goods, an agent hands each checkout over to the shop's own page.
	Payments checkout.Gateway
	Shipping checkout.Shipper
	Tax      checkout.Taxer // if nil, no tax is added to the prices

	// TaxIncluded reports that the prices of products and shipping already hold
	// the tax, as they do in Europe.
	TaxIncluded bool

	// What the payment provider can do besides charging. Without Refunds, no order
	// can be refunded or canceled through checkout.
	Challenges checkout.Challenger
	Refunds    checkout.Refunder

	// MaxQuantity is the most units that a cart line holds. Zero means 10,000.
	MaxQuantity int

	// MaxGuestBytes is the most that guests' unexpired records may take. Past it a
	// guest cannot start a cart, and everyone else goes on. Zero means 256 MiB.
	MaxGuestBytes int64

	// OnEvent hears of each order that is placed, canceled or refunded, and of each
	// request that a customer files, at least once. [event.Webhook] makes one that
	// posts to an address. Events are queued only by a Store that has it set, and
	// delivered by [Store.Run].
	OnEvent event.Handler

	// Webhooks configures how [Store.Run] delivers the webhooks of conversations.
	// Nil gives the defaults.
	Webhooks *webhook.Options

	// Background holds further work for [Store.Run], such as a backend's refreshing
	// of its catalog. Each function runs until its context ends. One that returns
	// earlier is called again ten seconds later.
	Background []func(context.Context) error

	// Logger receives the failures that no caller hears of. Nil means [slog.Default].
	Logger *slog.Logger

	id idState
}

// Keep makes db the home of everything in the store that changes: it sets
// Records. Nothing is copied from the database that was there before.
//
// Keep also reads db if Shop.ID is the default of a URL with a port or a path, since
// databases of format 1 have such a shop's records under its host name alone:
//
//   - If db has records under the host name, and none under Shop.ID, the first shop
//     to find them takes them for good, and Keep sets its Shop.ID to the host name.
//     So read Shop.ID, as for an API key, after Keep.
//   - A shop does not take them if it sells none of the products that they count,
//     or if a shop with the host name as its id has been kept in db.
//   - If a shop leaves such records behind, [Store.Check] logs a warning.
//
// Any other Shop.ID is left alone.
func (s *Store) Keep(db record.DB) {
	s.Records = db
	s.keepID()
}

// Log returns the store's logger, which is never nil.
func (s *Store) Log() *slog.Logger { return cmp.Or(s.Logger, slog.Default()) }

// A Source gives a tool set its store: a [*Store] for one, or a [PickFunc] for
// one of many.
type Source interface {
	Pick(ctx context.Context) (*Store, error)
}

// Pick returns s.
func (s *Store) Pick(context.Context) (*Store, error) { return s, nil }

// PickFunc picks the store for a request. Tool sets call it once a request.
type PickFunc func(ctx context.Context) (*Store, error)

// Pick calls f.
func (f PickFunc) Pick(ctx context.Context) (*Store, error) { return f(ctx) }
