package record

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	fastjson "github.com/segmentio/encoding/json"
)

// Load decodes the record under key, and reports whether there was one.
func Load[T any](ctx context.Context, g Getter, key string) (v T, found bool, err error) {
	values, err := g.Get(ctx, key)
	if err != nil || values[0] == nil {
		return v, false, err
	}
	err = decode(values[0], &v)
	return v, err == nil, err
}

// LoadAll decodes the records under keys in one read. An absent one is nil.
func LoadAll[T any](ctx context.Context, g Getter, keys ...string) ([]*T, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	values, err := g.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	all := make([]*T, len(values))
	for i, value := range values {
		if value == nil {
			continue
		}
		all[i] = new(T)
		if err := decode(value, all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Decode decodes the records that [DB.List] returned.
func Decode[T any](records []Record) ([]T, error) {
	all := make([]T, len(records))
	for i, r := range records {
		if err := decode(r.Value, &all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Save encodes v under key, to expire after ttl. A zero ttl means that it never expires.
func Save(tx Tx, key string, v any, ttl time.Duration) error {
	var value bytes.Buffer
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false) // or a text full of "<" would take six times its size
	if err := encoder.Encode(v); err != nil {
		return fmt.Errorf("record: encoding %T: %w", v, err)
	}
	r := Record{Key: key, Value: bytes.TrimSuffix(value.Bytes(), []byte("\n"))}
	if ttl != 0 {
		r.Expires = time.Now().Add(ttl)
	}
	tx.Put(r)
	return nil
}

// Change runs fn on the value under key, which is the zero value if there is
// none. Unless fn fails, it stores the result as [Save] does.
func Change[T any](ctx context.Context, tx Tx, key string, ttl time.Duration, fn func(*T) error) error {
	v, _, err := Load[T](ctx, tx, key)
	if err != nil {
		return err
	}
	if err := fn(&v); err != nil {
		return err
	}
	return Save(tx, key, v, ttl)
}

// decode leaves the key out of its error, because keys can hold secrets.
func decode(value []byte, v any) error {
	if err := fastjson.Unmarshal(value, v); err != nil {
		return fmt.Errorf("record: decoding %T: %w", v, err)
	}
	return nil
}
