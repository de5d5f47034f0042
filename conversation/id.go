package conversation

import (
	"context"
	"crypto/rand"
	"regexp"

	"github.com/storetools/storetools/cart/record"
)

// Ids go into headers and lines of text as they are.
var validID = regexp.MustCompile(`^[\w.-]{1,128}$`)

func chooseID(id string) (string, error) {
	if id != "" {
		if !validID.MatchString(id) {
			return "", invalid("An id has up to 128 letters, digits, dots, dashes and underscores, unlike %.140q.", id)
		}
		return id, nil
	}
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	b := make([]byte, 20)
	rand.Read(b)
	for i := range b {
		b[i] = alphabet[int(b[i])%len(alphabet)]
	}
	return string(b), nil
}

// A sharedID is the id of a conversation or a member. Several shops in a database can
// use the same one. The first to do so keeps its record under firstKey, and a counter
// under othersKey says how many others there are. Reading both keys tells an id that
// only other shops have from one that no shop has.
type sharedID struct{ kind, id string }

func (s sharedID) firstKey() string  { return record.Key(s.kind, s.id) }
func (s sharedID) othersKey() string { return record.Key(s.kind+"-shops", s.id) }

// miss returns the error for a shop that does not have the id.
func (s sharedID) miss(ctx context.Context, g record.Getter, unknown, elsewhere error) error {
	switch values, err := g.Get(ctx, s.firstKey(), s.othersKey()); {
	case err != nil:
		return err
	case values[0] != nil || values[1] != nil:
		return elsewhere
	}
	return unknown
}

// claim counts a shop as a new user of the id, unless it is the first. The first
// must then write the record under firstKey.
func (s sharedID) claim(ctx context.Context, tx record.Tx) (first bool, err error) {
	values, err := tx.Get(ctx, s.firstKey())
	if err != nil || values[0] == nil {
		return err == nil, err
	}
	return false, s.count(ctx, tx, 1)
}

// release undoes claim.
func (s sharedID) release(ctx context.Context, tx record.Tx, first bool) error {
	if first {
		tx.Delete(s.firstKey())
		return nil
	}
	return s.count(ctx, tx, -1)
}

func (s sharedID) count(ctx context.Context, tx record.Tx, change int) error {
	n, _, err := record.Load[int](ctx, tx, s.othersKey())
	if err != nil {
		return err
	}
	if n += change; n > 0 {
		return record.Save(tx, s.othersKey(), n, 0)
	}
	tx.Delete(s.othersKey())
	return nil
}
