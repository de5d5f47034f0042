package checkout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func TestPostalCodes(t *testing.T) {
	store := open(t, nil)
	store.Shipping, store.Tax = checkout.Rates{{ID: "post"}}, nil
	for country, codes := range map[string]struct{ good, bad string }{
		"US": {"94607|94607-1234|946071234", "banana|9460|94607-12|M1 1AE"},
		"CA": {"K1A 0B1|k1a0b1", "94607|K1A"},
		"GB": {"SW1A 1AA|m11ae|B33 8TH|DN55 1PT|GIR 0AA", "banana|94607|SW1A"},
		"NL": {"1012 AB|1012ab", "1012"},
		"CH": {"8001|CH-8001", "80011"},
		"DE": {"10115|D-10115", "1011"},
		"JP": {"100-0001|〒１００ー０００１", "100"},
		"BR": {"01310-100|01.310-100", "01310"},
		"IE": {"D02 X285|", ""},
	} {
		for code := range strings.SplitSeq(codes.good+"|"+codes.bad, "|") {
			d := oneHat()
			d.Destinations[0].Country, d.Destinations[0].PostalCode = country, code
			var got, want []string
			for _, m := range testutil.Must(store.CheckoutService().Create(t.Context(), d))(t).Messages {
				got = append(got, m.Code+" "+string(m.Field))
			}
			if !slices.Contains(strings.Split(codes.good, "|"), code) {
				want = []string{"invalid postal_code"}
			}
			testutil.Equal(t, country+" "+code, want, got)
		}
	}
}

func TestMessagesCarryTheirFacts(t *testing.T) {
	store := open(t, []catalog.Discount{{Code: "BIG", Percent: 5, MinSubtotal: usd(9000)}, {Code: "MANY", Percent: 5, MinQuantity: 9}})
	d := oneHat()
	d.Entries[0].Quantity, d.Codes = 5, []string{"big", "MANY"}
	d.Destinations[0].Region, d.Destinations[0].PostalCode = "", ""
	got := testutil.Must(store.CheckoutService().Create(t.Context(), d))(t).Messages
	for i := range got {
		got[i].Text = ""
	}
	missing, unmet := cart.Message{Type: "error", Code: checkout.CodeMissing}, cart.Message{Type: "warning", Code: checkout.CodeDiscountNotApplicable}
	testutil.Equal(t, "messages", []checkout.Message{
		{Message: missing, Part: checkout.PartDestination, Field: checkout.FieldRegion},
		{Message: missing, Part: checkout.PartDestination, Field: checkout.FieldPostalCode},
		{Message: unmet, Part: checkout.PartCode, Value: "big", Amount: usd(9000)},
		{Message: unmet, Part: checkout.PartCode, Index: 1, Value: "MANY", Limit: 9},
		{Message: cart.Message{Type: "warning", Code: cart.CodeNotEnough, VariantID: "hat", Name: "hat", Wanted: 5, Granted: 3}, Part: checkout.PartLine},
	}, got)
}

func TestAnOverlongFieldLosesNothing(t *testing.T) {
	play(t, func(s *scene) {
		long := strings.Repeat("é", 10_000)
		s.c = s.create(func(d *checkout.Details) { d.Destinations[0].Extended = long })
		s.is(s.checkouts().Complete(s.Context(), s.c.ID, checkout.Payment{Shopper: "ada", Buyer: order.Contact{Email: strings.Repeat(long, 10)}}))("error invalid")
		testutil.Equal(s, "the long field", long, s.must(s.read()).Destinations[0].Extended)
		m := s.c.Messages[0]
		testutil.Equal(s, "message", []any{checkout.CodeTooLong, checkout.PartDestination, 0, checkout.FieldExtended, 255}, []any{m.Code, m.Part, m.Index, m.Field, m.Limit})
		testutil.Equal(s, "street", "1 Main St", s.c.Destinations[0].Street)
		s.c = s.must(s.checkouts().Update(s.Context(), s.c.ID, func(d *checkout.Details) { d.Note = "Hello." }))
		s.is(s.pay(s.Context(), paytest.Approve))("incomplete" + sum + " too_long")
		s.is(s.checkouts().Update(s.Context(), s.c.ID, func(d *checkout.Details) { d.Destinations[0].Extended = strings.Repeat("é", 255) }))("ready_for_complete" + sum)
	})
}

func TestAnUnknownDestinationChangesNothing(t *testing.T) {
	play(t, func(s *scene) {
		s.is(s.checkouts().Update(s.Context(), s.c.ID, func(d *checkout.Details) { d.DestinationID = "nowhere" }))("error invalid")
		s.is(s.read())("ready_for_complete" + sum)
	})
}

func TestAStoredCheckoutIsAboutAsLargeAsItsText(t *testing.T) {
	for _, char := range []string{"<", "\x01"} {
		play(t, func(s *scene) {
			text := "x" + strings.Repeat(char, 253) + "x"
			s.c = s.create(func(d *checkout.Details) {
				d.DestinationID, d.Destinations[0].ID = "home", "home"
				for i := range 19 {
					d.Destinations = append(d.Destinations, checkout.Destination{ID: fmt.Sprint(i), Address: order.Address{
						FirstName: text, LastName: text, Street: text, Extended: text, City: text, Region: text, PostalCode: text, Country: text, Phone: text,
					}})
				}
			})
			s.is(s.pay(s.Context(), paytest.Approve))("completed" + sum)
			given := 19 * 9 * len(text)
			stored := testutil.Must(s.store.Records.Get(s.Context(), record.Key("checkout", s.store.Shop.ID, s.c.ID)))(s)[0]
			if len(stored) < given || len(stored) > given*5/4 {
				s.Errorf("%d bytes of %q are stored in %d", given, char, len(stored))
			}
		})
	}
}

func TestDetailsHaveALimitInAll(t *testing.T) {
	d := oneHat()
	for i := range 80 {
		attributes := cart.NewAttributes(map[string]string{fmt.Sprint(i): strings.Repeat("x", 1900)})
		d.Entries = append(d.Entries, cart.Entry{VariantID: "bread", Quantity: 1, Attributes: attributes})
	}
	testutil.Equal(t, "checkout", "error invalid", summary(open(t, nil).CheckoutService().Create(t.Context(), d)))
}

func TestGuestsWhoFillTheStoreStopOnlyNewGuests(t *testing.T) {
	play(t, func(s *scene) {
		s.store.MaxGuestBytes = 20_000
		guest := storetools.WithVisitor(s.Context(), "", "192.0.2.1")
		var err error
		for i := 0; err == nil && i < 100; i++ {
			_, err = s.checkouts().Create(guest, oneHat())
		}
		testutil.Equal(s, "refusal", catalog.CodeFull, catalog.CodeOf(err))
		s.must(s.checkouts().Create(storetools.WithVisitor(s.Context(), "ada", "192.0.2.1"), oneHat()))
		s.c = s.must(s.checkouts().FromCart(guest, s.edit("", cart.Add(some("hat", 1))), "", fill))
		s.is(s.pay(guest, paytest.Approve))("completed" + sum)
	})
}
