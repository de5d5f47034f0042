package storetools

import (
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/stock"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
)

// Catalog returns Products with the stock that is left to sell. Tools and pages
// read products through it.
func (s *Store) Catalog() catalog.Products {
	if book := s.Stock(); book != nil {
		return book.Products()
	}
	return s.Products
}

// SiteSearch returns Search with the stock that is left to sell, or nil if Search is.
func (s *Store) SiteSearch() catalog.Searcher {
	if book := s.Stock(); book != nil {
		return book.Searcher(s.Search)
	}
	return s.Search
}

// Recommendations returns Recommender with the stock that is left to sell, or
// nil if Recommender is.
func (s *Store) Recommendations() catalog.Recommender {
	if book := s.Stock(); book != nil {
		return book.Recommender(s.Recommender)
	}
	return s.Recommender
}

// Stock returns the stock that is counted in Records, or nil if the store has none there.
func (s *Store) Stock() *stock.Book {
	if !s.Can(Checkout) {
		return nil
	}
	return stock.NewBook(s.Records, s.Shop.ID, s.Products)
}

// OrderBook returns the orders that are kept in Records, or nil if the store has none there.
func (s *Store) OrderBook() *order.Book {
	if !s.Can(Checkout) {
		return nil
	}
	return order.NewBook(s.Records, &s.Shop)
}

// OrderFinder returns the store's orders wherever they are kept, or nil if it has none.
func (s *Store) OrderFinder() order.Finder {
	if s.Orders == nil && s.Can(Checkout) {
		return s.OrderBook()
	}
	return s.Orders
}

// Conversations returns the store's support conversations, or nil without Records.
func (s *Store) Conversations() *conversation.Desk {
	if !s.Can(Support) {
		return nil
	}
	return conversation.NewDesk(s.Records, s.Shop.ID)
}

// CartService returns the cart rules over the store's carts.
func (s *Store) CartService() *cart.Service {
	service := &cart.Service{Carts: s.Carts, Products: s.Catalog(), Shoppers: s.Shoppers, MaxQuantity: s.MaxQuantity}
	if s.Carts == nil && s.Can(Carts) {
		service.Carts = cart.NewBackend(s.Records, &s.Shop, service.Products)
	}
	if s.Shoppers == nil && s.Records != nil {
		service.Shoppers = cart.NewShoppers(s.Records, s.Shop.ID)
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
		Records: s.Records, Shop: &s.Shop, Carts: s.CartService(), Stock: s.Stock(), Orders: s.OrderBook(),
		Discounts: s.Discounts, Shipping: s.Shipping, Tax: s.Tax, Payments: s.Payments,
	}
}
