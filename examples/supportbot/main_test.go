package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/internal/testutil"
)

func TestChat(t *testing.T) {
	const (
		asks  = "I want to cancel\nyes\nOrder 1001, eve@example.com\nSorry, ada@example.com\n"
		files = `bot: Shall I ask our team to cancel your order?
bot: Please send your order number and the e-mail address that you ordered with. Your request has not been filed yet.
bot: I could not check your order, because that number and e-mail address do not match one. Please check them. Your request has not been filed yet.
bot: I have passed your request to our team, who will review it.
`
	)
	for name, tt := range map[string]struct{ in, want, refunded string }{
		"questions": {"Can I send this back?\n\nship to canada?\nWho won the football?\n", `bot: You can return anything unused within 30 days.
https://acme.example/policies/refund-policy
bot: Yes. It takes about a week.
bot: I don't know that one, so I have left a note for our team.
`, "[]"},
		"accepted": {asks + "/accept\n/accept\nCancel it\n", files + `member: Order 1001 is canceled, and $29.00 is on its way back to you.
bot: Order 1001 has already been canceled.
`, "[$29.00]"},
		"declined": {asks + "/decline\n/accept\nship to canada?\n", files + `member: Sorry, we are already packing order 1001.
bot: Yes. It takes about a week.
`, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			store := testutil.Must(newStore(ctx))(t)
			store.OnEvent = tellTeam
			var out strings.Builder
			testutil.Check(t, run(ctx, store, strings.NewReader(tt.in), &out))
			testutil.Equal(t, "chat", tt.want, out.String())
			testutil.Equal(t, "money back", tt.refunded, fmt.Sprint(testutil.Must(store.Refunds.(*paytest.Gateway).Refunded(ctx))(t)))
		})
	}
}

func TestUnsignedEvent(t *testing.T) {
	verifier, err := standardwebhooks.NewWebhookRaw([]byte("secret"))
	if err != nil {
		t.Fatal(err)
	}
	w := httptest.NewRecorder()
	body := strings.NewReader(`{"type":"message.created","data":{"convoId":"1","message":{"from":"customer","text":"Hi"}}}`)
	(&bot{verifier: verifier}).ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/hook", body))
	if w.Code != http.StatusUnauthorized {
		t.Errorf("got status %d, want 401", w.Code)
	}
}
