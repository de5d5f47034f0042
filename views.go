package storetools

import (
	"context"
	"errors"

	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/quota"
)

// Catalog returns Products with the stock that is left to sell. Tools and pages
// read products through it.
func (s *Store) Catalog() catalog.Products {
	if book := s.Stock(); book != nil {
		return book.Products()
	}
	return s.Products
}

// SiteSearch returns Search with the prices and stock of [Store.Catalog], or nil if
// Search is.
func (s *Store) SiteSearch() catalog.Searcher {
	if book := s.Stock(); book != nil {
		return book.Searcher(s.searcher())
	}
	return s.searcher()
}

// Recommendations returns Recommender with the prices and stock of [Store.Catalog],
// or nil if Recommender is.
func (s *Store) Recommendations() catalog.Recommender {
	if book := s.Stock(); book != nil {
		return book.Recommender(s.recommender())
	}
	return s.recommender()
}

// Stock returns the stock that is counted in Records. It is nil if the store has
// an Inventory, or lacks the [Checkout] ability.
func (s *Store) Stock() *stock.Book {
	if s.Inventory != nil || !s.Can(Checkout) {
		return nil
	}
	return stock.NewBook(s.Records, s.Shop.ID, s.Products)
}

// OrderBook returns the orders that are kept in Records. It is nil if the store
// has an OrderSystem, or lacks the [Checkout] ability.
func (s *Store) OrderBook() *order.Book {
	if s.OrderSystem != nil || !s.Can(Checkout) {
		return nil
	}
	book := order.NewBook(s.Records, &s.Shop)
	book.Events = s.Events()
	return book
}

// OrderService returns the store's orders wherever they are kept, or nil without
// Records.
func (s *Store) OrderService() *order.Service {
	if s.Records == nil {
		return nil
	}
	return &order.Service{Records: s.Records, Shop: &s.Shop, System: s.OrderSystem, Finder: s.Orders, Events: s.Events()}
}

// OrderFinder looks up the store's orders wherever they are kept. It is nil if the
// store has none.
func (s *Store) OrderFinder() order.Finder {
	switch {
	case s.Can(OrderLookup):
		return s.OrderService()
	case s.OrderSystem != nil:
		return s.OrderSystem
	}
	return s.Orders
}

// Events returns the queue of events for OnEvent. Without OnEvent or Records it is
// nil, which is a queue that takes events and keeps none.
func (s *Store) Events() *event.Queue {
	if s.OnEvent == nil || s.Records == nil {
		return nil
	}
	return event.NewQueue(s.Records, s.Shop.ID, s.Log())
}

// metered returns Records for the services in which guests can store things.
func (s *Store) metered() record.DB { return quota.Meter(s.Records, s.Shop.ID, s.MaxGuestBytes) }

// Conversations returns the store's support conversations, or nil without Records.
func (s *Store) Conversations() *conversation.Desk {
	if !s.Can(Support) {
		return nil
	}
	desk := conversation.NewDesk(s.Records, s.Shop.ID)
	desk.Webhooks().Logger = s.Log()
	return desk
}

// RequestService returns the requests that customers file after a sale, or nil
// without Records.
func (s *Store) RequestService() *conversation.RequestService {
	if !s.Can(Support) {
		return nil
	}
	return &conversation.RequestService{Records: s.Records, ShopID: s.Shop.ID, Orders: s.OrderService(), Checkout: s.CheckoutService(), Events: s.Events()}
}

// CartService returns the cart rules over the store's carts.
func (s *Store) CartService() *cart.Service {
	service := &cart.Service{Carts: s.Carts, Products: s.Catalog(), Shoppers: s.Shoppers, MaxQuantity: s.MaxQuantity}
	if s.Carts != nil {
		service.Records = s.Records
	} else if s.Can(Carts) {
		service.Carts = cart.NewBackend(s.metered(), &s.Shop, service.Products)
	}
	if s.Shoppers == nil && s.Records != nil {
		service.Shoppers = cart.NewShoppers(s.metered(), s.Shop.ID)
	}
	return service
}

// CheckoutService returns the checkout rules over the store, or nil if it lacks
// the [Checkout] ability.
func (s *Store) CheckoutService() *checkout.Service {
	if !s.Can(Checkout) {
		return nil
	}
	return &checkout.Service{
		Records: s.metered(), Shop: &s.Shop, Carts: s.CartService(), Logger: s.Log(),
		Stock: s.Stock(), Inventory: s.Inventory, Orders: s.OrderService(),
		Discounts: s.Discounts, Shipping: s.Shipping, Tax: s.Tax, TaxIncluded: s.TaxIncluded,
		Payments: s.Payments, Challenges: s.Challenges, Refunds: s.Refunds,
	}
}

// RecordCarts returns the carts that are kept in Records, for an app to wrap and
// assign to Carts. They follow later changes to the store's fields.
func (s *Store) RecordCarts() cart.Backend { return recordCarts{s} }

type recordCarts struct{ store *Store }

var errNoRecordCarts = errors.New("storetools: RecordCarts needs Store.Products and Records")

func (r recordCarts) backend() (cart.Backend, error) {
	s := r.store
	if s.Records == nil || s.Products == nil {
		return nil, errNoRecordCarts
	}
	return cart.NewBackend(s.metered(), &s.Shop, s.Catalog()), nil
}

func (r recordCarts) Cart(ctx context.Context, id string) (*cart.Cart, error) {
	b, err := r.backend()
	if err != nil {
		return nil, err
	}
	return b.Cart(ctx, id)
}

func (r recordCarts) ChangeCart(ctx context.Context, c cart.Change) (*cart.Cart, error) {
	b, err := r.backend()
	if err != nil {
		return nil, err
	}
	return b.ChangeCart(ctx, c)
}
