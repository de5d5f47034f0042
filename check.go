package storetools

import (
	"errors"
	"fmt"
)

// Check reports every combination of fields that cannot work, such as Payments
// with nowhere to keep a checkout. [Store.Run] calls it, and so does
// tool.NewRegistry for the tool sets of a store.
//
// It also reports a default Shop.ID that would miss the shop's records, as can happen
// if Records was assigned without [Store.Keep]. Only then does it read the database.
func (s *Store) Check() error {
	errs := []error{s.checkID()}
	refuse := func(wrong bool, why string) {
		if wrong {
			errs = append(errs, fmt.Errorf("storetools: %s", why))
		}
	}
	for _, f := range []struct {
		name              string
		set               bool
		products, records bool // what it needs
	}{
		{"Carts", s.Carts != nil, true, false},
		{"Shoppers", s.Shoppers != nil, true, false},
		{"Payments", s.Payments != nil, true, true},
		{"Inventory", s.Inventory != nil, true, true},
		{"OrderSystem", s.OrderSystem != nil, false, true},
		{"OnEvent", s.OnEvent != nil, false, true},
	} {
		refuse(f.set && f.products && s.Products == nil, "Store."+f.name+" is set, but Products is not")
		refuse(f.set && f.records && s.Records == nil, "Store."+f.name+" is set, but Records is not: call Keep with a database")
	}
	refuse(s.Shoppers != nil && s.Carts == nil && s.Records == nil, "Store.Shoppers is set, but there are no carts: set Carts, or call Keep")
	refuse(s.Orders != nil && s.OrderSystem != nil, "Store.Orders and OrderSystem are both set, and only one can be the source of orders: leave Orders nil")
	refuse(s.MaxQuantity < 0, "Store.MaxQuantity is negative")
	refuse(s.MaxGuestBytes < 0, "Store.MaxGuestBytes is negative")
	return errors.Join(errs...)
}
