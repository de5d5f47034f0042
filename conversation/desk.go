package conversation

import (
	"context"
	"slices"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/conversation/webhook"
)

// The codes of this package's errors, besides [catalog.CodeNotFound] for an id that
// no shop has and [catalog.CodeInvalid] for a value that cannot be stored.
const (
	CodeOtherShop      catalog.Code = "other_shop"      // see [ErrOtherShop]
	CodeExists         catalog.Code = "exists"          // see [ErrExists]
	CodeInactiveMember catalog.Code = "inactive_member" // the member cannot be assigned
	CodeNotAllowed     catalog.Code = "not_allowed"     // the order's state rules the request out
	CodeDecided        catalog.Code = "decided"         // the request was decided otherwise
)

// These match every error with their code under [errors.Is].
var (
	// ErrOtherShop is for the id of a conversation or member that this shop does not
	// have, and another shop in the same database does.
	ErrOtherShop = catalog.Errorf(CodeOtherShop, "Conversation does not belong to this shop")

	// ErrExists is for an id, chosen by the caller, that the shop already uses.
	// Nothing was changed, so a retry can take it for success.
	ErrExists = catalog.Errorf(CodeExists, "That id is already in use.")
)

var errLimit = invalid("limit must be at least 1.")

// A Desk is one shop's conversations, team and settings. It keeps nothing but
// records, so any number of desks, in any number of processes, can share them.
type Desk struct {
	db     record.DB
	shopID string
	hooks  *webhook.Subscriptions
}

// NewDesk returns the desk of a shop in db. Store.Conversations returns a store's.
func NewDesk(db record.DB, shopID string) *Desk {
	return &Desk{db, shopID, webhook.NewSubscriptions(db, shopID)}
}

// Webhooks returns the subscriptions that hear of the desk's events.
func (d *Desk) Webhooks() *webhook.Subscriptions { return d.hooks }

func now() time.Time { return time.Now().UTC() }

func invalid(format string, args ...any) error {
	return catalog.Errorf(catalog.CodeInvalid, format, args...)
}

// batch is how many records one read asks for.
const batch = 500

// loadPresent reads any number of records, and leaves out the absent ones.
func loadPresent[T any](ctx context.Context, g record.Getter, keys []string) ([]T, error) {
	all := make([]T, 0, len(keys))
	for chunk := range slices.Chunk(keys, batch) {
		values, err := record.LoadAll[T](ctx, g, chunk...)
		if err != nil {
			return nil, err
		}
		for _, v := range values {
			if v != nil {
				all = append(all, *v)
			}
		}
	}
	return all, nil
}
