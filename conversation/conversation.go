package conversation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation/webhook"
)

// A Conversation is a chat between one customer and the shop.
type Conversation struct {
	ID          string    `json:"id"`
	Test        bool      `json:"test,omitempty"` // made to try a bot out
	State       State     `json:"state"`
	Customer    Customer  `json:"customer,omitzero"`
	MemberID    string    `json:"memberId,omitempty"` // to whom it is assigned
	Tags        []string  `json:"tags,omitempty"`
	LastMessage string    `json:"lastMessage,omitempty"` // its first 100 characters
	Created     time.Time `json:"createdAt"`
	Updated     time.Time `json:"updatedAt"`
}

// State says whether a conversation still needs attention.
type State string

// The states. A customer's message opens a closed conversation again.
const (
	Open   State = "open"
	Closed State = "closed"
)

// A Customer is whom a conversation is with. The zero Customer is anonymous.
type Customer struct {
	ID    string `json:"id,omitempty"` // if empty, it is derived from Email
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

// stored is a conversation's record.
type stored struct {
	Conversation
	Shop     string  `json:"shop"`
	Messages int     `json:"messages"`         // the number of the last one
	Notes    int     `json:"notes"`            // the number of the last one
	Scoped   bool    `json:"scoped,omitempty"` // another shop had the id first; see sharedID
	Starter  starter `json:"starter,omitzero"`
}

func sharedConversation(id string) sharedID { return sharedID{"conversation", id} }

func scopedKey(shopID, id string) string { return record.Key("conversation", shopID, id) }

func (s *stored) key() string {
	if s.Scoped {
		return scopedKey(s.Shop, s.ID)
	}
	return sharedConversation(s.ID).firstKey()
}

// loadAll returns the shop's conversations among ids, in order.
func (d *Desk) loadAll(ctx context.Context, g record.Getter, ids ...string) ([]stored, error) {
	keys := make([]string, 0, 2*len(ids))
	for _, id := range ids {
		keys = append(keys, sharedConversation(id).firstKey(), scopedKey(d.shopID, id))
	}
	found, err := loadPresent[stored](ctx, g, keys)
	return slices.DeleteFunc(found, func(s stored) bool { return s.Shop != d.shopID }), err
}

func (d *Desk) load(ctx context.Context, g record.Getter, id string) (*stored, error) {
	switch found, err := d.loadAll(ctx, g, id); {
	case err != nil:
		return nil, err
	case len(found) > 0:
		return &found[0], nil
	}
	return nil, sharedConversation(id).miss(ctx, g, catalog.NotFoundf("Conversation %.200s not found", id), ErrOtherShop)
}

// Conversation returns the conversation with this id. Here and in every method that
// takes one, an id that the shop does not have is [ErrOtherShop] if another shop in
// the database has it, and otherwise [catalog.ErrNotFound].
func (d *Desk) Conversation(ctx context.Context, id string) (*Conversation, error) {
	s, err := d.load(ctx, d.db, id)
	if err != nil {
		return nil, err
	}
	return &s.Conversation, nil
}

// Start creates a conversation together with its first messages, if any.
//
// An empty ID gets 20 random letters and digits. An id of your own has up to 128
// letters, digits, dots, dashes and underscores, and is unique in the shop: a repeat
// is [ErrExists].
//
// A zero State is [Open], and a zero Created is now. LastMessage and Updated
// follow from the messages.
//
// Pass a context from storetools.WithVisitor, so that a visitor cannot get more
// guesses at orders and codes by starting more conversations; see [Desk.WithCustomer].
// The visitor's id, or a guest's address, is kept until the conversation is removed.
func (d *Desk) Start(ctx context.Context, c Conversation, messages ...Message) (*Conversation, error) {
	var err error
	if c.ID, err = chooseID(c.ID); err != nil {
		return nil, err
	}
	c.State, c.Tags, c.LastMessage = cmp.Or(c.State, Open), cleanTags(c.Tags), ""
	if err := c.State.check(); err != nil {
		return nil, err
	}
	if c.Customer.ID == "" && c.Customer.Email != "" {
		c.Customer.ID = catalog.ShortID(catalog.StableID("Customer", d.shopID, foldEmail(c.Customer.Email)))
	}
	var s stored
	err = d.transact(ctx, func(ch *change) error {
		if found, err := d.loadAll(ctx, ch.tx, c.ID); len(found) > 0 || err != nil {
			return cmp.Or(err, ErrExists)
		}
		first, err := sharedConversation(c.ID).claim(ctx, ch.tx)
		if err != nil {
			return err
		}
		s = stored{Conversation: c, Shop: d.shopID, Scoped: !first, Starter: starterOf(ctx)}
		ch.stored, ch.now = &s, now()
		return ch.start(ctx, messages)
	})
	if err != nil {
		return nil, err
	}
	return &s.Conversation, nil
}

func (ch *change) start(ctx context.Context, messages []Message) error {
	if ch.MemberID != "" {
		if _, err := ch.desk.assignable(ctx, ch.tx, ch.MemberID); err != nil {
			return err
		}
	}
	if err := ch.meetCustomer(ctx); err != nil {
		return err
	}
	ch.createTags()
	ch.Created = cmp.Or(ch.Created.UTC(), ch.now)
	ch.Updated = ch.Created
	ch.raise(webhook.ConversationCreated, nil)
	for _, m := range messages {
		m.Created = cmp.Or(m.Created.UTC(), ch.Updated)
		if err := ch.post(ctx, &m); err != nil {
			return err
		}
		ch.Updated = m.Created
	}
	return ch.save(nil)
}

func (ch *change) meetCustomer(ctx context.Context) error {
	if ch.Customer.ID == "" {
		return nil
	}
	key := record.Key("conversation-customer", ch.Shop, ch.Customer.ID)
	if _, known, err := record.Load[time.Time](ctx, ch.tx, key); known || err != nil {
		return err
	}
	ch.raise(webhook.CustomerCreated, nil)
	return record.Save(ch.tx, key, ch.now, 0)
}

// SetState closes a conversation, or opens it again.
func (d *Desk) SetState(ctx context.Context, id string, state State) error {
	if err := state.check(); err != nil {
		return err
	}
	return d.update(ctx, id, func(ch *change) error {
		ch.setState(state)
		return nil
	})
}

func (ch *change) setState(state State) {
	if ch.State != state {
		ch.State = state
		ch.raise(webhook.ConversationStateChanged, nil)
	}
}

func (s State) check() error {
	if s != Open && s != Closed {
		return invalid("A conversation is open or closed, not %.40q.", s)
	}
	return nil
}

// Remove deletes a conversation with its messages and notes. The requests that
// were filed in it stay.
func (d *Desk) Remove(ctx context.Context, id string) error {
	return d.transact(ctx, func(ch *change) error {
		s, err := d.load(ctx, ch.tx, id)
		if err != nil {
			return err
		}
		for _, t := range []thread{s.messages(), s.notes()} {
			if err := t.clear(ctx, ch.tx); err != nil {
				return err
			}
		}
		for _, key := range append(s.indexKeys(), s.key()) {
			ch.tx.Delete(key)
		}
		if err := sharedConversation(id).release(ctx, ch.tx, !s.Scoped); err != nil {
			return err
		}
		return ch.queue.Add(ch.tx, webhook.ConversationRemoved, id, EventData{ShopID: d.shopID, ConversationID: id})
	})
}
