package shopper

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guess"
	"github.com/storetools/storetools/internal/ucp"
	"github.com/storetools/storetools/tool/internal/toolset"
)

// A remote merchant is a business that is reached over UCP.
type remote struct {
	ucp.Seller
	client Remote
	home   toolset.Stores
	reach  reach
}

// A reach is why a remote merchant takes part in a call.
type reach int

const (
	configured reach = iota // it is in Options.Shops
	named                   // the call names it
	referred                // the call has one of its pages or products
)

func (s *set) newRemote(domain string, why reach) *remote {
	return &remote{ucp.Seller{ID: domain, Name: domain, URL: "https://" + domain, Domain: domain}, s.Remote, s.home, why}
}

func (m *remote) seller() *ucp.Seller { return &m.Seller }
func (m *remote) seesPhotos() bool    { return false }
func (m *remote) checksOut() bool     { return true }

// deadShops is how often in a [guess.Window] a caller may name a shop that cannot
// be reached. They have ten times as many tries at all shops.
const deadShops = 30

// send makes one request, and returns the response document.
func (m *remote) send(ctx context.Context, operation string, args any, key string) (json.RawMessage, error) {
	home, err := m.home(ctx)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	limited := m.reach != configured && home.Records != nil
	// Each shop counts apart, as a conversation does.
	limit := guess.Limit{DB: home.Records, ShopID: home.Shop.ID, Kind: "shop", Most: deadShops, Conversation: m.Domain}
	if limited {
		if err := limit.Check(ctx); err != nil {
			return nil, err
		}
	}
	doc, err := m.client.Call(ctx, m.Domain, operation, encoded, key)
	if limited && catalog.CodeOf(err) == ucp.MerchantUnavailable {
		err = cmp.Or(limit.Count(context.WithoutCancel(ctx), 1), err)
	}
	return doc, err
}
