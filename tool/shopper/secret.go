package shopper

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/storetools/storetools/cart/record"
)

// secret returns the key that signs questions, which replicas share through the
// home store's records.
func (s *set) secret(ctx context.Context) (key []byte, err error) {
	home, err := s.home(ctx)
	if err != nil {
		return nil, err
	}
	if home.Records == nil {
		return processSecret(), nil
	}
	name := record.Key("shopper-secret", home.Shop.ID)
	if key, found, err := record.Load[[]byte](ctx, home.Records, name); found || err != nil {
		return key, err
	}
	err = home.Records.Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, name, 0, func(stored *[]byte) error {
			if *stored == nil {
				*stored = newSecret()
			}
			key = *stored
			return nil
		})
	})
	return key, err
}

var processSecret = sync.OnceValue(newSecret)

func newSecret() []byte { return []byte(rand.Text() + rand.Text()) }
