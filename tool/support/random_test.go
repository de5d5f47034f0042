package support_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/arggen"
	"github.com/storetools/storetools/internal/testutil"
	"github.com/storetools/storetools/tool"
)

// Whatever a model sends, it gets a result or {"error": ...} that it can act on.
func TestRandomArguments(t *testing.T) {
	b := newBot(t, openMemory(t, richData())).withExtras()
	b.hire(ada, bo)
	b.importOrder()
	b.configure(func(s *conversation.Settings) {
		s.AfterSale[conversation.ReturnRefund] = conversation.Flow{Method: conversation.ByRequest}
	})
	c := b.cart("add", "", `{"productHandle":"wool-hat"}`)
	g := arggen.Generator{Rand: rand.New(rand.NewPCG(1, 2)), Faults: 0.03, Known: map[string][]any{
		"convoId": {b.start(conversation.Conversation{Test: true})}, "memberId": {"m1", "m2"}, "url": {"https://bot.example"},
		"cartId": {c.CartID}, "lineItemId": {c.LineItems[0].ID}, "variantId": {"gid://shopify/ProductVariant/12"},
		"productId": {jacketID, hatID}, "productHandles": {[]any{"trail-jacket"}}, "variantOptions": {"M", "/", "Color:"},
		"attributes":    {"productName:hat", "size:M,:", []any{nil, "x", object{"attribute": "a"}}, object{"warm": true}, "[", 7},
		"priceCurrency": {"USD"}, "orderNumber": {"1001"}, "email": {"mia@example.com"}, "trackingNumber": {"1Z999"}, "sort": {"createdAt_asc"},
	}}
	for _, each := range b.tools.All() {
		succeeded := 0
		for range 300 {
			args := testutil.Must(g.Arguments(each.InputSchema()))(t)
			switch r, err := b.tools.Call(t.Context(), each.Name(), args); {
			case err != nil || r.Structured || r.IsError && (errors.Is(r.Err, tool.ErrInternal) || decode[map[string]string](t, r.Text)["error"] == ""):
				t.Fatalf("%s %s: got %+v, %v", each.Name(), args, r, err)
			case !r.IsError:
				succeeded++
			}
		}
		if succeeded == 0 {
			t.Errorf("no call of %s got past its checks", each.Name())
		}
	}
}
