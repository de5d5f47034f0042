package conversation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/checkout"
	"github.com/storetools/storetools/cart/event"
	"github.com/storetools/storetools/cart/order"
	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// A FiledRequest is what a customer has asked for after a sale, filed for the team to
// accept or decline. It is also the data of [event.RequestFiled].
type FiledRequest struct {
	ID             string       `json:"id"`
	Issue          Issue        `json:"issue"`
	State          RequestState `json:"state"`
	ConversationID string       `json:"convoId,omitempty"` // where it was first made, if that is known
	OrderNumber    string       `json:"orderNumber"`
	Email          string       `json:"email,omitempty"`   // the buyer's, from the order
	Details        string       `json:"details,omitempty"` // in the customer's words
	Decision       Decision     `json:"decision,omitzero"` // zero while it is pending
	Created        time.Time    `json:"createdAt"`
	Decided        time.Time    `json:"decidedAt,omitzero"`
}

// RequestState is how far a [FiledRequest] has come.
type RequestState string

// The states of a request.
const (
	RequestPending   RequestState = "pending"
	RequestRefunding RequestState = "refunding" // it was accepted, and its refund is not finished
	RequestAccepted  RequestState = "accepted"
	RequestDeclined  RequestState = "declined"
)

// A RequestService files a shop's after-sale requests and carries out the team's
// decisions. It holds no state of its own. Store.RequestService returns a store's.
type RequestService struct {
	Records  record.DB
	ShopID   string
	Orders   *order.Service
	Checkout *checkout.Service // makes the refunds; if nil, none can be made
	Events   *event.Queue      // may be nil
}

// filed is a request's record.
type filed struct {
	FiledRequest
	OrderID  string `json:"orderId,omitempty"`
	Attempts int    `json:"attempts,omitempty"` // how often Accept has tried the refund
}

func (s *RequestService) key(id string) string { return record.Key("request", s.ShopID, id) }

// undecidedKey holds the id of an order's undecided request for an issue, if it has one.
func (s *RequestService) undecidedKey(r *FiledRequest) string {
	return record.Key("request-open", s.ShopID, r.OrderNumber, string(r.Issue))
}

func (s *RequestService) indexPrefix(state RequestState, conversationID string) string {
	return record.Prefix("request-index", s.ShopID, "state:"+string(state), "in:"+conversationID)
}

func (s *RequestService) indexKeys(r *FiledRequest) (keys []string) {
	for _, state := range []RequestState{"", r.State} {
		for _, conversationID := range slices.Compact([]string{"", r.ConversationID}) {
			keys = append(keys, s.indexPrefix(state, conversationID)+r.position())
		}
	}
	return keys
}

func (r *FiledRequest) position() string { return record.Key(record.Time(r.Created), r.ID) }

func (s *RequestService) load(ctx context.Context, g record.Getter, id string) (*filed, error) {
	f, found, err := record.Load[filed](ctx, g, s.key(id))
	if !found {
		return nil, cmp.Or(err, catalog.NotFoundf("Request %.200s not found", id))
	}
	return &f, nil
}

// File stores a request about o, and queues [event.RequestFiled] in the same
// transaction. The caller must have verified that o is the customer's own, as
// [order.Tracker] does. Of r it reads Issue, Details and ConversationID, which is
// empty or the id of one of the shop's conversations.
//
// A request is stored once. File returns an earlier request, with created false
// and no event, in two cases:
//
//   - It has the same order, issue, conversation and details, whatever its state.
//   - It has the same order and issue, and is [RequestPending] or [RequestRefunding].
//
// Otherwise, an issue that the order's state rules out gets the error of [Issue.Check].
func (s *RequestService) File(ctx context.Context, o *order.Order, r FiledRequest) (_ *FiledRequest, created bool, err error) {
	if o == nil || o.Number == "" || o.ID == "" && o.Buyer == (order.Contact{}) {
		return nil, false, invalid("A request needs an order that is known to be the customer's.")
	}
	r = FiledRequest{
		Issue: r.Issue, State: RequestPending, ConversationID: r.ConversationID, OrderNumber: o.Number,
		Email: o.Buyer.Email, Details: strings.TrimSpace(r.Details), Created: now(),
	}
	if r.Details != "" {
		if err := checkText(r.Details); err != nil {
			return nil, false, err
		}
	}
	r.ID = fmt.Sprintf("%.10x", sha256.Sum256([]byte(record.Key(s.ShopID, r.OrderNumber, string(r.Issue), r.ConversationID, r.Details))))

	var f *filed
	err = s.Records.Update(ctx, func(tx record.Tx) (err error) {
		created = false
		if r.ConversationID != "" {
			if _, err := NewDesk(s.Records, s.ShopID).load(ctx, tx, r.ConversationID); err != nil {
				return err
			}
		}
		if f, err = s.earlier(ctx, tx, &r); f != nil || err != nil {
			return err
		}
		if err := r.Issue.Check(o); err != nil {
			return err
		}
		f, created = &filed{FiledRequest: r, OrderID: o.ID}, true
		return cmp.Or(s.save(tx, f, nil), s.Events.Add(tx, event.RequestFiled, r.OrderNumber, r))
	})
	if err != nil {
		return nil, false, err
	}
	if created {
		s.Events.Remind(ctx)
	}
	return &f.FiledRequest, created, nil
}

// earlier returns the request that r repeats, or nil.
func (s *RequestService) earlier(ctx context.Context, tx record.Tx, r *FiledRequest) (*filed, error) {
	if same, found, err := record.Load[filed](ctx, tx, s.key(r.ID)); found || err != nil {
		return &same, err
	}
	id, found, err := record.Load[string](ctx, tx, s.undecidedKey(r))
	if !found {
		return nil, err
	}
	return s.load(ctx, tx, id)
}

// save writes a request, and moves its index records from the keys in indexed.
func (s *RequestService) save(tx record.Tx, f *filed, indexed []string) error {
	reindex(tx, indexed, s.indexKeys(&f.FiledRequest))
	if indexed == nil {
		if err := record.Save(tx, s.undecidedKey(&f.FiledRequest), f.ID, 0); err != nil {
			return err
		}
	}
	return record.Save(tx, s.key(f.ID), f, 0)
}

// Request returns the request with this id, or [catalog.ErrNotFound].
func (s *RequestService) Request(ctx context.Context, id string) (*FiledRequest, error) {
	f, err := s.load(ctx, s.Records, id)
	if err != nil {
		return nil, err
	}
	return &f.FiledRequest, nil
}

// A RequestQuery selects a page of requests. The zero value selects the first 100.
type RequestQuery struct {
	State          RequestState // empty for any
	ConversationID string       // empty for any
	After          string       // the id of the last request of the page before
	Limit          int          // zero means 100
}

// List returns the requests that q selects, the oldest first.
func (s *RequestService) List(ctx context.Context, q RequestQuery) ([]FiledRequest, error) {
	switch {
	case !slices.Contains([]RequestState{"", RequestPending, RequestRefunding, RequestAccepted, RequestDeclined}, q.State):
		return nil, invalid("A request is pending, refunding, accepted or declined, not %.40q.", q.State)
	case q.Limit < 0:
		return nil, errLimit
	}
	r := record.Range{Prefix: s.indexPrefix(q.State, q.ConversationID), Limit: cmp.Or(q.Limit, 100)}
	if q.After != "" {
		last, err := s.load(ctx, s.Records, q.After)
		if err != nil {
			return nil, err
		}
		r.After = r.Prefix + last.position()
	}
	entries, err := s.Records.List(ctx, r)
	if err != nil {
		return nil, err
	}
	keys := make([]string, len(entries))
	for i, e := range entries {
		keys[i] = s.key(path.Base(e.Key))
	}
	return loadPresent[FiledRequest](ctx, s.Records, keys)
}
