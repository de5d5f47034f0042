package backendtest

import (
	"sync/atomic"
	"testing"

	"github.com/storetools/storetools/cart/account"
	"github.com/storetools/storetools/cart/approval"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

func checkOneCard(t *testing.T, db record.DB) {
	accounts := account.NewBook(db)
	saved := account.Account{Instruments: []account.Instrument{{ID: "visa", LastDigits: "4242"}}, PreferredInstrument: "visa"}
	if err := accounts.Update(t.Context(), "ada", func(a *account.Account) error { *a = saved; return nil }); err != nil {
		t.Fatal(err)
	}
	testutil.Equal(t, "account", &saved, testutil.Must(accounts.Account(t.Context(), "ada"))(t))

	var issuer paytest.Issuer
	approvals := approval.NewService(db, &issuer, "https://acme.example/approvals", &approval.Options{Accounts: accounts})
	terms := approval.Terms{Merchant: catalog.Link{Title: "Kiln", URL: "https://kiln.example"}, Currency: "USD", Limit: 5000}
	a := testutil.Must(approvals.Create(t.Context(), "ada", terms))(t)
	testutil.Equal(t, "instrument", "visa", a.Terms.InstrumentID)
	testutil.Must(approvals.Decide(t.Context(), "ada", a.ID, a.Revision, true))(t)

	var cards, consumed atomic.Int64
	testutil.Together(t, 20, func(int) error {
		a, card, err := approvals.Claim(t.Context(), "ada", a.ID)
		if card != nil {
			cards.Add(1)
		}
		if err == nil && a.Status == approval.Consumed {
			consumed.Add(1)
		}
		return err
	})
	testutil.Equal(t, "cards issued, cards handed over and reads that saw it consumed", []int64{1, 1, 20}, []int64{int64(issuer.Calls()), cards.Load(), consumed.Load()})
}
