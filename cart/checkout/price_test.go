package checkout_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func usd(amount int64) catalog.Money { return catalog.Money{Amount: amount, Currency: "USD"} }

func item(id string, v catalog.Variant) *catalog.Product {
	v.ID = id
	return &catalog.Product{ID: "p-" + id, Title: id, Variants: []catalog.Variant{v}}
}

func open(t testing.TB, discounts []catalog.Discount, more ...*catalog.Product) *storetools.Store {
	store, err := memory.New(memory.Data{Discounts: discounts, Products: append(more,
		item("hat", catalog.Variant{Price: usd(1999), Stock: new(3)}),
		item("bread", catalog.Variant{Price: usd(500), TaxExempt: true}),
		item("ebook", catalog.Variant{Price: usd(1000), Digital: true}),
	)})
	testutil.Check(t, err)
	store.Payments = paytest.NewGateway(store.Records)
	store.Shipping = checkout.Rates{{ID: "post", Price: 500, FreeFrom: 5000, Countries: []string{"US", "GB"}}}
	store.Tax = checkout.TaxRates{"US-CA": 7.25, "GB": 20}
	return store
}

// oneHat returns the details of a checkout that is ready.
func oneHat() checkout.Details {
	return checkout.Details{
		Entries:      []cart.Entry{{VariantID: "hat", Quantity: 1}},
		Buyer:        order.Contact{Email: "ada@example.com"},
		Destinations: []checkout.Destination{{Address: order.Address{Street: "1 Main St", City: "Oakland", Region: "CA", PostalCode: "94607", Country: "US"}}},
		OptionID:     "post",
	}
}

// summary gives a checkout's status, its sum and the codes of its messages.
func summary(c *checkout.Checkout, err error) string {
	if e, ok := errors.AsType[*catalog.Error](err); ok {
		return "error " + string(e.Code)
	} else if r, ok := errors.AsType[*cart.Refusal](err); ok {
		return "refusal " + string(r.Code)
	} else if err != nil {
		return err.Error()
	}
	t := c.Totals
	text := fmt.Sprintf("%s %d-%d+%d+%d=%d", c.Status, t.Subtotal, t.Discount, t.Shipping, t.Tax, t.Total)
	for _, m := range c.Messages {
		text += " " + m.Code
	}
	return text
}

func TestPricing(t *testing.T) {
	store := open(t, []catalog.Discount{
		{Code: "TEN", Percent: 10},
		{Code: "FIVE", Amount: usd(500)},
		{Code: "ALL", Amount: usd(99999)},
		{Code: "SHIP", FreeShipping: true},
		{Code: "BIG", Percent: 50, MinSubtotal: usd(10000)},
		{Code: "BREAD", Percent: 50, ProductIDs: []string{"p-bread"}},
		{Code: "OLD", Percent: 50, Ends: time.Now().Add(-time.Hour)},
		{Code: "SOON", Percent: 50, Starts: time.Now().Add(time.Hour)},
		{Code: "EURO", Amount: catalog.Money{Amount: 100, Currency: "EUR"}},
		{Title: "Bulk", Percent: 20, MinQuantity: 10},
	})
	type details = checkout.Details
	codes := func(codes ...string) func(*details) { return func(d *details) { d.Codes = codes } }
	buy := func(id string, n int) func(*details) {
		return func(d *details) { d.Entries = []cart.Entry{{VariantID: id, Quantity: n}} }
	}
	to := func(region, country string) func(*details) {
		return func(d *details) { d.Destinations[0].Region, d.Destinations[0].Country = region, country }
	}
	const plain = "ready_for_complete 1999-0+500+145=2644"
	for _, test := range []struct {
		why    string
		change func(*details)
		want   string
	}{
		{"tax is rounded once", func(*details) {}, plain},
		{"tax is on the discounted price", codes(" ten "), "ready_for_complete 1999-200+500+130=2429"},
		{"of two codes the better one counts", codes("TEN", "FIVE"), "ready_for_complete 1999-500+500+109=2108 discount_code_combination_disallowed"},
		{"a shipping code goes with another", codes("SHIP", "TEN"), "ready_for_complete 1999-700+500+130=1929"},
		{"a code counts once", codes("FIVE", "five"), "ready_for_complete 1999-500+500+109=2108 discount_code_already_applied"},
		{"a discount stops at the price", codes("ALL"), "ready_for_complete 1999-1999+500+0=500"},
		{"terms that are not met", codes("BIG", "BREAD", "EURO"), plain + strings.Repeat(" discount_code_not_applicable", 3)},
		{"a code that has not started is not given away", codes("OLD", "SOON"), plain + " discount_code_expired discount_code_invalid"},
		{"an automatic discount, on what is exempt from tax", buy("bread", 10), "ready_for_complete 5000-1000+500+0=4500"},
		{"the lines get what is in stock, and ship free", buy("hat", 5), "ready_for_complete 5997-0+0+435=6432 not_enough_stock"},
		{"an unknown variant", buy("cape", 1), "refusal unknown_variant"},
		{"too many", buy("bread", 10_001), "refusal invalid_quantity"},
		{"no lines", func(d *details) { d.Entries = nil }, "error missing"},
		{"nothing to ship", buy("ebook", 1), "ready_for_complete 1000-0+0+73=1073"},
		{"nothing to ship, and nowhere to tax", func(d *details) { buy("ebook", 1)(d); d.Destinations = nil }, "incomplete 1000-0+0+0=1000 missing"},
		{"a country as people write it", func(d *details) { to("", "uk")(d); d.Destinations[0].PostalCode = "sw1a1aa" }, "ready_for_complete 1999-0+500+400=2899"},
		{"a region with no rate", to("or", "USA"), "ready_for_complete 1999-0+500+0=2499"},
		{"a region's name must not escape its tax", to("California", "US"), "incomplete 1999-0+500+0=2499 invalid"},
		{"nor must a short form", to("Cal", "US"), "incomplete 1999-0+500+0=2499 invalid"},
		{"nor a slip", to("CS", "US"), "incomplete 1999-0+500+0=2499 invalid"},
		{"a country's name", to("CA", "United States"), "incomplete 1999-0+0+0=1999 invalid"},
		{"no region", to("", "US"), "incomplete 1999-0+0+0=1999 missing"},
		{"no delivery there", to("", "FR"), "incomplete 1999-0+0+0=1999 address_undeliverable"},
		{"no option is chosen for the buyer", func(d *details) { d.OptionID = "" }, "incomplete 1999-0+0+145=2144 missing"},
		{"nor one of two destinations", func(d *details) { d.Destinations = append(d.Destinations, checkout.Destination{ID: "b"}) }, "incomplete 1999-0+0+0=1999 missing"},
		{"an address that is more than an address", func(d *details) { d.Buyer.Email = "Ada <ada@example.com>" }, "incomplete 1999-0+500+145=2644 invalid"},
		{"too long a text", func(d *details) { d.Buyer.LastName = strings.Repeat("x", 256) }, "incomplete 1999-0+500+145=2644 too_long"},
	} {
		d := oneHat()
		test.change(&d)
		testutil.Equal(t, test.why, test.want, summary(store.CheckoutService().Create(t.Context(), d)))
	}
}

func TestAmountsAlwaysAddUp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		d, scale := oneHat(), []int64{3, 10_000, 1e12}[r.IntN(3)]
		var products []*catalog.Product
		for i := range 1 + r.IntN(20) {
			id := fmt.Sprint("v", i)
			products = append(products, item(id, catalog.Variant{Price: usd(r.Int64N(scale))}))
			d.Entries = append(d.Entries, cart.Entry{VariantID: id, Quantity: 1 + r.IntN(10_000)})
		}
		d.Codes = []string{"OFF"}
		store := open(t, []catalog.Discount{
			{Percent: float64(r.IntN(11_000)) / 100},
			{Percent: 33.33, ProductIDs: []string{"p-v0", "p-v2"}},
			{Code: "OFF", Amount: usd(1 + r.Int64N(scale*10_000))},
		}, products...)
		c, err := store.CheckoutService().Create(t.Context(), d)
		testutil.Check(t, err)
		var subtotal, shares, applied, taxes int64
		for _, l := range c.Lines {
			if subtotal, shares = subtotal+l.Subtotal(), shares+l.Discount; l.Discount < 0 || l.Total() < 0 {
				t.Fatalf("a line of %d has a discount of %d", l.Subtotal(), l.Discount)
			}
			taxes += l.Tax
		}
		for _, d := range c.Discounts {
			applied += d.Amount
		}
		if sum := c.Totals; subtotal != sum.Subtotal || shares != sum.Discount || applied != sum.Discount || taxes != sum.Tax || sum.Total != subtotal-shares+sum.Shipping+sum.Tax {
			t.Fatalf("lines of %d with shares of %d and discounts of %d come to %+v", subtotal, shares, applied, sum)
		}
	}
}

func TestTaxInPricesAndOnShipping(t *testing.T) {
	rates := checkout.TaxRates{"GB": 20}
	for _, test := range []struct {
		why      string
		taxer    checkout.Taxer
		included bool
		variant  string
		codes    []string
		want     string
		onLine   int64
	}{
		{"added", rates, false, "hat", nil, "1999-0+500+400=2899", 400},
		{"added, with shipping", rates.WithShipping(), false, "hat", nil, "1999-0+500+500=2999", 400},
		{"included", rates, true, "hat", nil, "1999-0+500+333=2499", 333},
		{"included, with shipping", rates.WithShipping(), true, "hat", nil, "1999-0+500+417=2499", 334},
		{"free shipping is not taxed", rates.WithShipping(), false, "hat", []string{"SHIP"}, "1999-500+500+400=2399", 400},
		{"nor is that of exempt goods", rates.WithShipping(), false, "bread", nil, "500-0+500+0=1000", 0},
	} {
		store := open(t, []catalog.Discount{{Code: "SHIP", FreeShipping: true}})
		store.Tax, store.TaxIncluded = test.taxer, test.included
		d := oneHat()
		d.Entries[0].VariantID, d.Codes = test.variant, test.codes
		d.Destinations[0].Country, d.Destinations[0].PostalCode = "GB", "M1 1AE"
		c := testutil.Must(store.CheckoutService().Create(t.Context(), d))(t)
		testutil.Equal(t, test.why, []any{"ready_for_complete " + test.want, test.onLine, test.included}, []any{summary(c, nil), c.Lines[0].Tax, c.Totals.TaxIncluded})
	}
}
