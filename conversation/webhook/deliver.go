package webhook

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/internal/guard"
	"github.com/storetools/storetools/internal/outbox"
)

// Options configures [Deliver]. A nil pointer and zero fields give the defaults.
type Options struct {
	// AllowLoopback lets a receiver be on this machine, also over plain HTTP.
	// It is for tests and development.
	AllowLoopback bool

	// Timeout is how long a receiver has to answer: by default 10 seconds. If a
	// process dies while sending, others take over after one and a half times that.
	Timeout time.Duration

	// Retries are the waits before each further attempt, to which up to a tenth
	// is added at random. By default there are ten, from a second to a day.
	Retries []time.Duration

	// Concurrency is the most requests at a time: by default 256. One
	// subscription has at most 4, and only 1 while half are in use.
	Concurrency int

	// Poll is how often the queue is looked at: by default 4 times a second.
	Poll time.Duration

	// Logger hears of failures. The default is [slog.Default].
	Logger *slog.Logger
}

var defaultRetries = []time.Duration{
	time.Second, 5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute,
	30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 24 * time.Hour,
}

// Deliver sends the queued events of every shop in db until ctx ends. It then
// gives requests under way two seconds to finish, leaves the rest queued, and
// returns. Store.Run calls it. Any number of processes can: one at a time sends
// each event.
//
// A 2xx status is success, and 410 ends the subscription. Anything else is tried
// again, no sooner than a Retry-After header asks, up to an hour. Events of one
// conversation are sent in order, except that a failed one does not hold up the
// next.
func Deliver(ctx context.Context, db record.DB, opts *Options) {
	o := opts.withDefaults()
	client := guard.NewClient(&guard.Options{AllowLoopback: o.AllowLoopback, Timeout: o.Timeout})
	defer client.CloseIdleConnections()
	deliver(ctx, db, o, client)
}

func (opts *Options) withDefaults() Options {
	o := *cmp.Or(opts, &Options{})
	o.Timeout = cmp.Or(max(o.Timeout, 0), 10*time.Second)
	o.Concurrency = cmp.Or(max(o.Concurrency, 0), 256)
	o.Poll = cmp.Or(max(o.Poll, 0), 250*time.Millisecond)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.Retries == nil {
		o.Retries = defaultRetries
	}
	return o
}

func deliver(ctx context.Context, db record.DB, o Options, client *http.Client) {
	outbox.Sender{
		DB: db, Box: box, Worker: worker(db), Logger: o.Logger,
		Timeout: o.Timeout, Retries: o.Retries, Concurrency: o.Concurrency, Poll: o.Poll,
		Send: func(ctx context.Context, m *outbox.Message) error {
			err := post(ctx, db, client, m)
			if refusal, ok := errors.AsType[*outbox.Refusal](err); ok && refusal.Status == http.StatusGone {
				o.Logger.WarnContext(ctx, "webhook subscription ended by its receiver", "shop", m.Shop, "subscription", m.Receiver)
				return db.Update(ctx, func(tx record.Tx) error { return deactivate(ctx, tx, m.Shop, m.Receiver) })
			}
			return err
		},
	}.Run(ctx)
}

// post sends a message, unless its subscription has ended.
func post(ctx context.Context, db record.DB, client *http.Client, m *outbox.Message) error {
	subs, err := loadSubscriptions(ctx, db, m.Shop)
	i := indexOf(subs, m.Receiver)
	if i < 0 || !subs[i].Active {
		return err
	}
	key, err := outbox.SigningKey(subs[i].Secret) // 48 hex digits are also base64
	if err != nil {
		return err
	}
	to := outbox.Endpoint{Client: client, URL: subs[i].URL, Key: key, Header: http.Header{ConversationHeader: {m.Subject}}}
	return to.Post(ctx, m.ID, m.Body)
}

func deactivate(ctx context.Context, tx record.Tx, shopID, id string) error {
	subs, err := loadSubscriptions(ctx, tx, shopID)
	i := indexOf(subs, id)
	if i < 0 {
		return err
	}
	subs[i].Active = false
	return record.Save(tx, subscriptionsKey(shopID), subs, 0)
}
