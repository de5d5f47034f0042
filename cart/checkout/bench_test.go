package checkout_test

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// BenchmarkPurchase starts a checkout, pays for it, and refunds it.
func BenchmarkPurchase(b *testing.B) {
	for _, lines := range []int{3, 30} {
		b.Run(fmt.Sprint(lines, "lines"), func(b *testing.B) {
			d := oneHat()
			d.Entries, d.Codes = nil, []string{"TEN"}
			var products []*catalog.Product
			for i := range lines {
				id := fmt.Sprint("v", i)
				products, d.Entries = append(products, item(id, catalog.Variant{Price: usd(999), Stock: new(10)})), append(d.Entries, some(id, 1))
			}
			store := open(b, []catalog.Discount{{Code: "TEN", Percent: 10, Limit: 1 << 30}}, products...)
			gateway := paytest.NewGateway(store.Records)
			store.Payments, store.Refunds, gateway.Logger = gateway, gateway, slog.New(slog.DiscardHandler)
			checkouts := store.CheckoutService()
			b.ReportAllocs()
			for b.Loop() {
				c := testutil.Must(checkouts.Create(b.Context(), d))(b)
				c = testutil.Must(checkouts.Complete(b.Context(), c.ID, checkout.Payment{Instrument: approved.Instrument, Quote: c.Quote}))(b)
				testutil.Must(checkouts.Refund(b.Context(), c.Order.Number, checkout.RefundRequest{}))(b)
			}
		})
	}
}
