package stock

import (
	"context"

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
		case to[index] && !from[index]:
			_ = record.Save(tx, key, productID, 0) // a string always encodes
		case from[index] && !to[index]:
			tx.Delete(key)
		}
	}
}

var _ = context.Background
