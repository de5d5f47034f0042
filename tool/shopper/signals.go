package shopper

import (
	"cmp"
	"context"
	"net/netip"
	"strings"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// observe fills in the signals that the caller left out, from the request itself.
func observe(ctx context.Context, signals *ucp.Signals) {
	caller, buyer := tool.CallerFrom(ctx), catalog.BuyerFrom(ctx)
	leftmost, _, _ := strings.Cut(caller.Header.Get("X-Forwarded-For"), ",")
	var forwarded string
	if ip, err := netip.ParseAddr(strings.TrimSpace(leftmost)); err == nil {
		forwarded = ip.String()
	}
	signals.BuyerIP = cmp.Or(signals.BuyerIP, buyer.IP, forwarded, caller.IP())
	signals.UserAgent = cmp.Or(signals.UserAgent, toolset.Clip(cmp.Or(buyer.UserAgent, caller.Header.Get("User-Agent"), caller.Client), 1000))
}
