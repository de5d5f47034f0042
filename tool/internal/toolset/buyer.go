package toolset

import (
	"cmp"
	"context"
	"net/netip"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/visitor"
	"github.com/storetools/storetools/tool"
)

// WithHints returns a context whose buyer has what a call's arguments say of
// them. A country that is no code and an IP that is no address are passed over.
func WithHints(ctx context.Context, hints catalog.Buyer) context.Context {
	b := catalog.BuyerFrom(ctx)
	if len(hints.Country) == 2 {
		b.Country = strings.ToUpper(hints.Country)
	}
	if ip, err := netip.ParseAddr(hints.IP); err == nil {
		b.IP = ip.WithZone("").String()
	}
	if len(hints.Currency) == 3 {
		b.Currency = strings.ToUpper(hints.Currency)
	}
	b.Region = cmp.Or(hints.Region, b.Region)
	b.Language = cmp.Or(hints.Language, b.Language)
	b.UserAgent = cmp.Or(hints.UserAgent, b.UserAgent)
	return catalog.WithBuyer(ctx, b)
}

// Observe notes who is calling, for the limits on guesses and on guests. It must
// come before [WithHints], since what a call's arguments claim is not observed.
//
// The buyer gets the caller's address, unless the app has named one, as it must
// behind a proxy.
func Observe(ctx context.Context) context.Context {
	if _, observed := visitor.From(ctx); observed {
		return ctx
	}
	buyer, caller := catalog.BuyerFrom(ctx), tool.CallerFrom(ctx)
	if buyer.IP == "" && caller.Addr != "" {
		buyer.IP = caller.IP()
		ctx = catalog.WithBuyer(ctx, buyer)
	}
	if caller.SignedIn() {
		return visitor.With(ctx, visitor.Visitor{ID: caller.ID, Addr: buyer.IP})
	}
	return visitor.With(ctx, visitor.Visitor{Conversation: caller.ID, Addr: buyer.IP})
}
