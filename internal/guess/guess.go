// Package guess counts wrong guesses at secrets, in records, so that every
// replica refuses whoever has made too many.
package guess

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/visitor"
)

// Window is how long wrong guesses count, from the first.
const Window = 15 * time.Minute

// crowd is how many conversations' worth of guesses one identity or address has.
const crowd = 10

// ErrThrottled is the error for a guesser who is past a [Limit].
var ErrThrottled = catalog.Errorf(catalog.CodeThrottled, "There have been too many failed attempts. Try again in 15 minutes.")

// A Limit bounds one kind of wrong guess. It counts against the context's
// [visitor.Visitor], and never against what was guessed at, so that nobody can
// use it to lock someone else out.
//
// A visitor has Most wrong guesses in a [Window]. One who has a conversation has
// that many in each, and ten times as many in all. A relay has no bound on its
// conversations together, since they are other people's.
type Limit struct {
	DB     record.DB
	ShopID string
	Kind   string // of secret, such as "order"
	Most   int

	// Conversation stands in for the visitor's, if they have none.
	Conversation string
}

// Check returns [ErrThrottled] past the limit, before any work is done for a guess.
func (l Limit) Check(ctx context.Context) error {
	_, err := load(ctx, l.DB, l.buckets(ctx))
	return err
}

// Count adds an attempt's wrong guesses, which may be none. It checks the limit
// again, or guesses sent together would all pass. So if it fails, the caller must
// not reveal whether the guess was right.
func (l Limit) Count(ctx context.Context, wrong int) error {
	if wrong == 0 {
		return l.Check(ctx)
	}
	buckets := l.buckets(ctx)
	return l.DB.Update(ctx, func(tx record.Tx) error {
		tallies, err := load(ctx, tx, buckets)
		for i := 0; err == nil && i < len(tallies); i++ {
			t := cmp.Or(tallies[i], &tally{Until: time.Now().Add(Window)})
			t.Count += wrong
			err = record.Save(tx, buckets[i].key, t, max(time.Until(t.Until), 1))
		}
		return err
	})
}

type tally struct {
	Count int       `json:"count"`
	Until time.Time `json:"until"`
}

type bucket struct {
	key  string
	most int
}

func (l Limit) buckets(ctx context.Context) []bucket {
	v, observed := visitor.From(ctx)
	if !observed { // the app's own page, where only the app can have named an address
		v.Addr = catalog.BuyerFrom(ctx).IP
	}
	who := "id " + v.ID
	if v.ID == "" {
		who = "address " + network(v.Addr)
	}
	of := func(conversation string, most int) bucket { // hashed, to keep secrets out of keys
		return bucket{record.Key("guesses", l.ShopID, l.Kind, fmt.Sprintf("%x", sha256.Sum256([]byte(record.Key(who, conversation))))), most}
	}
	shared := v.Relay || v.ID == "" && v.Addr == "" // who stands for any number of people
	switch conversation := cmp.Or(v.Conversation, l.Conversation); {
	case shared && conversation != "":
		return []bucket{of("in "+conversation, l.Most)}
	case shared:
		return []bucket{of("all", crowd*l.Most)}
	default:
		return []bucket{of("in "+conversation, l.Most), of("all", crowd*l.Most)}
	}
}

// network returns what one subscriber has: an IPv4 address, or an IPv6 /64.
func network(addr string) string {
	ip, err := netip.ParseAddr(addr)
	if err != nil {
		return addr
	}
	if ip = ip.Unmap(); ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return ip.String()
}

func load(ctx context.Context, g record.Getter, buckets []bucket) ([]*tally, error) {
	keys := make([]string, len(buckets))
	for i, b := range buckets {
		keys[i] = b.key
	}
	tallies, err := record.LoadAll[tally](ctx, g, keys...)
	for i, t := range tallies {
		if t != nil && t.Count >= buckets[i].most {
			return nil, ErrThrottled
		}
	}
	return tallies, err
}
