package toolset

import (
	"cmp"
	"context"
	"net/netip"
	"strings"

	"github.com/storetools/storetools/catalog"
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
	b.Region = cmp.Or(hints.Region, b.Region)
	b.Language = cmp.Or(hints.Language, b.Language)
	b.UserAgent = cmp.Or(hints.UserAgent, b.UserAgent)
	return catalog.WithBuyer(ctx, b)
}

// withCallerIP gives the context's buyer the caller's address, unless the app has
// named one, as it must behind a proxy.
func withCallerIP(ctx context.Context) context.Context {
	buyer, ip := catalog.BuyerFrom(ctx), tool.CallerFrom(ctx).IP()
	if buyer.IP != "" || ip == "" {
		return ctx
	}
	buyer.IP = ip
	return catalog.WithBuyer(ctx, buyer)
}
