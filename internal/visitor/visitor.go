// Package visitor carries what the server has observed of whoever makes a
// request. Nothing in it comes from the request's arguments.
package visitor

import "context"

// A Visitor is whoever makes a request.
type Visitor struct {
	ID   string // the identity that the app vouches for; empty for a guest
	Addr string // the peer's IP address

	// Conversation tells apart those who share an ID or an address: it is a chat,
	// a browser or a checkout. Unless Relay is set, the visitor can get another.
	Conversation string

	// Relay reports that ID speaks for many people, as a store's support bot
	// does, and is trusted to say which conversation is which.
	Relay bool
}

type key struct{}

// With returns a context that carries v.
func With(ctx context.Context, v Visitor) context.Context { return context.WithValue(ctx, key{}, v) }

// From returns the context's visitor. If there is none, the app itself is calling.
func From(ctx context.Context) (v Visitor, observed bool) {
	v, observed = ctx.Value(key{}).(Visitor)
	return v, observed
}

// IsGuest reports whether the request is known to come from a guest.
func IsGuest(ctx context.Context) bool {
	v, observed := From(ctx)
	return observed && v.ID == ""
}
