package conversation

import (
	"cmp"
	"context"

	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/visitor"
)

// A starter is the visitor who started a conversation, as the app observed them. It
// is never shown to a bot or sent in an event.
type starter struct {
	ID   string `json:"id,omitempty"`
	Addr string `json:"addr,omitempty"` // kept only for a guest
}

func starterOf(ctx context.Context) starter {
	v, _ := visitor.From(ctx)
	if v.ID != "" {
		return starter{ID: v.ID}
	}
	return starter{Addr: cmp.Or(v.Addr, catalog.BuyerFrom(ctx).IP)}
}

// WithCustomer returns a context for a bot's work in a conversation, in which wrong
// guesses at orders and discount codes count against that customer and not the bot.
//
// Each conversation has its own allowance. If [Desk.Start] was told the visitor, all
// that visitor's conversations also share one that is ten times as large. An id that
// the shop does not have counts as a conversation with no known visitor. All calls
// with an empty id share one allowance of the larger size.
func (d *Desk) WithCustomer(ctx context.Context, id string) (context.Context, error) {
	v, _ := visitor.From(ctx)
	v.Conversation, v.Relay = cmp.Or(id, v.Conversation), true
	if id == "" {
		return visitor.With(ctx, v), nil
	}
	found, err := d.loadAll(ctx, d.db, id)
	if len(found) > 0 && found[0].Starter != (starter{}) {
		v = visitor.Visitor{ID: found[0].Starter.ID, Addr: found[0].Starter.Addr, Conversation: id}
	}
	return visitor.With(ctx, v), err
}
