package storetools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// keepID gives a shop with a default id the one that its records are under. The default
// was once the host name alone, so a shop at a port or a path may have records under
// that. One record says which shop they belong to, so that no second shop takes them.
func (s *Store) keepID() error {
	own := catalog.DefaultShopID(s.Shop.URL)
	home, err := url.Parse(s.Shop.URL)
	if err != nil || home.Host == "" || s.Shop.ID != own || s.Records == nil {
		return nil //nolint:nilerr // such a shop has no default id
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	host := home.Hostname()
	owner, err := s.ownerOf(ctx, host, own)
	if err != nil {
		return fmt.Errorf("storetools: Keep could not tell which records are the shop's: %w", err)
	}
	if owner == own {
		s.Shop.ID = host
	}
	return nil
}

// ownerOf returns the default id of the shop that owns the records under a host name,
// or "". If they have no owner yet and may be this shop's, it becomes the owner.
func (s *Store) ownerOf(ctx context.Context, host, own string) (owner string, err error) {
	key := record.Key("host-owner", host)
	if owner, known, err := record.Load[string](ctx, s.Records, key); err != nil || known {
		return owner, err
	}
	if own != host {
		if mine, err := s.mayOwn(ctx, host, own); err != nil || !mine {
			return "", err
		}
	}
	err = s.Records.Update(ctx, func(tx record.Tx) error {
		return record.Change(ctx, tx, key, 0, func(first *string) error {
			*first = cmp.Or(*first, own)
			owner = *first
			return nil
		})
	})
	return owner, err
}

// mayOwn reports whether there are records under the host name and none under the shop's
// own id, unless all the stock that they count is of products that the shop lacks.
func (s *Store) mayOwn(ctx context.Context, host, own string) (bool, error) {
	if has, err := hasRecords(ctx, s.Records, host); err != nil || !has {
		return false, err
	}
	if has, err := hasRecords(ctx, s.Records, own); err != nil || has {
		return false, err
	}
	prefix := record.Prefix("stock", host)
	counted, err := s.Records.List(ctx, record.Range{Prefix: prefix, Limit: 100})
	if err != nil || len(counted) == 0 || s.Products == nil {
		return err == nil, err
	}
	for _, r := range counted {
		id, _ := url.PathUnescape(strings.TrimPrefix(r.Key, prefix))
		if _, err := s.Products.Product(ctx, id); !errors.Is(err, catalog.ErrNotFound) {
			return err == nil, err
		}
	}
	s.Log().WarnContext(ctx, "storetools: the records under the shop's host name seem to be another shop's; if they are this one's, set Shop.ID to that name", "host", host)
	return false, nil
}

// hasRecords looks for each kind of record that a shop can have without having another.
func hasRecords(ctx context.Context, db record.DB, shopID string) (bool, error) {
	var keys []string
	for kind := range strings.FieldsSeq("order order-shopper stock cart checkout shopper conversation-index apikey-index tag team webhooks support-settings") {
		if found, err := db.List(ctx, record.Range{Prefix: record.Prefix(kind, shopID), Limit: 1}); err != nil || len(found) > 0 {
			return err == nil, err
		}
		keys = append(keys, record.Key(kind, shopID))
	}
	values, err := db.Get(ctx, keys...)
	return slices.ContainsFunc(values, func(v []byte) bool { return v != nil }), err
}
