// Package webhook tells bots what happens in a shop's conversations.
//
//	sub, err := store.Conversations().Webhooks().Add(ctx, "https://bot.example/hook",
//		[]webhook.EventType{webhook.MessageCreated}, nil)
//	if err != nil {
//		return err
//	}
//	go store.Run(ctx)
//
// An event is queued in the same update as the change that caused it, and waits
// there for up to a week. Nothing is sent unless Store.Run or [Deliver] runs.
//
// Deliveries are signed as https://www.standardwebhooks.com specifies, so a
// receiver can check them with any of that project's libraries. Each arrives at
// least once: a repeat has the same webhook-id header.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/guard"
	"github.com/storetools/storetools/internal/outbox"
)

// EventType is a kind of event.
type EventType string

// The kinds of event.
const (
	MessageCreated           EventType = "message.created"
	MessageUpdated           EventType = "message.updated"
	MessageRemoved           EventType = "message.removed"
	ConversationCreated      EventType = "conversation.created"
	ConversationStateChanged EventType = "conversation.state_changed"
	ConversationAssigned     EventType = "conversation.assigned" // also when it is left to nobody
	ConversationTagsUpdated  EventType = "conversation.tags_updated"
	ConversationRemoved      EventType = "conversation.removed"
	CustomerCreated          EventType = "customer.created" // with a customer's first conversation
)

// EventTypes returns every kind of event.
func EventTypes() []EventType {
	return []EventType{
		MessageCreated, MessageUpdated, MessageRemoved,
		ConversationCreated, ConversationStateChanged, ConversationAssigned, ConversationTagsUpdated, ConversationRemoved,
		CustomerCreated,
	}
}

// ConversationHeader is the HTTP header that holds the id of the conversation
// that a delivery is about.
const ConversationHeader = "X-Chatty-Convo-Id"

const (
	maxSubscriptions = 100

	codeTooMany catalog.Code = "too_many"
)

// A Subscription has some kinds of event sent to one address.
type Subscription struct {
	ID      string      `json:"id"`
	URL     string      `json:"url"`
	Events  []EventType `json:"events"`
	Secret  string      `json:"secret"` // signs deliveries; only [Subscriptions.Add] returns it
	Active  bool        `json:"active"` // until the receiver answers 410 Gone
	Created time.Time   `json:"created"`
}

// Subscriptions are those of one shop, which can have 100.
type Subscriptions struct {
	// Logger is told if events are queued and nothing delivers them. Nil means
	// [slog.Default].
	Logger *slog.Logger

	db     record.DB
	shopID string
}

// NewSubscriptions returns a shop's subscriptions in db.
func NewSubscriptions(db record.DB, shopID string) *Subscriptions {
	return &Subscriptions{db: db, shopID: shopID}
}

// They are one record, since every event needs them all.
func subscriptionsKey(shopID string) string { return record.Key("webhooks", shopID) }

func loadSubscriptions(ctx context.Context, g record.Getter, shopID string) ([]Subscription, error) {
	subs, _, err := record.Load[[]Subscription](ctx, g, subscriptionsKey(shopID))
	return subs, err
}

func indexOf(subs []Subscription, id string) int {
	return slices.IndexFunc(subs, func(s Subscription) bool { return s.ID == id })
}

// Add subscribes a public HTTPS address to events. Of opts, it reads
// AllowLoopback.
func (s *Subscriptions) Add(ctx context.Context, url string, events []EventType, opts *Options) (*Subscription, error) {
	if err := guard.CheckURL(url, opts != nil && opts.AllowLoopback); err != nil {
		return nil, err
	}
	secret := make([]byte, 24)
	rand.Read(secret)
	sub := Subscription{ID: "sub_" + rand.Text(), URL: url, Secret: outbox.SecretPrefix + hex.EncodeToString(secret), Active: true, Created: time.Now().UTC()}
	for _, e := range events {
		if !slices.Contains(EventTypes(), e) {
			return nil, catalog.Errorf(catalog.CodeInvalid, "There is no event %.40q. The events are %s.", e, EventTypes())
		}
		if !slices.Contains(sub.Events, e) {
			sub.Events = append(sub.Events, e)
		}
	}
	if len(sub.Events) == 0 {
		return nil, catalog.Errorf(catalog.CodeInvalid, "Name at least one event of %s.", EventTypes())
	}
	err := s.db.Update(ctx, func(tx record.Tx) error {
		subs, err := loadSubscriptions(ctx, tx, s.shopID)
		if err != nil {
			return err
		}
		if len(subs) >= maxSubscriptions {
			subs = slices.DeleteFunc(subs, func(s Subscription) bool { return !s.Active })
		}
		if len(subs) >= maxSubscriptions {
			return catalog.Errorf(codeTooMany, "The store already has %d webhook subscriptions. One ends when the store removes it, or when its receiver answers 410.", maxSubscriptions)
		}
		return record.Save(tx, subscriptionsKey(s.shopID), append(subs, sub), 0)
	})
	if err != nil {
		return nil, err
	}
	return &sub, nil
}

// List returns the subscriptions, the oldest first, without their secrets.
func (s *Subscriptions) List(ctx context.Context) ([]Subscription, error) {
	subs, err := loadSubscriptions(ctx, s.db, s.shopID)
	for i := range subs {
		subs[i].Secret = ""
	}
	return subs, err
}

// Remove ends a subscription, and what was queued for it is not sent. An id that
// the shop does not have is [catalog.ErrNotFound].
func (s *Subscriptions) Remove(ctx context.Context, id string) error {
	return s.db.Update(ctx, func(tx record.Tx) error {
		subs, err := loadSubscriptions(ctx, tx, s.shopID)
		if err != nil {
			return err
		}
		i := indexOf(subs, id)
		if i < 0 {
			return catalog.NotFoundf("There is no such subscription.")
		}
		return record.Save(tx, subscriptionsKey(s.shopID), slices.Delete(subs, i, i+1), 0)
	})
}
