package stripepay_test

import (
	"net/http"
	"os"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/stripepay"
)

var (
	store *storetools.Store // with its catalog and its database
	mux   *http.ServeMux
)

func Example() {
	pay := stripepay.New(store, os.Getenv("STRIPE_SECRET_KEY"), nil)
	store.Payments, store.Challenges, store.Refunds = pay, pay, pay
	mux.Handle("POST /stripe", pay.Webhook(os.Getenv("STRIPE_WEBHOOK_SECRET")))
}
