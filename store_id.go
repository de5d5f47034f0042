package storetools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/storetools/storetools/cart/record"
	"github.com/storetools/storetools/catalog"
)

// In format 1 the default id of a shop was its host name alone, so a shop at a port or
// a path may have its records under that. A "host-owner" record says which shop they
// belong to, so that replicas agree and no second shop takes them.

// idState is what a Store remembers of its default id.
type idState struct {
	names   names        // zero until Keep finds a default id
	kept    string       // the Shop.ID that Keep left
	checked atomic.Value // the last *idChoice
}

// names are the two ids that a shop's records may be under.
type names struct{ own, host string }

// An idChoice is the id that a shop's records have in a database.
type idChoice struct {
	db      record.DB
	id      string
	warning string
	warned  atomic.Bool
}

// idNames returns the shop's names, or zero if the app gave it some other id.
func (s *Store) idNames() names {
	if s.id.kept != "" && s.Shop.ID == s.id.kept {
		return s.id.names // even if the URL has changed since
	}
	home, err := url.Parse(s.Shop.URL)
	if err != nil || home.Host == "" {
		return names{}
	}
	if n := (names{catalog.DefaultShopID(s.Shop.URL), home.Hostname()}); s.Shop.ID == n.own || s.Shop.ID == n.host {
		return n
	}
	return names{}
}

// keepID gives a shop with a default id the one that its records are under.
func (s *Store) keepID() {
	n := s.idNames()
	if n.own == "" || s.Records == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), idTimeout)
	defer cancel()
	if n.own == n.host || s.Shop.ID == n.host && s.id.kept != n.host { // the id is settled
		if _, err := s.claim(ctx, n); err != nil {
			s.Log().WarnContext(ctx, "storetools: could not mark the records as this shop's", "shop", s.Shop.ID, "error", err)
		}
		return
	}
	s.Shop.ID = n.own
	if choice, err := s.chooseID(ctx, n); err == nil { // Check tries again, and reports it
		s.Shop.ID = choice.id
	}
	s.id.names, s.id.kept = n, s.Shop.ID
}

const idTimeout = 30 * time.Second

// checkID reports a default id that the shop's records are not under.
func (s *Store) checkID() (err error) {
	n := s.idNames()
	if n.own == n.host || s.Records == nil || s.Shop.ID == n.host && s.id.kept != n.host {
		return nil
	}
	choice, _ := s.id.checked.Load().(*idChoice)
	if choice == nil || !same(choice.db, s.Records) || choice.id != s.Shop.ID {
		ctx, cancel := context.WithTimeout(context.Background(), idTimeout)
		defer cancel()
		if choice, err = s.chooseID(ctx, n); err != nil {
			return fmt.Errorf("storetools: finding the id of the shop's records: %w", err)
		}
	}
	if choice.id != s.Shop.ID {
		return fmt.Errorf("storetools: the shop's records are under the id %q, but Shop.ID is %q: set Shop.ID = %[1]q", choice.id, s.Shop.ID)
	}
	if choice.warning != "" && !choice.warned.Swap(true) {
		s.Log().Warn("storetools: "+choice.warning, "shop", s.Shop.ID, "host", n.host)
	}
	return nil
}

// chooseID applies the rules in the comment of [Store.Keep], and remembers the answer.
func (s *Store) chooseID(ctx context.Context, n names) (*idChoice, error) {
	// The owner is read last. A replica that has written under either id has
	// chosen before, so its choice is seen too.
	underHost, hostErr := hasRecords(ctx, s.Records, n.host, dataKinds+" "+keyKind)
	underOwn, ownErr := hasRecords(ctx, s.Records, n.own, dataKinds)
	owner, _, err := record.Load[string](ctx, s.Records, n.ownerKey())
	if err := cmp.Or(hostErr, ownErr, err); err != nil {
		return nil, err
	}
	choice := &idChoice{db: s.Records, id: n.own}
	if owner == "" && underHost && !underOwn {
		if owner, err = s.claimIfSold(ctx, n); err != nil {
			return nil, err
		}
		if keys, _ := hasRecords(ctx, s.Records, n.own, keyKind); keys && owner == n.own {
			choice.warning = "API keys that were made with the Shop.ID from before Keep do not open the shop; make them after Keep"
		}
	}
	switch {
	case owner == n.own:
		choice.id = n.host
	case underHost && (owner == "" || !underOwn):
		choice.warning = "the shop does not use the records under its host name; if they are its own, set Shop.ID to that name"
	}
	s.id.checked.Store(choice)
	return choice, nil
}

func (n names) ownerKey() string { return record.Key("host-owner", n.host) }

// claim makes the shop the owner of the records under its host name, unless they have
// one. It returns the owner's default id.
func (s *Store) claim(ctx context.Context, n names) (owner string, err error) {
	if owner, _, err = record.Load[string](ctx, s.Records, n.ownerKey()); err != nil || owner != "" {
		return owner, err // so that a later start takes no write lock
	}
	err = s.Records.Update(ctx, func(tx record.Tx) (err error) {
		if owner, _, err = record.Load[string](ctx, tx, n.ownerKey()); err != nil || owner != "" {
			return err
		}
		owner = n.own
		return record.Save(tx, n.ownerKey(), owner, 0)
	})
	return owner, err
}

// claimIfSold is claim, unless the records count only products that the shop lacks.
func (s *Store) claimIfSold(ctx context.Context, n names) (owner string, err error) {
	prefix := record.Prefix("stock", n.host)
	counted, err := s.Records.List(ctx, record.Range{Prefix: prefix, Limit: 100})
	if err != nil {
		return "", err
	}
	if len(counted) == 0 || s.Products == nil {
		return s.claim(ctx, n)
	}
	for _, r := range counted {
		id, _ := url.PathUnescape(strings.TrimPrefix(r.Key, prefix))
		if _, err := s.Products.Product(ctx, id); err == nil {
			return s.claim(ctx, n)
		} else if !errors.Is(err, catalog.ErrNotFound) {
			return "", err
		}
	}
	return "", nil
}

// A shop that has any records has some of these kinds.
const (
	dataKinds = "order order-shopper stock cart checkout shopper conversation-index tag team webhooks support-settings"
	keyKind   = "apikey-index"
)

// hasRecords reports whether a shop has a record of one of these kinds.
func hasRecords(ctx context.Context, db record.DB, shopID, kinds string) (bool, error) {
	var keys []string
	for kind := range strings.FieldsSeq(kinds) {
		if found, err := db.List(ctx, record.Range{Prefix: record.Prefix(kind, shopID), Limit: 1}); err != nil || len(found) > 0 {
			return err == nil, err
		}
		keys = append(keys, record.Key(kind, shopID))
	}
	values, err := db.Get(ctx, keys...)
	return slices.ContainsFunc(values, func(v []byte) bool { return v != nil }), err
}
