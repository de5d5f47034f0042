package checkout

import (
	"context"
	"slices"
	"strings"

	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/catalog"
)

// A Shipper offers ways to deliver. It is asked on every read of a checkout
// that has an address, so one that calls a carrier should cache.
type Shipper interface {
	// ShippingOptions returns the ways to send c.Lines to c.Address, or none if
	// the shop does not deliver there. A [catalog.Error] is shown to the buyer
	// as a fault in the address.
	ShippingOptions(ctx context.Context, c *Checkout) ([]ShippingOption, error)
}

// A ShippingOption is a way to deliver a checkout's lines.
type ShippingOption struct {
	ID          string `json:"id"` // the same on every read
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Carrier     string `json:"carrier,omitempty"`
	Price       int64  `json:"price"` // in minor units of the checkout's currency
}

// Rates is a [Shipper] with fixed prices.
type Rates []Rate

// A Rate is a shipping option with a fixed price.
type Rate struct {
	ID, Title, Description string
	Price                  int64    // in minor units of Currency
	FreeFrom               int64    // the total of the lines from which it is free; zero for never
	Countries              []string // ISO 3166-1 alpha-2; empty for everywhere
	Currency               string   // of the checkouts that it is for; empty for the store's own
}

// ShippingOptions implements [Shipper].
func (rates Rates) ShippingOptions(_ context.Context, c *Checkout) ([]ShippingOption, error) {
	there := func(country string) bool { return strings.EqualFold(country, c.Address.Country) }
	var options []ShippingOption
	delivers := false
	for _, r := range rates {
		if len(r.Countries) > 0 && !slices.ContainsFunc(r.Countries, there) {
			continue
		}
		delivers = true
		if !strings.EqualFold(r.Currency, c.Totals.Currency) && (r.Currency != "" || c.foreign) {
			continue
		}
		if r.FreeFrom > 0 && c.Totals.Subtotal-c.Totals.Discount >= r.FreeFrom {
			r.Price = 0
		}
		options = append(options, ShippingOption{ID: r.ID, Title: r.Title, Description: r.Description, Price: r.Price})
	}
	if delivers && len(options) == 0 {
		return nil, catalog.Errorf(CodeUndeliverable, "The store has no shipping price in %s for this address. Choose another currency.", c.Totals.Currency)
	}
	return options, nil
}

// ship offers the options for the address, and adds the selected one's price.
func (s *Service) ship(ctx context.Context, c *Checkout) (err error) {
	switch {
	case !c.NeedsShipping():
		return nil
	case s.Shipping == nil:
		c.escalate(CodeShippingPage, PartOption, "Shipping is chosen on the store's own checkout page.")
		return nil
	case c.Address == order.Address{}:
		return nil
	}
	if c.Options, err = s.Shipping.ShippingOptions(ctx, c); err != nil {
		return c.blameAddress(err)
	}
	switch option := c.option(); {
	case len(c.Options) == 0:
		c.block(CodeUndeliverable, PartDestination, c.destination(), "The store does not deliver to this address.")
	case option != nil:
		c.Totals.Shipping = option.Price
	case c.OptionID == "":
		c.block(CodeMissing, PartOption, -1, "Select a shipping option.")
	default:
		c.block(CodeInvalid, PartOption, -1, "The selected shipping option is not offered for this address. Select one that is.")
	}
	return nil
}

func (c *Checkout) option() *ShippingOption {
	if i := slices.IndexFunc(c.Options, func(o ShippingOption) bool { return o.ID == c.OptionID }); i >= 0 {
		return &c.Options[i]
	}
	return nil
}
