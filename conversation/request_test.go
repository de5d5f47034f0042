package conversation_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/cart"
	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/paytest"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation"
	"github.com/storetools/storetools/internal/testutil"
)

// A sale is a store that has sold two of its five hats, at $24 each and $5 for shipping.
type sale struct {
	*storetools.Store
	t       *testing.T
	gateway *paytest.Gateway
	order   *order.Order
}

func newSale(t *testing.T) *sale {
	store := testutil.Must(memory.New(memory.Data{Shop: catalog.Shop{ID: "acme"}, Products: []*catalog.Product{{
		Title: "Wool Hat", Variants: []catalog.Variant{{ID: "hat", Price: catalog.Money{Amount: 2400, Currency: "USD"}, Stock: new(5)}},
	}}}))(t)
	s := &sale{Store: store, t: t, gateway: paytest.NewGateway(memory.NewRecords())}
	s.Payments, s.Refunds, s.Logger = s.gateway, s.gateway, slog.New(slog.DiscardHandler)
	s.gateway.Logger = s.Logger
	s.Shipping = checkout.Rates{{ID: "standard", Title: "Standard", Price: 500}}
	c := testutil.Must(s.CheckoutService().Create(t.Context(), checkout.Details{
		Entries: []cart.Entry{{VariantID: "hat", Quantity: 2}}, Buyer: order.Contact{Email: "ada@example.com"}, OptionID: "standard",
		Destinations: []checkout.Destination{{Address: order.Address{Street: "1 Main St", City: "Oakland", Region: "CA", PostalCode: "94607", Country: "US"}}},
	}))(t)
	c = testutil.Must(s.CheckoutService().Complete(t.Context(), c.ID, checkout.Payment{Instrument: paytest.Instrument(paytest.Approve), Quote: c.Quote}))(t)
	s.order = testutil.Must(s.OrderFinder().OrderByNumber(t.Context(), c.Order.Number))(t)
	return s
}

func (s *sale) file(issue conversation.Issue, details string) string {
	r, _, err := s.RequestService().File(s.t.Context(), s.order, conversation.FiledRequest{Issue: issue, Details: details})
	testutil.Check(s.t, err)
	return r.ID
}

func (s *sale) ship() {
	s.order = testutil.Must(s.OrderBook().Update(s.t.Context(), s.order.Number, func(o *order.Order) error {
		o.Ship(order.Shipment{TrackingNumber: "1Z999"})
		return nil
	}))(s.t)
}

// outcome gives a request's state, the order's status, the money that went back and the stock.
func (s *sale) outcome(id string) string {
	ctx := s.t.Context()
	return fmt.Sprint(testutil.Must(s.RequestService().Request(ctx, id))(s.t).State, " ", testutil.Must(s.OrderService().Placed(ctx, s.order.Number))(s.t).Status, " ",
		testutil.Must(s.gateway.Refunded(ctx))(s.t), " ", *testutil.Must(s.Catalog().Items(ctx, []string{"hat"}))(s.t)["hat"].Variant.Stock)
}

const untouched, canceled = "pending confirmed [] 3", "accepted canceled [$53.00] 5"

func TestARequestIsFiledOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, ctx := newSale(t), t.Context()
		heard := make(chan conversation.FiledRequest, 20)
		s.OnEvent = func(_ context.Context, e event.Event) error {
			var r conversation.FiledRequest
			err := e.Decode(&r)
			heard <- r
			return err
		}
		requests := s.RequestService()
		testutil.Must(s.Conversations().Start(ctx, conversation.Conversation{ID: "c"}))(t)
		asked := conversation.FiledRequest{Issue: conversation.CancelOrder, ConversationID: "c", Details: " Too slow "}
		file := func(r conversation.FiledRequest) string {
			filed, created, err := requests.File(ctx, s.order, r)
			testutil.Check(t, err)
			return fmt.Sprint(created, " ", filed.State, " ", filed.Details)
		}
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() { file(asked) })
		}
		wg.Wait()
		testutil.Equal(t, "in other words", "false pending Too slow", file(conversation.FiledRequest{Issue: conversation.CancelOrder, Details: "Cancel!"}))
		all := testutil.Must(requests.List(ctx, conversation.RequestQuery{}))(t)
		testutil.Equal(t, "stored", []conversation.FiledRequest{{
			ID: all[0].ID, Issue: conversation.CancelOrder, State: conversation.RequestPending, ConversationID: "c",
			OrderNumber: "1001", Email: "ada@example.com", Details: "Too slow", Created: time.Now(),
		}}, all)

		running, stop := context.WithTimeout(ctx, time.Minute)
		defer stop()
		testutil.Check(t, s.Run(running))
		testutil.Equal(t, "events", 1, len(heard))
		testutil.Equal(t, "the event's data", all[0], <-heard)

		testutil.Must(requests.Decline(ctx, all[0].ID, "It is being packed."))(t)
		testutil.Equal(t, "a late retry", "false declined Too slow", file(asked))
		asked.Details = "Please think again"
		testutil.Equal(t, "a new request", "true pending Please think again", file(asked))
		s.file(conversation.EditOrder, "")
		for q, want := range map[conversation.RequestQuery]int{
			{}: 3, {Limit: 2}: 2, {After: all[0].ID}: 2, {State: conversation.RequestPending}: 2, {State: conversation.RequestAccepted}: 0,
			{ConversationID: "c"}: 2, {ConversationID: "c", State: conversation.RequestDeclined}: 1,
		} {
			testutil.Equal(t, fmt.Sprint(q), want, len(testutil.Must(requests.List(ctx, q))(t)))
		}
		requests.ShopID = "other"
		testutil.Equal(t, "another shop accepts", catalog.CodeNotFound, catalog.CodeOf(errOf(requests.Accept(ctx, all[0].ID, conversation.Decision{}))))
	})
}

func TestRequestsThatAreNotFiled(t *testing.T) {
	s := newSale(t)
	s.ship()
	tracker := order.Tracker{Orders: s.OrderFinder(), Records: s.Records}
	byParcel, _, err := tracker.Track(t.Context(), order.Claim{TrackingNumber: "1Z999"})
	testutil.Check(t, err)
	for _, tt := range []struct {
		order   *order.Order
		request conversation.FiledRequest
		want    catalog.Code
	}{
		{nil, conversation.FiledRequest{Issue: conversation.ReturnRefund}, catalog.CodeInvalid},
		{byParcel, conversation.FiledRequest{Issue: conversation.ReturnRefund}, catalog.CodeInvalid},
		{s.order, conversation.FiledRequest{Issue: "refund"}, catalog.CodeInvalid},
		{s.order, conversation.FiledRequest{Issue: conversation.ReturnRefund, ConversationID: "nope"}, catalog.CodeNotFound},
		{s.order, conversation.FiledRequest{Issue: conversation.CancelOrder}, conversation.CodeNotAllowed},
	} {
		_, _, err := s.RequestService().File(t.Context(), tt.order, tt.request)
		testutil.Equal(t, fmt.Sprint(tt.request), tt.want, catalog.CodeOf(err))
	}
	testutil.Equal(t, "stored", nil, testutil.Must(s.RequestService().List(t.Context(), conversation.RequestQuery{}))(t))
}

func TestAcceptingRefundsOnce(t *testing.T) {
	s, ctx := newSale(t), t.Context()
	id, asReturn := s.file(conversation.CancelOrder, ""), s.file(conversation.ReturnRefund, "")
	testutil.Equal(t, "when filed", untouched, s.outcome(id))
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if _, err := s.RequestService().Accept(ctx, id, conversation.Decision{}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	testutil.Must(s.RequestService().Accept(ctx, id, conversation.Decision{}))(t)
	testutil.Equal(t, "declining it then", conversation.CodeDecided, catalog.CodeOf(errOf(s.RequestService().Decline(ctx, id, ""))))
	testutil.Equal(t, "a return of the same goods", checkout.CodeNotRefundable, catalog.CodeOf(errOf(s.RequestService().Accept(ctx, asReturn, conversation.Decision{}))))
	testutil.Equal(t, "when accepted", canceled, s.outcome(id))
}

func TestReturnsByLine(t *testing.T) {
	s, ctx := newSale(t), t.Context()
	s.ship()
	requests, id := s.RequestService(), s.file(conversation.ReturnRefund, "One is torn")
	testutil.Equal(t, "more than was bought", checkout.CodeNotRefundable, catalog.CodeOf(errOf(requests.Accept(ctx, id, conversation.Decision{Lines: []order.RefundLine{{Quantity: 3}}}))))
	for range 2 {
		testutil.Must(requests.Accept(ctx, id, conversation.Decision{Lines: []order.RefundLine{{Quantity: 1}}, NoRestock: true}))(t)
	}
	testutil.Equal(t, "again, for everything", conversation.CodeDecided, catalog.CodeOf(errOf(requests.Accept(ctx, id, conversation.Decision{}))))
	testutil.Equal(t, "one hat", "accepted shipped [$24.00] 3", s.outcome(id))

	id = s.file(conversation.ReturnRefund, "The other is too small")
	testutil.Must(requests.Accept(ctx, id, conversation.Decision{}))(t)
	o := testutil.Must(s.OrderFinder().OrderByNumber(ctx, "1001"))(t)
	testutil.Equal(t, "then the rest", "refunded 5300", fmt.Sprint(o.Status, " ", o.AmountRefunded()))
}

// ownOrders is a platform that has one order, under every number.
type ownOrders struct{ order.Order }

func (f *ownOrders) OrderByNumber(context.Context, string) (*order.Order, error) {
	return &f.Order, nil
}

func (f *ownOrders) OrderByTracking(context.Context, string) (*order.Order, error) {
	return nil, catalog.ErrNotFound
}

type decliningGateway struct{}

func (decliningGateway) Refund(context.Context, checkout.Credit) (string, error) {
	return "", &checkout.Decline{Reason: "The card is closed."}
}

func TestARefusedRefundLeavesTheRequestPending(t *testing.T) {
	for reason, tt := range map[string]struct {
		change func(*sale)
		want   catalog.Code
	}{
		"the gateway declines": {func(s *sale) { s.Refunds = decliningGateway{} }, checkout.CodeRefundDeclined},
		"or cannot refund":     {func(s *sale) { s.Refunds = nil }, checkout.CodeNotRefundable},
		"the warehouse has shipped it": {func(s *sale) {
			s.Orders = &ownOrders{order.Order{Number: "1001", Buyer: s.order.Buyer, Status: order.Shipped}}
		}, checkout.CodeNotCancelable},
		"the number is another buyer's on the platform": {func(s *sale) {
			s.order = &order.Order{ID: "theirs", Number: "1001", Buyer: order.Contact{Email: "eve@example.com"}, Status: order.Confirmed}
			s.Orders = &ownOrders{*s.order}
		}, checkout.CodeNotRefundable},
	} {
		s := newSale(t)
		paid := s.order
		tt.change(s)
		id := s.file(conversation.CancelOrder, "")
		testutil.Equal(t, reason, tt.want, catalog.CodeOf(errOf(s.RequestService().Accept(t.Context(), id, conversation.Decision{}))))
		s.order = paid
		testutil.Equal(t, reason, untouched, s.outcome(id))
		testutil.Must(s.RequestService().Accept(t.Context(), id, conversation.Decision{NoRefund: true}))(t)
		testutil.Equal(t, reason+", with NoRefund", "accepted confirmed [] 3", s.outcome(id))
	}
}

// A dyingDB takes so many writes and then none, like the database of a process that was killed.
type dyingDB struct {
	record.DB
	writes int
}

func (db *dyingDB) Update(ctx context.Context, fn func(record.Tx) error) error {
	if db.writes--; db.writes < 0 {
		return errors.New("killed")
	}
	return db.DB.Update(ctx, fn)
}

func TestAcceptingAcrossACrash(t *testing.T) {
	for name, resume := range map[string]func(*sale, string) error{
		"a repeat": func(s *sale, id string) error {
			return errOf(s.RequestService().Accept(s.t.Context(), id, conversation.Decision{}))
		},
		"Settle": func(s *sale, _ string) error { return s.RequestService().Settle(s.t.Context()) },
	} {
		for issue, want := range map[conversation.Issue]string{conversation.CancelOrder: canceled, conversation.ReturnRefund: "accepted refunded [$53.00] 5"} {
			for writes := 1; ; writes++ {
				s := newSale(t)
				id, db := s.file(issue, ""), s.Records
				s.Keep(&dyingDB{db, writes})
				_, err := s.RequestService().Accept(t.Context(), id, conversation.Decision{})
				s.Keep(db)
				testutil.Equal(t, "declining meanwhile", conversation.CodeDecided, catalog.CodeOf(errOf(s.RequestService().Decline(t.Context(), id, ""))))
				testutil.Check(t, resume(s, id))
				testutil.Equal(t, fmt.Sprintf("%s of %s after %d writes", name, issue, writes), want, s.outcome(id))
				if err == nil {
					testutil.Equal(t, "some writes were cut off", true, writes > 3)
					break
				}
			}
		}
	}
}
