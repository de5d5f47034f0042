package conversation_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/conversation/webhook"
	"github.com/storetools/storetools/internal/testutil"
)

func describe(e conversation.Event) string {
	text := fmt.Sprint(e.Type, " ", e.Data.ShopID, "/", e.Data.ConversationID)
	switch c := e.Data.Conversation; {
	case e.Data.Message != nil:
		return fmt.Sprintf("%s %s %q", text, e.Data.Message.ID, e.Data.Message.Text)
	case e.Data.Customer != nil:
		return text + " " + e.Data.Customer.Email
	case c != nil:
		return fmt.Sprintf("%s %s %q %v", text, c.State, c.MemberID, c.Tags)
	}
	return text
}

// TestEvents raises each of the nine events, and checks the deliveries with the
// Standard Webhooks project's own library.
func TestEvents(t *testing.T) {
	ctx, db := t.Context(), memory.NewRecords()
	desk, opts := conversation.NewDesk(db, "acme"), &webhook.Options{AllowLoopback: true, Poll: 5 * time.Millisecond}
	var verifier *standardwebhooks.Webhook
	received := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var e conversation.Event
		body, _ := io.ReadAll(r.Body)
		if err := verifier.Verify(body, r.Header); err != nil || json.Unmarshal(body, &e) != nil || verifier.Verify(append(body, ' '), r.Header) == nil {
			t.Errorf("a delivery of %s: %v", body, err)
		}
		if r.Header.Get("X-Chatty-Convo-Id") != e.Data.ConversationID || e.Timestamp.IsZero() {
			t.Errorf("a delivery of %s has the headers %v", body, r.Header)
		}
		received <- describe(e)
	}))
	defer receiver.Close()
	sub := testutil.Must(desk.Webhooks().Add(ctx, receiver.URL, webhook.EventTypes(), opts))(t)
	verifier = testutil.Must(standardwebhooks.NewWebhook(sub.Secret))(t)

	mia := conversation.Customer{Email: "mia@example.com"}
	testutil.Must(conversation.NewDesk(db, "other").Start(ctx, conversation.Conversation{Customer: mia}, said("", "Elsewhere")))(t)
	testutil.Must(desk.PutMember(ctx, conversation.Member{ID: "m"}))(t)
	testutil.Must(desk.Start(ctx, conversation.Conversation{ID: "c", Customer: mia}, said("a", "Hi <&>")))(t)
	testutil.Check(t, desk.EditMessage(ctx, "c", "a", "Hello"))
	testutil.Must(desk.AddNote(ctx, "c", said("", "For the team")))(t)
	for range 2 { // the second time changes nothing
		testutil.Must(desk.SetTags(ctx, "c", []string{"vip"}))(t)
		testutil.Must(desk.Assign(ctx, "c", "m"))(t)
		testutil.Check(t, desk.SetState(ctx, "c", conversation.Closed))
	}
	testutil.Must(desk.Post(ctx, "c", said("b", "One more thing")))(t)
	testutil.Check(t, desk.RemoveMessage(ctx, "c", "b"))
	testutil.Check(t, desk.Remove(ctx, "c"))
	testutil.Must(desk.Start(ctx, conversation.Conversation{ID: "c", Customer: conversation.Customer{Email: "MIA@example.com"}}))(t)

	var wg sync.WaitGroup
	defer wg.Wait()
	ctx, stop := context.WithTimeout(ctx, 30*time.Second)
	defer stop()
	wg.Go(func() { webhook.Deliver(ctx, db, opts) })
	for _, want := range []string{
		`customer.created acme/c mia@example.com`,
		`conversation.created acme/c open "" []`,
		`message.created acme/c a "Hi <&>"`,
		`message.updated acme/c a "Hello"`,
		`conversation.tags_updated acme/c open "" [vip]`,
		`conversation.assigned acme/c open "m" [vip]`,
		`conversation.state_changed acme/c closed "m" [vip]`,
		`conversation.state_changed acme/c open "m" [vip]`,
		`message.created acme/c b "One more thing"`,
		`message.removed acme/c b ""`,
		`conversation.removed acme/c`,
		`conversation.created acme/c open "" []`,
	} {
		select {
		case got := <-received:
			testutil.Equal(t, "the next event", want, got)
		case <-ctx.Done():
			t.Fatalf("%s never came", want)
		}
	}
}
