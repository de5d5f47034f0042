package storetools

// An Ability is something that a store can do, given some of its fields.
type Ability int

// The abilities, with the fields that make each.
const (
	Browsing    Ability = iota // Products
	Carts                      // Products, and Carts or Records
	Sessions                   // the Carts ability, and Shoppers or Records
	Checkout                   // Products and Records; with Carts set, also Payments and no HostedCheckout
	OrderLookup                // Records, and Orders, OrderSystem or the Checkout ability
	Support                    // Records
)

// Can reports whether the store has an ability.
func (s *Store) Can(a Ability) bool {
	switch a {
	case Browsing:
		return s.Products != nil
	case Carts:
		return s.Can(Browsing) && (s.Carts != nil || s.Records != nil)
	case Sessions:
		return s.Can(Carts) && (s.Shoppers != nil || s.Records != nil)
	case Checkout:
		return s.Can(Browsing) && s.Records != nil && (s.Carts == nil || s.Payments != nil && !s.HostedCheckout)
	case OrderLookup:
		return s.Records != nil && (s.Orders != nil || s.OrderSystem != nil || s.Can(Checkout))
	case Support:
		return s.Records != nil
	}
	return false
}
