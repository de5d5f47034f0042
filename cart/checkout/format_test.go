package checkout_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/testutil"
)

const formerDetails = `{"entries":[{"line":"line_hat","variant":"hat","quantity":1}],"buyer":{"email":"ada@example.com"},
	"destinations":[{"id":"home","street":"1 Main St","city":"Oakland","region":"CA","postalCode":"94607","country":"US"}],"destination":"home","option":"post"}`

// storeFormer stores a checkout with a pending payment as format 1 did: its hat is
// counted as sold, unless it has been released.
func (s *scene) storeFormer(released bool) {
	now, shop, sold := time.Now().UTC(), s.store.Shop.ID, 1
	if released {
		sold = 0
	}
	at := now.Format(time.RFC3339Nano)
	records := map[string]string{
		record.Key("stock", shop, "p-hat"):                            fmt.Sprintf(`{"hat":{"counted":3,"sold":%d}}`, sold),
		record.Key("checkout-sales", shop, "cart"):                    `{"paying":true}`,
		record.Key("checkout-due", shop, record.Time(now), "chk_old"): `"chk_old"`,
		record.Key("checkout", shop, "chk_old"): fmt.Sprintf(`{"id":"chk_old","version":2,"details":%[1]s,"expires":%[2]q,
			"cart":"cart","cartEntries":[{"line":"line_hat","variant":"hat","quantity":1}],
			"frozen":{"id":"chk_old","status":"complete_in_progress","details":%[1]s,
				"lines":[{"id":"line_hat","product":"p-hat","variant":"hat","title":"hat","quantity":1,"price":%[5]s}],
				"address":{"street":"1 Main St","city":"Oakland","region":"CA","postalCode":"94607","country":"US"},
				"options":[{"id":"post","title":"","price":500}],
				"totals":{"currency":"USD","subtotal":1999,"shipping":500,"tax":145,"total":2644},"quote":"q","expires":%[2]q},
			"attempt":{"charge":"old","shopper":"ada","units":[{"product":"p-hat","variant":"hat","name":"hat","quantity":1,"counted":3}],
				"released":%[4]t,"started":%[3]q,"over":%[3]q,"due":%[3]q}}`,
			formerDetails, now.Add(6*time.Hour).Format(time.RFC3339), at, released, testutil.Must(json.Marshal(usd(1999)))(s)),
	}
	testutil.Check(s, s.store.Records.Update(s.Context(), func(tx record.Tx) error {
		for key, value := range records {
			tx.Put(record.Record{Key: key, Value: []byte(value)})
		}
		return nil
	}))
	s.c = &checkout.Checkout{ID: "chk_old"}
}

func TestAPendingPaymentOfFormat1(t *testing.T) {
	for _, stage := range []string{"pending", "released", "lapses now"} {
		for paid, want := range []string{"ready_for_complete" + sum + " payment_failed", "completed" + sum} {
			play(t, func(s *scene) {
				s.storeFormer(stage == "released")
				if paid == 1 {
					testutil.Must(s.test.Charge(s.Context(), checkout.Charge{ID: "old", Amount: usd(2644), Instrument: paytest.Instrument(paytest.Approve)}))(s)
				}
				if stage == "lapses now" {
					s.settle = hang
					s.settleAfter(time.Hour)
					s.books(paid, 0, 3)
					s.settle = nil
				}
				s.settleAfter(10 * time.Minute)
				s.books(paid, paid, 3-paid)
				s.is(s.read())(want)
				if paid == 1 {
					testutil.Equal(s, "a refund of its line", "confirmed 2144", s.giveBack(units("a", 0, 1)))
				}
			})
		}
	}
}
