package catalog

import "context"

// A Buyer is whom a request is priced and worded for. Every field is optional.
type Buyer struct {
	Country   string // ISO 3166-1 alpha-2
	Region    string
	Language  string // BCP 47
	Currency  string // ISO 4217; a store that does not sell in it uses its own
	IP        string
	UserAgent string
}

type buyerKey struct{}

// WithBuyer returns a context that carries b to the backend.
func WithBuyer(ctx context.Context, b Buyer) context.Context {
	return context.WithValue(ctx, buyerKey{}, b)
}

// BuyerFrom returns the context's buyer, or the zero Buyer.
func BuyerFrom(ctx context.Context) Buyer {
	b, _ := ctx.Value(buyerKey{}).(Buyer)
	return b
}
