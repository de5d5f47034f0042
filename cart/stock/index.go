package stock

import (
	"context"
	"net/url"

	"github.com/storetools/storetools/cart/record"
)

// Two indexes name the products about which the catalog may be wrong, so that a
// listing by availability need not read every product's shelf:
//
//	stock-index/SHOP/depleted/p/PRODUCT   may be sold out, though the catalog has some
//	stock-index/SHOP/revived/p/PRODUCT    may be in stock, though the catalog has none
//
// Each starts with a record "built", once it covers the shelves of format 1.
const (
	depleted = iota
	revived
)

const built = "built"

var indexNames = [...]string{depleted: "depleted", revived: "revived"}

// marks says which indexes a product belongs in.
type marks [len(indexNames)]bool

func (s shelf) marks() (m marks) {
	for _, t := range s {
		// Held units count, since a lower count in the catalog may leave no others.
		m[depleted] = m[depleted] || t.left() <= 0 || t.Held > 0
		m[revived] = m[revived] || t.left() > 0 && (t.Listed <= 0 || !t.Dated.At.IsZero() && t.Dated.N <= 0)
	}
	return m
}

func (b *Book) indexPrefix(index int) string {
	return record.Prefix("stock-index", b.shopID, indexNames[index])
}

// mark moves a product between the indexes.
func (b *Book) mark(tx record.Tx, productID string, from, to marks) {
	for index := range to {
		switch key := b.indexPrefix(index) + record.Key("p", productID); {
		case to[index]:
			_ = record.Save(tx, key, productID, 0) // a string always encodes
		case from[index]:
			tx.Delete(key)
		}
	}
}

// indexed returns the products in an index, or nil if there are more than most.
func (b *Book) indexed(ctx context.Context, index, most int) (map[string]bool, error) {
	prefix := b.indexPrefix(index)
	records, err := b.db.List(ctx, record.Range{Prefix: prefix, Limit: most + 2})
	switch {
	case err != nil || len(records) > most+1:
		return nil, err
	case len(records) == 0 || records[0].Key != prefix+built:
		if err := b.buildIndexes(ctx); err != nil {
			return nil, err
		}
		return b.indexed(ctx, index, most)
	}
	ids, err := record.Decode[string](records[1:])
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set, err
}

// buildIndexes adds the shelves that were stored without them.
func (b *Book) buildIndexes(ctx context.Context) error {
	r := record.Range{Prefix: record.Prefix("stock", b.shopID), Limit: 500}
	for done := false; !done; {
		records, err := b.db.List(ctx, r)
		if err != nil {
			return err
		}
		var ids []string
		for _, rec := range records {
			// An id too long for a key is lost. Its shelf joins when it next changes.
			if id, err := url.PathUnescape(rec.Key[len(r.Prefix):]); err == nil {
				ids = append(ids, id)
			}
			r.After = rec.Key
		}
		done = len(records) < r.Limit
		err = b.db.Update(ctx, func(tx record.Tx) error {
			s, err := b.load(ctx, tx, ids)
			for id, sh := range s {
				b.mark(tx, id, marks{}, sh.marks())
			}
			for index := 0; done && err == nil && index < len(indexNames); index++ {
				err = record.Save(tx, b.indexPrefix(index)+built, true, 0)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
